"""A claim that bounds settle must come out the same for every number between them."""

import random
from contextlib import suppress
from fractions import Fraction
from math import inf

from tests.soundness.expressions import expression
from tests.soundness.python import NoAnswer, canonical, evaluate
from verifier.kernel import judge
from verifier.language.errors import PuzzleError, Unsupported

_CLAIMS = 4


def problems(asked, written, finding, tally):
    """`written` is the question's text, and the `finding` has bounds for it."""
    (low, high), rng = finding.value, random.Random(str(finding.value))
    if low == -inf or high == inf:
        return
    between = [canonical(low + (high - low) * Fraction(step, 6)) for step in range(7)]
    near = f"({round(rng.choice(between) * 8)} / 8)"
    for _ in range(_CLAIMS):
        number = expression(rng, "N", {"N": ["UNKNOWN", "UNKNOWN", near]}, rng.choice([1, 2]))
        claim = f"({number}) {rng.choice(['<', '<=', '==', '!='])} {rng.choice([near, 'UNKNOWN'])}"
        with suppress(PuzzleError, Unsupported):
            node = asked.instance.puzzle.expression(claim.replace("UNKNOWN", written))
            verdict = judge.Judge(lambda question: finding).value(asked.instance, node)
            tally["claims settled by bounds"] += "UNKNOWN" in claim
            for value in between:
                if _truth(claim, value) != verdict:
                    yield "wrong verdict by bounds", f"{claim} is not {verdict} at {value}"
                    break


def _truth(claim, value):
    with suppress(NoAnswer):
        return evaluate(claim, {"UNKNOWN": value})
