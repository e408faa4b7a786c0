"""The moves, tabulated on the states that the evidence lists.

Evidence for a lower bound may weaken the adversary as it likes. So a state that it leaves out
counts as a success for the player, and it may allow the adversary only its first few draws.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from verifier.kernel.evidence import require
from verifier.language.instance import Instance, State
from verifier.language.values import INF, Move, Number, Value
from verifier.model.frozen import Frozen
from verifier.model.knowledge import LOST, PLAYING, Play

Landing = tuple[int, Value, Number]  # a place, what is observed on the way to it, and the cost


class Effect(NamedTuple):
    """What a move does. For each draw, a list with an item for each live state."""

    move: int
    after: Sequence[Sequence[int]]  # places
    observed: Sequence[Sequence[Value]]
    costs: Sequence[Sequence[Number]]  # INF where the move is illegal


class Transitions(Frozen):
    """The listed states in which play goes on are `live`, and have the places 0, 1, ... The place
    `gone` is for a stop or a state that is left out, and `lost` for `fail` or an illegal move."""

    def __init__(self, instance: Instance, states: Sequence[State], draws: int | None) -> None:
        require(draws is None or draws > 0, "the adversary must be left a draw")
        self.play = play = instance.derived(Play)
        self.instance, self.draws = instance, draws
        numbers = dict.fromkeys(map(play.number, states))
        self.live = tuple(number for number in numbers if play.status(number) is PLAYING)
        self.sights = tuple(map(play.sight, self.live))
        self.gone, self.lost = len(self.live), len(self.live) + 1
        place = {number: i for i, number in enumerate(self.live)}
        place |= {number: self.lost for number in numbers if play.status(number) is LOST}
        self.place = MappingProxyType(place)

    def move(self, number: int) -> Move:
        return self._moves[number][0]

    def effects(self) -> Iterator[Effect]:
        """Of every move that is legal in some live state."""
        for number, (move, legal_places) in enumerate(self._moves):
            landings: list[list[Landing]] = [[(self.lost, 0, INF)]] * len(self.live)
            for place in legal_places:
                landings[place] = self._landings(place, move)
            # A state with fewer draws than another repeats them.
            draws = range(max(map(len, landings)))
            by_draw = (zip(*[some[draw % len(some)] for some in landings]) for draw in draws)
            yield Effect(number, *zip(*by_draw))

    @cached_property
    def _moves(self) -> list[tuple[Move, list[int]]]:
        """Each with the places in which it is legal."""
        legal_in: dict[Move, list[int]] = {}
        for place, number in enumerate(self.live):
            for move in self.instance.moves(self.play.state(number)):
                legal_in.setdefault(move, []).append(place)
        return list(legal_in.items())

    def _landings(self, place: int, move: Move) -> list[Landing]:
        """By the evaluator, for a legal move. A state that was never met is not listed."""
        state, number_of = self.play.state(self.live[place]), self.play.number_if_met
        return [
            (self.place.get(number_of(outcome.state), self.gone), outcome.observed, outcome.cost)
            for outcome in self.instance.outcomes(state, move, most=self.draws)
        ]
