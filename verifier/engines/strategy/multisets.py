"""SAT for a known state and moves that commute: ever cheaper multisets, until there is none."""

from __future__ import annotations

from verifier.compile.strategy.ground import GroundMoves
from verifier.compile.strategy.multisets import Multisets
from verifier.engines import sat, tuning
from verifier.engines.engine import Effort, Solution, require_level
from verifier.engines.strategy.objective import Objective
from verifier.kernel.proofs import COMPILED
from verifier.kernel.proofs.strategy import Bracket, NoMultiset, Plan, PlayedOut
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import INF, Number


def solve(question: Question, effort: Effort) -> Solution:
    require_level(COMPILED, effort.require)
    objective = Objective(question)
    if solution := objective.at_once():
        return solution
    play, ground = objective.play, question.instance.derived(GroundMoves)
    start, plan = next(question.instance.starts()), None
    below: Number = INF if objective.within == INF else int(objective.within) + 1
    while True:
        formula = Multisets(ground, start, objective.priced, below)
        effort.spend(tuning.PLAY_CLAUSE * len(formula.cnf.clauses))
        outcome, model = sat.decide(formula.cnf, effort), sat.describe(formula.cnf)
        if isinstance(outcome, str):
            return Solution(Bracket(plan, NoMultiset(below, outcome)), model)
        moves = formula.plan(outcome)
        if not play.works(moves, objective.start):
            raise Unsupported("the order of the moves matters, since play may be lost on the way")
        plan = Plan(moves, PlayedOut())
        if not objective.optimum:
            return Solution(Bracket(plan), model)
        below = play.spending(moves)[-1] if objective.priced else len(moves)
        if effort.progress_is_due():
            effort.progress(Bracket(plan))
