"""The direction of imports, as docs/architecture.md states it."""

import ast
import json
import shutil
import sys
from functools import cache
from graphlib import TopologicalSorter

import pytest

from tests.shell import verifier
from tests.stored.test_stored import PERMANENT
from tests.support import ROOT

PACKAGE = ROOT / "verifier"
MAY_IMPORT = {
    "language": set(),
    "model": {"language"},
    "compile": {"language", "model", "numpy", "wasmtime"},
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
# Two trusted files ask for hints, and check them. No verdict rests on the third.
USE_HINTS = {"kernel/packed/columns.py", "compile/packed/listing.py", "clarity/packed.py"}
ARRAYS = {"numpy", "gmpy2"}  # for the packed pipeline, in each of its layers
ADAPTERS = {
    "pysat": "sat.py",
    "pysolvers": "sat.py",
    "ortools": "cpsat.py",
    "wasmtime": "native.py",
}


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
        arrays = ARRAYS if path.parent.name in ("packed", "arrays", "hints") else set()
        arrays = arrays | ({"gmpy2"} if path.name == "simplex.py" else set())
        hints = {"engines"} if path.relative_to(PACKAGE).as_posix() in USE_HINTS else set()
        assert set(imports(path)) <= MAY_IMPORT[part] | {part, "bits"} | arrays | hints, path


def test_each_solver_has_one_adapter():
    paths = ROOT.glob("verifier/**/*.py")
    users = {(name, path.name) for path in paths for name in imports(path) if name in ADAPTERS}
    assert users == {*ADAPTERS.items(), ("ortools", "lp.py")}


def test_the_bundled_puzzles_hold_no_code():
    assert {path.suffix for path in (ROOT / "encodings").iterdir()} == {".toml"}


@cache
def needs():
    """For each module, the others that it imports: at its top, in a function, or for types."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }

    def named(path):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    inner = f"{node.module}.{alias.name}"
                    yield inner if inner in paths else node.module
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)

    return {name: set(named(path)) & paths.keys() - {name} for name, path in paths.items()}


def within(package, modules):
    return {name for name in modules if f"{name}.".startswith(f"verifier.{package}.")}


def reached_from(modules):
    found = list(modules)
    for module in found:
        found += needs()[module].difference(found)
    return set(found)


def test_of_the_engines_a_check_can_load_only_hints():
    trusted = [m for part in ("kernel", "compile", "clarity") for m in within(part, needs())]
    assert within("engines", reached_from(trusted)) == within("engines.hints", needs()) - {
        "verifier.engines.hints"
    }


def test_the_compiler_holds_nothing_that_the_kernel_does_not_use():
    unused = within("compile", needs()) - reached_from(within("kernel", needs()))
    assert all((ROOT / name.replace(".", "/")).is_dir() for name in unused), unused


def test_no_modules_import_each_other():
    def is_excused(user, used):
        # A rule names the type of the object that calls it.
        is_a_rule = used in ("verifier.compile.lifted", "verifier.compile.unroll")
        # A result draws itself in a notebook, and the top package holds the version.
        is_outward = used in ("verifier.report.notebook", "verifier")
        return is_outward or (is_a_rule and user.startswith(used))

    graph = {user: {m for m in used if not is_excused(user, m)} for user, used in needs().items()}
    assert len(list(TopologicalSorter(graph).static_order())) > 300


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
