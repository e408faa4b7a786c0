"""Replays an LRAT refutation.

The clauses are numbered from 1. A step `id literals 0 hints 0` adds a clause. Suppose all of its
literals false: each hinted clause in turn must then have at most one literal that is not false,
which is thereby forced, and the last must have none. So every model of the earlier clauses
satisfies the new one, and once the empty clause is added there can be no model at all.

Only these steps (reverse unit propagation) are accepted; RAT steps are not.
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.kernel.evidence import Rejected, require


def check_refutation(formula: Sequence[Sequence[int]], proof: str) -> None:
    clauses = dict(enumerate(formula, 1))
    for line in proof.splitlines():
        words = line.split()
        if words[1] == "d":  # keeping a deleted clause is sound, and costs only memory
            continue
        name, *numbers = map(int, words)
        end = numbers.index(0)
        lemma, hints = numbers[:end], numbers[end + 1 : -1]
        require(numbers[-1] == 0 and _propagates(clauses, lemma, hints), f"LRAT step {name} fails")
        if not lemma:
            return
        clauses[name] = lemma
    raise Rejected("the LRAT proof never reaches the empty clause")


def _propagates(clauses: dict[int, Sequence[int]], lemma: list[int], hints: list[int]) -> bool:
    false = set(lemma)
    for hint in hints:
        open_literals = set(clauses[hint]) - false
        if len(open_literals) != 1:
            return not open_literals
        false.add(-open_literals.pop())
    return False
