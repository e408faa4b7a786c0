"""`verifier new`: a puzzle to start from."""

from __future__ import annotations

from argparse import Namespace

from verifier import sources
from verifier.cli.console import Console


def run(arguments: Namespace, console: Console) -> None:
    console.print_file(sources.template(arguments.kind.lower()))
