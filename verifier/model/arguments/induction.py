"""When an argument is valid: no start and no state of the domains has a flaw.

Then, by induction on the moves, the invariant holds in every state of every play that follows the
argument's rule, but for the state in which a game ends. No expression fails on the way. With
`decreasing`, every such play ends.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from verifier.language.domains import combined
from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.solutions import Argument
from verifier.language.values import Move, Value
from verifier.model.arguments.probe import Probe, Spot
from verifier.model.dynamics import Dynamics, Situation
from verifier.model.following import BLANK, RuleFollower, moves_of


class Fault(Enum):
    START = auto()  # the invariant does not hold at a start
    ERROR = auto()  # an expression fails, or a `next` leaves its domain
    NO_MOVE = auto()  # the rule names none
    ILLEGAL = auto()  # the rule names an illegal move
    BROKEN = auto()  # the invariant does not hold after the move
    NO_RANK = auto()  # `decreasing` is not a whole number, zero or more
    NOT_LOWER = auto()  # the move does not lower it


class Flaw(NamedTuple):
    fault: Fault
    spot: Spot  # as narrow as is known
    after: Situation | None = None
    error: PuzzleError | None = None


class Flawed(Exception):
    def __init__(self, flaw: Flaw) -> None:
        super().__init__()
        self.flaw = flaw


class Obligations:
    def __init__(self, instance: Instance, argument: Argument) -> None:
        self.probe, self.argument = instance.derived(Probe.of), argument
        self._dynamics = self.probe.derived(Dynamics)
        self.rule = RuleFollower(instance, argument.following) if argument.following else None

    def holds(self, state: State, player: int) -> bool:
        """An invariant that fails does not hold."""
        try:
            return bool(self.probe.datum(self.argument.invariant, self.probe.scope(state, player)))
        except PuzzleError:
            return False

    def rank(self, state: State, player: int) -> Value:
        node = self.argument.decreasing
        return node and self.probe.datum(node, self.probe.scope(state, player))

    def every_spot(self) -> Iterator[Spot]:
        players = self.probe.players
        return (Spot(state, player) for state in combined(self.probe.domains) for player in players)

    def flaw_of_start(self, state: State) -> Flaw | None:
        spot = Spot(state, self.probe.players[0])
        try:
            broken = self.probe.is_start(state) and not self.holds(state, spot.player)
        except PuzzleError as error:
            return Flaw(Fault.ERROR, spot, error=error)
        return Flaw(Fault.START, spot) if broken else None

    def flaw(self, spot: Spot) -> Flaw | None:
        """The spot's state must lie in the domains. Its move and draws may be anything."""
        return self.mishap(spot) if self.holds(spot.state, spot.player) else None

    def mishap(self, spot: Spot) -> Flaw | None:
        """What would be a flaw, if the invariant held here."""
        state, player = spot.state, spot.player
        try:
            if self.probe.holds("stop", state):
                return None
            self._read_the_state(state)
            rank = self.rank(state, player)
            if self.argument.decreasing and not _is_rank(rank):
                return Flaw(Fault.NO_RANK, Spot(state, player))
            flaws = (self._flaw_of_step(step, after, rank) for step, after in self.steps(spot))
            return next(filter(None, flaws), None)
        except Flawed as found:
            return found.flaw
        except PuzzleError as error:
            return Flaw(Fault.ERROR, Spot(state, player), error=error)

    def _read_the_state(self, state: State) -> None:
        for key in ("goal", "know", "see"):
            for viewer in self.probe.players:
                self.probe.rule(key, state, viewer)

    def _flaw_of_step(self, step: Spot, after: Situation, rank: Value) -> Flaw | None:
        state, turn = after
        if isinstance(turn, str):
            return None
        if not self.holds(state, turn):
            return Flaw(Fault.BROKEN, step, after)
        try:
            if self.probe.holds("stop", state) or not self.argument.decreasing:
                return None
            later = self.rank(state, turn)
        except PuzzleError as error:
            return Flaw(Fault.ERROR, step, after, error)
        return None if _is_rank(later) and later < rank else Flaw(Fault.NOT_LOWER, step, after)

    def steps(self, spot: Spot) -> Iterator[tuple[Spot, Situation]]:
        """Each open move and draw that the spot stands for, and where it leads. Raises Flawed."""
        probe, (state, player, _, draws) = self.probe, spot
        for move in self._open_moves(spot):
            step = Spot(state, player, move, draws)
            try:
                if draws is None:
                    outcomes = probe.outcomes(state, move, player)
                else:
                    outcomes = list(filter(None, [probe.outcome(state, move, player, draws)]))
                for outcome in outcomes:
                    step = step._replace(draws=outcome.draws)
                    yield step, self._dynamics.after(outcome.state, player, outcome.again)
            except PuzzleError as error:
                raise Flawed(Flaw(Fault.ERROR, step, error=error)) from None

    def _open_moves(self, spot: Spot) -> list[Move]:
        probe, (state, player, move, _) = self.probe, spot
        try:
            if move is None:
                legal = probe.moves(state, player)
            else:
                legal = [move] if probe.is_legal(state, move, player) else []
            if not (legal and self.is_ruled(player)):
                return legal
            named = self.named(state)
            illegal = [other for other in named if not probe.is_legal(state, other, player)]
        except PuzzleError as error:
            raise Flawed(Flaw(Fault.ERROR, Spot(state, player), error=error)) from None
        if illegal or not named:
            fault = Fault.ILLEGAL if illegal else Fault.NO_MOVE
            raise Flawed(Flaw(fault, Spot(state, player, next(iter(illegal), None))))
        return [other for other in named if move in (None, other)]

    def is_ruled(self, player: int) -> bool:
        return self.rule is not None and self.rule.player == player

    def named(self, state: State) -> tuple[Move, ...]:
        """By the rule."""
        assert self.rule
        return moves_of(self.rule.advice(BLANK, [state], ()))


def _is_rank(value: Value) -> bool:
    return isinstance(value, int) and value >= 0
