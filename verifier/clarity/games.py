"""What play reaches, where the evidence is about a game that only alternates."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.clarity.reached import Reached
from verifier.kernel.game.forms import Game, build, game_of
from verifier.kernel.proofs import Proof
from verifier.kernel.proofs.game import InForm, Nimbers, Replies
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import INF, Value
from verifier.model.arena import Position
from verifier.model.dynamics import Situation
from verifier.model.literal import origin

_LEAST_LOOK = 5_000  # moves


class InAnArena(Reached):
    def __init__(self, question: Question, evidence: Proof) -> None:
        assert isinstance(evidence, InForm | Nimbers | Replies)
        self._question, self._game = question, game_of(question, evidence)
        self._proof = evidence.proof if isinstance(evidence, InForm) else evidence

    def dead_ends(self) -> Iterator[Situation]:
        """A strategy that gains by a player's being stuck makes a reply that leaves them so. Where
        the form takes a win for being stuck, the game itself is searched, about as far."""
        proof, arena = self._proof, self._game.arena
        if isinstance(proof, Replies) and arena.exact:
            replies = {reply.position: reply.choice for reply in proof.replies}
            children = (arena.play(position, choice) for position, choice in replies.items())
            if any(_is_stuck(self._game, child) for child in children):
                yield from _search(self._game, replies, INF)
            return
        size = len(proof.entries if isinstance(proof, Nimbers) else getattr(proof, "replies", ()))
        try:
            game = self._game if arena.exact else build(self._question, "packed")
        except Unsupported:
            return
        yield from _search(game, {}, _LEAST_LOOK + 2 * size)


def _is_stuck(game: Game, position: Position) -> bool:
    is_over = position is None or type(position) is str
    return not is_over and next(game.arena.each_option(position), None) is None


def _search(game: Game, replies: dict[Position, Value], most: float) -> Iterator[Situation]:
    """Depth first, for at most so many moves. With replies, it goes only to their positions
    and to where they lead."""
    came_by: dict[Position, tuple[Position, Value] | None] = {game.root: None}
    pending, moves = [game.root] if type(game.root) is not str else [], 0
    while pending and moves <= most:
        position = pending.pop()
        if not (options := game.arena.options(position)):
            yield _replayed(game, came_by, position)
        moves += len(options)
        for choice, child in options:
            is_free = not replies or position == game.root
            is_wanted = is_free or child in replies or replies.get(position) == choice
            if is_wanted and type(child) is not str and child not in came_by:
                came_by[child] = position, choice
                pending.append(child)


def _replayed(
    game: Game, came_by: dict[Position, tuple[Position, Value] | None], position: Position
) -> Situation:
    choices = []
    while step := came_by[position]:
        position, choice = step
        choices.append(choice)
    instance, ((state, _), player) = game.question.instance, origin(game.question)
    for choice in reversed(choices):
        (outcome,) = instance.outcomes(state, game.arena.move(choice, player), player)
        state, player = outcome.state, 3 - player
    return state, player
