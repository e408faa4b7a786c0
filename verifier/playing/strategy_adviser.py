"""Best play in a strategy puzzle, for the player and for the adversary."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from verifier.engines.engine import Effort
from verifier.engines.play.solved import Solved
from verifier.kernel.proofs.packed import Distances, PackedValuations
from verifier.kernel.proofs.strategy import Bracket, Plan, Upper
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.questions import Question
from verifier.language.solutions import Rule
from verifier.language.values import INF, Move, Number
from verifier.model.following import BLANK
from verifier.model.free_strategy import FreePlay
from verifier.model.known_state import KnownState
from verifier.model.ruled_strategy import CostOfRule
from verifier.playing.match import asked, begun_in
from verifier.playing.patience import settled
from verifier.playing.reached import Reached, replies


class StrategyAdviser(NamedTuple):
    """Each method works on the instance that a `Thinker` gives it."""

    measure: str  # "fewest_moves" or "least_cost"
    rules: tuple[Rule, ...]

    def dearest(self, instance: Instance, options: list[Reached]) -> Reached:
        worst = options[0]
        most: Number = -INF
        for option in options:
            needed = (self._by_rule if self.rules else self._needed)(instance, option)
            if needed > most:
                worst, most = option, needed
            if most == INF:
                break
        return worst

    def _needed(self, instance: Instance, position: Reached) -> Number:
        """The moves, or the cost, in which success is sure."""
        if len(position.known) > 1:
            return self._by_graph(instance, position)[0]
        needed: Number = settled(self._asked(instance, position)).finding.value
        return needed

    def _asked(self, instance: Instance, position: Reached) -> Question:
        return asked(begun_in(instance, position.states), self.measure)

    def best(
        self, instance: Instance, position: Reached, legal: Iterable[Move]
    ) -> tuple[Number, Move | None]:
        """With the first move of a strategy that needs no more."""
        if len(position.known) > 1:  # no set of starts says what a fixed plan has told apart
            return self._by_graph(instance, position)
        found = settled(question := self._asked(instance, position))
        needed, evidence = found.finding.value, found.evidence
        if needed == INF:
            return INF, None
        if isinstance(evidence, Bracket) and evidence.upper:
            return needed, _first_move(evidence.upper)
        if isinstance(evidence, PackedValuations) and isinstance(evidence.graphs[0], Distances):
            return needed, _first_of_a_packed_plan(question)
        if self.measure == "least_cost":  # a free move may keep the value, and get no further
            return self._by_graph(instance, position)
        graph = FreePlay(asked(instance, self.measure))
        for move in legal:
            options = replies(position, move, graph.edges((position.known, BLANK, move)))
            if all(
                o.fate == "stops" or (not o.fate and self._needed(instance, o) < needed)
                for o in options
            ):
                return needed, move
        raise Unsupported("no move keeps the value")

    def _by_graph(self, instance: Instance, position: Reached) -> tuple[Number, Move | None]:
        graph = FreePlay(asked(instance, self.measure), position.known)
        solved = Solved(graph, Effort())
        choices = (each.choice for each in solved.valuation.lower if each.node == graph.root)
        return -solved.low, next(choices, None) if solved.low > -INF else None

    def _by_rule(self, instance: Instance, position: Reached) -> Number:
        """What the followed rule needs from here, which is all that its adversary cares for."""
        graph = CostOfRule(asked(instance, self.measure, following=self.rules))
        graph.root = position.known, position.memory(graph.follower)
        return -Solved(graph, Effort()).low


def _first_of_a_packed_plan(question: Question) -> Move:
    """From the listing that settled the question, which ends at the first success."""
    from verifier.compile.packed.answers import unmetered  # loads NumPy
    from verifier.compile.packed.graph import of_strategy

    graph = of_strategy(question, KnownState(question, stops_at_goal=True), unmetered)
    rules, listing = graph.space.rules, graph.listing
    start, second, *_ = listing.way_to(int(rules.succeeds(listing.keys).argmax()))
    return listing.move_between(rules, start, second)


def _first_move(strategy: Upper) -> Move | None:
    if isinstance(strategy, Plan):
        return strategy.moves[0]
    decision = strategy.nodes[strategy.roots[0][1]]
    return decision.move if decision else None
