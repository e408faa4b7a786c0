"""From terms to residuals, with the same value in every state."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Sequence
from functools import cache, cached_property, reduce

from verifier.compile import thresholds
from verifier.compile.counting.builder import ResidualBuilder
from verifier.compile.counting.deals import Deal
from verifier.compile.counting.residuals import Residual
from verifier.compile.terms import Scalar, Term, cone
from verifier.language.values import Value

_DUAL = {"min": "max", "max": "min"}


class Translation:
    """Variable i of the residuals is slot i."""

    def __init__(
        self, build: ResidualBuilder, slots: Sequence[Scalar], deals: Sequence[Deal]
    ) -> None:
        self._build, self._deals = build, deals
        self._places = {slots[s]: (s, d) for d, deal in enumerate(deals) for s in deal.slots}
        self._done: dict[Term, Residual] = {}
        self._tables = cache(_Table)

    def of(self, x: Scalar) -> Residual:
        if not isinstance(x, Term):
            return self._build.const(x)
        if x not in self._done:
            for term in cone([x], known=self._done):
                self._done[term] = self._term(term, [self._done[a] for a in term.args])
        return self._done[x]

    def _term(self, term: Term, args: list[Residual]) -> Residual:
        build = self._build
        match term.op:
            case "var":
                slot, deal = self._places[term]
                return build.leaf(slot, build.profile(deal, self._deals[deal].items))
            case "const":
                return build.const(term.data)
            case "not":
                return build.step([1], [1, 0], args[0])
            case "and":
                return build.extreme("min", args)
            case "sum":
                return build.shift(term.data[0], build.sum(zip(term.data[1], args)))
            case "between":
                return build.step([term.data[0], term.data[1] + 1], [0, 1, 0], args[0])
            case "eq" if all(x.whole for x in args) and not self._are_of_one_shuffle(args):
                return build.step([0, 1], [0, 1, 0], build.sum(zip((1, -1), args)))
            case "ite":
                return build.choose(*args)
            case "map":
                table = self._tables(term.args[0].values, term.data)
                return self._comparison(term.args[0], table) or self._map(term, table, args[0])
            case "min" | "max" if all(x.whole for x in args):
                return build.extreme(term.op, args)
            case "min" | "max":
                best = min if term.op == "min" else max
                rest = reduce(lambda a, b: build.apply(best, None, [a, b]), args[:-1])
                return build.apply(best, term.bounds, [rest, args[-1]])
        return build.apply(term.data, term.bounds, args)

    def _map(self, term: Term, table: _Table, root: Residual) -> Residual:
        """Look up each branch of a choice apart, so that items stay alike where they can."""
        build = self._build
        done: dict[Residual, Residual] = {}
        pending = [root]
        while pending:
            x = pending.pop()
            if x.op == "leaf":
                done[x] = build.pointwise(table, table, [x])
            elif x.op != "ite" and x.whole and len(term.values or ()) <= thresholds.STEP_VALUES:
                done[x] = build.steps(table.changes, x)
            elif x.op != "ite":
                done[x] = build.apply(table, term.bounds, [x])
            elif waiting := [branch for branch in x.args[1:] if branch not in done]:
                pending += [x, *waiting]
            else:
                done[x] = build.choose(x.args[0], done[x.args[1]], done[x.args[2]])
        return done[root]

    def _comparison(self, difference: Term, table: _Table) -> Residual | None:
        """If the map asks only for the sign of a - b, where each is an item of one shuffle or an
        extreme of such: the same in comparisons of two items, which survive relabelling."""
        build = self._build
        if difference.op != "sum" or difference.data not in ((0, (1, -1)), (0, (-1, 1))):
            return None
        a, b = (self._done[x] for x in difference.args)
        if difference.data[1] == (-1, 1):
            a, b = b, a
        leaves = [x for side in (a, b) for x in (side.args if side.op in _DUAL else [side])]
        if not self._are_of_one_shuffle(leaves):
            return None
        signs = {-1, 0, 1}
        if any(key not in (0, 1) for key, _ in table.changes[1:]) or not signs <= table.keys:
            return None
        less, equal, greater = (build.const(table(sign)) for sign in sorted(signs))
        if less is greater and len(leaves) == 2:
            return build.choose(build.apply(operator.eq, (0, 1), [a, b]), equal, less)
        return build.choose(self._less(a, b), less, build.choose(self._less(b, a), greater, equal))

    def _are_of_one_shuffle(self, parts: Sequence[Residual]) -> bool:
        """Whether each is the same function of an item of one deal without replacement."""
        if any(x.op != "leaf" or x.data[1] is not parts[0].data[1] for x in parts):
            return False
        return not self._deals[parts[0].data[1].deal].replace

    def _less(self, a: Residual, b: Residual) -> Residual:
        if a.op in _DUAL:
            return self._build.extreme(_DUAL[a.op], [self._less(x, b) for x in a.args])
        if b.op in _DUAL:
            return self._build.extreme(b.op, [self._less(a, x) for x in b.args])
        return self._build.apply(operator.lt, (0, 1), [a, b])


class _Table:
    """A term's look-up, as a total function."""

    def __init__(self, keys: tuple[Value, ...], values: tuple[Value, ...]) -> None:
        self._entries, self._default = dict(zip(keys, values)), values[0]
        self.keys = self._entries.keys()

    def __call__(self, key: Value) -> Value:
        return self._entries.get(key, self._default)

    @cached_property
    def changes(self) -> list[tuple[int, Value]]:
        """The whole keys, ascending, at which a new value begins; each with that value."""
        points = sorted((+k, v) for k, v in self._entries.items() if isinstance(k, int))
        return [next(run) for _, run in itertools.groupby(points, operator.itemgetter(1))]
