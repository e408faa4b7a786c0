"""Processes. A player who sees the state is one who is shown all of it."""

from collections import Counter, defaultdict
from functools import cache
from math import inf
from typing import NamedTuple

from tests.soundness import markov
from tests.soundness.naive.advice import Memory, advisers, is_mix
from tests.soundness.naive.counting import summary
from tests.soundness.naive.rules import Unspecified, closure, scaled
from tests.soundness.python import NoAnswer

HIDDEN, DEAD_END = "a process with hidden state", "a dead end that fails"
_OF_THE_END = ("E", "Var", "distribution")


class Within(NamedTuple):
    """An answer that brute force can only bound."""

    low: object
    high: object


class Knowledge(NamedTuple):
    states: frozenset
    memory: Memory


class Player:
    def __init__(self, rules, following, mixing=True):
        self.rules, self.mixing = rules, mixing
        self.advice = advisers(rules, following).get(1)
        self.hidden = rules.has("see") or rules.has("observe")
        rules.traits.update([HIDDEN] * self.hidden)
        self.options, self.learns = cache(self._options), cache(self._learns)
        self.at_first = self._told_apart([(0, state) for state in rules.starts()], Memory())

    def is_over(self, state):
        return self.rules.rule("stop", state) or not self.rules.moves(state)

    def at_the_end(self, node):
        """No option, or one that goes round for ever."""
        if self.rules.rules.get("stuck") != "fails" or self.rules.rule("stop", node[0]):
            return {}
        self.rules.traits.add(DEAD_END)
        return {0: [(1, node, 0, 0)]}

    def _told_apart(self, arrivals, memory, move=None):
        """What the player knows after each observation and state; None once play is over."""
        groups, known = defaultdict(set), {}
        for observed, state in arrivals:
            seen = self.rules.rule("see", state) if self.hidden else state
            if self.is_over(state):
                known[observed, state] = None
            else:
                groups[observed, seen].add(state)
        for (observed, _), states in groups.items():
            kept = self.advice.remember(memory, move, observed) if move and self.advice else memory
            known |= {(observed, state): Knowledge(frozenset(states), kept) for state in states}
        return known

    def _learns(self, known, move):
        draws = (draw for state in known.states for draw in self.rules.outcomes(state, move))
        return self._told_apart([(d.observed, d.state) for d in draws], known.memory, move)

    def _options(self, known):
        """Each is some moves, with their chances."""
        legal, *others = {frozenset(self.rules.moves(state)) for state in known.states}
        if others:
            raise NoAnswer("the player cannot tell which moves are legal")
        if not self.advice:
            return [{move: 1} for move in legal]
        named = self.advice.moves(known.states, known.memory, legal, self.mixing)
        if not named or named.keys() - legal:
            raise NoAnswer("the rule names an illegal move")
        return [named] if is_mix(named) else [{move: 1} for move in named]

    def steps(self, state, known, option):
        """(chance, (state, knowledge), cost, gain) for each draw."""
        return [
            (p * d.chance, (d.state, self.learns(known, move)[d.observed, d.state]), d.cost, d.gain)
            for move, p in option.items()
            for d in self.rules.outcomes(state, move)
        ]

    def start(self):
        return {(s, self.at_first[0, s]): chance for s, chance in self.rules.deal().items()}

    def process(self):
        """Over the true state with what the player knows."""

        def options(node):
            state, known = node
            if not known:
                return self.at_the_end(node)
            return dict(enumerate(self.steps(state, known, each) for each in self.options(known)))

        return _unfolded(self.start(), options, 200)


def _unfolded(start, options, limit):
    options = cache(options)
    graph = closure(start, lambda n: (d[1] for draws in options(n).values() for d in draws), limit)
    return {node: options(node) for node in graph}


def _believed(player, depth):
    """Over the chances that the player gives the states, for so many moves; where play is over
    the state is shown. Returns the start too. A node is (states and chances, knowledge, depth)."""

    def merged(steps, left):
        groups = defaultdict(list)
        for step in steps:
            state, known = step[1]
            groups[known, None if known else state].append(step)
        for (known, final), group in groups.items():
            belief = Counter()
            for chance, (state, _), _, _ in group:
                belief[state] += chance
            total = belief.total()
            node = (frozenset(scaled(belief).items()), known, left) if known else (final, None)
            yield total, node, *(sum(step[0] * step[i] for step in group) / total for i in (2, 3))

    def options(node):
        if not node[1]:
            return player.at_the_end(node)
        if not node[2]:
            return {}
        belief, known, left = node
        found = {}
        for number, option in enumerate(player.options(known)):
            steps = [
                (p * q, *rest) for s, p in belief for q, *rest in player.steps(s, known, option)
            ]
            found[number] = list(merged(steps, left - 1))
        return found

    dealt = merged([(chance, node, 0, 0) for node, chance in player.start().items()], depth)
    start = {node: chance for chance, node, _, _ in dealt}
    return _unfolded(start, options, 40 if depth == inf else 300), start


def reached(rules, following):
    return {state for state, _ in Player(rules, following, mixing=False).process()}


def answer(rules, name, following=(), **formulas):
    player = Player(rules, following)
    process, start = player.process(), player.start()
    asked = {
        role: lambda node, text=text: rules.value(text, rules.names(node[0]))
        for role, text in formulas.items()
    }
    has_choices = any(len(options) > 1 for options in process.values())
    if has_choices and (name in (*_OF_THE_END, "cost_variance") or "given" in asked):
        raise NoAnswer("a choice")
    try:
        if name in _OF_THE_END:
            return summary(name, markov.distribution(process, start, **asked))
        if name == "cost_variance":
            return markov.cost_variance(process, start, **asked)
        if not (player.hidden and has_choices):
            return markov.answer(process, start, name, against=bool(following), **asked)
        try:
            return markov.answer(*_believed(player, inf), name, against=bool(following), **asked)
        except (Unspecified, markov.TooManyPolicies):
            return _bounded(player, name, bool(following), **asked)
    except markov.TooManyPolicies:
        raise Unspecified("too many policies") from None


def _bounded(player, name, against, event=None):
    """From the first three moves."""
    process, start = _believed(player, 3)
    if name == "expected_gain":
        raise Unspecified("the gain may have no bound")
    if name == "expected_cost":
        return Within(markov.answer(process, start, name, against=against), inf)
    hopes = (lambda node, hope=hope: hope if node[1] else event(node) for hope in (False, True))
    return Within(*(markov.answer(process, start, name, each, against=against) for each in hopes))
