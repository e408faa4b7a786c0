"""The last sentence of a count: so many of so many."""

from __future__ import annotations

from fractions import Fraction

from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.tallies import Tally, Valueless
from verifier.report.numbers import counted, decimal, readable


def amount(n: int) -> str:
    return f"{n:,}" if abs(n) < 10**18 else f"about {decimal(n, 6)}"


def is_conditional(question: Question) -> bool:
    return "given" in question.arguments or "given" in question.instance.puzzle.rules


def conclusion(question: Question, tally: Tally, value: Value, unit: str = "state") -> str:
    tally = {v: n for v, n in tally.items() if v is not Valueless.EXCLUDED}
    total = sum(tally.values())
    if any(domain.is_weighted for domain in question.instance.start_domains):
        among = f"a total weight of {amount(total)}"
        if is_conditional(question):
            among += " under the conditions"
    else:
        among = f"1 {unit}" if total == 1 else f"{amount(total)} {unit}s"
        if is_conditional(question):
            among += " that meet the conditions"
    match question.name:
        case "P":
            share = amount(tally.get(True, 0))
            return f"The event holds in {share} of {among}: {readable(value)}."
        case "count" | "possible" if "event" in question.arguments:
            return (
                f"The event holds in {amount(tally.get(True, 0)) if value else 'none'} of {among}."
            )
        case "count" | "possible":
            return f"There are {among}."
        case "E" if isinstance(value, int | Fraction):
            added = value * total
            written = amount(int(added)) if added.denominator == 1 else readable(added)
            return f"Over {among}, the values add up to {written}: a mean of {readable(value)}."
    return (
        f"Over {among}, there {'is' if len(tally) == 1 else 'are'} {counted(len(tally), 'value')}."
    )
