"""Transitions from the compiled rules, some of them held against the evaluator as they pass."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from verifier.compile.strategy.tabulator import Batch, Tabulator
from verifier.kernel.sampling import disagreement
from verifier.kernel.strategy.sampling import Sampler
from verifier.kernel.strategy.transitions import Effect, Landing, Transitions
from verifier.language.values import Move, Value

_STARTS, _STATES = 2, 32  # that are sampled
_AT_A_START, _ELSEWHERE = 300, 16  # outcomes of each rule that are evaluated in such a state
_EVERYWHERE = 3  # moves that are tried in every sampled state, so that observations are compared


class CompiledTransitions(Transitions):
    @property
    def _tabulator(self) -> Tabulator:
        return self.instance.derived(Tabulator)

    def move(self, number: int) -> Move:
        return self._tabulator.move(number)

    def batches(self) -> Iterator[Batch]:
        listed = [self.play.state(number) for number in self.place]
        places = list(self.place.values())
        return self._tabulator.located(listed, places, len(self.live), self.draws)

    def effects(self) -> Iterator[Effect]:
        sample = self._sample()
        awaited = {self._tabulator.number(move): move for move in sample}
        for batch in self.batches():
            rows = zip(batch.playable(), batch.after.tolist(), batch.observed.tolist())
            for number, (playable, after, observed) in enumerate(rows, batch.first):
                if playable:
                    effect = Effect(number, after, observed)
                    if move := awaited.get(number):
                        self._require_effect(move, sample.pop(move), effect)
                    yield effect
        for move, places in sample.items():  # these have no effect listed, and so must be illegal
            for state in (self.play.state(self.live[place]) for place in places):
                if self.instance.is_legal(state, move):
                    raise disagreement("rules", self.instance, state, move)

    def _sample(self) -> dict[Move, list[int]]:
        """Moves, each with the places in which to try it."""
        play, sampler = self.play, Sampler(self.instance)
        draws = self.draws or max(1, self._tabulator.draw_count)
        starting = frozenset[int]().union(*(play.start() or {}).values())
        starts = [place for place, number in enumerate(self.live) if number in starting]
        quotas = dict.fromkeys(sampler.some(range(len(self.live)), _STATES), _ELSEWHERE)
        quotas |= dict.fromkeys(sampler.some(starts, _STARTS), _AT_A_START)
        sample: dict[Move, list[int]] = defaultdict(list)
        for place, quota in quotas.items():
            for move in sampler.moves(play.state(self.live[place]), max(1, quota // draws)):
                sample[move].append(place)
        for move in sampler.some(list(sample), _EVERYWHERE):
            sample[move] = list(quotas)
        return sample

    def _require_effect(self, move: Move, places: list[int], effect: Effect) -> None:
        """The table has codes for observations. So each code must stand for one value: the two
        must sort the same edges into the same groups."""
        compiled: dict[Value, set[tuple[int, int]]] = defaultdict(set)
        evaluated: dict[Value, set[tuple[int, int]]] = defaultdict(set)
        for place in places:
            state = self.play.state(self.live[place])
            legal = self.instance.is_legal(state, move)
            expected = self._landings(place, move) if legal else [(self.lost, 0)]
            found = [(after[place], seen[place]) for after, seen in zip(*effect[1:])]
            self._file(evaluated, place, expected)
            self._file(compiled, place, found)
            if set(map(frozenset, compiled.values())) != set(map(frozenset, evaluated.values())):
                raise disagreement("rules", self.instance, state, move)

    def _file(
        self, edges: dict[Value, set[tuple[int, int]]], place: int, landings: list[Landing]
    ) -> None:
        """By what is observed, which matters only where play goes on."""
        for target, observed in landings:
            edges[observed if target < self.gone else None].add((place, target))
