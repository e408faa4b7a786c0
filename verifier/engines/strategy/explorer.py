"""The states that play can reach, and the table of the moves on them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from verifier.compile.packed.numbering import Numbering
from verifier.compile.strategy.tabulator import Tabulator
from verifier.compile.vectors import Array, holding
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.sizes import ways_to_choose
from verifier.kernel.proofs import RULES
from verifier.kernel.proofs.strategy import CompiledStates, EvaluatedStates, ListedStates
from verifier.kernel.strategy.arrays.table import Codebook, Outcome, StateTable, Table, in_units
from verifier.kernel.strategy.transitions import Transitions
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.values import Move, brief, order
from verifier.model.knowledge import PLAYING, STOPPED, InfoSet, Play, cost_varies

# A table takes about five bytes an entry, and twice that while it is built.
_TABLE_LIMIT, _EVALUATED_LIMIT = 250_000_000, 10_000_000
_STATE_LIMIT = 8_000_000


class Listing(NamedTuple):
    """Some states, with the moves tabulated on them as the kernel would."""

    table: Table
    move: Callable[[int], Move]  # of a column
    places: Callable[[InfoSet], Array]  # of those that are listed
    evaluated: Callable[[], EvaluatedStates]
    compiled: CompiledStates | None
    evaluations: int  # that the evaluator would need, roughly

    def listed(self, for_the_evaluator: bool) -> ListedStates:
        return self.evaluated() if for_the_evaluator or not self.compiled else self.compiled


class Explorer:
    """Grows outwards from the starts, by the evaluator."""

    def __init__(self, instance: Instance) -> None:
        self.instance, self.play = instance, instance.derived(Play)
        self.size = 0  # the number of states that have been found
        self.has_an_end = False  # whether a move has led to a state where play stops or may end
        self._is_complete = not instance.puzzle.start and "given" not in instance.puzzle.rules
        self._listings: dict[tuple[int, int | None, bool], Listing] = {}
        self._begin()

    def _begin(self) -> None:
        starts = map(self.play.number, self.instance.starts())
        self._found = dict.fromkeys(n for n in starts if self.play.status(n) is PLAYING)
        self._frontier, self.size = list(self._found), len(self._found)

    def explore(self, limit: float, effort: Effort, until_an_end: bool = False) -> bool:
        """Whether every state has been found, by the time that `limit` have."""
        while not (self._is_complete or self.size >= limit or (until_an_end and self.has_an_end)):
            self._entries(None)
            self._is_complete = not self._grow(effort)
        return self._is_complete

    def _grow(self, effort: Effort) -> bool:
        """By one move. Says whether play goes on in any new state."""
        play, instance, reached = self.play, self.instance, dict[int, None]()
        for state in map(play.state, self._frontier):
            moves = instance.moves(state)
            effort.spend(self._picks() * tuning.PICK_EVALUATED + len(moves) * tuning.MOVE_EVALUATED)
            outcomes = (outcome for move in moves for outcome in instance.outcomes(state, move))
            reached |= dict.fromkeys(play.number(outcome.state) for outcome in outcomes)
        new = [number for number in reached if number not in self._found]
        self._found |= reached
        self._frontier = [number for number in new if play.status(number) is PLAYING]
        self.size = len(self._found)
        self.has_an_end |= any(play.status(number) is STOPPED for number in new)
        self.has_an_end |= any(play.ending(number) is not None for number in self._frontier)
        return bool(self._frontier)

    def _entries(self, draws: int | None) -> int:
        """Of the table, which must not be too large."""
        return _require_size(self.size, self._picks(), 1, _EVALUATED_LIMIT)

    def _picks(self) -> int:
        """How many picks the evaluator tries in a state, roughly."""
        rules = self.instance.puzzle.moves.values()
        return sum(
            ways_to_choose(self.instance, r.picks.values(), tuning.USUAL_PICKS) for r in rules
        )

    def draw_limits(self) -> list[int | None]:
        """Weakened adversaries worth trying, and last the real one."""
        return [None]

    def without_ends(self, listing: Listing, priced: bool) -> Listing:
        """With the states left out in which play may end, so that they count as stops."""
        return listing

    def listing(self, draws: int | None, priced: bool, effort: Effort) -> Listing:
        if (self.size, draws, priced) not in self._listings:
            effort.spend(self._entries(draws) // tuning.TABLE_ENTRIES_PER_UNIT)
        if (key := (self.size, draws, priced)) not in self._listings:  # others have had a turn
            self._listings[key] = self._listing(draws, priced)
        return self._listings[key]

    def _listing(self, draws: int | None, priced: bool) -> Listing:
        play = self.play
        found = (play.state(n) for n in self._found if play.status(n) is not STOPPED)
        listed = EvaluatedStates(tuple(sorted(found, key=order)))
        transitions = Transitions(self.instance, listed.states, None)

        def places(states: InfoSet) -> Array:
            met = (transitions.place.get(state, transitions.gone) for state in states)
            return np.array([place for place in met if place < transitions.gone], np.intp)

        table = _as_a_table(transitions, priced)
        return Listing(table, transitions.move, places, lambda: listed, None, table.after.size)

    def is_for_the_evaluator(self, listing: Listing, effort: Effort) -> bool:
        """Whether a check at the level "rules" is affordable, or is required."""
        return effort.require == RULES or listing.evaluations <= tuning.AFFORDABLE_TABLE


class CompiledExplorer(Explorer):
    """The same, on keys."""

    def _begin(self) -> None:
        self.tabulator = self.instance.derived(Tabulator)
        self._numbering = Numbering(self.tabulator.keys.count)
        self._numbering.numbers(self.tabulator.keys.starts().astype(np.int64))
        self._live = self._looked_at = 0
        self._look()
        self.has_an_end = False

    def _look(self) -> None:
        new = self._numbering.keys(self._looked_at)
        looks = self.tabulator.looks(new)
        self._keys, self.size = new[looks.live], self._numbering.count
        self._live, self._looked_at = self._live + len(self._keys), self.size
        self.has_an_end |= bool((looks.may_end | ~(looks.live | looks.lost)).any())

    def reached_by(self, moves: Array, effort: Effort) -> bytes:
        """The keys of all the states that these moves can lead to. It is of no further use."""
        self._is_complete |= self.size == self.tabulator.keys.count
        while not self._is_complete:
            _require_size(self._live, len(moves), self.tabulator.draw_count, _TABLE_LIMIT)
            self._is_complete = not self._grow(effort, moves)
        return self._listed()

    def _listed(self) -> bytes:
        return np.sort(self._numbering.keys()).astype("<i8").tobytes()

    def _grow(self, effort: Effort, moves: Array | None = None) -> bool:
        work = tuning.LAYER_TERM * self.tabulator.term_count
        for keys in self.tabulator.successors(self._keys, moves):
            self._numbering.numbers(keys.astype(np.int64))
            work += tuning.TABLE_BATCH + keys.size // tuning.TABLE_ENTRIES_PER_UNIT
        self._look()
        effort.spend(work + tuning.NEW_STATE * len(self._keys))
        return bool(len(self._keys))

    def _entries(self, draws: int | None) -> int:
        tabulator = self.tabulator
        return _require_size(
            self._live, tabulator.move_count, draws or tabulator.draw_count, _TABLE_LIMIT
        )

    def draw_limits(self) -> list[int | None]:
        """Both levels must agree on which draws come first."""
        rules = self.instance.puzzle.moves.values()
        if not all(node.constant for rule in rules for node in rule.draws.values()):
            return [None]
        return [*(most for most in (1, 2) if most < self.tabulator.draw_count), None]

    def _listing(self, draws: int | None, priced: bool) -> Listing:
        return self._tabulated(CompiledStates(self._listed(), draws), priced)

    def without_ends(self, listing: Listing, priced: bool) -> Listing:
        assert listing.compiled
        keys = np.frombuffer(listing.compiled.keys, "<i8")
        kept = keys[~self.tabulator.looks(keys).may_end]
        return self._tabulated(replace(listing.compiled, keys=kept.tobytes()), priced)

    def _tabulated(self, compiled: CompiledStates, priced: bool) -> Listing:
        states = self.instance.derived(StateTable, compiled, priced)
        table = states.table
        legal = int(np.count_nonzero(table.after[:, 0] != table.lost)) * table.after.shape[1]
        evaluations = legal + table.gone * self._picks() // tuning.PICKS_PER_EVALUATION
        evaluated = cache(partial(_decoded, states, np.frombuffer(compiled.keys, "<i8")))
        return Listing(table, states.move, states.places, evaluated, compiled, evaluations)


def explorer_of(instance: Instance) -> Explorer:
    """Ask for it through `Instance.derived`."""
    try:
        return CompiledExplorer(instance)
    except Unsupported:
        return Explorer(instance)


def _require_size(states: int, moves: int, draws: int, limit: int) -> int:
    if states > _STATE_LIMIT:
        raise Unsupported(f"play can reach more than {_STATE_LIMIT:,} states")
    if states * moves * draws > limit:
        raise Unsupported(f"{states:,} states by {brief(moves)} moves are too many to tabulate")
    return states * moves * draws


def _decoded(states: StateTable, keys: Array) -> EvaluatedStates:
    unstopped = keys[states.located(keys) != states.table.gone]
    return EvaluatedStates(tuple(states.tabulator.keys.states(unstopped)), states.draws)


def _as_a_table(transitions: Transitions, priced: bool) -> Table:
    play, effects = transitions.play, list(transitions.effects())
    shape = transitions.gone, max((len(x.after) for x in effects), default=1), len(effects)
    after, seen = np.empty(shape, holding(transitions.lost)), np.empty(shape, np.int32)
    outcomes, costs = Codebook(Outcome(None, 0)), []
    for move, *by_draw in effects:
        varies = priced and cost_varies(play.instance.puzzle.moves[transitions.move(move).name])
        costs.append(0 if varies else min(map(min, by_draw[2])) if priced else 1)
        for draw in range(shape[1]):
            places, observations, prices = (x[draw % len(x)] for x in by_draw)
            after[:, draw, move] = places
            seen[:, draw, move] = outcomes.of(
                Outcome(
                    (observed, transitions.sights[place]) if place < transitions.gone else None,
                    price if varies and place != transitions.lost else 0,
                )
                for place, observed, price in zip(places, observations, prices)
            )
    endings = Codebook(None).of(map(play.ending, transitions.live)).astype(np.int64) - 1
    units, unit = in_units(costs, outcomes.numbers, transitions.gone)
    return Table(after, seen, tuple(outcomes.numbers), units, unit, endings, np.zeros_like(endings))
