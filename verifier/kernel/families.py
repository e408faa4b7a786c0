"""Which checkers may answer a question. Each is a module of the kernel with `check(question,
proof)`, and its records are the alias `Evidence` in the module of that name among the proofs."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import get_args

from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import Proof
from verifier.language.questions import Question
from verifier.model.varieties import has_its_own_engines, may_be_merged


def families(question: Question) -> list[str]:
    """In the order in which their engines have their first turns."""
    if question.name == "valid":
        return ["argument"]
    usual = question.kind if has_its_own_engines(question) else "play"
    by_kind = {"counting": [usual], "game": [usual, "packed"]}.get(usual, ["packed", usual])
    by_kind = ["quotient", *by_kind] if may_be_merged(question) else by_kind
    return ["argument", *by_kind] if _has_routes(question) else by_kind


def _has_routes(question: Question) -> bool:
    if not question.instance.puzzle.arguments:  # most files have none, and need not load them
        return False
    from verifier.model.arguments.conclusions import routes

    return bool(routes(question))


def family_of(question: Question, proof: Proof) -> str:
    for family in families(question):
        if type(proof) in records_of(family):
            return family
    raise Rejected("this evidence is for another sort of question")


@cache
def records_of(family: str) -> tuple[type, ...]:
    evidence = import_module(f"verifier.kernel.proofs.{family}").Evidence
    return get_args(evidence) or (evidence,)
