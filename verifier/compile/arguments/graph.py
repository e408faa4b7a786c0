"""The term graph for arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from verifier.compile.columns import Bounds
from verifier.compile.terms import Scalar, Term, integer_bounds
from verifier.compile.wide import KnownValues, WideGraph, count_of
from verifier.language.domains import Arrays, Permutations, Subsets, Tables, span_of
from verifier.language.values import Domain, Value

_LISTED = 40  # values


class ArgumentGraph(WideGraph):
    """Arguments do arithmetic, which is far cheaper in binary. So an integer lists its values only
    if they are few, or no more than the `places` in the state that it might name."""

    def __init__(self, places: int) -> None:
        super().__init__()
        self.failures_are_facts = True
        self._listed = max(_LISTED, places + 2)

    def variable(self, name: str, values: Iterable[Value]) -> Scalar:
        listed = tuple(values)
        span = span_of(listed) if len(listed) > self._listed else None
        if not span or span.step != 1:
            return super().variable(name, listed)
        return self._wide_variable(name, (span[0], span[-1]))

    def _to_list(self, values: KnownValues, bounds: Bounds) -> KnownValues:
        count = len(values) if values else bounds[1] - bounds[0] + 1
        return None if count > self._listed else super()._to_list(values, bounds)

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


def graph_for(domains: Iterable[Domain]) -> ArgumentGraph:
    return ArgumentGraph(sum(map(_places, domains)))


def _places(domain: Domain) -> int:
    if isinstance(domain, Subsets | Permutations):
        return len(domain.pool)
    if isinstance(domain, Tables):
        return _places(domain.rows)
    return domain.length * _places(domain.element) if isinstance(domain, Arrays) else 1
