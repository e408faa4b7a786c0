"""What to tell an author whose operation has no circuit, and too many cases for a table."""

from __future__ import annotations

from verifier.compile.lifted.total import Fails, TotalOperation
from verifier.compile.terms import Term, cone
from verifier.language.errors import Unsupported

# Each says the same with operations that do have circuits.
_REWORDINGS = {
    "/": "multiply out, as in `7 * x == 22 * y` for `x / y == 22 / 7`",
    "isqrt": "give the root a variable `r`, with `r * r <= x < (r + 1) ** 2`",
    "gcd": "write `x % d == 0 and y % d == 0` for a common divisor `d`",
}


def too_many_cases(term: Term) -> Unsupported:
    """It names the first operation, in the term or below it, whose values could not be listed."""
    for part in cone([term]):
        operation = part.data.attempt if isinstance(part.data, Fails) else part.data
        if isinstance(operation, TotalOperation) and (part is term or part.values is None):
            name = operation.name
            remedy = f" ({_REWORDINGS[name]})" if name in _REWORDINGS else ""
            return Unsupported(f"`{name}` has too many cases here to be written as clauses{remedy}")
    return Unsupported("an operation has too many cases to be written as clauses")
