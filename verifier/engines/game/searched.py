"""The scores that a search finds, in any form of a game, and the walk of its strategy."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from verifier.compile.game.board import ENDING_NAMES, GOES_ON, Board
from verifier.compile.game.scores import ANY_WIN, DRAW, WIN
from verifier.compile.machine.parts import NONE, Routine, Words, reserve, routine
from verifier.compile.machine.running import Machine
from verifier.engines import tuning
from verifier.engines.engine import Description, Effort
from verifier.engines.game.backwards import Backwards
from verifier.engines.game.costs import prices_in
from verifier.engines.game.scores import Scores
from verifier.engines.game.search import (
    A_LOOP,
    A_RULE_FAILS,
    BEST,
    GOING,
    LOWER,
    UPPER,
    Bounds,
    DepthFirst,
)
from verifier.engines.laps import pay_for
from verifier.kernel.game.untouchable import Untouchable
from verifier.kernel.game.walk import CHOICE, PROMISE, Walker, Walking, board_of
from verifier.kernel.proofs.game import Walk
from verifier.language.errors import Unsupported
from verifier.language.values import Value
from verifier.model.arena import OUTCOME, Arena, Choice, Position
from verifier.model.literal import Literal


class _LiteralBoard(Board):
    """Numbers the evaluator's positions and moves, and pays for its work."""

    def __init__(self, arena: Arena, effort: Effort) -> None:
        super().__init__(1, 62, 0, arena.stuck)
        self._arena, self._effort, self._prices = arena, effort, prices_in(arena)
        self._positions, self.made = _Numbers(), _Numbers()

    def list_moves(self, at: int) -> int:
        assert isinstance(self._arena, Literal)
        self._effort.spend(self._prices.listing)
        moves = self._arena.moves(self.position_at(at))
        reserve(self.moves, len(moves))
        for i, move in enumerate(moves):
            self.moves[i] = self.made[move]
        self.choices = len(self.made)
        return len(moves)

    def play(self, at: int, choice: int, to: int) -> int:
        self._effort.spend(self._prices.playing)
        child = self._arena.follow(self.position_at(at), self.made.listed[choice], 0)
        if type(child) is str:
            return ENDING_NAMES.index(child)
        self.put(to, child)
        return GOES_ON

    def put(self, at: int, position: Position) -> None:
        self.cells[at] = self._positions[position]

    def position_at(self, at: int) -> Position:
        return self._positions.listed[self.cells[at]]


class _Numbers(dict[Value, int]):
    def __init__(self) -> None:
        self.listed: list[Value] = []

    def __missing__(self, value: Value) -> int:
        self[value] = len(self.listed)
        self.listed.append(value)
        return len(self.listed) - 1


class _Scribe(Walker):
    """The kernel's walk, which takes its promises from the search and writes them down."""

    def __init__(self, bounds: Bounds, bound: Untouchable | None) -> None:
        super().__init__(bounds.board, bound)
        self._known = bounds.table

    @routine
    def promise(self, entry: int, at: int, score: int) -> None:
        """Only a win is promised as more than is asked, since any other would be more to check."""
        known = self._known.find(at)
        choice = 0
        if known != NONE:
            choice = max(self._known.entries[known + BEST], 0)
            score = self._known.entries[known + LOWER] if score > 0 else score
        self.table.entries[entry + PROMISE] = score
        self.table.entries[entry + CHOICE] = choice
        reserve(self.choices, self.asked + 1)
        reserve(self.lengths, self.asked + 1)
        self.choices[self.asked] = choice
        self.lengths[self.asked] = 2 * (WIN - max(score, -score)) + (score > 0) if score else 0


