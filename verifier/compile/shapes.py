"""A domain as finite variables: one for each item of an array or table, or member of a set."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from verifier.compile.decimals import Decimals
from verifier.compile.graph import TermGraph
from verifier.compile.lifted import Lifted
from verifier.compile.lifted.quotients import is_quotient
from verifier.compile.lifted.tables import make_table, parts_of
from verifier.compile.symbolic import Symbolic, dense_list, kind_of, make_set
from verifier.compile.terms import Condition, Scalar, Term, base_of, evaluate
from verifier.language import limits
from verifier.language.domains import Arrays, Listed, Permutations, Subsets, Tables, span_of
from verifier.language.errors import Unsupported
from verifier.language.values import Domain, Value, brief, items, show


class Shape:
    """`value` is the symbolic value. `slots` are its variables in order; a slot that can hold
    only one value is that value. The domain must not be empty."""

    slots: list[Scalar]
    value: Symbolic
    parts: Sequence[Shape] = ()
    has_free_parts = False  # whether a sweep may fill each of its parts on its own

    def __init__(self, graph: TermGraph, name: str, domain: Domain) -> None:
        self.graph, self.name, self.domain = graph, name, domain

    def encode(self, value: Value) -> list[Value]:
        """What the slots hold for a member of the domain."""
        raise NotImplementedError

    def decode(self, held: Iterator[Value]) -> Value:
        """The inverse of `encode`, taking as many values as there are slots."""
        raise NotImplementedError

    def store(self, on: Lifted, value: Symbolic) -> list[Scalar]:
        """`encode` for a symbolic value, which fails where that lies outside the domain."""
        return self.slots if value is self.value else self._stored(on, value)

    def _stored(self, on: Lifted, value: Symbolic) -> list[Scalar]:
        raise Unsupported(f"`{self.name}` cannot be given a new value")

    def assembled(self, slots: Iterator[Scalar]) -> Symbolic:
        """`decode` for terms."""
        raise Unsupported(f"`{self.name}` cannot be put together from its parts")

    def valid(self, slots: Sequence[Scalar] | None = None) -> Condition:
        """Whether the slots, its own by default, make a member of the domain."""
        slots = self.slots if slots is None else slots
        rest = iter(slots)
        parts = [part.valid([next(rest) for _ in part.slots]) for part in self.parts]
        return self.graph.all([*parts, self.constraint(slots)])

    def constraint(self, slots: Sequence[Scalar]) -> Condition:
        """What `valid` asks besides that each part is."""
        return True

    def fixed(self, total: Scalar) -> Scalar:
        """The one value that a sum has in every valid state, or else the term itself."""
        return total

    @property
    def fillings(self) -> int:
        """How many ways a sweep has to fill it. Those that `is_member` rules out are no states."""
        if self.has_free_parts:
            return math.prod(part.fillings for part in self.parts)
        return self.domain.size

    def is_member(self) -> Condition:
        """`valid`, given that the slots hold one of the `fillings`."""
        if self.fillings == self.domain.size:
            return True
        parts = [part.is_member() for part in self.parts]
        return self.graph.all([*parts, self.constraint(self.slots)])

    @property
    def variables(self) -> list[Term]:
        return [slot for slot in self.slots if isinstance(slot, Term)]

    @property
    def is_its_slot(self) -> bool:
        return len(self.slots) == 1 and self.value is self.slots[0]

    def _wrong_kind(self) -> Unsupported:
        return Unsupported(f"a new value of `{self.name}` may be of the wrong kind")

    def _alike_in_every_slot(self, total: Scalar) -> Scalar:
        """For a domain whose members all hold the same in their slots, in some order."""
        if not (isinstance(total, Term) and total.op == "sum"):
            return total
        if list(map(base_of, total.args)) != self.slots or len(set(total.data[1])) > 1:
            return total
        if len({(x.op, x.data if x.op == "map" else None) for x in total.args}) > 1:
            return total
        return evaluate([total], dict(zip(self.slots, self.encode(next(iter(self.domain))))))[0]


class ListedShape(Shape):
    """One variable, which suits any domain that can be listed."""

    def __init__(self, graph: TermGraph, name: str, domain: Domain) -> None:
        super().__init__(graph, name, domain)
        if domain.unweighted_size > limits.ITEMS:
            raise Unsupported(f"`{name}` has {brief(domain.size)} values, too many to list")
        # Terms do not tell True from 1, but a state is shown as the file wrote it.
        self._as_written = {value: value for value in domain.unweighted()}
        self.value = graph.variable(name, self._as_written)
        self.slots = [self.value]

    def encode(self, value: Value) -> list[Value]:
        return [value]

    def decode(self, held: Iterator[Value]) -> Value:
        return self._as_written[next(held)]

    def _stored(self, on: Lifted, value: Symbolic) -> list[Scalar]:
        on.require(on.holds("in", value, self.domain))
        return [on.pack(value)]

    def assembled(self, slots: Iterator[Scalar]) -> Symbolic:
        return next(slots)


class WideShape(Shape):
    """A long range. A variable has no gaps, so where the range has some it counts the steps."""

    def __init__(self, graph: TermGraph, name: str, domain: Domain, span: range) -> None:
        super().__init__(graph, name, domain)
        self._offset, self._step = (0, 1) if span.step == 1 else (span.start, span.step)
        self.slots = [graph.integer(name, *self.encode(span[0]), *self.encode(span[-1]))]
        self.value = self.assembled(iter(self.slots))

    def encode(self, value: Value) -> list[Value]:
        return [(value - self._offset) // self._step]

    def decode(self, held: Iterator[Value]) -> Value:
        return self._offset + self._step * next(held)

    def _stored(self, on: Lifted, value: Symbolic) -> list[Scalar]:
        on.require(on.holds("in", value, self.domain))
        if self._step == 1 and not is_quotient(value):
            return [on.pack(value)]
        return [on.apply("//", on.apply("-", value, self._offset), self._step)]

    def assembled(self, slots: Iterator[Scalar]) -> Symbolic:
        return self.graph.sum([(1, self._offset), (self._step, next(slots))])


class SetShape(Shape):
    """A flag for each possible member."""

    domain: Subsets

    def __init__(self, graph: TermGraph, name: str, domain: Subsets) -> None:
        super().__init__(graph, name, domain)
        self.slots = [graph.variable(f"{show(x)} in {name}", (False, True)) for x in domain.pool]
        self.value = self.assembled(iter(self.slots))

    def encode(self, value: Value) -> list[Value]:
        return [x in value for x in self.domain.pool]

    def decode(self, held: Iterator[Value]) -> Value:
        return frozenset([x for x in self.domain.pool if next(held)])

    def _stored(self, on: Lifted, value: Symbolic) -> list[Scalar]:
        if kind_of(value) != "set":
            raise self._wrong_kind()
        members = on.members(value)
        on.fail(self.graph.any(g for m, g in members.items() if m not in self.domain.members))
        slots = [members.get(x, False) for x in self.domain.pool]
        on.require(self.constraint(slots))
        return slots

    def assembled(self, slots: Iterator[Scalar]) -> Symbolic:
        return make_set([(member, next(slots)) for member in self.domain.pool])

    def constraint(self, slots: Sequence[Scalar]) -> Condition:
        if self.domain.length is None:
            return True
        return self.graph.equal(self.graph.sum((1, slot) for slot in slots), self.domain.length)

    def fixed(self, total: Scalar) -> Scalar:
        return total if self.domain.length is None else self._alike_in_every_slot(total)


class RowShape(Shape):
    """A list with a part for each item. A subclass may add a `constraint`, or other outsides."""

    has_free_parts = True

    def __init__(
        self, graph: TermGraph, name: str, domain: Domain, parts: Iterable[tuple[str, Domain]]
    ) -> None:
        super().__init__(graph, name, domain)
        self.parts = [shape_of(graph, *part) for part in parts]
        self.slots = [slot for part in self.parts for slot in part.slots]
        self.value = self._symbolic([part.value for part in self.parts])

    def _row(self, value: Value) -> Sequence[Value]:
        return items(value)

    def _member(self, row: list[Value]) -> Value:
        return tuple(row)

    def _symbolic(self, row: list[Symbolic]) -> Symbolic:
        return dense_list(row)

    def _symbolic_row(self, on: Lifted, value: Symbolic) -> Sequence[Symbolic]:
        if kind_of(value) != "list":
            raise self._wrong_kind()
        return [item for _, item in on.entries(on.apply("unpack", value, len(self.parts)))]

    def encode(self, value: Value) -> list[Value]:
        return [held for part, x in zip(self.parts, self._row(value)) for held in part.encode(x)]

    def decode(self, held: Iterator[Value]) -> Value:
        return self._member([part.decode(held) for part in self.parts])

    def _stored(self, on: Lifted, value: Symbolic) -> list[Scalar]:
        row = self._symbolic_row(on, value)
        slots = [slot for part, x in zip(self.parts, row) for slot in part.store(on, x)]
        on.require(self.constraint(slots))
        return slots

    def assembled(self, slots: Iterator[Scalar]) -> Symbolic:
        return self._symbolic([part.assembled(slots) for part in self.parts])


class ArrayShape(RowShape):
    def __init__(self, graph: TermGraph, name: str, domain: Arrays) -> None:
        parts = ((f"{name}[{i}]", domain.element) for i in range(domain.length))
        super().__init__(graph, name, domain, parts)
        self._fixing = [part for part in self.parts if len(part.slots) > 1]

    def fixed(self, total: Scalar) -> Scalar:
        for part in self._fixing:
            total = part.fixed(total)
        return total


class TableShape(RowShape):
    domain: Tables

    def __init__(self, graph: TermGraph, name: str, domain: Tables) -> None:
        parts = ((f"{name}[{show(key)}]", domain.element) for key in domain.keys)
        super().__init__(graph, name, domain, parts)

    def _row(self, value: Value) -> Sequence[Value]:
        return self.domain.row(value)

    def _member(self, row: list[Value]) -> Value:
        return self.domain.member(row)

    def _symbolic(self, row: list[Symbolic]) -> Symbolic:
        return make_table(dict(zip(self.domain.keys, row)))

    def _symbolic_row(self, on: Lifted, value: Symbolic) -> Sequence[Symbolic]:
        if (new := parts_of(value)) is None:
            raise self._wrong_kind()
        on.require(new.keys() == set(self.domain.keys))
        return [new[key] for key in self.domain.keys]


class OrderingShape(RowShape):
    domain: Permutations
    has_free_parts = False

    def __init__(self, graph: TermGraph, name: str, domain: Permutations) -> None:
        element = Listed(domain.pool)
        parts = ((f"{name}[{i}]", element) for i in range(domain.length))
        super().__init__(graph, name, domain, parts)

    def constraint(self, slots: Sequence[Scalar]) -> Condition:
        graph, domain = self.graph, self.domain
        spare = len(domain.pool) - domain.length  # implied, but it helps a solver to be told

        def is_held_so_often(item: Value, copies: int) -> Condition:
            (held,) = self.parts[0].encode(item)
            count = graph.sum((1, graph.equal(slot, held)) for slot in slots)
            return graph.between(count, copies - spare, copies)

        return not slots or graph.all(itertools.starmap(is_held_so_often, domain.copies.items()))

    def fixed(self, total: Scalar) -> Scalar:
        takes_all = self.domain.length == len(self.domain.pool)
        return self._alike_in_every_slot(total) if takes_all else total


class DigitsShape(RowShape):
    domain: Decimals

    def __init__(self, graph: TermGraph, name: str, domain: Decimals) -> None:
        digits = enumerate(map(tuple, domain.digits), 1)
        parts = ((f"digit {i} of {name}", Listed(values)) for i, values in digits)
        super().__init__(graph, name, domain, parts)

    def _row(self, value: Value) -> Sequence[Value]:
        return self.domain.row(value)

    def _member(self, row: list[Value]) -> Value:
        return sum(10**k * digit for k, digit in enumerate(reversed(row)))

    def _symbolic(self, row: list[Symbolic]) -> Symbolic:
        return self.graph.sum((10**k, digit) for k, digit in enumerate(reversed(row)))

    def constraint(self, slots: Sequence[Scalar]) -> Condition:
        span = self.domain.span
        return self.graph.between(self._symbolic(list(slots)), span[0], span[-1])


_SHAPES: dict[type[Domain], Callable[..., Shape]] = {
    Arrays: ArrayShape,
    Tables: TableShape,
    Subsets: SetShape,
    Permutations: OrderingShape,
    Decimals: DigitsShape,
}


def shape_of(graph: TermGraph, name: str, domain: Domain) -> Shape:
    if graph.lookalikes and not isinstance(domain, Arrays):  # parts have shapes of their own
        graph.lookalikes.meet(domain.keys if isinstance(domain, Tables) else domain)
    if type(domain) in _SHAPES:
        return _SHAPES[type(domain)](graph, name, domain)
    if domain.size > graph.widest_variable and (span := span_of(domain)):
        return WideShape(graph, name, domain, span)
    return ListedShape(graph, name, domain)
