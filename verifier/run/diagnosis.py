"""Help in reading a verdict: what a claim compared, and signs that the verdict may be hollow."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from verifier.language.errors import Failure, PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.tree import Node
from verifier.language.values import Value, kind, order

Comparison = tuple[Value, str, Value]
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_LOOK = 3_000  # states times moves to look at; a warning is given only if that covered them all


def compared(claim: Node, value_of: Callable[[Node], Value]) -> Comparison | None:
    """Both sides of the comparison that the claim comes down to, if it comes down to one."""
    while claim.op in ("define", "and"):
        claim = next((part for part in claim.parts if not value_of(part)), claim.parts[-1])
    if claim.op != "apply" or claim.data[0] not in _COMPARISONS:
        return None
    left, right = map(value_of, claim.parts)
    try:
        order((left, right))
    except Failure:  # a side cannot be written out
        return None
    return left, claim.data[0], right


def rounding_hint(claim: Node, comparison: Comparison) -> tuple[str, ...]:
    left, symbol, right = comparison
    if symbol != "==":
        return ()
    if kind(left) != kind(right):
        return (f"A {kind(left)} never equals a {kind(right)}.",)
    for written in re.findall(r"\d*\.\d+", claim.place.source):
        digits = len(written.partition(".")[2])
        for claimed, true in ((right, left), (left, right)):
            exact = isinstance(true, Fraction) and isinstance(claimed, int | Fraction)
            if exact and abs(claimed) == Fraction(written) and round(true, digits) == claimed:
                sign = "-" if claimed < 0 else ""
                remedy = f"round(..., {digits}) == {sign}{written}"
                return (f"The claim is merely rounded. To claim that, write `{remedy}`.",)
    return ()


def hollow(instance: Instance) -> list[str]:
    warnings: list[str] = []
    # If a rule fails here, the engine that meets the same state will say so.
    with suppress(PuzzleError, Failure):
        for check in (
            (_nothing_to_do, _nothing_shown, _never_legal) if instance.puzzle.moves else ()
        ):
            warnings.extend(check(instance))
    return warnings


def _few_starts(instance: Instance) -> list[State]:
    few = math.prod(domain.size for domain in instance.start_domains) <= _LOOK
    return list(instance.starts()) if few else []


def _nothing_to_do(instance: Instance) -> Iterator[str]:
    puzzle = instance.puzzle
    if puzzle.kind == "strategy" and not {"stop", "goal", "know"} & set(puzzle.rules):
        yield "play can never end in success: [rules] has no `stop`, `goal` or `know`"
    starts = _few_starts(instance)
    for key in ("stop", "goal"):
        alone = key == "stop" or "know" not in puzzle.rules
        if starts and alone and all(instance.holds(key, state) for state in starts):
            yield f"`rules.{key}` already holds at every start, so no move is needed"
    known = starts and "know" in puzzle.rules and "goal" not in puzzle.rules
    if known and len({instance.rule("know", state) for state in starts}) == 1:
        yield "`rules.know` has one value over all starts, so no move is needed"


def _nothing_shown(instance: Instance) -> Iterator[str]:
    rules, moves = instance.puzzle.rules, instance.puzzle.moves.values()
    if instance.puzzle.kind != "strategy" or "see" in rules or "stop" in rules:
        return
    if any("observe" in move.keys for move in moves):
        return
    wanted = {name for key in ("know", "goal") if key in rules for name in rules[key].reads}
    changed = {name for move in moves for name in move.updates}
    for name in sorted(wanted - changed - set(instance.puzzle.start)):
        yield (
            f"`{name}` starts hidden, and nothing ever reveals or changes it; "
            "give it a value in [start], or add `observe` or `rules.see`"
        )


def _never_legal(instance: Instance) -> Iterator[str]:
    rules, is_game = instance.puzzle.moves, instance.puzzle.kind == "game"
    width = sum(
        math.prod(instance.domain(node).size if node.constant else 20 for node in chosen.values())
        for chosen in (rule.picks | rule.draws for rule in rules.values())
    )
    queue = [(state, int(is_game)) for state in dict.fromkeys(_few_starts(instance))]
    seen, unused = set(queue), set(rules)
    for looked, (state, player) in enumerate(queue, 1):
        if looked * width > _LOOK:
            return
        moves = [] if instance.holds("stop", state) else instance.moves(state, player)
        unused -= {move.name for move in moves}
        if not unused:
            return
        for outcome in (o for move in moves for o in instance.outcomes(state, move, player)):
            position = outcome.state, (3 - player if is_game else 0)
            if position not in seen:
                seen.add(position)
                queue.append(position)
    for name in sorted(unused) if queue else ():
        yield f"the move `{name}` is never legal"
