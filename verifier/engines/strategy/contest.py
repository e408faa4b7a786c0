"""The searches over sets of states that suit an arena, run against each other."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from functools import partial

from verifier.engines.engine import SECOND, Effort
from verifier.engines.strategy import blind
from verifier.engines.strategy.deepening import Deepening
from verifier.engines.strategy.race import Bounds, race
from verifier.engines.strategy.survey import Survey
from verifier.engines.strategy.symmetry import Symmetries, find_symmetries
from verifier.engines.strategy.task import Policy, Task, Writer
from verifier.kernel.evidence import RULES, Evidence
from verifier.kernel.strategy.arena import ADAPTIVE, Arena
from verifier.kernel.strategy.play import Cell
from verifier.kernel.strategy.steps import Step, image
from verifier.language.values import INF, Number

SYMMETRY_AFTER = SECOND // 4  # an easier search is not worth looking for symmetries


def by_steps(arena: Arena, step_for: Callable[[int], Step]) -> Policy:
    return lambda cells: arena.move(step_for(arena.positions(cells)[0]))


class Contest:
    def __init__(self, task: Task, view: str, effort: Effort) -> None:
        self.task, self.survey, self.bounds = task, task.instance.derived(Survey), Bounds()
        self.relaxed = view != task.view  # so only its lower bounds hold for the task
        self.symmetries: Symmetries | None = None
        self.arena, self.described = self.survey.arena(view, task.priced, effort)
        self.starts = self.arena.positions(task.start.values())
        searches = [(0, self._deepen()), (SECOND // 2, self._anything())]
        if len(self.starts) == 1 and all(len(step.branches) <= 1 for step in self.arena.steps):
            searches += [
                (-1, direction(self.arena, self.starts[0], self._at_least, self._follow))
                for direction in (blind.forwards, blind.backwards)
            ]
        self._turns = race(searches)

    def run(self, effort: Effort) -> None:
        task, bounds = self.task, self.bounds
        while not task.settled(bounds.low, bounds.high):
            if (work := next(self._turns, None)) is None:
                return
            effort.spend(work)
            if task.has_bounds and effort.progress_is_due():
                shown = None if self.relaxed else bounds.policy
                upper = {"upper": Writer(task, shown).upper()} if shown else {}
                effort.progress(upper | {"lower": bounds.lower()})

    def _at_least(self, low: Number, sets: Callable[[], Evidence]) -> None:
        self.bounds.at_least(low, lambda: self._by_counting(low) or self.described | sets())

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
                self._at_least(result, partial(dict, search.evidence(self.starts)))
            yield 100

    def _anything(self) -> Iterator[int]:
        """Any strategy gives an upper bound, and only this search can show that there is none."""
        search = Deepening(self.arena, self.symmetries, free=True)
        if (yield from self._hardest(search, 0)) > 0:
            self._at_least(INF, partial(search.evidence, self.starts))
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

    def _by_counting(self, low: Number) -> Evidence | None:
        """Against one fixed adversary, counting may give the bound at the level "rules"."""
        survey, effort = self.survey, Effort()
        if self.described["level"] == RULES or 1 not in survey.draw_limits():
            return None
        if survey.level(survey.listing(1, effort)) != RULES:
            return None
        arena, described = survey.arena(ADAPTIVE, self.task.priced, effort, draws=1)
        if max(map(arena.floor, arena.positions(self.task.start.values()))) < low:
            return None
        return described | {"hard": [], "images": [], "symmetries": []}

    def evidence(self, effort: Effort) -> Evidence:
        task, bounds = self.task, self.bounds
        if bounds.policy is None or bounds.high > task.within:
            return {"lower": bounds.lower()}
        if task.name not in ("best_first_moves", "shortest_plans"):
            upper = {"upper": Writer(task, bounds.policy).upper()}
            return upper | ({"lower": bounds.lower()} if task.optimum else {})
        search, refuted = Deepening(self.arena, self.symmetries), []

        def viable(cells: Collection[Cell], moves: Number) -> bool:
            for mask in self.arena.positions(cells):
                if _finish(search.solve(mask, moves), effort) > moves:
                    refuted.append(mask)
                    return False
            return True

        viable(task.start.values(), bounds.high - 1)
        viable(task.start.values(), bounds.high)
        evidence = task.optimal(by_steps(self.arena, search.step), viable, bounds.high)
        return evidence | {"lower": self.described | search.evidence(refuted)}

    def model(self) -> dict[str, int | str]:
        model: dict[str, int | str] = {"method": "search over sets of states"}
        model |= {"states": len(self.described["states"]), "classes": self.arena.size}
        model["distinct moves"] = len(self.arena.steps)
        return model | ({"symmetries": self.symmetries.order} if self.symmetries else {})


def _finish(search: Generator[int, None, Number], effort: Effort) -> Number:
    try:
        while True:
            effort.spend(next(search))
    except StopIteration as finished:
        return finished.value  # type: ignore[no-any-return]
