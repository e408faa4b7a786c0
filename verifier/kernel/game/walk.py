"""Walks a strategy from its start, against every move of the other player.

An entry of the table is a *promise*: the mover at its position scores at least so much, by its
choice. The evidence is only the promises' choices and lengths, in the order in which the walk asks
for them. Each is checked in its turn: after the choice, each move of the other player ends the game
well enough, or leads to a promise that is good enough, two moves on.

Once all are checked, they are all true. Along any play that keeps to them, a promised win comes
nearer with each move, so it comes in time. And no play meets a loss sooner than was promised, or
at all where the promise is a draw.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence

from verifier.compile.game.board import FAILED, FAILS, GOES_ON, Board, score_of
from verifier.compile.game.live import Live, LiveBoard
from verifier.compile.game.packed import Packed
from verifier.compile.game.scores import ANY_WIN, DRAW, WIN, later, sign
from verifier.compile.machine.parts import (
    NONE,
    Part,
    Register,
    Routine,
    Words,
    routine,
    words,
    zeros,
)
from verifier.compile.machine.running import Machine
from verifier.compile.machine.table import Table
from verifier.kernel.evidence import Rejected, require
from verifier.kernel.game.forms import Game
from verifier.kernel.game.replies import answer_by
from verifier.kernel.game.untouchable import Untouchable, has_untouchable_moves
from verifier.kernel.proofs.game import Reply, Walk
from verifier.language.instance import Instance
from verifier.language.values import Number, Value
from verifier.model.arena import OUTCOME, Alternative, Arena, Position

PROMISE, CHOICE, _FIELDS = range(3)
_SOUND, _BROKEN, _A_RULE_FAILS = range(3)
_LONGEST = WIN // 2  # moves, of any promise
_COMPARED = 24  # positions of the guard's sample, at most
_LINES_PER_MOVE, _LINES_PER_PROMISE = 30, 500


class Walker(Part):
    """The cells hold a promise's position, the one after its choice, and one after that."""

    asked: Register = 0  # promises so far
    fault: Register = _SOUND
    fault_at: Register = 0
    met_a_dead_end: Register = 0  # whether the other player is left stuck
    _checked: Register = 0
    _lines: Register = 0

    def __init__(self, board: Board, bound: Untouchable | None) -> None:
        self.board, self.table, self._width = board, Table(board, _FIELDS), board.width
        self._is_bounded = bound is not None
        if bound:
            self._bound = bound
        self.choices, self.lengths, self.given = zeros(0), zeros(0), 0

    @property
    def entries(self) -> tuple[Routine, ...]:
        return self.attain, self.withstand, self.walk

    @routine
    def promise(self, entry: int, at: int, score: int) -> None:
        """Fills in an entry. A length is 0 for a draw, 2d + 1 for a win in d, and 2d for a loss."""
        length = self.lengths[self.asked] if self.asked < self.given else NONE
        if not 0 <= length <= 2 * _LONGEST:
            self.table.entries[entry + PROMISE] = -WIN
            return
        promised = WIN - (length >> 1)
        if not length & 1:
            promised = -promised if length else DRAW
        self.table.entries[entry + PROMISE] = promised
        self.table.entries[entry + CHOICE] = self.choices[self.asked]

    @routine
    def attain(self, at: int, score: int) -> int:
        """The mover at these cells must score at least so much."""
        if score <= -WIN:
            return 0
        entry = self.table.find(at)
        if entry != NONE and self.table.entries[entry + PROMISE] >= score:
            return 0
        if self._is_bounded:
            self._lines += self._bound.lines_to_score
            if self._bound.score(at) >= max(score, ANY_WIN):
                return 0
        entry = self.table.add(at)
        self.promise(entry, at, score)
        self.asked += 1
        return self._require(self.table.entries[entry + PROMISE] >= score)

    @routine
    def withstand(self, at: int, score: int) -> int:
        """The player who is not to move at these cells must score at least so much."""
        if score <= -WIN:
            return 0
        if self._is_bounded:  # noqa: SIM102, so that it is left out of the machine code
            if -self._bound.score(at) >= max(score, ANY_WIN):
                return 0
        count = self.board.list_moves(at)
        if count == FAILED:
            return self._fail(at)
        if not count:
            self.met_a_dead_end = 1
            return self._require(-self.board.stuck >= score)
        self._lines += count * (_LINES_PER_MOVE + self.board.lines_to_play)
        child = at + self._width
        due = later(score)
        for i in range(count):
            ending = self.board.play(at, self.board.moves[i], child)
            if ending == GOES_ON:
                self.attain(child, due)
            elif ending == FAILS:
                return self._fail(at)
            else:
                self._require(score_of(ending) >= due)
        return 0

    @routine
    def walk(self, allowance: int) -> int:
        self._lines = 0
        while self._checked < self.table.end and not self.fault:
            if self._lines >= allowance:
                return allowance - self._lines
            self._lines += 2 * (_LINES_PER_MOVE + self.board.lines_to_list)
            self._check(self._checked)
            self._checked += self.table.stride
        return max(allowance - self._lines, 1)

    @routine
    def _check(self, entry: int) -> int:
        promised = self.table.entries[entry + PROMISE]
        choice = self.table.entries[entry + CHOICE]
        self.table.load(entry, 0)
        count = self.board.list_moves(0)
        if count == FAILED:
            return self._fail(0)
        if not count:
            return self._require(self.board.stuck >= promised)
        is_legal = 0
        for i in range(count):
            is_legal |= self.board.moves[i] == choice
        if not is_legal:
            return self._require(is_legal)
        ending = self.board.play(0, choice, self._width)
        if ending == GOES_ON:
            return self.withstand(self._width, later(promised))
        if ending == FAILS:
            return self._fail(0)
        return self._require(-score_of(ending) >= later(promised))

    @routine
    def _require(self, holds: int) -> int:
        if not holds:
            self.fault = _BROKEN
        return 0

    @routine
    def _fail(self, at: int) -> int:
        if not self.fault:
            self.fault = _A_RULE_FAILS
            self.fault_at = at
        return 0


