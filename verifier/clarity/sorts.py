"""A *sort* says what a value may be. It may allow more than the value can be, and never less."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verifier.language.tree import Node
from verifier.language.values import Value, kind

_KINDS = frozenset(["condition", "number", "string", "list", "set", "table", "move", "function"])
_NUMERIC = frozenset(["condition", "number"])
_COLLECTIONS = frozenset(["list", "set", "table"])
_DEEPEST, _MOST_PARTS = 4, 12  # past these, less is said


class Lambda(NamedTuple):
    node: Node
    scope: tuple[tuple[str, Sort], ...]


class Sort(NamedTuple):
    """Each field speaks only of the kinds that it suits, and None says nothing."""

    kinds: frozenset[str]
    strings: frozenset[str] | None = None  # all that a string can be
    item: Sort | None = None  # of a list or a set, or a table's key
    parts: tuple[Sort, ...] | None = None  # each item of a list or a set that is written out
    entry: Sort | None = None  # what a table has for a key
    lambdas: frozenset[Lambda] = frozenset()
    origin: str = ""  # "generator", "tally" or "distribution", if it is always one
    is_true: bool = False  # it is never 0, empty or False
    is_fixed: bool = False  # it is a literal or a parameter, perhaps under another name
    is_drawn: bool = False  # it may come from the domain of a variable, a pick or a draw

    def is_only(self, *kinds: str) -> bool:
        return bool(self.kinds) and self.kinds.issubset(kinds)

    @property
    def is_numeric(self) -> bool:
        return self.is_only(*_NUMERIC)

    @property
    def noun(self) -> str:
        return "a " + " or a ".join(sorted(self.kinds))

    @property
    def walked(self) -> Sort:
        """The sort of the items that a loop over it meets."""
        found = [self.item or UNKNOWN] if self.kinds & _COLLECTIONS else []
        if "string" in self.kinds:
            letters = None if self.strings is None else frozenset("".join(self.strings))
            found.append(STRING._replace(strings=letters, is_drawn=self.is_drawn))
        return UNKNOWN if "move" in self.kinds else join(found)

    def part(self, place: int) -> Sort:
        if self.is_only("list") and self.parts and -len(self.parts) <= place < len(self.parts):
            return self.parts[place]
        return self.walked


NOTHING, UNKNOWN = Sort(frozenset()), Sort(_KINDS)
CONDITION, NUMBER, STRING, MOVE, FUNCTION = (
    Sort(frozenset([name])) for name in ("condition", "number", "string", "move", "function")
)


def collection(name: str, item: Sort) -> Sort:
    return Sort(frozenset([name]), item=item if _depth(item) < _DEEPEST else None)


def list_of(item: Sort) -> Sort:
    return collection("list", item)


def row_of(parts: Sequence[Sort]) -> Sort:
    row = list_of(join(parts))._replace(is_true=bool(parts))
    return row._replace(parts=tuple(parts)) if row.item and len(parts) <= _MOST_PARTS else row


def table_of(key: Sort, entry: Sort, origin: str = "") -> Sort:
    return collection("table", key)._replace(entry=list_of(entry).item, origin=origin)


def _depth(sort: Sort | None) -> int:
    return 0 if sort is None else 1 + max(_depth(sort.item), _depth(sort.entry))


def sort_of(value: Value) -> Sort:
    if isinstance(value, str):
        return STRING._replace(strings=frozenset([value]), is_true=bool(value))
    if isinstance(value, tuple):
        return row_of([sort_of(item) for item in value])
    if kind(value) != "number":
        return UNKNOWN
    return (CONDITION if isinstance(value, bool) else NUMBER)._replace(is_true=bool(value))


def sort_of_parameter(value: Value) -> Sort:
    """Another run may give it any value of its kind."""
    if isinstance(value, tuple):
        numbers = _NUMERIC if bool in map(type, value) else ["number"]
        return list_of(Sort(frozenset([*numbers, "string", "list"])))
    return Sort(sort_of(value).kinds)


def drawn(sort: Sort) -> Sort:
    return sort._replace(
        is_drawn=True,
        item=sort.item and drawn(sort.item),
        parts=sort.parts and tuple(map(drawn, sort.parts)),
        entry=sort.entry and drawn(sort.entry),
    )


def join(sorts: Iterable[Sort]) -> Sort:
    """The sort of a value that has any of these."""
    some = [sort for sort in dict.fromkeys(sorts) if sort.kinds]
    if len(some) < 2:
        return some[0] if some else NOTHING
    strings = [sort.strings for sort in some if "string" in sort.kinds]
    holders = [sort for sort in some if sort.kinds & _COLLECTIONS]
    rows = [sort.parts for sort in some if sort.parts]
    are_alike = len({(sort.kinds, len(sort.parts or ())) for sort in some}) == 1
    origins = {sort.origin for sort in some}
    return Sort(
        frozenset().union(*(sort.kinds for sort in some)),
        None if None in strings else frozenset().union(*filter(None, strings)),
        _any_of([sort.item for sort in holders]),
        tuple(map(join, zip(*rows))) if rows and are_alike else None,
        _any_of([sort.entry for sort in holders if "table" in sort.kinds]),
        frozenset().union(*(sort.lambdas for sort in some)),
        origins.pop() if len(origins) == 1 else "",
        all(sort.is_true for sort in some),
        all(sort.is_fixed for sort in some),
        any(sort.is_drawn for sort in some),
    )


def _any_of(sorts: Sequence[Sort | None]) -> Sort | None:
    return None if not sorts or None in sorts else join(filter(None, sorts))


def near(text: str, known: Iterable[str], likeness: float = 0.75) -> str:
    """The known string of which this one looks like a misspelling, if there is one."""
    from difflib import get_close_matches

    spelling = {value.lower(): value for value in known}
    found = get_close_matches(text.lower(), spelling, n=1, cutoff=likeness)
    return spelling[found[0]] if found else ""


def mismatch(a: Sort, b: Sort) -> tuple[Sort, Sort] | None:
    """Where two values are sure to differ, in kind or by a string that a domain does not hold."""
    if not (a.kinds and b.kinds) or (a.kinds & _NUMERIC and b.kinds & _NUMERIC):
        return None
    common = a.kinds & b.kinds
    if not common:
        return a, b
    if common == {"string"}:
        are_apart = a.strings is not None and b.strings is not None and not a.strings & b.strings
        if are_apart and a.is_drawn and b.is_drawn:  # as 'head' and 'heads' are
            are_apart = any(
                len(text) > 2 and near(text, b.strings or ()) for text in a.strings or ()
            )
        return (a, b) if are_apart and (a.is_drawn or b.is_drawn) else None
    if common not in ({"list"}, {"set"}) or not (a.item and b.item):
        return None
    pairs = [(a.item, b.item)] if a.is_true or b.is_true else []
    if a.parts and b.parts and common == {"list"}:
        pairs += zip(a.parts, b.parts)
    else:
        pairs += [(part, b.item) for part in a.parts or ()]
        pairs += [(a.item, part) for part in b.parts or ()]
    return next(filter(None, (mismatch(*pair) for pair in pairs)), None)
