"""Terms as routines. `terms.evaluate` is the slow twin.

the term is            a routine holds
a word                 its value, which its bounds show to fit
listed, and no word    its place among its `values`
anything else          the value itself, so the routine can run only in CPython

An operation has a formula only where the bounds show that nothing overflows. Otherwise it is a
table of its cases, if those are few, and failing that a call of Python. The source holds only
integers and names made up here, so no text of a puzzle's is ever part of it.
"""

from __future__ import annotations

import itertools
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from types import MethodType
from typing import Any, TypeAlias

from verifier.compile import thresholds
from verifier.compile.lifted.total import operation_of
from verifier.compile.machine import primes
from verifier.compile.machine.parts import Part, Routine, routine, words
from verifier.compile.terms import (
    ARITHMETIC,
    Scalar,
    Term,
    bounds_of,
    cases_of,
    count_of,
    every_value,
    integer_bounds,
)
from verifier.language.values import Value

WORD_BITS = 62
_LONG_CHAIN = 40  # operands; Python cannot compile a chain of thousands
_SYMBOLS = {function: "^" if op == "xor" else op for op, function in ARITHMETIC.items()}
_NUMBER = re.compile(r"(?<![\w])-?\d+")


def magnitude(x: Scalar) -> int:
    low, high = integer_bounds(x)
    return max(-low, high)


def is_word(x: Scalar) -> bool:
    return bounds_of(x) is not None and magnitude(x) < 2**WORD_BITS


def decoded(term: Term, held: Any) -> Value:
    """From what a routine holds for the term, to its value."""
    return held if is_word(term) or not term.values else term.values[held]


def _encoder(term: Term) -> Callable[[Value], Any]:
    """The inverse of `decoded`."""
    if is_word(term):
        return int
    if not term.values:
        return lambda value: value
    return dict(zip(term.values, itertools.count())).__getitem__


class Code:
    """Gathers generated functions and the numbers in their tables. A part then `adopts` them."""

    def __init__(self) -> None:
        self.table, self.lines, self.is_portable = words([0]), 0, True
        self._rows: dict[tuple[int, ...], int] = {}
        self._globals: dict[str, Any] = {}

    def row(self, numbers: Iterable[int]) -> int:
        """The place in the table from which it has these."""
        if (listed := tuple(numbers)) not in self._rows:
            self._rows[listed] = len(self.table)
            self.table.extend(listed)
        return self._rows[listed]

    def foreign(self, value: object) -> str:
        """The name of a Python object."""
        name, self.is_portable = f"k{len(self._globals)}", False
        self._globals[name] = value
        return name

    def function(self, parameters: str, lines: Sequence[str]) -> Routine:
        self.lines += len(lines)
        source = "\n ".join([f"def generated(self, {parameters}):", "table = self.table", *lines])
        exec(source, self._globals)
        function: Routine = self._globals["generated"]
        return routine(function, source) if self.is_portable else function

    def shared(
        self, parameters: str, bodies: Iterable[Sequence[str]]
    ) -> tuple[list[Routine], list[tuple[int, int]]]:
        """Bodies that differ only in their numbers become one function, which reads those from
        the table at a last parameter. For each body: the number of its function, and that place."""
        texts = ["\n".join(lines) for lines in bodies]
        alike: dict[str, list[int]] = {}
        for number, text in enumerate(texts):
            alike.setdefault(_NUMBER.sub("{}", text), []).append(number)
        functions: list[Routine] = []
        calls = [(0, 0)] * len(texts)
        for pattern, group in alike.items():
            columns = list(zip(*(_NUMBER.findall(texts[number]) for number in group)))
            varying = list(dict.fromkeys(column for column in columns if len(set(column)) > 1))
            reads = {column: f"table[row + {i}]" for i, column in enumerate(varying)}
            for i, number in enumerate(group):
                calls[number] = len(functions), self.row(int(column[i]) for column in varying)
            text = pattern.format(*(reads.get(column, column[0]) for column in columns))
            functions.append(self.function(f"{parameters}, row", text.split("\n")))
        return functions, calls


class Generated(Part):
    """A part with generated routines, and its own copy of their table."""

    def adopt(self, code: Code, *groups: Iterable[Routine]) -> list[tuple[Routine, ...]]:
        self.table, self.lines, self.primes = code.table[:], code.lines, primes.Primes()
        return [tuple(MethodType(function, self) for function in group) for group in groups]

    @routine
    def place_of(self, value: int, start: int, length: int) -> int:
        """In a row of the table that ascends, and has the value."""
        place = 0
        while length > 1:
            half = length >> 1
            if self.table[start + place + half] <= value:
                place += half
            length -= half
        return place


