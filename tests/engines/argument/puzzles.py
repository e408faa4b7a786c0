"""Seeded small puzzles, each with an argument `a` that is often valid and often only just not."""

import json
from random import Random

from tests.support import instance
from verifier.language.errors import PuzzleError
from verifier.language.values import show
from verifier.model.arguments.nearby import Nearby

CONDITIONS = [
    "x == 0", "x + sum(b) == 2", "x % 3 == 1", "b[0] != b[2]", "x >= top - 1", "all(b)",
    "not any(b) and x < 2", "x % 2 == sum(b) % 2", "False", "6 // (x + b[1]) == 3",
]  # fmt: skip
INVARIANTS = [
    "True", "x <= top - 1", "(x + sum(b)) % 2 == 0", "x % 3 != 2", "sum(b) <= 3", "4 // x >= 0",
    "xor(x, *b) % 2 == 0", "b[0] + 2 * b[1] + b[2] + b[3] < 5",
]  # fmt: skip
RANKS = ["x", "x + sum(b)", "4 * x + sum(b)", "x / 2", "x - 1", "[x]", "top - x"]
MOVES = [
    {"pick.k": "range(1, x + 1)", "next.x": "x - k"},
    {"pick.k": "[1, 2]", "when": "k <= x", "next.x": "x - k"},
    {"pick.k": "range(top)", "when": "0 < 2 * k <= x", "next.x": "x - 2 * k"},
    {"pick.k": "[1, 3]", "when": "x > 1", "next.x": "x - k"},
    {"pick.k": "range(4)", "when": "b[k]", "next.b": "put(b, k, 0)"},
    {"pick.k": "range(3)", "next.b": "put(put(b, k, b[k + 1]), k + 1, b[k])"},
    {"pick.k": "range(5)", "when": "x and b[k]", "next.x": "x - 1"},
    {"pick.k": "range(2)", "when": "x", "next.b": "put(b, x % 4, k)", "next.x": "x - 1"},
    {"pick.k": "{i for i in range(4) if b[i]}", "next.b": "put(b, k, 0)", "next.x": "x // 2"},
    {"pick.k": "[1]", "when": "x < top", "next.x": "(2 * x + k) % top"},
]
DRAWS = [
    {"DRAW.d": "range(2)", "next.b": "put(b, 3, d)"},
    {"DRAW.d": "range(x)", "next.x": "d"},
    {"DRAW.d": "range(x + 1)", "DRAW.e": "range(d)", "next.x": "e"},
    {"DRAW.d": "range(3)", "LIMIT": "d < x", "next.x": "x - 1 - d"},
    {"DRAW.d": "range(2)", "LIMIT": "d + b[0]"},
]
EXTRAS = {
    "strategy": [{"observe": "b[0]"}, {"observe": "1 // x"}, {"cost": "1 - k"}],
    "game": [{"again": "k == 1"}, {"again": "x % 2 == 0"}, {"gain": "1 / (x + 1)"}],
    "process": [{"cost": "x - 1"}, {"cost": "x / 3"}, {"gain": "'no' if x == 3 else -1"}],
}
ENDINGS = {
    "strategy": ("goal", "stop", "fail"),
    "game": ("win", "lose", "draw"),
    "process": ("stop",),
}
PLAYS = [
    "m0(1)", "m0(x)", "m0(x % 3)", "m0(x % 2 + 1)", "{m0(k) for k in range(1, 3) if k <= x}",
    "m0(x // 2) if x > 3 else {m0(1), m1(1)}", "{m0(k) for k in range(4) if b[k]} or {m1(1)}",
    "weighted({m0(1): 1, m0(x): b[0]})", "m0(min(i for i in range(4) if b[i]))", "[m0(1)]",
    "{m0(x)} | {m1(k) for k in (1, 2) if b[k]}", "[m0(1), m0(x), m1(2)][x % 3]",
    "{m0(k) for k in (1, 2) if (x - k) % 3 == 0} or {m0(1)}",
]  # fmt: skip


def puzzle(seed, with_argument=True):
    rng = Random(seed)
    kind = rng.choice(["strategy", "game", "game", "process"])
    top = rng.choice([4, 5, 7, 45])
    keys = {
        "kind": kind,
        "params.top": top,
        "state.x": "range(top + 1)",
        "state.b": "array(4, [0, 1])",
    }
    keys["start.b"] = [rng.randrange(2) for _ in range(4)]
    if kind == "game" or rng.random() < 0.7:
        keys["start.x"] = rng.randint(2, min(top, 9))
    else:
        keys["rules.given"] = rng.choice(["x in (2, 4)", "x == 3", "x < 3", "4 // x == 2"])
    for key in ENDINGS[kind]:
        if rng.random() < 0.4:
            keys[f"rules.{key}"] = rng.choice(CONDITIONS)
    if kind == "game":
        keys["rules.stuck"] = rng.choice(["loses", "loses", "wins", "draws"])
    for name in ("m0", "m1"):
        keys |= {f"moves.{name}.{key}": text for key, text in _move(rng, kind).items()}
    if kind != "strategy":
        for name, player in (("r", rng.choice([1, 2])), ("other", rng.choice([1, 2]))):
            keys[f"strategies.{name}.play"] = rng.choice(PLAYS)
            keys |= {f"strategies.{name}.player": player} if kind == "game" else {}
    if with_argument:
        keys |= {"arguments.a.following": "r"} if kind != "strategy" and rng.random() < 0.5 else {}
        keys |= {"arguments.a.decreasing": rng.choice(RANKS)} if rng.random() < 0.4 else {}
        keys["arguments.a.invariant"] = rng.choice(INVARIANTS)
        if rng.random() < 0.7:
            keys["arguments.a.invariant"] = _reached(rng, _text(keys), kind)
    return _text(keys)


def _move(rng, kind):
    move = dict(rng.choice(MOVES))
    if rng.random() < (0.1 if kind == "game" else 0.3):
        draw, limit = ("adversary", "provided") if kind == "strategy" else ("random", "weight")
        drawn = rng.choice(DRAWS).items()
        move |= {key.replace("DRAW", draw).replace("LIMIT", limit): text for key, text in drawn}
    return move | (rng.choice(EXTRAS[kind]) if rng.random() < 0.25 else {})


def _reached(rng, text, kind):
    """The states that play reaches, perhaps but for one."""
    found = instance(text)
    try:
        spots = list(Nearby(found, found.puzzle.arguments["a"], 600).came_by)[:60]
    except PuzzleError:
        return "True"
    if spots and rng.random() < 0.2:
        spots.remove(rng.choice(spots))
    rows = ((s.state[0], *s.state[1], *[s.player] * (kind == "game")) for s in spots)
    return f"[x, *b{', player' * (kind == 'game')}] in {show(tuple(rows))}"


def _text(keys):
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
