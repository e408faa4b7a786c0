"""Evidence about arrangements and their chances.

Slots, deals and items go by their numbers; `verifier.compile.counting` defines those words.
"""

from __future__ import annotations

from typing import TypeAlias

from verifier.kernel.proofs import Compiled, Proof, Recomputed
from verifier.kernel.proofs.constraints import Symmetry
from verifier.language.instance import State
from verifier.language.values import Value

Zones: TypeAlias = tuple[tuple[int, ...], ...]  # each is some slots
Classes: TypeAlias = tuple[tuple[int, tuple[int, ...]], ...]  # each is a deal and some of its items
CountTable: TypeAlias = tuple[tuple[int, ...], ...]  # by zone, and then by class of the zone's deal


class Enumeration(Proof):
    """Go through every state. An example is a state that counts, or that has the extreme value."""

    example: State | None = None


class Witness(Proof):
    """A state where the event holds, or whose value bounds an extreme, or where a rule fails."""

    state: State


class Refuted(Compiled, kw_only=True):
    """The refuted clauses break the `symmetries`. Failure, if it is conceivable, is refuted apart.
    If `ascending`, sets of so many integers are written as their members."""

    ascending: bool = False
    symmetries: tuple[Symmetry, ...] = ()
    no_failure: str = ""


class BestState(Refuted):
    """A state, and a refutation of the clauses that ask for a better one."""

    state: State
    lrat: str


class AllSolutions(Refuted):
    """States, and a refutation of the clauses that ask for one more."""

    states: tuple[State, ...]
    lrat: str


class CountTables(Compiled):
    """Every table of how many slots of each zone hold items of each class."""

    zones: Zones
    classes: Classes
    tables: tuple[CountTable, ...]


class ProposedPlan(Proof):
    """What becomes a `SweepPlan`, once the kernel has found it well formed."""

    rows: Zones = ()
    zones: Zones = ()
    columns: Classes = ()
    sieve: bool = False
    relabel: bool = False


class SweptTally(Recomputed):
    """A plan for a sweep, and the tally that it gives of the states that meet the conditions."""

    plan: ProposedPlan
    tally: tuple[tuple[Value, int], ...]
    example: State | None = None


class Linearity(Recomputed):
    """A plan for each distinct part of a mean that has been multiplied out."""

    plans: tuple[ProposedPlan, ...]


class ScannedTally(Recomputed):
    """Go through the compiled states that matter. The example is one that meets the conditions; it
    has the extreme value, or shows the event, wherever there is such a state. `ascending` is as
    in `Refuted`.

    The variables are taken in this `order`, which an engine makes unlike its own. `states` is how
    many the engine found, and the kernel must find as many.
    """

    example: State
    ascending: bool = False
    order: tuple[str, ...] = ()
    states: int | None = None


class MergedScan(Recomputed):
    """As `ScannedTally`, but pasts with the same future go on as one."""

    example: State


class Aggregation(Recomputed):
    """The question reads its arrays only through totals, extremes and distinct values."""


CompiledEvidence: TypeAlias = (
    BestState | AllSolutions | CountTables | SweptTally | Linearity | ScannedTally | MergedScan
)
Evidence: TypeAlias = Enumeration | Witness | Aggregation | CompiledEvidence
