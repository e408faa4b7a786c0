"""A compiler that is broken in the same way for the engine and the kernel must give no verdict."""

import subprocess
import sys
from unittest import mock

import pytest

from tests.support import ROOT, question
from verifier.compile import terms
from verifier.compile.constraints import narrowing
from verifier.compile.constraints.gates import Gates
from verifier.compile.counting import cells, summands, translation
from verifier.compile.counting.builder import ResidualBuilder
from verifier.compile.counting.sweep import Sweep, SweepPlan
from verifier.compile.graph import TermGraph
from verifier.engines.counting import arrangements, scanning, shared, sweeping, tables
from verifier.engines.counting.symmetry import classes_of
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.counting import guard
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs.counting import ProposedPlan, SweptTally
from verifier.model import tallies
from verifier.solving import Solver, Unsettled

DICE = 'kind = "counting"\n[state]\nd = "array(4, range(1, 5))"\n'
PAIRS = "distribution(sum(a == b for a, b in combinations(d, 2)))"


def by_columns(asked, effort):
    dealt = shared.dealt_of(asked)
    zones, columns = ((0, 1, 2, 3),), tuple(classes_of(dealt, dealt.root, [0]))
    tally = Sweep(dealt, dealt.root, SweepPlan([], zones, columns)).count()
    return mock.Mock(evidence=SweptTally(ProposedPlan((), zones, columns), tuple(tally.items())))


def altered(owner, name, change):
    """`change` takes the honest function and then its arguments."""
    honest = getattr(owner, name)
    return mock.patch.object(owner, name, lambda *arguments: change(honest, *arguments))


def sums_drop_a_part():
    def change(honest, graph, parts):
        total = honest(graph, parts)
        if isinstance(total, terms.Term) and total.op == "sum" and len(total.args) == 4:
            return honest(graph, zip(total.data[1], total.args[1:]))
        return total

    return altered(TermGraph, "sum", change)


def shifts_are_lost():
    def change(honest, self, term, args):
        found = honest(self, term, args)
        return found.args[0] if found.op == "shift" else found

    return altered(translation.Translation, "_term", change)


def rebuilt_steps_slip():
    def change(honest, build, op, data, args):
        slipped = (tuple(b + 1 for b in data[0]), data[1]) if op == "step" else data
        return honest(build, op, slipped, args)

    return altered(ResidualBuilder, "build", change)


def orbits_are_not_divided():
    return mock.patch.object(cells.CellRewriter, "_quotient", lambda self, x, divisor: x)


def products_lose_a_summand():
    return altered(summands, "_product", lambda f, a, b: dict(list(f(a, b).items())[1:]))


def gates_lose_a_case():
    def change(honest, gates, on, off):
        return honest(gates, on, [*off, on[-1]] if len(on) > 3 else off)

    return altered(Gates, "define", change)


def sums_are_narrowed_too_far():
    def change(honest, self, term, low, high):
        return honest(self, term, low, min(high, 3) if term.op == "var" else high)

    return altered(narrowing._Narrowing, "_keep", change)


FAULTS = [
    (sums_drop_a_part, sweeping.solve, "P(sum(d) > 9)", "terms"),
    (sums_drop_a_part, sweeping.solve, "E(sum(d))", "terms"),
    (sums_drop_a_part, tables.solve, "P(sum(d) > 12)", "terms"),
    (sums_drop_a_part, arrangements.by_sat, "count(sum(d) > 12)", "terms"),
    (sums_drop_a_part, arrangements.by_sat, "possible(sum(d) > 12)", "terms"),
    (sums_drop_a_part, arrangements.by_sat, "minimum(d[1], given=sum(d) > 10)", "terms"),
    (shifts_are_lost, sweeping.solve, "P(d[0] + d[1] + 2 > 6)", "residuals"),
    (rebuilt_steps_slip, sweeping.solve, "P(d[0] + 2 * d[1] + 3 * d[2] > 14)", "simplifications"),
    (orbits_are_not_divided, by_columns, PAIRS, "cells"),
    (products_lose_a_summand, sweeping.solve, "E(sum(d) ** 2)", "summands"),
    (gates_lose_a_case, arrangements.by_sat, "count(sum(d) == 9)", "clauses"),
    (sums_are_narrowed_too_far, arrangements.by_sat, "count(d[0] + d[1] >= 5)", "clauses"),
    (sums_are_narrowed_too_far, scanning.solve, "count(d[0] + d[1] >= 5)", "constraints"),
]


