import json
import os
import pty
import shutil

import pytest

from tests.shell import DIE, ENDLESS, FALSE, TRUE, started, verifier, write
from tests.support import ROOT


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ([TRUE, {"that": FALSE, "expect": "refuted"}], 0),
        ([TRUE, FALSE], 1),
        ([{"that": TRUE, "expect": "refuted"}], 1),
        ([FALSE, "1 / 0 == 1"], 2),
        (["expected_cost()"], 2),
        ([], 2),
    ],
)
def test_exit_status(tmp_path, claims, status):
    assert verifier("prove", write(tmp_path / "die.toml", *claims)).returncode == status


def test_questions_may_differ_only_in_a_function(tmp_path):
    claim = "[P(f(1)) for f in [lambda k: k > 0, lambda k: k > 1]] == [1, 0]"
    assert verifier("prove", write(tmp_path / "die.toml", claim)).returncode == 0


def test_unknown_is_status_3_unless_a_claim_is_false(tmp_path):
    # The SAT engine takes no process, and the other claim asks no question.
    for second, status in (("1 == 1", 3), ("1 == 2", 1)):
        done = verifier("prove", write(tmp_path / "die.toml", TRUE, second), "--engine", "sat")
        assert done.returncode == status
        assert "UNKNOWN" in done.stdout


def test_a_false_claim_shows_where_it_fails_and_the_true_value(tmp_path):
    claim = {"that": "expected_cost() < 4", "for.sides": "range(2, 9)"}
    out = verifier("prove", write(tmp_path / "die.toml", claim)).stdout
    assert "REFUTED, but expected to be proved" in out
    assert "expected_cost() at sides = 4 is 4" in out


def test_a_parameter_in_quotes_is_named_as_the_cause(tmp_path):
    done = verifier("prove", write(tmp_path / "die.toml", TRUE, rules=DIE.replace("6", '"6"')))
    assert done.returncode == 2
    assert "a number takes no quotes: sides = 6" in done.stderr


def test_a_rounded_claim_is_told_how_to_say_so(tmp_path):
    out = verifier("prove", write(tmp_path / "die.toml", "1 / expected_cost() == 0.167")).stdout
    assert "1/6" in out
    assert "round(..., 3) == 0.167" in out


def test_the_founding_puzzles_are_proved_by_engines_that_agree():
    done = verifier("prove", "--cross-check", "--json")
    claims = json.loads(done.stdout)["claims"]
    assert (done.returncode, done.stderr) == (0, "")
    assert {c["puzzle"] for c in claims} == {"switches", "switches-door", "coprime", "first-ace"}
    assert all(c["verdict"] == c["expected"] for c in claims)
    assert all(c["trust"] == "rules" for c in claims if c["puzzle"] != "first-ace")
    assert {engine for c in claims for engine in c["engines"]} == {"sat", "cpsat", "search"}


@pytest.mark.parametrize(
    ("puzzle", "question", "engine", "value"),
    [
        ("switches", "sees_light(8)", "sat", "True"),
        ("switches", "sees_light(7)", "sat", "False"),
        ("coprime", "wins(1, within=9)", "sat", "True"),
        ("coprime", "wins(1, within=8)", "sat", "False"),
        ("coprime", "best", "sat", "{5, 6, 12, 18, 24, 25}"),
        ("first-ace", "P(next_card == ('K', 'H'), given=first_ace_there)", "cpsat", "35/1824"),
    ],
)
def test_the_published_answers_on_the_constraint_engines(puzzle, question, engine, value):
    lines = verifier("ask", puzzle, question, "--engine", engine).stdout.splitlines()
    assert lines[0] == value
    assert lines[-1].strip().startswith(f"[{engine}, ")


def altered(tmp_path, name, old, new):
    text = (ROOT / "encodings" / f"{name}.toml").read_text()
    assert old in text
    return write(tmp_path / "altered.toml", rules=text.replace(old, new))


def test_a_wrong_published_answer_shows_the_true_one(tmp_path):
    done = verifier("prove", altered(tmp_path, "coprime", "115", "116"), "--claim", 3)
    assert done.returncode == 1
    assert "is 115, which is not 116" in done.stdout


def test_a_plan_with_a_press_dropped_shows_what_defeats_it(tmp_path):
    done = verifier("prove", altered(tmp_path, "switches", " one, ", " "), "--claim", 4)
    assert done.returncode == 1
    assert "on = {" in done.stdout
    assert "turn = " in done.stdout


