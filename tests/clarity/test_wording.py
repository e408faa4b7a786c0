"""Expressions that can be read two ways, and others that look like them."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest

from tests.clarity.support import refusal, result, value
from tests.language.support import marked
from tests.soundness.expressions import expression, ill_typed
from verifier.clarity import slips
from verifier.clarity.inference import Sorts
from verifier.clarity.wording import Wording
from verifier.language.errors import PlacedError, PuzzleError
from verifier.language.instance import Instance
from verifier.language.puzzle import read_puzzle
from verifier.language.values import Table, items, kind

DICE = """
kind = "counting"
params = {n = 2, strict = true, faces = [1, 2], sides = ["H", "T"], word = "H"}
[state]
a = "range(1, 4)"
b = "range(3)"
flag = "bool"
flips = "array(2, 'HT')"
side = ["heads", "tails"]
hand = "subsets(range(3), size=2)"
card = "product(['K', 'Q'], ['hearts'])"
[define]
two = 2
has = "lambda v: (x == v for x in hand)"
top = "lambda t: max(t)"
words = ["head", "tails"]
low = "lambda x: x == 1 or 2"
hits = "(x == 1 for x in [a, b])"
tests = "lambda xs: [x > 1 for x in xs]"
counts = "tally(flips)"
worth = "lambda c: 10 if c == 'K' else c"
same = "lambda x, y: x == y"
grow = "lambda s: s if len(s) > 2 else grow(s | {len(s) + 5})"
"""


@pytest.mark.parametrize(
    ("source", "part", "remedy"),
    [
        ("P(a == 1 or 2)", "2", "x in (1, 2)"),
        ("P(a == 1 or faces[1])", "faces[1]", "x in (1, 2)"),
        ("P((lambda x, y: a == x or y)(1, n))", "y", "x in (1, 2)"),
        ("P(a == (n or 3))", "n or 3", "x in (1, 2)"),
        ("P((a or b) == 2)", "a or b", "x in (1, 2)"),
        ("P(a and b == 2)", "a", "x == 1 and y == 2"),
        ("E(10 if has(1) else 0)", "has(1)", "`any(...)`"),
        ("P(side in ['Heads', 'edge'])", "side in ['Heads', 'edge']", "did you mean 'heads'?"),
        ("E(top(counts) + top(hand))", "max(t)", "max(values(table))"),
        ("P(a == 1 or 0)", "0", "`0 != 0`"),
        ("P(a == 1 or -1)", "-1", "x in (1, 2)"),
        ("P(a == 1 or n)", "n", "x in (1, 2)"),
        ("P(a == n or n + 1)", "n + 1", "x in (1, 2)"),
        ("P(a == 1 or two)", "two", "x in (1, 2)"),
        ("P(1 or 2 == a)", "1", "x in (1, 2)"),
        ("P(a == (1 or 2))", "1 or 2", "x in (1, 2)"),
        ("P(a or b == 2)", "a", "x in (1, 2)"),
        ("P(b or 2)", "2", "x in (1, 2)"),
        ("P(a == 1 and 2)", "2", "x == 1 and y == 2"),
        ("P(side == 'heads' or 'tails')", "'tails'", "len('tails') > 0"),
        ("E(sum(x == 1 or 2 for x in [a, b]))", "2", "x in (1, 2)"),
        ("P(low(a))", "2", "x in (1, 2)"),
        ("P(x == 1 for x in [a, b])", "(x == 1 for x in [a, b])", "`any(...)`"),
        ("P(x for x in [a, b] if x > 1)", "(x for x in [a, b] if x > 1)", "len(...) > 0"),
        ("P(flag, given=hits)", "hits", "`all(...)`"),
        ("count(flag and not tests([a, b]))", "tests([a, b])", "`any(...)`"),
        ("P([a > 1, b > 1])", "[a > 1, b > 1]", "with `and`"),
        ("E(1 if [x > 1 for x in hand] else 0)", "[x > 1 for x in hand]", "`any(...)`"),
        ("P('a > 1')", "'a > 1'", "unquoted"),
        ("P(flag | flag)", "flag | flag", "given=b"),
        ("P((a == 1) | (b == 1))", "(a == 1) | (b == 1)", "`a or b`"),
        ("E(a + b | a > 1)", "a + b | a", "E(a, given=b)"),
        ("Var(a | b == 1)", "a | b", "`(a | b)`"),
        ("P(a == 2 | 1 in hand)", "2 | 1", "given=b"),
        ("P(max(a, b) > b | sum(hand) > 1)", "b | sum(hand)", "given=b"),
        ("P(a == b & b == a)", "b & b", "write `and`"),
        ("P(any(x > a | x < b for x in hand))", "a | x", "write `or`"),
        ("P((a == 1) & b == 1)", "(a == 1) & b", "write `and`"),
        ("P(hand == [0, 1])", "hand == [0, 1]", "`{1, 2}`"),
        ("P(sorted(hand) != {0, 1})", "sorted(hand) != {0, 1}", "write `True`"),
        ("P(hand in [[0, 1], [1, 2]])", "hand in [[0, 1], [1, 2]]", "`{1, 2}`"),
        ("P(hand == faces)", "hand == faces", "`{1, 2}`"),
        ("P(flips[:2] == 'HT')", "flips[:2] == 'HT'", "list('HT')"),
        ("P(flips in ('HT', 'TH'))", "flips in ('HT', 'TH')", "list('HT')"),
        ("P(card == 'K')", "card == 'K'", "x[0]"),
        ("P(flips == 1)", "flips == 1", "with `in`"),
        ("P(a == '1')", "a == '1'", "drop the quotes"),
        ("P(any(hand) == 2)", "any(hand) == 2", "any(x == 6 for x in dice)"),
        ("P(same(hand, [0, 1]))", "x == y", "`{1, 2}`"),
        ("distribution(a) == {1 / 3}", "distribution(a) == {1 / 3}", "never equal"),
        ("P(side != 'Heads')", "side != 'Heads'", "did you mean 'heads'?"),
        ("P(side in ('heads', 'tials'))", "side in ('heads', 'tials')", "did you mean 'tails'?"),
        ("P('HH' not in flips)", "'HH' not in flips", "xs[i:i + 2] == list('HH')"),
        ("E(sum(f == 'h' for f in flips))", "f == 'h'", "did you mean 'H'?"),
        ("P(flips == list('HX'))", "flips == list('HX')", "'H', 'T'"),
        ("P(card == ('K', 'Hearts'))", "card == ('K', 'Hearts')", "did you mean 'hearts'?"),
        ("P(card[1] == 'K')", "card[1] == 'K'", "'hearts'"),
        ("E(counts['h'])", "counts['h']", "always `0`"),
        ("distribution(side)['head']", "distribution(side)['head']", "did you mean 'heads'?"),
        ("P(max(tally([a, b])) == 2)", "max(tally([a, b]))", "max(values(table))"),
        ("P(sorted(counts, reverse=True)[0] > 1)", "sorted(counts, reverse=True)", "keys(table)"),
        ("sum(distribution(a))", "sum(distribution(a))", "`E(...)`"),
    ],
)
def test_is_refused_with_its_place_and_a_remedy(source, part, remedy):
    error = refusal(DICE, source)
    assert marked(error) == part
    assert remedy in error.message


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("P(a == 1 or strict)", 1),
        ("P(a == 1 or n % 2)", Fraction(1, 3)),
        ("P(b or a == 1)", Fraction(7, 9)),
        ("E(b or n)", Fraction(5, 3)),
        ("P([x for x in hand if x == 0])", Fraction(2, 3)),
        ("P(any(hits))", Fraction(5, 9)),
        ("E((a | b))", Fraction(7, 3)),
        ("P((flag | flag))", Fraction(1, 2)),
        ("E(abs(a | b))", Fraction(7, 3)),
        ("P(5 in grow(hand) | grow(hand))", 0),
        ("P({0} <= hand | {1} <= {0, 1})", Fraction(1, 3)),
        ("P(0 < (a & 2) < 3)", Fraction(2, 3)),
        ("P(flag == 1)", Fraction(1, 2)),
        ("P(hand == {0, 1})", Fraction(1, 3)),
        ("P(flips == list('HT'))", Fraction(1, 4)),
        ("P(flips[0] in ['H', 'A', 'E'])", Fraction(1, 2)),
        ("P(side in words)", Fraction(1, 2)),
        ("P((b or a) == 2)", Fraction(4, 9)),
        ("P(b and a == 2)", Fraction(2, 9)),
        ("E(1 if [x for x in [flag] if x] else 0)", Fraction(1, 2)),
        ("P(any(a == 1 or x for x in [0, 0]))", Fraction(1, 3)),
        ("P('ead' in side)", Fraction(1, 2)),
        ("P(flips[0] + flips[1] == 'HH')", Fraction(1, 4)),
        ("P(side == word or 'X' in sides)", 0),
        ("P(side == flips[0])", 0),
        ("E(worth(a) + worth('K'))", 12),
        ("P(same(hand, {0, 1}) and same(flips, ['H', 'T']))", Fraction(1, 12)),
        ("P(max(values(counts)) == 2)", Fraction(1, 2)),
        ("P(max(keys(counts)) == 'T')", Fraction(3, 4)),
        ("E(len(counts))", Fraction(3, 2)),
        ("min(distribution(a))", 1),
    ],
)
def test_a_lookalike_has_its_value(source, expected):
    assert value(DICE, source) == expected


@pytest.mark.parametrize(
    ("key", "place"),
    [
        ('rules.stop = "(x > k for k in range(3))"', "rules.stop"),
        ('moves.go.when = "x < 2, x > 0"', "moves.go.when"),
        ("moves.go.given = \"[d > x for d in [coin == 'H']]\"", "moves.go.given"),
        ("moves.go.gain = \"coin == 'heads'\"", "moves.go.gain"),
        ('arguments.a.invariant = "x == 0 or 1"', "arguments.a.invariant"),
    ],
)
def test_the_rules_are_read_in_the_same_way(key, place):
    text = f'kind = "process"\nstate.x = "range(3)"\nmoves.go.random.coin = "\'HT\'"\n{key}'
    assert refusal(text, "reachable()").place.key == place


def test_an_unclear_claim_holds_up_no_other():
    text = DICE + '[[claims]]\nthat = "P(flag) == 1,000"\n[[claims]]\nthat = "P(flag) == 1/2"'
    assert "without commas" in refusal(text, 1).message
    assert result(text, 2).verdict == "proved"
    assert value(text, "P(flag)") == Fraction(1, 2)


NAMES = {"I": ["a", "b", "row[1]"], "B": ["flag"], "W": ["word"], "L": ["row"], "S": ["hand"]}
MIXED = """
kind = "counting"
[state]
a = "range(1, 3)"
b = [-1, 0, 2]
flag = "bool"
word = ["p", "qp"]
row = "array(3, range(3))"
hand = "subsets(range(3))"
"""


def allows(sort, found):
    """The slow, obvious meaning of a sort."""
    own = "condition" if isinstance(found, bool) else kind(found)
    # A sum or a product of conditions is taken for a number, which is all that it is used as.
    if own not in sort.kinds and not (own == "condition" and "number" in sort.kinds):
        return False
    if sort.is_true and not found:
        return False
    if own == "string":
        return sort.strings is None or found in sort.strings
    if own not in ("list", "set", "table"):
        return True
    if own == "list" and sort.parts:
        rows = zip(sort.parts, items(found))
        if len(sort.parts) != len(items(found)) or not all(allows(*row) for row in rows):
            return False
    entries = found.values() if isinstance(found, Table) and sort.entry else ()
    return all(allows(sort.entry, x) for x in entries) and all(
        allows(sort.item, x) for x in (items(found) if sort.item else ())
    )


def test_a_sort_allows_every_value_that_the_evaluator_gives():
    puzzle, checked, precise = read_puzzle(MIXED), 0, 0
    instance = Instance(puzzle)
    states = list(instance.starts())
    for seed in range(1500):
        rng = random.Random(seed)
        source = expression(rng, rng.choice("INBWLLSDTR"), NAMES, depth=3)
        node = puzzle.names.resolve(puzzle.state["a"].place._replace(source=source))
        sort = Sorts(puzzle, [node])[node]
        precise += len(sort.kinds) <= 2
        for state in rng.sample(states, 3):
            with suppress(PlacedError):
                assert allows(sort, instance.value(node, instance.scope(state))), (source, state)
                checked += 1
    assert checked > 4000 and precise > 1300


def test_no_expression_however_ill_typed_crashes_the_checks():
    puzzle, refused = read_puzzle(MIXED), 0
    strangers = ["set()", "[]", "abs", "lambda k: k", "{0: 'p'}", "inf", "tally(row)", "word", "a"]
    for seed in range(1500):
        node = puzzle.expression(f"P({ill_typed(random.Random(seed), NAMES, strangers)})")
        wording = Wording(puzzle, node)
        list(slips.in_the_wording(Instance(puzzle), wording.sorts, node))
        try:
            wording.require_clear([node])
        except PuzzleError:
            refused += 1
    assert 50 < refused < 750


@pytest.mark.parametrize(
    "keys",
    [
        'moves.call = {pick.guess = ["head", "tail"], next.won = "guess == side"}',
        """rules.see = "side"
moves.call.pick.guess = ["heads", "tails"]
strategies.s.play = "call('heads') if seen == 'head' else call('tails')"
""",
    ],
)
def test_a_misspelling_in_another_domain_or_in_a_rule(keys):
    text = f'kind = "process"\nstate = {{side = ["heads", "tails"], won = "bool"}}\n{keys}'
    assert "did you mean 'heads'?" in refusal(text, "P(won)").message
