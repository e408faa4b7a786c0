"""Mistakes that a file may also mean. A claim that fails by one says which."""

import pytest

from tests.clarity.support import result

DUEL = """kind = "process"
state = {turn = ["A", "B"], over = "bool"}
start = {turn = "'A'", over = false}
rules.stop = "over"
[moves.roll]
random.die = "range(1, 7)"
next.over = "die == 6"
next.turn = "turn if over else 'B' if turn == 'A' else 'A'"
"""
BOX = """kind = "game"
state.edges = "subsets(range(4))"
start.edges = "set()"
[moves.line]
pick.e = "range(4)"
when = "e not in edges"
next.edges = "edges | {e}"
gain = "1 if len(edges) == 4 else 0"
"""
FOX = """kind = "strategy"
state = {fox = "range(5)", caught = "bool"}
start.caught = false
rules.goal = "caught"
[moves.look]
pick.hole = "range(5)"
adversary.to = "{fox - 1, fox + 1} & set(range(5))"
next = {caught = "fox == hole", fox = "to"}
"""
WALK = """kind = "process"
state.x = "range(5)"
rules.stop = "x in (0, 4)"
moves = {up.next.x = "x + 1", down.next.x = "x - 1"}
"""


def counting(domain):
    return f'kind = "counting"\nstate.x = "{domain}"\n'


@pytest.mark.parametrize(
    ("text", "claim", "warning"),
    [
        (counting("permutations('BANANA')"), "count() == 60", "put `set(...)` around"),
        (
            counting("permutations(range(1, 6))"),
            "count(all(x[i] != i for i in range(5))) == 44",
            "add 1 to the place",
        ),
        (counting("array(3, range(6))"), "P(x[0] != x[1] != x[2]) == 5/9", "only neighbours"),
        (counting("array(3, bool)"), "P(len([c == 1 for c in x]) == 2) == 3/8", "write `sum`"),
        (counting("array(2, bool)"), "P(any(x == x for x in x)) == 1/2", "rename it"),
        (counting("{1, 1, 2}"), "P(x == 1) == 2/3", "write a list"),
        (DUEL, "P(turn == 'A') == 6/11", "`over` in `roll` is always False"),
        (BOX, "margin() == -1", "reads `edges` as it was before the move"),
        (FOX, "fewest_moves() == 6", "write `stop` in its place"),
        (WALK, "P(x == 4) == 1/2", "chooses between `up` and `down`"),
        (WALK, "P(x == 4) == 1/2", "`x` has no value in [start]"),
    ],
)
def test_a_claim_that_fails_is_told_of_the_slip(text, claim, warning):
    text += f'[[claims]]\nthat = "{claim}"\n'
    assert any(warning in each for each in result(text).warnings)
    assert result(text + 'expect = "refuted"').warnings == ()


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        (counting("set(permutations('BANANA'))"), "count() == 60"),
        (DUEL.replace("if over", "if die == 6"), "P(turn == 'A') == 6/11"),
        (BOX.replace("len(edges)", "len(edges | {e})"), "margin() == -1"),
        (FOX.replace("goal", "stop"), "fewest_moves() == 6"),
    ],
)
def test_the_advice_leads_to_the_published_answer(text, claim):
    verdict = result(f'{text}[[claims]]\nthat = "{claim}"\nexpect = "refuted"')
    assert (verdict.verdict, verdict.warnings) == ("proved", ())
