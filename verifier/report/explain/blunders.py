"""The first move of a lost play at which a rule threw the result away, if that is cheap to find.

It asks the engines about best play. No verdict rests on what they say here.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from verifier.engines.engine import SECOND, Effort, OutOfEffort
from verifier.engines.offers import answer_within
from verifier.engines.play.solved import Solved
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Value
from verifier.model.following import BLANK
from verifier.model.free_strategy import FreePlay
from verifier.model.ruled_strategy import Point
from verifier.model.world import Stage, TrueWorld
from verifier.report.explain.policy import Line

_BUDGET = 2 * SECOND
_TOO_DEAR = (OutOfEffort, Unsupported, PuzzleError)


class Blunder(NamedTuple):
    place: int  # among the moves of the play
    what: str
    better: Move


def in_a_game(question: Question, player: int, line: Line[Stage]) -> Blunder | None:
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

        for place, ((_, mover, _), move) in enumerate(zip(line.positions, line.moves)):
            before = line.moves[:place]
            if mover == player and not keeps([*before, move]) and keeps(before):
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
        first_known, _ = points[0]
        solved = Solved(FreePlay(question, first_known), Effort(_BUDGET))

        def keeps(here: Point, move: Move, made: int) -> bool:
            is_legal = (*here, move) in solved.unfolding.numbers
            needed = -solved.exactly((*here, move)) if is_legal else INF
            return bool(needed < INF and made + needed <= within)

        for place, ((known, _), move) in enumerate(zip(points, moves)):
            here = known, BLANK
            legal = (label for label, _, _ in solved.unfolding.graph.edges(here))
            better = [other for other in legal if keeps(here, other, place)]
            if better and not keeps(here, move, place):
                return Blunder(place, "success", better[0])
    return None
