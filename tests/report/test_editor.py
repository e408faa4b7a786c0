"""What a bank's editor sees."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.report.test_site import Parsed
from tests.shell import toml, verifier

QUESTION = """\
kind = "counting"
id = "{}"
source = {}
params.answer = 424242
state.dice = "array(2, range(1, 7))"
[[claims]]
that = "{}"
[[claims]]
that = "count(True) == 36"
"""
DOUBLE = "P(dice[0] == dice[1])"
FILES = {
    "q10": ("See (https://example.org/a_(b)?c=1&d=2).", f"{DOUBLE} == answer", ["1/6"]),
    "q9": ("javascript:alert(1)", f"answer == 6 * {DOUBLE} + 1", ["2"]),
    "q100": ("www.example.org", f"abs(2 * {DOUBLE} - answer) < 0.01", ["25%"]),
    "q2": ("", f"round({DOUBLE}, 2) == answer", ["0.17", "0.16"]),
    "q3": ("", f"1 / answer == {DOUBLE}", ["6", "0"]),
    "q1": ("", f"{DOUBLE} == answer", []),
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    home, rows = tmp_path_factory.mktemp("bank"), [f"z{n},1" for n in range(1000)]
    for name, (source, claim, answers) in FILES.items():
        (home / f"{name}.toml").write_text(QUESTION.format(name, toml(source), claim))
        rows += [f"{name},{answer}" for answer in answers]
    (home / "answers.csv").write_text("\n".join(["id,answer", *rows]))
    verifier("report", ".", "--answers", "answers.csv", cwd=home)
    return {path.name: path.read_text("utf-8") for path in (home / "reports").iterdir()}


def test_the_index_has_both_values_with_wrong_ones_first_and_ids_in_their_natural_order(pages):
    rows = [line.split(" | ") for line in pages["index.md"].splitlines() if line[:3] == "| q"]
    assert [(row[0][2:], row[2], row[3].partition(" ≈")[0]) for row in rows] == [
        ("q2", "**✓ 0.17** **✗ 0.16**", "17/100 = 0.17"),
        ("q3", "6", r"P(dice\[0\] == dice\[1\]) is 1/6"),  # its other answer ends in an error
        ("q100", "25%", r"P(dice\[0\] == dice\[1\]) is 1/6"),
        ("q1", "", ""),
        ("q9", "2", "2"),
        ("q10", "1/6", "1/6"),
    ]
    assert "z4 (row 6), and 995 more" in pages["index.md"]
    assert "z999 (row 1001)" in pages["index.md"]


def test_a_page_opens_with_each_answer_and_is_titled_with_none(pages):
    assert pages["q2.md"].split("\n\n")[1:3] == [
        "# q2",
        "| Published | True value | Verdict |\n|---|---|---|\n"
        "| 0.17 | 17/100 = 0.17 | **✓ PROVED** |\n"
        "| 0.16 | 17/100 = 0.17 | **✗ REFUTED, but expected to be proved** |",
    ]
    page = Parsed("q2.html", pages["q2.html"])
    assert {link[1:] for link in page.links if link[0] == "#"} == page.ids
    assert len(page.ids) == 4
    for name in FILES:
        assert "424242" not in pages[f"{name}.md"].partition("The puzzle file")[0]


@pytest.mark.parametrize("ending", [".md", ".html"])
def test_only_a_web_address_is_a_link(pages, ending):
    def addresses(name):
        links = Parsed(name + ending, pages[name + ending]).links
        return {link for link in links if ":" in link and not link.startswith("data:")}

    assert addresses("q10") == {"https://example.org/a_%28b%29?c=1&d=2"}
    assert addresses("index") == addresses("q10") | {"https://www.example.org"}


@pytest.mark.parametrize("value", ["a\nb", "it's\n\n", "\r\x1b[2J\t$(x) %s\u2028"])
def test_a_command_has_the_runs_options_and_survives_any_value(tmp_path, value):
    claim = toml(f"word == {value!r}")
    text = f'kind = "counting"\nparams.word = ""\nclaims = [{{that = {claim}}}]'
    (tmp_path / "w.toml").write_text(text)
    limits = "--require rules --time-limit inf --memory-limit 6144M"
    flags = f"--engine search --cross-check {limits}"
    setting = "-p", f"word='{value}'"
    verifier("report", "w.toml", *setting, *flags.split(), "--certificates", "p", cwd=tmp_path)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for path in tmp_path.glob("reports/w-*"):
        shown = Parsed(path.name, path.read_text("utf-8")).text
        script = re.search(rf"(?s)verifier prove w.*?{flags}\nverifier check .*?{limits}", shown)[0]
        printed = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env=environment)
        assert printed.count(b"PROVED") == 2
