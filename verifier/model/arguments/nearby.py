"""The states that the first moves lead to, however many moves and starts there are."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.instance import Instance
from verifier.language.solutions import Argument
from verifier.model.arguments.induction import Flawed, Obligations
from verifier.model.arguments.probe import Spot
from verifier.model.dynamics import Situation

_STARTS, _TRIES = 100, 1_500
_SHARE = 8  # one state takes no more than this part of the tries, if it has more than all of them


class Nearby:
    """A short walk that follows the argument's rule, the nearest states first. It asks only that
    each move be legal in the state where it is made, and not that the player know so."""

    def __init__(self, instance: Instance, argument: Argument, tries: int = _TRIES) -> None:
        self._induction = induction = instance.derived(Obligations, argument)
        probe, self._left = induction.probe, tries
        self.is_whole = probe.start_count <= _STARTS
        self.breadth = 1  # the most tries that one state was seen to have
        self.made: list[Spot] = []  # each open move, and each that goes wrong
        starts = (Spot(state, probe.players[0]) for state in probe.first_starts(_STARTS))
        self.came_by: dict[Spot, Spot | None] = dict.fromkeys(starts)
        queue = list(self.came_by)
        for spot in queue:
            if self._left <= 0:
                self.is_whole = False
                break
            for step, (state, turn) in self._steps(spot, tries):
                if isinstance(turn, int) and Spot(state, turn) not in self.came_by:
                    self.came_by[Spot(state, turn)] = step
                    queue.append(Spot(state, turn))

    def _steps(self, spot: Spot, most: int) -> Iterator[tuple[Spot, Situation]]:
        induction, (state, player, _, _) = self._induction, spot
        try:
            if induction.probe.holds("stop", state) or induction.probe.holds("fail", state):
                return
            tries = list(islice(induction.probe.tries(state, player), most + 1))
        except (PuzzleError, OverLimit):
            self.is_whole = False
            return
        self.breadth = max(self.breadth, len(tries))
        if len(tries) > most:
            self.is_whole, tries = False, tries[: most // _SHARE]
            with suppress(PuzzleError, OverLimit):
                named = induction.named(state) if induction.is_ruled(player) else ()
                undrawn = (m for m in named if not induction.probe.puzzle.moves[m.name].draws)
                tries += [Spot(state, player, move, ()) for move in undrawn]
        self._left -= len(tries) + 1
        for one in tries:
            try:
                steps = list(induction.steps(one))
            except Flawed:  # play goes no further that way
                self.made.append(one)
            except OverLimit:
                self.is_whole = False
            else:
                self.made += [step for step, _ in steps]
                yield from steps

    def way_to(self, spot: Spot) -> list[Spot] | None:
        """The steps from a start to the spot's state, if the walk came there."""
        way: list[Spot] = []
        if Spot(spot.state, spot.player) not in self.came_by:
            return None
        while step := self.came_by[Spot(spot.state, spot.player)]:
            way.append(spot := step)
        return way[::-1]
