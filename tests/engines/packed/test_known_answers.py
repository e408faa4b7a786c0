"""Published answers, at sizes that take the packed route unforced; and what is shown of them."""

import subprocess
import sys
from fractions import Fraction
from math import comb

import numpy as np
import pytest

from tests import support
from tests.engines.packed import puzzles
from verifier.compile.packed.numbering import Numbering
from verifier.engines.engine import Effort
from verifier.engines.packed import refinement
from verifier.kernel import judge
from verifier.kernel.proofs import COMPILED, RULES
from verifier.kernel.proofs.packed import PackedValuations
from verifier.language.errors import PuzzleError
from verifier.language.values import Between
from verifier.report.explain.packed import explain
from verifier.solving import Solver

PIG = """
kind = "game"
params.target = 20
define.mine = "score[player - 1]"
state.score = "array(2, range(target))"
state.turn = "range(target + 6)"
start.score = [0, 0]
start.turn = 0
rules.win = "mine + turn >= target"
moves.roll.random.die = "range(1, 7)"
moves.roll.next.turn = "0 if die == 1 else turn + die"
moves.roll.again = "die > 1"
moves.hold.when = "turn > 0"
moves.hold.next.score = "put(score, player - 1, mine + turn)"
moves.hold.next.turn = 0
"""
# A fair walk from k stops at n with the chance k / n, after k (n - k) steps on average.
RUIN = """
kind = "process"
params.n = 15
state.x = "range(n + 1)"
state.y = "range(70)"
start.x = 5
start.y = 0
rules.stop = "x in (0, n)"
moves.bet.random.step = [-1, 1]
moves.bet.random.noise = "range(3)"
moves.bet.next.x = "x + step"
moves.bet.next.y = "(y + noise) % 70"
"""
WALK = """
kind = "process"
params.n = 160
state.made = "range(n + 1)"
state.heads = "range(n + 1)"
start.made = 0
start.heads = 0
rules.stop = "made == n"
moves.flip.random.head = "bool"
moves.flip.next.made = "made + 1"
moves.flip.next.heads = "heads + head"
"""
COUNTER = """
kind = "strategy"
params.top = 0
state.count = "range(-10**9, top or 10**9)"
start.count = -5
rules.goal = "count == 120000"
moves.tick.next.count = "count + 1"
"""


def settled(puzzle, expression, to_beat=None, **params):
    asked = support.question(puzzle, expression, **params)
    found = Solver(to_beat=to_beat).settle(asked)
    assert found.model["method"] == "packed states"
    assert found.finding.trust == COMPILED
    return found.finding.value, explain(asked, found.evidence, found.finding.value, False)


def test_the_hardest_eight_puzzle_takes_31_moves_and_its_plan_works():
    value, (plan, *_) = settled("eight-puzzle", "fewest_moves()")
    assert value == len(plan.steps) == 31
    assert support.ask("eight-puzzle", f"works([{', '.join(plan.steps)}])")


def test_half_of_all_orders_of_the_tiles_are_reachable():
    assert settled("eight-puzzle", "reachable()")[0] == 181_440


def test_always_stops_at_the_nearest_breach():
    value, (play, where) = settled(COUNTER, "always(count < 110000)")
    assert value is False
    assert "109,966 more moves" in play.steps[-1] and "count = 110000" in where.text


def test_a_counter_in_a_wide_range():
    assert settled(COUNTER, "fewest_moves()")[0] == 120_005
    assert settled(COUNTER, "solvable(within=120004)")[0] is False


def test_a_rule_that_fails_far_from_the_start_is_an_error_with_its_play():
    with pytest.raises(PuzzleError, match="cannot be 110000") as caught:
        settled(COUNTER, "fewest_moves()", top=110_000)
    assert "after the play tick(), tick()" in caught.value.context


def test_long_fractions_are_exact():
    assert settled(WALK, "P(heads == 80)")[0] == Fraction(comb(160, 80), 2**160)
    assert settled(WALK, "Var(heads)")[0] == 40


@puzzles.forced()
def test_loops_are_bounded_if_that_will_do_and_are_otherwise_exact():
    bounds, _ = settled(RUIN, "P(x == n)", Between())
    assert bounds.low <= Fraction(1, 3) <= bounds.high < bounds.low + Fraction(1, 10**6)
    assert settled(RUIN, "expected_cost()")[0] == 50


def test_pig_is_a_game_that_one_of_the_two_wins():
    first, (table, _) = settled(PIG, "win_chance(1)", Between())
    second, _ = settled(PIG, "win_chance(2)", Between())
    assert first.low + second.low <= 1 <= first.high + second.high
    assert first.high - first.low < Fraction(1, 10**6)
    assert table.rows[0][:3] == ["[0, 0]", "2", "player 1: roll()"]


def test_requiring_the_rules_leaves_it_to_the_evaluator():
    with puzzles.forced():
        found = Solver(require=RULES).settle(support.question(WALK, "E(heads)", n=4))
    assert found.finding[:2] == (2, RULES)


