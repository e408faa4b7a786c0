"""Each rule of the strategy checker, against a forgery that only that rule stands in the way of."""

import pytest

from tests.support import question, settle
from verifier.kernel import judge
from verifier.kernel.evidence import Between, Rejected, write_value
from verifier.language.values import INF, Move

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


def moves(name, *picks):
    return [write_value(Move(name, (pick,))) for pick in picks]


def table(count, **rest):
    return {"states": [[x] for x in range(count)], "draws": None, "level": "rules", **rest}


def sets(count, view="adaptive", classes=None, **rest):
    empty = {"hard": [], "images": [], "symmetries": []} if "easy" not in rest else {}
    return table(count, view=view, classes=classes or list(range(count)), **(empty | rest))


def shown(puzzle, evidence, expression="fewest_moves()", **params):
    return judge.check(question(puzzle, expression, **params), evidence).value


def rejects(reason, *arguments, **params):
    with pytest.raises(Rejected, match=reason):
        shown(*arguments, **params)


def test_a_plan_must_be_legal_and_reach_the_goal():
    assert shown(WALK, {"upper": {"plan": moves("step", 1, 2)}}) == Between(0, 2)
    for picks in ([1, 1], [2, 2], [3]):
        rejects("does not work", WALK, {"upper": {"plan": moves("step", *picks)}})


def test_one_bound_is_no_optimum_and_settles_only_its_own_side():
    slow = {"upper": {"plan": moves("step", 1, 1, 1)}}
    assert shown(WALK, slow, "solvable(within=3)") is True
    rejects("settles nothing", WALK, slow, "solvable(within=2)")
    rejects("not settled", WALK, slow, "shortest_plans()")


def tree(*nodes):
    """A node is (k, the node if x < k, the node otherwise), and node 0 ends play."""
    written = [[*moves("ask", k), [[[True, 0], yes], [[False, 0], no]]] for k, yes, no in nodes]
    return {"upper": {"roots": [[[0, 0], len(nodes)]], "nodes": [None, *written]}}


def test_a_tree_must_end_and_only_when_the_player_knows():
    halving = tree((1, 0, 0), (3, 0, 0), (2, 1, 2))
    assert shown(GUESS, halving) == Between(0, 2)
    rejects("too early", GUESS, tree((1, 0, 0), (2, 1, 0)))
    rejects("out of range", GUESS, tree((1, 0, 1)))
    rejects("no adaptive strategy", GUESS, halving, adaptive=False)


def test_ranks_may_fall_only_by_the_cost():
    assert shown(WALK, {"lower": table(4, ranks=[2, 1, 1, 0])}) == Between(2, INF)
    rejects("beats the ranks", WALK, {"lower": table(4, ranks=[3, 2, 1, 0])})
    rejects("may end in a ranked", WALK, {"lower": table(4, ranks=[3, 2, 2, 1])})


def test_a_state_that_is_left_out_counts_as_a_success():
    rejects("beats the ranks", WALK, {"lower": table(2, ranks=[{"inf": 1}] * 2)})


def test_hard_sets_must_hold_against_every_move():
    assert shown(GUESS, {"lower": sets(4, hard=[["f", 2, []]])}) == Between(2, INF)
    rejects("escapes", GUESS, {"lower": sets(4, hard=[["f", 3, []]])})
    rejects("may end on a hard", GUESS, {"lower": sets(4, hard=[["1", 9, []]])})


def test_observations_may_be_ignored_only_for_a_fixed_plan_without_know():
    for adaptive in (True, False):
        rejects("fixed plan", GUESS, {"lower": sets(4, "blind")}, adaptive=adaptive)
    rejects("fixed plan", GUESS, {"lower": sets(4, "pairs")})


def test_merging_unlike_states_only_weakens_the_adversary():
    rejects("end alike", WALK, {"lower": sets(4, classes=[0, 0, 0, 0])})
    stuck = [["1", {"inf": 1}, []]]
    rejects("escapes", WALK, {"lower": sets(4, classes=[0, 0, 0, 1], hard=stuck)})


def test_a_symmetry_must_keep_the_rules():
    assert shown(GUESS, {"lower": sets(4, symmetries=[[3, 2, 1, 0]])}) == Between(2, INF)
    rejects("no symmetry", GUESS, {"lower": sets(4, symmetries=[[1, 0, 2, 3]])})
    rejects("permutation", GUESS, {"lower": sets(4, symmetries=[[0, 0, 2, 3]])})


def test_easy_sets_must_hold_all_that_can_be_finished():
    easy = [["1", 0, [1]], ["3", 1, []]]
    assert shown(CORRIDOR, {"lower": sets(3, easy=easy, limit=2)}) == Between(2, INF)
    rejects("from outside", CORRIDOR, {"lower": sets(3, easy=easy, limit=3)})
    rejects("ending is not easy", CORRIDOR, {"lower": sets(3, easy=[], limit=3)})
    rejects("to observe", GUESS, {"lower": sets(4, easy=[["f", 0, [0]]], limit=9)})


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
    afloat = sets(5) | {"states": [[bow, False] for bow in range(5)]}
    apart = afloat | {"states": [[bow, False] for bow in (0, 1, 4)], "classes": [0, 1, 2]}
    assert shown(SHOTS, {"lower": afloat}) == Between(3, INF)
    assert shown(SHOTS, {"lower": apart}) == Between(2, INF)
    rejects("escapes", SHOTS, {"lower": afloat | {"hard": [["1f", 4, []]]}})
    # A ship that drifts can be met where a still one could not.
    rejects("escapes", SHOTS, {"lower": afloat | {"hard": [["15", 3, []]]}}, drift=1)
    assert shown(SHOTS, {"lower": afloat | {"hard": [["15", 3, []]]}}) == Between(3, INF)


def test_a_refutation_holds_only_for_its_own_length():
    evidence = settle("switches", "solvable(within=6)", engine="sat").evidence
    rejects("settles nothing", "switches", evidence, "solvable(within=7)")
    evidence["lower"]["moves"] = 7
    rejects("LRAT|malformed", "switches", evidence, "solvable(within=7)")


def test_counting_observations_needs_real_starts_and_a_value_that_stays():
    assert shown(GUESS, {"lower": {"starts": [[0], [1], [2]]}}) == Between(2, INF)
    assert shown("cerny", {"lower": {"starts": [[0], [1], [2]]}}) == Between(0, INF)
    rejects("not a start", WALK, {"lower": {"starts": [[1]]}})


def test_a_plan_is_refuted_only_by_a_start_that_defeats_it():
    plan = "works([ask(1), ask(2)])"
    assert shown(GUESS, {"starts": [[2], [3]]}, plan) is False
    rejects("works from these", GUESS, {"starts": [[0], [3]]}, plan)
    rejects("does not work", GUESS, {}, plan)


def test_no_best_first_move_may_be_left_out():
    evidence = settle(WALK, "best_first_moves()").evidence
    assert shown(WALK, evidence, "best_first_moves()") == {Move("step", (k,)) for k in (1, 2)}
    first, second = evidence["openings"]
    rejects("malformed", WALK, evidence | {"openings": [first]}, "best_first_moves()")
    rejects("not shown", WALK, evidence | {"openings": [second, first]}, "best_first_moves()")
