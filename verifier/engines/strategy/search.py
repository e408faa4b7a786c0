"""The search engine: ranks of single states where they suffice, and otherwise a contest."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from verifier.engines import tuning
from verifier.engines.engine import Description, Effort, Solution
from verifier.engines.strategy.best import BestBounds
from verifier.engines.strategy.contest import Contest
from verifier.engines.strategy.objective import Objective
from verifier.engines.strategy.ranks import Ranks, Uncertain
from verifier.engines.strategy.survey import SET_LIMIT, STATE_LIMIT, Survey, require_listable_starts
from verifier.kernel.proofs.strategy import ADAPTIVE, PAIRS, Bracket, Ranked
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import INF


class StrategySearch:
    """Takes up where it left off when it is given more effort. SAT shares its `best`."""

    def __init__(self, objective: Objective) -> None:
        self.objective, self.best = objective, BestBounds()
        self._contests: dict[str, Contest] = {}

    def solve(self, question: Question, effort: Effort) -> Solution:
        objective = self.objective
        require_listable_starts(objective.instance, effort)
        if solution := objective.at_once():
            return solution
        if not self._contests and (solution := self._by_ranks(effort)):
            return solution
        if objective.view == PAIRS:
            # What no adaptive strategy can do, no fixed plan can; and single states are fewer.
            easier = self._contest(ADAPTIVE, effort)
            if objective.settled(self.best.low, INF):
                return Solution(Bracket(lower=self.best.lower()), easier.describe())
            if easier.space.size**2 * len(easier.space.steps) > tuning.PAIR_TABLE:
                raise Unsupported("there are too many pairs of states to search over sets of them")
        contest = self._contest(objective.view, effort)
        return Solution(contest.evidence(effort), contest.describe())

    def _contest(self, view: str, effort: Effort) -> Contest:
        if view not in self._contests:
            self._contests[view] = contest = Contest(self.objective, view, effort)
            contest.best.at_least(self.best.low, self.best.lower)
            self.best = contest.best
        self._contests[view].run(effort)
        return self._contests[view]

    def _by_ranks(self, effort: Effort) -> Solution | None:
        """A player who knows the state may need only the part of a large space near the start."""
        objective, survey = self.objective, self.objective.instance.derived(Survey)
        start = objective.start.values()
        state_is_seen = all(len(possible) == 1 for possible in start)
        certain = state_is_seen and (len(start) == 1 or not objective.fixed)
        limit = tuning.FIRST_LISTING if certain else SET_LIMIT
        while True:
            complete = survey.explore(limit, effort, certain and not survey.has_an_end)
            for draws in survey.draw_limits():
                listing = survey.listing(draws, effort)
                ranks = Ranks(objective, listing, effort)
                low = ranks.bound(start)

                def lower(ranks: Ranks = ranks) -> Ranked:
                    return ranks.evidence(survey.listed(ranks.listing, effort))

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
            if survey.size <= SET_LIMIT:  # a larger table takes too long to check
                self.best.at_least(low, lower)
                if objective.has_bounds:
                    effort.progress(Bracket(lower=lower()))
            if survey.size >= STATE_LIMIT:
                raise Unsupported(f"play can reach more than {STATE_LIMIT:,} states")
            hopeful = survey.has_an_end or objective.within < INF
            grown = min(survey.size * tuning.LISTING_GROWTH, STATE_LIMIT)
            limit = grown if hopeful else STATE_LIMIT
