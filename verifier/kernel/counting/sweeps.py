"""Sweeps again by the plans that the evidence proposes, on a question that is compiled afresh.

Any well-formed plan counts correctly, as `compile.counting.sweep` argues; it decides only the cost.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.residuals import Residual
from verifier.compile.counting.summands import expanded, multiplied_out
from verifier.compile.counting.sweep import Sweep, SweepPlan
from verifier.kernel.counting.guard import CountingGuard
from verifier.kernel.counting.states import require_example
from verifier.kernel.counting.symmetries import checked_columns, require_zones
from verifier.kernel.evidence import Rejected, require
from verifier.kernel.proofs.counting import Linearity, ProposedPlan, SweptTally
from verifier.language.questions import Question
from verifier.language.values import Value, exact
from verifier.model.tallies import Valueless, answer, in_space


def check(question: Question, proof: SweptTally | Linearity) -> Value:
    dealt = DealtQuestion(question)
    if isinstance(proof, Linearity):
        # Under one condition, the expectation of a sum is the sum of the expectations.
        return exact(sum(map(math.prod, expectations(dealt, proof))))
    named = [] if proof.example is None else [proof.example]
    require(all(in_space(question, state) for state in named), "a state lies outside its domains")
    guard = CountingGuard(dealt.compiled, named)
    guard.hold_residual(dealt)
    sweep = _swept(dealt, dealt.root, proof.plan, guard)
    guard.hold_fillings(dealt, sweep.plan)
    guard.hold_tally(sweep.tally)
    value = _answer(question, sweep.tally)
    counted = {v: n for v, n in sweep.tally.items() if v is not Valueless.EXCLUDED}
    require(counted == dict(proof.tally), "the sweep has another tally")
    require_example(question, proof.example, value)
    return value


def expectations(dealt: DealtQuestion, proof: Linearity) -> list[list[Value]]:
    """For each summand of the value: its weight, and the mean of each independent factor."""
    question = dealt.compiled.question
    polynomial = multiplied_out(dealt.compiled.value)
    if question.name not in ("E", "Var") or not polynomial:
        raise Rejected("this is not the expectation of a sum")
    parts, summands = expanded(dealt, polynomial)
    require(len(proof.plans) == len(parts), "each part needs one plan")
    guard = CountingGuard(dealt.compiled)
    guard.hold_residual(dealt)
    guard.hold_polynomial(dealt, polynomial)
    means = [
        _answer(question, _swept(dealt, part, plan, guard).tally, "E")
        for part, plan in zip(parts, proof.plans)
    ]
    return [[weight, *(means[i] for i in factors)] for factors, weight in summands.items()]


def _swept(
    dealt: DealtQuestion, root: Residual, proposal: ProposedPlan, guard: CountingGuard
) -> Sweep:
    sweep = Sweep(dealt, root, _well_formed(dealt, root, proposal))
    covered = sum(sweep.count().values())
    require(covered == dealt.space, "the sweep does not cover every state")
    guard.hold_cells(dealt, root, sweep)
    return sweep


def _well_formed(dealt: DealtQuestion, root: Residual, plan: ProposedPlan) -> SweepPlan:
    require_zones(dealt, root, plan.rows + plan.zones)
    columns = checked_columns(dealt, root, plan.columns)
    with_zones = {dealt.deal_of[zone[0]] for zone in plan.zones}
    require(with_zones == {column.deal for column in columns}, "zones and columns do not match")
    if plan.sieve or plan.relabel:
        require(not plan.zones, "this plan can have only rows")
    if plan.sieve:
        require(all(len(row) == 1 for row in plan.rows), "a sieve goes slot by slot")
    return SweepPlan(plan.rows, plan.zones, columns, plan.sieve, plan.relabel)


def _answer(question: Question, tally: Mapping[Value, int], name: str = "") -> Value:
    require(Valueless.FAILS not in tally, "an expression fails, but no such state is given")
    return answer(question, tally, name)
