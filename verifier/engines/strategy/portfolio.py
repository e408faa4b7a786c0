"""The searches over sets of states that suit a space, run against each other."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verifier.engines import tuning
from verifier.engines.engine import Description, Effort
from verifier.engines.graphs import children_first
from verifier.engines.race import Entrant, Lap, race
from verifier.engines.strategy import blind, closure, writing
from verifier.engines.strategy.deepening import Deepening
from verifier.engines.strategy.explorer import explorer_of
from verifier.engines.strategy.objective import Objective
from verifier.engines.strategy.ranks import Ranks
from verifier.engines.strategy.spaces import Chosen, by_steps, only_stops, space_for
from verifier.engines.strategy.symmetry import Symmetries, symmetry_search
from verifier.kernel.proofs import RULES, trust_of
from verifier.kernel.proofs.strategy import ADAPTIVE, PAIRS, Bracket, HardSets, Lower
from verifier.language.values import INF, Number
from verifier.model.knowledge import InfoSet


class Portfolio:
    def __init__(
        self, objective: Objective, view: str, ranks: Ranks | None, effort: Effort
    ) -> None:
        self.objective, self.best, self._effort = objective, objective.best, effort
        self.relaxed = view != objective.view  # so only its lower bounds hold for the objective
        self._high: Number = INF  # in this view
        self.symmetries: Symmetries | None = None
        self.chosen = chosen = space_for(objective, view, effort)
        self.space, self.starts = chosen.space, chosen.space.masks(objective.start.values())
        levels = ranks.levels(chosen.grouping.classes) if ranks and view != PAIRS else []
        self._search = partial(Deepening, chosen, levels)
        self._laps = race(self._entrants(view))

    def _entrants(self, view: str) -> Iterator[Entrant[None]]:
        share: float = 1
        if len(self.starts) == 1 and self.space.shows_nothing:
            reports = self._at_least, self._follow
            terms = self.chosen, self.starts[0], *reports
            yield _entrant(blind.forwards(*terms), tuning.FORWARDS_AFTER)
            yield _entrant(blind.backwards(*terms), tuning.BACKWARDS_AFTER)
            if not only_stops(self.chosen.table()):
                closed = closure.search(self.objective, view, self._effort.require, *reports)
                yield _entrant(closed, tuning.CLOSURE_AFTER, tuning.CLOSURE_SHARE)
                share = tuning.BLIND_DEEPENING_SHARE
        yield _entrant(self._deepen(), tuning.DEEPENING_AFTER, share)
        any_will_do = not self.objective.optimum and self.objective.within == INF
        wait = tuning.ANY_WILL_DO_AFTER if any_will_do else tuning.ANY_STRATEGY_AFTER
        yield _entrant(self._anything(), wait, share)

    def run(self, effort: Effort) -> None:
        objective, best = self.objective, self.best
        while not objective.settled(best.low, self._high):
            if (lap := next(self._laps, None)) is None:
                return
            effort.spend(lap.work)
            if objective.has_bounds and effort.progress_is_due():
                effort.progress(Bracket(best.upper() if best.upper else None, best.lower()))

    def _at_least(self, low: Number, lower: Callable[[], Lower]) -> None:
        self.best.at_least(low, lambda: self._by_counting(low) or lower())

    def _at_most(self, high: Number, chosen: Chosen, step_for: Callable[[int], int]) -> None:
        self._high = min(self._high, high)
        if not self.relaxed:
            terms = self.objective, chosen, step_for, high, self._effort
            self.best.at_most(high, partial(writing.upper, *terms))

    def _follow(self, chosen: Chosen, steps: Sequence[int]) -> None:
        """Take a plan. Where a set comes up twice, its later step is the one to keep."""
        (mask,), step_for, total = chosen.space.masks(self.objective.start.values()), {}, []
        for step in steps:
            step_for[mask] = step
            cost, mask = chosen.space.successor(mask, step)
            total.append(cost)
        self._at_most(sum(total), chosen, step_for.__getitem__)

    def _hardest(self, search: Deepening, budget: Number) -> Generator[int, None, Number]:
        worst: Number = 0
        for mask in self.starts:
            worst = max(worst, (yield from search.solve(mask, budget)))
            if worst > budget:
                break
        return worst

    def _deepen(self) -> Iterator[int]:
        search = self._search()
        laps = self._deepen_with(search)
        for work in self._looking(lambda: search.wasted):
            if not work and (work := next(laps, -1)) < 0:  # it waits, so the search goes on
                return
            yield work
        yield from self._deepen_with(search.under(self.symmetries)) if self.symmetries else laps

    def _looking(self, wasted: Callable[[], int]) -> Iterator[int]:
        self.symmetries = yield from symmetry_search(self.chosen, wasted)

    def _deepen_with(self, search: Deepening) -> Iterator[int]:
        best, within = self.best, self.objective.within
        while best.low < self._high:
            budget = within if within < INF and not self.relaxed else best.low
            result = yield from self._hardest(search, budget)
            if result <= budget:
                self._at_most(result, self.chosen, search.step)
                return
            if result > best.low:  # written now: the next round leaves unproved assumptions about
                self._keep(result, search.evidence(self.starts))
            yield tuning.BUDGET_RAISED

    def _keep(self, low: Number, lower: Lower) -> None:
        self._at_least(low, lambda: lower)

    def _anything(self) -> Iterator[int]:
        """Any strategy gives an upper bound, and only this search can show that there is none."""
        search = self._search(self.symmetries, free=True)
        if (yield from self._hardest(search, 0)) > 0:
            self._at_least(INF, partial(search.evidence, self.starts))
        else:
            self._at_most(self._worst_case(search), self.chosen, search.step)

    def _worst_case(self, search: Deepening) -> Number:
        def parts(mask: int) -> Sequence[tuple[Number, int]]:
            return () if self.space.may_end(mask) else search.option(mask)[1]

        worst: dict[int, Number] = {}
        for mask in children_first(self.starts, lambda mask: [part for _, part in parts(mask)]):
            worst[mask] = max((cost + worst[part] for cost, part in parts(mask)), default=0)
        return max(worst[mask] for mask in self.starts)

    def _by_counting(self, low: Number) -> HardSets | None:
        """Against one fixed adversary, counting may give the bound at the level "rules"."""
        objective, effort = self.objective, Effort()
        explorer, table = objective.instance.derived(explorer_of), self.chosen.listing.table
        if trust_of(self.chosen.grouping) == RULES or 1 not in explorer.draw_limits():
            return None
        if table.tolls.any() or table.after[:, 0].size > tuning.AFFORDABLE_TABLE:
            return None
        space, grouping, *_ = space_for(objective, ADAPTIVE, effort, draws=1, merging=False)
        counted = max(map(space.floor, space.masks(objective.start.values())))
        return HardSets(grouping) if trust_of(grouping) == RULES and counted >= low else None

    def evidence(self, effort: Effort) -> Bracket:
        objective, best = self.objective, self.best
        if best.upper is None or best.high > objective.within:
            return Bracket(lower=best.lower())
        if objective.name not in ("best_first_moves", "shortest_plans"):
            return Bracket(best.upper(), best.lower() if objective.optimum else None)
        search, refuted = self._search(self.symmetries), []

        def viable(sets: Collection[InfoSet], moves: Number) -> bool:
            for mask in self.space.masks(sets):
                if _finish(search.solve(mask, moves), effort) > moves:
                    refuted.append(mask)
                    return False
            return True

        viable(objective.start.values(), best.high - 1)
        viable(objective.start.values(), best.high)
        evidence = objective.optimal(by_steps(self.space, search.step), viable, best.high)
        return replace(evidence, lower=search.evidence(refuted))

    def describe(self) -> Description:
        model: Description = {"method": "search over sets of states"}
        model |= {"states": self.chosen.listing.table.gone, "classes": self.space.size}
        model["moves"] = self.space.step_count
        return model | ({"symmetries": self.symmetries.order} if self.symmetries else {})


def _entrant(search: Iterator[int], handicap: int = 0, share: float = 1) -> Entrant[None]:
    return Entrant(map(Lap, search), handicap, share)


def _finish(search: Generator[int, None, Number], effort: Effort) -> Number:
    try:
        while True:
            effort.spend(next(search))
    except StopIteration as finished:
        return finished.value  # type: ignore[no-any-return]
