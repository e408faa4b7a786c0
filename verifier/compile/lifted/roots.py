"""A square root, kept as its square. A term is always exact, so cannot hold the root itself."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from verifier.compile.lifted.total import Rule, TotalOperation
from verifier.compile.symbolic import Algebra, Assembled, Symbolic, kind_of
from verifier.compile.terms import Scalar, Term
from verifier.language.errors import Unsupported

if TYPE_CHECKING:
    from verifier.compile.lifted import Lifted

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class Root(Assembled):
    """It claims no kind, so that no rule takes it for a number that a term can hold."""

    def __init__(self, square: Term) -> None:
        self.square = square

    def packed(self, on: Algebra) -> Scalar:
        """Listing the roots raises Undecided, unless each is exact."""
        if on.graph.cases([self.square]) is None:
            raise Unsupported("a square root that depends on the state may be no fraction")
        return on.graph.apply(TotalOperation("sqrt", (), 0), [self.square])


def _sqrt(on: Lifted, x: Symbolic) -> Symbolic:
    if not (isinstance(x, Term) and kind_of(x) == "number"):
        raise Unsupported("this square root cannot be unrolled")
    on.require(on.holds(">=", x, 0))
    return Root(x)


def _compared(on: Lifted, a: Symbolic, b: Symbolic, symbol: str) -> Symbolic:
    if not isinstance(a, Root):
        a, b, symbol = b, a, _MIRRORED[symbol]
    assert isinstance(a, Root)
    if isinstance(b, Root):
        return on.apply(symbol, a.square, b.square)
    if kind_of(b) != "number":
        return NotImplemented
    squared = on.apply(symbol, a.square, on.apply("*", b, b))
    return on.graph.choose(on.holds("<", b, 0), symbol in (">", ">=", "!="), squared)


def _floor(on: Lifted, root: Root, *more: Symbolic, **named: Symbolic) -> Symbolic:
    return NotImplemented if more or named else on.apply("isqrt", on.apply("floor", root.square))


def _ceil(on: Lifted, root: Root) -> Symbolic:
    below = _floor(on, root)
    return on.apply("+", below, on.holds("<", on.apply("*", below, below), root.square))


RULES: dict[str, Rule] = {"sqrt": _sqrt}
Root.rules = {
    "ceil": _ceil,
    "floor": _floor,
    "int": _floor,
    **{symbol: partial(_compared, symbol=symbol) for symbol in _MIRRORED},
}
