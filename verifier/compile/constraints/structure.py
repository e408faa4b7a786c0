"""Constraints as a graph in which a symmetry can be checked, and searched for.

An *atom* says that a listed variable has one of its values. Every other vertex is a *relation*: a
label and a set of earlier vertices, which together fix its value in every state. Relations that are
alike are one. So if renaming the atoms takes each relation to a relation, then it takes variables
to variables and constraints to constraints, and therefore solutions to solutions.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from verifier.compile import thresholds
from verifier.compile.constraints.local import TermTables
from verifier.compile.terms import BITWISE, Scalar, Term
from verifier.language.values import Value, order

Relation = tuple[Hashable, frozenset[int]]
_COMMUTATIVE = ("and", "min", "max", "eq", "*", *BITWISE)


class Structure:
    """Vertices are numbered from 0: first the `atoms`, and then the `relations`."""

    def __init__(
        self, variables: Sequence[Term], constraints: Sequence[Scalar], named: Sequence[Scalar] = ()
    ) -> None:
        """The `named` terms get vertices too, to which a caller may add relations of its own."""
        self.atoms = [(x, value) for x in variables for value in x.values or ()]
        self.numbers = {atom: number for number, atom in enumerate(self.atoms)}
        self.relations: dict[Relation, int] = {}
        self._tables = TermTables([*constraints, *named])
        self._vertices: dict[Term, int] = {}
        for x in variables:
            self._vertex("variable", (self.numbers[x, value] for value in x.values or ()))
        required, terms = (
            [x for x in some if isinstance(x, Term)] for some in (constraints, named)
        )
        for term in self._needed(required, terms):
            self._vertices[term] = self._vertex(*self._relation(term))
        for constraint in required:
            label, parts = self._relation(constraint)
            self._vertex(("required", label), parts)

    def role(self, label: str, parts: Iterable[int]) -> int:
        """A relation that stands for no term, and so is taken only to another of its label."""
        return self._vertex(("role", label), parts)

    def vertex_of(self, x: Scalar) -> int:
        """For a plain value, or a term that was named."""
        return self._vertices[x] if isinstance(x, Term) else self._vertex(("const", x), ())

    def is_symmetry(self, images: Sequence[int]) -> bool:
        """Whether taking each atom to its image takes each relation to a relation."""
        if sorted(images) != list(range(len(self.atoms))):
            return False
        renamed = list(images)
        for label, parts in self.relations:
            image = self.relations.get((label, frozenset([renamed[part] for part in parts])))
            if image is None:
                return False
            renamed.append(image)
        return True

    def _vertex(self, label: Hashable, parts: Iterable[int]) -> int:
        members = frozenset(parts)
        if label == "and" and len(members) == 1:
            return min(members)
        return self.relations.setdefault((label, members), len(self.atoms) + len(self.relations))

    def _needed(self, constraints: Sequence[Term], named: Sequence[Term]) -> list[Term]:
        """The named terms, and those that theirs or the constraints' relations rest on, arguments
        first."""
        found, pending = set(named), [*constraints, *named]
        while pending:
            new = [part for part in self._parts(pending.pop()) if part not in found]
            found.update(new)
            pending += new
        return sorted(found, key=lambda term: term.index)

    def _parts(self, term: Term) -> Sequence[Term]:
        if self._is_table(term):
            return ()
        return term.args[0].args if _is_clause(term) else term.args

    def _is_table(self, term: Term) -> bool:
        """A table shows what a term does to each value, so that values can be permuted too."""
        variables = self._tables.variables.get(term, ())
        if len(variables) != 2 or term.op == "and" or _is_clause(term):
            return len(variables) == 1
        rows = math.prod(len(x.values or ()) for x in variables)
        return (
            rows <= thresholds.TABLE_ROWS or (term.args[0] if term.op == "not" else term).op == "eq"
        )

    def _relation(self, term: Term) -> tuple[Hashable, list[int]]:
        if self._is_table(term):
            return self._table(term)
        if term.op == "var" and term.values:  # too many for a table, but its atoms still fix it
            named = (self._vertex(("is", v), [self.numbers[term, v]]) for v in term.values)
            return "value", list(named)
        parts = [self._vertices[part] for part in self._parts(term)]
        if _is_clause(term):
            return "not all", parts
        if term.op in _COMMUTATIVE:
            return term.op, parts
        if term.op == "sum":
            weights: Counter[int] = Counter()
            for weight, part in zip(term.data[1], parts):
                weights[part] += weight
            if set(weights.values()) == {1}:
                return ("sum", term.data[0]), parts
            scaled = [self._vertex(("times", weight), [part]) for part, weight in weights.items()]
            return ("sum", term.data[0]), scaled
        if term.op == "map":
            return ("map", term.args[0].values, term.data), parts
        if len(parts) > 1:
            parts = [self._vertex(("argument", place), [part]) for place, part in enumerate(parts)]
        return (term.op, term.index if term.op == "var" else term.data), parts

    def _table(self, term: Term) -> tuple[Hashable, list[int]]:
        """The rows in which it has another value than its usual one. No two hold at once."""
        column = self._tables.column(term)
        counts = Counter(column)
        usual = min(counts, key=lambda value: (-counts[value], order(value)))
        atoms = ([self.numbers[x, v] for v in x.values or ()] for x in self._tables.variables[term])
        rows: dict[Value, list[int]] = {}
        for row, value in zip(itertools.product(*atoms), column):
            if value != usual:
                rows.setdefault(value, []).append(self._vertex("and", row))
        if term.boolean and len(rows) == 1:
            (some,) = rows.values()
            return ("and" if len(some) == 1 else "any") if usual == 0 else "none", some
        return ("table", usual), [self._vertex(("is", value), some) for value, some in rows.items()]


def _is_clause(term: Term) -> bool:
    return term.op == "not" and term.args[0].op == "and"
