"""Keys that come twice, entries of 0, and the functions of tables and fractions."""

from fractions import Fraction
from itertools import permutations

import pytest

from tests.language.support import error_of, value
from tests.support import ask

# A lazy walk that stays put where it would step below 0. Times to climb each step: 4 + 8 + 12.
WALK = """
kind = "process"
state.pos = "range(4)"
start.pos = 0
rules.stop = "pos == 3"
moves.step = {{random.to = "{}", next.pos = "to"}}
[define]
steps = "{{max(pos - 1, 0): 1/4, pos: 1/2, pos + 1: 1/4}}"
even = "lambda p: {{k: 1 for k in [max(p - 1, 0), p, p, p + 1]}}"
draw = "lambda table: weighted(table)"
"""


@pytest.mark.parametrize(
    "domain",
    [
        "weighted(steps)",
        "weighted(even(pos))",
        "weighted(steps if pos else even(0))",
        "weighted([even(p) for p in range(3)][pos])",
        "weighted({p: even(p) for p in range(3)}[pos])",
        "draw(steps)",
        "next(f(even(pos)) for f in [weighted])",
    ],
)
def test_the_weights_of_one_key_add_up_wherever_the_table_is_written(domain):
    assert ask(WALK.format(domain), "expected_cost()") == 24


def test_they_do_so_in_packed_states():
    text = WALK.format("[pos + d for d in [0]]").replace('"range(4)"', '"range(3001)"')
    text = text.replace("== 3", "== 3000").replace('"to"', '"pos + up", random.up = "UP"')
    for table in ("{0: 1, 1: 1 + 0 * pos, 0: 2}", "{1: 1, 0: pos - pos + 1, 0: 1, 0: 1}"):
        assert ask(text.replace("UP", f"weighted({table})"), "expected_cost()") == 12_000


def test_two_equal_tables_keep_their_own_weights():
    text = """kind = "process"
state = {x = "range(2)", got = "range(-1, 2)"}
start.got = -1
rules.stop = "got >= 0"
define.tables = "[{0: 1, 1: 1}, {0: 1, 1: 1, 1: 1, 1: 1}]"
define.draw = "lambda t: weighted(t) if t else draw(t)"
moves.go = {random.d = "draw(tables[x])", next.got = "d"}
"""
    assert ask(text, "P(got == 1)") == (Fraction(1, 2) + Fraction(3, 4)) / 2


@pytest.mark.parametrize("source", ["{1: 2, 1: 3}[1]", "len({k % 2: k for k in range(3)})"])
def test_elsewhere_a_key_has_one_value(source):
    assert "is given both" in error_of(value, source).message
    beside_weights = WALK.format("draw(steps)")
    assert "is given both" in error_of(ask, beside_weights, source).message


@pytest.mark.parametrize(
    "keys",
    [
        'state.t = "tables([0, 1], range(3))"\nstart.t = "bag([0, 0, 1])"',
        'state.t = "[bag([0, 1]), bag([0, 0, 1])]"',
        'moves.go.pick.t = "[bag([0, 1]), bag([0, 0, 1])]"',
    ],
)
def test_weights_are_never_lost_in_a_state_or_a_pick(keys):
    text = f"""kind = "process"
define.bag = "lambda s: {{c: 1 for c in s}}"
state.x = "range(3)"
start.x = 2
rules.stop = "x < 2"
moves.go.random.d = "weighted(t)"
moves.go.next.x = "d"
{keys}
"""
    assert "comes twice" in error_of(ask, text, "P(x == 0)").message


def test_nor_in_an_answer():
    beside_weights = WALK.format("draw(steps)")
    assert "is given both" in error_of(ask, beside_weights, "[{1: 2, 1: 3}]").message


def test_a_set_of_tables_does_not_depend_on_their_order():
    for row in permutations(["tally([1])", "{1: 1, 2: 0}", "{1: 1}"]):
        assert value(f"len({{{', '.join(row)}}})") == 2


def test_a_key_may_be_given_its_value_again():
    assert value("{k % 2: 7 for k in range(5)} == {0: 7, 1: 7}")
    assert ask(WALK.format("draw(steps)"), "[even(0)[0], len(even(0))]") == (1, 2)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("tally([1, 1]) == {1: 2, 5: 0}", True),
        ("{1: 2, 5: 0} != tally([1, 1])", False),
        ("[tally([1])] in [[{0: 0, 1: 1}]]", True),
        ("tally([1]) in {{0: 0, 1: 1}}", True),
        ("tally([tally([1])])[{0: 0, 1: 1}]", 1),
        ("[tally([1])] < [{1: 1, 2: 0}]", False),
        ("tally([1]) in tables([0, 1], range(2))", True),
        ("tally([2]) in tables([0, 1], range(2))", False),
        ("tally([1, 1]) == {1: 2, 5: 1}", False),
        ("{1: 2} == {1: 2, 5: 0}", False),
        ("[keys({2: 'b', 1: 'c'}), values({2: 'b', 1: 'c'})]", ((1, 2), ("c", "b"))),
        ("[numerator(6/8), denominator(6/8), numerator(-0.5), denominator(7)]", (3, 4, -1, 1)),
        ("[round(x / 2) for x in range(-3, 4)]", (-2, -1, -1, 0, 1, 1, 2)),
        ("[round(0.125, 2), round(-0.125, 2), round(250, -2)]", (0.13, -0.13, 300)),
    ],
)
def test_value(source, expected):
    exactly = tuple(map(_decimal, expected)) if isinstance(expected, tuple) else expected
    assert value(source) == exactly


def _decimal(x):
    return Fraction(str(x)) if isinstance(x, float) else x


@pytest.mark.parametrize("engine", ["search", "sat"])
def test_a_tally_of_the_state_equals_a_table_with_zeros(engine):
    text = 'kind = "counting"\nstate.dice = "array(5, range(3))"'
    assert ask(text, "count(tally(dice) == {0: 2, 1: 0, 2: 3})", engine) == 10
    assert ask(text, "count(sorted(values(tally(dice))) == [2, 3])", engine) == 60


def test_a_tally_becomes_a_variable_of_tables():
    text = """kind = "process"
state.seen = "tables([0, 1], range(3))"
start.seen = "tally([])"
rules.stop = "sum(values(seen))"
moves.go = {random.coins = "array(2, range(2))", next.seen = "tally(coins)"}
"""
    assert ask(text, "[P(seen[0] == 0), E(len(seen))]") == (Fraction(1, 4), 2)
