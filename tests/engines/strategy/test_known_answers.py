"""Published answers, beyond the claims in the bundled files."""

import pytest

from tests.soundness.settings import changed
from tests.support import ROOT, ask, question, read, settle, written
from verifier.engines.engine import SECOND, Effort, OutOfEffort
from verifier.kernel import judge
from verifier.language.values import INF
from verifier.solving import offered_for

COUNTERS = {(2, 2): 3, (4, 2): 15, (8, 2): 255, (3, 3): 26, (2, 4): 15}
COUNTERS |= dict.fromkeys([(3, 2), (5, 2), (6, 2), (2, 3), (4, 3), (3, 4), (2, 6)], INF)
MASTERMIND = {2: [3, 3, 4, 4, 5, 5], 3: [3, 4, 4, 5], 4: [4, 4, 4]}
FEWEST = [
    *(("counters", {"n": n, "q": q}, moves) for (n, q), moves in COUNTERS.items()),
    *(("sorting-network", {"n": n}, moves) for n, moves in [(1, 0), (6, 12)]),
    *(("selection", {"n": 6, "k": k}, moves) for k, moves in enumerate([5, 7, 8, 8, 7, 5], 1)),
    *(
        ("mastermind", {"pegs": pegs, "colours": colours}, moves)
        for pegs, row in MASTERMIND.items()
        for colours, moves in enumerate(row, 2)
    ),
    ("switches", {"n": 8}, 127),
    ("cerny", {"n": 40}, 39**2),
]
BOTTLES = """
kind = "strategy"
state.poisoned = "range(40)"
rules.know = "poisoned"
moves.taste = {pick.mix = "subsets(range(40))", observe = "poisoned in mix"}
"""
LAMPS = """
kind = "strategy"
state.lit = "array(40, bool)"
rules.goal = "not any(lit)"
[moves.darken]
pick.first = "range(31)"
next.lit = "[on and not first <= i < first + 10 for i, on in enumerate(lit)]"
"""


@pytest.mark.parametrize(("name", "params", "moves"), FEWEST, ids=str)
def test_fewest_moves(name, params, moves):
    assert ask(name, "fewest_moves()", **params) == moves


@pytest.mark.parametrize(
    ("name", "params", "moves"),
    [
        ("egg-drop", {"floors": 6}, 3),
        ("odd-coin", {"n": 3}, 2),
        ("odd-coin", {"n": 4, "adaptive": False}, 3),
        ("fox", {}, 6),
    ],
)
def test_sat_serves_blind_adaptive_and_fixed_questions(name, params, moves):
    assert ask(name, "fewest_moves()", engine="sat", **params) == moves


def test_more_moves_than_can_be_listed():
    assert ask(BOTTLES, "fewest_moves()") == 6


def test_more_states_than_can_be_listed():
    settled = settle(LAMPS, "fewest_moves()")
    assert (settled.finding.value, settled.engines) == (4, ["sat"])
    assert ask(LAMPS, "works([darken(i) for i in (0, 10, 20, 30)])") is True
    assert ask(LAMPS, "works([darken(i) for i in (0, 10, 19, 30)])") is False


