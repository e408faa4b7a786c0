"""The direction of imports, as docs/architecture.md states it."""

import ast
import json
import shutil
import sys
from graphlib import TopologicalSorter

import pytest

from tests.shell import verifier
from tests.stored.test_stored import PERMANENT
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
    "clarity": {"language", "model", "compile", "kernel", "numpy"},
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
ARRAYS = {"numpy", "gmpy2"}  # for the packed pipeline, in each of its layers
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
        arrays = ARRAYS if path.parent.name == "packed" else set()
        assert set(imports(path)) <= MAY_IMPORT[part] | {part, "bits"} | arrays, path


def test_each_solver_has_one_adapter():
    paths = ROOT.glob("verifier/**/*.py")
    users = {(name, path.name) for path in paths for name in imports(path) if name in ADAPTERS}
    assert users == {*ADAPTERS.items(), ("ortools", "lp.py")}


def test_the_bundled_puzzles_hold_no_code():
    assert {path.suffix for path in (ROOT / "encodings").iterdir()} == {".toml"}


@pytest.mark.parametrize("part", ["language", "model", "run"])
def test_no_modules_import_each_other_even_for_types(part):
    prefix, needs = f"verifier.{part}", {}
    for path in ROOT.glob(f"verifier/{part}/*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        froms = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.startswith(prefix)]
        named = (f"{n.module}.{alias.name}" for n in froms for alias in n.names)
        needs[path.stem] = {name.split(".")[2] for name in named}
    assert len(list(TopologicalSorter(needs).static_order())) > 5


STORED = sorted(ROOT.glob("tests/stored/v*/*.json"))
CHECK_STORED = """
import sys
from pathlib import Path
from verifier.cli import main
assert Path(sys.modules["verifier"].__file__).is_relative_to(Path.cwd())
sys.exit(main(["check", *sys.argv[1:], "--json"]))
"""


def test_the_level_rules_needs_no_compiler_and_no_engine(tmp_path):
    left_out = shutil.ignore_patterns("compile", "engines")
    shutil.copytree(ROOT / "verifier", tmp_path / "verifier", ignore=left_out)
    shutil.copytree(ROOT / "tests/stored", tmp_path / "stored")
    names = [str(path.relative_to(ROOT / "tests/stored")) for path in STORED]
    command = [sys.executable, "-c", CHECK_STORED]
    done = verifier(*(f"stored/{name}" for name in names), command=command, cwd=tmp_path)
    statuses = [entry["status"] for entry in json.loads(done.stdout)["certificates"]]
    assert statuses == ["accepted" if name in PERMANENT else "unknown" for name in names]
    assert 40 < statuses.count("accepted") < len(names)
