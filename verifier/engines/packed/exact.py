"""Exact values of a graph with loops and chance: the policy that bounds suggest, solved once."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.arcs import magnitude
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.vectors import Array
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.hints.attractors import Backwards
from verifier.engines.hints.offers import DOWN, UP, Level, Offers
from verifier.engines.packed import refinement
from verifier.engines.packed.ranking import progress_ranks, traps
from verifier.language.values import INF


def suggested(graph: PackedGraph, lower: BoundTable) -> dict[int, int]:
    """An edge for each node whose lower bound is above the worth of endless play. Max's is the best
    of those that make progress, so that play ends whatever Min does."""
    is_idle = lower.lost | (lower.numerators <= 0 if graph.forever == 0 else False)
    nodes = ((graph.arcs.degrees() > 0) & ~is_idle).nonzero()[0]
    if not len(nodes):
        return {}
    offers = Offers(graph, lower.scale, int(np.abs(lower.numerators).max()))
    level = offers.level(nodes)
    offered, owners = offers.of_edges(level, lower.numerators, DOWN), _owners(level)
    falls = lower.ranks[level.targets] < lower.ranks[level.part.to_arcs(owners)]
    is_fit = level.part.by_edge(np.logical_or, falls) & _is_safe(level, lower.lost)
    is_max = graph.is_max[owners]
    order = np.lexsort([np.where(is_max, -offered, offered), is_max & ~is_fit, owners])
    edges = np.asarray(level.part.edges)[order[level.part.first_edge[:-1]]]
    return dict(zip(nodes.tolist(), edges.tolist()))


def _owners(level: Level) -> Array:
    return level.nodes.repeat(np.diff(level.part.first_edge))


def _is_safe(level: Level, lost: Array) -> Array:
    return ~level.part.by_edge(np.logical_or, lost[level.targets])


def suits_one_matrix(graph: PackedGraph) -> bool:
    """Nodes are numbered by their distance from the start, so a walk's matrix is a band. A thin one
    is left to elimination."""
    arcs = graph.arcs
    is_inner = arcs.degrees() > 0
    if (count := int(is_inner.sum())) <= tuning.DENSE_NODES:
        return True
    rows = np.cumsum(is_inner)
    gaps: Array = rows.repeat(np.diff(arcs.arc_offsets())) - rows[arcs.target]
    width = magnitude(gaps[is_inner[arcs.target]])
    return width > tuning.THIN_BAND and count * width <= tuning.BAND_ROOM * tuning.DENSE_NODES**2


class Guess(NamedTuple):
    """A policy; the nodes that are worth -inf, and the ranks that an upper bound needs."""

    policy: dict[int, int]
    lost: Array
    ranks: Array


def of_a_chain(graph: PackedGraph, backwards: Backwards, ending: Array | None) -> Guess:
    """Where nobody has a choice, no bounds are needed, and those of a long walk come slowly."""
    count, is_end = len(graph.end), backwards.degrees == 0
    trap_ranks = traps(graph, backwards)[0] if graph.forever == -INF else np.full(count, -1)
    may_end = backwards.attractor(is_end, every_edge=True, every_arc=False).ranks(count) >= 0
    nodes = (may_end & ~is_end & (trap_ranks < 0)).nonzero()[0]
    policy = dict(zip(nodes.tolist(), graph.arcs.first_edge[nodes].tolist()))
    return Guess(policy, trap_ranks >= 0, np.maximum(trap_ranks, 0) if ending is None else ending)


def by_one_matrix(
    graph: PackedGraph, backwards: Backwards, guess: Guess, effort: Effort
) -> BoundTable | None:
    """None if the guessed policy is not the best, and is not soon mended."""
    policy, lost = dict(guess.policy), guess.lost
    if not policy or not suits_one_matrix(graph) or graph.reach(0, graph.unit) >= 2**31:
        return None
    nodes = ((backwards.degrees > 0) & ~lost).nonzero()[0]
    for _ in range(tuning.MENDING_ROUNDS):
        if (solution := refinement.solve(*_equations(graph, policy), effort)) is None:
            return None
        offers = Offers(graph, graph.unit * solution[1], None)
        values, level = offers.ends(), offers.level(nodes)
        values[list(policy)] = solution[0]
        owners = _owners(level)
        raises = offers.of_edges(level, values, UP) > values[owners]
        lowers = offers.of_edges(level, values, DOWN) < values[owners]
        is_stale = np.logical_and.reduceat(raises, level.part.first_edge[:-1])  # it was taken for 0
        lowers[level.part.first_edge[:-1][is_stale]] = True
        is_better = np.where(graph.is_max[owners], raises & _is_safe(level, lost), lowers)
        if not is_better.any():
            break
        better = np.asarray(level.part.edges)[is_better]
        policy |= zip(owners[is_better].tolist(), better.tolist())
        policy = dict(sorted(policy.items()))  # which keeps the band narrow
    else:
        return None
    if graph.forever is None:
        return BoundTable(values, offers.scale, lost, guess.ranks)
    is_safe = graph.arcs.whole().by_edge(np.logical_and, ~lost[graph.arcs.target])
    idle = values <= 0 if graph.forever == 0 else lost
    ranks = progress_ranks(offers, backwards, values, idle, is_safe)
    table = BoundTable(values, offers.scale, lost, np.where(lost, guess.ranks, ranks))
    return table if ranks.min() >= 0 else None


def _equations(graph: PackedGraph, policy: dict[int, int]) -> tuple[refinement.SparseMatrix, Array]:
    """A node outside the policy is an end, or is worth 0."""
    arcs, rows = graph.arcs, {node: row for row, node in enumerate(policy)}
    matrix, constants = Counter[tuple[int, int]](), [0] * len(rows)
    for row, edge in enumerate(policy.values()):
        constants[row] = 0 if graph.gain is None else graph.gain.item(edge)
        for weight, child in zip(arcs.weights_of(edge), arcs.targets_of(edge)):
            matrix[row, row] += weight
            if child in rows:
                matrix[row, rows[child]] -= weight
            else:
                constants[row] += weight * graph.end.item(child)
    columns = (np.array(column, np.int64) for column in (*zip(*matrix), list(matrix.values())))
    return refinement.SparseMatrix(*columns), np.array(constants, np.int64)
