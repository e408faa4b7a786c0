"""What play reaches, where the evidence is about a game that only alternates."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verifier.clarity.reached import Reached
from verifier.kernel.game import replies_of
from verifier.kernel.game.forms import Game, build, game_of
from verifier.kernel.proofs import Proof
from verifier.kernel.proofs.game import InForm, Nimbers, Replies, Reply, Walk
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
        if isinstance(proof, Replies | Walk) and arena.exact:
            if _leaves_a_player_stuck(self._game, proof):
                yield from _search(self._game, replies_of(self._game, proof), INF)
            return
        size = len(proof.entries if isinstance(proof, Nimbers) else getattr(proof, "replies", ()))
        if isinstance(proof, Walk):
            size = len(proof.choices[0])
        try:
            game = self._game if arena.exact else build(self._question, "packed")
        except Unsupported:
            return
        yield from _search(game, None, _LEAST_LOOK + 2 * size)


def _leaves_a_player_stuck(game: Game, proof: Replies | Walk) -> bool:
    if isinstance(proof, Replies):
        return any(_is_stuck(game, game.arena.play(r.position, r.choice)) for r in proof.replies)
    from verifier.kernel.game.walk import walked

    return bool(walked(game, proof).walker.met_a_dead_end)


def _is_stuck(game: Game, position: Position) -> bool:
    is_over = position is None or type(position) is str
    return not is_over and next(game.arena.each_option(position), None) is None


def _search(
    game: Game, reply_at: Callable[[Position], Reply | None] | None, most: float
) -> Iterator[Situation]:
    """Depth first, for at most so many moves. With replies, it goes only to their positions
    and to where they lead."""
    came_by: dict[Position, tuple[Position, Value] | None] = {game.root: None}
    pending, moves = [game.root] if type(game.root) is not str else [], 0
    while pending and moves <= most:
        position = pending.pop()
        if not (options := game.arena.options(position)):
            yield _replayed(game, came_by, position)
        moves += len(options)
        reply = reply_at(position) if reply_at else None
        for choice, child in options:
            is_wanted = not reply_at or position == game.root or reply_at(child)
            is_wanted = is_wanted or (reply and reply.choice == choice)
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
