"""Evidence, as a frozen record for each theorem that the kernel knows.

A record is only a statement of what to check: none is believed. Its type says what the check
trusts. Certificates name records and their fields. So at the level "rules" released names never
change, and a new field needs a default that keeps the old meaning, unless the record is Perishable.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import dataclass_transform

RULES, COMPILED = "rules", "compiled"


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True, eq=False, repr=False)
class Proof:
    """Checked by the reference evaluator alone, unless it holds a record that is not."""

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        """Every record is a frozen dataclass. To share the next three halves its time to load."""
        dataclass(frozen=True, eq=False, repr=False, kw_only=kw_only)(cls)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def parts(self) -> Iterator[Proof]:
        """This record, and every record inside it."""
        yield self
        for field in vars(self).values():
            for item in field if isinstance(field, tuple) else (field,):
                if isinstance(item, Proof):
                    yield from item.parts()


class Compiled(Proof):
    """Checked against a compiled form of the rules."""


class Recomputed(Compiled):
    """Checked by running again the compiled code that found the answer."""


class Perishable(Proof):
    """Checked by the reference evaluator, but it names the steps that today's evaluator takes."""


def is_permanent(proof: Proof) -> bool:
    """Whether every later release must accept it as it stands."""
    return not any(isinstance(part, Compiled | Perishable) for part in proof.parts())


def trust_of(proof: Proof) -> str:
    return COMPILED if any(isinstance(part, Compiled) for part in proof.parts()) else RULES


def is_recomputed(proof: Proof) -> bool:
    return any(isinstance(part, Recomputed) for part in proof.parts())
