"""Best play in a strategy puzzle, for the player and for the adversary."""

from __future__ import annotations

from typing import NamedTuple

from verifier.engines.engine import Effort
from verifier.engines.play.solved import Solved
from verifier.kernel.proofs.packed import PackedValuations
from verifier.kernel.proofs.strategy import Bracket
from verifier.language.instance import Instance
from verifier.language.questions import Question
from verifier.language.solutions import Rule
from verifier.language.values import INF, Move, Number, show
from verifier.model.free_strategy import FreePlay
from verifier.model.ruled_strategy import CostOfRule
from verifier.playing.asking import asked, begun_in, settled
from verifier.playing.match import Hint
from verifier.playing.reached import Reached
from verifier.report.explain.policy import decisions
from verifier.report.explain.policy.tables import OnGraph, promises
from verifier.report.numbers import counted


class StrategyAdviser(NamedTuple):
    """Each method works on the instance that a `Thinker` gives it."""

    measure: str  # "fewest_moves" or "least_cost"
    rules: tuple[Rule, ...]

    def worst(self, instance: Instance, options: list[Reached]) -> Reached:
        worst = options[0]
        most: Number = -INF
        for option in options:
            needed = 0 if option.fate == "stops" else self._needed(instance, option)
            if self.measure == "least_cost":
                needed += option.cost  # which may differ from answer to answer
            if needed > most:
                worst, most = option, needed
            if most == INF:
                break
        return worst

    def hint(self, instance: Instance, position: Reached) -> Hint:
        needed, move = self._best(instance, position)
        if needed == INF or move is None:
            return Hint({}, "no move is sure to succeed from here")
        if self.measure == "least_cost":
            return Hint({move: 1}, f"sure to succeed for a cost of {show(needed)}")
        return Hint({move: 1}, f"sure to succeed in {counted(int(needed), 'move')}")

    def _needed(self, instance: Instance, position: Reached) -> Number:
        """The moves, or the cost, in which success is sure: by the followed rule, if there is one,
        since that is all that its adversary cares for."""
        if self.rules:
            graph = CostOfRule(asked(instance, self.measure, following=self.rules))
            graph.root = position.known, position.memory(graph.follower)
            return -Solved(graph, Effort()).low
        if question := self._question(instance, position):
            needed: Number = settled(question).finding.value
            return needed
        return -Solved(FreePlay(asked(instance, self.measure), position.known), Effort()).low

    def _question(self, instance: Instance, position: Reached) -> Question | None:
        """None where a fixed plan has told states apart, which no set of starts can say."""
        if len(position.known) > 1:
            return None
        return asked(begun_in(instance, position.states), self.measure)

    def _may_be_free(self, instance: Instance) -> bool:
        """Whether a move may cost nothing, and so keep the value but get no further."""
        has_costs = any("cost" in move.keys for move in instance.puzzle.moves.values())
        return has_costs and self.measure == "least_cost"

    def _best(self, instance: Instance, position: Reached) -> tuple[Number, Move | None]:
        """What is needed, and the first move of a strategy that needs no more."""
        if question := self._question(instance, position):
            found = settled(question)
            needed, evidence = found.finding.value, found.evidence
            if needed == INF:
                return INF, None
            if isinstance(evidence, Bracket) and evidence.upper:
                return needed, decisions.of_a_strategy(evidence.upper).first_move()
            if isinstance(evidence, PackedValuations) and not self._may_be_free(instance):
                from verifier.report.explain.policy.packed import OnArrays  # loads NumPy

                return needed, OnArrays(question, evidence).first_move()
        graph = FreePlay(asked(instance, self.measure), position.known)
        solved = Solved(graph, Effort())
        return -solved.low, OnGraph(graph, promises(solved.valuation)).first_move()
