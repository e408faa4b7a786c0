"""The plan or the witness in some evidence, which outlives the compiled parts beside it."""

from __future__ import annotations

from typing import Any

from verifier.kernel import formats
from verifier.kernel.formats.values import read_value
from verifier.kernel.proofs.strategy import Bracket, Upper
from verifier.language.instance import State
from verifier.language.questions import Question


def witness(data: Any) -> State:
    """Evidence that has none may raise any look-up error."""
    return tuple(map(read_value, data["state"] if "state" in data else data["example"]))


def strategy(version: int, question: Question, data: Any) -> tuple[Upper, bool]:
    """A plan or a tree, and whether it was shown to work by the compiled rules, in which case
    that proof is left out. Evidence that has none raises Rejected, or any look-up error."""
    upper, played_out = dict(data["upper"]), {"type": "PlayedOut"}
    if version == 1:
        was_compiled = upper.pop("lrat", None) is not None
    elif was_compiled := upper.get("works", played_out) != played_out:
        upper["works"] = played_out
    bracket = formats.read(version, question, {"type": "Bracket", "upper": upper})
    if not (isinstance(bracket, Bracket) and bracket.upper):
        raise LookupError("upper")
    return bracket.upper, was_compiled
