"""Finds the arguments that a question needs, and runs the kernel's own code with a prover."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from random import Random

from verifier.engines import tuning
from verifier.engines.engine import Effort, Solution
from verifier.engines.regions import trouble
from verifier.engines.regions.cases import Case, Cases, nth
from verifier.engines.regions.refuting import Refuter
from verifier.kernel import regions
from verifier.kernel.proofs.regions import Cover, FailingCase, FlawedCase, Guess, Refutation
from verifier.kernel.regions.evaluation import OpenRecursive
from verifier.kernel.regions.polynomials import Fact
from verifier.kernel.regions.reasoning import Offer, Unargued, is_answered, is_given
from verifier.kernel.regions.region import Flaw, OutOfReach, Region, Stuck
from verifier.language.domains import Rows
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.questions import ForEvery, Question
from verifier.language.values import Domain, Value, order
from verifier.model import tallies
from verifier.model.arguments.conclusions import routes

_METHOD = "regions"
_FAR_CASES = tuple(4**i for i in range(6))


class Attempts:
    """It offers an argument when a run asks for one, and withdraws it if it does not hold up."""

    def __init__(self, question: Question, effort: Effort, cases: Cases | None = None) -> None:
        self._question, self._effort, self._cases = question, effort, cases
        self.offers: dict[Offer, Guess | None] = {}
        if isinstance(question, ForEvery) and not question.lists:  # a recursion is too deep
            self.offers = dict.fromkeys(map(Offer, question.instance.puzzle.recurrences))
        self.refuter = Refuter(effort)
        self._is_hasty = True
        self.setbacks: list[str] = []
        self.breaking: list[Case] = []  # cases in which an argument broke
        self._untried: dict[Hashable, Iterator[tuple[Offer, Guess | None]]] = {}

    def solution(self, witness: State | None = None) -> Solution:
        """Raises Stuck."""
        while True:
            self.refuter = Refuter(self._effort)
            try:
                regions.answer(self._question, list(self.offers), self._reply, witness)
                break
            except Stuck as stuck:
                if not self._change_offers(stuck):
                    raise
        own = tuple(
            (x.argument.name, x.conclusion) for x, guess in self.offers.items() if not guess
        )
        replies = tuple(self.refuter.replies)
        cover = Cover(replies, own, tuple(filter(None, self.offers.values())), witness)
        return Solution(cover, {"method": _METHOD, "refutations": sum(map(bool, replies))})

    def _reply(self, region: Region, facts: Sequence[Fact], is_last: bool) -> Refutation | None:
        """A recursion that was unfolded to the limit leaves a region that is dear to search, and
        seldom empty. So that waits until the arguments for it have been tried."""
        need = sys.exception()
        may_wait = isinstance(need, Unargued) and isinstance(need.wanted, OpenRecursive)
        return self.refuter(region, facts, is_last and not (may_wait and self._is_hasty))

    def _change_offers(self, stuck: Stuck) -> bool:
        if isinstance(need := stuck.trouble, Unargued):
            untried = self._untried.setdefault(need.place, self._candidates(need.wanted))
            found = next((x for x in untried if x[0] not in self.offers), None)
            self.offers.update([found] if found else [])
            if not found and self._is_hasty and isinstance(need.wanted, OpenRecursive):
                self._is_hasty = False
                return True
            return bool(found)
        if not stuck.region.subject:
            return False
        _, argument, wanted = stuck.region.subject
        broken = [
            x for x in self.offers if x.argument is argument and x.conclusion in ("", wanted.name)
        ]
        if broken and (not self.setbacks or not self.offers[broken[0]]):
            self.setbacks.append(trouble.in_words(stuck, self.refuter.suspect))
        self.breaking += self.inside(stuck)[: tuning.CONFIRMED_SUSPECTS]
        for offer in broken:
            del self.offers[offer]
        return bool(broken)

    def inside(self, stuck: Stuck) -> list[Case]:
        """Some cases of the claim that lie in the region."""
        names = self._cases.names if self._cases else []
        is_telling = not isinstance(stuck.trouble, OutOfReach)
        chosen = trouble.choices(stuck.region, self.refuter.suspect) if names and is_telling else ()
        return sorted(
            {tuple(x[name] for name in names) for x in chosen if x.keys() >= {*names}}, key=order
        )

    def _candidates(self, wanted: Question | OpenRecursive) -> Iterator[tuple[Offer, Guess | None]]:
        puzzle = self._question.instance.puzzle
        for valuing in puzzle.valuings.values():
            if (
                is_answered(wanted, valuing)
                if isinstance(wanted, Question)
                else is_given(wanted, valuing)
            ):
                yield Offer(valuing), None
        for route in routes(wanted) if isinstance(wanted, Question) else ():
            for conclusion, arguments in route.needs:
                yield from ((Offer(argument, conclusion.name), None) for argument in arguments)
        is_a_walk = self._question.instance.is_boundless and not isinstance(
            self._question, ForEvery
        )
        if not (self._cases or is_a_walk):
            return  # the engines for finite puzzles do better than to guess
        from verifier.engines.regions import guessing

        if isinstance(wanted, Question):
            guesses = guessing.for_a_question(wanted, self._cases, self._effort)
        else:
            guesses = guessing.for_a_function(wanted, self._effort)
            if isinstance(self._question, ForEvery):
                guesses = chain(guesses, guessing.from_the_claim(wanted, self._question.that))
        yield from ((Offer(regions.guessed(puzzle, guess)), guess) for guess in guesses)

    def reason(self, stuck: Stuck) -> str:
        if isinstance(need := stuck.trouble, Unargued):
            missing = f"no argument was given or guessed for `{need.place and need.place.text}`"
            return "; ".join(self.setbacks) or missing
        return trouble.in_words(stuck, self.refuter.suspect)


def for_every(claim: Question, effort: Effort) -> Solution:
    assert isinstance(claim, ForEvery)
    cases = Cases(claim, effort)

    def refuted(case: Case) -> Solution:
        return Solution(FailingCase(case), {"method": "a failing case"})

    small = cases.small_first()
    for case in islice(small, tuning.FIRST_CASES if claim.lists else 0):
        if cases.holds(case) is False:
            return refuted(case)
    attempts = Attempts(claim, effort, cases)
    try:
        return attempts.solution()
    except Stuck as stuck:
        reason = attempts.reason(stuck)
        if not claim.lists:
            raise Unsupported(reason) from None
        attempts.breaking += attempts.inside(stuck)[: tuning.CONFIRMED_SUSPECTS]
        for case in islice(_suspects(cases, attempts, stuck), tuning.CONFIRMED_SUSPECTS):
            holds = cases.holds(case)
            if not (regions.holds_at(claim, case, claim.oracle) if holds is None else holds):
                return refuted(case)
    cases.held[tuning.FIRST_CASES :] = []  # the suspects are out of order
    for case in cases.affordable(small):
        effort.reached = f"{reason}; {trouble.held_in_words(cases.names, cases.held)}"
        if (holds := cases.holds(case)) is False:
            return refuted(case)
        if holds is None:
            break
    reason += f"; {trouble.held_in_words(cases.names, cases.held)}"
    for case in cases.affordable(iter(dict.fromkeys(attempts.breaking))):
        if cases.holds(case) is False:
            return refuted(case)
    raise Unsupported(reason)


def _suspects(cases: Cases, attempts: Attempts, stuck: Stuck) -> Iterator[Case]:
    """Cases that fail if the arguments are right."""
    offers = list(attempts.offers)
    inside = attempts.inside(stuck)
    if stuck.region.subject or not isinstance(stuck.trouble, Flaw):
        return
    if not offers and cases.claim.that.asks:  # no formula is at hand
        yield from inside[:1]
        return
    small = cases.affordable(cases.small_first())
    yield from (case for case in small if cases.seems_to_fail(case, offers))
    for case in chain(inside, islice(cases.far_apart(_FAR_CASES), tuning.TRIED_POINTS)):
        if cases.seems_to_fail(case, offers):
            yield cases.shrunk(case, offers)


def one_question(question: Question, effort: Effort) -> Solution:
    attempts = Attempts(question, effort)
    try:
        return attempts.solution()
    except Stuck as stuck:
        suspect = attempts.refuter.suspect
        if question.name == "valid" and (found := trouble.concrete_flaw(stuck, suspect)):
            return Solution(FlawedCase(tuple(found[1].items())), {"method": _METHOD})
        if question.kind == "counting":
            variables = question.instance.variables
            chosen = (x for x in trouble.choices(stuck.region, suspect) if x.keys() >= {*variables})
            inside = (tuple(x[name] for name in variables) for x in chosen)
            for state in chain(inside, _scattered(question)):
                value = tallies.value_at(question, state)  # which may be an error, as it should
                if question.name == "possible" and value is True:
                    with suppress(Stuck):
                        return attempts.solution(witness=state)
                    break
        raise Unsupported(attempts.reason(stuck)) from None


def _scattered(question: Question) -> Iterator[State]:
    random = Random(0)

    def member(domain: Domain) -> Value:
        if isinstance(domain, Rows):
            return domain.member(member(domain.element) for _ in range(domain.length))
        return nth(domain, random.randrange(200)) if domain.is_endless else domain.sampled(random)

    for _ in range(tuning.NEARBY_POINTS if question.name == "possible" else 0):
        yield tuple(map(member, question.instance.start_domains))
