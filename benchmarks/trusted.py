"""The lines of ours that a check loads, for each sort of verdict, less blanks and comments."""

from __future__ import annotations

import ast
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks import measure

ROOT = measure.HERE.parent
PARTS = ("language", "model", "kernel", "compile")
HEADERS = ["Verdict", "Level", *(f"`{part}`" for part in PARTS), "In all", "NumPy"]
SAMPLES = {
    "A process": "v1/hht-before-htt-1",
    "A rule, played out": "v2/pile-following",
    "Two mixed strategies": "v2/hands-equilibrium",
    "A game's strategy": "v1/tic-tac-toe-winner",
    "A game's nimbers, by parts": "v1/kayles-n=30-nimber",
    "A plan, and a refutation of any shorter": "v1/switches-2",
    "A plan, with states too many to list": "v1/lamps-fewest_moves",
    "Packed states": "v2/packed-distances",
    "An argument, by SAT": "v2/nim-by-xor-winner-by-an-argument",
    "A count, by enumeration": "v1/two-dice-2",
    "An extreme, by SAT": "v2/constraints-golomb-minimum",
    "A count, by a sweep": "v1/birthday-1",
}
_CHECK = """
import sys
from verifier.kernel import certificate
print(certificate.verify(certificate.read(open(sys.argv[1], "rb").read())).trust)
print("numpy" in sys.modules)
print(*(m.__file__ for name, m in sys.modules.items() if name.startswith("verifier")), sep="\\n")
"""


def rows() -> Iterator[list[object]]:
    for verdict, sample in SAMPLES.items():
        command = [sys.executable, "-c", _CHECK, str(ROOT / "tests/stored" / f"{sample}.json")]
        level, numpy, *files = subprocess.check_output(command, text=True).splitlines()
        lines = Counter[str]()
        for file in map(Path, files):
            lines[file.relative_to(ROOT / "verifier").parts[0]] += _code_lines(file)
        counts = (*(lines[part] for part in PARTS), lines.total())
        yield [verdict, level, *(f"{n:,}" for n in counts), "yes" * (numpy == "True")]


def _code_lines(file: Path) -> int:
    text = file.read_text(encoding="utf-8")
    prose = {
        number
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        for number in range(node.lineno, node.end_lineno + 1)
    }
    numbered = enumerate(map(str.strip, text.splitlines()), 1)
    return sum(line[:1] not in ("", "#") and number not in prose for number, line in numbered)
