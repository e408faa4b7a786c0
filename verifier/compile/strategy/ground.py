"""Each move compiled on its own, for a puzzle with no adversary and nothing to find out."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from verifier.compile.moves import Working, compiled_move
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, Scalar, Term
from verifier.language.domains import combined
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.values import Move
from verifier.model.frozen import Frozen
from verifier.model.knowledge import Play

_MOVE_LIMIT = 5_000


class GroundMove(NamedTuple):
    move: Move
    legal: Condition
    fails: Condition
    cost: Scalar
    changes: Mapping[Term, Scalar]


class GroundMoves(Frozen):
    """Play has succeeded where `won` holds, unless `broken` says that a rule fails in the state.
    Moves are compiled as they are asked for, since that is slow and a caller may soon give up."""

    def __init__(self, instance: Instance) -> None:
        puzzle = instance.puzzle
        if "know" in puzzle.rules or instance.derived(Play).has_an_adversary:
            raise Unsupported("there is an adversary, or something to find out")
        self._instance, self.rules = instance, CompiledRules(instance, instance.domains)
        working = Working(self.rules, self.rules.scope())
        self.lost, stopped = working.until(["fail", "stop"]).values()
        self.goal = self.rules.graph.any([stopped, working.truth(puzzle.rules.get("goal"))])
        self.won = self.rules.graph.all([self.goal, self.rules.graph.negate(self.lost)])
        self.broken = working.fails
        self._compiled: dict[Move, GroundMove] = {}

    def __iter__(self) -> Iterator[GroundMove]:
        """All but some that are never legal."""
        for rule in self._instance.puzzle.moves.values():
            domains = [shape.domain for shape in compiled_move(self.rules, rule).picks]
            if math.prod(domain.size for domain in domains) > _MOVE_LIMIT:
                raise Unsupported(f"`{rule.name}` has more than {_MOVE_LIMIT:,} moves")
            for picks in dict.fromkeys(combined(domains)):
                ground = self._ground(Move(rule.name, picks))
                if not (never(ground.legal) and never(ground.fails)):
                    yield ground

    def _ground(self, move: Move) -> GroundMove:
        if move not in self._compiled:
            rules, rule = self.rules, self._instance.puzzle.moves[move.name]
            compiled = compiled_move(rules, rule, picks=move.picks)
            fails = rules.graph.any([compiled.legality_fails, compiled.fails])
            changes = MappingProxyType(rules.changes(compiled.effect.after))
            cost = compiled.effect.cost
            self._compiled[move] = GroundMove(move, compiled.legal, fails, cost, changes)
        return self._compiled[move]
