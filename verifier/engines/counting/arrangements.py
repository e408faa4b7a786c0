"""Finds states with a solver, and has SAT refute that there is another, or a better one."""

from __future__ import annotations

import math
from collections import Counter

from verifier.compile.counting.question import Clauses, none_better, none_unlisted
from verifier.compile.counting.shared import dealt_of
from verifier.compile.terms import Condition, Term, Unsupported, cone, evaluate
from verifier.engines import cpsat, sat
from verifier.engines.counting.linear import Linear
from verifier.engines.engine import Effort, Solution, Unchecked
from verifier.kernel.proofs.counting import AllSolutions, BestState, Evidence, Witness
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.tallies import space

LIST_LIMIT = 20_000
_STATE_COST = 300
_EXTREMES = {"minimum": 1, "maximum": -1}


def by_sat(question: Question, effort: Effort) -> Solution:
    return _Sat(question, effort).solve()


def by_cpsat(question: Question, effort: Effort) -> Solution:
    return _CpSat(question, effort).solve()


class _Search:
    """Each of the three searches may stop at a state in which an expression fails."""

    def __init__(self, question: Question, effort: Effort) -> None:
        if question.name != "possible" and question.name not in _EXTREMES:
            _require_few_lookalikes(question)
        self.question, self.effort = question, effort
        self.compiled = compiled = dealt_of(question).compiled
        terms = cone([compiled.fails, compiled.given, compiled.value])
        slots = [x for x in compiled.rules.slots if isinstance(x, Term)]
        inputs = [*slots, *(x for term in terms for x in term.args)]
        effort.spend(sum(10 + len(x.values or ()) for x in inputs))
        self.model: dict[str, int | str] = {}

    def one(self, condition: Condition) -> State | None:
        raise NotImplementedError

    def best(self) -> State | None:
        raise NotImplementedError

    def every(self, condition: Condition) -> list[State]:
        raise NotImplementedError

    def solve(self) -> Solution:
        return Solution(self._evidence(), self.model)

    def _evidence(self) -> Evidence:
        compiled, name = self.compiled, self.question.name
        if compiled.fails is not False and (state := self.one(compiled.fails)) is not None:
            return Witness(state)
        if name in _EXTREMES:
            if (state := self.best()) is None:
                return self._complete([])
            self.effort.progress(Witness(state))
            value = self.value(state)
            try:
                return BestState(state, self._refute(none_better(self.question, value)))
            except Unsupported:
                raise Unchecked(value) from None
        wanted = compiled.graph.all([compiled.given, compiled.listed()])
        if name == "possible" and (state := self.one(wanted)) is not None:
            return Witness(state)
        states = [] if name == "possible" else self.every(wanted)
        if not states and (state := self.one(compiled.given)) is not None:
            states = [state]  # it counts for nothing, but shows that the givens can be met
        return self._complete(states)

    def value(self, state: State) -> Value:
        return evaluate([self.compiled.value], self.compiled.rules.assignment(state))[0]

    def _complete(self, states: list[State]) -> Evidence:
        proof = self._refute(none_unlisted(self.question, states))
        return AllSolutions(tuple(states), proof)

    def _refute(self, clauses: Clauses) -> str:
        proof = sat.decide(clauses.cnf, self.effort)
        if not isinstance(proof, str):
            raise Unsupported("the solver overlooked a state")
        self.model |= {"clauses": len(clauses.cnf.clauses)}
        return proof


class _Sat(_Search):
    def _clauses(self, condition: Condition) -> Clauses:
        clauses = Clauses(self.compiled, condition)
        self.model = self.model or sat.describe(clauses.cnf)
        return clauses

    def one(self, condition: Condition) -> State | None:
        clauses = self._clauses(condition)
        with sat.Sat(clauses.cnf, self.effort, with_proof=False) as solver:
            if (model := solver.solve()) is None:
                return None
            solver.exhibit()
            return clauses.state(model)

    def best(self) -> State | None:
        clauses, state = self._clauses(self.compiled.given), None
        with sat.Sat(clauses.cnf, self.effort, with_proof=False) as solver:
            while (model := solver.solve()) is not None:
                state = clauses.state(model)
                clauses.require(self.compiled.beats(self.value(state)))
                self.effort.progress(Witness(state))
                self.effort.spend(_STATE_COST)
        return state

    def every(self, condition: Condition) -> list[State]:
        clauses, states = self._clauses(condition), []
        with sat.Sat(clauses.cnf, self.effort, with_proof=False) as solver:
            while (model := solver.solve()) is not None:
                states.append(clauses.state(model))
                clauses.exclude(states[-1])
                self.effort.spend(_STATE_COST)
                if len(states) > LIST_LIMIT:
                    raise _too_many()
        return states


class _CpSat(_Search):
    def _linear(self, condition: Condition) -> Linear:
        linear = Linear(self.compiled, condition)
        self.model = max(self.model, linear.model.describe(), key=lambda m: m.get("variables", 0))
        return linear

    def _solved(self, linear: Linear) -> State | None:
        values = cpsat.solve(linear.model, self.effort)
        return None if values is None else linear.state([values[v] for v in linear.shown])

    def one(self, condition: Condition) -> State | None:
        return self._solved(self._linear(condition))

    def best(self) -> State | None:
        self.compiled.beats(0)  # refuses values that are not numbers
        linear = self._linear(self.compiled.given)
        linear.optimise(self.compiled.value, _EXTREMES[self.question.name])
        return self._solved(linear)

    def every(self, condition: Condition) -> list[State]:
        linear = self._linear(condition)
        found = cpsat.solutions(linear.model, linear.shown, LIST_LIMIT, self.effort)
        self.effort.spend(_STATE_COST * len(found))
        return list(map(linear.state, found))


def _too_many() -> Unsupported:
    return Unsupported(f"there are more than {LIST_LIMIT:,} solutions to list")


def _require_few_lookalikes(question: Question) -> None:
    """Refuses at once if every state is a solution, or any one has too many like it."""
    dealt, lookalikes = dealt_of(question), 1
    if dealt.compiled.given is dealt.compiled.listed() is True and space(question) > LIST_LIMIT:
        raise _too_many()
    for d, deal in enumerate(dealt.deals):
        if deal.replace:
            unmentioned = sum(not dealt.root.variables >> slot & 1 for slot in deal.slots)
            lookalikes *= len(deal.items) ** unmentioned
        elif len(deal.slots) == sum(deal.copies) and deal.repeats == 1:
            sizes = Counter(dealt.leaders(d, dealt.root)).values()
            lookalikes *= math.prod(map(math.factorial, sizes))
    if lookalikes > LIST_LIMIT:
        raise _too_many()
