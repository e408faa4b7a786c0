"""Each reduction, on questions that are sure to use it, against the reference evaluator."""

import pytest

from tests.support import question
from verifier.compile.counting.cells import CellRewriter, _Rest
from verifier.compile.counting.residuals import below
from verifier.compile.counting.summands import multiplied_out
from verifier.compile.counting.sweep import Sweep, SweepPlan
from verifier.engines.counting import sweeping
from verifier.engines.counting.shared import dealt_of
from verifier.engines.counting.symmetry import classes_of, zones_of
from verifier.engines.engine import Effort
from verifier.kernel import counting
from verifier.kernel.counting.meanings import residual_values
from verifier.kernel.proofs.counting import Linearity
from verifier.language.errors import Unsupported
from verifier.model import tallies

DECKS = ["permutations(range(6))", "permutations([0, 0, 1, 2, 2, 2, 5], size=4)"]
ROLLS = ["array(4, range(5))", "array(4, [0, 1, 1, 3])"]


def asked(domain, source):
    return question(f'kind = "counting"\n[state]\np = "{domain}"\nk = [1, 2]\n', source)


@pytest.mark.parametrize("domain", DECKS + ROLLS[1:])
@pytest.mark.parametrize(
    "value",
    [
        "sum(a < b for a, b in zip(p, p[1:]))",
        "sum(a // 2 == b // 2 for a, b in zip(p, p[1:])) + (p[3] == 2)",
        "(p[0] % 3 <= p[2] % 3, p[1] < p[3])",
        "(min(p[:2]) < max(p[2:]), p[3] > k, p[0] == min(p))",
        "sum((a, 'x') != (b, 'x') for a, b in combinations(p, 2)) + len(set(p[1:]))",
        "(p[0] - p[1] > 1, -p[2] < -p[3], p[1] >= p[2])",
    ],
)
def test_relabelling_keeps_the_tally(domain, value):
    found = asked(domain, f"distribution({value})")
    dealt, expected = dealt_of(found), tallies.enumerated(found)
    slots = [[slot] for slot in dealt.deal_of]
    for rows in (slots, slots[::-1], slots[1::2] + slots[::2]):
        assert Sweep(dealt, dealt.root, SweepPlan(rows, relabel=True)).count() == expected


def test_relabelling_forgets_which_numbers_are_gone():
    dealt = dealt_of(asked("permutations(range(9))", "P(all(a < b for a, b in zip(p, p[1:])))"))
    sweep = Sweep(dealt, dealt.root, SweepPlan([[slot] for slot in range(9)], relabel=True))
    assert sweep.count()[True] == 2
    assert sweep.nodes < 9 * 9


@pytest.mark.parametrize(
    ("domain", "value", "aligned"),
    [
        ("array(4, range(6))", "len(set(p)) < 3", True),
        ("array(5, range(3))", "(k, max(sum(x == y for x in p) for y in p))", True),
        ("array(4, range(4))", "len(set(p[:2]) & set(p[2:]))", True),
        ("permutations([0, 0, 1, 1, 2, 2, 3, 3], size=4)", "len(set(p)) > k", True),
        ("permutations([0, 0, 1, 1, 2, 2, 2], size=4)", "len(set(p))", False),
        ("array(4, range(4))", "len(set(p)) + (0 in p)", False),
        ("array(4, range(4))", "len(set(p[1:]) - {p[0]})", False),
    ],
)
def test_columns_are_packed_just_where_they_are_interchangeable(domain, value, aligned):
    found = asked(domain, f"distribution({value})")
    dealt = dealt_of(found)
    zones, root = zones_of(dealt, dealt.root), dealt.root
    rows, wide = [z for z in zones if len(z) == 1], [z for z in zones if len(z) > 1]
    sweep = Sweep(dealt, root, SweepPlan(rows, wide, classes_of(dealt, root, [0])))
    assert sweep.aligned == aligned
    assert sweep.count() == tallies.enumerated(found)


@pytest.mark.parametrize("domain", DECKS[1:] + ROLLS)
@pytest.mark.parametrize(
    "arguments",
    [
        "(sum(p) - 7/2) ** 2",
        "sum(p) * (sum(p) - 1) / 3",
        "prod(p) * k",
        "(p[0] + k) * (p[0] - p[1]) * p[2]",
        "sum(p) ** 3 + k",
        "(p[0] + p[1]) * (p[2] + k), given=p[0] + p[2] > k",
    ],
)
def test_a_mean_multiplied_out_is_the_mean(domain, arguments):
    found = asked(domain, f"E({arguments})")
    solution = sweeping.solve(found, Effort())
    assert multiplied_out(dealt_of(found).compiled.value)
    assert isinstance(solution.evidence, Linearity)
    expected = tallies.answer(found, tallies.enumerated(found))
    assert counting.check(found, solution.evidence) == expected


@pytest.mark.parametrize("parts", [3, 4, 5, 8])
def test_an_orbit_whose_size_does_not_divide_its_choices_is_summed_exactly(parts):
    """Equal parts may differ in form, so an orbit over four slots may have any size."""
    dealt = dealt_of(asked(ROLLS[0], "distribution(p[0])"))
    cells = CellRewriter(dealt, [range(4)], classes_of(dealt, dealt.root, [0]))
    part = dealt.residuals.sum([(4, dealt.root)])
    total = cells._total([part] * parts, _Rest(cells.zones), 0)
    hand = [1, 4, 4, 2]
    held = {cells.variable(0, item): hand.count(item) for item in range(5)}
    assert residual_values(below(total), held)[total] == parts * sum(hand)


def test_what_is_not_known_to_be_whole_is_refused():
    dealt = dealt_of(asked("subsets(range(5), size=2)", "distribution(k / 2)"))
    build, half, two = dealt.residuals, dealt.root, dealt.residuals.const(2)
    assert dealt.states_among(24) == 2
    for assumes in (
        lambda: dealt.states_among(13),
        lambda: build.shift(1, half),
        lambda: build.sum([(2, half)]),
        lambda: build.times(half, half),
        lambda: build.step([1], [0, 1], half),
        lambda: build.extreme("max", [half, two]),
        lambda: build.choose(two, half, two),
    ):
        with pytest.raises(Unsupported):
            assumes()
