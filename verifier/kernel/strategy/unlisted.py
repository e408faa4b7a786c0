"""Bounds from the compiled rules, for puzzles whose states or moves are too many to list."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.compile.strategy.ground import GroundMoves
from verifier.compile.strategy.multisets import Multisets
from verifier.compile.strategy.plays import Planner, Refuter, Scenario, possible_sights
from verifier.kernel.constraints import check_none
from verifier.kernel.evidence import require
from verifier.kernel.proofs.strategy import (
    FewStops,
    NoMultiset,
    NoPlan,
    Orbits,
    TooFewSights,
    Unbeaten,
    Unlisted,
)
from verifier.kernel.strategy.guard import PlaysGuard, hold_ground_moves
from verifier.kernel.strategy.members import require_starts
from verifier.kernel.strategy.trees import MOST_MOVES
from verifier.language.instance import State
from verifier.language.values import Move, Number
from verifier.model.knowledge import Play


def require_unbeaten(play: Play, plan: Sequence[Move], proof: Unbeaten) -> None:
    """There is a start, and no play defeats the plan."""
    require_starts(play, [proof.start])
    check_none(Refuter(play.instance, plan).encoder, proof.lrat)
    PlaysGuard(play).follow(plan, proof.start)


def lower_bound(play: Play, proof: Unlisted, priced: bool, fixed: bool) -> Number:
    if isinstance(proof, NoMultiset):
        return _no_multiset(play, proof, priced)
    require(not priced, "this bound counts moves, not costs")
    match proof:
        case TooFewSights(starts):
            require_starts(play, starts)
            moves = information(play, starts)
            if moves:
                PlaysGuard(play).count_sights(starts, moves)
            return moves
        case NoPlan():
            return _no_plan(play, proof, fixed)
        case FewStops():
            from verifier.kernel.strategy.arrays.stops import few_stops  # loads NumPy

            return few_stops(play, proof, fixed)
        case Orbits():
            from verifier.kernel.strategy.arrays.orbits import check_orbits

            return check_orbits(play, proof)


def _no_multiset(play: Play, proof: NoMultiset, priced: bool) -> Number:
    """Even a player who knows the first start has no cheaper plan."""
    ground = play.instance.derived(GroundMoves)
    start = next(play.instance.starts())
    check_none(Multisets(ground, start, priced, proof.cost).encoder, proof.lrat)
    hold_ground_moves(play, ground, start)
    return proof.cost


def _no_plan(play: Play, proof: NoPlan, fixed: bool) -> int:
    starts = [script.start for script in proof.scripts]
    require_starts(play, starts)
    require(fixed or play.blind, "the player is not held to a fixed plan")
    require(0 <= proof.moves <= MOST_MOVES, "the number of moves is out of range")
    planner = Planner(play.instance, proof.moves)
    for start, draws in proof.scripts:
        planner.survive(Scenario(start, [dict(step) for step in draws]))
    check_none(planner.encoder, proof.lrat)
    PlaysGuard(play).explore(starts, proof.moves)
    return proof.moves + 1


def information(play: Play, starts: Sequence[State]) -> int:
    """If play never stops and no move changes `know`, then m moves with w possible observations
    each tell at most w ** m of its values apart. Gives 0 where that does not apply."""
    instance, know = play.instance, play.rules.get("know")
    updated = {name for rule in instance.puzzle.moves.values() for name in rule.updates}
    if not know or "stop" in play.rules or know.reads & updated:
        return 0
    sights = possible_sights(instance)
    if sights is None:
        return 0
    ways = len(sights.see) * max(map(len, sights.observe.values()), default=1)
    cases = 0
    for possible in (play.start_among(starts) or {}).values():
        values = {instance.rule("know", play.state(number)) for number in possible}
        cases = max(cases, len(values))
    moves = 0
    while ways**moves < cases and moves < cases:  # with one way, no number of moves is enough
        moves += 1
    return moves
