"""A form of a game as routines, which a search and the kernel's walk both call."""

from __future__ import annotations

from verifier.compile.game.scores import WIN
from verifier.compile.machine.parts import Register, joined, lowest, routine, zeros
from verifier.compile.machine.table import Holder
from verifier.model.arena import OUTCOME, Alternative, Position

GOES_ON, WINS, DRAWS, LOSES, FAILS = range(5)  # for the player who would move next
ENDING_NAMES = ("", "wins", "draws", "loses", "fails")
FAILED = -1  # in place of a number of moves


@routine
def score_of(ending: int) -> int:
    return (DRAWS - ending) * WIN


class Board(Holder):
    """A position is `width` words of `bits` bits, somewhere among the `cells`. Where the players
    have different moves, `turn` is the bit of the word at `turn_word` that says whose turn it is.
    Each player's choices are numbered below `choices`."""

    choices: Register
    turn = turn_word = 0
    lines_to_list = lines_to_play = 0  # of code, about, by which work is counted

    def __init__(self, width: int, bits: int, choices: int, stuck: str) -> None:
        super().__init__(width)
        self.bits, self.choices, self.stuck = bits, choices, WIN * OUTCOME[stuck]
        self._full_word = (1 << bits) - 1
        self.legal_width = max(-(-choices // bits), 1)
        self.legal, self.moves = zeros(self.legal_width), zeros(choices + 1)

    def find_legal(self, at: int) -> int:
        """Sets a bit of `legal` for each legal choice. Returns whether some rule fails here."""
        raise NotImplementedError

    def play(self, at: int, choice: int, to: int) -> int:
        """Writes where a legal choice leads, and returns its ending."""
        raise NotImplementedError

    @routine
    def list_moves(self, at: int) -> int:
        """Writes the legal choices in `moves`, and returns their number, or FAILED."""
        if self.find_legal(at):
            return FAILED
        count = 0
        for w in range(self.legal_width):
            rest = self.legal[w]
            while rest:
                self.moves[count] = w * self.bits + lowest(rest)
                rest &= rest - 1
                count += 1
        return count

    def put(self, at: int, position: Position) -> None:
        for w in range(at, at + self.width):
            self.cells[w] = position & self._full_word
            position >>= self.bits

    def position_at(self, at: int) -> Position:
        return joined(self.cells, at, self.width, self.bits)

    def option(self, choice: int, ending: int, at: int) -> Alternative:
        """As the arena has it, given what `play` returned and where it wrote."""
        return choice, ENDING_NAMES[ending] or self.position_at(at)
