"""Looks for one plan that works, where the player knows the state and has no adversary.

Only the most promising states of each depth are kept, in ever wider beams. That may miss a plan,
so this can show that a puzzle is solvable, and never that it is not.
"""

from __future__ import annotations

import itertools
import math
from functools import cache
from typing import NamedTuple

import numpy as np

from verifier.compile.constraints.arrays import Evaluation, array_of
from verifier.compile.moves import compiled_move
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, Scalar, Term, cone, conjuncts
from verifier.compile.vectors import Array
from verifier.engines.engine import Effort, Solution
from verifier.engines.strategy import prices
from verifier.engines.strategy.objective import Objective
from verifier.kernel.proofs.strategy import Bracket, Plan, PlayedOut
from verifier.language.domains import combined
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.questions import Question
from verifier.language.values import Move, Value

_WIDTHS = (16, 128, 1024, 4096, 16_384)
_MOVE_LIMIT = 5_000
_DEPTH_LIMIT = 1_000
StateColumns = dict[Term, Array]  # some states: for each variable, its value in each


class _BeamStep(NamedTuple):
    move: Move
    legal: Condition  # and nothing fails
    changes: dict[Term, Scalar]


def solve(question: Question, effort: Effort) -> Solution:
    objective = Objective(question)
    if solution := objective.at_once():
        return solution
    beam, depth = _Beam(question.instance, effort), int(min(objective.within, _DEPTH_LIMIT))
    for width, greedy in itertools.product(_WIDTHS, (True, False)):
        effort.reached = f"a beam of {width:,} states"
        plan = beam.plan(next(question.instance.starts()), width, greedy, depth)
        if plan is not None and objective.play.works(plan, objective.start):
            return Solution(Bracket(Plan(plan, PlayedOut())), {"method": "beam", "width": width})
    raise Unsupported("its widest beam finds no plan")


class _Beam:
    def __init__(self, instance: Instance, effort: Effort) -> None:
        self._rules = rules = CompiledRules(instance, instance.domains)
        self._effort, graph = effort, rules.graph
        self._evaluation = cache(Evaluation)
        self._steps = self._ground(instance)
        goal, stop, fail = (rules.condition(key).value for key in ("goal", "stop", "fail"))
        self._alive, self._won = graph.negate(fail), graph.any([goal, stop])
        self._unmet = graph.sum((1, graph.negate(part)) for part in conjuncts(self._won))
        self._freedom = graph.sum((1, step.legal) for step in self._steps)
        changes = (new for step in self._steps for new in step.changes.values())
        self._terms = len(cone([self._freedom, self._unmet, self._alive, *changes]))

    def _values(self, x: Scalar, states: StateColumns) -> Array:
        size = len(next(iter(states.values())))
        return (
            self._evaluation(x).on(states, size) if isinstance(x, Term) else np.full(size, int(x))
        )

    def _ground(self, instance: Instance) -> list[_BeamStep]:
        rules, graph, steps = self._rules, self._rules.graph, []
        for rule in instance.puzzle.moves.values():
            domains = [shape.domain for shape in compiled_move(rules, rule).picks]
            if math.prod(domain.size for domain in domains) > _MOVE_LIMIT:
                raise Unsupported(f"`{rule.name}` has more than {_MOVE_LIMIT:,} moves")
            for picks in dict.fromkeys(combined(domains)):
                self._effort.spend(prices.MOVE_COMPILED)
                move = compiled_move(rules, rule, picks=picks)
                legal = graph.all(
                    [move.legal, *map(graph.negate, (move.legality_fails, move.fails))]
                )
                changes = rules.changes(move.effect.after)
                if changes and not never(legal):
                    steps.append(_BeamStep(Move(rule.name, picks), legal, changes))
        return steps

    def plan(self, start: State, width: int, greedy: bool, depth: int) -> tuple[Move, ...] | None:
        """A greedy beam keeps the states that meet most of the goal. Otherwise, and in a tie, it
        keeps those that leave most moves."""
        held = self._rules.assignment(start)
        states = {x: array_of(x, [value]) for x, value in held.items()}
        seen, was_cut = {tuple(held.values())}, False
        trail: list[tuple[Array, Array]] = []  # for each state of each depth: its parent, its step
        while len(trail) < depth and self._steps:
            states, parents, steps = self._successors(states)
            self._effort.spend(self._terms * prices.BEAM_TERM)
            self._effort.spend(
                len(steps) * (prices.BEAM_STATE + self._terms // prices.BEAM_TERMS_PER_UNIT)
            )
            rows = _unseen(states, seen)
            rows = rows[self._values(self._alive, _rows(states, rows)) != 0]
            if not len(rows):
                break
            new = _rows(states, rows)
            if len(won := rows[self._values(self._won, new) != 0]):
                return self._traced([*trail, (parents, steps)], int(won[0]))
            keys = [-self._values(self._freedom, new)]  # the last key counts most
            if greedy:
                keys.append(self._values(self._unmet, new))
            kept, was_cut = rows[np.lexsort(keys)[:width]], was_cut or len(rows) > width
            states = _rows(states, kept)
            trail.append((parents[kept], steps[kept]))
        if not was_cut:
            raise Unsupported("it has met every state within reach, and found no plan")
        return None

    def _successors(self, states: StateColumns) -> tuple[StateColumns, Array, Array]:
        """Each with the row of its parent, and the number of its step."""
        legal = [np.flatnonzero(self._values(step.legal, states)) for step in self._steps]
        parents = np.concatenate(legal)
        steps = np.repeat(np.arange(len(legal)), list(map(len, legal)))
        after, first = _rows(states, parents), 0
        for step, rows in zip(self._steps, legal):
            if len(rows):
                before = _rows(states, rows)
                for variable, new in step.changes.items():
                    column = (
                        self._values(new, before)
                        if isinstance(new, Term)
                        else array_of(variable, [new])
                    )
                    after[variable][first : first + len(rows)] = column
            first += len(rows)
        return after, parents, steps

    def _traced(self, trail: list[tuple[Array, Array]], row: int) -> tuple[Move, ...]:
        moves = []
        for parents, steps in reversed(trail):
            moves.append(self._steps[steps[row]].move)
            row = parents[row]
        return tuple(reversed(moves))


def _rows(states: StateColumns, rows: Array) -> StateColumns:
    return {variable: column[rows] for variable, column in states.items()}


def _unseen(states: StateColumns, seen: set[tuple[Value, ...]]) -> Array:
    rows = []
    for row, state in enumerate(zip(*(column.tolist() for column in states.values()))):
        if state not in seen:
            seen.add(state)
            rows.append(row)
    return np.array(rows, np.intp)
