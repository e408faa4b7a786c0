"""Clauses that ask for a state in which a renaming makes a difference to a process.

Each expression is unrolled twice: over the variables, and over their images. Terms that come out
the same on both sides leave nothing to refute.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from verifier.compile.constraints.encoder import Encoder
from verifier.compile.lifted.tables import make_table
from verifier.compile.rules import CompiledRules
from verifier.compile.shapes import Shape
from verifier.compile.symbolic import COLLECTIONS, Symbolic, dense_list, kind_of, make_set, never
from verifier.compile.terms import Condition, Scalar
from verifier.compile.unroll import Unrolled
from verifier.language.domains import Arrays, Listed, Permutations, Subsets, Tables
from verifier.language.errors import Failure, PuzzleError, Unsupported
from verifier.language.instance import State
from verifier.language.puzzle import MoveRule
from verifier.language.questions import Question
from verifier.language.tree import Node
from verifier.language.values import Domain
from verifier.model.interchange import Casting, Interchange, Renaming, Role, suits

# Gives the casting of a pick or a draw, from its domain. They are asked for in the file's order.
CastingOf = Callable[[Domain], Casting]


class Differences:
    """`cnf` has no model just if no generator of the group changes, in any state of the domains:

    without a rule   whether play stops, and the question's event, condition and value;
    with one         that rule's domains, `when`, `provided`, weight, cost and gain, given renamed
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
        self._encoder = Encoder()
        self._encoder.require(self.condition)
        self.cnf = self._encoder.cnf

    def state(self, model: frozenset[int]) -> State:
        return self._rules.decode([self._encoder.value(x, model) for x in self._rules.slots])


class _Twins:
    """Works a state and its image out side by side. `_reached` holds where the first gets this far.
    The second gets as far too, unless there has been a difference already."""

    def __init__(self, rules: CompiledRules, roles: Sequence[Role], renaming: Renaming) -> None:
        self._rules, self._roles, self._renaming = rules, roles, renaming
        self._graph, self._algebra, self._unroller = rules.graph, rules.algebra, rules.unroller
        self._states = (
            tuple(shape.value for shape in rules.shapes),
            tuple(_image(shape, role, renaming) for shape, role in zip(rules.shapes, roles)),
        )
        self._scopes = [rules.instance.scope(state) for state in self._states]
        self._reached = self._graph.all(shape.valid() for shape in rules.shapes)
        self.differences: list[Condition] = []

    def compare_question(self, question: Question) -> None:
        everywhere, instance = self._reached, question.instance
        self._test(instance.puzzle.rules.get("stop"))
        for role, formula in question.arguments.items():
            self._reached = everywhere
            self._scopes = [
                instance.scope(state, oracle=formula.oracle) | formula.bound
                for state in self._states
            ]
            if role == "value":
                self._require_equal(*self._values(formula.node))
            else:
                self._test(formula.node)

    def compare_move(self, rule: MoveRule, casting_of: Callable[[int, Domain], Casting]) -> None:
        if stop := self._rules.instance.puzzle.rules.get("stop"):
            self._narrow(self._graph.negate(self._test(stop)))
        for place, (name, node) in enumerate(rule.picks.items()):
            self._choose(name, node, partial(casting_of, place))
        self._narrow(self._test(rule.keys.get("when")))
        for place, (name, node) in enumerate(rule.draws.items(), len(rule.picks)):
            self._choose(name, node, partial(casting_of, place))
        self._narrow(self._test(rule.keys.get("provided")))
        for key in ("weight", "cost", "gain"):
            if key in rule.keys:
                self._require_equal(*self._values(rule.keys[key]))
        for shape, role in zip(self._rules.shapes, self._roles):
            if shape.name in rule.updates:
                self._update(shape, role, rule.updates[shape.name])

    def _update(self, shape: Shape, role: Role, node: Node) -> None:
        values = self._values(node)
        if never(self._reached):
            return
        attempts = (partial(shape.store, self._algebra, value) for value in values)
        slots, image_slots = self._unfailing(*map(self._unroller.attempt, attempts))
        if not never(self._reached):
            for pair in zip(_moved(shape, role, self._renaming, slots), image_slots, strict=True):
                self._require_equal(*pair)

    def _choose(self, name: str, node: Node, casting_of: CastingOf) -> None:
        """The image of each value must be offered just as often."""
        sources = [] if node.constant else self._values(node)
        for scope in self._scopes:
            scope[name] = 0  # any value will do, if play never comes to choose one
        if never(self._reached):
            return
        if not all(kind_of(source) in COLLECTIONS for source in sources):
            raise Unsupported(f"the domain of `{name}` cannot be compiled")
        if sources:
            domain: Domain = Listed(self._algebra.candidates(sources[0]))
        else:
            domain = self._rules.instance.domain(node)
        if not domain:
            self._narrow(False)
            return
        shape = Shape(self._graph, name, domain)
        casting = casting_of(domain)
        renaming = dict(zip(*map(casting.spelling, (self._renaming, self._renaming.values()))))
        chosen = shape.value, _image(shape, casting.role, renaming)
        self._narrow(shape.valid())
        if sources:
            copies = list(map(self._copies, chosen, sources))
            self._require_equal(*copies)
            self._narrow(copies[0])
        for scope, value in zip(self._scopes, chosen):
            scope[name] = value

    def _copies(self, value: Symbolic, source: Symbolic) -> Scalar:
        graph, algebra = self._graph, self._algebra
        holders = [graph.all([guard, algebra.equal(value, x)]) for guard, x in algebra.bag(source)]
        return (
            graph.any(holders) if kind_of(source) == "set" else graph.sum((1, x) for x in holders)
        )

    # Both sides

    def _test(self, node: Node | None) -> Condition:
        if not node:
            return True
        truths = self._unfailing(*(self._unroller.condition(node, scope) for scope in self._scopes))
        self._require_equal(*truths)
        return truths[0]

    def _values(self, node: Node) -> list[Symbolic]:
        return self._unfailing(*(self._unroller.unroll(node, scope) for scope in self._scopes))

    def _unfailing(self, first: Unrolled, second: Unrolled) -> list[Symbolic]:
        self._require_equal(first.fails, second.fails)
        self._narrow(self._graph.all(map(self._graph.negate, (first.fails, second.fails))))
        return [first.value, second.value]

    def _require_equal(self, a: Symbolic, b: Symbolic) -> None:
        if not never(self._reached):
            unequal = self._graph.negate(self._algebra.equal(a, b))
            self.differences.append(self._graph.all([self._reached, unequal]))

    def _narrow(self, condition: Scalar) -> None:
        self._reached = self._graph.all([self._reached, condition])


def _image(shape: Shape, role: Role, renaming: Renaming) -> Symbolic:
    return _value(shape, iter(_moved(shape, role, renaming, shape.slots)))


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


def _value(shape: Shape, slots: Iterator[Scalar]) -> Symbolic:
    if isinstance(shape.domain, Subsets):
        return make_set([(member, next(slots)) for member in shape.domain.pool])
    if isinstance(shape.domain, Arrays | Permutations):
        return dense_list([_value(part, slots) for part in shape.parts])
    if isinstance(shape.domain, Tables):
        return make_table({k: _value(x, slots) for k, x in zip(shape.domain.keys, shape.parts)})
    if not shape.is_its_slot:
        raise Unsupported(f"`{shape.name}` cannot be put together from its parts")
    return next(slots)
