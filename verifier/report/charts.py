"""Bar charts in HTML and SVG. Widths are percentages, so any screen gets text of one size."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from verifier.report.blocks import Chart
from verifier.report.markup import Markup, joined, tag
from verifier.report.numbers import decimal, readable

_HEIGHT, _TOP, _BELOW = 180, 12, 42  # pixels: the plot, and the margins above and below it
_LABELS = 10  # along the axis, at most


def suits_columns(chart: Chart) -> bool:
    """Many bars with short labels stand upright; others lie in a table, beside their values."""
    return len(chart.bars) > 12 and all(len(label) <= 6 for label, _ in chart.bars)


def _percent(part: Fraction) -> str:
    return f"{float(100 * part):.2f}%"


def _range(chart: Chart) -> tuple[Fraction, Fraction]:
    """It always holds zero, so that a bar's length is its value."""
    heights = [Fraction(0), *(Fraction(height) for _, height in chart.bars)]
    return min(heights), max(heights) if any(heights) else Fraction(1)


def bars(chart: Chart) -> Markup:
    low, high = _range(chart)
    rows = [joined([tag("th", chart.x_label), tag("th", chart.y_label), tag("th")], "")]
    for label, height in chart.bars:
        start, end = sorted([Fraction(height), Fraction(0)])
        left, width = _percent((start - low) / (high - low)), _percent((end - start) / (high - low))
        bar = tag("div", class_="bar", style=f"margin-left:{left};width:{width}")
        rows.append(joined([tag("td", label), tag("td", readable(height)), tag("td", bar)], ""))
    return tag("table", joined(tag("tr", row) for row in rows), class_="bars")


def _step(span: Fraction) -> Fraction:
    """1, 2 or 5 times a power of ten, which cuts the span into at most five."""
    power = Fraction(10) ** (Decimal(decimal(span / 5)).adjusted())
    return next(power * factor for factor in (1, 2, 5, 10) if 5 * power * factor >= span)


def columns(chart: Chart) -> Markup:
    low, high = _range(chart)
    step = _step(high - low)
    if all(height.denominator == 1 for _, height in chart.bars):
        step = max(step, Fraction(1))
    ticks = [step * i for i in range(low // step, -(-high // step) + 1)]

    def y(value: int | Fraction) -> float:
        return _TOP + float(_HEIGHT * (ticks[-1] - value) / (ticks[-1] - ticks[0]))

    def shapes() -> Iterator[Markup]:
        for tick in ticks:
            yield tag("line", x1="0", x2="100%", y1=f"{y(tick):.1f}", y2=f"{y(tick):.1f}")
            yield tag("text", decimal(tick, 4), x="-6", y=f"{y(tick) + 4:.1f}", class_="tick")
        slot = Fraction(1, len(chart.bars))
        every = int(_step(Fraction(5 * len(chart.bars), _LABELS)))
        for i, (label, height) in enumerate(chart.bars):
            top, bottom = sorted([y(height), y(0)])
            yield tag(
                "rect",
                tag("title", f"{label}: {readable(height)}"),
                x=_percent(slot * i + slot / 10),
                width=_percent(slot * 4 / 5),
                y=f"{top:.1f}",
                height=f"{bottom - top:.1f}",
            )
            if i % every == 0:
                yield tag(
                    "text", label, x=_percent(slot * i + slot / 2), y=f"{_TOP + _HEIGHT + 16}"
                )
        yield tag("text", chart.x_label, x="50%", y=f"{_TOP + _HEIGHT + _BELOW - 6}")

    height = str(_TOP + _HEIGHT + _BELOW)
    picture = tag("svg", joined(shapes()), height=height, role="img", aria_label=chart.caption)
    return tag("div", picture, class_="columns")
