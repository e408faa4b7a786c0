"""What play reaches, where the evidence lists it in arrays."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from verifier.clarity.reached import Reached
from verifier.compile.packed.answers import all_play
from verifier.compile.vectors import Array
from verifier.engines.hints.attractors import Backwards
from verifier.language.errors import Place
from verifier.language.instance import State
from verifier.language.questions import Formula, Question
from verifier.language.values import Move
from verifier.model.dynamics import Situation


class InArrays(Reached):
    def __init__(self, question: Question) -> None:
        self._question, graph = question, all_play(question)
        self._rules, self._keys, self._arcs = graph.space.rules, graph.listing.keys, graph.arcs
        self._is_end = self._arcs.degrees() == 0
        self._frontier, self.is_whole = graph.frontier, not graph.frontier.any()

    def _situations(self, keys: Array) -> Iterator[Situation]:
        return (self._rules.layout.situation(keys.item(i)) for i in range(len(keys)))

    def dead_ends(self) -> Iterator[Situation]:
        keys, layout = self._keys[self._is_end & ~self._frontier], self._rules.layout
        has_a_mover = np.array([isinstance(turn, int) for turn in layout.turns])
        keys = keys[has_a_mover[keys // layout.state_count]]
        return self._situations(keys[~self._rules.succeeds(keys)])

    def endless(self, event: Formula) -> Iterator[State]:
        truths, fails = self._rules.classes(event, self._keys, as_condition=True)
        suspects = (truths != 0) & ~fails & ~self._is_end
        if suspects.any():
            layers = Backwards(self._arcs).attractor(self._is_end, False, every_arc=False)
            suspects[layers.nodes] = False
        return (state for state, _ in self._situations(self._keys[suspects]))

    def moves(self, name: str, read: Collection[str]) -> Iterator[tuple[Situation, Move]]:
        instance, moves, layout = self._question.instance, self._rules.moves, self._rules.layout
        variables = [variable for variable in instance.variables if variable in read]
        row = instance.puzzle.names.resolve(Place("", source=f"[{', '.join(variables)}]"))
        classes, _ = self._rules.classes(Formula(instance, row, {}, None), self._keys, False)
        owners = np.arange(len(self._keys)).repeat(self._arcs.degrees())
        edges = np.array([move.name == name for move in moves])[self._arcs.move].nonzero()[0]
        sorts = classes[owners[edges]].astype(np.int64) * len(moves) + self._arcs.move[edges]
        for edge in edges[np.unique(sorts, return_index=True)[1]].tolist():
            yield layout.situation(self._keys.item(owners[edge])), moves[self._arcs.move[edge]]