class Source:
    """The `lines` of one routine. `places` has code for the place of each variable's value among
    all its values, and `known` for each term that has been worked out."""

    def __init__(self, code: Code, places: Mapping[Term, str]) -> None:
        self.code, self.places = code, places
        self.lines: list[str] = []
        self.known: dict[Term, str] = {}
        self.indent = ""

    def add(self, line: str) -> None:
        self.lines.append(self.indent + line)

    def named(self, formula: str) -> str:
        if formula.isidentifier() or _NUMBER.fullmatch(formula):
            return formula
        self.add(f"{(name := f't{len(self.lines)}')} = {formula}")
        return name

    def of(self, x: Scalar) -> str:
        """What is held for a term or an integer. It needs no brackets as an operand."""
        if not isinstance(x, Term):
            return str(int(x))
        pending = [x]
        while pending:
            if (term := pending.pop()) in self.known:
                continue
            if missing := [a for a in self.inputs(term) if a.args and a not in self.known]:
                pending += [term, *reversed(missing)]
            else:
                self.known[term] = self.worked_out(term)
        return self.known[x]

    def inputs(self, term: Term) -> Sequence[Term]:
        """The arguments that its formula reads."""
        return term.args

    def worked_out(self, term: Term) -> str:
        formula = _FORMULAS[term.op](self, term) or self._by_cases(term)
        return f"({formula})" if term.op == "not" else self.named(formula)

    def chain(self, symbol: str, operands: Sequence[str]) -> str:
        while len(operands) > _LONG_CHAIN:
            first = self.named(self.chain(symbol, operands[:_LONG_CHAIN]))
            operands = [first, *operands[_LONG_CHAIN:]]
        return f" {symbol} ".join(operands)

    def look_up(self, term: Term, results: Sequence[int]) -> str:
        """A formula for a word, given one for each of `every_value` of the term."""
        if term in self.places or not is_word(term):
            index = self.places[term] if term in self.places else self.of(term)
            return self._indexed(index, dict(enumerate(results)))
        table = dict(zip(map(int, every_value(term)), results))
        low, high = integer_bounds(term)
        if high - low < thresholds.SPARSE_TABLE * (len(table) + thresholds.SPARSE_TABLE):
            return self._indexed(self.of(term), table)
        ascending = sorted(table)
        place = f"self.place_of({self.of(term)}, {self.code.row(ascending)}, {len(table)})"
        return self._indexed(self.named(place), dict(enumerate(map(table.__getitem__, ascending))))

    def look_up_cases(self, terms: Sequence[Term], results: Sequence[int]) -> str:
        """The same, given one for each combination of their values, the last changing fastest."""
        varying = [x for x in terms if count_of(x) > 1]
        if len(varying) == 1:
            return self.look_up(varying[0], results)
        index = "0"
        for x in varying:
            place = self.named(self.look_up(x, range(count := int(count_of(x)))))
            index = place if index == "0" else self.named(f"{index} * {count} + {place}")
        return self._indexed(index, dict(enumerate(results)))

    def place_among(self, term: Term, places: Mapping[Value, int]) -> str:
        """What is held for the place of a term's value, which is 0 where it has none."""
        if term.values or (is_word(term) and count_of(term) <= thresholds.TABLE_LIMIT):
            return self.named(self.look_up(term, [places.get(x, 0) for x in every_value(term)]))
        low = next(iter(places))
        if is_word(term) and is_word(low) and [*places] == [*range(low, low + len(places))]:
            place = self.named(_plus(self.of(term), -low))
            return self.named(f"{place} if 0 <= {place} < {len(places)} else 0")
        return self.named(f"{self.code.foreign(places.get)}({self.of(term)}, 0)")

    def _indexed(self, index: str, table: Mapping[int, int]) -> str:
        """A test or a line is quicker than a table, where one of them fits."""
        low, high, results = min(table), max(table), set(table.values())
        if len(results) == 1:
            return str(int(table[low]))
        if line := _line(index, table):
            return line
        if results == {0, 1}:
            for result, test in ((1, "=="), (0, "!=")):
                if len(run := [key for key in table if table[key] == result]) == 1:
                    return f"{index} {test} {run[0]}"
            if high - low < WORD_BITS:
                bits = sum(1 << key - low for key in table if table[key])
                return f"{bits} >> {_plus(index, -low)} & 1"
        start = self.code.row(int(table.get(key, 0)) for key in range(low, high + 1))
        return f"table[{_plus(index, start - low)}]"

    def _by_cases(self, term: Term) -> str:
        encode, is_held = _encoder(term), is_word(term) or term.values
        cases = cases_of(term.args, thresholds.TABLE_LIMIT) if is_held else None
        if cases is None or not all(is_word(x) or x.values for x in term.args):
            call = self.code.foreign(partial(_in_python, term, encode))
            return f"{call}({', '.join(map(self.of, term.args))})"
        return self.look_up_cases(term.args, [encode(term.on(case)) for case in cases])


def is_portable(term: Term) -> bool:
    """Whether machine code can work it out from its arguments."""
    if not all(x.values or is_word(x) for x in (term, *term.args)):
        return False
    if term.op in ("var", "const", "not", "and", "map"):
        return True
    if cases_of(term.args, thresholds.TABLE_LIMIT):
        return True
    trial = Source(Code(), {})
    trial.known = dict.fromkeys(term.args, "x")
    return bool(_FORMULAS[term.op](trial, term))


