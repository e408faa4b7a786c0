"""Games in which moves only ever die: a position is the set of its live moves.

Suppose that each move kills a fixed set of moves, itself among them, and leaves the legality of
all others as it was. Then two states with the same live moves have the same future, and moves
that kill the same and are killed by the same are twins, of which one will do. Bit i of a position
says that move i is live; where the players have different moves, one more bit says who moves.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count
from operator import or_
from types import MappingProxyType

from verifier.bits import bit_set, flags, members, transposed, union
from verifier.compile import thresholds
from verifier.compile.game.board import GOES_ON, Board
from verifier.compile.game.conditions import Atom, atoms_of, narrowed, open_conjuncts
from verifier.compile.game.ground import Ground, GroundMove
from verifier.compile.machine.parts import routine, split, words
from verifier.compile.terms import Term, base_of
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.values import Move
from verifier.model.arena import Alternative, Arena, Position


class Live(Arena):
    """`choices[p - 1]` gives the number of each of p's moves that is live at the start."""

    def __init__(
        self, kills: list[int], choices: list[dict[Move, int]], stuck: str, exact: bool
    ) -> None:
        self.choices = tuple(MappingProxyType(dict(own)) for own in choices)
        self.owned = tuple(bit_set(own.values()) for own in choices)
        self.turn = 0 if self.owned[0] == self.owned[1] else 1 << len(kills)
        normal = stuck == "loses" and not self.turn
        super().__init__(stuck, exact=exact, finite=True, normal=normal, kills=kills)
        everything = (1 << len(kills)) - 1 | self.turn
        self.survivors = tuple(everything - killed for killed in kills)
        self._moves = [{c: move for move, c in reversed(own.items())} for own in choices]
        self._parts: dict[int, Sequence[int]] = {}

    def start(self, player: int) -> int:
        return self.owned[0] | self.owned[1] | self.turn * (player - 1)

    def playable(self, position: int) -> int:
        return position & self.owned[position >= self.turn] if self.turn else position

    def each_option(self, position: Position) -> Iterator[Alternative]:
        live, handed_over = flags(self.playable(position)), position ^ self.turn
        return zip(
            compress(count(), live), map(handed_over.__and__, compress(self.survivors, live))
        )

    def play(self, position: Position, choice: int) -> Position | None:
        legal = Live.playable(self, position) >> choice & 1  # a subclass may offer fewer
        return (position ^ self.turn) & self.survivors[choice] if legal else None

    def follow(self, position: Position, move: Move, player: int) -> Position:
        child = self.play(position, self.choices[player - 1].get(move, len(self.kills)))
        return "wins" if child is None else child  # only moves that lose at once are left out

    def move(self, choice: int, player: int) -> Move:
        return self._moves[player - 1][choice]

    def parts(self, position: Position) -> Sequence[Position]:
        if position not in self._parts:
            self._parts[position] = self._split(position)
        return self._parts[position]

    def _split(self, position: int) -> Sequence[int]:
        return tuple(map(self._standard, self._components(position)))

    def _standard(self, part: int) -> int:
        """The part, slid down to bit 0 if its moves kill each other there just as they do here."""
        kills, distance = self.kills, (part & -part).bit_length() - 1
        slid = part >> distance
        for i in members(slid) if distance else ():
            if kills[i] & slid != kills[i + distance] >> distance & slid:
                return part
        return slid

    def _components(self, rest: int) -> Iterator[int]:
        """No move of one kills a move of another, so each is played on its own."""
        touches = self._touches
        while rest:
            whole, frontier = rest, rest & -rest
            rest -= frontier
            while frontier and rest:
                move = frontier.bit_length() - 1
                reached = touches[move] & rest
                rest -= reached
                frontier += reached - (1 << move)
            yield whole - rest

    @cached_property
    def _touches(self) -> list[int]:
        return list(map(or_, self.kills, transposed(self.kills, len(self.kills))))


