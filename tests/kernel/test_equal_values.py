"""Values that are equal and yet differ: True and 1, and a tally and a table, since only the tally
gives 0 for a missing key. No cache and no evidence may put one for the other."""

import math

import pytest

from tests.support import ask, question, read, written
from verifier.engines.argument.refuting import Refuting
from verifier.engines.engine import Effort
from verifier.engines.packed import solving
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.argument import Deduction, EveryState, FlawedState, Inference
from verifier.kernel.proofs.bounds import Valuations
from verifier.kernel.proofs.counting import Witness
from verifier.kernel.proofs.quotient import Indifference, Quotient
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.values import Move, Table
from verifier.solving import Unsettled

TALLIES, TABLES = "[tally([1]), tally([2])]", "[{1: 1}, {2: 1}]"
DIE = 'kind = "counting"\nparams.pool = [0]\nstate.x = "range(1, 3)"'
ONE = Table({1: 1})


def two_steps(gain="0", keys="", more="", invariant="n >= 0"):
    return f"""kind = "process"
        state.n = "range(3)"
        state.k = "range(1, 3)"
        {more}
        start.n = 0
        rules.stop = "n == 2"
        moves.go = {{next.n = "n + 1", gain = "{gain}"{keys and ", " + keys}}}
        arguments.a.invariant = "{invariant}"
    """


def test_a_set_is_walked_by_its_own_members():
    assert list(map(type, ask(DIE, "[max({1}), max({True}), max({1})]"))) == [int, bool, int]
    assert ask(DIE, "min({tally([7])})[2]") == 0
    with pytest.raises(PuzzleError, match="no key 2"):
        ask(DIE, "min({{7: 1}})[2]")


@pytest.mark.parametrize(
    "asking",
    ["P(t[x] == 1)", "[P(row[0][x] == 1) for row in [[t]]][0]", "at(P(pool[0][x] == 1), pool=[t])"],
)
def test_a_question_about_a_tally_is_not_one_about_an_equal_table(asking):
    assert ask(DIE, f"[2 * {asking} for t in [tally([1])]]") == (1,)
    with pytest.raises(PuzzleError, match="no key 2"):
        ask(DIE, f"[{asking} for t in [tally([1]), {{1: 1}}]]")


@pytest.mark.parametrize(
    ("domain", "state", "reading"),
    [
        (TALLIES, ONE, "t"),
        (f"array(1, {TALLIES})", (ONE,), "t[0]"),
        (f"tables([0], {TALLIES})", Table({0: ONE}), "t[0]"),
        (f"permutations({TALLIES}, size=1)", (ONE,), "t[0]"),
        (f"subsets({TALLIES}, size=1)", frozenset([ONE]), "min(t)"),
    ],
)
def test_evidence_cannot_make_a_flaw_by_naming_a_table_for_a_tally(domain, state, reading):
    asked = question(two_steps(f"{reading}[k]", more=f'state.t = "{domain}"'), "valid(a)")
    assert judge.check(asked, EveryState()).value is True
    with pytest.raises(Rejected, match="no flaw"):
        judge.check(asked, FlawedState((0, 2, state)))


@pytest.mark.parametrize(
    ("key", "move", "draws"), [("pick", Move("go", (ONE,)), None), ("random", Move("go"), (ONE,))]
)
def test_nor_by_picking_or_drawing_one(key, move, draws):
    asked = question(two_steps("t[k]", f'{key}.t = "{TALLIES}"'), "valid(a)")
    with pytest.raises(Rejected, match="no flaw"):
        judge.check(asked, FlawedState((0, 2), 0, move, draws))


def test_a_state_that_holds_a_tally_survives_a_certificate():
    asked = question(f'kind = "counting"\nstate.t = "{TALLIES}"', "possible(t[2] == 0)")
    witness = Witness(next(asked.instance.starts()))
    assert judge.check(asked, read(asked, written(witness))).value is True


def test_a_move_cannot_lead_to_a_state_that_induction_never_tries():
    text = two_steps(
        keys='next.t = "tally([1])"',
        more='state.t = "tables([1], [1])"',
        invariant="n == 0 or (n == 1 and t[5] == 0)",
    )
    forged = Deduction((Inference("a", "always", EveryState(), EveryState()),))
    with pytest.raises(Rejected, match="has a flaw"):  # play does reach n = 2
        judge.check(question(text, "always(n < 2)"), forged)


@pytest.mark.parametrize(
    "parts",
    [
        {"gain": f"{TALLIES}[n % 2][k] + {TABLES}[n % 2][k]"},
        {"gain": f"{TABLES}[t[2]][k]", "more": f'state.t = "{TALLIES}"'},
        {"gain": "t[k]", "keys": 'random.t = "[tally([1]), {1: 1}]"'},
        {"gain": "sum(t[k] for t in [{tally([1])}, {{1: 1}}][n % 2])"},
        {"gain": "[{0: tally([1])}, {0: {1: 1}}][n % 2][0][k]"},
        {
            "more": f'state.t = "{TABLES}"',
            "keys": 'next.t = "tally([1])"',
            "invariant": "n == 0 or t[k] >= 0",
        },
    ],
)
def test_no_formula_is_written_that_could_confuse_the_two(parts):
    """In each, a plain table lacks the key k in some state, so the argument is not valid."""
    asked = question(two_steps(**parts), "valid(a)")
    with pytest.raises(Rejected, match="has a flaw"):
        judge.check(asked, EveryState())
    with pytest.raises(Unsupported, match="a tally and an equal table"):
        Refuting(asked.instance, Effort()).validity(asked.arguments["argument"])


