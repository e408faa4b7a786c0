"""Checks symmetries, and writes the clauses that break them (Crawford et al., 1996).

Spell a solution as the truth of each atom in turn, and order these words as a dictionary does. A
symmetry turns the word of one solution into that of another. So the greatest word of an orbit is at
least its image under every symmetry, and clauses that ask just this leave a model in each orbit.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verifier.compile import thresholds
from verifier.compile.cnf import TRUE
from verifier.compile.constraints.encoder import Encoder
from verifier.compile.constraints.problem import Problem
from verifier.compile.constraints.structure import Structure
from verifier.kernel.evidence import require
from verifier.kernel.proofs.constraints import Symmetry
from verifier.language.values import Value

VariableValues = tuple[Value, ...]  # the values of a problem's variables


class Symmetries:
    """Making one checks them."""

    def __init__(
        self, problem: Problem, symmetries: Sequence[Symmetry], structure: Structure | None = None
    ) -> None:
        self._variables, self._structure = (
            problem.variables,
            structure or Structure(problem.variables, problem.constraints),
        )
        self._permutations: list[list[int]] = []
        for moved in map(dict, symmetries):
            images = [moved.get(atom, atom) for atom in range(len(self._structure.atoms))]
            require(self._structure.is_symmetry(images), "this is not a symmetry")
            self._permutations.append(images)

    def images(self, row: VariableValues) -> Iterator[VariableValues]:
        """The solution that each symmetry makes of this one. Wide variables stay as they are."""
        atoms, numbers = self._structure.atoms, self._structure.numbers
        solution = dict(zip(self._variables, row))
        true = [numbers[x, value] for x, value in solution.items() if x.values]
        for images in self._permutations:
            yield tuple((solution | dict(atoms[images[atom]] for atom in true)).values())

    def add_breaking_clauses(self, encoder: Encoder) -> None:
        cnf = encoder.cnf
        for images in self._permutations:
            tied = TRUE  # must hold where the word and its image agree so far
            for mine, theirs in self._places(encoder, images):
                cnf.add(-tied, mine, -theirs)
                still_tied = cnf.fresh()
                cnf.add(-tied, mine, still_tied)
                cnf.add(-tied, -theirs, still_tied)
                tied = still_tied

    def _places(self, encoder: Encoder, images: list[int]) -> Iterator[tuple[int, int]]:
        """The first pairs of literals to compare, less those that an earlier tie makes equal."""
        atoms = self._structure.atoms
        compared: set[frozenset[int]] = set()
        moved = [atom for atom, image in enumerate(images) if atom != image]
        for atom in moved[: thresholds.BREAKING_LENGTH]:
            mine, theirs = (encoder.views.equals(*atoms[x]) for x in (atom, images[atom]))
            if frozenset((mine, theirs)) not in compared:
                compared |= {frozenset((mine, theirs)), frozenset((-mine, -theirs))}
                yield mine, theirs
