"""A domain as finite variables: one for each item of an array or table, or member of a set."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.compile.decimals import Decimals
from verifier.compile.graph import TermGraph
from verifier.compile.lifted import Lifted
from verifier.compile.lifted.tables import make_table, parts_of
from verifier.compile.symbolic import Symbolic, dense_list, kind_of, make_set
from verifier.compile.terms import Condition, Scalar, Term, base_of, evaluate
from verifier.language import limits
from verifier.language.domains import Arrays, Listed, Permutations, Subsets, Tables, span_of
from verifier.language.errors import Unsupported
from verifier.language.values import Domain, Value, brief, items, show
from verifier.language.weights import Weighted


class Shape:
    """`value` is the symbolic value. `slots` are its variables in order; a slot that can hold
    only one value is that value. The domain must not be empty."""

    def __init__(self, graph: TermGraph, name: str, domain: Domain) -> None:
        self.graph, self.name, self.domain = graph, name, domain
        self.parts: list[Shape] = []
        self.slots: list[Scalar]
        self._line: tuple[int, int] | None = None  # a wide value is offset + step * its slot
        if graph.lookalikes and not isinstance(domain, Arrays):  # parts have shapes of their own
            graph.lookalikes.meet(domain.keys if isinstance(domain, Tables) else domain)
        if isinstance(domain, Subsets):
            self.slots = [
                graph.variable(f"{show(x)} in {name}", (False, True)) for x in domain.pool
            ]
            self.value = make_set(zip(domain.pool, self.slots))
        elif isinstance(domain, Arrays | Permutations):
            element = domain.element if isinstance(domain, Arrays) else Listed(domain.pool)
            self.parts = [Shape(graph, f"{name}[{i}]", element) for i in range(domain.length)]
            self.slots = [slot for part in self.parts for slot in part.slots]
            self.value = dense_list(part.value for part in self.parts)
        elif isinstance(domain, Tables):
            element = domain.rows.element
            self.parts = [Shape(graph, f"{name}[{show(key)}]", element) for key in domain.keys]
            self.slots = [slot for part in self.parts for slot in part.slots]
            self.value = make_table({k: part.value for k, part in zip(domain.keys, self.parts)})
        elif isinstance(domain, Decimals):
            places = enumerate(map(tuple, domain.places), 1)
            self.parts = [Shape(graph, f"digit {i} of {name}", Listed(x)) for i, x in places]
            self.slots = [part.value for part in self.parts]
            self.value = graph.sum((10**k, slot) for k, slot in enumerate(reversed(self.slots)))
        elif domain.size > graph.widest_variable and (span := span_of(domain)):
            # A variable has no gaps, so where the range has some it counts the steps.
            self._line = (0, 1) if span.step == 1 else (span.start, span.step)
            self.slots = [graph.integer(name, *self.encode(span[0]), *self.encode(span[-1]))]
            self.value = graph.sum([(1, self._line[0]), (self._line[1], self.slots[0])])
        else:
            if isinstance(domain, Weighted):  # a variable needs only the values
                domain = Listed(domain.values)
            if domain.size > limits.ITEMS:
                raise Unsupported(f"`{name}` has {brief(domain.size)} values, too many to list")
            self.value = graph.variable(name, domain)
            self.slots = [self.value]
            # Terms do not tell True from 1, but a state is shown as the file wrote it.
            self._as_written = {value: value for value in domain}

    @property
    def variables(self) -> list[Term]:
        return [slot for slot in self.slots if isinstance(slot, Term)]

    @property
    def is_its_slot(self) -> bool:
        return len(self.slots) == 1 and self.value is self.slots[0]

    def valid(self, slots: list[Scalar] | None = None) -> Condition:
        """Whether the slots, its own by default, make a member of the domain."""
        graph, domain = self.graph, self.domain
        slots = self.slots if slots is None else slots
        if isinstance(domain, Subsets) and domain.length is not None:
            return graph.equal(graph.sum((1, slot) for slot in slots), domain.length)
        if isinstance(domain, Permutations):
            spare = len(domain.pool) - domain.length  # implied, but it helps a solver to be told
            copies = ((self._held(item), n) for item, n in domain.copies.items())
            return graph.all(
                graph.between(graph.sum((1, graph.equal(slot, x)) for slot in slots), n - spare, n)
                for x, n in copies
            )
        if isinstance(domain, Decimals):
            return graph.between(self.value, domain.span[0], domain.span[-1])
        rest = iter(slots)
        return graph.all(part.valid([next(rest) for _ in part.slots]) for part in self.parts)

    def _held(self, item: Value) -> Value:
        """What a slot of an ordering holds for one of the items."""
        return self.parts[0].encode(item)[0] if self.parts else item

    def fixed(self, total: Scalar) -> Scalar:
        """A sum that treats every slot alike has one value over the sets of a size, or over the
        orderings of all the items. That value, or else the term itself."""
        domain = self.domain
        if not (isinstance(total, Term) and total.op == "sum"):
            return total
        if isinstance(domain, Arrays) and isinstance(
            domain.element, Subsets | Permutations | Arrays
        ):
            for part in self.parts:
                total = part.fixed(total)
            return total
        if not isinstance(domain, Subsets | Permutations) or domain.length is None:
            return total
        if list(map(base_of, total.args)) != self.slots or len(set(total.data[1])) > 1:
            return total
        if len({(x.op, x.data if x.op == "map" else None) for x in total.args}) > 1:
            return total
        if isinstance(domain, Permutations) and domain.length < len(domain.pool):
            return total
        return evaluate([total], dict(zip(self.slots, self.encode(next(iter(domain))))))[0]

    def encode(self, value: Value) -> list[Value]:
        """What the slots hold for a member of the domain."""
        if isinstance(self.domain, Subsets):
            return [x in value for x in self.domain.pool]
        if isinstance(self.domain, Arrays | Permutations):
            return [s for part, x in zip(self.parts, items(value)) for s in part.encode(x)]
        if isinstance(self.domain, Tables):
            return [
                s for part, k in zip(self.parts, self.domain.keys) for s in part.encode(value[k])
            ]
        if isinstance(self.domain, Decimals):
            return self.domain.row(value)
        return [(value - self._line[0]) // self._line[1] if self._line else value]

    def decode(self, held: Iterator[Value]) -> Value:
        """The inverse of `encode`, taking as many values as there are slots."""
        if isinstance(self.domain, Subsets):
            return frozenset([x for x in self.domain.pool if next(held)])
        if isinstance(self.domain, Arrays | Permutations):
            return tuple([part.decode(held) for part in self.parts])
        if isinstance(self.domain, Tables):
            return self.domain.table([part.decode(held) for part in self.parts])
        if isinstance(self.domain, Decimals):
            return sum(10**k * next(held) for k in reversed(range(len(self.slots))))
        if self._line:
            return self._line[0] + self._line[1] * next(held)
        return self._as_written[next(held)]

    def store(self, algebra: Lifted, value: Symbolic) -> list[Scalar]:
        """`encode` for a symbolic value, which fails where that lies outside the domain."""
        graph, domain = self.graph, self.domain
        if value is self.value:
            return self.slots
        if isinstance(domain, Tables):
            if (new := parts_of(value)) is None:
                raise Unsupported(f"a new value of `{self.name}` may be of the wrong kind")
            algebra.require(new.keys() == set(domain.keys))
            return [
                s for part, k in zip(self.parts, domain.keys) for s in part.store(algebra, new[k])
            ]
        if not isinstance(domain, Subsets | Arrays | Permutations):
            algebra.require(algebra.apply("in", value, domain))
            if self._line in (None, (0, 1)):
                return [algebra.pack(value)]
            return [algebra.apply("//", algebra.apply("-", value, self._line[0]), self._line[1])]
        if kind_of(value) != ("set" if isinstance(domain, Subsets) else "list"):
            raise Unsupported(f"a new value of `{self.name}` may be of the wrong kind")
        if isinstance(domain, Subsets):
            members = algebra.members(value)
            algebra.fail(graph.any(g for m, g in members.items() if m not in domain.members))
            slots = [members.get(x, False) for x in domain.pool]
        else:
            row = algebra.entries(algebra.apply("unpack", value, domain.length))
            slots = [s for part, (_, x) in zip(self.parts, row) for s in part.store(algebra, x)]
        if not isinstance(domain, Arrays):
            algebra.require(self.valid(slots))
        return slots
