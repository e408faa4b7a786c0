"""How large a puzzle is, as far as its domains show. These choose engines, and settle nothing."""

from __future__ import annotations

import math
from collections.abc import Iterable

from verifier.language.instance import Instance
from verifier.language.tree import Node


def start_count(instance: Instance) -> int:
    """Before `given` has ruled any out."""
    return math.prod(domain.size for domain in instance.start_domains)


def state_count(instance: Instance) -> int:
    """Whether or not play can reach them."""
    return math.prod(domain.size for domain in instance.domains)


def ways_to_choose(instance: Instance, domains: Iterable[Node], guess: int) -> int:
    """From each of these domains of picks or draws. One that may vary has the size `guess`."""
    return math.prod(instance.domain(node).size if node.constant else guess for node in domains)
