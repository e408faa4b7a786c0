"""The rules for tables, strings, digits, roots, folds and recursion, against the evaluator."""

import random
from functools import cache

import pytest

from tests.support import question
from verifier.compile.graph import TermGraph
from verifier.compile.rules import CompiledRules
from verifier.compile.terms import cone, evaluate
from verifier.kernel.sampling import any_state
from verifier.language import limits
from verifier.language.errors import PuzzleError, Unsupported

PUZZLE = """
kind = "counting"

[define]
some = "[x for x in row if x != a]"
wide = "200 * big + b"
text = "str(wide)"
collatz = "lambda n: 0 if n == 1 else 1 + collatz(3 * n + 1 if n % 2 else n // 2)"
fibonacci = "lambda n: n if n in (0, 1) else fibonacci(n - 1) + fibonacci(n - 2)"
digit_sum = "lambda n: 0 if n == 0 else n % 10 + digit_sum(n // 10)"
risky_sum = "lambda xs: 6 // xs[0] + risky_sum(xs[1:]) if xs else 0"
returns = "lambda start, here: 1 if row[here] == start else 1 + returns(start, row[here])"
countdown = "lambda k: b if k == 0 else k + countdown(k - 1)"
paths = "lambda i, j: row[(i + j) % 4] if i * j == 0 else paths(i - 1, j) + paths(i, j - 1)"
ping = "lambda k: k if k == a else pong(k + 1)"
pong = "lambda k: row[k] + ping(k)"
stuck = "lambda: a if b else stuck()"

[state]
a = "range(4)"
b = "[-1, 0, 2]"
big = "range(300)"
letter = "'12x'"
row = "array(4, range(4))"
hand = "subsets(range(4))"
plan = "tables([2, 0, 1], range(3))"
team = "array(2, tables(array(2, bool), 'xy'))"
"""

SOURCES = """
accumulate(row); accumulate(some, initial=b); accumulate(some, max); accumulate(hand)
accumulate(x / 2 for x in some); accumulate(some, lambda s, x: s // x + b)
accumulate([[x] for x in some])
reduce(lambda s, x: 2 * s + x, row, 0); reduce(lambda s, x: s % x, some); reduce(max, hand)
reduce(lambda s, x: s + a * x, [1, 2], 0); reduce(lambda s, x: 1 // 0, some)
reduce(max, [x for x in row if 0])
pairwise(row); pairwise(some); pairwise(hand); index(row, a); index(some, 2); index(hand, b)
index(text, letter)
next(6 // x for x in row if x < a); next((x for x in row if 2 // x), b); next(some); next(hand, a)
next(k for k in range(10 ** 18) if k * k > big); next((1 // 0 for x in row if x > 2), 5)
next((x + y for x in row for y in range(6 // x) if y > a), 0); next((x for x in row if 1 // 0), 0)
next((x for x in [1, 0] if a // x), 7); next((x for x in row if 0), a)
divmod(wide, b); floor(wide / 7); ceil(wide / (a + 1)); ceil(a / b); floor(wide); perm(a, b)
digits(wide); digits(big, 2); digits(wide, base=7); digits(big, a); sum(digits(wide * 1000))
digits(100 * a + row[0] + 1010); digits(10 * a + row[0] + row[1] - 1); digits(4 * a + row[0], 4)
digits(10 * a + row[0] + 8); str(100 * row[0] + 10 * a + row[1]); digits(10 * a + b + 1)
is_prime(wide); is_prime(wide * wide + 1); is_prime(big); divisors(big); len(divisors(wide // 2))
text; len(text); text == text[::-1]; text[a]; text[-3]; text[1:a]; text + letter; 'x' + text
str(letter)
'2' in text; '20' in text; str(big) in text; text in '-10202'; a in text; text in ['2', '200']
text[:0] in text
int(str(big)[::-1]); int(str(big)[1:]); int(str(a) + str(big)); int(text); int(str(a), 3)
sorted(text)
len(set(text)); sum(int(c) for c in text); text if b else 'no'; text if b else 0; not text[3:]
text < '3'
text == wide; max(text); max(str(big), key=int); zip(text, row); [*text]; {str(a), 'x'}; text * 2
tally(row)[a]; tally(some)[7]; len(tally(row)); list(tally(some)); a in tally(row); tally(text)['0']
tally(row) == tally(some); tally(some) == {1: 1, 2: 1}; tally(row) == {0: 0}; tally(some)
not tally(some)
max(tally(row), key=lambda k: tally(row)[k]); (tally(row) if b else tally([3]))[3]
plan; plan[1]; plan[a]; plan[3]; plan[-1]; plan[plan[b]]; a in plan; [plan[k] for k in plan]
len(plan); sum(plan)
plan == {0: 1, 1: a, 2: 0}; plan == {0: 1}; plan != row; (plan if b else {0: 0, 1: a, 2: 2})[1]
team[0][a > 1, b > 0]; team[a][True, a]; team[0] == team[1]; {k: plan[k] + b for k in plan}
{1: a, 1: b}
sqrt(wide) > 100; 3 >= sqrt(big); sqrt(big) == a; sqrt(big) > b; sqrt(a) != b; sqrt(a / 2) < 1.1
sqrt(4 * big + 2) < sqrt(4 * a + 99); floor(sqrt(big)); ceil(sqrt(big / 2)); int(sqrt(wide))
sqrt(a * a) + 1
collatz(big + 1); collatz(a); fibonacci(b) if b >= 0 else 0; fibonacci(a + row[0])
digit_sum(abs(wide) * 99)
risky_sum(row); returns(0, 0); returns(a, a); countdown(a); countdown(3); paths(12, 12); ping(0)
stuck()
"""


@cache
def instance():
    return question(PUZZLE, "count()").instance


@pytest.mark.parametrize("list_variables", [True, False])
@pytest.mark.parametrize("line", SOURCES.strip().split("\n"))
def test_terms_have_the_value_and_the_failures_of_their_expression(
    line, list_variables, monkeypatch
):
    monkeypatch.setattr(limits, "RECURSION", 200)  # a call that never ends is sooner found out
    puzzle, rng = instance(), random.Random(line)
    for source in line.split("; "):
        node = puzzle.puzzle.expression(f"E({source})").parts[0]
        rules = CompiledRules(puzzle, puzzle.domains, TermGraph(list_variables=list_variables))
        value, fails = rules.unroller.unroll(node, rules.scope())
        roots = [rules.algebra.pack(value), fails]
        terms = cone(roots)
        for _ in range(30):
            state = any_state(puzzle.domains, rng)
            assert rules.decode(rules.encode(state)) == state
            value, fails, *inner = evaluate([*roots, *terms], rules.assignment(state))
            try:
                expected = puzzle.value(node, puzzle.scope(state))
            except PuzzleError:
                assert fails, (source, state)
            else:
                assert not fails and value == expected, (source, state)
            for term, held in zip(terms, inner):
                assert term.values is None or held in term.values, (source, state)
                assert not term.bounds or term.bounds[0] <= held <= term.bounds[1], (source, state)


@pytest.mark.parametrize("source", ["countdown(a + row[0] - row[1] + wide)", "sqrt(big) + 1 > 3"])
def test_what_cannot_be_unrolled_is_declined(source):
    puzzle = instance()
    rules = CompiledRules(puzzle, puzzle.domains)
    with pytest.raises(Unsupported):
        rules.unroller.unroll(puzzle.puzzle.expression(f"E({source})").parts[0], rules.scope())
