"""The guard on the compiled system, which every check at the level "compiled" goes through.

Each subexpression must have the value, and the failures, that the evaluator gives it. A rare event
is false on both sides whatever is wrong, but its parts are not. They are compared in a seeded
sample of states, and one that reads few slots is also compared on all their values.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random

from verifier.compile.terms import Assignment, Term, cases_of, variables_of
from verifier.compile.unroll.trace import Part, Trace, Traces
from verifier.kernel.evidence import Rejected
from verifier.kernel.valuation import NotComparable, Valuation
from verifier.language.errors import Failure, OverLimit, PuzzleError, Unsupported
from verifier.language.instance import Instance
from verifier.language.intervals import Undecided
from verifier.language.setting import Scope
from verifier.language.tree import MEMO, STATE

_STATES = 8  # in the sample
_CASES = 64  # of the slots of a part that is compared on them all
_LEAST_WORK = 1_000  # nodes and terms that are worked out, or else as many as were unrolled


@contextmanager
def guarding(instance: Instance) -> Iterator[None]:
    """Around a check. Raises Rejected after it, if any system that it may have used is faulty."""
    with instance.derived(Traces).kept() as traces:
        yield
    for trace in traces:
        if trace.parts:
            _Guard(trace).hold()
            trace.parts.clear()


class _Guard:
    def __init__(self, trace: Trace) -> None:
        self._trace, self._random = trace, Random(0)
        self._parts = sorted(trace.parts, key=lambda part: part.size)
        self._allowance = max(_LEAST_WORK, trace.unrolled)
        self._work = 0

    def hold(self) -> None:
        """Small parts come first, since a fault shows in the least part that has it."""
        for cases in (self._sampled_cases(), self._every_case(self._any_state())):
            self._work = 0
            for part, valuation in cases:
                self._compare(part, valuation)
                if self._work > self._allowance:
                    break

    def _sampled_cases(self) -> Iterator[tuple[Part, Valuation]]:
        for _ in range(_STATES):
            valuation = Valuation(self._any_state(), self._random)
            yield from ((part, valuation) for part in self._parts)

    def _any_state(self) -> Assignment:
        sample: Assignment = {}
        for shape in self._trace.shapes:
            held = zip(shape.slots, shape.encode(shape.domain.sampled(self._random)))
            sample.update((slot, value) for slot, value in held if isinstance(slot, Term))
        return sample

    def _every_case(self, sample: Assignment) -> Iterator[tuple[Part, Valuation]]:
        """For each part that reads few slots, the sample with each choice of their values."""
        for part in self._parts:
            variables = variables_of([part.value]) if isinstance(part.value, Term) else []
            for values in (variables and cases_of(variables, _CASES)) or ():
                self._work += len(sample) // 4
                if not self._is_a_state(case := sample | dict(zip(variables, values))):
                    break  # its slots are tied to others, as those of an ordering are
                yield part, Valuation(case, self._random)

    def _is_a_state(self, case: Assignment) -> bool:
        for shape in self._trace.shapes:
            held = [case[slot] if isinstance(slot, Term) else slot for slot in shape.slots]
            value = shape.decode(iter(held))
            if value not in shape.domain or shape.encode(value) != held:
                return False
        return True

    def _compare(self, part: Part, valuation: Valuation) -> None:
        work = valuation.work
        with suppress(NotComparable, OverLimit, Undecided, Failure, Unsupported):
            if not self._agrees(part, valuation):
                text = part.node.place.text
                raise Rejected(f"the compiled terms and the evaluator differ on `{text}`")
        self._work += part.size + valuation.work - work

    def _agrees(self, part: Part, valuation: Valuation) -> bool:
        node, is_reached = part.node, all(map(valuation.of, part.path))
        if part.recurses and not is_reached:
            return True
        scope: Scope = part.scope | {MEMO: {}}
        for name in (*node.free, *(STATE + name for name in node.reads)):
            scope[name] = valuation.of(scope[name])
        fails, found = any(map(valuation.of, part.failures)), valuation.of(part.value)
        try:
            expected = self._trace.instance.value(node, scope)
        except PuzzleError:
            return fails or not is_reached
        return not fails and found == expected
