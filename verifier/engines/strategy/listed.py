"""SAT over the classes of listed states: is there a plan, or a decision tree, of k moves?"""

from __future__ import annotations

import itertools
from collections.abc import Container

from verifier.compile.cnf import Cnf
from verifier.engines import sat, tuning
from verifier.engines.engine import Effort, Solution
from verifier.engines.strategy.objective import Objective, Writer, require_listable_starts
from verifier.engines.strategy.spaces import by_steps, space_for
from verifier.kernel.clauses import BareClauses
from verifier.kernel.proofs.strategy import ADAPTIVE, PAIRS, Bracket, NoTree
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.steps import image
from verifier.kernel.strategy.trees import TreeClauses
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import INF

_CLAUSE_LIMIT = 1_000_000


def solve(question: Question, effort: Effort) -> Solution:
    objective = Objective(question)
    require_listable_starts(objective.instance, effort)
    if solution := objective.at_once():
        return solution
    if objective.view == PAIRS:
        single = space_for(objective, ADAPTIVE, effort).space
        _require_size(single.size**2 * single.step_count)
    space, grouping, *_ = space_for(objective, objective.view, effort, most_edges=_CLAUSE_LIMIT)
    assert isinstance(space, SetSpace)
    starts = space.masks(objective.start.values())
    ways = max([1, *(len(step.branches) for step in space.steps)])
    edges = sum(
        mask.bit_count() for s in space.steps for branch in s.branches for _, mask in branch
    )
    per_node = edges + space.size * (1 + len(space.steps))
    if len(space.ends) > 1:
        per_node += space.size**2
    steps: dict[int, tuple[int, int]] = {}
    lower = None
    for moves in [int(objective.within)] if objective.within < INF else itertools.count():
        _require_size(tuning.LEAST_LEVEL_CLAUSES * moves)
        size = per_node * sum(ways**depth for depth in range(moves + 1))
        _require_size(size)
        for root in starts:
            effort.spend(tuning.TREE_CLAUSE * size)
            tree = TreeClauses(space, root, moves)
            cnf = _for_the_solver(tree.clauses)
            model = sat.describe(cnf) | {"classes": space.size}
            outcome = sat.decide(cnf, effort)
            if isinstance(outcome, str):
                lower = NoTree(grouping, root, moves, outcome)
                break
            _read_steps(space, tree, outcome, root, moves, steps)
        else:
            chooser = by_steps(space, lambda mask: steps[mask][1])
            return Solution(Bracket(Writer(objective, chooser).upper(), lower), model)
        if objective.has_bounds and effort.progress_is_due():
            effort.progress(Bracket(lower=lower))
    return Solution(Bracket(lower=lower), model)


def _for_the_solver(clauses: BareClauses) -> Cnf:
    """Both begin with a variable that is true, and the clause that says so."""
    cnf = Cnf()
    for meaning in clauses.meanings[1:]:
        cnf.fresh(meaning)
    cnf.clauses += clauses.listed[1:]
    return cnf


def _require_size(clauses: int) -> None:
    if clauses > _CLAUSE_LIMIT:
        raise Unsupported("the formula over listed states would be too large")


def _read_steps(
    space: SetSpace,
    tree: TreeClauses,
    model: Container[int],
    root: int,
    moves: int,
    steps: dict[int, tuple[int, int]],
) -> None:
    """For each set that play reaches, keep the step of the node with the fewest moves left."""
    queue = [(0, root, moves)]
    for node, mask, left in queue:
        if not space.may_end(mask):
            step = next(s for s, played in enumerate(tree.played[node]) if played in model)
            steps[mask] = min(steps.get(mask, (left, step)), (left, step))
            children = enumerate(space.steps[step].branches, tree.first_child(node))
            queue += [(child, image(mask, branch), left - 1) for child, branch in children]
