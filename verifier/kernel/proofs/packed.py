"""Evidence about packed graphs. A column has an entry for each node, in the order of their keys."""

from __future__ import annotations

from verifier.kernel.proofs import Compiled, Recomputed


class Column(Compiled):
    """Signed integers of `width` bytes: the lowest byte of each, then the next of each, and so on.
    Like bytes lie together, which compresses well."""

    width: int
    planes: bytes


class Columns(Compiled):
    """A bound is its numerator over its denominator, over `scale`. The denominator 0 makes it -inf,
    and without that column all are 1."""

    numerators: Column
    ranks: Column
    scale: int = 1
    denominators: Column | None = None


class Tabled(Compiled):
    """A bound from each side. Where the values are exact, one table serves as both."""

    lower: Columns
    upper: Columns | None = None


class Distances(Compiled):
    """The kernel makes the tables from each node's distance from the start."""


class Induction(Compiled):
    """Play has no loop, and the kernel makes the tables: exactly, or to so many binary places."""

    bits: int | None = None


TableSource = Tabled | Distances | Induction


class PackedValuations(Compiled):
    """One for each graph that a question comes down to, in the order in which it meets them."""

    graphs: tuple[Tabled | Distances | Induction, ...]


class PackedExploration(Recomputed):
    """The kernel goes through all that play can reach."""


Evidence = PackedValuations | PackedExploration