def _in_python(term: Term, encode: Callable[[Value], Any], *held: Any) -> Any:
    return encode(term.on(list(map(decoded, term.args, held))))


def _plus(operand: str, offset: int) -> str:
    return f"{operand} + {offset}" if offset else operand


def _line(index: str, table: Mapping[int, int]) -> str:
    (x, y), (other_x, other_y) = itertools.islice(table.items(), 2)
    slope = (other_y - y) // (other_x - x)
    offset = y - slope * x
    fits = max(abs(offset), abs(slope) * max(map(abs, table))) < 2**WORD_BITS
    if not (fits and all(result == slope * key + offset for key, result in table.items())):
        return ""
    return _plus(index if slope == 1 else f"{slope} * {index}", offset)


# Each gives a formula for what is held for the term, or else "".

_Formula: TypeAlias = Callable[[Source, Term], str]


def _on_words(formula: _Formula) -> _Formula:
    def guarded(source: Source, term: Term) -> str:
        return formula(source, term) if all(map(is_word, (term, *term.args))) else ""

    return guarded


def _constant(source: Source, term: Term) -> str:
    return str(_encoder(term)(term.data))


def _variable(source: Source, term: Term) -> str:
    if not term.values:
        place, (low, _) = source.places[term], integer_bounds(term)
        return _plus(place, low) if is_word(term) else f"{source.code.foreign(low)} + {place}"
    return source.look_up(term, term.values) if is_word(term) else source.places[term]


def _sum(source: Source, term: Term) -> str:
    offset, weights = term.data
    if abs(offset) + sum(abs(c) * magnitude(x) for c, x in zip(weights, term.args)) >= 2**63:
        return ""
    parts = [x if c == 1 else f"{c:d} * {x}" for c, x in zip(weights, map(source.of, term.args))]
    return _plus(source.chain("+", parts), offset)


def _extreme(source: Source, term: Term) -> str:
    result, *rest = map(source.of, term.args)
    for operand in rest:
        better = "<" if term.op == "min" else ">"
        result = source.named(f"{operand} if {operand} {better} {result} else {result}")
    return result


def _held_as(source: Source, x: Term, like: Callable[[Value], int]) -> str:
    return source.named(source.look_up(x, list(map(like, x.values or ()))))


def _choice(source: Source, term: Term) -> str:
    test, *branches = term.args
    if all(map(is_word, (term, *branches))):
        then, otherwise = map(source.of, branches)
    elif term.values and all(x.values for x in branches):
        then, otherwise = (_held_as(source, x, _encoder(term)) for x in branches)
    else:
        return ""
    return f"{then} if {source.of(test)} else {otherwise}"


def _map(source: Source, term: Term) -> str:
    if not (is_word(term) or term.values):
        return ""
    return source.look_up(term.args[0], list(map(_encoder(term), term.data)))


def _between(source: Source, term: Term) -> str:
    (low, high), (least, most) = term.data, integer_bounds(term.args[0])
    x, low, high = source.of(term.args[0]), int(max(low, least)), int(min(high, most))
    if low > high:
        return "0"
    if low == high:
        return f"{x} == {low}"
    return f"({x} >= {low}) & ({x} <= {high})"


def _equality(source: Source, term: Term) -> str:
    left, right = term.args
    if is_word(left) and is_word(right):
        return f"{source.of(left)} == {source.of(right)}"
    if is_word(left) or not (left.values and right.values):
        return ""
    places = dict(zip(left.values, itertools.count()))
    return f"{source.of(left)} == {_held_as(source, right, lambda x: places.get(x, -1))}"


@_on_words
def _arithmetic(source: Source, term: Term) -> str:
    symbol, (a, b) = _SYMBOLS[term.data], term.args
    if symbol in ("//", "%") and (integer_bounds(a)[0] < 0 or integer_bounds(b)[0] <= 0):
        return ""
    return f"{source.of(a)} {symbol} {source.of(b)}"


def _application(source: Source, term: Term) -> str:
    if term.data is operator.eq:
        return _equality(source, term)
    if operation_of(term) == "is_prime" and is_word(x := term.args[0]):
        return f"self.primes.has({source.of(x)})" if magnitude(x) < primes.LIMIT else ""
    return _arithmetic(source, term) if term.data in ARITHMETIC.values() else ""


_FORMULAS: dict[str, _Formula] = {
    "const": _constant,
    "var": _variable,
    "not": lambda source, term: f"{source.of(term.args[0])} ^ 1",
    "and": lambda source, term: source.chain("&", list(map(source.of, term.args))),
    "sum": _on_words(_sum),
    "min": _on_words(_extreme),
    "max": _on_words(_extreme),
    "ite": _choice,
    "map": _map,
    "between": _on_words(_between),
    "eq": _equality,
    **dict.fromkeys(ARITHMETIC, _arithmetic),
    "apply": _application,
}
