"""Checks a bound on the value of a graph of play. Games, processes and strategies all come here.

The evidence promises, at some nodes, a bound, a rank and a choice. For a lower bound:

1. Local. The bound is at most what the edges offer, gains included: the chosen edge at Max, every
   edge at Min, and the mean under chance.
2. Progress. Where the bound is above `forever`, the rank falls: on the chosen edge at Max, on every
   edge at Min, and under chance on at least one.
3. Trap. A bound may be inf only if `forever` is. There the rank never rises, unless chance may also
   take it lower, and the bound is inf there too.

Let Max play the choices. By rule 1, the gains so far plus the bound do not fall on average, however
Min plays. The table is finite, so by rule 2 a play that keeps coming back to bounds above `forever`
ends with probability 1. Any other endless play is worth `forever`, which is no less than the bounds
that it settles among. A bound of inf needs more, since a loop that chance will surely leave meets
rule 1. By rule 3 and induction on the rank, play has a chance to stay among such bounds for ever.

Where `forever` is inf, a way of playing that may not end is worth that whatever else it may do. One
that surely ends is held to the bound by rule 1 alone, even if a loop has gains of both signs: the
bounds are finitely many, so what is still to come tends to 0 on average.

A node of Min's that the table leaves out gets the best promise that these rules allow, so the table
need only cut the loops. One of Max's gets the graph's floor, unless play is over there. So does
one of Min's where the graph may be infinite, since filling it in might never end. Where every play
must end, the rank falls on every edge of both players, which shows that it does.

An upper bound is the same with the players' parts exchanged, and every number negated.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

from verifier.kernel.evidence import Rejected, require
from verifier.kernel.proofs.bounds import Bound, Promise, Valuation, Valuations
from verifier.language.values import INF, Number, exact
from verifier.model.graph import NO_CHOICE, Chance, Edge, End, Graph, Vertex, mean

LOWER, UPPER = 1, -1
Worth = tuple[Number, float]  # a bound, and its rank: a whole number, or -inf where none is needed


class Checked:
    """What a valuation shows: the root is worth from `low` to `high`."""

    def __init__(self, graph: Graph, valuation: Valuation) -> None:
        upper = valuation.lower if valuation.upper is None else valuation.upper
        sides = (valuation.lower, LOWER), (upper, UPPER)
        self._sides = [Side(graph, *side, fills_in=not graph.may_be_infinite) for side in sides]
        self.low, self.high = (side.at(graph.root) for side in self._sides)
        require(self.low <= self.high, "the bounds contradict each other")

    def exactly(self, node: Vertex) -> Number:
        low, high = (side.at(node) for side in self._sides)
        require(low == high, "a value that another rests on is not exact")
        return low


def checking(valuations: Valuations) -> Callable[[Graph], Checked]:
    """Checks the next valuation on each graph that it is given."""
    unused = list(reversed(valuations.graphs))

    def check_next(graph: Graph) -> Checked:
        require(unused, "the evidence lacks a table")
        return Checked(graph, unused.pop())

    return check_next


class Side:
    """A bound from one side. Inside, numbers are multiplied by `sign`, which makes it a lower one.

    Where every play must end, it is the upper side that shows so.
    """

    def __init__(self, graph: Graph, bound: Bound, sign: int, fills_in: bool = True) -> None:
        self.graph, self.sign, self.fills_in = graph, sign, fills_in
        self.must_end = graph.forever is None and sign == UPPER
        self.forever = -INF if graph.forever is None else sign * graph.forever
        self.floor = graph.floor if sign == LOWER else -graph.ceiling
        self.promises: Mapping[Vertex, Promise] = {promise.node: promise for promise in bound}
        self.known: dict[Vertex, Worth] = {}
        self._unchecked: list[Vertex] = []  # whose promises something rests on

    def at(self, start: Vertex | End | Chance) -> Number:
        """The bound there, once every promise that it rests on has been checked."""
        self._learn([(NO_CHOICE, 0, start)])
        while self._unchecked:
            self._check(self._unchecked.pop())
        return exact(self.sign * self._worth(start)[0])

    def _check(self, node: Vertex) -> None:
        bound, rank = self.known[node]
        if bound <= self.floor and not self.must_end:
            return
        ours, choice = self._is_ours(node), self.promises[node].choice
        if ours and choice is not None and not self.must_end:
            chosen = self.graph.edge(node, choice)
            if chosen is None:
                raise Rejected("the evidence makes an illegal move")
            if self.floor > -INF and bound <= self.sign * chosen[1] + self.floor:
                return  # it holds whatever follows
            edges: Sequence[Edge] = [chosen]
        else:
            edges = self.graph.edges(node)
        self._learn(edges)
        offered, highest_rank = self._offer(edges, ours)
        require(bound <= offered, "a bound is more than the moves there can keep")
        require(rank >= self._rank_needed(bound, highest_rank), "play may not end as promised")

    def _is_ours(self, node: Vertex) -> bool:
        return self.graph.is_max(node) == (self.sign == LOWER)

    def _offer(self, edges: Sequence[Edge], ours: bool) -> Worth:
        """The best of the edges for whoever chooses, and the highest rank among them."""
        known, sign = self.known, self.sign
        bounds, ranks = [], []
        for _, gain, child in edges:
            bound, rank = self._worth(child) if type(child) in _INLINE else known[child]
            bounds.append(bound + sign * gain if gain and type(bound) is not float else bound)
            ranks.append(rank)
        return max(bounds) if ours else min(bounds), max(ranks)

    def _rank_needed(self, bound: Number, highest_rank: float) -> float:
        if self.must_end or bound > self.forever:
            return highest_rank + 1
        return highest_rank if bound == INF else -INF

    def _worth(self, child: Vertex | End | Chance) -> Worth:
        if isinstance(child, End):
            return self.sign * child.value, -INF
        if not isinstance(child, Chance):
            return self.known[child]
        bounds, ranks = zip(*map(self._worth, child.children))
        if self.forever == INF and INF in bounds:  # rule 3: all stay at the rank, or one falls
            trapped = [rank for b, rank in zip(bounds, ranks) if b == INF]
            staying = max(trapped) if len(trapped) == len(ranks) else INF
            return INF, min(staying, min(trapped) + 1)
        return mean(child.weights, bounds), min(ranks)  # rule 2: it is enough that one falls

    def _learn(self, edges: Sequence[Edge]) -> None:
        """Give a worth to each node that the edges lead to. Depth first, without recursion."""
        known = self.known
        pending = _unknown(edges, known)
        expanded: dict[Vertex, Sequence[Edge]] = {}  # the nodes on the way to the last one pending
        while pending:
            node = pending[-1]
            if node in known:
                pending.pop()
            elif promise := self.promises.get(node):
                known[node] = self._promised(promise)
                self._unchecked.append(node)
            elif node in expanded:
                bound, highest_rank = self._offer(expanded.pop(node), self._is_ours(node))
                known[node] = bound, self._rank_needed(bound, highest_rank)
            elif onward := self._edges_without_a_promise(node):
                expanded[node] = onward
                children = _unknown(onward, known)
                require(expanded.keys().isdisjoint(children), "play may go round for ever")
                pending += children
            else:
                known[node] = self.floor, -INF

    def _edges_without_a_promise(self, node: Vertex) -> Sequence[Edge]:
        if self.fills_in and (self.must_end or not self._is_ours(node)):
            return self.graph.edges(node)
        last = self.graph.edge(node, NO_CHOICE)
        require(last or not self.must_end, "play may not end as promised")
        return [last] if last else []

    def _promised(self, promise: Promise) -> Worth:
        bound, rank = promise.bound, promise.rank
        is_exact = type(bound) in (int, Fraction) or bound in (INF, -INF)
        require(is_exact and type(rank) is int, "a bound or a rank is not an exact number")
        bound = bound if self.sign == LOWER else -bound
        require(bound < INF or self.forever == INF, "an infinite bound has nothing to rest on")
        return bound, rank


_INLINE = (End, Chance)


def _unknown(edges: Iterable[Edge], known: Mapping[Vertex, Worth]) -> list[Vertex]:
    nodes: list[Vertex] = []
    for _, _, child in edges:
        if type(child) is Chance:
            nodes += [c for c in child.children if type(c) is not End and c not in known]
        elif type(child) is not End and child not in known:
            nodes.append(child)
    return nodes
