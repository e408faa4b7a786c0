"""Decision graphs under the one checker of bounds, against a direct walk that uses no graph."""

import random
from contextlib import suppress
from dataclasses import replace

from tests.soundness import harness, puzzles
from verifier.engines.engine import SECOND, Effort, OutOfEffort
from verifier.engines.strategy.objective import Objective
from verifier.engines.strategy.search import StrategySearch
from verifier.kernel.evidence import Rejected, index, require
from verifier.kernel.proofs.strategy import DecisionGraph
from verifier.kernel.strategy import upper
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.values import exact
from verifier.model.knowledge import Play


def worst_case(play, graph, roots, priced):
    """A decision leads only to earlier nodes, so play cannot go on for ever."""
    worst = 0
    waiting = {}
    for possible, root in roots.items():
        waiting.setdefault(index(root, len(graph.nodes)), {})[possible] = 0
    for number in filter(waiting.__contains__, reversed(range(len(graph.nodes)))):
        for here, spent in waiting.pop(number).items():
            decision = graph.nodes[number]
            if decision is None:
                require(play.may_end(here), "the strategy ends play too early")
                continue
            move = decision.move
            sightings = play.advance(here, move)
            require(sightings is not None, f"the strategy's move {move} is illegal, or can lose")
            total = spent + (play.fixed_cost(move) if priced else 1)
            worst = max(worst, total)
            following = {seen: index(node, number) for seen, node in decision.then}
            for seen, later in (sightings or {}).items():
                reached = waiting.setdefault(following[seen], {})
                reached[later] = max(total, reached.get(later, 0))
    return exact(worst)


def altered(rng, graph):
    """One decision takes another's move, or leads to other earlier decisions."""
    nodes, at = list(graph.nodes), rng.randrange(1, len(graph.nodes))
    then = tuple((seen, rng.randrange(at)) for seen, _ in nodes[at].then)
    moved = nodes[at]._replace(move=rng.choice(nodes[1:]).move)
    nodes[at] = rng.choice([moved, nodes[at]._replace(then=then), None])
    return replace(graph, nodes=tuple(nodes))


def result(checker, *arguments):
    try:
        return checker(*arguments)
    except (Rejected, KeyError, PuzzleError):
        return None


def side_by_side(seeds):
    """The two checkers' results, for the graphs of the campaign's puzzles and for altered ones."""
    for seed in seeds:
        rng, graph = random.Random(seed), None
        with suppress(PuzzleError, Unsupported, OutOfEffort):
            asked = harness.pose(puzzles.puzzle("strategy", seed)[0], ("fewest_moves", {}))
            graph = StrategySearch(Objective(asked)).solve(Effort(SECOND // 20)).evidence.upper
        if isinstance(graph, DecisionGraph):
            play = asked.instance.derived(Play)
            roots = {play.start()[seen]: node for seen, node in graph.roots}
            for tried in [graph, *(altered(rng, graph) for _ in range(6))]:
                arguments = play, tried, roots, rng.random() < 0.5
                yield result(upper.worst_case, *arguments), result(worst_case, *arguments)


def test_both_checkers_give_the_same_bounds_and_the_same_refusals():
    new, old = zip(*side_by_side(range(100)))
    assert new == old
    assert 20 < new.count(None) < len(new) - 20
