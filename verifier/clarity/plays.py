"""Seeded random plays, made one move and one draw at a time, so that they suit any size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from random import Random
from typing import NamedTuple

from verifier.kernel.sampling import any_choices, any_state
from verifier.language.errors import Failure, PlacedError, Unsupported
from verifier.language.instance import Outcome, State
from verifier.language.questions import Question
from verifier.language.values import Move
from verifier.model.arguments.probe import Probe
from verifier.model.dynamics import Dynamics, Situation
from verifier.model.following import BLANK, Memory, RuleFollower, moves_of

_GUESSES = 8  # at a start, a legal move or an allowed draw
_LISTED = 2_000  # picks, among which one state is searched for a legal move
_FIRST_LENGTH = 20  # moves; each play may be longer than the last by as many
UNTOLD = (PlacedError, Failure, Unsupported)  # the engine that meets the same state will tell it


class Step(NamedTuple):
    """`move` is None where the player has no legal move."""

    situation: Situation
    move: Move | None
    is_first: bool = False


class _GivenUp(Exception):
    """This play cannot be followed further in a short time."""


class Plays:
    """Those that a question is about. `tries` counts the work so far."""

    def __init__(self, question: Question) -> None:
        self.probe, self.tries = question.instance.derived(Probe.of), 0
        self._dynamics, self._random = self.probe.derived(Dynamics), Random(0)
        self._opening = question.arguments.get("after", ())
        self._rules = {rule.player: RuleFollower(self.probe, rule) for rule in question.rules}

    def steps(self) -> Iterator[Step | None]:
        """Without end. None comes after each play, so that a caller can always stop."""
        if any("candidates" in rule.reads for rule in self._rules.values()):
            return  # such a rule needs every state, as the evidence has them
        for number in count(1):
            self.tries += 1
            with suppress(_GivenUp, *UNTOLD):
                yield from self._play(number * _FIRST_LENGTH)
            yield None

    def _play(self, length: int) -> Iterator[Step]:
        if (start := self.any_start()) is None:
            return
        situation: Situation = start, self.probe.players[0]
        memories = dict.fromkeys(self._rules, BLANK)
        for made in range(len(self._opening) + length):
            state, player = situation
            if isinstance(player, str) or self.has_stopped(state):
                return
            if made < len(self._opening):
                move = self._legal(state, player, self._opening[made])
            elif drawn := self._any_move(state, player, memories.get(player)):
                yield Step(situation, move := drawn, made == 0)
            else:
                yield Step(situation, None, made == 0)
                return
            if (outcome := self.any_outcome(state, move, player)) is None:
                return
            situation = self._dynamics.after(outcome.state, player, outcome.again)
            for owner, rule in self._rules.items():
                if owner == player or not self.probe.puzzle.hides_state:
                    memories[owner] = rule.remember(memories[owner], move, outcome.observed, 0)

    def has_stopped(self, state: State) -> bool:
        return self.probe.holds("fail", state) or self.probe.holds("stop", state)

    def any_start(self) -> State | None:
        guesses = (any_state(self.probe.start_domains, self._random) for _ in range(_GUESSES))
        return next(filter(self.probe.is_start, guesses), None)

    def any_outcome(self, state: State, move: Move, player: int) -> Outcome | None:
        rule = self.probe.puzzle.moves[move.name]
        for _ in range(_GUESSES):
            self.tries += 1
            scope = self.probe.scope_of_move(state, move, player)
            draws = any_choices(self.probe, rule.draws, scope, self._random)
            if outcome := self.probe.outcome(state, move, player, draws):
                return outcome
        return None

    def _any_move(self, state: State, player: int, memory: Memory | None) -> Move | None:
        legal = self._any_legal_move(state, player)
        if legal is None or memory is None:
            return legal
        named = moves_of(self._rules[player].advice(memory, [state], ()))
        return self._legal(state, player, self._random.choice(named) if named else None)

    def _legal(self, state: State, player: int, move: Move | None) -> Move:
        if move is None or not self.probe.is_legal(state, move, player):
            raise _GivenUp
        return move

    def _any_legal_move(self, state: State, player: int) -> Move | None:
        probe, rules = self.probe, list(self.probe.puzzle.moves.values())
        for _ in range(_GUESSES):
            self.tries += 1
            rule, scope = self._random.choice(rules), probe.scope(state, player)
            move = Move(rule.name, any_choices(probe, rule.picks, scope, self._random))
            if probe.is_legal(state, move, player):
                return move
        legal, are_all = self._first_legal_moves(state, player)
        if not (legal or are_all):
            raise _GivenUp
        return self._random.choice(legal) if legal else None

    def _first_legal_moves(self, state: State, player: int) -> tuple[list[Move], bool]:
        """And whether they are all that there are."""
        probe = self.probe
        every = (
            Move(rule.name, picks)
            for rule in probe.puzzle.moves.values()
            for picks in probe.choices(rule.picks, probe.scope(state, player))
        )
        moves = list(islice(every, _LISTED))
        self.tries += len(moves) // _GUESSES
        return [move for move in moves if probe.is_legal(state, move, player)], len(moves) < _LISTED

    def never_ends(self, state: State, most: int) -> bool:
        """In a process: whether all that can follow is seen within so many draws, with no end."""
        states, seen = [state], {state}
        for here in states:
            if self.has_stopped(here) or not (moves := self._open_moves(here)):
                return False
            for move in moves:
                outcomes = self.probe.outcomes(here, move, most=most + 1)
                self.tries += len(outcomes)
                if (most := most - len(outcomes)) < 0:
                    return False
                states += {outcome.state for outcome in outcomes} - seen
                seen.update(outcome.state for outcome in outcomes)
        return True

    def _open_moves(self, state: State) -> Sequence[Move]:
        """None where they are not known for sure."""
        legal, are_all = self._first_legal_moves(state, 0)
        rule = self._rules.get(0)
        if not (legal and are_all):
            return ()
        if rule is None or rule.reads - {"seen"}:  # what no move can end, no rule can
            return legal
        named = moves_of(rule.advice(BLANK, [state], ()))
        return named if set(named) <= set(legal) else ()
