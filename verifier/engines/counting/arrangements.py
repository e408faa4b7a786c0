"""Finds states with a solver, and has SAT refute that there is another, or a better one."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from verifier.compile.constraints.problem import Problem
from verifier.compile.counting.problems import Sought
from verifier.compile.symbolic import never
from verifier.compile.terms import ARITHMETIC, Scalar, Term, cone
from verifier.engines import cpsat, tuning
from verifier.engines.constraints import LIST_LIMIT, SatSearch, require_few
from verifier.engines.counting.board import Blackboard, Superseded
from verifier.engines.engine import Description, Effort, Solution, Unchecked
from verifier.engines.linear import Linear
from verifier.engines.optimising import Approach, Extreme
from verifier.kernel.proofs.counting import AllSolutions, BestState, Witness
from verifier.language.domains import Permutations
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value, brief
from verifier.model.tallies import value_at

Ask = Callable[[Sought], Problem]
_EXTREMES = {"minimum": 1, "maximum": -1}


def by_sat(
    question: Question, effort: Effort, board: Blackboard | None = None, ascending: bool = False
) -> Solution:
    board = board or Blackboard()
    board.sat_is_running = True
    try:
        return _BySat(question, effort, board, ascending).solve()
    finally:
        board.sat_is_running = False


def by_cpsat(question: Question, effort: Effort, board: Blackboard | None = None) -> Solution:
    if board and board.sat_is_running and not board.has_sums:
        raise Unsupported("there is no arithmetic, in which it might beat sat")
    return _ByCpSat(question, effort, board or Blackboard()).solve()


class _BySat:
    def __init__(
        self, question: Question, effort: Effort, board: Blackboard, ascending: bool = False
    ) -> None:
        if question.name != "possible" and question.name not in _EXTREMES:
            _require_few_reorderings(question)
        self.question, self.effort, self.board = question, effort, board
        self._ascending = ascending
        self._symmetric = True  # until one bound on the value has been seen to leave no symmetry
        self.model: Description = {}
        self.sought, self._is_fresh = self._compiled(), True

    def solve(self) -> Solution:
        no_failure = self._failure()
        if isinstance(no_failure, Witness):
            return Solution(no_failure, self.model)
        evidence = self._extreme() if self.question.name in _EXTREMES else self._list()
        if not isinstance(evidence, Witness):
            evidence = replace(evidence, ascending=self._ascending, no_failure=no_failure)
        return Solution(evidence, self.model)

    def _compiled(self) -> Sought:
        sought = Sought(self.question, ascending=self._ascending)
        terms = cone([sought.fails, sought.given, sought.value])
        self.board.terms = len(terms)
        self.board.has_sums = any(term.op == "sum" or term.op in ARITHMETIC for term in terms)
        self.board.nothing_merges = _nothing_merges(sought.rules.slots, terms)
        self.effort.spend(tuning.COMPILED_TERM * len(terms))
        return sought

    def _problem(self, ask: Ask) -> Problem:
        """Of a fresh compilation, as the kernel's will be. That is `sought` from now on."""
        if not self._is_fresh:
            self.sought = self._compiled()
        self._is_fresh = False
        return ask(self.sought)

    def _failure(self) -> Witness | str:
        """A state in which an expression fails, or else any proof that none does."""
        if never(self.sought.fails):
            return ""
        with SatSearch(self._problem(Sought.failing), self.effort, symmetric=False) as search:
            solution = search.one()
            return search.refutation() if solution is None else Witness(self.sought.state(solution))

    def _note(self, search: SatSearch) -> None:
        self.model = search.describe() | self.model

    # Lists

    def _list(self) -> Witness | AllSolutions:
        if self.question.name == "possible":
            found = self._one(Sought.to_be_listed)
        else:
            found = self._every(self._problem(Sought.to_be_listed))
        if isinstance(found, Witness) or found.states or self.sought.listed() is True:
            return found
        # One state that counts for nothing shows that the givens can be met.
        if self.sought.given is True:
            first = tuple(next(iter(domain)) for domain in self.question.instance.start_domains)
            return replace(found, states=(first,))
        with self.effort.unexhibited():
            some = self._one(Sought.meeting_the_givens)
        return replace(found, states=(some.state,)) if isinstance(some, Witness) else some

    def _one(self, ask: Ask) -> Witness | AllSolutions:
        """A solution, or else the empty list of them."""
        with SatSearch(self._problem(ask), self.effort) as search:
            solution = search.one()
            self.model = self.model or search.describe()
            if solution is None:
                return AllSolutions((), search.refutation(), symmetries=search.symmetries)
            search.exhibit()
            return Witness(self.sought.state(solution))

    def _every(self, problem: Problem) -> AllSolutions:
        with SatSearch(problem, self.effort) as search:
            return self._completed(search)

    def _completed(self, search: SatSearch) -> AllSolutions:
        states = tuple(map(self.sought.state, search.every()))
        self._note(search)
        return AllSolutions(states, search.refutation(), symmetries=search.symmetries)

    # Extremes

    def _extreme(self) -> AllSolutions | BestState:
        whole = self._problem(Sought.meeting_the_givens)
        heuristic = self.sought  # later compilations are kept for proofs
        heuristic.beats(0)  # refuses values that are not numbers

        def beating(value: Value) -> Problem | None:
            return None if self.board.seems_optimal else heuristic.better_than(value)

        approach = Approach(self._objective(), whole, beating, self.effort)

        def look_again(current: Problem) -> None:
            if solution := approach.second_look(current):
                self._offer(heuristic.state(solution))

        if solution := approach.first_look(whole):
            self._offer(heuristic.state(solution))
        return self._proved_best(look_again)

    def _objective(self) -> Extreme:
        return Extreme(self.sought.value, _EXTREMES[self.question.name], self.sought.beats)

    def _offer(self, state: State) -> None:
        value = value_at(self.question, state)
        if self.board.offer(state, _EXTREMES[self.question.name] * value):
            self.effort.progress(Witness(state))
            self.effort.reached = f"the best value so far is {brief(value)}"

    def _proved_best(self, meanwhile: Callable[[Problem], None]) -> AllSolutions | BestState:
        while True:
            with suppress(Superseded):
                return self._none_beats(self.board.best, meanwhile)

    def _none_beats(
        self, best: State | None, meanwhile: Callable[[Problem], None]
    ) -> AllSolutions | BestState:
        """The refutation is tried inside the best value so far, where the clauses are fewer."""
        problem = self._problem(_beating(None if best is None else value_at(self.question, best)))

        def watch() -> None:
            meanwhile(problem)
            if self.board.best is not best:
                raise Superseded

        with SatSearch(problem, self.effort, watch, self._symmetric) as search:
            if (solution := search.one()) is not None:
                self._symmetric &= best is None or not search.is_rigid
                self._offer(self.sought.state(self._objective().improved(search, solution)))
                raise Superseded
            self._note(search)
            if best is None:
                return AllSolutions((), search.refutation(), symmetries=search.symmetries)
            return BestState(best, search.refutation(), symmetries=search.symmetries)


