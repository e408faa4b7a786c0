"""What we write may be published, and what we print may be read by a CI runner."""

import base64
import json
import re
import sys
from xml.etree import ElementTree

import pytest

import verifier as api
from tests.shell import DIE, TRUE, verifier, write
from verifier.report import paths

COMMENTED = """\
# SECRET
id = "q"  # SECRET
kind = "counting"
params.answer = 0  # SECRET
state.x = "range(6)  # SECRET"
define.odd = '''lambda n:  # SECRET
  n % 2 == 1'''
[[claims]]  # SECRET
for.answer = "[0]  # SECRET"
that = '''P(odd(  # SECRET
  x)) == 1/2 and count(x >  # SECRET
  2) == 4'''
[[claims]]
that = "count('#' in 'a#') == answer # SECRET"
[[claims]]
that = "1 / 0 == 1 # SECRET"
"""


def written(folder):
    text = "".join(f"{p.name}\n{p.read_text('utf-8')}" for p in folder.rglob("*") if p.is_file())
    saved = re.findall(r"base64,([^\"]*)", text)
    return text + "".join(base64.b64decode(data).decode() for data in saved)


@pytest.mark.parametrize("where", ["inside", "beside", "far"])
def test_no_comment_and_no_absolute_path_is_written(tmp_path, where):
    home, out = tmp_path / "private", tmp_path / "private/out"
    for name, text in {
        "x/q": COMMENTED,
        "y/q": COMMENTED.replace('"q"', '"no row"'),
        "y/unused": 'id = "u"\nkind = "counting"\nclaims = [{that = "1 == 1"}]',
        "y/broken": 'kind = "counting"\nstate.x = range(6) # SECRET\n',
    }.items():
        (home / "bank" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "bank" / f"{name}.toml").write_text(text)
    (home / "answers.csv").write_text("id,answer\nq,6\nu,1\n")
    cwd = {"inside": home, "beside": home / "bank/x", "far": "/usr"}[where]
    shared = home / "bank", home / "bank/typo.toml", "--answers", home / "answers.csv", "--json"
    for command in (["prove", "--junit", out / "results.xml"], ["report", "--out", out]):
        done = verifier(*command, *shared, "--certificates", out / "proofs", cwd=cwd)
        assert '"proved"' in done.stdout
        assert "SECRET" not in done.stdout
    assert verifier("check", out / "proofs", "--against", home / "bank/x/q.toml").returncode == 0
    assert not re.findall(f".*(?:SECRET|{tmp_path.name}).*", written(out))


def test_nor_from_a_text_or_a_dict(tmp_path):
    api.ask(COMMENTED, "P(odd(x))", certificates=tmp_path)
    api.prove({"kind": "counting", "claims": [{"that": "1 == 1 # SECRET"}]}, certificates=tmp_path)
    assert len(list(tmp_path.iterdir())) == 2
    assert "SECRET" not in written(tmp_path)


def test_the_way_to_a_file_spells_out_neither_the_root_nor_the_home_folder(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    assert paths.way("/home/ann/bank/q.toml", "/home/ann/site") == "../bank/q.toml"
    assert paths.way("/home/ann/bank/q.toml", "/home/bob") is None
    assert paths.way("/srv/bank/q.toml", "/home/ann") is None


def test_a_rewritten_file_keeps_its_mode(tmp_path):
    def run(claim):
        file = write(tmp_path / "die.toml", claim)
        verifier("report", file, "--out", out, "--certificates", out)
        verifier("prove", file, "--junit", out / "results.xml")
        verifier("export", "switches", "sees_light(3)", "--out", out)
        return sorted(out.iterdir())

    out = tmp_path / "out"
    modes = {path: (0o600, 0o640, 0o664)[n % 3] for n, path in enumerate(run(TRUE))}
    assert {path.suffix for path in modes} == {".md", ".html", ".json", ".xml", ".cnf", ".lrat"}
    for path, mode in modes.items():
        path.chmod(mode)
    assert {path: path.stat().st_mode & 0o777 for path in run("1 == 2")} == modes


def test_a_ci_runner_finds_nothing_to_obey(tmp_path):
    text = "##[error]a ##vso[task.complete] ::error::b"
    rules = f"picture = \"[['::error::c']]\"\nsource = '{text}'\n" + DIE
    claim = {"that": f"'{text}' == str(expected_cost())", "text": text}
    write(tmp_path / "##[group]" / "::error::.toml", claim, rules=rules)
    write(tmp_path / "##[group]" / "::warning::.toml", f"[1,\n::error::{text}]")
    as_json = verifier("prove", ".", "--json", "--certificates", "##[debug]", cwd=tmp_path)
    with_junit = verifier("prove", ".", "--junit", "/dev/stdout", cwd=tmp_path)
    plugin = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    write(tmp_path / "tests" / "a.toml", claim, rules=rules)
    write(tmp_path / "tests" / "b.toml", f"[1,\n::error::{text}]")
    for done in (
        as_json,
        with_junit,
        verifier("check", ".", cwd=tmp_path),
        verifier("ask", "tests/a.toml", f"'{text}'", "--csv", cwd=tmp_path),
        verifier("tests", "--continue-on-collection-errors", command=plugin, cwd=tmp_path),
    ):
        assert "error]a" in done.stdout
        assert not re.findall(r"(?m)##\w*\[.*|^\s*::.*", done.stdout + done.stderr)
    assert json.loads(as_json.stdout)["claims"][0]["text"] == text
    xml = re.search("(?s)<testsuites.*</testsuites>", with_junit.stdout)[0]
    assert ElementTree.fromstring(xml).find(".//testcase").get("name") == f"claim 1: {text}"
