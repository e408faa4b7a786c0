"""Single cases of a claim that has endlessly many: the small ones first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import count, islice, takewhile
from typing import TypeAlias

from verifier.engines import tuning
from verifier.engines.engine import SECOND, Effort, OutOfEffort
from verifier.engines.offers import answer_within
from verifier.kernel.evidence import Rejected
from verifier.kernel.judge import values_of
from verifier.kernel.regions import holds_at
from verifier.kernel.regions.reasoning import Offer, Reasoner, Unargued
from verifier.kernel.regions.region import Excused, Flaw, Point
from verifier.language.domains import Rows
from verifier.language.endless import Integers, Reals
from verifier.language.errors import OverLimit, PlacedError, PuzzleError, Unsupported
from verifier.language.instance import Instance
from verifier.language.intervals import Undecided
from verifier.language.questions import ForEvery, Question, oracle_of
from verifier.language.values import INF, Between, Domain, Value, exact, show_bindings

Case: TypeAlias = tuple[Value, ...]  # a value from each of the claim's lists


@cache
def _simple_fraction(place: int) -> Fraction:
    """Between 0 and 1, by their denominators."""
    every = (
        Fraction(p, q) for q in count(2) for p in range(1, q) if Fraction(p, q).denominator == q
    )
    return next(islice(every, place, None))


def nth(domain: Domain, place: int) -> Value:
    """Its members in an order that begins with the simplest. None if there are not so many."""
    if isinstance(domain, Integers):
        if domain.low != -INF:
            return domain.low + domain.step * place
        return (
            domain.high - 1 - place
            if domain.high != INF
            else (place + 1) // 2 * (-1) ** (place + 1)
        )
    if isinstance(domain, Reals):
        part, low, high = _simple_fraction(place), domain.low, domain.high
        if float not in (type(low), type(high)):
            return exact(low + part * (high - low))
        if (low, high) == (-INF, INF):
            return place and nth(Reals(0, INF), (place - 1) // 2) * (-1) ** (place + 1)
        return exact(low + part / (1 - part) if high == INF else high - part / (1 - part))
    if isinstance(domain, Rows) and domain.is_endless:
        spread = (place * (i + 1) // domain.length for i in range(domain.length))
        return domain.member(nth(domain.element, i) for i in spread)
    return next(islice(domain.unweighted(), place, None), None)


class _Trusting(Point):
    """It takes each argument at its word."""

    def choose(self, count: int) -> int:
        return 1


class Cases:
    """Nothing here is evidence. The kernel asks its own questions about a case that fails."""

    def __init__(self, claim: ForEvery, effort: Effort) -> None:
        self._own = Instance(claim.instance.puzzle, claim.instance.params)  # and all its family
        self.claim = ForEvery(self._own, claim.lists, claim.that, oracle_of(self._solved))
        self.names, self._effort = list(dict(claim.lists)), effort
        self.held: list[Case] = []
        self.asked: list[Question] = []

    def instance(self, case: Case) -> Instance:
        return self._own.at(dict(zip(self.names, case)))

    def small_first(self) -> Iterator[Case]:
        for farthest in count():
            yield from self._within(range(farthest + 1), (), is_new=False)

    def far_apart(self, places: Sequence[int]) -> Iterator[Case]:
        for end in range(len(places)):
            yield from self._within(places[: end + 1], (), is_new=False)

    def _within(self, places: Sequence[int], case: Case, is_new: bool) -> Iterator[Case]:
        """Those that take the last of the places in some list."""
        if len(case) == len(self.names):
            yield case
            return
        domain = values_of(self.instance(case), self.claim.lists[len(case)][1], self.claim.oracle)
        for place in places if is_new or len(case) + 1 < len(self.names) else places[-1:]:
            if (value := nth(domain, place)) is not None:
                yield from self._within(places, (*case, value), is_new or place == places[-1])

    def _solved(self, question: Question) -> Value:
        self.asked.append(question)
        trial = Effort(tuning.SMALL_CASE_TRIAL)
        try:
            value = answer_within(question, trial)
        except OutOfEffort:
            raise Undecided(f"{question} is not soon settled") from None
        finally:
            self._effort.spend(trial.spent)
        if isinstance(value, Between):
            raise Undecided(f"{question} is known only by bounds")
        return value

    def _pay_for(self, case: Case) -> None:
        size = sum(abs(value) for value in case if isinstance(value, int))
        self._effort.spend(tuning.SMALL_CASE + min(tuning.CASE_SIZE * size, SECOND // 50))

    def affordable(self, cases: Iterator[Case]) -> Iterator[Case]:
        limit = self._effort.spent + tuning.SEARCH_FOR_A_CASE
        return takewhile(lambda _: self._effort.spent < limit, cases)

    def holds(self, case: Case) -> bool | None:
        """By the engines for finite puzzles. None if they cannot soon tell."""
        self._pay_for(case)
        try:
            holds = holds_at(self.claim, case, self.claim.oracle)
        except (Unsupported, OverLimit):
            return None
        except PuzzleError as error:
            error.context = "; ".join(filter(None, [error.context, f"at {self.written(case)}"]))
            raise
        self.held += [case] if holds else []
        return holds

    def seems_to_fail(self, case: Case, offers: Sequence[Offer]) -> bool:
        """By the arguments' formulas, which are quick at any size."""

        def answer(question: Question) -> Value:
            reasoner = Reasoner(_Trusting({}), offers, None)
            with suppress(Unargued):
                if question.kind != "counting":
                    return reasoner.answer(reasoner.adopted(question))
            return self._solved(question)

        self._pay_for(case)
        try:
            return not holds_at(self.claim, case, oracle_of(answer))
        except (Unsupported, OverLimit, Rejected, Flaw, Excused):
            return False
        except PlacedError:
            return True

    def shrunk(self, case: Case, offers: Sequence[Offer]) -> Case:
        """Each whole number in turn is brought nearer to 0, by ever smaller steps."""
        for place in [*range(len(case))] * 2:
            step = case[place] if type(case[place]) is int else 0
            while step:
                nearer = (*case[:place], case[place] - step, *case[place + 1 :])
                if abs(step) <= abs(case[place]) and self.seems_to_fail(nearer, offers):
                    case = nearer
                step = int(Fraction(step, 2))
        return case

    def written(self, case: Case) -> str:
        return show_bindings(self.names, case)


def small_questions(claim: ForEvery) -> list[Question]:
    """What the claim asks in its first cases."""
    cases = Cases(claim, Effort())
    for case in islice(cases.small_first(), tuning.WATCHED_CASES):
        cases.holds(case)
    return cases.asked
