"""Nothing of a user's is lost to a file that we write."""

import json
import shutil

from tests.shell import DIE, FALSE, TRUE, verifier, write


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_junit_replaces_only_junit(tmp_path):
    first, second = (write(tmp_path / f"{name}.toml", TRUE) for name in "ab")
    done = verifier("prove", "--junit", first, second)
    assert (done.returncode, first.read_text()) == (2, second.read_text())
    (results := tmp_path / "results.xml").touch()
    for puzzle in (first, second):
        assert verifier("prove", puzzle, "--junit", results).returncode == 0
        assert f'name="{puzzle.stem}"' in results.read_text()


def test_standard_output_is_written_to_even_when_it_is_a_file(tmp_path):
    (log := tmp_path / "log").write_text("Earlier\n")
    with log.open("a") as out:
        verifier("prove", write(tmp_path / "die.toml", TRUE), "--junit", "/dev/stdout", stdout=out)
    text = log.read_text()
    assert text.index("Earlier") < text.index("PROVED") < text.index("<testsuites")
    assert text.endswith("</testsuites>\n1 claim: 1 proved\n")


def test_a_certificate_leaves_other_files_of_its_name(tmp_path):
    theirs = [tmp_path / "die-1.json", tmp_path / "die-1.json.gz"]
    for path in theirs:
        path.write_text('{"mine": 1}')
    die = write(tmp_path / "die.toml", TRUE)
    for reused in (False, True):
        done = verifier("prove", die, "--certificates", tmp_path, "--json")
        (claim,) = json.loads(done.stdout)["claims"]
        assert (done.returncode, claim["questions"][0]["reused"]) == (0, reused)
    assert [path.read_text() for path in theirs] == ['{"mine": 1}'] * 2
    verifier("ask", die, "1", "--certificates", tmp_path)  # which is not claim 1
    assert "PROVED" in verifier("check", claim["certificate"]).stdout


def test_namesakes_keep_their_own_files_through_edits_and_moves(tmp_path):
    def report(home, folder, *claims):
        write(home / folder / "p.toml", *claims, rules=DIE.replace("top face", folder))
        flags = ["--out", "../out", "--certificates", "../proofs"]
        verifier("report", "p.toml", *flags, cwd=home / folder)
        return names(home / "out"), names(home / "proofs")

    old, new = tmp_path / "old", tmp_path / "new"
    usual = ["index.html", "index.md", "p.html", "p.md"], ["p-1.json"]
    assert report(old, "x", TRUE) == usual
    both = report(old, "y", TRUE)
    assert list(map(len, both)) == [6, 2]
    shutil.move(old, new)
    assert report(new, "x", FALSE) == both
    entries = json.loads(verifier("check", new / "proofs", "--json").stdout)["certificates"]
    assert [entry["verdict"] for entry in entries] == ["proved", "refuted"]
    listed = (new / "out" / "index.md").read_text("utf-8")
    assert "1 puzzle, with 1 claim: 1 not as expected." in listed
    assert listed.index("for the x") < listed.index("for the y")
    (new / "out" / "p.html").unlink()
    report(new, "y", TRUE)
    assert "for the x" not in (new / "out" / "index.md").read_text("utf-8")


def test_an_export_replaces_its_earlier_files_and_no_others(tmp_path):
    def export(condition):
        rules = f'kind = "counting"\nstate.x = "array(3, range(3))"\ndefine.ok = "{condition}"\n'
        rules += 'define.question = "possible(ok)"\n'
        file = write(tmp_path / "p.toml", rules=rules)
        return verifier("export", file, "question", "--engine", "sat", "--out", out).returncode

    out = tmp_path / "out"
    assert export("x[0] < x[1] < x[2] < x[0]") == 0
    assert ".lrat" in {path.suffix for path in out.iterdir()}
    (out / "p-question-8.cnf").write_text("p cnf 0 0\n")
    assert export("x[0] < x[1] < x[2]") == 0
    assert {path.suffix for path in out.iterdir()} == {".cnf"}
    assert "p-question-8.cnf" in names(out)
    for path in out.iterdir():
        path.write_text("p cnf 0 0\n")
    assert export("x[0] < x[1]") == 2
    assert {path.read_text() for path in out.iterdir()} == {"p cnf 0 0\n"}
