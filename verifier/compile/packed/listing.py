"""All that play can reach, in arrays. Nodes are numbered by their distance from the starts."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.arcs import Arcs, joined, runs, sealed, slices
from verifier.compile.packed.numbering import Numbering
from verifier.compile.packed.rules import PackedRules
from verifier.compile.terms import Unsupported
from verifier.compile.vectors import Array
from verifier.language.values import INF, Move

# Told the number of NumPy calls, of their items, and of the states found so far.
Meter = Callable[[int, int, int], None]
ARC_LIMIT, NODE_LIMIT = 160_000_000, 30_000_000
NARROW = 24  # nodes, up to which plain Python is faster than NumPy
_KEYS_PER_LAYER = 12_000  # tabulating this many costs about as much as beginning a layer
_TABLE_ARCS = 20_000_000


class Horizon(NamedTuple):
    """Where a listing may end: at a distance, or once it holds a state of success."""

    depth: float = INF
    at_success: bool = False


class Listing(NamedTuple):
    """A node from `expanded` on has no edges here, whatever it has in play. So it is with those
    that are `troubled`, and the listing ends with the first layer that has one."""

    horizon: Horizon
    keys: Array
    layers: Array  # the first node at each distance, and the number of nodes
    expanded: int
    arcs: Arcs
    starts: Array
    troubled: int | None

    def depths(self) -> Array:
        return np.arange(len(self.layers) - 1, dtype=np.int32).repeat(np.diff(self.layers))

    def way_to(self, node: int) -> list[int]:
        """The nodes of a shortest play, from a start to this one."""
        firsts, target = self.arcs.arc_offsets(), self.arcs.target
        parents = np.full(node + 2, node, np.int32)  # the last is for all later nodes
        for nodes in slices(node, 1 << 18):
            arcs, local = runs(firsts, nodes)
            sources = np.arange(nodes.start, nodes.stop, dtype=np.int32).repeat(np.diff(local))
            np.minimum.at(parents, np.minimum(target[arcs], node + 1), sources)
        way, starts = [node], int(self.layers[1])
        while way[-1] >= starts:
            way.append(parents.item(way[-1]))
        return way[::-1]

    def move_between(self, rules: PackedRules, node: int, later: int) -> Move:
        arcs = self.arcs
        edge = next(
            e for e in arcs.edges_of(node) if later in arcs.target[arcs.arcs_of(e)].tolist()
        )
        return rules.moves[int(arcs.move[edge])]


def list_play(rules: PackedRules, starts: Array, horizon: Horizon, meter: Meter) -> Listing:
    """Layer by layer. Where the layers are many and narrow, it is cheaper to tabulate every key
    there is, so that is tried once the layers have cost as much."""
    numbering, key_count = Numbering(rules.layout.key_count), rules.layout.key_count
    start_nodes = numbering.numbers(starts)
    layers, parts, arc_count, troubled = [0], [], 0, None
    while layers[-1] < numbering.count and troubled is None:
        begin, keys = layers[-1], numbering.keys(layers[-1])
        if len(layers) > horizon.depth or (horizon.at_success and rules.succeeds(keys).any()):
            break
        if len(layers) == 2 + key_count // _KEYS_PER_LAYER:
            with suppress(Unsupported):
                return sealed(_from_a_table(rules, starts, horizon, meter))
        layers.append(numbering.count)
        for some in slices(len(keys), rules.batch):
            arcs, trouble = rules.expand(keys[some])
            parts.append(arcs._replace(target=numbering.numbers(arcs.target)))
            if troubled is None and trouble.any():
                troubled = begin + some.start + int(trouble.argmax())
            arc_count += len(arcs.target)
            meter(rules.step_count, len(arcs.target), numbering.count)
            if arc_count > ARC_LIMIT or numbering.count > NODE_LIMIT:
                raise Unsupported(f"play reaches more than {numbering.count:,} states")
    expanded, keys = layers[-1], numbering.keys().copy()
    del numbering
    if expanded < len(keys):
        layers.append(len(keys))
    arcs = joined([*parts, _no_arcs(rules, len(keys) - expanded)])
    rest = np.array(layers), expanded, _plain(arcs), start_nodes, troubled
    return sealed(Listing(horizon, keys, *rest))


def _no_arcs(rules: PackedRules, nodes: int) -> Arcs:
    arcs, _ = rules.expand(np.zeros(0, np.int64))
    return arcs._replace(first_edge=np.zeros(nodes + 1, np.int32), target=np.zeros(0, np.int32))


def _plain(arcs: Arcs) -> Arcs:
    """Without the columns that turn out to say nothing."""
    if len(arcs.target) == len(arcs.move):
        return arcs._replace(first_arc=None, weight=None)
    if arcs.weight is not None and arcs.weight.min() == arcs.weight.max():
        return arcs._replace(weight=None)
    return arcs


def _from_a_table(rules: PackedRules, starts: Array, horizon: Horizon, meter: Meter) -> Listing:
    key_count = rules.layout.key_count
    if key_count > NODE_LIMIT:
        raise Unsupported("there are too many keys to tabulate")
    parts, troubles, arc_count = [], [], 0
    for some in slices(key_count, rules.batch):
        arcs, trouble = rules.expand(np.arange(some.start, some.stop))
        parts.append(arcs._replace(target=arcs.target.astype(np.int32)))
        troubles.append(trouble)
        arc_count += len(arcs.target)
        meter(rules.step_count, len(arcs.target), 0)
        if arc_count > _TABLE_ARCS:
            raise Unsupported("there are too many moves to tabulate")
    table, trouble = joined(parts), np.concatenate(troubles)
    del parts
    last = trouble | rules.succeeds(np.arange(key_count)) if horizon.at_success else trouble
    keys, layers, is_complete = _walk(table, np.unique(starts), last, horizon.depth)
    expanded = len(keys) if is_complete else layers[-2]
    numbers = np.zeros(key_count, np.int32)
    numbers[keys] = np.arange(len(keys))
    arcs = table.of(keys[:expanded])
    arcs = arcs._replace(target=numbers[arcs.target])
    arcs = joined([arcs, _no_arcs(rules, len(keys) - expanded)])
    is_early = len(layers) - 2 >= horizon.depth or (
        horizon.at_success and rules.succeeds(keys[expanded:]).any()
    )
    troubled = None if is_complete or is_early else int(trouble[keys].argmax())
    return Listing(
        horizon, keys, np.array(layers), expanded, _plain(arcs), numbers[starts], troubled
    )


def _walk(table: Arcs, starts: Array, last: Array, depth: float) -> tuple[Array, list[int], bool]:
    """Breadth first, up to the layer at this depth or the first that holds a `last` node. Gives
    the nodes in order, the offsets of the layers, and whether the nodes ran out before that."""
    firsts, target = table.arc_offsets(), table.target
    queue, seen = np.empty(table.node_count, np.int64), np.zeros(table.node_count, bool)
    queue[: len(starts)], seen[starts] = starts, True
    first_of, target_of, is_last = firsts.data, target.data, last.data
    queued, is_seen = queue.data, seen.data
    layers, count = [0], len(starts)
    while (begin := layers[-1]) < count:
        layers.append(count)
        if len(layers) - 2 >= depth:
            return queue[:count], layers, False
        if count - begin <= NARROW:
            nodes = queued[begin:count]
            if any(map(is_last.__getitem__, nodes)):
                return queue[:count], layers, False
            for node in nodes:
                for child in target_of[first_of[node] : first_of[node + 1]]:
                    if not is_seen[child]:
                        is_seen[child], queued[count] = True, child
                        count += 1
            continue
        layer = queue[begin:count]
        if last[layer].any():
            return queue[:count], layers, False
        children = target[runs(firsts, layer)[0]]
        new = np.sort(children[~seen[children]])
        new = new[np.append(True, new[1:] != new[:-1])[: len(new)]]
        queue[count : count + len(new)], seen[new] = new, True
        count += len(new)
    return queue[:count], layers, True
