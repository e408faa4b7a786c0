"""The plugin in someone else's project, found through its entry point."""

import json
import sys
from xml.etree import ElementTree

from tests.shell import DIE, FALSE, TRUE, verifier, write


def pytest_in(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    return verifier(*arguments, command=command, cwd=folder)


def test_each_claim_is_a_test_and_a_failure_shows_its_counterexample(tmp_path):
    sweep = {"that": "expected_cost() < 4", "text": "Few [rolls]::", "for.sides": "range(2, 9)"}
    expected = {"that": FALSE, "expect": "refuted"}
    write(tmp_path / "puzzles" / "die.toml", TRUE, sweep, expected, "1 / 0 == 1")
    done = pytest_in(tmp_path, "puzzles", "-n", 2)
    assert "2 failed, 2 passed" in done.stdout
    assert "expected_cost() at sides = 4 is 4" in done.stdout
    assert "puzzles/die.toml:17: expected_cost() < 4" in done.stdout
    assert "claims[4].that" in done.stdout
    assert "1 failed, 3 deselected" in pytest_in(tmp_path, "puzzles/die.toml", "-k", "few").stdout
    assert "1 failed in" in pytest_in(tmp_path, "puzzles/die.toml::claim2 Few (rolls):").stdout


def test_unknown_fails_and_options_apply(tmp_path):
    write(tmp_path / "die.toml", TRUE)
    done = pytest_in(tmp_path, "--verifier-engine=sat")
    assert done.returncode == 1
    assert "UNKNOWN" in done.stdout
    assert "the levels are" in pytest_in(tmp_path, "--verifier-require=most").stdout
    flags = "--verifier-certificates=proofs", "--verifier-require=rules"
    assert pytest_in(tmp_path, *flags).returncode == 0
    assert verifier("check", tmp_path / "proofs").returncode == 0


def test_a_broken_puzzle_is_an_error_and_a_hollow_one_a_warning(tmp_path):
    write(tmp_path / "broken.toml", TRUE, rules=DIE.replace('"bool"', "bool"))
    hollow = write(
        tmp_path / "hollow.toml", "expected_cost() == 0", rules=DIE.replace("False", "True")
    )
    hollow.write_text(hollow.read_text(), encoding="utf-16")
    done = pytest_in(tmp_path, "--continue-on-collection-errors")
    assert "broken.toml:6" in done.stdout
    assert "already holds at every start" in done.stdout
    assert "1 passed, 1 warning, 1 error" in done.stdout


def test_pytest_and_the_command_share_their_certificates(tmp_path):
    for file in ("a/die.toml", "b/die.toml", "b/other.toml"):
        write(tmp_path / "puzzles" / file, TRUE)
    assert pytest_in(tmp_path, "puzzles", "--verifier-certificates=proofs").returncode == 0
    done = verifier("prove", "puzzles", "--certificates=proofs", "--json", cwd=tmp_path)
    assert [c["questions"][0]["reused"] for c in json.loads(done.stdout)["claims"]] == [True] * 3
    assert len(list((tmp_path / "proofs").iterdir())) == 3


def test_a_strict_run_with_odd_labels_several_answers_and_a_loop(tmp_path):
    rules = 'id = "q"\n' + DIE.replace("False", "True").replace(
        "sides = 6", "sides = 6\nanswer = 0"
    )
    rules += '[meta]\n"a\\u0001\\uffff" = "b\\u0000"\n'
    write(tmp_path / "die.toml", "expected_cost() == answer", rules=rules)
    (tmp_path / "again").symlink_to(".")
    (tmp_path / "a.csv").write_text("id,answer\nq,0\nq,1\nother,2\n")
    done = pytest_in(tmp_path, "-Werror", "--verifier-answers=a.csv", "--junitxml=out.xml")
    assert "1 failed, 1 passed" in done.stdout
    assert "already holds" in done.stdout and "1 row with no file" in done.stdout
    assert len(ElementTree.parse(tmp_path / "out.xml").findall(".//property")) == 4


def test_other_projects_are_left_alone(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "other"\n')
    (tmp_path / "service.toml").write_text('kind = "process"\n[limits]\nfiles = 3\n')
    (tmp_path / "daemon.toml").write_text('[service]\nkind = "process"\n[state]\nup = true\n')
    (tmp_path / "token.toml").write_text('[[claims]]\nname = "admin"\n')
    (tmp_path / "invalid.toml").write_bytes(b"\xff = = =")
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_nothing_more_is_loaded():\n"
        "    ours = {name for name in sys.modules if name.startswith('verifier')}\n"
        "    assert ours == {'verifier', 'verifier.pytest_plugin', 'verifier.recognition'}\n"
    )
    done = pytest_in(tmp_path)
    assert done.returncode == 0
    assert "collected 1 item" in done.stdout
