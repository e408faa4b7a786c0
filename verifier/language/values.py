"""The values of the language, their order, and how they are written.

number    int, bool, a Fraction that is not whole, ±INF (the only floats), or an Interval
string    str
list      tuple, or a Domain that is listed only when it must be
set       frozenset
table     Table
move      Move
function  Function

Python's == and hash are the language's equality.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice, repeat
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeAlias

from verifier.language import limits
from verifier.language.errors import Failure, OverLimit
from verifier.language.intervals import Interval, Undecided

if TYPE_CHECKING:
    from random import Random

Value: TypeAlias = Any
Rational: TypeAlias = int | Fraction
Number: TypeAlias = int | Fraction | float
INF = math.inf


@dataclass(frozen=True, slots=True)
class Move:
    """A move of the puzzle with the values of its picks, in the file's order."""

    name: str
    picks: tuple[Value, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(show, self.picks))})"


class Between(NamedTuple):
    """All that is known of a number so far."""

    low: Number = -INF
    high: Number = INF

    def narrows(self, known: Between | None) -> bool:
        """Whether these bounds lie strictly inside those. None stands for needing the number."""
        return bool(known and self != known and known.low <= self.low and self.high <= known.high)


class Table(dict[Value, Value]):
    """A mapping that is never changed once built, and so may be hashed."""

    omits_zeros = False  # if so, it equals a table that lists further keys with a 0

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Table) and (self.omits_zeros or other.omits_zeros):
            return dict.__eq__(self.without_zeros(), other.without_zeros())
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:  # type: ignore[override]
        """Entries of 0 count here. A tally equals both {1: 1} and {1: 1, 2: 0}, which differ, so a
        set that took it for either would depend on the order of its members."""
        return hash(frozenset(self.items()))

    def without_zeros(self) -> Table:
        return Table({key: value for key, value in self.items() if value != 0})


class Frequencies(Table):
    """A table of how often each value occurs, which is 0 for one that it does not hold."""

    omits_zeros = True

    def __missing__(self, key: Value) -> Value:
        return sum(n for known, n in self.items() if known == key) if holds_a_table(key) else 0


class Distribution(Frequencies):
    """A table of probabilities."""


class RepeatingTable(Table):
    """A table in which a key was written twice. `weighted` adds up all of its `pairs`. It equals
    the table that has each key once, so it is no data: nothing could tell the two apart."""

    def __init__(self, pairs: tuple[Value, ...], complaint: str) -> None:
        super().__init__(pairs)
        self.pairs, self._complaint = pairs, complaint

    def refuse(self, *_: object) -> NoReturn:
        raise Failure(self._complaint)


class ClashingTable(RepeatingTable):
    """A key was given two different values, so it serves `weighted` and nothing else."""

    __getitem__ = __contains__ = __iter__ = __len__ = RepeatingTable.refuse
    keys = values = items = RepeatingTable.refuse
    __eq__ = __hash__ = RepeatingTable.refuse  # type: ignore[assignment]


class Function:
    """A function can be called and passed on. Any other use is surely a forgotten call."""

    def __call__(self, /, *args: Value, **keywords: Value) -> Value:
        raise NotImplementedError

    def uncalled(self, *_: object) -> NoReturn:
        raise Failure(f"`{self}` is a function; call it with its arguments in brackets")

    __bool__ = __eq__ = __ne__ = uncalled
    __hash__ = object.__hash__


