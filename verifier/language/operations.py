"""Every strict operation of the language, by name: the operators, and the named functions.

An operation takes values and returns a value, or raises Failure.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections import Counter
from collections.abc import Sequence
from functools import cache, reduce

from verifier.language import arithmetic, integers, limits
from verifier.language.arithmetic import count_argument, finite, integer, number
from verifier.language.domains import Arrays, Permutations, Range, Subsets, Tables, range_of
from verifier.language.endless import Integers, Reals
from verifier.language.errors import Failure, OverLimit
from verifier.language.intervals import Interval
from verifier.language.operators import (
    OPERATORS,
    List,
    Operation,
    item_at,
    joined,
    length_of,
    plus,
    sliced,
)
from verifier.language.values import (
    Frequencies,
    Function,
    Table,
    Value,
    describe,
    items,
    kind,
    order,
    require_data,
    require_listable,
)
from verifier.language.weights import Weighted

_WHOLE = frozenset([int, bool])


def _range(first: Value, second: Value = None, step: Value = 1, /) -> Value:
    start, stop = (0, first) if second is None else (first, second)
    if not type(start) is type(stop) is type(step) is int:
        if float in (type(start), type(stop)):
            return Integers(start, stop, step)
        start, stop, step = (integer(x, "an argument of `range`") for x in (start, stop, step))
    if step == 0:
        raise Failure("the step of a range cannot be zero")
    return range_of(range(start, stop, step))


def _sort_keys(values: List, key: Value) -> list[Value]:
    keys = list(values if key is None else map(_function(key, "`key`"), values))
    if _WHOLE.issuperset(map(type, keys)) or _compare_as_they_are(keys):
        return keys
    for other in keys:
        if kind(other) != kind(keys[0]):
            raise Failure(f"cannot compare {describe(keys[0])} with {describe(other)}")
    return list(map(order, keys))


def _compare_as_they_are(keys: Sequence[Value]) -> bool:
    """Whether all are integers, or lists of one length that are so in each place."""
    sorts = set(map(type, keys))
    if sorts != {tuple} or len(set(map(len, keys))) > 1:
        return sorts <= _WHOLE
    return all(map(_compare_as_they_are, zip(*keys)))


def _extreme(choose: Operation) -> Operation:
    def operation(first: Value, /, *more: Value, key: Value = None, default: Value = None) -> Value:
        if isinstance(first, Range) and not more and key is None:
            return choose(first.span[0], first.span[-1])
        values = (first, *more) if more else items(first)
        if values:
            keys = _sort_keys(values, key)
            return values[keys.index(choose(keys))]
        if default is None:
            raise Failure(f"`{choose.__name__}` of nothing has no value; give it a `default=`")
        return default

    return operation


def _sorted(collection: Value, /, *, key: Value = None, reverse: Value = False) -> List:
    values = items(collection)
    keys = _sort_keys(values, key)
    ranking = sorted(range(len(values)), key=keys.__getitem__, reverse=bool(reverse))
    return tuple(values[i] for i in ranking)


def _sum(collection: Value, /, start: Value = 0) -> Value:
    if isinstance(collection, Range):
        return plus(start, (collection.span[0] + collection.span[-1]) * collection.size // 2)
    terms = items(collection)
    if type(start) is int and _WHOLE.issuperset(map(type, terms)):
        return sum(terms, start)
    return reduce(plus, terms, start)


def _prod(collection: Value, /, start: Value = 1) -> Value:
    return reduce(arithmetic.multiply, items(collection), number(start))


def _mean(collection: Value, /) -> Value:
    if not items(collection):
        raise Failure("the mean of nothing has no value")
    return arithmetic.divide(_sum(collection), length_of(collection))


def _product(*collections: Value, repeat: Value = 1) -> List:
    require_listable(max(len(collections), 1) * count_argument(repeat, "`repeat`"))
    require_listable(int(arithmetic.power(math.prod(map(length_of, collections)), repeat)))
    return tuple(itertools.product(*map(items, collections), repeat=repeat))


def _combinations(iterable: Value, r: Value) -> List:
    count = arithmetic.comb(length_of(iterable), count_argument(r, "the size of a combination"))
    require_listable(count)
    return tuple(itertools.combinations(items(iterable), r)) if count else ()


def _put(collection: Value, index: Value, value: Value, /) -> List:
    if kind(collection) != "list":
        raise Failure(f"`put` needs a list, not {describe(collection)}")
    item_at(collection, index)
    changed = list(items(collection))
    changed[index] = value
    return tuple(changed)


def _reversed(collection: Value, /) -> Value:
    return sliced(collection if isinstance(collection, Range) else items(collection), step=-1)


def _zip(*collections: Value, strict: Value = False) -> List:
    if strict and len(set(map(length_of, collections))) > 1:
        raise Failure("the lists given to `zip` differ in length")
    return tuple(zip(*map(items, collections)))


def _int(value: Value = 0, /, base: Value = None) -> int:
    if not isinstance(value, str) and base is None:
        return int(finite(value.mapped(int) if isinstance(value, Interval) else value))
    if isinstance(value, str) and len(value) > limits.WRITTEN_DIGITS:
        raise OverLimit(f"`int` reads at most {limits.WRITTEN_DIGITS:,} digits")
    try:
        return int(value, 10 if base is None else base)
    except (TypeError, ValueError, OverflowError):
        raise Failure(f"`int` cannot read {describe(value)} as the digits of a number") from None


def _lcm(*numbers: Value) -> int:
    arithmetic.require_bits(sum(integer(x).bit_length() for x in numbers))
    return math.lcm(*numbers)


def _permutations(items: Value, size: Value = None, *, r: Value = None) -> Permutations:
    return Permutations(items, r if size is None else size)


def _function(value: Value, role: str) -> Operation:
    if not isinstance(value, Function):
        raise Failure(f"{role} must be a function, not {describe(value)}")
    return value


def _accumulate(iterable: Value, func: Value = None, *, initial: Value = None) -> List:
    step = plus if func is None else _function(func, "the second argument of `accumulate`")
    return tuple(itertools.accumulate(items(iterable), step, initial=initial))


def _reduce(function: Value, items: Value, initial: Value = None) -> Value:
    step = _function(function, "the first argument of `reduce`")
    row = joined(() if initial is None else (initial,), items)
    if not row:
        raise Failure("`reduce` of nothing has no value; give it a third argument to start from")
    return reduce(step, row)


def _next(collection: Value, default: Value = None, /) -> Value:
    if found := items(collection):
        return found[0]
    if default is None:
        raise Failure("there is no first item; give `next` a default, as in `next((...), 0)`")
    return default


def _first_position(items: Value, value: Value) -> int:
    if isinstance(items, Range) and value in items:
        return items.span.index(value)
    row = () if isinstance(items, Range) else joined(items)
    if require_data(value) not in row:
        raise Failure(f"{describe(value)} is not among the items")
    return row.index(value)


def _table(value: Value, function: str) -> Table:
    if not isinstance(value, Table):
        raise Failure(f"`{function}` takes a table, not {describe(value)}")
    return value


FUNCTIONS: dict[str, Operation] = {
    "abs": lambda x, /: abs(number(x)),
    "accumulate": _accumulate,
    "all": lambda collection, /: all(items(collection)),
    "any": lambda collection, /: any(items(collection)),
    "array": Arrays,
    "ceil": arithmetic.ceil,
    "comb": arithmetic.comb,
    "combinations": _combinations,
    "denominator": arithmetic.denominator,
    "digits": integers.digits,
    "divisors": integers.divisors,
    "divmod": lambda a, b, /: (arithmetic.floor_divide(a, b), arithmetic.modulo(a, b)),
    "enumerate": lambda iterable, start=0: tuple(enumerate(items(iterable), integer(start))),
    "factorial": arithmetic.factorial,
    "floor": arithmetic.floor,
    "gcd": lambda *numbers: math.gcd(*map(integer, numbers)),
    "harmonic": arithmetic.harmonic,
    "index": _first_position,
    "int": _int,
    "is_prime": integers.is_prime,
    "isqrt": lambda n, /: math.isqrt(count_argument(n, "the argument of `isqrt`")),
    "keys": lambda table, /: items(_table(table, "keys")),
    "lcm": _lcm,
    "len": length_of,
    "list": lambda collection=(), /: items(collection),
    "max": _extreme(max),
    "mean": _mean,
    "min": _extreme(min),
    "next": _next,
    "numerator": arithmetic.numerator,
    "pairwise": lambda collection, /: tuple(itertools.pairwise(items(collection))),
    "perm": arithmetic.perm,
    "permutations": _permutations,
    "prod": _prod,
    "product": _product,
    "put": _put,
    "range": _range,
    "reals": Reals,
    "reduce": _reduce,
    "reversed": _reversed,
    "round": arithmetic.rounded,
    "set": lambda collection=(), /: frozenset(require_data(items(collection))),
    "sorted": _sorted,
    "sqrt": arithmetic.square_root,
    "str": integers.spelt,
    "subsets": Subsets,
    "sum": _sum,
    "tables": Tables,
    "tally": lambda items: Frequencies(Counter(require_data(joined(items)))),
    "tuple": lambda collection=(), /: items(collection),
    "values": lambda table, /: tuple(table[key] for key in items(_table(table, "values"))),
    "weighted": Weighted,
    "xor": lambda *numbers: reduce(operator.xor, map(integer, numbers), 0),
    "zip": _zip,
}

OPERATIONS = OPERATORS | FUNCTIONS

# On two integers these are Python's own, which the evaluator calls directly.
ON_INTEGERS: dict[str, Operation] = {
    "+": operator.add, "-": operator.sub, "&": operator.and_, "|": operator.or_,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "gcd": math.gcd, "min": min, "max": max,
}  # fmt: skip


@cache
def require_arguments(name: str, count: int, keywords: tuple[str, ...]) -> None:
    """Fail unless the named function takes this many arguments and these keywords."""
    from inspect import signature

    try:
        signature(FUNCTIONS[name]).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError as mismatch:
        raise Failure(f"`{name}` cannot be called this way: {mismatch}") from None
