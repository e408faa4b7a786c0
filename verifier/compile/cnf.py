"""Formulas in conjunctive normal form, built from gates that fold constants and are shared."""

from __future__ import annotations

from collections.abc import Iterable

from verifier.language.errors import Unsupported

TRUE, FALSE = 1, -1  # variable 1 is true in every formula
CLAUSE_LIMIT = 3_000_000


class Cnf:
    """`names` says what the variables mean that a reader may care about."""

    def __init__(self) -> None:
        self.variables = 1
        self.clauses: list[list[int]] = [[TRUE]]
        self.names: dict[int, str] = {TRUE: "true"}
        self._gates: dict[frozenset[int], int] = {}

    def fresh(self, name: str = "") -> int:
        self.variables += 1
        if name:
            self.names[self.variables] = name
        return self.variables

    def add(self, *literals: int) -> None:
        if TRUE not in literals:
            distinct = dict.fromkeys(literals)
            distinct.pop(FALSE, None)
            self.clauses.append([*distinct] or [FALSE])
            if len(self.clauses) > CLAUSE_LIMIT:
                raise Unsupported(f"the formula would have more than {CLAUSE_LIMIT:,} clauses")

    def all(self, literals: Iterable[int]) -> int:
        inputs = frozenset(literals) - {TRUE}
        if FALSE in inputs or any(-x in inputs for x in inputs):
            return FALSE
        if len(inputs) < 2:
            return next(iter(inputs), TRUE)
        if inputs not in self._gates:
            gate = self._gates[inputs] = self.fresh()
            for x in sorted(inputs):
                self.add(-gate, x)
            self.add(gate, *(-x for x in sorted(inputs)))
        return self._gates[inputs]

    def any(self, literals: Iterable[int]) -> int:
        return -self.all(-x for x in literals)
