"""The best move, its value and a rank for every state of a process."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from verifier.engines.engine import Effort
from verifier.engines.graphs import attractor, components
from verifier.engines.process import equations
from verifier.kernel.evidence import Evidence, write_value
from verifier.kernel.process import CHANCE, COST, GAIN, Option, Process, worth
from verifier.language.questions import Formula, Question
from verifier.language.values import INF, Value, exact

Region = dict[int, Sequence[Option]]  # some states, each with the moves that it may use
_EFFORT_PER_DRAW = 5


class Policy:
    """Parts are settled from the end of play backwards, so what leaves a part has a known value."""

    def __init__(
        self, question: Question, process: Process, aim: str, event: Formula | None, effort: Effort
    ) -> None:
        self.question, self.process, self.aim, self.effort = question, process, aim, effort
        self.values: list[Value] = [0] * len(process.states)
        self.choices: dict[int, Option] = {}
        self.ranks: dict[int, int] = {}
        self.largest_loop = 0
        for part in components(range(len(process.states)), self._successors):
            state = part[0]
            if len(part) > 1 or state in self._successors(state):
                self.largest_loop = max(self.largest_loop, len(part))
                self._settle_loop({s: process.options[s] for s in sorted(part)})
            elif process.options[state]:
                self.values[state], self.choices[state] = self._best(process.options[state])
                self._rank([state])
            elif event:
                self.values[state] = int(event.holds(process.states[state]))

    def rows(self) -> Evidence:
        moves = {option.move: write_value(option.move) for option in self.choices.values()}
        return [
            [
                write_value(self.process.states[state]),
                write_value(self.values[state]),
                moves[self.choices[state].move] if state in self.choices else None,
                rank,
            ]
            for state, rank in self.ranks.items()
        ]

    def _successors(self, state: int) -> list[int]:
        return [after for option in self.process.options[state] for after in option.afters]

    def _rank(self, states: Sequence[int]) -> None:
        """Put these states together, above all those ranked so far."""
        self.ranks.update(dict.fromkeys(states, len(self.ranks)))

    def _best(self, options: Sequence[Option]) -> tuple[Value, Option]:
        self.effort.spend(_EFFORT_PER_DRAW * sum(len(option.afters) for option in options))
        worths = [worth(self.aim, option, self.values) for option in options]
        best = min(worths) if self.aim == COST else max(worths)
        return exact(best), options[worths.index(best)]

    def _settle_loop(self, region: Region) -> None:
        if self.aim == COST:
            region = self._without_traps(region)
        policy = _ways_out(region, every_move=self.aim == GAIN)
        if endless := [state for state in region if state not in policy]:
            if self.aim == GAIN:
                raise self.question.error(
                    "`expected_gain` needs every way of playing to end, but play can go on for "
                    "ever from here; limit it with `rules.stop` or `when`",
                    self.question.instance.situation(self.process.states[endless[0]]),
                )
            self._rank(endless)  # nothing leaves this part, so the event has no chance
            return
        self._iterate(region, policy)
        self.choices |= policy
        for state in policy if self.aim == GAIN else _ways_out({s: [policy[s]] for s in region}):
            self._rank([state])

    def _without_traps(self, region: Region) -> Region:
        """Keep the states and moves with which play can end with chance 1. The rest cost inf."""
        while True:
            region = {
                state: [o for o in options if INF not in (self.values[a] for a in o.afters)]
                for state, options in region.items()
            }
            self.effort.spend(_EFFORT_PER_DRAW * len(region))
            escapes = _ways_out(region)
            trapped = [state for state in region if state not in escapes]
            if not trapped:
                return region
            self._rank(trapped)
            for state in trapped:
                self.values[state] = INF
                del region[state]

    def _iterate(self, region: Region, policy: dict[int, Option]) -> None:
        """Howard's method. Only a strictly better move is taken, so the policy always leaves."""
        improved = True
        while improved:
            rows = {state: self._equation(state, policy) for state in policy}
            for state, value in equations.solve(rows, self.effort).items():
                self.values[state] = exact(value)
            improved = False
            for state in policy:
                if len(region[state]) > 1:
                    value, option = self._best(region[state])
                    if value != self.values[state]:
                        # Using the better value at once carries news along a corridor in one round.
                        self.values[state], policy[state], improved = value, option, True

    def _equation(self, state: int, policy: dict[int, Option]) -> equations.Row:
        option = policy[state]
        row: equations.Row = defaultdict(int, {state: -sum(option.weights)})
        for weight, after, cost, gain in zip(*option[1:]):
            row[equations.CONSTANT] += weight * {CHANCE: 0, COST: cost, GAIN: gain}[self.aim]
            if after in policy:
                row[after] += weight
            else:
                row[equations.CONSTANT] += weight * self.values[after]
        return row


def _ways_out(region: Region, every_move: bool = False) -> dict[int, Option]:
    """The states that may leave the region, by some move or by every move, the nearest first.

    Each comes with a move that may lead out, or to an earlier state.
    """
    afters = {state: [option.afters for option in options] for state, options in region.items()}
    drawn = attractor(afters, lambda state: state not in region, lambda state: every_move)
    return {state: region[state][number] for state, number in drawn.items()}
