"""Any compiled game, with each position packed into one integer.

The low bits choose the list of moves: a player's, or that of one part of a sum. Parts are groups
of moves that read and write disjoint variables.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, NoReturn

from verifier.compile.game.arena import Arena, Option, Position
from verifier.compile.game.code import Code, Layout
from verifier.compile.game.conditions import variables_of
from verifier.compile.game.ground import FAILS, MOVE_LIMIT, Ground, GroundMove, Side
from verifier.compile.symbolic import never
from verifier.compile.terms import Scalar, Term, Unsupported
from verifier.language.instance import State
from verifier.language.values import Move, Value

_LIST_BITS = MOVE_LIMIT.bit_length()
_LIST = (1 << _LIST_BITS) - 1


class _Step(NamedTuple):
    choice: int
    forbidden: int
    test: Code | None
    after: Code


class _Turn(NamedTuple):
    steps: list[_Step]
    fails: Code | None
    ending: Code | None


class Packed(Arena):
    """`replay` has the evaluator try every move from a state, so that it reports a failing one."""

    def __init__(self, game: Ground, replay: Callable[[Position], object]) -> None:
        self.game, self._replay = game, replay
        self.stuck, self.exact = game.stuck, game.exact
        self.layout = Layout((s for s in game.rules.slots if isinstance(s, Term)), _LIST_BITS)
        self._turns = [self._turn(side) for side in game.sides]
        self._choices = [{m.move: i for i, m in enumerate(side.moves)} for side in game.sides]
        self._gains: dict[tuple[int, int], Code] = {}
        self.normal = game.stuck == "loses" and len(game.sides) == 1 and not game.sides[0].endings

    def _turn(self, side: Side) -> _Turn:
        layout, graph = self.layout, self.game.rules.graph
        steps = []
        for choice, move in enumerate(side.moves):
            forbidden, rest = layout.guard(move.legal)
            test = layout.function(graph.all(rest)) if rest else None
            after = layout.update(move.changes, toggle=len(self.game.sides) - 1)
            steps.append(_Step(choice, forbidden, test, after))
        ending: Scalar = ""
        for name, holds in reversed(side.endings.items()):
            ending = graph.choose(holds, name, ending)
        fails = None if never(side.fails) else layout.function(side.fails)
        return _Turn(steps, fails, layout.function(ending) if side.endings else None)

    def position(self, state: State, player: int) -> int:
        return self.layout.pack(self.game.rules.assignment(state)) | self._side(player)

    def _side(self, player: int) -> int:
        return (player - 1) % len(self.game.sides)

    def options(self, position: Position) -> Sequence[Option]:
        return self._options(position, self._turns[position & _LIST].steps)

    def _options(self, position: int, steps: list[_Step]) -> list[Option]:
        _, fails, ending = self._turns[position & _LIST]
        if fails and fails(position):
            self._fail(position)
        options: list[Option] = [
            (choice, after(position))
            for choice, forbidden, test, after in steps
            if not position & forbidden and (not test or test(position))
        ]
        if ending:
            options = [(choice, ending(child) or child) for choice, child in options]
            if any(child == FAILS for _, child in options):
                self._fail(position)
        return options

    def _fail(self, position: int) -> NoReturn:
        rules = self.game.rules
        state = rules.decode([self.layout.unpack(position, slot) for slot in rules.slots])
        self._replay((state, (position & _LIST) + 1))
        raise Unsupported("the compiled rules fail where the evaluator does not")

    def play(self, position: Position, choice: int) -> Position | None:
        steps = self._turns[position & _LIST].steps
        found = self._options(position, steps[choice : choice + 1])
        return found[0][1] if found and found[0][0] == choice else None

    def follow(self, position: Position, move: Move, player: int) -> Position:
        child = self.play(position, self._choices[self._side(player)].get(move, -1))
        return "wins" if child is None else child  # only moves that lose at once are left out

    def move(self, choice: int, player: int) -> Move:
        return self.game.sides[self._side(player)].moves[choice].move

    def gain(self, position: Position, choice: int) -> Value:
        key = position & _LIST, choice
        if key not in self._gains:
            self._gains[key] = self.layout.function(self.game.sides[key[0]].moves[choice].gain)
        return self._gains[key](position)

    def parts(self, position: Position) -> Sequence[Position]:
        if position & _LIST or len(self._groups) < 2:
            return (position,)
        return [position & bits | number for number, bits in enumerate(self._groups, 1)]

    @cached_property
    def _groups(self) -> list[int]:
        """The bits of each part. Its moves become a list of their own."""
        if self._turns[0].fails:
            return []
        touched = [self._bits(move) for move in self.game.sides[0].moves]
        groups: list[int] = []
        for bits in dict.fromkeys(touched):
            joined = bits | sum(group for group in groups if group & bits)
            groups = [*(group for group in groups if not group & bits), joined]
        if not all(groups):  # a move that touches nothing can be played for ever
            return []
        for group in groups:
            steps = [step for step, bits in zip(self._turns[0].steps, touched) if bits & group]
            self._turns.append(_Turn(steps, None, None))
        return groups

    def _bits(self, move: GroundMove) -> int:
        variables = variables_of([move.legal, *move.changes, *move.changes.values()])
        return sum(self.layout.mask[variable] for variable in variables)