class Walking:
    """Runs a walker."""

    def __init__(self, arena: Arena, walker: Walker, machine: Machine) -> None:
        self.arena, self.walker, self.machine = arena, walker, machine

    def secure(self, position: Position, to_move: bool, score: int) -> Iterator[int]:
        """Shows that the mover, or else the other player, scores so much. Yields lines of work."""
        walker = self.walker
        if position in OUTCOME:
            outcome = OUTCOME[position] if to_move else -OUTCOME[position]
            require(WIN * outcome >= score, "the game is over, with another outcome")
            return
        walker.board.put(0, position)
        self.machine.call(walker.attain if to_move else walker.withstand, 0, score)
        yield from self.machine.laps(walker.walk)
        if walker.fault == _A_RULE_FAILS:
            self.arena.options(walker.board.position_at(walker.fault_at))  # raises the error
        if walker.fault:
            raise Rejected("the strategy does not keep its promises")


class CheckedWalk(Walking):
    """The kernel's own, on a fresh board."""

    def __init__(self, arena: Arena, proof: Walk) -> None:
        walker = Walker(*board_of(arena))
        walker.given = _length(proof)
        walker.choices = _column(proof.choices, walker.given)
        walker.lengths = _column(proof.lengths, walker.given)
        board = walker.board
        entries: list[Routine] = [*walker.entries, board.list_moves, board.play]
        super().__init__(arena, walker, Machine(*entries, lines=board.lines))
        self.machine.expect(_LINES_PER_PROMISE * walker.given)

    def settle(self, position: Position, max_moves: bool, wins: bool, within: Number) -> bool:
        """Shows that Max wins within so many moves, or that Max does not."""
        if within >= _LONGEST:  # no promise is of a longer win
            score = ANY_WIN if wins else DRAW
        else:
            moves = int(max(within, -1))
            score = WIN - moves if wins else moves + 1 - WIN
        for _ in self.secure(position, max_moves == wins, score):
            pass
        return wins

    def options(self, position: Position) -> list[Alternative] | None:
        """By the code that the walk runs; None if a rule fails."""
        board, call = self.walker.board, self.machine.call
        board.put(0, position)
        if (count := call(board.list_moves, 0)) == FAILED:
            return None
        return [
            board.option(choice, call(board.play, 0, choice, board.width), board.width)
            for choice in board.moves[:count].tolist()
        ]

    def reply_at(self, position: Position) -> Reply | None:
        """The strongest promise that was made there."""
        if position in OUTCOME:
            return None
        table = self.walker.table
        self.walker.board.put(0, position)
        if (entry := table.find(0)) == NONE:
            return None
        score = table.entries[entry + PROMISE]
        moves = WIN - abs(score) if score else 0
        return Reply(position, table.entries[entry + CHOICE], sign(score), moves)


def answer_by_walking(game: Game, proof: Walk, sample: Sequence[Position]) -> Value:
    """The code that has walked is then held against the form, in the guard's sample."""
    walk = CheckedWalk(game.arena, proof)
    answer = answer_by(walk.settle, game, proof.answer)
    for position in sample[:: len(sample) // _COMPARED + 1]:
        agrees = walk.options(position) == game.arena.options(position)
        require(agrees, "the machine code and the compiled rules differ")
    game.question.instance.derived(_latest)[:] = [
        ((game.arena, game.question.identity, proof), walk)
    ]
    return answer


def walked(game: Game, proof: Walk) -> CheckedWalk:
    """For those who want to read a strategy that has passed. It is seldom walked again."""
    latest = game.question.instance.derived(_latest)
    if not latest or latest[0][0] != (game.arena, game.question.identity, proof):
        answer_by_walking(game, proof, ())
    return latest[0][1]


def _latest(instance: Instance) -> list[tuple[object, CheckedWalk]]:
    return []


def board_of(arena: Arena) -> tuple[Board, Untouchable | None]:
    if isinstance(arena, Packed):
        return arena.board(), None
    if type(arena) is not Live:
        raise Rejected("this form cannot be walked")
    board = LiveBoard(arena)
    return board, Untouchable(arena, board) if has_untouchable_moves(arena) else None


def _length(proof: Walk) -> int:
    require(proof.choices, "a walk needs its choices")
    return len(proof.choices[0])


def _column(planes: Sequence[bytes], length: int) -> Words:
    require(len(planes) <= 8, "a number of the walk is too long")
    raw = bytearray(8 * length)
    for place, plane in enumerate(planes):
        require(len(plane) == length, "the walk's columns differ in length")
        raw[place if sys.byteorder == "little" else 7 - place :: 8] = plane
    column = words()
    column.frombytes(raw)
    return column
