"""What the tables of a puzzle say: its starts, its legal moves and their outcomes."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

from tests.soundness.python import NoAnswer, evaluate, weights

DEPENDENT_DRAWS, GUARDED_NEXT = "dependent draws", "a guarded `next`"


class Unspecified(Exception):
    """The format leaves the answer open, or brute force cannot reach it."""


class Draw(NamedTuple):
    chance: Fraction
    state: tuple
    cost: Fraction
    gain: Fraction
    observed: object
    again: bool


class Rules:
    """Where an expression fails, this notes the fault and carries on with an arbitrary value.

    An engine that never meets a fault may give a verdict, but then the verdict cannot depend on
    what stands in the fault's place. Each `repair` is another choice of those values.
    It is `doubtful` where the format allows both the answer and an error.
    """

    def __init__(self, tables, repair=0):
        self.tables, self.repair, self.faulty, self.doubtful = tables, repair, False, False
        self.traits = set()  # of what the answer rests on
        self.keys, self.rules = tables.get("moves", {}), tables.get("rules", {})
        self.weights = {v: weights(self.evaluate(text, {})) for v, text in tables["state"].items()}
        self.domains = {v: tuple(x for x, _ in pairs) for v, pairs in self.weights.items()}
        self.moves, self.outcomes, self.rule = map(cache, (self._moves, self._outcomes, self._rule))

    def evaluate(self, text, names):
        return evaluate(text, self.tables.get("params", {}) | names, self.tables.get("define"))

    def substitute(self, options, where):
        self.faulty = True
        if self.repair < 2:
            return options[-self.repair]
        return random.Random(f"{self.repair} {where}").choice(options)

    def value(self, text, names, substitutes=(False, True), allowed=lambda value: True):
        try:
            if allowed(found := self.evaluate(text, names)):
                return found
        except NoAnswer:
            pass
        return self.substitute(substitutes, (text, names))

    def names(self, state, player=1):
        return dict(zip(self.domains, state), player=player)

    def _rule(self, key, state, player=1, default=False):
        return (
            self.value(self.rules[key], self.names(state, player)) if key in self.rules else default
        )

    def starts(self):
        """Each start, with its weight."""
        fixed = {v: self.evaluate(text, {}) for v, text in self.tables.get("start", {}).items()}
        if any(value not in self.domains[v] for v, value in fixed.items()):
            raise NoAnswer("a start outside its domain")
        found = Counter()
        for pairs in product(*(self.weights | {v: [(x, 1)] for v, x in fixed.items()}).values()):
            if self.rule("given", state := tuple(x for x, _ in pairs), 1, True):
                found[state] += prod(weight for _, weight in pairs)
        if not found:
            raise NoAnswer("no start")
        return found

    def deal(self):
        return scaled(self.starts())

    def _choices(self, domains, names):
        return [way for way, _ in self._draws(domains, names, by_chance=False)]

    def _draws(self, domains, names, by_chance):
        """Each way to choose in order, with its chance."""
        ways = [(names, Fraction(1))]
        for number, (name, text) in enumerate(domains.items()):
            earlier, ways, sorts = ways, [], set()
            for way, chance in earlier:
                if by_chance and number:
                    pairs = weights(self.value(text, way, ((0,), (0, 1)), weights))
                else:
                    pairs = weights(self.value(text, way, ((), (0, 1))))
                sorts.add(total := sum(weight for _, weight in pairs))
                ways += [(way | {name: x}, chance * weight / total) for x, weight in pairs]
            if by_chance and len(sorts) > 1:
                self.traits.add(DEPENDENT_DRAWS)
        return ways

    def _moves(self, state, player=1):
        legal = {}
        for name, keys in self.keys.items():
            for names in self._choices(keys.get("pick", {}), self.names(state, player)):
                if self.value(keys.get("when", "True"), names):
                    legal[name, tuple(names[pick] for pick in keys.get("pick", {}))] = True
                elif "next" in keys and self._strays(keys, names):
                    self.traits.add(GUARDED_NEXT)
        return list(legal)

    def _strays(self, keys, names):
        """Whether this illegal move would give a variable a value outside its domain."""
        with suppress(NoAnswer, NameError):  # it may use a draw
            return GUARDED_NEXT in self.traits or any(
                self.evaluate(text, names) not in self.domains[v]
                for v, text in keys["next"].items()
            )
        return False

    def _outcomes(self, state, move, player=1, by_chance=False):
        keys, found = self.keys[move[0]], []
        updates = keys.get("next", {})
        picked = self.names(state, player) | dict(zip(keys.get("pick", {}), move[1]))
        domains = keys.get("adversary") or keys.get("random", {})
        for names, chance in self._draws(domains, picked, by_chance or "random" in keys):
            if not self.value(keys.get("provided", keys.get("given", "True")), names):
                continue
            if weight := self.value(keys.get("weight", "1"), names, (0, 1), _is_amount):
                after = tuple(
                    self.value(updates[v], names, d, d.__contains__) if v in updates else old
                    for (v, d), old in zip(self.domains.items(), state)
                )
                cost = self.value(keys.get("cost", "1"), names, (0, 9), _is_amount)
                gain = self.value(keys.get("gain", "0"), names, (-9, 9), _is_finite)
                observed = self.value(keys.get("observe", "0"), names)
                again = bool(self.value(keys.get("again", "False"), names))
                found.append(Draw(chance * weight, after, cost, gain, observed, again))
        if not found:
            anywhere = self.substitute(list(product(*self.domains.values())), (state, move))
            found = [Draw(1, anywhere, 1, 0, 0, False)]
        total = sum(draw.chance for draw in found)
        return [draw._replace(chance=Fraction(draw.chance) / total) for draw in found]

    def has(self, key):
        """Whether the rules, or some move, have this key."""
        return key in self.rules or any(key in keys for keys in self.keys.values())


def scaled(weighed):
    total = sum(weighed.values())
    return {item: Fraction(weight) / total for item, weight in weighed.items()}


def _is_finite(value):
    return isinstance(value, int | Fraction)


def _is_amount(value):
    return _is_finite(value) and value >= 0


def closure(sources, successors, limit=1500):
    """Each reachable node, with its successors."""
    graph, waiting = {}, list(sources)
    while waiting:
        if (node := waiting.pop()) not in graph:
            graph[node] = list(successors(node))
            waiting += graph[node]
            if len(graph) > limit:
                raise Unspecified("too large")
    return graph
