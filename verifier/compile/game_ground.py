"""A game as ground moves: for each move with its picks, a guard and the slots that it changes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from verifier.compile.game_arena import ENDINGS, tells_players_apart
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import Symbolic, kind_of, never
from verifier.compile.terms import TABLE_LIMIT, Condition, Scalar, Term, Unsupported, values_of
from verifier.language.domains import Array, Permutations, Subsets
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule
from verifier.language.values import Domain, Move

MOVE_LIMIT = 20_000
FAILS = "fails"


class GroundMove(NamedTuple):
    move: Move
    legal: Condition
    changes: dict[Term, Scalar]
    gain: Scalar


class Side(NamedTuple):
    """The rules for one player."""

    moves: list[GroundMove]
    fails: Condition  # listing this player's moves fails here, or playing one of them does
    endings: dict[str, Condition]  # on the state after the move; the first that holds counts


class Ground(NamedTuple):
    """`sides` has one entry if the rules never ask who is moving, and two if they do."""

    rules: CompiledRules
    sides: list[Side]
    stuck: str
    exact: bool = True


def ground_game(instance: Instance) -> Ground:
    if not all(map(_has_small_slots, instance.domains)):
        raise Unsupported("a state variable has too many values to compile")
    rules = CompiledRules(instance, instance.domains)
    players = (1, 2) if tells_players_apart(instance.puzzle) else (1,)
    return Ground(rules, [_side(rules, player) for player in players], instance.puzzle.stuck)


def _has_small_slots(domain: Domain) -> bool:
    while isinstance(domain, Array):
        domain = domain.element
    return isinstance(domain, Subsets | Permutations) or 0 < domain.size <= TABLE_LIMIT


def _side(rules: CompiledRules, player: int) -> Side:
    moves: list[GroundMove] = []
    failures: list[Condition] = []
    for rule in rules.instance.puzzle.moves.values():
        every = list(islice(_picks(rules, rule, player, (), failures), MOVE_LIMIT + 1))
        _require_few(len(moves) + len(every))
        for picks in every:
            compiled = rules.move(rule, player, picks)
            failures += [compiled.legality_fails, compiled.fails]
            if not never(compiled.legal):
                slots = zip(rules.slots, compiled.after)
                changes = {s: new for s, new in slots if s is not new and isinstance(s, Term)}
                gain = _finite(compiled.gain)
                moves.append(GroundMove(Move(rule.name, picks), compiled.legal, changes, gain))
    return Side(moves, rules.graph.any(failures), _endings(rules, player))


def _picks(
    rules: CompiledRules, rule: MoveRule, player: int, chosen: State, failures: list[Condition]
) -> Iterator[State]:
    """All picks that begin with those chosen and that some state may allow."""
    if len(chosen) == len(rule.picks):
        yield chosen
        return
    so_far = dict(list(rule.picks.items())[: len(chosen) + 1])
    stub = rules.move(rule._replace(picks=so_far, keys={}, updates={}), player, (*chosen, None))
    failures.append(stub.legality_fails)
    domain = stub.picks[-1].domain
    _require_few(domain.size)
    for value in () if never(stub.legal) else dict.fromkeys(domain):
        yield from _picks(rules, rule, player, (*chosen, value), failures)


def _require_few(moves: int) -> None:
    if moves > MOVE_LIMIT:
        raise Unsupported(f"there are more than {MOVE_LIMIT:,} moves to compile")


def _finite(gain: Symbolic) -> Scalar:
    if kind_of(gain) != "number" or any(type(x) is float for x in values_of(gain) or ()):
        raise Unsupported("a gain may not be a finite number")
    return gain


def _endings(rules: CompiledRules, player: int) -> dict[str, Condition]:
    graph, undecided = rules.graph, True
    endings = {FAILS: False}
    for key, ending in ENDINGS.items():
        holds, fails = rules.condition(key, player)
        endings[FAILS] = graph.any([endings[FAILS], graph.all([undecided, fails])])
        endings[ending] = holds
        undecided = graph.all([undecided, graph.negate(holds)])
    return {ending: holds for ending, holds in endings.items() if not never(holds)}
