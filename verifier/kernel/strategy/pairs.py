"""A fixed plan under `know`, as blind play on the pairs of states that have looked alike so far.

The plan works if the two states of each pair that is left agree on `know`. Of `width` states, the
pair (s, t) has the bit s * width + t, so shifts of a and b shift the pair by a * width + b.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

from verifier.bits import members, union
from verifier.kernel.strategy.steps import SetStep, make_step


def _pairs_of(left: int, right: int, width: int) -> int:
    return union(right << (s * width) for s in members(left))


def pairs_within(masks: Iterable[int], width: int) -> int:
    """The pairs whose two states lie in the same one of these sets."""
    return union(_pairs_of(mask, mask, width) for mask in masks)


def paired(step: SetStep, width: int) -> SetStep:
    """A pair goes on where its states show the same thing, and loses if either of them does."""
    shifts: dict[int, int] = defaultdict(int)
    for branch in step.branches:
        for (a, left), (b, right) in product(branch, repeat=2):
            shifts[a * width + b] |= _pairs_of(left, right, width)
    every = (1 << width) - 1
    losing = _pairs_of(step.losing, every, width) | _pairs_of(every, step.losing, width)
    return make_step(step.cost, losing, [shifts])
