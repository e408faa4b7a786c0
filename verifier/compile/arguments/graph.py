"""The term graph for arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verifier.compile.terms import Scalar, Term, integer_bounds
from verifier.compile.wide import WideGraph, count_of
from verifier.language.values import Value


class ArgumentGraph(WideGraph):
    def unlisted(self, function: Callable[..., Value], arguments: Sequence[Scalar]) -> Term:
        """A total function of some terms, whose values are not worked out however few they are."""
        term: Term = self._make("apply", function, arguments, None)
        return term

    def _by_constant(self, op: str, a: Term, b: int) -> Scalar | None:
        """The remainder of a wide sum is that of its parts' remainders. So `(x + 2) % 3` shares the
        long division of `x % 3`, and a solver need not discover how two of them are related."""
        if op == "%" and integer_bounds(a)[0] >= 0 and integer_bounds(a)[1] < b:
            return a
        if op != "%" or a.op != "sum" or all(x.values for x in a.args):
            return super()._by_constant(op, a, b)
        weights = ((c + (b - 1) // 2) % b - (b - 1) // 2 for c in a.data[1])  # those nearest to 0
        parts = (x if count_of(x) <= b else self.arithmetic("%", x, b) for x in a.args)
        smaller = self.sum([(1, a.data[0]), *zip(weights, parts)])
        smaller = self.sum([(1, smaller), (-b, integer_bounds(smaller)[0] // b)])
        return None if smaller is a else self.arithmetic("%", smaller, b)
