"""Builds residuals in their normal form.

Each method keeps the meaning and forgets all it can: a step keeps only the breaks that its argument
can still cross, an extreme only the arguments that can still win. So pasts that call for the same
future tend to leave the same residual.
"""

from __future__ import annotations

import itertools
import operator
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from verifier.bits import members
from verifier.compile import thresholds
from verifier.compile.columns import Bounds, whole_bounds
from verifier.compile.counting.events import Events
from verifier.compile.counting.residuals import Profile, Residual, by_index
from verifier.language.errors import Unsupported
from verifier.language.values import Value


class ResidualBuilder:
    """A residual that is not known to be an integer is refused where one is needed."""

    def __init__(self) -> None:
        self.events = Events()
        self.touched: dict[Hashable, list[Residual]] = {}  # these two are kept for substitutions
        self.rebuilt: dict[Hashable, Residual] = {}
        self._nodes: dict[Hashable, Residual] = {}
        self._profiles: dict[Hashable, Profile] = {}
        self._splits: dict[tuple[int, tuple[int, ...]], int] = {}
        self._split_list: list[tuple[int, tuple[int, ...]]] = []
        self._tabulated: dict[Hashable, Profile] = {}
        self._leaders: dict[tuple[int, int], Sequence[int]] = {}

    def _make(
        self, op: str, data: Any, args: tuple[Residual, ...], bounds: Bounds | None
    ) -> Residual:
        if bounds and bounds[0] == bounds[1] and op != "const":
            return self.const(bounds[0])
        if not (node := self._nodes.get(key := (op, data, args))):
            node = self._nodes[key] = Residual(len(self._nodes), op, data, args, bounds)
        return node

    def build(self, op: str, data: Any, args: Sequence[Residual]) -> Residual:
        """A residual with arguments, by the name of its operation."""
        self.events.builds += 1
        self.events.arguments += len(args)
        match op:
            case "step":
                return self.step(data[0], data[1], args[0])
            case "shift":
                return self.shift(data, args[0])
            case "sum":
                return self.sum(zip(data, args))
            case "ite":
                return self.choose(*args)
            case "apply":
                return self.apply(data[0], data[1], args)
        return self.extreme(op, args)

    def const(self, value: Value) -> Residual:
        if known := self._nodes.get(("const", value, ())):
            return known
        bounds = whole_bounds([value])
        return self._make("const", bounds[0] if bounds else value, (), bounds)

    # Functions of one variable

    def profile(self, deal: int | None, values: Iterable[Value]) -> Profile:
        key = deal, tuple(values)
        if key not in self._profiles:
            plain = tuple([+x if type(x) is bool else x for x in key[1]])  # as in `const`
            self._profiles[key] = Profile(
                deal, plain, 0 if deal is None else self._bit(deal, plain)
            )
        return self._profiles[key]

    def _bit(self, deal: int, values: Sequence[Value]) -> int:
        split = deal, _leaders(values)
        if split not in self._splits:
            self._splits[split] = 1 << len(self._split_list)
            self._split_list.append(split)
        return self._splits[split]

    def leaf(self, variable: int, profile: Profile) -> Residual:
        if known := self._nodes.get(("leaf", (variable, profile), ())):
            return known
        if not profile.bounds and len(set(profile.values)) == 1:
            return self.const(profile.values[0])
        return self._make("leaf", (variable, profile), (), profile.bounds)

    def leaders(self, deal: int, size: int, splits: int) -> Sequence[int]:
        """For each item of a deal, the first item that none of the splits parts from it."""
        if (deal, splits) not in self._leaders:
            chosen = (self._split_list[number] for number in members(splits))
            columns = [leaders for owner, leaders in chosen if owner == deal]
            self.events.labels += size * (1 + len(columns))
            self._leaders[deal, splits] = _leaders(zip([0] * size, *columns))
        return self._leaders[deal, splits]

    def pointwise(
        self, name: Hashable, function: Callable[..., Value], args: Sequence[Residual]
    ) -> Residual:
        """A function of residuals of one variable between them. Equal names, equal functions."""
        args = [self._as_leaf(x) if x.args else x for x in args]
        leaf = next((x for x in args if x.variables), None)
        if not leaf:
            return self.const(function(*(x.data for x in args)))
        key = name, *(x.data[1] if x.variables else x for x in args)
        if key not in self._tabulated:
            self.events.profiles += 1
            self.events.entries += len(leaf.data[1].values)
            columns = (x.data[1].values if x.variables else itertools.repeat(x.data) for x in args)
            self._tabulated[key] = self.profile(leaf.data[1].deal, map(function, *columns))
            if not self._tabulated[key].bounds:
                self.events.other_entries += len(leaf.data[1].values)
        return self.leaf(leaf.data[0], self._tabulated[key])

    def _as_leaf(self, x: Residual) -> Residual:
        """Of one variable, only a multiple or a shift is not a leaf already."""
        if x.op == "shift":
            return self._linear([x.args[0], self.const(x.data)], (1, 1))
        return self._linear(x.args, x.data)

    # Integers

    def shift(self, offset: int, x: Residual) -> Residual:
        if not x.whole:
            raise _not_an_integer()
        if x.op == "shift":
            offset, x = offset + x.data, x.args[0]
        if not x.variables:
            return self.const(offset + x.data)
        if not offset:
            return x
        known = self._nodes.get(("shift", offset, (x,)))
        return known or self._make("shift", offset, (x,), (x.low + offset, x.high + offset))

    def sum(self, parts: Iterable[tuple[int, Residual]]) -> Residual:
        offset = 0
        weights: dict[Residual, int] = {}
        pending = list(parts)
        for weight, x in pending:
            if not x.whole:
                raise _not_an_integer()
            if x.op == "const":
                offset += weight * x.data
            elif x.op == "shift":
                offset += weight * x.data
                pending.append((weight, x.args[0]))
            elif x.op == "sum":
                pending += [(weight * c, a) for c, a in zip(x.data, x.args)]
            else:
                weights[x] = weights.get(x, 0) + weight
        if shared := _sharing_a_variable(weights):
            joined = [self._linear(group, [weights.pop(x) for x in group]) for group in shared]
            rest = ((weight, x) for x, weight in weights.items())
            return self.shift(offset, self.sum([*rest, *((1, x) for x in joined)]))
        args = tuple(sorted(filter(weights.get, weights), key=by_index))
        coefficients = tuple(map(weights.__getitem__, args))
        if coefficients in ((), (1,)):
            return self.shift(offset, args[0] if args else self.const(0))
        total = self._nodes.get(("sum", coefficients, args))
        if not total:
            low = sum(c * (x.low if c > 0 else x.high) for c, x in zip(coefficients, args))
            high = sum(c * (x.high if c > 0 else x.low) for c, x in zip(coefficients, args))
            total = self._make("sum", coefficients, args, (low, high))
        return self.shift(offset, total)

    def times(self, a: Residual, b: Residual) -> Residual:
        if not (a.whole and b.whole):
            raise _not_an_integer()
        if not b.variables:
            return self.sum([(b.data, a)])
        if a.low == b.low == 0 and a.high == b.high == 1:
            return self.extreme("min", [a, b])
        corners = [p * q for p in (a.low, a.high) for q in (b.low, b.high)]
        return self.apply(operator.mul, (min(corners), max(corners)), [a, b])

    def _linear(self, leaves: Sequence[Residual], weights: Sequence[int]) -> Residual:
        name = "sum", *weights
        return self.pointwise(name, lambda *xs: sum(map(operator.mul, weights, xs)), leaves)

    def step(self, breaks: Sequence[int], values: Sequence[Value], x: Residual) -> Residual:
        """`breaks` ascend, and neighbouring values differ; `steps` sees to that."""
        if not x.whole:
            raise _not_an_integer()
        first, last = bisect_right(breaks, x.low), bisect_right(breaks, x.high)
        if first == last:
            return self.const(values[first])
        breaks, values = tuple(breaks[first:last]), tuple(values[first : last + 1])
        self.events.breaks += len(breaks)
        if x.op == "shift":
            breaks, x = tuple([b - x.data for b in breaks]), x.args[0]
        if known := self._nodes.get(("step", (breaks, values), (x,))):
            return known
        if simpler := self._step_inside(breaks, values, x):
            return simpler
        bounds = whole_bounds(values)
        if bounds and len(breaks) == x.high - x.low and _consecutive(values):  # x, counted anew
            return self.shift(values[0] - x.low, x)
        return self._make("step", (breaks, values), (x,), bounds)

    def _step_inside(
        self, breaks: tuple[int, ...], values: tuple[Value, ...], x: Residual
    ) -> Residual | None:
        """The same step, moved into x, if x is of a sort that allows it."""
        if x.op == "step":  # take each of its values through this one
            (argument,), (inner_breaks, inner_values) = x.args, x.data
            results = (values[bisect_right(breaks, value)] for value in inner_values)
            return self.steps(zip((argument.low, *inner_breaks), results), argument)
        if x.op == "sum" and len(x.args) == 1 and x.data[0] > 0:
            # c * y >= b just if y >= ceil(b / c). Of breaks that then coincide, the last holds.
            rounded_up = (-(-b // x.data[0]) for b in (x.low, *breaks))
            return self.steps(dict(zip(rounded_up, values)).items(), x.args[0])
        if x.op == "sum" and len(x.args) <= 2 and x.data[0] < 0:
            # x < b just if -x >= 1 - b. Turning it round makes `a == b` and `b == a` one residual.
            return self.step([1 - b for b in reversed(breaks)], values[::-1], self.sum([(-1, x)]))
        if x.op in ("min", "max") and x.high - x.low > len(breaks):
            # An extreme has reached the least, or the most, of the breaks that its parts have.
            levels = range(len(breaks) + 1)
            coarse = self.extreme(x.op, [self.step(breaks, levels, a) for a in x.args])
            return self.step(levels[1:], values, coarse)
        if x.op == "leaf":
            return self.pointwise((breaks, values), lambda v: values[bisect_right(breaks, v)], [x])
        return None

    def steps(self, points: Iterable[tuple[int, Value]], x: Residual) -> Residual:
        """From ascending pairs of a number and the value from there on."""
        runs = (next(run) for _, run in itertools.groupby(points, operator.itemgetter(1)))
        starts, values = zip(*runs)
        return self.step(starts[1:], values, x)

    def extreme(self, op: str, numbers: Iterable[Residual]) -> Residual:
        """The `min` or the `max` of one or more integers."""
        best = min if op == "min" else max
        parts: dict[Residual, None] = {}
        for x in numbers:
            if not x.whole:
                raise _not_an_integer()
            if x.op == op:
                parts.update(dict.fromkeys(x.args))
            else:
                parts[x] = None
        for group in _sharing_a_variable(parts):
            for leaf in group:
                del parts[leaf]
            parts[self.pointwise(op, best, group)] = None
        # The extreme is at least as good as `assured`, so a part that cannot beat that is dropped.
        bounds = best([x.low for x in parts]), best([x.high for x in parts])
        if op == "min":
            assured = bounds[1]
            args = [x for x in parts if x.low < assured]
            is_kept = assured in [x.high for x in args]
        else:
            assured = bounds[0]
            args = [x for x in parts if x.high > assured]
            is_kept = assured in [x.low for x in args]
        if not is_kept:
            args.append(self.const(assured))
        if len(args) == 1:
            return args[0]
        if _one_variable(args):
            return self.pointwise(op, best, args)
        return self._make(op, None, tuple(sorted(args, key=by_index)), bounds)

    # Any values

    def choose(self, test: Residual, then: Residual, otherwise: Residual) -> Residual:
        if not (test.whole and test.low >= 0 and test.high <= 1):
            raise Unsupported("a condition is not known to be true or false")
        if not test.variables or then is otherwise:
            return then if test.high else otherwise
        if not (then.variables or otherwise.variables):
            return self.step([1], [otherwise.data, then.data], test)
        args = test, then, otherwise
        if _one_variable(args):
            return self.pointwise("ite", lambda c, a, b: a if c else b, args)
        bounds = min(then.low, otherwise.low), max(then.high, otherwise.high)
        return self._make("ite", None, args, bounds if then.whole and otherwise.whole else None)

    def apply(
        self, function: Callable[..., Value], bounds: Bounds | None, args: Sequence[Residual]
    ) -> Residual:
        """`function` must take any values, and keep within `bounds` on those that can occur.

        Tabulating also tries values that no state gives, and there any result in bounds will do.
        """

        def bounded(*values: Value) -> Value:
            result = function(*values)
            if bounds and not (isinstance(result, int) and bounds[0] <= result <= bounds[1]):
                return bounds[0]
            return result

        if _one_variable(args):
            return self.pointwise((function, bounds), bounded, args)
        x, *others = {argument for argument in args if argument.variables}
        if not others and x.whole and x.high - x.low < thresholds.TABULATED_RANGE:
            self.events.points += x.high - x.low
            every = range(x.low, x.high + 1)
            results = (bounded(*(v if a is x else a.data for a in args)) for v in every)
            return self.steps(zip(every, results), x)
        if function is operator.eq:
            args = sorted(args, key=by_index)
        return self._make("apply", (function, bounds), tuple(args), bounds)


def _not_an_integer() -> Unsupported:
    return Unsupported("a number is not known to be an integer")


def _consecutive(numbers: Sequence[int]) -> bool:
    return all(b == a + 1 for a, b in itertools.pairwise(numbers))


def _one_variable(args: Sequence[Residual]) -> bool:
    variables = 0
    for x in args:
        variables |= x.variables
    return variables.bit_count() <= 1


def _leaders(values: Iterable[Value]) -> tuple[int, ...]:
    first: dict[Value, int] = {}
    return tuple(map(first.setdefault, values, itertools.count()))


def _sharing_a_variable(parts: Iterable[Residual]) -> list[list[Residual]]:
    leaves = [x for x in parts if x.op == "leaf"]
    if len({x.data[0] for x in leaves}) == len(leaves):
        return []
    groups: dict[int, list[Residual]] = {}
    for leaf in leaves:
        groups.setdefault(leaf.data[0], []).append(leaf)
    return [group for group in groups.values() if len(group) > 1]
