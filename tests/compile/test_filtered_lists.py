"""Lists with gaps, compared and zipped as the lines of a nonogram are."""

from itertools import groupby, product

import pytest

from tests import support
from tests.soundness.settings import changed
from verifier.compile.rules import CompiledRules
from verifier.compile.terms import evaluate

_STARTS = "[i for i in range(7) if row[i] and (i == 0 or not row[i - 1])]"
_ENDS = "[i + 1 for i in range(7) if row[i] and (i == 6 or not row[i + 1])]"
_GAPS = "[-1] + [i for i, cell in enumerate(row) if not cell] + [7]"


@pytest.mark.parametrize("longest", [1, 99])
@pytest.mark.parametrize(
    "runs",
    [
        f"[b - a for a, b in zip({_STARTS}, {_ENDS})]",
        f"[b - a - 1 for a, b in pairwise({_GAPS}) if b - a > 1]",
    ],
)
def test_a_row_fits_just_its_own_clue(runs, longest):
    clues = [[], [7], [2, 1], [1, 2], [1, 1, 1, 1]]
    for clue in clues:
        text = 'kind = "counting"\nstate.row = "array(7, [0, 1])"'
        asked = support.question(text, f"P({runs} == {clue})")
        with changed([("LONG_LIST_OF_GUARDS", longest)]):
            rules = CompiledRules(asked.instance, asked.instance.domains)
            fits, _ = rules.formula(asked.arguments["event"], as_condition=True)
        for row in product([0, 1], repeat=7):
            own = [len(list(run)) for filled, run in groupby(row) if filled]
            assert evaluate([fits], rules.assignment((row,))) == [own == clue]
