"""Whether play is so small that the evaluator should have it, since its evidence trusts less."""

from __future__ import annotations

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.questions import Question
from verifier.model.graph import children
from verifier.model.worlds import true_world


def is_small(question: Question, effort: Effort, most: int, most_with_loops: int) -> bool:
    """Counts draws and stages. The second limit holds once a choice may lead back by chance.

    The world remembers its moves, so the evaluator's engine loses nothing by this walk.
    """
    world = true_world(question)
    queue = list(dict.fromkeys(children(world.start)))
    seen, done, draws = set(queue), set(), 0
    for stage in queue:
        if draws + len(queue) >= most:
            return False
        try:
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
