"""A game's evidence names a `form`, and has one of the keys `strategy`, `margins` and `nimbers`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from verifier.kernel.evidence import integer
from verifier.kernel.formats.values import read_number, read_value
from verifier.kernel.proofs.game import Evidence, InForm, Margins, Nimber, Nimbers, Replies, Reply
from verifier.language.questions import Question
from verifier.language.values import Value


def read(question: Question, data: Any) -> Evidence:
    if data["form"] == "literal":
        return _proof(data, read_value)
    pieces = data.get("pieces")
    labels = None if pieces is None else tuple((integer(p), integer(r)) for p, r in pieces)
    return InForm(data["form"], _proof(data, lambda text: int(text, 16)), labels)


def _proof(data: Any, item: Callable[[Any], Value]) -> Replies | Margins | Nimbers:
    """`item` reads a position or a choice."""
    if "strategy" in data:
        replies = (
            Reply(item(at), item(choice), integer(outlook), integer(moves))
            for at, choice, outlook, moves in data["strategy"]
        )
        return Replies(read_value(data["answer"]), tuple(replies))
    if "margins" in data:
        return Margins(tuple((item(at), read_number(margin)) for at, margin in data["margins"]))
    entries = (Nimber(item(at), integer(k), *map(item, reply)) for at, k, *reply in data["nimbers"])
    symmetries = (tuple(map(integer, symmetry)) for symmetry in data.get("symmetries", ()))
    return Nimbers(tuple(entries), tuple(symmetries))
