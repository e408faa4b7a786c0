"""The guard for a move with more draws than the evaluator could go through.

The evaluator makes some, as chance would. Each must be an arc, and the keys, the gains and the
costs must be spread as the arcs' weights say. That shows gross faults only, such as a lost factor.

By the inequality of Dvoretzky, Kiefer and Wolfowitz, the distribution function of n fair draws is
somewhere g from the true one with a chance of at most 2 exp(-2 n g²). So where n g² must not pass
16, the right weights are refused less than once in 10¹³ moves.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, repeat
from random import Random
from typing import NamedTuple

from verifier.compile.packed.graph import PackedGraph
from verifier.language.instance import Instance, Outcome, State
from verifier.language.values import Domain, Move, Number, Value
from verifier.model.dynamics import Dynamics
from verifier.model.tallies import tally_of

_DRAWS, _MOST_STRAY = 256, 16


class _Result(NamedTuple):
    key: int
    gain: Number  # player 1's
    cost: Number


def agree(graph: PackedGraph, edge: int, state: State, move: Move, player: int) -> bool:
    """The move is legal, and this is its edge."""
    instance, layout = graph.space.rules.instance, graph.space.rules.layout
    after, sign = instance.derived(Dynamics).after, -1 if player == 2 else 1
    made = [
        _Result(layout.key(after(x.state, player, x.again)), sign * x.gain, x.cost)
        for x in _outcomes(instance, state, move, player)
    ]
    results, weights = _arcs(graph, graph.drawing(edge))
    if not set(made) <= set(results):
        return False
    if "weight" in instance.puzzle.moves[move.name].keys:  # then the draws made are not fair
        return True
    return all(_fits(*columns, weights) for columns in zip(zip(*made), zip(*results)))


def _outcomes(instance: Instance, state: State, move: Move, player: int) -> Iterator[Outcome]:
    """Of those draws that `given` allows."""
    rule, random = instance.puzzle.moves[move.name], Random(0)
    scope, domains = instance.scope_of_move(state, move, player), dict[Value, Domain]()
    for _ in range(_DRAWS):
        for name, node in rule.draws.items():
            read = name, *(scope[earlier] for earlier in rule.draws if earlier in node.free)
            if read not in domains:
                domains[read] = instance.domain(node, scope)
            if not domains[read]:
                return
            scope[name] = domains[read].drawn(random)
        draws = tuple(scope[name] for name in rule.draws)
        if outcome := instance.outcome_of(rule, state, draws, 1, scope):
            yield outcome


def _arcs(graph: PackedGraph, edge: int) -> tuple[list[_Result], list[int]]:
    arcs = graph.arcs
    span = arcs.arcs_of(edge)
    places = range(span.start, span.stop)
    gains = map(arcs.gain.number, places) if arcs.gain else repeat(0)
    costs = map(arcs.cost.number, places) if arcs.cost else repeat(1)
    keys = graph.listing.keys[arcs.target[span]].tolist()
    return list(map(_Result, keys, gains, costs)), arcs.weights_of(edge)


def _fits(made: Sequence[Number], possible: Sequence[Number], weights: Sequence[int]) -> bool:
    counts, shares = Counter(made), tally_of(zip(possible, weights))
    n, total = len(made), sum(weights)
    gaps = accumulate(counts[x] * total - shares[x] * n for x in sorted(shares))  # times n * total
    return max(map(abs, gaps)) ** 2 <= _MOST_STRAY * n * total**2
