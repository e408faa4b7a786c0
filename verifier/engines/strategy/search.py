"""The search engine: ranks of single states where they suffice, and otherwise sets of them.

A fixed plan ignores what is seen, so it has views of its own. The four glasses with `adaptive =
false` need the view "blind", and the `shortest_plans()` of the odd coin need "pairs".
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from verifier.engines import tuning
from verifier.engines.engine import Description, Effort, Solution
from verifier.engines.strategy.best import BestBounds
from verifier.engines.strategy.explorer import (
    SET_LIMIT,
    STATE_LIMIT,
    Explorer,
    require_listable_starts,
)
from verifier.engines.strategy.objective import Objective
from verifier.engines.strategy.portfolio import Portfolio
from verifier.engines.strategy.ranks import Ranks, Uncertain
from verifier.kernel.proofs.strategy import ADAPTIVE, PAIRS, Bracket, Ranked
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import INF


class StrategySearch:
    """Takes up where it left off when it is given more effort. SAT shares its `best`."""

    def __init__(self, objective: Objective) -> None:
        self.objective, self.best = objective, BestBounds()
        self._portfolios: dict[str, Portfolio] = {}

    def solve(self, question: Question, effort: Effort) -> Solution:
        objective = self.objective
        require_listable_starts(objective.instance, effort)
        if solution := objective.at_once():
            return solution
        if not self._portfolios and (solution := self._by_ranks(effort)):
            return solution
        if objective.view == PAIRS:
            # What no adaptive strategy can do, no fixed plan can; and single states are fewer.
            easier = self._portfolio(ADAPTIVE, effort)
            if objective.settled(self.best.low, INF):
                return Solution(Bracket(lower=self.best.lower()), easier.describe())
            if easier.space.size**2 * len(easier.space.steps) > tuning.PAIR_TABLE:
                raise Unsupported("there are too many pairs of states to search over sets of them")
        portfolio = self._portfolio(objective.view, effort)
        return Solution(portfolio.evidence(effort), portfolio.describe())

    def _portfolio(self, view: str, effort: Effort) -> Portfolio:
        if view not in self._portfolios:
            self._portfolios[view] = portfolio = Portfolio(self.objective, view, effort)
            portfolio.best.at_least(self.best.low, self.best.lower)
            self.best = portfolio.best
        self._portfolios[view].run(effort)
        return self._portfolios[view]

    def _by_ranks(self, effort: Effort) -> Solution | None:
        """A player who knows the state may need only the part of a large space near the start."""
        objective, explorer = self.objective, self.objective.instance.derived(Explorer)
        start = objective.start.values()
        state_is_seen = all(len(possible) == 1 for possible in start)
        certain = state_is_seen and (len(start) == 1 or not objective.fixed)
        limit = tuning.FIRST_LISTING if certain else SET_LIMIT
        while True:
            complete = explorer.explore(limit, effort, certain and not explorer.has_an_end)
            for draws in explorer.draw_limits():
                listing = explorer.listing(draws, effort)
                ranks = Ranks(objective, listing, effort)
                low = ranks.bound(start)

                def lower(ranks: Ranks = ranks) -> Ranked:
                    return ranks.evidence(explorer.listed(ranks.listing, effort))

                model: Description = {"method": "ranks", "states": len(listing.states)}
                if objective.settled(low, INF):
                    return Solution(Bracket(lower=lower()), model)
            if not certain:
                return None
            with suppress(Uncertain):
                evidence = objective.optimal(ranks.chooser, ranks.viable, low)
                return Solution(
                    replace(evidence, lower=lower() if objective.optimum else None), model
                )
            if complete:
                return None
            if explorer.size <= SET_LIMIT:  # a larger table takes too long to check
                self.best.at_least(low, lower)
                if objective.has_bounds:
                    effort.progress(Bracket(lower=lower()))
            if explorer.size >= STATE_LIMIT:
                raise Unsupported(f"play can reach more than {STATE_LIMIT:,} states")
            hopeful = explorer.has_an_end or objective.within < INF
            grown = min(explorer.size * tuning.LISTING_GROWTH, STATE_LIMIT)
            limit = grown if hopeful else STATE_LIMIT
