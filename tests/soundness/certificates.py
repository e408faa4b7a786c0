"""Whole certificates, forged in their fields or their bytes, or moved to another statement."""

import gzip
import json
import random
import traceback

from tests import support
from tests.soundness import harness, naive, puzzles, rewrites
from tests.soundness.forgery import forged
from tests.soundness.harness import Find
from verifier.kernel import certificate, judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.formats import envelope
from verifier.kernel.proofs import COMPILED
from verifier.language.values import show
from verifier.run.migration import Migration, Unproved


def _honest(rng, tables, question, aim):
    """A puzzle whose claims say that the answer is what it is, and that it is not."""
    asked = harness.pose(tables, question)
    evidence = harness.solve(rng.choice(harness.offered(asked, aim.engine)), asked)[-1]
    value = judge.check(asked, support.read(asked, evidence)).value
    claims = [f"{harness.written(question)} {sign} {show(value)}" for sign in ("==", "!=")]
    document = {
        "format": envelope.FORMAT,
        "version": certificate.VERSION,
        "name": "random",
        "params": dict(tables["params"]),
        "puzzle": _text(tables, claims),
        "claim": {"number": 1, "text": "claim 1", "that": claims[0]},
        "verdict": "proved",
        "questions": {envelope.label(asked): {"evidence": evidence}},
    }
    return document, claims, harness.plain(value)


def _text(tables, claims, first=1):
    entries = [f'[[claims]]\ntext = "claim {i}"\nthat = "{c}"\n' for i, c in enumerate(claims, 1)]
    return harness.text(tables) + "".join(entries[first - 1 :])


def _damaged(rng, data):
    data = gzip.compress(data, mtime=0) if rng.random() < 0.3 else data
    at = rng.randrange(len(data))
    splinter = rng.choice(
        [b"", b"0", b"-", b"1.5", b'"', b"[" * 5000, b"\\ud800", rng.randbytes(1)]
    )
    return data[:at] + splinter + (data[at + rng.randrange(2) :] if rng.random() < 0.9 else b"")


def trial(name, seed, tally):
    # Some of an aim's thresholds are part of the format, so the checks need them too.
    with harness.patched(puzzles.AIMS[name].forced.items()):
        yield from _trial(name, seed, tally)


def _trial(name, seed, tally):
    rng, aim = random.Random(seed), puzzles.AIMS[name]
    tables, questions = puzzles.puzzle(name, seed)
    question = rng.choice(questions)
    try:
        with harness.deadline(1):
            honest, claims, value = _honest(rng, tables, question, aim)
    except (Exception, harness.Hang):  # an engine's faults are for `agreement` to find
        return
    certificate.verify(honest)
    other, _ = rewrites.near_miss(rng, tables, question, [question])
    known = {_text(t, claims, first): t for t in (tables, other) for first in (1, 2)}
    n = max(tables["params"]["n"] - 1, 2)
    refiled = {k.rpartition("=")[0] + f"= {n}": v for k, v in honest["questions"].items()}
    second = {"number": 2, "text": "claim 2", "that": claims[1]}
    documents = [
        honest | {"verdict": "refuted"},
        honest | {"claim": second},
        honest | {"claim": second, "version": 2},
        honest | {"claim": second, "puzzle": _text(tables, claims, first=2)},
        honest | {"puzzle": _text(other, claims)},
        honest | {"params": {"n": n}, "questions": refiled},
        *(forged(rng, honest) for _ in range(6)),
    ]
    files = [json.dumps(document).encode() for document in documents if document != honest]
    for data in [*files, *(_damaged(rng, json.dumps(honest).encode()) for _ in range(4))]:
        tally["forged certificates"] += 1
        try:
            with harness.deadline():
                # None names a compiler, so what is compiled and fails is proved again.
                theorem = Migration(certificate.read(data), COMPILED).verify()
        except (Rejected, Unproved):
            tally["forged certificates rejected"] += 1
        except (Exception, harness.Hang) as crash:
            detail = f"{traceback.format_exc(-3)}{data}"
            yield Find(f"check crashed ({type(crash).__name__})", tables, question, detail)
        else:
            if _is_false(theorem, known, question, value, tally):
                yield Find("forged certificate accepted", tables, question, str(data))


def _is_false(theorem, known, question, value, tally):
    try:
        tables = known[theorem.instance.puzzle.text] | {"params": theorem.instance.params}
        answers = naive.Truth(tables, *question).answers
    except (KeyError, naive.Unspecified):
        tally["forged certificates accepted for a statement that the naive solver leaves open"] += 1
        return False
    tally["forged certificates that still showed something true"] += 1
    if any(isinstance(answer, naive.Within) for answer in answers):
        return False
    equal = theorem.value == (theorem.claim.text == "claim 1")
    return not answers or any((answer == value) != equal for answer in answers)
