"""Checks a saved certificate. It loads the kernel, and no engine."""

from __future__ import annotations

from typing import Any

from verifier.kernel import certificate
from verifier.kernel.evidence import require
from verifier.language.puzzle import Puzzle
from verifier.results import PROVED, REFUTED, Answer, Verdict, listed
from verifier.run.tasks import Done, Recheck


def recheck(task: Recheck) -> Done:
    theorem = certificate.verify(certificate.read(task.data))
    puzzle, claim = theorem.instance.puzzle, theorem.claim
    if task.against:
        require(same_rules(puzzle, task.against), f"its rules are not those of {task.against.file}")
    fields: dict[str, Any] = {"puzzle": theorem.name, "params": theorem.instance.params}
    fields["trust"] = theorem.trust
    if claim is None:
        return Done(Answer(expression=theorem.expression, found=listed(theorem.value), **fields))
    fields["params"] = {k: v for k, v in fields["params"].items() if k not in claim.sweep}
    return Done(
        Verdict(
            number=puzzle.claims.index(claim) + 1,
            text=claim.text,
            that=theorem.expression.strip(),
            expected=claim.expect,
            verdict=PROVED if theorem.value else REFUTED,
            notes=tuple(f"for {name} in {node.place.text}" for name, node in claim.sweep.items()),
            **fields,
        )
    )


def same_rules(one: Puzzle, other: Puzzle) -> bool:
    """Whether they differ only in prose, comments, claims and the parameters' values."""
    return _rules(one) == _rules(other)


def _rules(puzzle: Puzzle) -> list[object]:
    tables = [puzzle.definitions, puzzle.state, puzzle.start, puzzle.rules]
    for move in puzzle.moves.values():
        tables += [move.picks, move.draws, move.updates, move.keys]
    written = [[(key, node.place.source) for key, node in table.items()] for table in tables]
    return [puzzle.kind, puzzle.stuck, set(puzzle.params), list(puzzle.moves), written]
