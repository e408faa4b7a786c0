"""Bounds from the compiled rules, for puzzles whose states or moves are too many to list."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.compile.plays import Model, Planner, Refuter, Scenario
from verifier.compile.terms import Term, values_of
from verifier.kernel.evidence import Evidence, integer, read_state, read_value, require
from verifier.kernel.lrat import check_refutation
from verifier.kernel.strategy.play import Cells, Play
from verifier.language.instance import State
from verifier.language.values import Move


def read_starts(play: Play, data: Evidence) -> list[State]:
    starts = [read_state(play.instance, state) for state in data]
    require(all(map(play.is_start, starts)), "this is not a start")
    return starts


def cells_of(play: Play, starts: Sequence[State]) -> Cells | None:
    return play.split([(0, play.number(state)) for state in starts])


def check_plan(play: Play, plan: Sequence[Move], data: Evidence) -> None:
    """There is a start, and no play defeats the plan."""
    require(read_starts(play, data["starts"]), "there may be no start")
    check_refutation(Refuter(play.instance.derived(Model), plan).cnf.clauses, data["lrat"])


def fewest_moves(play: Play, data: Evidence, fixed: bool) -> int:
    """A lower bound."""
    starts = read_starts(play, data["starts"])
    if "lrat" not in data:
        return information(play, starts)
    require(fixed or play.blind, "the player is not held to a fixed plan")
    moves = integer(data["moves"])
    require(0 <= moves <= 10_000, "the number of moves is out of range")
    planner = Planner(play.instance.derived(Model), moves)
    for start, steps in zip(starts, data["scenarios"], strict=True):
        draws = [{name: read_value(values) for name, values in step.items()} for step in steps]
        planner.survive(Scenario(start, draws))
    check_refutation(planner.cnf.clauses, data["lrat"])
    return moves + 1


def information(play: Play, starts: Sequence[State]) -> int:
    """If play never stops and no move changes `know`, then m moves with w possible observations
    each tell at most w ** m of its values apart. Gives 0 where that does not apply."""
    model, know = play.instance.derived(Model), play.rules.get("know")
    moves = model.moves.values()
    if not know or "stop" in play.rules or any(know.reads & set(m.rule.updates) for m in moves):
        return 0
    faults = [fault for m in moves for fault in (m.legality_fails, m.fails)]
    sights = [values_of(x) for x in (model.see.value, *model.observed.values())]
    if any(isinstance(fault, Term) or fault for fault in faults) or None in sights:
        return 0
    ways = len(sights[0] or ()) * max(len(values or ()) for values in sights[1:])
    cells = (cells_of(play, starts) or {}).values()
    count = max(
        (len({play.instance.rule("know", play.states[s]) for s in c}) for c in cells), default=0
    )
    return next(m for m in range(count + 1) if ways**m >= count or m == count)