class Domain:
    """A list that knows its size and its members without being listed.

    A subclass must give the first three methods. The others are right for any domain, since they
    list it, and a subclass overrides those that it can do without.
    """

    is_weighted = False  # if so, only chance and the players choose from it
    is_endless = False  # if so, it has infinitely many members, and no size
    places = 1  # how many items or possible members one of its values has

    @property
    def size(self) -> int:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Value]:
        raise NotImplementedError

    def __contains__(self, value: Value) -> bool:
        raise NotImplementedError

    @cached_property
    def listed(self) -> tuple[Value, ...]:
        self.require_unweighted()
        require_listable(self.size)
        return tuple(self)

    def require_unweighted(self) -> None:
        if self.is_weighted:
            raise Failure(
                "a weighted domain is only drawn from, and its weights would be lost here; "
                "name the table of weights in [define], and use that"
            )

    def __bool__(self) -> bool:
        return self.size > 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple | Domain):
            return NotImplemented
        size = other.size if isinstance(other, Domain) else len(other)
        return self is other or (self.size == size and self.listed == items(other))

    def __hash__(self) -> int:
        return hash(self.listed)

    # What its members are made of

    @property
    def ingredients(self) -> Sequence[Value]:
        """The values, or smaller domains, of which its members are made."""
        return self.listed

    @property
    def holds_tables(self) -> bool:
        return holds_a_table(tuple(self.ingredients))

    @property
    def slot_size(self) -> int:
        """How many values each place of a member can have, or 2 for the members of sets."""
        return self.size

    def own_copy(self, value: Value) -> Value:
        """The member that equals the value. It is the domain that says which tables are tallies."""
        return next(x for x in self if x == value) if holds_a_table(value) else value

    def sort_key(self, member: Value) -> Value:
        """It sorts the members as the domain lists them."""
        return self.listed.index(member)

    # How often it lists them

    @property
    def has_repeats(self) -> bool:
        return len(set(self.listed)) < self.size

    def copies_of(self, member: Value) -> int:
        return self.listed.count(member)

    def weighed(self) -> Iterator[tuple[Value, int]]:
        """Each value with a weight, so that a heavy one need not be gone through many times."""
        return zip(self, repeat(1))

    @property
    def unweighted_size(self) -> int:
        """How many pairs `weighed` gives."""
        return self.size

    def unweighted(self) -> Iterable[Value]:
        """Its values, for one who chooses freely. A heavy one comes as often as a light one."""
        return (value for value, _ in self.weighed()) if self.is_weighted else self

    # Random members, of a domain that is not empty

    def drawn(self, random: Random) -> Value:
        """With the chance that the format gives it."""
        return next(islice(self, random.randrange(self.size), None))

    def sampled(self, random: Random) -> Value:
        """For a test. Small numbers and sets, and light values of a weighted domain, come far more
        often than chance would give them, since faults tend to lie there."""
        return self.drawn(random)

    def near(self, member: Value, random: Random) -> Value:
        """Under tight conditions, the values beside a solution are the ones that test them."""
        return self.sampled(random)


class OpenNumber:
    """A number that stands for many, as those of `kernel.regions` do."""

    __slots__ = ()

    def reciprocal(self) -> Value:
        raise NotImplementedError


# In the order that values of different kinds take in one set.
_KINDS: dict[type, str] = {
    bool: "number",
    int: "number",
    Fraction: "number",
    float: "number",
    Interval: "number",
    OpenNumber: "number",
    str: "string",
    tuple: "list",
    Domain: "list",
    frozenset: "set",
    Table: "table",
    Move: "move",
    Function: "function",
}

_SCALARS = frozenset([int, bool, str, Fraction])
_FLAT = frozenset([int, bool, str, frozenset])  # a set is searched for functions when it is made


def kind(value: Value) -> str:
    return _KINDS.get(type(value)) or next(k for t, k in _KINDS.items() if isinstance(value, t))


def describe(value: Value) -> str:
    """For messages: `the set {1, 2}`."""
    if isinstance(value, Domain) and value.is_weighted:
        return "a weighted domain"
    if isinstance(value, Domain) and value.is_endless:
        return f"the endless domain `{value}`"
    if isinstance(value, Domain):
        return f"a list of {brief(value.size)} items"
    return f"the {kind(value)} {brief(value)}"


def exact(number: Number) -> Number:
    """A whole fraction is an integer."""
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number


def require_data(value: Value) -> Value:
    """What is seen, known or chosen holds no function or repeated key, which `==` cannot judge."""
    sort = type(value)
    if sort is tuple or isinstance(value, Table):
        if isinstance(value, RepeatingTable):
            value.refuse()
        parts = value if sort is tuple else value.values()
        if not _FLAT.issuperset(map(type, parts)):
            for part in parts:
                require_data(part)
    elif sort not in _FLAT and isinstance(value, Function):
        value.uncalled()
    return value


def holds_a_table(value: Value) -> bool:
    """At any depth."""
    if isinstance(value, (tuple, frozenset)):
        return not _SCALARS.issuperset(map(type, value)) and any(map(holds_a_table, value))
    return holds_a_table(value.picks) if type(value) is Move else isinstance(value, Table)


def sorts_of_tables(value: Value) -> tuple[str, ...]:
    """The type of each table in it, in walking order. A tally equals the table with its entries,
    and yet gives 0 where that fails. So equal values behave alike only if these are equal too."""
    if not holds_a_table(value):
        return ()
    if isinstance(value, RepeatingTable):
        return show(value.pairs), *sorts_of_tables(value.pairs)
    if isinstance(value, Table):
        entries = tuple((key, value[key]) for key in items(value))
        return type(value).__name__, *sorts_of_tables(entries)
    parts = value if isinstance(value, tuple) else items(value)
    return tuple(sort for part in parts for sort in sorts_of_tables(part))


