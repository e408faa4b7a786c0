import random
from collections import Counter
from fractions import Fraction
from math import comb, inf, prod

import pytest

from tests.soundness import markov
from tests.support import ask, settle
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.graphs import components
from verifier.engines.play import lifting
from verifier.language.errors import PuzzleError


def random_process(rng):
    """Zero costs, traps and loops are all common."""
    size, width = rng.randint(2, 6), rng.choice([1, 1, 2, 3])

    def draw():
        return rng.randint(1, 3), rng.randrange(size), rng.choice([0, 0, 1, 5]), rng.randint(-3, 3)

    table = [
        [[draw() for _ in range(rng.randint(1, 3))] for _ in range(rng.randint(1, width))]
        if rng.random() < 0.7
        else []
        for _ in range(size)
    ]
    starts = rng.randint(1, 2)
    text = f"""
        kind = "process"
        define.table = "{table}"
        state.s = "range({size})"
        rules.given = "s < {starts}"
        [moves.go]
        pick.m = "range(len(table[s]))"
        random.d = "table[s][m]"
        weight = "d[0]"
        next.s = "d[1]"
        cost = "d[2]"
        gain = "d[3]"
    """
    process = {
        s: {
            m: [(Fraction(w, sum(d[0] for d in draws)), *rest) for w, *rest in draws]
            for m, draws in enumerate(moves)
        }
        for s, moves in enumerate(table)
    }
    return text, process, dict.fromkeys(range(starts), Fraction(1, starts))


QUESTIONS = {
    "P(s % 2 == 1)": ("P", lambda s: s % 2),
    "expected_cost()": ("expected_cost",),
    "expected_gain()": ("expected_gain",),
    "P(s % 2 == 1, given=s % 3 > 0)": ("P", lambda s: s % 2, lambda s: s % 3),
    "expected_cost(given=s % 3 > 0)": ("expected_cost", None, lambda s: s % 3),
}


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("expression", QUESTIONS)
def test_agrees_with_trying_every_policy(monkeypatch, expression, dense):
    if dense:
        monkeypatch.setattr(tuning, "DENSE_FILL", 0)
    seen = Counter()
    for seed in range(200):
        text, process, start = random_process(random.Random(seed))
        try:
            expected = markov.answer(process, start, *QUESTIONS[expression])
        except markov.NoAnswer:
            with pytest.raises(PuzzleError):
                ask(text, expression)
        else:
            assert ask(text, expression) == expected, text
            seen[expected not in (0, 1, inf)] += 1
    assert min(seen[True], seen[False]) >= 3


def test_parts_are_the_classes_of_mutual_reach_in_reverse_order():
    for seed in range(200):
        rng = random.Random(seed)
        edges = [rng.sample(range(9), rng.randint(0, 2)) for _ in range(9)]
        graph = {s: {0: [(1, t) for t in targets]} for s, targets in enumerate(edges)}
        reach = [set(markov.reachable(graph, [s])) for s in range(9)]
        settled = set()
        for part in components(range(9), edges.__getitem__):
            assert set(part) == {t for t in reach[part[0]] if part[0] in reach[t]}
            settled |= set(part)
            assert reach[part[0]] <= settled
        assert len(settled) == 9


WAITING = """
    kind = "process"
    state.at = "['here', 'home', 'pit']"
    start.at = "'here'"
    rules.stop = "at == 'home'"
    [moves.wait]
    cost = 0
    [moves.leap]
    when = "at == 'here'"
    random.lands = "LANDINGS"
    next.at = "lands"
"""


def test_waiting_for_free_is_no_way_to_end():
    assert ask(WAITING.replace("LANDINGS", "['home', 'here', 'here']"), "expected_cost()") == 3


def test_a_trap_makes_the_cost_infinite_and_the_chance_less_than_one():
    text = WAITING.replace("LANDINGS", "['home', 'here', 'pit']")
    assert ask(text, "(expected_cost(), P(True), P(at == 'pit'))") == (inf, Fraction(1, 2), 0)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("expected_gain(following=idle)", "go on for ever"),
        ("P(True, given=True)", "without choices"),
    ],
)
def test_questions_without_an_answer_name_the_state(expression, message):
    text = WAITING.replace("LANDINGS", "['home']") + '[strategies.idle]\nplay = "wait()"'
    with pytest.raises(PuzzleError, match=f"(?s){message}.*at = 'here'"):
        ask(text, expression)


def test_the_event_is_not_evaluated_where_the_condition_fails():
    assert ask("gamblers-ruin", "P(1 / purse > 0, given=purse > 0)") == 1


def test_bold_play_is_best_in_an_unfair_casino():
    """Dubins and Savage: from 3 of 8, bold play wins with chance p * (p + q * p)."""
    text = """
        kind = "process"
        state.purse = "range(9)"
        start.purse = 3
        [moves.bet]
        pick.stake = "range(1, min(purse, 8 - purse) + 1)"
        random.sign = [1, 1, -1, -1, -1]
        next.purse = "purse + sign * stake"
    """
    p = Fraction(2, 5)
    assert ask(text, "P(purse == 8)") == p * (p + (1 - p) * p)


def test_a_knight_returns_to_its_corner_in_168_moves():
    """A walk on a graph returns after 2 * edges / degree steps: 336 / 2."""
    text = """
        kind = "process"
        define.board = "product(range(8), repeat=2)"
        state = {at = "board", moved = "bool"}
        start = {at = [0, 0], moved = false}
        rules.stop = "moved and at == (0, 0)"
        [moves.jump]
        random.to = "[(x, y) for x, y in board if abs((x - at[0]) * (y - at[1])) == 2]"
        next = {at = "to", moved = true}
    """
    assert ask(text, "expected_cost()") == 168


@pytest.mark.parametrize("same_day", [False, True])
def test_the_birthday_model_matches_one_that_remembers_every_day(same_day):
    text = f"""
        kind = "process"
        state = {{taken = "subsets(range(9))", found = "bool"}}
        start = {{taken = "set()", found = false}}
        rules.stop = "found"
        [moves.arrive]
        random.day = "range(9)"
        next.taken = "taken | {{day}}"
        next.found = "any((day - d) % 9 in (1, 8) or ({same_day} and d == day) for d in taken)"
    """
    lumped = ask("adjacent-birthdays", "expected_cost()", days=9, same_day=same_day)
    assert lumped == ask(text, "expected_cost()")


def test_a_walk_crosses_a_cube_in_the_time_that_the_formula_gives():
    text = """
        kind = "process"
        state.corner = "range(2 ** 8)"
        start.corner = 0
        rules.stop = "corner == 255"
        moves.step = {random.axis = "range(8)", next.corner = "xor(corner, 2 ** axis)"}
    """
    assert ask(text, "expected_cost()") == sum(Fraction(2**7, comb(7, k)) for k in range(8))


def test_lifting_passes_over_primes_that_divide_a_pivot():
    pivot = prod(range(2**31 - 100, 2**31 + 1))
    assert lifting.solve([{0: pivot}], [-3], Effort()) == [Fraction(-3, pivot)]


def test_a_long_loop_meets_no_recursion_limit():
    settled = settle("gamblers-ruin", "expected_cost()", target=3000, chips=1000, bad=18)
    assert (settled.finding.value, settled.model["largest loop"]) == (1000 * 2000, 2999)
