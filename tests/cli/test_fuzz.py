"""Damaged files, through the whole command: each ends in a result or an error, never a crash."""

import gzip
import json
import random

from tests.shell import verifier
from verifier.language.kinds import KINDS
from verifier.sources import template

SPLINTERS = [*"\"'[]{}(),-0179\\\n é", "not ", "inf", "true", "null", "1/0", "\\ud800", "\\u001b"]
FILES = 200


def damaged(data, rng):
    at, other = rng.randrange(len(data)), rng.randrange(len(data))
    piece = rng.choice([rng.choice(SPLINTERS).encode(), data[other : other + 9], b""])
    return data[:at] + piece + data[at + rng.choice([0, 1, 1, 5]) :]


def test_damaged_puzzles(tmp_path):
    rng = random.Random(1)
    for number in range(FILES):
        lines = template(rng.choice(list(KINDS))).splitlines()
        code = "\n".join(line.partition("#")[0].strip() for line in lines if "text =" not in line)
        (tmp_path / f"{number}.toml").write_bytes(damaged(code.encode(), rng))
    done = verifier("prove", tmp_path, "--json", "--time-limit", 1)
    document = json.loads(done.stdout)
    assert done.returncode == 2
    assert min(len(document["claims"]), len(document["errors"])) > FILES / 10


def test_damaged_certificates(tmp_path):
    def statement(entry):
        return entry["that"], entry["verdict"]

    for kind in KINDS:
        (tmp_path / f"{kind}.toml").write_text(template(kind), encoding="utf-8")
    proved = verifier("prove", tmp_path, "--json", "--certificates", tmp_path / "sound")
    true = set(map(statement, json.loads(proved.stdout)["claims"]))
    sound, rng = sorted((tmp_path / "sound").iterdir()), random.Random(2)
    for number in range(FILES):
        data = rng.choice(sound).read_bytes()
        data = gzip.compress(data, mtime=0) if number % 5 == 0 else data
        (tmp_path / "sound" / f"damaged-{number}.json").write_bytes(damaged(data, rng))
    done = verifier("check", tmp_path / "sound", "--json")
    entries = json.loads(done.stdout)["certificates"]
    accepted = [entry for entry in entries if entry["status"] == "accepted"]
    assert (done.returncode, len(entries)) == (1, FILES + len(sound))
    assert set(map(statement, accepted)) == true
    assert len(accepted) < FILES / 2
