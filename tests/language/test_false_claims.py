"""Ways in which an ordinary file could be read as something that its author did not mean."""

from fractions import Fraction

import pytest

from tests.support import ask
from verifier.language.errors import PuzzleError

DIE = """
kind = "counting"
params = {n = 6, answer = "1/6", top = 6}
[define]
six = "lambda: P(die == top)"
twice = "lambda f: lambda: 2 * f()"
[state]
die = "range(1, n + 1)"
said = "[0, 1, 'pass']"
"""


def process(move):
    return f"""
kind = "process"
state = {{got = "range(-1, 9)"}}
start = {{got = -1}}
rules = {{stop = "got >= 0"}}
[moves.go]
{move}
"""


@pytest.mark.parametrize(
    ("move", "chance"),
    [
        ('random.a = [1, 2]\nrandom.b = "range(a)"\nnext.got = "a"', Fraction(1, 2)),
        # Monty Hall: the car is behind the first door as often as any, though the host has two.
        ('random.a = [1, 2, 3]\nrandom.b = "{2, 3} - {a}"\nnext.got = "a"', Fraction(1, 3)),
        # 1/2 of weight 1, against 1/4 of weight 1 and 1/4 of weight 2.
        (
            'random.a = [1, 2]\nrandom.b = "range(a)"\nweight = "b + 1"\nnext.got = "a"',
            Fraction(2, 5),
        ),
        (
            'random.a = [1, 2]\nrandom.b = [1, 2]\nrandom.c = "range(a * b)"\nnext.got = "a * b"',
            Fraction(1, 4),
        ),
    ],
)
def test_a_later_draw_does_not_bend_an_earlier_one(move, chance):
    assert ask(process(move), "P(got == 1)") == chance


def test_a_draw_from_nothing_points_to_combinations():
    move = 'random.a = "range(3)"\nrandom.b = "range(a)"\nnext.got = "b"'
    with pytest.raises(PuzzleError, match="combinations"):
        ask(process(move), "P(got == 1)")


@pytest.mark.parametrize(
    ("expression", "chance"),
    [
        ("(lambda f: at(f(), n=8))(six)", Fraction(1, 8)),
        ("(lambda fs: at(fs[0](), n=8))([six])", Fraction(1, 8)),
        ("(lambda fs: at(fs['a'](), n=8))({'a': six})", Fraction(1, 8)),
        ("(lambda f: at(f(), n=8))(twice(six))", Fraction(1, 4)),
        ("[at(f(), n=8) for f in [lambda: 1 / n]][0]", Fraction(1, 8)),
        ("(lambda f: at(P(f(die)), n=8))(lambda x: x == n)", Fraction(1, 8)),
        ("(lambda f: at(f(), n=8) + f())(six)", Fraction(1, 8) + Fraction(1, 6)),
        ("(lambda f: at(f(), n=8))(at(six, n=6))", Fraction(1, 6)),
        ("(lambda f: at(f(), top=9))(at(six, n=10))", Fraction(1, 10)),
        ("(lambda p: at(p, n=8))(six())", Fraction(1, 6)),
    ],
)
def test_at_reaches_a_function_that_is_passed_in(expression, chance):
    assert ask(DIE, expression) == chance


def test_names_that_look_alike_are_two():
    text = 'kind = "counting"\nparams = {l = 2, "ℓ" = 5}\nstate.x = "range(10)"\n'
    assert ask(text, "[P(x < l), P(x < ℓ), at(ℓ, ℓ=7), at(l, ℓ=7)]") == (
        Fraction(1, 5),
        Fraction(1, 2),
        7,
        2,
    )
    assert ask(text, "[(ﬁ, fi) for ﬁ in [1] for fi in [2]]") == ((1, 2),)
    assert ask(text, "(lambda µ, μ: µ - μ)(3, 1)") == 2
    assert ask(text, "ｌｅｎ([ｌ]) + ｌ") == 3


@pytest.mark.parametrize("name", ["x１", "a·b", "e\u0301"])
def test_a_name_that_an_expression_would_read_as_another_is_refused(name):
    with pytest.raises(PuzzleError, match="would read this name as"):
        ask(f'kind = "counting"\nparams."{name}" = 1\nstate.x = "bool"\n', "count()")


@pytest.mark.parametrize("end", "\x85\u2028\u2029")
def test_a_rare_line_end_does_not_revive_a_comment(end):
    head = 'kind = "counting"\nstate.x = "range(10)"\n'
    assert ask(f'{head}# once:{end}rules.given = "x < 5"\n', "count()") == 10
    assert ask(f'{head}rules.given = """x < 8 # once:{end} and x < 5\n"""', "count()") == 8
    only = f'# all its lines end so\n{head}rules.given = "x < 5"'.replace("\n", end) + "\n"
    assert ask(only, "count()") == 5


@pytest.mark.parametrize(
    "claim",
    [
        "P(die == 6) != answer",
        "not '0.5' == P(die > 3)",
        "P(die > 3) not in ['50%', 1]",
        "[P(die == 6)] != [answer]",
        "not {P(die == 6)} & {answer}",
        "distribution(die > 3) != {True: '1/2', False: '1/2'}",
        "distribution(die)['6'] == 0",
        "P(die == '6') == 0",
        "possible(die == 6) != 'True'",
    ],
)
def test_a_number_is_not_compared_with_a_string_that_spells_one(claim):
    with pytest.raises(PuzzleError, match="drop the quotes"):
        ask(DIE, claim)


def test_a_mixed_domain_is_compared_freely():
    assert ask(DIE, "P(said == 'pass') == P(said in [1, 'x2']) == P(said != 'pass') / 2")
    assert ask(DIE, "answer == '1/6' and int('6') == n")
