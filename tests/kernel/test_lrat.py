import pytest

from verifier.kernel.evidence import Rejected
from verifier.kernel.judge import MALFORMED
from verifier.kernel.lrat import check_refutation

FORMULA = [[1, 2], [-1, 2], [1, -2], [-1, -2]]
PROOF = "5 2 0 1 2 0\n5 d 1 2 0\n6 0 5 3 4 0\n"


def test_accepts_a_refutation_and_only_of_its_own_formula():
    check_refutation(FORMULA, PROOF)
    with pytest.raises(Rejected):
        check_refutation([*FORMULA[:3], [-1, -2, 3]], PROOF)


@pytest.mark.parametrize(
    "proof",
    [
        pytest.param("", id="empty"),
        pytest.param("5 2 0 1 2 0\n", id="no empty clause"),
        pytest.param("5 0 0\n", id="no hints"),
        pytest.param("5 0 1 2 3 4 0\n", id="a hint that is not a unit"),
        pytest.param("5 2 0 1 0\n6 0 5 3 4 0\n", id="no conflict"),
        pytest.param("5 2 0 5 0\n6 0 5 3 4 0\n", id="a step that cites itself"),
        pytest.param("5 2 0 -1 2 0\n6 0 5 3 4 0\n", id="RAT"),
        pytest.param("5 2 0 1 2 0\n6 0 5 3 4", id="cut short"),
    ],
)
def test_rejects(proof):
    with pytest.raises((Rejected, *MALFORMED)):
        check_refutation(FORMULA, proof)
