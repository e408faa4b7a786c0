"""A game or a process by hand. There is one true state, and chance is a seeded draw."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from verifier.language.errors import PlacedError
from verifier.language.instance import Instance
from verifier.language.solutions import Rule
from verifier.language.values import Move, brief, show, show_bindings
from verifier.model.dynamics import SOLO, Dynamics
from verifier.model.following import Advice, RuleFollower
from verifier.model.information_sets import InformationSets, Possible
from verifier.playing import chance, moves
from verifier.playing.game_adviser import GameAdviser
from verifier.playing.match import Hint, Match, View
from verifier.playing.timing import in_time
from verifier.playing.transcript import Event, Transcript
from verifier.report.numbers import counted

_FOLLOWING = 1  # seconds in which to work out what a player thinks possible


class GameMatch(Match[Transcript]):
    def __init__(
        self, instance: Instance, rules: tuple[Rule, ...], seconds: float, aim: str | None
    ) -> None:
        super().__init__(instance, rules, seconds)
        self.adviser = GameAdviser(instance, rules, self.thinker, aim)
        self.aim, self.is_hidden = self.adviser.aim, instance.puzzle.hides_state
        self.dynamics = instance.derived(Dynamics)
        written = {key for move in instance.puzzle.moves.values() for key in move.keys}
        self.has_gains, self.has_costs = "gain" in written, "cost" in written
        self._can_follow = True

    def start(self, random: Random) -> tuple[Transcript, list[str]]:
        state = chance.deal(self.instance, random)
        return Transcript((state, 1 if self.dynamics.is_game else SOLO)), []

    def after(
        self, position: Transcript, move: Move, random: Random
    ) -> tuple[Transcript, list[str]]:
        state, mover = position.situation[0], self.mover(position)
        outcome = chance.outcome(self.instance, state, move, mover, random)
        situation = self.dynamics.after(outcome.state, mover, outcome.again)
        step = Event(mover, move, outcome.observed, outcome.cost, outcome.gain, situation)
        draws = show_bindings(self.instance.puzzle.moves[move.name].draws, outcome.draws)
        notes = [f"Chance draws {draws}."] if draws and not self.is_hidden else []
        return Transcript(position.start, (*position.steps, step)), notes

    def mover(self, position: Transcript) -> int:
        turn = position.situation[1]
        return turn if isinstance(turn, int) else 3 - position.steps[-1].mover

    def ending(self, position: Transcript) -> str:
        state, turn = position.situation
        has_stopped = isinstance(turn, str) or self.instance.holds("stop", state)
        if not (has_stopped or self.is_stuck(position)):
            return ""
        sentences = [f"Play is over after {counted(len(position.steps), 'move')}."]
        if self.dynamics.is_game and self.adviser.name != "margin":
            winner = self.dynamics.winner(turn)
            stuck = f"Player {turn} has no move. " if isinstance(turn, int) else ""
            sentences.append(stuck + (f"Player {winner} has won." if winner else "It is a draw."))
        if self.dynamics.has_failed(state):
            sentences.append("No move is legal, so it has failed.")
        elif event := self.adviser.event:
            holds = replace(event, instance=self.instance).holds(state)
            sentences.append(f"`{event.node.place.text}` is {holds}.")
        return " ".join([*sentences, *self._totals(position)])

    def _totals(self, position: Transcript) -> list[str]:
        def points(player: int) -> str:
            return show(sum(step.gain for step in position.steps if step.mover == player))

        totals = []
        if self.has_costs and not self.dynamics.is_game:
            totals.append(f"Cost: {show(sum(step.cost for step in position.steps))}.")
        if self.has_gains and self.dynamics.is_game:
            totals.append(f"Points: {points(1)} to player 1, {points(2)} to player 2.")
        elif self.has_gains:
            totals.append(f"Gain: {points(SOLO)}.")
        return totals

    def view(self, position: Transcript, player: int) -> View:
        state, puzzle = position.situation[0], self.instance.puzzle
        is_over = bool(self.ending(position))
        if not self.is_hidden:
            totals = [] if is_over else self._totals(position)
            return View([self.in_words(state), *totals], [state])
        lines = []
        for step in position.steps[-1:]:
            if "observe" in puzzle.moves[step.move.name].keys:
                lines.append(f"You observe {brief(step.observed, 2000)}.")
        if "see" in puzzle.rules:
            try:
                lines.append(f"You see {brief(self.instance.rule('see', state, player), 2000)}.")
            except PlacedError:
                if not is_over:  # the rules need not say what is seen where play is over
                    raise
        possible = None if is_over else self._possible(position, player)
        return View(lines, possible and {state for state, _ in possible})

    def _possible(self, position: Transcript, player: int) -> Possible | None:
        def follow() -> Possible:
            information = self.instance.derived(InformationSets, player)
            possible = information.start[0, self.dynamics.shown(position.start, player)]
            for own_move, *sight in position.as_seen(self.dynamics, player):
                possible = information.after(possible, own_move)[tuple(sight)]
            if player == self.mover(position):
                information.legal(possible)  # it is an error if the player cannot tell
            return possible

        possible = in_time(_FOLLOWING, follow) if self._can_follow else None
        self._can_follow = possible is not None
        return possible

    def legal(self, position: Transcript) -> Iterator[Move]:
        return moves.legal(self.instance, position.situation[0], self.mover(position))

    def objection(self, position: Transcript, move: Move) -> str:
        state, mover = position.situation[0], self.mover(position)
        is_legal = self.instance.is_legal(state, move, mover)
        return "" if is_legal else moves.objection(self.instance, state, move, mover)

    def hint(self, position: Transcript, insist: bool) -> Hint | None:
        return self.adviser.hint(position, insist)

    def advice(self, position: Transcript, rule: Rule) -> Advice:
        follower, states = self.instance.derived(RuleFollower, rule), [position.situation[0]]
        if "candidates" in follower.reads and self.is_hidden:
            if (possible := self._possible(position, rule.player)) is None:
                raise follower.error("the candidates are too many to list")
            states = [state for state, _ in possible]
        return follower.advice(position.memory(self.dynamics, follower), states, ())