class LiveBoard(Board):
    def __init__(self, arena: Live) -> None:
        bits, moves = thresholds.POSITION_BITS, len(arena.kills)
        width = max(-(-(moves + bool(arena.turn)) // bits), 1)
        super().__init__(width, bits, moves, arena.stuck)
        if arena.turn:
            self.turn_word, self.turn = moves // bits, 1 << moves % bits
        self.owned, self._survivors = (
            words(word for each in sets for word in split(each, width, bits))
            for sets in (arena.owned, arena.survivors)
        )
        self.lines_to_list = self.lines_to_play = 3 * width

    @routine
    def side(self, at: int) -> int:
        return self.cells[at + self.turn_word] & self.turn != 0

    @routine
    def find_legal(self, at: int) -> int:
        own = self.side(at) * self.width
        for w in range(self.legal_width):
            self.legal[w] = self.cells[at + w] & self.owned[own + w]
        return 0

    @routine
    def play(self, at: int, choice: int, to: int) -> int:
        for w in range(self.width):
            self.cells[to + w] = self.cells[at + w] & self._survivors[choice * self.width + w]
        self.cells[to + self.turn_word] ^= self.turn
        return GOES_ON


def live_game(game: Ground, origin: State) -> Live:
    """Requires a game without endings or failures."""
    moves = [move for side in game.sides for move in side.moves]
    kills, live = _kills(moves, game, origin)
    killers = transposed(kills, len(moves))
    twins: dict[tuple[int, int], int] = {}
    first = {i: twins.setdefault((kills[i] & live, killers[i] & live), i) for i in members(live)}
    kept = list(twins.values())
    number = {i: choice for choice, i in enumerate(kept)}
    columns = transposed([kills[i] for i in kept], len(moves))
    merged = transposed([columns[i] for i in kept], len(kept))
    spans = (
        range(len(game.sides[0].moves)),
        range(len(moves) - len(game.sides[-1].moves), len(moves)),
    )
    choices = [{moves[i].move: number[first[i]] for i in span if i in first} for span in spans]
    return Live(merged, choices, game.stuck, game.exact)


def _watchers(moves: list[GroundMove]) -> dict[Term, list[tuple[frozenset[object], int]]]:
    """Each variable's tests: the values that one allows, and the moves that need it to hold."""
    needs: dict[Term, int] = {}
    for i, move in enumerate(moves):
        bit = 1 << i
        for conjunct in open_conjuncts(move.legal):
            needs[conjunct] = needs.get(conjunct, 0) | bit
    watchers: dict[Term, list[tuple[frozenset[object], int]]] = {}
    for conjunct, needing in needs.items():
        atoms = atoms_of(conjunct)
        if atoms is None:
            raise Unsupported("a move's legality is not a test of each variable on its own")
        for variable, allowed in atoms:
            watchers.setdefault(variable, []).append((allowed, needing))
    return watchers


def _kills(moves: list[GroundMove], game: Ground, origin: State) -> tuple[list[int], int]:
    """The moves that each move kills, and those that are live at the origin."""
    watchers = _watchers(moves)
    held, live = game.rules.assignment(origin), (1 << len(moves)) - 1
    for variable, watching in watchers.items():
        live &= ~union(needing for allowed, needing in watching if held[variable] not in allowed)
    kills = []
    for i, move in enumerate(moves):
        killed = disturbed = 0  # a disturbed move may die or come alive, as the state has it
        for slot, new in move.changes.items():
            watching = watchers.get(slot, [])
            if isinstance(new, Term) and base_of(new) is not slot:
                disturbed |= union(needing for _, needing in watching)
            elif watching:
                own = narrowed(Atom(slot, ok) for ok, needing in watching if needing >> i & 1)
                steps = [
                    (old, new.on([old]) if isinstance(new, Term) else new)
                    for old in own.get(slot, slot.values or ())
                ]
                for allowed, needing in watching:
                    if not any(value in allowed for _, value in steps):
                        killed |= needing
                    elif any((old in allowed) != (value in allowed) for old, value in steps):
                        disturbed |= needing
        if disturbed & ~killed or not killed >> i & 1:
            raise Unsupported(f"{move.move} does more than kill itself and a fixed set of moves")
        kills.append(killed)
    return kills, live
