"""SAT over the classes of listed states: is there a plan, or a decision tree, of k moves?"""

from __future__ import annotations

import itertools
from collections.abc import Container

from verifier.compile.terms import Unsupported
from verifier.engines import sat
from verifier.engines.engine import Effort, Solution
from verifier.engines.strategy.contest import by_steps
from verifier.engines.strategy.survey import Survey, require_listable_starts
from verifier.engines.strategy.task import Task, Writer
from verifier.kernel.strategy.arena import ADAPTIVE, PAIRS, Arena
from verifier.kernel.strategy.formula import Formula
from verifier.kernel.strategy.steps import Step, image
from verifier.language.questions import Question
from verifier.language.values import INF

_CLAUSE_LIMIT = 1_000_000


def solve(question: Question, effort: Effort) -> Solution:
    task = Task(question)
    require_listable_starts(task.instance, effort)
    if evidence := task.at_once():
        return Solution(evidence, {"method": "a look at the starts"})
    survey, view = task.instance.derived(Survey), task.view
    if view == PAIRS:
        single, _ = survey.arena(ADAPTIVE, False, effort)
        _require_size(single.size**2 * len(single.steps))
    arena, described = survey.arena(view, False, effort)
    starts = arena.positions(task.start.values())
    ways = max([1, *(len(step.branches) for step in arena.steps)])
    edges = sum(
        mask.bit_count() for s in arena.steps for branch in s.branches for _, mask in branch
    )
    per_node = edges + arena.size * (1 + len(arena.steps) + (len(arena.ends) > 1) * arena.size)
    steps: dict[int, tuple[int, Step]] = {}
    evidence = {}
    for moves in [int(task.within)] if task.within < INF else itertools.count():
        _require_size(100 * moves)
        size = per_node * sum(ways**depth for depth in range(moves + 1))
        _require_size(size)
        for root in starts:
            effort.spend(2 * size)
            formula = Formula(arena, root, moves)
            model = sat.describe(formula.cnf) | {"classes": arena.size}
            outcome = sat.decide(formula.cnf, effort)
            if isinstance(outcome, str):
                evidence["lower"] = described | {
                    "set": f"{root:x}",
                    "moves": moves,
                    "lrat": outcome,
                }
                break
            _read_steps(arena, formula, outcome, root, moves, steps)
        else:
            policy = by_steps(arena, lambda mask: steps[mask][1])
            return Solution(evidence | {"upper": Writer(task, policy).upper()}, model)
        if task.has_bounds and effort.progress_is_due():
            effort.progress(evidence)
    return Solution(evidence, model)


def _require_size(clauses: int) -> None:
    if clauses > _CLAUSE_LIMIT:
        raise Unsupported("the formula over listed states would be too large")


def _read_steps(
    arena: Arena,
    formula: Formula,
    model: Container[int],
    root: int,
    moves: int,
    steps: dict[int, tuple[int, Step]],
) -> None:
    """For each set that play reaches, keep the step of the node with the fewest moves left."""
    queue = [(0, root, moves)]
    for node, mask, left in queue:
        if not arena.may_end(mask):
            step = next(
                s for s, played in zip(arena.steps, formula.played[node]) if played in model
            )
            steps[mask] = min(steps.get(mask, (left, step)), (left, step))
            children = enumerate(step.branches, node * formula.ways + 1)
            queue += [(child, image(mask, branch), left - 1) for child, branch in children]
