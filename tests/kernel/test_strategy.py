"""Each rule of the strategy checker, against a forgery that only that rule stands in the way of."""

from dataclasses import replace
from fractions import Fraction

import pytest

from tests.support import question, settle
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.strategy import (
    ADAPTIVE,
    Bracket,
    DecisionGraph,
    Defeat,
    EasySets,
    EvaluatedStates,
    Grouping,
    HardSets,
    Plan,
    PlayedOut,
    PricedSet,
    Ranked,
    TooFewSights,
)
from verifier.language.values import INF, Between, Move
from verifier.model.decisions import Decision

WALK = """
kind = "strategy"
state.x = "range(4)"
start.x = 0
rules.goal = "x == 3"
[moves.step]
pick.by = [1, 2]
when = "x + by < 4"
next.x = "x + by"
"""
GUESS = """
kind = "strategy"
params = {n = 4, adaptive = true}
state.x = "range(n)"
rules = {know = "x", adaptive = "adaptive"}
moves.ask = {pick.k = "range(1, n)", observe = "x < k"}
"""
CORRIDOR = """
kind = "strategy"
state.x = "range(3)"
rules.goal = "x == 0"
moves.left.next.x = "max(x - 1, 0)"
"""


def plan(name, *picks):
    return Bracket(Plan(tuple(Move(name, (pick,)) for pick in picks), PlayedOut()))


def states(*values):
    return tuple((x,) for x in values)


def ranked(*ranks):
    return Bracket(lower=Ranked(EvaluatedStates(states(*range(len(ranks)))), ranks))


def grouping(count, view=ADAPTIVE, classes=None):
    return Grouping(EvaluatedStates(states(*range(count))), classes or tuple(range(count)), view)


def hard(grouped, *sets, symmetries=()):
    priced = tuple(PricedSet(mask, cost, ()) for mask, cost in sets)
    return Bracket(lower=HardSets(grouped, priced, symmetries=symmetries))


def easy(grouped, limit, *sets):
    return Bracket(lower=EasySets(grouped, tuple(map(PricedSet._make, sets)), limit))


def shown(puzzle, evidence, expression="fewest_moves()", **params):
    return judge.check(question(puzzle, expression, **params), evidence).value


def rejects(reason, *arguments, **params):
    with pytest.raises(Rejected, match=reason):
        shown(*arguments, **params)


def test_a_plan_must_be_legal_and_reach_the_goal():
    assert shown(WALK, plan("step", 1, 2)) == Between(0, 2)
    for picks in ([1, 1], [2, 2], [3]):
        rejects("does not work", WALK, plan("step", *picks))


def test_one_bound_is_no_optimum_and_settles_only_its_own_side():
    slow = plan("step", 1, 1, 1)
    assert shown(WALK, slow, "solvable(within=3)") is True
    rejects("settles nothing", WALK, slow, "solvable(within=2)")
    rejects("not settled", WALK, slow, "shortest_plans()")


def tree(*nodes):
    """A node is (k, the node if x < k, the node otherwise), and node 0 ends play."""
    decisions = [
        Decision(Move("ask", (k,)), (((True, 0), yes), ((False, 0), no))) for k, yes, no in nodes
    ]
    return Bracket(DecisionGraph((((0, 0), len(nodes)),), (None, *decisions)))


def test_a_tree_must_end_and_only_when_the_player_knows():
    halving = tree((1, 0, 0), (3, 0, 0), (2, 1, 2))
    assert shown(GUESS, halving) == Between(0, 2)
    rejects("too early", GUESS, tree((1, 0, 0), (2, 1, 0)))
    rejects("for ever", GUESS, tree((1, 0, 1)))
    rejects("no decision", GUESS, tree((1, 0, 0), (3, 0, 0), (2, 1, -2)))
    rejects("illegal", GUESS, tree((1, 0, 0), (3, 0, 0), (2, 1, 2), (4, 3, 3)))
    rejects("no adaptive strategy", GUESS, halving, adaptive=False)


def test_ranks_may_fall_only_by_the_cost():
    assert shown(WALK, ranked(2, 1, 1, 0)) == Between(2, INF)
    rejects("beats the ranks", WALK, ranked(3, 2, 1, 0))
    rejects("may end in a ranked", WALK, ranked(3, 2, 2, 1))


def test_a_state_that_is_left_out_counts_as_a_success():
    rejects("beats the ranks", WALK, ranked(INF, INF))


def test_hard_sets_must_hold_against_every_move():
    assert shown(GUESS, hard(grouping(4), (0xF, 2))) == Between(2, INF)
    rejects("escapes", GUESS, hard(grouping(4), (0xF, 3)))
    rejects("may end on a hard", GUESS, hard(grouping(4), (0x1, 9)))


def test_observations_may_be_ignored_only_for_a_fixed_plan_without_know():
    for adaptive in (True, False):
        rejects("fixed plan", GUESS, hard(grouping(4, "blind")), adaptive=adaptive)
    rejects("fixed plan", GUESS, hard(grouping(4, "pairs")))


