"""The term graph for arguments."""

from __future__ import annotations

from collections.abc import Iterable

from verifier.compile import thresholds
from verifier.compile.graph import TermGraph
from verifier.language.values import Domain


def graph_for(domains: Iterable[Domain]) -> TermGraph:
    """Arguments do arithmetic, which is far cheaper in binary. So an integer lists its values only
    if they are few, or no more than the places in the state that it might name."""
    listed = max(thresholds.ARGUMENT_VALUES, sum(domain.places for domain in domains) + 2)
    graph = TermGraph(most_listed=listed)
    graph.failures_are_facts = True
    return graph
