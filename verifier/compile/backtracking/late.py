"""A term that machine code cannot work out, such as a power of a hundred digits, is *late*.

Python works it out afterwards, once for each *key*: the values of the other terms that it reads.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from verifier.compile.machine.source import Code, Generated, Source, decoded, is_portable
from verifier.compile.terms import (
    Condition,
    Scalar,
    Term,
    cone,
)
from verifier.language.values import Value


class Late:
    """The late terms, among which are all that read one."""

    def __init__(self) -> None:
        self._is_late: dict[Term, bool] = {}

    def __contains__(self, x: object) -> bool:
        if not isinstance(x, Term):
            return False
        for term in () if x in self._is_late else cone([x], self._is_late):
            reads_one = any(map(self._is_late.__getitem__, term.args))
            self._is_late[term] = reads_one or not is_portable(term)
        return self._is_late[x]

    def among(self, conditions: Sequence[Condition]) -> list[Term]:
        return [x for x in conditions if isinstance(x, Term) and x in self]

    def portable(self, conditions: Sequence[Condition]) -> list[Term]:
        return [x for x in dict.fromkeys(conditions) if isinstance(x, Term) and x not in self]


class Rest(Generated):
    """What is left to Python: the late conditions, and the value."""

    def __init__(self, late: Late, conditions: Sequence[Term], value: Scalar) -> None:
        terms = late.among(cone([*conditions, value]))
        read = (x for x in (value, *(x for term in terms for x in term.args)) if x not in late)
        key = [x for x in dict.fromkeys(read) if isinstance(x, Term) and x.op != "const"]
        self.key: Sequence[Scalar] = key or [0]
        self.is_needless, self._value = not terms, value
        source = Source(code := Code(), {})
        source.known = {x: f"key[{place}]" for place, x in enumerate(key)}
        for condition in conditions:
            source.add(f"if not {source.of(condition)}: return ()")
        source.add(f"return [{source.of(value) if isinstance(value, Term) else 0}]")
        ((generated,),) = self.adopt(code, [code.function("key", source.lines)])
        self._held: Callable[[Sequence[int]], Any] = generated

    def values_at(self, key: Sequence[int]) -> list[Value]:
        """The value, if the conditions hold."""
        x = self._value
        return [decoded(x, held) if isinstance(x, Term) else x for held in self._held(key)]
