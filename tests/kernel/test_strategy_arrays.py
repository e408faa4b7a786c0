"""Each rule of the compiled strategy checkers, against a forgery that only that rule stops."""

from dataclasses import replace

import numpy as np
import pytest

from tests.soundness import settings
from tests.support import question, settle
from verifier.compile.strategy.ground import GroundMoves
from verifier.compile.strategy.multisets import Multisets
from verifier.compile.strategy.plays import Merger
from verifier.engines import sat
from verifier.engines.engine import Effort
from verifier.engines.strategy import orbits
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.strategy import (
    ADAPTIVE,
    Bracket,
    CompiledStates,
    DecisionGraph,
    EvaluatedStates,
    FewStops,
    Grouping,
    HardSets,
    NoMultiset,
    Plan,
    PricedSet,
    Ranked,
    Replayed,
)
from verifier.language.errors import PuzzleError
from verifier.language.values import INF, Between, Move
from verifier.model.decisions import Decision

GUESS = """
kind = "strategy"
state.x = "range(4)"
rules.know = "x"
moves.ask = {pick.k = "range(4)", observe = "x == k"}
"""
CORRIDOR = """
kind = "strategy"
state.x = "range(4)"
rules.stop = "x == 0"
moves.left = {adversary.by = [2, 1], next.x = "max(x - by, 0)"}
"""
DIAL = """
kind = "strategy"
state.x = "range(5)"
rules.stop = "x == 0"
moves.turn = {pick.by = "range(5)", next.x = "(x + by) % 5"}
"""
LAMPS = """
kind = "strategy"
state.lit = "array(3, bool)"
start.lit = [true, true, true]
rules.goal = "not any(lit)"
moves.press = {pick.i = "range(3)", next.lit = "put(lit, i, not lit[i])"}
"""
LEFT = Move("left", ())


def keys(*numbers, draws=None):
    return CompiledStates(np.array(numbers, "<i8").tobytes(), draws)


def shown(puzzle, upper=None, lower=None, expression="fewest_moves()"):
    return judge.check(question(puzzle, expression), Bracket(upper, lower)).value


def refused(why, *arguments, **named):
    with pytest.raises(Rejected, match=why):
        shown(*arguments, **named)


# Sets on arrays

ALONE = Grouping(keys(0, 1, 2, 3), (0, 1, 2, 3), ADAPTIVE)
EXCHANGES = (1, 0, 2, 3), (0, 2, 1, 3), (0, 1, 3, 2)


def hard(*sets, grouping=ALONE, symmetries=()):
    priced = tuple(PricedSet(mask, cost, ()) for mask, cost in sets)
    return HardSets(grouping, priced, symmetries=symmetries, on_arrays=True)


def test_every_move_must_be_answered():
    refused("escapes", GUESS, lower=hard((0b1111, 4), (0b1110, 3)))


def test_a_move_is_passed_over_only_for_an_image_of_it():
    proof = hard((0b1111, 3), symmetries=EXCHANGES)
    assert shown(GUESS, lower=proof) == Between(3, INF)
    halving = GUESS.replace("x == k", "x == k or k == 3 and x == 2")
    assert settle(halving, "fewest_moves()").finding.value == 2
    refused("no symmetry", halving, lower=proof)


@pytest.mark.parametrize(
    "change",
    [
        ('observe = "x == k"', 'observe = "x == k", cost = "k + 1"'),
        ('observe = "x == k"', 'observe = "x == k", cost = "2 if x == k == 0 else 1"'),
        ('know = "x"', 'know = "x // 2"'),
        ('know = "x"', 'know = "x"\nrules.goal = "x > 0"'),
    ],
    ids=["costs", "tolls", "endings", "goal"],
)
def test_a_symmetry_must_keep(change):
    proof = hard(symmetries=EXCHANGES)
    assert shown(GUESS, lower=proof, expression="least_cost()").low == 2
    refused("no symmetry", GUESS.replace(*change), lower=proof, expression="least_cost()")


def test_the_states_of_a_class_must_be_alike():
    refused("differ", CORRIDOR, lower=hard(grouping=replace(ALONE, classes=(0, 0, 1))))


def test_states_of_one_world_may_merge():
    clearing = DIAL.replace("(x + by) % 5", "min(x - 1, 1)")
    grouping = Grouping(keys(*range(5)), (0, 1, 2, 3), ADAPTIVE)
    assert shown(clearing, lower=hard(grouping=grouping)).low <= 2


def test_a_compiled_rank_falls_by_no_more_than_the_cost():
    assert shown(CORRIDOR, lower=Ranked(keys(0, 1, 2, 3), (1, 2, 3))).low == 3
    refused("beats the ranks", CORRIDOR, lower=Ranked(keys(0, 1, 2, 3), (1, 2, 4)))
    refused("may end", GUESS, lower=Ranked(keys(0, 1, 2, 3), (0, 0, 0, 1)))


