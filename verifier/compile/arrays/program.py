"""Terms, prepared once and then worked out on many arrays of assignments.

Columns broadcast. So if moves, draws and states each have an axis, a term is worked out only along
the axes that it depends on.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from verifier.compile.arrays.coding import Column, decoded
from verifier.compile.arrays.steps import numpy_step, step_by_cases
from verifier.compile.terms import Condition, Scalar, Term, cone
from verifier.compile.vectors import Array, Vector, vector
from verifier.language.values import Value

Worked: TypeAlias = dict[Term, Column]


class Program:
    """Its `inputs` are the variables below the roots, and the `known` terms at which it stops. It
    works out the other `terms`, and `slow_steps` of them by cases.

    Unless it `keeps_all`, it drops each column but the roots' after its last use.
    """

    def __init__(
        self, roots: Sequence[Scalar], known: Container[Term] = (), keeps_all: bool = False
    ) -> None:
        wanted = {root for root in roots if isinstance(root, Term)}
        below = cone([root for root in wanted if root not in known], known)
        self.terms = [term for term in below if term.op != "var"]
        last_reader = {argument: term for term in self.terms for argument in term.args}
        self.inputs = sorted({*wanted, *last_reader} - set(self.terms), key=lambda x: x.index)
        spent: dict[Term, list[Term]] = defaultdict(list)
        for term in self.terms:
            if not keeps_all and term not in wanted:
                spent[last_reader[term]].append(term)
        steps = list(map(numpy_step, self.terms))
        self.slow_steps = steps.count(None)
        self._steps = [
            (term, step or step_by_cases(term), term.args, spent[term])
            for term, step in zip(self.terms, steps)
        ]

    def run(self, inputs: Mapping[Term, Column]) -> Worked:
        worked = dict(inputs)
        recall = worked.__getitem__
        for term, step, arguments, spent in self._steps:
            worked[term] = step(*map(recall, arguments))
            for argument in spent:
                del worked[argument]
        return worked


def vector_of(worked: Worked, x: Scalar) -> Vector:
    """A plain value has one item, which broadcasts."""
    return decoded(x, worked[x]) if isinstance(x, Term) else _plain(x)


@lru_cache(maxsize=1024)
def _plain(value: Value) -> Vector:
    held = vector([value])
    held.array.flags.writeable = False
    return held


def holds(worked: Worked, condition: Condition) -> Array:
    return worked[condition] != 0 if isinstance(condition, Term) else np.array([bool(condition)])
