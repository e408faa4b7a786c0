"""What a move means, as terms. Every lowering of play takes its moves from here.

A move is worked out in the format's order: its picks, `when`, its draws, `given` and `weight`, and
then its effect. Lowerings differ only in how they bind the picks and the draws: to new variables,
to plain values one by one, or to the rows of a table.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from verifier.compile.offers import Offer, is_amount, offer_of
from verifier.compile.rules import CompiledRules
from verifier.compile.shapes import Shape, shape_of
from verifier.compile.symbolic import Symbolic, as_data, is_plain, never
from verifier.compile.terms import Condition, Scalar
from verifier.compile.unroll import Unrolled
from verifier.language.domains import Listed
from verifier.language.instance import State
from verifier.language.puzzle import MoveRule
from verifier.language.setting import Scope
from verifier.language.tree import Node
from verifier.language.values import Domain, Value

T = TypeVar("T")


class Effect(NamedTuple):
    """It means something only where the guard holds and nothing has failed. Elsewhere a term of
    `after` may lie outside its slot's values, and be of any kind."""

    after: list[Scalar]  # the new content of each slot of the state
    observed: Symbolic
    cost: Scalar
    gain: Scalar
    again: Condition


class Working:
    """Works through some expressions in turn. `guard` holds where play comes this far, and nothing
    behind a false guard can fail."""

    def __init__(self, rules: CompiledRules, scope: Scope) -> None:
        self.rules, self.scope = rules, scope
        self.graph, self.unroller, self.algebra = rules.graph, rules.unroller, rules.algebra
        self.guard: Condition = True
        self.failures: list[Condition] = []

    @property
    def fails(self) -> Condition:
        return self.graph.any(self.failures)

    def narrow(self, condition: Condition) -> None:
        self.guard = self.graph.all([self.guard, condition])

    def take(self) -> tuple[Condition, Condition]:
        """The guard and the failure so far; both then start afresh."""
        taken = self.guard, self.fails
        self.guard, self.failures = True, []
        return taken

    # Expressions

    def _noted(self, unrolled: Unrolled[T]) -> T | Literal[0]:
        if not never(unrolled.fails):
            self.failures.append(self.graph.all([self.guard, unrolled.fails]))
        return unrolled.value

    def attempt(self, work: Callable[..., T], *arguments: object) -> T | Literal[0]:
        """Some work on the algebra, which gives 0 if it always fails."""
        return self._noted(self.unroller.attempt(partial(work, *arguments)))

    def value(self, node: Node | None, default: Value = 0) -> Symbolic:
        if node is None or never(self.guard):
            return default
        return as_data(self._noted(self.unroller.unroll(node, self.scope)))

    def truth(self, node: Node | None, default: bool = False) -> Condition:
        if node is None or never(self.guard):
            return default
        return self._noted(self.unroller.condition(node, self.scope))

    def _amount(self, node: Node | None, default: int, may_be_negative: bool = False) -> Scalar:
        if node is None:
            return default
        amount = self.attempt(self.algebra.pack, self.value(node, default))
        fits = self.attempt(is_amount, self.algebra, amount, may_be_negative)
        return self._noted(Unrolled(amount, self.graph.negate(fits)))

    def until(self, keys: Iterable[str]) -> dict[str, Condition]:
        """These keys of [rules], of which the first that holds ends play. The guard is narrowed to
        where none does."""
        found = {}
        for key in keys:
            found[key] = self.truth(self.rules.instance.puzzle.rules.get(key))
            self.narrow(self.graph.negate(found[key]))
        return found

    # Picks and draws

    def offer(self, node: Node) -> Offer:
        """A domain that is never reached, or always fails, offers nothing."""
        nothing = Offer(self.algebra, Listed(()))
        if never(self.guard):
            return nothing
        return (
            self._noted(self.unroller.afresh(offer_of, self.unroller, node, self.scope)) or nothing
        )

    def admit(self, name: str, offer: Offer, value: Symbolic) -> None:
        """Binds a pick or a draw, and narrows the guard to where its value is on offer."""
        self.scope[name] = value
        if isinstance(offer.source, Domain) and is_plain(value):
            self.narrow(value in offer.source)
        else:
            self.narrow(self.attempt(offer.holds, value))

    def choose(self, name: str, node: Node, fixed: Value = None) -> Shape:
        """Binds a pick or a draw to the fixed value, or else to new variables. An empty domain gets
        a stand-in value, which the guard then rules out."""
        offer = self.offer(node)
        domain = offer.candidates() if fixed is None else Listed((fixed,))
        shape = shape_of(self.graph, name, domain or Listed((0,)))
        if domain is offer.source and domain:
            self.scope[name] = shape.value
            self.narrow(shape.valid())
        else:
            self.admit(name, offer, shape.value)
        return shape

    # The stages of a move

    def make_legal(self, rule: MoveRule) -> None:
        """Once the picks are bound."""
        self.narrow(self.truth(rule.keys.get("when"), default=True))

    def weigh(self, rule: MoveRule) -> Scalar:
        """Once the draws are bound. The guard is narrowed to those that can happen."""
        self.narrow(self.truth(rule.keys.get("provided"), default=True))
        weight = self._amount(rule.keys.get("weight"), 1)
        self.narrow(self.attempt(self.algebra.truth, weight))
        return weight

    def effect(self, rule: MoveRule) -> Effect:
        keys, shapes = rule.keys, self.rules.shapes
        return Effect(
            after=[x for shape in shapes for x in self._next(shape, rule.updates.get(shape.name))],
            observed=self.value(keys.get("observe")),
            cost=self._amount(keys.get("cost"), 1),
            gain=self._amount(keys.get("gain"), 0, may_be_negative=True),
            again=self.truth(keys.get("again")),
        )

    def _next(self, shape: Shape, node: Node | None) -> list[Scalar]:
        if node is None or never(self.guard):
            return shape.slots
        new = self.unroller.unroll(node, self.scope)
        self._noted(new)
        if new.fails is True:
            return shape.slots
        return self.attempt(shape.store, self.algebra, new.value) or shape.slots


class CompiledMove(NamedTuple):
    """Each part means something only where the guards before it hold and nothing has failed."""

    rule: MoveRule
    picks: list[Shape]  # their domains hold every value that the picks can take in any state
    legal: Condition
    legality_fails: Condition
    draws: list[Shape]
    allowed: Condition  # the draws lie in their domains, and can happen
    effect: Effect
    fails: Condition  # the move is legal, and working out this draw or its outcome fails


def compiled_move(
    rules: CompiledRules, rule: MoveRule, player: int = 0, picks: State | None = None
) -> CompiledMove:
    """One move with the given picks, or all of a rule's moves, with variables for picks."""
    working = Working(rules, rules.scope(player))
    fixed = [None] * len(rule.picks) if picks is None else picks
    shapes = [working.choose(*pick, value) for pick, value in zip(rule.picks.items(), fixed)]
    working.make_legal(rule)
    legal, legality_fails = working.take()
    draws = [working.choose(name, node) for name, node in rule.draws.items()]
    working.weigh(rule)
    effect = working.effect(rule)
    allowed, fails = working.take()
    fails = rules.graph.all([legal, fails])
    return CompiledMove(rule, shapes, legal, legality_fails, draws, allowed, effect, fails)
