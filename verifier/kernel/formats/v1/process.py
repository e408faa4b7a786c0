"""A process has a row `[state, value, move, rank]` for each unfinished state, under `values`.
With a condition, `given` has the same for the chance of that."""

from __future__ import annotations

from typing import Any

from verifier.kernel.evidence import integer
from verifier.kernel.formats.values import read_number, read_value
from verifier.kernel.proofs.bounds import Promise, Valuation, Valuations
from verifier.language.questions import Question
from verifier.model.dynamics import SOLO


def read(question: Question, data: Any) -> Valuations:
    condition = [_valuation(data["given"], 1)] if "given" in question.arguments else []
    sign = -1 if question.name == "expected_cost" else 1  # on a graph, a cost is a loss
    return Valuations((*condition, _valuation(data["values"], sign)))


def _valuation(rows: Any, sign: int) -> Valuation:
    return Valuation(
        tuple(
            Promise(
                (read_value(state), SOLO, ()),
                sign * read_number(value),
                integer(rank),
                move and read_value(move),
            )
            for state, value, move, rank in rows
        )
    )
