"""`verifier schema`: a JSON Schema of the puzzle file, for an editor."""

from __future__ import annotations

import json
from argparse import Namespace

from verifier.cli.console import Console
from verifier.language.json_schema import json_schema


def run(arguments: Namespace, console: Console) -> None:
    console.print(json.dumps(json_schema(), indent=2))
