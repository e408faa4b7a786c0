"""Search that stops at the first move that is good enough, and learns which moves to try first.

It is written as routines, so it runs in CPython on a small game, and as machine code on a large.
"""

from __future__ import annotations

from verifier.compile.game.board import FAILED, FAILS, GOES_ON, Board, score_of
from verifier.compile.game.scores import WIN, earlier, rebuttal
from verifier.compile.machine.parts import NONE, Part, Register, reserve, routine, zeros
from verifier.compile.machine.table import Table
from verifier.engines import tuning
from verifier.kernel.game.untouchable import Untouchable

# An entry has bounds on the mover's score, the choice that secures the lower one, and a mark.
LOWER, UPPER, BEST, MARK, _FIELDS = range(5)
GOING, A_LOOP, A_RULE_FAILS, TOO_LARGE = range(4)
# A frame of the stack, among the board's cells. Its options follow it.
_TARGET, _ENTRY, _CALLER, _SIDE, _TRYING, _END, _BEGAN, _OPTIONS = range(8)
_CHOICE, _RANK, _LOWER, _CHILD = range(4)
_HISTORY_BITS = 44
_LINES_PER_POSITION, _LINES_PER_OPTION = 90, 35


class Bounds(Part):
    """What is known of each position. Where work has `stopped`, a position is at `stopped_at`."""

    stopped: Register = GOING
    stopped_at: Register = 0

    def __init__(self, board: Board) -> None:
        self.board, self.table = board, Table(board, _FIELDS)

    @routine
    def entry(self, at: int) -> int:
        entry = self.table.find(at)
        if entry == NONE:
            entry = self.table.add(at)
            self.table.entries[entry + LOWER] = -WIN
            self.table.entries[entry + UPPER] = WIN
            self.table.entries[entry + BEST] = NONE
        return entry

    @routine
    def stop(self, reason: int, at: int) -> int:
        self.stopped = reason
        self.stopped_at = at
        return NONE


