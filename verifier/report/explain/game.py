"""How a game goes: the first moves, the replies to them, and a line of play."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import xor

from verifier.bits import mapped
from verifier.kernel.game.forms import Game, game_of
from verifier.kernel.proofs.game import Evidence, InForm, Margins, Nimbers, Replies
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Number, Value, show
from verifier.model.arena import OUTCOME, Alternative, Position
from verifier.report.blocks import Block, Branch, Rows, Steps, Text, Tree
from verifier.report.explain import scenes
from verifier.report.numbers import counted

_BRIEF_LINE, _FULL_LINE = 12, 60  # moves
_BRIEF_REPLIES, _FULL_ROWS = 24, 100
_TREE_WIDTH, _TREE_ROUNDS = 8, 2
_WIDTH = 96


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    game = game_of(question, evidence)
    if game.root in OUTCOME or not game.arena.options(game.root):
        return [Text(f"There is nothing to choose: {_ending(game, game.root, game.mover)}.")]
    proof = evidence.proof if isinstance(evidence, InForm) else evidence
    if isinstance(proof, Replies):
        advice: _Advice = _Strategy(game, proof)
    else:
        advice = _Nimbers(game, proof) if isinstance(proof, Nimbers) else _Margins(game, proof)
    story = _Story(game, advice, _hero(game, proof, value), value)
    return [*story.in_full()] if full else [*story.in_brief()]


def _hero(game: Game, proof: Evidence, value: Value) -> int:
    """The player whose side the evidence takes; 0 for both."""
    match game.question.name:
        case "margin":
            return 0
        case "winner":
            return int(value)
        case "game_length" if isinstance(proof, Replies):
            return int(proof.answer[0])
        case "wins":
            return int(game.question.arguments["p"] if value else 3 - game.question.arguments["p"])
    return game.mover if value else 3 - game.mover


class _Advice:
    """What the evidence says about a position, if anything."""

    def __init__(self, game: Game) -> None:
        self.arena = game.arena

    def best(self, position: Position) -> Alternative | None:
        raise NotImplementedError

    def worth(self, position: Position) -> str:
        """For the mover there, in words that follow "player 2"."""
        raise NotImplementedError

    def stubbornness(self, position: Position) -> tuple[int, int]:
        """Greater where the mover there is promised less."""
        return 0, 0


class _Strategy(_Advice):
    def __init__(self, game: Game, proof: Replies) -> None:
        super().__init__(game)
        self._entries = {reply.position: reply[1:] for reply in proof.replies}

    def best(self, position: Position) -> Alternative | None:
        if position not in self._entries:
            return None
        choice = self._entries[position][0]
        child = self.arena.play(position, choice)
        return None if child is None else (choice, child)

    def worth(self, position: Position) -> str:
        if position not in self._entries:
            return ""
        _, sign, moves = self._entries[position]
        if sign < 0:
            return f"does not lose within {counted(moves - 1, 'move')}"
        return "wins" if sign else "does not lose"

    def stubbornness(self, position: Position) -> tuple[int, int]:
        _, sign, moves = self._entries.get(position, (None, 1, 0))
        return -sign, sign * moves


class _Nimbers(_Advice):
    def __init__(self, game: Game, proof: Nimbers) -> None:
        super().__init__(game)
        self._known = {part: k for part, k, reply in proof.entries if reply is None}
        for symmetry in proof.symmetries:
            images = [1 << move for move in symmetry]
            self._known |= {mapped(part, images): k for part, k in self._known.items()}

    def nimber(self, position: Position) -> int | None:
        parts = [position] if position in self._known else self.arena.parts(position)
        known = all(part in self._known for part in parts)
        return reduce(xor, (self._known[part] for part in parts), 0) if known else None

    def best(self, position: Position) -> Alternative | None:
        if self.nimber(position) == 0:
            return None
        return next((o for o in self.arena.options(position) if self.nimber(o[1]) == 0), None)

    def worth(self, position: Position) -> str:
        nimber = self.nimber(position)
        if nimber is None:
            return "wins" if self.best(position) else ""
        return f"{'wins' if nimber else 'loses'} (nimber {nimber})"


class _Margins(_Advice):
    def __init__(self, game: Game, proof: Margins) -> None:
        super().__init__(game)
        self._known = dict(proof.margins)

    def net(self, position: Position, option: Alternative) -> Number:
        net: Number = self.arena.gain(position, option[0]) - self._known.get(option[1], 0)
        return net

    def best(self, position: Position) -> Alternative | None:
        options = self.arena.options(position)
        return max(options, key=lambda option: self.net(position, option), default=None)


class _Story:
    def __init__(self, game: Game, advice: _Advice, hero: int, value: Value) -> None:
        self.game, self.arena, self.advice, self.hero = game, game.arena, advice, hero
        self.name = game.question.name
        self.openings = dict(game.openings())
        self.winning = [m for m in self.openings if self.name == "winning_moves" and m in value]
        # The first moves to which the evidence holds a reply.
        answered = self.name == "winning_moves" or hero == 3 - game.mover
        self.answered = [m for m in self.openings if answered and m not in self.winning]

    def in_brief(self) -> Iterator[Block]:
        yield from self._sum()
        moves, end = self._line(_BRIEF_LINE)
        if moves:
            yield _wrapped(f"{self._caption()}:", [str(move) for move in moves], f"; {end}.")
            yield from self._boards(moves, full=False)
        replies = [f"{m} → {r}" for m in self.answered[:_BRIEF_REPLIES] if (r := self._reply(m))]
        if replies and "within" not in self.game.question.arguments:
            left_out = len(self.answered) - _BRIEF_REPLIES
            which = "other first move" if self.winning else "first move"
            caption = f"Player {3 - self.game.mover}'s reply to each {which}:"
            yield _wrapped(caption, replies, f", and {left_out:,} more." if left_out > 0 else ".")

    def in_full(self) -> Iterator[Block]:
        yield from self._sum()
        moves, end = self._line(_FULL_LINE)
        if moves:
            players = (self.game.mover, 3 - self.game.mover)
            steps = [f"player {players[i % 2]}: {move}" for i, move in enumerate(moves)]
            yield Steps(self._caption(), steps)
            yield from self._boards(moves, full=True)
            yield Text(f"{end[0].upper()}{end[1:]}.")
        rows = [self._row(move) for move in islice(self.openings, _FULL_ROWS)]
        if rows := [row for row in rows if row[1]]:
            shown = f" ({len(rows)} of {len(self.openings):,})" * (len(rows) < len(self.openings))
            yield Rows(f"First moves{shown}", ["Move", "Then", "Reply"], rows)
        if self.hero and (branches := self._tree()):
            yield Tree(f"How player {self.hero} plays", branches)

    def _boards(self, moves: list[Move], full: bool) -> list[Block]:
        instance, opening = self.game.question.instance, self.game.question.arguments.get("after")
        return scenes.boards(instance, scenes.of_a_line(instance, opening or (), moves), full)

    def _sum(self) -> Iterator[Block]:
        if isinstance(self.advice, _Nimbers):
            nimbers = [self.advice.nimber(part) for part in self.arena.parts(self.game.root)]
            if 1 < len(nimbers) <= _BRIEF_REPLIES and None not in nimbers:
                caption = f"The game is a sum of {len(nimbers)} independent parts, with the nimbers"
                total = self.advice.nimber(self.game.root)
                yield _wrapped(caption, [str(k) for k in nimbers], f"; their xor is {total}.")

    def _caption(self) -> str:
        if not self.hero or self.name == "game_length":
            return "A line of best play"
        return f"A line of player {self.hero}'s strategy"

    def _first(self) -> tuple[Move, Position] | None:
        if self.winning:
            return self.winning[0], self.openings[self.winning[0]]
        return self._next(self.game.root, self.game.mover)

    def _next(self, position: Position, player: int) -> tuple[Move, Position] | None:
        """The advised move; for the hero's opponent, failing that, the one that lasts longest.
        Ties go to the last, which is usually the boldest and keeps the line short."""
        if position in OUTCOME:
            return None
        option = self.advice.best(position)
        if not option and player != self.hero and (options := self.arena.options(position)):
            option = max(options[::-1], key=lambda option: self.advice.stubbornness(option[1]))
        return option and (self.arena.move(option[0], player), option[1])

    def _line(self, longest: int) -> tuple[list[Move], str]:
        moves: list[Move] = []
        position, player, step = self.game.root, self.game.mover, self._first()
        met, bound = {(position, player)}, self.game.question.arguments.get("within", INF)
        while step and len(moves) < min(longest, bound):
            (move, position), player = step, 3 - player
            moves.append(move)
            if (position, player) in met:
                return moves, "then play repeats"
            met.add((position, player))
            step = self._next(position, player)
        if position in OUTCOME or not self.arena.options(position):
            return moves, "then " + _ending(self.game, position, player)
        if len(moves) == bound:
            return moves, f"player {3 - self.hero} has not won by then"
        return moves, "and so on"

    def _reply(self, opening: Move) -> str:
        position, player = self.openings[opening], 3 - self.game.mover
        if position not in OUTCOME and (option := self.advice.best(position)):
            return str(self.arena.move(option[0], player))
        if position in OUTCOME or not self.arena.options(position):
            return f"({_ending(self.game, position, player)})"
        return ""

    def _row(self, opening: Move) -> list[str]:
        game, position, other = self.game, self.openings[opening], 3 - self.game.mover
        over = position in OUTCOME or not self.arena.options(position)
        reply = "" if over or opening in self.winning else self._reply(opening)
        if isinstance(self.advice, _Margins):
            options = self.arena.options(game.root)
            option = next(o for o in options if self.arena.move(o[0], game.mover) == opening)
            margin = self.advice.net(game.root, option) * (1 if game.mover == 1 else -1)
            return [str(opening), f"the margin is {show(margin)}", reply]
        if over:
            return [str(opening), _ending(game, position, other), ""]
        if opening in self.winning:
            return [str(opening), f"player {game.mover} wins", ""]
        worth = self.advice.worth(position)
        return [str(opening), worth and f"player {other} {worth}", reply]

    def _tree(self) -> list[Branch]:
        if self.hero != self.game.mover:
            return self._answers(self.game.root, _TREE_ROUNDS)
        first = self._first()
        return [Branch(str(first[0]), self._answers(first[1], _TREE_ROUNDS))] if first else []

    def _answers(self, position: Position, rounds: int) -> list[Branch]:
        """The opponent's moves, folded where the hero's reply is the same."""
        if position in OUTCOME:
            return []
        options = self.arena.options(position)
        if not rounds:
            return [Branch("and so on", [])] if options else []
        folded: dict[Move, list[tuple[Move, Position]]] = {}
        for choice, child in options[:_FULL_ROWS]:
            if step := self._next(child, self.hero):
                move = self.arena.move(choice, 3 - self.hero)
                folded.setdefault(step[0], []).append((move, step[1]))
        branches, covered = [], 0
        for reply, cases in islice(folded.items(), _TREE_WIDTH):
            alike = len({after for _, after in cases}) == 1
            label = f"if {' or '.join(str(move) for move, _ in cases)}, then {reply}"
            branches.append(Branch(label, self._answers(cases[0][1], rounds - 1) if alike else []))
            covered += len(cases)
        if branches and covered < len(options):
            branches.append(Branch(f"... and {counted(len(options) - covered, 'more case')}", []))
        return branches


def _ending(game: Game, position: Position, player: int) -> str:
    """What has become of a game in which this player would be next."""
    if game.question.name == "margin":
        return "the game is over"
    if position in OUTCOME:
        winner = player if position == "wins" else 3 - player
        return "it is a draw" if position == "draws" else f"player {winner} has won"
    lacks = "has no move" if game.arena.exact else "cannot play on"
    return f"player {player} {lacks}, and {game.arena.stuck}"


def _wrapped(caption: str, items: list[str], tail: str) -> Text:
    """Breaks lines between items only."""
    unbroken = ", ".join(item.replace(" ", "\0") for item in items)
    text = textwrap.fill(
        f"{caption} {unbroken}{tail}",
        _WIDTH,
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return Text(text.replace("\0", " "))
