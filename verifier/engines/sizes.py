"""How large a puzzle is, as far as its domains show. This chooses engines, and settles nothing."""

from __future__ import annotations

import math
from collections.abc import Iterable

from verifier.engines import tuning
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.instance import Instance
from verifier.language.tree import Node, is_combinatorial


def ways_to_choose(instance: Instance, domains: Iterable[Node], guess: int) -> int:
    """From each of these domains of picks or draws. One that may vary has the size `guess`."""

    def size(node: Node) -> int:
        try:
            return instance.domain(node).size if node.constant else guess
        except (PuzzleError, OverLimit):  # play may never come to the domain that fails
            return guess

    return math.prod(map(size, domains))


def may_have_vast_choices(instance: Instance) -> bool:
    """Whether one state may have more picks and draws than are soon gone through."""
    for rule in instance.puzzle.moves.values():
        domains = [*rule.picks.values(), *rule.draws.values()]
        if ways_to_choose(instance, domains, 1) > tuning.VAST_CHOICES:
            return True
        if any(map(is_combinatorial, (node for node in domains if not node.constant))):
            return True
    return False
