"""What to tell someone whose claim is UNKNOWN: how far each engine got, why, and what to try."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from verifier.engines.contender import Standing
from verifier.language.errors import PlacedError
from verifier.language.instance import Instance
from verifier.language.puzzle import MoveRule
from verifier.language.questions import ForEvery, Question
from verifier.results import ANSWER
from verifier.run.tasks import Options

Lines = tuple[str, ...]
_MANY_CHOICES = 100
_WORTH_A_LINE = 0.05  # seconds
# Questions that ask less of the same puzzle.
_EASIER = {
    "count": "`possible(...)`, which needs only one solution",
    "distribution": "`P(...)` of one value, or `E(...)`",
    "minimum": "`possible(...)` with a bound, which needs no refutation if it is met",
    "maximum": "`possible(...)` with a bound, which needs no refutation if it is met",
    "fewest_moves": "`solvable(within=k)`, which needs only one strategy",
    "shortest_plans": "`fewest_moves()`, or `works(plan)`",
    "best_first_moves": "`fewest_moves()`",
    "game_length": "`winner()`, which need not find the quickest win",
    "winning_moves": "`winner(after=[move])` of one move",
    "valid": "an invariant that speaks of sums, parities and places",
}


def at_a_limit(question: Question, standings: Sequence[Standing], options: Options) -> Lines:
    ideas = ["a higher limit", *_ideas(question, options)]
    return (*_engines(standings), *_sizes(question), f"Try {'; or '.join(ideas)}.")


def when_all_decline(question: Question, options: Options) -> Lines:
    """The engines have given their own reasons."""
    return (*_sizes(question), f"Try {'; or '.join(_ideas(question, options))}.")


def _engines(standings: Sequence[Standing]) -> Iterator[str]:
    for engine, method, _, reached, declined, seconds in standings:
        name = f"{engine} ({method})" if method else engine
        if declined:
            yield f"{name} gave up{declined.removeprefix(engine)}"
        elif seconds >= _WORTH_A_LINE:
            ran = f"{name} ran for {seconds:.1f} s"
            yield f"{ran}: {reached}" if reached else ran


def _sizes(question: Question) -> Iterator[str]:
    if isinstance(question, ForEvery) or (instance := question.instance).is_boundless:
        return
    with suppress(PlacedError):  # which is for the engines to report
        domains = instance.start_domains if instance.puzzle.kind == "counting" else instance.domains
        sizes = {name: domain.size for name, domain in zip(instance.variables, domains)}
        if sizes:
            largest, states = max(sizes, key=sizes.__getitem__), math.prod(sizes.values())
            own = "" if sizes[largest] == states else f", with {_about(sizes[largest])} values"
            yield f"The domains hold {_about(states)} states; the largest is `{largest}`{own}."
    choices = {name: _choices(instance, rule) for name, rule in instance.puzzle.moves.items()}
    if choices and choices[widest := max(choices, key=choices.__getitem__)] >= _MANY_CHOICES:
        yield f"The move `{widest}` can go {_about(choices[widest])} ways."


def _choices(instance: Instance, rule: MoveRule) -> int:
    """Of its picks and draws, in the first state of the start domains, with the first of each."""
    ways = 1
    with suppress(PlacedError, StopIteration):
        scope = instance.scope(tuple([next(iter(d)) for d in instance.start_domains]), player=1)
        for name, node in (rule.picks | rule.draws).items():
            domain = instance.domain(node, scope)
            ways *= domain.unweighted_size
            scope[name] = next(iter(domain))
    return ways


def _about(number: int) -> str:
    return f"{number:,}" if number < 10**12 else f"about 10 ** {round(math.log10(number))}"


def _ideas(question: Question, options: Options) -> list[str]:
    ideas = []
    if options.engine != "auto":
        ideas.append("`--engine auto`")
    if options.require == "rules":
        ideas.append("leaving out `--require rules`")
    if isinstance(question, ForEvery) or question.instance.is_boundless:
        finite = "a finite list in `for`" if isinstance(question, ForEvery) else "finite domains"
        if isinstance(question, ForEvery) and not question.lists:
            return [*ideas, "a smaller size"]
        argued = ["an argument with `answers`"] if question.instance.puzzle.moves else []
        return [*ideas, *argued, finite]
    params = question.instance.params
    numbers = [name for name in params if type(params[name]) is int and name != ANSWER]
    ideas.append(
        f"a smaller {' or '.join(f'`{n}`' for n in numbers)}" if numbers else "smaller domains"
    )
    if question.name in _EASIER:
        ideas.append(_EASIER[question.name])
    elif question.instance.puzzle.moves and "following" not in question.arguments:
        ideas.append("your own strategy, with `following=`")
    return ideas
