"""A number never equals a string, so `P(six) != "1/6"` would hold whatever the chance is.

A claim that makes such a comparison, however deep in a list, a set or a table, is refused.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice, product

from verifier.language.errors import Failure
from verifier.language.values import Table, Value, describe, kind

COMPARING = frozenset(["==", "!=", "<", "<=", ">", ">=", "in", "[i]", "[-i]", "&", "-", "^"])
# `digits` gives numbers, so a string that one is held against comes from a literal or from these.
SPELLING = frozenset(["str"])
_NUMERAL = re.compile(
    r"(?i)[\s(+−-]*(?:\.?\d(?:e[+-]?\d|[\s\d.,_/⁄%*^()+−-])*|[¼-¾⅐-⅞]|inf|true|false)\s*"
)
_WALKED = ("list", "table")
_LOOK = 1_000  # items of a list, which may be too long to walk


def may_spell(value: Value) -> bool:
    """Whether a number could be spelt with the strings in this literal, or with parts of them."""
    if isinstance(value, tuple):
        return any(map(may_spell, value))
    return isinstance(value, str) and any(map(_NUMERAL.fullmatch, [value, *value]))


def refuse_numerals(operator: str, left: Value, right: Value) -> None:
    if type(left) is type(right) is str:
        return
    if operator == "in":
        pairs = product([left], _unlike(right))
    elif operator in ("[i]", "[-i]"):
        pairs = product([right], _unlike(left) if isinstance(left, Table) else ())
    else:
        pairs = product([left], [right])
    for a, b in _compared(pairs):
        for number, text in ((a, b), (b, a)):
            if kind(number) == "number" and kind(text) == "string" and _NUMERAL.fullmatch(text):
                raise Failure(
                    f"this compares {describe(number)} with {describe(text)}, and a number never "
                    "equals a string; drop the quotes, and since [params] takes no fraction, "
                    'put one in [define]: `answer = "1/6"`'
                )


def _compared(pairs: Iterable[tuple[Value, Value]]) -> Iterator[tuple[Value, Value]]:
    """The innermost values that are held against each other."""
    for a, b in pairs:
        if kind(a) == kind(b) == "list":
            yield from _compared(islice(zip(a, b), _LOOK))
        elif kind(a) == kind(b) == "set":
            yield from _compared(product(_unlike(a), _unlike(b)))
        elif kind(a) == kind(b) == "table":
            yield from _compared(product(_unlike(tuple(a.items())), _unlike(tuple(b.items()))))
        else:
            yield a, b


def _unlike(collection: Value) -> Iterable[Value]:
    """One item of each shape, which is all that matters here."""
    if type(collection) is frozenset:
        return _by_shape(collection)
    return _by_shape(tuple(islice(collection, _LOOK))) if kind(collection) in _WALKED else ()


@lru_cache(maxsize=256)
def _by_shape(items: Collection[Value]) -> tuple[Value, ...]:
    return tuple({_shape(item): item for item in items}.values())


def _shape(value: Value) -> object:
    if type(value) in (tuple, frozenset):
        return type(value)(map(_shape, value))
    return kind(value), isinstance(value, str) and bool(_NUMERAL.fullmatch(value))
