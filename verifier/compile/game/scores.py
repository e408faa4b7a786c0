"""What the mover can force, as chess programs keep it.

A win in d moves scores WIN - d, a loss in d moves the negative of that, and a draw 0. Every
question about winning comes down to "does the mover score at least this target?"
"""

from __future__ import annotations

from verifier.compile.machine.parts import routine

WIN = 1 << 60
ANY_WIN, DRAW = 1, 0


@routine
def sign(score: int) -> int:
    return (score > 0) - (score < 0)


@routine
def later(score: int) -> int:
    """The same player's score one move on."""
    return score + (score > 0) - (score < 0)


@routine
def earlier(score: int) -> int:
    """The score of a move that leaves the opponent with this one."""
    return (score > 0) - (score < 0) - score


@routine
def rebuttal(target: int) -> int:
    """A move meets the target exactly if the opponent then falls short of this one."""
    if DRAW <= target <= ANY_WIN:
        return 1 - target
    return -target if target > 0 else 2 - target
