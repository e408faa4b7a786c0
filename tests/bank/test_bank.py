"""A whole bank, through the command, the API and the plugin."""

import datetime
import json
import sys
from fractions import Fraction
from xml.etree import ElementTree

import pytest

import verifier as api
from tests.shell import verifier

# Two dice make 5 in four ways, and 10 in three. The placeholder is right, and must never count.
QUESTION = """\
kind = "counting"
id = "{}"
tags = {}
source = "A <book>"
params.answer = 7
state.dice = "array(2, range(1, 7))"
claims = [{{that = "count(sum(dice) in (5, 10)) == answer"}}]
[meta]
checked = 2026-12-01
scores = [0.5, nan, {{at = 07:30:00}}]
"""
SHEET = "--answers", "answers.csv"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "bank").mkdir()
    for name, tags in (("a", ["right"]), ("b", ["absent"]), ("c", ["Wrong", "hard"])):
        (tmp_path / "bank" / f"{name}.toml").write_text(QUESTION.format(f"q-{name}", tags))
    (tmp_path / "answers.csv").write_text("id,answer\nq-a,700%\nq-c,6.5\nq-z,1\n")
    return lambda *arguments, **options: verifier(*arguments, cwd=tmp_path, **options)


def test_json_and_junit_carry_the_labels_with_wrong_answers_first(run, tmp_path):
    done = run("prove", "bank", *SHEET, "--json", "--junit", "results.xml")
    document = json.loads(done.stdout)
    assert done.returncode == 1
    assert [(c["id"], c["verdict"], c["params"], c["published"]) for c in document["claims"]] == [
        ("q-c", "refuted", {"answer": "13/2"}, "6.5"),
        ("q-b", "unknown", {}, None),
        ("q-a", "proved", {"answer": 7}, "700%"),
    ]
    first = document["claims"][0]
    assert (first["tags"], first["source"]) == (["Wrong", "hard"], "A <book>")
    assert first["meta"] == {"checked": "2026-12-01", "scores": [0.5, "nan", {"at": "07:30:00"}]}
    assert document["files_with_no_row"] == ["bank/b.toml"]
    assert document["rows_with_no_file"] == [{"id": "q-z", "row": 4}]
    suite = ElementTree.parse(tmp_path / "results.xml").getroot()[0]
    properties = {p.get("name"): p.get("value") for p in suite.iter("property")}
    assert {"id": "q-a", "tags": "right", "meta.checked": "2026-12-01"}.items() < properties.items()


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ("--tag right", 0, "\n1 row with no file: q-z (row 4)\n1 claim: 1 proved"),
        ("--tag right --tag absent", 3, "1 file with no row: bank/b.toml"),
        ("--tag wrong", 1, "That is not 6.5"),
        ("--tag right --every-row", 2, "answers.csv:4: row 4: no file has the id `q-z`"),
        ("--tag rihgt", 2, "did you mean `right`"),
        ("-p answer=7", 2, "the sheet sets"),
    ],
)
def test_exit_statuses(run, flags, status, said):
    done = run("prove", "bank", *SHEET, *flags.split())
    assert done.returncode == status
    assert said in done.stdout + done.stderr


def test_a_corrected_answer_replaces_the_wrong_one_in_reports_and_certificates(run, tmp_path):
    def report(*flags):
        run("report", "bank", *SHEET, "--certificates", "proofs", *flags)
        lines = (tmp_path / "reports" / "index.md").read_text("utf-8").splitlines()
        return [line for line in lines if line.startswith("| q-")]

    rows = report()
    assert [row[2:5] for row in rows] == ["q-c", "q-b", "q-a"]
    assert "Wrong, hard" in rows[0]
    assert "checked: 2026-12-01" in (tmp_path / "reports" / "c.md").read_text("utf-8")
    assert "-p answer=13/2" in (tmp_path / "reports" / "c.md").read_text("utf-8")
    assert "--claim" not in (tmp_path / "reports" / "b.md").read_text("utf-8")  # no row
    checked = run("check", "proofs").stdout
    assert "with answer = 13/2" in checked
    assert checked.endswith("2 accepted (1 with a verdict that its file does not expect)\n")

    (tmp_path / "answers.csv").write_text("id,answer\nq-a,Jul-36\nq-c,7\n")
    corrected = report("--tag", "hard", "--tag", "right")
    assert [(row[2:5], "1 proved" in row) for row in corrected] == [
        ("q-a", False),
        ("q-c", True),
        ("q-b", False),
    ]
    assert "Earlier run, 1 claim: 1 unknown" in corrected[2]
    (tmp_path / "proofs" / "junk.json").write_text("{}")
    assert run("check", "proofs").stdout.endswith("\n3 certificates: 2 accepted, 1 rejected\n")


def test_several_answers_have_a_certificate_each_and_share_a_page(run, tmp_path):
    (tmp_path / "answers.csv").write_text("id,answer\nq-a,6\nq-a,7\n")
    done = run("report", "bank/a.toml", *SHEET, "--certificates", "proofs", "--json")
    claims = json.loads(done.stdout)["claims"]
    assert done.returncode == 1
    assert [api.check(tmp_path / c["certificate"]).verdict for c in claims] == ["refuted", "proved"]
    assert len(list((tmp_path / "reports").glob("a*.html"))) == 1


def test_the_api(run, tmp_path):
    with pytest.warns(UserWarning) as caught:
        a, b, c = api.prove(tmp_path / "bank", answers=tmp_path / "answers.csv")
    assert "q-z (row 4)" in str(caught[1].message)
    assert [v.verdict for v in (a, b, c)] == ["proved", "unknown", "refuted"]
    assert (c.id, c.tags, c.params) == ("q-c", ("Wrong", "hard"), {"answer": Fraction(13, 2)})
    assert c.meta["checked"] == datetime.date(2026, 12, 1)
    (tmp_path / "answers.csv").write_text('id,answer\nq-a,"7,000"\n')
    with pytest.raises(api.PuzzleError, match="row 2"):
        api.prove(tmp_path / "bank", answers=tmp_path / "answers.csv", tags="right")


def test_the_plugin(run):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "bank"]
    flags = "--verifier-answers=answers.csv", "--verifier-tag=right", "--verifier-tag=absent"
    printed = run(*flags, command=command).stdout
    assert "1 failed, 1 passed" in printed
    assert "no row with the id `q-b`" in printed
    assert "1 row with no file: q-z" in printed


def test_labels_and_a_picture_are_no_part_of_the_rules(run, tmp_path):
    run("prove", "bank/a.toml", "--certificates", "proofs")
    edited = 'picture = "[dice]"\n' + QUESTION.format("other", []).replace("2026", "2027")
    (tmp_path / "bank" / "a.toml").write_text(edited)
    assert run("check", "proofs", "--against", "bank/a.toml").returncode == 0
    assert "saved evidence" in run("prove", "bank/a.toml", "--certificates", "proofs").stdout


def test_a_rounded_answer_is_pointed_out_and_a_rounded_value_is_shown_in_full(run, tmp_path):
    file = tmp_path / "sum.toml"
    file.write_text(
        'kind = "counting"\nparams.answer = 0.194\nclaims = [{that = "7/36 == answer"}]'
    )
    assert "claim `round(..., 3) == answer`" in run("prove", file).stdout
    assert run("ask", file, "round(-12345 - 1/36, 6)").stdout.split("\n")[1] == "  = -12345.027778"
