"""What every move does in each of a batch of keys.

A key is *troubled* if a rule fails there, or if it needs something that is not compiled: a mix, a
rule's illegal move, or in a strategy puzzle a move after which the player may not know the state.
That is no matter unless play can reach it.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import reader_of
from verifier.compile.arrays.program import Program, Worked, holds, vector_of
from verifier.compile.moves import Working
from verifier.compile.packed.advice import PackedAdvice
from verifier.compile.packed.arcs import Amounts, Arcs, distinct_of, offsets, slices
from verifier.compile.packed.blocks import Block, ListedBlock, ScannedBlock, blocks_of
from verifier.compile.packed.effects import Drawn, Leap
from verifier.compile.packed.layout import Layout
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import never
from verifier.compile.terms import Scalar
from verifier.compile.vectors import Array, coded, holding
from verifier.language.instance import Instance
from verifier.language.questions import Formula
from verifier.language.remembering import exactly
from verifier.language.solutions import Rule
from verifier.language.values import Move, Value
from verifier.model.dynamics import SOLO, WON_BY, endings_after
from verifier.model.frozen import Frozen


class _Piece(NamedTuple):
    """Arcs of one block. A column of one item stands for all."""

    source: Array
    move: Array
    after: Array
    weight: Array
    cost: Amounts
    gain: Amounts


class _Status:
    """What the rules say of a state, in a process or a strategy puzzle."""

    def __init__(self, rules: CompiledRules, stops_at_goal: bool) -> None:
        graph, keys = rules.graph, rules.instance.puzzle.rules
        working = Working(rules, rules.scope(SOLO))
        working.until(["fail"])
        safe = working.guard
        working.until(["stop"])
        self.seen = working.guard  # play has neither failed nor stopped
        self.sight = working.attempt(rules.algebra.pack, working.value(keys.get("see")))
        if stops_at_goal:
            working.until(["goal"])
        self.goes_on, self.fails = working.guard, working.fails
        self.succeeds = graph.all([safe, *map(graph.negate, (self.goes_on, self.fails))])
        self.program = Program([self.seen, self.sight, self.succeeds])


class _Endings:
    """What the rules say of a state, once a player has moved to it."""

    def __init__(self, rules: CompiledRules, mover: int) -> None:
        working = Working(rules, rules.scope(mover))
        winners = dict(endings_after(mover))
        endings = working.until(winners).items()
        self.tests = [(ends, WON_BY[winners[key]]) for key, ends in endings if not never(ends)]
        self.fails = working.fails
        self.program = Program([self.fails, *(ends for ends, _ in self.tests)])


class _Mover:
    """The moves of one player, whose numbers begin at `first`."""

    def __init__(
        self,
        rules: CompiledRules,
        layout: Layout,
        player: int,
        status: _Status,
        rule: Rule | None,
        first: int,
    ) -> None:
        self.player = player
        lists_moves = bool(rule) or rules.instance.puzzle.kind == "strategy"
        self.blocks = [
            block
            for move_rule in rules.instance.puzzle.moves.values()
            for block in blocks_of(rules, layout, move_rule, player, lists_moves)
            if not (never(block.legal) and never(block.fails))
        ]
        *self.firsts, self.end = accumulate((b.move_count for b in self.blocks), initial=first)
        moves = (block.move(number) for block in self.blocks for number in range(block.move_count))
        self.advice = rule and PackedAdvice(rules, rule, list(moves))
        self.endings = _Endings(rules, player) if player else None
        roots = [status.goes_on, status.fails]
        roots += [self.advice.named, self.advice.fails] if self.advice else []
        listed = [block for block in self.blocks if isinstance(block, ListedBlock)]
        single = (block for block in listed if block.move_count == 1)
        roots += [x for block in single for x in (block.legal, block.fails)]
        self.program = Program(roots, keeps_all=True)  # the blocks' programs go on from its terms
        known = {*self.program.terms, *layout.variables}
        self._programs = {
            block: Program([block.legal, block.fails], known)
            for block in listed
            if block.move_count > 1
        }

    def legality(self, block: ListedBlock, worked: Worked) -> tuple[Array, Array]:
        """Where its moves are legal, and where finding that out fails. Both broadcast to the axes
        (move, state)."""
        if program := self._programs.get(block):
            inputs = {term: worked[term] for term in program.inputs if term is not block.pick}
            inputs[block.pick] = reader_of(block.pick)(np.arange(block.move_count)[:, None])
            worked = program.run(inputs)
        return holds(worked, block.legal), holds(worked, block.fails)

    def legal_pairs(
        self, worked: Worked, goes_on: Array, troubled: Array
    ) -> Iterator[tuple[Block, int, Array, Array]]:
        """Blocks, each with its first move's number, and with states and their legal moves there.
        Marks the troubled states as it goes."""
        count = len(troubled)
        if self.advice:
            named, unmet = self.advice.of(worked, count)
            must_move = np.zeros(count, bool)
        for block, first in zip(self.blocks, self.firsts):
            if isinstance(block, ScannedBlock):
                yield from ((block, first, *pairs) for pairs in block.legal_pairs(worked, goes_on))
                continue
            assert isinstance(block, ListedBlock)
            size = block.move_count
            legal, fails = self.legality(block, worked)
            legal = legal & goes_on
            if not never(block.fails):
                troubled |= goes_on & (fails.any(axis=0) if fails.ndim > 1 else fails)
            if size > 1 or self.advice:
                legal = np.broadcast_to(legal, (size, count))
            if self.advice:
                must_move |= legal.any(axis=0)
                legal = legal & named[first - self.firsts[0] :][:size]
                unmet -= legal.sum(axis=0)
            states = legal.ravel().nonzero()[0]
            if len(states):
                moves = np.zeros(len(states), np.int64)
                if size > 1:
                    moves, states = np.divmod(states, count)
                yield block, first, states, moves
        if self.advice:
            troubled |= must_move & (unmet != 0)

    def made(self, moves: Array) -> Iterator[tuple[Block, int, Array, Array]]:
        """The same, for chance nodes with these moves."""
        places = np.searchsorted(self.firsts, moves, "right") - 1
        for place in distinct_of(places).tolist():
            nodes, first = np.flatnonzero(places == place), self.firsts[place]
            yield self.blocks[place], first, nodes, moves[nodes] - first


class PackedRules(Frozen):
    """`followed` are the rules that play follows. In a strategy puzzle it may halt at a goal."""

    def __init__(self, instance: Instance, followed: Sequence[Rule], stops_at_goal: bool) -> None:
        puzzle = instance.puzzle
        self.instance = instance
        self._rules = rules = CompiledRules(instance, instance.domains)
        self.layout = Layout(rules)
        self._status = _Status(rules, stops_at_goal)
        self._movers: list[_Mover] = []
        for player in (1, 2) if puzzle.kind == "game" else (SOLO,):
            rule = next((rule for rule in followed if rule.player == player), None)
            first = self._movers[-1].end if self._movers else 0
            self._movers.append(_Mover(rules, self.layout, player, self._status, rule, first))
        self.move_count = self._movers[-1].end
        self.row_count = max(sum(b.row_count for b in mover.blocks) for mover in self._movers)
        self.batch = max(
            1, min(thresholds.BATCH_KEYS, thresholds.BATCH_CELLS // (1 + self.row_count))
        )
        self.step_count = sum(len(m.program.terms) + 40 * len(m.blocks) for m in self._movers)
        self._formulas: dict[Hashable, tuple[Scalar, Scalar, Program]] = {}
        self._branches = any(rule.draws for rule in puzzle.moves.values())
        self._keys = {key for rule in puzzle.moves.values() for key in rule.keys}
        self._is_strategy = puzzle.kind == "strategy"
        self._adapts = instance.holds("adaptive", (), default=True)
        self._may_share = self.layout.has_room_for(self.move_count) and not self._is_strategy

    def move(self, number: int) -> Move:
        mover = next(mover for mover in self._movers if number < mover.end)
        place = bisect_right(mover.firsts, number) - 1
        return mover.blocks[place].move(number - mover.firsts[place])

    def succeeds(self, keys: Array) -> Array:
        """Whether play has stopped well, or in a strategy puzzle may end at a goal."""
        parts = [np.zeros(0, bool)]
        for count, worked in self._runs(self._status.program, keys):
            parts.append(np.broadcast_to(holds(worked, self._status.succeeds), count))
        return np.concatenate(parts)

    @property
    def effect_steps(self) -> int:
        """Besides the `step_count`, which is for finding the legal moves."""
        return sum(block.effect_steps for mover in self._movers for block in mover.blocks)

    @property
    def goes_by_items(self) -> bool:
        """Whether some picks or draws are made so."""
        return any(block.goes_by_items for mover in self._movers for block in mover.blocks)

    def leaps(self) -> list[Leap] | None:
        """Only for one player, who follows no rule and has few moves."""
        mover = self._movers[0]
        if mover.player or mover.advice or len(mover.blocks) < self.move_count:
            return None
        blocks = (block for block in mover.blocks if isinstance(block, ListedBlock))
        leaps = [leap for block in blocks if (leap := block.leap(self._status.goes_on))]
        return leaps if len(leaps) == self.move_count else None

    def classes(self, formula: Formula, keys: Array, as_condition: bool) -> tuple[Array, Array]:
        """For each key a number that stands for the formula's value, and whether it fails there.
        A condition's numbers are 0 and 1."""
        name = formula.node, exactly(tuple(formula.bound.items())), as_condition
        if name not in self._formulas:
            value, fails = self._rules.formula(formula, as_condition)
            value = self._rules.algebra.pack(value)
            self._formulas[name] = value, fails, Program([value, fails])
        value, fails, program = self._formulas[name]
        numbers: dict[Value, int] = {False: 0, True: 1}
        classes, failing = [np.zeros(0, np.int32)], [np.zeros(0, bool)]
        for count, worked in self._runs(program, keys):
            values, codes = coded(vector_of(worked, value))
            table = np.array([numbers.setdefault(x, len(numbers)) for x in values], np.int32)
            classes.append(np.broadcast_to(table[codes], count))
            failing.append(np.broadcast_to(holds(worked, fails), count))
        return np.concatenate(classes), np.concatenate(failing)

    def _runs(self, program: Program, keys: Array) -> Iterator[tuple[int, Worked]]:
        for some in map(keys.__getitem__, slices(len(keys), thresholds.BATCH_KEYS)):
            yield len(some), program.run(self.layout.unpacked(some))

    def expand(self, keys: Array) -> tuple[Arcs, Array]:
        """The arcs of at most `batch` keys, with keys as targets; and which are troubled."""
        troubled = np.zeros(len(keys), bool)
        pieces: list[_Piece] = []
        for mover, are_states, places in self._sorts(keys):
            own = np.zeros(len(places), bool)
            some = keys if len(places) == len(keys) else keys[places]
            for piece in (self._of_states if are_states else self._of_chances)(mover, some, own):
                pieces.append(piece._replace(source=places[piece.source]))
            troubled[places] = own
        return self._assembled(pieces, troubled), troubled

    def _sorts(self, keys: Array) -> Iterator[tuple[_Mover, bool, Array]]:
        """The places of each mover's states, and then of the chance nodes."""
        layout, is_state = self.layout, self.layout.is_state(keys)
        for mover in self._movers:
            is_own = (
                not mover.player
                or keys % layout.key_count // layout.state_count == mover.player - 1
            )
            for are_states, sort in ((True, is_state), (False, ~is_state)):
                if len(places := np.flatnonzero(sort & is_own)):
                    yield mover, are_states, places.astype(np.uint16)

    def _of_states(self, mover: _Mover, keys: Array, troubled: Array) -> Iterator[_Piece]:
        """Marks the troubled keys as it goes."""
        worked = mover.program.run(self.layout.unpacked(keys))
        goes_on = np.broadcast_to(holds(worked, self._status.goes_on), len(keys))
        troubled |= holds(worked, self._status.fails)
        for block, first, states, moves in mover.legal_pairs(worked, goes_on, troubled):
            if self._may_share and (unread := block.effect(worked).unread):
                after = self.layout.chance_keys(keys.take(states), moves + first, unread)
                free = Amounts(np.zeros(1, np.int8))
                yield _Piece(states, moves + first, after, np.ones(1, np.int8), free, free)
            else:
                yield from self._pieces(
                    mover, block.drawn(worked, states, moves), first, keys, troubled
                )

    def _of_chances(self, mover: _Mover, keys: Array, troubled: Array) -> Iterator[_Piece]:
        digits, keys = np.divmod(keys, self.layout.key_count)
        worked = mover.program.run(self.layout.unpacked(keys))
        for block, first, nodes, moves in mover.made(digits - 1):
            yield from self._pieces(mover, block.drawn(worked, nodes, moves), first, keys, troubled)

    def _pieces(
        self, mover: _Mover, parts: Iterable[Drawn], first: int, keys: Array, troubled: Array
    ) -> Iterator[_Piece]:
        for drawn in parts:
            troubled[drawn.troubled] = True
            if len(drawn.state):
                yield self._piece(mover, drawn, first, keys, troubled)

    def _piece(self, mover: _Mover, drawn: Drawn, first: int, keys: Array, bad: Array) -> _Piece:
        after, gain = keys.take(drawn.state) + drawn.shift, drawn.gain
        if bad.any():  # what a failing rule gives may be no key at all
            after = np.where(bad[drawn.state], keys[drawn.state], after)
        if mover.endings:
            after = self._with_turns(mover.player, mover.endings, after, drawn, bad)
        elif self._is_strategy and self._branches:
            bad[self._unclear(after, drawn)] = True
        if mover.player == 2:
            gain = Amounts(-gain.numerators, gain.denominator)
        return _Piece(drawn.state, drawn.move + first, after, drawn.weight, drawn.cost, gain)

    def _with_turns(
        self, player: int, endings: _Endings, after: Array, drawn: Drawn, troubled: Array
    ) -> Array:
        offset = self.layout.offset
        turns = np.where(drawn.again, offset(player), offset(3 - player))
        if endings.tests or not never(endings.fails):
            worked = endings.program.run(self.layout.unpacked(after))
            troubled[drawn.state[np.broadcast_to(holds(worked, endings.fails), len(after))]] = True
            for ends, ending in reversed(endings.tests):
                turns = np.where(holds(worked, ends), offset(ending), turns)
        return np.asarray(after + (turns - offset(player)))

    def _unclear(self, after: Array, drawn: Drawn) -> Array:
        """The states in which a move can lead to two states that the player cannot tell apart."""
        worked = self._status.program.run(self.layout.unpacked(after))
        clues = [drawn.observed.array, vector_of(worked, self._status.sight).array]
        seen = np.broadcast_to(holds(worked, self._status.seen), len(after))
        columns = [drawn.state, drawn.move, *(clues if self._adapts else [])]
        columns = [np.broadcast_to(column, len(after))[seen] for column in columns]
        order = np.lexsort(columns)
        alike = np.logical_and.reduce([np.diff(column[order]) == 0 for column in columns])
        return np.asarray(columns[0][order][1:][alike & (np.diff(after[seen][order]) != 0)])

    def _assembled(self, pieces: Sequence[_Piece], troubled: Array) -> Arcs:
        """A troubled key gets no edges."""
        none = np.zeros(0, np.int8)
        blank = _Piece(none.view(np.uint8), none, none, none, Amounts(none), Amounts(none))
        pieces = pieces or [blank]
        sizes = [len(piece.source) for piece in pieces]
        source = np.concatenate([piece.source for piece in pieces])
        order = source.argsort(kind="stable")
        if troubled.any():
            order = order[~troubled[source[order]]]
            source = source[order]
        elif self._branches:
            source = source.take(order)

        def column(parts: Sequence[Array]) -> Array:
            full = [x if len(x) == size else x.repeat(size) for x, size in zip(parts, sizes)]
            return np.concatenate(full).take(order)

        def amounts(key: str, parts: Sequence[Amounts]) -> Amounts | None:
            if key not in self._keys:
                return None
            denominator = math.lcm(*(part.denominator for part in parts))
            return Amounts(column([part.over(denominator) for part in parts]), denominator)

        _, moves, afters, weights, costs, gains = zip(*pieces)
        move, first_arc, weight = column(moves).astype(holding(self.move_count)), None, None
        if self._branches:
            begins = np.ones(len(move) + 1, bool)
            begins[1:-1] = (source[1:] != source[:-1]) | (move[1:] != move[:-1])
            first_arc = begins.nonzero()[0].astype(np.int32)
            source, move = source[first_arc[:-1]], move[first_arc[:-1]]
            weight = None if self._is_strategy else column(weights)
        first_edge = offsets(np.bincount(source, minlength=len(troubled)))
        after, cost, gain = column(afters), amounts("cost", costs), amounts("gain", gains)
        return Arcs(first_edge, move, first_arc, after.astype(np.int64), weight, cost, gain)
