"""`verifier check`: re-check saved certificates, and say what each is a proof of."""

from __future__ import annotations

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from verifier.cli import running
from verifier.cli.console import UNEXPECTED, UNKNOWN, Console
from verifier.language.errors import Place, PuzzleError
from verifier.report import wording
from verifier.report.numbers import counted, readable
from verifier.report.quoting import named, one_line, prose
from verifier.report.terminal import FAINT, GREEN, RED, YELLOW, indented
from verifier.results import Answer, Json, Result, Verdict
from verifier.run import files, outputs, store
from verifier.run.pool import Pool
from verifier.run.tasks import Options, Recheck


def run(arguments: Namespace, console: Console) -> None:
    entries, paint = [], console.terminal.paint
    entry: Json
    tally, remarks = Counter[str](), Counter[str]()
    with Pool(arguments.jobs, fork=True) as pool:
        for task, reply in pool.run(_rechecks(arguments, console), console.progress):
            if isinstance(reply, PuzzleError):  # the file could not be read
                console.error(reply)
                continue
            if isinstance(reply, Exception):
                console.earn(UNEXPECTED)
                status, style, entry = "rejected", RED, {"reason": str(reply)}
                lines = [one_line(str(reply))]
            elif reply.result.trust is None:
                console.record(reply.result)
                status, style, entry = "unknown", YELLOW, {"reason": reply.result.reason}
                lines = [reply.result.reason]
            else:
                result, is_updated = reply.result, _update(task.name, reply.certificate, console)
                status, style = "accepted", GREEN
                entry = reply.entry or {}
                entry |= {"proved_again": result.proved_again, "updated": is_updated}
                lines = _proof_of(result, is_updated)
                remarks.update(_remarks(result))
            tally[status] += 1
            if arguments.json:
                entries.append({"file": task.name, "status": status} | entry)
            else:
                heading = f"{paint(status.upper(), style)}: {paint(task.name, FAINT)}"
                console.print(heading, *indented(lines))
    if arguments.json:
        console.json({"certificates": entries})
    elif tally and any(map(os.path.isdir, arguments.certificates)):
        style = GREEN if not console.status() else YELLOW if console.status() == UNKNOWN else RED
        console.print("", paint(_summary(tally, remarks, len(console.errors)), style))


def _update(path: str, certificate: bytes | None, console: Console) -> bool:
    """Whether the file was replaced. The worker has checked the new one."""
    if certificate is None:
        return False
    try:
        if not files.is_replaced(path):
            raise PuzzleError("only a file can be updated; save this in one first", Place(path))
        outputs.write(path, certificate, outputs.CERTIFICATE)
    except PuzzleError as error:
        console.error(error)
        return False
    return True


def _remarks(result: Result) -> Iterator[str]:
    """An accepted certificate may well prove that a claim is false, and that is said too."""
    if isinstance(result, Verdict) and not result.ok:
        yield "with a verdict that its file does not expect"
    if result.proved_again:
        yield "proved again"


def _summary(tally: Counter[str], remarks: Counter[str], errors: int) -> str:
    parts = [f"{tally[s]:,} {s}" for s in ("accepted", "rejected", "unknown") if tally[s]]
    if remarks:
        parts[0] += f" ({'; '.join(f'{count:,} {remark}' for remark, count in remarks.items())})"
    if errors:
        parts.append(counted(errors, "error"))
    return f"{counted(tally.total(), 'certificate')}: {', '.join(parts)}"


def _rechecks(arguments: Namespace, console: Console) -> Iterator[Recheck]:
    options = Options(
        require=arguments.require,
        time_limit=arguments.time_limit,
        memory_limit=arguments.memory_limit,
        exact_text=arguments.json,
    )
    against = None if arguments.against is None else running.read(arguments.against, options)
    for name in arguments.certificates:
        paths = [name]
        if os.path.isdir(name):
            paths = sorted(str(p) for end in store.SUFFIXES for p in Path(name).rglob("*" + end))
        if not paths:
            console.error(PuzzleError("this folder holds no certificates", Place(name)))
        for path in paths:
            try:
                stored = store.locate(path, options.memory_limit)
                yield Recheck(path, stored, options, against, arguments.update)
            except PuzzleError as error:
                console.error(error)


def _proof_of(result: Result, is_updated: bool) -> list[str]:
    if isinstance(result, Verdict):
        headline = f"{wording.headline(result)}: {prose(result.text)}"
        statement = [headline, *_quoted(result.that)]
    else:
        assert isinstance(result, Answer)
        statement = _quoted(f"{result.expression.strip()} is {readable(result.value)}")
    notes = [*result.notes, "the file now holds the new evidence"] if is_updated else result.notes
    return [*statement, *notes, f"[{named(result.puzzle)}; {wording.basis(result)}]"]


def _quoted(source: str) -> list[str]:
    """Its lines are kept, but none can pass for a line of ours."""
    return [f"| {line}" for line in source.split("\n")]
