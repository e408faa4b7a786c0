"""The searches over sets of states that suit a space, run against each other."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verifier.engines import tuning
from verifier.engines.engine import Description, Effort
from verifier.engines.graphs import children_first
from verifier.engines.race import Entrant, Lap, race
from verifier.engines.strategy import blind
from verifier.engines.strategy.best import BestBounds
from verifier.engines.strategy.deepening import Deepening
from verifier.engines.strategy.explorer import Explorer
from verifier.engines.strategy.objective import Chooser, Objective, Writer
from verifier.engines.strategy.symmetry import SymmetryGroup, find_symmetries
from verifier.kernel.proofs import RULES, trust_of
from verifier.kernel.proofs.strategy import ADAPTIVE, Bracket, HardSets, Lower
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.steps import SetStep, image
from verifier.language.values import INF, Number
from verifier.model.knowledge import InfoSet


def by_steps(space: SetSpace, step_for: Callable[[int], SetStep]) -> Chooser:
    return lambda sets: space.move(step_for(space.masks(sets)[0]))


class Portfolio:
    def __init__(self, objective: Objective, view: str, effort: Effort) -> None:
        self.objective, self.best = objective, BestBounds()
        self.explorer = objective.instance.derived(Explorer)
        self.relaxed = view != objective.view  # so only its lower bounds hold for the objective
        self.symmetries: SymmetryGroup | None = None
        self.space, self.grouping = self.explorer.space(view, objective.priced, effort)
        self.starts = self.space.masks(objective.start.values())
        searches = [(self._deepen(), 0), (self._anything(), tuning.ANY_STRATEGY_AFTER)]
        if len(self.starts) == 1 and all(len(step.branches) <= 1 for step in self.space.steps):
            terms = self.space, self.grouping, self.starts[0], self._at_least, self._follow
            searches[:0] = [(blind.forwards(*terms), 0), (blind.backwards(*terms), 0)]
        self._laps = race(
            Entrant[None](map(Lap, search), handicap) for search, handicap in searches
        )

    def run(self, effort: Effort) -> None:
        objective, best = self.objective, self.best
        while not objective.settled(best.low, best.high):
            if (lap := next(self._laps, None)) is None:
                return
            effort.spend(lap.work)
            if objective.has_bounds and effort.progress_is_due():
                shown = None if self.relaxed else best.chooser
                upper = Writer(objective, shown).upper() if shown else None
                effort.progress(Bracket(upper, best.lower()))

    def _at_least(self, low: Number, lower: Callable[[], Lower]) -> None:
        self.best.at_least(low, lambda: self._by_counting(low) or lower())

    def _follow(self, steps: Sequence[SetStep]) -> None:
        """Take a plan. Where a set comes up twice, its later step is the one to keep."""
        mask, step_for = self.starts[0], {}
        for step in steps:
            step_for[mask] = step
            mask = image(mask, step.branches[0]) if step.branches else 0
        self.best.at_most(sum(s.cost for s in steps), by_steps(self.space, step_for.__getitem__))

    def _hardest(self, search: Deepening, budget: Number) -> Generator[int, None, Number]:
        worst: Number = 0
        for mask in self.starts:
            worst = max(worst, (yield from search.solve(mask, budget)))
            if worst > budget:
                break
        return worst

    def _deepen(self) -> Iterator[int]:
        spent = 0
        for work in self._deepen_with(Deepening(self.space)):
            yield work
            if spent <= tuning.SYMMETRY_AFTER < spent + work and (
                found := find_symmetries(self.space)
            ):
                self.symmetries = found
                yield found.work
                yield from self._deepen_with(Deepening(self.space, found))
                return
            spent += work

    def _deepen_with(self, search: Deepening) -> Iterator[int]:
        best, within = self.best, self.objective.within
        while best.low < best.high:
            budget = within if within < INF and not self.relaxed else best.low
            result = yield from self._hardest(search, budget)
            if result <= budget:
                best.at_most(result, by_steps(self.space, search.step))
                return
            if result > best.low:  # written now: the next round leaves unproved assumptions about
                self._keep(result, search.evidence(self.grouping, self.starts))
            yield tuning.BUDGET_RAISED

    def _keep(self, low: Number, lower: Lower) -> None:
        self._at_least(low, lambda: lower)

    def _anything(self) -> Iterator[int]:
        """Any strategy gives an upper bound, and only this search can show that there is none."""
        search = Deepening(self.space, self.symmetries, free=True)
        if (yield from self._hardest(search, 0)) > 0:
            self._at_least(INF, partial(search.evidence, self.grouping, self.starts))
        else:
            self.best.at_most(self._worst_case(search), by_steps(self.space, search.step))

    def _worst_case(self, search: Deepening) -> Number:
        cost: dict[int, Number] = {}
        steps: dict[int, SetStep] = {}

        def children(mask: int) -> list[int]:
            if self.space.may_end(mask):
                return []
            steps[mask] = search.step(mask)
            return [image(mask, branch) for branch in steps[mask].branches]

        for mask in children_first(self.starts, children):
            cost[mask] = 0
            if step := steps.get(mask):
                later = (cost[image(mask, branch)] for branch in step.branches)
                cost[mask] = step.cost + max(later, default=0)
        return max(cost[mask] for mask in self.starts)

    def _by_counting(self, low: Number) -> HardSets | None:
        """Against one fixed adversary, counting may give the bound at the level "rules"."""
        explorer, effort = self.explorer, Effort()
        if trust_of(self.grouping) == RULES or 1 not in explorer.draw_limits():
            return None
        if trust_of(explorer.listed(explorer.listing(1, effort), effort)) != RULES:
            return None
        space, grouping = explorer.space(ADAPTIVE, self.objective.priced, effort, draws=1)
        if max(map(space.floor, space.masks(self.objective.start.values()))) < low:
            return None
        return HardSets(grouping)

    def evidence(self, effort: Effort) -> Bracket:
        objective, best = self.objective, self.best
        if best.chooser is None or best.high > objective.within:
            return Bracket(lower=best.lower())
        if objective.name not in ("best_first_moves", "shortest_plans"):
            upper = Writer(objective, best.chooser).upper()
            return Bracket(upper, best.lower() if objective.optimum else None)
        search, refuted = Deepening(self.space, self.symmetries), []

        def viable(sets: Collection[InfoSet], moves: Number) -> bool:
            for mask in self.space.masks(sets):
                if _finish(search.solve(mask, moves), effort) > moves:
                    refuted.append(mask)
                    return False
            return True

        viable(objective.start.values(), best.high - 1)
        viable(objective.start.values(), best.high)
        evidence = objective.optimal(by_steps(self.space, search.step), viable, best.high)
        return replace(evidence, lower=search.evidence(self.grouping, refuted))

    def describe(self) -> Description:
        model: Description = {"method": "search over sets of states"}
        model |= {"states": len(self.grouping.listed.states), "classes": self.space.size}
        model["distinct moves"] = len(self.space.steps)
        return model | ({"symmetries": self.symmetries.order} if self.symmetries else {})


def _finish(search: Generator[int, None, Number], effort: Effort) -> Number:
    try:
        while True:
            effort.spend(next(search))
    except StopIteration as finished:
        return finished.value  # type: ignore[no-any-return]
