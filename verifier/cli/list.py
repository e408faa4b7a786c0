"""`verifier list`: the bundled puzzles."""

from __future__ import annotations

from argparse import Namespace

from verifier import sources
from verifier.cli.console import Console
from verifier.report.terminal import table


def run(arguments: Namespace, console: Console) -> None:
    entries = [
        {"name": p.name, "kind": p.kind, "claims": len(p.claims), "title": p.title}
        for p in map(sources.read_bundled, sources.bundled())
    ]
    if arguments.json:
        console.json({"puzzles": entries})
    else:
        console.print(*table(list(entries[0]), [list(map(str, e.values())) for e in entries]))
