"""A wide range whose digits are asked about, as one variable for each digit.

A sweep then goes digit by digit. The digits may spell more numbers than the range holds, and
`Shape.valid` tells which.
"""

from __future__ import annotations

from verifier.compile import thresholds
from verifier.language.domains import Range
from verifier.language.integers import digits
from verifier.language.questions import Question
from verifier.language.tree import Node
from verifier.language.values import Domain


class Decimals(Range):
    """`digits` has the values of each digit, the most significant first."""

    def __init__(self, span: range) -> None:
        super().__init__(span)
        first, *rest = digits(span[-1])
        self.digits = [range(span[0] // 10 ** len(rest), first + 1), *(range(10) for _ in rest)]

    def row(self, number: int) -> list[int]:
        return [0] * (len(self.digits) - len(digits(number))) + list(digits(number))


def dealt_domains(question: Question) -> list[Domain]:
    """The start domains, with those that are better dealt digit by digit as Decimals."""
    instance = question.instance
    nodes = [formula.node for formula in question.arguments.values()]
    read = _read_as_digits([*nodes, *instance.puzzle.rules.values()])
    return [
        Decimals(domain.span)
        if name in read and isinstance(domain, Range) and _suits(domain)
        else domain
        for name, domain in zip(instance.variables, instance.start_domains)
    ]


def _suits(domain: Range) -> bool:
    return (
        domain.size > thresholds.DIGIT_BY_DIGIT and domain.span.step == 1 and domain.span.start >= 0
    )


def _read_as_digits(roots: list[Node]) -> set[str]:
    """The variables that may reach `str` or `digits`: any of them may, by a local name."""
    nodes = list(roots)
    seen, read = set(nodes), set[str]()
    for node in nodes:
        nodes += [part for part in node.parts if part not in seen]
        seen.update(node.parts)
        if node.op == "apply" and node.data[0] in ("digits", "str") and len(node.parts) == 1:
            readers = roots if node.free else [node]
            read.update(*(reader.reads for reader in readers))
    return read
