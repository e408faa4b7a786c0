"""Conditions that Python would accept, but that can hardly mean what their writer meant."""

from __future__ import annotations

from verifier.language.errors import PuzzleError
from verifier.language.tree import Node

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")


def require_condition(node: Node) -> Node:
    """Refuse a condition, or a part of one, that is true by its mere form."""
    if node.op in ("and", "or") or _operator(node) == "not":
        for part in node.parts:
            if node.op == "or" and part.op == "const" and part.data not in (0, 1):
                message = "this value counts as true; for `x == 1 or 2`, write `x in (1, 2)`"
                raise PuzzleError(message, part.place)
            require_condition(part)
    elif node.op == "const" and isinstance(node.data, str) and node.data:
        raise PuzzleError("a string is always true; write a condition, unquoted", node.place)
    elif _operator(node) == "[,]" and node.parts:
        raise PuzzleError(
            "a list is always true; join conditions with `and`, and write a number without commas",
            node.place,
        )
    return node


def refuse_bar(event: Node) -> None:
    """`P(a | b)` would be read as `a or b`, and `P(x > 3 | b)` as `x > (3 | b)`."""
    bars = [event] if _operator(event) == "|" else []
    if _operator(event) in _COMPARISONS:
        bars = [p for p in event.parts if _operator(p) == "|" and p.parts[0].op == "const"]
    if bars:
        raise PuzzleError("write `P(a, given=b)` for a given b, or `a or b`", bars[0].place)


def _operator(node: Node) -> str:
    return str(node.data[0]) if node.op == "apply" else ""
