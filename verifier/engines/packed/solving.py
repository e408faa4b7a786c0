"""Chooses how each packed graph is valued: by ever finer bounds, and in the end exactly."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

import numpy as np

from verifier.compile.packed import answers
from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.graph import PackedGraph
from verifier.engines import tuning
from verifier.engines.engine import Description, Effort, Solution
from verifier.engines.hints.attractors import Backwards
from verifier.engines.hints.rebuilding import (
    Rebuilt,
    by_induction,
    denominators,
    heights,
    without_waiting,
)
from verifier.engines.packed import loops
from verifier.kernel.packed.columns import tabled, tables_from
from verifier.kernel.proofs.packed import (
    Distances,
    Induction,
    PackedExploration,
    PackedValuations,
    TableSource,
)
from verifier.language.errors import Unsupported
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import INF, Between
from verifier.model.answers import StillOpen

_BLUR = 16  # binary places that rounding may spoil
_NEED_EXACT = ("Var", "distribution")


def solve(question: Question, effort: Effort) -> Solution:
    if question.has(Trait.REACH):
        return _explore(question, effort)
    for bits in _precisions(question, effort.to_beat):
        attempt = _Attempt(question, effort, bits)
        with suppress(StillOpen):
            value = answers.answer(question, attempt.tables, attempt.meter)
            if not isinstance(value, Between) or effort.is_content_with(value):
                return attempt.solution()
    attempt = _Attempt(question, effort, None)
    answers.answer(question, attempt.tables, attempt.meter)
    return attempt.solution()


def _precisions(question: Question, known: Between | None) -> list[int]:
    """Those that may do better than what is known."""
    if known is None or question.name in _NEED_EXACT:
        return []
    gap = INF if INF in (known.high, -known.low) else known.high - known.low
    return [bits for bits in tuning.PRECISIONS if gap > Fraction(2**_BLUR, 2**bits)]


def _explore(question: Question, effort: Effort) -> Solution:
    attempt = _Attempt(question, effort, None)
    graph = answers.all_play(question, attempt.meter)
    answers.meeting(question, graph)  # so as to decline a condition that does not compile
    attempt.note(graph)
    return Solution(PackedExploration(), attempt.model)


class _Attempt:
    def __init__(self, question: Question, effort: Effort, bits: int | None) -> None:
        self.question, self.effort, self.bits = question, effort, bits
        self.model: Description = {"method": "packed states"}
        self._sources: list[TableSource] = []

    def meter(self, calls: int, items: int, states: int) -> None:
        self.effort.reached = f"{states:,} states" if states else self.effort.reached
        self.effort.spend(calls * tuning.ARRAY_CALL + items // tuning.LISTED_ARCS_PER_UNIT)

    def note(self, graph: PackedGraph, price: int = 1) -> None:
        """`price` is what a draw would cost the evaluator."""
        states, arcs = len(graph.end), len(graph.arcs.target)
        is_state = graph.is_state
        moves = graph.arcs.degrees()[is_state].sum()
        self.model |= {"states": int(is_state.sum()), "moves": int(moves)}
        if graph.space.rules.goes_by_items:  # the evaluator would have far more to do than it shows
            return
        if not is_state.all():  # and it would make a shared draw in each state
            shared = np.where(is_state, 0, np.diff(graph.arcs.arc_offsets()))
            arcs += int(shared[graph.arcs.target].sum())
        small = tuning.SMALL_PLAY
        if self.question.kind == "strategy":
            tried = graph.listing.expanded * graph.space.rules.row_count
            small = tuning.SMALL_STRATEGY - tried // tuning.REFUSALS_PER_DRAW
            # Its rival lists play by arrays too, and pays for every step in each layer.
            steps = graph.space.rules.step_count + graph.space.rules.effect_steps
            small -= len(graph.listing.layers) * steps // tuning.UNFOLDED_DRAW
        if (arcs + states) * price < small:
            raise Unsupported("play is small enough for the evaluator")

    def tables(self, graph: PackedGraph) -> BoundTables:
        source, tables = self._found(graph)
        self._sources.append(source)
        return tables

    def solution(self) -> Solution:
        return Solution(PackedValuations(tuple(self._sources)), self.model)

    def _found(self, graph: PackedGraph) -> tuple[TableSource, BoundTables]:
        question, place = self.question, len(self._sources)
        if graph.listing.horizon.at_success:
            self.note(graph)
            return Distances(), tables_from(question, graph, place, Distances())
        graph = without_waiting(graph)
        backwards = Backwards(graph.arcs)
        self.effort.spend(len(graph.arcs.target) // tuning.LISTED_ARCS_PER_UNIT)
        may_fall_in_a_trap = graph.total is not None and graph.lost.any()  # as it may in a loop
        layers = None if may_fall_in_a_trap else heights(backwards)
        self.note(graph, 1 if layers or graph.total is None else tuning.LOOP_PRICE)
        if layers:
            length = sum(d.bit_length() - 1 for d in denominators(graph, layers))
            length += tuning.LONG_NUMBER_BITS if length > tuning.SHORT_NUMBER_BITS else 0
            # Where bounds have been too wide once, finer ones will probably be too.
            is_asked_again = self.effort.to_beat != Between()
            most = tuning.EXACT_BITS * (tuning.EXACT_AFTER_BOUNDS if is_asked_again else 1)
            is_cheap = length * len(graph.arcs.target) <= most
            source = Induction(None if is_cheap else self.bits)
            tables = by_induction(graph, layers, source.bits)
            rebuilt = question.instance.derived(Rebuilt)
            return source, rebuilt.keep(question.identity, (place, source), tables)
        tables = loops.solve(graph, backwards, self.bits, self.effort)
        return tabled(graph, tables), tables
