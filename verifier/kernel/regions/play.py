"""The starts, moves and draws of a puzzle whose states are unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from verifier.kernel.regions.domains import Span, any_of, mean, mean_of_rows, opened
from verifier.kernel.regions.evaluation import OpenInstance
from verifier.kernel.regions.region import OutOfReach, Point, assume, demand
from verifier.kernel.regions.sums import Row
from verifier.language.arithmetic import divide, multiply
from verifier.language.domains import Listed
from verifier.language.errors import Failure
from verifier.language.instance import Outcome, State
from verifier.language.puzzle import MoveRule
from verifier.language.setting import Scope
from verifier.language.tree import Node, operator_of
from verifier.language.tree import opened as written_out
from verifier.language.values import Move, Value, items
from verifier.model.dynamics import SOLO

_TRIED_OF_A_RANGE, _MOST_TRIED = 16, 20_000


class OpenPlay:
    def __init__(self, instance: OpenInstance) -> None:
        self.instance, self.region, self.puzzle = instance, instance.region, instance.puzzle
        self.players = (1, 2) if self.puzzle.kind == "game" else (SOLO,)

    def any_of(self, name: str, values: Iterable[Value]) -> Value:
        return any_of(self.region, name, Listed(tuple(values)))

    def read(self, node: Node, state: State, player: int = SOLO) -> Value:
        return self.instance.datum(node, self.instance.scope(state, player))

    # Starts and states

    def any_start(self) -> State:
        domains = zip(self.instance.variables, map(opened, self.instance.start_domains))
        state = tuple(any_of(self.region, name, domain) for name, domain in domains)
        assume(self.instance.holds("given", state, 1, default=True))
        return state

    def mean_of_starts(self, summand: Callable[[State], Row], width: int) -> tuple[Value, Row]:
        """The chance that `rules.given` holds, and the means where it does."""

        def weighed(state: State) -> Row:
            is_start = self.instance.holds("given", state, 1, default=True)
            return (1, *summand(state)) if is_start else (0,) * (1 + width)

        domains = list(map(opened, self.instance.start_domains))
        chance, *totals = mean_of_rows(self.region, domains, weighed)
        if chance == 0:
            raise Failure("no start meets `rules.given`")
        return chance, tuple(divide(x, chance) for x in totals)

    def only_start(self) -> State:
        domains = self.instance.start_domains
        if any(domain.is_endless or domain.size != 1 for domain in domains):
            raise OutOfReach("this needs a single start; give each variable a value in [start]")
        return next(self.instance.starts())

    def any_state(self) -> tuple[State, int]:
        domains = zip(self.instance.variables, self.instance.domains)
        state = tuple(any_of(self.region, name, domain) for name, domain in domains)
        return state, self.any_of("the mover", self.players)

    # Moves

    def any_move(self, state: State, player: int, label: str = "the move") -> Move:
        """It stands for each legal move. With none, the run is excused."""
        rule = self.puzzle.moves[self.any_of(label, self.puzzle.moves)]
        scope = self.instance.scope(state, player)
        for name, node in rule.picks.items():
            domain = self.instance.domain(node, scope)
            scope[name] = any_of(self.region, f"{label}'s {name}", domain)
        assume("when" not in rule.keys or self.instance.datum(rule.keys["when"], scope))
        return Move(rule.name, tuple(scope[name] for name in rule.picks))

    def some_moves(self, state: State, player: int, hint: Node | None) -> Iterator[Move]:
        """Legal ones, to show that there is one of some sort. At a point, all of them."""
        for number, move in enumerate(self._tries(state, player, hint)):
            if number == _MOST_TRIED:
                raise OutOfReach("there are too many moves to try; name a good one in `best`")
            if isinstance(move, Move) and self.instance.is_legal(state, move, player):
                yield move

    def named(self, node: Node, state: State, player: int, lists: bool = False) -> Row:
        """The moves that a rule gives. A set is not built, since unknown picks have no hash."""
        node = written_out(node)
        if node.op == "if":
            branch = node.parts[1 if self.read(node.parts[0], state, player) else 2]
            return self.named(branch, state, player, lists)
        if operator_of(node) == "set" and node.parts:
            return items(self.read(node.parts[0], state, player))
        value = self.read(node, state, player)
        if not (isinstance(value, Move | frozenset) or (lists and isinstance(value, tuple))):
            raise OutOfReach("this must give a move, or a set of moves", node.place)
        return (value,) if isinstance(value, Move) else items(value)

    def _tries(self, state: State, player: int, hint: Node | None) -> Iterator[Value]:
        if hint and not isinstance(self.region, Point):
            yield from self.named(hint, state, player, lists=True)
            assume(not self.region.is_refuted())  # before other moves cut it up in vain
        for rule in self.puzzle.moves.values():
            yield from self._picked(rule, self.instance.scope(state, player), ())

    def _picked(self, rule: MoveRule, scope: Scope, picks: State) -> Iterator[Move]:
        if len(picks) == len(rule.picks):
            yield Move(rule.name, picks)
            return
        name, node = list(rule.picks.items())[len(picks)]
        domain = self.instance.domain(node, scope)
        is_sampled = isinstance(domain, Span) and not isinstance(self.region, Point)
        for value in _near_the_ends(domain) if is_sampled else domain.unweighted():
            yield from self._picked(rule, scope | {name: value}, (*picks, value))

    def mean_of_draws(
        self, state: State, move: Move, player: int, summand: Callable[[Outcome], Row], width: int
    ) -> Row:
        """The summand meets each outcome that can occur, and no other. An adversary's are weighed
        as chance's would be, so a mean above zero shows that there is one of some sort."""
        instance, rule = self.instance, self.puzzle.moves[move.name]

        def drawn(scope: Scope, draws: State) -> Row:
            if len(draws) < len(rule.draws):
                name, node = list(rule.draws.items())[len(draws)]
                domain = instance.domain(node, scope)
                return mean(self.region, domain, lambda x: drawn(scope | {name: x}, (*draws, x)))
            if not (outcome := instance.outcome_of(rule, state, draws, 1, scope)):
                return (0,) * (1 + width)
            return tuple(multiply(outcome.weight, x) for x in (1, *summand(outcome)))

        weight, *totals = drawn(instance.scope_of_move(state, move, player), ())
        demand(weight != 0, "a legal move has no outcome")
        return tuple(divide(x, weight) for x in totals)


def _near_the_ends(span: Value) -> Iterator[Value]:
    if span:
        yield span.member(span.high - 1)
    for i in range(_TRIED_OF_A_RANGE):
        if span.low + i >= span.high - 1:
            return
        yield span.member(span.low + i)
