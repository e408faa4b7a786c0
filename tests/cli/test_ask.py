"""`ask`, and the small commands."""

import csv
import json
import sys

import pytest

from tests.shell import verifier, write
from tests.support import ROOT


@pytest.fixture
def die(tmp_path):
    return write(tmp_path / "die.toml")


@pytest.mark.parametrize(
    ("expression", "first_line"),
    [
        ("1 / expected_cost()", "1/6"),
        ("expected_cost() == 5", "False"),
        ("{at(expected_cost(), sides=s) for s in (3, 2)}", "{2, 3}"),
        ("10 ** 5000", "1" + "0" * 5000),
    ],
    ids=["fraction", "condition", "set", "long"],
)
def test_the_bare_value_comes_first(die, expression, first_line):
    done = verifier("ask", die, expression)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, first_line)


def test_an_unknown_value_is_not_a_value(die):
    done = verifier("ask", die, "expected_cost()", "--engine", "sat", "--json")
    (answer,) = json.loads(done.stdout)["answers"]
    assert (done.returncode, answer["value"], answer["trust"]) == (3, None, None)


def test_a_sweep_as_a_table_csv_and_json(die):
    ask = ["ask", die, "1 / expected_cost()", "-p", "sides=2..4,8"]
    wanted = [["2", "1/2"], ["3", "1/3"], ["4", "1/4"], ["8", "1/8"]]
    assert [line.split()[:2] for line in verifier(*ask).stdout.splitlines()[2:]] == wanted
    rows = list(csv.DictReader(verifier(*ask, "--csv").stdout.splitlines()))
    assert [[row["sides"], row["value"]] for row in rows] == wanted
    assert rows[-1]["decimal"] == "0.125"
    answers = json.loads(verifier(*ask, "--json", "--jobs", 2).stdout)["answers"]
    assert [[str(a["params"]["sides"]), a["value"]] for a in answers] == wanted


def test_a_sweep_carries_on_past_an_error(die):
    done = verifier("ask", die, "1 / (expected_cost() - 3)", "-p", "sides=2..4", "--csv")
    assert done.returncode == 2
    assert [line.split(",")[:2] for line in done.stdout.splitlines()[1:]] == [
        ["2", "-1"],
        ["4", "1"],
    ]
    assert "sides = 3" in done.stderr


def test_json_is_printed_even_for_bad_input(die):
    document = json.loads(verifier("ask", die, "expected_cots()", "--json").stdout)
    assert document["answers"] == []
    assert "did you mean `expected_cost`" in document["errors"][0]["message"]


@pytest.mark.parametrize("kind", ["strategy", "Game", "counting", "process", "hht-before-htt"])
def test_a_new_file_proves_as_it_stands(tmp_path, kind):
    (tmp_path / "new.toml").write_text(verifier("new", kind).stdout, encoding="utf-8")
    done = verifier("prove", tmp_path / "new.toml")
    assert (done.returncode, done.stderr) == (0, "")
    assert "PROVED" in done.stdout


def test_list_names_every_bundled_puzzle():
    names = [line.split()[0] for line in verifier("list").stdout.splitlines()[2:]]
    assert names == sorted(path.stem for path in (ROOT / "encodings").glob("*.toml"))


def test_version_names_the_solvers():
    out = verifier("--version").stdout
    assert "CaDiCaL" in out
    assert "CP-SAT" in out


def test_a_command_loads_only_what_it_uses():
    command = [sys.executable, "-X", "importtime", "-m", "verifier"]
    ask = ["ask", "switches", "sees_light(7)", "--engine", "sat"]
    log = verifier(*ask, command=command, env={"VERIFIER_TRACEBACK": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "pysolvers" in loaded  # so the worker's imports are in the log
    assert not loaded & {"ortools", "pandas", "verifier.report.site", "verifier.kernel.counting"}
