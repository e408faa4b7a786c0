"""Signs that a verdict, though true of the rules, may say nothing about the puzzle that was meant.

Each look is brief, and warns only of what it has established. Silence promises nothing.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress

from verifier.language.domains import combined
from verifier.language.errors import Failure, PlacedError
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule
from verifier.language.tree import Node
from verifier.language.values import Move

_LOOK = 3_000  # states times moves that one look may take in
_USUAL_SIZE = 20  # a guess at a domain that depends on the state


def signs_of_vacuity(instance: Instance) -> list[str]:
    warnings: list[str] = []
    looks = (_nothing_to_do, _never_revealed, _no_safe_opening, _never_legal)
    for look in looks if instance.puzzle.moves else ():
        # If a rule fails here, the engine that meets the same state will say so.
        with suppress(PlacedError, Failure):
            warnings.extend(look(instance))
    return warnings


def _some_starts(instance: Instance, most: int) -> Iterator[State]:
    candidates = itertools.islice(combined(instance.start_domains), most)
    return (state for state in candidates if instance.holds("given", state, 1, default=True))


def _all_starts(instance: Instance) -> Iterator[State]:
    """None, if there are too many to look at."""
    few = instance.start_count <= _LOOK
    return _some_starts(instance, _LOOK if few else 0)


def _reads(nodes: Iterable[Node | None]) -> set[str]:
    return {name for node in nodes if node for name in node.reads}


def _width(instance: Instance, nodes: Iterable[Node]) -> int:
    return math.prod(instance.domain(n).size if n.constant else _USUAL_SIZE for n in nodes)


def _is_crowded(instance: Instance, state: State, player: int) -> bool:
    """Whether its moves alone are too many for a look, as they may be where a pick is wide."""
    from verifier.model.arguments.probe import Probe

    return any(itertools.islice(instance.derived(Probe.of).tries(state, player), _LOOK, None))


def _nothing_to_do(instance: Instance) -> Iterator[str]:
    rules = instance.puzzle.rules
    if instance.puzzle.kind == "strategy" and not {"stop", "goal", "know"} & set(rules):
        yield "play can never end in success: [rules] has no `stop`, `goal` or `know`"

    def always(key: str, value: object) -> bool:
        look = instance.rule if key == "know" else instance.holds
        return key not in rules or all(look(key, s) == value for s in _all_starts(instance))

    if (start := next(_all_starts(instance), None)) is None:
        return
    if "stop" in rules and always("stop", True):
        yield "`rules.stop` already holds at every start, so no move is needed"
    elif always("goal", True) and always("know", instance.rule("know", start)):
        if "goal" in rules:
            yield "`rules.goal` already holds at every start, so no move is needed"
        elif "know" in rules:
            yield "`rules.know` has one value over all starts, so no move is needed"


def _never_revealed(instance: Instance) -> Iterator[str]:
    """Follows what could flow, by any road, into something that the player is told."""
    puzzle, moves = instance.puzzle, instance.puzzle.moves.values()
    if puzzle.kind != "strategy":
        return
    told = [puzzle.rules.get("see"), puzzle.rules.get("stop")]
    revealed = _reads(told + [move.keys.get("observe") for move in moves])
    if any(told) or any("observe" in move.keys for move in moves):
        revealed |= _reads([puzzle.rules.get("given")])
        for move in moves:
            revealed |= _reads([*move.draws.values(), move.keys.get("provided")])
    for _ in puzzle.state:
        revealed |= _reads(move.updates.get(name) for move in moves for name in revealed)
    wanted = _reads(map(puzzle.rules.get, ("know", "goal")))
    fixed = wanted - revealed - {name for move in moves for name in move.updates}
    for name, domain in zip(instance.variables, instance.start_domains):
        if name in fixed and domain.size > 1:
            yield (
                f"`{name}` starts hidden, and nothing ever reveals or changes it; "
                "give it a value in [start], or show it with `observe` or `rules.see`"
            )


def _no_safe_opening(instance: Instance) -> Iterator[str]:
    """A strategy's move must be legal in every possible state, so a forgotten start bars it."""
    puzzle, moves = instance.puzzle, instance.puzzle.moves.values()
    guards = _reads(
        node for move in moves for node in [move.keys.get("when"), *move.picks.values()]
    )
    hidden = sorted(guards - set(puzzle.start))
    if puzzle.kind != "strategy" or "see" in puzzle.rules or not hidden:
        return
    width = sum(_width(instance, move.picks.values()) for move in moves)
    common: set[Move] | None = None
    for state in _some_starts(instance, _LOOK // max(width, 1)):
        if not instance.holds("stop", state):
            if _is_crowded(instance, state, 0):
                return
            legal = set(instance.moves(state))
            common = legal if common is None else common & legal
    if common == set():
        names = ", ".join(f"`{name}`" for name in hidden)
        yield f"no first move is legal at every start; does [start] lack a value for {names}?"


def _never_legal(instance: Instance) -> Iterator[str]:
    rules = instance.puzzle.moves
    barred = {name for name, rule in rules.items() if _barred(instance, rule)}
    barred |= _unused(instance, set(rules) - barred)
    return (f"the move `{name}` is never legal" for name in rules if name in barred)


def _barred(instance: Instance, rule: MoveRule) -> bool:
    """Whether the move is illegal without a look at the state."""
    picks = rule.picks.values()
    if not all(node.constant for node in picks):
        return False
    if not 0 < _width(instance, picks) <= _LOOK or _reads([rule.keys.get("when")]):
        return _width(instance, picks) == 0
    options = combined([instance.domain(node) for node in picks])
    return not any(instance.is_legal((), Move(rule.name, option)) for option in options)


def _unused(instance: Instance, names: set[str]) -> set[str]:
    """Those of the moves that no reachable state allows, if all of these can be visited."""
    rules, is_game = instance.puzzle.moves.values(), instance.puzzle.kind == "game"
    width = sum(_width(instance, (rule.picks | rule.draws).values()) for rule in rules)
    guarded = (
        r for r in rules if "when" in r.keys or not all(n.constant for n in r.picks.values())
    )
    unused = names & {rule.name for rule in guarded}
    starts = dict.fromkeys(_all_starts(instance) if unused else ())
    queue = [(state, int(is_game)) for state in starts]
    seen, played = set(queue), False
    for looked, (state, player) in enumerate(queue, 1):
        if looked * width > _LOOK:
            return set()
        if instance.holds("stop", state):
            continue
        if _is_crowded(instance, state, player):
            return set()
        moves, played = instance.moves(state, player), True
        unused -= {move.name for move in moves}
        if not unused:
            break
        for outcome in (o for move in moves for o in instance.outcomes(state, move, player)):
            position = outcome.state, (3 - player if is_game and not outcome.again else player)
            if position not in seen:
                seen.add(position)
                queue.append(position)
    return unused if played else set()
