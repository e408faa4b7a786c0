"""Checks answers about games. The evidence names a `form` of the game, and holds one of:

strategy  [position, choice, sign, moves] entries, with the `answer` that they back
nimbers   entries that settle who wins in normal play; `pieces` may label interchangeable moves
margins   [position, margin] entries
"""

from __future__ import annotations

from verifier.kernel.evidence import (
    COMPILED,
    RULES,
    Evidence,
    Finding,
    Rejected,
    index,
    integer,
    read_value,
    require,
)
from verifier.kernel.game.forms import Game, build
from verifier.kernel.game.strategy import Strategy
from verifier.kernel.game.values import Nimbers, margins
from verifier.language.arena import Position
from verifier.language.errors import PuzzleError
from verifier.language.questions import Question
from verifier.language.values import INF, Value


def check(question: Question, evidence: Evidence) -> Finding:
    form = evidence["form"]
    game = build(question, form, evidence.get("pieces"))
    require(game.arena.exact or asks_only_who_wins(question), "this form tells only who wins")
    if "strategy" in evidence:
        value = _by_strategy(game, Strategy(game.arena, evidence["strategy"]), evidence["answer"])
    else:
        try:
            value = _by_values(game, evidence)
        except PuzzleError as error:  # a table may list states that play never reaches
            raise Rejected(f"a rule fails in the table: {error.message}") from None
    return Finding(value, RULES if form == "literal" else COMPILED)


def asks_only_who_wins(question: Question) -> bool:
    return (
        question.name in ("winner", "wins", "winning_moves") and "within" not in question.arguments
    )


def _by_strategy(game: Game, strategy: Strategy, answer: Evidence) -> Value:
    def settle(position: Position, to_move: bool, wins: bool, within: float = INF) -> bool:
        """One player wins within so many moves, or else the other holds out for longer."""
        held = (0, 0) if within == INF else (-1, within + 1)
        strategy.secure(position, to_move == wins, (1, -within) if wins else held)
        return wins

    name, arguments = game.question.name, game.question.arguments
    if name == "wins":
        within = arguments.get("within", INF)
        return settle(game.root, arguments["p"] == game.mover, answer is True, within)
    if name == "winning_moves":
        claimed = read_value(answer)
        return frozenset(m for m, child in game.openings() if settle(child, False, m in claimed))
    require(name in ("winner", "game_length"), "a strategy does not answer this question")
    winner = index(answer if name == "winner" else answer[0], 3)
    length = integer(answer[1]) if winner and name == "game_length" else INF
    for player in (winner,) if winner else (1, 2):
        settle(game.root, player == game.mover, winner > 0, length)
    if length != INF:
        settle(game.root, winner == game.mover, False, length - 1)
    return winner if name == "winner" else length


def _by_values(game: Game, evidence: Evidence) -> Value:
    question = game.question
    if question.name == "margin":
        require(evidence["form"] in ("literal", "packed"), "this form has no points")
        margin = margins(game.arena, evidence["margins"])[game.root]
        return margin if game.mover == 1 else -margin
    require(game.arena.is_normal(game.root), "only normal play has nimbers")
    nimbers = Nimbers(game.arena, evidence["nimbers"], evidence.get("symmetries", ()))
    if question.name == "nimber":
        return nimbers.value(game.root)
    require(asks_only_who_wins(question), "nimbers do not answer this question")
    if question.name == "winning_moves":
        safe = [(move, child) for move, child in game.openings() if child != "wins"]
        return frozenset(move for move, child in safe if nimbers.value(child, unlike=0) == 0)
    winner = 3 - game.mover if nimbers.value(game.root, unlike=0) == 0 else game.mover
    return winner if question.name == "winner" else winner == question.arguments["p"]
