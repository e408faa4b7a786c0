"""Files as people really save them, their mistakes, and input past all limits."""

import random
import re
from collections import Counter

import pytest

from tests.language.support import error_of, marked, value
from tests.support import ROOT
from verifier.language import limits
from verifier.language.document import decode
from verifier.language.errors import PuzzleError
from verifier.language.puzzle import read_puzzle

CLEAN = '''\
title = "Nim"
kind = "game"
statement = """
Chi prende l’ultimo perde: “così è”. 两个人轮流取石子，≤ 3。
"""

[params]
n = 5  # the pile’s size
shift = -1

[define]
most = "min(pile, 3)"

[state]
pile = "range(n + 1)"

[moves.take]
pick.hand = ["left", "right"]
pick.k = "range(1, most + 1)"
when = """
  k <= pile and
  hand != 'left'"""
next.pile = "pile - k * 1"

[[claims]]
that = "winner() >= 1"

[[claims]]
for.n = "range(9)"
that = "wins(2) == (n % 4 == 0)"
'''


def shape(node):
    return node.op, node.data, *map(shape, node.parts)


def meaning(data):
    puzzle = read_puzzle(decode(data if isinstance(data, bytes) else data.encode(), "nim.toml"))
    move = puzzle.moves["take"]
    tables = puzzle.definitions, puzzle.state, move.picks, move.keys, move.updates
    nodes = [*(n for table in tables for n in table.values()), *(c.that for c in puzzle.claims)]
    lines = [node.place.line - puzzle.state["pile"].place.line for node in nodes]
    return puzzle.kind, puzzle.statement, puzzle.params, list(map(shape, nodes)), lines


def curled(text, opening="“", closing="”"):
    return re.sub(r'(?<!")"([^"\n]+)"(?!")', rf"{opening}\1{closing}", text)


