"""The guard for a packed graph: a sample of its starts and of its nodes must be the evaluator's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from random import Random

from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.vectors import Array
from verifier.kernel.evidence import Rejected, require
from verifier.kernel.sampling import disagreement
from verifier.language.arithmetic import divide
from verifier.language.questions import Formula
from verifier.language.values import INF, Number, Value
from verifier.model.graph import NO_CHOICE, Chance, End

SAMPLES = 12  # of each sort of node
_ARCS = 4_000  # after which no more nodes that have arcs are compared
Edges = dict[Value, tuple[Number, Value]]  # for each label, the gain and what may follow


def compare(graph: PackedGraph, lower: BoundTable | None) -> None:
    """Nodes with a finite lower bound are a sort of their own, since a plan's are few."""
    _compare_starts(graph)
    random, listing, degrees = Random(0), graph.listing, graph.arcs.degrees()
    sorts = [degrees > 0, degrees == 0, *([~lower.lost] if lower else [])]
    samples = [_some(random, (sort & ~graph.frontier).nonzero()[0]) for sort in sorts]
    turns = (some[i] for i in range(SAMPLES) for some in samples if i < len(some))
    compared = 0
    for node in dict.fromkeys([int(listing.starts[0]), *turns]):
        if graph.frontier[node] or (degrees[node] and compared > _ARCS):
            continue
        stage, packed = graph.space.stage(listing, node), _packed(graph, node)
        is_max = graph.reference.is_max(stage)
        if packed != _evaluated(graph, stage) or (degrees[node] and is_max != graph.is_max[node]):
            raise _disagreement(graph, node)
        compared += len(graph.arcs.of(slice(node, node + 1)).target)


def _compare_starts(graph: PackedGraph) -> None:
    """Read back from their keys, since a start with a wrong key is a sound node of other play."""
    root, starts = graph.reference.root, graph.listing.starts
    assert isinstance(root, Chance)
    require(len(starts) == len(root.children), "the compiled rules lack a start")
    for i in Random(0).sample(range(len(starts)), min(SAMPLES, len(starts))):
        if graph.space.stage(graph.listing, starts.item(i)) != root.children[i]:
            raise _disagreement(graph, starts.item(i))


def compare_condition(graph: PackedGraph, condition: Formula, meets: Array, name: str) -> None:
    """`always` looks no further than the first breach."""
    if name == "always" and not meets.all():
        meets = meets[: meets.argmin() + 1]
    random = Random(0)
    for node in (*_some(random, meets.nonzero()[0]), *_some(random, (~meets).nonzero()[0])):
        if condition.holds(graph.space.stage(graph.listing, node)[0]) != meets[node]:
            raise _disagreement(graph, node)


def _some(random: Random, nodes: Array) -> list[int]:
    return [nodes.item(i) for i in random.sample(range(len(nodes)), min(SAMPLES, len(nodes)))]


def _disagreement(graph: PackedGraph, node: int) -> Rejected:
    state, _, _ = graph.space.stage(graph.listing, node)
    return disagreement("rules", graph.space.rules.instance, state)


def _packed(graph: PackedGraph, node: int) -> Edges:
    arcs = graph.arcs
    edges: Edges = {}
    for edge in arcs.edges_of(node):
        keys, weights = graph.listing.keys[arcs.targets_of(edge)].tolist(), arcs.weights_of(edge)
        total = 1 if graph.total is None else graph.total.item(edge)
        gain = 0 if graph.gain is None else Fraction(graph.gain.item(edge), total * graph.unit)
        label = graph.space.rules.moves[arcs.move.item(edge)]
        edges[label] = gain, _chances(graph, zip(keys, weights), total)
    worth = -INF if graph.lost[node] else Fraction(graph.end.item(node), graph.unit)
    return edges or {NO_CHOICE: (0, End(worth))}


def _evaluated(graph: PackedGraph, stage: Value) -> Edges:
    key = cache(graph.space.rules.layout.key)

    def keyed(chance: Chance) -> Iterator[tuple[int, Number]]:
        return ((key(child[:2]), w) for child, w in zip(chance.children, chance.weights))

    return {
        label: (gain, _chances(graph, keyed(to), sum(to.weights)) if type(to) is Chance else to)
        for label, gain, to in graph.reference.edges(stage)
    }


def _chances(graph: PackedGraph, draws: Iterable[tuple[int, Number]], total: Number) -> Value:
    """Each key that may follow, with its chance if chance picks it."""
    weights: dict[int, Number] = defaultdict(int)
    for key, weight in draws:
        weights[key] += weight
    if graph.by_adversary:
        return set(weights)
    return {key: divide(weight, total) for key, weight in weights.items()}