def test_a_closed_space_is_closed_under_the_symmetries_that_are_used():
    listed = EvaluatedStates(tuple((x,) for x in range(4)))
    puzzle = CORRIDOR.replace("[2, 1]", "[1]").replace("stop", "goal")
    grouping, sets = Grouping(listed, (0, 1, 2, 3), ADAPTIVE), (PricedSet(0b1111, 1, ()),)
    proof = HardSets(grouping, sets, symmetries=((3, 2, 1, 0),), closed=True)
    assert shown(puzzle, lower=proof).low == 3
    refused("no symmetry", puzzle, lower=replace(proof, closed=False))
    refused("may end", puzzle, lower=replace(proof, sets=(PricedSet(0b1000, 1, ()),)))


# Replay


@pytest.mark.parametrize("listed", [None, keys(0, 1, 2, 3)])
def test_a_replayed_plan_meets_every_draw(listed):
    assert shown(CORRIDOR, Plan((LEFT,) * 3, Replayed(listed))).high == 3
    refused("too early", CORRIDOR, Plan((LEFT,) * 2, Replayed(listed)))
    refused("can lose", CORRIDOR + 'rules.fail = "x == 1"', Plan((LEFT,) * 3, Replayed(listed)))


@pytest.mark.parametrize(
    ("listed", "why"),
    [(keys(0, 1, 2, 3, draws=1), "every draw"), (keys(0, 1, 2), "leave the listed states")],
)
def test_a_replay_on_a_table_cannot_weaken_the_adversary(listed, why):
    refused(why, CORRIDOR, Plan((LEFT,) * 2, Replayed(listed)))


def asking(*order):
    """Asks about each number in turn, and ends play after the last."""
    nodes = [None]
    for k in reversed(order):
        nodes.append(Decision(Move("ask", (k,)), (((True, 0), 0), ((False, 0), len(nodes) - 1))))
    return DecisionGraph((((0, 0), len(nodes) - 1),), tuple(nodes), Replayed())


def test_a_replayed_graph_must_know_the_answer_and_end():
    assert shown(GUESS, asking(0, 1, 2)).high == 3
    refused("too early", GUESS, asking(0, 1))
    loop = Decision(Move("ask", (0,)), (((True, 0), 0), ((False, 0), 1)))
    refused("for ever", GUESS, replace(asking(0), nodes=(None, loop)))
    guarded = GUESS.replace("observe", 'when = "x != 3 or k < 2", observe')
    refused("illegal", guarded, asking(0, 1, 2))
    refused("can lose", GUESS + 'rules.fail = "x == 3"', asking(0, 1, 2))


# Bounds with no table


def test_counting_stops_needs_moves_that_never_merge():
    proof = FewStops(sat.decide(Merger(question(DIAL, "solvable()").instance).cnf, Effort()))
    assert shown(DIAL, lower=proof).low == 4
    assert (
        shown(
            DIAL.replace("x == 0", "x <= 1"), lower=replace(proof, lrat=_lrat(DIAL, "x <= 1"))
        ).low
        == 2
    )
    merging = question(DIAL.replace("(x + by)", "(x * by)"), "fewest_moves()")
    assert not isinstance(sat.decide(Merger(merging.instance).cnf, Effort()), str)
    with pytest.raises(Rejected):
        judge.check(merging, Bracket(lower=proof))
    refused("observe", DIAL.replace("next.x", 'observe = "x", next.x'), lower=proof)


def _lrat(puzzle, stop):
    changed = question(puzzle.replace("x == 0", stop), "solvable()")
    return sat.decide(Merger(changed.instance).cnf, Effort())


def test_a_multiset_needs_moves_that_commute():
    instance = question(LAMPS, "solvable()").instance
    formula = Multisets(instance.derived(GroundMoves), next(instance.starts()), False, 3)
    proof = NoMultiset(3, sat.decide(formula.cnf, Effort()))
    assert shown(LAMPS, lower=proof).low == 3
    with pytest.raises(Rejected):
        shown(LAMPS, lower=replace(proof, cost=4))
    refused("commute", LAMPS + 'moves.light.next.lit = "[True] * 3"', lower=proof)
    refused("depends on others", LAMPS.replace("not lit[i]", "not lit[0]"), lower=proof)
    refused("illegal", LAMPS.replace("next.lit", 'when = "lit[i]", next.lit'), lower=proof)


def test_orbits_need_a_symmetry_of_the_moves_and_of_the_goal():
    with settings.changed(settings.KNOWN_STATE.items()):
        proof = orbits.solve(question(LAMPS, "fewest_moves()"), Effort()).evidence.lower
    assert shown(LAMPS, lower=proof).low == 3
    refused("sooner", LAMPS, lower=replace(proof, moves=4))
    refused("no symmetry", LAMPS.replace("not any(lit)", "not lit[0]"), lower=proof)
    refused("no symmetry", LAMPS.replace('"range(3)", next', '"range(2)", next'), lower=proof)
    refused("no symmetry", LAMPS + 'rules.fail = "lit[0] < lit[1]"', lower=proof)


# Costs that vary


def test_a_cost_must_be_the_same_for_all_that_look_alike():
    puzzle = GUESS.replace("observe", 'cost = "x", observe')
    with pytest.raises(PuzzleError, match="the player sees no difference"):
        settle(puzzle, "least_cost()")
