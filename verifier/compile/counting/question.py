"""A counting question as three terms: `fails`, `given` and `value`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from verifier.compile.graph import TermGraph
from verifier.compile.lifted.total import operation_of
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import kind_of, never
from verifier.compile.terms import Condition, Scalar, Term
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import Domain, Value
from verifier.model.tallies import lists_events


class CompiledQuestion:
    """On every state, `fails` holds just if the evaluator fails. Otherwise `given` says whether
    the state meets `rules.given` and `given=`, and if so `value` is the value or the event.

    The same question always gives the same terms, so long as nothing else is built first.
    """

    def __init__(
        self, question: Question, graph: TermGraph, domains: Sequence[Domain] = ()
    ) -> None:
        instance, arguments = question.instance, question.arguments
        self.question = question
        self.rules = rules = CompiledRules(instance, domains or instance.start_domains, graph)
        self.graph = graph
        self._reshape()
        rules.algebra.fixed = lambda count: reduce(lambda x, s: s.fixed(x), rules.shapes, count)
        given, fails = rules.condition("given", default=True)
        value: Scalar = True
        for role in ("given", "event", "value"):
            if role in arguments and not never(given):
                result, failure = rules.formula(arguments[role], as_condition=role != "value")
                fails = graph.any([fails, graph.all([given, failure])])
                if role == "given":
                    given = graph.all([given, result])
                else:
                    value = rules.algebra.pack(result)
        self.fails: Condition = fails
        self.given: Condition = given
        self.value: Scalar = value

    def _reshape(self) -> None:
        """A subclass may give the variables other shapes here, before anything is unrolled."""

    @property
    def is_a_number(self) -> bool:
        """Whether the value always is. A wide quotient neither lists its values nor has bounds."""
        is_a_quotient = isinstance(self.value, Term) and operation_of(self.value) == "/"
        return is_a_quotient or kind_of(self.value) == "number"

    @property
    def sign(self) -> int:
        """1 if only the least value matters, -1 if only the greatest, and else 0."""
        return {"minimum": 1, "maximum": -1}.get(self.question.name, 0)

    def beats(self, number: Value) -> Condition:
        """For `minimum` and `maximum`: whether the value is better than this one."""
        if not (self.is_a_number and kind_of(number) == "number"):
            raise Unsupported("only numbers can be optimised by a solver")
        symbol = "<" if self.question.name == "minimum" else ">"
        return self.rules.algebra.holds(symbol, self.value, number)

    def listed(self) -> Condition:
        """The condition on the states that a list must hold, to answer the question."""
        return self.value if lists_events(self.question) else True
