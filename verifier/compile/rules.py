"""The rules of a puzzle as terms over the variables of its state, picks and draws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from verifier.compile.graph import TermGraph
from verifier.compile.shapes import Shape
from verifier.compile.symbolic import Symbolic, as_data, is_plain, kind_of, never
from verifier.compile.terms import Condition, Scalar, Term, bounds_of
from verifier.compile.unroll import Unrolled, Unroller
from verifier.language.domains import Listed, Range, Subsets, domain_of
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule
from verifier.language.questions import Formula
from verifier.language.setting import Scope
from verifier.language.tree import Node, opened
from verifier.language.values import INF, Domain, Value


class CompiledMove(NamedTuple):
    """Each part means something only where the guards before it hold and nothing has failed.

    Elsewhere a term of `after` may lie outside its slot's values, and be of any kind.
    """

    rule: MoveRule
    picks: list[Shape]  # their domains hold every value that the picks can take in any state
    legal: Condition
    legality_fails: Condition
    draws: list[Shape]
    allowed: Condition  # the draws lie in their domains, and meet `provided`
    after: list[Scalar]  # the new content of each slot of the state
    observed: Symbolic
    gain: Symbolic
    fails: Condition  # the move is legal, and working out this draw or its outcome fails


class CompiledRules:
    """`domains` are the instance's `domains` for play, or its `start_domains` for counting."""

    def __init__(
        self, instance: Instance, domains: Sequence[Domain], graph: TermGraph | None = None
    ) -> None:
        self.instance, self.graph = instance, graph or TermGraph()
        self.unroller = Unroller(instance, self.graph)
        self.algebra = self.unroller.algebra
        self.shapes = [Shape(self.graph, n, d) for n, d in zip(instance.variables, domains)]
        self.slots = [slot for shape in self.shapes for slot in shape.slots]
        self._scopes: dict[int, Scope] = {}

    def encode(self, state: State) -> list[Value]:
        return [held for shape, value in zip(self.shapes, state) for held in shape.encode(value)]

    def decode(self, held: Sequence[Value]) -> State:
        rest = iter(held)
        return tuple([shape.decode(rest) for shape in self.shapes])

    def assignment(self, state: State) -> dict[Term, Value]:
        return {s: held for s, held in zip(self.slots, self.encode(state)) if isinstance(s, Term)}

    def scope(self, player: int = 0) -> Scope:
        if player not in self._scopes:
            state = tuple(shape.value for shape in self.shapes)
            self._scopes[player] = self.instance.scope(state, player)
        return self._scopes[player].copy()

    def value(self, key: str, player: int = 0) -> Unrolled:
        """`rules.KEY`, or 0 if the file leaves it out."""
        node = self.instance.puzzle.rules.get(key)
        value, fails = self.unroller.unroll(node, self.scope(player)) if node else (0, False)
        return Unrolled(as_data(value), fails)

    def condition(self, key: str, player: int = 0, default: bool = False) -> Unrolled:
        node = self.instance.puzzle.rules.get(key)
        if not node:
            return Unrolled(default, False)
        return self.unroller.condition(node, self.scope(player))

    def formula(self, formula: Formula, as_condition: bool = False) -> Unrolled:
        state = tuple(shape.value for shape in self.shapes)
        scope = self.instance.scope(state, oracle=formula.oracle) | formula.bound
        unroll = self.unroller.condition if as_condition else self.unroller.unroll
        return unroll(formula.node, scope)

    def move(self, rule: MoveRule, player: int = 0, picks: State | None = None) -> CompiledMove:
        """One move with the given picks, or all of a rule's moves, with variables for picks."""
        steps = MoveOrder(self, self.scope(player))
        fixed = [None] * len(rule.picks) if picks is None else picks
        shapes = [steps.choose(*pick, value) for pick, value in zip(rule.picks.items(), fixed)]
        steps.test(rule.keys.get("when"))
        legal, legality_fails = steps.take()
        draws = [steps.choose(name, node, None) for name, node in rule.draws.items()]
        steps.test(rule.keys.get("provided"))
        after = []
        for shape in self.shapes:
            after += steps.update(shape, rule.updates.get(shape.name))
        observed, gain = (steps.value(rule.keys.get(key)) for key in ("observe", "gain"))
        allowed, fails = steps.take()
        fails = self.graph.all([legal, fails])
        return CompiledMove(
            rule, shapes, legal, legality_fails, draws, allowed, after, observed, gain, fails
        )


