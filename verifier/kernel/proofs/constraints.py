"""Evidence that some constraints have no solution, or none but those that are named."""

from __future__ import annotations

from typing import TypeAlias

# A permutation of a problem's atoms, as each atom that it moves and the image of that atom.
# `verifier.compile.constraints.structure` numbers them.
Symmetry: TypeAlias = tuple[tuple[int, int], ...]