def test_a_search_that_is_cut_short_proves_bounds():
    asked, bounds = question("sorting-network", "fewest_moves()"), []
    search = offered_for(asked)[0]

    class Eager(Effort):
        def progress_is_due(self):
            return len(bounds) < 50

    effort = Eager(SECOND // 20, lambda e: bounds.append(judge.check(asked, e).value))
    with pytest.raises(OutOfEffort):
        search.solve(asked, effort)
    assert bounds and all(b == 9 or 0 < b.low <= 9 <= b.high for b in bounds)


def test_a_domain_that_play_never_comes_to_may_fail():
    puzzle = """
        kind = "strategy"
        params.k = 0
        state.x = "range(3)"
        start.x = "0"
        rules.goal = "x == 2"
        moves.up = { when = "x < 2", next.x = "x + 1" }
        moves.never.pick = { a = "range(x, 0)", b = "range(4 // k)" }
    """
    assert ask(puzzle, "fewest_moves()") == 2


@pytest.mark.parametrize(
    ("name", "params", "expression", "answer", "method"),
    [
        ("gossip", {"n": 5}, "fewest_moves()", 6, "up to symmetry"),  # 2n - 4
        ("lights-out-strategy", {}, "fewest_moves()", 15, "moves that commute"),
        ("switches-16", {"n": 8}, "fewest_moves()", 127, "a chain of cosets"),
        ("dials", {"n": 3, "q": 3}, "solvable(within=25)", False, "a chain of cosets"),
        ("doors", {"n": 7}, "solvable()", True, "one strategy"),
        ("sorting-network-7", {"n": 5}, "fewest_moves()", 9, ""),
        ("group-testing", {"n": 11}, "fewest_moves()", 7, ""),  # as `peers/questions.py` finds
        ("ring-of-rooms", {"n": 6}, "fewest_moves()", 17, ""),
    ],
)
def test_each_special_search_finds_a_published_answer(name, params, expression, answer, method):
    text = (ROOT / f"benchmarks/strategies/{name}.toml").read_text()
    asked = question(text, expression, **params)
    with changed([("AFFORDABLE_TABLE", 700), ("CLOSURE_AFTER", 0)]):
        engine = next(each for each in offered_for(asked) if each.method == method)
        evidence = written(engine.solve(asked, Effort()).evidence)
    fresh = question(text, expression, **params)
    assert judge.check(fresh, read(fresh, evidence)).value == answer


def test_a_sight_may_name_the_picks():
    """The best two of n take n - 2 + ceil(log2(n)) matches (Kislitsyn)."""
    tennis = """
        kind = "strategy"
        state.rank = "permutations(range(5))"
        rules.know = "(index(rank, 0), index(rank, 1))"
        [moves.play]
        pick.pair = "subsets(range(5), size=2)"
        observe = "sorted(pair, key=lambda player: rank[player])"
    """
    with changed([("AFFORDABLE_TABLE", 0)]):
        assert ask(tennis, "fewest_moves()", engine="search") == 6


def test_a_cost_may_read_a_known_state():
    lift = """
        kind = "strategy"
        state = {floor = "range(10)", served = "subsets([2, 7, 9])"}
        start = {floor = 6, served = "set()"}
        rules.goal = "len(served) == 3"
        [moves.ride]
        pick.to = [2, 7, 9]
        cost = "abs(to - floor)"
        next = {floor = "to", served = "served | {to}"}
    """
    assert ask(lift, "least_cost()") == 3 + 7


@pytest.mark.parametrize(("goal", "moves"), [("x < 2", 0), ("x == 0", INF)])
def test_a_strategy_may_have_no_moves(goal, moves):
    puzzle = f'kind = "strategy"\nstate.x = "range(2)"\nrules.goal = "{goal}"\n'
    assert ask(puzzle, "fewest_moves()") == ask(puzzle, "least_cost()") == moves
    assert ask(puzzle, "solvable(within=3)") == ask(puzzle, "works([])") == (moves == 0)


@pytest.mark.parametrize("unit", ["10**12", "1 / 10**12"])
def test_costs_may_be_large_or_fine(unit):
    puzzle = f"""
        kind = "strategy"
        state.x = "range(4)"
        rules.stop = "x == 0"
        [moves.shoot]
        pick.k = "range(1, 4)"
        next.x = "0 if x == k else x"
        cost = "1 + k * {unit}"
    """
    assert ask(puzzle, f"least_cost() == 3 + (1 + 2 + 3) * {unit}") is True


def test_free_moves_that_go_round_do_not_slow_the_rise_of_the_budget():
    puzzle = """
        kind = "strategy"
        state = {x = "range(4)", dial = "range(3)"}
        start.dial = 0
        rules.know = "x"
        moves.ask = {observe = "x == dial", cost = "10**6 + dial"}
        moves.spin = {next.dial = "(dial + 1) % 3", cost = 0}
    """
    asked = question(puzzle, "least_cost()")
    (engine,) = (each for each in offered_for(asked) if not each.method)
    evidence = engine.solve(asked, Effort(SECOND // 10)).evidence
    assert judge.check(asked, evidence).value == 3 * 10**6 + 0 + 1 + 2


@pytest.mark.parametrize(
    ("rules", "plan"),
    [
        ('rules.goal = "x == 0"', "[up(), down()] * 2"),  # `down` would fail if it came first
        ('rules.know = "y"', "[look()] * 4"),
    ],
)
def test_a_long_plan_is_replayed_where_a_table_of_its_moves_will_not_do(rules, plan):
    puzzle = f"""
        kind = "strategy"
        state = {{x = "range(3)", y = "range(3)"}}
        start.x = 0
        {rules}
        moves.up.next.x = "x + 1"
        moves.down.next.x = "x - 1"
        moves.look.observe = "y"
    """
    asked = question(puzzle, f"works({plan})")
    with changed([("ROWS_REPLAYED", 0), ("AFFORDABLE_REPLAY", 0), ("LONGEST_PLAN", 2)]):
        evidence = offered_for(asked)[0].solve(asked, Effort()).evidence
    assert judge.check(asked, evidence).value is True


def test_a_lesson_from_one_free_cycle_may_rest_on_another():
    corridor = """
        kind = "strategy"
        state = {x = "range(3)", at = "range(3)"}
        start.at = 0
        rules.know = "x"
        moves.walk = {pick.way = [0, 1], next.at = "[[1, 1], [2, 0], [1, 1]][at][way]", cost = 0}
        moves.ask = {pick.k = "range(3)", when = "at == 0", observe = "x == k", next.at = 2}
    """
    assert ask(corridor, "least_cost()") == 2


def test_a_goal_that_cannot_be_lost_again_is_as_good_as_a_stop():
    """Knuth's five guesses, where a right one is a goal."""
    text = (ROOT / "benchmarks/strategies/mastermind-4x6.toml").read_text()
    worded = text.replace("stop =", "goal =").replace('"row == ', '"found or row == ')
    assert "goal =" in worded and "found or" in worded
    assert ask(worded, "fewest_moves()") == 5


@pytest.mark.parametrize("seen", ["", 'rules.see = "x"'])
def test_a_state_that_fails_just_beyond_the_first_listing_is_no_success(seen):
    cliff = f"""
        kind = "strategy"
        state.x = "range(5)"
        start.x = 2
        rules.fail = "x == 3"
        {seen}
        moves.go.pick.k = "range(3)"
        moves.go.next.x = "[[3, 2, 4], [3, 2, 4], [1, 1, 1], [1, 1, 1], [2, 0, 1]][x][k]"
    """
    with changed([("FIRST_LISTING", 2)]):
        assert ask(cliff, "least_cost()", engine="search") == INF
