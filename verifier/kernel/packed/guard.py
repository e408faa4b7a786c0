"""The guard for a packed graph: a sample of its starts and of its nodes must be the evaluator's.

A node may have more picks and draws than the evaluator could go through. Then some are compared,
and so are the chances of the first move that has too many draws.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from random import Random

from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.vectors import Array
from verifier.kernel.evidence import Rejected, require
from verifier.kernel.packed import odds
from verifier.kernel.sampling import (
    any_choices,
    disagreement,
    draws_about,
    picks_about,
    some_outcomes,
)
from verifier.language.arithmetic import divide
from verifier.language.questions import Formula
from verifier.language.values import INF, Move, Number, Value
from verifier.model.aims import Staged
from verifier.model.graph import NO_CHOICE, Chance, Edge, End
from verifier.model.world import Stage, TrueWorld

SAMPLES = 12  # of each sort of node
_WORK = 4_000  # picks and draws, after which only nodes with next to none are compared
_MOST_WORK = 8_000  # of a node, or a move, that is compared whole
_FEW = 4  # moves of a node that is compared in part
Edges = dict[Value, tuple[Number, Value]]  # for each label, the gain and what may follow


def compare(graph: PackedGraph, lower: BoundTable | None) -> None:
    """Nodes with a finite lower bound are a sort of their own, since a plan's are few."""
    _compare_starts(graph)
    random, listing, degrees = Random(0), graph.listing, graph.arcs.degrees()
    sorts = [degrees > 0, degrees == 0, *([~lower.lost] if lower else [])]
    is_listed = graph.is_state & ~graph.frontier
    samples = [_some(random, (sort & is_listed).nonzero()[0]) for sort in sorts]
    turns = (some[i] for i in range(SAMPLES) for some in samples if i < len(some))
    compared, has_tried_odds = 0, False
    for node in dict.fromkeys([int(listing.starts[0]), *turns]):
        if _is_cut_short(graph, node) or (degrees[node] and compared > _WORK):
            continue
        stage, edges = graph.space.stage(listing, node), _labelled(graph, node)
        if degrees[node] and graph.reference.is_max(stage) != graph.is_max[node]:
            raise _disagreement(graph, node)
        work, vast = _work(graph, stage, edges)
        if work <= (_MOST_WORK if compared <= _WORK else SAMPLES**2):
            agrees = _packed(graph, node) == _evaluated(graph, graph.reference.edges(stage))
        else:
            agrees = _agrees_in_part(
                graph, stage, edges, _MOST_WORK if not compared else SAMPLES**2
            )
        if agrees and vast and not has_tried_odds:
            agrees = odds.agree(graph, edges[vast], stage[0], vast, int(stage[1]))
            has_tried_odds = True
        if not agrees:
            raise _disagreement(graph, node)
        compared += work if work <= _MOST_WORK else _WORK // SAMPLES


def _is_cut_short(graph: PackedGraph, node: int) -> bool:
    """Whether the listing ends at it, or at one of its chance nodes."""
    targets, layout = graph.arcs.of(slice(node, node + 1)).target, graph.space.rules.layout
    is_open = graph.frontier[targets] & ~layout.is_state(graph.listing.keys[targets])
    return bool(graph.frontier[node] or is_open.any())


def _labelled(graph: PackedGraph, node: int) -> dict[Move, int]:
    arcs, rules = graph.arcs, graph.space.rules
    return {rules.move(arcs.move.item(edge)): edge for edge in arcs.edges_of(node)}


def _work(graph: PackedGraph, stage: Stage, edges: Mapping[Move, int]) -> tuple[int, Move | None]:
    """About how many picks and draws the evaluator would go through; and the move with the most
    draws, if those alone are too many."""
    (state, turn, _), instance = stage, graph.space.rules.instance
    if graph.by_adversary:
        arc_count = sum(len(graph.arcs.targets_of(edge)) for edge in edges.values())
        return min(arc_count, _MOST_WORK), None
    if isinstance(turn, str) or instance.holds("stop", state):
        return 0, None
    draws = {move: draws_about(instance, state, move, turn) for move in edges}
    vast = max((x for x in draws if draws[x] > _MOST_WORK), key=draws.__getitem__, default=None)
    return sum(draws.values()) + picks_about(instance, state, turn) // _FEW, vast


