"""Exact values of a graph with loops and chance: the policy that bounds suggest, solved once."""

from __future__ import annotations

import numpy as np

from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.attractors import Backwards
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.packed.offers import DOWN, UP, Level, Offers
from verifier.compile.vectors import Array
from verifier.engines.engine import Effort
from verifier.engines.packed import refinement
from verifier.engines.packed.ranking import progress_ranks

DENSE = 2_500  # nodes, up to which the equations are solved as one matrix
_ROUNDS = 8  # of mending a policy that chose wrongly between nearly equal moves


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


def by_one_matrix(
    graph: PackedGraph, backwards: Backwards, bounds: BoundTables, effort: Effort
) -> BoundTable | None:
    """None if the suggested policy is not the best, and is not soon mended."""
    policy, lost = suggested(graph, bounds.lower), bounds.lower.lost
    if not 0 < len(policy) <= DENSE or graph.reach(0, graph.unit) >= 2**31:
        return None
    nodes = ((backwards.degrees > 0) & ~lost).nonzero()[0]
    for _ in range(_ROUNDS):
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
    else:
        return None
    if graph.forever is None:
        return BoundTable(values, offers.scale, lost, bounds.upper.ranks)
    is_safe = graph.arcs.whole().by_edge(np.logical_and, ~lost[graph.arcs.target])
    idle = values <= 0 if graph.forever == 0 else lost
    ranks = progress_ranks(offers, backwards, values, idle, is_safe)
    table = BoundTable(values, offers.scale, lost, np.where(lost, bounds.upper.ranks, ranks))
    return table if ranks.min() >= 0 else None


def _equations(graph: PackedGraph, policy: dict[int, int]) -> tuple[Array, Array]:
    """A node outside the policy is an end, or is worth 0."""
    arcs, rows = graph.arcs, {node: row for row, node in enumerate(policy)}
    matrix, constants = np.zeros((len(rows), len(rows)), np.int64), [0] * len(rows)
    for row, edge in enumerate(policy.values()):
        constants[row] = 0 if graph.gain is None else graph.gain.item(edge)
        for weight, child in zip(arcs.weights_of(edge), arcs.targets_of(edge)):
            matrix[row, row] += weight
            if child in rows:
                matrix[row, rows[child]] -= weight
            else:
                constants[row] += weight * graph.end.item(child)
    return matrix, np.array(constants, np.int64)
