"""One view of the way to play that some evidence holds, and the walks through it.

Each module here adapts one sort of record, and has its own sort of position:

    decisions  a plan or a decision graph, of a strategy puzzle
    games      replies, nimbers or margins, on an arena
    tables     a table of promises, on a world or on a graph of play
    packed     tables in arrays
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from verifier.language.values import INF, Value
from verifier.model.trail import Trail

P = TypeVar("P")  # a position


class Choice(NamedTuple, Generic[P]):
    """A move, and the positions that chance or an adversary may make of it."""

    move: Value
    outcomes: Sequence[P]


class Line(NamedTuple, Generic[P]):
    """One play. There is a position before the first move, and one after each."""

    positions: Sequence[P]
    moves: Sequence[Value]
    repeats: bool = False  # whether it stops because its last position has come before


class Policy(Generic[P]):
    starts: Sequence[P]

    def choice(self, position: P) -> Choice[P] | None:
        """None where play is over, or the evidence says no more."""
        raise NotImplementedError

    def first_move(self) -> Value | None:
        """From the first start."""
        choice = self.choice(self.starts[0])
        return choice.move if choice else None

    def reached(self) -> Iterator[tuple[P, Choice[P]]]:
        """Each position at which it comes to make a move, the nearest first."""
        queue = list(dict.fromkeys(self.starts))
        seen = set(queue)
        for position in queue:
            if choice := self.choice(position):
                yield position, choice
                for outcome in choice.outcomes:
                    if outcome not in seen:
                        seen.add(outcome)
                        queue.append(outcome)

    def branches(self) -> bool:
        """Whether play can go in more than one way."""
        if len(set(self.starts)) > 1:
            return True
        return any(len(set(choice.outcomes)) > 1 for _, choice in self.reached())

    def line(self, longest: float = INF, first: Choice[P] | None = None) -> Line[P]:
        """Its play, where each move has one outcome. `first` replaces its own first move."""
        positions, moves, seen = [self.starts[0]], list[Value](), {self.starts[0]}
        choice = first or self.choice(self.starts[0])
        while choice and len(moves) < longest:
            position = choice.outcomes[0]
            positions.append(position)
            moves.append(choice.move)
            if position in seen:
                return Line(positions, moves, repeats=True)
            seen.add(position)
            choice = self.choice(position)
        return Line(positions, moves)

    def line_to(self, is_sought: Callable[[P], bool]) -> Line[P] | None:
        """A shortest play in which it is followed, to a position that is sought."""
        return shortest_line(self.starts, lambda p: filter(None, [self.choice(p)]), is_sought)


def shortest_line(
    starts: Iterable[P],
    choices: Callable[[P], Iterable[Choice[P]]],
    is_sought: Callable[[P], bool],
) -> Line[P] | None:
    trail = Trail()
    queue = [start for start in starts if trail.meets(start, None, None)]
    for position in queue:
        if is_sought(position):
            return line_along(trail, position)
        for move, outcomes in choices(position):
            queue += [outcome for outcome in outcomes if trail.meets(outcome, position, move)]
    return None


def line_along(trail: Trail, last: P) -> Line[P]:
    way = trail.to(last)
    return Line([position for _, position in way], [move for move, _ in way[1:]])
