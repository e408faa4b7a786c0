"""The rules of a puzzle as terms over the variables of its state. `moves.py` has the moves."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.compile.graph import TermGraph
from verifier.compile.shapes import shape_of
from verifier.compile.symbolic import Symbolic, as_data
from verifier.compile.terms import Condition, Scalar, Term
from verifier.compile.unroll import Unrolled, Unroller
from verifier.compile.unroll.trace import Trace
from verifier.language.instance import Instance, State
from verifier.language.questions import Formula
from verifier.language.setting import Scope
from verifier.language.values import Domain, Value


class CompiledRules:
    """`domains` are the instance's `domains` for play, or its `start_domains` for counting."""

    def __init__(
        self, instance: Instance, domains: Sequence[Domain], graph: TermGraph | None = None
    ) -> None:
        self.instance, self.graph = instance, graph or TermGraph()
        self.trace = Trace(instance)
        self.unroller = Unroller(instance, self.graph, self.trace)
        self.algebra = self.unroller.algebra
        self.shapes = [shape_of(self.graph, n, d) for n, d in zip(instance.variables, domains)]
        self.trace.shapes = self.shapes
        self.slots = [slot for shape in self.shapes for slot in shape.slots]
        self._scopes: dict[int, Scope] = {}

    def encode(self, state: State) -> list[Value]:
        return [held for shape, value in zip(self.shapes, state) for held in shape.encode(value)]

    def decode(self, held: Sequence[Value]) -> State:
        rest = iter(held)
        return tuple([shape.decode(rest) for shape in self.shapes])

    def assignment(self, state: State) -> dict[Term, Value]:
        return {s: held for s, held in zip(self.slots, self.encode(state)) if isinstance(s, Term)}

    def changes(self, after: Sequence[Scalar]) -> dict[Term, Scalar]:
        """The new content of each slot that may change, given that of every slot."""
        pairs = zip(self.slots, after)
        return {slot: new for slot, new in pairs if isinstance(slot, Term) and new is not slot}

    def scope(self, player: int = 0) -> Scope:
        if player not in self._scopes:
            state = tuple(shape.value for shape in self.shapes)
            self._scopes[player] = self.instance.scope(state, player)
        return self._scopes[player].copy()

    def value(self, key: str, player: int = 0) -> Unrolled[Symbolic]:
        """`rules.KEY`, or 0 if the file leaves it out."""
        node = self.instance.puzzle.rules.get(key)
        value, fails = self.unroller.unroll(node, self.scope(player)) if node else (0, False)
        return Unrolled(as_data(value), fails)

    def condition(self, key: str, player: int = 0, default: bool = False) -> Unrolled[Condition]:
        node = self.instance.puzzle.rules.get(key)
        if not node:
            return Unrolled(default, False)
        return self.unroller.condition(node, self.scope(player))

    def formula(self, formula: Formula, as_condition: bool = False) -> Unrolled[Symbolic]:
        state = tuple(shape.value for shape in self.shapes)
        scope = self.instance.scope(state, oracle=formula.oracle) | formula.bound
        unroll = self.unroller.condition if as_condition else self.unroller.unroll
        return unroll(formula.node, scope)
