"""The search engine: ranks of single states where they suffice, and otherwise a race over sets."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verifier.compile.terms import Unsupported
from verifier.engines.engine import SECOND, Effort, Solution
from verifier.engines.strategy import blind
from verifier.engines.strategy.deepening import Deepening
from verifier.engines.strategy.race import Bounds, race
from verifier.engines.strategy.ranks import Ranks, Uncertain
from verifier.engines.strategy.survey import STATE_LIMIT, Survey, require_listable_starts
from verifier.engines.strategy.symmetry import Symmetries, find_symmetries
from verifier.engines.strategy.task import Policy, Task, Writer
from verifier.kernel.evidence import RULES, Evidence
from verifier.kernel.strategy import Viable, openings, shortest_plans
from verifier.kernel.strategy.arena import ADAPTIVE, BLIND, PAIRS, Arena, Step, image
from verifier.kernel.strategy.play import Cell
from verifier.language.questions import Question
from verifier.language.values import INF, Number

SYMMETRY_AFTER = SECOND // 4  # an easier search is not worth looking for symmetries
_FIRST_LISTING, _GROWTH = 20_000, 16
_PAIR_LIMIT = 3_000_000  # pairs of states, times moves


def solve(question: Question, effort: Effort) -> Solution:
    task = Task(question)
    require_listable_starts(task.instance, effort)
    if evidence := task.at_once():
        return Solution(evidence, {"method": "a look at the starts"})
    survey = task.instance.derived(Survey)
    if solution := _by_ranks(task, survey, effort):
        return solution
    contest = Contest(task, survey, view_for(task), effort)
    return Solution(contest.run().evidence(), contest.model())


def view_for(task: Task) -> str:
    if not task.fixed or task.play.blind:
        return ADAPTIVE
    return PAIRS if "know" in task.play.rules else BLIND


def _by_ranks(task: Task, survey: Survey, effort: Effort) -> Solution | None:
    """A player who knows the state may need only the part of a large space near the start."""
    start = task.start.values()
    certain = all(len(cell) == 1 for cell in start) and (len(start) == 1 or not task.fixed)
    limit = _FIRST_LISTING if certain else 50_000
    while True:
        complete = survey.explore(limit, effort)
        for draws in survey.draw_limits():
            listing = survey.listing(draws, effort)
            ranks = Ranks(task, listing, effort)
            low = ranks.bound(start)
            model: dict[str, int | str] = {
                "method": "ranks of states",
                "states": len(listing.states),
            }
            if task.settled(low, INF):
                return Solution({"lower": survey.evidence(listing) | ranks.evidence()}, model)
        with suppress(Uncertain):
            if certain:
                evidence = _optimal(task, ranks.policy, ranks.viable, low)
                if task.optimum:
                    evidence["lower"] = survey.evidence(listing) | ranks.evidence()
                return Solution(evidence, model)
        if complete or not certain:
            return None
        if task.optimum:
            effort.progress({"lower": survey.evidence(listing) | ranks.evidence()})
        if limit == STATE_LIMIT:
            raise Unsupported(f"play can reach more than {STATE_LIMIT:,} states")
        limit = min(limit * _GROWTH, STATE_LIMIT)


def _optimal(task: Task, policy: Policy, viable: Viable, moves: Number) -> Evidence:
    """The strategy, and where the question is about all the best ones, each of those too."""
    writer = Writer(task, policy)
    evidence = {"upper": writer.upper()}
    if task.name == "best_first_moves":
        found = openings(task.play, viable, moves)
        evidence["openings"] = [writer.opening(cells, move) for cells, move in found]
    elif task.name == "shortest_plans":
        shortest_plans(task.play, viable, moves)  # `viable` learns what the kernel will ask
    return evidence


def by_steps(arena: Arena, step_for: Callable[[int], Step]) -> Policy:
    return lambda cells: arena.move(step_for(arena.positions(cells)[0]))


class Contest:
    """The searches that suit an arena, run against each other."""

    arena: Arena
    described: Evidence

    def __init__(self, task: Task, survey: Survey, view: str, effort: Effort) -> None:
        self.task, self.survey, self.effort, self.bounds = task, survey, effort, Bounds()
        self.view = view
        self.symmetries: Symmetries | None = None
        self.relaxed = task.fixed and view == ADAPTIVE and not task.play.blind
        if view == PAIRS:
            easier = Contest(task, survey, ADAPTIVE, effort).run()
            self.arena, self.described, self.starts = easier.arena, easier.described, []
            self.bounds.at_least(easier.bounds.low, easier.lower)
            if task.settled(self.bounds.low, INF):
                return
            if easier.arena.size**2 * len(easier.arena.steps) > _PAIR_LIMIT:
                raise Unsupported("there are too many pairs of states to search over sets of them")
        self.arena, self.described = survey.arena(view, task.priced, effort)
        self.starts = self.arena.positions(task.start.values())

    def run(self) -> Contest:
        task, bounds, arena = self.task, self.bounds, self.arena
        if not self.starts:
            return self
        searches = [(0, self._deepen()), (SECOND // 2, self._anything())]
        if len(self.starts) == 1 and all(len(step.branches) <= 1 for step in arena.steps):
            directions = (blind.forwards, blind.backwards)
            searches += [(-1, go(arena, self.starts[0], bounds, self._follow)) for go in directions]
        for _ in race(searches, self.effort):
            if task.settled(bounds.low, bounds.high):
                break
            if self.effort.progress_is_due() and task.name in ("fewest_moves", "least_cost"):
                shown = bounds.policy if not self.relaxed else None
                upper = {"upper": Writer(task, shown).upper()} if shown else {}
                self.effort.progress(upper | {"lower": self.lower()})
        return self

    def _follow(self, steps: Sequence[Step]) -> None:
        """Take a plan. Where a set comes up twice, its later step is the one to keep."""
        mask, step_for = self.starts[0], {}
        for step in steps:
            step_for[mask] = step
            mask = image(mask, step.branches[0]) if step.branches else 0
        self.bounds.at_most(sum(s.cost for s in steps), by_steps(self.arena, step_for.__getitem__))

    def _hardest(self, search: Deepening, budget: Number) -> Generator[int, None, Number]:
        worst: Number = 0
        for mask in self.starts:
            worst = max(worst, (yield from search.solve(mask, budget)))
            if worst > budget:
                break
        return worst

    def _deepen(self) -> Iterator[int]:
        spent = 0
        for work in self._deepen_with(Deepening(self.arena)):
            yield work
            if spent <= SYMMETRY_AFTER < spent + work and (found := find_symmetries(self.arena)):
                self.symmetries = found
                yield found.work
                yield from self._deepen_with(Deepening(self.arena, found))
                return
            spent += work

    def _deepen_with(self, search: Deepening) -> Iterator[int]:
        bounds, within = self.bounds, self.task.within
        while bounds.low < bounds.high:
            budget = within if within < INF and not self.relaxed else bounds.low
            result = yield from self._hardest(search, budget)
            if result <= budget:
                bounds.at_most(result, by_steps(self.arena, search.step))
                return
            if result > bounds.low:  # written now: the next round leaves unproved assumptions about
                bounds.at_least(result, partial(dict, search.evidence(self.starts)))
            yield 100

    def _anything(self) -> Iterator[int]:
        """Any strategy gives an upper bound, and only this search can show that there is none."""
        search = Deepening(self.arena, self.symmetries, free=True)
        if (yield from self._hardest(search, 0)) > 0:
            self.bounds.at_least(INF, partial(search.evidence, self.starts))
        else:
            self.bounds.at_most(self._worst_case(search), by_steps(self.arena, search.step))

    def _worst_case(self, search: Deepening) -> Number:
        cost: dict[int, Number] = {}
        stack: list[tuple[int, Step | None]] = [(mask, None) for mask in self.starts]
        while stack:
            mask, step = stack.pop()
            if step:
                later = (cost[image(mask, branch)] for branch in step.branches)
                cost[mask] = step.cost + max(later, default=0)
            elif self.arena.may_end(mask):
                cost[mask] = 0
            elif mask not in cost:
                step = search.step(mask)
                stack += [(mask, step), *((image(mask, branch), None) for branch in step.branches)]
        return max(cost[mask] for mask in self.starts)

    def lower(self) -> Evidence:
        if self.bounds.lower is None:
            return {}
        return self._by_counting() or self.described | self.bounds.lower()

    def _by_counting(self) -> Evidence | None:
        """Against one fixed adversary, counting may give the bound at the level "rules"."""
        survey, effort = self.survey, Effort()
        if self.described["level"] == RULES or 1 not in survey.draw_limits():
            return None
        if survey.level(survey.listing(1, effort)) != RULES:
            return None
        arena, described = survey.arena(ADAPTIVE, self.task.priced, effort, draws=1)
        if max(map(arena.floor, arena.positions(self.task.start.values()))) < self.bounds.low:
            return None
        return described | {"hard": [], "images": [], "symmetries": []}

    def evidence(self) -> Evidence:
        task, bounds = self.task, self.bounds
        if bounds.policy is None or bounds.high > task.within:
            return {"lower": self.lower()}
        if task.name not in ("best_first_moves", "shortest_plans"):
            upper = {"upper": Writer(task, bounds.policy).upper()}
            return upper | ({"lower": self.lower()} if task.optimum else {})
        search, refuted = Deepening(self.arena, self.symmetries), []

        def viable(cells: Collection[Cell], moves: Number) -> bool:
            for mask in self.arena.positions(cells):
                if self._finish(search.solve(mask, moves)) > moves:
                    refuted.append(mask)
                    return False
            return True

        viable(task.start.values(), bounds.high - 1)
        viable(task.start.values(), bounds.high)
        evidence = _optimal(task, by_steps(self.arena, search.step), viable, bounds.high)
        return evidence | {"lower": self.described | search.evidence(refuted)}

    def _finish(self, search: Generator[int, None, Number]) -> Number:
        try:
            while True:
                self.effort.spend(next(search))
        except StopIteration as finished:
            return finished.value  # type: ignore[no-any-return]

    def model(self) -> dict[str, int | str]:
        model: dict[str, int | str] = {"method": "search over sets of states"}
        model |= {"states": len(self.described["states"]), "classes": self.arena.size}
        model["distinct moves"] = len(self.arena.steps)
        return model | ({"symmetries": self.symmetries.order} if self.symmetries else {})
