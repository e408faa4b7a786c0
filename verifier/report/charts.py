"""Charts in HTML and SVG. A bar's width is a percentage, so any screen gets text of one size."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from verifier.report.blocks import Chart, Corner, Shapes
from verifier.report.markup import Markup, joined, tag
from verifier.report.numbers import decimal, readable

_HEIGHT, _TOP, _BELOW = 180, 12, 42  # pixels: the plot, and the margins above and below it
_LABELS = 10  # along the axis, at most
_SIDE, _MARGIN = 240, 48  # pixels: of a plane, and beside and below it
_ROWS, _COLUMNS = 18, 36  # of a plane in text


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


def _in_a_unit_square(shapes: Shapes) -> tuple[list[tuple[list[Corner], bool]], Corner, Corner]:
    """With the lowest and the highest corner of the box that they fill."""
    xs, ys = zip(*(corner for corners, _ in shapes.polygons for corner in corners))
    (left, bottom), (right, top) = low, high = (min(xs), min(ys)), (max(xs), max(ys))
    scaled = [
        ([((x - left) / (right - left), (y - bottom) / (top - bottom)) for x, y in corners], filled)
        for corners, filled in shapes.polygons
    ]
    return scaled, low, high


def plane(shapes: Shapes) -> Markup:
    polygons, low, high = _in_a_unit_square(shapes)
    parts = []
    for corners, filled in polygons:
        pixels = (f"{float(_SIDE * x):.1f},{float(_SIDE * (1 - y)):.1f}" for x, y in corners)
        parts.append(tag("polygon", points=" ".join(pixels), class_="on" if filled else ""))
    across, up = (
        (str(low[0]), shapes.x_label, str(high[0])),
        (str(high[1]), shapes.y_label, str(low[1])),
    )
    for place, (below, beside) in enumerate(zip(across, up)):
        parts.append(tag("text", below, x=str(place * _SIDE // 2), y=str(_SIDE + 18)))
        parts.append(tag("text", beside, x="-6", y=str(place * _SIDE // 2 + 4), class_="tick"))
    box = f"{-_MARGIN} {-_TOP} {_SIDE + 2 * _MARGIN} {_SIDE + _MARGIN}"
    return tag(
        "svg", joined(parts), viewBox=box, role="img", aria_label=shapes.caption, class_="plane"
    )


def plane_in_text(shapes: Shapes) -> list[str]:
    """Each character shows the point at its middle. The corners go round anticlockwise."""
    polygons, low, high = _in_a_unit_square(shapes)

    def character(x: Fraction, y: Fraction) -> str:
        for corners, filled in polygons:
            sides = zip(corners, [*corners[1:], corners[0]])
            if all((c - a) * (y - b) >= (d - b) * (x - a) for (a, b), (c, d) in sides):
                return "█" if filled else "·"
        return " "

    xs, ys = ([Fraction(2 * i + 1, 2 * n) for i in range(n)] for n in (_COLUMNS, _ROWS))
    axes = zip((f"{shapes.x_label} across", f"{shapes.y_label} up"), low, high)
    key = "; ".join(f"{axis}, from {first} to {last}" for axis, first, last in axes)
    return [*("".join(character(x, y) for x in xs) for y in reversed(ys)), key]
