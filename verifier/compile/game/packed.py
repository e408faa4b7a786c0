"""Any compiled game, with each position packed into one integer.

The bits above its words are 0, or else the number of the one part of a sum that is to be played.
Parts are groups of moves that read and write disjoint variables.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NoReturn

from verifier.bits import bit_set, members
from verifier.compile.game.board import ENDING_NAMES, FAILS
from verifier.compile.game.code import GameCode, PackedBoard
from verifier.compile.game.ground import MOVE_LIMIT, Ground, GroundMove
from verifier.compile.machine.parts import joined
from verifier.compile.symbolic import never
from verifier.compile.terms import Term, variables_of
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.values import Move, Value
from verifier.model.arena import Alternative, Arena, Position


class Packed(Arena):
    """`replay` has the evaluator try every move from a state, so that it reports a failing one."""

    def __init__(self, game: Ground, replay: Callable[[Position], object]) -> None:
        self._game, self._replay = game, replay
        normal = game.stuck == "loses" and len(game.sides) == 1 and not game.sides[0].endings
        super().__init__(game.stuck, exact=game.exact, normal=normal, has_gains=True)
        self._code = GameCode(game)
        self._fields, self._board = self._code.fields, self.board()
        self._state_bits = self._fields.width * self._fields.bits
        self._choices = [{m.move: i for i, m in enumerate(side.moves)} for side in game.sides]
        self._legal = lru_cache(16)(self._find_legal)  # `play` asks about one position many times
        self._gains: dict[Term, Callable[[int], Value]] = {}
        groups = self._find_groups() if self.normal else {}
        self._part_bits, self._part_moves = tuple(groups), (-1, *groups.values())

    def board(self) -> PackedBoard:
        """A fresh one, which shares nothing that can change."""
        return PackedBoard(self._code)

    def position(self, state: State, player: int) -> int:
        return self._fields.pack(self._game.rules.assignment(state)) | self._side(player)

    def stands_for(self, position: Position, state: State, player: int) -> bool:
        return bool(position == self.position(state, player))

    def _side(self, player: int) -> int:
        return (player - 1) % len(self._game.sides)

    def each_option(self, position: Position) -> Iterator[Alternative]:
        return (
            (choice, self._after(position, choice)) for choice in members(self._legal(position))
        )

    def options(self, position: Position) -> Sequence[Alternative]:
        legal, board = self._legal(position), self._board
        if board.width > 1:
            return list(self.each_option(position))
        # The commonest case, in which a table of values spends its time.
        board.put(0, position)
        cells, play, part = board.cells, board.play, position ^ board.cells[0]
        return [
            (choice, self._after(position, choice) if play(0, choice, 1) else cells[1] | part)
            for choice in members(legal)
        ]

    def _find_legal(self, position: int) -> int:
        board = self._board
        board.put(0, position)
        if board.find_legal(0):
            self._fail(position)
        legal = joined(board.legal, 0, board.legal_width, board.bits)
        return legal & self._part_moves[position >> self._state_bits]

    def _after(self, position: int, choice: int) -> Position:
        board = self._board
        board.put(0, position)
        if (ending := board.play(0, choice, board.width)) == FAILS:
            self._fail(position)
        part = position >> self._state_bits << self._state_bits
        return ENDING_NAMES[ending] or board.position_at(board.width) | part

    def _fail(self, position: int) -> NoReturn:
        rules = self._game.rules
        state = rules.decode([self._fields.unpack(position, slot) for slot in rules.slots])
        self._replay((state, (position & self._code.turn) + 1))
        raise Unsupported("the compiled rules fail where the evaluator does not")

    def play(self, position: Position, choice: int) -> Position | None:
        return self._after(position, choice) if self._legal(position) >> choice & 1 else None

    def follow(self, position: Position, move: Move, player: int) -> Position:
        child = self.play(position, self._choices[self._side(player)].get(move, MOVE_LIMIT))
        return "wins" if child is None else child  # only moves that lose at once are left out

    def move(self, choice: int, player: int) -> Move:
        return self._game.sides[self._side(player)].moves[choice].move

    def gain(self, position: Position, choice: int) -> Value:
        gain = self._game.sides[position & self._code.turn].moves[choice].gain
        if not isinstance(gain, Term):
            return gain
        if gain not in self._gains:
            self._gains[gain] = self._code.reader(gain)
        return self._gains[gain](position)

    def parts(self, position: Position) -> Sequence[Position]:
        if position >> self._state_bits or not self._part_bits:
            return (position,)
        numbered = enumerate(self._part_bits, 1)
        return [position & bits | number << self._state_bits for number, bits in numbered]

    def _find_groups(self) -> dict[int, int]:
        """The bits of each part, and the set of its moves."""
        (side,) = self._game.sides
        if not never(side.fails):
            return {}
        touched = [self._bits(move) for move in side.moves]
        groups: list[int] = []
        for bits in dict.fromkeys(touched):
            whole = bits | sum(group for group in groups if group & bits)
            groups = [*(group for group in groups if not group & bits), whole]
        if len(groups) < 2 or not all(groups):  # a move that touches nothing can be played for ever
            return {}
        return {
            group: bit_set(i for i, bits in enumerate(touched) if bits & group) for group in groups
        }

    def _bits(self, move: GroundMove) -> int:
        variables = variables_of([move.legal, *move.changes, *move.changes.values()])
        return sum(map(self._fields.field, variables))
