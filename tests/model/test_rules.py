"""A strategy given as a rule."""

from fractions import Fraction
from math import inf

import pytest

from tests.model.puzzles import PILE, TIGER
from tests.support import ask, instance, question, settle
from verifier.kernel.evidence import Rejected
from verifier.kernel.judge import check
from verifier.language.errors import PuzzleError


@pytest.mark.parametrize(
    ("expression", "n", "value"),
    [
        ("works(thirds)", 7, True),
        ("game_length(following=thirds)", 7, 5),
        ("works(thirds)", 6, False),  # take(0) is outside the pick's domain
        ("game_length(following=thirds)", 6, 0),  # and is not counted
        ("winner(following=nothing)", 7, 2),
        ("winner(following=three)", 7, 2),
        ("winner(following=nothing)", 0, 2),  # stuck, so the rule is not read
        ("works(either)", 1, True),
        ("works(either)", 2, False),  # it may take one
        ("wins(1, following=ones)", 6, True),  # though the second player could have won
        ("winner(following=[ones, twos])", 5, 1),
        ("winner(following=[ones, twos])", 4, 2),  # one is left, and take(2) is illegal
        ("works(answer)", 9, True),
        ("wins(2, after=[take(1), take(1), take(2)], following=answer)", 8, True),
        ("margin(following=[twos, ones])", 6, 2),
        ("margin(following=either)", 2, 0),
        ("win_chance(1, following=coin)", 2, Fraction(1, 2)),
        ("win_chance(1, following=coin)", 1, Fraction(1, 2)),  # its illegal half loses
        ("reachable(following=[twos, ones])", 6, 5),
        ("always(pile % 3 < 2, following=thirds)", 4, False),
        ("reachable(pile > 3)", 7, 4),
    ],
)
def test_in_a_game(expression, n, value):
    assert ask(PILE, expression, n=n) == value


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("margin(following=twos)", r"(?s)take\(2\), which is illegal.*after the play take\(2\), "),
        ("reachable(following=nothing)", "names no move"),
        ("winner(following=coin)", "leaves its move to chance"),
        ("winner(following=[twos, either])", "one strategy for each player"),
        ("winner(following='twos')", "without quotes"),
        ("nimber(following=twos)", "is asked as"),
        ("twos == twos", "name of a strategy"),
        ("always(player == 1)", "cannot read `player`"),
        ("len(history)", "only the rule of a strategy"),
    ],
)
def test_what_is_an_error(expression, message):
    with pytest.raises(PuzzleError, match=message):
        ask(PILE, expression)


@pytest.mark.parametrize(
    "rule",
    ["open(1 - tiger)", "open(safe)", "open((lambda: safe)())", "open(at(safe))", "[peek][0]()"],
)
def test_a_rule_cannot_peek(rule):
    text = (
        f'{TIGER}cheat.play = "{rule}"\n[define]\nsafe = "1 - tiger"\npeek = "lambda: open(safe)"'
    )
    with pytest.raises(PuzzleError, match="cannot read `tiger`"):
        instance(text)


def test_a_file_s_own_name_hides_what_a_rule_knows():
    text = PILE.replace("params.n = 7", "params = {n = 7, last = [2], always = 1}")
    assert ask(text, "(always, game_length(following=[answer, either]))", n=2) == (1, 2)


def test_a_choice_within_a_set_uses_only_what_the_player_knows():
    assert ask(TIGER, "P(opened != tiger, following=any_door)") == Fraction(1, 2)


def test_the_majority_of_three_noisy_looks():
    right = Fraction(3, 4)
    assert ask(TIGER, "P(opened != tiger, following=thrice)") == right**3 + 3 * right**2 / 4


WALK = """
kind = "strategy"
params.adaptive = true
state.x = "[3, 1, 2]"
rules = {goal = "x == 1", adaptive = "adaptive"}
[moves.down]
next.x = "max(x - 1, 1)"
observe = "x"
cost = 2
[moves.drop]
when = "x == 3"
next.x = 1
[strategies]
steady.play = "down()"
bold.play = "drop()"
first.play = "down() if candidates[0]['x'] == 3 or len(candidates) == 1 else drop()"
"""


def test_in_a_strategy():
    asked = "fewest_moves(following=steady), least_cost(following=steady), works(bold)"
    assert ask(WALK, asked) == (2, 4, False)
    assert ask(WALK, "fewest_moves(following=bold)") == inf
    assert ask(WALK, "works(first)")  # the candidates come as the domain lists them
    assert ask(WALK, "solvable(within=2, following=steady)", adaptive=False)
    with pytest.raises(PuzzleError, match="cannot read `candidates`"):
        ask(WALK, "works(first)", adaptive=False)


def test_a_move_must_be_legal_in_every_state_still_possible():
    text = WALK.replace("[3, 1, 2]", "[3, 1, 2, 0]").replace("next.x = 1", "next.x = 0")
    hidden = text.replace('adaptive = "adaptive"', 'given = "x > 0"')
    assert ask(hidden, "always(x > 0), reachable()") == (True, 3)
    assert ask(hidden.replace('given = "x > 0"', 'given = "x > 0", see = "x"'), "reachable()") == 4


@pytest.mark.parametrize(
    ("puzzle", "honest", "other"),
    [
        (PILE, "wins(1)", "wins(1, following=twos)"),
        (PILE, "wins(1, following=thirds)", "wins(1, following=twos)"),
        (PILE, "wins(1, following=thirds)", "nimber()"),
        (WALK, "solvable()", "works(bold)"),
        (WALK, "works(steady)", "works(bold)"),
        (WALK, "reachable()", "works(bold)"),
        (TIGER, "P(opened != tiger, following=thrice)", "always(opened != tiger)"),
    ],
)
def test_evidence_for_one_way_of_playing_is_none_for_another(puzzle, honest, other):
    with pytest.raises(Rejected):
        check(question(puzzle, other), settle(puzzle, honest).evidence)
