"""Sets of moves, states or slots as integers: bit i says that the i-th belongs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import compress, count
from operator import or_

_DIGITS = bytes.maketrans(b"01", b"\0\1")


def flags(bits: int) -> bytes:
    """One byte for each bit, from the lowest."""
    return bin(bits)[:1:-1].encode().translate(_DIGITS)


def members(bits: int) -> Iterator[int]:
    if bits.bit_count() == 1:  # however long it is
        return iter((bits.bit_length() - 1,))
    return compress(count(), flags(bits))


def bit_set(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


def mapped(bits: int, images: Sequence[int]) -> int:
    """A set under a one-to-one map, which gives each member's image as a bit."""
    return sum(compress(images, flags(bits)))


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def transposed(rows: Sequence[int], width: int) -> list[int]:
    digits = "".join(f"{row:0{width}b}" for row in reversed(rows))
    return [int(digits[column::width] or "0", 2) for column in reversed(range(width))]
