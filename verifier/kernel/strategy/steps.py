"""A set of states is an integer with a bit for each, and a move is some shifts of those bits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from verifier.language.values import Number

Branch = tuple[tuple[int, int], ...]  # pairs (shift, sources): each source s may go to s + shift


class Step(NamedTuple):
    cost: Number
    losing: int  # where the move is illegal, or may lead to `fail`
    branches: tuple[Branch, ...]  # one for each thing that the player may see


def members(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask).bit_length() - 1
        mask ^= lowest


def image(mask: int, branch: Branch) -> int:
    result = 0
    for shift, sources in branch:
        result |= (mask & sources) << shift if shift >= 0 else (mask & sources) >> -shift
    return result


def union(masks: Iterable[int]) -> int:
    return reduce(int.__or__, masks, 0)
