"""The function of a term, where it has some data of its own."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from verifier.language.values import Value


@dataclass(frozen=True)
class Partial:
    """A function with its first argument fixed. Unlike those of `functools`, two that are made
    alike are equal, and so the graph shares their terms."""

    function: Callable[..., Value]
    first: Hashable

    def __call__(self, *values: Value) -> Value:
        return self.function(self.first, *values)
