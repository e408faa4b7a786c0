"""States packed into integers, and terms turned into Python functions of them.

The generated source holds only numbers and names made up here. The puzzle's own values are
reached through the function's globals.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from verifier.compile.game.conditions import conjuncts
from verifier.compile.terms import Condition, Scalar, Term, base_of, cone
from verifier.language.values import Value

_ONE_HOT = 16  # up to so many values get a bit each, which makes any test on them one mask
_WORTH_REMEMBERING = 12  # lines of code

Code = Callable[[int], Any]


class Layout:
    """Gives each variable a field of bits, from bit `offset` upwards."""

    def __init__(self, variables: Iterable[Term], offset: int) -> None:
        self.mask: dict[Term, int] = {}
        self.code: dict[Term, dict[Value, int]] = {}
        self.value: dict[Term, dict[int, Value]] = {}
        for variable in variables:
            values = variable.values or ()
            one_hot = len(values) <= _ONE_HOT
            width = len(values) if one_hot else len(values).bit_length()
            codes = [(1 << i if one_hot else i) << offset for i in range(len(values))]
            self.code[variable] = dict(zip(values, codes))
            self.value[variable] = dict(zip(codes, values))
            self.mask[variable] = (1 << width) - 1 << offset
            offset += width

    def pack(self, assignment: Mapping[Term, Value]) -> int:
        return sum(self.code[variable][value] for variable, value in assignment.items())

    def unpack(self, packed: int, slot: Scalar) -> Value:
        return self.value[slot][packed & self.mask[slot]] if isinstance(slot, Term) else slot

    def forbidden(self, condition: Term) -> int:
        """The bits of which any one makes the condition false, if it is that simple; else 0."""
        variable = base_of(condition)
        if not condition.boolean or not 0 < len(self.code.get(variable, ())) <= _ONE_HOT:
            return 0
        codes = self.code[variable].items()
        return sum(c for x, c in codes if not (x if condition is variable else condition.on([x])))

    def guard(self, condition: Condition) -> tuple[int, list[Term]]:
        """A condition as bits that must be clear, and the conjuncts that remain."""
        bits, rest = 0, []
        for part in conjuncts(condition):
            if forbidden := self.forbidden(part):
                bits |= forbidden
            else:
                rest.append(part)
        return bits, rest

    def function(self, root: Scalar) -> Code:
        source = _Source(self, [root])
        code = source.returning(source.of(root))
        return code if len(source.lines) < _WORTH_REMEMBERING else _remembered(code, source.reads)

    def update(self, changes: Mapping[Term, Scalar], toggle: int) -> Code:
        """The packed state after the changes, with the bits of `toggle` flipped."""
        source = _Source(self, changes.values())
        kept = ~sum(self.mask[slot] for slot in changes)
        fixed, computed = 0, []
        for slot, new in changes.items():
            if isinstance(new, Term):
                computed.append(f"{source.constant(self.code[slot])}[{source.of(new)}],")
            else:
                fixed += self.code[slot].get(new, 0)  # outside its domain, the move fails
        result = f"p & {kept:#x} ^ {fixed | toggle:#x}"
        return source.returning(f"{result} | sum(({' '.join(computed)}))" if computed else result)


class _Source:
    """Straight-line code for some terms of the packed state `p`. `reads` has the bits it uses."""

    def __init__(self, layout: Layout, roots: Iterable[Scalar]) -> None:
        self.layout, self.reads = layout, 0
        self.globals: dict[str, Any] = {}
        self.lines = [
            f"t{term.index} = {self._operation(term)}"
            for term in cone(roots)
            if term.args and not layout.forbidden(term)
        ]

    def returning(self, result: str) -> Code:
        exec("\n ".join(["def run(p):", *self.lines, f"return {result}"]), self.globals)
        run: Code = self.globals["run"]
        return run

    def constant(self, value: object) -> str:
        name = f"k{len(self.globals)}"
        self.globals[name] = value
        return name

    def of(self, x: Scalar) -> str:
        if not isinstance(x, Term) or x.op == "const":
            return self.constant(x.data if isinstance(x, Term) else x)
        if forbidden := self.layout.forbidden(x):
            allowed = self.layout.mask[base_of(x)] - forbidden
            if allowed.bit_count() < forbidden.bit_count():
                return f"({self._masked(allowed)} != 0)"
            return f"({self._masked(forbidden)} == 0)"
        if x.op == "var":
            return f"{self.constant(self.layout.value[x])}[{self._masked(self.layout.mask[x])}]"
        return f"t{x.index}"

    def _masked(self, bits: int) -> str:
        self.reads |= bits
        return f"p & {bits:#x}"

    def _operation(self, term: Term) -> str:
        parts = [self.of(part) for part in term.args]
        match term.op:
            case "not":
                return f"not {parts[0]}"
            case "and":
                return " and ".join(parts)
            case "ite":
                return f"{parts[1]} if {parts[0]} else {parts[2]}"
            case "map":
                return f"{self.constant(term.table)}[{parts[0]}]"
            case "sum":
                offset, weights = term.data
                products = " ".join(f"{w:#x} * {part}," for w, part in zip(weights, parts))
                return f"sum(({products}), {offset:#x})"
        return f"{self.constant(term.on)}(({', '.join(parts)},))"


def _remembered(code: Code, reads: int) -> Code:
    known: dict[int, Value] = {}

    def run(packed: int) -> Value:
        key = packed & reads
        if key not in known:
            known[key] = code(packed)
        return known[key]

    return run
