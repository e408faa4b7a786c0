"""From scores to an answer, and to the strategy that backs it."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from verifier.compile.game_arena import OUTCOME, Position
from verifier.engines.engine import SECOND
from verifier.engines.game.costs import EVALUATED_MOVE
from verifier.engines.game.scores import ANY_WIN, DRAW, WIN, Scores
from verifier.kernel.evidence import Evidence, write_value
from verifier.kernel.game.forms import Game, build
from verifier.language.values import Move

_AFFORDABLE = SECOND  # what a check with the evaluator may cost


class Duty(NamedTuple):
    """The mover, or else the other player, must be shown to meet a target."""

    to_move: bool
    target: int
    opening: Move | None = None  # played first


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

    def answer(self) -> Evidence:
        game, root = self.game, self.game.root
        name, arguments = game.question.name, game.question.arguments
        if name == "wins":
            within = arguments.get("within", WIN)
            target = WIN - within if within < WIN // 2 else ANY_WIN
            return self.show(root, arguments["p"] == game.mover, target)
        if name == "winning_moves":
            good = [m for m, child in game.openings() if self.show(child, False, ANY_WIN, m)]
            return write_value(frozenset(good))
        for player in (game.mover, 3 - game.mover):
            to_move = player == game.mover
            if self.forces(root, to_move, ANY_WIN):
                if name == "game_length":
                    return [player, self._length(to_move)]
                self.duties.append(Duty(to_move, ANY_WIN))
                return player
        self.duties += [Duty(True, DRAW), Duty(False, DRAW)]
        return 0 if name == "winner" else [0]

    def _length(self, to_move: bool) -> int:
        root, scores = self.game.root, self.scores

        def found() -> int:
            return WIN - (scores.lower[root] if to_move else -scores.upper[root])

        too_few, step = -1, 1
        while too_few + 1 < found():
            # Short wins are cheap to rule out, so gallop upwards before halving.
            moves, step = min(too_few + step, (too_few + found()) // 2), 2 * step
            if not self.forces(root, to_move, WIN - moves):
                too_few = moves
        self.show(root, to_move, WIN - too_few)
        self.show(root, to_move, WIN - too_few - 1)
        return too_few + 1


def strategy_evidence(game: Game, form: str, scores: Scores) -> Evidence:
    """The strategy is written in literal states, if the evaluator can afford to check it."""
    questioner = _Questioner(game, scores)
    answer = questioner.answer()
    entries = None
    if form != "literal":
        entries = _entries(game, scores, questioner.duties, build(game.question, "literal"))
    if entries is not None:
        return {"form": "literal", "answer": answer, "strategy": entries}
    return {
        "form": form,
        "answer": answer,
        "strategy": _entries(game, scores, questioner.duties, game),
    }


def _entries(game: Game, scores: Scores, duties: list[Duty], shown: Game) -> Evidence:
    """Walks two forms in step: the one that was solved, and the one that the evidence speaks of."""
    arena, target_arena, lifting = game.arena, shown.arena, shown is not game
    late = int(lifting and not arena.exact)  # the loser may have a last move that loses at once
    entries: dict[Position, Evidence] = {}
    queue: deque[tuple[Position, Position, int, bool, int]] = deque()
    for to_move, target, opening in duties:
        here, there, player = shown.root, game.root, game.mover
        if opening:
            here = target_arena.follow(here, opening, player)
            there, player = arena.follow(there, opening, player), 3 - player
        queue.append((here, there, player, to_move, target))
    seen, cost = set(), 0
    price = EVALUATED_MOVE * 3 + 8 * sum(1 for _ in game.openings()) // 2 if lifting else 0
    while queue:
        here, there, player, ours, target = queue.popleft()
        if target <= -WIN or here in OUTCOME or (here, ours, target) in seen:
            continue
        seen.add((here, ours, target))
        if not ours:
            target += (target > ANY_WIN) - (target < 0)
            for choice, child in target_arena.options(here):
                twin = arena.follow(there, choice, player) if lifting else child
                queue.append((child, twin, 3 - player, True, target))
                cost += price
            if cost > _AFFORDABLE:
                return None
        elif here not in entries and there in scores.best:
            choice, score = scores.best[there], scores.lower[there]
            child = twin = arena.play(there, choice)
            if lifting:
                choice = arena.move(choice, player)
                child = target_arena.follow(here, choice, player)
            sign = (score > 0) - (score < 0)
            rank = WIN - abs(score) + late if sign else 0
            entries[here] = [target_arena.write(here), target_arena.write(choice), sign, rank]
            queue.append((child, twin, 3 - player, False, score + sign))
    return list(entries.values())
