"""Holds a compiled table against the evaluator, on a seeded sample of its states and moves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from verifier.compile.strategy.keys import NO_KEY
from verifier.compile.vectors import Array
from verifier.kernel.proofs.strategy import CompiledStates
from verifier.kernel.sampling import disagreement
from verifier.kernel.strategy.arrays.table import StateTable
from verifier.kernel.strategy.sampling import Sampler
from verifier.language.instance import Instance, State
from verifier.language.values import Move, Number, Value
from verifier.model.knowledge import LOST, PLAYING

_STARTS, _STATES = 2, 32  # in which moves are tried
_AT_A_START, _ELSEWHERE = 300, 16  # outcomes of each rule that are evaluated in such a state
_ENDINGS = 500  # states whose ending is compared, and as many of those that have one

Landing = tuple[int, Value, Number]  # a place; and, unless it is `lost`, the sight and the cost


def guarded_table(instance: Instance, listed: CompiledStates, priced: bool) -> StateTable:
    """For lower bounds. Ask for it through `Instance.derived`."""
    states = instance.derived(StateTable, listed, priced)
    hold(states, has_every_move=True)
    return states


def hold(states: StateTable, has_every_move: bool) -> None:
    instance, table = states.play.instance, states.table
    sampler, keys = Sampler(instance), states.tabulator.keys
    _hold_endings(states, sampler)
    starts = states.located(keys.starts())
    quotas = dict.fromkeys(sampler.some(range(table.gone), _STATES), _ELSEWHERE)
    quotas |= dict.fromkeys(_some(sampler, starts[starts < table.gone], _STARTS), _AT_A_START)
    draws = states.draws or max(1, states.tabulator.draw_count)
    for (place, quota), state in zip(quotas.items(), keys.states(states.live[list(quotas)])):
        most = max(1, quota // draws)
        if has_every_move:
            moves = sampler.moves(state, most)
        else:
            moves = list(map(states.move, sampler.some(range(len(states.numbers)), most)))
        for move in moves:
            if _compiled(states, place, move) != _evaluated(states, state, move):
                raise disagreement("rules", instance, state, move)


def _some(sampler: Sampler, places: Array, most: int) -> list[int]:
    return [int(places[i]) for i in sampler.some(range(len(places)), most)]


def _hold_endings(states: StateTable, sampler: Sampler) -> None:
    """The table has numbers for endings, so each number must stand for one value."""
    play, endings = states.play, states.table.endings
    places = sampler.some(range(len(endings)), _ENDINGS)
    places += _some(sampler, np.flatnonzero(endings >= 0), _ENDINGS)
    values: dict[int, Value] = {-1: None}
    numbers: dict[Value, int] = {None: -1}
    sampled = states.tabulator.keys.states(states.live[places])
    for state, found in zip(sampled, endings[places].tolist()):
        number = play.number(state)
        ending = play.ending(number) if play.status(number) is PLAYING else None
        is_same = values.setdefault(found, ending) == ending
        if not (is_same and numbers.setdefault(ending, found) == found):
            raise disagreement("rules", play.instance, state)


def _compiled(states: StateTable, place: int, move: Move) -> set[Landing]:
    table, number = states.table, states.tabulator.number(move)
    column = len(states.numbers) if number is None else int(states.numbers.searchsorted(number))
    if column == len(states.numbers) or states.numbers[column] != number:
        return {(table.lost, None, 0)}
    after, cost = table.after[place, :, column].tolist(), table.amount(table.costs[column])
    outcomes = (table.outcomes[code] for code in table.seen[place, :, column].tolist())
    return _or_lost(table.lost, [(to, x.sight, cost + x.toll) for to, x in zip(after, outcomes)])


def _evaluated(states: StateTable, state: State, move: Move) -> set[Landing]:
    lost = states.table.lost
    if not states.play.instance.is_legal(state, move):
        return {(lost, None, 0)}
    return _or_lost(lost, list(_landings(states, state, move)))


def _landings(states: StateTable, state: State, move: Move) -> Iterator[Landing]:
    play, table = states.play, states.table
    outcomes = play.instance.outcomes(state, move, most=states.draws)
    keys = states.tabulator.keys.of(outcome.state for outcome in outcomes)
    if NO_KEY in keys.tolist():
        raise disagreement("rules", play.instance, state, move)
    for outcome, place, is_listed in zip(outcomes, states.located(keys), states.lists(keys)):
        number, cost = play.number(outcome.state), outcome.cost if states.priced else 1
        status = play.status(number)
        if not is_listed:
            yield place, None, cost
        elif status is PLAYING:
            yield place if place < table.gone else -1, (outcome.observed, play.sight(number)), cost
        else:
            yield table.lost if status is LOST else table.gone, None, cost


def _or_lost(lost: int, landings: Sequence[Landing]) -> set[Landing]:
    return {(lost, None, 0)} if any(place == lost for place, _, _ in landings) else set(landings)
