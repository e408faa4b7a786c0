"""A domain as finite variables: one for each item of an array, and each member of a subset."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.compile.lifted import Lifted
from verifier.compile.symbolic import Symbolic, dense_list, kind_of, make_set
from verifier.compile.terms import Condition, Graph, Scalar, Term, Unsupported, base_of, evaluate
from verifier.language.domains import Array, Listed, Permutations, Subsets
from verifier.language.values import Domain, Value, items, show


class Shape:
    """`value` is the symbolic value. `slots` are its variables in order; a slot that can hold
    only one value is that value. The domain must not be empty."""

    def __init__(self, graph: Graph, name: str, domain: Domain) -> None:
        self.graph, self.name, self.domain = graph, name, domain
        self.parts: list[Shape] = []
        self.slots: list[Scalar]
        if isinstance(domain, Subsets):
            self.slots = [
                graph.variable(f"{show(x)} in {name}", (False, True)) for x in domain.pool
            ]
            self.value = make_set(zip(domain.pool, self.slots))
        elif isinstance(domain, Array | Permutations):
            element = domain.element if isinstance(domain, Array) else Listed(domain.pool)
            self.parts = [Shape(graph, f"{name}[{i}]", element) for i in range(domain.length)]
            self.slots = [slot for part in self.parts for slot in part.slots]
            self.value = dense_list(part.value for part in self.parts)
        else:
            self.value = graph.variable(name, domain)
            self.slots = [self.value]
            # Terms do not tell True from 1, but a state is shown as the file wrote it.
            self._as_written = {value: value for value in domain}

    @property
    def variables(self) -> list[Term]:
        return [slot for slot in self.slots if isinstance(slot, Term)]

    def valid(self, slots: list[Scalar] | None = None) -> Condition:
        """Whether the slots, its own by default, make a member of the domain."""
        graph, domain = self.graph, self.domain
        slots = self.slots if slots is None else slots
        if isinstance(domain, Subsets) and domain.length is not None:
            return graph.equal(graph.sum((1, slot) for slot in slots), domain.length)
        if isinstance(domain, Permutations):
            spare = len(domain.pool) - domain.length  # implied, but it helps a solver to be told
            return graph.all(
                graph.between(graph.sum((1, graph.equal(slot, x)) for slot in slots), n - spare, n)
                for x, n in domain.copies.items()
            )
        rest = iter(slots)
        return graph.all(part.valid([next(rest) for _ in part.slots]) for part in self.parts)

    def fixed(self, total: Scalar) -> Scalar:
        """A sum that treats every slot alike has one value over the sets of a size, or over the
        orderings of all the items. That value, or else the term itself."""
        domain = self.domain
        if not (isinstance(total, Term) and total.op == "sum"):
            return total
        if isinstance(domain, Array) and isinstance(domain.element, Subsets | Permutations | Array):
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
        if isinstance(self.domain, Array | Permutations):
            return [s for part, x in zip(self.parts, items(value)) for s in part.encode(x)]
        return [value]

    def decode(self, held: Iterator[Value]) -> Value:
        """The inverse of `encode`, taking as many values as there are slots."""
        if isinstance(self.domain, Subsets):
            return frozenset([x for x in self.domain.pool if next(held)])
        if isinstance(self.domain, Array | Permutations):
            return tuple([part.decode(held) for part in self.parts])
        return self._as_written[next(held)]

    def store(self, algebra: Lifted, value: Symbolic) -> list[Scalar]:
        """`encode` for a symbolic value, which fails where that lies outside the domain."""
        graph, domain = self.graph, self.domain
        if value is self.value:
            return self.slots
        if not isinstance(domain, Subsets | Array | Permutations):
            algebra.require(algebra.apply("in", value, domain))
            return [algebra.pack(value)]
        if kind_of(value) != ("set" if isinstance(domain, Subsets) else "list"):
            raise Unsupported(f"a new value of `{self.name}` may be of the wrong kind")
        if isinstance(domain, Subsets):
            members = algebra.members(value)
            algebra.fail(graph.any(g for m, g in members.items() if m not in domain.members))
            slots = [members.get(x, False) for x in domain.pool]
        else:
            row = algebra.entries(algebra.apply("unpack", value, domain.length))
            slots = [s for part, (_, x) in zip(self.parts, row) for s in part.store(algebra, x)]
        if not isinstance(domain, Array):
            algebra.require(self.valid(slots))
        return slots
