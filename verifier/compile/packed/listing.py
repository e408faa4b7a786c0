"""All that play can reach, in arrays. Nodes are numbered by their distance from the starts.

A node is a state with a turn, or else a chance node, which `effects.py` describes.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.arcs import Arcs, concatenated, distinct_of, runs, sealed, slices
from verifier.compile.packed.boxes import Box, Scatter, walk
from verifier.compile.packed.numbering import Numbering
from verifier.compile.packed.rules import PackedRules
from verifier.compile.vectors import Array
from verifier.engines.hints.sparse_search import SparseSearch
from verifier.language.errors import Unsupported
from verifier.language.questions import Formula
from verifier.language.values import INF, Move

# Told the number of NumPy calls, of their items, and of the states found so far.
Meter = Callable[[int, int, int], None]
ARC_LIMIT, NODE_LIMIT = 160_000_000, 30_000_000


class Horizon(NamedTuple):
    """Where a listing may end: at a distance, at a state of success, or at one that breaks a
    condition."""

    depth: float = INF
    at_success: bool = False
    condition: Formula | None = None

    def is_met(self, rules: PackedRules, keys: Array) -> Array:
        if self.condition:
            truths, fails = rules.classes(self.condition, keys, as_condition=True)
            return np.asarray((fails | (truths == 0)) & rules.layout.is_state(keys))
        return rules.succeeds(keys) if self.at_success else np.zeros(len(keys), bool)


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
        edge = next(edge for edge in arcs.edges_of(node) if later in arcs.targets_of(edge))
        return rules.move(arcs.move.item(edge))


def list_play(rules: PackedRules, starts: Array, horizon: Horizon, meter: Meter) -> Listing:
    """Layer by layer. Boxes are tried once the layers have cost as much as all keys would, or
    have turned out to be thin."""
    numbering, key_count = Numbering(rules.layout.key_count), rules.layout.key_count
    start_nodes = numbering.numbers(starts)
    layers, parts, arc_count, troubled = [0], [], 0, None
    while layers[-1] < numbering.count and troubled is None:
        begin, keys = layers[-1], numbering.keys(layers[-1])
        if len(layers) > horizon.depth or horizon.is_met(rules, keys).any():
            break
        depth, is_narrow = len(layers), numbering.count < len(layers) * thresholds.THIN_LAYER
        is_light = arc_count < depth * thresholds.HEAVY_LAYER
        if (depth == 2 + key_count // thresholds.KEYS_PER_LAYER and is_light) or (
            depth == thresholds.TRIAL_LAYERS and is_narrow
        ):
            met = numbering.keys()[rules.layout.is_state(numbering.keys())]
            if listing := _by_boxes(rules, starts, met, depth, horizon, meter):
                return listing
            is_slim = numbering.count < depth * thresholds.SLIM_LAYER
            is_sparse = depth == thresholds.TRIAL_LAYERS and is_slim
            if is_sparse and (listing := _by_sparse_search(rules, starts, horizon, meter)):
                return listing
            if depth >= thresholds.TRIAL_LAYERS and numbering.count < depth * thresholds.BARE_LAYER:
                raise Unsupported("play is too narrow for arrays, and too scattered for a table")
        layers.append(numbering.count)
        for some in slices(len(keys), rules.batch):
            arcs, trouble = rules.expand(keys[some])
            parts.append(arcs._replace(target=numbering.numbers(arcs.target)))
            if troubled is None and trouble.any():
                troubled = begin + some.start + int(trouble.argmax())
            arc_count += len(arcs.target)
            meter(rules.step_count, len(arcs.target), numbering.count)
            if numbering.count > NODE_LIMIT:
                raise Unsupported(f"play reaches more than {NODE_LIMIT:,} states")
            if arc_count > ARC_LIMIT:
                raise Unsupported(
                    f"play has more than {ARC_LIMIT:,} moves and draws, "
                    f"among its first {numbering.count:,} states"
                )
    expanded, keys = layers[-1], numbering.keys().copy()
    del numbering
    if expanded < len(keys):
        layers.append(len(keys))
    arcs = _plain(concatenated([*parts, _no_arcs(rules, len(keys) - expanded)]))
    return sealed(Listing(horizon, keys, np.array(layers), expanded, arcs, start_nodes, troubled))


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


class _Escape(NamedTuple):
    """Play leaves a table, after it has met these keys in so many layers."""

    met: Array
    depth: int


def _by_boxes(
    rules: PackedRules, starts: Array, met: Array, depth: int, horizon: Horizon, meter: Meter
) -> Listing | None:
    """Each box may cost as much as the layers so far would have. `met` are the keys in those."""
    radices = rules.layout.radices
    while True:
        budget = min(depth * thresholds.KEYS_PER_LAYER, NODE_LIMIT)
        box = Box(radices, list(map(range, radices)))
        box = box if box.size <= budget else Box.around(radices, met)
        found = _within(box, rules, starts, horizon, meter) if box.size <= budget else None
        if not isinstance(found, _Escape):
            return found
        met, depth = found
        if Box.around(radices, met).size <= box.size:  # play leaps further than a box grows
            return None


def _by_sparse_search(
    rules: PackedRules, starts: Array, horizon: Horizon, meter: Meter
) -> Listing | None:
    """Tabulates ever more of the keys that a sparse search finds, while play stays narrow."""
    if (leaps := rules.leaps()) is None:
        return None
    search, due = SparseSearch(rules.layout, leaps, starts.tolist()), thresholds.SPARSE_KEYS
    while search.waiting < thresholds.WIDE_LAYER and search.count < thresholds.MOST_SPARSE_KEYS:
        search.advance(thresholds.SPARSE_KEYS)
        meter(
            thresholds.SPARSE_KEYS * search.steps // thresholds.SPARSE_STEPS_PER_CALL,
            0,
            search.count,
        )
        if search.count >= due or not search.waiting:
            found = _within(Scatter(search.keys), rules, starts, horizon, meter)
            if not isinstance(found, _Escape):
                return found
            if not search.waiting:
                break
            due = 4 * search.count
    return None


def _within(
    box: Box | Scatter, rules: PackedRules, starts: Array, horizon: Horizon, meter: Meter
) -> Listing | _Escape | None:
    """None if the table would be too large."""
    if (tabulated := _tabulated(rules, box, meter)) is None:
        return None
    table, trouble, keys = tabulated
    is_met = horizon.is_met(rules, keys)
    is_last = trouble | is_met
    is_last[box.size] = True
    order, layers, is_complete = walk(
        table, distinct_of(box.places(starts)), is_last, horizon.depth
    )
    if (order == box.size).any():
        return _Escape(keys[order[order < box.size]], len(layers))
    expanded = len(order) if is_complete else layers[-2]
    numbers = np.zeros(len(keys), np.int32)
    numbers[order] = np.arange(len(order))
    parts = [table.of(order[some]) for some in table.stretches(expanded)]
    del table, tabulated
    parts = [part._replace(target=numbers[part.target]) for part in parts]
    arcs = _plain(concatenated([*parts, _no_arcs(rules, len(order) - expanded)]))
    is_early = len(layers) - 2 >= horizon.depth or is_met[order[expanded:]].any()
    troubled = None if is_complete or is_early else int(trouble[order].argmax())
    keys, start_nodes = keys[order], numbers[box.places(starts)]
    return sealed(Listing(horizon, keys, np.array(layers), expanded, arcs, start_nodes, troubled))


def _tabulated(
    rules: PackedRules, box: Box | Scatter, meter: Meter
) -> tuple[Arcs, Array, Array] | None:
    """The arcs of each place, whether it is troubled, and its key; unless the moves are too many.
    After the box's own places come one for all other states, and one for each chance node."""
    parts, troubles, chances = list[Arcs](), list[Array](), Numbering(1)

    def tabulate(keys: Array) -> bool:
        arc_count = 0
        for some in slices(len(keys), rules.batch):
            arcs, trouble = rules.expand(keys[some])
            places = box.places(arcs.target)
            if (to_chance := ~rules.layout.is_state(arcs.target)).any():
                places[to_chance] = box.size + 1 + chances.numbers(arcs.target[to_chance])
            parts.append(arcs._replace(target=places))
            troubles.append(trouble)
            arc_count += len(places)
            meter(rules.step_count, len(places), 0)
            if arc_count * len(keys) > thresholds.BOX_ARCS * some.stop:
                return False
        return True

    if not tabulate(keys := box.keys(np.arange(box.size))):
        return None
    parts.append(_no_arcs(rules, 1))
    troubles.append(np.zeros(1, bool))
    if not tabulate(chances.keys()):
        return None
    keys = np.concatenate([keys, keys[:1], chances.keys()])
    return concatenated(parts), np.concatenate(troubles), keys
