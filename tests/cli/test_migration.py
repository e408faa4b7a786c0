"""Evidence that another compiler's release wrote is proved again, and a forgery gains nothing."""

import gzip
import json
import shutil
import sys

import pytest

import verifier as api
from tests.cli.test_check import WITHOUT_SOLVERS
from tests.shell import verifier
from tests.support import ROOT
from verifier.kernel import certificate, formats
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import COMPILED
from verifier.run.migration import Migration
from verifier.run.packing import compiler_digest

AGAIN = "proved again, since its evidence is from an earlier release"
# No two of twelve bits in a row are both set: a Fibonacci number of ways.
APART = "all(x[i] + x[i + 1] < 2 for i in range(11))"
BITS = f"""\
kind = "counting"  # SECRET
state.x = "array(12, range(2))"
[[claims]]
that = "E(x[0]) == 1/2"
[[claims]]
that = '''count(True and  # SECRET
  {APART}) == 377 and P(x[0] == 1) == 1/2'''
"""
DROPPED = {"type": "ARecordSinceDropped"}


def stored(name):
    return certificate.read((ROOT / "tests/stored" / name).read_bytes())


def old(count=377):
    """As version 2 has it, with the comments. Its first question's evidence no longer reads."""
    text = BITS.replace("377", str(count))
    that = text.split("'''")[1]
    return {
        "format": "puzzle-verifier certificate",
        "version": 2,
        "origin": "0123456789abcdef",
        "name": "bits",
        "claim": {"number": 2, "text": that.replace("\n  ", " "), "that": that},
        "verdict": "proved",
        "params": {},
        "puzzle": text,
        "questions": {
            f"count(True and  # SECRET {APART})": {"evidence": DROPPED},
            "P(x[0] == 1)": {"engines": ["kept"], "evidence": {"type": "Enumeration"}},
        },
    }


def save(path, document):
    path.write_text(json.dumps(document))
    return path


def test_only_what_fails_is_proved_again_and_only_update_writes(tmp_path):
    path = save(tmp_path / "bits.json", old())
    before = path.read_bytes()
    done = verifier("check", tmp_path)
    assert (done.returncode, path.read_bytes()) == (0, before)
    assert AGAIN in done.stdout
    assert done.stdout.endswith("1 accepted (1 proved again)\n")
    assert "SECRET" not in done.stdout
    assert AGAIN in api.check(path, against=BITS).notes

    path.chmod(0o600)
    (entry,) = json.loads(verifier("check", path, "--update", "--json").stdout)["certificates"]
    assert (entry["proved_again"], entry["updated"]) == (True, True)
    new = json.loads(path.read_bytes())
    assert (new["version"], new["origin"]) == (certificate.VERSION, "0123456789abcdef")
    assert new["questions"]["P(x[0] == 1)"]["engines"] == ["kept"]
    assert "SECRET" not in path.read_text()
    assert path.stat().st_mode & 0o777 == 0o600
    done = verifier("check", path, "--json", command=WITHOUT_SOLVERS)
    (entry,) = json.loads(done.stdout)["certificates"]
    assert (entry["verdict"], entry["number"], entry["proved_again"]) == ("proved", 2, False)


def test_a_gzipped_file_stays_so(tmp_path):
    (path := tmp_path / "bits.json.gz").write_bytes(gzip.compress(json.dumps(old()).encode()))
    assert verifier("check", path, "--update").returncode == 0
    assert json.loads(gzip.decompress(path.read_bytes()))["version"] == certificate.VERSION


@pytest.mark.parametrize("digest", [{}, {"compiler": "0" * 32}, {"compiler": None}, "today's"])
def test_a_false_claim_is_rejected_whatever_compiler_it_names(tmp_path, digest):
    named = {"compiler": compiler_digest()} if digest == "today's" else digest
    path = save(tmp_path / "bits.json", old(378) | named)
    before = path.read_bytes()
    done = verifier("check", path, "--update")
    assert (done.returncode, done.stdout[:8], path.read_bytes()) == (1, "REJECTED", before)


