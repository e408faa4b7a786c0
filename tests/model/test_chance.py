"""Dice, extra turns, hidden state, and numbers known by bounds."""

from dataclasses import replace
from fractions import Fraction

import pytest

import verifier
from tests.model.puzzles import COIN, DUEL, HANDS, PILE, TIGER
from tests.support import ask, instance, question, settle
from verifier.compile.game import forms
from verifier.engines import play, tuning
from verifier.kernel.evidence import Rejected
from verifier.kernel.judge import check
from verifier.kernel.proofs.bounds import Valuation, Valuations
from verifier.kernel.proofs.game import InForm, Replies
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.values import Between, Move, Table
from verifier.model.literal import Literal


def test_a_duel_with_a_loop_and_an_extra_turn():
    # p = 1/6 + p/6 + 4/6 (1 - p)
    assert ask(DUEL, "win_chance(1), win_chance(2)") == (Fraction(5, 9), Fraction(4, 9))


def test_extra_turns_without_chance():
    text = PILE.replace('gain = "k"', 'gain = "k"\nagain = "k == 2"')
    # Whoever takes the last two must move again, and is stuck.
    assert ask(text, "winner(), winning_moves()", n=2) == (2, frozenset())
    assert ask(text, "winning_moves(), game_length(), margin()", n=3) == (
        {Move("take", (1,)), Move("take", (2,))},
        2,
        3,
    )


@pytest.mark.parametrize(
    ("puzzle", "expression", "message"),
    [
        (DUEL, "winner()", "win_chance"),
        (HANDS, "wins(1)", "win_chance"),
        (DUEL, "margin(after=[roll()])", "no single position"),
        (PILE.replace('start.pile = "n"', ""), "winner()", "`pile` is not fixed"),
        (PILE.replace('gain = "k"', 'again = "k == 2"'), "nimber()", "no nimber"),
        (DUEL.replace("face == 6", "False"), "margin()", "go on for ever"),
        (HANDS, "margin(following=loose)", "names several"),
        (HANDS.replace('"not over"', '"not over and hand != first"'), "margin()", "cannot tell"),
        (TIGER.replace("[moves.open]", '[moves.open]\nwhen = "door != tiger"'), "P(True)", "tell"),
        (TIGER, "E(opened)", "without choices"),
        (TIGER, "E(opened, following=any_door)", "names several"),
        (COIN.replace("1 - p", "-p"), "P(heads)", "below 0"),
        (COIN, "[x for x in weighted({1: 2})]", "only drawn from"),
        (COIN, "weighted({1: 0})", "above 0"),
    ],
)
def test_what_is_an_error(puzzle, expression, message):
    with pytest.raises(PuzzleError, match=message):
        ask(puzzle, expression)


@pytest.mark.parametrize("key", ['random.d = "[0]"', "weight = 1", "again = false", "see"])
def test_no_arena_ignores_a_key_that_it_does_not_know(key):
    text = PILE.replace('gain = "k"', key).replace("\nsee\n", "\n")
    text = text.replace("[moves", 'rules.see = "pile"\n' * (key == "see") + "[moves")
    game = instance(text.partition("[strategies]")[0])
    with pytest.raises(Unsupported):
        Literal(game)
    for form in forms.FORMS:
        with pytest.raises(Unsupported):
            forms.arena(game, form, (7,), 1, None)
        with pytest.raises(Rejected, match="another sort"):
            check(question(game.puzzle.text, "margin()"), InForm(form, Replies(1, ())))


def test_the_final_state_and_the_total_cost_of_a_geometric_wait():
    third = Fraction(1, 3)
    assert ask(COIN, "distribution(n)", p=third) == {1: third, 2: third * 2 / 3, 3: Fraction(4, 9)}
    assert ask(COIN, "E(n), Var(n), cost_variance()") == (
        Fraction(7, 4),
        Fraction(11, 16),
        Fraction(11, 16),
    )
    assert ask(COIN, "E(n, given=heads)") == Fraction(11, 7)
    for_ever = COIN.replace('"n + 1"', "0")
    assert ask(for_ever, "cost_variance()", p=third) == (1 - third) / third**2


def test_a_weighted_start():
    text = 'kind = "counting"\nstate.coins = "array(3, weighted({1: 0.6, 0: 0.4}))"\n'
    assert ask(text, "P(sum(coins) == 2)") == 3 * Fraction(3, 5) ** 2 * Fraction(2, 5)
    with pytest.raises(PuzzleError, match="no count"):
        ask(text, "count()")
    skewed = TIGER.replace('tiger = "range(2)"', 'tiger = "weighted({0: 1, 1: 4})"')
    assert ask(skewed, "P(opened != tiger, following=any_door)") == Fraction(1, 5)