def no_parts_compared():
    return mock.patch("verifier.kernel.guard._Guard.hold")


def found(solve, source):
    asked = question(DICE, source)
    return judge.check(asked, solve(asked, Effort()).evidence).value


@pytest.mark.parametrize(("fault", "solve", "source", "form"), FAULTS)
def test_the_guard_alone_stops_a_wrong_answer(fault, solve, source, form):
    asked = question(DICE, source)
    truth = tallies.answer(asked, tallies.enumerated(asked))
    assert found(solve, source) == truth
    with fault():
        with pytest.raises(Rejected, match=f"{form} (and the evaluator differ|overlook)"):
            found(solve, source)
        no_clauses_compared = mock.patch("verifier.kernel.constraints.hold_clauses")
        no_sample = mock.patch.object(guard, "_sample", return_value=[])
        with no_sample, no_parts_compared(), no_clauses_compared:
            assert found(solve, source) != truth


def test_a_bound_that_a_state_exceeds_is_noticed():
    def narrow(honest, build, op, data, args, bounds):
        return honest(build, op, data, args, (bounds[0], bounds[1] - 5) if op == "sum" else bounds)

    with altered(ResidualBuilder, "_make", narrow), pytest.raises(Rejected, match="bounds"):
        found(sweeping.solve, "distribution(sum(d))")


@pytest.mark.parametrize("source", ["P(sum(d) > 9)", "E(sum(d))", PAIRS])
def test_the_kernel_uses_nothing_that_an_engine_has_touched(source):
    asked = question(DICE, source)
    evidence = sweeping.solve(asked, Effort()).evidence
    dealt = shared.dealt_of(asked)
    events = dict(vars(dealt.residuals.events))
    dealt.root = dealt.given = dealt.residuals.const(0)
    dealt.compiled.value = 0
    assert judge.check(asked, evidence).value == tallies.answer(asked, tallies.enumerated(asked))
    assert vars(dealt.residuals.events) == events


def loaded_by_checking(pattern):
    script = (
        "import sys, pathlib\n"
        "from verifier.kernel import certificate\n"
        f"for path in pathlib.Path('tests/stored/v1').glob({pattern!r}):\n"
        "    print(certificate.verify(certificate.read(path.read_bytes())).trust)\n"
        "print(*sys.modules)"
    )
    return subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()


def test_a_check_at_the_level_rules_loads_no_compiler():
    words = loaded_by_checking("counting-rules-*")
    assert words.count("rules") == 3
    assert not [word for word in words if word.startswith("verifier.compile")]


def test_no_check_loads_what_the_engines_share():
    words = loaded_by_checking("counting-compiled-sweep*")
    assert "verifier.compile.counting.sweep" in words
    assert not [word for word in words if word.startswith("verifier.engines")]


def test_where_rules_are_required_only_enumeration_and_witnesses_are_tried():
    def settle(n, source):
        return Solver(require="rules").settle(question(DICE.replace("(4,", f"({n},"), source))

    with mock.patch.object(shared, "_latest", side_effect=AssertionError("it was compiled")):
        assert settle(7, "count(sum(d) == 8)").finding == (7, "rules", False)
        with pytest.raises(Unsettled, match='only at the level "compiled"'):
            settle(30, "count(sum(d) == 31)")
    assert settle(30, "possible(sum(d) == 31)").finding == (True, "rules", False)
