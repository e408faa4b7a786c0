"""A game as ground moves: for each move with its picks, a guard and the slots that it changes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from verifier.compile import thresholds
from verifier.compile.game.conditions import excludes, simplified
from verifier.compile.graph import TermGraph
from verifier.compile.moves import Working, compiled_move
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import Symbolic, kind_of, never
from verifier.compile.terms import Condition, Scalar, Term, values_of
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule
from verifier.language.tree import Node, opened
from verifier.language.values import Domain, Move
from verifier.model.arena import ENDINGS, tells_players_apart
from verifier.model.varieties import only_alternates

MOVE_LIMIT = 20_000  # it may be raised, up to what the low bits of a position can number
FAILS = "fails"


class GroundMove(NamedTuple):
    move: Move
    legal: Condition
    changes: dict[Term, Scalar]
    gain: Scalar


class PlayerRules(NamedTuple):
    """The rules for one player."""

    moves: list[GroundMove]
    fails: Condition  # listing this player's moves fails here, or playing one of them does
    endings: dict[str, Condition]  # on the state after the move; the first that holds counts


class Ground(NamedTuple):
    """`sides` has one entry if the rules never ask who is moving, and two if they do."""

    rules: CompiledRules
    sides: list[PlayerRules]
    stuck: str
    exact: bool = True


def compiled_rules(instance: Instance) -> CompiledRules:
    if not all(0 < domain.slot_size <= thresholds.TABLE_LIMIT for domain in instance.domains):
        raise Unsupported("a state variable has too many values to compile")
    return CompiledRules(instance, instance.domains, TermGraph(list_variables=True))


def ground_game(instance: Instance) -> Ground:
    if not only_alternates(instance.puzzle):
        raise Unsupported("these forms know nothing of `random`, `weight`, `again` or `see`")
    rules = compiled_rules(instance)
    players = (1, 2) if tells_players_apart(instance.puzzle) else (1,)
    return Ground(rules, [_side(rules, player) for player in players], instance.puzzle.stuck)


def _side(rules: CompiledRules, player: int) -> PlayerRules:
    graph = rules.graph
    moves: list[GroundMove] = []
    failures: list[Condition] = []
    for written in rules.instance.puzzle.moves.values():
        every = list(islice(_picks(rules, written, player, (), True, failures), MOVE_LIMIT + 1))
        _require_few(len(moves) + len(every))
        for rule, picks, offered in every:
            compiled = compiled_move(rules, rule, player, picks)
            legal = compiled.legal if offered is True else graph.all([offered, compiled.legal])
            legal = simplified(graph, legal)
            failures.append(graph.all([offered, compiled.legality_fails]))
            if not never(legal) and not excludes(legal, compiled.fails):
                failures.append(graph.all([offered, compiled.fails]))
            if not never(legal):
                changes, gain = rules.changes(compiled.effect.after), _number(compiled.effect.gain)
                moves.append(GroundMove(Move(rule.name, picks), legal, changes, gain))
    return PlayerRules(moves, graph.any(failures), _endings(rules, player))


def _picks(
    rules: CompiledRules,
    rule: MoveRule,
    player: int,
    chosen: State,
    offered: Condition,
    failures: list[Condition],
) -> Iterator[tuple[MoveRule, State, Condition]]:
    """All picks that begin with those chosen, and the condition under which the domains offer
    them. A domain is unrolled only once: the rule that comes with the picks no longer tests it."""
    if len(chosen) == len(rule.picks):
        yield rule, chosen, offered
        return
    graph, (name, node) = rules.graph, list(rule.picks.items())[len(chosen)]
    if _is_power_set(node):  # too many to unroll as a collection, so `compiled_move` tests each
        so_far = dict(islice(rule.picks.items(), len(chosen) + 1))
        stub = compiled_move(
            rules, rule._replace(picks=so_far, keys={}, updates={}), player, (*chosen, None)
        )
        failures.append(graph.all([offered, stub.legality_fails]))
        _require_few(stub.picks[-1].domain.size)
        for value in stub.picks[-1].domain:
            yield from _picks(rules, rule, player, (*chosen, value), offered, failures)
        return
    domain, fails = rules.unroller.unroll(node, rules.scope(player) | dict(zip(rule.picks, chosen)))
    if kind_of(domain) not in ("list", "set"):
        raise Unsupported(f"the domain of `{name}` cannot be compiled")
    if isinstance(domain, Domain):
        _require_few(domain.unweighted_size)
        domain = tuple(domain.unweighted())
    failures.append(graph.all([offered, fails]))
    for value, present in rules.algebra.members(domain).items():
        if not never(both := graph.all([offered, present])):
            only = Node("const", (value,), (), node.place)
            fixed = rule._replace(picks=rule.picks | {name: only})
            yield from _picks(rules, fixed, player, (*chosen, value), both, failures)


def _is_power_set(node: Node) -> bool:
    node = opened(node)
    return node.op == "apply" and node.data[0] == "subsets" and bool(node.reads)


def _require_few(moves: int) -> None:
    if moves > MOVE_LIMIT:
        raise Unsupported(f"there are more than {MOVE_LIMIT:,} moves to compile")


def _number(gain: Symbolic) -> Scalar:
    if kind_of(gain) != "number" or any(type(x) is float for x in values_of(gain) or ()):
        raise Unsupported("a gain may not be a finite number")
    return gain


def _endings(rules: CompiledRules, player: int) -> dict[str, Condition]:
    working = Working(rules, rules.scope(player))
    endings = {ENDINGS[key]: holds for key, holds in working.until(ENDINGS).items()}
    endings = {FAILS: working.fails} | endings
    return {ending: holds for ending, holds in endings.items() if not never(holds)}