def _nothing_merges(slots: Sequence[Scalar], terms: Sequence[Term]) -> bool:
    pairs = {term.args for term in terms if term.op == "sum" and len(term.args) == 2}
    return len(slots) > tuning.FEW_SLOTS and all(
        (slot, slots[-1]) in pairs for slot in slots[:-1] if isinstance(slot, Term)
    )


def _require_few_reorderings(question: Question) -> None:
    """Refuses at once if a whole deck is shuffled, and few of its cards are told apart."""
    decks = (d for d in question.instance.start_domains if isinstance(d, Permutations))
    if any(deck.length == len(deck.pool) > tuning.SMALL_DECK for deck in decks):
        from verifier.engines.counting.shared import dealt_of

        dealt = dealt_of(question)
        for d, deal in enumerate(dealt.deals):
            if not deal.replace and len(deal.slots) == sum(deal.copies) and deal.repeats == 1:
                sizes = Counter(dealt.leaders(d, dealt.root)).values()
                require_few(math.prod(map(math.factorial, sizes)))


def _beating(value: Value | None) -> Ask:
    return Sought.meeting_the_givens if value is None else lambda sought: sought.better_than(value)


class _ByCpSat(_BySat):
    """CP-SAT finds the states. SAT must still prove whatever is said of all the others."""

    def _linear(self, problem: Problem) -> Linear:
        linear = Linear(problem)
        self.effort.spend(tuning.MODELLED_CONSTRAINT * len(linear.model.constraints))
        self.model = max(self.model, linear.model.describe(), key=lambda m: m.get("variables", 0))
        return linear

    def _leave_the_proof_to_a_rival(self) -> None:
        if self.board.sat_is_running:
            raise Unsupported("it has left the proof to sat")

    def _one(self, ask: Ask) -> Witness | AllSolutions:
        linear = self._linear(self._problem(ask))
        if (values := cpsat.solve(linear.model, self.effort)) is not None:
            return Witness(self.sought.state(linear.solution(values)))
        self._leave_the_proof_to_a_rival()
        return super()._one(ask)

    def _every(self, problem: Problem) -> AllSolutions:
        self._leave_the_proof_to_a_rival()  # which costs as much as the list itself
        linear = self._linear(problem)
        found = cpsat.solutions(linear.model, linear.shown, LIST_LIMIT, self.effort)
        with SatSearch(problem, self.effort) as search:
            for values in found:
                search.exclude(linear.solution(values))
            return self._completed(search)

    def _extreme(self) -> AllSolutions | BestState:
        linear = self._linear(self._problem(Sought.meeting_the_givens))
        self.sought.beats(0)  # refuses values that are not numbers
        linear.optimise(self.sought.value, _EXTREMES[self.question.name])
        for values in cpsat.improvements(linear.model, self.effort):
            self._offer(self.sought.state(linear.solution(values)))
        self.board.seems_optimal = self.board.best is not None
        self._leave_the_proof_to_a_rival()
        try:
            return self._proved_best(lambda problem: None)
        except Unsupported:
            if self.board.best is None:
                raise
            raise Unchecked(value_at(self.question, self.board.best)) from None
