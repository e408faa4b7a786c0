"""Seeded random games, each as a puzzle file and as plain Python, and a slow, obvious solver."""

import itertools
import math
import random
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from verifier.language.values import Move

STUCK = {"loses": -1, "draws": 0, "wins": 1}


class Model(NamedTuple):
    """`moves(state, player)` maps each legal move to (next state, gain, the mover's outcome)."""

    text: str
    start: object
    moves: Callable
    stuck: str = "loses"


class Twin:
    """Answers questions by their definitions, from the position after some moves."""

    def __init__(self, model, after=()):
        self.model, self.player, state = model, 1, model.start
        self.moves = cache(model.moves)
        self.wins_within = cache(self._wins_within)
        for move in after:
            state, self.player = self.moves(state, self.player)[move][0], 3 - self.player
        self.root = state, self.player
        self.positions = [self.root]
        for state, player in self.positions:
            children = [
                (s, 3 - player) for s, _, end in self.moves(state, player).values() if end is None
            ]
            self.positions += [c for c in dict.fromkeys(children) if c not in self.positions]
        self.ever = len(self.positions) + 1

    def _wins_within(self, p, k, state, player):
        side, options = 1 if p == player else -1, self.moves(state, player).values()
        if not options:
            return k >= 0 and STUCK[self.model.stuck] == side
        results = (self._wins_after(p, k, option, player) for option in options)
        return k > 0 and (any if p == player else all)(results)

    def _wins_after(self, p, k, option, player):
        state, _, end = option
        if end is not None:
            return end == (1 if p == player else -1)
        return self.wins_within(p, k - 1, state, 3 - player)

    def wins(self, p, within=None):
        return self.wins_within(p, self.ever if within is None else within, *self.root)

    def winner(self):
        return next((p for p in (1, 2) if self.wins(p)), 0)

    def game_length(self):
        winner = self.winner()
        return next(k for k in itertools.count() if self.wins(winner, k)) if winner else math.inf

    def winning_moves(self):
        options = self.moves(*self.root).items()
        return {m for m, o in options if self._wins_after(self.player, self.ever, o, self.player)}

    def margin(self):
        """None where play can be endless."""

        @cache
        def best(state, player, depth):
            if depth > self.ever:
                raise OverflowError
            nets = [
                gain - (0 if end is not None else best(after, 3 - player, depth + 1))
                for after, gain, end in self.moves(state, player).values()
            ]
            return max(nets, default=0)

        try:
            return best(*self.root, 0) * (1 if self.player == 1 else -1)
        except OverflowError:
            return None

    def nimber(self):
        """None where there is none."""
        for state, _ in self.positions:
            first, second = (
                {m: (s, end) for m, (s, _, end) in self.moves(state, p).items()} for p in (1, 2)
            )
            if first != second or any(end is not None for _, end in first.values()):
                return None
        if self.model.stuck != "loses" or self.margin() is None:
            return None

        @cache
        def grundy(state):
            values = {grundy(after) for after, _, _ in self.moves(state, 1).values()}
            return next(k for k in itertools.count() if k not in values)

        return grundy(self.root[0])


def graph_game(seed):
    """A token on a graph, with loops, endings, points and different edges for each player."""
    rng = random.Random(seed)
    size, loops, partisan = rng.randint(3, 20), rng.random() < 0.5, rng.random() < 0.5

    def edges():
        reach = [range(0 if loops else i + 1, size) for i in range(size)]
        return [rng.sample(r, min(len(r), rng.choice([0, 1, 2, 2, 3, 3]))) for r in reach]

    first = edges()
    graphs = [first, edges() if partisan else first]
    marked = {
        key: rng.sample(range(size), rng.choice([0, 0, 1, 2])) for key in ("win", "lose", "draw")
    }
    points, stuck = [rng.randint(-3, 5) for _ in range(size)], rng.choice(["loses", *STUCK])
    rules = "\n".join(f'{key} = "at_node in {nodes}"' for key, nodes in marked.items() if nodes)
    text = f"""
        kind = "game"
        state.at_node = "range({size})"
        start.at_node = 0
        [rules]
        stuck = "{stuck}"
        {rules}
        [moves.go]
        pick.to = "{f"{graphs}[player - 1]" if partisan else first}[at_node]"
        next.at_node = "to"
        gain = "{points}[to] / 2"
    """

    def moves(node, player):
        def end(to):
            return next((v for key, v in zip(marked, (1, -1, 0)) if to in marked[key]), None)

        return {Move("go", (to,)): (to, points[to] / 2, end(to)) for to in graphs[player - 1][node]}

    return Model(text, 0, moves, stuck)


WORDINGS = {
    "taken set": ("subsets(range(n))", "set()", "not uses & x", "x | covers", "len(x) == n"),
    "free set": ("subsets(range(n))", "set(range(n))", "uses <= x", "x - covers", "not x"),
    "array": (
        "array(n, [0, 1])",
        "[0] * n",
        "sum(x[i] for i in uses) == 0",
        "[1 if i in covers else v for i, v in enumerate(x)]",
        "all(x)",
    ),
}


