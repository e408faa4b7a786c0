"""Holds compiled plays and moves against the evaluator, on a seeded sample of real plays.

Where the evaluator fails there is nothing to compare: each formula counts a failing rule against
what it is used to prove.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verifier.compile.strategy.ground import GroundMoves
from verifier.compile.strategy.plays import Forecast, forecast, may_start, possible_sights
from verifier.compile.terms import evaluate
from verifier.kernel.sampling import disagreement
from verifier.kernel.strategy.sampling import Sampler
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.instance import Outcome, State
from verifier.language.values import Move, Value
from verifier.model.knowledge import LOST, PLAYING, STOPPED, Play

_PLAYS, _LONGEST = 6, 300  # that are sampled, and the moves of each
_MOVES, _DRAWS = 12, 64  # that are looked at in a state, and for a move
_WALKED, _GROUND_MOVES = 6, 4  # states, and the ground moves that are tried in each
_AT_STARTS, _LATER = 24, 24  # moves that are compared

Trial = tuple[State, Move, Outcome | None]  # None if the move is illegal


class PlaysGuard:
    def __init__(self, play: Play) -> None:
        self._play, self._instance = play, play.instance
        self._sampler = Sampler(play.instance)

    def follow(self, plan: Sequence[Move], start: State) -> None:
        """For the formula of the plays against one plan, whose starts are free."""
        domains = self._instance.start_domains
        guesses = [tuple(map(self._sampler.member, domains)) for _ in range(2 * _PLAYS)]
        starts = []
        for state in (start, *guesses):
            with suppress(PuzzleError, OverLimit):
                if self._play.instance.is_start(state):
                    starts.append(state)
        for state in starts:
            if not may_start(self._instance, state):
                raise disagreement("rules", self._instance, state)
        for trial in self._trials(starts, [[move] for move in plan]):
            self._compare(*trial)

    def explore(self, starts: Sequence[State], length: int) -> None:
        """For the formula of the plans against some plays, whose moves are free."""
        for trial in self._trials(starts, [None] * length):
            self._compare(*trial)

    def count_sights(self, starts: Sequence[State], length: int) -> None:
        """Whatever is seen must be among what the compiled rules say can be."""
        sights = possible_sights(self._instance)
        for state, move, outcome in self._trials(starts, [None] * length):
            if sights and outcome:
                seen = self._play.sight(self._play.number(outcome.state))
                listed = outcome.observed in sights.observe[move.name]
                if not listed or (self._goes_on(outcome.state) and seen not in sights.see):
                    raise disagreement("rules", self._instance, state, move)

    def _trials(self, starts: Sequence[State], steps: Sequence[list[Move] | None]) -> list[Trial]:
        """From random plays. Each step gives the moves to try, or None for a sample of all."""
        first: list[Trial] = []
        later: list[Trial] = []
        for start in self._sampler.some(starts, _PLAYS):
            with suppress(PuzzleError, OverLimit):
                for number, trials in enumerate(self._walk(start, steps[:_LONGEST])):
                    (later if number else first).extend(trials)
        return self._sampler.some(first, _AT_STARTS) + self._sampler.some(later, _LATER)

    def _walk(self, state: State, steps: Sequence[list[Move] | None]) -> Iterator[list[Trial]]:
        for moves in steps:
            if not self._goes_on(state):
                return
            tried = moves or self._sampler.moves(state, _MOVES)
            trials = [(state, move, self._some_outcome(state, move)) for move in tried]
            yield trials
            reached = [outcome.state for _, _, outcome in trials if outcome]
            (state,) = self._sampler.some(reached or [state], 1)

    def _goes_on(self, state: State) -> bool:
        return self._play.status(self._play.number(state)) is PLAYING

    def _some_outcome(self, state: State, move: Move) -> Outcome | None:
        if not self._instance.is_legal(state, move):
            return None
        (outcome,) = self._sampler.some(self._instance.outcomes(state, move, most=_DRAWS), 1)
        self._play.number(outcome.state)  # if its rules fail, they do so here
        return outcome

    def _compare(self, state: State, move: Move, outcome: Outcome | None) -> None:
        with suppress(PuzzleError, OverLimit):
            draws = outcome.draws if outcome else None
            if self._expected(outcome) != forecast(self._instance, state, move, draws):
                raise disagreement("rules", self._instance, state, move)

    def _expected(self, outcome: Outcome | None) -> Forecast:
        play = self._play
        if outcome is None:
            return Forecast(lost=True)
        number = play.number(outcome.state)
        if play.status(number) is not PLAYING:
            return Forecast(lost=play.status(number) is LOST)
        seen: Value = outcome.observed, play.sight(number)
        return Forecast(False, outcome.state, seen, play.ending(number))


def hold_ground_moves(play: Play, ground: GroundMoves, state: State) -> None:
    """Along one random play. None of the evaluator's moves may be missing."""
    instance, sampler = play.instance, Sampler(play.instance)
    compiled = {each.move: each for each in ground}
    with suppress(PuzzleError, OverLimit):
        for _ in range(_WALKED):
            number, held = play.number(state), ground.rules.assignment(state)
            status = play.status(number)
            won = status is STOPPED or (status is PLAYING and play.ending(number) is not None)
            if evaluate([ground.lost, ground.won], held) != [status is LOST, won]:
                raise disagreement("rules", instance, state)
            legal = instance.moves(state) if status is PLAYING else []
            for missing in set(legal).difference(compiled):
                raise disagreement("rules", instance, state, missing)
            after = state
            for move in sampler.some(legal, _GROUND_MOVES):
                (outcome,), each = instance.outcomes(state, move), compiled[move]
                is_legal, cost, *new = evaluate(
                    [each.legal, each.cost, *each.changes.values()], held
                )
                after, found = outcome.state, held | dict(zip(each.changes, new))
                if not is_legal or cost != outcome.cost or found != ground.rules.assignment(after):
                    raise disagreement("rules", instance, state, move)
            state = after
