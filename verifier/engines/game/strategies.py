"""From scores to an answer, and to the strategy that backs it."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple

from verifier.compile.game.scores import ANY_WIN, DRAW, WIN, later, sign
from verifier.engines import tuning
from verifier.engines.engine import Effort, OutOfEffort
from verifier.engines.game.costs import prices
from verifier.engines.game.scores import Scores
from verifier.engines.game.searched import Searched
from verifier.kernel.game.forms import Game, build
from verifier.kernel.game.untouchable import has_untouchable_moves
from verifier.kernel.proofs import RULES
from verifier.kernel.proofs.game import InForm, Replies, Reply, Walk
from verifier.language.values import INF, Move, Value
from verifier.model.arena import OUTCOME, Choice, Position


class Duty(NamedTuple):
    """The mover, or else the other player, must be shown to meet a target. Duties are listed in
    the order in which the kernel takes them."""

    to_move: bool
    target: int
    opening: Move | None = None  # played first

    def start(self, game: Game) -> Position:
        if self.opening is None:
            return game.root
        return game.arena.follow(game.root, self.opening, game.mover)


class _Questioner:
    def __init__(self, game: Game, scores: Scores) -> None:
        self.game, self.scores = game, scores
        self.duties: list[Duty] = []

    def forces(self, position: Position, to_move: bool, target: int) -> bool:
        if to_move:
            return self.scores.reaches(position, target)
        return not self.scores.reaches(position, 1 - target)

    def show(
        self, position: Position, to_move: bool, target: int, opening: Move | None = None
    ) -> bool:
        """Like `forces`, and note the strategy that shows it, one way or the other."""
        forced = self.forces(position, to_move, target)
        self.duties.append(Duty(to_move == forced, target if forced else 1 - target, opening))
        return forced

    def answer(self) -> Value:
        game, root = self.game, self.game.root
        name, arguments = game.question.name, game.question.arguments
        if name == "wins":
            within = arguments.get("within", WIN)
            target = WIN - within if within < WIN // 2 else ANY_WIN
            return self.show(root, arguments["p"] == game.mover, target)
        if name == "winning_moves":
            good = [m for m, child in game.openings() if self.show(child, False, ANY_WIN, m)]
            return frozenset(good)
        for player in (game.mover, 3 - game.mover):
            to_move = player == game.mover
            if self.forces(root, to_move, ANY_WIN):
                if name == "game_length":
                    return player, self._length(to_move)
                self.duties.append(Duty(to_move, ANY_WIN))
                return player
        self.duties += [Duty(player != game.mover, DRAW) for player in (1, 2)]
        return 0 if name == "winner" else (0,)

    def _length(self, to_move: bool) -> int:
        root, scores = self.game.root, self.scores

        def found() -> int:
            lower, upper = scores.bounds(root)
            return WIN - (lower if to_move else -upper)

        too_few, step = -1, 1
        while too_few + 1 < found():
            # Short wins are cheap to rule out, so gallop upwards before halving.
            moves, step = min(too_few + step, (too_few + found()) // 2), 2 * step
            if not self.forces(root, to_move, WIN - moves):
                too_few = moves
        self.show(root, to_move, WIN - too_few - 1)
        self.show(root, to_move, WIN - too_few)
        return too_few + 1


def strategy_evidence(game: Game, scores: Scores) -> Replies | InForm:
    """The strategy is written in literal states, if the evaluator can afford to check it."""
    questioner = _Questioner(game, scores)
    answer, duties = questioner.answer(), questioner.duties
    if game.form == "literal":
        return Replies(answer, _Writer(game, scores, game).entries(duties))
    proof: Replies | Walk
    if isinstance(scores, Searched):
        proof = scores.walk(answer, [(d.start(game), d.to_move, d.target) for d in duties])
    else:
        proof = Replies(answer, _Writer(game, scores, game).entries(duties))
    listing, playing = game.question.instance.derived(prices)
    price = 2 * playing + listing // 2  # half of all replies lead to a position already met
    affordable = INF if scores.effort.require == RULES else tuning.AFFORDABLE_GAME_CHECK // price
    growth = tuning.UNBOUNDED_STRATEGY if has_untouchable_moves(game.arena) else 1
    if affordable >= growth * size_of(proof):
        with suppress(OutOfEffort):
            literal = build(game.question, "literal")
            return Replies(answer, _Writer(game, scores, literal, affordable).entries(duties))
    return InForm(game.form, proof)


def size_of(proof: Replies | Walk) -> int:
    return len(proof.replies if isinstance(proof, Replies) else proof.choices[0])


class _Writer:
    """Walks two forms in step: the one that was solved, and the one that the evidence speaks of.

    Breadth first, so that a strategy of more than `most` entries shows itself early.
    """

    def __init__(self, solved: Game, scores: Scores, shown: Game, most: float = INF) -> None:
        self.solved, self.scores, self.shown = solved, scores, shown
        self._allowance = Effort(most)
        # A position as shown and as solved, its mover, whether that is our player, and our target.
        self._queue: deque[tuple[Position, Position, int, bool, int]] = deque()
        self._seen: set[Hashable] = set()

    def entries(self, duties: list[Duty]) -> tuple[Reply, ...]:
        solved, shown = self.solved.arena, self.shown.arena
        for duty in duties:
            player = 3 - self.solved.mover if duty.opening else self.solved.mover
            here, twin = duty.start(self.shown), duty.start(self.solved)
            self._add(here, twin, player, duty.to_move, duty.target)
        # Without its endings, a game may lack a last move with which the loser loses at once.
        late = shown.exact and not solved.exact
        entries = []
        while self._queue:
            here, twin, player, ours, target = self._queue.popleft()
            if not ours:
                target = later(target)
                for choice, child in shown.options(here):
                    other = child if shown is solved else solved.follow(twin, choice, player)
                    self._add(child, other, 3 - player, True, target)
            elif (choice := self._reply(twin, target)) is not None:
                score, _ = self.scores.bounds(twin)
                child = other = solved.play(twin, choice)
                if shown is not solved:
                    choice = solved.move(choice, player)
                    child = shown.follow(here, choice, player)
                moves = WIN - abs(score) + late if score else 0
                entries.append(Reply(here, choice, sign(score), moves))
                self._add(child, other, 3 - player, False, later(score))
        return tuple(entries)

    def _reply(self, twin: Position, target: int) -> Choice | None:
        """A position that the search settled by a bound has yet to be searched."""
        self.scores.reaches(twin, target)
        return self.scores.best(twin)

    def _add(self, here: Position, twin: Position, player: int, ours: bool, target: int) -> None:
        key = (here, None if ours else target)
        if target > -WIN and here not in OUTCOME and key not in self._seen:
            self._seen.add(key)
            self._allowance.spend(ours)
            self._queue.append((here, twin, player, ours, target))
