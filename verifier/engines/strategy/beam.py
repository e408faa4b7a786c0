"""Looks for one plan that works, where the player knows the state and has no adversary.

Only the most promising states of each depth are kept, in ever wider beams. That may miss a plan,
so this can show that a puzzle is solvable, and never that it is not.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import cache

import numpy as np

from verifier.compile.arrays.coding import encoder_of, is_word
from verifier.compile.arrays.program import Program, Worked, vector_of
from verifier.compile.strategy.ground import GroundMove, GroundMoves
from verifier.compile.terms import Scalar, Term, cone, conjuncts
from verifier.compile.vectors import Array, Vector
from verifier.engines import tuning
from verifier.engines.engine import Effort, Solution
from verifier.engines.strategy.objective import Objective
from verifier.kernel.proofs.strategy import Bracket, Plan, PlayedOut
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.questions import Question
from verifier.language.values import Move, Value

StateColumns = dict[Term, Array]  # some states: for each variable, its value in each


def solve(question: Question, effort: Effort) -> Solution:
    objective = Objective(question)
    if solution := objective.at_once():
        return solution
    beam, depth = _Beam(question.instance, effort), int(min(objective.within, tuning.BEAM_DEPTH))
    for width, greedy in itertools.product(tuning.BEAM_WIDTHS, (True, False)):
        effort.reached = f"a beam of {width:,} states"
        plan = beam.plan(next(question.instance.starts()), width, greedy, depth)
        if plan is not None and objective.play.works(plan, objective.start):
            return Solution(Bracket(Plan(plan, PlayedOut())), {"method": "beam", "width": width})
    raise Unsupported("its widest beam finds no plan")


class _Beam:
    def __init__(self, instance: Instance, effort: Effort) -> None:
        ground, self._steps = instance.derived(GroundMoves), list[GroundMove]()
        self._rules, self._effort, graph = ground.rules, effort, ground.rules.graph
        self._program, self._encoder = cache(Program), cache(encoder_of)
        for step in ground:
            effort.spend(tuning.MOVE_COMPILED)
            if step.changes:
                legal = graph.all([step.legal, graph.negate(step.fails)])
                self._steps.append(step._replace(legal=legal))
        self._alive, self._won = graph.negate(ground.lost), ground.goal
        self._unmet = graph.sum((1, graph.negate(part)) for part in conjuncts(self._won))
        self._freedom = graph.sum((1, step.legal) for step in self._steps)
        changes = (new for step in self._steps for new in step.changes.values())
        self._terms = len(cone([self._freedom, self._unmet, self._alive, *changes]))

    def _values(self, roots: Sequence[Scalar], states: StateColumns) -> list[Array]:
        """What each root is in each of the states."""
        program, size = self._program(tuple(roots)), len(next(iter(states.values())))
        inputs: Worked = {
            x: states[x] if is_word(x) else self._encoder(x)(states[x].tolist())
            for x in program.inputs
        }
        worked = program.run(inputs)
        return [_spelt_out(vector_of(worked, root), size) for root in roots]

    def plan(self, start: State, width: int, greedy: bool, depth: int) -> tuple[Move, ...] | None:
        """A greedy beam keeps the states that meet most of the goal. Otherwise, and in a tie, it
        keeps those that leave most moves."""
        held = self._rules.assignment(start)
        states = {
            x: self._encoder(x)([value]) if is_word(x) else np.fromiter([value], object)
            for x, value in held.items()
        }
        seen, was_cut = {tuple(held.values())}, False
        trail: list[tuple[Array, Array]] = []  # for each state of each depth: its parent, its step
        while len(trail) < depth and self._steps:
            states, parents, steps = self._successors(states)
            self._effort.spend(self._terms * tuning.BEAM_TERM)
            self._effort.spend(
                len(steps) * (tuning.BEAM_STATE + self._terms // tuning.BEAM_TERMS_PER_UNIT)
            )
            rows = _unseen(states, seen)
            roots = [self._alive, self._won, self._freedom, self._unmet]
            alive, won, freedom, unmet = self._values(roots, _rows(states, rows))
            rows, won, freedom, unmet = (x[alive != 0] for x in (rows, won, freedom, unmet))
            if not len(rows):
                break
            if won.any():
                return self._traced([*trail, (parents, steps)], int(rows[won.argmax()]))
            keys = [-freedom, unmet] if greedy else [-freedom]  # the last key counts most
            kept, was_cut = rows[np.lexsort(keys)[:width]], was_cut or len(rows) > width
            states = _rows(states, kept)
            trail.append((parents[kept], steps[kept]))
        if not was_cut:
            raise Unsupported("it has met every state within reach, and found no plan")
        return None

    def _successors(self, states: StateColumns) -> tuple[StateColumns, Array, Array]:
        """Each with the row of its parent, and the number of its step."""
        tests = self._values([step.legal for step in self._steps], states)
        legal = list(map(np.flatnonzero, tests))
        parents = np.concatenate(legal)
        steps = np.repeat(np.arange(len(legal)), list(map(len, legal)))
        after, first = _rows(states, parents), 0
        for step, rows in zip(self._steps, legal):
            if len(rows):
                news = self._values(list(step.changes.values()), _rows(states, rows))
                for variable, column in zip(step.changes, news):
                    after[variable][first : first + len(rows)] = column
            first += len(rows)
        return after, parents, steps

    def _traced(self, trail: list[tuple[Array, Array]], row: int) -> tuple[Move, ...]:
        moves = []
        for parents, steps in reversed(trail):
            moves.append(self._steps[steps[row]].move)
            row = parents[row]
        return tuple(reversed(moves))


def _spelt_out(x: Vector, size: int) -> Array:
    array = x.array if x.values is None else np.fromiter(x.listed(), object)
    return array if len(array) == size else array.repeat(size)


def _rows(states: StateColumns, rows: Array) -> StateColumns:
    return {variable: column[rows] for variable, column in states.items()}


def _unseen(states: StateColumns, seen: set[tuple[Value, ...]]) -> Array:
    rows = []
    for row, state in enumerate(zip(*(column.tolist() for column in states.values()))):
        if state not in seen:
            seen.add(state)
            rows.append(row)
    return np.array(rows, np.intp)