def test_merging_unlike_states_only_weakens_the_adversary():
    rejects("end alike", WALK, hard(grouping(4, classes=(0, 0, 0, 0))))
    rejects("escapes", WALK, hard(grouping(4, classes=(0, 0, 0, 1)), (1, INF)))


def test_a_symmetry_must_keep_the_rules():
    assert shown(GUESS, hard(grouping(4), symmetries=((3, 2, 1, 0),))) == Between(2, INF)
    rejects("no symmetry", GUESS, hard(grouping(4), symmetries=((1, 0, 2, 3),)))
    rejects("permutation", GUESS, hard(grouping(4), symmetries=((0, 0, 2, 3),)))


def test_easy_sets_must_hold_all_that_can_be_finished():
    sets = (0b1, 0, (1,)), (0b11, 1, ())
    assert shown(CORRIDOR, easy(grouping(3), 2, *sets)) == Between(2, INF)
    rejects("from outside", CORRIDOR, easy(grouping(3), 3, *sets))
    rejects("ending is not easy", CORRIDOR, easy(grouping(3), 3))
    rejects("to observe", GUESS, easy(grouping(4), 9, (0xF, 0, (0,))))


SHOTS = """
kind = "strategy"
params.drift = 0
state = {bow = "range(5)", hit = "bool"}
start.hit = false
rules.stop = "hit"
[moves.fire]
pick.x = "range(6)"
next = {hit = "x in (bow, bow + 1)", bow = "(bow + drift) % 5"}
"""


def test_moves_are_taken_to_commute_only_if_they_change_nothing():
    def afloat(*bows):
        listed = EvaluatedStates(tuple((bow, False) for bow in bows))
        return Grouping(listed, tuple(range(len(bows))), ADAPTIVE)

    anywhere = afloat(*range(5))
    assert shown(SHOTS, hard(anywhere)) == Between(3, INF)
    assert shown(SHOTS, hard(afloat(0, 1, 4))) == Between(2, INF)
    rejects("escapes", SHOTS, hard(anywhere, (0b11111, 4)))
    # A ship that drifts can be met where a still one could not.
    rejects("escapes", SHOTS, hard(anywhere, (0b10101, 3)), drift=1)
    assert shown(SHOTS, hard(anywhere, (0b10101, 3))) == Between(3, INF)


def test_a_refutation_holds_only_for_its_own_length():
    evidence = settle("switches", "solvable(within=6)", engine="sat").evidence
    rejects("settles nothing", "switches", evidence, "solvable(within=7)")
    evidence = Bracket(lower=replace(evidence.lower, moves=7))
    rejects("LRAT|malformed", "switches", evidence, "solvable(within=7)")


def test_counting_observations_needs_real_starts_and_a_value_that_stays():
    assert shown(GUESS, Bracket(lower=TooFewSights(states(0, 1, 2)))) == Between(2, INF)
    assert shown("cerny", Bracket(lower=TooFewSights(states(0, 1, 2)))) == Between(0, INF)
    rejects("not a start", WALK, Bracket(lower=TooFewSights(states(1))))


def test_a_plan_is_refuted_only_by_a_start_that_defeats_it():
    asked = "works([ask(1), ask(2)])"
    assert shown(GUESS, Defeat(states(2, 3)), asked) is False
    rejects("works from these", GUESS, Defeat(states(0, 3)), asked)
    rejects("does not work", GUESS, PlayedOut(), asked)
    rejects("another sort", GUESS, plan("ask", 1, 2, 3), asked)


def test_no_best_first_move_may_be_left_out():
    evidence = settle(WALK, "best_first_moves()").evidence
    assert shown(WALK, evidence, "best_first_moves()") == {Move("step", (k,)) for k in (1, 2)}
    first, second = evidence.openings
    rejects("malformed", WALK, replace(evidence, openings=(first,)), "best_first_moves()")
    rejects("not shown", WALK, replace(evidence, openings=(second, first)), "best_first_moves()")


def test_listed_states_must_lie_in_their_domains():
    rejects("outside its domains", WALK, ranked(0, 0, 0, 0, 0))
    rejects("wrong length", WALK, Bracket(lower=Ranked(EvaluatedStates(((0, 0),)), (0,))))


MONTY_HALL = """
kind = "strategy"
state.won = "bool"
start.won = false
rules.stop = "won"
[moves.switch]
adversary.car = "range(3)"
adversary.opened = "{1, 2} - {car}"
next.won = "3 - opened == car"
"""
BARRED = """
kind = "strategy"
state.won = "bool"
start.won = false
rules.stop = "won"
[moves.switch]
adversary = {a = [1, 2], b = "range(a)"}
provided = "b == 0"
next.won = "a == 1"
"""


@pytest.mark.parametrize("puzzle", [MONTY_HALL, BARRED], ids=["dependent", "provided"])
def test_finish_chances_makes_the_draws_in_order(puzzle):
    """With `provided`, a = 1 keeps its 1/2, and a = 2 half of its own."""
    chances = shown(puzzle, PlayedOut(), "finish_chances([switch(), switch()])")
    assert chances == (0, Fraction(2, 3), Fraction(2, 9))