def test_a_small_process_does_not_load_numpy():
    script = (
        "import sys; from tests import support; "
        "assert support.settle('red-and-black', 'expected_gain()').finding.trust == 'rules'; "
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=support.ROOT, check=True)


def test_a_hash_table_numbers_keys_as_a_dict_does():
    rng, numbering, known = np.random.default_rng(0), Numbering(2**60), {}
    for size in (5, 3_000, 20_000):
        keys = rng.integers(0, 30_000, size) << 40
        for key in sorted(set(keys.tolist())):
            known.setdefault(key, len(known))
        assert numbering.numbers(keys).tolist() == [known[key] for key in keys.tolist()]


def test_refinement_is_exact_or_gives_up():
    def matrix(*entries):
        return refinement.SparseMatrix(*map(np.array, ([0, 0, 1, 1], [0, 1, 0, 1], entries)))

    numerators, denominator = refinement.solve(matrix(3, -1, -2, 5), np.array([1, 7]), Effort())
    assert [Fraction(x, denominator) for x in numerators] == [Fraction(12, 13), Fraction(23, 13)]
    assert refinement.solve(matrix(1, -1, -1, 1), np.array([1, 0]), Effort()) is None


def packed_value(text, expression):
    settled = support.settle(text, expression)
    assert isinstance(settled.evidence, PackedValuations)
    return settled.finding.value


def test_jugs_that_are_poured_thousands_of_times():
    """To halve 2n with jugs of n + 1 and n - 1 takes 2n - 1 pourings, as 7 do for 8, 5 and 3."""
    text = """kind = "strategy"
        define.size = [6000, 3001, 2999]
        define.flow = "lambda a, b: min(jug[a], size[b] - jug[b])"
        state.jug = "array(3, range(6001))"
        start.jug = [6000, 0, 0]
        rules.goal = "jug == [3000, 3000, 0]"
        [moves.pour]
        pick = {a = "range(3)", b = "range(3)"}
        next.jug = "[jug[i] + ((i == b) - (i == a)) * flow(a, b) for i in range(3)]"
    """
    assert packed_value(text, "fewest_moves()") == 5999


def test_a_number_of_the_form_8k_plus_7_needs_four_squares():
    text = """kind = "strategy"
        state.left = "range(24000)"
        start.left = 23999
        rules.goal = "left == 0"
        moves.take = {pick.k = "range(1, isqrt(left) + 1)", next.left = "left - k * k"}
    """
    assert packed_value(text, "fewest_moves()") == 4


def test_every_content_of_polyas_urn_is_equally_likely():
    text = """kind = "process"
        state = {red = "range(1, 302)", blue = "range(1, 302)"}
        start = {red = 1, blue = 1}
        rules.stop = "red + blue == 302"
        [moves.draw]
        random.ball = "weighted({'red': red, 'blue': blue})"
        next = {red = "red + (ball == 'red')", blue = "blue + (ball == 'blue')"}
    """
    assert packed_value(text, "P(red == 17)") == Fraction(1, 301)


def test_one_of_three_gamblers_is_ruined_after_3abc_over_their_sum_rounds():
    text = """kind = "process"
        state = {a = "range(121)", b = "range(121)"}
        start = {a = 30, b = 40}
        rules.stop = "0 in (a, b, 120 - a - b)"
        [moves.round]
        random.pair = "permutations(range(3), size=2)"
        next.a = "a + (pair[0] == 0) - (pair[1] == 0)"
        next.b = "b + (pair[0] == 1) - (pair[1] == 1)"
    """
    assert packed_value(text, "expected_cost()") == 3 * 30 * 40 * 50 // 120


def test_toads_and_frogs_change_sides_in_n_times_n_plus_2_hops():
    text = """kind = "strategy"
        define.gap = "index(row, '_')"
        state.row = "array(11, 'TF_')"
        start.row = "list('TTTTT_FFFFF')"
        rules.goal = "row == list('FFFFF_TTTTT')"
        [moves.hop]
        pick.i = "range(11)"
        when = "row[i] != '_' and (gap - i if row[i] == 'T' else i - gap) in (1, 2)"
        next.row = "put(put(row, gap, row[i]), i, '_')"
    """
    asked = support.question(text, "fewest_moves()")
    with puzzles.forced():
        assert judge.check(asked, puzzles.evidence(asked)).value == 35


RESUMED = """
import numpy as np
from greenlet import getcurrent, greenlet
from verifier.engines.contender import on_a_padded_stack

scheduler, large = getcurrent(), np.zeros(1 << 20, np.int8)

def work():
    while True:
        both = (large != 1) | (large != 2)
        scheduler.switch(int(both.sum()))

def resume(depth):
    return list(map(resume, [depth - 1]))[0] if depth else engine.switch()

engine = greenlet(lambda: on_a_padded_stack(work))
print(*{resume(depth) for first in range(9) for depth in (3, first, 0)})
"""


def test_an_engine_that_has_been_paused_may_go_on_with_large_arrays():
    done = subprocess.run([sys.executable, "-c", RESUMED], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, f"{1 << 20}\n")
