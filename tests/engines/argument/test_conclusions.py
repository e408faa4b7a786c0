"""The side conditions of a conclusion, and evidence that is forged."""

from dataclasses import replace

import pytest

from tests.support import ask, question, settle
from verifier.compile.arguments import problems
from verifier.compile.rules import CompiledRules
from verifier.engines.argument import engines
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.argument import (
    Deduction,
    EveryState,
    FlawedStart,
    FlawedState,
    Inference,
)
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.values import Move
from verifier.model.arguments.conclusions import routes
from verifier.solving import EngineFault

GAME = """kind = "game"
params = {size = 7, slip = 0, ends = false}
state.pile = "range(size + 1)"
start.pile = "size"
rules.draw = "ends and pile == 0"
moves.take = {pick.k = "range(1, min(2, pile) + 1)", next.pile = "pile - k"}
strategies.thirds = {player = 1, play = "take(pile % 3)"}
strategies.ones = {player = 1, play = "take(1)"}
strategies.wild = {player = 2, play = "take(5)"}
"""
BALANCE = """[arguments.a]
following = "thirds"
invariant = "(pile % 3 == 0) == (player == 2) or pile == slip > 0"
decreasing = "pile"
"""
WALK = """kind = "strategy"
state.x = "range(9)"
start.x = 2
moves.go = {when = "x < 7", next.x = "x + 2"}
"""
EVEN = 'arguments.a.invariant = "x % 2 == 0"\n'
HUGE = 10**9


def deduced(text, expression):
    """By the evaluator and by SAT, which must agree. None if no argument settles it."""
    asked, values = question(text, expression), set()
    for engine in engines(asked) if routes(asked) else ():
        try:
            values.add(judge.check(asked, engine.solve(asked, Effort()).evidence).value)
        except Unsupported:
            values.add(None)
    (value,) = values or {None}
    return value


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("works(thirds)", True),
        ("winner()", 1),
        ("wins(2)", False),
        ("wins(2, within=9, following=thirds)", False),
        ("win_chance(1)", 1),
        ("always(pile != 5, following=thirds)", None),
        ("always(pile < 8, following=thirds)", True),
        ("always(pile < 8)", None),
        ("wins(1, within=3)", None),
        ("wins(1, after=[take(2)])", None),
        ("works(ones)", None),
        ("wins(2, following=ones)", None),
        ("wins(2, following=wild)", None),
        ("winner(following=[thirds, wild])", None),
    ],
)
def test_what_a_rule_and_its_argument_settle(expression, value):
    assert deduced(GAME + BALANCE, expression) == value
    assert value is None or ask(GAME, expression) == value


@pytest.mark.parametrize(
    ("old", "new", "expression", "value"),
    [
        ('decreasing = "pile"', "", "wins(1)", None),
        ('decreasing = "pile"', "", "wins(2)", False),
        ("ends = false", "ends = true", "wins(1)", None),
        ("ends = false", "ends = true", "wins(2)", False),
        ("ends = false", "ends = true", "winner(following=thirds)", None),
        ("rules.draw =", 'rules.stuck = "wins"\nrules.draw =', "wins(2)", None),
        ("rules.draw =", 'rules.stuck = "wins"\nrules.draw =', "wins(1)", None),
        ("rules.draw =", 'rules.stuck = "wins"\nrules.draw =', "winner()", None),
        ("rules.draw =", 'rules.stuck = "wins"\nrules.draw =', "winner(following=thirds)", 2),
        ('"ends and pile == 0"', '"pile == 0"', "always(pile > 0, following=thirds)", None),
        ("{pick.k", '{again = "k == 2", pick.k', "wins(1)", None),
        ("{pick.k", "{random.d = [0, 1], pick.k", "wins(1)", None),
        ("{pick.k", "{random.d = [0, 1], pick.k", "win_chance(2)", 0),
        ('"take(pile % 3)"', '"weighted({take(pile % 3): 1})"', "works(thirds)", None),
        ('"take(pile % 3)"', '"weighted({take(pile % 3): 1})"', "wins(1)", True),
    ],
)
def test_the_side_conditions_in_a_game(old, new, expression, value):
    assert deduced((GAME + BALANCE).replace(old, new), expression) == value
    assert value is None or ask(GAME.replace(old, new), expression) == value


def test_a_mix_inside_a_recursive_function_is_an_error_that_no_argument_passes_over():
    mix = "lambda n: weighted({take(1): 1, take(2): 1}) if n == 0 else choice(n - 1)"
    text = GAME.replace('"take(1)"', '"choice(2) if pile > 1 else take(1)"')
    text += f'define.choice = "{mix}"\narguments.a = {{following = "ones", invariant = "True"}}'
    assert ask(text, "valid(a)") is True
    assert not routes(question(text, "always(pile < 8, following=ones)"))
    with pytest.raises(PuzzleError, match="leaves its move to chance"):
        ask(text, "always(pile < 8, following=ones)")


