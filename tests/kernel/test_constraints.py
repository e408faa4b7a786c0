"""Refutations of constraints: symmetries and bounds are the kernel's own, and forged ones fail."""

import itertools
import random
from dataclasses import replace

import pytest

from tests.support import question
from verifier.compile.constraints.structure import Structure
from verifier.compile.counting.problems import Sought
from verifier.compile.terms import evaluate
from verifier.engines import sat, tuning
from verifier.engines.counting import arrangements, scanning
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.constraints import check_no_other
from verifier.kernel.constraints.breaking import Symmetries
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.counting import AllSolutions, BestState, ScannedTally
from verifier.model import tallies

ROW = 'kind = "counting"\n[state]\nr = "array(4, range(3))"'
PROPER = "all(r[i] != r[(i + 1) % 4] for i in range(4))"
WIDE = 'kind = "counting"\n[state]\nx = "range(10**15)"\ny = "range(-10**15, 10**15, 5)"'


@pytest.fixture(autouse=True)
def symmetries_at_once(monkeypatch):
    monkeypatch.setattr(tuning, "PLAIN_TRIAL", 0)


def solved(text, source, solve=arrangements.by_sat):
    asked = question(text, source)
    return asked, solve(asked, Effort()).evidence


def test_a_count_is_right_with_its_symmetries_broken():
    asked, evidence = solved(ROW, f"count({PROPER})")
    assert len(evidence.symmetries) >= 3  # colours, and the square's
    assert judge.check(asked, evidence).value == 2**4 + 2  # the chromatic polynomial of a cycle


def test_a_list_of_only_the_leaders_is_rejected():
    asked, evidence = solved(ROW, f"count({PROPER})")
    sought, leaders = Sought(asked), []
    problem = sought.to_be_listed()
    encoder = problem.encoded()
    Symmetries(problem, evidence.symmetries).add_breaking_clauses(encoder)
    with sat.Sat(encoder.cnf, Effort()) as solver:
        while (model := solver.solve()) is not None:
            leaders.append(problem.read(encoder, model))
            encoder.cnf.add(*encoder.exclusion(problem.translated(leaders[-1])))
        forged = replace(
            evidence, states=tuple(map(sought.state, leaders)), lrat=solver.refutation()
        )
    assert len(leaders) < 18
    with pytest.raises(Rejected, match=r"not listed|overlook"):
        judge.check(asked, forged)
    with pytest.raises(Rejected, match="not listed"):
        check_no_other(problem, forged.lrat, forged.symmetries, leaders)


@pytest.mark.parametrize(
    "symmetry",
    [
        pytest.param([(0, 1), (1, 0)], id="two colours in one place only"),
        pytest.param([(0, 3), (3, 0)], id="one atom of each of two places"),
        pytest.param([(i, (i + 3) % 6) for i in range(6)], id="two neighbours"),
        pytest.param([(i, i % 3) for i in range(6, 9)], id="not a permutation"),
        pytest.param([(0, 12), (12, 0)], id="no such atom"),
        pytest.param([(11, -1)], id="a negative atom"),
    ],
)
def test_a_forged_symmetry_is_rejected(symmetry):
    asked, evidence = solved(ROW, f"count({PROPER})")
    with pytest.raises(Rejected, match="not a symmetry"):
        judge.check(asked, replace(evidence, symmetries=(*evidence.symmetries, tuple(symmetry))))


def test_a_symmetry_of_the_conditions_must_keep_the_value_too():
    asked, evidence = solved(ROW, f"maximum(2 * r[0] + r[1] + r[2] + r[3], given={PROPER})")
    assert judge.check(asked, evidence).value == 8
    _, listed = solved(ROW, f"count({PROPER})")
    poor = BestState(((0, 1, 0, 1),), evidence.lrat, symmetries=listed.symmetries)
    with pytest.raises(Rejected):
        judge.check(asked, poor)


def test_the_values_of_a_variable_too_large_for_a_table_are_not_interchangeable():
    squares = 'kind = "counting"\nstate.x = "[k * k for k in range(1100)]"'
    asked = question(squares, "count(x % 1000 == 0 or x == 1099**2)")
    problem = Sought(asked).to_be_listed()
    atoms = {
        value: atom
        for (_, value), atom in Structure(problem.variables, problem.constraints).numbers.items()
    }
    swap = (atoms[4], atoms[100**2]), (atoms[100**2], atoms[4])  # only one of the two counts
    with pytest.raises(Rejected, match="not a symmetry"):
        Symmetries(problem, [swap])


