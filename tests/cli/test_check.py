"""Saving certificates, checking them, and reusing them."""

import json
import zlib

from tests.shell import DIE, FALSE, TRUE, after, verifier, write

WITHOUT_SOLVERS = after(
    "import sys; sys.modules.update(dict.fromkeys("
    "['pysat', 'pysolvers', 'ortools', 'verifier.engines.engine', 'verifier.solving']))"
)


def test_the_founding_certificates_are_checked_with_no_solver_or_engine(tmp_path):
    proved = json.loads(verifier("prove", "--certificates", tmp_path, "--json").stdout)["claims"]
    done = verifier("check", tmp_path, "--json", command=WITHOUT_SOLVERS)
    checked = json.loads(done.stdout)["certificates"]
    assert done.returncode == 0
    assert {c["file"]: (c["text"], c["verdict"], c["trust"]) for c in checked} == {
        c["certificate"]: (c["text"], c["verdict"], c["trust"]) for c in proved
    }


def test_a_missing_solver_is_unknown_and_named():
    command = after("import sys; sys.modules['pysolvers'] = None")
    done = verifier("ask", "switches", "sees_light(7)", "--engine", "sat", command=command)
    assert done.returncode == 3
    assert "`pysolvers`, which is not installed" in done.stdout


def test_check_says_what_is_proved_and_carries_on_past_a_forgery(tmp_path):
    claim = {"that": TRUE, "text": "One roll for each side", "for.sides": "[2, 3]"}
    verifier("prove", write(tmp_path / "die.toml", FALSE, claim), "--certificates", tmp_path)
    forged = tmp_path / "die-1.json"
    forged.write_text(forged.read_text().replace('"refuted"', '"proved"'))
    done = verifier("check", tmp_path)
    assert done.returncode == 1
    rejected, accepted = done.stdout.split("ACCEPTED")
    assert "the evidence shows that the claim is refuted" in rejected
    assert all(text in accepted for text in ("One roll for each side", TRUE, "for sides in [2, 3]"))


def test_against_rejects_a_true_proof_about_other_rules(tmp_path):
    fair = write(tmp_path / "fair" / "die.toml", TRUE)
    loaded = write(tmp_path / "die.toml", FALSE, rules=DIE.replace("range(1,", "range(2,"))
    assert verifier("prove", loaded, "--certificates", tmp_path).returncode == 0
    assert verifier("check", tmp_path, "--against", loaded).returncode == 0
    done = verifier("check", tmp_path, "--against", fair)
    assert done.returncode == 1
    assert "its rules are not those of" in done.stdout


def test_saved_evidence_is_reused_until_the_rules_change(tmp_path):
    def prove(*claims, rules=DIE, flags=()):
        file = write(tmp_path / "die.toml", *claims, rules=rules)
        done = verifier("prove", file, "--certificates", tmp_path / "proofs", "--json", *flags)
        (claim,) = json.loads(done.stdout)["claims"]
        return claim["verdict"], claim["questions"][0]["reused"]

    assert prove(TRUE) == ("proved", False)
    assert prove(TRUE) == ("proved", True)
    assert prove(TRUE, flags=["--cross-check"]) == ("proved", False)
    assert prove(FALSE, rules="# A comment\n" + DIE) == ("refuted", True)
    assert prove(FALSE, rules=DIE.replace("range(1,", "range(2,")) == ("proved", False)
    assert prove(FALSE, rules=DIE.replace("sides = 6", "sides = 7")) == ("refuted", False)
    assert prove(TRUE) == ("proved", False)
    saved = tmp_path / "proofs" / "die-1.json"
    whole = saved.read_text()
    evidence = whole.index('"evidence"')
    for spoilt in (whole[:-20], whole[:evidence] + whole[evidence:].replace("6", "5")):
        assert spoilt != whole
        saved.write_text(spoilt)
        assert prove(FALSE) == ("refuted", False)
        assert verifier("check", saved).returncode == 0


