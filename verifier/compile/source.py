"""Terms as Python source, for work that goes one state at a time.

The source holds only integers and names made up here, so no text of a puzzle's is ever part of it.
The puzzle's own values are reached through its globals. `terms.evaluate` is the slow twin.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from verifier.compile.terms import Scalar, Term, unwrapped

Generated: TypeAlias = Callable[[int], Any]
_LONG_SUM = 50  # parts; Python cannot compile a chain of thousands


class Source:
    """The `lines` of a function of one integer, `key`. Its user says how to read the variables."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._globals: dict[str, Any] = {}

    def constant(self, value: object) -> str:
        name = f"k{len(self._globals)}"
        self._globals[name] = value
        return name

    def of(self, x: Scalar) -> str:
        """What stands for x once it is worked out. It needs no brackets as an operand."""
        x = unwrapped(x)
        return f"t{x.index}" if isinstance(x, Term) else self.constant(x)

    def formula(self, term: Term) -> str:
        """For a term that has arguments."""
        return _FORMULAS[term.op](self, term, list(map(self.of, term.args)))

    def work_out(self, term: Term, indent: str = "") -> None:
        self.lines.append(f"{indent}t{term.index} = {self.formula(term)}")

    def returning(self, result: str) -> Generated:
        exec("\n ".join(["def run(key):", *self.lines, f"return {result}"]), self._globals)
        run: Generated = self._globals["run"]
        return run


_Formula: TypeAlias = Callable[[Source, Term, Sequence[str]], str]


def _infix(operator: str) -> _Formula:
    return lambda source, term, args: f" {operator} ".join(args)


def _call(function: str) -> _Formula:
    return lambda source, term, args: f"{function}({', '.join(args)})"


def _sum(source: Source, term: Term, args: Sequence[str]) -> str:
    """Integers are written in hexadecimal, since Python limits the length of a decimal."""
    offset, coefficients = term.data
    parts = [x if c == 1 else f"{c:#x} * {x}" for c, x in zip(coefficients, args)]
    if len(parts) > _LONG_SUM:
        return f"sum([{', '.join(parts)}], {offset:#x})"
    return " + ".join([*parts, f"{offset:#x}"])


def _between(source: Source, term: Term, args: Sequence[str]) -> str:
    low, high = map(source.constant, term.data)
    return f"{low} <= {args[0]} <= {high}"


_FORMULAS: dict[str, _Formula] = {
    "not": lambda source, term, args: f"not {args[0]}",
    "and": _infix("and"),
    "sum": _sum,
    "min": _call("min"),
    "max": _call("max"),
    "ite": lambda source, term, args: f"{args[1]} if {args[0]} else {args[2]}",
    "map": lambda source, term, args: f"{source.constant(term.table)}[{args[0]}]",
    "between": _between,
    "eq": _infix("=="),
    "*": _infix("*"),
    "//": _infix("//"),
    "%": _infix("%"),
    "xor": _infix("^"),
    "&": _infix("&"),
    "|": _infix("|"),
    "apply": lambda source, term, args: f"{source.constant(term.data)}({', '.join(args)})",
}
