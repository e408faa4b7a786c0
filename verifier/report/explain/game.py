"""How a game goes: the first moves, the replies to them, and a line of play."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import islice

from verifier.kernel.game.forms import Game, game_of
from verifier.kernel.proofs.game import Evidence
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Value, show
from verifier.model.arena import OUTCOME, Position
from verifier.report.blocks import Block, Branch, Rows, Steps, Text, Tree
from verifier.report.explain import scenes
from verifier.report.explain.abridging import more_cases
from verifier.report.explain.policy import Choice
from verifier.report.explain.policy.games import ByMargins, ByNimbers, OnArena, ToMove, of_a_game

_BRIEF_LINE, _FULL_LINE = 12, 60  # moves
_BRIEF_REPLIES, _FULL_ROWS = 24, 100
_TREE_WIDTH, _TREE_ROUNDS = 8, 2
_WIDTH = 96


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    game = game_of(question, evidence)
    if game.root in OUTCOME or not game.arena.options(game.root):
        return [Text(f"There is nothing to choose: {_ending(game, game.root, game.mover)}.")]
    account = _Account(game, of_a_game(game, evidence, value), value)
    return list(account.in_full() if full else account.in_brief())


class _Account:
    def __init__(self, game: Game, policy: OnArena, value: Value) -> None:
        self.game, self.arena, self.policy, self.side = game, game.arena, policy, policy.side
        self.question, self.second = game.question, 3 - game.mover
        self.openings = dict(game.openings())
        lists_winners = self.question.name == "winning_moves"
        self.winning = [move for move in self.openings if move in value] if lists_winners else []
        self.answered: list[Move] = []  # the first moves to which the evidence holds a reply
        if lists_winners or self.side == self.second:
            self.answered = [move for move in self.openings if move not in self.winning]

    def in_brief(self) -> Iterator[Block]:
        yield from self._sum()
        moves, end = self._line(_BRIEF_LINE)
        if moves:
            yield _wrapped(f"{self._caption()}:", [str(move) for move in moves], f"; {end}.")
            yield from self._boards(moves, full=False)
        replies = [f"{m} → {r}" for m in self.answered[:_BRIEF_REPLIES] if (r := self._reply(m))]
        if replies and "within" not in self.question.arguments:
            left_out = len(self.answered) - _BRIEF_REPLIES
            which = "other first move" if self.winning else "first move"
            caption = f"Player {self.second}'s reply to each {which}:"
            yield _wrapped(caption, replies, f", and {left_out:,} more." if left_out > 0 else ".")

    def in_full(self) -> Iterator[Block]:
        yield from self._sum()
        moves, end = self._line(_FULL_LINE)
        if moves:
            players = (self.game.mover, self.second)
            steps = [f"player {players[i % 2]}: {move}" for i, move in enumerate(moves)]
            yield Steps(self._caption(), steps)
            yield from self._boards(moves, full=True)
            yield Text(f"{end[0].upper()}{end[1:]}.")
        outlooks = {move: self._outlook(move) for move in islice(self.openings, _FULL_ROWS)}
        if rows := [self._row(move, outlook) for move, outlook in outlooks.items() if outlook]:
            caption = "First moves"
            if len(rows) < len(self.openings):
                caption += f" ({len(rows)} of {len(self.openings):,})"
            yield Rows(caption, ["Move", "Then", "Reply"], rows)
        if self.side and (branches := self._tree()):
            yield Tree(f"How player {self.side} plays", branches)

    def _sum(self) -> Iterator[Block]:
        if isinstance(self.policy, ByNimbers):
            nimbers = [self.policy.nimber(part) for part in self.arena.parts(self.game.root)]
            if 1 < len(nimbers) <= _BRIEF_REPLIES and None not in nimbers:
                caption = f"The game is a sum of {len(nimbers)} independent parts, with the nimbers"
                total = self.policy.nimber(self.game.root)
                yield _wrapped(caption, [str(k) for k in nimbers], f"; their xor is {total}.")

    # A line of play

    def _caption(self) -> str:
        if not self.side or self.question.name == "game_length":
            return "A line of best play"
        return f"A line of player {self.side}'s strategy"

    def _first(self) -> Choice[ToMove] | None:
        if not self.winning:
            return self.policy.choice(self.policy.starts[0])
        move = self.winning[0]
        return Choice(move, [ToMove(self.openings[move], self.second)])

    def _line(self, longest: int) -> tuple[Sequence[Move], str]:
        """Its moves, and what then happens."""
        within = self.question.arguments.get("within", INF)
        line = self.policy.line(min(longest, within), self._first())
        position, player = line.positions[-1]
        if line.repeats:
            return line.moves, "then play repeats"
        if self.policy.is_over(position):
            return line.moves, f"then {_ending(self.game, position, player)}"
        if len(line.moves) == within:
            return line.moves, f"player {3 - self.side} has not won by then"
        says_no_more = not self.policy.choice(line.positions[-1])
        if says_no_more and within == INF and self.policy.stops_at_sure_moves:
            return line.moves, f"then player {player} wins by moves that the other cannot prevent"
        return line.moves, "and so on"

    def _boards(self, moves: Sequence[Move], full: bool) -> list[Block]:
        instance, opening = self.question.instance, self.question.arguments.get("after", ())
        return scenes.boards(instance, scenes.of_a_line(instance, opening, moves), full)

    # The first moves

    def _reply(self, opening: Move) -> str:
        position = self.openings[opening]
        if position not in OUTCOME and (option := self.policy.advised(position)):
            return str(self.arena.move(option[0], self.second))
        if self.policy.is_over(position):
            return f"({_ending(self.game, position, self.second)})"
        return ""

    def _outlook(self, opening: Move) -> str:
        game, position = self.game, self.openings[opening]
        if isinstance(self.policy, ByMargins):
            options = self.arena.options(game.root)
            option = next(o for o in options if self.arena.move(o[0], game.mover) == opening)
            margin = self.policy.margin(game.root, option)
            return f"the margin is {show(margin if game.mover == 1 else -margin)}"
        if self.policy.is_over(position):
            return _ending(game, position, self.second)
        if opening in self.winning:
            return f"player {game.mover} wins"
        outlook = self.policy.outlook(position)
        return f"player {self.second} {outlook}" if outlook else ""

    def _row(self, opening: Move, outlook: str) -> list[str]:
        has_no_reply = opening in self.winning or self.policy.is_over(self.openings[opening])
        return [str(opening), outlook, "" if has_no_reply else self._reply(opening)]

    # The top of the strategy

    def _tree(self) -> list[Branch]:
        if self.side == self.second:
            return self._answers(self.policy.starts[0], _TREE_ROUNDS)
        if (first := self._first()) is None:
            return []
        return [Branch(str(first.move), self._answers(first.outcomes[0], _TREE_ROUNDS))]

    def _answers(self, here: ToMove, rounds: int) -> list[Branch]:
        """The opponent's moves, folded where the reply is the same."""
        if here.position in OUTCOME:
            return []
        options = self.arena.options(here.position)
        if not rounds:
            return [Branch("and so on", [])] if options else []
        folded: dict[Move, list[tuple[Move, ToMove]]] = {}
        for chosen, later in options[:_FULL_ROWS]:
            if choice := self.policy.choice(ToMove(later, self.side)):
                move = self.arena.move(chosen, here.player)
                folded.setdefault(choice.move, []).append((move, choice.outcomes[0]))
        branches, covered = [], 0
        for reply, cases in islice(folded.items(), _TREE_WIDTH):
            label = f"if {' or '.join(str(move) for move, _ in cases)}, then {reply}"
            after, *others = {after for _, after in cases}
            branches.append(Branch(label, [] if others else self._answers(after, rounds - 1)))
            covered += len(cases)
        if branches and covered < len(options):
            branches.append(more_cases(len(options) - covered))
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