def placement_game(seed):
    """A move needs some free cells, and covers them and perhaps more. Shapes often repeat, in
    copies of a group of cells or in mirror image, so that there is symmetry to find."""
    rng = random.Random(seed)
    n, style = rng.randint(4, 8), rng.choice(["plain", "mirror", "copies"])

    def shapes():
        found = []
        for _ in range(rng.randint(2, 3 if style == "copies" else 6)):
            uses = set(rng.sample(range(3 if style == "copies" else n), rng.randint(1, 2)))
            covers = uses | (
                {rng.randrange(2 if style == "copies" else n)} if rng.random() < 0.3 else set()
            )
            renamings = {
                "plain": [lambda i: i],
                "mirror": [lambda i: i, lambda i: n - 1 - i],
                "copies": [lambda i, c=c: i if i < 2 else c for c in range(2, n)],
            }[style]
            found += [({*map(f, uses)}, {*map(f, covers)}) for f in renamings]
        return found + [({i}, {i}) for i in range(2, n) if style == "copies"]

    first = shapes()
    sides = [first, shapes() if rng.random() < 0.25 else first]
    ending = rng.choice(["", "", "", "misere", "win", "poison"])
    domain, start, legal, update, full = WORDINGS[wording := rng.choice(list(WORDINGS))]
    poisoned = {"taken set": "0 in x", "free set": "0 not in x", "array": "x[0] == 1"}[wording]
    rule = {"misere": 'stuck = "wins"', "win": f'win = "{full}"', "poison": f'lose = "{poisoned}"'}
    table = str(first) if sides[1] is first else f"{sides}[player - 1]"
    text = f"""
        kind = "game"
        params.n = {n}
        define.shapes = "{table}"
        state.x = "{domain}"
        start.x = "{start}"
        [rules]
        {rule.get(ending, "")}
        [moves.lay]
        pick.k = "range(len(shapes))"
        when = "{legal.replace("uses", "shapes[k][0]")}"
        next.x = "{update.replace("covers", "shapes[k][1]")}"
    """

    def end(taken):
        return (
            1
            if ending == "win" and len(taken) == n
            else -1
            if ending == "poison" and 0 in taken
            else None
        )

    def moves(taken, player):
        return {
            Move("lay", (k,)): (taken | covers, 0, end(taken | covers))
            for k, (uses, covers) in enumerate(sides[player - 1])
            if not uses & taken
        }

    return Model(text, frozenset(), moves, "wins" if ending == "misere" else "loses")


def heap_game(seed):
    """Subtraction games side by side, sometimes joined by a move that takes from two."""
    rng = random.Random(seed)
    sizes = tuple(rng.randint(0, 4) for _ in range(3))
    allowed = [sorted(rng.sample(range(1, 4), rng.randint(1, 3))) for _ in sizes]
    joined, last = rng.random() < 0.4, rng.choice(["", "", "win", "lose"])
    text = f"""
        kind = "game"
        state.heaps = "array(3, range({rng.choice([5, 20])}))"
        start.heaps = {list(sizes)}
        {f'rules.{last} = "sum(heaps) == 0"' if last else ""}
        [moves.take]
        pick.i = "range(3)"
        pick.k = "[k for k in {allowed}[i] if k <= heaps[i]]"
        next.heaps = "put(heaps, i, heaps[i] - k)"
        [moves.both]
        when = "{joined} and min(heaps[0], heaps[1]) > 0"
        next.heaps = "[heaps[0] - 1, heaps[1] - 1, heaps[2]]"
    """

    def moves(heaps, player):
        found = {
            Move("take", (i, k)): (*heaps[:i], heap - k, *heaps[i + 1 :])
            for i, heap in enumerate(heaps)
            for k in allowed[i]
            if k <= heap
        }
        if joined and heaps[0] and heaps[1]:
            found[Move("both")] = heaps[0] - 1, heaps[1] - 1, heaps[2]
        end = {"win": 1, "lose": -1}.get(last)
        return {m: (after, 0, None if any(after) else end) for m, after in found.items()}

    return Model(text, sizes, moves)


def guarded_game(seed):
    """Counters that fall under random conditions, which are Python as they stand."""
    rng = random.Random(seed)

    def number():
        a, b, k = *rng.sample(["h[0]", "h[1]", "h[2]"], 2), rng.randint(0, 3)
        table = f"{{0: {a}, 1: {b}}}[h[2] % 2]"
        return rng.choice(
            [a, a, k, k, f"min({a}, {b})", f"max({a}, {b}, {k})", f"{a} + {b}", table]
        )

    def test():
        chain = (f"{rng.choice(['==', '<=', '>=', '!='])} {number()}" for _ in range(2))
        return f"{number()} " + " ".join(itertools.islice(chain, rng.randint(1, 2)))

    def floor(i, k):
        return rng.choice(
            [f"h[{i}] >= {k}", f"h[{i}] == {k}", f"min(h[{i}], h[{i - 1}], 3) >= {k}"]
        )

    steps = [(rng.randrange(3), rng.randint(1, 2)) for _ in range(8)]
    guards = [f"{floor(i, k)} and {rng.choice([test(), 'True'])}" for i, k in steps]
    start = tuple(rng.randint(1, 3) for _ in range(3))
    text = f'kind = "game"\nstate.h = "array(3, range(4))"\nstart.h = {list(start)}\n' + "".join(
        f'moves.m{n} = {{when = "{guard}", next.h = "put(h, {i}, h[{i}] - {k})"}}\n'
        for n, (guard, (i, k)) in enumerate(zip(guards, steps))
    )

    def moves(h, player):
        return {
            Move(f"m{n}"): ((*h[:i], h[i] - k, *h[i + 1 :]), 0, None)
            for n, (guard, (i, k)) in enumerate(zip(guards, steps))
            if eval(guard, {"h": h})
        }

    return Model(text, start, moves)
