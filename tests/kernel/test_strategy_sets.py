"""The steps on sets, for any grouping of the states, against their definition."""

import random

import numpy as np
import pytest

from tests.soundness.settings import changed
from tests.support import instance
from verifier.bits import members
from verifier.kernel.proofs.strategy import (
    ADAPTIVE,
    BLIND,
    CompiledStates,
    EvaluatedStates,
    Grouping,
)
from verifier.kernel.strategy.arrays.space import ArraySpace
from verifier.kernel.strategy.sets import SetSpace
from verifier.language.values import INF

STATES, MOVES, DRAWS = 4, 12, 2
STOP, FAIL = STATES, STATES + 1
EVALUATED = EvaluatedStates(tuple((x,) for x in range(FAIL + 1)))
COMPILED = CompiledStates(np.arange(FAIL + 1, dtype="<i8").tobytes())
PUZZLE = """
kind = "strategy"
state.x = "range({fail} + 1)"
rules = {{stop = "x == {stop}", fail = "x == {fail}", see = "{sights}[x]", goal = true}}
[moves.go]
pick.m = "range({moves})"
adversary.d = "range({draws})"
next.x = "{outcomes}[m][x][d][0]"
observe = "{outcomes}[m][x][d][1]"
cost = "{costs}[m]"
"""


def near_copies(rng):
    """Moves that differ in one entry at most, and so are easily taken for each other."""

    def outcome():
        return [rng.choice([*range(STATES)] * 3 + [STOP, FAIL]), rng.randrange(2)]

    usual = [outcome() for _ in range(DRAWS)]
    moves = [[list(usual) for _ in range(STATES)] for _ in range(MOVES)]
    for move in moves:
        rng.choice(move)[rng.randrange(DRAWS)] = outcome()
    return moves


def by_definition(move, classes, sights):
    """A class gets only what all of its states have."""
    losing, branches = set(), {}
    for k in set(classes):
        rows = [move[x] for x in range(STATES) if classes[x] == k]
        fails = [any(y == FAIL for y, _ in row) for row in rows]
        if all(fails):
            losing.add(k)
        if not any(fails):
            each = [{(o, sights[y], classes[y]) for y, o in row if y != STOP} for row in rows]
            for *seen, target in set.intersection(*each):
                branches.setdefault(tuple(seen), set()).add((k, target))
    return frozenset(losing), frozenset(map(frozenset, branches.values()))


def spelt_out(step):
    branches = (
        frozenset((k, k + shift) for shift, sources in branch for k in members(sources))
        for branch in step.branches
    )
    return step.cost, frozenset(members(step.losing)), frozenset(branches)


def any_puzzle(rng):
    outcomes, costs = near_copies(rng), [rng.choice([1, 2]) for _ in range(MOVES)]
    sights = [rng.randrange(2) for _ in range(FAIL + 1)]
    sizes = {"stop": STOP, "fail": FAIL, "moves": MOVES, "draws": DRAWS}
    text = PUZZLE.format(outcomes=outcomes, sights=sights, costs=costs, **sizes)
    return instance(text), outcomes, costs, sights


def test_a_class_has_the_outcomes_that_its_states_share():
    for seed in range(40):
        puzzle, outcomes, costs, sights = any_puzzle(rng := random.Random(seed))
        classes = rng.choice([(0, 0, 0, 0), (0, 1, 0, 1), (1, 0, 0, 2), (0, 1, 2, 3)])
        built = SetSpace(puzzle, Grouping(EVALUATED, classes, ADAPTIVE), priced=True)
        expected = {(c, *by_definition(move, classes, sights)) for c, move in zip(costs, outcomes)}
        assert set(map(spelt_out, built.steps)) == expected, seed


def effects(space, mask):
    batches, _ = space.options(mask, INF)
    return {frozenset(parts) for batch in batches for _, parts in batch}


@pytest.mark.parametrize("view", [ADAPTIVE, BLIND])
@pytest.mark.parametrize("limits", [{}, {"FEW_OUTCOMES": 0, "WORD_STATES": 0}], ids=["few", "many"])
def test_arrays_and_compiled_shifts_agree_with_the_evaluator(view, limits):
    for seed in range(12):
        puzzle, alone = any_puzzle(random.Random(seed))[0], tuple(range(STATES))
        slow = SetSpace(puzzle, Grouping(EVALUATED, alone, view), True)
        with changed(limits.items()):
            assert SetSpace(puzzle, Grouping(COMPILED, alone, view), True).steps == slow.steps
            fast = ArraySpace(puzzle, Grouping(COMPILED, alone, view), True)
            for mask in range(1, slow.full + 1):
                assert effects(fast, mask) == effects(slow, mask), (seed, mask)


def test_each_move_may_number_its_own_sights():
    text = """
        kind = "strategy"
        state.x = "range(6)"
        rules = {stop = "x == 5", know = "x"}
        [moves.go]
        pick.m = "range(7)"
        adversary.d = "range(2)"
        next.x = "(x + m * d) % 6"
        observe = "(m, (x + d) % (m + 1))"
        cost = "1 + (x + d) % (m + 1) // 2"
    """
    grouping = Grouping(COMPILED, tuple(range(5)), ADAPTIVE)
    spaces = []
    for few in (0, 1000):
        with changed([("FEW_OUTCOMES", few)]):
            spaces.append(ArraySpace(instance(text), grouping, True))
    numbered, named = spaces
    assert len(numbered.table.outcomes) < len(named.table.outcomes) / 2
    for mask in range(1, named.full + 1):
        assert effects(numbered, mask) == effects(named, mask)
        assert numbered.floor(mask) == named.floor(mask)
