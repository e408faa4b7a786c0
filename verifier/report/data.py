"""Results as JSON. Values are strings in the file's own syntax, so they stay exact."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import date, time
from fractions import Fraction
from typing import Any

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


def plain(item: Any) -> Any:
    """A value of TOML as JSON. What JSON has no form for, such as a date, becomes its text."""
    if isinstance(item, dict):
        return {key: plain(value) for key, value in item.items()}
    if isinstance(item, list):
        return list(map(plain, item))
    if isinstance(item, date | time):
        return item.isoformat()
    if type(item) is Fraction and abs(item) < 2**53 and Fraction(repr(float(item))) == item:
        return float(item)
    return item if _is_plain(item) else show(item)


def meta_fields(meta: Mapping[str, Any]) -> dict[str, str]:
    """Each key of `[meta]` with its value as text, for JUnit and reports."""
    return {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in plain(dict(meta)).items()
    }


def label_fields(result: Result) -> dict[str, str]:
    """The labels that a result has, as the properties of a test."""
    own = {"id": result.id, "tags": ", ".join(result.tags), "source": result.source}
    meta = {f"meta.{key}": text for key, text in meta_fields(result.meta).items()}
    return {name: text for name, text in own.items() if text} | meta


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
    entry |= {"id": result.id or None, "tags": list(result.tags), "source": result.source or None}
    entry |= {"meta": plain(result.meta), "published": result.published or None}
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
