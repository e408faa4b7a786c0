"""Rough prices of work in units of effort, read from the rules so that no clock is needed."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from verifier.compile.game.ground import compiled_rules
from verifier.compile.moves import compiled_move
from verifier.compile.terms import cone
from verifier.engines import tuning
from verifier.engines.engine import SECOND
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.tree import Node
from verifier.model.arena import Arena
from verifier.model.literal import Literal


class Prices(NamedTuple):
    """What the evaluator takes to list a position's legal moves, and to play one."""

    listing: int
    playing: int

    def of(self, options: int) -> int:
        return self.listing + self.playing * options


_COMPILED = Prices(8, 1)


def prices(instance: Instance) -> Prices:
    def length(node: Node) -> int:
        with suppress(PuzzleError, OverLimit):
            if node.constant:
                return instance.domain(node).size
        return tuning.USUAL_LENGTH

    @cache
    def nodes(node: Node) -> int:
        if node.constant and node.op not in ("lambda", "define"):
            return 1
        if node.op == "for":
            return nodes(node.parts[0]) + length(node.parts[0]) * nodes(node.parts[1])
        return min(1 + sum(map(nodes, node.parts)), tuning.DEAREST_EXPRESSION)

    def price(expressions: Iterable[Node | None]) -> int:
        return sum(nodes(node) for node in expressions if node) // tuning.NODES_PER_UNIT

    rules = instance.puzzle.moves.values()
    listing = sum(
        math.prod(map(length, rule.picks.values())) * (1 + price([rule.keys.get("when")]))
        for rule in rules
    )
    playing = max(price([*rule.updates.values(), *rule.keys.values()]) for rule in rules)
    return Prices(10 + listing, 15 + playing + price(instance.puzzle.rules.values()))


def prices_in(arena: Arena) -> Prices:
    return arena.instance.derived(prices) if isinstance(arena, Literal) else _COMPILED


def compiling_pays(instance: Instance, state: State, player: int) -> bool:
    """Judged by one move. Sorting a list, say, takes far more terms than the evaluator steps."""
    rules = compiled_rules(instance)
    for move in instance.moves(state, player)[:1]:
        after = compiled_move(
            rules, instance.puzzle.moves[move.name], player, move.picks
        ).effect.after
        size = sum(len(term.args) for term in cone(after))
        return size <= tuning.ARGUMENTS_PER_UNIT * instance.derived(prices).playing + 4 * len(after)
    return True


def before_compiling(instance: Instance) -> int:
    """The effort worth trying with the evaluator. Compiling tabulates each move over each
    variable's values, which does not pay where play meets few of very many."""
    widest = max(domain.slot_size for domain in instance.domains)
    return min(SECOND // 40 + widest**2 // 4, 5 * SECOND)