class Searched(Scores):
    def __init__(self, arena: Arena, effort: Effort) -> None:
        super().__init__(arena, effort)
        is_literal = isinstance(arena, Literal)
        board, bound = (_LiteralBoard(arena, effort), None) if is_literal else board_of(arena)
        self._board, self._bounds = board, Bounds(board)
        ranks_moves = not (is_literal or bound) and arena.stuck != "draws"
        self._forwards = forwards = DepthFirst(self._bounds, bound, ranks_moves)
        self._backwards = backwards = Backwards(self._bounds)
        self._scribe = scribe = _Scribe(self._bounds, bound)
        entries: list[Routine] = [forwards.begin, forwards.search, *scribe.entries]
        if not arena.finite:
            entries += [backwards.begin, backwards.solve]
        self._machine = Machine(*entries, lines=board.lines)
        if is_literal:
            self._machine.stay_in_python()
        self._may_be_small = not arena.finite
        self._latest: Position = None
        self._latest_entry = NONE

    def describe(self) -> Description:
        return {"positions": self._bounds.table.size}

    def _find(self, position: Position) -> int:
        """An entry stays where it is, and a strategy's writer asks for each several times."""
        if position != self._latest or self._latest_entry == NONE:
            self._board.put(0, position)
            self._latest, self._latest_entry = position, self._bounds.table.find(0)
        return self._latest_entry

    def bounds(self, position: Position) -> tuple[int, int]:
        if position in OUTCOME:
            return WIN * OUTCOME[position], WIN * OUTCOME[position]
        if (entry := self._find(position)) == NONE:
            return -WIN, WIN
        entries = self._bounds.table.entries
        return entries[entry + LOWER], entries[entry + UPPER]

    def best(self, position: Position) -> Choice | None:
        if position in OUTCOME or (entry := self._find(position)) == NONE:
            return None
        if (choice := self._bounds.table.entries[entry + BEST]) == NONE:
            return None
        board = self._board
        return board.made.listed[choice] if isinstance(board, _LiteralBoard) else choice

    def settle(self, position: Position, target: int) -> None:
        is_far = target not in (ANY_WIN, DRAW) and WIN - abs(target) > tuning.NEAR_HORIZON
        if is_far and self._may_be_small:
            # With a far horizon, a position would be searched anew at each depth it is met.
            self._may_be_small = False
            if self.solve_backwards(position, tuning.SMALL_GAME):
                return
        if self._run(position, self._forwards.begin, target, self._forwards.search) == A_LOOP:
            self.solve_backwards(position)

    def solve_backwards(self, root: Position, most_moves: int = WIN) -> bool:
        """Exact scores for all that the root leads to, unless that has more than so many moves."""
        return self._run(root, self._backwards.begin, most_moves, self._backwards.solve) == GOING

    def _run(self, position: Position, begin: Routine, argument: int, go_on: Routine) -> int:
        self._board.put(0, position)
        self._bounds.stopped = GOING
        if not self._machine.call(begin, argument):
            pay_for(self._machine.laps(go_on), self._machine, self.effort)
        self.effort.reached = f"{self._bounds.table.size:,} positions"
        if self._bounds.stopped == A_RULE_FAILS:
            self.arena.options(self._board.position_at(self._bounds.stopped_at))
            raise Unsupported("the compiled rules fail in one place, and not in another")
        return self._bounds.stopped

    def walk(self, answer: Value, duties: Iterable[tuple[Position, bool, int]]) -> Walk:
        """Of the strategies that meet these targets, in the order in which the kernel asks."""
        scribe = self._scribe
        walking = Walking(self.arena, scribe, self._machine)
        for duty in duties:
            pay_for(walking.secure(*duty), self._machine, self.effort)
        choices, lengths = (_planes(x, scribe.asked) for x in (scribe.choices, scribe.lengths))
        return Walk(answer, choices or (bytes(scribe.asked),), lengths)


def _planes(column: Words, length: int) -> tuple[bytes, ...]:
    raw = column[:length].tobytes()
    planes = [raw[place::8] for place in range(8)]
    if sys.byteorder == "big":
        planes.reverse()
    while planes and planes[-1].count(0) == length:
        planes.pop()
    return tuple(planes)
