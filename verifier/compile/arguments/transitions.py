"""Each way in which an open move can go, for one player."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from verifier.compile import thresholds
from verifier.compile.arguments.advice import Named, NamedMoves, advice_of
from verifier.compile.arguments.ways import Chosen
from verifier.compile.graph import TermGraph
from verifier.compile.rewriting import confined, substituted
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import is_plain, never
from verifier.compile.terms import Condition, Scalar, Term, bounds_of, cone, count_of
from verifier.language.errors import Unsupported
from verifier.language.puzzle import MoveRule
from verifier.model.following import RuleFollower

_WAYS = 50_000  # the most that one player's moves are split into


class Suspect(NamedTuple):
    """Where the condition holds, look at this move. The way's values are its picks, and then its
    draws if `drawn`. Any that are lacking do not matter."""

    condition: Condition
    rule: MoveRule | None = None
    way: Chosen | None = None
    drawn: bool = True


class Transition(NamedTuple):
    """`changes` and `again` mean something where the guard holds and nothing has failed."""

    rule: MoveRule
    way: Chosen
    guard: Condition
    changes: dict[Term, Scalar]  # the new content of each slot that it may change
    again: Condition


class _Case(NamedTuple):
    """What comes of a way to make a move, where the guard holds."""

    guard: Condition
    fails: Condition
    again: Condition
    after: list[Scalar]


class SymbolicTurn:
    """`transitions` cover the open moves. `faults` cover whatever may go wrong in finding those
    and in working them out."""

    def __init__(
        self, rules: CompiledRules, graph: TermGraph, player: int, rule: RuleFollower | None
    ) -> None:
        self._rules, self._graph, self._player = rules, graph, player
        self._moves = rules.instance.puzzle.moves
        self.transitions: list[Transition] = []
        self.faults: list[Suspect] = []
        self._ways = 0
        self._obeyed: list[Condition] = []  # that the rule names a certain move, which is legal
        legal = [(move, way) for move in self._moves.values() for way in self._legal(move)]
        if rule:
            state = tuple(shape.value for shape in rules.shapes)
            legal = self._follow(advice_of(rule, graph, state), legal)
        for move, way in legal:
            self._play(move, way)

    @cached_property
    def may_be_stuck(self) -> Condition:
        """Holds wherever no move is legal, and may hold elsewhere if the moves are many."""
        tried = list(self._obeyed)
        for move in self._moves.values():
            for way in Chosen(self._rules, self._player).some(list(move.picks.items())):
                tried.append(self._legal_part(way, move).guard)
        return self._graph.negate(self._graph.any(tried))

    def _counted(self, way: Chosen) -> Chosen:
        self._ways += 1
        if self._ways > _WAYS:
            raise Unsupported(f"the moves split into more than {_WAYS:,} cases")
        return way.fork()

    def _legal_part(self, picked: Chosen, move: MoveRule) -> Chosen:
        way = self._counted(picked)
        way.make_legal(move)
        return way

    def _suspect(
        self, condition: Condition, move: MoveRule, way: Chosen, drawn: bool = True
    ) -> None:
        if not never(condition):
            self.faults.append(Suspect(condition, move, way, drawn))

    def _settle(self, move: MoveRule, way: Chosen) -> None:
        """Takes over the failures so far."""
        self._suspect(way.fails, move, way)
        way.failures = []

    def _legal(self, move: MoveRule) -> Iterator[Chosen]:
        for picked in Chosen(self._rules, self._player).every(list(move.picks.items())):
            way = self._legal_part(picked, move)
            self._settle(move, way)
            if not never(way.guard):
                yield way

    def _follow(
        self, advice: NamedMoves, legal: list[tuple[MoveRule, Chosen]]
    ) -> list[tuple[MoveRule, Chosen]]:
        """The rule's moves. Their legality cannot fail unless that of some move does. Where the
        legal moves are listed, one whose picks are terms is split into those."""
        graph, named, unlisted = self._graph, [], []
        is_listed = dict.fromkeys(self._moves, True)
        is_listed |= {move.name: False for move, way in legal if not all(map(is_plain, way.values))}
        wrong = [advice.fails, graph.negate(graph.any(move.guard for move in advice.moves))]
        for guard, name, picks in advice.moves:
            move, way = self._moves[name], Chosen(self._rules, self._player)
            for (pick, node), value in zip(move.picks.items(), picks, strict=True):
                way = way if never(way.guard) else way.given(pick, node, value)
            way = self._legal_part(way, move)
            wrong.append(graph.all([guard, graph.negate(way.guard)]))
            self._obeyed.append(graph.all([guard, way.guard]))
            way.failures = []
            if is_listed[name] and not all(map(is_plain, picks)):
                unlisted.append(Named(guard, name, picks))
            else:
                named.append((move, way.assume(guard)))
        for move, way in legal if unlisted else ():
            same = (
                graph.all([guard, *map(self._rules.algebra.equal, picks, way.values)])
                for guard, name, picks in unlisted
                if name == move.name
            )
            named.append((move, way.assume(graph.any(same))))
        is_wrong = graph.any(wrong)
        for move, way in legal:  # the rule is read only if there is one
            self._suspect(graph.all([way.guard, is_wrong]), move, way)
        return [(move, way) for move, way in named if not never(way.guard)]

    def _play(self, move: MoveRule, picked: Chosen) -> None:
        graph, draws = self._graph, list(move.draws.items())
        allowed = (self._allowed(move, way).guard for way in picked.some(draws))
        no_choice = graph.all([picked.guard, graph.negate(graph.any(allowed))])
        if draws or move.keys.keys() & {"provided", "weight"}:
            self._suspect(no_choice, move, picked, drawn=False)
        if self._rules.instance.puzzle.kind != "strategy":
            self._suspect_empty_domains(move, picked)
        for drawn in picked.every(draws):
            way = self._allowed(move, drawn)
            self._settle(move, way)
            if not never(way.guard):
                self._work_out(move, way)

    def _suspect_empty_domains(self, move: MoveRule, picked: Chosen) -> None:
        """Chance must find something in a domain that depends on earlier draws."""
        graph, draws = self._graph, list(move.draws.items())
        for place, draw in enumerate(draws):
            if not draw[1].free.isdisjoint(move.draws):
                for way in picked.every(draws[:place]):
                    empty = graph.negate(graph.any(later.guard for later in way.some([draw])))
                    self._suspect(graph.all([way.guard, empty]), move, way)

    def _allowed(self, move: MoveRule, drawn: Chosen) -> Chosen:
        way = self._counted(drawn)
        way.weigh(move)
        return way

    def _work_out(self, move: MoveRule, way: Chosen) -> None:
        effect = way.effect(move)
        fails, way.failures = way.fails, []
        for case in self._split(_Case(way.guard, fails, effect.again, effect.after)):
            self._suspect(self._graph.all([case.guard, case.fails]), move, way)
            # To confine an integer would hide what a move leaves unchanged in a sum.
            changes = {
                slot: new if bounds_of(new) else confined(self._graph, slot, new)
                for slot, new in self._rules.changes(case.after).items()
            }
            self.transitions.append(Transition(move, way, case.guard, changes, case.again))

    def _split(self, whole: _Case) -> Iterator[_Case]:
        """`put(board, gap, x)` seems to change every slot, but for each `gap` it changes one."""
        cases = self._cases(whole)
        if cases is None:
            yield whole
        for case in cases or ():
            self._ways += 1
            yield from self._split(case)

    def _cases(self, whole: _Case) -> list[_Case] | None:
        """One for each value of a selector, if that leaves far fewer changes in each."""
        graph, changes, cases = self._graph, self._rules.changes(whole.after), []
        if (
            len(changes) <= thresholds.FEW_CHANGES
            or (selector := _selector([*changes.values()])) is None
        ):
            return None
        fixed, terms = _behind(selector), [whole.fails, whole.again, *whole.after]
        for values in product(*(term.values or () for term in fixed)):
            if not never(here := graph.all([whole.guard, *map(graph.equal, fixed, values)])):
                fails, again, *after = substituted(graph, terms, dict(zip(fixed, values)))
                cases.append(_Case(here, fails, again, after))
                if 2 * len(self._rules.changes(after)) > len(changes) + thresholds.FEW_CHANGES:
                    return None
        return cases


def _selector(contents: list[Scalar]) -> Term | None:
    """The term that is compared with the most values, if those are several."""
    maps = (term for term in cone(contents) if term.op == "map" and term.boolean)
    tests = Counter(term.args[0] for term in maps)
    return next(
        (term for term, count in tests.most_common(1) if count > thresholds.FEW_CHANGES), None
    )


def _behind(selector: Term) -> list[Term]:
    """Its variables, if they have hardly more cases. To fix a row and a column also fixes the
    places that are worked out from those."""
    variables = [term for term in cone([selector]) if term.op == "var"]
    few = math.prod(map(count_of, variables)) <= 2 * count_of(selector)
    return variables if few and all(x.values for x in variables) else [selector]