def test_nor_one_for_a_symmetry():
    asked = question(two_steps(f"{TALLIES}[n % 2][k] + {TABLES}[n % 2][k]"), "expected_gain()")
    swap = Quotient((1, 2), False, ((False,), (True,)), (Indifference((), ""),) * 2, Valuations(()))
    with pytest.raises(Rejected, match="a tally and an equal table"):
        judge.check(asked, swap)


def test_a_tally_may_still_be_compared_with_a_table_in_an_argument():
    asked = question(two_steps("tally([n, k]) == {1: 2}"), "valid(a)")
    proof = Refuting(asked.instance, Effort()).validity(asked.arguments["argument"])
    assert judge.check(asked, proof).value is True


def rarely(reading):
    """It is read in so few states that the guard's sample has none of them."""
    return f"({reading}) if x[:8] == [1, 0, 3, 2, 2, 0, 1, 3] else 0"


DICE = 'kind = "counting"\nstate = {x = "array(12, range(4))", k = "range(1, 3)", n = "range(2)"}'
WIDE = "(tally(x) if n == {} else {{v: sum(y == v for y in x) for v in range(4)}})[k + 2]"
MIXED = [
    f"{TALLIES}[n][k] + {TABLES}[n][k]",
    "min([{tally([1])}, {{1: 1}}][n])[k]",
    "[{0: tally([1])}, {0: {1: 1}}][n][0][k]",
    "(tally([1]) if sum(x) > 20 else {1: 2})[k] + {1: 1}[1 + (sum(x) > 20)]",
    WIDE.format(0),
    WIDE.format(1),
]


@pytest.mark.parametrize("reading", MIXED)
def test_a_count_does_not_read_a_missing_key_as_zero(reading):
    with pytest.raises((PuzzleError, Unsettled), match=r"no key|a tally"):
        ask(DICE, f"E({rarely(reading)})")


@pytest.mark.parametrize("reading", MIXED)
def test_nor_do_packed_states(reading):
    text = f"""kind = "process"
        state = {{m = "range(60000)", n = "range(2)", k = "range(1, 3)"}}
        start = {{n = 0, k = 1}}
        define.x = "[m // 4**i % 4 for i in range(8)]"
        rules.stop = "m % 3 == 2"
        [moves.go]
        random = {{a = [0, 1], b = [1, 2]}}
        next = {{m = "m + 1", n = "a", k = "b"}}
        gain = "({reading}) if m == 58321 else 0"
    """
    with pytest.raises((PuzzleError, Unsupported), match=r"no key|a tally"):
        solving.solve(question(text, "expected_gain()"), Effort())


@pytest.mark.parametrize(
    "holder", ["{tally([k]) for k in range(16) if k == 0 or m // 2**k % 2}", "{tally([0]): m}"]
)
def test_nor_where_the_tally_is_a_member_or_a_key_of_an_unlisted_term(holder):
    """At m = 321 the plain table is {0: 1}, which equals the tally and lacks the key 1."""
    reading = f"({{k: m - 320 for k in range(n)}} if n else min({holder} if m else 0))[1]"
    text = f"""kind = "process"
        state = {{n = "range(2)", m = "range(10**6)", unused = "tables([0], [0])"}}
        start.m = 0
        rules.stop = "m == 999"
        [moves.go]
        random.a = "range(1, 1000)"
        next.m = "999 if m else a"
        gain = "{reading} if m == 321 else 0"
    """
    with pytest.raises((PuzzleError, Unsupported), match=r"no key|a tally"):
        solving.solve(question(text, "expected_gain()"), Effort())


def test_one_question_does_not_lend_its_tally_to_the_next():
    text = """kind = "process"
        state.m = "range(6000)"
        moves.go = {when = "m < 1000", random.b = "range(1, 99)", next.m = "m + b"}
    """
    asking = "[always(t[1 + (m == 832)] >= 0) for t in [tally([1]), {1: 1}]]"
    with pytest.raises((PuzzleError, Unsettled), match=r"no key|a tally"):
        ask(text, asking)


@pytest.mark.parametrize(
    "event",
    [
        "tally(x) == {0: 5, 1: 7}",
        "tally(x) in [{0: 5, 1: 7}, {4: 12}]",
        "tally(x) == {v: 5 + 2 * v for v in range(2)} and {1: 1, 2: 1}[k]",
    ],
)
def test_a_tally_may_still_be_compared_with_a_table_in_a_count(event):
    assert ask(DICE, f"count({event})") == 4 * math.comb(12, 5)


def test_or_stand_beside_a_variable_over_tables():
    text = 'kind = "counting"\nstate = {t = "tables(range(30), [0, 1])", k = "range(1, 3)"}'
    assert ask(text, "count(t[k] and [tally([1]), tally([2, 2])][k - 1][2] == 2)") == 2**29
