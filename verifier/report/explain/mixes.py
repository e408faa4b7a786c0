"""Mixed strategies: what a player has seen, against the chance of each move."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from verifier.kernel.proofs.play import Equilibrium, Mixes
from verifier.language.questions import Question
from verifier.language.values import Move, Value, brief, exact, order
from verifier.report.blocks import Block
from verifier.report.explain.abridging import cut, most_rows
from verifier.report.numbers import short

_MOST_COLUMNS = 6


def of_both(question: Question, evidence: Equilibrium, full: bool) -> list[Block]:
    limit = most_rows(full)
    tables = enumerate((evidence.first, evidence.second), 1)
    return [block for player, mixes in tables if mixes for block in _table(player, mixes, limit)]


def _table(player: int, mixes: Mixes, limit: int) -> list[Block]:
    mixes = tuple(sorted(mixes, key=lambda entry: (len(entry[0]), order(entry[0]))))
    sights = _sights([past for past, _ in mixes])
    chances = [
        {move: exact(Fraction(weight) / sum(mix.values())) for move, weight in mix.items()}
        for _, mix in mixes
    ]
    moves = sorted({move for mix in chances for move in mix}, key=order)
    if len(moves) <= _MOST_COLUMNS:
        headers = list(map(str, moves))
        cells = [[short(mix.get(move, 0)) for move in moves] for mix in chances]
    else:
        headers = ["Chances"]
        cells = [[", ".join(f"{move}: {short(p)}" for move, p in mix.items())] for mix in chances]
    rows = [[sight, *row] for sight, row in zip(sights, cells)]
    return cut(f"How player {player} mixes", ["Sees", *headers], rows[:limit], len(rows))


def _sights(pasts: Sequence[Value]) -> list[str]:
    """The last showing alone, unless two pasts end in it."""
    uses = Counter(past[-1] for past in pasts)
    return [brief(past[-1][0]) if uses[past[-1]] == 1 else _whole(past) for past in pasts]


def _whole(past: Value) -> str:
    return ", then ".join(
        str(event) if isinstance(event, Move) else brief(event[0]) for event in past
    )
