"""`verifier report`: write a Markdown and an HTML page for each puzzle."""

from __future__ import annotations

import os
from argparse import Namespace

from verifier.cli import running
from verifier.cli.console import Console
from verifier.cli.prove import conclude
from verifier.language.errors import Place, PuzzleError
from verifier.report import site, wording
from verifier.report.numbers import counted
from verifier.report.page import SIGNATURE
from verifier.run import files


def run(arguments: Namespace, console: Console) -> None:
    found = list(running.verdicts(arguments, running.options(arguments, full=True), console))
    written = []
    for name, text in site.pages(found).items():
        path = os.path.join(arguments.out, name)
        try:
            _require_ours(path)
            files.write_whole(path, text.encode())
            written.append(path)
        except PuzzleError as error:
            console.error(error)
    start = os.path.join(arguments.out, f"{site.INDEX}.html")
    if start in written and not arguments.json:
        console.print(wording.printable(f"Wrote {counted(len(written), 'file')}; start at {start}"))
    conclude([verdict for _, verdict in found], arguments.json, console, files=written)


def _require_ours(path: str) -> None:
    """Someone's own notes.md may well lie beside their notes.toml."""
    if os.path.isfile(path) and SIGNATURE.encode() not in files.read_start(path, 200):
        message = "this is not one of our reports, so it stays; move it, or choose another --out"
        raise PuzzleError(message, Place(path))
