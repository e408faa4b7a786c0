"""Upper bounds: a plan or a decision graph, played against every start and every draw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from verifier.kernel.bound import LOWER, Side
from verifier.kernel.evidence import Rejected, pick, require
from verifier.kernel.proofs.strategy import (
    DecisionGraph,
    FirstNode,
    Plan,
    Replayed,
    Unbeaten,
    Upper,
    Works,
)
from verifier.kernel.strategy.members import require_move
from verifier.language.values import INF, Move, Number
from verifier.model.decisions import Following
from verifier.model.knowledge import InfoSet, Play


def check(play: Play, proof: Upper, priced: bool, fixed: bool) -> Number:
    """The most that the strategy can cost, or else the most moves that it can take."""
    if isinstance(proof, Plan):
        require_works(play, proof.moves, proof.works)
        return play.spending(proof.moves)[-1] if priced else len(proof.moves)
    require(not fixed, "no adaptive strategy can serve")
    if proof.replayed and not priced:
        from verifier.kernel.strategy.arrays import replay  # the level "rules" loads no compiler

        return replay.most_moves(play, proof)
    if (start := play.start()) is None:
        raise Rejected("no adaptive strategy can serve")
    roots = dict(proof.roots)
    return worst_case(play, proof, {start[seen]: roots[seen] for seen in start}, priced)


def require_works(play: Play, plan: Sequence[Move], proof: Works) -> None:
    for move in plan:
        require_move(play.instance, move)
    if isinstance(proof, Unbeaten):
        from verifier.kernel.strategy import unlisted

        unlisted.require_unbeaten(play, plan, proof)
    elif isinstance(proof, Replayed):
        from verifier.kernel.strategy.arrays import replay

        replay.require_works(play, plan, proof)
    else:
        require(play.works(plan, play.start()), "the plan does not work")


def check_opening(
    play: Play, sets: Sequence[InfoSet], strategy: Plan | FirstNode, upper: Upper | None
) -> tuple[Move, Number]:
    """The first move of a strategy that finishes these starting sets, and its most moves."""
    if isinstance(strategy, Plan):
        return strategy.moves[0], check(play, strategy, priced=False, fixed=True)
    if not play.adaptive or not isinstance(upper, DecisionGraph):
        raise Rejected("no adaptive strategy can serve")
    decision = pick(upper.nodes, strategy.node)
    if decision is None:
        raise Rejected("an opening must make a move")
    roots = dict.fromkeys(sets, strategy.node)
    return decision.move, worst_case(play, upper, roots, priced=False)


def worst_case(
    play: Play, graph: DecisionGraph, roots: Mapping[InfoSet, int], priced: bool
) -> Number:
    """Min has every choice, so the bound needs no table: the checker finds it, or finds a loop."""
    following = Following(play, graph.nodes, roots, priced)
    worth = Side(following, (), LOWER).at(following.root)
    require(worth > -INF, f"the strategy fails: {following.flaw}")
    return -worth
