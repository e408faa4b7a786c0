"""Which checkers may answer a question. Each is a module of the kernel with `check(question,
proof)`, and its records are the alias `Evidence` in the module of that name among the proofs."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import get_args

from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import Proof
from verifier.language.questions import ForEvery, Question
from verifier.language.solutions import Valuing
from verifier.model.varieties import has_its_own_engines, may_be_merged

_OWN_FAMILIES = {
    "counting": ["counting"],
    "game": ["game", "packed"],
    "strategy": ["packed", "strategy"],
}


def families(question: Question) -> list[str]:
    """In the order in which their engines have their first turns."""
    if isinstance(question, ForEvery) or question.instance.is_boundless:
        return ["regions"]
    if question.name == "valid":
        return ["regions" if isinstance(question.arguments["argument"], Valuing) else "argument"]
    found = ["regions"] if question.instance.puzzle.valuings and question.kind != "counting" else []
    found += ["argument"] if _has_routes(question) else []
    if may_be_merged(question):
        found.append("quotient")
    if not has_its_own_engines(question):
        return [*found, "packed", "play"]
    return [*found, *_OWN_FAMILIES[question.kind]]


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
