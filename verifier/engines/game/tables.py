"""Values for every position of a finite game: margins, and nimbers part by part."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import count, filterfalse, starmap
from operator import xor

from verifier.engines.engine import Effort
from verifier.engines.game.costs import prices_in
from verifier.engines.graphs import Loop, children_first
from verifier.kernel.game.forms import Game
from verifier.kernel.proofs.game import Margins, Nimber, Nimbers
from verifier.language.errors import Unsupported
from verifier.language.values import Number, exact
from verifier.model.arena import OUTCOME, Alternative, Position
from verifier.model.literal import Literal

_NOT_NORMAL = (
    "a nimber needs a game in which both players have the same moves, with the same results, "
    "and only being stuck loses; if `win` says just that the last to move wins, leave it out"
)


def margins(game: Game, effort: Effort) -> Margins:
    arena, entries = game.arena, []
    known: dict[Position, Number] = dict.fromkeys(OUTCOME, 0)
    for position, options in _positions(game, effort, lambda position: (position,)):
        nets = (arena.gain(position, choice) - known[child] for choice, child in options)
        known[position] = exact(max(nets, default=0))
        entries.append((position, known[position]))
    return Margins(tuple(entries))


def nimbers(game: Game, effort: Effort) -> Nimbers:
    arena = game.arena
    known: dict[Position, int] = {}

    def require_normal(position: Position) -> None:
        if position in OUTCOME or not arena.is_normal(position):
            raise _refusal(game, _NOT_NORMAL, position)

    def of_a_sum(position: Position) -> int:
        return reduce(xor, map(known.__getitem__, arena.parts(position)), 0)

    require_normal(game.root)
    for part, options in _positions(game, effort, arena.parts, require_normal):
        values = {known[child] if child in known else of_a_sum(child) for _, child in options}
        known[part] = next(filterfalse(values.__contains__, count()))
    return Nimbers(tuple(starmap(Nimber, known.items())))


def _positions(
    game: Game,
    effort: Effort,
    parts: Callable[[Position], Sequence[Position]],
    inspect: Callable[[Position], None] = lambda position: None,
) -> Iterator[tuple[Position, Sequence[Alternative]]]:
    """Each unfinished position with its options, after all that it leads to."""
    prices = prices_in(game.arena)
    waiting: dict[Position, Sequence[Alternative]] = {}

    def children(position: Position) -> list[Position]:
        if position in OUTCOME:
            return []
        inspect(position)
        options = waiting[position] = game.arena.options(position)
        effort.spend(prices.of(len(options)))
        return [part for _, child in options for part in parts(child)]

    try:
        for position in children_first(parts(game.root), children):
            if position in waiting:
                yield position, waiting.pop(position)
    except Loop as loop:
        message = f"play can be endless, so there is no {game.question.name}"
        raise _refusal(game, message, loop.node) from None


def _refusal(game: Game, message: str, position: Position) -> Exception:
    """Only the evaluator's word makes it the puzzle's error."""
    if not isinstance(game.arena, Literal):
        return Unsupported(message)
    situation = "" if position in OUTCOME else game.question.instance.situation(position[0])
    return game.question.error(message, situation)
