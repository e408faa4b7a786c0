"""The states that play can reach, their table, and the classes that no rule tells apart."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from verifier.compile.tables import Block, Tables
from verifier.compile.terms import Unsupported
from verifier.compile.vectors import Array, distinct, holding
from verifier.engines.engine import Effort
from verifier.kernel.evidence import COMPILED, RULES, Evidence, write_value
from verifier.kernel.strategy.arena import Arena
from verifier.kernel.strategy.lower import arena
from verifier.kernel.strategy.play import PLAYING, STOPPED, Play
from verifier.kernel.strategy.table import Table
from verifier.language.instance import Instance, State
from verifier.language.values import Value, brief, order

STATE_LIMIT, SET_LIMIT = 1_500_000, 50_000  # states, to search over them or over sets of them
_TABLE_LIMIT, _ARENA_LIMIT, _EVALUATED_LIMIT = 300_000_000, 40_000_000, 10_000_000  # entries
_AFFORDABLE = 100_000  # evaluations, for a check at the level "rules"
_ROUNDS = 60  # of refinement, after which classes are given up


def start_count(instance: Instance) -> int:
    return math.prod(domain.size for domain in instance.start_domains)


def require_listable_starts(instance: Instance, effort: Effort) -> None:
    if (count := start_count(instance)) > STATE_LIMIT:
        raise Unsupported(f"{brief(count)} starts are too many to list")
    effort.spend(8 * count)


def scramble(x: Array) -> Array:
    """A fixed hash of 64-bit numbers (SplitMix64's), so that sums of hashes stand for multisets."""
    x = x.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(x ^ (x >> np.uint64(31)))


def numbered(values: list[Value]) -> Array:
    """Equal values get equal numbers, in the order of their first appearance."""
    number: dict[Value, int] = {}
    return np.array([number.setdefault(value, len(number)) for value in values], np.int64)


class Listing(NamedTuple):
    """Some states, and the moves tabulated on them as the kernel would."""

    states: tuple[State, ...]
    table: Table
    blocks: list[Block]

    @property
    def entries(self) -> int:
        return sum(block.after.size for block in self.blocks)


class Survey:
    """Grows outwards from the starts. Without compiled tables, it uses the evaluator."""

    def __init__(self, instance: Instance) -> None:
        self.instance, self.play = instance, instance.derived(Play)
        self.tables: Tables | None
        try:
            self.tables = instance.derived(Tables)
        except Unsupported:
            self.tables = None
        starts = dict.fromkeys(map(self.play.number, instance.starts()))
        self.frontier = [number for number in starts if self.play.status[number] is PLAYING]
        self._found = dict.fromkeys(self.frontier)
        self.has_an_end = False  # whether a move has led to a state where play stops or may end
        self._keys: set[int] = set()
        self._listings: dict[tuple[int, int | None], Listing] = {}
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
            states = [play.states[number] for number in self.frontier]
            reached = dict.fromkeys(map(play.number, self._successors(states, effort)))
            new = [number for number in reached if number not in self._found]
            self._found |= reached
            self.frontier = [number for number in new if play.status[number] is PLAYING]
            self.has_an_end |= any(play.status[number] is STOPPED for number in new)
            self.has_an_end |= any(play.ending(number) is not None for number in self.frontier)
        return not self.frontier

    def _successors(self, states: list[State], effort: Effort) -> list[State]:
        self._require_size(self.size, None)
        if self.tables is None:
            found = []
            for state in states:
                moves = self.instance.moves(state)
                effort.spend(self._picks() * 3 + len(moves) * 10)
                found += [o.state for move in moves for o in self.instance.outcomes(state, move)]
            return found
        keys: set[int] = set()
        for block in self.tables.blocks(self.tables.keys(states)):
            effort.spend(200 + block.after.size // 20)
            if block.legal.any():
                reached, _ = distinct(block.after[np.broadcast_to(block.legal, block.after.shape)])
                keys.update(reached.tolist())
        new = sorted(keys - self._keys)
        effort.spend(30 * len(new))
        self._keys.update(new)
        return self.tables.states(np.array(new, np.int64))

    def _require_size(self, states: int, draws: int | None, limit: int = _TABLE_LIMIT) -> None:
        if self.tables:
            moves, draws = self.tables.move_count, draws or self.tables.draw_count
        else:
            moves, draws, limit = self._picks(), 1, _EVALUATED_LIMIT
        if states * moves * draws > limit:
            raise Unsupported(f"{states:,} states by {brief(moves)} moves are too many to tabulate")

    def _picks(self) -> int:
        """How many picks the evaluator tries in a state, roughly."""
        rules = self.instance.puzzle.moves.values()
        return sum(
            math.prod(
                self.instance.domain(n).size if n.constant else 4 for n in rule.picks.values()
            )
            for rule in rules
        )

    def draw_limits(self) -> list[int | None]:
        """Weakened adversaries worth trying. Both levels must agree on which draws come first."""
        rules = self.instance.puzzle.moves.values()
        if self.tables is None or not all(
            n.constant for rule in rules for n in rule.draws.values()
        ):
            return [None]
        return [*(most for most in (1, 2) if most < self.tables.draw_count), None]

    def listing(self, draws: int | None, effort: Effort) -> Listing:
        if (self.size, draws) not in self._listings:
            play = self.play
            states = [play.states[n] for n in self._found if play.status[n] is not STOPPED]
            self._require_size(len(states), draws)
            if self.tables:  # in this order, most moves shift many states by the same distance
                states = [states[i] for i in np.argsort(self.tables.keys(states)).tolist()]
            else:
                states.sort(key=order)
            table = Table(self.instance, states, draws, COMPILED if self.tables else RULES)
            blocks = []
            for block in table.blocks() if self.tables else _blocks_of(table):
                effort.spend(block.after.size // 20)
                blocks.append(block)
            self._listings[self.size, draws] = Listing(tuple(states), table, blocks)
        return self._listings[self.size, draws]

    def level(self, listing: Listing, affordable: int = _AFFORDABLE) -> str:
        legal = sum(int(block.legal.sum()) * block.after.shape[1] for block in listing.blocks)
        work = legal + len(listing.table.live) * self._picks() // 4
        return COMPILED if self.tables and work > affordable else RULES

    def evidence(self, listing: Listing) -> Evidence:
        states = [write_value(state) for state in listing.states]
        return {"level": self.level(listing), "draws": listing.table.draws, "states": states}

    def arena(
        self, view: str, priced: bool, effort: Effort, draws: int | None = None
    ) -> tuple[Arena, Evidence]:
        """The kernel's own arena, and the part of the evidence that describes it."""
        if not self.explore(SET_LIMIT, effort):
            raise Unsupported("there are too many states to search over sets of them")
        self._require_size(self.size, draws, _ARENA_LIMIT)
        listing = self.listing(draws, effort)
        if draws is None and self._classes is None:
            self._classes = _classes(listing, effort)
        classes = tuple(range(len(listing.table.live))) if draws else self._classes or ()
        effort.spend(listing.entries // 2)
        level = self.level(listing, _AFFORDABLE // 10)  # a search may need no lower bound at all
        built = self.instance.derived(arena, listing.states, draws, level, classes, view, priced)
        return built, self.evidence(listing) | {"classes": list(classes), "view": view}


def _blocks_of(table: Table) -> Iterator[Block]:
    for row in table.rows():
        after = np.array([row.after], holding(table.lost))
        observed = numbered([seen for column in row.observed for seen in column])
        yield Block(row.move, after[:, :1] != table.lost, after, observed.reshape(after.shape))


def _classes(listing: Listing, effort: Effort) -> tuple[int, ...]:
    """The coarsest partition in which states end alike and each move takes them to the same
    classes, with the same observations: a bisimulation, found by hashing."""
    table = listing.table
    classes = numbered([table.play.ending(number) for number in table.live])
    sights = scramble(scramble(numbered(table.sights)))
    for _ in range(_ROUNDS):
        count = int(classes.max()) + 1
        if count == len(classes):
            break
        effort.spend(listing.entries // 15)
        names = np.concatenate([scramble(classes) + sights, np.zeros(2, np.uint64)])
        signature = scramble(classes)
        for block in listing.blocks:
            outcomes = scramble(names[block.after] + block.observed.astype(np.uint64))
            outcomes = np.sort(np.where(block.after < table.gone, outcomes, 0), axis=1)
            outcomes[:, 1:][outcomes[:, 1:] == outcomes[:, :-1]] = 0
            effect = np.where((block.after == table.lost).any(axis=1), 1, outcomes.sum(axis=1))
            moves = scramble(block.first + np.arange(len(effect)))[:, None]
            signature += scramble(effect + moves).sum(axis=0)
        classes = numbered(signature.tolist())
        if classes.max() + 1 == count:
            return tuple(classes.tolist())
    return tuple(range(len(classes)))