def test_two_arguments_make_a_draw():
    both = GAME.replace("ends = false", "ends = true").replace('"take(5)"', '"take(1)"') + "".join(
        f'arguments.by_{rule} = {{following = "{rule}", invariant = "pile > 0"}}\n'
        for rule in ("ones", "wild")
    )
    assert deduced(both, "winner()") == 0
    assert deduced(both.rpartition("arguments.by_wild")[0], "winner()") is None


@pytest.mark.parametrize(
    ("rules", "value"),
    [
        ('goal = "x == 5"', False),
        ('goal = "x == 6"', None),
        ('stop = "x == 6"', None),
        ('know = "x"', None),
        ('goal = "x == 5", know = "x"', None),
    ],
)
def test_the_side_conditions_in_a_strategy(rules, value):
    text = f"{WALK}rules = {{{rules}}}\n"
    assert deduced(text + EVEN, "solvable()") is value
    assert ask(text + EVEN, "solvable()") == ask(text, "solvable()")


def test_a_small_puzzle_is_searched_and_a_huge_one_argued():
    for expression in ("works(thirds)", "always(pile <= size, following=thirds)"):
        assert not isinstance(settle(GAME + BALANCE, expression).evidence, Deduction)
        assert isinstance(settle(GAME + BALANCE, expression, size=HUGE).evidence, Deduction)
    assert ask(GAME + BALANCE, "works(thirds) and not valid(a)", size=1000, slip=4)


def rejected(expression, proof, text=GAME + BALANCE, **params):
    with pytest.raises(Rejected) as why:
        judge.check(question(text, expression, **params), proof)
    return str(why.value)


def test_forged_flaws():
    assert "no start" in rejected("valid(a)", FlawedStart((6,)))
    assert "no flaw" in rejected("valid(a)", FlawedStart((7,)))
    assert "outside" in rejected("valid(a)", FlawedState((-1,), 1))
    assert "no such player" in rejected("valid(a)", FlawedState((4,), 0))
    assert "no flaw" in rejected("valid(a)", FlawedState((6,), 1))  # the invariant is false there
    assert "no flaw" in rejected("valid(a)", FlawedState((4,), 1, Move("take", (2,))))  # not open
    assert "no flaw" in rejected("valid(a)", FlawedState((6,), 2, Move("take", (3,))))  # illegal
    drawn = WALK.replace('"x + 2"', '"x + d", adversary.d = [0, 2]') + EVEN
    assert "no flaw" in rejected("valid(a)", FlawedState((2,), 0, Move("go"), (1,)), drawn)


def test_forged_validity():
    assert "has a flaw" in rejected("valid(a)", EveryState(), slip=4)
    assert "at a start" in rejected("valid(a)", EveryState(), size=6)
    proof = settle(GAME + BALANCE, "valid(a)", size=HUGE).evidence
    rejected("valid(a)", proof, size=HUGE, slip=HUGE // 2)
    rejected("valid(a)", replace(proof, moves=proof.moves[:1]), size=HUGE)
    rejected("valid(a)", replace(proof, moves=proof.moves[::-1]), size=HUGE)
    rejected("valid(a)", replace(proof, starts=""), size=HUGE)
    assert "no start" in rejected("valid(a)", replace(proof, start=(4,)), size=HUGE)
    assert "not from one" in rejected("wins(1)", proof, size=HUGE)


def test_forged_deductions():
    def by(conclusion):
        return Deduction((Inference("a", conclusion, EveryState(), EveryState()),))

    assert judge.check(question(GAME + BALANCE, "winner()"), by("1 always wins")).value == 1
    assert "open" in rejected("wins(1)", by("1 always wins"), ends=True)
    assert "has a flaw" in rejected("wins(1)", by("1 always wins"), slip=4)
    assert "do not settle" in rejected("winner()", by("2 never wins"))
    assert "do not settle" in rejected("winner()", Deduction(()))
    rejected("works(ones)", by("1 always wins"))
    other = GAME + 'arguments.b = {invariant = "True"}\n' + BALANCE
    assert "does not cover" in rejected("wins(1)", by("1 never wins"), other)
    proof = settle(GAME + BALANCE, "wins(1)", size=HUGE).evidence
    (inference,) = proof.inferences
    rejected("wins(1)", proof, size=HUGE, ends=True)
    short = replace(inference, clearance=replace(inference.clearance, lrats=()))
    rejected("wins(1)", Deduction((short,)), size=HUGE)


@pytest.mark.parametrize(
    ("owner", "name", "fault"),
    [
        (problems, "_invariant", lambda rules, argument, player: len(rules.graph._terms) == 0),
        (problems._Compiled, "_breaks", lambda self, transition, successors: False),
        (CompiledRules, "changes", lambda self, after: {}),
    ],
)
def test_the_guard_stops_a_faulty_compiler(monkeypatch, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(EngineFault, match="and the evaluator differ"):
        settle(
            WALK.replace("range(9)", "range(10 ** 6)").replace("x < 7", "x < 999000") + EVEN,
            "valid(a)",
        )
