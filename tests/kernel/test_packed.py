"""The checker on arrays: forgeries, its slow twin, and the guard on the compiled rules."""

import random
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from tests import support
from tests.engines.packed import puzzles
from verifier.compile.arrays import steps
from verifier.compile.packed import answers
from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.layout import Layout
from verifier.engines import tuning
from verifier.kernel import judge
from verifier.kernel.bound import LOWER, UPPER, Side
from verifier.kernel.evidence import Rejected
from verifier.kernel.packed import bound
from verifier.kernel.packed.columns import tabled, tables_from
from verifier.kernel.proofs.bounds import Promise
from verifier.kernel.proofs.packed import Distances, Induction, PackedExploration, PackedValuations
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.values import Between

# Waiting costs nothing and gets nowhere. Jumping wins a third of the time, or falls into the pit.
PIT = """
kind = "process"
state.at = ["edge", "pit", "home"]
start.at = "'edge'"
rules.stop = "at == 'home'"
moves.wait.cost = 0
moves.jump.when = "at == 'edge'"
moves.jump.random.to = ["home", "pit", "pit"]
moves.jump.next.at = "to"
"""
# A six comes in six throws, on average.
SIX = """
kind = "process"
state.done = "bool"
start.done = false
rules.stop = "done"
moves.throw.random.die = "range(1, 7)"
moves.throw.next.done = "die == 6"
"""
# The adversary may let the token slip back, but only from the middle, and only once.
SLIP = """
kind = "strategy"
state.x = "range(4)"
state.slipped = "bool"
start.x = 0
start.slipped = false
rules.goal = "x == 3"
rules.see = "x"
moves.back.when = "x > 0"
moves.back.next.x = "x - 1"
moves.step.adversary.slip = "[0, 1] if x == 2 and not slipped else [0]"
moves.step.next.x = "0 if slip else x + 1"
moves.step.next.slipped = "slipped or slip > 0"
"""
CLIMB = """
kind = "strategy"
state.x = "range(9)"
start.x = 0
rules.goal = "x >= 6"
moves.step.next.x = "min(x + 1, 8)"
"""


def solved(text, expression, to_beat=None):
    """The question, its last graph, and honest tables for that."""
    asked, met = support.question(text, expression), []
    with puzzles.forced(), mock.patch.object(tuning, "CHEAP_LOOPS", 0):
        found = puzzles.evidence(asked, to_beat)

    def recalled(graph):
        met.append((graph, tables_from(asked, graph, len(met), found.graphs[len(met)])))
        return met[-1][1]

    answers.answer(asked, recalled)
    return asked, *met[-1]


def checked(asked, graph, lower, upper=None):
    forged = PackedValuations(
        (tabled(graph, BoundTables(lower, lower if upper is None else upper)),)
    )
    return judge.check(asked, support.read(asked, support.written(forged))).value


def changed(table, node, **entries):
    columns = {name: getattr(table, name).copy() for name in entries}
    for name, entry in entries.items():
        columns[name][node] = entry
    return table._replace(**columns)


def test_a_loop_does_not_justify_a_chance_that_play_never_gets():
    asked, graph, (table, _) = solved(PIT, "P(at == 'home')")
    assert checked(asked, graph, table) * 3 == 1
    with pytest.raises(Rejected):
        checked(asked, graph, changed(table, 0, numerators=table.scale))


def test_a_free_loop_does_not_make_a_cost_finite():
    asked, graph, (table, _) = solved(PIT, "expected_cost()")
    with pytest.raises(Rejected):
        checked(asked, graph, changed(table, 0, lost=False, ranks=9))


def test_a_loop_that_chance_will_leave_does_not_make_a_cost_infinite():
    asked, graph, (table, _) = solved(SIX, "expected_cost()")
    assert checked(asked, graph, table) == 6
    with pytest.raises(Rejected):
        checked(asked, graph, changed(table, 0, lost=True, ranks=0))


def test_bounds_may_be_loosened_but_not_crossed():
    asked, graph, (lower, upper) = solved(SIX, "expected_cost()", Between())
    looser = changed(lower, 0, numerators=-7 * lower.scale)
    assert checked(asked, graph, looser, upper).high == 7
    with pytest.raises(Rejected):
        checked(asked, graph, changed(lower, 0, numerators=1 - 6 * lower.scale), upper)
    with pytest.raises(Rejected):
        checked(asked, graph, lower, changed(upper, 0, numerators=-1 - 6 * upper.scale))


def test_a_bound_that_would_wrap_round_a_machine_word_is_rejected():
    """Six times this is negative in 64 bits, and five times it is not."""
    asked, graph, (lower, upper) = solved(SIX, "expected_cost()", Between())
    huge = 2**63 // 6 + 1
    with pytest.raises(Rejected, match="more than the moves can keep"):
        checked(asked, graph, changed(lower, 0, numerators=huge), upper)


