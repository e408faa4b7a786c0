"""A counting question as problems, whose solutions are the states that would change its answer."""

from __future__ import annotations

from collections.abc import Mapping

from verifier.compile.constraints.problem import Problem
from verifier.compile.counting.question import CompiledQuestion
from verifier.compile.graph import TermGraph
from verifier.compile.terms import Condition, Term
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value


class Sought(CompiledQuestion):
    """Each makes one problem, since a problem's terms depend on all that was built before it."""

    def __init__(
        self, question: Question, ascending: bool = False, form: type[Problem] = Problem
    ) -> None:
        """If `ascending`, a set of so many integers has a slot for each member that it holds."""
        self.ascending, self._form = ascending, form
        super().__init__(question, TermGraph())

    def _reshape(self) -> None:
        if self.ascending:
            from verifier.compile.counting.ascending import put_in_order

            put_in_order(self.rules, self.graph)

    def failing(self) -> Problem:
        return self._problem(self.fails)

    def meeting_the_givens(self) -> Problem:
        """Like those below, it means nothing in a state that fails."""
        return self._problem(self.given)

    def better_than(self, number: Value) -> Problem:
        return self._problem(self.given, self.beats(number))

    def to_be_listed(self) -> Problem:
        return self._problem(self.given, self.listed())

    def state(self, solution: Mapping[Term, Value]) -> State:
        slots = self.rules.slots
        return self.rules.decode([solution[x] if isinstance(x, Term) else x for x in slots])

    def require_no_repeats(self) -> None:
        """A solution is met once, so it cannot stand for a state that counts more often."""
        for shape in self.rules.shapes:
            if shape.domain.has_repeats:
                raise Unsupported(f"the domain of `{shape.name}` lists an item twice")

    def _problem(self, *conditions: Condition) -> Problem:
        valid = [shape.valid() for shape in self.rules.shapes]
        return self._form(self.graph, self.rules.slots, [*valid, *conditions])
