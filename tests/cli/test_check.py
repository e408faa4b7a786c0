"""Saving certificates, checking them, and reusing them."""

import json
import zlib

from tests.shell import DIE, FALSE, TRUE, after, verifier, write

WITHOUT_SOLVERS = after(
    "import sys; sys.modules.update(dict.fromkeys("
    "['pysat', 'pysolvers', 'ortools', 'verifier.engines', 'verifier.solving']))"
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