def test_the_adversary_is_not_taken_for_chance():
    asked, graph, (table, _) = solved(SLIP, "fewest_moves()")
    assert checked(asked, graph, table) == 6
    lucky = np.array([graph.space.stage(graph.listing, n)[0][0] - 3 for n in range(len(graph.end))])
    with pytest.raises(Rejected):
        checked(asked, graph, table._replace(numerators=lucky, ranks=-lucky))


@pytest.mark.parametrize(
    "forged", [PackedValuations((source,)) for source in (Distances(), Induction(), Induction(-1))]
)
@pytest.mark.parametrize(("text", "expression"), [(PIT, "expected_cost()"), (SLIP, "least_cost()")])
def test_a_way_to_rebuild_tables_is_no_proof_where_it_does_not_apply(forged, text, expression):
    with pytest.raises(Rejected):
        judge.check(support.question(text, expression), forged)


def test_evidence_of_the_wrong_shape_is_rejected():
    asked, graph, tables = solved(SIX, "expected_cost()")
    honest = tabled(graph, tables)
    short = replace(honest.lower.ranks, planes=honest.lower.ranks.planes[1:])
    for columns in (replace(honest.lower, ranks=short), replace(honest.lower, scale=-1)):
        with pytest.raises(Rejected):
            judge.check(asked, PackedValuations((replace(honest, lower=columns),)))
    for forged in (PackedValuations(()), PackedExploration()):
        with pytest.raises(Rejected):
            judge.check(asked, forged)


def test_what_the_engine_and_the_kernel_share_cannot_be_written():
    _, graph, tables = solved(SLIP, "solvable()")
    for array in (graph.listing.keys, graph.arcs.target, graph.lost, tables.lower.numerators):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_the_guard_catches_a_wrong_compiler():
    honest = steps._within
    wrong = mock.patch.object(steps, "_within", lambda x, low, high: honest(x, low - 1, high))
    with wrong, puzzles.forced():
        asked = support.question(CLIMB, "fewest_moves()")
        with pytest.raises(Rejected, match="compiled rules and the evaluator differ"):
            judge.check(asked, puzzles.evidence(asked))


def test_the_guard_catches_a_start_with_the_key_of_another_state():
    honest = Layout.key
    wrong = mock.patch.object(Layout, "key", lambda *arguments: honest(*arguments) + 1)
    with wrong, puzzles.forced():
        asked = support.question(
            'kind = "process"\nstate.x = "range(3)"\nstart.x = "0"\n'
            'rules.stop = "x < 2"\nmoves.down.next.x = "x - 1"',
            "reachable(x == 0)",
        )
        with pytest.raises(Rejected, match="compiled rules and the evaluator differ"):
            judge.check(asked, PackedExploration())


def slow_twin_accepts(graph, table, ranks, sign):
    """Whether `kernel.bound` accepts the promise at every node, with some choice."""
    stages = [graph.space.stage(graph.listing, node) for node in range(len(graph.end))]
    promises = [Promise(s, table.at(n), int(ranks[n]) + 1) for n, s in enumerate(stages)]
    side = Side(graph.reference, tuple(promises), sign)
    side._learn([(None, 0, stage) for stage in stages])

    def holds(promise):
        side.promises[promise.node] = promise
        try:
            side._check(promise.node)
        except Rejected:
            return False
        return True

    return all(
        any(holds(p._replace(choice=label)) for label, _, _ in graph.reference.edges(p.node))
        for p in promises
    )


@pytest.mark.parametrize("sort", ["process", "game", "certain game"])
def test_a_changed_table_passes_only_if_the_slow_twin_accepts_it(sort):
    rng, verdicts = random.Random(sort), []
    for seed in range(14):
        text, (expression, *_) = puzzles.puzzle(sort, seed)
        try:
            _, graph, tables = solved(text, expression, Between())
        except (Unsupported, PuzzleError, ValueError):
            continue
        for _ in range(12 if len(graph.end) < 60 else 0):
            side, node = rng.randrange(2), rng.randrange(len(graph.end))
            table, other = tables[side], rng.randrange(len(graph.end))
            name = rng.choice(["numerators", "numerators", "ranks", "lost"])
            entry = getattr(table, name)[other] + (rng.choice([-1, 0, 1]) if name != "lost" else 0)
            forged = tables._replace(
                **{tables._fields[side]: changed(table, node, **{name: entry})}
            )
            try:
                bound.check(graph, forged)
            except Rejected:
                verdicts.append(False)
                continue
            verdicts.append(True)
            ranks = forged.upper.ranks if graph.forever is None else forged[side].ranks
            assert slow_twin_accepts(graph, forged[side], ranks, (LOWER, UPPER)[side]), text
    assert verdicts.count(True) > 10 and verdicts.count(False) > 5
