"""Engines for strategy puzzles, and the order in which to try them."""

from __future__ import annotations

from functools import partial

from verifier.engines import tuning
from verifier.engines.engine import Description, Effort, Engine, Solution
from verifier.engines.sizes import ways_to_choose
from verifier.engines.strategy import listed, unlisted
from verifier.engines.strategy.explorer import STATE_LIMIT, require_listable_starts
from verifier.engines.strategy.objective import Objective
from verifier.engines.strategy.search import StrategySearch
from verifier.kernel.proofs.strategy import PAIRS, Defeat, PlayedOut
from verifier.language.questions import Question
from verifier.language.values import INF
from verifier.model.knowledge import Play


def engines(question: Question) -> list[Engine]:
    objective, starts = Objective(question), question.instance.start_count
    if question.name == "finish_chances":
        return [Engine("search", _replay)]
    if question.name == "works":
        by_replay = Engine("search", _replay, INF)
        by_sat = Engine("sat", unlisted.works, tuning.SAT_REPLAY_TRIAL)
        is_quick = unlisted.replayable(objective.play, len(question.arguments["plan"]))
        return [by_replay, by_sat] if is_quick else [by_sat, by_replay]
    search = StrategySearch(objective)
    by_search = partial(Engine, "search", search.solve)
    by_scenarios = partial(Engine, "sat", partial(unlisted.solve, search), method="plans")
    by_trees = partial(Engine, "sat", listed.solve, method="decision trees")
    if question.name not in ("solvable", "fewest_moves"):
        return [by_search()]
    if starts > tuning.MANY_STARTS or objective.view == PAIRS:
        return [by_scenarios(tuning.STRATEGY_TRIAL), by_search(*tuning.SEARCH_IN_RESERVE)]
    if question.name == "solvable" and starts == 1 and _has_no_adversary(question):
        # One plan will do. A brief search goes first, since its plan is a shortest one.
        by_beam = Engine("search", _by_beam, tuning.BEAM_TRIAL, method="one plan")
        racers = [by_search(tuning.SEARCH_BEFORE_A_BEAM), by_beam]
        if objective.within < INF:
            racers += [by_scenarios(0, share=0), by_trees(0, share=0)]
        return racers
    if question.name == "solvable" and objective.within == INF:
        return [by_search()]  # SAT could never say no
    # Unless the plan is fixed or blind, SAT over scenarios can succeed only by luck.
    share = tuning.PLANS_SHARE if objective.as_plan else 0
    if starts == 1 and question.instance.state_count <= STATE_LIMIT:
        racers = [by_search(INF), by_scenarios(share=0)]
    elif _fixed_picks(question) > tuning.MANY_PICKS:
        racers = [by_scenarios(tuning.PLANS_FIRST_TRIAL, share), by_search(tuning.STRATEGY_TRIAL)]
    else:
        racers = [by_search(tuning.STRATEGY_TRIAL), by_scenarios(tuning.STRATEGY_TRIAL, share)]
    if objective.within < INF and starts <= tuning.FEW_STARTS:
        return [by_trees(tuning.TREES_TRIAL, share=0), *racers]
    return [*racers, by_trees(0, share=0)]


def _fixed_picks(question: Question) -> int:
    """The most ways to choose those picks of one move whose domains never change."""
    instance, rules = question.instance, question.instance.puzzle.moves.values()
    return max((ways_to_choose(instance, rule.picks.values(), 1) for rule in rules), default=0)


def _has_no_adversary(question: Question) -> bool:
    moves = question.instance.puzzle.moves.values()
    return not any(rule.draws or "provided" in rule.keys for rule in moves)


def _by_beam(question: Question, effort: Effort) -> Solution:
    from verifier.engines.strategy import beam

    return beam.solve(question, effort)


def _replay(question: Question, effort: Effort) -> Solution:
    """The kernel replays a plan itself. Where the plan fails, it needs only the guilty starts."""
    require_listable_starts(question.instance, effort)
    play, plan = question.instance.derived(Play), question.arguments["plan"]
    model: Description = {"method": "replay"}
    if question.name == "finish_chances" or play.works(plan, play.start()):
        return Solution(PlayedOut(), model)
    starts = list(dict.fromkeys(question.instance.starts()))
    guilty = next(([s] for s in starts if not play.works(plan, play.start_among([s]))), starts)
    return Solution(Defeat(tuple(guilty)), model)
