"""A long `range` is never listed, and is the same value as its list."""

import pytest

from tests.language.support import error_of, value


@pytest.mark.parametrize("span", ["range(2000)", "range(-7, 9000, 3)", "range(5000, 0, -2)"])
@pytest.mark.parametrize(
    "use",
    [
        "len(R)",
        " R[5]",
        " R[-2]",
        " R[3:9]",
        " R[10:]",
        " R[::-3]",
        " min(R)",
        " max(R)",
        " sum(R)",
        " sum(R, 1/2)",
        " R + [1]",
        "\n    reversed(R)",
        " 8 in R",
        " True in R",
        " 1/2 in R",
        " 'a' in R",
        " inf in R",
        " {R: 1}",
        " {R, list(R)}",
        " R == R[:]",
        "\n    R == R[1:]",
        " R < [5]",
        " max(R, key=abs)",
        " [x for x in R if x < 9]",
        " put(R, 0, 1)",
    ],
)
def test_it_is_its_list(span, use):
    assert value(use.replace("R", span)) == value(use.replace("R", f"list({span})"))


def test_it_may_have_any_width():
    wide = "range(1, 10**30, 7)"
    assert value(f"[len({wide}), {wide}[10**20], 8 in {wide}]") == (
        (10**30 + 5) // 7,
        7 * 10**20 + 1,
        True,
    )
    assert (
        value("sum(range(10**12)) + max(range(10**12)[:5000])") == 10**24 // 2 - 10**12 // 2 + 4999
    )
    assert "no index" in error_of(value, f"{wide}[10**30]").message
