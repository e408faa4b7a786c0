"""How large a puzzle is, as far as its domains show. This chooses engines, and settles nothing."""

from __future__ import annotations

import math
from collections.abc import Iterable

from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.instance import Instance
from verifier.language.tree import Node


def ways_to_choose(instance: Instance, domains: Iterable[Node], guess: int) -> int:
    """From each of these domains of picks or draws. One that may vary has the size `guess`."""

    def size(node: Node) -> int:
        try:
            return instance.domain(node).size if node.constant else guess
        except (PuzzleError, OverLimit):  # play may never come to the domain that fails
            return guess

    return math.prod(map(size, domains))
