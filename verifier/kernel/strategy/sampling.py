"""Seeded samples of states and moves, on which compiled rules are held against the evaluator."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import TypeVar

from verifier.language.instance import Instance, State
from verifier.language.setting import Scope
from verifier.language.tree import Node
from verifier.language.values import Domain, Move, Value

T = TypeVar("T")


class Sampler:
    def __init__(self, instance: Instance) -> None:
        self._instance, self._random = instance, Random(0)

    def some(self, items: Sequence[T], most: int) -> list[T]:
        return self._random.sample(items, min(most, len(items)))

    def member(self, domain: Domain) -> Value:
        return domain.sampled(self._random)

    def moves(self, state: State, most: int) -> list[Move]:
        """Moves whose picks lie in their domains, whether or not `when` holds: for each rule all
        of them, or if they are too many, `most` at random."""

        def every(domain: Domain) -> Iterable[Value]:
            """A large domain is slow even to begin, and need only show that it is large."""
            return domain if domain.size <= most else [self.member(domain)] * (most + 1)

        moves = []
        for rule in self._instance.puzzle.moves.values():
            picks, scope = list(rule.picks.items()), self._instance.scope(state)
            ways = list(islice(self._ways(picks, scope, every), most + 1))
            if len(ways) > most:
                ways = [way for _ in range(most) for way in self._ways(picks, scope, self._one)]
            moves += [Move(rule.name, way) for way in dict.fromkeys(ways)]
        return moves

    def _one(self, domain: Domain) -> list[Value]:
        return [self.member(domain)] if domain else []

    def _ways(
        self,
        picks: Sequence[tuple[str, Node]],
        scope: Scope,
        take: Callable[[Domain], Iterable[Value]],
    ) -> Iterator[tuple[Value, ...]]:
        if not picks:
            yield ()
            return
        name, node = picks[0]
        for value in take(self._instance.domain(node, scope)):
            scope[name] = value
            for later in self._ways(picks[1:], scope, take):
                yield value, *later