HEAVY = "weighted({1: 10**20, 2: 1, 3: 0})"


def test_a_heavy_weight_is_one_pick():
    text = f"""
        kind = "game"
        state.pile = "range(8)"
        start.pile = 7
        moves.take = {{ pick.k = "{HEAVY}", when = "k <= pile", next.pile = "pile - k" }}
    """
    # Taking one or two, a pile's nimber is its remainder by 3.
    assert ask(text, "nimber(), winning_moves()") == (1, {Move("take", (1,))})
    game = instance(text)
    assert next(iter(game.domain(game.puzzle.moves["take"].picks["k"]))) == 1


def test_a_heavy_weight_is_one_choice_of_the_adversary():
    text = f"""
        kind = "strategy"
        state.x = "range(4)"
        start.x = 0
        rules.stop = "x == 3"
        moves.go = {{ adversary.d = "{HEAVY}", next.x = "min(3, x + d)" }}
    """
    crawls = Fraction(10**20, 10**20 + 1) ** 2
    assert ask(text, "fewest_moves(), reachable()") == (3, 4)
    assert ask(text, "finish_chances([go(), go(), go()])") == (0, 0, 1 - crawls, crawls)


def test_the_mix_for_uneven_stakes():
    """Each hand is shown in proportion to the stake between the other two."""
    evidence = settle(HANDS, "margin()", stakes=2).evidence
    quarter = Fraction(1, 4)
    assert dict(evidence.first[0][1]) == {
        Move("show", (0,)): quarter,
        Move("show", (1,)): 2 * quarter,
        Move("show", (2,)): quarter,
    }
    assert ask(HANDS, "margin(), margin(following=even)", stakes=2) == (0, Fraction(-1, 3))
    assert ask(HANDS, "margin(following=rock), margin(following=[even, rock])") == (1, 0)


def test_a_forged_mix_shows_no_more_than_it_secures():
    asked, honest = question(HANDS, "margin()"), settle(HANDS, "margin()").evidence
    ((past, _),) = honest.first

    def with_mix(weights):
        mix = Table({Move("show", (hand,)): weight for hand, weight in weights.items()})
        return check(asked, replace(honest, first=((past, mix),))).value

    assert with_mix({0: 1, 1: 1}) == Between(Fraction(-1, 2), 0)
    for weights in ({0: 2, 1: -1}, {0: 0}, {3: 1}, {0: 0.5, 1: 0.5}):
        with pytest.raises(Rejected):
            with_mix(weights)
    with pytest.raises(Rejected):
        check(asked, replace(honest, second=()))


def test_forged_bounds_on_a_loop_are_rejected():
    asked = question(DUEL, "win_chance(1)")
    ((honest,),) = (settle(DUEL, "win_chance(1)").evidence.graphs,)

    def shifted(by):
        return tuple(promise._replace(bound=promise.bound + by) for promise in honest.lower)

    step = Fraction(1, 100)
    bounds = check(asked, Valuations((Valuation(shifted(-step), shifted(step)),))).value
    assert bounds == Between(Fraction(5, 9) - step, Fraction(5, 9) + step)
    for lower, upper in ((step, step), (-step, -step)):
        with pytest.raises(Rejected, match="more than the moves"):
            check(asked, Valuations((Valuation(shifted(lower), shifted(upper)),)))


def test_beliefs_that_never_run_out_give_bounds(tmp_path):
    """Listening for ever finds the safe door almost surely, but no strategy reaches 1."""
    claims = ["round(P(opened != tiger), 6) == 1", "P(opened != tiger) < 0.9"]
    text = TIGER + "".join(f'[[claims]]\nthat = "{claim}"\n' for claim in claims)
    rounded, low = verifier.prove(text, certificates=tmp_path)
    assert (rounded.verdict, low.verdict) == ("proved", "refuted")
    assert isinstance(rounded.facts[0].value, Between)
    assert verifier.check(rounded.certificate).verdict == "proved"


def test_bounds_are_never_given_as_the_value():
    answer = verifier.ask(TIGER, "P(opened != tiger)", time_limit=2)
    assert not answer.known
    assert answer.bounds is None or answer.bounds[0] < answer.bounds[1] == 1


def test_a_part_of_a_graph_brackets_the_whole(monkeypatch):
    monkeypatch.setattr(tuning, "FIRST_PART", 2)
    monkeypatch.setattr(tuning, "PART_GROWTH", 2)
    asked, seen = question(TIGER, "P(opened != tiger, following=thrice)"), []
    effort = play.Effort(progress=lambda evidence: seen.append(check(asked, evidence).value))
    assert check(asked, play.solve(asked, effort).evidence).value == Fraction(27, 32)
    assert len(seen) > 1
    assert all(low <= Fraction(27, 32) <= high for low, high in seen)
