"""The evaluator against itself with nothing remembered."""

import random
from collections import Counter

import pytest

from tests.language.support import error_of, marked
from tests.support import ask
from verifier.language import operations, remembering
from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance
from verifier.language.puzzle import read_puzzle

PUZZLE = read_puzzle("""
kind = "counting"
state = { a = "range(4)", row = "array(3, range(4))" }
define.same = "lambda pool, key, p: [q for q in pool if key(q) == key(p)]"
""")
POOLS = [
    "range(5)",
    "[3, 1, 1, 0]",
    "row",
    "{a, 2, 3}",
    "range(p)",
    "[1, True, 2, 'x']",
    "[1, abs]",
]
KEYS = [
    "q",
    "q % 3",
    "6 // q",
    "row[q]",
    "q + a",
    "q * p",
    "[q % 2, a]",
    "q > 1",
    "[abs, 1][q % 2]",
]
WANTED = ["p", "a", "6 // p", "row[p] + a", "[p, 1]", "p > a", "[1, abs][p // 3]", "sum(row) % 3"]
TESTS = ["{} == {}", "q != p and {} == {}", "{1} == {0} and 2 // (q - 1)", "3 // q and {} == {}"]
LOOPS = [
    "[q for q in {} if {}]",
    "[[q, max(row) // a] for q in {} if {}]",
    "any({1} for q in {0})",
    "all({1} for q in {0})",
    "sum({1} for q in {0})",
    "[{1} for q in {0}]",
    "[p + a * 2 for q in {} if {} for p in range(q)]",
    "[sum({1} for q in {0}) + z for z in [0, 1, 0]]",
    "[z or {{q for q in {} if {}}} for z in [0, 0]]",
    "[f(1) for f in [lambda a: a + q * (p + 1) for q in {} if {}]]",
]


def outcomes(sources, states):
    instance = Instance(PUZZLE)
    for source in sources:
        node = PUZZLE.names.resolve(PUZZLE.state["a"].place._replace(source=source), ["p"])
        for state in states:
            for p in (1, 2, True, 0, 3, abs_function(instance)):
                try:
                    yield source, repr(instance.value(node, instance.scope(state) | {"p": p}))
                except PuzzleError as error:
                    yield source, ("fails", str(error))


def abs_function(instance):
    return instance.value(PUZZLE.expression("abs"))


def test_no_value_or_error_changes(monkeypatch):
    rng, sources, passed_over = random.Random(1), [], Counter()
    for _ in range(400):
        test = rng.choice(TESTS).format(f"({rng.choice(KEYS)})", f"({rng.choice(WANTED)})")
        sources.append(rng.choice(LOOPS).format(rng.choice(POOLS), test))
    states = [(1, (1, 0, 2)), (0, (1, 0, 2)), (2, (3, 3, 1))]
    candidates = remembering.Lookup.candidates

    def watched(self, items, scope):
        found = candidates(self, items, scope)
        passed_over[found is not items and isinstance(found, list | tuple)] += 1
        return found

    monkeypatch.setattr(remembering.Lookup, "candidates", watched)
    monkeypatch.setattr(remembering, "WORTH_GROUPING", 1)
    monkeypatch.setattr(remembering, "WALKS_BEFORE_GROUPING", 0)
    remembered = list(outcomes(sources, states))
    assert passed_over[True] > 500

    monkeypatch.setattr(remembering, "equation", lambda *_: None)
    monkeypatch.setattr(remembering, "until_changed", lambda code, _: code)
    monkeypatch.setattr(remembering, "by_inputs", lambda code, _: code)
    monkeypatch.setattr(remembering, "once", lambda code: code)
    assert remembered == list(outcomes(sources, states))
    assert 0.2 < sum(outcome[0] == "fails" for _, outcome in remembered) / len(remembered) < 0.8


@pytest.mark.parametrize(
    "alike",
    [
        "len([q for q in range(200) if isqrt(q) == isqrt(p)])",
        "sum(1 for q in range(200) if isqrt(p) == isqrt(q) and q >= 0)",
        "sum(isqrt(q) == isqrt(p) for q in range(200))",
        "1 + len({q for q in range(200) if q != p and isqrt(q) == isqrt(p)})",
        "len(same(range(200), isqrt, p))",
    ],
)
def test_alike_items_are_looked_up(alike, monkeypatch):
    calls, isqrt = [], operations.FUNCTIONS["isqrt"]
    for table in (operations.FUNCTIONS, operations.OPERATIONS):
        monkeypatch.setitem(table, "isqrt", lambda n, /: calls.append(n) or isqrt(n))
    total = Instance(PUZZLE).value(PUZZLE.expression(f"sum({alike} for p in range(196))"))
    assert total == sum((2 * root + 1) ** 2 for root in range(14))
    assert len(calls) < total + 200 * 5


