"""Engines for strategy puzzles, and the order in which to try them."""

from __future__ import annotations

from verifier.engines.engine import SECOND, Effort, Engine, Solution
from verifier.engines.strategy import listed, search, unlisted
from verifier.engines.strategy.survey import require_listable_starts, start_count
from verifier.engines.strategy.task import Task
from verifier.kernel.evidence import write_value
from verifier.kernel.strategy.arena import PAIRS
from verifier.kernel.strategy.play import Play
from verifier.kernel.strategy.unlisted import cells_of
from verifier.language.questions import Question
from verifier.language.values import INF

_FEW_STARTS, _MANY_STARTS = 300, 50_000


def engines(question: Question) -> list[Engine]:
    task, starts = Task(question), start_count(question.instance)
    if question.name == "finish_chances":
        return [Engine("search", _replay)]
    if question.name == "works":
        both = [Engine("search", _replay, INF), Engine("sat", unlisted.works, 20 * SECOND)]
        return (
            both if unlisted.replayable(task.play, len(question.arguments["plan"])) else both[::-1]
        )
    by_search = Engine("search", search.solve, 12 * SECOND)
    by_scenarios = Engine("sat", unlisted.solve, 6 * SECOND)
    if question.name not in ("solvable", "fewest_moves"):
        return [by_search]
    if question.name == "solvable" and task.within == INF and starts <= _MANY_STARTS:
        return [by_search]  # SAT could never say no
    by_classes = Engine("sat", listed.solve, 20 * SECOND)
    if starts > _MANY_STARTS:
        return [by_scenarios, by_search]
    if search.view_for(task) == PAIRS:
        combined = Engine("sat", unlisted.solve_from_adaptive_bound, 20 * SECOND)
        return [by_scenarios._replace(trial=2 * SECOND), by_search, combined]
    quick = (
        [by_classes._replace(trial=SECOND // 5)]
        if task.within < INF and starts <= _FEW_STARTS
        else []
    )
    return [*quick, by_search._replace(trial=INF), by_classes, by_scenarios]


def _replay(question: Question, effort: Effort) -> Solution:
    """The kernel replays a plan itself. Where the plan fails, it needs only the guilty starts."""
    require_listable_starts(question.instance, effort)
    play, plan = question.instance.derived(Play), question.arguments["plan"]
    model: dict[str, int | str] = {"method": "replay"}
    if question.name == "finish_chances" or play.works(plan, play.start()):
        return Solution({}, model)
    starts = list(dict.fromkeys(question.instance.starts()))
    guilty = next(([s] for s in starts if not play.works(plan, cells_of(play, [s]))), starts)
    return Solution({"starts": write_value(tuple(guilty))}, model)
