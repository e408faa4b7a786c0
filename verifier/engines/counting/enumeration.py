"""Small spaces, and whatever does not compile: the kernel goes through every state itself."""

from __future__ import annotations

from contextlib import suppress

from verifier.compile.terms import Unsupported
from verifier.engines import costs
from verifier.engines.engine import Effort, Solution
from verifier.kernel.proofs.counting import Enumeration, Witness
from verifier.language.domains import combined
from verifier.language.questions import Question
from verifier.language.values import order
from verifier.model.tallies import space

LIMIT = 20_000_000


def cost(question: Question) -> int:
    return min(space(question), LIMIT) * costs.ENUMERATED_STATE


def solve(question: Question, effort: Effort) -> Solution:
    instance, arguments = question.instance, question.arguments
    size = space(question)
    if size > LIMIT:
        raise Unsupported(f"there are more than {LIMIT:,} states to list")
    effort.spend(cost(question))
    model: dict[str, int | str] = {"solver": "enumeration", "states": size}
    states = (
        state
        for state in combined(instance.start_domains)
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