class DepthFirst(Part):
    """Settles whether the mover meets a target. A position is marked while it is on the stack."""

    _frame: Register = NONE
    _settled: Register = NONE  # the entry of the option that was tried last
    _visits: Register = 0
    _lines: Register = 0

    def __init__(self, bounds: Bounds, bound: Untouchable | None, ranks_moves: bool) -> None:
        self._bounds, self._table, self._board = bounds, bounds.table, bounds.board
        self._stride, self._horizon = _CHILD + bounds.board.width, tuning.NEAR_HORIZON
        self._is_bounded, self._ranks_moves = bound is not None, ranks_moves
        if bound:
            self._bound = bound
        self._history = zeros(0)  # for each choice and side, the work that its successes took

    @routine
    def begin(self, target: int) -> int:
        """At the position in the first cells. Returns whether one look has settled it."""
        self._frame = NONE
        self._settled = self._enter(0, target, self._board.width, 0)
        return self._frame == NONE

    @routine
    def search(self, allowance: int) -> int:
        cells = self._board.cells
        entries = self._table.entries
        self._lines = 0
        while self._frame != NONE and not self._bounds.stopped:
            if self._lines >= allowance:
                return allowance - self._lines
            frame = self._frame
            wanted = rebuttal(cells[frame + _TARGET])
            threat = NONE
            if self._settled != NONE:
                option = cells[frame + _TRYING]
                upper = entries[self._settled + UPPER]
                if upper < wanted:
                    choice = cells[option + _CHOICE]
                    self._succeed(cells[frame + _ENTRY], choice, upper)
                    work = self._visits - cells[frame + _BEGAN]
                    self._history[2 * choice + cells[frame + _SIDE]] += work
                    self._leave()
                    continue
                cells[option + _LOWER] = entries[self._settled + LOWER]
                threat = entries[self._settled + BEST]
            option = self._most_promising(frame, wanted, threat)
            if option == NONE:
                self._fail(frame)
                self._leave()
            else:
                cells[frame + _TRYING] = option
                side = 1 - cells[frame + _SIDE]
                self._settled = self._enter(option + _CHILD, wanted, cells[frame + _END], side)
        return max(allowance - self._lines, 1)

    @routine
    def _enter(self, at: int, target: int, frame: int, side: int) -> int:
        """Returns the position's entry, if one look settles it, and else pushes a frame there."""
        cells = self._board.cells
        entries = self._table.entries
        entry = self._bounds.entry(at)
        self._lines += _LINES_PER_POSITION + self._board.lines_to_list
        if not entries[entry + LOWER] < target <= entries[entry + UPPER]:
            return entry
        self._visits += 1
        count = self._board.list_moves(at)
        if count == FAILED:
            return self._bounds.stop(A_RULE_FAILS, at)
        if not count:
            entries[entry + LOWER] = self._board.stuck
            entries[entry + UPPER] = self._board.stuck
            return entry
        end = frame + _OPTIONS + count * self._stride
        reserve(cells, end)
        if self._look_ahead(at, entry, rebuttal(target), frame + _OPTIONS, count):
            return entry
        if entries[entry + MARK] and WIN - max(target, -target) > self._horizon:
            return self._bounds.stop(A_LOOP, at)
        entries[entry + MARK] = 1
        cells[frame + _TARGET] = target
        cells[frame + _ENTRY] = entry
        cells[frame + _CALLER] = self._frame
        cells[frame + _SIDE] = side
        cells[frame + _END] = end
        cells[frame + _BEGAN] = self._visits - 1
        self._frame = frame
        self._rank_options(frame)
        return NONE

    @routine
    def _look_ahead(self, at: int, entry: int, wanted: int, option: int, count: int) -> int:
        """Writes the options, unless one is known to be good enough. Returns whether one is."""
        cells = self._board.cells
        for i in range(count):
            self._lines += _LINES_PER_OPTION + self._board.lines_to_play
            choice = self._board.moves[i]
            ending = self._board.play(at, choice, option + _CHILD)
            if ending == FAILS:
                return self._bounds.stop(A_RULE_FAILS, at)
            lower = -WIN
            upper = WIN
            if ending != GOES_ON:
                lower = score_of(ending)
                upper = lower
            else:
                known = self._table.find(option + _CHILD)
                if known != NONE:
                    lower = self._table.entries[known + LOWER]
                    upper = self._table.entries[known + UPPER]
            cells[option + _RANK] = 0
            if self._is_bounded:  # noqa: SIM102, so that it is left out of the machine code
                if lower < wanted <= upper:
                    self._lines += self._bound.lines_to_score
                    score = self._bound.score(option + _CHILD)
                    lower = max(lower, score) if score > 0 else lower
                    upper = min(upper, score) if score < 0 else upper
                    cells[option + _RANK] = -self._bound.lead
            if upper < wanted:
                self._succeed(entry, choice, upper)
                return 1
            cells[option + _CHOICE] = choice
            cells[option + _LOWER] = lower
            option += self._stride
        return 0

    @routine
    def _rank_options(self, frame: int) -> None:
        cells = self._board.cells
        wanted = rebuttal(cells[frame + _TARGET])
        reserve(self._history, 2 * self._board.choices)
        for option in range(frame + _OPTIONS, cells[frame + _END], self._stride):
            if cells[option + _LOWER] < wanted:
                rank = cells[option + _RANK]
                if self._ranks_moves:
                    rank = self._lead_in_moves(option + _CHILD)
                history = self._history[2 * cells[option + _CHOICE] + cells[frame + _SIDE]]
                cells[option + _RANK] = (rank << _HISTORY_BITS) + history

    @routine
    def _lead_in_moves(self, at: int) -> int:
        """Of the player who has just moved: leave the other few moves, and oneself many."""
        lead = -self._count_moves(at)
        if self._board.turn:
            self._board.cells[at + self._board.turn_word] ^= self._board.turn
            lead += self._count_moves(at)
            self._board.cells[at + self._board.turn_word] ^= self._board.turn
            lead = -lead if self._board.stuck > 0 else lead
        return lead

    @routine
    def _count_moves(self, at: int) -> int:
        self._lines += self._board.lines_to_list
        self._board.find_legal(at)
        count = 0
        for w in range(self._board.legal_width):
            count += self._board.legal[w].bit_count()
        return count

    @routine
    def _most_promising(self, frame: int, wanted: int, threat: int) -> int:
        """The reply that beat the last move is often the move to make oneself. Ties go to the last
        option: amounts are usually listed upwards, and the greatest ends play soonest."""
        cells = self._board.cells
        best = NONE
        best_rank = -2 * WIN
        for option in range(frame + _OPTIONS, cells[frame + _END], self._stride):
            if cells[option + _LOWER] < wanted:
                if cells[option + _CHOICE] == threat:
                    return option
                if cells[option + _RANK] >= best_rank:
                    best = option
                    best_rank = cells[option + _RANK]
        self._lines += (cells[frame + _END] - frame) >> 1
        return best

    @routine
    def _succeed(self, entry: int, choice: int, upper: int) -> None:
        if earlier(upper) > self._table.entries[entry + LOWER]:
            self._table.entries[entry + LOWER] = earlier(upper)
            self._table.entries[entry + BEST] = choice

    @routine
    def _fail(self, frame: int) -> None:
        cells = self._board.cells
        least = WIN
        for option in range(frame + _OPTIONS, cells[frame + _END], self._stride):
            least = min(least, cells[option + _LOWER])
        upper = cells[frame + _ENTRY] + UPPER
        self._table.entries[upper] = min(self._table.entries[upper], earlier(least))

    @routine
    def _leave(self) -> None:
        self._settled = self._board.cells[self._frame + _ENTRY]
        self._table.entries[self._settled + MARK] = 0
        self._frame = self._board.cells[self._frame + _CALLER]
