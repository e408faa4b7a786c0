"""Every question of every kind, answered by brute force, straight from the words of the format.

It shares no code with the product. A puzzle is its TOML tables, a state a tuple, a move a
(name, picks) pair, and a question a name with its arguments.
"""

import random
from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from math import inf

from tests.soundness import markov
from tests.soundness.python import NoAnswer, evaluate, walk


class Unspecified(Exception):
    """The format leaves the answer open, or brute force cannot reach it."""


class Rules:
    """Where an expression fails, this notes the fault and carries on with an arbitrary value.

    An engine that never meets a fault may give a verdict, but then the verdict cannot depend on
    what stands in the fault's place. Each `repair` is another choice of those values.
    """

    def __init__(self, tables, repair=0):
        self.tables, self.repair, self.faulty = tables, repair, False
        self.keys, self.rules = tables.get("moves", {}), tables.get("rules", {})
        self.domains = {v: walk(self._evaluate(text, {})) for v, text in tables["state"].items()}
        self.moves, self.outcomes, self.rule = map(cache, (self._moves, self._outcomes, self._rule))

    def _evaluate(self, text, names):
        return evaluate(text, self.tables.get("params", {}) | names, self.tables.get("define"))

    def _substitute(self, options, where):
        self.faulty = True
        if self.repair < 2:
            return options[-self.repair]
        return random.Random(f"{self.repair} {where}").choice(options)

    def value(self, text, names, substitutes=(False, True), allowed=lambda value: True):
        try:
            if allowed(found := self._evaluate(text, names)):
                return found
        except NoAnswer:
            pass
        return self._substitute(substitutes, (text, names))

    def names(self, state, player=1):
        return dict(zip(self.domains, state), player=player)

    def _rule(self, key, state, player=1, default=False):
        return (
            self.value(self.rules[key], self.names(state, player)) if key in self.rules else default
        )

    def starts(self):
        fixed = {v: [self._evaluate(text, {})] for v, text in self.tables.get("start", {}).items()}
        if any(values[0] not in self.domains[v] for v, values in fixed.items()):
            raise NoAnswer("a start outside its domain")
        every = product(*(self.domains | fixed).values())
        if starts := [state for state in every if self.rule("given", state, 1, True)]:
            return starts
        raise NoAnswer("no start")

    def _choices(self, domains, names):
        return [way for way, _ in self._draws(domains, names, by_chance=False)]

    def _draws(self, domains, names, by_chance):
        """Each way to choose in order, with its chance if each choice is uniform."""
        ways = [(names, Fraction(1))]
        for number, (name, text) in enumerate(domains.items()):
            earlier, ways = ways, []
            for way, chance in earlier:
                if by_chance and number:
                    values = walk(self.value(text, way, ((0,), (0, 1)), walk))
                else:
                    values = walk(self.value(text, way, ((), (0, 1))))
                ways += [(way | {name: x}, chance / len(values)) for x in values]
        return ways

    def _moves(self, state, player=1):
        legal = {}
        for name, keys in self.keys.items():
            for names in self._choices(keys.get("pick", {}), self.names(state, player)):
                if self.value(keys.get("when", "True"), names):
                    legal[name, tuple(names[pick] for pick in keys.get("pick", {}))] = True
        return list(legal)

    def _outcomes(self, state, move, player=1, by_chance=False):
        """(probability, next state, cost, gain, observation) for each draw."""
        keys, found = self.keys[move[0]], []
        updates = keys.get("next", {})
        picked = self.names(state, player) | dict(zip(keys.get("pick", {}), move[1]))
        domains = keys.get("adversary") or keys.get("random", {})
        for names, chance in self._draws(domains, picked, by_chance or "random" in keys):
            if not self.value(keys.get("provided", "True"), names):
                continue
            if weight := self.value(keys.get("weight", "1"), names, (0, 1), _is_amount):
                after = tuple(
                    self.value(updates[v], names, d, d.__contains__) if v in updates else old
                    for (v, d), old in zip(self.domains.items(), state)
                )
                cost = self.value(keys.get("cost", "1"), names, (0, 9), _is_amount)
                gain = self.value(keys.get("gain", "0"), names, (-9, 9), _is_finite)
                observed = self.value(keys.get("observe", "0"), names)
                found.append((chance * weight, after, cost, gain, observed))
        if not found:
            anywhere = self._substitute(list(product(*self.domains.values())), (state, move))
            found = [(1, anywhere, 1, 0, 0)]
        total = sum(outcome[0] for outcome in found)
        return [(Fraction(weight) / total, *rest) for weight, *rest in found]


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