def test_a_steady_part_fails_only_where_it_is_reached():
    def value(source):
        return Instance(PUZZLE).value(PUZZLE.expression(source))

    assert value("[[x and 1 + 1 // z for x in [0, 0]] for z in [0]]") == ((0, 0),)
    assert marked(error_of(value, "[[x and 1 + 1 // z for x in [0, 1]] for z in [0]]")) == "1 // z"


def test_a_long_function_is_worked_out_once_for_each_argument(monkeypatch):
    calls = []
    monkeypatch.setitem(operations.OPERATIONS, "abs", lambda n, /: calls.append(n) or abs(n))
    puzzle = read_puzzle("""
        kind = "counting"
        state.x = "bool"
        define.around = '''lambda r, c: [
            (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1), (r + r, c + c), (abs(r), c)
        ]'''
    """)
    found = Instance(puzzle).value(puzzle.expression("[around(r, 0) for r in [1, True, 1, 2, 1]]"))
    assert repr(calls) == "[1, True, 2]"
    assert found[0] == found[2] == ((0, 0), (2, 0), (1, -1), (1, 1), (2, 0), (1, 0))


@pytest.mark.parametrize(("kept", "expected"), [(100, 3 * 2), (2, 4 * 3 * 2)])
def test_a_loop_is_not_repeated_for_inputs_that_it_has_met(kept, expected, monkeypatch):
    calls = []
    monkeypatch.setattr(remembering, "_INPUTS_KEPT", kept)
    monkeypatch.setitem(operations.OPERATIONS, "abs", lambda n, /: calls.append(n) or abs(n))
    source = "[sum(abs(i - t) for i in [0, 1]) + b for b in range(4) for t in range(3)]"
    found = Instance(PUZZLE).value(PUZZLE.expression(source))
    assert found == tuple(total + b for b in range(4) for total in (1, 1, 3))
    assert len(calls) == expected


def test_a_loop_that_a_rule_has_run_is_still_searched_for_numerals_in_a_claim():
    puzzle = """kind = "counting"
    state = {x = "range(6)", y = "bool"}
    rules.given = "unlisted or y"
    define.unlisted = "all(x != s for s in ['1', '2']) and y"
    """
    with pytest.raises(PuzzleError, match="a number never equals a string"):
        ask(puzzle, "P(unlisted)")


UNLIKE_A_NUMERAL = {
    "a function": "lambda v: v != '1'",
    "a dear function": "lambda v: all(v != s for s in ['1', '2'])",
    "a recursive function": "lambda v: v != '1' if v < 1 else f(v - 1)",
    "a constant in it": "lambda v: v >= 0 and 1 != '1'",
    "a part that a loop leaves alone": "lambda v: all([v] != ['1'] and i < 3 for i in [1, 2])",
}


def used_by_a_rule(function):
    text = f'kind = "counting"\nstate.x = "range(6)"\nrules.given = "f(x)"\ndefine.f = "{function}"'
    return Instance(read_puzzle(text))


@pytest.mark.parametrize("function", UNLIKE_A_NUMERAL.values(), ids=UNLIKE_A_NUMERAL)
@pytest.mark.parametrize("claim", ["f(0)", "[g(0) for g in [f]]"])
def test_what_a_rule_has_used_is_still_searched_for_numerals_in_a_claim(function, claim):
    instance = used_by_a_rule(function)
    assert instance.holds("given", (0,))
    with pytest.raises(PuzzleError, match="a number never equals a string"):
        instance.value(instance.puzzle.expression(claim), instance.scope(oracle=print))


@pytest.mark.parametrize("function", UNLIKE_A_NUMERAL.values(), ids=UNLIKE_A_NUMERAL)
def test_what_a_claim_has_used_is_not_searched_in_a_rule(function):
    instance = used_by_a_rule(function)
    instance.value(instance.puzzle.expression("len([f])"), instance.scope(oracle=print))
    assert instance.holds("given", (0,))
