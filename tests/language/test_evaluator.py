import random
from collections import Counter
from fractions import Fraction
from math import factorial, inf

import pytest

from tests.language.support import error_of, marked, value
from tests.soundness import python
from tests.soundness.expressions import expression
from verifier.language.errors import PlacedError, PuzzleError
from verifier.language.instance import Instance
from verifier.language.puzzle import read_puzzle
from verifier.language.values import brief, show

NAMES = {"I": ["a", "b", "row[1]"], "B": ["flag"], "W": ["word"], "L": ["row"], "S": ["hand"]}


def test_agrees_with_python_on_random_expressions():
    variables = "a", "b", "flag", "word", "row", "hand"
    puzzle = read_puzzle('kind = "counting"\n' + "".join(f"state.{v} = [0]\n" for v in variables))
    instance, seen = Instance(puzzle), Counter()
    for seed in range(2500):
        rng = random.Random(seed)
        source = expression(rng, rng.choice("IIINNBBBWLLSTR"), NAMES, depth=3, risk=0.15)
        node = puzzle.names.resolve(puzzle.state["a"].place._replace(source=source))
        for _ in range(3):
            numbers = [rng.randint(-2, 4) for _ in range(7)]
            state = (*numbers[:2], rng.random() < 0.5, rng.choice(["p", "qp", ""]))
            state += tuple(numbers[2:5]), frozenset(numbers[rng.randint(4, 7) :])
            try:
                expected = python.evaluate(source, dict(zip(variables, state)))
            except python.NoAnswer:
                with pytest.raises(PuzzleError):
                    instance.value(node, instance.scope(state))
                seen["errors"] += 1
            else:
                found = instance.value(node, instance.scope(state))
                assert found == expected == value(show(found)), (source, state)
                seen["values"] += 1
    assert seen["errors"] > 300 and seen["values"] > 5000


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("0.1 + 0.2 == 0.3", True),
        ("1e-30 * 10 ** 30", 1),
        ("0.12345678901234567890123", Fraction(12345678901234567890123, 10**23)),
        ("[5, 6, 7][4 / 2]", 7),
        ("[1, 2] == (1, 2) == range(1, 3)", True),
        ("[round(1/2), round(3/2), round(2.675, 2), round(25, -1)]", (1, 2, Fraction(67, 25), 30)),
        ("list({{2}, {1, 3}, {1}})", ({1}, {1, 3}, {2})),
        ("list({[2, 1], [1, 9]})", ((1, 9), (2, 1))),
        ("{1} < {2} or {2} < {1}", False),
        ("(inf + 1, 1 / inf, -inf * 2, inf > 10 ** 400, inf + 10 ** 400)", (inf, 0, -inf, 1, inf)),
        ("len(permutations(range(52)))", factorial(52)),
        ("range(52) in permutations(range(52))", True),
        ("permutations(range(52)) == []", False),
        ("len(permutations([1, 1, 2], size=2))", 6),
        ("[1, 1] in permutations([1, 2, 2], size=2)", False),
        ("[p for p in array(2, bool) if any(p)]", ((0, 1), (1, 0), (1, 1))),
        ("any(1 / (2 - k) > 0 for k in range(3))", True),
        ("put([1, 2, 3], -1, 9)", (1, 2, 9)),
        ("int('101', 2) + int('-7') + int(-7/2)", -5),
        ("[f(0) for f in [lambda _: k for k in range(3)]]", (0, 1, 2)),
        ("[n for n in range(n)]", (0, 1, 2)),
        ("(lambda a, b: a - b)(b=1, a=5)", 4),
        ("(lambda from, pass: from - pass)(5, 1)", 4),
        ("at(n + at(n, n=n * 2), n=5)", 15),
        ("1 +  # a comment (\n 2", 3),
        ("1 +\r0.5", Fraction(3, 2)),
        ("10²³ == 10 ** 23 and 2⁻¹ == 0.5", True),
        ("2 × 3 − 1 ≥ 5 ≠ 4 and ‘≤’ == '≤'", True),
    ],
)
def test_value(source, expected):
    assert value(source) == expected


@pytest.mark.parametrize(
    ("source", "part", "message"),
    [
        ("1 + 4 ** (1/2)", "4 ** (1/2)", "fractional exponent"),
        ("1 + (inf - inf)", "inf - inf", "no value"),
        ("0 * inf", "0 * inf", "no value"),
        ("n ^ 2 == 9", "n ^ 2", "`a ** b` for a power, or `xor(a, b)`"),
        ("[1, 2][n - 4]", "[1, 2][n - 4]", "below zero"),
        ("[1, 2][:n - 4]", "n - 4", "below zero"),
        ("put([1], -2, 0)", "put([1], -2, 0)", "below zero"),
        ("[1 // k for k in range(2)]", "1 // k", "division by zero"),
        ("{1: 2}[n]", "{1: 2}[n]", "no key 3"),
        ("subsets([1, 1])", "subsets([1, 1])", "distinct"),
        ("[a for a, b in [[1]]]", "[[1]]", "cannot unpack"),
        ("[1] | {1}", "[1] | {1}", "convert one"),
        ("max([])", "max([])", "default="),
        ("abs == 1", "abs == 1", "is a function"),
        ("abs in {1}", "abs in {1}", "is a function"),
        ("len({(1, abs)})", "{(1, abs)}", "is a function"),
        ("n(2)", "n(2)", "not a function"),
        ("(lambda f: f(f))(lambda f: f(f))", "(lambda f: f(f))(lambda f: f(f))", "call itself"),
        ("at(1, n='a')", "at(1, n='a')", "is a number"),
    ],
)
def test_failure(source, part, message):
    error = error_of(value, source)
    assert marked(error) == part
    assert message in error.message


def test_ill_typed_operations_raise_nothing_but_puzzle_errors():
    from verifier.language.operations import FUNCTIONS

    samples = "0; -1; 2; True; 1/2; inf; 'a'; []; [1, 'a']; [[1], {2}]; {1}; {1: 2}; abs; bool"
    samples = [f"({s})" for s in (samples + "; permutations(range(30)); 10 ** 30").split("; ")]
    symbols = [
        "+",
        "-",
        "*",
        "/",
        "//",
        "%",
        "**",
        "<<",
        ">>",
        "|",
        "&",
        "^",
        "==",
        "<",
        "in",
        "and",
    ]
    forms = [f"@ {symbol} @" for symbol in symbols] + ["@[@]", "@[@:@:@]", "@(@)", "[*@]", "{@: @}"]
    forms += [f"{f}({a})" for f in FUNCTIONS for a in ("@", "@, @", "@, @, @", "@, key=@", "*@")]
    rng, outcomes = random.Random(1), Counter()
    for form in forms * 25:
        source = "".join(rng.choice(samples) if c == "@" else c for c in form)
        try:
            brief(value(source))
            outcomes["value"] += 1
        except PlacedError as error:
            assert error.place.text in source
            outcomes["error"] += 1
    assert outcomes["value"] > 200