def test_a_folder_is_proved_past_its_bad_files_in_order(tmp_path):
    write(tmp_path / "a.toml", TRUE)
    (tmp_path / "b.toml").write_text("this is not TOML")
    write(tmp_path / "deep" / "c.TOML", FALSE, TRUE)
    write(tmp_path / "other" / "a.toml", TRUE)
    write(tmp_path / ".hidden" / "d.toml", FALSE)
    (tmp_path / "pyproject.toml").write_text('kind = "library"\n[project]\nname = "x"\n')
    done = verifier("prove", ".", "--jobs", 3, "--json", cwd=tmp_path)
    document = json.loads(done.stdout)
    assert done.returncode == 2
    assert [(c["puzzle"], c["verdict"]) for c in document["claims"]] == [
        ("a.toml", "proved"),
        ("c", "refuted"),
        ("c", "proved"),
        ("other/a.toml", "proved"),
    ]
    assert [(error["file"], error["line"]) for error in document["errors"]] == [("b.toml", 1)]
    summary = verifier("prove", ".", cwd=tmp_path).stdout.splitlines()[-2:]
    assert summary == [
        "c, claim 1: REFUTED, but expected to be proved",
        "4 claims: 3 proved, 1 not as expected, 1 error",
    ]


def test_one_puzzles_answers_are_never_given_for_another(tmp_path):
    write(tmp_path / "a.toml", "expected_cost() == 6")
    write(tmp_path / "b.toml", "expected_cost() == 3", rules=DIE.replace("==", "+ 1 >="))
    done = verifier("prove", tmp_path / "a.toml", "--json", tmp_path / "b.toml", "-p", "sides=6,8")
    verdicts = [claim["verdict"] for claim in json.loads(done.stdout)["claims"]]
    assert verdicts == ["proved", "refuted", "proved", "refuted"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("prove swiches", "did you mean `switches`"),
        ("prove empty", "holds no puzzle files"),
        ("prove die.toml -p side=3", "did you mean `sides`"),
        ("prove die.toml -p sides", "NAME=VALUE"),
        ("prove die.toml -p sides=9..2", "runs upwards"),
        ("prove die.toml -p sides=six", "like the file's"),
        ("prove die.toml fox -p width=3", "none of these puzzles has a parameter `width`"),
        ("prove die.toml --claim 2", "there is no claim 2"),
        ("prove die.toml --time-limit 0", "above zero"),
        ("prove die.toml --memory-limit lots", "such as 500M"),
        ("ask die.toml 1 + 1", "goes in quotes"),
        ("ask die.toml 1 --csv --json", "choose one"),
        ("ask . 1", "name one of its files"),
        ("check empty", "holds no certificates"),
        ("new gaem", "did you mean `game`"),
        ("", "examples:"),
    ],
)
def test_bad_usage_says_how_to_mend_it(tmp_path, arguments, message):
    write(tmp_path / "die.toml", TRUE)
    (tmp_path / "empty").mkdir()
    done = verifier(*arguments.split(), cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr


ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize("locale", [{}, ASCII], ids=["utf-8", "ascii"])
def test_any_path_and_any_script_in_any_locale(tmp_path, locale):
    folder = tmp_path / "i miei indovinelli"
    for name in ("骰子.toml", "硬币.toml", "-a b'c$.toml", "x" * 240 + ".toml"):
        write(folder / name, {"that": "1 / expected_cost() ≤ 1/6", "text": "Perché 掷骰子"})
    saved = ["--certificates", tmp_path / "证明"]
    done = verifier("prove", folder, *saved, "--junit", tmp_path / "é.xml", env=locale)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.isascii() == bool(locale)
    assert verifier("check", saved[1], env=locale).stdout.count("ACCEPTED") == 4
    assert verifier("report", folder, "--out", tmp_path / "报告", env=locale).returncode == 0
    pages = [path.read_text("utf-8") for path in (tmp_path / "报告").iterdir()]
    assert sum("Perché 掷骰子" in page for page in pages) == 8
    shutil.copy(folder / "骰子.toml", tmp_path / "die.toml")
    done = verifier("ask", tmp_path / "die.toml", "expected_cost() ≥ 6", *saved, env=locale)
    assert done.stdout.startswith("True\n")


def on_a_terminal(*arguments, until, env=None):
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm", "NO_COLOR": ""} | (env or {})
    with started(*arguments, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        seen = b""
        while until not in seen:
            seen += os.read(ours, 4096)
    os.close(ours)
    return seen


def test_colour_is_for_a_terminal_that_wants_it(tmp_path):
    file = write(tmp_path / "die.toml", {"that": TRUE, "text": "\x1b[2Jwiped"})
    coloured = on_a_terminal("prove", file, until=b"1 proved")
    assert b"\x1b[32mPROVED" in coloured
    assert b"\x1b[2J" not in coloured
    assert b"\x1b" not in on_a_terminal("prove", file, until=b"1 proved", env={"NO_COLOR": "1"})
    assert "\x1b" not in verifier("prove", file).stdout


def test_long_work_shows_progress_on_a_terminal_only(tmp_path):
    file = write(tmp_path / "slow.toml", ENDLESS)
    assert b" s: slow" in on_a_terminal("prove", file, until=b"\x1b[K")
    done = verifier("prove", file, "--time-limit", 1.5)
    assert (done.returncode, done.stderr) == (3, "")
    assert "the time limit of 1.5 s was reached" in done.stdout
