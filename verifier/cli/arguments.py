"""The command line's grammar and its help."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from verifier import __version__
from verifier.language.kinds import KINDS
from verifier.run.machine import room_for_jobs
from verifier.run.tasks import ENGINES, LEVELS, Options, read_size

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
# Given no width, every parser would import `shutil` to measure the terminal.
_HELP = partial(argparse.RawDescriptionHelpFormatter, width=80)
_QUOTE = ' (an expression goes in quotes: "solvable(within=3)")'
_PUZZLES = "a file, a folder or a bundled name; none means the founding puzzles"
_ABOUT_THE_SHEET = ("--id-column", "--answer-column", "--decimal-mark", "--every-row")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    main = parser(*argv[:1])
    if not argv:
        main.exit(2, main.format_help())
    arguments, rest = main.parse_known_args(argv)
    # argparse leaves over the names that follow an option, as `b` in `prove a -j 2 b`.
    names = getattr(arguments, "certificates" if arguments.command == "check" else "puzzles", None)
    if rest and (names is None or any(word.startswith("-") for word in rest)):
        hint = _QUOTE if "expression" in arguments else ""
        main.error(f"unrecognized arguments: {' '.join(rest)}{hint}")
    if names is not None:
        names += rest
    if arguments.json and getattr(arguments, "csv", False):
        main.error("choose one of --csv and --json")
    for flag in _ABOUT_THE_SHEET if getattr(arguments, "answers", "") is None else ():
        if getattr(arguments, flag[2:].replace("-", "_")):
            main.error(f"{flag} is about a sheet of answers; name one with --answers")
    if getattr(arguments, "answers", None) is not None and not arguments.puzzles:
        main.error("--answers needs the puzzles too, as in `bank/ --answers answers.csv`")
    if "jobs" in arguments:
        arguments.has_chosen_jobs = arguments.jobs is not None
        arguments.jobs = arguments.jobs or room_for_jobs(arguments.memory_limit)
    return arguments


def parser(only: str = "") -> argparse.ArgumentParser:
    """If `only` names a command, the others are left out, since each takes time to build."""
    main = argparse.ArgumentParser(
        prog="verifier",
        description="Prove or refute claims about puzzles, with evidence that a kernel re-checks.",
        epilog=_EXAMPLES,
        formatter_class=_HELP,
    )
    main.add_argument("--version", action=_Version, nargs=0, help="show ours and the solvers'")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in [only] if only in _COMMANDS else _COMMANDS:
        summary, examples, json_key, options = _COMMANDS[name]
        sub = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog="examples:\n" + "\n".join(f"  verifier {name} {e}" for e in examples),
            formatter_class=_HELP,
            allow_abbrev=False,  # so that a new flag never breaks a script
        )
        sub.set_defaults(json=False, json_key=json_key, claims=[])
        if json_key:
            sub.add_argument("--json", action="store_true", help="print one JSON object")
        for add in options:
            add(sub)
    return main


def _add_puzzles(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("puzzles", nargs="*", metavar="PUZZLE", help=_PUZZLES)


def _add_question(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("puzzle", metavar="PUZZLE", help="a file or a bundled name")
    sub.add_argument("expression", metavar="EXPR", type=_text, help='such as "fewest_moves()"')


def _add_prove_options(sub: argparse.ArgumentParser) -> None:
    sub.add_argument(
        "--claim",
        dest="claims",
        action="append",
        type=_positive(int, "a claim's number"),
        metavar="N",
        help="only the Nth claim of the file; may be repeated",
    )
    sub.add_argument("--junit", metavar="FILE", help="also write the results as JUnit XML")


def _add_ask_options(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("--csv", action="store_true", help="print a CSV table")


def _add_check_options(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("certificates", nargs="+", metavar="CERTIFICATE", help="a file or a folder")
    sub.add_argument(
        "--against", metavar="PUZZLE", help="reject a certificate about other rules than these"
    )
    sub.add_argument(
        "--update", action="store_true", help="save the new evidence of what is proved again"
    )


def _add_report_options(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("--out", metavar="DIR", default="reports", help="default: %(default)s")


def _add_export_options(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("--out", metavar="DIR", default=".", help="default: the current folder")


def _add_kind(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("kind", metavar="KIND", help=f"{', '.join(KINDS)}, or a bundled name")


def _add_play_options(sub: argparse.ArgumentParser) -> None:
    sub.set_defaults(memory_limit=Options.memory_limit)
    sub.add_argument("puzzle", metavar="PUZZLE", help="a file or a bundled name")
    _add_parameters(sub, "set a parameter")
    sub.add_argument("--as", dest="side", choices=("1", "2", "both"), help="your side in a game")
    sub.add_argument(
        "--follow",
        type=_text,
        action="append",
        default=[],
        metavar="NAME",
        help="a strategy of the file makes its player's moves; one for each player",
    )
    sub.add_argument(
        "--aim",
        type=_text,
        metavar="EXPR",
        help='what best play is for, such as "P(won)"; default: what the claims first ask',
    )
    sub.add_argument("--seed", type=int, default=0, metavar="N", help="for chance; default: 0")
    sub.add_argument(
        "--time-limit",
        type=seconds,
        default=3,
        metavar="SECONDS",
        help="for finding a best reply, or 4 times it for a hint; default: %(default)s",
    )


def _add_bank_options(sub: argparse.ArgumentParser) -> None:
    group = sub.add_argument_group("a bank")
    group.add_argument(
        "--tag",
        dest="tags",
        type=_text,
        action="append",
        default=[],
        metavar="TAG",
        help="only the files with this tag; may be repeated",
    )
    group.add_argument(
        "--answers",
        metavar="FILE",
        help="a workbook, CSV or JSON, whose row with a file's id sets its parameter `answer`",
    )
    group.add_argument("--id-column", type=_text, metavar="NAME", help="default: id")
    group.add_argument("--answer-column", type=_text, metavar="NAME", help="default: answer")
    group.add_argument(
        "--decimal-mark",
        choices=(".", ","),
        metavar="MARK",
        help="a point or a comma, which settles a cell such as 1,234",
    )
    group.add_argument("--every-row", action="store_true", help="a row with no file is an error")


def _add_parameters(sub: argparse.ArgumentParser, meaning: str) -> None:
    sub.add_argument(
        "-p",
        "--param",
        dest="params",
        type=_text,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=meaning,
    )


def _add_solving_options(sub: argparse.ArgumentParser) -> None:
    _add_parameters(sub, "set a parameter; n=2..12 or n=2,4,8 tries each value")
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
        "--require",
        choices=LEVELS,
        default=Options.require,
        help="the weakest trust level that will do; default: %(default)s",
    )
    sub.add_argument(
        "--time-limit",
        type=seconds,
        default=Options.time_limit,
        metavar="SECONDS",
        help="of processor time, for each claim; default: %(default)s",
    )
    sub.add_argument(
        "--memory-limit",
        type=size,
        default=Options.memory_limit,
        metavar="SIZE",
        help="for each job, such as 500M or 4G; a bare number is in MB; default: 4G",
    )
    sub.add_argument(
        "-j",
        "--jobs",
        type=_positive(int, "a whole number"),
        metavar="N",
        help="claims to work on at once; default: as many as the cores and memory allow",
    )


class _Command(NamedTuple):
    summary: str
    examples: list[str]
    json_key: str  # under which `--json` lists its results, if it has that option
    options: list[Callable[[argparse.ArgumentParser], None]]


_COMMANDS = {
    "prove": _Command(
        "settle every claim of some puzzles",
        [
            "coprime --cross-check",
            "puzzles/ --jobs 2 --junit results.xml --certificates proofs/",
            "bank/ --answers answers.csv --tag dice",
        ],
        "claims",
        [_add_puzzles, _add_prove_options, _add_bank_options, _add_solving_options, _add_limits],
    ),
    "ask": _Command(
        "work out one value, or a table of them",
        ['switches "sees_light(8)" --engine sat', 'coprime "winner()" -p n=2..12 --csv'],
        "answers",
        [_add_ask_options, _add_question, _add_solving_options, _add_limits],
    ),
    "check": _Command(
        "re-check saved evidence",
        ["proofs/", "proofs/dice-1.json --against dice.toml"],
        "certificates",
        [_add_check_options, _add_limits],
    ),
    "report": _Command(
        "write Markdown and HTML reports",
        ["my.toml --out reports/"],
        "claims",
        [_add_puzzles, _add_report_options, _add_bank_options, _add_solving_options, _add_limits],
    ),
    "export": _Command(
        "write DIMACS with its LRAT proof, or the CP-SAT model",
        ['switches "sees_light(7)" --out formulas/'],
        "files",
        [_add_export_options, _add_question, _add_solving_options, _add_limits],
    ),
    "play": _Command(
        "try a puzzle's rules by hand",
        ["tic-tac-toe --as 2", "coprime -p n=8", "monty-hall --follow switch --seed 7"],
        "",
        [_add_play_options],
    ),
    "list": _Command("show the bundled puzzles", ["--json"], "puzzles", []),
    "schema": _Command("print a JSON Schema of the puzzle file", ["> puzzle.schema.json"], "", []),
    "new": _Command(
        "print a small, commented puzzle to start from",
        ["game > my-game.toml", "switches > my-switches.toml"],
        "",
        [_add_kind],
    ),
}


def _text(argument: str) -> str:
    """In an ASCII locale Python cannot decode what was typed, which is almost surely UTF-8."""
    if re.search("[\udc80-\udcff]", argument):
        return os.fsencode(argument).decode(errors="replace")
    return argument


def _positive(read: Callable[[str], float], wanted: str) -> Callable[[str], float]:
    def checked(text: str) -> float:
        try:
            if read(text) > 0:
                return read(text)
        except (ValueError, OverflowError):
            pass
        raise argparse.ArgumentTypeError(f"expected {wanted}, above zero, not {text!r}")

    return checked


seconds = _positive(float, "a number of seconds")
size = _positive(read_size, "a size such as 500M or 4G")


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
