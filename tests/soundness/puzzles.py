"""Seeded random puzzles, as TOML tables, each with questions to ask about it.

Wholly random rules seldom have a symmetry or fall into parts. So half of the puzzles start from a
shape that has such a structure, and random rules are then added, which may or may not spoil it.
"""

import random
from contextlib import suppress
from functools import cache

from tests.soundness import naive
from tests.soundness.expressions import expression
from tests.soundness.python import NoAnswer, evaluate

KINDS = ("strategy", "game", "counting", "process")
# A name: its sort, its domain, that domain's size, and ways to keep a new value inside it.
_VARIABLES = {
    "aa": ("I", "range(n + 1)", 4, ["{I} % (n + 1)", "(aa + {i}) % (n + 1)", "max(aa - 1, 0)"]),
    "bb": ("I", "range(-1, 2)", 3, ["{I} % 3 - 1", "min(bb + 1, 1)", "-bb"]),
    "dup": ("I", "[0, 2, 2]", 3, ["2 * {B}", "2 - dup"]),
    "flag": ("B", "bool", 2, ["not {B}", "not flag", "flag or not {B}"]),
    "word": ("W", "['q', 'p']", 2, ["'p' if {B} else 'q'"]),
    "pair": ("T", "product(range(2), ['p', 'q'])", 4, ["({I} % 2, pair[1])"]),
    "row": ("L", "array(n, range(2))", 8, [
        "put(row, {i} % n, {I} % 2)", "row[{i} % n:] + row[:{i} % n]", "sorted(row)",
    ]),
    "perm": ("L", "permutations([0, 1, 1])", 6, ["perm[1:] + perm[:1]", "perm[::-1]"]),
    "hand": ("S", "subsets(range(n))", 8, [
        "{S} & set(range(n))", "hand | {{{i} % n}}", "hand ^ {{{i} % n}}", "hand - {{{i}}}",
        "{{(j + {i}) % n for j in hand}}",
    ]),
    "two": ("S", "subsets(range(3), size=2)", 3, ["{{(j + {i}) % 3 for j in two}}"]),
}  # fmt: skip
_CHOICES = ["range(2)", "range(n)", "[1, 2]", "[0, 1, 1]", "{{2, 0}}", "range(1 + {I} % 2)"]
_CARD_TESTS = [
    "{c}[0] == {r}", "{c}[1] == 'p'", "{c} == ({r}, 'q')", "{c}[0] > {r}", "{c}[0] % 2 == 0",
]  # fmt: skip
_DECK_NUMBERS = [
    "sum({t} for c in deck[:{k}])", "sum(c[0] for c in deck[{k}:])", "deck[{j}][0]",
    "min((j for j, c in enumerate(deck) if {t}), default=9)", "len({{c[0] for c in deck[:{k}]}})",
    "max(c[0] for c in deck[:{k}])", "sum(c[1] == d[1] for c, d in zip(deck, deck[1:]))",
    "deck[deck[{j}][0] % 2][0]", "sum(c[0] == d[0] for c, d in combinations(deck[:{k}], 2))",
]  # fmt: skip
_HAND_NUMBERS = [
    "sum({t} for c in deck)", "sum(c[0] for c in deck)", "len({{c[0] for c in deck}})",
    "max((c[0] for c in deck), default=0)", "len({{c[1] for c in deck if {t}}})", "len(deck)",
    "max(sum(c[0] == j for c in deck) for j in range(3))", "(sorted(deck) + [(0, 'p')])[0][0]",
]  # fmt: skip


@cache
def _listed(domain, n):
    return evaluate(f"list({domain})", {"n": n})


