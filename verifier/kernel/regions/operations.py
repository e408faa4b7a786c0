"""Each operation of the language, for values that may hold unknown numbers.

An operation is given an unknown number only if it is listed here: as one that does nothing with its
numbers but add, multiply, divide and compare them, or with a rule of its own. For any other, the
region is cut until the arguments are plain. So a function that knows nothing of regions is right.
"""

from __future__ import annotations

from verifier.kernel.regions import functions
from verifier.kernel.regions.domains import Options, Span, is_open, opened
from verifier.kernel.regions.numbers import Unknown, floor, plain, whole
from verifier.kernel.regions.region import OutOfReach
from verifier.language.arithmetic import finite, integer, multiply
from verifier.language.domains import Arrays, Range
from verifier.language.errors import Failure
from verifier.language.intervals import Interval
from verifier.language.operations import OPERATIONS
from verifier.language.operators import Operation
from verifier.language.values import (
    ClashingTable,
    Domain,
    Move,
    RepeatingTable,
    Table,
    Value,
    exact,
    items,
    kind,
    require_data,
)

_OBLIVIOUS = frozenset([
    "+", "-", "/", "-x", "==", "!=", "<", "<=", ">", ">=", "not", "[,]", "[*]", "unpack", "abs",
    "accumulate", "all", "any", "ceil", "floor", "keys", "list", "mean", "next", "pairwise", "prod",
    "reals", "reduce", "reversed", "sum", "tuple", "values", "zip",
])  # fmt: skip


def settled(value: Value) -> Value:
    """The plain value, in a region that is cut until there is only one."""
    if not is_open(value):
        return value
    if isinstance(value, Unknown):
        return plain(value)
    if isinstance(value, Move):
        return Move(value.name, settled(value.picks))
    if isinstance(value, tuple | Span):
        return tuple(map(settled, value))
    raise OutOfReach("this cannot be done with a table or a domain that holds unknown numbers")


def _with_plain_counts(name: str) -> Operation:
    """A list may hold unknown numbers, but one that is given beside it says how many or how far."""

    def count(x: Value) -> Value:
        return plain(x) if isinstance(x, Unknown) else x

    def operation(*given: Value, **keywords: Value) -> Value:
        return OPERATIONS[name](*map(count, given), **{k: count(x) for k, x in keywords.items()})

    return operation


def _times(a: Value, b: Value) -> Value:
    return multiply(a, b) if kind(a) == kind(b) == "number" else _with_plain_counts("*")(a, b)


def _first_position(items: Value, value: Value) -> Value:
    return OPERATIONS["index"](items, settled(value) if isinstance(items, Range) else value)


def _range(first: Value, second: Value = None, step: Value = 1) -> Span:
    start, stop = (0, first) if second is None else (first, second)
    return Span(start, stop, integer(settled(step)))


def _bitwise_and(a: Value, b: Value) -> Value:
    """To keep the lowest bits, as `n & 1` does, is to take a remainder."""
    for x, mask in ((a, b), (b, a)):
        if isinstance(mask, int) and mask > 0 and mask & (mask + 1) == 0:
            return functions.modulo(whole(x), mask + 1)
    return OPERATIONS["&"](settled(a), settled(b))


def _member(item: Value, collection: Value) -> bool:
    if not isinstance(collection, tuple | frozenset | Domain):
        return bool(OPERATIONS["in"](settled(item), collection))
    return require_data(item) in opened(collection)


def _table(name: str) -> Operation:
    def operation(pairs: Value) -> Value:
        if name == "{+}" and any(is_open(key) for key, _ in pairs):
            table = ClashingTable((), "a table with unknown keys serves only `weighted`")
            table.pairs = pairs
            return table
        return OPERATIONS[name](tuple((settled(key), value) for key, value in pairs))

    return operation


def _weighted(table: Value) -> Options:
    """A key that comes twice is listed twice, which adds up its weights."""
    if not isinstance(table, Table):
        raise Failure("`weighted` takes a table of weights")
    pairs = table.pairs if isinstance(table, RepeatingTable) else tuple(table.items())
    kept = [(require_data(value), weight) for value, weight in pairs if finite(weight) != 0]
    if not kept or any(weight < 0 for _, weight in kept):
        raise Failure("`weighted` needs a weight above 0, and none below")
    values, weights = zip(*kept)
    return Options(values, weights)


def _ranking(name: str, by_python: Operation) -> Operation:
    """Python's own asks only `<` of numbers, and so makes no region for a tie. Nor does it cut
    a row that is known to ascend, if `max` begins at the end. That is the same number, though it
    might be 1 for True."""

    def operation(*given: Value, **keywords: Value) -> Value:
        row = items(given[0]) if len(given) == 1 else given
        if keywords or not row or any(kind(x) != "number" or type(x) is bool for x in row):
            return OPERATIONS[name](*given, **keywords)
        return by_python(row)

    return operation


_RULES: dict[str, Operation] = {
    **{name: _with_plain_counts(name) for name in ("[:]", "combinations", "enumerate", "product")},
    "*": _times,
    "//": functions.floor_divide,
    "%": functions.modulo,
    "**": functions.power,
    "<<": lambda a, b: multiply(whole(a), functions.power(2, functions.natural(b))),
    ">>": lambda a, b: functions.floor_divide(whole(a), functions.power(2, functions.natural(b))),
    "&": _bitwise_and,
    "in": _member,
    "[i]": lambda collection, index: OPERATIONS["[i]"](collection, settled(index)),
    "[-i]": lambda collection, index: OPERATIONS["[-i]"](collection, settled(index)),
    "{:}": _table("{:}"),
    "{+}": _table("{+}"),
    "array": lambda n, domain: Arrays(Span(0, functions.natural(n)).size, domain),
    "comb": functions.comb,
    "divmod": lambda a, b: (functions.floor_divide(a, b), functions.modulo(a, b)),
    "factorial": functions.factorial,
    "harmonic": functions.harmonic,
    "index": _first_position,
    "len": lambda x: x.length if isinstance(x, Span) else OPERATIONS["len"](x),
    "max": _ranking("max", lambda row: max(reversed(row))),
    "min": _ranking("min", min),
    "perm": functions.perm,
    "put": lambda row, index, value: OPERATIONS["put"](row, settled(index), value),
    "range": _range,
    "round": functions.rounded,
    "sorted": _ranking("sorted", lambda row: tuple(sorted(row))),
    "tables": lambda keys, domain: OPERATIONS["tables"](settled(keys), domain),
    "weighted": _weighted,
    "xor": lambda *numbers: functions.xor(*map(finite, numbers)),
}


def _lifted(name: str, operation: Operation) -> Operation:
    def lifted(*given: Value, **keywords: Value) -> Value:
        if name in _OBLIVIOUS or not is_open((*given, *keywords.values())):
            result = operation(*given, **keywords)
        elif name in _RULES:
            result = _RULES[name](*given, **keywords)
        elif name == "int" and len(given) == 1 and not keywords:
            result = floor(x) if (x := finite(given[0])) >= 0 else -floor(-x)
        else:
            result = operation(*settled(given), **{k: settled(x) for k, x in keywords.items()})
        if isinstance(result, Interval):  # which would take an unknown number for no number
            raise OutOfReach("this is known only by bounds")
        return exact(result)

    return lifted


OPEN_OPERATIONS = {name: _lifted(name, operation) for name, operation in OPERATIONS.items()}
