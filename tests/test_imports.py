"""The direction of imports, as docs/architecture.md states it."""

import ast
import sys

import pytest

from tests.support import ROOT

MAY_IMPORT = {
    "language": set(),
    "model": {"language"},
    "compile": {"language", "model", "numpy"},
    "kernel": {"language", "model", "compile"},
    "engines": {
        "language",
        "model",
        "compile",
        "kernel",
        "numpy",
        "pysat",
        "pysolvers",
        "ortools",
        "greenlet",
    },
    "report": {
        "language",
        "model",
        "compile",
        "kernel",
        "engines",
        "solving",
        "results",
        "tabulate",
    },
}
ADAPTERS = {"pysat": "sat.py", "pysolvers": "sat.py", "ortools": "cpsat.py"}


def imports(path):
    """The libraries, and the parts of this package, that a file names."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                first, second, *_ = [*f"{prefix}{alias.name}".split("."), ""]
                if first not in sys.stdlib_module_names and second != "__version__":
                    yield second if first == "verifier" else first


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_each_part_imports_only_what_lies_below_it(part):
    paths = list(ROOT.glob(f"verifier/{part}/**/*.py"))
    assert paths
    for path in paths:
        assert set(imports(path)) <= MAY_IMPORT[part] | {part, "bits"}, path


def test_each_solver_has_one_adapter():
    paths = ROOT.glob("verifier/**/*.py")
    users = {(name, path.name) for path in paths for name in imports(path) if name in ADAPTERS}
    assert users == {*ADAPTERS.items(), ("ortools", "lp.py")}


def test_the_bundled_puzzles_hold_no_code():
    assert {path.suffix for path in (ROOT / "encodings").iterdir()} == {".toml"}
