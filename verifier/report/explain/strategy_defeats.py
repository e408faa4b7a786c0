"""How the adversary wins: against one plan, or against every strategy."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verifier.bits import members
from verifier.kernel.proofs.strategy import (
    PAIRS,
    EasySets,
    EvaluatedStates,
    HardSets,
    ListedStates,
    Lower,
    NoMultiset,
    Orbits,
    Ranked,
)
from verifier.language.instance import State
from verifier.language.values import INF, Move, Value, brief, order, show_bindings
from verifier.model.knowledge import LOST, PLAYING, Play
from verifier.report.blocks import Block, Steps, Text
from verifier.report.explain import scenes
from verifier.report.numbers import counted
from verifier.report.wording import state_in_words

_EXAMPLE_MOVES = 3
_STARTS_TO_TRY = 20_000


def show_state(play: Play, number: int) -> str:
    return state_in_words(play.instance, play.state(number), 70)


def show_states(play: Play, numbers: Iterable[int], most: int = 4) -> str:
    ranked = sorted(numbers, key=lambda number: order(play.state(number)))
    text = "; ".join(show_state(play, number) for number in ranked[:most])
    return text + (f" and {len(ranked) - most:,} more" if len(ranked) > most else "")


class _Play(NamedTuple):
    """One play so far, as a list linked backwards."""

    number: int
    seen: int  # equal for plays that have looked alike to the player
    move: Move | None = None
    draws: State = ()
    before: _Play | None = None


def defeat(
    play: Play, plan: Sequence[Move], beating_starts: Sequence[State], full: bool
) -> list[Block]:
    """The shortest play that defeats the plan, or two that it cannot tell apart."""
    few = play.instance.start_count <= _STARTS_TO_TRY
    histories: dict[Value, int] = {}

    def history(earlier: int, observed: Value, number: int) -> int:
        key = (earlier, observed, play.sight(number)) if "know" in play.rules else ()
        return histories.setdefault(key, len(histories))

    starts = map(play.number, play.instance.starts() if few else beating_starts)
    lines = [_Play(number, history(-1, 0, number)) for number in starts]
    for move in [*plan, None]:
        if lost := next((line for line in lines if play.status(line.number) is LOST), None):
            return [*_told(play, lost, full), Text("There `rules.fail` holds.")]
        lines = [line for line in lines if play.status(line.number) is PLAYING]
        if move is None:
            break
        later: dict[tuple[int, int], _Play] = {}
        for line in lines:
            if play.arrivals(line.number, move) is None:
                return [*_told(play, line, full), Text(f"There the next move, {move}, is illegal.")]
            for outcome in play.instance.outcomes(play.state(line.number), move):
                number = play.number(outcome.state)
                seen = history(line.seen, outcome.observed, number)
                later.setdefault((number, seen), _Play(number, seen, move, outcome.draws, line))
        lines = list(later.values())
    return _unfinished(play, lines, full)


def _unfinished(play: Play, lines: Sequence[_Play], full: bool) -> list[Block]:
    first: dict[int, _Play] = {}
    for line in lines:
        if play.ending(line.number) is None:
            unmet = "the goal does not hold" if "goal" in play.rules else "play has not stopped"
            return [*_told(play, line, full), Text(f"The plan is over, and {unmet}.")]
        other = first.setdefault(line.seen, line)
        if play.ending(other.number) != play.ending(line.number):
            values = " and ".join(brief(play.ending(end.number)) for end in (other, line))
            wanted = play.rules["know"].place.text
            moral = f"The player sees the same in both, yet {wanted} is {values}."
            return [*_told(play, other, full), *_told(play, line, full), Text(moral)]
    return []


def _told(play: Play, line: _Play, full: bool) -> list[Block]:
    steps, moves, states = [], [], [play.state(line.number)]
    while line.before and line.move:
        draws = show_bindings(play.instance.puzzle.moves[line.move.name].draws, line.draws)
        made = f"{line.move} with {draws}" if draws else str(line.move)
        steps.append(f"{made} gives {show_state(play, line.number)}")
        moves.append(line.move)
        line = line.before
        states.append(play.state(line.number))
    opening = f"The adversary starts from {show_state(play, line.number)}"
    return [
        Steps(opening, steps[::-1]) if steps else Text(f"{opening}."),
        *scenes.boards(play.instance, scenes.of_states(states[::-1], moves[::-1]), full),
    ]


def holding_out(play: Play, lower: Lower) -> list[Block]:
    """For a puzzle that cannot be solved at all."""
    if play.start() is None:
        starts = map(play.number, play.instance.starts())
        lost = next(number for number in starts if play.status(number) is LOST)
        return [Text(f"Play is lost at the start {show_state(play, lost)}.")]
    if isinstance(lower, Ranked):
        endless = [place for place, rank in enumerate(lower.ranks) if rank == INF]
        return _trap(play, set(_live(play, lower.listed, endless)))
    if isinstance(lower, NoMultiset):
        return [Text("The order of the moves makes no difference, and no choice of them works.")]
    if isinstance(lower, Orbits):
        return [Text("A search of every state that play can reach meets no success.")]
    if isinstance(lower, EasySets):
        sets = counted(len(lower.sets), "set")
        return [
            Text(f"Whatever can be finished lies in one of {sets} of states. The start does not.")
        ]
    endless = [s.mask for s in lower.sets if s.cost == INF] if isinstance(lower, HardSets) else []
    if not isinstance(lower, HardSets) or not endless:
        return [Text("No move removes or separates any states, and there are too many to end on.")]
    text = (
        f"The adversary can always keep the whole of one of {counted(len(endless), 'set')} of "
        "states possible, and play cannot end on any of them."
    )
    grouping = lower.grouping
    if grouping.view != PAIRS:
        smallest = set(members(min(endless, key=int.bit_count)))
        examples = {k: place for place, k in enumerate(grouping.classes) if k in smallest}
        text += (
            f" The smallest: {show_states(play, _live(play, grouping.listed, examples.values()))}."
        )
    return [Text(text)]


def _live(play: Play, listed: ListedStates, places: Iterable[int]) -> list[int]:
    """The numbers of the listed states that have these places."""
    if isinstance(listed, EvaluatedStates):
        numbers = dict.fromkeys(map(play.number, listed.states))
        live = [number for number in numbers if play.status(number) is PLAYING]
        return [live[place] for place in places]
    from verifier.kernel.strategy.arrays.table import StateTable  # loads NumPy

    table = play.instance.derived(StateTable, listed, False, ())
    return list(map(play.number, table.tabulator.keys.states(table.live[list(places)])))


def _trap(play: Play, trap: set[int]) -> list[Block]:
    sets = (play.start() or {}).values()
    here = min(trap & set().union(*sets), key=lambda number: order(play.state(number)))
    blocks: list[Block] = [
        Text(
            f"Even if the player could see the state, the adversary could keep it among "
            f"{counted(len(trap), 'state')} in which play cannot end, starting from "
            f"{show_state(play, here)}."
        )
    ]
    moves, answers = play.instance.moves(play.state(here)), []
    for move in moves[:: max(1, len(moves) // _EXAMPLE_MOVES)][:_EXAMPLE_MOVES]:
        for outcome in play.instance.outcomes(play.state(here), move):
            if outcome.draws and (number := play.number(outcome.state)) in trap:
                draws = show_bindings(play.instance.puzzle.moves[move.name].draws, outcome.draws)
                answers.append(f"to {move}: {draws}, which gives {show_state(play, number)}")
                break
    return [*blocks, Steps("Some of its answers there", answers)] if answers else blocks
