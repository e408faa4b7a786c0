"""SAT on the compiled rules, for spaces too large to list: a plan is proposed, a play that defeats
it is added to the formula, and so on until no play defeats the plan or no plan survives the plays.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from verifier.compile.plays import Model, Planner, Refuter, Scenario
from verifier.compile.terms import Unsupported
from verifier.engines import sat
from verifier.engines.engine import Effort, Solution
from verifier.engines.strategy.race import Bounds
from verifier.engines.strategy.search import Search
from verifier.engines.strategy.survey import start_count
from verifier.engines.strategy.task import Task
from verifier.kernel.evidence import Evidence, write_value
from verifier.kernel.strategy.play import Play
from verifier.kernel.strategy.unlisted import cells_of, information
from verifier.language.domains import combined
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import INF, Move

REPLAY_LIMIT = 200_000  # starts times moves, up to which a plan is checked by replay
_ALL_AT_ONCE = 100  # starts
_LONGEST = 300


def replayable(play: Play, moves: int) -> bool:
    """A very long plan repeats its moves, whose outcomes are remembered."""
    return start_count(play.instance) * min(max(moves, 1), 100) <= REPLAY_LIMIT


def works(question: Question, effort: Effort) -> Solution:
    play, plan = question.instance.derived(Play), question.arguments["plan"]
    evidence, defeats, model = _test(play, plan, effort)
    if defeats:
        evidence = {"starts": [write_value(scenario.start) for scenario in defeats]}
    return Solution(evidence, model)


def _test(
    play: Play, plan: Sequence[Move], effort: Effort
) -> tuple[Evidence, list[Scenario], dict[str, int | str]]:
    """The evidence that the plan works, or the plays that defeat it."""
    refuter = Refuter(play.instance.derived(Model), plan)
    effort.spend(10 * len(refuter.cnf.clauses))
    outcome = sat.decide(refuter.cnf, effort)
    model = sat.describe(refuter.cnf)
    if isinstance(outcome, str):
        proof = {"starts": [write_value(_some_starts(play, 1, effort)[0])], "lrat": outcome}
        return {} if replayable(play, len(plan)) else proof, [], model
    defeats = refuter.scenarios(outcome)
    starts = [scenario.start for scenario in defeats]
    # If the play breaks a rule, the evaluator now says how.
    if not all(map(play.is_start, starts)) or play.works(plan, cells_of(play, starts)):
        raise Unsupported("the compiled rules and the evaluator differ on a play")
    return None, defeats, model


def _some_starts(play: Play, most: int, effort: Effort) -> list[State]:
    instance, found = play.instance, dict[State, None]()
    for state in combined(instance.start_domains):
        effort.spend(10)
        if play.is_start(state):
            found[state] = None
            if len(found) == most:
                break
    if not found:
        raise instance.no_start()
    return list(found)


def solve(search: Search, question: Question, effort: Effort) -> Solution:
    """Looks only for plans as long as counting, or the search so far, shows that they must be."""
    task = search.task
    counted = start_count(task.instance) <= REPLAY_LIMIT
    starts = _some_starts(task.play, REPLAY_LIMIT, effort) if counted else []
    low = information(task.play, starts)
    search.bounds.at_least(low, lambda: {"starts": write_value(tuple(starts))})
    return _plan(task, search.bounds, effort)


def _plan(task: Task, bounds: Bounds, effort: Effort) -> Solution:
    play, low = task.play, bounds.low
    evidence: Evidence = {"lower": bounds.lower() or None}
    if task.settled(low, INF):
        return Solution(evidence, {"method": "counting observations"})
    few = start_count(task.instance) <= _ALL_AT_ONCE
    scenarios = [Scenario(s, []) for s in _some_starts(play, _ALL_AT_ONCE if few else 1, effort)]
    lengths = itertools.count(int(low)) if task.within > _LONGEST else [int(task.within)]
    for length in itertools.takewhile(_LONGEST.__ge__, lengths):
        if task.has_bounds and evidence["lower"] and (length == low or effort.progress_is_due()):
            effort.progress(evidence)
        planner = Planner(task.instance.derived(Model), length)
        with sat.Sat(planner.cnf, effort) as solver:
            for scenario in scenarios:
                planner.survive(scenario)
            while (solution := solver.solve()) is not None:
                plan = planner.plan(solution)
                with effort.unexhibited():
                    proof, defeats, _ = _test(play, plan, effort)
                if not defeats:
                    solver.exhibit()
                    upper = {"upper": proof | {"plan": write_value(tuple(plan))}}
                    model = sat.describe(planner.cnf) | {"scenarios": len(scenarios)}
                    return Solution(upper | (evidence if task.optimum else {}), model)
                scenarios += defeats
                for scenario in defeats:
                    planner.survive(scenario)
            if not (task.fixed or play.blind):
                raise Unsupported(f"no fixed plan has {length} moves, but an adaptive one may")
            evidence = {"lower": _refutation(scenarios, length, solver.refutation())}
        bounds.at_least(length + 1, evidence["lower"].copy)
        if task.settled(length + 1, INF):
            return Solution(evidence, sat.describe(planner.cnf) | {"scenarios": len(scenarios)})
    raise Unsupported(f"no plan has at most {_LONGEST} moves")


def _refutation(scenarios: Sequence[Scenario], moves: int, proof: str) -> Evidence:
    return {
        "starts": [write_value(scenario.start) for scenario in scenarios],
        "scenarios": [
            [{name: write_value(values) for name, values in step.items()} for step in s.draws]
            for s in scenarios
        ],
        "moves": moves,
        "lrat": proof,
    }