@pytest.mark.parametrize("is_todays", [True, False])
def test_with_todays_compiler_or_no_compiled_evidence_a_failure_is_a_rejection(is_todays):
    with pytest.raises(Rejected):
        Migration(old() | {"compiler": compiler_digest() if is_todays else None}, COMPILED).verify()


@pytest.mark.parametrize(
    "entry", [None, {"evidence": {"type": "Witness", "state": [[7] * 12]}}], ids=["none", "rules"]
)
def test_evidence_that_is_missing_or_at_the_level_rules_is_never_made_good(entry):
    document = old()
    document["questions"]["P(x[0] == 1)"] = entry
    with pytest.raises(Rejected):
        Migration(document, COMPILED).verify()


def test_without_the_solvers_or_past_a_limit_it_is_unknown_and_says_why(tmp_path):
    done = verifier("check", save(tmp_path / "bits.json", old()), command=WITHOUT_SOLVERS)
    assert done.returncode == 3
    assert all(words in done.stdout for words in ("earlier release", "is not installed"))
    ruler = (ROOT / "benchmarks/puzzles/golomb.toml").read_text()
    hard = old() | {"puzzle": ruler, "params": {"n": 30}, "expression": "minimum(mark[-1])"}
    hard |= {"value": "1", "questions": {"minimum(mark[-1]) at n = 30": {"evidence": DROPPED}}}
    del hard["claim"]
    with pytest.raises(api.Unknown, match=r"earlier release.*time limit"):
        api.check(save(tmp_path / "hard.json", hard), time_limit=1)


def migrated(document):
    migration = Migration(document, COMPILED)
    migration.verify()
    assert migration.proved_again
    return formats.write(next(iter(migration.accepted.values())).evidence)


def test_a_stored_plan_is_kept():
    text = 'kind = "strategy"\nstate.x = "range(9)"\nstart.x = "0"\nrules.stop = "x == 5"\n'
    text += 'moves.add = {pick.k = "[2, 3]", next.x = "min(x + k, 8)"}\n'
    for steps in ([2, 3], [3, 2]):
        moves = [{"move": ["add", k]} for k in steps]
        for works in ({"type": "PlayedOut"}, DROPPED):
            bracket = {"type": "Bracket", "lower": DROPPED}
            bracket["upper"] = {"type": "Plan", "moves": moves, "works": works}
            document = old() | {"puzzle": text, "expression": "fewest_moves()", "value": "2"}
            document["questions"] = {"fewest_moves()": {"evidence": bracket}}
            del document["claim"]
            assert migrated(document)["upper"]["moves"] == moves


def test_a_stored_witness_is_kept():
    text = 'kind = "counting"\nstate.x = "array(2, range(4))"\n'
    for state in ([[0, 3]], [[3, 0]]):
        document = old() | {"puzzle": text, "expression": "maximum(abs(x[0] - x[1]))", "value": "3"}
        document["questions"] = {document["expression"]: {"evidence": DROPPED | {"state": state}}}
        del document["claim"]
        new = migrated(document)
        assert new.get("state", new.get("example")) == state


@pytest.mark.parametrize(
    "name",
    [
        "v1/counting-compiled-linearity-of-a-variance.json",
        "v1/kayles-n=30-nimber.json",
        "v1/lamps-fewest_moves.json",
        "v2/mutilated-chessboard-solvable-by-an-argument.json",
        "v2/packed-pig-bounds.json",
        "v2/quotient-ring.json",
    ],
)
def test_each_family_is_proved_again_when_no_evidence_reads(name):
    document = stored(name)
    for entry in document["questions"].values():
        entry["evidence"] = "in a form since dropped"
    assert migrated(document)


def test_the_digest_follows_the_compilers_source(tmp_path):
    def digest():
        program = "from verifier.run.packing import compiler_digest; print(compiler_digest())"
        return verifier(command=[sys.executable, "-c", program], cwd=tmp_path).stdout.strip()

    shutil.copytree(ROOT / "verifier", tmp_path / "verifier")
    (tmp_path / "verifier/report/html.py").write_text("")
    assert digest() == compiler_digest()
    with open(tmp_path / "verifier/compile/constraints/gates.py", "a") as source:
        source.write("\n")
    assert digest() not in ("", compiler_digest())
