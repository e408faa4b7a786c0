"""What the operators mean: arithmetic, comparisons, sets, indexing and slices."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable

from verifier.language import arithmetic, limits
from verifier.language.arithmetic import integer, number
from verifier.language.domains import Range, range_of
from verifier.language.errors import Failure
from verifier.language.values import (
    ClashingTable,
    Domain,
    Move,
    RepeatingTable,
    Table,
    Value,
    brief,
    describe,
    holds_a_table,
    items,
    kind,
    order,
    require_data,
    require_listable,
)

Operation = Callable[..., Value]
List = tuple[Value, ...]
_SEQUENCES = ("list", "string")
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


def plus(a: Value, b: Value) -> Value:
    if isinstance(a, int) and isinstance(b, int):
        return a + b
    if type(a) is type(b) is tuple and len(a) + len(b) <= limits.ITEMS:
        return a + b
    if kind(a) == kind(b) == "number":
        return arithmetic.add(a, b)
    if kind(a) == kind(b) and kind(a) in _SEQUENCES:
        require_listable(length_of(a) + length_of(b))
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
            require_listable(max(length_of(sequence), 1) * times)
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
        return holds(0, 0) if a == b else holds(order(a), order(b))

    return operation


def _member(item: Value, collection: Value) -> bool:
    if isinstance(collection, _COLLECTIONS):
        if type(item) is int or type(item) is str:
            return item in collection
        if holds_a_table(require_data(item)) and not isinstance(collection, Domain):
            return item in tuple(collection)  # by `==`, for which an entry of 0 may be no entry
        return item in collection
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


def item_at(collection: Value, index: Value, from_end: bool = False) -> Value:
    if type(collection) is tuple and type(index) is int and 0 <= index < len(collection):
        return collection[index]
    if isinstance(collection, Table):
        try:
            return collection[require_data(index)]
        except KeyError:
            raise Failure(f"the table has no key {brief(index)}") from None
    sequence = collection.span if isinstance(collection, Range) else _sequence(collection)
    position, length = index if from_end else _position(index), length_of(collection)
    if not -length <= position < length:
        raise Failure(f"there is no index {brief(index)} among {brief(length)} items")
    return sequence[position]


def sliced(collection: Value, start: Value = None, stop: Value = None, step: Value = 1) -> Value:
    if integer(step, "the step of a slice") == 0:
        raise Failure("the step of a slice cannot be zero")
    if isinstance(collection, Range):
        return range_of(collection.span[start:stop:step])
    return _sequence(collection)[start:stop:step]


def _unpack(collection: Value, length: int) -> List:
    if type(collection) is tuple and len(collection) == length:
        return collection
    if kind(collection) not in ("list", "set", "string", "move") or length_of(collection) != length:
        raise Failure(f"cannot unpack {describe(collection)} into {length} names")
    return items(collection)


def joined(*parts: Value) -> List:
    if len(parts) == 1 and type(parts[0]) is tuple:
        return parts[0]
    require_listable(sum(map(length_of, parts)))
    return tuple(itertools.chain.from_iterable(map(items, parts)))


def _table_of_weights(pairs: List) -> Table:
    """One that may be given to `weighted`, and so must remember a key that comes twice."""
    table, repeated = Table(), []
    for key, value in pairs:
        if require_data(key) not in table:
            table[key] = value
        elif table[key] is value or table[key] == value:
            repeated.append(key)
        else:
            complaint = (
                f"the key {brief(key)} of a table is given both {brief(table[key])} and "
                f"{brief(value)}; keep one, or add them up with `sum(... if ...)`"
            )
            return ClashingTable(tuple((require_data(k), x) for k, x in pairs), complaint)
    if not repeated:
        return table
    complaint = (
        f"the key {brief(repeated[0])} comes twice in this table. `weighted` would add its entries "
        "up, but here they would be one; add them up with `sum(... if ...)` or `tally`, or keep one"
    )
    return RepeatingTable(pairs, complaint)


def _table(pairs: List) -> Table:
    table = _table_of_weights(pairs)
    return Table(table.items()) if isinstance(table, RepeatingTable) else table


OPERATORS: dict[str, Operation] = {
    "+": plus,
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
    "[*]": joined,
    "{:}": _table,
    "{+}": _table_of_weights,
    "[i]": item_at,
    "[-i]": lambda collection, index: item_at(collection, index, from_end=True),
    "[:]": sliced,
    "bound": _position,  # a computed slice bound, which may not count from the end
    "unpack": _unpack,
}


def length_of(collection: Value, /) -> int:
    if isinstance(collection, (tuple, frozenset, str, Table)):
        return len(collection)
    if isinstance(collection, Domain):
        collection.require_unweighted()
        return collection.size
    return len(items(collection))
