"""Finds the keys of play that is narrow and scattered, one key at a time, in generated Python.

No verdict rests on it. It only says which keys are worth tabulating, and a walk of that table
notices any that is missing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from verifier.compile.packed.blocks import Leap
from verifier.compile.packed.layout import Layout
from verifier.compile.terms import Scalar, Term, cone
from verifier.language.values import Value

_OPERATORS = {"*": "*", "//": "//", "%": "%", "xor": "^", "&": "&", "|": "|", "eq": "=="}
_LONG_SUM = 50  # parts; Python cannot compile a chain of thousands


class SparseSearch:
    """Goes breadth first from some keys. `keys` are those found so far."""

    def __init__(self, layout: Layout, leaps: Sequence[Leap], starts: Iterable[int]) -> None:
        source = _Source()
        self._children, self.steps = source.function(layout, leaps), len(source.lines)
        self.keys = list(dict.fromkeys(starts))
        self._seen, self._expanded = set(self.keys), 0

    @property
    def waiting(self) -> int:
        return len(self.keys) - self._expanded

    def advance(self, count: int) -> None:
        """Expands so many more keys, if there are."""
        keys, seen, end = self.keys, self._seen, self._expanded + count
        while self._expanded < min(end, len(keys)):
            for child in self._children(keys[self._expanded]):
                if child not in seen:
                    seen.add(child)
                    keys.append(child)
            self._expanded += 1


class _Source:
    """Only integers are written out, so no text of a puzzle's is ever part of the code."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names: dict[str, Value] = {}

    def function(self, layout: Layout, leaps: Sequence[Leap]) -> Callable[[int], list[int]]:
        self.lines += ["def children(key):", " found, rest = [], key"]
        for variable, values in zip(layout.variables, layout.values):
            self.lines.append(f" rest, digit = divmod(rest, {len(values)})")
            self.lines.append(f" {self._name(variable)} = {self._name(values)}[digit]")
        known = self._work_out([leap.legal for leap in leaps], set(), " ")
        for leap in leaps:
            row = self._name(leap.row) if isinstance(leap.row, Term) else "_"
            self.lines.append(f" if {self._name(leap.legal)}:")
            self.lines.append(f"  for {row} in range({leap.rows}):")
            self._work_out([leap.possible, leap.shift], known, "   ")
            self.lines.append(f"   if {self._name(leap.possible)}:")
            self.lines.append(f"    found.append(key + {self._name(leap.shift)})")
        self.lines.append(" return found")
        exec("\n".join(self.lines), self._names)
        children: Callable[[int], list[int]] = self._names["children"]
        return children

    def _work_out(self, roots: Sequence[Scalar], known: set[Term], indent: str) -> set[Term]:
        terms = [term for term in cone(roots, known) if term.op != "var" and term not in known]
        self.lines += [f"{indent}{self._name(term)} = {self._formula(term)}" for term in terms]
        return set(terms)

    def _name(self, x: Scalar) -> str:
        if isinstance(x, Term):
            return f"t{x.index}"
        name = f"c{len(self._names)}"
        self._names[name] = x
        return name

    def _formula(self, term: Term) -> str:
        args = list(map(self._name, term.args))
        match term.op:
            case "const":
                return self._name(term.data)
            case "not":
                return f"not {args[0]}"
            case "and":
                return " and ".join(args)
            case "min" | "max":
                return f"{term.op}({', '.join(args)})"
            case "ite":
                return f"{args[1]} if {args[0]} else {args[2]}"
            case "map":
                return f"{self._name(term.table)}[{args[0]}]"
            case "between":
                return f"{term.data[0]} <= {args[0]} <= {term.data[1]}"
            case "sum":
                offset, coefficients = term.data
                parts = [x if c == 1 else f"{c} * {x}" for c, x in zip(coefficients, args)]
                if len(parts) > _LONG_SUM:
                    return f"sum([{', '.join(parts)}], {offset})"
                return " + ".join([*parts, str(offset)])
            case op if op in _OPERATORS:
                return f"{args[0]} {_OPERATORS[op]} {args[1]}"
        return f"{self._name(term.data)}({', '.join(args)})"
