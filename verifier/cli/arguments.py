"""The command line's grammar and its help."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable
from typing import Any

from verifier import __version__
from verifier.language.schema import KINDS
from verifier.run.tasks import ENGINES, Options

_EXAMPLES = """\
examples:
  verifier prove                           the founding puzzles
  verifier new counting > dice.toml        a file to start from
  verifier prove dice.toml                 its claims
  verifier ask switches "fewest_moves()"   one value

exit status (where several apply, the first of 4, 2, 1, 3):
  0  every claim came out as its file expects
  1  some claim did not, or `check` rejected a certificate
  2  bad input or usage
  3  some claim is UNKNOWN
  4  our own fault: engines disagreed, or the kernel rejected an engine's evidence
"""
_PUZZLES = "a file, a folder or a bundled name; none means the founding puzzles"


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="verifier",
        description="Prove or refute claims about puzzles, with evidence that a kernel re-checks.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    main.add_argument("--version", action=_Version, nargs=0, help="show ours and the solvers'")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *examples: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog="examples:\n" + "\n".join(f"  verifier {name} {e}" for e in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # so that a new flag never breaks a script
        )
        if name != "new":
            sub.add_argument("--json", action="store_true", help="print one JSON object")
        return sub

    prove = command(
        "prove",
        "settle every claim of some puzzles",
        "coprime --cross-check",
        "puzzles/ --jobs 2 --junit results.xml --certificates proofs/",
    )
    prove.add_argument("puzzles", nargs="*", metavar="PUZZLE", help=_PUZZLES)
    prove.add_argument("--junit", metavar="FILE", help="also write the results as JUnit XML")

    ask = command(
        "ask",
        "work out one value, or a table of them",
        'switches "sees_light(8)" --engine sat',
        'coprime "winner()" -p n=2..12 --csv',
    )
    ask.add_argument("--csv", action="store_true", help="print a CSV table")

    check = command("check", "re-check saved evidence, with no solver", "proofs/")
    check.add_argument("certificates", nargs="+", metavar="CERTIFICATE", help="a file or a folder")

    report = command("report", "write Markdown and HTML reports", "my.toml --out reports/")
    report.add_argument("puzzles", nargs="*", metavar="PUZZLE", help=_PUZZLES)
    report.add_argument("--out", metavar="DIR", default="reports", help="default: %(default)s")

    export = command(
        "export",
        "write DIMACS with its LRAT proof, or the CP-SAT model",
        'switches "sees_light(7)" --out formulas/',
    )
    export.add_argument("--out", metavar="DIR", default=".", help="default: the current folder")

    command("list", "show the bundled puzzles", "")
    new = command("new", "print a small, commented puzzle to start from", "game > my-game.toml")
    new.add_argument("kind", type=str.lower, choices=list(KINDS))

    for sub in (ask, export):
        sub.add_argument("puzzle", metavar="PUZZLE", help="a file or a bundled name")
        sub.add_argument("expression", metavar="EXPR", help='such as "fewest_moves()"')
    for sub in (prove, ask, report, export):
        _add_solving_options(sub)
    for sub in (prove, ask, report, export, check):
        _add_limits(sub)
    return main


def _add_solving_options(sub: argparse.ArgumentParser) -> None:
    sub.add_argument(
        "-p",
        "--param",
        dest="params",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="set a parameter; n=2..12 or n=2,4,8 tries each value",
    )
    sub.add_argument("--engine", choices=ENGINES, default="auto", help="default: %(default)s")
    sub.add_argument(
        "--cross-check", action="store_true", help="every engine that applies must agree"
    )
    sub.add_argument(
        "--certificates",
        metavar="DIR",
        help="save evidence here, and re-check what is already here",
    )


def _add_limits(sub: argparse.ArgumentParser) -> None:
    sub.add_argument(
        "--time-limit",
        type=_positive(float, "a number of seconds"),
        default=Options.time_limit,
        metavar="SECONDS",
        help="for each claim; default: %(default)s",
    )
    sub.add_argument(
        "--memory-limit",
        type=_positive(_size, "a size such as 500M or 4G"),
        default=Options.memory_limit,
        metavar="SIZE",
        help="for each job, such as 500M or 4G; a bare number is in MB; default: 4G",
    )
    sub.add_argument(
        "-j",
        "--jobs",
        type=_positive(int, "a whole number"),
        default=1,
        metavar="N",
        help="claims to work on at once; default: %(default)s",
    )


def _positive(read: Callable[[str], float], wanted: str) -> Callable[[str], float]:
    def checked(text: str) -> float:
        try:
            if read(text) > 0:
                return read(text)
        except (ValueError, OverflowError):
            pass
        raise argparse.ArgumentTypeError(f"expected {wanted}, above zero, not {text!r}")

    return checked


def _size(text: str) -> int:
    match = re.fullmatch(r"([\d.]+)\s*(?:([KMGT])(?:I?B)?)?", text.upper())
    if not match:
        raise ValueError(text)
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or "M"))


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import PackageNotFoundError, version

        from verifier.engines.sat import SOLVER

        print(f"puzzle-verifier {__version__}")
        for package, solver in (("python-sat", SOLVER), ("ortools", "CP-SAT")):
            try:
                print(f"{package} {version(package)} ({solver})")
            except PackageNotFoundError:
                print(f"{package} is not installed")
        sys.exit(0)
