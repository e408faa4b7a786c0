"""The guard for each compiled form of a counting question."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import cycle
from random import Random

from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.question import CompiledQuestion
from verifier.compile.counting.residuals import Residual, below
from verifier.compile.counting.summands import Polynomial
from verifier.compile.counting.sweep import Sweep, SweepPlan
from verifier.compile.terms import cone
from verifier.kernel.counting.meanings import residual_values
from verifier.kernel.counting.states import value_or_failure
from verifier.kernel.sampling import any_state, disagreement, sample_size
from verifier.kernel.valuation import NotComparable, Valuation
from verifier.language.domains import row_near
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.tallies import Valueless

_PARTS = 1_200  # states times the parts of a form, beyond which fewer states are taken


class CountingGuard:
    """Making one holds the terms. `named` are states of the space that the evidence names."""

    def __init__(self, compiled: CompiledQuestion, named: Sequence[State] = ()) -> None:
        self._compiled, question = compiled, compiled.question
        roots = [compiled.fails, compiled.given, compiled.value]
        terms = cone(roots)
        size = sample_size(_PARTS, len(terms) + len(compiled.rules.slots))
        sample = _sample(question, named, size)
        self.values = {state: value_or_failure(question, state) for state in sample}
        for state, expected in self.values.items():
            # Behind a false condition, a term may meet a limit that the evaluator never does.
            with suppress(NotComparable, Unsupported):
                self._require(self._by_terms(state, expected) == expected, "terms", state)

    def _by_terms(self, state: State, expected: Value) -> Value:
        compiled, is_excluded = self._compiled, expected is Valueless.EXCLUDED
        valuation = Valuation(compiled.rules.assignment(state), Random(0), is_wary=is_excluded)
        if valuation.of(compiled.fails):
            return Valueless.FAILS
        return valuation.of(compiled.value) if valuation.of(compiled.given) else Valueless.EXCLUDED

    def hold_residual(self, dealt: DealtQuestion) -> None:
        parts = below(dealt.root)
        for state, expected in self.values.items():
            found = residual_values(parts, dealt.held(state))[dealt.root]
            self._require(found == expected, "residuals", state)

    def hold_fillings(self, dealt: DealtQuestion, plan: SweepPlan) -> None:
        """Filling slots a few at a time, as a sweep does, simplifies the residual at each step."""
        zones = [*plan.rows, *plan.zones, list(dealt.deal_of)]
        for state in self._states(len(below(dealt.root)) * len(zones)):
            held, residual = dealt.held(state), dealt.root
            for zone in zones:
                residual = dealt.filling(*((slot, held[slot]) for slot in zone))[residual]
            self._require(residual.data == self.values[state], "simplifications", state)

    def hold_cells(self, dealt: DealtQuestion, root: Residual, sweep: Sweep) -> None:
        """The sweep's rewriting of a root into cells has the value of that root."""
        if not sweep.plan.zones:
            return
        plan, rewritten = sweep.plan, sweep.start[0]
        parts = below(root, rewritten)
        for state in self._states(len(parts)):
            held = dealt.held(state)
            for z, zone in enumerate(plan.zones):
                counts = Counter(held[slot] for slot in zone)
                for c, column in enumerate(plan.columns):
                    if column.deal == dealt.deal_of[zone[0]]:
                        held[sweep.cells.variable(z, c)] = sum(counts[x] for x in column.items)
            found = residual_values(parts, held)
            self._require(found[rewritten] == found[root], "cells", state)

    def hold_polynomial(self, dealt: DealtQuestion, polynomial: Polynomial) -> None:
        factors = {term: dealt.translation.of(term) for terms in polynomial for term in terms}
        parts = below(*factors.values())
        for state in self._states(len(parts) + len(polynomial)):
            if not isinstance(expected := self.values[state], Valueless):
                found = residual_values(parts, dealt.held(state))
                total = sum(
                    weight * math.prod(found[factors[term]] for term in terms)
                    for terms, weight in polynomial.items()
                )
                self._require(total == expected, "summands", state)

    def hold_tally(self, tally: Container[Value]) -> None:
        for state, expected in self.values.items():
            self._require(expected in tally, "counts", state)

    def _states(self, parts: int) -> list[State]:
        return list(self.values)[: sample_size(_PARTS, parts)]

    def _require(self, agrees: bool, form: str, state: State) -> None:
        if not agrees:
            raise disagreement(form, self._compiled.question.instance, state)


def _sample(question: Question, named: Sequence[State], size: int) -> list[State]:
    """Named states, their neighbours and random ones, by turns, so that any first few are fair."""
    rng, domains = Random(str(question)), question.instance.start_domains
    chosen, sample = cycle(rng.sample(named, min(size, len(named)))), list[State]()
    while len(sample) < size:
        if named:
            state = next(chosen)
            sample += [state, row_near(state, domains, rng)]
        sample.append(any_state(domains, rng))
    return list(dict.fromkeys(sample))
