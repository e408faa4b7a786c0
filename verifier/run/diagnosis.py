"""Help in reading a verdict: what a claim compared, and the slip that is likely behind it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from verifier.language.arithmetic import rounded
from verifier.language.errors import Failure, OverLimit
from verifier.language.tree import Node
from verifier.language.values import Value, describe, kind, order
from verifier.report.numbers import places
from verifier.results import listed

Comparison = tuple[Value, str, Value]
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def diagnose(
    claim: Node, holds: bool, value_of: Callable[[Node], Value]
) -> tuple[Comparison | None, tuple[str, ...]]:
    """The comparison that the claim comes down to, if any, and notes on why it fails."""
    notes: tuple[str, ...] = ()
    while claim.op == "define" or (claim.op == "and" and not holds):
        failing = next((part for part in claim.parts if not value_of(part)), claim.parts[-1])
        notes = (f"The part that fails is `{failing.place.text}`.",) if claim.op == "and" else notes
        claim = failing
    comparison = _compared(claim, value_of)
    return comparison, notes + (_hint(claim, comparison) if comparison and not holds else ())


def quoted_number(message: str, params: Mapping[str, Value]) -> str:
    """A remedy, if an error is about a parameter that was written as `n = "4"`."""
    for name, value in params.items():
        if isinstance(value, str) and value.isdigit() and describe(value) in message:
            return f"in [params], a number takes no quotes: {name} = {value}"
    return ""


def _compared(claim: Node, value_of: Callable[[Node], Value]) -> Comparison | None:
    if claim.op != "apply" or claim.data[0] not in _COMPARISONS:
        return None
    left, right = map(value_of, claim.parts)
    try:
        order((left, right))
    except (Failure, OverLimit):  # a side cannot be written out
        return None
    return listed(left), claim.data[0], listed(right)


def _agreeing_places(claimed: Value, true: Value) -> int:
    """How many decimal places the claimed value has, if the true one rounds to it; otherwise 0."""
    if not (type(claimed) is Fraction and type(true) is Fraction):
        return 0
    digits = places(claimed)
    return digits if digits > 1 and rounded(true, digits) == claimed else 0


def _hint(claim: Node, comparison: Comparison) -> tuple[str, ...]:
    left, symbol, right = comparison
    if symbol != "==":
        return ()
    if kind(left) != kind(right):
        return (f"A {kind(left)} never equals a {kind(right)}.",)
    for side, claimed, true in zip(claim.parts, (left, right), (right, left)):
        if side.op == "param" and (digits := _agreeing_places(claimed, true)):
            return (
                f"The two agree to {digits} places. If `{side.data}` is meant to be rounded, "
                f"claim `round(..., {digits}) == {side.data}`.",
            )
    for written in re.findall(r"\d*\.\d+", claim.place.source):
        digits = len(written.partition(".")[2])
        for claimed, true in ((right, left), (left, right)):
            exact = isinstance(true, Fraction) and isinstance(claimed, int | Fraction)
            if exact and abs(claimed) == Fraction(written) and rounded(true, digits) == claimed:
                sign = "-" if claimed < 0 else ""
                remedy = f"round(..., {digits}) == {sign}{written}"
                return (f"The claim is merely rounded. To claim that, write `{remedy}`.",)
    return ()
