"""The steps on sets, for any grouping of the states, against their definition."""

import random

import pytest

from tests.support import instance
from verifier.bits import members
from verifier.kernel.proofs.strategy import ADAPTIVE, CompiledStates, EvaluatedStates, Grouping
from verifier.kernel.strategy.sets import SetSpace

STATES, MOVES, DRAWS = 4, 12, 2
STOP, FAIL = STATES, STATES + 1
PUZZLE = """
kind = "strategy"
state.x = "range({fail} + 1)"
rules = {{stop = "x == {stop}", fail = "x == {fail}", see = "{sights}[x]"}}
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


@pytest.mark.parametrize("level", [EvaluatedStates, CompiledStates])
def test_a_class_has_the_outcomes_that_its_states_share(level):
    for seed in range(40):
        rng = random.Random(seed)
        outcomes, costs = near_copies(rng), [rng.choice([1, 2]) for _ in range(MOVES)]
        sights = [rng.randrange(2) for _ in range(FAIL + 1)]
        classes = rng.choice([(0, 0, 0, 0), (0, 1, 0, 1), (1, 0, 0, 2), (0, 1, 2, 3)])
        sizes = {"stop": STOP, "fail": FAIL, "moves": MOVES, "draws": DRAWS}
        text = PUZZLE.format(outcomes=outcomes, sights=sights, costs=costs, **sizes)
        states = tuple((x,) for x in range(FAIL + 1))
        built = SetSpace(instance(text), Grouping(level(states), classes, ADAPTIVE), priced=True)
        expected = {(c, *by_definition(move, classes, sights)) for c, move in zip(costs, outcomes)}
        assert set(map(spelt_out, built.steps)) == expected, seed
