"""A graph of play in arrays, and a table of bounds on the values of its nodes."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.arcs import (
    Amounts,
    Arcs,
    distinct_of,
    magnitude,
    sealed,
    shrunk,
    widened,
)
from verifier.compile.packed.listing import Horizon, Listing, Meter
from verifier.compile.packed.space import Space, declining
from verifier.compile.vectors import Array
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.kinds import Trait
from verifier.language.questions import Formula, Question
from verifier.language.values import INF, Number, exact
from verifier.model.aims import Staged, gains_of, losses_of
from verifier.model.dynamics import Situation
from verifier.model.graph import Chance, Graph
from verifier.model.known_state import KnownState


class PackedGraph(NamedTuple):
    """What `reference` is, on a listing. A node without edges is an end, or is on the frontier,
    where it is worth from -inf to 0. Gains and ends are numerators over `unit`."""

    reference: Graph
    space: Space
    listing: Listing
    is_max: Array
    by_adversary: bool  # Min, and not chance, picks an edge's arc and the start
    unit: int
    total: Array | None  # of each edge's weights, where chance has any choice
    gain: Array | None  # of each edge, times its total
    end: Array
    lost: Array  # the ends that are worth -inf
    frontier: Array

    @property
    def arcs(self) -> Arcs:
        return self.listing.arcs

    @property
    def forever(self) -> Number | None:
        return self.reference.forever

    @property
    def is_state(self) -> Array:
        """Of each node. The others are chance nodes."""
        return self.space.rules.layout.is_state(self.listing.keys)

    def node_of(self, situation: Situation) -> int:
        (node,) = np.flatnonzero(self.listing.keys == self.space.rules.layout.key(situation))
        return int(node)

    def drawing(self, edge: int) -> int:
        """The edge at which this one's draw is made: itself, or that of its chance node."""
        node = self.arcs.target.item(self.arcs.arcs_of(edge).start)
        is_shared = self.listing.keys[node] >= self.space.rules.layout.key_count
        return self.arcs.first_edge.item(node) if is_shared else edge

    def total_of(self, edge: int) -> int:
        return 1 if self.total is None else int(self.total.item(edge))

    def gain_of(self, edge: int) -> Number:
        if self.gain is None:
            return 0
        return Fraction(self.gain.item(edge), self.total_of(edge) * self.unit)

    def reach(self, largest: int, scale: int) -> int:
        """No sum over an edge is larger, if no bound is, and a unit is `scale`."""
        weight = 1 if self.total is None else magnitude(self.total)
        gain = 0 if self.gain is None else magnitude(self.gain)
        return (largest + 1) * weight + (gain + magnitude(self.end) + 1) * (scale // self.unit)


class BoundTable(NamedTuple):
    """A bound is its numerator over `scale`, or -inf where it is `lost`. Numerators are machine
    words, or else Python's integers or GMP's fractions."""

    numerators: Array
    scale: int
    lost: Array
    ranks: Array

    def at(self, node: int) -> Number:
        return -INF if self.lost[node] else self._number(self.numerators.item(node))

    def at_the_root(self, graph: PackedGraph) -> Number:
        starts, weights = graph.listing.starts, graph.space.start_weights.astype(object)
        if self.lost[starts].any():
            return -INF
        numerators = self.numerators[starts].astype(object)
        if graph.by_adversary:
            return self._number(numerators.min())
        return self._number((numerators * weights).sum(), weights.sum())

    def _number(self, numerator: Fraction, divisor: int = 1) -> Number:
        below = int(numerator.denominator) * self.scale * divisor
        return exact(Fraction(int(numerator.numerator), below))


def of_strategy(question: Question, reference: KnownState, meter: Meter) -> PackedGraph:
    instance, root = question.instance, reference.root
    assert isinstance(root, Chance)
    stops_at_goal = not question.has(Trait.REACH)
    space = instance.derived(Space, (), root, stops_at_goal)
    moves = instance.puzzle.moves.values()
    is_priced = question.has(Trait.COSTS) and any("cost" in move.keys for move in moves)
    horizon = _horizon(question)
    if stops_at_goal and len(root.children) == 1 and not (is_priced or any(m.draws for m in moves)):
        horizon = Horizon(question.arguments.get("within", INF) + 1, at_success=True)
    listing = space.listing(horizon, meter, reference)
    arcs, count = listing.arcs, len(listing.keys)
    ends = arcs.degrees() == 0
    failed = np.zeros(count, bool)
    failed[ends] = ~space.rules.succeeds(listing.keys[ends])
    unexpanded = _unexpanded(listing)
    gain = Amounts(np.broadcast_to(np.int8(-1), len(arcs.move)))
    if is_priced and arcs.cost:
        cost = arcs.cost if arcs.first_arc is None else arcs.cost.at(arcs.first_arc[:-1])
        gain = Amounts(-cost.numerators, cost.denominator)
    graph = PackedGraph(
        reference,
        space,
        listing,
        is_max=np.ones(count, bool),
        by_adversary=True,
        unit=gain.denominator,
        total=None,
        gain=gain.numerators,
        end=np.zeros(count, np.int8),
        lost=failed & ~unexpanded,
        frontier=failed & unexpanded,
    )
    return sealed(graph)


def of_stages(reference: Staged, meter: Meter) -> PackedGraph:
    question = reference.question
    if question.instance.puzzle.hides_state or "given" in question.arguments:
        raise Unsupported("packed states cover neither hidden state nor `given=`")
    if not question.has(Trait.PACKED):
        raise Unsupported(f"packed states do not cover `{question.name}`")
    space = question.instance.derived(Space, question.rules, reference.world.start, False)
    listing = space.listing(_horizon(question), meter, reference)
    arcs, layout = listing.arcs, space.rules.layout
    if reference.no_choice and (arcs.degrees() > 1).any():
        space.refer(listing, int((arcs.degrees() > 1).argmax()), reference)
    turns = (listing.keys % layout.key_count // layout.state_count).astype(np.int8)
    is_max = np.array([reference.is_max(((), turn, ())) for turn in layout.turns])[turns]
    end, lost = _ends(reference, space, listing, turns)
    total = _by_edge(arcs, np.broadcast_to(np.int8(1), len(arcs.target)))
    gain = _gains(reference, arcs, total, layout.is_state(listing.keys))
    unit = math.lcm(end.denominator, (gain or end).denominator)
    graph = PackedGraph(
        reference,
        space,
        listing,
        is_max=is_max,
        by_adversary=False,
        unit=unit,
        total=None if arcs.first_arc is None else total,
        gain=gain and gain.over(unit),
        end=end.over(unit),
        lost=lost,
        frontier=_unexpanded(listing),
    )
    return sealed(graph)


def _unexpanded(listing: Listing) -> Array:
    flags = np.zeros(len(listing.keys), bool)
    flags[listing.expanded :] = True
    return flags


def _horizon(question: Question) -> Horizon:
    return Horizon(condition=question.arguments["condition"] if question.name == "always" else None)


def _by_edge(arcs: Arcs, of_arcs: Array) -> Array:
    """The sum over each edge's arcs, by their weights."""
    if arcs.first_arc is None:
        return of_arcs
    weight = np.ones(1, np.int8) if arcs.weight is None else arcs.weight
    reach = (magnitude(of_arcs) + 1) * magnitude(weight) * magnitude(np.diff(arcs.first_arc))
    sums = np.zeros(len(arcs.move), widened(weight[:0], reach).dtype)
    for nodes in arcs.stretches(arcs.node_count):
        part = arcs.part(nodes)
        terms = widened(of_arcs[part.arcs], reach)
        terms = terms if arcs.weight is None else terms * arcs.weight[part.arcs]
        sums[part.edges] = part.by_edge(np.add, terms)
    return shrunk(sums)


def _gains(reference: Staged, arcs: Arcs, total: Array, is_state: Array) -> Amounts | None:
    if reference.aim.gains is None:
        return None
    if reference.aim.gains is gains_of:
        return arcs.gain and Amounts(_by_edge(arcs, arcs.gain.numerators), arcs.gain.denominator)
    if reference.aim.gains is not losses_of:
        raise Unsupported("packed states count only costs and gains")
    if arcs.cost is None:  # a move costs 1, and its chance node nothing more
        return Amounts(np.where(is_state.repeat(arcs.degrees()), -total, 0))
    return Amounts(-_by_edge(arcs, arcs.cost.numerators), arcs.cost.denominator)


def _ends(reference: Staged, space: Space, listing: Listing, turns: Array) -> tuple[Amounts, Array]:
    """An end's worth depends on its turn, and on the value of the question's formula. So the
    evaluator is asked about one end of each sort. A dead end that fails is a sort of its own."""
    ends = (listing.arcs.degrees() == 0).nonzero()[0]
    sorts, arguments = turns[ends].astype(np.int64), reference.question.arguments
    formula: Formula | None = arguments.get("event") or arguments.get("value")
    counts = np.ones(len(ends), bool)
    if reference.question.instance.puzzle.stuck == "fails":
        counts = space.rules.succeeds(listing.keys[ends])
    if formula:
        with declining():
            sorts, fails = space.rules.classes(formula, listing.keys[ends], "event" in arguments)
        if (fails := fails & counts).any():
            space.refer(listing, int(ends[fails.argmax()]), reference)
    sorts = np.where(counts, sorts, -1)
    found = distinct_of(sorts)
    sorts, firsts = found.searchsorted(sorts), np.full(len(found), len(ends))
    np.minimum.at(firsts, sorts, np.arange(len(ends)))
    worths = [_worth(reference, space, listing, node) for node in ends[firsts].tolist()]
    finite = Amounts.of([0 if worth == -INF else worth for worth in worths]).at(sorts)
    end, lost = np.zeros(len(turns), finite.numerators.dtype), np.zeros(len(turns), bool)
    end[ends], lost[ends] = finite.numerators, np.array([w == -INF for w in worths], bool)[sorts]
    return Amounts(end, finite.denominator), lost


def _worth(reference: Staged, space: Space, listing: Listing, node: int) -> Number:
    try:
        return reference.worth_at_the_end(space.stage(listing, node))
    except PuzzleError as error:
        raise space.explained(error, listing, node) from None
