"""One problem of an argument: to find a state in which some premises hold, and some suspect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from verifier.compile.arguments.cancelling import cancelled
from verifier.compile.arguments.transitions import Suspect, Transition
from verifier.compile.constraints.problem import Problem
from verifier.compile.rules import CompiledRules
from verifier.compile.terms import Condition, Scalar, Term, cone
from verifier.language.values import Value


class InductionQuery:
    """The state lies in the domains of `rules`. `transitions` are those behind the suspects.
    `later` gives a slot's variable in the next state, if it has one, and `sums` the sum that each
    other new variable stands for."""

    def __init__(
        self,
        rules: CompiledRules,
        player: int,
        premises: Sequence[Condition],
        suspects: Sequence[Suspect],
        transitions: Sequence[Transition] = (),
        later: Mapping[Term, Term] | None = None,
    ) -> None:
        graph = rules.graph
        self.rules, self.player, self.suspects = rules, player, suspects
        self.transitions, self.later = transitions, later or {}
        valid = [shape.valid() for shape in rules.shapes]
        self.premise = graph.all([*valid, *premises])
        self.suspected = graph.any(suspect.condition for suspect in suspects)
        conditions, self.sums = cancelled(graph, [self.premise], [self.premise, self.suspected])
        self.shortened = conditions[1]  # `suspected`, in terms of the new variables
        definitions = [graph.equal(graph.sum([(1, s), (-1, x)]), 0) for x, s in self.sums.items()]
        read = cone([*rules.slots, self.premise, self.suspected, *self.sums])
        self.variables = [term for term in read if term.op == "var"]
        self.problem = Problem(graph, self.variables, [*valid, *conditions, *definitions])


def completed(assignment: Mapping[Term, Value], terms: Sequence[Scalar]) -> dict[Term, Value]:
    """With some value for each other variable of the terms."""
    variables = (x for x in cone(terms) if x.op == "var")
    return {x: (x.values or x.bounds or ())[0] for x in variables} | dict(assignment)
