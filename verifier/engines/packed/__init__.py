"""The engine for large puzzles, which keeps states packed in arrays. Small ones are left to the
evaluator, whose evidence trusts less, and must not pay for loading NumPy.

    solving           chooses a method for each graph; `loops` does so where play can go round
    iteration         bounds, by value iteration
    exact, policies   exact values, by one policy or by policy iteration
    refinement        their equations, solved in whole numbers
    ranking           the ranks that show that play ends
"""

from __future__ import annotations

from functools import partial

from verifier.engines import tuning
from verifier.engines.engine import Effort, Engine, Solution, require_level
from verifier.engines.sizes import may_have_vast_choices, ways_to_choose
from verifier.kernel.proofs import COMPILED
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.solutions import knowledge_read
from verifier.language.values import INF
from verifier.model.varieties import has_its_own_engines, require_askable

_WORD = 1 << 61  # no more states fit in a key


def engines(question: Question) -> list[Engine]:
    if not _is_covered(question):
        return []
    instance, is_general = question.instance, not has_its_own_engines(question)
    states = instance.state_count
    work, is_strategy = _work(instance), question.kind == "strategy"
    small = tuning.SMALL_STRATEGY if is_strategy else tuning.SMALL_PLAY // tuning.LOOP_PRICE
    if work <= small and (is_strategy or not may_have_vast_choices(instance)):
        return []
    if states > _WORD or (is_strategy and work > states * tuning.PACKED_CHOICES):
        return []
    engine = partial(Engine, "search", _solve, method="packed states")
    if question.has(Trait.REACH):  # its rival leaves all the work to the kernel
        return [engine(trial=INF)]
    if question.kind == "game" and not is_general:  # its rivals need not look at every position
        return [engine(trial=0)] if states <= tuning.LISTABLE_STATES else []
    if is_general:
        return [engine(*tuning.PACKED_BEFORE_THE_EVALUATOR)]
    if states <= tuning.LISTABLE_STATES:
        return [engine(*tuning.PACKED_AS_FAVOURITE)]
    if question.name == "solvable":
        return [engine(*tuning.PACKED_FOR_ONE_PLAN)]
    return [engine(*tuning.PACKED_FOR_AN_OPTIMUM)]


def _is_covered(question: Question) -> bool:
    """As far as the file's keys show. The rest is found out on the way."""
    instance, puzzle = question.instance, question.instance.puzzle
    if not question.has(Trait.PACKED) or "given" in question.arguments:
        return False
    starts = instance.start_count
    if starts > tuning.PACKED_STARTS or any(knowledge_read(rule.play) for rule in question.rules):
        return False
    if question.kind != "strategy":
        return not puzzle.hides_state
    is_dealt_unseen = starts > 1 and not {"see", "given"} & puzzle.rules.keys()
    return not (question.rules or "know" in puzzle.rules or is_dealt_unseen)


def _work(instance: Instance) -> int:
    """About how many picks and draws there are to try, in all the states of the domains."""
    domains = ([*r.picks.values(), *r.draws.values()] for r in instance.puzzle.moves.values())
    choices = sum(ways_to_choose(instance, some, tuning.USUAL_DOMAIN) for some in domains)
    return choices * instance.state_count


def _solve(question: Question, effort: Effort) -> Solution:
    require_level(COMPILED, effort.require)
    require_askable(question)
    if question.kind != "strategy" and _is_small(question, effort):
        raise Unsupported("play is small enough for the evaluator")
    from verifier.engines.packed import solving

    return solving.solve(question, effort)


def _is_small(question: Question, effort: Effort) -> bool:
    """Where the domains are large, the probe is short."""
    from verifier.engines.size_probe import is_small

    short = tuning.SMALL_PLAY // tuning.SHORT_PROBE_PART
    is_dear = _work(question.instance) > tuning.SMALL_PLAY * tuning.SEEMS_LARGE
    return is_small(question, effort, short if is_dear else tuning.SMALL_PLAY, short)
