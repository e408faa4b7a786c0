"""Games."""

from tests.soundness.makers.solutions import SolutionMaker

# A guard, and a value that is 0 or 1 only behind it.
_GUARDED = [
    ("{a} >= {b}", "{a} - {b}"), ("{a} + {b} <= 1", "{a} + {b}"), ("{a} > 0", "{a} - 1"),
    ("{a} or {b}", "{a} + {b} - 1"), ("{a} == {b}", "2 * {a} - {b}"), ("not {b}", "{a} + 2 * {b}"),
    ("{a} <= {b}", "{b} - {a}"), ("{a} == 0", "{b} - {a}"),
]  # fmt: skip
_TAKE_A_RULE = "winner", "wins", "game_length", "margin"


class GameMaker(SolutionMaker):
    kind = "game"

    def general(self):
        self.one(self._placing, self._heaps, self._pins, self._any_game, self._any_game)()
        self.sprinkle(self.rules, {key: self.rarely() for key in ("win", "lose", "draw")}, 0.15)
        self.sprinkle(self.rules, {"stuck": self.one("wins", "wins", "draws")}, 0.2)
        for keys in self.moves.values():
            local = list(keys.get("pick", {}))
            self.sprinkle(keys, {"gain": f"{self.any('I', local)} / {self.one(1, 1, 2)}"}, 0.3)
            if "when" in keys and self.maybe(0.15):
                keys["when"] += f" and not {self.rarely(local)}"
        return self._questions({"after": self.line()[:2]} if self.maybe(0.3) else {})

    def _questions(self, more):
        within = {"within": self.rng.randint(0, 4)}
        plain = "winner", "game_length", "winning_moves", "nimber", "margin"
        wins = [("wins", {"p": self.one(1, 2)} | bound | more) for bound in ({}, within, within)]
        return [*((name, more) for name in plain), *wins]

    def _who_wins(self):
        return [("winner", {}), ("winning_moves", {})]

    def _any_game(self, most=60):
        self.variables(most, fixed=0.99)
        clock = self.maybe(0.5)
        if clock:
            self.declare("left", "I", "range(5)", self.one("2", "3", "4"))
        for name in ("go", "hop")[: self.one(1, 2)]:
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
        self.sprinkle(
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
            self.moves["hop"] = {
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
        self.sprinkle(self.rules, {self.one("win", "lose"): line}, 0.25)

    def _guarded_moves(self, fixed):
        """Moves that can each be made once, and may then lose. The `fixed` bits never change."""
        for name in ("up", "down", "gap"):
            self.declare(name, "I", "range(2)", "0" if name == "gap" else self.one("0", "1"))
        for name in ("spend", "swap")[: self.one(1, 1, 2)]:
            a, b = self.rng.sample(["up", "down"], 2)
            guard, value = (text.format(a=a, b=b) for text in self.one(*_GUARDED))
            self.declare(f"can_{name}", "B", "bool", "True")
            target = "gap" if fixed or name == "spend" else self.one(a, "gap")
            updates = {target: value, f"can_{name}": "False"}
            self.moves[name] = {"when": f"can_{name} and ({guard})", "next": updates}
        self.rules["lose"] = self.one(
            "gap == 1",
            "gap == 1",
            "gap",
            "gap == 1 and up == 0",
            "gap > down",
            "gap + gap * up > 1",
        )

    def partisan(self):
        """Each player lays shapes of their own, and some cells are of use to only one."""
        self.declare("pins", "L", "array(6, range(2))", "[0] * 6")

        def shapes():
            return [self.rng.sample(range(6), self.one(1, 1, 2)) for _ in range(self.one(2, 3, 4))]

        self.tables["define"]["laid"] = f"{[shapes(), shapes()]}[player - 1]"
        self.moves["go"] = {
            "pick": {"pp": "range(len(laid))"},
            "when": "not any(pins[j] for j in laid[pp])",
            "next": {"pins": "[1 if j in laid[pp] else pins[j] for j in range(6)]"},
        }
        return [asked for asked in self._questions({}) if asked[0] not in ("nimber", "margin")]

    def guarded_sums(self):
        sizes = [self.one(1, 2) for _ in range(self.one(1, 2))]
        self.declare("heaps", "L", f"array({len(sizes)}, range(3))", str(sizes))
        self.moves["go"] = {
            "pick": {"pp": f"range({len(sizes)})", "qq": "[1, 2]"},
            "when": "qq <= heaps[pp]",
            "next": {"heaps": "put(heaps, pp, heaps[pp] - qq)"},
        }
        self._guarded_moves(fixed=self.maybe(0.6))
        return self._who_wins()

    def guarded_pins(self):
        self.declare("pins", "L", "array(n, range(2))", "[1] * n")
        self.moves["go"] = {
            "pick": {"pp": "range(n)"},
            "when": self.one("pins[pp] > 0", "pins[pp] and pins[(pp + 1) % n]"),
            "next": {"pins": "put(pins, pp, pins[pp] - 1)"},
        }
        if self.maybe(0.6):
            self._guarded_moves(fixed=True)
        return self._who_wins()

    def _conflicts(self, pairs, size):
        """Each move rules out itself and its neighbours in a graph."""
        near = [sorted({j for pair in pairs if i in pair for j in pair} | {i}) for i in range(size)]
        self.declare("hand", "S", f"subsets(range({size}))", "set()")
        self.moves["go"] = {
            "pick": {"pp": f"range({size})"},
            "when": f"not any(j in hand for j in {near}[pp])",
            "next": {"hand": "hand | {pp}"},
        }
        return [*self._who_wins(), ("nimber", {})]

    def pieces(self):
        """Copies of one piece around a core, now and then with a flaw."""
        copies, core = self.one(2, 2, 2, 3), self.one(1, 1, 2)
        size = core + 2 * copies
        pairs = [(i, i + 1) for i in range(core, size, 2)]
        for hub, role in self.rng.sample([(h, r) for h in range(core) for r in (0, 1)], core):
            pairs += [(hub, i + role) for i in range(core, size, 2) if self.maybe(0.9)]
        if self.maybe(0.3):
            pairs.append(self.rng.sample(range(size), 2))
        return self._conflicts(pairs, size)

    def mirrored(self):
        size = self.one(4, 5, 6)
        pairs = [self.rng.sample(range(size), 2) for _ in range(self.one(2, 3))]
        return self._conflicts(pairs + [(size - 1 - i, size - 1 - j) for i, j in pairs], size)

    def scoring(self):
        self.declare("heaps", "L", "array(2, range(3))", str([self.one(1, 2), self.one(0, 1, 2)]))
        self.moves["go"] = {
            "pick": {"pp": "range(2)", "qq": "range(1, heaps[pp] + 1)"},
            "next": {"heaps": "put(heaps, pp, heaps[pp] - qq)"},
            "gain": self.lookup((-1, 0, 0.5, 2, 3), ("heaps[0]", 3), ("pp", 2), ("qq - 1", 2)),
        }
        return [("margin", {})]

    def _small(self, draws=None):
        self.variables(self.one(4, 6, 12), fixed=0.7 if draws else 1)
        for name in ("go", "hop")[: self.one(1, 2)]:
            keys, local = self.move(name, draws if self.maybe(0.8) else None, picks=(0, 1))
            self.sprinkle(keys, {"again": self.any("B", local)}, 0.4)
            self.sprinkle(keys, {"gain": self.any("I", local)}, 0.7)
            if "random" in keys:
                self.sprinkle(keys, {"weight": f"{self.any('I', local)} % 3 + 0.5"}, 0.3)
        self.rules[self.one("win", "win", "lose")] = self.rarely()
        self.sprinkle(self.rules, {"draw": self.rarely(), "stuck": self.one("wins", "draws")}, 0.2)
        if self.maybe(0.7):
            self.clock(2, 3, 4)

    def _values(self, more):
        return [("margin", more), *(("win_chance", {"p": p} | more) for p in (1, 2))]

    def _following(self, hidden=False, mixing=0.3, remembers=True):
        players = (1, "first"), (2, "second")
        names = [self.rule(name, p, hidden, mixing, remembers) for p, name in players]
        return {"following": self.one(names[:1], names[1:], names)}

    def chancy(self):
        self._small("random")
        for name in sorted(self.tables["state"].keys() - self.tables["start"].keys()):
            if self.maybe(0.4):
                self.weigh(name)
        more = self._following() if self.maybe(0.5) else {}
        return [*self._values(more), self.one(("winner", more), *self.about_states(more))]

    def visible(self):
        """Nothing is hidden or remembered, so a position is a state and a turn."""
        self._small(draws := self.one("random", "random", None))
        more = self._following(remembers=False) if self.maybe(0.3) else {}
        sure = [] if draws else [q for q in self._questions(more) if q[0] in _TAKE_A_RULE]
        return [*self._values(more), *sure, self.one(*self.about_states(more))]

    def ruled(self):
        self.one(self._small, self._small, self._heaps)()
        following = self._following(mixing=0.07)
        more = following | ({"after": self.line()[:2]} if self.maybe(0.3) else {})
        asked = [q for q in self._questions(more) if q[0] in _TAKE_A_RULE]
        asked += [("works", {"strategy": self.one("first", "second")}), self._values(more)[1]]
        return [*asked, *self.about_states(following), self.one(*self._questions({}))]

    def bluffing(self):
        """A dealt card, a mark that each move may change, and random payoffs."""
        self.declare("card", "I", "range(2)", self.one(None, None, "0"))
        self.declare("mark", "I", "range(2)", "0")
        if self.maybe(0.3):
            self.weigh("card")
        inputs = [("card", 2), ("mark", 2), ("pp", 2)]
        keys = self.moves["go"] = {"pick": {"pp": self.one(*["range(2)"] * 9, "range(mark + 1)")}}
        keys["next"] = {"mark": self.one("pp", "pp", "(mark + pp) % 2", "int(pp == card)")}
        keys["gain"] = f"{self.lookup(range(-3, 4), *inputs)} * (left == 1 or {self.one(0, 1)})"
        if self.maybe(0.5):
            keys["random"] = {"rr": "[0, 1]", "ss": self.one("range(rr + 1)", "range(rr, 2)")}
            keys["next"]["card"] = self.one("ss", "(card + ss) % 2")
        self.sprinkle(keys, {"again": self.lookup((False, False, True), *inputs)}, 0.2)
        self.clock(2, 2, 3)
        sights = ["0", "0", "card", "mark", "(card + mark) % 2"]
        self.rules["see"] = f"{self.one(*sights)} if player == 1 else {self.one(*sights[:4])}"
        self.rules["win"] = f"left == 0 and {self.lookup((False, True), *inputs[:2])}"
        self.sprinkle(self.rules, {"lose": "left == 1 and card > mark", "stuck": "draws"}, 0.2)
        more = self._following(hidden=True, mixing=0.5) if self.maybe(0.35) else {}
        return self._values(more) + self.about_states(more)[: self.maybe(0.2)]

    def simultaneous(self):
        """Each player shows some fingers, and the second does not see the first's."""
        size = self.one(2, 3, 3)
        self.declare("card", "I", "range(2)", self.one(None, "0", "0"))
        self.declare("mark", "I", f"range({size})", "0")
        self.declare("won", "B", "bool", "False")
        inputs = [("mark", size), ("pp", size)]
        beats = f"((mark + pp + card) % {size} == 0) != {self.lookup([0] * 7 + [1], *inputs)}"
        self.moves["go"] = {
            "pick": {"pp": f"range({size})"},
            "next": {"mark": "pp", "won": f"player == 2 and {beats}"},
            "gain": f"(player - 1) * {self.lookup(range(-4, 5), ('card', 2), *inputs)}",
        }
        self.clock(2)
        self.rules |= {"see": f"card * (player == {self.one(1, 2, 3)})", "win": "won"}
        self.sprinkle(self.rules, {"lose": "left == 0"}, 0.7)
        return self._values({})

    def flawed(self):
        self.one(self.scoring, lambda: self._small("random"))()
        return self.arguments()[:2]

    def argued(self):
        self.one(self._small, self._small, self._heaps, lambda: self._small("random"))()
        rule = self.rule("first", self.one(1, 2), mixing=0, remembers=False)
        rival = self.rule("second", self.one(1, 2), mixing=0)
        asked = self.arguments(self.one(rule, rule, None))
        more = self.one(
            {}, {}, {"following": [rule]}, {"following": [rule]}, {"following": [rival]}
        )
        more = more | ({"after": self.line()[:1]} if self.maybe(0.15) else {})
        within = {"within": self.rng.randint(0, 3)} if self.maybe(0.2) else {}
        asked += [("wins", {"p": p} | within | more) for p in (1, 2)]
        return [*asked, self.one(("works", {"strategy": rule}), ("winner", more))]