CONDITIONS = [
    "r[{0}] != r[{1}]",
    " r[{0}] < r[{1}]",
    " r[{0}] + r[{1}] + r[{2}] != 3",
    " max(r) > 1",
    "\n    r[{0}] - r[{1}] + r[{2}] > 0",
    " abs(r[{0}] - r[{1}]) == 1",
    " r[r[{0}]] != 1",
    " len(set(r)) == 2",
    "\n    r[{0}] == 0 or r[{1}] == 2",
    " sum(x == 1 for x in r) != 2",
    " xor(r[{0}], r[{1}]) * r[{2}] < 3",
    "\n    (r[{0}] if r[{1}] else r[{2}]) != sum(r) // 3",
    " sum(r) % 2 == 0",
]


def test_whatever_passes_for_a_symmetry_takes_solutions_to_solutions():
    accepted = 0
    for seed in range(60):
        rng = random.Random(seed)
        parts = (
            rng.choice(CONDITIONS).format(*rng.sample(range(4), 3)) for _ in range(seed % 2 + 1)
        )
        source = " and ".join(f"({part.strip()})" for part in parts)
        problem = Sought(question(ROW, f"count({source})")).to_be_listed()
        variables, structure = problem.variables, Structure(problem.variables, problem.constraints)
        if problem.is_refuted or len(structure.atoms) < 12:
            continue
        rows = itertools.product(range(3), repeat=4)
        true = {r for r in rows if all(evaluate(problem.constraints, dict(zip(variables, r))))}
        for places in itertools.permutations(range(4)):
            for colours in itertools.permutations(range(3)):
                images = [3 * place + colour for place in places for colour in colours]
                if structure.is_symmetry(images):
                    moved = {tuple(colours[r[places.index(i)]] for i in range(4)) for r in true}
                    assert moved == true, (source, places, colours)
                    accepted += images != sorted(images)
    assert accepted > 300


@pytest.mark.parametrize("solve", [arrangements.by_sat, arrangements.by_cpsat])
def test_a_bound_holds_only_of_the_best_state(solve):
    source = "minimum(x + y, given=x >= 7 and y > 256 and x * x > y)"
    asked, evidence = solved(WIDE.replace("15", "7"), source, solve)
    assert judge.check(asked, evidence).value == 17 + 260
    with pytest.raises(Rejected):
        judge.check(asked, replace(evidence, state=(18, 260)))


def test_narrowing_is_not_taken_from_the_evidence():
    _, evidence = solved(WIDE, "count(x < 3 and y == 5 * x)")
    assert len(evidence.states) == 3
    with pytest.raises(Rejected):
        judge.check(question(WIDE, "count(x < 4 and y == 5 * x)"), evidence)


def test_a_rare_failure_needs_its_own_refutation():
    asked, evidence = solved(WIDE, "count(x < 3 and y == 0 and 6 // (x * x - 2) < 0)")
    assert evidence.no_failure and judge.check(asked, evidence).value == 2
    with pytest.raises(Rejected):
        judge.check(asked, replace(evidence, no_failure=""))
    failing = question(WIDE, "count(x < 3 and y == 0 and 6 // (x * x - 4) < 0)")
    for forged in evidence, ScannedTally((0, 0)):
        with pytest.raises(Rejected):
            judge.check(failing, forged)


def test_an_empty_list_says_that_no_state_meets_the_conditions():
    asked, evidence = solved(ROW, f"count(sum(r) > 6, given={PROPER})")
    assert judge.check(asked, evidence).value == 0
    with pytest.raises(Rejected):
        judge.check(asked, AllSolutions((), evidence.lrat))


@pytest.mark.parametrize(
    "source", ["count({})", "P({})", "E(r[0] / 2, given={})", "minimum(sum(r), given={})"]
)
def test_a_scan_agrees_with_enumeration_and_needs_a_true_example(source):
    asked, evidence = solved(ROW, source.format(PROPER), scanning.solve)
    assert judge.check(asked, evidence).value == tallies.answer(asked, tallies.enumerated(asked))
    with pytest.raises(Rejected):
        judge.check(asked, ScannedTally(((2, 2, 2, 2),)))


def test_a_proof_about_fractions_leaves_out_no_solution():
    puzzle = 'kind = "counting"\nstate = { x = "range(1, 200)", y = "range(1, 200)" }'
    asked, evidence = solved(puzzle, "count(x <= y and 1 / x + 1 / y == 1 / 4)")
    assert set(evidence.states) == {(5, 20), (6, 12), (8, 8)}
    forged = replace(evidence, states=evidence.states[1:])
    with pytest.raises(Rejected):
        judge.check(asked, forged)
