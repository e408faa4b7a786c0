"""One graph, solved: its values, and the evidence for them."""

from __future__ import annotations

from verifier.engines.engine import Description, Effort
from verifier.engines.play.policy import Policies
from verifier.engines.play.unfolding import Unfolding
from verifier.kernel.proofs.bounds import Valuation
from verifier.language.values import INF, Number, exact
from verifier.model.graph import Graph, Vertex


class Solved:
    """The values of a graph, or bounds on them from its first `limit` nodes, `depth` moves deep."""

    def __init__(
        self, graph: Graph, effort: Effort, limit: float = INF, depth: float = INF
    ) -> None:
        self.unfolding = unfolding = Unfolding(graph, effort, limit, depth)
        self.policies = worst = best = Policies(unfolding, effort, graph.floor)
        self.valuation = Valuation(worst.promises())
        if unfolding.frontier:
            best = Policies(unfolding, effort, graph.ceiling)
            self.valuation = Valuation(self.valuation.lower, best.promises())
        self.low, self.high = worst.worth(unfolding.root), best.worth(unfolding.root)
        self.model: Description = {
            "solver": "exact policy iteration",
            "states": sum(map(bool, unfolding.options)),
            "moves": sum(step.label is not None for steps in unfolding.options for step in steps),
            "largest loop": worst.largest_loop,
        }

    def exactly(self, node: Vertex) -> Number:
        return exact(self.policies.values[self.unfolding.numbers[node]])
