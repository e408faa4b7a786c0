"""A strategy, played by the compiled rules from every start at once. `Following` is its twin."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.arcs import distinct_of
from verifier.compile.strategy.keys import NO_KEY
from verifier.compile.strategy.tabulator import Tabulator
from verifier.compile.vectors import Array, Vector, coded, combinations_met, distinct
from verifier.kernel.evidence import index, require
from verifier.kernel.proofs.strategy import CompiledStates, DecisionGraph, Replayed
from verifier.kernel.sampling import any_state, disagreement
from verifier.kernel.strategy.arrays.guard import hold
from verifier.kernel.strategy.arrays.table import Codebook, StateTable, Table
from verifier.kernel.strategy.members import require_move
from verifier.language.instance import Instance, State
from verifier.language.values import Move, Value
from verifier.model.knowledge import LOST, PLAYING, Play

_BEFORE = -1  # the node at which the start is chosen
_GUESSES, _PLAYS, _LONGEST = 200, 6, 200  # of a start; and the plays and moves of the evaluator's
_FAILS = "the strategy fails"


class _Strategy(NamedTuple):
    moves: Sequence[Move | None]  # of each node; None where play ends
    then: Callable[[int, Value], int]  # the next node, after a node and a sight


def most_moves(play: Play, graph: DecisionGraph) -> int:
    @cache
    def following(node: int) -> dict[Value, int]:
        decision = None if node == _BEFORE else graph.nodes[node]
        return dict(decision.then if decision else graph.roots)

    def then(node: int, sight: Value) -> int:
        require(sight in following(node), f"{_FAILS}: it has no decision for something seen")
        return index(following(node)[sight], len(graph.nodes))

    return _played(play, _Strategy([node and node.move for node in graph.nodes], then))


def require_works(play: Play, plan: Sequence[Move], proof: Replayed) -> None:
    strategy = _Strategy([*plan, None], lambda node, sight: node + 1)
    if proof.listed is None:
        _played(play, strategy)
    else:
        play.instance.derived(_played_on_a_table, tuple(plan), proof.listed)
        _hold(play, strategy, len(plan))


def _numbers(play: Play, moves: Sequence[Move | None]) -> Array:
    """-1 where there is no move."""
    tabulator, numbers = play.instance.derived(Tabulator), dict[Move | None, int | None]({None: -1})
    for move in filter(None, set(moves)):
        require_move(play.instance, move)
        numbers[move] = tabulator.number(move)
    require(None not in numbers.values(), f"{_FAILS}: one of its moves is never legal")
    return np.array([numbers[move] for move in moves], np.int64)


def _played(play: Play, strategy: _Strategy) -> int:
    """The most moves that it takes. Each row is a state that is possible, with its *group*: the
    plays that have looked alike, or without `know` just those that have come to one node."""
    tabulator, numbers = play.instance.derived(Tabulator), _numbers(play, strategy.moves)
    keys, observations = tabulator.keys.starts(), Codebook(0)
    groups = observed = np.zeros(len(keys), np.intp)
    nodes, made = np.array([_BEFORE]), 0
    while True:
        looks = tabulator.looks(keys)
        require(not looks.lost.any(), f"{_FAILS}: it can lose")
        live = np.flatnonzero(looks.live)
        if not len(live):
            break
        sights = Vector(observed[live], list(observations.numbers)), _rows(looks.sight, live)
        cases, groups = combinations_met([Vector(groups[live]), *sights])
        earlier = nodes.tolist()
        nodes = np.array([strategy.then(earlier[g], (x, y)) for g, x, y in zip(*cases)])
        moves = numbers[nodes][groups]
        ended = live[moves < 0]
        known, ending = coded(_rows(looks.known, ended))[1], groups[moves < 0]
        one_each = len(distinct_of(ending * len(keys) + known)) == len(distinct_of(ending))
        require(looks.may_end[ended].all() and one_each, f"{_FAILS}: it ends play too early")
        if "know" not in play.rules:
            nodes, same = distinct(nodes)
            groups = same[groups]
        going = np.flatnonzero(moves >= 0)
        if not len(going):
            break
        made += 1
        require(made <= len(strategy.moves), f"{_FAILS}: it may go on for ever")
        going = going[_distinct_rows(groups[going], keys[live[going]])]
        keys, rows, observed = _advanced(tabulator, keys[live[going]], moves[going], observations)
        groups = groups[going[rows]]
    _hold(play, strategy, made)
    return made


def _rows(x: Vector, rows: Array) -> Vector:
    return Vector(x.array[rows], x.values)


def _distinct_rows(groups: Array, keys: Array) -> Array:
    """The places of the rows that are left without their repeats."""
    ordered = np.sort(keys)
    if not (ordered[1:] == ordered[:-1]).any():
        return np.arange(len(keys))
    return np.unique(groups * len(keys) + distinct(keys)[1], return_index=True)[1]


def _advanced(
    tabulator: Tabulator, keys: Array, moves: Array, observations: Codebook
) -> list[Array]:
    """For each draw of each row's move: the next key, the row, and what is observed."""
    pieces, places = [], np.arange(len(keys))
    for batch in tabulator.made(keys, moves):
        require(batch.legal.all(), f"{_FAILS}: a move may be illegal")
        rows, observed = places[batch.states, None, None], observations.codes(batch.observed)
        pieces.append([x.ravel() for x in np.broadcast_arrays(batch.after, rows, observed)])
    return [np.concatenate(column) for column in zip(*pieces)]


