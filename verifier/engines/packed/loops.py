"""Tables for a packed graph in which play can go round."""

from __future__ import annotations

from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np

from verifier.compile import thresholds
from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.compile.vectors import Array
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.hints.attractors import Backwards
from verifier.engines.hints.offers import DOWN, LOST, Offers
from verifier.engines.hints.rebuilding import largest_value
from verifier.engines.packed import exact
from verifier.engines.packed.iteration import UNBOUNDED, by_value_iteration
from verifier.engines.packed.ranking import progress_ranks
from verifier.language.errors import Unsupported
from verifier.language.values import INF
from verifier.model.answers import StillOpen

_FINEST = 60  # binary places, or as many as there is room for


def solve(
    graph: PackedGraph, backwards: Backwards, bits: int | None, effort: Effort
) -> BoundTables:
    """Bounds to so many binary places, where the exact values are dear. May raise StillOpen."""
    ranks = None
    if graph.forever is None:
        layers = backwards.attractor(backwards.degrees == 0, every_edge=True, every_arc=False)
        ranks = layers.ranks(len(graph.end))
        if ranks.min() < 0:
            node = int((ranks < 0).nonzero()[0][-1])
            raise graph.reference.endless(graph.space.stage(graph.listing, node))
    if graph.total is None:
        table = _without_chance(graph, backwards, effort)
    elif bits is None or np.count_nonzero(backwards.degrees) <= tuning.CHEAP_LOOPS:
        table = _exactly(graph, backwards, ranks, effort)
    else:
        return by_value_iteration(graph, backwards, bits, ranks, effort)
    return BoundTables(table, table)


def _exactly(
    graph: PackedGraph, backwards: Backwards, ending: Array | None, effort: Effort
) -> BoundTable:
    guess = None
    if backwards.degrees.max() == 1:
        guess = exact.of_a_chain(graph, backwards, ending)
    else:
        with suppress(StillOpen):
            lower, upper = by_value_iteration(graph, backwards, _FINEST, ending, effort)
            guess = exact.Guess(exact.suggested(graph, lower), lower.lost, upper.ranks)
    if guess and (table := exact.by_one_matrix(graph, backwards, guess, effort)):
        return table
    from verifier.engines.packed.policies import by_policies

    return by_policies(graph, guess.policy if guess else {}, effort)


def _without_chance(graph: PackedGraph, backwards: Backwards, effort: Effort) -> BoundTable:
    """Every node begins at the worth of endless play, and rises as its children do."""
    offers = Offers(graph, graph.unit, largest_value(graph, len(graph.end)))
    values = offers.ends()
    values[backwards.degrees > 0] = floor = LOST if graph.forever == -INF else 0
    risen: Any = (values > floor).nonzero()[0]
    for rounds in count():
        if not len(risen):
            break
        if rounds > len(values):
            raise Unsupported(UNBOUNDED)
        if len(risen) * 8 <= thresholds.SMALL_LAYER:
            risen = _raised_singly(offers, backwards, values, risen)
            effort.spend(tuning.VALUED_DRAW * (1 + len(risen)))
            continue
        parents, parts = backwards.parents(np.asarray(risen)), [np.zeros(0, np.int32)]
        for some in graph.arcs.stretches(len(parents)):
            level = offers.level(parents[some])
            best = offers.best(level, offers.of_edges(level, values, DOWN))
            parts.append(level.nodes[best > values[level.nodes]])
            values[level.nodes] = best
            effort.spend(tuning.LEVEL + len(level.targets) // tuning.LISTED_ARCS_PER_UNIT)
        risen = np.concatenate(parts)
    ranks = progress_ranks(offers, backwards, values, values <= floor)
    return offers.table(values, ranks)


def _raised_singly(offers: Offers, backwards: Backwards, values: Array, risen: Any) -> list[int]:
    first, raised = backwards.first, []
    edges = (e for n in risen for e in backwards.edges[first.item(n) : first.item(n + 1)].tolist())
    for node in dict.fromkeys(map(backwards.owner.item, edges)):
        best = offers.best_of_one(node, values, DOWN)
        if best > values.item(node):
            values[node] = best
            raised.append(node)
    return raised
