"""Engines for strategy puzzles, and the order in which to try them.

search     ranks of single states (`ranks`), and then a `portfolio` of searches over sets of them:
           `deepening`, `blind` and `closure`, on `spaces` that the `explorer` has listed
listed     SAT for a decision tree over listed states
unlisted   SAT for a plan, on the compiled rules
greedy     any one strategy, for a walker on a hidden map
cosets     a plan against an adversary who turns a table
beam       any one plan, for a known state
multisets  SAT for a known state and moves that commute
orbits     a shortest plan for a known state, up to symmetry

They share the `objective` that a question sets, and the `best` bounds so far. The searches shrink
a space by `classes` and `symmetry`, look sets up in `subsets`, and write by `writing`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module

from verifier.engines import tuning
from verifier.engines.engine import Description, Effort, Engine, Solution
from verifier.engines.sizes import ways_to_choose
from verifier.engines.strategy.objective import Objective, require_listable_starts
from verifier.kernel.proofs.strategy import PAIRS, Defeat, PlayedOut
from verifier.language.questions import Question
from verifier.language.values import INF
from verifier.model.knowledge import Play

Solve = Callable[[Question, Effort], Solution]
_ORBITS = "up to symmetry"


def engines(question: Question) -> list[Engine]:
    if question.name == "finish_chances":
        return [Engine("search", _replay)]
    objective = Objective(question)
    if question.name == "works":
        return _for_a_plan(objective, len(question.arguments["plan"]))
    offered = [*_specialists(objective), *_generalists(objective)]
    # Where any plan will do, a beam is likelier to find one than is a search for the shortest.
    return sorted(offered, key=lambda engine: engine.method == _ORBITS and not objective.optimum)


def _loaded(module: str, function: str = "solve") -> Solve:
    """NumPy and the solvers take longer to load than some of the engines take to answer."""

    def solve(question: Question, effort: Effort) -> Solution:
        found: Solve = getattr(import_module(f"{__name__}.{module}"), function)
        return found(question, effort)

    return solve


def _for_a_plan(objective: Objective, moves: int) -> list[Engine]:
    by_replay = Engine("search", _replay, INF)
    by_sat = Engine("sat", _loaded("unlisted", "works"), tuning.SAT_REPLAY_TRIAL)
    if objective.is_replayable(moves):
        return [by_replay, by_sat]
    by_arrays = Engine("search", _loaded("writing", "works"), INF, method="replay on arrays")
    return [by_arrays, by_sat, by_replay] if moves > tuning.LONGEST_PLAN else [by_sat, by_replay]


def _specialists(objective: Objective) -> list[Engine]:
    """Each suits one sort of puzzle. Small puzzles are left to evidence that trusts less."""
    instance, rules, name = objective.instance, objective.play.rules, objective.name
    starts, is_solitary = instance.start_count, not objective.play.has_an_adversary
    moves = sum(_fixed_picks(objective))
    found = []
    if name not in ("solvable", "fewest_moves", "least_cost"):
        return []
    knows_the_state = is_solitary and starts == 1 and "know" not in rules
    if knows_the_state and instance.state_count * moves > tuning.SMALL_STRATEGY:
        by_multisets = _loaded("multisets"), *tuning.MULTISETS, "moves that commute"
        found.append(Engine("sat", *by_multisets, goes_first=True))
        if not objective.priced:
            found.append(Engine("search", _loaded("orbits"), *tuning.ORBITS, _ORBITS))
    any_will_do = name == "solvable" and objective.within == INF and not objective.as_plan
    if is_solitary and any_will_do and starts >= tuning.GREEDY_STARTS:
        by_greed = _loaded("greedy"), *tuning.GREEDY, "one strategy"
        found.append(Engine("search", *by_greed, goes_first=True))
    is_shuffled = objective.as_plan and not (is_solitary or objective.priced) and "stop" in rules
    if is_shuffled and starts * moves > tuning.AFFORDABLE_TABLE:
        found.append(Engine("search", _loaded("cosets"), *tuning.COSETS, "a chain of cosets"))
    return found


def _generalists(objective: Objective) -> list[Engine]:
    instance, starts = objective.instance, objective.instance.start_count
    by_search = partial(Engine, "search", lambda _, effort: _search(objective, effort))
    by_plans = partial(Engine, "sat", lambda _, effort: _plans(objective, effort), method="plans")
    by_trees = partial(Engine, "sat", _loaded("listed"), method="decision trees")
    if objective.name not in ("solvable", "fewest_moves"):
        return [by_search()]
    if objective.view == PAIRS:
        return [by_plans(tuning.STRATEGY_TRIAL), by_search(*tuning.SEARCH_IN_RESERVE)]
    if objective.name == "solvable" and starts == 1 and not objective.play.has_an_adversary:
        # One plan will do. A brief search goes first, since its plan is a shortest one.
        by_beam = Engine("search", _loaded("beam"), tuning.BEAM_TRIAL, method="one plan")
        racers = [by_search(tuning.SEARCH_BEFORE_A_BEAM), by_beam]
        if objective.within < INF:
            racers += [by_plans(0, share=0), by_trees(0, share=0)]
        return racers
    is_crowded = starts > tuning.MANY_STARTS
    if objective.name == "solvable" and objective.within == INF and not is_crowded:
        return [by_search()]  # SAT could never say no
    # Unless the plan is fixed or blind, SAT over scenarios can succeed only by luck.
    share = tuning.PLANS_SHARE if objective.as_plan else 0
    if starts == 1 and instance.state_count <= tuning.PACKED_STARTS:
        racers = [by_search(INF), by_plans(share=0)]
    elif (is_crowded and share) or max(_fixed_picks(objective), default=0) > tuning.MANY_PICKS:
        racers = [by_plans(tuning.PLANS_FIRST_TRIAL, share), by_search(tuning.STRATEGY_TRIAL)]
    else:
        racers = [by_search(tuning.STRATEGY_TRIAL), by_plans(tuning.PLANS_TRIAL, share)]
    if objective.within < INF and starts <= tuning.FEW_STARTS:
        searching = [engine.name for engine in racers].index("sat")
        racers.insert(searching, by_trees(tuning.TREES_TRIAL, share=0))
        return racers
    return [*racers, by_trees(0, share=0)]


def _search(objective: Objective, effort: Effort) -> Solution:
    from verifier.engines.strategy.search import StrategySearch

    return StrategySearch(objective).solve(effort)


def _plans(objective: Objective, effort: Effort) -> Solution:
    from verifier.engines.strategy import unlisted

    return unlisted.solve(objective, effort)


def _fixed_picks(objective: Objective) -> list[int]:
    """For each rule, the ways to choose those picks whose domains never change."""
    instance = objective.instance
    return [ways_to_choose(instance, r.picks.values(), 1) for r in instance.puzzle.moves.values()]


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
