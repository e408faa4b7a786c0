"""Sets of a few integers as their members in order, against enumeration and published answers."""

from dataclasses import replace

import pytest

from tests.support import question, read, settle, written
from verifier.engines.counting import arrangements, scanning
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.model import tallies

METHODS = [arrangements.by_sat, scanning.solve]
SMALL = """kind = "counting"
state = { s = "subsets([8, -1, 0, 2, 3, 5], size=3)", t = "subsets(range(4), size=2)" }
"""


def solved(method, puzzle, source):
    evidence = method(question(puzzle, source), Effort(), ascending=True).evidence
    asked = question(puzzle, source)
    return asked, read(asked, written(evidence))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "source",
    [
        "count(sum(s) == 7)",
        "count(s & t)",
        "count(t <= s)",
        "count(s == {0, 2, 3} or set(t) == {1, 3})",
        "count(len(s | t) == len(s) + 1)",
        "count(any(x + 1 in s for x in t))",
        "count([*s] < sorted(t, reverse=True))",
        "count(len({s, t, s - {8}}) == 2)",
        "count(len({sum(part) for part in subsets(s)}) == 8)",
        "count(subsets(s, size=2)[1] == t or {0} in subsets(t, 1) or subsets(s, 4))",
        "count(any(a + b == c for a, b, c in permutations(s)))",
        "maximum(sum(i * p[0] for i, p in enumerate(permutations([*t, min(s)], size=2))))",
        "minimum(max(s) - min(s), given=sum(t) in s)",
        "maximum(sum(i * x for i, x in enumerate(s)) - prod(t))",
        "maximum(len({a + b for a in s for b in t}))",
        "maximum(max(s if 3 in t else t, key=lambda x: x % 3))",
    ],
)
def test_it_agrees_with_enumeration(method, source):
    asked, evidence = solved(method, SMALL, source)
    assert evidence.ascending
    assert judge.check(asked, evidence).value == tallies.answer(asked, tallies.enumerated(asked))


def test_auto_takes_a_few_members_in_order():
    """There are 52 right triangles with whole sides up to 100: OEIS A224921."""
    puzzle = 'kind = "counting"\nstate.s = "subsets(range(1, 101), size=3)"'
    event = "any(a * a + b * b == c * c for a, b, c in combinations(sorted(s), 3))"
    settled = settle(puzzle, f"count({event})")
    assert settled.evidence.ascending and settled.finding.value == 52


def test_a_proof_suits_one_shape_and_leaves_out_no_set():
    asked, evidence = solved(arrangements.by_sat, SMALL, "count(sum(s) == 7 and 0 in t)")
    for change in ({"ascending": False}, {"states": evidence.states[1:]}):
        with pytest.raises(Rejected):
            judge.check(asked, replace(evidence, **change))


@pytest.mark.parametrize("forged", [(), ({2, 5},), ({2, 5}, {0, 1}), ({0, 2, 5}, {0, 1, 2})])
def test_an_example_outside_the_domains_is_not_blamed_on_the_compiler(forged):
    asked, evidence = solved(scanning.solve, SMALL, "count(sum(s) == 7)")
    with pytest.raises(Rejected, match="outside its domains"):
        judge.check(asked, replace(evidence, example=tuple(map(frozenset, forged))))
