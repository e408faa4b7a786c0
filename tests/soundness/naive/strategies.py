"""Strategy puzzles, as games on the sets of states that the player thinks possible."""

from collections import Counter, defaultdict
from functools import cache
from math import inf
from typing import NamedTuple

from tests.soundness.naive.advice import Memory, advisers
from tests.soundness.naive.rules import Unspecified, closure
from tests.soundness.python import NoAnswer


class Node(NamedTuple):
    """The sets of states that the player must serve with one move: one set, if adaptive."""

    beliefs: frozenset
    memory: Memory

    @property
    def states(self):
        return frozenset().union(*self.beliefs)


class Beliefs:
    """Where `fail` only `halts` play, the other states go on; otherwise the strategy is lost."""

    def __init__(self, rules, adaptive, advice=None, halts=False):
        self.rules, self.adaptive, self.advice, self.halts = rules, adaptive, advice, halts
        if advice and not adaptive and advice.reads & {"seen", "observed", "candidates"}:
            raise NoAnswer("a rule looks, though its moves are fixed beforehand")
        closure(rules.starts(), self._every_successor)
        self.roots = self._nodes(((None, None, state) for state in rules.starts()), Memory())
        self.options = cache(self._options)

    def _every_successor(self, state):
        """Also meets every fault that any play could."""
        rules = self.rules
        if rules.rule("fail", state) | bool(rules.rule("stop", state)):
            rules.rule("see", state)
            return []
        for key in ("see", "goal", "know"):
            rules.rule(key, state)
        return [draw.state for move in rules.moves(state) for draw in rules.outcomes(state, move)]

    def _nodes(self, arrivals, memory, move=None):
        """None if play may fail."""
        groups = defaultdict(set)
        for before, observed, state in arrivals:
            if self.rules.rule("fail", state):
                if not self.halts:
                    return None
            elif not self.rules.rule("stop", state):
                groups[before, observed, self.rules.rule("see", state)].add(state)

        def node(beliefs, observed=0):
            kept = self.advice.remember(memory, move, observed) if move and self.advice else memory
            return Node(frozenset(map(frozenset, beliefs)), kept)

        if self.adaptive or not groups:
            return [node([states], observed) for (_, observed, _), states in groups.items()]
        return [node(groups.values())]

    def legal(self, node):
        return set.intersection(*(set(self.rules.moves(state)) for state in node.states))

    def open_moves(self, node):
        """Those that the rule names, if there is one; None if one of them is illegal."""
        legal = self.legal(node)
        if not self.advice or not legal:
            return legal
        if self.may_end(node):
            return []
        named = self.advice.moves(node.states, node.memory, legal, mixing=False)
        return list(named) if named and named.keys() <= legal else None

    def _options(self, node):
        found = {}
        for move in self.open_moves(node) or ():
            draws = [(b, d) for b in node.beliefs for s in b for d in self.rules.outcomes(s, move)]
            nodes = self._nodes(((b, d.observed, d.state) for b, d in draws), node.memory, move)
            if nodes is not None:
                found[move] = nodes, draws
            elif self.advice:
                return {}
        return found

    def may_end(self, node):
        rules = self.rules
        return bool({"goal", "know"} & rules.rules.keys()) and all(
            all(rules.rule("goal", state, 1, True) for state in belief)
            and len({rules.rule("know", state) for state in belief}) == 1
            for belief in node.beliefs
        )

    def graph(self, depth=inf):
        """A rule's memory may grow without end, but no strategy makes more moves than `depth`."""

        def onward(node):
            options = self.options(node) if max(map(len, node.memory)) < depth else {}
            return (to for nodes, _ in options.values() for to in nodes)

        return closure(self.roots, onward, 80 if self.advice else 500)

    def values(self, by_cost, depth):
        graph, choose = self.graph(depth), max if self.advice else min
        values, before = {node: 0 if self.may_end(node) else inf for node in graph}, None
        while values != before:
            before = dict(values)
            for node in reversed(graph):
                options = self.options(node).values() if max(map(len, node.memory)) < depth else ()
                totals = (
                    self._dearest(values, nodes, draws) if by_cost else 1 + _worst(values, nodes)
                    for nodes, draws in options
                )
                values[node] = min(values[node], choose(totals, default=inf))
        return values

    def _dearest(self, values, nodes, draws):
        """Each thing that may be seen has a cost and a node, in one order. A stop has a cost."""
        costs, stops = defaultdict(set), []
        for before, draw in draws:
            if self.rules.rule("stop", draw.state):
                stops.append(draw.cost)
            else:
                seen = before, draw.observed, self.rules.rule("see", draw.state)
                costs[seen if self.adaptive else None].add(draw.cost)
        if any(len(some) > 1 for some in costs.values()):
            raise Unspecified("a cost varies unseen")
        return max([*stops, *(min(c) + values[n] for c, n in zip(costs.values(), nodes))])

    def works(self, plan):
        nodes = self.roots
        for move in plan:
            if nodes:
                nodes, _ = self.options(nodes[0]).get(move, (None, 0))
        return nodes is not None and all(map(self.may_end, nodes))


def _worst(values, nodes):
    return max((values[node] for node in nodes), default=0)


def _is_adaptive(rules):
    return rules.value(rules.rules.get("adaptive", "True"), {})


def reached(rules, following):
    player = Beliefs(rules, _is_adaptive(rules), *advisers(rules, following).values(), halts=True)
    found = set(rules.starts())
    for node in player.graph():
        if (moves := player.open_moves(node)) is None:
            raise NoAnswer("the rule names an illegal move")
        found |= {d.state for s in node.states for m in moves for d in rules.outcomes(s, m)}
    return found


def answer(rules, name, within=inf, plan=(), following=()):
    adaptive = name not in ("works", "shortest_plans", "finish_chances") and _is_adaptive(rules)
    player = Beliefs(rules, adaptive, *advisers(rules, following).values())
    if name == "works":
        return player.works(plan)
    if name == "finish_chances":
        return _finish_chances(rules, plan)
    values = {} if player.roots is None else player.values(name == "least_cost", within + 2)
    best = inf if player.roots is None else _worst(values, player.roots)
    if name in ("fewest_moves", "least_cost", "solvable"):
        return best < inf and best <= within if name == "solvable" else best
    if best == inf:
        return set()

    def onward(node, left):
        return [(m, ns) for m, (ns, _) in player.options(node).items() if _worst(values, ns) < left]

    if name == "best_first_moves":
        if len(player.roots) > 1:
            raise Unspecified("the first move depends on what is seen")
        return {move for root in player.roots for move, _ in onward(root, best)}
    plans = [((), player.roots)]
    for left in range(best, 0, -1):
        plans = [((*plan, m), ns) for plan, (node,) in plans for m, ns in onward(node, left)]
        if len(plans) > 2000:
            raise Unspecified("too many plans")
    return {plan for plan, _ in plans}


def _finish_chances(rules, plan):
    playing, chances = rules.deal(), []
    for move in (*plan, None):
        playing = {s: p for s, p in playing.items() if not rules.rule("fail", s)}
        chances.append(sum(p for s, p in playing.items() if rules.rule("stop", s)))
        moved = Counter()
        for state, p in playing.items():
            if move and not rules.rule("stop", state):
                if move not in rules.moves(state):
                    raise Unspecified("the chance of a plan that cannot be played")
                for draw in rules.outcomes(state, move, by_chance=True):
                    moved[draw.state] += p * draw.chance
        playing = moved
    return tuple(chances)
