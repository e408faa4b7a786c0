"""The moves, tabulated on the states that the evidence lists.

Evidence for a lower bound may weaken the adversary as it likes. So a state that it leaves out
counts as a success for the player, and it may allow the adversary only its first few draws.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from verifier.kernel.evidence import COMPILED, RULES, require
from verifier.kernel.strategy.play import LOST, PLAYING, Play
from verifier.language.instance import Instance, State
from verifier.language.values import Move, Value

if TYPE_CHECKING:
    from verifier.compile.tables import Block, Tables


class Row(NamedTuple):
    """A move. For each draw, a list with an item for each live state."""

    move: int
    after: Sequence[Sequence[int]]  # a live state's place, or `gone`, or `lost`
    observed: Sequence[Sequence[Value]]


class Table:
    def __init__(
        self, instance: Instance, states: Sequence[State], draws: int | None, level: str
    ) -> None:
        require(level in (RULES, COMPILED) and (draws is None or draws > 0), "no such table")
        self.play = play = instance.derived(Play)
        self.instance, self.draws, self.level = instance, draws, level
        numbers = dict.fromkeys(map(play.number, states))
        self.live = [number for number in numbers if play.status[number] is PLAYING]
        self.sights = [play.sight[number] for number in self.live]
        self.gone, self.lost = len(self.live), len(self.live) + 1
        self.place = {number: i for i, number in enumerate(self.live)}
        self.place |= {number: self.lost for number in numbers if play.status[number] is LOST}
        self._moves: list[Move] = []

    def move(self, number: int) -> Move:
        return self._moves[number] if self.level == RULES else self._tables().move(number)

    def rows(self) -> Iterator[Row]:
        """Every move that is legal in some live state."""
        return self._evaluated() if self.level == RULES else self._compiled()

    def _evaluated(self) -> Iterator[Row]:
        instance, play = self.instance, self.play
        states = [play.states[number] for number in self.live]
        legal_in: dict[Move, list[int]] = {}
        for i, state in enumerate(states):
            for move in instance.moves(state):
                legal_in.setdefault(move, []).append(i)
        self._moves = list(legal_in)
        for number, (move, places) in enumerate(legal_in.items()):
            results: list[list[tuple[int, Value]]] = [[(self.lost, 0)]] * len(states)
            for i in places:
                results[i] = [
                    (self.place.get(play.number(outcome.state), self.gone), outcome.observed)
                    for outcome in instance.outcomes(states[i], move, most=self.draws)
                ]
            columns = [[r[d % len(r)] for r in results] for d in range(max(map(len, results)))]
            yield Row(number, *zip(*(zip(*column) for column in columns)))

    def blocks(self) -> Iterator[Block]:
        listed = [self.play.states[number] for number in self.place]
        return self._tables().located(listed, list(self.place.values()), len(self.live), self.draws)

    def _compiled(self) -> Iterator[Row]:
        for block in self.blocks():
            rows = zip(block.playable(), block.after.tolist(), block.observed.tolist())
            yield from (Row(n, a, o) for n, (legal, a, o) in enumerate(rows, block.first) if legal)

    def _tables(self) -> Tables:
        from verifier.compile.tables import Tables  # NumPy, which the level "rules" does without

        return self.instance.derived(Tables)
