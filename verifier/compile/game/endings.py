"""Turns `win` and `lose` into being stuck, so that such a game can be added like any other.

Requires a game in which being stuck loses. Preserves who wins from every position, but not how
long it takes.

Nim needs it where it is worded as "the last counter wins", as in docs/engines/games.md.
"""

from __future__ import annotations

from collections import defaultdict

from verifier.compile.game.conditions import excludes, open_conjuncts, with_changes
from verifier.compile.game.ground import Ground, GroundMove, PlayerRules
from verifier.compile.graph import TermGraph
from verifier.compile.symbolic import never
from verifier.compile.terms import Condition, Term, evaluate, variables_of
from verifier.language.errors import Unsupported
from verifier.language.instance import State


def without_endings(game: Ground, origin: State) -> Ground:
    """The game as played from the origin."""
    if any(not never(side.fails) for side in game.sides):
        raise Unsupported("a move may fail")
    endings = [side.endings for side in game.sides]
    if not any(endings):
        return game
    kinds = {ending for side in endings for ending in side}
    if game.stuck == "loses" and kinds == {"loses"}:
        # "Whoever takes the last one wins" says no more than that the other is then stuck.
        for side, other in zip(game.sides, reversed(game.sides)):
            if not all(excludes(m.legal, side.endings.get("loses", False)) for m in other.moves):
                raise Unsupported("a player can win before the other is stuck")
        moves = [side.moves for side in game.sides]
    elif game.stuck == "loses" and kinds == {"wins"} and _same(endings[0], endings[-1]):
        # A move that loses at once is no better than having none.
        safe = game.rules.graph.negate(endings[0]["wins"])
        if not evaluate([safe], game.rules.assignment(origin))[0]:
            raise Unsupported("`lose` holds at the start")
        moves = [_safe_moves(game.rules.graph, side.moves, safe) for side in game.sides]
    else:
        raise Unsupported("play can end in other ways than by being stuck")
    return game._replace(sides=[PlayerRules(each, False, {}) for each in moves], exact=False)


def _same(first: dict[str, Condition], second: dict[str, Condition]) -> bool:
    return first.get("wins") is second.get("wins")


def _safe_moves(graph: TermGraph, moves: list[GroundMove], safe: Condition) -> list[GroundMove]:
    """`safe` holds while play goes on, so only the conjuncts that a move touches can break."""
    readers: dict[Term, list[Term]] = defaultdict(list)
    for conjunct in open_conjuncts(safe):
        for variable in variables_of([conjunct]):
            readers[variable].append(conjunct)
    kept = []
    for move in moves:
        touched = dict.fromkeys(conjunct for slot in move.changes for conjunct in readers[slot])
        after = [with_changes(graph, conjunct, move.changes) for conjunct in touched]
        legal = graph.all([move.legal, *(c for c, old in zip(after, touched) if c is not old)])
        if not never(legal):
            kept.append(move._replace(legal=legal))
    return kept
