"""A strategy puzzle's plan or decision graph, as a policy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from verifier.kernel.proofs.strategy import Plan, Upper
from verifier.language.values import Move, Value
from verifier.model.decisions import Continuations, Decision
from verifier.report.explain.policy import Choice, Policy

Case: TypeAlias = tuple[Value, int]  # what has just been seen, and the number of the next decision
_ANY_SIGHT = None


class Decisions(Policy[Case]):
    def __init__(self, roots: Continuations, nodes: Sequence[Decision | None]) -> None:
        self.starts, self.nodes = roots, nodes

    def choice(self, position: Case) -> Choice[Case] | None:
        _, number = position
        decision = self.nodes[number]
        return Choice(decision.move, decision.then) if decision else None


def of_a_strategy(strategy: Upper) -> Decisions:
    if isinstance(strategy, Plan):
        return of_a_plan(strategy.moves)
    return Decisions(strategy.roots, strategy.nodes)


def of_a_plan(plan: Sequence[Move]) -> Decisions:
    nodes = [Decision(move, ((_ANY_SIGHT, made),)) for made, move in enumerate(plan, 1)]
    return Decisions(((_ANY_SIGHT, 0),), [*nodes, None])


def number_after(cases: Sequence[Case], sight: Value) -> int:
    """The decision that follows a sight. Where there is one case, it does for every sight."""
    return cases[0][1] if len(cases) == 1 else dict(cases)[sight]
