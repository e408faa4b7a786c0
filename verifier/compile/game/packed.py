"""Any compiled game, with each position packed into one integer.

The low bits choose the list of moves: a player's, or that of one part of a sum. Parts are groups
of moves that read and write disjoint variables.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, NoReturn

from verifier.bits import members
from verifier.compile.game.code import BitFields
from verifier.compile.game.ground import FAILS, MOVE_LIMIT, Ground, GroundMove, PlayerRules
from verifier.compile.source import Generated
from verifier.compile.symbolic import never
from verifier.compile.terms import Scalar, Term, variables_of
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.values import Move, Value
from verifier.model.arena import Alternative, Arena, Position

_LIST_BITS = (
    15  # the low bits of a position, which say whose moves, or which part's, are to be played
)
_LIST = (1 << _LIST_BITS) - 1


class _MoveList(NamedTuple):
    """A player's moves, or those of one part, as functions of a position."""

    legal: Generated  # the set of choices
    after: list[Generated]
    fails: Generated | None
    ending: Generated | None


class Packed(Arena):
    """`replay` has the evaluator try every move from a state, so that it reports a failing one."""

    def __init__(self, game: Ground, replay: Callable[[Position], object]) -> None:
        self._game, self._replay = game, replay
        normal = game.stuck == "loses" and len(game.sides) == 1 and not game.sides[0].endings
        super().__init__(game.stuck, exact=game.exact, normal=normal, has_gains=True)
        self._layout = BitFields((s for s in game.rules.slots if isinstance(s, Term)), _LIST_BITS)
        self._lists = [self._move_list(side) for side in game.sides]
        self._choices = [{m.move: i for i, m in enumerate(side.moves)} for side in game.sides]
        self._legal = lru_cache(16)(self._find_legal)  # `play` asks about one position many times
        self._gains: dict[tuple[int, int], Generated] = {}
        self._groups = self._find_groups() if self.normal else []

    def _move_list(self, side: PlayerRules) -> _MoveList:
        layout, graph = self._layout, self._game.rules.graph
        legal = layout.selection({choice: move.legal for choice, move in enumerate(side.moves)})
        after = [layout.update(move.changes, len(self._game.sides) - 1) for move in side.moves]
        ending: Scalar = ""
        for name, holds in reversed(side.endings.items()):
            ending = graph.choose(holds, name, ending)
        fails = None if never(side.fails) else layout.function(side.fails)
        return _MoveList(legal, after, fails, layout.function(ending) if side.endings else None)

    def position(self, state: State, player: int) -> int:
        return self._layout.pack(self._game.rules.assignment(state)) | self._side(player)

    def stands_for(self, position: Position, state: State, player: int) -> bool:
        return bool(position == self.position(state, player))

    def _side(self, player: int) -> int:
        return (player - 1) % len(self._game.sides)

    def each_option(self, position: Position) -> Iterator[Alternative]:
        return self._playing(position, members(self._legal(position)))

    def playable(self, position: int) -> int:
        return int(self._lists[position & _LIST].legal(position))

    def _find_legal(self, position: int) -> int:
        fails = self._lists[position & _LIST].fails
        if fails and fails(position):
            self._fail(position)
        return self.playable(position)

    def _playing(self, position: int, choices: Iterable[int]) -> Iterator[Alternative]:
        _, after, _, ending = self._lists[position & _LIST]
        for choice in choices:
            child = after[choice](position)
            if ending and (child := ending(child) or child) == FAILS:
                self._fail(position)
            yield choice, child

    def _fail(self, position: int) -> NoReturn:
        rules = self._game.rules
        state = rules.decode([self._layout.unpack(position, slot) for slot in rules.slots])
        self._replay((state, (position & _LIST) + 1))
        raise Unsupported("the compiled rules fail where the evaluator does not")

    def play(self, position: Position, choice: int) -> Position | None:
        legal = self._legal(position) >> choice & 1
        return next(self._playing(position, [choice]))[1] if legal else None

    def follow(self, position: Position, move: Move, player: int) -> Position:
        child = self.play(position, self._choices[self._side(player)].get(move, MOVE_LIMIT))
        return "wins" if child is None else child  # only moves that lose at once are left out

    def move(self, choice: int, player: int) -> Move:
        return self._game.sides[self._side(player)].moves[choice].move

    def gain(self, position: Position, choice: int) -> Value:
        key = position & _LIST, choice
        if key not in self._gains:
            self._gains[key] = self._layout.function(self._game.sides[key[0]].moves[choice].gain)
        return self._gains[key](position)

    def parts(self, position: Position) -> Sequence[Position]:
        if position & _LIST or not self._groups:
            return (position,)
        return [position & bits | number for number, bits in enumerate(self._groups, 1)]

    def _find_groups(self) -> list[int]:
        """The bits of each part. Its moves become a list of their own."""
        if self._lists[0].fails:
            return []
        moves = self._game.sides[0].moves
        touched = [self._bits(move) for move in moves]
        groups: list[int] = []
        for bits in dict.fromkeys(touched):
            joined = bits | sum(group for group in groups if group & bits)
            groups = [*(group for group in groups if not group & bits), joined]
        if len(groups) < 2 or not all(groups):  # a move that touches nothing can be played for ever
            return []
        for group in groups:
            guards = {i: moves[i].legal for i, bits in enumerate(touched) if bits & group}
            self._lists.append(self._lists[0]._replace(legal=self._layout.selection(guards)))
        return groups

    def _bits(self, move: GroundMove) -> int:
        variables = variables_of([move.legal, *move.changes, *move.changes.values()])
        return sum(self._layout.mask[variable] for variable in variables)
