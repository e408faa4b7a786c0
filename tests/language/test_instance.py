"""What the rules mean: starts, legal moves and their outcomes."""

import itertools

import pytest

from tests.language.support import error_of, marked
from tests.support import instance, question
from verifier.language import domains
from verifier.language.questions import oracle_of
from verifier.language.values import Move

NIM = """
    kind = "game"
    params.n = 3
    state.pile = "range(n + 1)"
    [moves.take]
    pick.hand = ["left", "left", "right"]
    pick.k = "range(1, pile + 1)"
    when = "hand == 'left' or k == player"
    next.pile = "pile - k"
"""


def process(**move):
    keys = "\n".join(f'{key.replace("_", ".")} = "{text}"' for key, text in move.items())
    return instance(
        f'kind = "process"\nstate = {{a = "range(3)", b = "range(3)"}}\n[moves.go]\n{keys}'
    )


def test_starts_repeat_as_their_domains_do_and_are_narrowed_by_given():
    puzzle = instance("""
        kind = "counting"
        state = {a = [1, 1, 2], b = "range(3)", c = "range(9)"}
        start.c = 7
        rules.given = "b > a"
    """)
    assert list(puzzle.starts()) == [(1, 2, 7), (1, 2, 7)]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('state.a = "range(2)"\nrules.given = "a > 5"', "no start"),
        ("state.a = []", "no start"),
        ("state.a = [1]\nstart.a = 2", "outside"),
        ("state.a = 6", "a domain is a list"),
        ('state.a = "[abs]"', "is a function"),
        ('state.a = "array(2000000, range(9))"', "too large"),
    ],
)
def test_no_start(lines, message):
    assert message in error_of(list, instance(f'kind = "counting"\n{lines}').starts()).message


def test_huge_domains_are_walked_without_being_listed():
    puzzle = instance('kind = "counting"\nstate.a = "array(2, permutations(range(52)))"')
    assert next(puzzle.starts()) == ((tuple(range(52)),) * 2,)


@pytest.mark.parametrize("block", [1, 4, 1000])
def test_combined_is_the_product(monkeypatch, block):
    monkeypatch.setattr(domains, "_BLOCK", block)
    for sizes in itertools.product(range(4), repeat=3):
        lists = [tuple(range(size)) for size in sizes]
        found = domains.combined([domains.Listed(values) for values in lists])
        assert list(found) == list(itertools.product(*lists))


def test_each_legal_move_comes_once():
    game = instance(NIM)
    legal = [Move("take", picks) for picks in [("left", 1), ("left", 2), ("right", 2)]]
    assert game.moves((2,), player=2) == legal
    every = [Move("take", picks) for picks in itertools.product(["left", "right"], range(4))]
    assert [move for move in every if game.is_legal((2,), move, player=2)] == legal


def test_moves_are_written_in_order_or_by_name():
    asked = question(NIM, "winner(after=[take('left', 1), take(k=1, hand='left')])")
    assert asked.arguments["after"] == (Move("take", ("left", 1)),) * 2


@pytest.mark.parametrize(
    ("move", "n"), [("take('left', 4)", 3), ("take('foot', 1)", 3), ("take('foot', 1)", 10**5)]
)
def test_a_move_that_cannot_exist(move, n):
    error = error_of(lambda: question(NIM, f"winner(after=[{move}])", n=n))
    assert marked(error) == move
    assert "there is no move" in error.message


def test_next_values_come_from_the_old_state():
    (outcome,) = process(next_a="b", next_b="a").outcomes((1, 2), Move("go"))
    assert (outcome.state, outcome.weight, outcome.cost, outcome.gain) == ((2, 1), 1, 1, 0)


def test_outcomes_can_stop_after_the_first_allowed_draws():
    puzzle = process(random_r="range(5)", weight="r", next_a="r")
    assert [o.draws for o in puzzle.outcomes((0, 0), Move("go"), most=2)] == [(1,), (2,)]


def test_nothing_behind_a_false_guard_is_evaluated():
    puzzle = process(random_r="[0, 2, 2]", weight="r", next_a="2 / r", gain="1 / r")
    assert [outcome.state for outcome in puzzle.outcomes((0, 2), Move("go"))] == [(1, 2), (1, 2)]
    assert process(when="a > 0", random_r="range(1 // a)").moves((0, 0)) == []


@pytest.mark.parametrize(
    ("keys", "message", "tail"),
    [
        ({"random_r": "[1, 2]", "next_a": "a + r"}, "`a` cannot be 3", "go() with r = 2"),
        ({"random_r": "[1, 0]", "random_s": "[1 / r]"}, "division by zero", "go()"),
        ({"random_r": "[]"}, "leaves chance no choice", "go()"),
        ({"weight": "0"}, "leaves chance no choice", "go()"),
        ({"weight": "-a"}, "zero or more", "go()"),
        ({"cost": "-a"}, "zero or more", "go()"),
        ({"gain": "inf"}, "finite", "go()"),
        ({"next_a": "permutations(range(20))"}, "limit", "go()"),
    ],
)
def test_a_failing_move_shows_its_state(keys, message, tail):
    error = error_of(process(**keys).outcomes, (1, 0), Move("go"))
    assert message in error.message
    assert error.context == f"in the state a = 1, b = 0, on the move {tail}"


def test_an_uncalled_function_is_never_seen_or_observed():
    puzzle = instance("""
        kind = "strategy"
        define.odd = "lambda: x % 2"
        state.x = "range(4)"
        rules.see = "(0, odd)"
        moves.look.observe = "odd"
    """)
    assert "is a function" in error_of(puzzle.rule, "see", (1,)).message
    assert "is a function" in error_of(puzzle.outcomes, (1,), Move("look")).message


def test_definitions_are_lazy_unordered_and_may_hide_functions():
    puzzle = instance("""
        kind = "counting"
        define = {max = "P + 1", P = "x * 2", broken = "1 / 0"}
        state.x = "range(3)"
        rules.given = "max == 3 or (x > 5 and broken)"
    """)
    assert list(puzzle.starts()) == [(1,)]


def test_questions_differ_by_the_names_that_they_capture():
    puzzle, asked = instance('kind = "counting"\nparams.k = 1\nstate.x = "range(3)"'), []
    node = puzzle.puzzle.expression(
        "[P(x == k), [P(x == k) for k in (2, 1, 2)], at(P(x == k), k=2)]"
    )
    puzzle.value(node, puzzle.scope(oracle=oracle_of(asked.append)))
    assert [q.arguments["event"].holds((2,)) for q in asked] == [False, True, False, True, True]
    assert len({q.identity for q in asked}) == 4


def test_a_move_may_not_be_needed_to_list_its_own_picks():
    game = instance("""
        kind = "game"
        state.n = "range(6)"
        start.n = "5"
        moves.take.pick.k = "[j for j in range(1, n + 1) if take(j) != take(1)]"
    """)
    assert "depend on that move itself" in error_of(game.moves, (5,), 1).message
