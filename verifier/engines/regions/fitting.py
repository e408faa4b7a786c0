"""Finds a formula for a table of values: a ratio of polynomials, perhaps one for each remainder of
some quantity, from some point on. It need not be right, since the kernel checks it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import (
    chain,
    combinations,
    combinations_with_replacement,
    islice,
    permutations,
    product,
    takewhile,
)
from random import Random
from typing import NamedTuple, TypeAlias, TypeVar

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.regions.simplex import null_vector
from verifier.kernel.regions.polynomials import Monomial, collected, content, written
from verifier.language.arithmetic import harmonic
from verifier.language.operations import OPERATIONS
from verifier.language.values import INF, Value, show

Bindings: TypeAlias = dict[str, Value]
Samples: TypeAlias = Sequence[tuple[Bindings, Value]]
Key = TypeVar("Key", bound=Hashable)
_SPARE = 3  # samples beyond those that any values could be fitted to
_DEGREES = [(1, 0), (2, 0), (1, 1), (3, 0), (2, 1), (2, 2), (4, 0), (3, 3), (5, 0)]
_BASES = ["2", "(1/2)", "3", "(1/3)", "(3/2)", "(2/3)", "4", "(1/4)", "6"]
_MOST_TERMS, _MOST_SAMPLES = 36, 700


class Quantity(NamedTuple):
    text: str
    of: Callable[[Bindings], Value]


def signed(plus: Sequence[str], minus: Sequence[str]) -> Quantity:
    text = " - ".join([" + ".join(plus), *minus])
    return Quantity(
        text if len([*plus, *minus]) == 1 else f"({text})",
        lambda at: sum(at[x] for x in plus) - sum(at[x] for x in minus),
    )


def quantities(names: Sequence[str]) -> list[Quantity]:
    """The variables, their differences and their sum."""
    found = [signed([x], []) for x in names] + [signed([x], [y]) for x, y in permutations(names, 2)]
    sums = [*combinations(names, 2), *([names] if len(names) > 3 else [])]
    return found + [signed(some, []) for some in [*sums, *combinations(names, 3)]]


def _number(value: int) -> Quantity:
    return Quantity(str(value), lambda at: value)


def combined(x: Quantity, symbol: str, y: Quantity) -> Quantity:
    text = f"({x.text} {symbol} {y.text})"
    return Quantity(text, lambda at: OPERATIONS[symbol](x.of(at), y.of(at)))


def remainders(names: Sequence[str], samples: Samples) -> list[Quantity]:
    """Of the variables and their differences, by one more than a variable."""
    every = quantities(names)
    moduli = [x for x in every[: len(names)] if all(x.of(at) >= 0 for at, _ in samples)]
    return [
        combined(x, "%", combined(modulus, "+", _number(1)))
        for modulus, x in product(moduli, every[: len(names) ** 2])
        if len(names) <= 3 and x != modulus
    ]


def grouped(samples: Samples, key: Callable[[Bindings], Key]) -> dict[Key, Samples]:
    groups = defaultdict(list)
    for sample in samples:
        groups[key(sample[0])].append(sample)
    return dict(groups)


def chosen_by(quantity: str, formulas: dict[Value, str]) -> str:
    """One formula that is each of these where the quantity has that value."""
    keys = defaultdict(list)
    for key, formula in formulas.items():
        keys[formula].append(key)
    *rare, (text, _) = sorted(keys.items(), key=lambda entry: len(entry[1]))
    for formula, values in rare:
        test = f"== {show(values[0])}" if len(values) == 1 else f"in {show(tuple(values))}"
        text = f"{_bracketed(formula)} if {quantity} {test} else {text}"
    return text


def _bracketed(formula: str) -> str:
    return f"({formula})" if " if " in formula else formula


class Fitter:
    """`names` are the numbers that a formula may use. Values that are text are only compared."""

    def __init__(self, names: Sequence[str], effort: Effort) -> None:
        self._names, self._effort = names, effort
        self._limit = effort.spent + tuning.FITTING

    def formula(self, samples: Samples, is_thorough: bool = True) -> str | None:
        names = [x for x in self._names if len({at[x] for at, _ in samples}) > 1]
        whole = [x for x in names if all(isinstance(at[x], int) for at, _ in samples)]
        axes = [x for x in quantities(whole) if all(x.of(at) >= 0 for at, _ in samples)]
        plain = quantities(names)[: len(names)]
        attempts = chain(
            [self._ratio(samples, plain, _DEGREES)],
            (self._periodic(samples, axis) for axis in axes),
            self._by_a_test(samples, _tests(plain, remainders(whole, samples)), plain),
            (
                self._by_two_remainders(samples, *pair)
                for pair in _pairs_of_remainders(axes[: len(whole)])
            ),
            self._dearer(samples, plain, axes) if is_thorough else (),
        )
        affordable = takewhile(lambda _: self._effort.spent < self._limit, attempts)
        return next(filter(None, affordable), None)

    def _dearer(
        self, samples: Samples, plain: Sequence[Quantity], axes: Sequence[Quantity]
    ) -> Iterator[str | None]:
        """With a harmonic number, with powers, or with a formula for each remainder."""
        samples = samples[:_MOST_SAMPLES]
        for axis in axes:
            yield self._ratio(samples, [*plain, _harmonic(axis)], [(1, 0), (2, 0)])
        for base in _BASES:
            powers = [_power(base, axis) for axis in axes[: len(plain)]]
            for some in [*([x] for x in powers), *map(list, combinations(powers, 2))]:
                yield self._ratio(samples, some, [(1, 0), (1, 1)])
                yield self._ratio(samples, [*plain, *some], [(1, 0), (2, 0)])
        fit = partial(self._ratio, terms=plain, degrees=_DEGREES[:3])
        periods = range(1, tuning.LONGEST_PERIOD_OF_FORMULAS + 1)
        for period, axis, onset in product(periods, axes, (0, 1, 3, 8)):
            if len({axis.of(at) for at, _ in samples}) >= onset + _SPARE * period:
                yield self._by_remainder(samples, axis, onset, period, fit)

    def _constant(self, samples: Samples) -> str | None:
        first = samples[0][1]
        if any(value != first for _, value in samples):
            return None
        return first if isinstance(first, str) else show(first)

    def _by_a_test(
        self, samples: Samples, tests: Iterable[Quantity], plain: Sequence[Quantity]
    ) -> Iterator[str]:
        """One formula where it holds and one where it does not, as `max(x, y)` has."""
        for test in tests:
            groups = grouped(samples, test.of)
            sides = {key: self._ratio(some, plain, _DEGREES[:2]) for key, some in groups.items()}
            if len(sides) == 2 and all(sides.values()):
                yield f"{sides[True]} if {test.text} else {sides[False]}"

    def _by_two_remainders(self, samples: Samples, x: Quantity, y: Quantity) -> str | None:
        self._effort.spend(tuning.FITTED_TERM * len(samples))
        groups = grouped(samples, lambda at: (x.of(at), y.of(at)))
        values = {key: text for key in sorted(groups) if (text := self._constant(groups[key]))}
        is_fit = len(values) == len(groups) <= len(samples) // (2 * _SPARE)
        return chosen_by(f"[{x.text}, {y.text}]", values) if is_fit else None

    def _periodic(self, samples: Samples, axis: Quantity) -> str | None:
        """A function of one quantity, which from some point on repeats at least twice."""
        values: dict[int, Value] = {}
        if any(values.setdefault(axis.of(at), value) != value for at, value in samples):
            return None
        last, distinct = max(values), [({axis.text: x}, value) for x, value in values.items()]
        for period in range(1, min(tuning.LONGEST_PERIOD, last // 2) + 1):
            clashes = (x for x in values if values.get(x + period, values[x]) != values[x])
            if (onset := max(clashes, default=-1) + 1) + 2 * period <= last and onset <= last // 2:
                own = Quantity(axis.text, lambda at: at[axis.text])
                return self._by_remainder(distinct, own, onset, period, self._constant)
        return None

    def _by_remainder(
        self,
        samples: Samples,
        axis: Quantity,
        onset: int,
        period: int,
        fit: Callable[[Samples], str | None],
    ) -> str | None:
        def key(at: Bindings) -> tuple[bool, int]:
            return (False, x) if (x := axis.of(at)) < onset else (True, x % period)

        self._effort.spend(tuning.FITTED_TERM * len(samples))
        early, late = dict[Value, str](), dict[Value, str]()
        for (is_late, x), group in sorted(grouped(samples, key).items(), reverse=True):
            if not (formula := fit(group)):
                return None
            (late if is_late else early)[x] = formula
        if not late:
            return None
        usual = chosen_by(f"{axis.text} % {period}", dict(sorted(late.items())))
        odd = {x: text for x, text in sorted(early.items()) if text != late.get(x % period)}
        return chosen_by(axis.text, odd | dict.fromkeys(range(-len(odd) - 1, 0), usual))

    def _ratio(
        self, samples: Samples, terms: Sequence[Quantity], degrees: Iterable[tuple[int, int]]
    ) -> str | None:
        """`top / bottom == value` is linear in the coefficients of both."""
        self._effort.spend(tuning.FITTED_TERM * len(samples) * (1 + len(terms)))
        if constant := self._constant(samples):
            return constant
        if any(isinstance(value, str) or value == INF for _, value in samples):
            return None
        points = list({(tuple(term.of(at) for term in terms), value) for at, value in samples})
        Random(0).shuffle(points)
        for of_top, of_bottom in degrees:
            top, bottom = _monomials(len(terms), of_top), _monomials(len(terms), of_bottom)
            if (width := len(top) + len(bottom)) > min(_MOST_TERMS, len(points) - _SPARE):
                continue

            rows = (_row(top, bottom, *point) for point in points)
            vector = null_vector(list(islice(rows, 2 * width)), self._effort)
            if not vector or not any(vector[len(top) :]):
                continue
            if all(sum(map(math.prod, zip(vector, row))) == 0 for row in rows):
                unit = content(vector)
                halves = zip(top, vector), zip(bottom, vector[len(top) :])
                above, below = (
                    written(collected((m, c / unit) for m, c in half), lambda i: terms[i].text)
                    for half in halves
                )
                return above if below == "1" else f"{_factor(above)} / {_factor(below)}"
        return None


def _row(top: list[Monomial], bottom: list[Monomial], point: Value, value: Value) -> list[Value]:
    above, below = ([math.prod(point[i] for i in m) for m in half] for half in (top, bottom))
    return [*above, *(-value * x for x in below)]


def _tests(plain: Sequence[Quantity], wrapped: Sequence[Quantity]) -> Iterator[Quantity]:
    for (x, y), symbol in product(combinations(plain, 2), (">=", "==")):
        yield combined(x, symbol, y)
    for x, remainder in product(wrapped, (0, 1)):
        yield combined(x, "==", _number(remainder))


def _pairs_of_remainders(variables: Sequence[Quantity]) -> Iterator[list[Quantity]]:
    for period in range(2, tuning.LONGEST_PERIOD_OF_FORMULAS + 1):
        for pair in combinations(variables, 2):
            yield [combined(x, "%", _number(period)) for x in pair]


def _harmonic(axis: Quantity) -> Quantity:
    return Quantity(f"harmonic({axis.text})", lambda at: harmonic(axis.of(at)))


def _power(base: str, axis: Quantity) -> Quantity:
    return Quantity(f"({base}**{axis.text})", lambda at: Fraction(base.strip("()")) ** axis.of(at))


def _monomials(count: int, degree: int) -> list[Monomial]:
    return [m for d in range(degree + 1) for m in combinations_with_replacement(range(count), d)]


def _factor(text: str) -> str:
    return f"({text})" if " " in text else text
