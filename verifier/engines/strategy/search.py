"""The search engine: ranks of single states where they suffice, and otherwise sets of them.

A fixed plan ignores what is seen, so it has views of its own. The four glasses with `adaptive =
false` need the view "blind", and the `shortest_plans()` of the odd coin need "pairs".
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial

from verifier.engines import tuning
from verifier.engines.engine import Description, Effort, Solution
from verifier.engines.strategy.explorer import explorer_of
from verifier.engines.strategy.objective import Objective, require_listable_starts
from verifier.engines.strategy.portfolio import Portfolio
from verifier.engines.strategy.ranks import Ranks, Uncertain
from verifier.kernel.proofs.strategy import ADAPTIVE, PAIRS, Bracket
from verifier.language.errors import Unsupported
from verifier.language.values import INF


class StrategySearch:
    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self._ranks: Ranks | None = None

    def solve(self, effort: Effort) -> Solution:
        objective = self.objective
        require_listable_starts(objective.instance, effort)
        if solution := objective.at_once():
            return solution
        if solution := self._by_ranks(effort):
            return solution
        if objective.view == PAIRS:
            # What no adaptive strategy can do, no fixed plan can; and single states are fewer.
            easier = self._portfolio(ADAPTIVE, effort)
            if objective.settled(objective.best.low, INF):
                return Solution(Bracket(lower=objective.best.lower()), easier.describe())
            if easier.space.size**2 * easier.space.step_count > tuning.PAIR_TABLE:
                raise Unsupported("there are too many pairs of states to search over sets of them")
        portfolio = self._portfolio(objective.view, effort)
        return Solution(portfolio.evidence(effort), portfolio.describe())

    def _portfolio(self, view: str, effort: Effort) -> Portfolio:
        portfolio = Portfolio(self.objective, view, self._ranks, effort)
        portfolio.run(effort)
        return portfolio

    def _by_ranks(self, effort: Effort) -> Solution | None:
        """A player who knows the state may need only the part of a large space near the start."""
        objective, explorer = self.objective, self.objective.instance.derived(explorer_of)
        start = objective.start.values()
        state_is_seen = all(len(possible) == 1 for possible in start)
        certain = state_is_seen and (len(start) == 1 or not objective.fixed)
        if not certain and "know" in objective.play.rules and "goal" not in objective.play.rules:
            return None  # play could end in any one state
        limit = tuning.FIRST_LISTING if certain else INF
        while True:
            complete = explorer.explore(limit, effort, certain and not explorer.has_an_end)
            for draws in explorer.draw_limits():
                listing = explorer.listing(draws, objective.priced, effort)
                ranks = self._ranks = Ranks(listing, effort)
                low = ranks.bound(start)
                lower = partial(ranks.evidence, explorer.is_for_the_evaluator(listing, effort))
                model: Description = {"method": "ranks", "states": listing.table.gone}
                if objective.settled(low, INF):
                    return Solution(Bracket(lower=lower()), model)
            if not certain:
                objective.best.at_least(low, lower)
                return None
            with suppress(Uncertain):
                chooser = partial(ranks.chooser, objective.play)
                evidence = objective.optimal(chooser, ranks.viable, low)
                return Solution(
                    replace(evidence, lower=lower() if objective.optimum else None), model
                )
            if complete:
                return None
            if explorer.size <= tuning.PROGRESS_STATES:
                objective.best.at_least(low, lower)
                if objective.has_bounds:
                    effort.progress(Bracket(lower=lower()))
            hopeful = explorer.has_an_end or objective.within < INF
            limit = explorer.size * tuning.LISTING_GROWTH if hopeful else INF
