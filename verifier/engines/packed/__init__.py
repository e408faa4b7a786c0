"""The engine for large puzzles, which keeps states packed in arrays. Small ones are left to the
evaluator, whose evidence trusts less, and must not pay for loading NumPy."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial

from verifier.engines import costs
from verifier.engines.engine import SECOND, Effort, Engine, Solution
from verifier.kernel.proofs import RULES
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.instance import Instance
from verifier.language.questions import Question
from verifier.language.solutions import knowledge_read
from verifier.language.tree import Node
from verifier.language.values import INF
from verifier.model import reach
from verifier.model.graph import children
from verifier.model.varieties import has_its_own_engines, require_askable
from verifier.model.worlds import true_world

SMALL = 30_000  # draws in all, which the evaluator makes and checks in about a second
LOOP_PRICE = 6  # a draw in a loop of chance and choices costs the evaluator this many others
SMALL_STRATEGY = (
    100_000  # moves tried in all; the strategy engines' check by the evaluator is cheap
)
_GLANCE, _SEEMS_LARGE = 24, 4  # with this many times the work, the evaluator tries only a part
_WORD = 1 << 61  # no more states fit in a key
_LISTABLE = 1 << 24  # states in the domains, which is few enough to be sure of listing them
_MOST_STARTS = 1_500_000
_MOST_CHOICES = 20_000  # in a state of a strategy puzzle; SAT need not list them
_USUAL_SIZE = 30  # of a domain that depends on the state
_QUESTIONS = (
    "solvable", "fewest_moves", "least_cost", "winner", "wins", "game_length", "winning_moves",
    "margin", "win_chance", "P", "expected_cost", "expected_gain", "E", "Var", "distribution",
    "always", "reachable",
)  # fmt: skip


def engines(question: Question) -> list[Engine]:
    if not _is_covered(question):
        return []
    instance, is_general = question.instance, not has_its_own_engines(question)
    states = math.prod(domain.size for domain in instance.domains)
    if _work(instance) <= (SMALL_STRATEGY if question.kind == "strategy" else SMALL // LOOP_PRICE):
        return []
    if question.kind == "strategy" and _work(instance) > states * _MOST_CHOICES:
        return []
    if states > _WORD:
        return []
    engine = partial(Engine, "search", _solve, method="packed states")
    if question.name in reach.QUESTIONS:  # its rival leaves all the work to the kernel
        return [engine(trial=INF)]
    if question.kind == "game" and not is_general:  # its rivals need not look at every position
        return [engine(trial=0)] if states <= _LISTABLE else []
    if is_general or states <= _LISTABLE:  # its rivals do the same work more slowly
        return [engine(trial=10 * SECOND, share=20)]
    if question.name == "solvable":  # a rival may stumble on one plan
        return [engine(trial=SECOND // 2, share=1 / 4)]
    return [engine(trial=SECOND, share=2)]


def _is_covered(question: Question) -> bool:
    """As far as the file's keys show. The rest is found out on the way."""
    instance, puzzle = question.instance, question.instance.puzzle
    if question.name not in _QUESTIONS or "given" in question.arguments:
        return False
    starts = math.prod(domain.size for domain in instance.start_domains)
    if starts > _MOST_STARTS or any(knowledge_read(rule.play) for rule in question.rules):
        return False
    if question.kind != "strategy":
        return not puzzle.hides_state
    is_dealt_unseen = starts > 1 and not {"see", "given"} & puzzle.rules.keys()
    return not (question.rules or "know" in puzzle.rules or is_dealt_unseen)


def _work(instance: Instance) -> int:
    """About how many picks and draws there are to try, in all the states of the domains."""

    def ways(nodes: Iterable[Node]) -> int:
        return math.prod(instance.domain(n).size if n.constant else _USUAL_SIZE for n in nodes)

    rules = instance.puzzle.moves.values()
    try:
        choices = sum(ways([*rule.picks.values(), *rule.draws.values()]) for rule in rules)
    except PuzzleError:  # play may never come to the domain that fails
        choices = _USUAL_SIZE
    return choices * math.prod(domain.size for domain in instance.domains)


def _solve(question: Question, effort: Effort) -> Solution:
    if effort.require == RULES:
        raise Unsupported('it has evidence only at the level "compiled", not "rules"')
    require_askable(question)
    if question.kind != "strategy" and _is_small(question, effort):
        raise Unsupported("play is small enough for the evaluator")
    from verifier.engines.packed import solving

    return solving.solve(question, effort)


def _is_small(question: Question, effort: Effort) -> bool:
    """The world remembers its moves, so the evaluator's engine loses nothing by this walk. It is
    only a glance where the domains are large, or a choice may lead back by chance."""
    world = true_world(question)
    queue, draws, done = list(children(world.start)), 0, set()
    seen, is_dear = set(queue), _work(question.instance) > SMALL * _SEEMS_LARGE
    for stage in queue:
        if draws + len(queue) >= (SMALL // _GLANCE if is_dear else SMALL):
            return False
        try:
            options = world.options(stage)
        except PuzzleError:
            return True  # it is near enough for the evaluator to meet, and to show the way there
        drawn = [child for option in options for child in option.chance.children]
        done.add(stage)
        is_dear |= len(drawn) > len(options) > 1 and not done.isdisjoint(drawn)
        draws += len(drawn)
        effort.spend(costs.UNFOLDED_DRAW * len(drawn))
        queue += [child for child in dict.fromkeys(drawn) if child not in seen]
        seen.update(drawn)
    return True