def _agrees_in_part(graph: PackedGraph, stage: Stage, edges: Mapping[Move, int], most: int) -> bool:
    """In which moves are legal, and in what some can lead to. One move of no more than the `most`
    draws is compared whole."""
    reference, instance = graph.reference, graph.space.rules.instance
    assert isinstance(reference, Staged) and isinstance(reference.world, TrueWorld)
    state, player, random = stage[0], int(stage[1]), Random(0)
    if reference.world.follower(player) is None:
        for rule in instance.puzzle.moves.values():
            for _ in range(SAMPLES):
                picks = any_choices(instance, rule.picks, instance.scope(state, player), random)
                move = Move(rule.name, picks)
                if instance.is_legal(state, move, player) != (move in edges):
                    return False
    for place, move in enumerate(random.sample(list(edges), min(_FEW, len(edges)))):
        if not instance.is_legal(state, move, player):
            return False
        packed = _edge(graph, edges[move])
        if place == 0 and draws_about(instance, state, move, player) <= most:
            whole = reference.edge_of(reference.world.option(stage, move))
            if packed != _evaluated(graph, [whole])[move]:
                return False
        for outcome in some_outcomes(instance, state, move, player):
            after = reference.world.dynamics.after(outcome.state, player, outcome.again)
            if graph.space.rules.layout.key(after) not in packed[1]:
                return False
    return True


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
    is_state = graph.is_state[: len(meets)]
    sorts = ((sort & is_state).nonzero()[0] for sort in (meets, ~meets))
    for node in (node for sort in sorts for node in _some(random, sort)):
        if condition.holds(graph.space.stage(graph.listing, node)[0]) != meets[node]:
            raise _disagreement(graph, node)


def _some(random: Random, nodes: Array) -> list[int]:
    return [nodes.item(i) for i in random.sample(range(len(nodes)), min(SAMPLES, len(nodes)))]


def _disagreement(graph: PackedGraph, node: int) -> Rejected:
    state, _, _ = graph.space.stage(graph.listing, node)
    return disagreement("rules", graph.space.rules.instance, state)


def _packed(graph: PackedGraph, node: int) -> Edges:
    edges: Edges = {move: _edge(graph, edge) for move, edge in _labelled(graph, node).items()}
    worth = -INF if graph.lost[node] else Fraction(graph.end.item(node), graph.unit)
    return edges or {NO_CHOICE: (0, End(worth))}


def _edge(graph: PackedGraph, edge: int) -> tuple[Number, Value]:
    """With that of its chance node, if it has one."""
    arcs, drawing = graph.arcs, graph.drawing(edge)
    keys, weights = graph.listing.keys[arcs.targets_of(drawing)].tolist(), arcs.weights_of(drawing)
    gain = sum(map(graph.gain_of, {edge, drawing}))
    return gain, _chances(graph, zip(keys, weights), graph.total_of(drawing))


def _evaluated(graph: PackedGraph, edges: Iterable[Edge]) -> Edges:
    key = cache(graph.space.rules.layout.key)

    def keyed(chance: Chance) -> Iterator[tuple[int, Number]]:
        return ((key(child[:2]), w) for child, w in zip(chance.children, chance.weights))

    return {
        label: (gain, _chances(graph, keyed(to), sum(to.weights)) if type(to) is Chance else to)
        for label, gain, to in edges
    }


def _chances(graph: PackedGraph, draws: Iterable[tuple[int, Number]], total: Number) -> Value:
    """Each key that may follow, with its chance if chance picks it."""
    weights: dict[int, Number] = defaultdict(int)
    for key, weight in draws:
        weights[key] += weight
    if graph.by_adversary:
        return set(weights)
    return {key: divide(weight, total) for key, weight in weights.items()}