ORDINARY = {
    **{
        name: CLEAN.encode(name)
        for name in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
    },
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "no-break spaces": CLEAN.replace(" = ", "\u00a0=\u00a0").replace(" + ", "\u00a0+\u202f"),
    "curly quotes": curled(CLEAN).replace("'left'", "‘left’"),
    "curly in curly": curled(CLEAN.replace("min(pile, 3)", "min(pile, 3) # “x”, “y”")),
    "German quotes": curled(CLEAN, "„", "“"),
    "half-curled quotes": curled(CLEAN, '"', "”").replace('"left”, "right”', '"left", "right"'),
    "curly triple quotes": CLEAN.replace('= """', "= “““").replace('"""', "”””"),
    "signs": CLEAN.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠").replace("*", "×"),
    "minus": CLEAN.replace("-", "−"),
    "code fence": f"\n```toml\n{CLEAN}```\n",
    "capital kind": CLEAN.replace('"game"', '" Game"'),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_files_mean_the_same(name):
    assert meaning(ORDINARY[name]) == meaning(CLEAN)
    assert "l’ultimo perde: “così è”" in meaning(ORDINARY[name])[1]


def test_a_long_file_may_be_typeset_throughout():
    text = CLEAN + "[[claims]]\nthat\u00a0=\u00a0“n ≥ 0”\n" * 1000
    assert len(read_puzzle(text).claims) == 1002


def test_an_old_code_page_is_not_guessed():
    error = error_of(decode, 'kind = "game"\ntitle = "così"'.encode("cp1252"), "nim.toml")
    assert str(error).startswith("nim.toml:2: this is not UTF-8 text (byte 0xec)")


def test_a_stray_nul_is_named_and_not_taken_for_utf_16():
    error = error_of(read_puzzle, decode(b'kind = "game"\n# a\0b', "nim.toml"), "nim.toml")
    assert "nim.toml:2" in str(error) and "\\x00" in error.message


def test_an_error_gives_file_line_key_and_caret():
    error = error_of(read_puzzle, CLEAN.replace("hand !=", "'手' + hnad !="), "nim.toml")
    assert str(error).splitlines() == [
        "nim.toml:22: moves.take.when: unknown name `hnad`; did you mean `hand`?",
        "    '手' + hnad != 'left'",
        "           ^^^^",
    ]


@pytest.mark.parametrize(
    ("source", "part", "remedy"),
    [
        ("winner() = 1", "=", "`==`"),
        ("n in 1..5", "1..5", "range(1, 6)"),
        ("n in (1..n)", "1..n", "range(1, 6)"),
        ("wins(1) && wins(2)", "&&", "`and`"),
        ("wins(1) || wins(2)", "||", "`or`"),
        ("wins(1) AND wins(2)", "AND", "lower case"),
        ("!wins(1)", "!", "`not`"),
        ("5! == 120", "5!", "factorial"),
        ("2n == 4", "2n", "`*`"),
        ("n == 0·5", "0·5", "decimal point"),
        ("n => 1", "=>", "`>=`"),
        ("n is 5", "n is 5", "`==`"),
        ("(n == 1", "(", "never closed"),
        ("n) + (1", ")", "no matching"),
        ("[1].count(1) == 1", "[1].count", "no attributes"),
        ("__import__('os')", "__import__", "unknown name"),
        ("winer() == 1", "winer", "`winner`"),
        ("winner == 1", "winner", "needs brackets"),
        ("fewest_moves() == 1", "fewest_moves", "about a strategy puzzle"),
        ("wins()", "wins()", "wins(p, within=..., after=..., "),
        ("at(wins(1), m=2)", "at(wins(1), m=2)", "not a parameter"),
        ("pile == 0", "pile == 0", "only through a question"),
        ("len(1, 2) == 1", "len(1, 2)", "cannot be called this way"),
    ],
)
def test_mistakes_in_an_expression(source, part, remedy):
    error = error_of(read_puzzle, CLEAN.replace("winner() >= 1", source), "nim.toml")
    assert error.place.heading() == "nim.toml:26: claims[1].that"
    assert marked(error) == part
    assert remedy in error.message


def test_a_second_argument_is_not_taken_for_a_condition():
    assert "given=" in error_of(value, "P(x, x)").message


def test_a_domain_that_reads_another_is_told_of_both_readings():
    text = 'kind = "counting"\nstate.a = "range(1, 7)"\nstate.b = "range(1, 7 + a)"'
    message = error_of(read_puzzle, text).message
    assert '`random.b = "range(1, 7 + a)"`' in message and "process" in message
    assert "equally likely" in message and "`rules.given`" in message


@pytest.mark.parametrize(
    ("old", "new", "heading", "remedy"),
    [
        ('"game"', '"gaem"', "2: kind", "did you mean `game`"),
        ("kind =", "knid =", "2: knid", "did you mean `kind`"),
        ("[state]", "[states]", "14: states", "did you mean `state`"),
        ('"range(n + 1)"', "range(n + 1)", "15", 'pile = "range(n + 1)"'),
        ("shift = -1", "shift = True", "9", "shift = true"),
        ("shift = -1", "shift = nan", "9: params.shift", "`nan`"),
        ("shift = -1", "shift = 2020-01-01", "9: params.shift", "expected a number"),
        ("shift = -1", "n = 6", "9", "given twice"),
        ("shift = -1", "pile = 6", "15: state.pile", "already in use"),
        ("shift = -1", "player = 6", "9: params.player", "already in use"),
        ("shift = -1", "a-b = 6", "9: params.a-b", "cannot be a name"),
        ('"min(pile, 3)"', '"least"\nleast = "most"', "13: define.least", "most -> least -> most"),
        ("min(pile, 3)", "k", "12: define.most", "unknown name `k`"),
        ("min(pile, 3)", "nimber()", "19: moves.take.pick.k", "only claims can"),
        ("range(n + 1)", "range(most)", "15: state.pile", "parameters alone"),
        ("pick.k", "adversary.k", "19: moves.take.adversary", "a key of a strategy"),
        ("next.pile", "next.piles", "23: moves.take.next.piles", "did you mean `pile`"),
        ("for.n", "for.m", "29: claims[2].for.m", "not a parameter"),
        ('for.n = "range(9)"', 'expect = "true"', "29: claims[2].expect", '"proved", "refuted"'),
        ('that = "winner() >= 1"', "", "25: claims[1]", "needs a condition"),
        ('"winner() >= 1"', '""', "26: claims[1].that", "empty"),
        ('"winner() >= 1"', '"n == "a""', "26", "single quotes"),
        ('"winner() >= 1"', '"n == 1', "26", "never closed"),
    ],
)
def test_mistakes_in_a_file(old, new, heading, remedy):
    error = error_of(read_puzzle, CLEAN.replace(old, new), "nim.toml")
    assert error.place.heading() == f"nim.toml:{heading}"
    assert remedy in error.message


PAST_LIMITS = {
    "tower": "9 ** 9 ** 9",
    "range": "list(range(10 ** 12))",
    "shift": "1 << 10 ** 12",
    "factorial": "factorial(10 ** 9)",
    "comb": "comb(10 ** 9, 10 ** 8)",
    "digits": "round(1/3, 10 ** 9)",
    "repeat": "[0] * 10 ** 12",
    "string": "'a' * 10 ** 12",
    "product": "product(range(10), repeat=12)",
    "listing": "list(permutations(range(52)))",
    "comprehension": "[p for p in array(60, bool)]",
    "order": "max([subsets(range(60)), []])",
    "exponent": "1e999999999",
    "brackets": "(" * 5000 + ")" * 5000,
    "signs": "-" * 5000 + "1",
    "sum": "1" + "+1" * 50_000,
    "lambdas": "lambda: " * 5000 + "1",
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_expressions_past_the_limits(name):
    assert re.search("limit|nested|size|at most", error_of(value, PAST_LIMITS[name]).message)


@pytest.mark.parametrize(
    "text",
    [
        " " * limits.FILE_BYTES + CLEAN,
        "x = " + "[" * 5000 + "]" * 5000,
        "a." * 100_000 + "a = 1",
        "x = " + "9" * 5000,
        CLEAN.replace("most =", "".join(f'd{i} = "d{i + 1}"\n' for i in range(999)) + "d999 ="),
    ],
    ids=["size", "brackets", "key", "digits", "definitions"],
)
def test_files_past_the_limits(text):
    assert re.search("at most|nested|too long", error_of(read_puzzle, text).message)


@pytest.mark.parametrize(
    "tail",
    [" " * 500_000 + "x", "[[claims]]\nthat = '''" + '\\"' * 200_000 + "'''"],
    ids=["spaces", "escaped quotes"],
)
def test_a_long_run_of_one_character_is_refused(tail):
    """A pattern that backtracked over these would take hours."""
    assert error_of(read_puzzle, CLEAN + tail).place.line > CLEAN.count("\n")


def test_a_message_never_writes_out_a_huge_value():
    assert len(str(error_of(value, "[[[9 ** 99999] * 10 ** 6] * 10 ** 6] + 1"))) < 400


def test_a_damaged_file_raises_nothing_but_puzzle_errors():
    originals = [(ROOT / f"encodings/{n}.toml").read_bytes() for n in ("switches", "first-ace")]
    splinters = [
        *"\"'[]{}()=.,#\\\n\r\t*-:0\0“”’²\u00a0é",
        '"""',
        "[[",
        "lambda",
        " for ",
        "\\u0000",
    ]
    outcomes = Counter()
    for seed in range(2000):
        rng = random.Random(seed)
        data = rng.choice([*originals, CLEAN.encode()])
        for _ in range(rng.randint(1, 3)):
            at, other = rng.randrange(len(data)), rng.randrange(len(data))
            pieces = rng.choice(splinters).encode(), data[other : other + 30], rng.randbytes(1), b""
            data = data[:at] + rng.choice(pieces) + data[at + rng.choice([0, 0, 1, 9]) :]
        try:
            read_puzzle(decode(data, "fuzz.toml"), "fuzz.toml")
            outcomes["read"] += 1
        except PuzzleError as error:
            assert str(error).startswith("fuzz.toml")
            outcomes["refused"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 100
