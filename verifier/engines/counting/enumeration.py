"""Small spaces, and whatever does not compile: the kernel goes through every state itself."""

from __future__ import annotations

from contextlib import suppress

from verifier.compile.terms import Unsupported
from verifier.engines import costs
from verifier.engines.engine import Effort, Solution
from verifier.kernel.counting import space
from verifier.kernel.evidence import Evidence, write_value
from verifier.language.domains import combined
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import order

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
    evidence: Evidence = {"method": "enumeration"}
    if question.name == "possible":
        for state in states:
            if "event" not in arguments or arguments["event"].holds(state):
                return Solution(witness(state), model)
    elif question.name in ("minimum", "maximum"):
        best = min if question.name == "minimum" else max
        with suppress(ValueError):  # there is no state, as the kernel will find
            example = best(states, key=lambda state: order(arguments["value"].value(state)))
            evidence["example"] = write_value(example)
    return Solution(evidence, model)


def witness(state: State) -> Evidence:
    """Evidence of one state. If an expression fails there, the kernel reports the error."""
    return {"method": "witness", "state": write_value(state)}
