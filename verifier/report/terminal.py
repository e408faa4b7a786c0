"""Results as lines of text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest
from unicodedata import combining, east_asian_width

from verifier.report import wording
from verifier.report.blocks import Block, Branch, Rows, Steps, Text, Tree
from verifier.report.numbers import as_decimal, counted
from verifier.results import UNKNOWN, Answer, Fact, Result, Verdict

GREEN, RED, YELLOW, BOLD, FAINT = "32", "31", "33", "1", "2"
_STYLES = {"good": GREEN, "bad": RED, "open": YELLOW}
_LISTED = 8  # facts shown for one claim


class Terminal:
    """Remembers the explanations that it has given, so as not to give one twice."""

    def __init__(self, colour: bool = False) -> None:
        self.colour = colour
        self._given: list[tuple[Block, ...]] = []

    def paint(self, text: str, style: str) -> str:
        text = wording.printable(text)
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour else text

    def heading(self, title: str, result: Result) -> str:
        self._given.clear()
        subject = wording.subject(result)
        if not title:
            return self.paint(subject, BOLD)
        return self.paint(wording.one_line(title), BOLD) + self.paint(f" ({subject})", FAINT)

    def verdict(self, verdict: Verdict) -> list[str]:
        style, text = _STYLES[wording.tone([verdict])], wording.one_line(verdict.text)
        lines = [f"{self.paint(wording.headline(verdict), style)}: {text}"]
        if verdict.verdict == UNKNOWN:
            return lines + indented([wording.why_unknown(verdict)])
        failing = verdict.counterexample.items()
        facts = [fact for fact in verdict.facts if failing <= fact.params.items()]
        details = [*_values(facts), *wording.findings(verdict)]
        details += self._explanations(facts, again=not verdict.ok)
        return [
            *lines,
            *indented(details),
            "  " + self.paint(f"[{wording.basis(verdict)}]", FAINT),
        ]

    def answer(self, answer: Answer) -> list[str]:
        """What follows the bare value."""
        if not answer.known:
            return indented([wording.why_unknown(answer)])
        details = [as_decimal(answer.value)] if type(answer.value) is Fraction else []
        if [fact.question for fact in answer.facts] != [answer.expression.strip()]:
            details += _values(answer.facts)
        details += self._explanations(answer.facts, again=True)
        return [*indented(details), "  " + self.paint(f"[{wording.basis(answer)}]", FAINT)]

    def _explanations(self, facts: Sequence[Fact], again: bool) -> Iterator[str]:
        for fact in facts:
            if again or fact.explanation not in self._given:
                self._given.append(fact.explanation)
                yield from (line for block in fact.explanation for line in block_lines(block))

    def summary(self, verdicts: Sequence[Verdict], errors: int) -> str:
        style = RED if errors else _STYLES[wording.tone(verdicts)]
        tail = f", {counted(errors, 'error')}" if errors else ""
        return self.paint(wording.tally(verdicts) + tail, style)


def _values(facts: Sequence[Fact]) -> list[str]:
    if len(facts) <= (_LISTED if all(len(fact.question) <= 60 for fact in facts) else 3):
        return [wording.stated(fact) for fact in facts]
    if len({fact.value for fact in facts}) == 1:
        return [wording.stated(facts[0]), f"and so are {len(facts) - 1:,} more like it"]
    return [wording.stated(facts[0]), f"... {len(facts) - 2:,} more ...", wording.stated(facts[-1])]


def indented(lines: Sequence[str]) -> list[str]:
    return ["  " + part for line in lines for part in wording.printable(line).split("\n")]


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Not by `tabulate`, whose import alone is a tenth of a small question's time."""
    head, *body = ([wording.one_line(cell) for cell in row] for row in (headers, *rows))
    widths = [max(map(columns_taken, column)) for column in zip_longest(head, *body, fillvalue="")]
    return [
        "  ".join(
            cell + " " * (width - columns_taken(cell)) for cell, width in zip(row, widths)
        ).rstrip()
        for row in (head, ["-" * width for width in widths], *body)
    ]


def columns_taken(text: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def block_lines(block: Block) -> list[str]:
    """Grids and charts are left to the reports."""
    match block:
        case Text():
            return [block.text]
        case Steps():
            width = len(str(len(block.steps)))
            body = [f"{i:>{width}}. {step}" for i, step in enumerate(block.steps, 1)]
        case Rows():
            body = table(block.headers, block.rows)
        case Tree():
            body = list(_branches(block.branches, ""))
        case _:
            return []
    return [f"{block.caption.rstrip('.:')}:", *("  " + line for line in body)]


def _branches(branches: Sequence[Branch], margin: str) -> Iterator[str]:
    for branch in branches:
        yield margin + branch.label
        yield from _branches(branch.children, margin + "  ")
