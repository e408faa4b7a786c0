"""The search for one plan: it finds what is there, and never says that nothing is."""

import pytest

from tests.support import ROOT, question, settle
from verifier.engines.engine import Effort
from verifier.engines.strategy import beam
from verifier.kernel import judge
from verifier.language.errors import Unsupported

JUGS = """
kind = "strategy"
[state]
small = "range(10**15)"
large = "range(10**15)"
[start]
small = 0
large = 0
[rules]
goal = "large == 4 * 10**12"
[define]
poured = "min(small, 5 * 10**12 - large)"
[moves.fill]
next.small = "3 * 10**12"
[moves.empty]
next.large = 0
[moves.pour]
next.small = "small - poured"
next.large = "large + poured"
"""


def test_it_agrees_with_the_fewest_moves_in_wide_ranges():
    assert settle(JUGS, "fewest_moves()").finding.value == 8  # filling only the small jug
    asked = question(JUGS, "solvable(within=8)")
    assert judge.check(asked, beam.solve(asked, Effort()).evidence).value is True
    with pytest.raises(Unsupported, match="no plan"):
        beam.solve(question(JUGS, "solvable(within=7)"), Effort())


def test_it_keeps_out_of_states_that_fail():
    asked = question(JUGS.replace("[rules]", '[rules]\nfail = "large == 10**12"'), "solvable()")
    with pytest.raises(Unsupported, match="no plan"):
        beam.solve(asked, Effort())


def test_it_solves_english_peg_solitaire():
    asked = question((ROOT / "benchmarks/puzzles/english-pegs.toml").read_text(), "solvable()")
    assert judge.check(asked, beam.solve(asked, Effort()).evidence).value is True
