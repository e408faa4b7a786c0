"""A bare list of clauses, for the formulas that the kernel writes itself."""

from __future__ import annotations

from verifier.language.errors import Unsupported

_LIMIT = 3_000_000


class BareClauses:
    """Stored proofs number variables and clauses, and so fix this much: variable 1 is true, which
    is the first clause, and a literal that is repeated in a clause is kept once."""

    def __init__(self) -> None:
        self.meanings = ["true"]  # of the variables, from 1
        self.listed = [[1]]

    def variable(self, meaning: str) -> int:
        self.meanings.append(meaning)
        return len(self.meanings)

    def add(self, *literals: int) -> None:
        if len(self.listed) == _LIMIT:
            raise Unsupported(f"the formula would have more than {_LIMIT:,} clauses")
        self.listed.append(list(dict.fromkeys(literals)))
