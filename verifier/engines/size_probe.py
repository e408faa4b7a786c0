"""Whether play is so small that the evaluator should have it, since its evidence trusts less."""

from __future__ import annotations

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.sizes import may_have_vast_choices
from verifier.kernel.sampling import draws_about, picks_about
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.questions import Question
from verifier.model.graph import children
from verifier.model.world import Stage, TrueWorld
from verifier.model.worlds import true_world


def is_small(question: Question, effort: Effort, most: int, most_with_loops: int) -> bool:
    """Counts draws and stages. The second limit holds once a choice may lead back by chance.

    The world remembers its moves, so the evaluator's engine loses nothing by this walk.
    """
    world = true_world(question)
    queue = list(dict.fromkeys(children(world.start)))
    may_be_vast = may_have_vast_choices(question.instance)
    seen, done, draws = set(queue), set(), 0
    for stage in queue:
        if draws + len(queue) >= most:
            return False
        try:
            if may_be_vast:
                draws += _picks(world, stage) // tuning.REFUSALS_PER_DRAW
                if draws >= most or draws + _draws(world, stage) >= most:
                    return False
            options = world.options(stage)
        except (PuzzleError, OverLimit):
            return True  # it is near enough for the evaluator to meet, and to show the way there
        drawn = [child for option in options for child in option.chance.children]
        done.add(stage)
        if len(drawn) > len(options) > 1 and not done.isdisjoint(drawn):
            most = most_with_loops
        draws += len(drawn)
        effort.spend(tuning.UNFOLDED_DRAW * len(drawn))
        queue += [child for child in dict.fromkeys(drawn) if child not in seen]
        seen.update(drawn)
    return True


def _picks(world: TrueWorld, stage: Stage) -> int:
    """About how many the evaluator would go through there."""
    state, turn, _ = stage
    if isinstance(turn, str) or world.instance.holds("stop", state):
        return 0
    return picks_about(world.instance, state, turn)


def _draws(world: TrueWorld, stage: Stage) -> int:
    state, turn, _ = stage
    moves = world.dynamics.moves((state, turn))
    return sum(draws_about(world.instance, state, move, int(turn)) for move in moves)
