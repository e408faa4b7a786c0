"""A set of states is an integer with a bit for each, and a move is some shifts of those bits."""

from __future__ import annotations

from typing import NamedTuple

from verifier.language.values import Number

Branch = tuple[tuple[int, int], ...]  # pairs (shift, sources): each source s may go to s + shift


class Step(NamedTuple):
    cost: Number
    losing: int  # where the move is illegal, or may lead to `fail`
    branches: tuple[Branch, ...]  # one for each thing that the player may see


def image(mask: int, branch: Branch) -> int:
    result = 0
    for shift, sources in branch:
        result |= (mask & sources) << shift if shift >= 0 else (mask & sources) >> -shift
    return result
