"""Each clause of what makes an argument valid, by the evaluator and by SAT, and how it is told."""

from contextlib import suppress

import pytest

from tests.shell import verifier
from tests.support import ask, question, settle
from verifier.engines.argument.refuting import Refuting
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.language.errors import PuzzleError, Unsupported
from verifier.report.explain.argument import explain
from verifier.solving import Solver

COUNTER = """kind = "{kind}"
state.x = "range({size})"
start.x = 4
moves.go = {{{move}}}
{more}
[arguments.a]
invariant = "{invariant}"
{argued}
"""
DOWN = 'when = "x >= 2", next.x = "x - 2"'
TAKE = 'pick.k = "range(2, x + 1, 2)", next.x = "x - k"'
FOLLOWING = 'following = "r"'


def counter(move=DOWN, kind="process", invariant="x % 2 == 0", more="", argued="", size=10):
    return COUNTER.format(**locals())


def rule(play):
    return {"move": TAKE, "more": f'strategies.r.play = "{play}"', "argued": FOLLOWING}


CASES = [
    ({}, True),
    ({"invariant": "x % 2 == 1"}, False),
    ({"invariant": "x == 4"}, False),
    ({"invariant": "x in (0, 2, 4, 7)"}, False),  # though 7 is never reached
    ({"invariant": "x % 2 == 0 and 1 // (x != 3)"}, True),
    ({"invariant": "x % 2 == 0 and 1 // (x != 0)"}, False),
    ({"invariant": "x in (2, 4)", "more": 'rules.stop = "x == 2"'}, True),
    ({"invariant": "x == 4", "more": 'rules.stop = "x == 2"'}, False),
    ({"invariant": "x in (2, 4)", "kind": "strategy", "more": 'rules.fail = "x == 2"'}, False),
    ({"kind": "strategy", "more": 'rules.fail = "1 / 0 == x"'}, True),
    ({"kind": "strategy", "more": 'rules.goal = "1 // (x - 8) == 1"'}, False),
    ({"invariant": "x == 4", "kind": "game", "more": 'rules.lose = "x == 2"'}, True),
    ({"move": 'next.x = "x - 2"'}, False),
    ({"move": DOWN + ', cost = "6 - x"'}, False),
    ({"move": DOWN + ', random.d = "range(x - 2)"'}, False),
    ({"move": DOWN + ', random.d = "range(x)", random.e = "range(d)"'}, False),
    ({"move": DOWN + ', random.d = "range(x)", weight = "d"'}, True),
    ({"argued": 'decreasing = "x"'}, True),
    ({"argued": 'decreasing = "x - 1"'}, False),
    ({"argued": 'decreasing = "x // 4"'}, False),
    ({"argued": 'decreasing = "x - 1"', "more": 'rules.stop = "x == 0"'}, True),
    (rule("go(x)"), True),  # it is not read where no move is legal
    (rule("go(4)"), False),
    (rule("{go(k) for k in (2, 4) if k < x}"), False),
    (rule("[go(x)]"), False),
    (rule("weighted({go(x): 1, go(1): x % 2})"), True),
    (rule("weighted({go(x): 1, go(1): x // 8})"), False),
]


@pytest.mark.parametrize(("keys", "is_valid"), CASES)
def test_the_definition(keys, is_valid):
    assert settle(counter(**keys), "valid(a)").finding[:2] == (is_valid, "rules")
    asked = question(counter(**keys, size=10**6), "valid(a)")
    proof = Refuting(asked.instance, Effort()).validity(asked.arguments["argument"])
    assert judge.check(asked, proof)[:2] == (is_valid, "compiled" if is_valid else "rules")


FUNCTION = 'define.f = "lambda k: k"'
RARELY_WRONG = [
    {"move": TAKE, "invariant": "x % 2 == 0 or (x == 77 and all(k < x for k in go(2)))"},
    rule("weighted({go(x): inf if x == 78 else 1})"),
    rule("weighted({go(x): 1}) if go(2) in weighted({go(2): x - 77}) else go(x)"),
    {"move": DOWN + ', observe = "[f] if x == 78 else 0"', "more": FUNCTION},
    {"move": DOWN + ', observe = "{1: [x, f]}"', "more": FUNCTION},
    {"move": DOWN + ', gain = "({1: 1} if x == 78 else tally([1]))[2]"'},
    {"move": DOWN + ', gain = "([{1: 1}] if x == 78 else [tally([1])])[0][2]"'},
    {"more": FUNCTION + '\nrules.see = "[f] if x == 78 else []"'},
]


@pytest.mark.parametrize("keys", RARELY_WRONG)
def test_the_compiler_finds_a_rare_flaw_or_declines(keys):
    assert settle(counter(**keys, size=100), "valid(a)").finding.value is False
    asked = question(counter(**keys, size=10**6), "valid(a)")
    with suppress(Unsupported):
        proof = Refuting(asked.instance, Effort()).validity(asked.arguments["argument"])
        assert judge.check(asked, proof).value is False


def test_the_starts_may_be_too_many_to_list():
    text = counter(size=10**15).replace("start.x = 4", 'rules.given = "x > 10 ** 12 and GIVEN"')
    assert ask(text.replace("GIVEN", "x % 4 == 0"), "valid(a)")
    assert not ask(text.replace("GIVEN", "(x % 4 == 0 or x == 10 ** 14 + 1)"), "valid(a)")
    with pytest.raises(PuzzleError, match="no start"):
        ask(text.replace("GIVEN", "x < 5"), "valid(a)")


def test_the_evaluator_takes_a_larger_space_where_its_level_is_required():
    asked = question(counter(size=30_000), "valid(a)")
    assert Solver().settle(asked).finding.trust == "compiled"
    assert Solver(require="rules").settle(asked).finding[:2] == (True, "rules")


def told(**keys):
    asked = question(counter(**keys), "valid(a)")
    return str(explain(asked, Solver().settle(asked).evidence, False, False))


def test_a_flaw_is_told_with_its_state_move_and_part():
    words = told(invariant="x < 9 and all(x != bad for bad in (5, 0, 7, 3, 1))")
    for part in ("state x = 2", "go() leads to x = 0", "`x != bad` is false, for bad = 0"):
        assert part in words
    assert "That state is reachable, from x = 4" in words
    assert "Play never reaches" in told(invariant="x in (0, 2, 4, 7)")
    upwards = 'when = "x < 10 ** 6", next.x = "x + 2"'
    assert "not known to be reachable" in told(move=upwards, size=10**7, invariant="x != 999999")
    assert "outside `range(10)`" in told(move='next.x = "x - 2"')
    assert "names go(4), which is illegal" in told(**rule("go(4)"), invariant="x in (0, 2, 4)")
    assert "from 1 to 1" in told(argued='decreasing = "1"')


def test_export_writes_a_formula_for_the_starts_and_one_for_the_moves(tmp_path):
    (tmp_path / "counter.toml").write_text(counter())
    done = verifier("export", "counter.toml", "valid(a)", "--out", "out", cwd=tmp_path)
    assert [name[-6:] for name in done.stdout.split()] == ["-1.cnf", "1.lrat", "-2.cnf", "2.lrat"]