def counting(rules, name, event="True", value=None, given="True"):
    states = [rules.names(s) for s in rules.starts() if rules.value(given, rules.names(s))]
    values = [rules.value(value or event, names, (0, 99)) for names in states]
    hits = sum(map(bool, values))
    if not states:
        raise NoAnswer("a condition of probability zero")
    if name in ("count", "possible"):
        return hits if name == "count" else hits > 0
    if name == "distribution":
        return {v: Fraction(n, len(values)) for v, n in Counter(values).items()}
    if name == "P":
        return Fraction(hits, len(values))
    if name == "E" and {inf, -inf} & set(values):
        raise Unspecified("an infinite mean")
    function = {"minimum": "min", "maximum": "max", "E": "mean"}[name]
    return evaluate(f"{function}(values)", {"values": tuple(values)})


def process(rules, name, **conditions):
    @cache
    def options(state):
        moves = [] if rules.rule("stop", state) else rules.moves(state)
        return {move: [draw[:4] for draw in rules.outcomes(state, move)] for move in moves}

    starts = rules.starts()
    graph = closure(starts, lambda s: (d[1] for draws in options(s).values() for d in draws), 30)
    policies = 1
    for state in graph:
        policies *= len(options(state)) or 1
    if policies * len(graph) ** 2 > 4000:
        raise Unspecified("too many policies")
    tests = {
        role: lambda state, text=text: rules.value(text, rules.names(state))
        for role, text in conditions.items()
    }
    start = {state: Fraction(n, len(starts)) for state, n in Counter(starts).items()}
    return markov.answer({state: options(state) for state in graph}, start, name, **tests)


class Game:
    """A position is (state, player to move, result), where a result of None means play goes on."""

    def __init__(self, rules):
        self.rules, self.options = rules, cache(self._options)

    def position(self, state, player):
        stuck = {"loses": 3 - player, "wins": player, "draws": 0}[
            self.rules.rules.get("stuck", "loses")
        ]
        return state, player, None if self.rules.moves(state, player) else stuck

    def _options(self, position):
        state, player, result = position
        found = {}
        for move in self.rules.moves(state, player) if result is None else ():
            ((_, after, _, gain, _),) = self.rules.outcomes(state, move, player)
            endings = ("win", player), ("lose", 3 - player), ("draw", 0)
            ending = next((w for key, w in endings if self.rules.rule(key, after, player)), None)
            onward = (
                self.position(after, 3 - player) if ending is None else (after, 3 - player, ending)
            )
            found[move] = onward, gain
        return found

    def graph(self, sources):
        return closure(sources, lambda p: (onward for onward, _ in self.options(p).values()))

    def after(self, moves):
        start, *others = set(self.rules.starts())
        if others:
            raise NoAnswer("several starts")
        position = self.position(start, 1)
        self.graph([position])  # to note every fault that play can reach
        for move in moves:
            if move not in self.options(position):
                raise NoAnswer("an illegal move")
            position, _ = self.options(position)[move]
        return position


def game(rules, name, p=None, within=inf, after=()):
    board = Game(rules)
    root = board.after(after)
    graph = board.graph([root])
    if name == "nimber":
        return _nimber(board, root, graph)
    if name == "margin":
        margins = {}
        for position in _backwards(graph):
            sign = 1 if position[1] == 1 else -1
            scores = [gain + sign * margins[to] for to, gain in board.options(position).values()]
            margins[position] = sign * max(scores, default=0)
        if any(board.options(board.after(after[:i]))[move][1] for i, move in enumerate(after)):
            raise Unspecified("whether points already won count")
        return margins[root]
    length = {1: {}, 2: {}}  # the moves in which each player can force a win
    for player, won in length.items():
        fresh, moves = [position for position in graph if position[2] == player], 0
        while fresh:
            won |= dict.fromkeys(fresh, moves)
            fresh, moves = [
                position
                for position, onward in graph.items()
                if onward and position not in won
                and (any if position[1] == player else all)(to in won for to in onward)
            ], moves + 1  # fmt: skip
    winner = next((player for player in (1, 2) if root in length[player]), 0)
    if name == "winning_moves":
        return {move for move, (to, _) in board.options(root).items() if to in length[root[1]]}
    if name == "wins":
        return winner == p and length[p][root] <= within
    return winner if name == "winner" else length[winner][root] if winner else inf


def _backwards(graph):
    order = {}
    while len(order) < len(graph):
        ready = [n for n in graph if n not in order and all(to in order for to in graph[n])]
        if not ready:
            raise NoAnswer("endless play")
        order |= dict.fromkeys(ready)
    return list(order)


