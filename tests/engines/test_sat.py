"""The PySAT adapter, against brute force and against each way in which the solver can mislead."""

import itertools
import random
import re
import subprocess
import sys

import pytest

from verifier.compile.cnf import Cnf
from verifier.engines import sat, tuning
from verifier.engines.engine import Effort, OutOfEffort
from verifier.kernel.lrat import check_refutation


def pigeons(birds, holes):
    cnf = Cnf()
    sits = [[cnf.fresh() for _ in range(holes)] for _ in range(birds)]
    for row in sits:
        cnf.add(*row)
    for column in zip(*sits):
        for a, b in itertools.combinations(column, 2):
            cnf.add(-a, -b)
    return cnf


def satisfies(model, clauses):
    return all(model.intersection(clause) for clause in clauses)


def test_a_proof_holds_when_clauses_follow_refuted_assumptions():
    for seed in range(20):
        rng, cnf = random.Random(seed), Cnf()
        variables = [cnf.fresh() for _ in range(8)]
        for _ in range(22):
            cnf.add(*(v * rng.choice((1, -1)) for v in rng.sample(variables, 3)))
        with sat.Sat(cnf, Effort()) as solver:
            for case in ([2], [3], [-4], []):
                while (model := solver.solve(case)) is not None:
                    cnf.add(*(-literal for literal in model))
            check_refutation(cnf.clauses, solver.refutation())


def test_agrees_with_brute_force_though_units_and_repeats_disturb_the_numbering():
    outcomes = set()
    for seed in range(150):
        rng, cnf = random.Random(seed), Cnf()
        literals = [sign * v for v in [cnf.fresh() for _ in range(6)] for sign in (1, -1)]
        cnf.clauses += [rng.choices(literals, k=rng.choice([1, 2, 3, 3, 3])) for _ in range(14)]
        models = map(set, itertools.product(*((v, -v) for v in range(1, 8))))
        outcome = sat.decide(cnf, Effort())
        if any(satisfies(model, cnf.clauses) for model in models):
            assert satisfies(outcome, cnf.clauses)
        else:
            check_refutation(cnf.clauses, outcome)
        outcomes.add(type(outcome))
    assert outcomes == {str, frozenset}


def test_an_empty_clause_still_gets_a_proof():
    cnf = Cnf()
    cnf.add()
    check_refutation(cnf.clauses, sat.decide(cnf, Effort()))


def test_the_end_of_a_slice_is_not_taken_for_unsatisfiable(monkeypatch):
    monkeypatch.setattr(tuning, "SAT_SLICE", 1)
    rng, cnf = random.Random(1), Cnf()
    planted = [rng.choice([v, -v]) for v in [cnf.fresh() for _ in range(120)]]
    for _ in range(600):
        true, *others = rng.sample(planted, 3)
        cnf.add(true, *(rng.choice([x, -x]) for x in others))
    assert satisfies(sat.decide(cnf, Effort()), cnf.clauses)
    hard = pigeons(6, 5)
    check_refutation(hard.clauses, sat.decide(hard, Effort()))


def test_a_spent_budget_is_no_answer():
    with pytest.raises(OutOfEffort):
        sat.decide(pigeons(12, 11), Effort(20_000))


def test_a_proof_that_outweighs_its_search_is_paid_for(monkeypatch):
    monkeypatch.setattr(tuning, "PROOF_BYTES_PER_UNIT", 1)
    effort = Effort()
    proof = sat.decide(pigeons(7, 6), effort)
    assert effort.spent >= len(proof)


def test_a_proof_covers_clauses_that_were_added_between_calls():
    cnf = pigeons(4, 4)
    with sat.Sat(cnf, Effort()) as solver:
        models = 0
        while (model := solver.solve()) is not None:
            models += 1
            cnf.add(*(-literal for literal in model))
        check_refutation(cnf.clauses, solver.refutation())
    assert models == 24


def test_a_model_gives_a_value_to_variables_in_no_clause():
    cnf = Cnf()
    unused = cnf.fresh()
    assert len({unused, -unused} & sat.decide(cnf, Effort())) == 1


def test_an_unread_proof_does_not_land_in_another_file(tmp_path):
    program = f"""
from tests.engines.test_sat import *
with sat.Sat(pigeons(4, 3), Effort()) as solver:
    solver.solve()
import os
files = [os.open({str(tmp_path)!r} + f"/{{n}}", os.O_CREAT | os.O_WRONLY) for n in range(8)]
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b""] * 8


def test_a_trace_that_a_full_disk_has_damaged_is_not_offered_to_the_kernel():
    cnf = pigeons(5, 4)
    with sat.Sat(cnf, Effort()) as solver:
        solver.solve()
        check_refutation(cnf.clauses, solver.refutation())
        solver._file.seek(0)
        trace = solver._file.read()
    end = trace.index(b"\n", re.search(rb"(?m)^\d+ 0 ", trace).start())
    half = len(trace) // 2
    for damaged in (b"", trace[:half], trace[: end - 3], trace[: half // 2] + trace[half:]):
        with pytest.raises(OSError, match="cut short"):
            sat._renumbered(damaged.splitlines(keepends=True), len(cnf.clauses))
