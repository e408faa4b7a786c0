"""Seeded small puzzles that use every key that packed states cover, and the means to force them."""

import random
import re
from contextlib import contextmanager

from tests.soundness.settings import TRIED, changed
from verifier.engines import packed
from verifier.engines.engine import Effort

_STATES = [
    ('"range(5)"', '"subsets(range(3))"'),
    ('"range(-2, 3)"', '"subsets([2, 0, 1])"'),
    ('"range(10**12)"', '"subsets(range(3))"'),
    ("[4, 0, 3, 1, 2, 9]", '"subsets(range(4))"'),
]
_PICKS = ["range(2)", "range(x + 1)", "bag", "{0, 1, 2} - bag", "[1, 1, 2]", "range(player + 1)"]
_DRAWS = [
    "range(3)", "[0, 1, 1]", "range(p + 1)", "range(abs(x) + 1)", "bag | {0}",
    "[x % 2, 1, len(bag)]",
]  # fmt: skip
_LATER_DRAWS = ["range(d + 1)", "range(d + len(bag) + 1)", "bool", "range(d + x)"]
_WEIGHTED = [
    "weighted({0: x + 1, 2: len(bag)})", "weighted({0: x, 1: 1 - x})", "weighted({1: x, 2: x})",
    "weighted({k: 1 / (k + abs(x) + 1) for k in range(3) if k in bag or k == 1})",
    "weighted({0: 1, 1: inf if x == 2 else p})", "weighted({0: 1, 1: colour if x == 1 else 2})",
]  # fmt: skip
_LATER_WEIGHTED = ["weighted({0: d + len(bag), 1: 1})", "weighted({0: x + 1, 1: d / 2, 2: 1})"]
_WEIGHTS = ["d + 1", "d", "1 / (abs(x) + d + 1)", "1/3 if d else 2/7", "x - d", "10**20 + d"]
_NEXT = [
    "(x + p + d) % 3",
    "min(x + d, 2)",
    "(x * 2 + d) % 3",
    "max(x - p, 0)",
    "min(x + d, 6)",
    "2 // d",
]
_BAGS = ["bag | {p % 3}", "bag - {d}", "bag ^ {d % 3}", "{d % 3}", "bag"]
_TESTS = [
    "x == 2",
    "len(bag) > 1",
    "x in bag",
    "colour == 'red' and x",
    "2 // (x - 1) > 1",
    "not bag",
]
_AMOUNTS = ["1", "p", "p / 3", "p + 1", "2 ** (70 * p)"]
_RULES = ["a(0)", "a(x % 2) if bag else b(0)", "{a(0), b(0)}", "a(min(bag | {1}))", "b(0)"]
_QUESTIONS = {
    "strategy": ["fewest_moves()", "least_cost()", "solvable(within=2)", "solvable()"],
    "process": [
        "P(x == 2)", "P(len(bag))", "expected_cost()", "expected_gain()", "P(x, following=rule)",
        "expected_cost(following=rule)", "E(x / 2, following=rule)", "Var(x, following=rule)",
        "distribution(bag, following=rule)",
    ],
    "game": [
        "win_chance(1)", "win_chance(2)", "margin()", "win_chance(1, following=rule)",
        "margin(following=rule)",
    ],
    "certain game": [
        "winner()", "game_length()", "wins(2, within=3)", "winning_moves()", "margin()",
        "winner(following=rule)", "winner(after=[b(0)])", "win_chance(1)",
    ],
}  # fmt: skip
_ALWAYS = {
    "SMALL_PLAY": 0,
    "SMALL_STRATEGY": 0,
    "BARE_LAYER": 0,
    "compile.packed.choices._WAY_LIMIT": 100,
}
SORTS = list(_QUESTIONS)


