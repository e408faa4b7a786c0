"""Prove or refute claims about puzzles, with evidence that a small kernel re-checks.

The names in `__all__` are the whole public API. They load on first use, so that importing the
kernel, or the pytest plugin, brings in nothing else.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = [
    "Answer",
    "Move",
    "Puzzle",
    "PuzzleError",
    "Rejected",
    "Unknown",
    "Verdict",
    "ask",
    "check",
    "load",
    "prove",
    "sweep",
]

if TYPE_CHECKING:
    from verifier.api import ask, check, load, prove, sweep
    from verifier.kernel.evidence import Rejected
    from verifier.language.errors import PuzzleError
    from verifier.language.puzzle import Puzzle
    from verifier.language.values import Move
    from verifier.results import Answer, Unknown, Verdict
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'verifier' has no attribute {name!r}")
        return getattr(import_module("verifier.api"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
