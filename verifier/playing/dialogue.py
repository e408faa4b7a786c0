"""The author's lines, and what is said in reply."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Collection
from itertools import groupby
from random import Random
from typing import Generic, NamedTuple

from verifier.language.errors import Failure, OverLimit, PlacedError, PuzzleError, suggestion
from verifier.language.solutions import Rule
from verifier.language.values import Move, brief
from verifier.language.weights import Weighted
from verifier.playing import chance, moves
from verifier.playing.match import Hint, Match, P, View
from verifier.playing.timing import TOO_LARGE, gathered, in_time
from verifier.report import grids, pictures
from verifier.report.numbers import short
from verifier.run.drawing import undrawn

COMMANDS = {
    "hint": "a best move, and what it is worth",
    "undo": "take back your last move, and the replies to it",
    "moves": "list the legal moves; `moves TEXT` lists those that contain the text",
    "follow": "`follow NAME` makes the move that one of the file's strategies names",
    "help": "this list",
    "quit": "stop",
}
_LISTED, _SAMPLED, _LISTED_ON_REQUEST, _COUNTED = 30, 8, 100, 10_000  # moves
_UNATTENDED = 200  # moves in a row, after which the author is asked whether to go on
_READING, _DRAWING = 2, 1  # seconds


class Voice(NamedTuple):
    say: Callable[[str], None]
    warn: Callable[[str], None]
    complain: Callable[[PuzzleError], None]
    width: int = 96


class _Moment(NamedTuple, Generic[P]):
    position: P
    made: int  # moves
    forfeit: str = ""  # how a followed rule has lost, if it has


class Dialogue(Generic[P]):
    """`own` are the sides whose view is shown. The author moves for them, unless a rule does."""

    def __init__(self, match: Match[P], own: Collection[int], seed: int, voice: Voice) -> None:
        self.match, self.own, self.seed, self.voice = match, own, seed, voice
        self.puzzle = match.instance.puzzle
        self.ruled = {rule.player: rule for rule in match.rules}
        self.earlier: list[_Moment[P]] = []
        self._has_noted_obstacle = False
        position, notes = match.start(self._random("start", 0))
        self.now = _Moment(position, 0)
        self._tell(notes)
        self._guarded(self._go_on)

    @property
    def is_over(self) -> bool:
        return bool(self.now.forfeit or self.match.ending(self.now.position))

    @property
    def mover(self) -> int:
        return self.match.mover(self.now.position)

    @property
    def is_by_hand(self) -> bool:
        return self.mover in self.own and self.mover not in self.ruled

    @property
    def is_finished(self) -> bool:
        """Whether there is nothing left to do, and nothing to take back."""
        return not self.earlier and self.is_over

    def _random(self, purpose: str, made: int) -> Random:
        """A move that is taken back and made again goes the same way."""
        return Random(f"{self.seed} {purpose} {made}")

    def _say(self, text: str) -> None:
        for line in textwrap.wrap(
            text, self.voice.width, subsequent_indent="  ", break_on_hyphens=False
        ):
            self.voice.say(line.replace("\N{NO-BREAK SPACE}", " "))

    def _tell(self, notes: list[str]) -> None:
        if (obstacle := self.match.thinker.obstacle) and not self._has_noted_obstacle:
            self._has_noted_obstacle = True
            self._say(
                f"Note: {obstacle}. Play carries on by hand, and a reply is best only where it "
                f"says so.{self._remedy()}"
            )
        for note in notes:
            self._say(note)

    def _remedy(self) -> str:
        is_too_large = self.match.thinker.obstacle == TOO_LARGE
        return " A longer --time-limit may help." if is_too_large else ""

    # Commands

    def hear(self, line: str) -> None:
        self._guarded(lambda: self._obey(line))

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Failure as mistake:
            self._say(f"{str(mistake)[0].upper()}{str(mistake)[1:]}")
        except PuzzleError as error:
            self.voice.complain(error)
        except OverLimit as limit:
            self.voice.complain(limit.as_bad_input())

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        word, rest = word.lower(), rest.strip()
        if line.lower() in ("help", "?"):
            self._help()
        elif line.lower() == "undo":
            self._undo()
        elif self.is_over:
            self._say("Play is over: `undo` or `quit`." if line else "")
        elif not self.is_by_hand:
            self._go_on()
        elif line.lower() == "hint":
            self._hint()
        elif word == "moves" and not (rest and word in self.puzzle.moves):
            self._list(rest)
        elif word == "follow" and not (rest and word in self.puzzle.moves):
            self._follow(rest)
        elif line:
            self._by_hand(self._read(line))

    def _help(self) -> None:
        self._say(f"Type a move, {moves.forms(self.puzzle)}, or one of these:")
        for command, meaning in COMMANDS.items():
            self.voice.say(f"  {command:<7} {meaning}")

    def _undo(self) -> None:
        if not self.earlier:
            raise Failure("there is no move to take back.")
        self.now = self.earlier.pop()
        self._say("Taken back.")
        self._show()

    def _hint(self) -> None:
        hint = self.match.hint(self.now.position, insist=True)
        if hint is None:
            raise Failure(f"no hint: {self.match.thinker.obstacle}.{self._remedy()}")
        options = [
            str(move) if p == 1 else f"{move} with chance {short(p)}"
            for move, p in hint.mix.items()
        ]
        self._say(
            f"Hint: {', or '.join(options)} ({_merit(hint)})."
            if options
            else f"Hint: {hint.reason}."
        )

    def _read(self, line: str) -> Move:
        try:
            move = in_time(_READING, lambda: moves.read(self.match.instance, line, [*COMMANDS]))
            if move is None:
                raise Failure("that takes too long to work out")
        except Failure as mistake:
            stop = "" if str(mistake).endswith("?") else "."
            raise Failure(f"{mistake}{stop} Write {moves.forms(self.puzzle)}, or `help`.") from None
        return move

    def _by_hand(self, move: Move) -> None:
        if objection := self.match.objection(self.now.position, move):
            raise Failure(
                f"not legal: {brief(move, 200)}, since {objection}. `moves` lists the legal ones."
            )
        before = self.now
        self._make(move)
        self.earlier.append(before)
        self._go_on()

    def _follow(self, name: str) -> None:
        own = {n: rule for n, rule in self.puzzle.strategies.items() if rule.player == self.mover}
        name = name or (next(iter(own)) if len(own) == 1 else "")
        if name not in own:
            known = f"follow one of {', '.join(own)}" if own else "the file has no strategy for you"
            raise Failure(known + (suggestion(name, own) or "."))
        move, fault = self._named(own[name])
        if move is None:
            raise Failure(f"{fault}.")
        self._say(f"`{name}` plays {move}.")
        self._by_hand(move)

    # Moves

    def _make(self, move: Move) -> None:
        position, made, _ = self.now
        position, notes = self.match.after(position, move, self._random("draw", made))
        self.now = _Moment(position, made + 1)
        self._tell(notes)

    def _named(self, rule: Rule) -> tuple[Move | None, str]:
        """The rule's move, or else what is wrong with it. Each move of a set must be legal."""
        advice = self.match.advice(self.now.position, rule)
        random = self._random("choice", self.now.made)
        named = (advice.drawn(random),) if isinstance(advice, Weighted) else advice
        for move in named:
            if why := self.match.objection(self.now.position, move):
                return None, f"`{rule.name}` names {move}, which is illegal: {why}"
        return (random.choice(named), "") if named else (None, f"`{rule.name}` names no move")

    def _go_on(self) -> None:
        """Until the author is to move."""
        is_watching = all(side in self.ruled for side in self.own)
        for _ in range(_UNATTENDED):
            if self.is_over or self.is_by_hand:
                self._show()
                return
            if is_watching and self.mover in self.own:
                self._describe()
            self._move_unattended()
            if self.now.forfeit:
                self._say(self.now.forfeit)
                return
        self._say(f"Play has gone on for {_UNATTENDED} moves. Press Enter for more, or `quit`.")

    def _move_unattended(self) -> None:
        mover = self.mover
        if rule := self.ruled.get(mover):
            move, fault = self._named(rule)
            if move is None:
                self.now = self.now._replace(forfeit=f"{fault}. So the rule has lost.")
                return
            manner = detail = f"by `{rule.name}`"
        elif not self.puzzle.hides_state and self._has_one_move():
            (move,), manner, detail = self._some_legal(), "", "the only move"
        else:
            random = self._random("choice", self.now.made)
            hint = self.match.hint(self.now.position, insist=False)
            self._tell([])
            if hint and hint.mix:
                move = chance.by_weight(list(hint.mix), hint.mix.values(), random)
                manner, detail = "by an optimal strategy", _merit(hint)
            else:
                move = random.choice(self._some_legal())
                manner = detail = "at random"
        who = f"Player {mover}" if mover else "The player"
        is_unseen = self.puzzle.hides_state and mover not in self.own
        self._say(f"{who} moves ({manner})." if is_unseen else f"{who} plays {move} ({detail}).")
        self._make(move)

    def _has_one_move(self) -> bool:
        _, is_all = gathered(self.match.legal(self.now.position), 1)
        return is_all

    def _some_legal(self) -> list[Move]:
        legal, _ = gathered(self.match.legal(self.now.position), _COUNTED)
        return legal or [next(self.match.legal(self.now.position))]

    # What is shown

    def _show(self) -> None:
        self._describe()
        if ending := self.match.ending(self.now.position):
            self._say(ending)
            return
        legal, is_all = gathered(self.match.legal(self.now.position), _COUNTED)
        whose = f"Moves for player {self.mover}" if self.mover else "Moves"
        if is_all and len(legal) <= _LISTED:
            self._say(f"{whose}: {_in_a_row(legal)}")
            return
        sorts = (list(sort) for _, sort in groupby(legal, key=lambda move: move.name))
        number = f"{len(legal):,} in all" if is_all else "too many to count"
        self._say(f"{whose}: {', '.join(map(_sample, sorts))} ({number}; see `moves`)")

    def _list(self, text: str) -> None:
        wanted = "".join(text.split())
        fitting = (
            m for m in self.match.legal(self.now.position) if wanted in "".join(str(m).split())
        )
        legal, is_all = gathered(fitting, _LISTED_ON_REQUEST)
        if legal or is_all:
            self._say(_in_a_row(legal) or f"No legal move contains `{text}`.")
        if not is_all:
            self._say(f"There may be more, each of the form {moves.forms(self.puzzle)}.")

    def _describe(self) -> None:
        viewer = self.mover if self.mover in self.own else min(self.own)
        view = self.match.view(self.now.position, viewer)
        self._draw(view)
        for line in view.lines:
            self._say(line)

    def _draw(self, view: View) -> None:
        if not (self.puzzle.picture and (states := view.possible)):
            return
        easel, mover = pictures.easel(self.match.instance), self.mover
        try:
            cells = in_time(_DRAWING, lambda: pictures.overlaid(easel, states, mover))
        except PlacedError as error:
            error.context = ""  # it would name a state that may be hidden
            self.voice.warn(undrawn(error))
            return
        if cells is None:
            self.voice.warn(f"the picture is left out where it takes over {_DRAWING} s")
        for line in [] if cells is None else grids.framed(cells):
            self.voice.say(line)


def _merit(hint: Hint) -> str:
    return f"best: {hint.reason}" if hint.is_best else hint.reason


def _sample(listed: list[Move]) -> str:
    first = _in_a_row(listed[:_SAMPLED])
    return f"{first}, ..." if len(listed) > _SAMPLED else first


def _in_a_row(listed: list[Move]) -> str:
    """No line breaks inside a move."""
    return ", ".join(brief(move, 80).replace(" ", "\N{NO-BREAK SPACE}") for move in listed)
