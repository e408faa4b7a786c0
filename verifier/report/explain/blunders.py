"""The first move of a lost play at which a rule threw the result away, if that is cheap to find.

It asks the engines about best play. No verdict rests on what they say here.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from verifier.engines.engine import SECOND, Effort, OutOfEffort
from verifier.engines.play.solved import Solved
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Value
from verifier.model.free_strategy import FreePlay
from verifier.model.ruled_strategy import BEGINNING, Point
from verifier.model.world import TrueWorld
from verifier.solving import answer_within

_BUDGET = 2 * SECOND
_TOO_DEAR = (OutOfEffort, Unsupported, PuzzleError)


class Blunder(NamedTuple):
    place: int  # among the moves of the play
    what: str
    better: Move


def in_a_game(
    question: Question, player: int, movers: Sequence[Value], moves: Sequence[Move]
) -> Blunder | None:
    instance, effort = question.instance, Effort(_BUDGET)
    opening, within = question.arguments.get("after", ()), question.arguments.get("within", INF)

    def wins(p: int, played: Sequence[Move]) -> bool:
        arguments = {"p": p, "after": (*opening, *played), "within": within - len(played)}
        return bool(answer_within(Question(instance, "wins", arguments, question.place), effort))

    with suppress(*_TOO_DEAR):
        asked = question.arguments.get("p")
        to_win = asked == player or (asked is None and wins(player, ()))

        def keeps(played: Sequence[Move]) -> bool:
            return wins(player, played) if to_win else not wins(3 - player, played)

        for place in range(len(moves)):
            before = moves[:place]
            if movers[place] == player and not keeps(moves[: place + 1]) and keeps(before):
                world = TrueWorld(instance, (), (*opening, *before))
                options: Value = world.options(world.start.children[0])
                better = next(o.label for o in options if keeps([*before, o.label]))
                return Blunder(place, "the win" if to_win else "safety", better)
    return None


def in_a_strategy(
    question: Question, points: Sequence[Point], moves: Sequence[Move]
) -> Blunder | None:
    """Each move was made at the point in its place."""
    if not moves:
        return None
    within = question.arguments.get("within", INF)
    with suppress(*_TOO_DEAR, KeyError):
        solved = Solved(FreePlay(question, points[0][0]), Effort(_BUDGET))
        for place, ((known, _), move) in enumerate(zip(points, moves)):
            here = known, BEGINNING[1]

            def keeps(move: Move, here: Point = here, place: int = place) -> bool:
                legal = (*here, move) in solved.unfolding.numbers
                needed = -solved.exactly((*here, move)) if legal else INF
                return bool(needed < INF and place + needed <= within)

            better = [label for label, _, _ in solved.unfolding.graph.edges(here) if keeps(label)]
            if better and not keeps(move):
                return Blunder(place, "success", better[0])
    return None