class _Maker:
    def __init__(self, rng, kind):
        self.rng, self.kind = rng, kind
        self.risk = rng.choice([0, 0, 0, 0.1, 0.3])
        self.names = {"I": ["player"]} if kind == "game" and self.maybe(0.2) else {}
        self.tables = {"kind": kind, "params": {"n": rng.choice([2, 3, 3])}}
        self.tables |= {key: {} for key in ("define", "state", "start", "rules", "moves")}
        self.rules, self.moves = self.tables["rules"], self.tables["moves"]

    def maybe(self, chance):
        return self.rng.random() < chance

    def one(self, *options):
        return self.rng.choice(options)

    def any(self, sort, local=(), state=True):
        names = dict(self.names) if state else {}
        names["I"] = [*names.get("I", []), *local, *local]
        return self._varied(
            lambda: expression(self.rng, sort, names, self.one(0, 1, 1, 2, 2), self.risk), local
        )

    def _varied(self, draw, local):
        """Most random expressions are constant, so try a few times for one that is not."""
        domains = {
            v: _listed(text, self.tables["params"]["n"]) for v, text in self.tables["state"].items()
        }
        domains |= dict.fromkeys(local, range(3)) | {"player": (1, 2)}
        for _ in range(4):
            source, values = f"({draw()})", set()
            for _ in range(6):
                names = {name: self.rng.choice(domain) for name, domain in domains.items()}
                with suppress(NoAnswer):
                    values.add(
                        evaluate(source, names | self.tables["params"], self.tables["define"])
                    )
                if len(values) > 1:
                    return source
        return source

    def fill(self, form, local=()):
        holes = {sort: self.any(sort, local) for sort in "IBS" if f"{{{sort}}}" in form}
        return form.format(i=self.rng.choice(local or ["1"]), **holes)

    def rarely(self, local=()):
        """A condition that tends to be false."""
        number = self.any("I", local)
        test = self._varied(lambda: f"{number} == {self.rng.randrange(4)}", local)
        return f"({test} and {self.any('B', local)})" if self.maybe(0.2) else test

    def declare(self, name, sort, domain, start=None):
        self.tables["state"][name] = domain
        self.names.setdefault(sort, []).append(name)
        parts = {"L": [f"{name}[0]", f"sum({name})"], "S": [f"len({name})", f"sum({name})"]}
        self.names.setdefault("I", []).extend(parts.get(sort, [f"{name}[0]"] * (sort == "T")))
        if start:
            self.tables["start"][name] = start

    def variables(self, most, fixed):
        size = 1
        for name in self.rng.sample(list(_VARIABLES), self.rng.randint(1, 4)):
            sort, domain, count, _ = _VARIABLES[name]
            if size * count <= most:
                size *= count
                start = f"list({domain})[{self.one(0, 0, 1, -1)}]" if self.maybe(fixed) else None
                self.declare(name, sort, domain, start)
        if self.maybe(0.3):
            self.tables["define"] |= {
                "known": self.any("I"),
                "fun": f"lambda z: {self.any('I', 'z')}",
            }
            self.names.setdefault("I", []).extend(["known", "fun(1)", "fun(z=known)"])

    def move(self, name, draws=None, picks=(0, 1, 1, 2)):
        keys, local = self.moves.setdefault(name, {}), []
        for key, names in (("pick", ["pp", "qq"][: self.one(*picks)]), (draws, ["rr", "ss"])):
            if key == draws and self.maybe(0.5):
                keys["when"] = self.one(self.any("B", local), f"not {self.rarely(local)}")
            for own in names if key == "pick" else names[: self.one(0, 1, 1, 2)] if key else ():
                keys.setdefault(key, {})[own] = self.fill(self.one(*_CHOICES), local)
                local.append(own)
        for variable in self.tables["state"]:
            if variable in _VARIABLES and self.maybe(0.7):
                sort, _, _, forms = _VARIABLES[variable]
                careless = self.maybe(self.risk / 2) and sort != "B"
                value = self.any(sort, local) if careless else self.fill(self.one(*forms), local)
                keys.setdefault("next", {})[variable] = value
        return keys, local

    def strategy(self):
        shape = self.one(self._table, self._secret, self._tries, *[self._any_strategy] * 3)
        shape()
        extras = {"see": self.any("B"), "fail": self.rarely(), "given": f"not {self.rarely()}"}
        extras |= {"goal": self.any("B"), "know": self.any("I"), "stop": self.rarely()}
        self._sprinkle(self.rules, extras, 0.1)
        self._sprinkle(self.rules, {"adaptive": "False"}, 0.25)
        for keys in self.moves.values():
            picks = [p for p in keys.get("pick", {}) if p != "chosen"]
            self._sprinkle(keys, {"cost": f"{self.any('I', picks, state=False)} % 3 / 2"}, 0.4)

    def _sprinkle(self, table, extras, chance):
        for key, text in extras.items():
            if self.maybe(chance):
                table.setdefault(key, text)

    def _any_strategy(self):
        self.variables(16, fixed=0.3)
        key = self.one("stop", "stop", "goal", "goal", "know")
        self.rules[key] = self.any(self.one(*"IILS")) if key == "know" else self.rarely()
        for name in ("go", "try")[: self.one(1, 2, 2)]:
            keys, local = self.move(name, "adversary" if self.maybe(0.5) else None)
            self._sprinkle(keys, {"observe": self.any(self.one(*"BIS"), local)}, 0.5)
            if "adversary" in keys:
                self._sprinkle(keys, {"provided": f"rr < 2 or {self.any('B', local)}"}, 0.3)

    def _table(self):
        self.tables["params"]["n"] = self.one(2, 2, 3, 4)
        self.declare("hand", "S", "subsets(range(n))")
        done = self.one("len(hand) in (0, n)", "len(hand) == n", "len(hand) <= 1", "0 in hand")
        self.rules[self.one("stop", "stop", "goal")] = done
        self.moves["go"] = {
            "pick": {"chosen": self.one("subsets(range(n))", "subsets(range(n), size=1)")},
            "adversary": {
                "rr": self.one("range(n)", "range(n)", "[0]", "range(0, n, 2)", "[0, 1]")
            },
            "next": {"hand": f"{{(j + rr) % n for j in hand}} {self.one(*'^^^|-')} chosen"},
        }
        seen = self.one("len(hand & chosen)", "len(hand) % 2", self.any("B", ["rr"]))
        self._sprinkle(self.moves["go"], {"observe": seen}, 0.3)

    def _secret(self):
        self.tables["params"]["n"] = self.one(3, 4, 5)
        self.declare("secret", "I", "range(n)")
        self.declare("sign", "I", self.one("[1]", "[-1, 1]"))
        self.rules["know"] = self.one("secret", "(secret, sign)", "secret % 2")
        pick, seen = self.one(
            ({"pp": "range(n)"}, "secret < pp"),
            ({"pp": "range(n)"}, "secret == pp"),
            ({"pp": "range(n)", "qq": "range(pp)"}, "sign * ((secret == pp) - (secret == qq))"),
            ({"chosen": "subsets(range(n), size=2)"}, "sign * (secret in chosen)"),
            ({"pp": "range(n)"}, self.any("I", ["pp"])),
        )
        self.moves["go"] = {"pick": pick, "observe": seen}
        if self.maybe(0.3):
            self.declare("lives", "I", "range(3)", self.one("1", "2"))
            self.moves["go"] |= {"when": "lives > 0", "next": {"lives": f"lives - (({seen}) != 0)"}}
        elif self.maybe(0.3):
            self.moves["go"]["next"] = {"secret": self.one("(secret + 1) % n", "secret // 2")}

    def _tries(self):
        self.tables["params"]["n"] = self.one(3, 4)
        self.declare("good", "S", f"subsets(range(n), size={self.one(1, 2, 3)})")
        self.declare("lit", "B", "bool", "False")
        self.rules["stop"] = "lit"
        test = self.one("chosen <= good", "len(chosen & good) > 0", "len(chosen & good) == 1")
        self.moves["go"] = {
            "pick": {"chosen": f"subsets(range(n), size={self.one(1, 2)})"},
            "next": {"lit": self.one(test, test, f"{test} and not {self.rarely()}")},
        }

    def game(self):
        self.one(self._placing, self._heaps, self._pins, self._any_game, self._any_game)()
        self._sprinkle(self.rules, {key: self.rarely() for key in ("win", "lose", "draw")}, 0.15)
        self._sprinkle(self.rules, {"stuck": self.one("wins", "wins", "draws")}, 0.2)
        for keys in self.moves.values():
            local = list(keys.get("pick", {}))
            self._sprinkle(keys, {"gain": f"{self.any('I', local)} / {self.one(1, 1, 2)}"}, 0.3)
            if "when" in keys and self.maybe(0.15):
                keys["when"] += f" and not {self.rarely(local)}"

    def _any_game(self):
        self.variables(60, fixed=0.99)
        clock = self.maybe(0.5)
        if clock:
            self.declare("left", "I", "range(5)", self.one("2", "3", "4"))
        for name in ("go", "try")[: self.one(1, 2)]:
            keys, local = self.move(name)
            if clock:
                step = self.one("1", f"(1 + {self.any('I', local)} % 2)")
                keys["when"] = f"left >= {step} and ({keys.get('when', 'True')})"
                keys.setdefault("next", {})["left"] = f"left - {step}"

    def _placing(self):
        self.tables["params"]["n"] = self.rng.randint(3, 7)
        self.declare("hand", "S", "subsets(range(n))", self.one("set()", "set()", "{1}"))
        apart = self.one(
            "gcd(j + 2, pp + 2) == 1", "abs(j - pp) > 1", "j != pp", "(j + 1) % (pp + 1) != 0",
            "j % 3 != pp % 3", "j < pp", f"j != pp and {self.any('B', ['j', 'pp'], state=False)}",
        )  # fmt: skip
        self.moves["go"] = {
            "pick": {"pp": "range(n)"},
            "when": f"all({apart} for j in hand)",
            "next": {"hand": self.one("hand | {pp}", "hand | {pp}", "hand | {pp, pp // 2}")},
        }
        self._sprinkle(
            self.rules, {self.one("win", "lose"): "{0, 2} <= hand or {1, 4} <= hand"}, 0.2
        )

    def _heaps(self):
        sizes = [self.rng.randint(0, 4) for _ in range(self.one(1, 2, 3))]
        self.declare("heaps", "L", f"array({len(sizes)}, range(5))", str(sizes))
        amounts = self.one("range(1, heaps[pp] + 1)", "[1, 2]", "[1, 3]", "[pp + 1]", "[player]")
        self.moves["go"] = {
            "pick": {"pp": f"range({len(sizes)})", "qq": amounts},
            "when": "qq <= heaps[pp]",
            "next": {
                "heaps": self.one(*["{}"] * 3, "sorted({})").format(
                    "put(heaps, pp, heaps[pp] - qq)"
                )
            },
        }
        if self.maybe(0.2):
            self.moves["try"] = {
                "when": "min(heaps) > 0",
                "next": {"heaps": "[j - 1 for j in heaps]"},
            }

    def _pins(self):
        self.tables["params"]["n"] = self.rng.randint(3, 6)
        self.declare("pins", "L", "array(n, range(3))", self.one("[0] * n", "put([0] * n, 2, 1)"))
        mark = self.one("1", "1", "player")
        self.moves["go"] = {
            "pick": {"pp": "range(n)", "qq": self.one("[1, 2]", "[2]", "[1]", "[player]")},
            "when": "pp + qq <= n and not any(pins[pp:pp + qq])",
            "next": {"pins": f"[{mark} if pp <= j < pp + qq else pins[j] for j in range(n)]"},
        }
        line = f"any(pins[j] == pins[j + 1] == {mark} for j in range(n - 1))"
        self._sprinkle(self.rules, {self.one("win", "lose"): line}, 0.25)

    def counting(self):
        self.one(self._cards, self._cards, self._dice, *[lambda: self.variables(200, 0.1)] * 2)()
        self._sprinkle(self.rules, {"given": f"not {self.rarely()}"}, 0.25)

    def _cards(self):
        cards = self.one("product(range(3), ['p', 'q'])", "product(range(2), ['p', 'q'])")
        urn = self.one(cards, "[(0, 'p')] * 2 + [(1, 'q')] * 2 + [(2, 'p')]")
        domain, forms = self.one(
            (f"permutations(({urn})[:5])", _DECK_NUMBERS),
            (f"permutations({urn}, size=3)", _DECK_NUMBERS),
            (f"array(3, {urn})", _DECK_NUMBERS),
            (
                f"subsets(product(range(3), ['p', 'q', 'r']), size={self.one(2, 3, 4)})",
                _HAND_NUMBERS,
            ),
            (f"subsets({cards})", _HAND_NUMBERS),
        )
        self.tables["state"]["deck"] = domain
        for _ in range(3):
            test = self.one(*_CARD_TESTS).format(c="c", r=self.one(0, 1))
            number = self.one(*forms).format(t=test, k=self.one(1, 2, 3), j=self.one(0, 1, 2, -1))
            self.names.setdefault("I", []).append(number)
            self.names.setdefault("B", []).append(f"{self.one('any', 'all')}({test} for c in deck)")
        if self.maybe(0.2):
            self.declare("flag", "B", "bool")

    def _dice(self):
        domains = "array(4, range(3))", "array(3, [0, 1, 1, 4])", "permutations(range(4))"
        self.declare("dice", "L", self.one(*domains, "permutations([0, 0, 1, 2, 2], size=4)"))
        self.names["I"] += self.rng.sample([
            "max(dice)", "len(set(dice))", "sorted(dice)[1]", "dice[-1]", "dice[dice[0] % 3]",
            "sum(c == j for j, c in enumerate(dice))", "sum(c < d for c, d in zip(dice, dice[1:]))",
        ], 2)  # fmt: skip

    def process(self):
        self.variables(8, fixed=0.7)
        self.rules["stop"] = self.rarely()
        self._sprinkle(self.rules, {"given": f"not {self.rarely()}"}, 0.1)
        choices = self.maybe(0.5)
        for name in ("go", "try")[: 1 + choices]:
            keys, local = self.move(name, "random", picks=(0, 0, int(choices)))
            weight = f"{self.any('I', local)} % 3 + {self.one(0, 1, 0.5)}"
            extras = {"weight": weight, "cost": f"{self.any('I', local)} % 3"}
            self._sprinkle(keys, extras | {"gain": self.any("N", local)}, 0.5)
        if self.maybe(0.6):
            self.declare("over", "B", "bool", "False")
            self.rules["stop"] = f"over or ({self.rules['stop']})" if self.maybe(0.3) else "over"
            for keys in self.moves.values():
                keys.setdefault("random", {})["tt"] = "range(3)"
                keys.setdefault("next", {})["over"] = f"tt < 1 + {self.any('I')} % 2"

    def questions(self):
        within = {"within": self.rng.randint(0, 4)}
        if self.kind == "strategy":
            plain = "solvable", "fewest_moves", "least_cost", "best_first_moves", "shortest_plans"
            planned = [(name, {"plan": self._line()}) for name in ("works", "finish_chances")]
            return [("solvable", within), *((name, {}) for name in plain), *planned]
        if self.kind == "game":
            after = {"after": self._line()[:2]} if self.maybe(0.3) else {}
            plain = "winner", "game_length", "winning_moves", "nimber", "margin"
            wins = [("wins", {"p": self.one(1, 2)} | more | after) for more in ({}, within, within)]
            return [*((name, after) for name in plain), *wins]
        given = {"given": f"not {self.rarely()}"} if self.maybe(0.4) else {}
        if self.kind == "process":
            event = {"event": self.any("B")}
            return [("P", event | given), ("expected_cost", given), ("expected_gain", {})]
        events = [
            (name, {"event": self.one(self.any("B"), self.rarely())} | given)
            for name in ("P", "count", "possible")
        ]
        values = [(name, {"value": self.any("N")} | given) for name in ("E", "minimum", "maximum")]
        return [
            *events,
            *values,
            ("distribution", {"value": self.any(self.one(*"IINLSWB"))} | given),
        ]

    def _line(self):
        """Some moves, legal along one path of play."""
        line = []
        with suppress(NoAnswer):
            rules = naive.Rules(self.tables)
            state = self.rng.choice(rules.starts())
            for turn in range(self.rng.randint(0, 5)):
                if (moves := rules.moves(state, 1 + turn % 2)) and not rules.faulty:
                    line.append(self.rng.choice(moves))
                    state = self.rng.choice(rules.outcomes(state, line[-1], 1 + turn % 2))[1]
                else:
                    break
        return tuple(line)


def puzzle(kind, seed):
    """The tables of a puzzle, and its questions as (name, arguments)."""
    maker = _Maker(random.Random(f"{kind} {seed}"), kind)
    getattr(maker, kind)()
    return maker.tables, maker.questions()
