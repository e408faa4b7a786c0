"""Seeded draws, which list no domain that they need not."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import TypeVar

from verifier.language.domains import Listed
from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance, Outcome, State
from verifier.language.setting import Scope
from verifier.language.tree import Node
from verifier.language.values import Domain, Move, Value
from verifier.playing.timing import in_time

T = TypeVar("T")
_FEW_STARTS = 10_000
_DEALING = 5  # seconds to look for a start
_ADVERSARIES = 1000  # of an adversary's choices that are tried, where `provided` limits them


def by_weight(choices: Sequence[T], weights: Iterable[Value], random: Random) -> T:
    """Exact, where `random.choices` would need the weights to fit in floats."""
    totals = list(accumulate(weights))
    return choices[bisect(totals, totals[-1] * Fraction(random.random()))]


def deal(instance: Instance, random: Random) -> State:
    def any_start() -> State:
        if instance.start_count <= _FEW_STARTS:
            weights = instance.start_weights()
            return by_weight(list(weights), weights.values(), random)
        while True:
            state = tuple(domain.drawn(random) for domain in instance.start_domains)
            if instance.holds("given", state, player=1, default=True):
                return state

    if (state := in_time(_DEALING, any_start)) is None:
        given = instance.puzzle.rules.get("given")
        raise PuzzleError(
            "no start was found in time; fix one under [start]", given.place if given else None
        )
    return state


def outcome(instance: Instance, state: State, move: Move, player: int, random: Random) -> Outcome:
    """An adversary chooses at random too."""
    keys = instance.puzzle.moves[move.name].keys
    if "weight" in keys or "provided" in keys:
        most = _ADVERSARIES if instance.puzzle.kind == "strategy" else None
        outcomes = instance.outcomes(state, move, player, most)
        return by_weight(outcomes, (each.weight for each in outcomes), random)
    drawing = instance.derived(_Drawing)
    drawing.random = random
    return drawing.outcomes(state, move, player)[0]


class _Drawing(Instance):
    """The domain of each draw shrinks to one value."""

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance.puzzle, instance.params)
        self.random = Random(0)
        self._draws = {node for move in self.puzzle.moves.values() for node in move.draws.values()}

    def domain(self, node: Node, scope: Scope | None = None) -> Domain:
        whole = super().domain(node, scope)
        return Listed((whole.drawn(self.random),)) if node in self._draws and whole else whole
