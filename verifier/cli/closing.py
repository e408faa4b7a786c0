"""What `prove` and `report` print last: a summary, or the JSON."""

from __future__ import annotations

from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING

from verifier.cli.console import Console
from verifier.report import wording
from verifier.report.quoting import printable
from verifier.report.terminal import YELLOW
from verifier.results import Json, Verdict

if TYPE_CHECKING:
    from verifier.bank.answers import Bank


class Closing:
    """It keeps no more of each verdict than it will print."""

    def __init__(self, as_json: bool, bank: Bank | None) -> None:
        self._as_json, self._bank = as_json, bank
        self._entries: list[tuple[int, Json]] = []
        self._verdicts: list[Verdict] = []

    def add(self, verdict: Verdict, entry: Json) -> None:
        if self._as_json:  # a bank's wrong answers come first; other results keep their order
            self._entries.append((_rank(verdict) if self._bank else 0, entry))
        else:
            self._verdicts.append(replace(verdict, facts=(), comparison=None, counterexample={}))

    def print(self, console: Console, **more: object) -> None:
        if self._as_json:
            claims = [entry for _, entry in sorted(self._entries, key=itemgetter(0))]
            console.json({"claims": claims, **more, **self._unmatched()})
            return
        verdicts = self._verdicts
        if len(set(map(wording.subject, verdicts))) > 1:
            for verdict in sorted((verdict for verdict in verdicts if not verdict.ok), key=_rank):
                where = f"{wording.subject(verdict)}, claim {verdict.number}"
                console.print(printable(f"{where}: {wording.headline(verdict)}"))
        for line in self._bank.unmatched() if self._bank else ():
            console.print(console.terminal.paint(line, YELLOW))
        if verdicts:
            console.print(console.terminal.summary(verdicts, len(console.errors)))

    def _unmatched(self) -> Json:
        if not (bank := self._bank):
            return {}
        rows = [{"id": row.id or None, "row": row.number} for row in bank.rows_with_no_file]
        return {"files_with_no_row": bank.files_with_no_row, "rows_with_no_file": rows}


def _rank(verdict: Verdict) -> int:
    return wording.worst_first(wording.tone([verdict]))
