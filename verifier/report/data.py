"""Results as JSON. Values are strings in the file's own syntax, so they stay exact."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from verifier.language.errors import PuzzleError
from verifier.language.values import Value, show
from verifier.report.numbers import decimal
from verifier.report.terminal import explanation
from verifier.results import Answer, Fact, Json, Result, Verdict

_LONGEST = 10**4000  # Python writes and reads no longer integer as JSON


def _params(params: Mapping[str, Value]) -> Json:
    return {name: value if _is_plain(value) else show(value) for name, value in params.items()}


def _is_plain(value: Value) -> bool:
    return isinstance(value, str) or (isinstance(value, int) and abs(value) < _LONGEST)


def _value(value: Value) -> Json:
    return {
        "value": show(value),
        "decimal": decimal(value, 15) if type(value) is Fraction else None,
    }


def _fact(fact: Fact) -> Json:
    return {
        "question": fact.question,
        "params": _params(fact.params),
        **_value(fact.value),
        "engines": list(fact.engines),
        "trust": fact.trust,
        "model": fact.model,
        "reused": fact.reused,
        "explanation": explanation(fact),
        "solve_seconds": round(fact.solve_seconds, 4),
        "check_seconds": round(fact.check_seconds, 4),
    }


def result_json(result: Result) -> Json:
    entry: Json = {"puzzle": result.puzzle, "params": _params(result.params)}
    if isinstance(result, Verdict):
        entry |= {"number": result.number, "text": result.text, "that": result.that}
        entry |= {"verdict": result.verdict, "expected": result.expected}
        entry["counterexample"] = _params(result.counterexample)
        if result.cases:
            entry["cases"] = list(map(_params, result.cases))
    elif isinstance(result, Answer):
        entry["expression"] = result.expression
        entry |= _value(result.value) if result.known else {"value": None, "decimal": None}
    return entry | {
        "engines": result.engines,
        "trust": result.trust,
        "reason": result.reason or None,
        "bounds": result.bounds and [show(bound) for bound in result.bounds],
        "notes": list(result.notes),
        "warnings": list(result.warnings),
        "certificate": result.certificate,
        "questions": [_fact(fact) for fact in result.facts],
    }


def error_json(error: PuzzleError) -> Json:
    place = error.place
    return {
        "file": place.file if place else None,
        "line": (place.line or None) if place else None,
        "key": (place.key or None) if place else None,
        "message": str(error),
    }