def require_exact(value: Value) -> Value:
    if isinstance(value, Interval):
        raise Undecided(f"it is known only to lie {show(value)}; ask for it rounded, with `round`")
    if isinstance(value, Table) or type(value) is tuple:
        for part in value.values() if isinstance(value, Table) else value:
            require_exact(part)
    elif isinstance(value, Domain | Move):
        require_exact(value.picks if isinstance(value, Move) else tuple(value.ingredients))
    return value


def require_listable(size: int) -> None:
    if size > limits.ITEMS:
        amount = f"{size:,}" if size < 10**18 else f"over 10 ** {int(math.log10(size - 1))}"
        raise OverLimit(f"this would list {amount} items; the limit is {limits.ITEMS:,}")


def items(value: Value) -> tuple[Value, ...]:
    """The items of a collection in walking order: a set, or a table's keys, ascending."""
    if type(value) is tuple:
        return value
    if type(value) is frozenset:
        return _ascending(value)
    if isinstance(value, Domain):
        return value.listed
    if isinstance(value, Table):
        return _ascending(frozenset(value))
    if isinstance(value, str):
        return tuple(value)
    if isinstance(value, Move):
        return value.picks
    raise Failure(f"expected a list or a set, not {describe(value)}")


def _ascending(members: frozenset[Value]) -> tuple[Value, ...]:
    """Its own members, and never those of an equal set, which may hold 1 for True."""
    first_met, ascending, rank = _ranked(members)
    return ascending if members is first_met else tuple(sorted(members, key=rank))


@lru_cache(maxsize=4096)
def _ranked(members: frozenset[Value]) -> tuple[frozenset[Value], tuple[Value, ...], Any]:
    """The set, its members in order, and a quick key that sorts them so."""
    if all(type(member) is int for member in members):
        return members, tuple(sorted(members)), None
    ascending = tuple(sorted(members, key=order))
    return members, ascending, {member: i for i, member in enumerate(ascending)}.__getitem__


def order(value: Value) -> tuple[Any, ...]:
    """A sort key that orders all values totally."""
    match kind(value):
        case "number":
            return 0, value
        case "string":
            return 1, value
        case "list":
            return 2, *map(order, items(value))
        case "set":
            return 3, *map(order, items(value))
        case "table":
            return 4, *(order((key, value[key])) for key in items(value))
        case "move":
            return 5, value.name, *map(order, value.picks)
    raise Failure(f"{describe(value)} has no place in an order")


def show(value: Value) -> str:
    """The value in the file's own syntax."""
    return "".join(_pieces(value, in_full=True))


def brief(value: Value, width: int = 70) -> str:
    """Like `show`, but cut short for a message, and quick however large the value is."""
    text = ""
    for piece in _pieces(value, in_full=False):
        text += piece
        if len(text) > width:
            return text[: width - 3] + "..."
    return text


def _pieces(value: Value, in_full: bool) -> Iterator[str]:
    sort = kind(value)
    if type(value) is int:
        # str(int) refuses long numbers, and Decimal takes seconds over the very longest.
        long = not in_full and value.bit_length() > 50_000
        yield f"(a number of {value.bit_length():,} bits)" if long else str(Decimal(value))
    elif type(value) is Fraction:
        yield from (*_pieces(value.numerator, in_full), "/", *_pieces(value.denominator, in_full))
    elif isinstance(value, Between | Interval):
        yield f"between {_rounded(value.low, ROUND_FLOOR)}"
        yield f" and {_rounded(value.high, ROUND_CEILING)}"
    elif isinstance(value, Domain) and value.is_weighted:
        yield "weighted(...)"
    elif isinstance(value, Domain) and value.is_endless:
        yield str(value)
    elif sort == "set" and not value:
        yield "set()"
    elif sort in ("list", "set", "table"):
        yield "[" if sort == "list" else "{"
        for place, item in enumerate(value if sort == "list" and not in_full else items(value)):
            yield ", " if place else ""
            yield from _pieces(item, in_full)
            if sort == "table":
                yield ": "
                yield from _pieces(value[item], in_full)
        yield "]" if sort == "list" else "}"
    else:
        yield repr(value) if sort == "string" else str(value)


def _rounded(bound: Number, outwards: str) -> str:
    if isinstance(bound, float):
        return str(bound)
    return f"{Context(prec=12, rounding=outwards).divide(bound.numerator, bound.denominator):f}"


def show_bindings(names: Iterable[str], values: Iterable[Value]) -> str:
    return ", ".join(f"{name} = {show(value)}" for name, value in zip(names, values))
