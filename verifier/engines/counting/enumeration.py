"""Small spaces, and whatever does not compile: the kernel goes through every state itself."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress

from verifier.engines import tuning
from verifier.engines.engine import Description, Effort, Solution
from verifier.kernel.proofs.counting import Enumeration, Witness
from verifier.language.domains import combined, weighed_rows
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Domain, order

LIMIT = 20_000_000


def _size(question: Question) -> int:
    return math.prod(domain.unweighted_size for domain in question.instance.start_domains)


def _every_state(domains: list[Domain]) -> Iterator[State]:
    if any(domain.is_weighted for domain in domains):
        return (state for state, _ in weighed_rows(domains))
    return combined(domains)


def cost(question: Question) -> int:
    return min(_size(question), LIMIT) * tuning.ENUMERATED_STATE


def solve(question: Question, effort: Effort) -> Solution:
    instance, arguments = question.instance, question.arguments
    size = _size(question)
    if size > LIMIT:
        raise Unsupported(f"there are more than {LIMIT:,} states to list")
    effort.spend(cost(question))
    model: Description = {"solver": "enumeration", "states": size}
    states = (
        state
        for state in _every_state(instance.start_domains)
        if instance.holds("given", state, default=True)
        and ("given" not in arguments or arguments["given"].holds(state))
    )
    example = None
    if question.name == "possible":
        for state in states:
            if "event" not in arguments or arguments["event"].holds(state):
                return Solution(Witness(state), model)
    elif question.name in ("minimum", "maximum"):
        best = min if question.name == "minimum" else max
        with suppress(ValueError):  # there is no state, as the kernel will find
            example = best(states, key=lambda state: order(arguments["value"].value(state)))
    return Solution(Enumeration(example), model)
