"""What to tell an author whose operation has no circuit, and too many cases for a table."""

from __future__ import annotations

from verifier.compile.lifted.total import Fails, TotalOperation
from verifier.compile.terms import Term, cone
from verifier.language.errors import Unsupported


def too_many_cases(term: Term) -> Unsupported:
    """It names the first operation, in the term or below it, whose values could not be listed."""
    for part in cone([term]):
        operation = part.data.attempt if isinstance(part.data, Fails) else part.data
        if isinstance(operation, TotalOperation) and (part is term or part.values is None):
            return Unsupported(f"`{operation.name}` has too many cases to be written as clauses")
    return Unsupported("an operation has too many cases to be written as clauses")
