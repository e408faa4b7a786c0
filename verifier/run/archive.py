"""Writing certificates, and finding evidence in them that need not be searched for again."""

from __future__ import annotations

import json
import time
import zlib
from collections.abc import Iterable
from typing import Any

from verifier.kernel import certificate, formats, judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.formats import envelope
from verifier.kernel.formats.values import write_value
from verifier.kernel.proofs import RULES
from verifier.language.errors import PlacedError, PuzzleError
from verifier.language.puzzle import read_puzzle
from verifier.language.questions import Question
from verifier.language.values import Between, show
from verifier.results import Answer, Result, Verdict
from verifier.run import store
from verifier.run.recheck import same_rules
from verifier.run.tasks import ENGINES, Task
from verifier.solving import Settled

_PLAIN_SIZE = 1_000_000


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
        task = self.task
        document: dict[str, Any] = {"format": envelope.FORMAT, "version": certificate.VERSION}
        document |= {"origin": task.origin, "name": task.name}
        if isinstance(result, Verdict):
            that = task.puzzle.claims[result.number - 1].that.place.source
            document["claim"] = {"number": result.number, "text": result.text, "that": that}
            document["verdict"] = result.verdict
        elif isinstance(result, Answer):
            document |= {"expression": result.expression, "value": show(result.value)}
        document["params"] = {name: write_value(value) for name, value in task.params.items()}
        document["puzzle"] = task.puzzle.text
        document["questions"] = {
            envelope.label(question): {
                "engines": s.engines,
                "model": s.model,
                "evidence": formats.write(s.evidence),
            }
            for question, s in asked
        }
        return _encoded(document)


def _encoded(document: dict[str, Any]) -> bytes:
    lines = (
        f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in document.items()
    )
    plain = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    if len(plain) <= _PLAIN_SIZE:
        return plain
    packed = zlib.compress(plain, level=3, wbits=31)
    return packed if len(plain) < envelope.unpacked_limit(len(packed)) else plain


def _reusable(task: Task) -> dict[str, Any]:
    """The saved entries, if the rules are still the same and their engines are wanted."""
    if task.saved is None:
        return {}
    try:
        document = certificate.read(store.contents(task.saved))
        text = document["puzzle"]
        if text != task.puzzle.text and not same_rules(read_puzzle(text), task.puzzle):
            return {}
        version = {"version": document["version"]}
        entries = ((label, entry | version) for label, entry in document["questions"].items())
        return {k: v for k, v in entries if task.options.engine in ("auto", *v["engines"][:1])}
    except (Rejected, PuzzleError, *judge.MALFORMED):
        return {}
