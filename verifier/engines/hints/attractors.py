"""Walks of a packed graph, backwards from its ends. No verdict rests on them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.arcs import Arcs, distinct_of, offsets, runs
from verifier.compile.vectors import Array

_NEVER = 1 << 30  # a count that will not run down


class Layers(NamedTuple):
    """Some nodes in order, and the offsets of their layers."""

    nodes: Array
    firsts: list[int]

    def ranks(self, node_count: int) -> Array:
        """The layer of each node, or -1 for one that is in none."""
        ranks = np.full(node_count, -1, np.int32)
        layers = np.arange(len(self.firsts) - 1, dtype=np.int32)
        ranks[self.nodes] = layers.repeat(np.diff(self.firsts))
        return ranks


class Backwards:
    """For each node, the edge of every arc that leads to it."""

    def __init__(self, arcs: Arcs) -> None:
        self.arcs, self.degrees = arcs, arcs.degrees()
        self.owner = np.arange(arcs.node_count, dtype=np.int32).repeat(self.degrees)
        pairs = arcs.target.astype(np.int64)
        pairs <<= 32
        pairs |= arcs.whole().to_arcs(np.arange(len(arcs.move), dtype=np.int32))
        pairs.sort()
        self.edges = pairs.astype(np.int32)
        self.first = offsets(np.bincount(arcs.target, minlength=arcs.node_count))

    def parents(self, nodes: Array) -> Array:
        """Each once, ascending."""
        return distinct_of(self.owner[self.edges[runs(self.first, nodes)[0]]])

    def attractor(
        self, seeds: Array, every_edge: Array | bool, every_arc: bool, usable: Array | bool = True
    ) -> Layers:
        """An edge counts once one of its arcs leads to a drawn node, or every one does. A node is
        drawn once one of its edges counts, or every one does. The seeds are the first layer."""
        first_arc = self.arcs.first_arc
        arcs_due = np.ones(len(self.owner), np.int32)
        if every_arc and first_arc is not None:
            arcs_due = np.diff(first_arc)
        arcs_due = np.where(usable, arcs_due, np.int32(_NEVER))
        edges_due = np.where(every_edge, self.degrees, 1).astype(np.int32)
        edges_due[seeds] = _NEVER
        queue, count = np.empty(len(seeds), np.int32), int(seeds.sum())
        queue[:count] = seeds.nonzero()[0]
        first, edges, owner = self.first.data, self.edges.data, self.owner.data
        queued, arcs_left, edges_left = queue.data, arcs_due.data, edges_due.data
        firsts = [0]
        while (begin := firsts[-1]) < count:
            firsts.append(count)
            if count - begin > thresholds.SMALL_LAYER:
                counted = _run_down(arcs_due, self.edges[runs(self.first, queue[begin:count])[0]])
                drawn = _run_down(edges_due, self.owner[counted])
                queue[count : count + len(drawn)] = drawn
                count += len(drawn)
                continue
            for child in queued[begin:count]:
                for edge in edges[first[child] : first[child + 1]]:
                    arcs_left[edge] -= 1
                    if arcs_left[edge] == 0:
                        arcs_left[edge], node = _NEVER, owner[edge]
                        edges_left[node] -= 1
                        if edges_left[node] == 0:
                            edges_left[node], queued[count] = _NEVER, node
                            count += 1
        return Layers(queue[:count], firsts)


def _run_down(counts: Array, places: Array) -> Array:
    """Takes one off for each mention. Gives the places that have run out, each once."""
    np.subtract.at(counts, places, np.int32(1))
    spent = places[counts[places] <= 0]
    marks = np.arange(_NEVER, _NEVER + len(spent), dtype=np.int32)
    counts[spent] = marks
    return np.asarray(spent[counts[spent] == marks])
