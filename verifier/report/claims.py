"""A report's account of each claim: its verdict, true values, pictures, and how to re-check it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from verifier.language.puzzle import Puzzle
from verifier.language.values import Value, brief
from verifier.report import commands, wording
from verifier.report.blocks import Block, Chart, Grid, Text, caption
from verifier.report.numbers import counted, readable
from verifier.report.page import (
    Badge,
    Card,
    Fields,
    Fold,
    Heading,
    InlineCode,
    Line,
    Link,
    Paragraph,
    Part,
    Span,
    Tabular,
)
from verifier.report.published import as_published
from verifier.report.reading import written
from verifier.results import UNKNOWN, Fact, Verdict

_STATED, _UNFOLDED, _TABULATED = 3, 8, 1000  # how many answers get each treatment
_CHARTS = 4


def badge(verdict: Verdict) -> Badge:
    return Badge(wording.headline(verdict), wording.tone([verdict]))


def links(verdicts: Sequence[Verdict]) -> Iterator[Link]:
    """To the card of each. A claim has one for each of its published answers."""
    seen = Counter[int]()
    for number in (verdict.number for verdict in verdicts):
        seen[number] += 1
        anchor = f"claim-{number}" if seen[number] == 1 else f"claim-{number}-{seen[number]}"
        yield Link(f"claim {number}", anchor=anchor)


def cards(
    puzzle: Puzzle, verdicts: Sequence[Verdict], withheld: Collection[int], flags: commands.Flags
) -> Iterator[Card]:
    """A claim that was withheld gets no command, which would settle it by the placeholder."""
    given: dict[str, Link] = {}  # each explanation and block, with the card that first had it
    for verdict, link in zip(verdicts, links(verdicts)):
        parts = [
            Heading(3, f"Claim {verdict.number}. {verdict.text}"),
            Fields(list(_findings(puzzle, verdict))),
            *_answers(verdict),
            *_explanations(verdict, link, given),
        ]
        if verdict.number not in withheld:
            parts += commands.recheck(puzzle, verdict, flags)
        yield Card(link.anchor, wording.tone([verdict]), parts)


def _stated(verdict: Verdict) -> list[Fact]:
    """The answers to state outright, if they are few."""
    facts = wording.decisive(verdict)
    return facts if len(facts) <= _STATED else []


def _findings(puzzle: Puzzle, verdict: Verdict) -> Iterator[tuple[Line, Line]]:
    claim: list[Span] = [InlineCode(verdict.that)]
    for name, values in puzzle.claims[verdict.number - 1].sweep.items():
        claim += [", for each ", InlineCode(name), " in ", written(values)]
    yield "Claim", claim
    if verdict.published:
        yield "Published", as_published(verdict)
    yield from outcome(verdict)


def outcome(verdict: Verdict) -> Iterator[tuple[Line, Line]]:
    yield "Verdict", badge(verdict)
    if verdict.verdict == UNKNOWN:
        yield "Why", wording.why_unknown(verdict)
        yield from (("Note", note) for note in verdict.notes)
        return
    for fact in _stated(verdict):
        yield "True value", [*asked(fact), f" is {readable(fact.value)}"]
    if findings := wording.findings(verdict):
        yield "Finding", " ".join(findings)
    trust = str(verdict.trust)
    yield "Trust", [f"{wording.trust(verdict)} (the level ", InlineCode(trust), ")"]
    models = dict.fromkeys(map(_model, verdict.facts))
    if len(models) == 1 or len(verdict.facts) <= _STATED:
        yield from (("Model", model) for model in models)
    else:
        largest = max(verdict.facts, key=_size)
        yield "Model", f"{_model(largest)} (the largest of {len(verdict.facts):,})"


def _size(fact: Fact) -> int:
    return sum(size for size in fact.model.values() if isinstance(size, int))


def _model(fact: Fact) -> str:
    """Such as "sat (CaDiCaL 1.9.5): 40 variables, 84 clauses"."""
    engine, *others = fact.engines or ("",)
    how = ", ".join(text for text in fact.model.values() if isinstance(text, str))
    sizes = [_measure(name, size) for name, size in fact.model.items() if isinstance(size, int)]
    text = how if how.startswith(engine) else f"{engine} ({how})" if how else engine
    text += f": {', '.join(sizes)}" if sizes else ""
    return text + (f"; {' and '.join(others)} agreed" if others else "")


def _measure(name: str, size: int) -> str:
    """Such as "84 clauses", "1 class" or "largest loop 3"."""
    if not name.endswith("s"):
        return f"{name} {size:,}"
    return counted(size, re.sub("(?<=ss)es$|s$", "", re.sub("ies$", "y", name)), name)


def _answers(verdict: Verdict) -> Iterator[Part]:
    """Every question that the claim asked, unless all have been stated."""
    facts = verdict.facts[:_TABULATED]
    if (len(facts) <= len(_stated(verdict)) and verdict.verdict != UNKNOWN) or not facts:
        return
    yield from _over_a_parameter(facts)
    columns: list[tuple[str, Sequence[Line]]] = [
        *((name, [brief(fact.params[name], 120) for fact in facts]) for name in facts[0].params),
        ("Question", [InlineCode(fact.question) for fact in facts]),
        ("Value", [readable(fact.value, 120) for fact in facts]),
    ]
    if len({fact.question for fact in facts}) == 1 < len(facts):
        columns[-2:] = [(_column_name(facts[0].question), columns[-1][1])]
    for name, cells in (("Trust", [f.trust for f in facts]), ("Model", list(map(_model, facts)))):
        columns += [(name, cells)] if len(set(cells)) > 1 else []
    headers, cells_by_column = zip(*columns)
    table = Tabular(headers, list(zip(*cells_by_column)))
    which = "All" if facts == verdict.facts else f"The first {len(facts):,} of"
    summary = f"{which} {counted(len(verdict.facts), 'answer')}"
    yield table if len(facts) <= _UNFOLDED else Fold(summary, [table])


def _column_name(question: str) -> str:
    return question if len(question) <= 30 else "Value"


def _over_a_parameter(facts: Sequence[Fact]) -> Iterator[Block]:
    """A picture for each question that was asked along one parameter, the others held still."""
    if not facts[0].params:
        return
    axis = max(facts[0].params, key=lambda name: len({fact.params[name] for fact in facts}))
    series: dict[str, dict[Value, Value]] = {}
    for fact in facts:
        held = wording.bindings({k: v for k, v in fact.params.items() if k != axis})
        title = fact.question + (f" at {held}" if held else "")
        series.setdefault(title, {})[fact.params[axis]] = fact.value
    drawn = [(title, points) for title, points in series.items() if len(points) > _STATED]
    for title, points in drawn[:_CHARTS]:
        labels = [brief(x, 20) for x in points]
        if all(type(y) is bool for y in points.values()):
            yield Grid(f"Where {title} holds, by {axis}", [title], labels, [list(points.values())])
        elif all(isinstance(y, int | Fraction) for y in points.values()):
            bars = list(zip(labels, points.values()))
            yield Chart(f"{title}, by {axis}", axis, _column_name(title), bars)


def _explanations(verdict: Verdict, card: Link, given: dict[str, Link]) -> Iterator[Part]:
    """None is given twice, except under a surprise, which is what the reader came for."""
    given = given if verdict.ok else {}
    for fact in (fact for fact in verdict.facts if fact.explanation):
        first = given.setdefault(repr(fact.explanation), card)
        if first != card:
            yield Paragraph(["The evidence for ", *asked(fact), " is shown", *_under(first)])
            continue
        if len(verdict.facts) > 1:
            yield Heading(4, asked(fact))
        for block in fact.explanation:
            first = given.setdefault(repr(block), card)
            if first == card or isinstance(block, Text):
                yield block
            else:
                yield Paragraph([f"{caption(block)}: as", *_under(first)])


def _under(card: Link) -> list[Span]:
    return [" under ", card, "."]


def asked(fact: Fact) -> list[Span]:
    return [InlineCode(fact.question), wording.where(fact)]
