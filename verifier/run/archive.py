"""A task's certificate: the old one, whose evidence need not be found again, and the new."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any

from verifier.kernel import certificate, formats, judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.formats import envelope
from verifier.kernel.proofs import RULES
from verifier.language.errors import PlacedError, PuzzleError
from verifier.language.one_claim import with_one_claim
from verifier.language.puzzle import read_puzzle
from verifier.language.questions import Question
from verifier.language.values import Between
from verifier.results import Result
from verifier.run import packing, store
from verifier.run.recheck import same_rules
from verifier.run.tasks import ENGINES, Task
from verifier.solving import Settled


class Archive:
    """The evidence that an earlier run saved for a task, and the certificate to replace it."""

    def __init__(self, task: Task) -> None:
        self.task, self._entries = task, _reusable(task)

    def reuse(self, question: Question, to_beat: Between | None) -> Settled | None:
        """Saved evidence gets the same check as new evidence, so a bad file costs only time."""
        began = time.process_time()
        try:
            entry = self._entries[envelope.label(question)]
            proof = formats.read(entry["version"], question, entry["evidence"])
            finding = judge.check(question, proof)
            engines = [name for name in entry["engines"] if name in ENGINES]
            model = {k: v for k, v in entry["model"].items() if isinstance(v, int | str)}
        except (Rejected, PlacedError, *judge.MALFORMED):
            return None
        is_too_weak = finding.trust not in (RULES, self.task.options.require)
        is_too_wide = isinstance(finding.value, Between) and not finding.value.narrows(to_beat)
        if is_too_weak or is_too_wide:
            return None
        spent = time.process_time() - began
        return Settled(finding, proof, engines, model, check_seconds=spent, reused=True)

    def pack(self, result: Result, asked: Iterable[tuple[Question, Settled]]) -> bytes:
        """The certificate, gzipped if it is large."""
        task, that = self.task, ""
        if isinstance(task.goal, int):
            that = task.puzzle.claims[task.goal - 1].that.place.source
        questions = {
            envelope.label(question): packing.Filed(s.evidence, s.engines, s.model)
            for question, s in asked
        }
        return packing.encoded(packing.document(result, _text(task), that, task.origin, questions))


def _text(task: Task) -> str:
    return with_one_claim(task.puzzle.text, task.goal if isinstance(task.goal, int) else None)


def _reusable(task: Task) -> dict[str, Any]:
    """The saved entries, if the rules are still the same and their engines are wanted."""
    if task.saved is None:
        return {}
    try:
        document = certificate.read(store.contents(task.saved))
        text = document["puzzle"]
        if text != _text(task) and not same_rules(read_puzzle(text), task.puzzle):
            return {}
        version = {"version": document["version"]}
        entries = ((label, entry | version) for label, entry in document["questions"].items())
        return {k: v for k, v in entries if task.options.engine in ("auto", *v["engines"][:1])}
    except (Rejected, PuzzleError, *judge.MALFORMED):
        return {}
