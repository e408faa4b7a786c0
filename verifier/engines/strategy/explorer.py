"""The states that play can reach, their table, and the classes that no rule tells apart."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from verifier.compile.strategy.tabulator import Batch, Tabulator
from verifier.compile.vectors import Array, distinct, holding
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.sizes import ways_to_choose
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import RULES
from verifier.kernel.proofs.strategy import CompiledStates, EvaluatedStates, Grouping, ListedStates
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.tabulated import CompiledTransitions
from verifier.kernel.strategy.transitions import Transitions
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.values import Value, brief, order
from verifier.model.knowledge import PLAYING, STOPPED, Play

STATE_LIMIT, SET_LIMIT = 1_500_000, 50_000  # states, to search over them or over sets of them
_TABLE_LIMIT, _SPACE_LIMIT, _EVALUATED_LIMIT = 300_000_000, 40_000_000, 10_000_000  # entries


def require_listable_starts(instance: Instance, effort: Effort) -> None:
    if (count := instance.start_count) > STATE_LIMIT:
        raise Unsupported(f"{brief(count)} starts are too many to list")
    effort.spend(tuning.LISTED_START * count)


def scramble(x: Array) -> Array:
    """A fixed hash of 64-bit numbers (SplitMix64's), so that sums of hashes stand for multisets."""
    x = x.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(x ^ (x >> np.uint64(31)))


def numbered(values: Iterable[Value]) -> Array:
    """Equal values get equal numbers, in the order of their first appearance."""
    number: dict[Value, int] = {}
    return np.array([number.setdefault(value, len(number)) for value in values], np.int64)


class Tabulation(NamedTuple):
    """Some states, and the moves tabulated on them as the kernel would."""

    states: tuple[State, ...]
    transitions: Transitions
    batches: list[Batch]

    @property
    def entries(self) -> int:
        return sum(batch.after.size for batch in self.batches)


class Explorer:
    """Grows outwards from the starts. Without compiled tables, it uses the evaluator."""

    def __init__(self, instance: Instance) -> None:
        self.instance, self.play = instance, instance.derived(Play)
        self.tabulator: Tabulator | None
        try:
            self.tabulator = instance.derived(Tabulator)
        except Unsupported:
            self.tabulator = None
        starts = dict.fromkeys(map(self.play.number, instance.starts()))
        self.frontier = [number for number in starts if self.play.status(number) is PLAYING]
        self._found = dict.fromkeys(self.frontier)
        self.has_an_end = False  # whether a move has led to a state where play stops or may end
        self._keys: set[int] = set()
        self._listings: dict[tuple[int, int | None], Tabulation] = {}
        self._classes: tuple[int, ...] | None = None
        if not instance.puzzle.start and "given" not in instance.puzzle.rules:
            self.frontier = []  # every state is a start

    @property
    def size(self) -> int:
        return len(self._found)

    def explore(self, limit: int, effort: Effort, until_an_end: bool = False) -> bool:
        """Whether every state has been found, by the time that `limit` have."""
        play = self.play
        while self.frontier and self.size < limit and not (until_an_end and self.has_an_end):
            states = [play.state(number) for number in self.frontier]
            reached = dict.fromkeys(map(play.number, self._successors(states, effort)))
            new = [number for number in reached if number not in self._found]
            self._found |= reached
            self.frontier = [number for number in new if play.status(number) is PLAYING]
            self.has_an_end |= any(play.status(number) is STOPPED for number in new)
            self.has_an_end |= any(play.ending(number) is not None for number in self.frontier)
        return not self.frontier

    def _successors(self, states: list[State], effort: Effort) -> list[State]:
        self._require_size(self.size, None)
        if self.tabulator is None:
            found = []
            for state in states:
                moves = self.instance.moves(state)
                effort.spend(
                    self._picks() * tuning.PICK_EVALUATED + len(moves) * tuning.MOVE_EVALUATED
                )
                found += [o.state for move in moves for o in self.instance.outcomes(state, move)]
            return found
        effort.spend(tuning.LAYER_TERM * self.tabulator.term_count)
        keys: set[int] = set()
        for batch in self.tabulator.batches(self.tabulator.keys(states)):
            effort.spend(tuning.TABLE_BATCH + batch.after.size // tuning.TABLE_ENTRIES_PER_UNIT)
            if batch.legal.any():
                reached, _ = distinct(batch.after[np.broadcast_to(batch.legal, batch.after.shape)])
                keys.update(reached.tolist())
        new = sorted(keys - self._keys)
        effort.spend(tuning.NEW_STATE * len(new))
        self._keys.update(new)
        return self.tabulator.states(np.array(new, np.int64))

    def _require_size(self, states: int, draws: int | None, limit: int = _TABLE_LIMIT) -> None:
        if self.tabulator:
            moves, draws = self.tabulator.move_count, draws or self.tabulator.draw_count
        else:
            moves, draws, limit = self._picks(), 1, _EVALUATED_LIMIT
        if states * moves * draws > limit:
            raise Unsupported(f"{states:,} states by {brief(moves)} moves are too many to tabulate")

    def _picks(self) -> int:
        """How many picks the evaluator tries in a state, roughly."""
        rules = self.instance.puzzle.moves.values()
        return sum(
            ways_to_choose(self.instance, r.picks.values(), tuning.USUAL_PICKS) for r in rules
        )

    def draw_limits(self) -> list[int | None]:
        """Weakened adversaries worth trying. Both levels must agree on which draws come first."""
        rules = self.instance.puzzle.moves.values()
        draws_are_fixed = all(node.constant for rule in rules for node in rule.draws.values())
        if self.tabulator is None or not draws_are_fixed:
            return [None]
        return [*(most for most in (1, 2) if most < self.tabulator.draw_count), None]

    def listing(self, draws: int | None, effort: Effort) -> Tabulation:
        if (self.size, draws) not in self._listings:
            play = self.play
            states = [play.state(n) for n in self._found if play.status(n) is not STOPPED]
            self._require_size(len(states), draws)
            if self.tabulator:  # in this order, most moves shift many states by the same distance
                states = [states[i] for i in np.argsort(self.tabulator.keys(states)).tolist()]
            else:
                states.sort(key=order)
            kind = CompiledTransitions if self.tabulator else Transitions
            transitions = kind(self.instance, states, draws)
            batches = []
            for batch in _batches_of(transitions):
                effort.spend(batch.after.size // tuning.TABLE_ENTRIES_PER_UNIT)
                batches.append(batch)
            self._listings[self.size, draws] = Tabulation(tuple(states), transitions, batches)
        return self._listings[self.size, draws]

    def listed(self, listing: Tabulation, effort: Effort) -> ListedStates:
        """For the evaluator to tabulate, if that is affordable or is required."""
        by_evaluator = (
            effort.require == RULES or self._evaluations(listing) <= tuning.AFFORDABLE_TABLE
        )
        return self._described(listing, by_evaluator)

    def _evaluations(self, listing: Tabulation) -> int:
        legal = sum(int(batch.legal.sum()) * batch.after.shape[1] for batch in listing.batches)
        return legal + len(listing.transitions.live) * self._picks() // tuning.PICKS_PER_EVALUATION

    def _described(self, listing: Tabulation, by_evaluator: bool) -> ListedStates:
        kind = EvaluatedStates if by_evaluator or not self.tabulator else CompiledStates
        return kind(listing.states, listing.transitions.draws)

    def space(
        self, view: str, priced: bool, effort: Effort, draws: int | None = None
    ) -> tuple[SetSpace, Grouping]:
        """The kernel's own space, and the part of the evidence that describes it."""
        if not self.explore(SET_LIMIT, effort):
            raise Unsupported("there are too many states to search over sets of them")
        self._require_size(self.size, draws, _SPACE_LIMIT)
        listing = self.listing(draws, effort)
        if draws is None and self._classes is None:
            self._classes = _classes(listing, effort)
        unmerged = range(len(listing.transitions.live))
        classes = tuple(unmerged) if draws else self._classes or ()
        effort.spend(listing.entries // tuning.STEP_ENTRIES_PER_UNIT)
        # Both levels give the same space, and a search may need no lower bound at all.
        quickest = self._described(
            listing, self._evaluations(listing) <= tuning.AFFORDABLE_TABLE // 10
        )
        try:
            space = self.instance.derived(SetSpace, Grouping(quickest, classes, view), priced)
        except Rejected as fault:  # of the compiled rules
            raise Unsupported(str(fault)) from fault
        return space, Grouping(self.listed(listing, effort), classes, view)


def _batches_of(transitions: Transitions) -> Iterator[Batch]:
    if isinstance(transitions, CompiledTransitions):
        yield from transitions.batches()
        return
    for effect in transitions.effects():
        after = np.array([effect.after], holding(transitions.lost))
        observed = numbered([seen for column in effect.observed for seen in column])
        legal = after[:, :1] != transitions.lost
        yield Batch(effect.move, legal, after, observed.reshape(after.shape))


def _classes(listing: Tabulation, effort: Effort) -> tuple[int, ...]:
    """The coarsest partition in which states end alike and each move takes them to the same
    classes, with the same observations: a bisimulation, found by hashing."""
    transitions = listing.transitions
    classes = numbered([transitions.play.ending(number) for number in transitions.live])
    sights = scramble(scramble(numbered(transitions.sights)))
    for _ in range(tuning.REFINEMENT_ROUNDS):
        count = int(classes.max()) + 1
        if count == len(classes):
            break
        effort.spend(listing.entries // tuning.HASHED_ENTRIES_PER_UNIT)
        names = np.concatenate([scramble(classes) + sights, np.zeros(2, np.uint64)])
        signature = scramble(classes)
        for batch in listing.batches:
            outcomes = scramble(names[batch.after] + batch.observed.astype(np.uint64))
            outcomes = np.sort(np.where(batch.after < transitions.gone, outcomes, 0), axis=1)
            outcomes[:, 1:][outcomes[:, 1:] == outcomes[:, :-1]] = 0
            effect = np.where(
                (batch.after == transitions.lost).any(axis=1), 1, outcomes.sum(axis=1)
            )
            moves = scramble(batch.first + np.arange(len(effect)))[:, None]
            signature += scramble(effect + moves).sum(axis=0)
        classes = numbered(signature.tolist())
        if classes.max() + 1 == count:
            return tuple(classes.tolist())
    return tuple(range(len(classes)))
