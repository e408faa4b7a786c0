"""The problems whose solutions are an argument's flaws, or the obstacles to a conclusion."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from verifier.compile import thresholds
from verifier.compile.arguments.query import InductionQuery
from verifier.compile.arguments.successors import Successors
from verifier.compile.arguments.transitions import Suspect, SymbolicTurn, Transition
from verifier.compile.graph import TermGraph
from verifier.compile.moves import Working
from verifier.compile.rewriting import substituted
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import Symbolic, kind_of, never
from verifier.compile.terms import Condition, Scalar, bounds_of
from verifier.compile.unroll import Unrolled
from verifier.language.instance import Instance
from verifier.language.solutions import Argument
from verifier.language.values import INF, Domain, Value
from verifier.model.arguments.conclusions import Conclusion
from verifier.model.arguments.induction import Obligations
from verifier.model.arguments.probe import Probe
from verifier.model.dynamics import SOLO, endings_after, winner_if_stuck


def start_query(instance: Instance, argument: Argument | None) -> InductionQuery:
    """For a start with a flaw. Without an argument, for any start at all."""
    rules = CompiledRules(instance, instance.start_domains, graph := graph_for(instance.domains))
    player = int(instance.puzzle.kind == "game")
    given, fails = rules.condition("given", player=1, default=True)
    if argument is None:
        return InductionQuery(rules, player, [], [Suspect(graph.all([given, graph.negate(fails)]))])
    broken = graph.all([given, graph.negate(_invariant(rules, argument, player))])
    return InductionQuery(rules, player, [], [Suspect(fails), Suspect(broken)])


def _invariant(rules: CompiledRules, argument: Argument, player: int) -> Condition:
    holds, fails = rules.unroller.condition(argument.invariant, rules.scope(player))
    return rules.graph.all([holds, rules.graph.negate(fails)])


class _Endings(NamedTuple):
    """How a game ends in a state that a certain player has just moved to."""

    fails: Condition
    won_by: list[Condition]  # nobody, player 1 and player 2


class _Standing(NamedTuple):
    """What the argument says of a state in which a certain player is to move."""

    holds: Condition
    rank: Scalar
    rank_fails: Condition


def queries(
    instance: Instance, argument: Argument, conclusion: Conclusion | None = None
) -> Iterator[InductionQuery]:
    """For each player to move: a flaw, or with a conclusion an obstacle to it."""
    for player in instance.derived(Probe.of).players:
        compiled = _Compiled(instance, argument, player)
        yield compiled.obstacles(conclusion) if conclusion else compiled.flaws()


class _Compiled:
    """A problem's clauses depend on the terms made before it, so each has a graph of its own."""

    def __init__(self, instance: Instance, argument: Argument, player: int) -> None:
        self.player = player
        self.induction, self.argument = instance.derived(Obligations, argument), argument
        self.graph = graph_for(instance.domains)
        self.rules = CompiledRules(instance, instance.domains, self.graph)
        self.players = self.induction.probe.players
        self.holds = {p: _invariant(self.rules, argument, p) for p in self.players}

    def _turn(self) -> SymbolicTurn:
        rule = self.induction.rule if self.induction.is_ruled(self.player) else None
        return SymbolicTurn(self.rules, self.graph, self.player, rule)

    # Flaws

    def flaws(self) -> InductionQuery:
        graph, player, turn, (stop, stop_fails) = self.graph, self.player, self._turn(), self._stop
        unreadable = [
            self._unreadable(key, p) for key in ("goal", "know", "see") for p in self.players
        ]
        suspects = [Suspect(graph.any([stop_fails, *unreadable, self._ranks[player].fails]))]
        suspects += turn.faults
        successors = Successors(graph, self._watched(turn), turn.transitions)
        suspects += [Suspect(self._breaks(t, successors), t.rule, t.way) for t in turn.transitions]
        premises = [self.holds[player], graph.any([stop_fails, graph.negate(stop)])]
        return InductionQuery(
            self.rules, player, premises, suspects, turn.transitions, successors.later
        )

    def _unreadable(self, key: str, viewer: int) -> Condition:
        return self.rules.value(key, viewer).fails

    def _watched(self, turn: SymbolicTurn) -> list[Scalar]:
        """What matters after a move, in the order in which `_breaks` reads it."""
        watched = [self._endings.fails, self.graph.any(self._endings.won_by), *self._stop]
        return watched + [x for mover in self._next_movers(turn) for x in self._standing(mover)]

    def _next_movers(self, turn: SymbolicTurn) -> list[int]:
        """The one who follows, and then the mover, if a move may give another turn."""
        follower = SOLO if self.player == SOLO else 3 - self.player
        may_repeat = any(not never(transition.again) for transition in turn.transitions)
        return [follower, self.player] if may_repeat else [follower]

    def _standing(self, mover: int) -> _Standing:
        return _Standing(self.holds[mover], *self._ranks[mover])

    def _breaks(self, transition: Transition, successors: Successors) -> Condition:
        graph, size = self.graph, len(_Standing._fields)
        made, (ending_fails, ends, stop, stop_fails, *standings) = successors.after(transition)

        def is_wrong(later: _Standing) -> Condition:
            stalls: Condition = False
            if self.argument.decreasing:
                fall = graph.sum([(1, self._ranks[self.player].value), (-1, later.rank)])
                stalls = graph.any([later.rank_fails, graph.between(fall, -INF, 0)])
            stalls = graph.all([graph.negate(stop), stalls])
            return graph.any([graph.negate(later.holds), stop_fails, stalls])

        follower, mover = _Standing(*standings[:size]), _Standing(*standings[-size:])
        wrong = graph.choose(transition.again, is_wrong(mover), is_wrong(follower))
        return graph.all([made, graph.any([ending_fails, graph.all([graph.negate(ends), wrong])])])

    @cached_property
    def _stop(self) -> Unrolled[Symbolic]:
        return self.rules.condition("stop")

    @cached_property
    def _ranks(self) -> dict[int, Unrolled[Symbolic]]:
        return {player: self._rank(player) for player in self.players}

    def _rank(self, player: int) -> Unrolled[Symbolic]:
        """`decreasing` as an integer, which fails unless it is one, and is zero or more."""
        graph, rules = self.graph, self.rules
        if not self.argument.decreasing:
            return Unrolled(0, False)
        value, fails = rules.unroller.unroll(self.argument.decreasing, rules.scope(player))
        if kind_of(value) not in ("number", ""):
            return Unrolled(0, True)
        rank = value if bounds_of(value) else graph.apply(_whole, [value])
        return Unrolled(rank, graph.any([fails, graph.between(rank, -INF, -1)]))

    @cached_property
    def _endings(self) -> _Endings:
        working = Working(self.rules, self.rules.scope(self.player))
        won_by: list[Condition] = [False] * 3
        for key, winner in endings_after(self.player) if self.player else ():
            going = working.guard
            won_by[winner] = self.graph.all([going, working.until([key])[key]])
        return _Endings(working.fails, won_by)

    # Obstacles

    def obstacles(self, conclusion: Conclusion) -> InductionQuery:
        """They are all found only if the argument is valid, so that no move fails."""
        graph, rules, barred = self.graph, self.rules, self._barred(conclusion)
        suspects, player = [Suspect(barred)], self.player
        if player:
            turn, won_by = self._turn(), self._endings.won_by
            unwanted = [won_by[winner] for winner in conclusion.winners]
            bad_end = graph.any([*unwanted, graph.all([graph.any(won_by), barred])])
            for rule, way, guard, changes, _ in turn.transitions:
                (reached,) = substituted(graph, [bad_end], changes)
                suspects.append(Suspect(graph.all([guard, reached]), rule, way))
            if winner_if_stuck(rules.instance.puzzle.stuck, player) in conclusion.winners:
                suspects.append(Suspect(turn.may_be_stuck))
        return InductionQuery(rules, player, [self.holds[player]], suspects)

    def _barred(self, conclusion: Conclusion) -> Condition:
        graph = self.graph
        met: list[Scalar] = [x for key in conclusion.rules for x in self.rules.condition(key)]
        if conclusion.condition:
            holds, fails = self.rules.formula(conclusion.condition, as_condition=True)
            met += [fails, holds if conclusion.barred else graph.negate(holds)]
        return graph.any(met)


def _whole(value: Value) -> int:
    return int(value) if isinstance(value, int) else -1


def graph_for(domains: Iterable[Domain]) -> TermGraph:
    """Arguments do arithmetic, which is far cheaper in binary. So an integer lists its values only
    if they are few, or no more than the places in the state that it might name."""
    listed = max(thresholds.ARGUMENT_VALUES, sum(domain.places for domain in domains) + 2)
    graph = TermGraph(most_listed=listed)
    graph.failures_are_facts = True
    return graph
