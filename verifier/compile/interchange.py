"""Clauses that ask for a state in which a renaming makes a difference to a process.

Each expression is unrolled twice: over the variables, and over their images. Terms that come out
the same on both sides leave nothing to refute.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from verifier.compile.constraints.encoder import Encoder
from verifier.compile.moves import Working
from verifier.compile.rules import CompiledRules
from verifier.compile.shapes import Shape, shape_of
from verifier.compile.symbolic import Symbolic, never
from verifier.compile.terms import Condition, Scalar
from verifier.language.domains import Arrays, Permutations, Subsets, Tables
from verifier.language.errors import Failure, PuzzleError, Unsupported
from verifier.language.instance import State
from verifier.language.puzzle import MoveRule
from verifier.language.questions import Question
from verifier.language.tree import Node
from verifier.language.values import Domain
from verifier.model.interchange import Casting, Interchange, Renaming, Role, suits

T = TypeVar("T")
# Gives the casting of a pick or a draw, from its domain. They are asked for in the file's order.
CastingOf = Callable[[Domain], Casting]


class Differences:
    """`cnf` has no model just if no generator of the group changes, in any state of the domains:

    without a rule   whether play stops, and the question's event, condition and value;
    with one         that rule's domains, `when`, `given`, weight, cost and gain, given renamed
                     picks and draws; and the next state, other than by renaming it.

    An expression must fail on both sides or on neither.
    """

    def __init__(
        self,
        question: Question,
        interchange: Interchange,
        rule: MoveRule | None,
        casting_of: CastingOf,
    ) -> None:
        instance = question.instance
        self._rules = rules = CompiledRules(instance, instance.domains)
        rules.graph.failures_are_facts = True  # two sides that both fail count as alike
        self.castings: list[Casting] = []  # of the picks and draws that can be reached
        found = []

        def remembered(place: int, domain: Domain) -> Casting:
            if place == len(self.castings):
                self.castings.append(casting_of(domain))
            casting = self.castings[place]
            if not suits(casting.role, domain, casting.spelling(interchange.objects)):
                raise Unsupported("a renaming leads out of the domain of a pick or a draw")
            return casting

        try:
            for renaming in interchange.generators():
                twins = _Twins(rules, interchange.roles, renaming)
                if rule:
                    twins.compare_move(rule, remembered)
                else:
                    twins.compare_question(question)
                found += twins.differences
        except (Failure, PuzzleError) as problem:
            raise Unsupported(f"a domain cannot be compiled: {problem}") from None
        self.condition: Condition = rules.graph.any(found)
        self.encoder = Encoder()
        self.encoder.require(self.condition)
        self.cnf = self.encoder.cnf

    def state(self, model: frozenset[int]) -> State:
        return self._rules.decode([self.encoder.value(x, model) for x in self._rules.slots])


class _Twins:
    """Works a state and its image out side by side. `_reached` holds where the first gets this far.
    The second gets as far too, unless there has been a difference already."""

    def __init__(self, rules: CompiledRules, roles: Sequence[Role], renaming: Renaming) -> None:
        self._rules, self._roles, self._renaming = rules, roles, renaming
        self._graph, self._algebra = rules.graph, rules.algebra
        self._states = (
            tuple(shape.value for shape in rules.shapes),
            tuple(_image(shape, role, renaming) for shape, role in zip(rules.shapes, roles)),
        )
        self._sides = [Working(rules, rules.instance.scope(state)) for state in self._states]
        self._reached = self._graph.all(shape.valid() for shape in rules.shapes)
        self.differences: list[Condition] = []

    def compare_question(self, question: Question) -> None:
        everywhere, instance = self._reached, question.instance
        self._both(Working.until, ["stop"])
        for role, formula in question.arguments.items():
            self._reached = everywhere
            for side, state in zip(self._sides, self._states):
                side.scope = instance.scope(state, oracle=formula.oracle) | formula.bound
            read = Working.value if role == "value" else Working.truth
            self._require_equal(*self._both(read, formula.node))

    def compare_move(self, rule: MoveRule, casting_of: Callable[[int, Domain], Casting]) -> None:
        self._both(Working.until, ["stop"])
        for place, (name, node) in enumerate(rule.picks.items()):
            self._choose(name, node, partial(casting_of, place))
        self._both(Working.make_legal, rule)
        for place, (name, node) in enumerate(rule.draws.items(), len(rule.picks)):
            self._choose(name, node, partial(casting_of, place))
        self._require_equal(*self._both(Working.weigh, rule))
        effect, image = self._both(Working.effect, rule)
        self._require_equal(effect.cost, image.cost)
        self._require_equal(effect.gain, image.gain)
        first = 0
        for shape, role in zip(self._rules.shapes, self._roles):
            own = slice(first, first := first + len(shape.slots))
            if shape.name in rule.updates and not never(self._reached):
                moved = _moved(shape, role, self._renaming, effect.after[own])
                for pair in zip(moved, image.after[own], strict=True):
                    self._require_equal(*pair)

    def _choose(self, name: str, node: Node, casting_of: CastingOf) -> None:
        """The image of each value must be offered just as often."""
        offers = self._both(Working.offer, node)
        if never(self._reached) or not (domain := offers[0].candidates()):
            self._reached = False
            return
        shape, casting = shape_of(self._graph, name, domain), casting_of(domain)
        renaming = dict(zip(*map(casting.spelling, (self._renaming, self._renaming.values()))))
        chosen = shape.value, _image(shape, casting.role, renaming)
        self._reached = self._graph.all([self._reached, shape.valid()])
        weights = []
        for side, offer, value in zip(self._sides, offers, chosen):
            side.scope[name] = value
            if not node.constant:  # or else the casting has been seen to suit the domain
                side.admit(name, offer, value)
                weights.append(side.attempt(offer.weight, value))
        self._compare_guards()
        if weights:
            self._require_equal(*weights)

    def _both(self, stage: Callable[..., T], *arguments: object) -> list[T]:
        for side in self._sides:
            side.narrow(not never(self._reached))
        results = [stage(side, *arguments) for side in self._sides]
        self._compare_guards()
        return results

    def _compare_guards(self) -> None:
        """Since they were last compared, both sides have failed alike, or else gone on alike."""
        (guard, fails), (image_guard, image_fails) = (side.take() for side in self._sides)
        self._require_equal(fails, image_fails)
        self._reached = self._graph.all([self._reached, self._graph.negate(fails)])
        self._require_equal(guard, image_guard)
        self._reached = self._graph.all([self._reached, guard])

    def _require_equal(self, a: Symbolic, b: Symbolic) -> None:
        if not never(self._reached):
            unequal = self._graph.negate(self._algebra.equal(a, b))
            self.differences.append(self._graph.all([self._reached, unequal]))


def _image(shape: Shape, role: Role, renaming: Renaming) -> Symbolic:
    return shape.assembled(iter(_moved(shape, role, renaming, shape.slots)))


def _moved(shape: Shape, role: Role, renaming: Renaming, slots: Sequence[Scalar]) -> list[Scalar]:
    """The slots of the image of the value that has these, as `interchange.renamed` has it."""
    domain = shape.domain
    if not any(role):
        return list(slots)
    if isinstance(domain, Subsets):
        held = {renaming.get(member, member): x for member, x in zip(domain.pool, slots)}
        return [held[member] for member in domain.pool]
    if not isinstance(domain, Arrays | Permutations | Tables):
        if not shape.is_its_slot:
            raise Unsupported(f"the values of `{shape.name}` cannot be renamed")
        return [shape.graph.apply(lambda value: renaming.get(value, value), slots)]
    rest, rows = iter(slots), {}
    places = domain.keys if isinstance(domain, Tables) else range(len(shape.parts))
    for place, part in zip(places, shape.parts):
        row = _moved(part, role[1:], renaming, [next(rest) for _ in part.slots])
        rows[renaming.get(place, place) if role[0] else place] = row
    return [slot for place in places for slot in rows[place]]
