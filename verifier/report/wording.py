"""The sentences about a result that the terminal, the reports and the test runners share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction

from verifier.language.instance import Instance, State
from verifier.language.values import INF, Between, Value, brief, show
from verifier.report.numbers import counted, readable
from verifier.report.quoting import named
from verifier.results import ANSWER, PROVED, REFUTED, UNKNOWN, Fact, Result, Verdict

_TRUST = {"rules": "checked against the rules", "compiled": "checked against the compiled rules"}
_RECOMPUTED = "recomputed from the compiled rules"
_OUTCOMES = {
    PROVED: "proved",
    REFUTED: "refuted as expected",
    "wrong": "not as expected",
    UNKNOWN: "unknown",
}
_FAILED = {
    "==": "not",
    "!=": "equal to",
    "<": "not below",
    "<=": "not at most",
    ">": "not above",
    ">=": "not at least",
}
_LONG = 400  # characters of a parameter's value


def bindings(params: Mapping[str, Value], width: int = _LONG) -> str:
    return ", ".join(f"{name} = {brief(value, width)}" for name, value in params.items())


def state_in_words(instance: Instance, state: State, width: int = 120) -> str:
    return bindings(dict(zip(instance.variables, state)), width)


def setting(result: Result) -> str:
    """The parameters that were set, with a published answer as its sheet has it."""
    published = f"{ANSWER} = {result.published[:_LONG]}" if result.published else ""
    return ", ".join(filter(None, [setting_less_answer(result), published]))


def setting_less_answer(result: Result) -> str:
    """The parameters that were set, unless by a bank's sheet."""
    params = result.params.items()
    return bindings({k: v for k, v in params if not (result.published and k == ANSWER)})


def subject(result: Result) -> str:
    """The puzzle's name, with the parameters that were set."""
    return ", ".join(filter(None, [named(result.puzzle), setting(result)]))


def tone(verdicts: Sequence[Verdict]) -> str:
    """How to colour them, by the worst among them: "good", "open" or "bad"."""
    if any(v.fault or (v.verdict != UNKNOWN and not v.ok) for v in verdicts):
        return "bad"
    return "good" if all(v.ok for v in verdicts) else "open"


def worst_first(tone: str) -> int:
    """A key by which to sort tones."""
    return ("bad", "open", "good", "earlier").index(tone)


def outcomes(verdicts: Sequence[Verdict]) -> Counter[str]:
    return Counter(v.verdict if v.ok or v.verdict == UNKNOWN else "wrong" for v in verdicts)


def tally(verdicts: Sequence[Verdict]) -> str:
    return write_tally(outcomes(verdicts))


def write_tally(counts: Counter[str]) -> str:
    parts = [f"{counts[key]:,} {name}" for key, name in _OUTCOMES.items() if counts[key]]
    return f"{counted(counts.total(), 'claim')}: {', '.join(parts)}"


def headline(verdict: Verdict) -> str:
    word = verdict.verdict.upper()
    if verdict.verdict == UNKNOWN or (verdict.ok and verdict.expected == "proved"):
        return word
    return (
        f"{word}, as expected" if verdict.ok else f"{word}, but expected to be {verdict.expected}"
    )


def basis(result: Result) -> str:
    """Who found the answer, and what was trusted in checking it."""
    parts = [" and ".join(result.engines)] if result.engines else []
    if result.facts and all(fact.reused for fact in result.facts):
        parts.append("saved evidence")
    return ", ".join([*parts, trust(result)])


def trust(result: Result) -> str:
    return _RECOMPUTED if result.recomputed else _TRUST[result.trust or "rules"]


def where(fact: Fact) -> str:
    return f" at {bindings(fact.params)}" if fact.params else ""


def decisive(verdict: Verdict) -> list[Fact]:
    """The answers where the claim fails, or all of them if it fails nowhere in particular."""
    failing = verdict.counterexample.items()
    return [fact for fact in verdict.facts if failing <= fact.params.items()]


def bounds_proved(bounds: tuple[Value, Value]) -> str:
    low, high = map(readable, bounds)
    if "about" in low + high:  # a bound must not be rounded inwards
        return show(Between(*bounds))
    if bounds[1] == INF:
        return f"at least {low}"
    return f"at most {high}" if bounds[0] == -INF else f"between {low} and {high}"


def why_unknown(result: Result) -> str:
    reason = f"our own fault: {result.reason}" if result.fault else result.reason
    return f"{reason}; proved so far: {bounds_proved(result.bounds)}" if result.bounds else reason


def findings(verdict: Verdict) -> list[str]:
    """Where the claim fails, and what it compared, unless a fact already says as much."""
    lines = [f"It fails at {bindings(verdict.counterexample)}."] if verdict.counterexample else []
    if verdict.comparison:
        left, symbol, right = verdict.comparison
        said = [fact.value for fact in verdict.facts]
        found, claimed = (_as_written(verdict, side) for side in (left, right))
        if verdict.verdict != PROVED:
            relation = f"{_FAILED[symbol]} {claimed or brief(right)}"
            side = (
                "That"
                if said == [left] and not lines
                else f"The left side is {found or readable(left)}, which"
            )
            lines.append(f"{side} is {relation}.")
        elif symbol == "==" and left not in said:
            lines.append(f"Both sides are {found or readable(left)}.")
        elif symbol != "==" and left not in said:
            lines.append(f"The left side is {found or readable(left)}.")
    return [*lines, *verdict.notes]


def _as_written(verdict: Verdict, value: Value) -> str:
    """A fraction as a bank's sheet has it, or as a decimal of the claim's own, if either does."""
    if type(value) is not Fraction:
        return ""
    if verdict.published and value == verdict.params[ANSWER]:
        return verdict.published[:_LONG]
    decimals = re.findall(r"\d{0,99}\.\d{1,99}", verdict.that)
    return next((written for written in decimals if Fraction(written) == value), "")
