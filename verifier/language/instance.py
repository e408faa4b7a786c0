"""A puzzle with its parameters fixed, played by the reference evaluator.

This is the level "rules": the starts, the legal moves and what comes of each. A state is the
tuple of the state variables' values, in the file's order.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from verifier.language import arithmetic
from verifier.language.domains import (
    Listed,
    combined,
    domain_of,
    lies_in,
    weighed_rows,
)
from verifier.language.errors import Failure, OverLimit, Place, PlacedError, PuzzleError, located
from verifier.language.evaluator import ORACLE, Evaluator
from verifier.language.numerals import may_spell
from verifier.language.puzzle import MoveRule, Puzzle
from verifier.language.setting import Code, Oracle, Scope
from verifier.language.tree import MEMO, PLAYER, STATE, Node
from verifier.language.values import (
    Domain,
    Move,
    Value,
    brief,
    describe,
    exact,
    holds_a_table,
    kind,
    require_data,
    show,
    show_bindings,
    sorts_of_tables,
)
from verifier.language.written_moves import WrittenMoves

State = tuple[Value, ...]
Draw = tuple[State, Value]  # what has been drawn so far, and its relative chance
T = TypeVar("T")


class Outcome(NamedTuple):
    """One way in which a move can go."""

    draws: tuple[Value, ...]
    state: State
    observed: Value  # 0 where the move has no `observe`
    weight: Value  # its chance, up to a factor that all outcomes of the move share
    cost: Value
    gain: Value
    again: bool  # the mover moves again


def _key_of(params: Mapping[str, Value]) -> Hashable:
    values = tuple(params.values())
    return values, sorts_of_tables(values)


class Instance:
    checks_moves = True  # whether it is an error to write a move that no state could allow
    evaluator = Evaluator

    def __init__(self, puzzle: Puzzle, params: Mapping[str, Value] | None = None) -> None:
        self.puzzle = puzzle
        self.params = puzzle.params | dict(params or {})
        self.variables, self._is_game = tuple(puzzle.state), puzzle.kind == "game"
        self._plain = self.evaluator(self)
        self._searching = self.evaluator(self, refuses_numerals=True)
        self._params_may_spell = may_spell(tuple(self.params.values()))
        self._params_hold_a_table = holds_a_table(tuple(self.params.values()))
        self._may_tally = self.may_tally  # in the rules, which no later expression changes
        self._keys = [STATE + name for name in self.variables]
        self._family = {_key_of(self.params): self}
        self._written_moves = WrittenMoves(self)
        self._domains: dict[Node, Domain] = {}
        self._derived: dict[Hashable, Any] = {}

    def at(self, changes: Mapping[str, Value], place: Place | None = None) -> Instance:
        """The same puzzle with some parameters changed."""
        self.require_fit(changes, place)
        params = self.params | dict(changes)
        key = _key_of(params)
        if key not in self._family:
            self._family[key] = type(self)(self.puzzle, params)
            self._family[key]._family = self._family
        return self._family[key]

    def require_fit(self, changes: Mapping[str, Value], place: Place | None) -> None:
        for name, value in changes.items():
            if kind(value) != kind(self.params[name]):
                message = f"the parameter `{name}` is a {kind(self.params[name])}"
                hint = "; in [params], a number takes no quotes" if kind(value) == "number" else ""
                raise PuzzleError(f"{message}, so it cannot be {describe(value)}{hint}", place)

    def derived(self, build: Callable[..., T], *arguments: Hashable) -> T:
        """`build(self, *arguments)`, kept for later questions about this instance."""
        key = (build, arguments)
        if key not in self._derived:
            self._derived[key] = build(self, *arguments)
        return self._derived[key]  # type: ignore[no-any-return]

    def forget(self) -> None:
        """Free all that was derived."""
        self._derived.clear()

    # Expressions

    @property
    def may_spell_numbers(self) -> bool:
        return self.puzzle.names.may_spell_numbers or self._params_may_spell

    @property
    def may_tally(self) -> bool:
        """Whether two tables may be equal and yet behave differently."""
        names = self.puzzle.names
        return names.mentions_tally or names.may_weigh_any_table or self._params_hold_a_table

    def code(self, node: Node, scope: Scope) -> Code:
        """A claim, which alone has an oracle, is searched for numerals. It then has an evaluator of
        its own, so that it is never handed what a rule has worked out unsearched."""
        return (self._searching if scope[ORACLE] and self.may_spell_numbers else self._plain)[node]

    def scope(self, state: State = (), player: int = 0, oracle: Oracle | None = None) -> Scope:
        scope: Scope = {MEMO: {}, ORACLE: oracle}
        if self._is_game:  # elsewhere `player` is a name like any other
            scope[STATE + PLAYER] = player
        scope.update(zip(self._keys, state))
        if self._may_tally and state:
            scope.update((key, domain.own_copy(scope[key])) for key, domain in self._with_tables)
        return scope

    def scope_of_move(self, state: State, move: Move, player: int) -> Scope:
        """With the picks of a legal move."""
        picks, scope = self.puzzle.moves[move.name].picks, self.scope(state, player)
        scope.update(zip(picks, move.picks))
        if self._may_tally and holds_a_table(move.picks):
            self.misfit(picks, move, scope)
        return scope

    def value(self, node: Node, scope: Scope | None = None) -> Value:
        scope = scope or self.scope()
        try:
            return self.code(node, scope)(scope)
        except (Failure, OverLimit) as problem:
            raise located(problem, node.place) from None
        except RecursionError:
            message = "this nests too deeply; only a `lambda` in [define] can call itself"
            raise OverLimit(message, node.place) from None

    def datum(self, node: Node, scope: Scope) -> Value:
        """A value that will be compared with others, and so may hold no function."""
        value = self.value(node, scope)
        try:
            return value if isinstance(value, int) else require_data(value)
        except (Failure, OverLimit) as problem:
            raise located(problem, node.place) from None

    def domain(self, node: Node, scope: Scope | None = None) -> Domain:
        if node in self._domains:
            return self._domains[node]
        try:
            domain = domain_of(self.value(node, scope))
            if not (domain.is_endless and node in self.puzzle.state.values()):
                _ = domain.size  # fails here, where the place is known, if it is past all limits
        except (Failure, OverLimit) as problem:
            raise located(problem, node.place) from None
        if node.constant:
            self._domains[node] = domain
        return domain

    def rule(self, key: str, state: State, player: int = 0, default: Value = None) -> Value:
        """The value of `rules.KEY` in a state."""
        if key not in self.puzzle.rules:
            return default
        try:
            return self.datum(self.puzzle.rules[key], self.scope(state, player))
        except PlacedError as error:
            raise error.during(self.situation(state)) from None

    def holds(self, key: str, state: State, player: int = 0, default: bool = False) -> bool:
        return bool(self.rule(key, state, player, default))

    # States

    @cached_property
    def domains(self) -> list[Domain]:
        return [self.domain(node) for node in self.puzzle.state.values()]

    @cached_property
    def is_boundless(self) -> bool:
        """Whether a state variable has an endless domain, so that no engine can list the states."""
        for node in self.puzzle.state.values():
            with suppress(PlacedError):  # which is met again where the domain is needed
                if self.domain(node).is_endless:
                    return True
        return False

    @cached_property
    def _with_tables(self) -> list[tuple[str, Domain]]:
        return [(key, d) for key, d in zip(self._keys, self.domains) if d.holds_tables]

    @cached_property
    def start_domains(self) -> list[Domain]:
        """What each variable may start as, before `given`."""
        domains = dict(zip(self.variables, self.domains))
        for name, node in self.puzzle.start.items():
            domains[name] = Listed((self._inside(domains[name], name, node, self.scope()),))
        for name, domain in domains.items():
            if not domain:
                raise PuzzleError("this domain is empty, so there is no start", self._place(name))
        return list(domains.values())

    @property
    def start_count(self) -> int:
        """Before `given` has ruled any out."""
        return math.prod(domain.size for domain in self.start_domains)

    @property
    def state_count(self) -> int:
        """Whether or not play can reach them."""
        return math.prod(domain.size for domain in self.domains)

    def starts(self) -> Iterator[State]:
        """Every start, as often as its domains list it."""
        found = False
        for state in combined(self.start_domains):
            if self._meets_given(state):
                found = True
                yield state
        if not found:
            raise self.no_start()

    def is_start(self, state: State) -> bool:
        return lies_in(self.start_domains, state) and self._meets_given(state)

    def _meets_given(self, state: State) -> bool:
        return self.holds("given", state, player=1, default=True)

    def start_weights(self) -> Counter[State]:
        """Each start once, with its relative chance."""
        if not any(domain.is_weighted for domain in self.start_domains):
            return Counter(self.starts())
        weights: Counter[State] = Counter()
        for state, weight in weighed_rows(self.start_domains):
            if self._meets_given(state):
                weights[state] += weight
        if not weights:
            raise self.no_start()
        return weights

    def no_start(self) -> PuzzleError:
        return PuzzleError("no start meets this condition", self.puzzle.rules["given"].place)

    def _place(self, variable: str) -> Place:
        return self.puzzle.state[variable].place

    def _inside(self, domain: Domain, variable: str, node: Node, scope: Scope) -> Value:
        value = self.value(node, scope)
        try:
            if value in domain:
                return domain.own_copy(require_data(value)) if self._may_tally else value
            written = self._place(variable).text
            raise Failure(f"`{variable}` cannot be {brief(value)}, which is outside `{written}`")
        except (Failure, OverLimit) as problem:
            raise located(problem, node.place) from None

    def situation(self, state: State, move: Move | None = None, draws: State = ()) -> str:
        """For messages: the state and the move at fault."""
        text = "in the state " + ", ".join(
            f"{name} = {brief(value, 200)}" for name, value in zip(self.variables, state)
        )
        if move:
            text += f", on the move {move}"
        if move and draws:
            text += " with " + show_bindings(self.puzzle.moves[move.name].draws, draws)
        return text

    # Moves

    def moves(self, state: State, player: int = 0) -> list[Move]:
        """The legal moves, each once, in the file's order."""
        legal, blank = [], self.scope(state, player)
        for rule in self.puzzle.moves.values():
            scope, when = blank.copy(), rule.keys.get("when")
            allowed, at_fault = {}, None
            try:
                for picks in self.choices(rule.picks, scope):
                    at_fault = picks
                    if not when or self.datum(when, scope):
                        allowed[picks] = True
                    at_fault = None
            except PlacedError as error:
                move = None if at_fault is None else Move(rule.name, at_fault)
                raise error.during(self.situation(state, move)) from None
            legal += [Move(rule.name, picks) for picks in allowed]
        return legal

    def is_legal(self, state: State, move: Move, player: int = 0) -> bool:
        rule, scope = self.puzzle.moves[move.name], self.scope(state, player)
        when = rule.keys.get("when")
        try:
            if len(move.picks) != len(rule.picks) or self.misfit(rule.picks, move, scope):
                return False
            return not when or bool(self.datum(when, scope))
        except PlacedError as error:
            raise error.during(self.situation(state, move)) from None

    def outcomes(
        self, state: State, move: Move, player: int = 0, most: int | None = None
    ) -> list[Outcome]:
        """What can come of a legal move: one outcome for each allowed draw, repeats included.

        With `most`, only the first so many.
        """
        return self._outcomes(state, move, player, self.puzzle.kind != "strategy", most)

    def chances(self, state: State, move: Move, player: int = 0) -> list[tuple[Value, Outcome]]:
        """Each outcome with its probability, if chance makes the draws, an adversary's too."""
        outcomes = self._outcomes(state, move, player, by_chance=True)
        total = sum(outcome.weight for outcome in outcomes)
        return [(exact(Fraction(outcome.weight, total)), outcome) for outcome in outcomes]

    def _outcomes(
        self, state: State, move: Move, player: int, by_chance: bool, most: int | None = None
    ) -> list[Outcome]:
        rule, scope = self.puzzle.moves[move.name], self.scope_of_move(state, move, player)
        found = []
        draws: State = ()
        try:
            for draws, share in self.draws(rule, scope, by_chance):
                if outcome := self.outcome_of(rule, state, draws, share, scope):
                    found.append(outcome)
                    if len(found) == most:
                        break
                draws = ()
        except PlacedError as error:
            raise error.during(self.situation(state, move, draws)) from None
        if not found:
            chooser = "the adversary" if self.puzzle.kind == "strategy" else "chance"
            message = f"this legal move leaves {chooser} no choice; forbid it with `when`"
            raise PuzzleError(message, rule.place, self.situation(state, move))
        return found

    def draws(self, rule: MoveRule, scope: Scope, by_chance: bool) -> Iterable[Draw]:
        """Each way to make a move's draws, bound in the scope while it is yielded."""
        ways: Iterable[Draw] = (((), 1),)
        for name in rule.draws:
            ways = self._drawn(ways, rule, name, scope, by_chance)
        return ways

    def _drawn(
        self, ways: Iterable[Draw], rule: MoveRule, name: str, scope: Scope, by_chance: bool
    ) -> Iterator[Draw]:
        """Each way so far, with one more draw. Its values share the chance of that way."""
        node = rule.draws[name]
        # A domain that no earlier draw affects has the same size in every outcome.
        dependent = by_chance and not node.free.isdisjoint(rule.draws)
        for earlier, share in ways:
            domain = self.domain(node, scope)
            if dependent and not domain:
                raise PuzzleError(
                    f"the earlier draws leave nothing to draw `{name}` from; to make all of the "
                    "combinations equally likely, make one draw from `combinations(...)`",
                    node.place,
                )
            each = Fraction(share, domain.size) if dependent else share
            for value, weight in domain.weighed():
                scope[name] = value
                yield (*earlier, value), each * weight

    def outcome_of(
        self, rule: MoveRule, state: State, draws: State, share: Value, scope: Scope
    ) -> Outcome | None:
        keys = rule.keys
        if "provided" in keys and not self.datum(keys["provided"], scope):
            return None
        weight = share * self.amount(rule, "weight", scope) if "weight" in keys else share
        if not weight:
            return None
        after = list(state)
        for place, domain, name, node in self._updates[rule.name]:
            after[place] = self._inside(domain, name, node, scope)
        observed = self.datum(keys["observe"], scope) if "observe" in keys else 0
        cost = self.amount(rule, "cost", scope) if "cost" in keys else 1
        gain = self.amount(rule, "gain", scope) if "gain" in keys else 0
        again = "again" in keys and bool(self.datum(keys["again"], scope))
        return Outcome(draws, tuple(after), observed, weight, cost, gain, again)

    @cached_property
    def _updates(self) -> dict[str, list[tuple[int, Domain, str, Node]]]:
        variables = list(enumerate(zip(self.domains, self.variables)))
        return {
            move: [
                (i, d, name, rule.updates[name])
                for i, (d, name) in variables
                if name in rule.updates
            ]
            for move, rule in self.puzzle.moves.items()
        }

    def amount(self, rule: MoveRule, key: str, scope: Scope) -> Value:
        """A move's weight, cost or gain."""
        node = rule.keys.get(key)
        if not node:
            return 0 if key == "gain" else 1
        try:
            amount = arithmetic.finite(self.value(node, scope))
        except (Failure, OverLimit) as problem:
            raise located(problem, node.place) from None
        if amount < 0 and key != "gain":
            raise PuzzleError(f"a {key} must be zero or more, not {show(amount)}", node.place)
        return +amount

    def choices(self, domains: dict[str, Node], scope: Scope) -> Iterable[State]:
        """Each way to choose from the domains in turn, bound in the scope while it is yielded."""
        ways: Iterable[State] = ((),)
        for name, node in domains.items():
            ways = self._extended(ways, name, node, scope)
        return ways

    def _extended(
        self, ways: Iterable[State], name: str, node: Node, scope: Scope
    ) -> Iterator[State]:
        for earlier in ways:
            for value in self.domain(node, scope).unweighted():
                scope[name] = value
                yield (*earlier, value)

    def misfit(self, picks: dict[str, Node], move: Move, scope: Scope) -> str:
        """Bind these picks, and name the first that lies outside its domain, if any does."""
        for (name, node), value in zip(picks.items(), move.picks):
            try:
                if value not in (domain := self.domain(node, scope)):
                    return name
            except (Failure, OverLimit) as problem:
                raise located(problem, node.place) from None
            scope[name] = domain.own_copy(value) if self._may_tally else value
        return ""

    def require_move(self, move: Move) -> None:
        """Fail if the domains of the move's picks can never hold them."""
        self._written_moves.require(move)
