"""Files that once got a wrong verdict. Their names say what must come of them."""

import pytest

from tests.clarity.support import refusal, result
from tests.support import ROOT
from verifier.kernel import certificate
from verifier.kernel.evidence import Rejected
from verifier.language.puzzle import read_puzzle


def files(pattern):
    paths = sorted((ROOT / "tests" / "faults").glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[path.stem for path in paths])


@files("right-*.toml")
def test_is_proved(path):
    text = path.read_text()
    numbers = range(1, len(read_puzzle(text).claims) + 1)
    assert {result(text, number).verdict for number in numbers} == {"proved"}


@files("unclear-*.toml")
def test_is_refused_with_a_place(path):
    assert refusal(path.read_text()).place.line > 0


@files("false-*.toml")
def test_is_not_proved(path):
    assert result(path.read_text()).verdict != "proved"


@files("false-*.json")
def test_is_not_accepted(path):
    with pytest.raises(Rejected):
        certificate.verify(certificate.read(path.read_bytes()))
