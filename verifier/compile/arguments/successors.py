"""Terms about the state, as terms about the state after each transition.

Writing a term again for each transition is what lets a long sum cancel. A large condition with no
such sum gains nothing by it. That is written once, on new variables for the next state.
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.compile import thresholds
from verifier.compile.arguments.cancelling import may_cancel
from verifier.compile.arguments.transitions import Transition
from verifier.compile.graph import TermGraph
from verifier.compile.rewriting import substituted
from verifier.compile.terms import Condition, Scalar, Term, cone


class Successors:
    """`later` has the new variable, if any, of each slot."""

    def __init__(
        self, graph: TermGraph, roots: Sequence[Scalar], transitions: Sequence[Transition]
    ) -> None:
        self._graph, self._roots = graph, roots
        large = [
            x
            for x in _without_sums(roots)
            if _size(x) * len(transitions) > thresholds.LARGE_CONDITION
        ]
        changed = {slot for transition in transitions for slot in transition.changes}
        self.later = {
            slot: graph.variable_like(f"next {slot.data}", slot)
            for slot in cone(large)
            if slot in changed
        }
        self._once = dict(zip(large, substituted(graph, large, self.later)))

    def after(self, transition: Transition) -> tuple[Condition, list[Scalar]]:
        """That the transition is made, and the roots where it is."""
        graph, changes = self._graph, transition.changes
        ties = (graph.equal(new, changes.get(slot, slot)) for slot, new in self.later.items())
        made = graph.all([transition.guard, *ties])
        return made, substituted(graph, self._roots, changes | self._once)


def _without_sums(roots: Sequence[Scalar]) -> list[Term]:
    """The greatest conditions that have nothing to cancel."""
    terms, with_sums = cone(roots), set[Term]()
    for term in terms:
        if may_cancel(term) or not with_sums.isdisjoint(term.args):
            with_sums.add(term)
    used = {*roots, *(x for term in with_sums for x in term.args)}
    return [x for x in terms if x in used and x not in with_sums and x.op in ("and", "not")]


def _size(term: Term) -> int:
    return sum(len(part.args) for part in cone([term]))
