"""`verifier export`: write what the solvers were given, for a sceptic's own tools."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from verifier import sources
from verifier.cli import running
from verifier.cli.console import Console
from verifier.language.errors import PuzzleError
from verifier.report import wording
from verifier.report.naming import stem
from verifier.report.quoting import one_line, printable
from verifier.run import files, outputs
from verifier.run.tasks import Done, Task

_COMMENT = {".cnf": "c", ".pbtxt": "#"}
_PROOF = ".lrat"  # it can hold no comment, so it is known by the formula beside it
_TELLING = 1000  # bytes of a heading that tell one question from another


def run(arguments: Namespace, console: Console) -> None:
    if arguments.engine == "search":
        raise PuzzleError("search has no formula to export; use `--engine sat` or `cpsat`")
    options = running.options(
        arguments, export=True, cross_check=False, certificates=None, exact_text=False
    )
    tasks, written = running.question_tasks(arguments, options), []
    for task, done in running.finished(tasks, arguments, console):
        if done.result.trust is None:
            console.warn(f"UNKNOWN: {wording.why_unknown(done.result)}")
        elif not done.exhibits:
            console.error(PuzzleError(f"no solver was needed for `{task.goal}`: nothing to export"))
        else:
            with outputs.alone_in(arguments.out):
                written += _Export(task, done, arguments.out).write()
    if arguments.json:
        console.json({"files": written})
    elif written:
        console.print(*map(printable, written))


class _Export:
    """The files of one question. They replace, as a set, those that it had before."""

    def __init__(self, task: Task, done: Done, folder: str) -> None:
        self.exhibits, self.origin = done.exhibits, sources.origin(task.puzzle, folder)
        self.about = one_line(f"{wording.subject(done.result)}: {task.goal}")
        usual = str(Path(folder, stem(task.name, task.params, task.goal)))
        firsts = [number + ending for number in ("", "-1") for ending in _COMMENT]
        self.base = outputs.stem_for(usual, firsts, self.origin)

    def write(self) -> list[str]:
        texts = self._texts()
        earlier = self._earlier(texts)
        for path in texts:
            if path not in earlier and outputs.head(path):
                raise outputs.refusal(path, "an export of this question")
        # Proofs go first, so that none is ever left beside a formula that it does not refute.
        for path in sorted(earlier, key=lambda path: not path.endswith(_PROOF)):
            if path not in texts:
                files.remove(path)
            elif path.endswith(_PROOF):
                files.write_whole(path, b"")  # and not removed, so that it keeps its mode
        for path, text in texts.items():
            files.write_whole(path, text.encode())
        return list(texts)

    def _texts(self) -> dict[str, str]:
        texts: dict[str, str] = {}
        for number, exhibit in enumerate(self.exhibits, 1):
            base, about = self.base, self.about
            if len(self.exhibits) > 1:
                base += f"-{number}"
                about += f" (problem {number} of {len(self.exhibits)})"
            for ending, text in exhibit.items():
                mark = _COMMENT.get(f".{ending}")
                heading = f"{mark} {about}\n{mark} origin {self.origin}\n" if mark else ""
                texts[f"{base}.{ending}"] = heading + text
        return texts

    def _earlier(self, planned: Iterable[str]) -> set[str]:
        folder, name = os.path.split(self.base)
        named = re.compile(re.escape(name) + r"(-\d+)?\.(cnf|pbtxt)")
        paths = (os.path.join(folder, f) for f in os.listdir(folder or ".") if named.fullmatch(f))
        problems = set(filter(self._is_ours, paths))
        formulas = (path for path in (*problems, *planned) if path.endswith(".cnf"))
        proofs = (path.removesuffix(".cnf") + _PROOF for path in formulas)
        return problems | {p for p in proofs if re.fullmatch(rb"[-\dd\s]+", outputs.head(p))}

    def _is_ours(self, path: str) -> bool:
        heading = re.sub(rb" \(problem \d+ of \d+\)$", b"", outputs.head(path).partition(b"\n")[0])
        wanted = f"{_COMMENT[os.path.splitext(path)[1]]} {self.about}".encode()
        is_same = heading[:_TELLING] == wanted[:_TELLING]
        return is_same and not outputs.is_about_another(outputs.head(path), self.origin)
