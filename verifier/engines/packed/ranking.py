"""The ranks that show that play ends, or that it need not."""

from __future__ import annotations

import numpy as np

from verifier.compile.packed.graph import PackedGraph
from verifier.compile.vectors import Array
from verifier.engines.hints.attractors import Backwards
from verifier.engines.hints.offers import DOWN, Offers


def progress_ranks(
    offers: Offers, backwards: Backwards, bounds: Array, idle: Array, safe: Array | bool = True
) -> Array:
    """For a lower bound, which needs no progress at the idle nodes. -1 where there can be none."""
    graph = offers.graph
    inner, keeps = backwards.degrees.nonzero()[0], np.zeros(len(backwards.owner), bool)
    for some in graph.arcs.stretches(len(inner)):
        level = offers.level(inner[some])
        promised = bounds[backwards.owner[level.part.edges]]
        keeps[level.part.edges] = offers.of_edges(level, bounds, DOWN) >= promised
    seeds = idle | (backwards.degrees == 0)
    layers = backwards.attractor(seeds, ~graph.is_max, graph.by_adversary, keeps & safe)
    return layers.ranks(len(bounds))


def traps(graph: PackedGraph, backwards: Backwards) -> tuple[Array, Array]:
    """Where Max cannot make sure that play ends: a rank for rule 3 at each such node, and -1 at
    any other. With them, whether each edge is safe from those nodes."""
    ranks, whole = np.where(graph.lost, 0, -1).astype(np.int32), graph.arcs.whole()
    ends = (backwards.degrees == 0) & ~graph.lost
    while True:
        safe = whole.by_edge(np.logical_and, ranks[graph.arcs.target] < 0)
        layers = backwards.attractor(ends, ~graph.is_max, False, safe)
        trapped = (layers.ranks(len(ranks)) < 0) & (ranks < 0)
        if not trapped.any():
            return ranks, safe
        ranks[trapped] = ranks.max() + 1
