"""A set of states is an integer with a bit for each, and a move is some shifts of those bits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from verifier.bits import bit_set, members
from verifier.language.values import Number

Shifts = tuple[tuple[int, int], ...]  # pairs (shift, sources): each source s may go to s + shift


class SetStep(NamedTuple):
    cost: Number
    losing: int  # where the move is illegal, or may lead to `fail`
    branches: tuple[Shifts, ...]  # one for each thing that the player may see


def make_step(cost: Number, losing: int, branches: Iterable[Mapping[int, int]]) -> SetStep:
    """The same step whatever order its outcomes came in. A branch maps shifts to their sources."""
    distinct = set()
    for branch in branches:
        shifts = tuple(sorted((shift, sources) for shift, sources in branch.items() if sources))
        if shifts:
            distinct.add(shifts)
    return SetStep(cost, losing, tuple(sorted(distinct)))


def renamed(step: SetStep, renaming: Sequence[int]) -> SetStep:
    branches: list[dict[int, int]] = [defaultdict(int) for _ in step.branches]
    for branch, new in zip(step.branches, branches):
        for shift, sources in branch:
            for source in members(sources):
                new[renaming[source + shift] - renaming[source]] |= 1 << renaming[source]
    return make_step(step.cost, bit_set(renaming[s] for s in members(step.losing)), branches)


def image(mask: int, branch: Shifts) -> int:
    result = 0
    for shift, sources in branch:
        result |= (mask & sources) << shift if shift >= 0 else (mask & sources) >> -shift
    return result


def preimage(mask: int, step: SetStep, full: int) -> int:
    """The states, of the `full` set, from which the step is safe and leads into `mask` or stops."""
    outside, escaping = full & ~mask, step.losing
    for branch in step.branches:
        for shift, sources in branch:
            escaping |= sources & (outside >> shift if shift >= 0 else outside << -shift)
    return full & ~escaping