def _played_on_a_table(instance: Instance, plan: Sequence[Move], listed: CompiledStates) -> None:
    """What is possible is a union of *spreads*: all that the last move may make of one state. Where
    the adversary shuffles, far fewer spreads differ than states do. What is seen is ignored, which
    can only make it harder to end."""
    require(listed.draws is None, "a plan must meet every draw")
    numbers, columns = distinct(_numbers(instance.derived(Play), plan))
    states = instance.derived(StateTable, listed, False, tuple(numbers.tolist()))
    hold(states, has_every_move=False)
    table = states.table
    by_move = [_spreads(table, column) for column in range(len(numbers))]
    spreads = {column: rows for column, (rows, _) in enumerate(by_move)}
    spreads[_BEFORE] = states.located(states.tabulator.keys.starts())[:, None]

    @cache
    def onward(last: int, column: int) -> Array:
        return np.asarray(by_move[column][1].take(spreads[last]))

    last, possible = _BEFORE, np.arange(len(spreads[_BEFORE]))
    for column in columns.tolist():
        flags = np.zeros(len(spreads[column]), bool)
        flags[onward(last, column).take(possible, axis=0)] = True
        last, possible = column, flags.nonzero()[0]
    final = distinct_of(spreads[last][possible].ravel())
    require(table.lost not in final, f"{_FAILS}: it can lose, or leave the listed states")
    endings = set(table.endings[final[final < table.gone]].tolist())
    require(len(endings) <= 1 and -1 not in endings, f"{_FAILS}: it ends play too early")


def _spreads(table: Table, column: int) -> tuple[Array, Array]:
    """Of one move, as rows of places, and the number of each place's. `gone` and `lost` stay so."""
    halts = np.array([[table.gone], [table.lost]]).repeat(table.after.shape[1], axis=1)
    rows = np.sort(np.concatenate([table.after[:, :, column], halts]), axis=1)
    places = np.arange(len(rows))
    with_least = np.zeros(len(rows), np.intp)
    with_least[rows[:, 0]] = places
    guess = with_least[rows[:, 0]]
    examples, numbers = distinct(np.where((rows == rows[guess]).all(axis=1), guess, places))
    return rows[examples], numbers


def _hold(play: Play, strategy: _Strategy, most: int) -> None:
    """The guard. The evaluator's starts must be among the compiled ones, and some of its own plays
    must go as was found."""
    instance, random = play.instance, Random(0)
    keys = instance.derived(Tabulator).keys
    guesses = (any_state(instance.start_domains, random) for _ in range(_GUESSES))
    starts = list(dict.fromkeys(filter(instance.is_start, guesses)))
    compiled, own = keys.starts(), keys.of(starts)
    for state, is_met in zip(starts, (own != NO_KEY) & np.isin(own, compiled)):
        if not is_met:
            raise disagreement("rules", instance, state)
    (some,) = keys.states(compiled[random.randrange(len(compiled)), None])
    for state in [*starts[:_PLAYS], some]:
        if not _goes_well(play, strategy, state, most, random):
            raise disagreement("rules", instance, state)


def _goes_well(play: Play, strategy: _Strategy, state: State, most: int, random: Random) -> bool:
    node, observed, number = _BEFORE, 0, play.number(state)
    for made in range(_LONGEST):
        if play.status(number) is not PLAYING:
            return play.status(number) is not LOST
        node = strategy.then(node, (observed, play.sight(number)))
        if (move := strategy.moves[node]) is None:
            return play.ending(number) is not None
        if made == most or (arrivals := play.arrivals(number, move)) is None:
            return False
        observed, number = random.choice(arrivals)
    return True
