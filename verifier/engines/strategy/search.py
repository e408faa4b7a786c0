"""The search engine: ranks of single states where they suffice, and otherwise a contest."""

from __future__ import annotations

from contextlib import suppress

from verifier.compile.terms import Unsupported
from verifier.engines.engine import Effort, Solution
from verifier.engines.strategy.contest import Contest
from verifier.engines.strategy.race import Bounds
from verifier.engines.strategy.ranks import Ranks, Uncertain
from verifier.engines.strategy.survey import SET_LIMIT, STATE_LIMIT, Survey, require_listable_starts
from verifier.engines.strategy.task import Task
from verifier.kernel.evidence import Evidence
from verifier.kernel.strategy.arena import ADAPTIVE, PAIRS
from verifier.language.questions import Question
from verifier.language.values import INF

_FIRST_LISTING, _GROWTH = 20_000, 4
_PAIR_LIMIT = 3_000_000  # pairs of states, times moves


class Search:
    """Takes up where it left off when it is given more effort. SAT shares its `bounds`."""

    def __init__(self, task: Task) -> None:
        self.task, self.bounds = task, Bounds()
        self._contests: dict[str, Contest] = {}

    def solve(self, question: Question, effort: Effort) -> Solution:
        task = self.task
        require_listable_starts(task.instance, effort)
        if evidence := task.at_once():
            return Solution(evidence, {"method": "a look at the starts"})
        if not self._contests and (solution := self._by_ranks(effort)):
            return solution
        if task.view == PAIRS:
            # What no adaptive strategy can do, no fixed plan can; and single states are fewer.
            easier = self._contest(ADAPTIVE, effort)
            if task.settled(self.bounds.low, INF):
                return Solution({"lower": self.bounds.lower()}, easier.model())
            if easier.arena.size**2 * len(easier.arena.steps) > _PAIR_LIMIT:
                raise Unsupported("there are too many pairs of states to search over sets of them")
        contest = self._contest(task.view, effort)
        return Solution(contest.evidence(effort), contest.model())

    def _contest(self, view: str, effort: Effort) -> Contest:
        if view not in self._contests:
            self._contests[view] = contest = Contest(self.task, view, effort)
            contest.bounds.at_least(self.bounds.low, self.bounds.lower)
            self.bounds = contest.bounds
        self._contests[view].run(effort)
        return self._contests[view]

    def _by_ranks(self, effort: Effort) -> Solution | None:
        """A player who knows the state may need only the part of a large space near the start."""
        task, survey = self.task, self.task.instance.derived(Survey)
        start = task.start.values()
        certain = all(len(cell) == 1 for cell in start) and (len(start) == 1 or not task.fixed)
        limit = _FIRST_LISTING if certain else SET_LIMIT
        while True:
            complete = survey.explore(limit, effort, certain and not survey.has_an_end)
            for draws in survey.draw_limits():
                listing = survey.listing(draws, effort)
                ranks = Ranks(task, listing, effort)
                low = ranks.bound(start)

                def lower(ranks: Ranks = ranks) -> Evidence:
                    return survey.evidence(ranks.listing) | ranks.evidence()

                model: dict[str, int | str] = {"method": "ranks", "states": len(listing.states)}
                if task.settled(low, INF):
                    return Solution({"lower": lower()}, model)
            if not certain:
                return None
            with suppress(Uncertain):
                evidence = task.optimal(ranks.policy, ranks.viable, low)
                return Solution(evidence | ({"lower": lower()} if task.optimum else {}), model)
            if complete:
                return None
            if survey.size <= SET_LIMIT:  # a larger table takes too long to check
                self.bounds.at_least(low, lower)
                if task.has_bounds:
                    effort.progress({"lower": lower()})
            if survey.size >= STATE_LIMIT:
                raise Unsupported(f"play can reach more than {STATE_LIMIT:,} states")
            hopeful = survey.has_an_end or task.within < INF
            limit = min(survey.size * _GROWTH, STATE_LIMIT) if hopeful else STATE_LIMIT
