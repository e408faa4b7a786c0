"""Runs whole processes, and measures them."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).parent
VERIFIER = str(Path(sys.executable).with_name("verifier"))
_REPEATS, _WORTH_REPEATING = 5, 2.0  # seconds


class Run(NamedTuple):
    """CPU time covers a process and its workers; memory is the peak of the largest of them."""

    seconds: float
    megabytes: float
    output: str | None  # None if it was stopped

    @property
    def json(self) -> Any:
        return json.loads(self.output or "")


def once(command: Sequence[str], limit: float = 3600) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, cwd=HERE)
        timer = threading.Timer(limit, process.kill)
        timer.start()
        try:
            _, process.returncode, usage = os.wait4(process.pid, 0)
        finally:
            timer.cancel()
        output.seek(0)
        text = None if os.WIFSIGNALED(process.returncode) else output.read()
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, text)


def median(command: Sequence[str], limit: float = 3600) -> Run:
    """Of several runs, if they are short enough for noise to matter."""
    runs = [once(command, limit)]
    while runs[0].seconds < _WORTH_REPEATING and len(runs) < _REPEATS:
        runs.append(once(command, limit))
    return sorted(runs)[len(runs) // 2]


def verifier(*arguments: str) -> Run:
    return median([VERIFIER, *arguments, "--json"])


def solving_and_checking(results: Sequence[Any]) -> list[float]:
    """Seconds. A table that both need is built once, by whichever needs it first."""
    questions = [question for result in results for question in result["questions"]]
    return [sum(q[key] for q in questions) for key in ("solve_seconds", "check_seconds")]


def rechecking(*arguments: str) -> Run:
    """`verifier check` alone, on the certificates that this command saves."""
    with tempfile.TemporaryDirectory() as folder:
        once([VERIFIER, *arguments, "--certificates", folder])
        run = verifier("check", folder)
    if {entry["status"] for entry in run.json["certificates"]} != {"accepted"}:
        raise SystemExit(f"a certificate of {arguments} was not accepted")
    return run
