"""The table of keys as a JSON Schema, in draft 7, which TOML editors read.

It knows keys and their sorts. What is written inside an expression is for the reader to check.
"""

from __future__ import annotations

from typing import Any, TypeAlias

from verifier.language.kinds import KINDS
from verifier.language.layout import FILE, Key, Sort

Schema: TypeAlias = dict[str, Any]
_VALUE: Schema = {
    "type": ["string", "number", "boolean", "array"],
    "items": {"$ref": "#/definitions/value"},
}
_PLAIN: dict[Sort, Schema] = {
    Sort.TEXT: {"type": "string"},
    Sort.LABEL: {"type": ["string", "integer"]},
    Sort.PLAYER: {"enum": [1, 2]},
    Sort.VALUE: _VALUE,
    Sort.EXPRESSION: _VALUE,
    Sort.CONDITION: _VALUE,
    Sort.FREE: {"type": "object"},
}


def json_schema() -> Schema:
    """Every key is described once, whatever the kind. Each kind then adds what it demands."""
    by_kind = [
        {
            "if": {"properties": {"kind": _keyword((kind,))}, "required": ["kind"]},
            "then": _demands(FILE, kind),
        }
        for kind in KINDS
    ]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A puzzle for puzzle-verifier",
        **_described(FILE),
        "allOf": by_kind,
        "definitions": {"value": _VALUE},
    }


def _described(key: Key) -> Schema:
    only = "" if key.kinds == KINDS else f" For a {' or '.join(key.kinds)}."
    return {"description": key.about + only, **_shape(key)}


def _shape(key: Key) -> Schema:
    if key.each and key.sort is Sort.LIST:
        return {"type": "array", "items": _described(key.each)}
    if key.each:
        return {"type": "object", "additionalProperties": _described(key.each)}
    if key.sort is Sort.TABLE:
        return {
            "type": "object",
            "properties": {name: _described(inner) for name, inner in key.keys.items()},
            "required": [name for name, inner in key.keys.items() if inner.needed == KINDS],
            "additionalProperties": False,
        }
    return _keyword(key.all_options) if key.sort is Sort.KEYWORD else _PLAIN[key.sort]


def _keyword(options: tuple[str, ...]) -> Schema:
    """The list is what an editor offers, and the pattern lets them pass in any case."""
    words = "|".join("".join(f"[{c}{c.upper()}]" for c in word) for word in options)
    pattern = rf"^\s*({words})\.*\s*$"
    return {"anyOf": [{"enum": list(options)}, {"type": "string", "pattern": pattern}]}


def _demands(key: Key, kind: str) -> Schema:
    """The keys below this one that a kind of puzzle needs, and those that it does not take."""
    demands: Schema = {"minProperties": 1} if key.sort is Sort.NAMED and kind in key.needed else {}
    if key.options.get(kind, ()) != key.all_options:
        demands |= _keyword(key.options[kind])
    if key.each and (each := _demands(key.each, kind)):
        demands["items" if key.sort is Sort.LIST else "additionalProperties"] = each
    for name, inner in key.keys.items():
        if kind in inner.needed and inner.needed != KINDS:
            demands.setdefault("required", []).append(name)
        if kind not in inner.kinds:
            demands.setdefault("properties", {})[name] = False
        elif below := _demands(inner, kind):
            demands.setdefault("properties", {})[name] = below
    return demands
