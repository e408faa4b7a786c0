"""`verifier play`: try the rules by hand."""

from __future__ import annotations

import io
import re
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from verifier.clarity.wording import Wording
from verifier.cli import params, running
from verifier.cli.console import Console
from verifier.language.errors import OverLimit, Place, PuzzleError, suggestion
from verifier.language.instance import Instance
from verifier.language.puzzle import Puzzle
from verifier.language.solutions import Rule
from verifier.playing.dialogue import Dialogue, Voice
from verifier.playing.game_match import GameMatch
from verifier.playing.match import Match
from verifier.playing.strategy_match import StrategyMatch
from verifier.report.quoting import printable, prose
from verifier.report.terminal import BOLD
from verifier.run import planning
from verifier.run.tasks import Options

_PROMPT = "> "
_COMMENT = re.compile(r"""^#.*|\s+#[^'"]*$""")  # but not the `#` in a string
_QUIT = ("quit", "exit")
_ROLES = {
    (): "You watch. ",
    (0,): "",
    (1,): "You are player 1. ",
    (2,): "You are player 2. ",
    (1, 2): "You play both sides. ",
}


def run(arguments: Namespace, console: Console) -> None:
    instance = _instance(arguments)
    puzzle = instance.puzzle
    rules = _rules(puzzle, arguments.follow)
    own = _sides(puzzle, arguments.side, rules)
    sort = StrategyMatch if puzzle.kind == "strategy" else GameMatch
    match: Match[Any] = sort(instance, rules, arguments.time_limit, arguments.aim)

    def say(line: str) -> None:
        console.print(printable(line))

    console.print(console.terminal.paint(f"# {prose(puzzle.title) or puzzle.name}", BOLD))
    by_hand = tuple(side for side in own if side not in {rule.player for rule in rules})
    say(f"{_ROLES[by_hand]}Best play is for {match.aim}.")
    if by_hand:
        say("Type a move, `hint`, `undo`, `help` or `quit`.")
    voice = Voice(say, console.warn, console.error)
    if sys.stdout.isatty():
        voice = voice._replace(width=min(voice.width, shutil.get_terminal_size().columns))
    try:
        dialogue = Dialogue(match, own, arguments.seed, voice)
    except OverLimit as limit:
        raise limit.as_bad_input() from None
    lines = _lines(console)
    while not dialogue.is_finished and (line := next(lines, "quit")).lower() not in _QUIT:
        dialogue.hear(line)


def _instance(arguments: Namespace) -> Instance:
    puzzle = running.read(arguments.puzzle, Options())
    if puzzle.kind == "counting":
        raise PuzzleError(
            "a counting puzzle has no moves, so there is nothing to play; "
            'to see one of its states, try `verifier ask PUZZLE "possible()"`',
            Place(puzzle.file),
        )
    Wording(puzzle)  # refuses rules that can be read two ways
    grid = params.grid(puzzle, params.split(arguments.params), Options())
    if several := [name for name, values in grid.items() if len(values) > 1]:
        raise PuzzleError(f"`play` takes one value for `{several[0]}`")
    return Instance(puzzle).at(next(planning.settings(puzzle, grid)))


def _rules(puzzle: Puzzle, names: list[str]) -> tuple[Rule, ...]:
    known = puzzle.strategies
    for name in names:
        if name not in known:
            others = f"; it has {', '.join(known)}" if known else "; add one as [strategies.NAME]"
            message = f"this file has no strategy `{name}`{suggestion(name, known) or others}"
            raise PuzzleError(message, Place(puzzle.file))
    rules = sorted((known[name] for name in dict.fromkeys(names)), key=lambda rule: rule.player)
    if len({rule.player for rule in rules}) < len(rules):
        raise PuzzleError("--follow takes one strategy for each player, and these are for the same")
    return tuple(rules)


def _sides(puzzle: Puzzle, chosen: str | None, rules: tuple[Rule, ...]) -> tuple[int, ...]:
    """By default, the first that no rule plays."""
    if puzzle.kind != "game":
        if chosen:
            raise PuzzleError(f"--as is for a game, and a {puzzle.kind} has one player")
        return (0,)
    if chosen:
        return (1, 2) if chosen == "both" else (int(chosen),)
    return tuple(sorted({1, 2} - {rule.player for rule in rules})[:1]) or (1, 2)


def _lines(console: Console) -> Iterator[str]:
    """Piped lines are echoed, so that the output reads as it would at a terminal."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    if sys.stdin and sys.stdin.isatty():
        yield from _typed(console)
        return
    for line in map(str.strip, sys.stdin or ()):
        if not line.startswith("#"):
            console.print(printable(_PROMPT + line))
            yield _COMMENT.sub("", line)


def _typed(console: Console) -> Iterator[str]:
    import readline  # noqa: F401 - it gives `input` editing and a history

    try:
        while True:
            yield _COMMENT.sub("", input(_PROMPT).strip())
    except EOFError:
        console.print("")
