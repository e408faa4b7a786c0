"""Which objects of a process are interchangeable, and how to play among the representatives."""

from __future__ import annotations

from verifier.kernel.proofs.quotient import Quotient
from verifier.kernel.quotient import merged
from verifier.language.questions import Question
from verifier.language.values import Value, brief
from verifier.model.interchange import Interchange
from verifier.report.blocks import Block, Text
from verifier.report.explain.abridging import most_rows
from verifier.report.explain.thresholds import thresholds
from verifier.report.numbers import counted


def explain(question: Question, evidence: Quotient, value: Value, full: bool) -> list[Block]:
    instance, objects = question.instance, list(map(brief, evidence.objects))
    listed = ", ".join(objects if len(objects) <= 6 else [*objects[:2], "...", objects[-1]])
    named = " and ".join(
        name for name, role in zip(instance.variables, evidence.roles) if any(role)
    )
    change = "Turning the ring" if evidence.ring else "Exchanging any of"
    table = evidence.valuations.graphs[-1].lower
    blocks: list[Block] = [
        Text(
            f"{change} {listed} in {named} makes no difference to the rules or the question. "
            f"So states that differ only in that way were merged, "
            f"leaving {counted(len(table), 'state')}."
        )
    ]
    world = merged(instance, Interchange(evidence.objects, evidence.ring, evidence.roles))
    choices = {x.node[0]: x.choice for x in table if x.choice and len(world.options(x.node)) > 1}
    if choices:
        title = "A best way to play, in one of each set of alike states"
        blocks += thresholds(instance.variables, choices, title, most_rows(full))
    return blocks
