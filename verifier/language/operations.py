"""Every strict operation of the language, by name: operators first, then the named functions.

An operation takes values and returns a value, or raises Failure.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable
from functools import cache, reduce

from verifier.language import arithmetic, limits
from verifier.language.arithmetic import count_argument, finite, integer, number
from verifier.language.domains import Array, Permutations, Range, Subsets, range_of
from verifier.language.errors import Failure
from verifier.language.intervals import Interval
from verifier.language.values import (
    Domain,
    Function,
    Move,
    Table,
    Value,
    brief,
    describe,
    items,
    kind,
    order,
    require_data,
    require_listable,
)
from verifier.language.weights import Weighted

Operation = Callable[..., Value]
List = tuple[Value, ...]
_SEQUENCES = ("list", "string")
_WHOLE = frozenset([int, bool])
_COLLECTIONS = (tuple, frozenset, Domain, Table)


def _mismatch(symbol: str, a: Value, b: Value) -> Failure:
    hint = ""
    if {kind(a), kind(b)} == {"list", "set"}:
        hint = "; convert one with `set(...)` or `list(...)`"
    elif symbol == "+" and kind(a) == "set":
        hint = "; the union of sets is `|`"
    return Failure(f"`{symbol}` does not apply to {describe(a)} and {describe(b)}{hint}")


def _sequence(value: Value) -> List | str:
    if type(value) is tuple or type(value) is str:
        return value
    if isinstance(value, Domain):
        return value.listed
    if isinstance(value, Move):
        return value.picks
    hint = "; `sorted(...)` makes a list of it" if kind(value) == "set" else ""
    raise Failure(f"expected a list, not {describe(value)}{hint}")


def _plus(a: Value, b: Value) -> Value:
    if isinstance(a, int) and isinstance(b, int):
        return a + b
    if type(a) is type(b) is tuple and len(a) + len(b) <= limits.ITEMS:
        return a + b
    if kind(a) == kind(b) == "number":
        return arithmetic.add(a, b)
    if kind(a) == kind(b) and kind(a) in _SEQUENCES:
        require_listable(_length(a) + _length(b))
        return operator.add(_sequence(a), _sequence(b))
    raise _mismatch("+", a, b)


def _minus(a: Value, b: Value) -> Value:
    if type(a) is type(b) is frozenset:
        return a - b
    if isinstance(a, int) and isinstance(b, int):
        return a - b
    if kind(a) == kind(b) == "number":
        return arithmetic.add(a, -b)
    raise _mismatch("-", a, b)


def _times(a: Value, b: Value) -> Value:
    if isinstance(a, int) and isinstance(b, int) and a.bit_length() + b.bit_length() < 1000:
        return a * b
    if kind(a) == kind(b) == "number":
        return arithmetic.multiply(a, b)
    for sequence, times in ((a, b), (b, a)):
        if kind(sequence) in _SEQUENCES and isinstance(times, int):
            require_listable(max(_length(sequence), 1) * times)
            return _sequence(sequence) * max(times, 0)
    raise _mismatch("*", a, b)


def _set_operator(symbol: str, apply: Operation) -> Operation:
    def operation(a: Value, b: Value) -> Value:
        if type(a) is frozenset and type(b) is frozenset:
            return apply(a, b)
        if not (isinstance(a, int) and isinstance(b, int)):
            raise _mismatch(symbol, a, b)
        if symbol == "^":
            raise Failure("`^` is for sets; write `a ** b` for a power, or `xor(a, b)`")
        return apply(a, b)

    return operation


def _comparison(symbol: str, holds: Operation) -> Operation:
    def operation(a: Value, b: Value) -> Value:
        if type(a) is type(b) is frozenset or kind(a) == kind(b) == "number":
            return holds(a, b)
        if kind(a) != kind(b) or kind(a) in ("table", "function"):
            raise _mismatch(symbol, a, b)
        return holds(order(a), order(b))

    return operation


def _member(item: Value, collection: Value) -> bool:
    if isinstance(collection, _COLLECTIONS):
        return (item if type(item) is int else require_data(item)) in collection
    if isinstance(collection, str) and isinstance(item, str):
        return item in collection
    raise _mismatch("in", item, collection)


def _position(index: Value) -> int:
    if integer(index, "an index") < 0:
        raise Failure(
            f"the index {brief(index)} is below zero; only a literal, as in `row[-1]`, "
            "counts from the end"
        )
    return int(index)


def _index(collection: Value, index: Value, from_end: bool = False) -> Value:
    if type(collection) is tuple and type(index) is int and 0 <= index < len(collection):
        return collection[index]
    if isinstance(collection, Table):
        try:
            return collection[require_data(index)]
        except KeyError:
            raise Failure(f"the table has no key {brief(index)}") from None
    sequence = collection.span if isinstance(collection, Range) else _sequence(collection)
    position, length = index if from_end else _position(index), _length(collection)
    if not -length <= position < length:
        raise Failure(f"there is no index {brief(index)} among {brief(length)} items")
    return sequence[position]


def _slice(collection: Value, start: Value = None, stop: Value = None, step: Value = 1) -> Value:
    if integer(step, "the step of a slice") == 0:
        raise Failure("the step of a slice cannot be zero")
    if isinstance(collection, Range):
        return range_of(collection.span[start:stop:step])
    return _sequence(collection)[start:stop:step]


def _unpack(collection: Value, length: int) -> List:
    if type(collection) is tuple and len(collection) == length:
        return collection
    if kind(collection) not in ("list", "set", "string", "move") or _length(collection) != length:
        raise Failure(f"cannot unpack {describe(collection)} into {length} names")
    return items(collection)


def _joined(*parts: Value) -> List:
    require_listable(sum(map(_length, parts)))
    return tuple(itertools.chain.from_iterable(map(items, parts)))


def _table(pairs: List) -> Table:
    return Table((require_data(key), value) for key, value in pairs)


OPERATORS: dict[str, Operation] = {
    "+": _plus,
    "-": _minus,
    "*": _times,
    "/": arithmetic.divide,
    "//": arithmetic.floor_divide,
    "%": arithmetic.modulo,
    "**": arithmetic.power,
    "<<": arithmetic.shift_left,
    ">>": arithmetic.shift_right,
    "|": _set_operator("|", operator.or_),
    "&": _set_operator("&", operator.and_),
    "^": _set_operator("^", operator.xor),
    "==": operator.eq,
    "!=": operator.ne,
    "<": _comparison("<", operator.lt),
    "<=": _comparison("<=", operator.le),
    ">": _comparison(">", operator.gt),
    ">=": _comparison(">=", operator.ge),
    "in": _member,
    "not": operator.not_,
    "-x": lambda a: -number(a),
    "[,]": lambda *parts: parts,
    "[*]": _joined,
    "{:}": _table,
    "[i]": _index,
    "[-i]": lambda collection, index: _index(collection, index, from_end=True),
    "[:]": _slice,
    "bound": _position,  # a computed slice bound, which may not count from the end
    "unpack": _unpack,
}


def _length(collection: Value, /) -> int:
    if isinstance(collection, (tuple, frozenset, str, Table)):
        return len(collection)
    if isinstance(collection, Domain):
        collection.require_unweighted()
        return collection.size
    return len(items(collection))


def _range(first: Value, second: Value = None, step: Value = 1, /) -> Value:
    start, stop = (0, first) if second is None else (first, second)
    if not type(start) is type(stop) is type(step) is int:
        start, stop, step = (integer(x, "an argument of `range`") for x in (start, stop, step))
    if step == 0:
        raise Failure("the step of a range cannot be zero")
    return range_of(range(start, stop, step))


def _sort_keys(values: List, key: Value) -> list[Value]:
    if key is not None and not isinstance(key, Function):
        raise Failure(f"`key` must be a function, not {describe(key)}")
    keys = list(values if key is None else map(key, values))
    if _WHOLE.issuperset(map(type, keys)):
        return keys
    for other in keys:
        if kind(other) != kind(keys[0]):
            raise Failure(f"cannot compare {describe(keys[0])} with {describe(other)}")
    return list(map(order, keys))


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
        return _plus(start, (collection.span[0] + collection.span[-1]) * collection.size // 2)
    terms = items(collection)
    if type(start) is int and _WHOLE.issuperset(map(type, terms)):
        return sum(terms, start)
    return reduce(_plus, terms, start)


def _prod(collection: Value, /, start: Value = 1) -> Value:
    return reduce(arithmetic.multiply, items(collection), number(start))


def _mean(collection: Value, /) -> Value:
    if not items(collection):
        raise Failure("the mean of nothing has no value")
    return arithmetic.divide(_sum(collection), _length(collection))


def _product(*collections: Value, repeat: Value = 1) -> List:
    require_listable(max(len(collections), 1) * count_argument(repeat, "`repeat`"))
    require_listable(int(arithmetic.power(math.prod(map(_length, collections)), repeat)))
    return tuple(itertools.product(*map(items, collections), repeat=repeat))


def _combinations(iterable: Value, r: Value) -> List:
    count = arithmetic.comb(_length(iterable), count_argument(r, "the size of a combination"))
    require_listable(count)
    return tuple(itertools.combinations(items(iterable), r)) if count else ()


def _put(collection: Value, index: Value, value: Value, /) -> List:
    if kind(collection) != "list":
        raise Failure(f"`put` needs a list, not {describe(collection)}")
    _index(collection, index)
    changed = list(items(collection))
    changed[index] = value
    return tuple(changed)


def _reversed(collection: Value, /) -> Value:
    return _slice(collection if isinstance(collection, Range) else items(collection), step=-1)


def _zip(*collections: Value, strict: Value = False) -> List:
    if strict and len(set(map(_length, collections))) > 1:
        raise Failure("the lists given to `zip` differ in length")
    return tuple(zip(*map(items, collections)))


def _int(value: Value = 0, /, base: Value = None) -> int:
    if not isinstance(value, str) and base is None:
        return int(finite(value.mapped(int) if isinstance(value, Interval) else value))
    try:
        return int(value, 10 if base is None else base)
    except (TypeError, ValueError, OverflowError):
        raise Failure(f"`int` cannot read {describe(value)} as the digits of a number") from None


def _lcm(*integers: Value) -> int:
    arithmetic.require_bits(sum(integer(x).bit_length() for x in integers))
    return math.lcm(*integers)


def _permutations(items: Value, size: Value = None, *, r: Value = None) -> Permutations:
    return Permutations(items, r if size is None else size)


FUNCTIONS: dict[str, Operation] = {
    "abs": lambda x, /: abs(number(x)),
    "all": lambda collection, /: all(items(collection)),
    "any": lambda collection, /: any(items(collection)),
    "array": Array,
    "comb": arithmetic.comb,
    "combinations": _combinations,
    "enumerate": lambda iterable, start=0: tuple(enumerate(items(iterable), integer(start))),
    "factorial": arithmetic.factorial,
    "gcd": lambda *integers: math.gcd(*map(integer, integers)),
    "int": _int,
    "isqrt": lambda n, /: math.isqrt(count_argument(n, "the argument of `isqrt`")),
    "lcm": _lcm,
    "len": _length,
    "list": lambda collection=(), /: items(collection),
    "max": _extreme(max),
    "mean": _mean,
    "min": _extreme(min),
    "permutations": _permutations,
    "prod": _prod,
    "product": _product,
    "put": _put,
    "range": _range,
    "reversed": _reversed,
    "round": arithmetic.rounded,
    "set": lambda collection=(), /: frozenset(require_data(items(collection))),
    "sorted": _sorted,
    "sqrt": arithmetic.square_root,
    "subsets": Subsets,
    "sum": _sum,
    "tuple": lambda collection=(), /: items(collection),
    "weighted": Weighted,
    "xor": lambda *integers: reduce(operator.xor, map(integer, integers), 0),
    "zip": _zip,
}

OPERATIONS = OPERATORS | FUNCTIONS

# On two integers these are Python's own, which the evaluator calls directly.
ON_INTEGERS: dict[str, Operation] = {
    "+": operator.add, "-": operator.sub, "&": operator.and_, "|": operator.or_,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "gcd": math.gcd,
}  # fmt: skip


@cache
def require_arguments(name: str, count: int, keywords: tuple[str, ...]) -> None:
    """Fail unless the named function takes this many arguments and these keywords."""
    from inspect import signature

    try:
        signature(FUNCTIONS[name]).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError as mismatch:
        raise Failure(f"`{name}` cannot be called this way: {mismatch}") from None