def puzzle(sort, seed, weighs=False):
    """Its text, and some questions about it. If it `weighs`, the state gives the draws' chances."""
    rng, kind = random.Random(f"{sort} {seed}"), sort.split()[-1]
    numbers, bags = rng.choice(_STATES)
    is_timed = rng.random() < 0.4

    def maybe(chance, key, options):
        return [f'{key} = "{rng.choice(options)}"'] * (rng.random() < chance)

    def move(name, picks):
        picks = [pick for pick in picks if kind == "game" or "player" not in pick]
        lines = [f"[moves.{name}]", *maybe(1, "pick.p", picks)]
        lines += maybe(1, "when", ["clock < 3"]) if is_timed else maybe(0.3, "when", _TESTS)
        draws = sort != "certain game" and rng.random() < 0.7
        if draws and kind == "strategy":
            lines += maybe(1, "adversary.d", _DRAWS) + maybe(0.3, "provided", ["d != x + 1"])
            lines += maybe(0.8, "observe", ["d", "[d, x]", "d > 0"])
        elif draws and weighs:
            lines += maybe(1, "random.d", _WEIGHTED) + maybe(0.5, "random.e", _LATER_WEIGHTED)
        elif draws:
            lines += maybe(1, "random.d", [*_DRAWS, "weighted({0: 1, 2: 3/2})"])
            lines += maybe(0.3, "random.e", _LATER_DRAWS) + maybe(0.4, "weight", _WEIGHTS)
        later = maybe(0.9, "next.x", _NEXT[: rng.choice([4, 4, 6])]) + maybe(0.6, "next.bag", _BAGS)
        later += maybe(0.3, "next.colour", ["'red' if d else 'blue'", "colour if x else 'blue'"])
        later += ['next.clock = "clock + 1"'] * is_timed
        later += maybe(0.6 * (kind != "game"), "cost", _AMOUNTS)
        gains = [*_AMOUNTS, "d - 1", "1 / (abs(x) + 1)"]
        later += maybe(0.7 * (kind != "strategy"), "gain", gains)
        later += maybe(0.5 * (kind == "game"), "again", ["d > 0", "x in bag"])
        if any(line.startswith("random.e") for line in lines):
            later = [line.replace("+ d", "+ e") for line in later]
        return lines + (later if draws else [_without_a_draw(line) for line in later])

    is_dealt = sort in ("process", "game") and rng.random() < 0.3
    lines = [f'kind = "{kind}"', "[state]", f"x = {numbers}", f"bag = {bags}"]
    lines += ['colour = ["red", "blue"]', 'clock = "range(4)"', "[start]", "x = 0", "clock = 0"]
    lines += ['bag = "{1}"'] + ["colour = \"'red'\""] * (not is_dealt) + ["[rules]"]
    endings = {
        "strategy": [("goal", 0.9), ("stop", 0.3), ("fail", 0.2), ("see", 0.3)],
        "process": [("stop", 0.9)],
        "game": [("win", 0.7), ("lose", 0.3), ("draw", 0.2)],
    }
    lines += [line for key, chance in endings[kind] for line in maybe(chance, key, _TESTS)]
    if kind == "strategy" and not any(line.startswith(("goal", "stop")) for line in lines):
        lines.append('goal = "x == 1"')
    lines += move("a", _PICKS) + move("b", ["[0]", "range(2)"])
    if kind != "strategy":
        lines += ["[strategies.rule]", *maybe(1, "play", _RULES)]
        lines += [f"player = {rng.choice([1, 2])}"] * (kind == "game")
    about_all = rng.choice(["reachable()", "reachable(x)", "always(len(bag) < 3)"])
    return "\n".join(lines), [*rng.sample(_QUESTIONS[sort], 3), about_all]


def tangle(seed):
    """A random graph with chance, in which loops, traps and free moves are the rule."""
    rng, kind = random.Random(seed), ["process", "game"][seed // 2 % 2]

    def table(low, high):
        return [[[rng.randint(low, high) for _ in "abc"] for _ in "ab"] for _ in range(8)]

    leads = [[row if rng.random() < 0.7 else row[:1] * 3 for row in rows] for rows in table(0, 7)]
    lines = [f'kind = "{kind}"', 'state.x = "range(8)"', "start.x = 2", f"params.to = {leads}"]
    lines += [f"params.w = {table(1, 4)}", f"params.g = {table(-2, 3)}"]
    lines += ['[moves.go]\npick.p = [0, 1]\nrandom.d = "range(3)"\nweight = "w[x][p][d]"']
    lines += ['next.x = "to[x][p][d]"', 'gain = "g[x][p][d] / 2"']
    if kind == "game":
        lines += ['again = "d == p"', '[rules]\nwin = "x == 0"\nlose = "x == 1"']
        return "\n".join(lines), ["win_chance(1)", "margin()"]
    lines += ['cost = "max(g[x][p][0], 0)"', '[rules]\nstop = "x < 2"']
    lines += ['[strategies.any]\nplay = "{go(0), go(x % 2)}"']
    rule = rng.choice(["", "following=any"])
    return "\n".join(lines), [f"P(x == 0, {rule})", f"expected_cost({rule})", "expected_gain()"]


def _without_a_draw(line):
    key, _, value = line.partition(" = ")
    return f"{key} = {re.sub(r'(?<![a-z])d(?![a-z])', 'p', value)}"


@contextmanager
def forced(seed=None):
    """With a seed, the other thresholds are moved at random too."""
    # With smaller tables, the rules might not compile at all.
    tried = {name: values for name, values in TRIED.items() if name != "TABLE_LIMIT"}
    moved = {}
    for name, values in tried.items():
        rng = random.Random(f"{seed} {name}")  # so that a new threshold moves no other
        if rng.random() < 0.4:
            moved[name] = rng.choice(values)
    moved = {} if seed is None else moved
    with changed((moved | _ALWAYS).items()):
        yield


def evidence(asked, to_beat=None):
    (engine,) = packed.engines(asked)
    return engine.solve(asked, Effort(to_beat=to_beat)).evidence
