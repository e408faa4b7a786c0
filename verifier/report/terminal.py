"""Results as lines of text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest

from verifier.language.errors import columns_taken
from verifier.report import grids, recital, wording
from verifier.report.blocks import Block, Boards, Branch, Rows, Steps, Text, Tree, caption
from verifier.report.numbers import counted, in_decimals
from verifier.report.quoting import one_line, printable, prose
from verifier.results import UNKNOWN, Answer, Fact, Result, Verdict

GREEN, RED, YELLOW, BOLD, FAINT = "32", "31", "33", "1", "2"
_STYLES = {"good": GREEN, "bad": RED, "open": YELLOW}
_WIDTH = 100  # past which a table's rows would wrap into each other


class Terminal:
    """Remembers the explanations that it has given, so as not to give one twice."""

    def __init__(self, colour: bool = False) -> None:
        self.colour = colour
        self._given: dict[str, str] = {}  # each block, with the claim that first had it

    def paint(self, text: str, style: str) -> str:
        text = printable(text)
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour else text

    def heading(self, title: str, result: Result) -> str:
        self._given.clear()
        subject = wording.subject(result)
        if not title:  # the mark keeps a title or a name from passing for a verdict
            return self.paint(f"# {subject}", BOLD)
        return self.paint(f"# {prose(title)}", BOLD) + self.paint(f" ({subject})", FAINT)

    def verdict(self, verdict: Verdict) -> list[str]:
        style, text = _STYLES[wording.tone([verdict])], prose(verdict.text)
        lines = [f"{self.paint(wording.headline(verdict), style)}: {text}"]
        if verdict.verdict == UNKNOWN:
            return lines + indented([wording.why_unknown(verdict), *verdict.notes])
        facts = wording.decisive(verdict)
        details = [*recital.lines(facts, in_full=not verdict.ok), *wording.findings(verdict)]
        for fact in facts:
            told = list(self._explanation(fact, text)) if verdict.ok else explanation(fact)
            details += _attributed(told, fact, facts)
        return [
            *lines,
            *indented(details),
            "  " + self.paint(f"[{wording.basis(verdict)}]", FAINT),
        ]

    def answer(self, answer: Answer) -> list[str]:
        """What follows the bare value."""
        if not answer.known:
            return indented([wording.why_unknown(answer), *answer.notes])
        details = [in_decimals(answer.value)] if type(answer.value) is Fraction else []
        asked = answer.expression.strip()
        if [asked in (fact.question, fact.written) for fact in answer.facts] != [True]:
            details += recital.lines(answer.facts, in_full=False)
        for fact in answer.facts:
            details += _attributed(explanation(fact), fact, answer.facts)
        return [*indented(details), "  " + self.paint(f"[{wording.basis(answer)}]", FAINT)]

    def _explanation(self, fact: Fact, claim: str) -> Iterator[str]:
        """For a claim that came out as expected, and so needs no long account."""
        if all(repr(block) in self._given for block in fact.explanation):
            return
        for block in fact.explanation:
            first, lines = self._given.setdefault(repr(block), claim), _block_lines(block)
            if isinstance(block, Rows) and max(map(columns_taken, lines)) > _WIDTH:
                yield f"{caption(block)}: a wide table, which `ask` and `report` show."
            elif first != claim and isinstance(block, Steps | Rows | Tree):
                yield f'{caption(block)}: as under "{first}".'
            elif first == claim or not isinstance(block, Boards):
                yield from lines

    def summary(self, verdicts: Sequence[Verdict], errors: int) -> str:
        style = RED if errors else _STYLES[wording.tone(verdicts)]
        tail = f", {counted(errors, 'error')}" if errors else ""
        return self.paint(wording.tally(verdicts) + tail, style)


def _attributed(lines: list[str], fact: Fact, among: Sequence[Fact]) -> list[str]:
    """Where there are several answers, an explanation says which one it is about."""
    if not lines or len(among) == 1:
        return lines
    return [f"For {recital.name(fact)}{wording.where(fact)}:", *indented(lines)]


def explanation(fact: Fact) -> list[str]:
    return [line for block in fact.explanation for line in _block_lines(block)]


def indented(lines: Sequence[str]) -> list[str]:
    return ["  " + printable(line) for line in lines]


def table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Not by `tabulate`, whose import alone is a tenth of a small question's time."""
    head, *body = ([one_line(cell) for cell in row] for row in (headers, *rows))
    widths = [max(map(columns_taken, column)) for column in zip_longest(head, *body, fillvalue="")]
    return [
        "  ".join(
            cell + " " * (width - columns_taken(cell)) for cell, width in zip(row, widths)
        ).rstrip()
        for row in (head, ["-" * width for width in widths], *body)
    ]


def _block_lines(block: Block) -> list[str]:
    """Grids and charts are left to the reports."""
    match block:
        case Text():
            return block.text.split("\n")
        case Steps():
            width = len(str(len(block.steps)))
            body = [f"{i:>{width}}. {step}" for i, step in enumerate(block.steps, 1)]
        case Rows():
            body = table(block.headers, block.rows)
        case Tree():
            body = list(_branches(block.branches, ""))
        case Boards():
            body = grids.side_by_side(block.boards)
        case _:
            return []
    return [f"{caption(block)}:", *("  " + line for line in body)]


def _branches(branches: Sequence[Branch], margin: str) -> Iterator[str]:
    for branch in branches:
        yield margin + branch.label
        yield from _branches(branch.children, margin + "  ")
