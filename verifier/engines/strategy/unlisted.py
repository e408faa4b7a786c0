"""SAT on the compiled rules, for spaces too large to list: a plan is proposed, a play that defeats
it is added to the formula, and so on until no play defeats the plan or no plan survives the plays.

A sorting network on 22 wires needs `Unbeaten` to show that it works. A rotating table of 20
switches needs `NoPlan` to show that three moves will not do.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from verifier.compile.strategy.plays import Planner, Refuter, Scenario
from verifier.engines import sat, tuning
from verifier.engines.engine import Description, Effort, Solution
from verifier.engines.strategy.objective import START_LIMIT, Objective
from verifier.kernel.proofs import RULES
from verifier.kernel.proofs.strategy import (
    Bracket,
    Defeat,
    Lower,
    NoPlan,
    Plan,
    PlayedOut,
    Script,
    TooFewSights,
    Unbeaten,
)
from verifier.kernel.strategy.unlisted import information
from verifier.language.domains import combined
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Number
from verifier.model.knowledge import Play

_ONLY_COMPILED = 'its evidence would be at the level "compiled"'


def works(question: Question, effort: Effort) -> Solution:
    tested, model = _test(Objective(question), question.arguments["plan"], effort)
    if isinstance(tested, list):
        return Solution(Defeat(tuple(scenario.start for scenario in tested)), model)
    return Solution(tested, model)


def _test(
    objective: Objective, plan: Sequence[Move], effort: Effort
) -> tuple[PlayedOut | Unbeaten | list[Scenario], Description]:
    """The evidence that the plan works, or the plays that defeat it."""
    play, refuter = objective.play, Refuter(objective.instance, plan)
    effort.spend(tuning.PLAY_CLAUSE * len(refuter.cnf.clauses))
    outcome = sat.decide(refuter.cnf, effort)
    model = sat.describe(refuter.cnf)
    if isinstance(outcome, str):
        (start,) = _some_starts(play, 1, effort)
        if effort.require == RULES and play.instance.start_count > START_LIMIT:
            raise Unsupported(f"the starts are too many to replay, so {_ONLY_COMPILED}")
        by_replay = effort.require == RULES or objective.is_replayable(len(plan))
        return PlayedOut() if by_replay else Unbeaten(start, outcome), model
    defeats = refuter.scenarios(outcome)
    starts = [scenario.start for scenario in defeats]
    # If the play breaks a rule, the evaluator now says how.
    if not all(map(play.instance.is_start, starts)) or play.works(plan, play.start_among(starts)):
        raise Unsupported("the compiled rules and the evaluator differ on a play")
    return defeats, model


def _some_starts(play: Play, most: int, effort: Effort) -> list[State]:
    instance, found = play.instance, dict[State, None]()
    for state in combined(instance.start_domains):
        effort.spend(tuning.START_TRIED)
        if instance.is_start(state):
            found[state] = None
            if len(found) == most:
                break
    if not found:
        raise instance.no_start()
    return list(found)


def solve(objective: Objective, effort: Effort) -> Solution:
    """Looks only for plans as long as counting, or the search so far, shows that they must be."""
    counted: Number = 0
    if effort.require != RULES and objective.instance.start_count <= tuning.AFFORDABLE_REPLAY:
        starts = tuple(_some_starts(objective.play, tuning.AFFORDABLE_REPLAY, effort))
        counted = information(objective.play, starts)
        objective.best.at_least(counted, partial(TooFewSights, starts))
    return _plan(objective, counted or INF, effort)


def _plan(objective: Objective, shown: Number, effort: Effort) -> Solution:
    """Where the search overtakes it, it goes on from the search's bound. It reports only a bound
    that it has `shown` itself."""
    play = objective.play
    scenarios: list[Scenario] = []
    best, length = objective.best, -1
    model: Description = {"method": "counting observations"}

    def lower() -> Lower | None:
        return best.lower() if best.low else None

    while True:
        if objective.settled(best.low, INF):
            return Solution(Bracket(lower=lower()), model)
        if objective.has_bounds and best.low == shown and (length < 0 or effort.progress_is_due()):
            effort.progress(Bracket(lower=lower()))
        length = int(
            objective.within
            if objective.within <= tuning.LONGEST_PLAN
            else max(best.low, length + 1)
        )
        if length > tuning.LONGEST_PLAN:
            raise Unsupported(f"no plan has at most {tuning.LONGEST_PLAN} moves")
        scenarios = scenarios or _first_scenarios(play, effort)
        effort.reached = f"plans of {length} moves"
        planner = Planner(objective.instance, length)
        found = _plan_or_proof(objective, planner, scenarios, effort)
        model = sat.describe(planner.cnf) | {"scenarios": len(scenarios)}
        if isinstance(found, Plan):
            return Solution(Bracket(found, lower() if objective.optimum else None), model)
        if best.low > length:
            continue
        if not objective.as_plan:
            raise Unsupported(f"no fixed plan has {length} moves, but an adaptive one may")
        if found:
            shown, proof = length + 1, NoPlan(tuple(map(_script, scenarios)), length, found)
            best.at_least(shown, partial(replace, proof))
        elif objective.optimum or objective.settled(length + 1, INF):
            raise Unsupported(f"no plan has {length} moves, but {_ONLY_COMPILED}")


def _first_scenarios(play: Play, effort: Effort) -> list[Scenario]:
    most = tuning.STARTS_AT_ONCE if play.instance.start_count <= tuning.STARTS_AT_ONCE else 1
    return [Scenario(start, []) for start in _some_starts(play, most, effort)]


def _plan_or_proof(
    objective: Objective, planner: Planner, scenarios: list[Scenario], effort: Effort
) -> Plan | str | None:
    """A plan that works, or a proof that none survives the scenarios, to which it adds. None if
    there is no plan, and no use for the proof."""
    with sat.Sat(planner.cnf, effort) as solver:
        for scenario in scenarios:
            planner.survive(scenario)
        effort.spend(tuning.PLAY_CLAUSE * len(planner.cnf.clauses))
        while (solution := solver.solve()) is not None:
            if objective.best.low > planner.length:
                return None
            plan = planner.plan(solution)
            with effort.unexhibited():
                tested, _ = _test(objective, plan, effort)
            if not isinstance(tested, list):
                solver.exhibit()
                return Plan(tuple(plan), tested)
            scenarios += tested
            for scenario in tested:
                planner.survive(scenario)
        is_of_use = objective.as_plan and effort.require != RULES
        return solver.refutation() if is_of_use else None


def _script(scenario: Scenario) -> Script:
    return Script(scenario.start, tuple(tuple(step.items()) for step in scenario.draws))