def test_a_gzip_bomb_is_refused_in_little_memory(tmp_path):
    packer, block = zlib.compressobj(wbits=31), b" " * 2**24
    first, again = (packer.compress(block) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    (tmp_path / "bomb.json.gz").write_bytes(first + again * 255)  # 4 GB
    done = verifier("check", tmp_path, "--memory-limit", "150M")
    assert done.returncode == 1
    assert "unpacks to" in done.stdout


def test_check_gives_every_parameter_and_each_value_swept(tmp_path):
    rules = DIE.replace("sides = 6", "sides = 6\nk = 0")
    sweep = {"for.k": "[0, 1]", "for.sides": "range(1, sides + 1)"}
    file = write(tmp_path / "die.toml", {"that": "sides + k < 5"} | sweep, rules=rules)
    verifier("prove", file, "-p", "sides=4", "--certificates", tmp_path / "proofs")
    lines = verifier("check", tmp_path / "proofs").stdout.splitlines()
    assert [line.strip() for line in lines[3:-3]] == [
        "with sides = 4, k = 0",
        "unlike the puzzle's own text, which sets sides to 6",
        "for k in [0, 1]",
        "for sides in range(1, sides + 1)",
        "it holds at k = 0 and sides = 1..4",
        "it holds at k = 1 and sides = 1..3",
        "it fails at k = 1, sides = 4",
    ]
    (entry,) = json.loads(verifier("check", tmp_path / "proofs", "--json").stdout)["certificates"]
    assert (entry["params"], len(entry["cases"])) == ({"sides": 4, "k": 0}, 8)
    assert entry["counterexample"] == {"k": 1, "sides": 4}


def test_no_text_from_a_file_writes_a_line_of_the_output(tmp_path):
    forged = "FORGED\nFORGED\rFORGED\u2028FORGED\x85FORGED"
    rules = DIE.replace('"Waiting for the top face"', json.dumps(forged))
    claim = {"that": "(1 == 2 and\n  FORGED == 1)", "text": "FORGED\nFORGED"}
    puzzles, proofs = tmp_path / "puzzles", tmp_path / "proofs"
    write(puzzles / f"{forged}.toml", claim, TRUE, rules=rules + "[define]\nFORGED = '1'\n")
    write(puzzles / f"{forged}2.toml", TRUE, rules=f"{json.dumps(forged)} = 1\n{DIE}")
    write(puzzles / "hollow.toml", "1 == 2", rules=rules.replace("False", "True"))
    verifier("prove", puzzles, "--certificates", proofs)
    for path in list(proofs.iterdir()):
        document = json.loads(path.read_text()) | {"name": forged}
        for entry in document["questions"].values():
            entry["engines"].append(forged)
        path.write_text(json.dumps(document))
        broken = json.dumps(document | {"params": {forged: 1}, "puzzle": forged})
        (proofs / f"{forged}{path.name}").write_text(broken)
    for command in (["prove", puzzles, "--certificates", proofs], ["check", proofs]):
        done = verifier(*command)
        assert "FORGED" in done.stdout
        for line in (done.stdout + done.stderr).splitlines():
            assert not line.lstrip().startswith("FORGED")


def test_require_rules_takes_no_weaker_evidence(tmp_path):
    ask = ["ask", "first-ace", "P(next_card == ('K', 'H'), given=first_ace_there)"]
    ask += ["--certificates", tmp_path, "--engine", "search"]
    assert "recomputed from the compiled rules]" in verifier(*ask).stdout
    assert "recomputed from the compiled rules]" in verifier("check", tmp_path).stdout
    for command in (ask, ["check", tmp_path]):
        done = verifier(*command, "--require", "rules", "--time-limit", 1)
        assert (done.returncode, done.stdout[:7]) == (3, "UNKNOWN")
    assert 'only at the level "compiled"' in done.stdout
    die = write(tmp_path / "die.toml", TRUE)
    assert verifier("prove", die, "--require", "rules", "--certificates", tmp_path).returncode == 0
    assert verifier("check", tmp_path / "die-1.json", "--require", "rules").returncode == 0
