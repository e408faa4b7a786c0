import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.shell import verifier, write


def exported(folder, *arguments):
    done = verifier("export", *arguments, "--out", folder, "--json")
    assert done.returncode == 0
    return [Path(name) for name in json.loads(done.stdout)["files"]]


def clauses(dimacs):
    lines = [line.split() for line in dimacs.read_text().splitlines() if line[0] not in "cp"]
    return [set(map(int, words[:-1])) for words in lines]


@pytest.mark.skipif(not shutil.which("cadical"), reason="needs the cadical program")
@pytest.mark.parametrize(
    ("puzzle", "question", "satisfiable"),
    [
        ("switches", "sees_light(8)", True),
        ("switches", "sees_light(7)", False),
        ("switches", "at(sees_light(2), n=2)", True),
        ("switches", "at(sees_light(9), n=3)", False),
    ],
)
def test_another_solver_agrees(tmp_path, puzzle, question, satisfiable):
    files = exported(tmp_path, puzzle, question)
    assert [file.suffix for file in files] == [".cnf"] + [".lrat"] * (not satisfiable)
    assert files[0].read_text().startswith(f"c {puzzle}: {question}\n")
    assert "press(" in files[0].read_text()  # the map of the variables
    status = subprocess.run(["cadical", "--strict", "-q", files[0]], capture_output=True).returncode
    assert status == (10 if satisfiable else 20)


def test_the_proof_refutes_the_formula_beside_it(tmp_path):
    """Replayed here from the two files alone, as a sceptic's own checker would."""
    formula, proof = exported(tmp_path, "switches", "sees_light(7)")
    known = dict(enumerate(clauses(formula), 1))
    for line in proof.read_text().splitlines():
        name, *numbers = map(int, line.split())
        lemma, (*units, conflict) = numbers[: numbers.index(0)], numbers[numbers.index(0) + 1 : -1]
        false = set(lemma)
        for hint in units:
            (forced,) = known[hint] - false
            false.add(-forced)
        assert known[conflict] <= false
        assert name not in known
        known[name] = set(lemma)
    assert lemma == []


def test_the_cp_sat_model_is_one_that_or_tools_reads(tmp_path):
    from ortools.sat.python import cp_model

    question = "P(next_card == ('K', 'H'), given=first_ace_there)"
    file, *_ = exported(tmp_path, "first-ace", question, "--engine", "cpsat")
    model = cp_model.CpModel()
    assert model.proto.parse_text_format(file.read_text())
    assert len(model.proto.constraints) > 0
    solver = cp_model.CpSolver()
    solver.parameters.catch_sigint_signal = False
    assert solver.solve(model) == cp_model.OPTIMAL


def test_a_question_that_needs_no_solver_is_no_silent_success(tmp_path):
    done = verifier("export", write(tmp_path / "die.toml"), "expected_cost()", cwd=tmp_path)
    assert done.returncode == 2
    assert "nothing to export" in done.stderr