def _nimber(board, root, graph):
    if "player" in str(board.rules.tables) or board.rules.rules.keys() - {"given"}:
        raise Unspecified("whether rules that never matter make it an error")
    values = {}
    for position in _backwards(graph):
        taken = {values[to] for to in graph[position]}
        values[position] = min(set(range(len(taken) + 1)) - taken)
    return values[root]


class Beliefs:
    """A node is the sets of states that the player must serve with one move: one, if adaptive."""

    def __init__(self, rules, adaptive):
        self.rules, self.adaptive = rules, adaptive
        closure(rules.starts(), self._every_successor)
        self.roots = self._nodes((None, state) for state in rules.starts())
        self.options = cache(self._options)

    def _every_successor(self, state):
        """Also meets every fault that any play could."""
        rules = self.rules
        if rules.rule("fail", state) | bool(rules.rule("stop", state)):
            rules.rule("see", state)
            return []
        for key in ("see", "goal", "know"):
            rules.rule(key, state)
        return [draw[1] for move in rules.moves(state) for draw in rules.outcomes(state, move)]

    def _nodes(self, arrivals):
        """None if play may fail."""
        groups = defaultdict(set)
        for history, state in arrivals:
            if self.rules.rule("fail", state):
                return None
            if not self.rules.rule("stop", state):
                groups[history, self.rules.rule("see", state)].add(state)
        beliefs = frozenset(map(frozenset, groups.values()))
        return [frozenset([b]) for b in beliefs] if self.adaptive or not beliefs else [beliefs]

    def _options(self, node):
        rules, found = self.rules, {}
        states = frozenset().union(*node)
        for move in set.intersection(*(set(rules.moves(state)) for state in states)):
            draws = [(b, draw) for b in node for state in b for draw in rules.outcomes(state, move)]
            if (nodes := self._nodes(((b, draw[4]), draw[1]) for b, draw in draws)) is not None:
                found[move] = nodes, max(draw[2] for _, draw in draws)
        return found

    def may_end(self, node):
        rules = self.rules
        return bool({"goal", "know"} & rules.rules.keys()) and all(
            all(rules.rule("goal", state, 1, True) for state in belief)
            and len({rules.rule("know", state) for state in belief}) == 1
            for belief in node
        )

    def values(self, by_cost):
        graph = closure(
            self.roots, lambda n: (to for ns, _ in self.options(n).values() for to in ns), 500
        )
        values, before = {node: 0 if self.may_end(node) else inf for node in graph}, None
        while values != before:
            before = dict(values)
            for node in graph:
                for nodes, cost in self.options(node).values():
                    values[node] = min(
                        values[node], (cost if by_cost else 1) + _worst(values, nodes)
                    )
        return values

    def works(self, plan):
        nodes = self.roots
        for move in plan:
            if nodes:
                nodes, _ = self.options(nodes[0]).get(move, (None, 0))
        return nodes is not None and all(map(self.may_end, nodes))


def _worst(values, nodes):
    return max((values[node] for node in nodes), default=0)


def strategy(rules, name, within=inf, plan=()):
    about_plans = name in ("works", "shortest_plans", "finish_chances")
    player = Beliefs(
        rules, not about_plans and rules.value(rules.rules.get("adaptive", "True"), {})
    )
    if name == "works":
        return player.works(plan)
    if name == "finish_chances":
        return _finish_chances(rules, plan)
    values = {} if player.roots is None else player.values(by_cost=name == "least_cost")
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
    starts = rules.starts()
    playing, chances = {s: Fraction(n, len(starts)) for s, n in Counter(starts).items()}, []
    for move in (*plan, None):
        playing = {s: p for s, p in playing.items() if not rules.rule("fail", s)}
        chances.append(sum(p for s, p in playing.items() if rules.rule("stop", s)))
        moved = Counter()
        for state, p in playing.items():
            if move and not rules.rule("stop", state):
                if move not in rules.moves(state):
                    raise Unspecified("the chance of a plan that cannot be played")
                for draw in rules.outcomes(state, move, by_chance=True):
                    moved[draw[1]] += p * draw[0]
        playing = moved
    return tuple(chances)


SOLVERS = {"counting": counting, "process": process, "game": game, "strategy": strategy}


class Truth:
    """`answers` are the values that a verdict must equal, all of them; none, if it is an error."""

    def __init__(self, tables, name, arguments):
        self.answers, self.faulty = [], False
        for repair in range(5):
            rules = Rules(tables, repair)
            with suppress(NoAnswer):
                self.answers.append(SOLVERS[tables["kind"]](rules, name, **arguments))
            if not rules.faulty:
                break
            self.faulty = True
        if self.faulty and not self.answers:
            raise Unspecified("no repair has an answer")

    @property
    def may_be_an_error(self):
        return self.faulty or not self.answers