class Guarded:
    """Gathers the failures of some expressions. Nothing behind a false guard can fail."""

    def __init__(self, rules: CompiledRules, scope: Scope) -> None:
        self.graph, self.unroller, self.algebra = rules.graph, rules.unroller, rules.algebra
        self.scope = scope
        self.guard: Condition = True
        self.failures: list[Condition] = []

    @property
    def fails(self) -> Condition:
        return self.graph.any(self.failures)

    def noted(self, unrolled: Unrolled) -> Symbolic:
        if not never(unrolled.fails):
            self.failures.append(self.graph.all([self.guard, unrolled.fails]))
        return unrolled.value

    def attempt(self, work: Callable[..., Symbolic], *arguments: Symbolic) -> Symbolic:
        return self.noted(self.unroller.attempt(partial(work, *arguments)))

    def narrow(self, condition: Condition) -> None:
        self.guard = self.graph.all([self.guard, condition])

    def update(self, shape: Shape, node: Node | None) -> list[Scalar]:
        if not node:
            return shape.slots
        new = self.unroller.unroll(node, self.scope)
        self.noted(new)
        if new.fails is True:
            return shape.slots
        return self.attempt(shape.store, self.algebra, new.value) or shape.slots


class MoveOrder(Guarded):
    """Works out a move in the format's order, with variables for its picks and draws."""

    def take(self) -> tuple[Condition, Condition]:
        """The guard and the failure so far; both then start afresh."""
        taken = self.guard, self.fails
        self.guard, self.failures = True, []
        return taken

    def value(self, node: Node | None) -> Symbolic:
        return as_data(self.noted(self.unroller.unroll(node, self.scope))) if node else 0

    def test(self, node: Node | None) -> None:
        if node:
            self.narrow(self.noted(self.unroller.condition(node, self.scope)))

    def choose(self, name: str, node: Node, fixed: Value) -> Shape:
        """Bind a pick or a draw to new variables, or to the fixed value."""
        node = opened(node)
        if node.op == "apply" and node.data[0] == "subsets" and not node.constant:
            return self._choose_subset(name, node, fixed)
        source = self.value(node)
        if kind_of(source) not in ("list", "set") and not isinstance(source, str):
            raise Unsupported(f"the domain of `{name}` cannot be compiled")
        if is_plain(source):
            domain = source if isinstance(source, Domain) else self._domain(node, source)
            shape = self._bind(name, domain, fixed)
            self.narrow(shape.valid() if fixed is None and domain else fixed in domain)
        else:
            every = self.algebra.candidates(source)
            shape = self._bind(name, (Range if type(every) is range else Listed)(every), fixed)
            self.narrow(self.attempt(self.algebra.apply, "in", shape.value, source))
        return shape

    def _domain(self, node: Node, source: Value) -> Domain:
        return self.unroller.instance.domain(node) if node.constant else domain_of(source)

    def _choose_subset(self, name: str, node: Node, fixed: Value) -> Shape:
        roles = ("items", "size")[: len(node.parts) - len(node.data[1])] + node.data[1]
        given = {role: self.value(part) for role, part in zip(roles, node.parts)}
        pool, size = given["items"], given.get("size")
        sizes = (0, 0) if size is None else bounds_of(size)
        if kind_of(pool) not in ("list", "set") or not sizes:
            raise Unsupported(f"the domain of `{name}` cannot be compiled")
        entries, members = self.algebra.entries(pool), self.algebra.members(pool)
        if len(members) < len(entries) or not all(is_plain(item) for _, item in entries):
            raise Unsupported(f"the items for `{name}` may not be distinct")
        if size is not None:
            self.noted(Unrolled(0, self.graph.between(size, -INF, -1)))
        domain = Subsets(tuple(members), max(size, 0) if isinstance(size, int) else None)
        shape = self._bind(name, domain, fixed)
        if not domain or (fixed is not None and fixed not in domain):
            self.narrow(False)
            return shape
        chosen = self.algebra.members(shape.value)
        for member, taken in chosen.items():
            self.narrow(self.graph.any([self.graph.negate(taken), members[member]]))
        if size is not None:
            self.narrow(self.graph.equal(self.graph.sum((1, x) for x in chosen.values()), size))
        return shape

    def _bind(self, name: str, domain: Domain, fixed: Value) -> Shape:
        """An empty domain gets a stand-in value, which the guard then rules out."""
        if fixed is not None or not domain:
            domain = Listed((0 if fixed is None else fixed,))
        shape = Shape(self.graph, name, domain)
        self.scope[name] = shape.value
        return shape
