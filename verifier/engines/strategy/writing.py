"""Writes a large strategy from a table, for a replay on arrays. `Writer` is its twin."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from verifier.compile.strategy.tabulator import Tabulator
from verifier.engines import tuning
from verifier.engines.engine import Effort, Solution, require_level
from verifier.engines.graphs import children_first
from verifier.engines.strategy.explorer import CompiledExplorer
from verifier.engines.strategy.objective import END, Objective, Writer
from verifier.engines.strategy.spaces import Chosen, by_steps
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import COMPILED, RULES, trust_of
from verifier.kernel.proofs.strategy import (
    PAIRS,
    CompiledStates,
    DecisionGraph,
    Plan,
    PlayedOut,
    Replayed,
    Upper,
)
from verifier.kernel.strategy.arrays import replay
from verifier.kernel.strategy.arrays.classes import as_mask, as_states
from verifier.kernel.strategy.arrays.table import StateTable
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Move, Number, Value, order
from verifier.model.decisions import Continuations, Decision
from verifier.model.knowledge import PLAYING, Play


class Nodes:
    """A decision graph, written from its leaves up. Decisions that are alike are written once."""

    def __init__(self, play: Play) -> None:
        self._play, self._numbers = play, dict[Decision | None, int]({None: END})
        self._spelt: dict[tuple[str, Value], Value] = {}

    def number(self, move: Move, then: Continuations) -> int:
        return self._numbers.setdefault(Decision(move, then), len(self._numbers))

    def spelt(self, sight: Value, move: Move | None, example: Callable[[], State]) -> Value:
        """As the evaluator has it, which unlike an array tells True from 1. The move may show it in
        the example; with no move, that is a start."""
        play, key = self._play, (move.name if move else "", sight)
        if key not in self._spelt:
            number = play.number(example())
            arrivals = (play.arrivals(number, move) or ()) if move else [(0, number)]
            shown = ((x, play.sight(n)) for x, n in arrivals if play.status(n) is PLAYING)
            self._spelt[key] = next((each for each in shown if each == sight), sight)
        return self._spelt[key]

    def graph(self, roots: Continuations) -> DecisionGraph:
        """Each decision lists its sights in order."""
        ranks = {sight: i for i, sight in enumerate(sorted(self._spelt.values(), key=order))}

        def ordered(then: Continuations) -> Continuations:
            return tuple(sorted(then, key=lambda case: ranks[case[0]]))

        nodes = (node and Decision(node.move, ordered(node.then)) for node in self._numbers)
        in_order = tuple(sorted(roots, key=lambda case: order(case[0])))
        return DecisionGraph(in_order, tuple(nodes), Replayed())


def upper(
    objective: Objective,
    chosen: Chosen,
    step_for: Callable[[int], int],
    high: Number,
    effort: Effort,
) -> Upper:
    """By the evaluator, unless that is dear. Beside a compiled lower bound it earns no trust."""
    space, table = chosen.space, chosen.listing.table
    evaluations = _evaluations(objective, table.after.shape[1], high, chosen.listing.evaluations)
    is_compiled = objective.optimum and trust_of(chosen.grouping) == COMPILED
    is_cheap = evaluations <= tuning.AFFORDABLE_TABLE // (10 if is_compiled else 1)
    is_barred = effort.require == RULES or objective.priced or chosen.grouping.view == PAIRS
    is_one_list = space.shows_nothing and len(space.masks(objective.start.values())) == 1
    lacks_ends = "goal" in objective.play.rules and (table.endings < 0).all()  # if left out
    is_readable = is_one_list if objective.as_plan else not lacks_ends
    if is_cheap or is_barred or not (chosen.listing.compiled and is_readable):
        return Writer(objective, by_steps(space, step_for)).upper()
    if not objective.as_plan:
        return _graph(objective, chosen, step_for)
    (mask,), moves = space.masks(objective.start.values()), []
    while not space.may_end(mask):
        moves.append(space.move(step_for(mask)))
        _, mask = space.successor(mask, step_for(mask))
    return Plan(tuple(moves), replayed(objective.play, moves, effort))


def _evaluations(objective: Objective, draws: int, moves: Number, distinct: int) -> Number:
    """Of a replay, in which only so many are distinct, and the others are remembered."""
    plays = sum(map(len, objective.start.values())) * draws * moves
    return min(plays, distinct) + plays // tuning.RECALLS_PER_EVALUATION


def works_for(objective: Objective, plan: Sequence[Move], effort: Effort) -> PlayedOut | Replayed:
    draws, instance = objective.instance.derived(Tabulator).draw_count, objective.instance
    distinct = instance.state_count * len(set(plan)) * draws
    is_cheap = distinct <= tuning.AFFORDABLE_TABLE and (
        _evaluations(objective, draws, len(plan), distinct) <= tuning.AFFORDABLE_TABLE
    )
    return PlayedOut() if is_cheap else replayed(objective.play, plan, effort)


def _graph(objective: Objective, chosen: Chosen, step_for: Callable[[int], int]) -> DecisionGraph:
    space, table, nodes = chosen.space, chosen.table(), Nodes(objective.play)
    states = objective.instance.derived(StateTable, chosen.listing.compiled, False)
    examples = states.live[np.unique(chosen.grouping.classes, return_index=True)[1]]
    made: dict[int, tuple[Move, list[tuple[Value, int]]]] = {}
    moves: dict[int, tuple[Move, int]] = {}

    def children(mask: int) -> Iterable[int]:
        if space.may_end(mask):
            return ()
        if (step := step_for(mask)) not in moves:
            move = space.move(step)
            moves[step] = move, int(states.numbers.searchsorted(states.tabulator.number(move) or 0))
        (move, column), sources = moves[step], as_states(mask)
        after, seen = table.after[sources, :, column], table.seen[sources, :, column]
        made[mask] = move, []
        for code in sorted(set(seen.ravel().tolist()) - {0}):
            shown = seen == code

            def example(source: int = sources[shown.argmax() // seen.shape[1]]) -> State:
                return states.tabulator.keys.states(examples[source, None])[0]

            sight = nodes.spelt(table.outcomes[code].sight, move, example)
            made[mask][1].append((sight, as_mask(after[shown], space.size)))
        return [later for _, later in made[mask][1]]

    roots = list(zip(objective.start, space.masks(objective.start.values())))
    written: dict[int, int] = {}
    for mask in children_first((root for _, root in roots), children):
        if mask in made:
            move, then = made.pop(mask)
            written[mask] = nodes.number(move, tuple((x, written.get(m, END)) for x, m in then))
    return nodes.graph(tuple((sight, written.get(mask, END)) for sight, mask in roots))


def replayed(play: Play, plan: Sequence[Move], effort: Effort) -> Replayed:
    """A long plan is played on a table of the states that its own moves reach. That ignores
    what is seen, and makes the moves in orders that the plan may not."""
    instance, tabulator = play.instance, play.instance.derived(Tabulator)
    rows = len(plan) * len(tabulator.keys.starts()) * tabulator.draw_count
    if rows <= tuning.ROWS_REPLAYED or ("know" in play.rules and not play.blind):
        return Replayed()
    numbers = [tabulator.number(move) for move in set(plan)]
    moves = np.array(sorted(number for number in numbers if number is not None), int)
    try:
        listed = CompiledStates(CompiledExplorer(instance).reached_by(moves, effort))
        instance.derived(StateTable, listed, False, tuple(moves.tolist()))
    except PuzzleError:
        return Replayed()
    return Replayed(listed)


def works(question: Question, effort: Effort) -> Solution:
    require_level(COMPILED, effort.require)
    play, plan = question.instance.derived(Play), question.arguments["plan"]
    evidence = replayed(play, plan, effort)
    try:
        replay.require_works(play, plan, evidence)
    except Rejected as why:
        raise Unsupported(str(why)) from None
    return Solution(evidence, {"method": "replay on arrays"})
