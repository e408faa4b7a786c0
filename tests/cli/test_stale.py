"""An output describes its own run, and nothing of an earlier one passes for it."""

import os
import signal
from xml.etree import ElementTree

import pytest

from tests.shell import DIE, ENDLESS, TRUE, heed_ctrl_c, started, verifier, wait_until, write

INDEXES = ("index.md", "index.html")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        write(tmp_path / "bank" / f"{name}.toml", TRUE, rules=DIE.replace("the top face", name * 3))
    return tmp_path


def report(home, name):
    return (home / "reports" / name).read_text("utf-8")


def junit(home):
    root = ElementTree.parse(home / "results.xml").getroot()
    return int(root.get("tests")), int(root.get("errors"))


def test_a_broken_a_deleted_and_a_renamed_file_lose_their_rows(home):
    verifier("report", "bank")
    (home / "bank/a.toml").write_text("kind = 'process'\n[state\n")
    (home / "bank/b.toml").unlink()
    (home / "bank/c.toml").rename(home / "bank/d.toml")
    for _ in range(2):
        assert verifier("report", "bank").returncode == 2
    for index in (report(home, name) for name in INDEXES):
        assert "1 puzzle, with 1 claim: 1 proved." in index
        assert "1 error" in index
        assert "bank/a.toml:2" in index
        assert [index.count(f"Waiting for {name * 3}") for name in "abc"] == [0, 0, 1]
    for ending in (".md", ".html"):
        stamps = [report(home, name + ending).count("Out of date") for name in "abcd"]
        assert stamps == [1, 1, 1, 0]


def test_an_earlier_row_is_marked_and_stays_only_while_its_file_is_unchanged(home):
    verifier("report", "bank", "two-of-hearts")
    (home / "reports/copy.html").write_text(copied := report(home, "b.html"), "utf-8")
    verifier("report", "bank/a.toml")
    for index in (report(home, name) for name in INDEXES):
        assert "1 puzzle, with 1 claim: 1 proved." in index
        assert index.count("Earlier run, ") == 3
    assert report(home, "index.md").count("✓") == 1
    write(home / "bank/b.toml", "expected_cost() == 5")
    verifier("report", "bank/a.toml")
    assert "bbb" not in report(home, "index.md")
    assert "ccc" in report(home, "index.md")
    assert report(home, "copy.html") == copied


@pytest.mark.parametrize(
    "mistake",
    ["--answers absent.csv", "--answers bank", "--time-limit soon", "-p nonsense", "--tag absent"],
)
def test_an_early_error_leaves_nothing_green(home, mistake):
    for command in (["prove", "bank", "--junit", "results.xml"], ["report", "bank"]):
        assert verifier(*command).returncode == 0
        assert verifier(*command, *mistake.split()).returncode == 2
    tests, errors = junit(home)
    assert tests == errors > 0
    for index in (report(home, name) for name in INDEXES):
        assert "Out of date" in index or "This run gave no verdict." in index


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_is_cut_short_says_so(home, stop):
    commands = ["prove", "bank", "--junit", "results.xml"], ["report", "bank"]
    for command in commands:
        verifier(*command)
    write(home / "bank/c.toml", ENDLESS)
    for number, command in enumerate(commands):
        proofs = home / f"proofs-{number}"
        with started(*command, "--certificates", proofs, preexec_fn=heed_ctrl_c) as process:
            wait_until((proofs / "b-1.json").exists)
            os.killpg(process.pid, stop)
            process.communicate()
    assert junit(home)[1] == 1
    mark = "has not finished" if stop == signal.SIGKILL else "Not finished"
    assert all(mark in report(home, name) for name in INDEXES)


def test_so_does_a_table(home):
    question = f"sides == 2 or {ENDLESS}"
    command = "ask", "bank/a.toml", question, "-p", "sides=2,3", "--csv"
    with started(*command, preexec_fn=heed_ctrl_c) as process:
        rows = [process.stdout.readline() for _ in range(2)]
        os.killpg(process.pid, signal.SIGINT)
        assert [rows[1][:6], process.communicate()[0]] == ["2,True", ",INTERRUPTED,,,\n"]
