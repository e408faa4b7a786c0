"""The value of every node of a graph of play, with a best choice and a rank."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.graphs import attractor, components
from verifier.engines.play import equations
from verifier.engines.play.unfolding import Step, Unfolded
from verifier.kernel.proofs.bounds import Bound, Promise
from verifier.language.values import INF, Number, Value, exact
from verifier.model.graph import NO_CHOICE, End, mean

Region = dict[int, Sequence[Step]]  # some nodes, each with the steps that it may use
Policy = dict[int, Step]


class Policies:
    """Parts are settled from the end of play backwards, so what leaves a part has a known value.

    Only Max minds endless play: it is worth no more than any end, or else is an error. A node
    that was not expanded is taken to be worth `beyond`. `hints` are labels to begin with at some
    nodes; play must end by them, or reach another node.

    A node is worth inf if Max can safely reach a loop that gains on average. `gaining` has such
    loops, as `kernel.unbounded` takes them.
    """

    def __init__(
        self,
        unfolding: Unfolded,
        effort: Effort,
        beyond: Number = 0,
        hints: Mapping[int, Value] | None = None,
    ) -> None:
        self.graph, self.nodes, self.options = unfolding.graph, unfolding.nodes, unfolding.options
        self.effort, self._hints = effort, hints or {}
        self.values: list[Value] = [node.value if type(node) is End else 0 for node in self.nodes]
        self._frontier = unfolding.frontier
        for node in self._frontier:
            self.values[node] = beyond
        self.choices: Policy = {}
        self.ranks: dict[int, int] = {}
        self.gaining: dict[int, Promise] = {}
        self.largest_loop = 0
        for part in components(range(len(self.nodes)), self._successors):
            node = part[0]
            if len(part) > 1 or node in self._successors(node):
                self.largest_loop = max(self.largest_loop, len(part))
                self._settle_loop({n: self.options[n] for n in sorted(part)})
            elif self.options[node]:
                self.values[node], self.choices[node] = self._best(node, self.options[node])
                self._rank([node])

    def promises(self) -> Bound:
        """The kernel sees for itself where play is over."""
        unexpanded = (Promise(self.nodes[node], self.values[node], -1) for node in self._frontier)
        expanded = (
            Promise(self.nodes[node], self.values[node], rank, self.choices[node].label)
            for node, rank in self.ranks.items()
            if not self._is_over(node)
        )
        return (*unexpanded, *expanded)

    def _is_over(self, node: int) -> bool:
        step = self.choices[node]
        return step.label is NO_CHOICE and type(self.nodes[step.afters[0]]) is End

    def worth(self, step: Step) -> Number:
        values = self.values
        if len(step.afters) == 1:
            later = values[step.afters[0]]
        else:
            later = mean(step.weights, [values[after] for after in step.afters])
        return exact(later + step.gain if step.gain and type(later) is not float else later)

    def _is_max(self, node: int) -> bool:
        return self.graph.is_max(self.nodes[node])

    def _successors(self, node: int) -> list[int]:
        return [after for step in self.options[node] for after in step.afters]

    def _rank(self, nodes: Iterable[int]) -> None:
        """Put these nodes together, above all those ranked so far."""
        self.ranks.update(dict.fromkeys(nodes, len(self.ranks)))

    def _best(self, node: int, steps: Sequence[Step]) -> tuple[Number, Step]:
        self.effort.spend(tuning.VALUED_DRAW * sum([len(step.afters) for step in steps]))
        worths = list(map(self.worth, steps))
        best = max(worths) if self._is_max(node) else min(worths)
        return best, steps[worths.index(best)]

    def _settle_loop(self, region: Region) -> None:
        if self.graph.forever is None:
            order = _ways_out(region, lambda node: True)
            if endless := [node for node in region if node not in order]:
                raise self.graph.endless(self.nodes[endless[0]])
            self._iterate(region, order)
        else:
            region, policy = self._without_traps(region, self.graph.forever)
            self._iterate(region, policy)
            played = {n: [policy[n]] if self._is_max(n) else region[n] for n in policy}
            order = _ways_out(played, lambda node: True)
        for node in order:
            self._rank([node])

    def _without_traps(self, region: Region, forever: Number) -> tuple[Region, Policy]:
        """The nodes that are worth more than endless play, and a policy with which Max leaves."""
        while True:
            self.effort.spend(tuning.VALUED_DRAW * len(region))
            if forever == -INF:  # then the least chance of a trap is as bad as the trap
                region = {node: self._safe(node, steps) for node, steps in region.items()}
            escapes = _ways_out(region, lambda node: not self._is_max(node))
            trapped = [node for node in region if node not in escapes]
            for node in trapped:
                self.values[node] = forever
            for node in trapped:
                self.choices[node] = self._trapping(node, escapes, region)
            if not trapped:
                return region, escapes
            self._rank(trapped)
            region = {node: steps for node, steps in region.items() if node in escapes}

    def _safe(self, node: int, steps: Sequence[Step]) -> Sequence[Step]:
        """Max avoids a step that may lead to -inf. Min takes it, and so has no way out."""
        safe = [step for step in steps if -INF not in (self.values[a] for a in step.afters)]
        return safe if self._is_max(node) or len(safe) == len(steps) else []

    def _trapping(self, node: int, escapes: Policy, region: Region) -> Step:
        """Min's step that keeps Max trapped: it stays among the trapped, or may fall to -inf."""
        for step in self.options[node]:
            stays = all(after in region and after not in escapes for after in step.afters)
            if stays or any(self.values[a] == -INF for a in step.afters if a not in region):
                return step
        return self.options[node][0]  # at a node of Max's, any will do

    def _iterate(self, region: Region, policy: Policy) -> None:
        """Strategy iteration (Hoffman and Karp; with one player, Howard). Max changes a step only
        against Min's best reply, and only for a strictly better one. So play always leaves, unless
        it has found a loop that gains."""
        choosing = [node for node in policy if len(region[node]) > 1]
        for node in self._hints.keys() & choosing:
            policy[node] = next(s for s in region[node] if s.label == self._hints[node])
        maxima = [node for node in choosing if self._is_max(node)]
        minima = [node for node in choosing if not self._is_max(node)]
        may_gain = self.graph.forever == -INF and self.graph.ceiling == INF
        while True:
            if may_gain:
                self._drop_the_unbounded(region, policy)
                maxima = [node for node in maxima if node in policy]
            rows = {node: self._equation(node, policy) for node in policy}
            for node, value in equations.solve(rows, self.effort).items():
                self.values[node] = exact(value)
            if not (self._improve(minima, region, policy) or self._improve(maxima, region, policy)):
                break
        self.choices |= policy

    def _drop_the_unbounded(self, region: Region, policy: Policy) -> None:
        """Settles the nodes that are worth inf, and takes them out of the policy."""
        leaving = _ways_out({node: [step] for node, step in policy.items()}, lambda node: True)
        loop = {node: [step.afters] for node, step in policy.items() if node not in leaving}
        rising = {node for node in loop if self.worth(policy[node]) > self.values[node]}
        for rank, node in enumerate([*sorted(rising), *attractor(loop, rising.__contains__)]):
            step = policy[node]
            self.gaining[node] = Promise(self.nodes[node], self.values[node], rank, step.label)
        for node in loop:
            self.values[node], self.choices[node] = INF, policy.pop(node)
        afters = {node: [step.afters for step in region[node]] for node in policy}
        drawn = attractor(afters, lambda node: self.values[node] == INF)
        for node, number in drawn.items():
            self.values[node], self.choices[node] = INF, region[node][number]
            del policy[node]
        self._rank([*loop, *drawn])

    def _improve(self, nodes: Iterable[int], region: Region, policy: Policy) -> bool:
        improved = False
        for node in nodes:
            value, step = self._best(node, region[node])
            if value != self.values[node]:
                # Using the better value at once carries news along a corridor in one round.
                self.values[node], policy[node], improved = value, step, True
        return improved

    def _equation(self, node: int, policy: Policy) -> equations.LinearRow:
        _, gain, weights, afters = policy[node]
        total = sum(weights)
        row: equations.LinearRow = defaultdict(
            int, {node: -total, equations.CONSTANT: total * gain}
        )
        for weight, after in zip(weights, afters):
            if after in policy:
                row[after] += weight
            else:
                row[equations.CONSTANT] += weight * self.values[after]
        return row


def _ways_out(region: Region, needs_every: Callable[[int], bool]) -> Policy:
    """The nodes that may leave the region, by some step or by every one, the nearest first.

    Each comes with a step that may lead out, or to an earlier node.
    """
    afters = {node: [step.afters for step in steps] for node, steps in region.items()}
    drawn = attractor(afters, lambda node: node not in region, needs_every)
    return {node: region[node][number] for node, number in drawn.items()}
