"""A rule that reads only the state and `player`, on arrays."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from verifier.compile.arrays.program import Worked, holds, vector_of
from verifier.compile.lifted.total import MoveOf
from verifier.compile.rules import CompiledRules
from verifier.compile.symbolic import Symbolic
from verifier.compile.unroll import Unroller
from verifier.compile.vectors import Array, coded
from verifier.language.closures import MoveMaker
from verifier.language.errors import Unsupported
from verifier.language.setting import Scope
from verifier.language.solutions import Rule
from verifier.language.tree import MEMO
from verifier.language.values import Move
from verifier.model.following import RuleFollower


class _RuleUnroller(Unroller):
    """A move's picks may depend on the state."""

    def _invoke(self, function: Symbolic, arguments: list[Symbolic], named: Scope) -> Symbolic:
        if not isinstance(function, MoveMaker) or named:
            return super()._invoke(function, arguments, named)
        return self.graph.apply(MoveOf(function.name), list(map(self.algebra.pack, arguments)))


class PackedAdvice:
    """It covers a move, or a set of moves, all of them legal. Anything else is trouble."""

    def __init__(self, rules: CompiledRules, rule: Rule, moves: Sequence[Move]) -> None:
        follower = RuleFollower(rules.instance, rule)
        if follower.reads:
            raise Unsupported(f"the rule `{rule.name}` reads more than the state")
        unroller = _RuleUnroller(follower.instance, rules.graph)
        named, self.fails = unroller.unroll(rule.play, rules.scope(rule.player) | {MEMO: {}})
        self.named = unroller.algebra.pack(named)
        self._places = {move: place for place, move in enumerate(moves)}

    def of(self, worked: Worked, count: int) -> tuple[Array, Array]:
        """Whether each move is named in each state, and how many are; -1 for trouble."""
        values, codes = coded(vector_of(worked, self.named))
        table, sizes = np.zeros((len(self._places), len(values)), bool), np.full(len(values), -1)
        for code, value in enumerate(values):
            moves = value if type(value) is frozenset else [value]
            if moves and all(move in self._places for move in moves):
                table[[self._places[move] for move in moves], code] = True
                sizes[code] = len(moves)
        codes = np.broadcast_to(codes, count)
        return table[:, codes], np.where(holds(worked, self.fails), -1, sizes[codes])
