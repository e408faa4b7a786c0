"""What play reaches, where the evidence lists it in arrays."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from verifier.clarity.reached import Reached
from verifier.compile.packed.answers import all_play
from verifier.compile.vectors import Array, distinct
from verifier.engines.hints.attractors import Backwards
from verifier.kernel.proofs import Proof
from verifier.kernel.proofs.packed import Induction
from verifier.language.errors import Place
from verifier.language.instance import State
from verifier.language.questions import Formula, Question
from verifier.language.values import Move
from verifier.model.dynamics import Situation


class InArrays(Reached):
    def __init__(self, question: Question, evidence: Proof) -> None:
        self._surely_ends = any(isinstance(part, Induction) for part in evidence.parts())
        self._question, graph = question, all_play(question)
        self._rules, self._keys, self._arcs = graph.space.rules, graph.listing.keys, graph.arcs
        self._is_end, self._is_state = self._arcs.degrees() == 0, graph.is_state
        self._frontier, self.is_whole = graph.frontier, not graph.frontier.any()

    def _situations(self, keys: Array) -> Iterator[Situation]:
        return (self._rules.layout.situation(keys.item(i)) for i in range(len(keys)))

    def dead_ends(self) -> Iterator[Situation]:
        keys, layout = self._keys[self._is_end & ~self._frontier], self._rules.layout
        has_a_mover = np.array([isinstance(turn, int) for turn in layout.turns])
        keys = keys[has_a_mover[keys // layout.state_count]]
        return self._situations(keys[~self._rules.succeeds(keys)])

    def endless(self, event: Formula) -> Iterator[State]:
        if self._surely_ends:
            return iter(())
        truths, fails = self._rules.classes(event, self._keys, as_condition=True)
        suspects = (truths != 0) & ~fails & ~self._is_end & self._is_state
        if suspects.any():
            layers = Backwards(self._arcs).attractor(self._is_end, False, every_arc=False)
            suspects[layers.nodes] = False
        return (state for state, _ in self._situations(self._keys[suspects]))

    def moves(self, name: str, read: Collection[str]) -> Iterator[tuple[Situation, Move]]:
        instance, layout = self._question.instance, self._rules.layout
        variables = [variable for variable in instance.variables if variable in read]
        row = instance.puzzle.names.resolve(Place("", source=f"[{', '.join(variables)}]"))
        classes, _ = self._rules.classes(Formula(instance, row, {}, None), self._keys, False)
        owners = np.arange(len(self._keys)).repeat(self._arcs.degrees())
        numbers, places = distinct(self._arcs.move)
        moves = [self._rules.move(number) for number in numbers.tolist()]
        is_named = np.array([move.name == name for move in moves], bool)
        edges = (is_named[places] & self._is_state[owners]).nonzero()[0]
        sorts = classes[owners[edges]].astype(np.int64) * len(moves) + places[edges]
        for edge in edges[np.unique(sorts, return_index=True)[1]].tolist():
            yield layout.situation(self._keys.item(owners[edge])), moves[places[edge]]
