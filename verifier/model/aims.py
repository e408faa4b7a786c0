"""A world as a graph of play, given what a question counts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from verifier.language.errors import PuzzleError
from verifier.language.questions import Question
from verifier.language.values import INF, Number
from verifier.model.graph import NO_CHOICE, Edge, End, Graph, mean
from verifier.model.world import Option, Stage, World


class Aim(NamedTuple):
    """What a play is worth to Max. `Graph` says what the last three mean."""

    end: Callable[[Stage], Number]
    gains: Callable[[Option], Sequence[Number]] | None  # for each draw
    forever: Number | None
    floor: Number = -INF
    ceiling: Number = INF


class InSight(Graph):
    """Whoever chooses sees the stage. With `no_choice`, it is an error that anyone has one."""

    def __init__(self, question: Question, world: World, aim: Aim, no_choice: str = "") -> None:
        self.question, self.world, self.aim, self.no_choice = question, world, aim, no_choice
        self.root, self.forever = world.start, aim.forever
        if not no_choice:  # otherwise every stage must be looked at
            self.floor, self.ceiling = aim.floor, aim.ceiling

    def is_max(self, node: Stage) -> bool:
        return True

    def edges(self, node: Stage) -> Sequence[Edge]:
        options = self.world.options(node)
        if not options:
            return [(NO_CHOICE, 0, End(self.aim.end(node)))]
        if self.no_choice and len(options) > 1:
            message = (
                f"{self.no_choice} needs a process without choices, but here the player has one"
            )
            raise self.error(message, node)
        return [(option.move, self._gain(option), option.chance) for option in options]

    def _gain(self, option: Option) -> Number:
        if self.aim.gains is None:
            return 0
        gains = self.aim.gains(option)
        return (
            gains[0] if gains.count(gains[0]) == len(gains) else mean(option.chance.weights, gains)
        )

    def endless(self, node: Stage) -> PuzzleError:
        return self.error(
            f"`{self.question.name}` needs every way of playing to end, but play can go on for "
            "ever from here; limit it with `rules.stop` or `when`",
            node,
        )

    def error(self, message: str, node: Stage) -> PuzzleError:
        return self.question.error(message, self.question.instance.situation(node[0]))
