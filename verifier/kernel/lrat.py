"""Replays an LRAT refutation.

The clauses are numbered from 1. A step `id literals 0 hints 0` adds a clause. Suppose all of its
literals false: each hinted clause in turn must then have at most one literal that is not false,
which is thereby forced, and the last must have none. So every model of the earlier clauses
satisfies the new one, and once the empty clause is added there can be no model at all.

Only these steps (reverse unit propagation) are accepted; RAT steps and new variables are not.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain

from verifier.kernel.evidence import Rejected, require

Clause = Sequence[int]


def check_refutation(formula: Sequence[Clause], proof: str) -> None:
    clauses = {str(name): clause for name, clause in enumerate(formula, 1)}
    last = max(map(abs, chain.from_iterable(formula)), default=0)
    literals = {str(literal): literal for literal in range(-last, last + 1)}
    # The last step in which each literal was false. The place of -x counts from the end.
    false_in = [0] * len(literals)
    for step, line in enumerate(proof.splitlines(), 1):
        name, *words = line.split()
        if words[0] == "d":  # keeping a deleted clause is sound, and costs only memory
            continue
        end = words.index("0")
        lemma = tuple(map(literals.__getitem__, words[:end]))
        hints = map(clauses.__getitem__, words[end + 1 : -1])
        require(
            words[-1] == "0" and _propagates(lemma, hints, false_in, step),
            f"LRAT step {name} fails",
        )
        if not lemma:
            return
        clauses[name] = lemma
    raise Rejected("the LRAT proof never reaches the empty clause")


def _propagates(lemma: Clause, hints: Iterable[Clause], false_in: list[int], step: int) -> bool:
    for literal in lemma:
        false_in[literal] = step
    for hint in hints:
        forced = 0
        for literal in hint:
            if false_in[literal] != step:
                if forced:
                    return False
                forced = literal
        if not forced:
            return True
        false_in[-forced] = step
    return False
