"""States packed into integers, and terms turned into Python functions of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import filterfalse
from operator import not_

from verifier.bits import bit_set, union
from verifier.compile import thresholds
from verifier.compile.game.conditions import open_conjuncts
from verifier.compile.source import Generated, Source
from verifier.compile.terms import Condition, Scalar, Term, base_of, cone
from verifier.language.values import Value


class BitFields:
    """Gives each variable a field of bits, from bit `offset` upwards."""

    def __init__(self, variables: Iterable[Term], offset: int) -> None:
        self.mask: dict[Term, int] = {}
        self.code: dict[Term, dict[Value, int]] = {}
        self.value: dict[Term, dict[int, Value]] = {}
        for variable in variables:
            values = variable.values or ()
            if len(values) <= thresholds.ONE_HOT_LIMIT:
                width, codes = len(values), [1 << (offset + i) for i in range(len(values))]
            else:
                width, codes = len(values).bit_length(), [i << offset for i in range(len(values))]
            self.code[variable] = dict(zip(values, codes))
            self.value[variable] = dict(zip(codes, values))
            self.mask[variable] = ((1 << width) - 1) << offset
            offset += width

    def pack(self, assignment: Mapping[Term, Value]) -> int:
        return sum(self.code[variable][value] for variable, value in assignment.items())

    def unpack(self, packed: int, slot: Scalar) -> Value:
        return self.value[slot][packed & self.mask[slot]] if isinstance(slot, Term) else slot

    def forbidden(self, condition: Term) -> int:
        """The bits of which any one makes the condition false, if it is that simple; else 0."""
        variable = base_of(condition)
        is_one_hot = 0 < len(self.code.get(variable, ())) <= thresholds.ONE_HOT_LIMIT
        if not (condition.boolean and is_one_hot):
            return 0
        codes = self.code[variable]
        return sum(codes[value] for value in filterfalse(_test(condition), codes))

    def function(self, root: Scalar) -> Generated:
        source = _Source(self, [root])
        code = source.returning(source.of(root))
        return (
            code
            if len(source.lines) < thresholds.WORTH_REMEMBERING
            else _remembered(code, source.reads)
        )

    def selection(self, conditions: Mapping[int, Condition]) -> Generated:
        """Sets bit i if condition i holds. One look-up serves all the tests of one term."""
        needs: dict[Term, int] = defaultdict(int)
        for i, condition in conditions.items():
            for conjunct in open_conjuncts(condition):
                needs[conjunct] |= 1 << i
        failing: dict[Term, dict[Value, int]] = {}
        for conjunct, needing in needs.items():
            base = base_of(conjunct)
            table = failing.setdefault(base, dict.fromkeys(base.values or (), 0))
            for value in filterfalse(_test(conjunct), table):
                table[value] |= needing
        source = _Source(self, failing)
        source.lines += ["out = 0", *(f"out |= {source.look_up(*x)}" for x in failing.items())]
        return source.returning(f"out ^ {bit_set(conditions):#x}")

    def update(self, changes: Mapping[Term, Scalar], toggle: int) -> Generated:
        """The packed state after the changes, with the bits of `toggle` flipped."""
        source = _Source(self, changes.values())
        kept = ~sum(self.mask[slot] for slot in changes)
        fixed, computed = 0, []
        for slot, new in changes.items():
            if isinstance(new, Term):
                computed.append(source.look_up(new, self.code[slot]) + ",")
            else:
                fixed += self.code[slot].get(new, 0)  # outside its domain, the move fails
        result = f"key & {kept:#x} ^ {fixed | toggle:#x}"
        return source.returning(f"{result} | sum(({' '.join(computed)}))" if computed else result)


class _Source(Source):
    """Straight-line code for some terms of a packed state. `reads` has the bits that it uses.

    Variables, negations and tests of one field get no line, but are written where they are used.
    """

    def __init__(self, layout: BitFields, roots: Iterable[Scalar]) -> None:
        super().__init__()
        self.layout, self.reads = layout, 0
        for term in cone(roots):
            if term.args and term.op != "not" and not layout.forbidden(term):
                self.work_out(term)

    def of(self, x: Scalar) -> str:
        if not isinstance(x, Term):
            return super().of(x)
        if forbidden := self.layout.forbidden(x):
            allowed = self.layout.mask[base_of(x)] - forbidden
            if allowed.bit_count() < forbidden.bit_count():
                return f"({self._masked(allowed)} != 0)"
            return f"({self._masked(forbidden)} == 0)"
        if x.op == "var":
            return f"{self.constant(self.layout.value[x])}[{self._masked(self.layout.mask[x])}]"
        return f"({self.formula(x)})" if x.op == "not" else super().of(x)

    def look_up(self, term: Term, table: Mapping[Value, object]) -> str:
        if term.op != "var":
            return f"{self.constant(table)}[{self.of(term)}]"
        by_code = {code: table[x] for x, code in self.layout.code[term].items() if x in table}
        return f"{self.constant(by_code)}[{self._masked(self.layout.mask[term])}]"

    def _masked(self, bits: int) -> str:
        self.reads |= bits
        return f"key & {bits:#x}"

    def formula(self, term: Term) -> str:
        """One mask does all the simple tests of an `and`."""
        if term.op != "and":
            return super().formula(term)
        masks = {part: self.layout.forbidden(part) for part in term.args}
        tests = [self.of(part) for part, mask in masks.items() if not mask]
        if forbidden := union(masks.values()):
            tests.insert(0, f"{self._masked(forbidden)} == 0")
        return " and ".join(tests)


def _test(condition: Term) -> Callable[[Value], object]:
    """A condition as a function of the value of its base."""
    if condition.op == "map":
        return condition.table.get
    return not_ if condition.op == "not" else bool


def _remembered(code: Generated, reads: int) -> Generated:
    known: dict[int, Value] = {}

    def run(packed: int) -> Value:
        key = packed & reads
        if key not in known:
            known[key] = code(packed)
        return known[key]

    return run
