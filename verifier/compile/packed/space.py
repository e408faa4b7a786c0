"""A question's play, listed once for the engine, the kernel and the explanation."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress, pairwise
from typing import NoReturn

import numpy as np

from verifier.compile.packed.arcs import Amounts, sealed
from verifier.compile.packed.listing import Horizon, Listing, Meter, list_play
from verifier.compile.packed.rules import PackedRules
from verifier.language.errors import Failure, OverLimit, PlacedError, Unsupported
from verifier.language.instance import Instance
from verifier.language.solutions import Rule
from verifier.language.values import Move
from verifier.model.frozen import Frozen
from verifier.model.graph import Chance, Graph
from verifier.model.trail import with_the_play
from verifier.model.world import Stage


@contextmanager
def declining() -> Iterator[None]:
    """A value that no term can hold, such as a weighted domain, is left to the evaluator."""
    try:
        yield
    except (Failure, OverLimit) as problem:
        raise Unsupported(f"the rules cannot be compiled: {problem}") from None


class Space(Frozen):
    """All that it hands out is read-only. It remembers the latest listing."""

    def __init__(
        self, instance: Instance, followed: tuple[Rule, ...], start: Chance, stops_at_goal: bool
    ) -> None:
        with declining():
            self.rules = instance.derived(PackedRules, followed, stops_at_goal)
        self._memories = start.children[0][2]  # a rule that reads only the state keeps none
        keys = [self.rules.layout.key(stage[:2]) for stage in start.children]
        self._starts = np.array(keys, np.int64)
        self.start_weights = sealed(Amounts.of(start.weights).numerators)
        self._latest: list[Listing] = []

    def listing(self, horizon: Horizon, meter: Meter, reference: Graph) -> Listing:
        """Raises the evaluator's own error if play reaches a rule that fails."""
        if not self._latest or self._latest[-1].horizon != horizon:
            self._latest.clear()
            with declining():
                self._latest.append(list_play(self.rules, self._starts, horizon, meter))
        listing = self._latest[-1]
        if listing.troubled is not None:
            self.refer(listing, listing.troubled, reference)
        return listing

    def stage(self, listing: Listing, node: int) -> Stage:
        """For a chance node, that of a state which leads to it."""
        if listing.keys[node] >= self.rules.layout.key_count:
            node = listing.way_to(node)[-2]
        state, turn = self.rules.layout.situation(listing.keys.item(node))
        return state, turn, () if isinstance(turn, str) else self._memories

    def moves(self, listing: Listing, way: list[int]) -> list[Move]:
        """From the first of the nodes to the last that is a state."""
        steps = compress(pairwise(way), self.rules.layout.is_state(listing.keys[way[1:]]))
        return [listing.move_between(self.rules, *step) for step in steps]

    def explained(self, error: PlacedError, listing: Listing, node: int) -> PlacedError:
        return with_the_play(error, self.moves(listing, listing.way_to(node)))

    def refer(self, listing: Listing, node: int, reference: Graph) -> NoReturn:
        """Has the evaluator say what is wrong at a node."""
        stage = self.stage(listing, node)
        try:
            reference.edges(stage)
        except PlacedError as error:
            raise self.explained(error, listing, node) from None
        situation = self.rules.instance.situation(stage[0])
        raise Unsupported(f"the packed rules do not cover what happens {situation}")
