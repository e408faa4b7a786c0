"""A certificate proves its own statement about its own puzzle, and nothing else."""

import copy
import gzip
import json
import random
from pathlib import Path

import pytest

import verifier
from tests.shell import DIE, FALSE, TRUE, with_claims
from verifier.kernel import certificate
from verifier.kernel.evidence import Rejected

SWEEP = {"that": TRUE, "text": "Always", "for.sides": "[2, 3]"}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proofs")
    results = verifier.prove(with_claims(FALSE, SWEEP), {"sides": 4}, certificates=folder)
    results.append(verifier.ask(DIE, "1 / expected_cost()", certificates=folder))
    data = [Path(result.certificate).read_bytes() for result in results]
    return dict(zip(["refuted", "sweep", "value"], data))


def verify(data):
    return certificate.verify(certificate.read(data))


def test_what_is_accepted(saved):
    refuted, sweep, value = map(verify, saved.values())
    assert (refuted.expression, refuted.value) == (FALSE, False)
    assert refuted.instance.params == {"sides": 4}
    assert (sweep.claim.text, sweep.value, sweep.trust) == ("Always", True, "rules")
    assert value.value * 6 == 1
    assert verify(gzip.compress(saved["value"])).value == value.value


def test_it_holds_only_its_own_claim_and_knows_its_number(tmp_path):
    claims = [f"{n} == {n}" for n in range(1000, 1050)]
    last = verifier.prove(with_claims(*claims), certificates=tmp_path)[-1]
    assert json.loads(Path(last.certificate).read_bytes())["puzzle"].count("that") == 1
    checked = verifier.check(last.certificate, against=with_claims(*claims))
    assert (checked.number, checked.that) == (50, "1049 == 1049")


def relabelled(document, old, new):
    return {key.replace(old, new): entry for key, entry in document["questions"].items()}


FORGERIES = {
    "the other verdict": ("refuted", lambda d: {"verdict": "proved"}),
    "another value": ("value", lambda d: {"value": "1/5"}),
    "another expression": ("value", lambda d: {"expression": "2 / expected_cost()"}),
    "other words": ("sweep", lambda d: {"claim": d["claim"] | {"text": "Pigs fly"}}),
    "another condition": ("sweep", lambda d: {"claim": d["claim"] | {"that": FALSE}}),
    "another claim": ("sweep", lambda d: {"puzzle": with_claims(FALSE, SWEEP)}),
    "claim zero": ("sweep", lambda d: {"claim": d["claim"] | {"number": 0}}),
    "a longer sweep": ("sweep", lambda d: {"puzzle": d["puzzle"].replace("[2, 3]", "[2, 3, 4]")}),
    "a missing case": ("sweep", lambda d: {"questions": dict(list(d["questions"].items())[:1])}),
    "other rules": ("value", lambda d: {"puzzle": d["puzzle"].replace("range(1,", "range(2,")}),
    "a broken puzzle": ("value", lambda d: {"puzzle": "kind = 3"}),
    "an unknown parameter": ("value", lambda d: {"params": {"faces": 6}}),
    "evidence for other parameters": (
        "value",
        lambda d: {"params": {"sides": 5}, "questions": relabelled(d, "= 6", "= 5")},
    ),
    "a later format": ("value", lambda d: {"version": certificate.VERSION + 1}),
    "a float": ("value", lambda d: {"params": {"sides": 6.0}}),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_rejected(saved, name):
    which, changes = FORGERIES[name]
    document = json.loads(saved[which])
    with pytest.raises(Rejected):
        verify(json.dumps(document | changes(document)).encode())


def test_every_truncation_is_rejected(saved):
    for whole in (saved["value"].rstrip(), gzip.compress(saved["value"])):
        for length in range(len(whole)):
            with pytest.raises(Rejected):
                verify(whole[:length])


@pytest.mark.parametrize(
    "data",
    [b"[]", b"null", b"{}", b"\xff\xfe\x00", b"[" * 99_999, b"9" * 99_999],
    ids=lambda d: repr(d[:4]),
)
def test_other_files_are_rejected(data):
    with pytest.raises(Rejected):
        verify(data)


def places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


def test_junk_anywhere_is_rejected_or_changes_nothing(saved):
    junk = [None, True, -1, 5, "", "proved", [], {}, [[]], {"ratio": ["1", "0"]}, {"set": [{}]}]
    chance, rejected = random.Random(1), 0
    for _ in range(400):
        data = chance.choice(list(saved.values()))
        document = json.loads(data)
        holder, key = chance.choice(list(places(document)))
        holder[key] = copy.deepcopy(chance.choice(junk))
        try:
            assert verify(json.dumps(document).encode()).value == verify(data).value
        except Rejected:
            rejected += 1
    assert rejected > 100
