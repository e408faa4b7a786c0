"""The lines that verdicts trust, and those that one check loads, less blanks and comments."""

from __future__ import annotations

import ast
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks import measure

ROOT = measure.HERE.parent
PARTS = ("language", "model", "kernel", "compile")
HEADERS = ["Lines", *(f"`{part}`" for part in PARTS), "In all"]
SAMPLES = {
    "A count, by enumeration": "v1/two-dice-2",
    "A plan, and a refutation of any shorter": "v1/switches-2",
    "A game's nimbers, by parts (compiled)": "v1/kayles-n=30-nimber",
    "Packed states (compiled)": "v2/packed-distances",
    "An extreme, by SAT (compiled)": "v2/constraints-golomb-minimum",
}
_CHECK = """
import sys
from verifier.kernel import certificate
certificate.verify(certificate.read(open(sys.argv[1], "rb").read()))
print(*(m.__file__ for name, m in sys.modules.items() if name.startswith("verifier")), sep="\\n")
"""


def rows() -> Iterator[list[object]]:
    yield _row("The whole trusted base", (ROOT / "verifier").rglob("*.py"))
    with tempfile.TemporaryDirectory() as folder:
        for verdict, sample in SAMPLES.items():
            copy = shutil.copy(ROOT / "tests/stored" / f"{sample}.json", folder)
            measure.once([measure.VERIFIER, "check", "--update", copy])
            loaded = subprocess.check_output([sys.executable, "-c", _CHECK, copy], text=True)
            yield _row(verdict, map(Path, loaded.splitlines()))


def _row(name: str, files: Iterable[Path]) -> list[object]:
    lines = Counter[str]()
    for file in files:
        lines[file.relative_to(ROOT / "verifier").parts[0]] += _code_lines(file)
    counts = [lines[part] for part in PARTS]
    return [name, *(f"{n:,}" for n in (*counts, sum(counts)))]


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
