"""Strategy puzzles."""

from tests.soundness.makers.solutions import SolutionMaker


class StrategyMaker(SolutionMaker):
    kind = "strategy"

    def general(self):
        self._any_shape()
        return self._questions()

    def _any_shape(self):
        self.one(self._table, self._secret, self._tries, *[self._any_strategy] * 3)()
        extras = {"see": self.any("B"), "fail": self.rarely(), "given": f"not {self.rarely()}"}
        extras |= {"goal": self.any("B"), "know": self.any("I"), "stop": self.rarely()}
        self.sprinkle(self.rules, extras, 0.1)
        self.sprinkle(self.rules, {"adaptive": "False"}, 0.25)
        for keys in self.moves.values():
            picks = [p for p in keys.get("pick", {}) if p != "chosen"]
            self.sprinkle(keys, {"cost": f"{self.any('I', picks, state=False)} % 3 / 2"}, 0.4)

    def _any_strategy(self):
        self.variables(16, fixed=0.3)
        key = self.one("stop", "stop", "goal", "goal", "know")
        self.rules[key] = self.any(self.one(*"IILS")) if key == "know" else self.rarely()
        for name in ("go", "hop")[: self.one(1, 2, 2)]:
            keys, local = self.move(name, "adversary" if self.maybe(0.5) else None)
            self.sprinkle(keys, {"observe": self.any(self.one(*"BIS"), local)}, 0.5)
            if "adversary" in keys:
                self.sprinkle(keys, {"provided": f"rr < 2 or {self.any('B', local)}"}, 0.3)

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
        self.sprinkle(self.moves["go"], {"observe": seen}, 0.3)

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

    def _questions(self):
        plain = "solvable", "fewest_moves", "least_cost", "best_first_moves", "shortest_plans"
        planned = [(name, {"plan": self.line()}) for name in ("works", "finish_chances")]
        return [self._bounded(), *((name, {}) for name in plain), *planned]

    def _bounded(self, most=4):
        return "solvable", {"within": self.rng.randint(0, most)}

    def _optima(self):
        return [("fewest_moves", {}), self._bounded(2), ("least_cost", {})]

    def _walk(self):
        """An unseen token on a few places, which each move sends on by a random table."""
        places = self.one(3, 4, 5)
        self.declare("aa", "I", f"range({places})")
        self.rules[self.one("stop", "stop", "goal")] = self.one("aa == 0", "aa == 0", "aa <= 1")
        inputs = [("aa", places), ("pp", 3)]
        self.moves["go"] = {"pick": {"pp": "range(3)"}}
        self.moves["go"]["next"] = {"aa": self.lookup(range(places), *inputs)}
        return inputs

    def blind(self):
        self.one(*[self._walk] * 5, self._table)()
        self.moves["go"].pop("observe", None)
        return self._optima()

    def _alike(self):
        """Objects that no move tells apart from one another, but by their numbers."""
        self.tables["params"]["n"] = self.one(4, 5)
        self.declare("secret", "I", "range(n)")
        self.rules["know"] = "secret"
        pick, seen = self.one(
            ({"pp": "range(n)"}, "secret == pp"),
            ({"pp": "range(n)"}, f"(secret - pp) % n in {self.rng.sample(range(4), 2)}"),
            ({"pp": "range(n)"}, self.lookup((0, 0, 1), ("(secret + pp) % n", 5))),
        )
        self.moves["go"] = {"pick": pick, "observe": seen}

    def symmetric(self):
        self.one(self._secret, self._tries, self._alike, self._alike, self._alike)()
        return [("fewest_moves", {}), ("best_first_moves", {})]

    def tolled(self):
        """Costs that depend on what is seen, or on a state that is known."""
        self.one(self._secret, self._alike, self._tries, self.visible)()
        go = self.moves["go"]
        cause = go.get("observe") or go["next"].get("lit") or self.one("aa", go["next"]["aa"])
        go["cost"] = (
            f"{self.one(0, 1, 2, '1/2')} if ({cause}) == {self.one(0, 1)} else {self.one(1, 3)}"
        )
        self.sprinkle(self.rules, {"adaptive": "False"}, 0.1)
        self.rule("mine", hidden=True, mixing=0)
        return [("least_cost", {}), ("least_cost", self.one({}, {"following": ["mine"]}))]

    def networks(self):
        """Moves on two places of an array, which a goal tells apart."""
        self.tables["params"]["n"] = self.one(3, 3, 4)
        self.declare("row", "L", "array(n, [0, 1])")
        ascending = "all(row[j] <= row[j + 1] for j in range(n - 1))"
        goals = ascending, ascending, "row[n - 1] == max(row)", "row[0] <= row[1]", "sum(row) < 2"
        self.rules[self.one("goal", "goal", "stop")] = self.one(*goals)
        low, high = "min(row[pp], row[qq])", self.one(*["max(row[pp], row[qq])"] * 3, "row[pp]")
        self.moves["go"] = {
            "pick": {"pp": "range(n)", "qq": "range(n)"},
            "when": self.one("pp < qq", "pp < qq", "pp != qq", "qq == pp + 1", "0 < qq - pp < 3"),
            "next": {"row": f"put(put(row, pp, {low}), qq, {high})"},
        }
        self.sprinkle(self.moves["go"], {"cost": "qq"}, 0.2)
        return self._optima()

    def mazes(self):
        """A walker, and a map that it must find out."""
        self.declare("secret", "I", "range(3)")
        self.declare("aa", "I", "range(4)", "0")
        inputs = ("secret", 3), ("aa", 4)
        self.rules[self.one("goal", "stop")] = self.one("aa == 3", "aa == secret + 1")
        self.moves["go"] = {
            "pick": {"pp": "range(3)"},
            "next": {"aa": self.lookup(range(4), *inputs[self.one(0, 1, 1) :], ("pp", 3))},
            "observe": self.lookup((0, 0, 1), *inputs, ("pp", 3)),
        }
        self.sprinkle(
            self.moves["go"], {"when": self.lookup((0, *[1] * 9), *inputs, ("pp", 3))}, 0.4
        )
        extras = {"see": self.lookup((0, 0, 1), *inputs), "know": "secret % 2"}
        self.sprinkle(self.rules, extras | {"fail": self.lookup((1, *[0] * 9), *inputs)}, 0.3)
        return [("solvable", {})]

    def turntables(self):
        """Dials that the adversary shuffles, to which a move adds."""
        n, places = self.one((2, 2), (2, 2), (4, 2), (3, 2), (1, 3), (2, 3), (1, 4), (3, 2))
        self.declare("row", "L", f"array({n}, range({places}))")
        self.rules["stop"] = self.one("max(row) == 0", "max(row) == min(row)", "row[0] == 0")
        turned = self.one(*[f"row[(j + rr) % {n}]"] * 4, f"row[j * rr % {n}]")
        added = self.one(*[f"({turned} + by[j]) % {places}"] * 5, f"max({turned} - by[j], 0)")
        self.moves["go"] = {
            "pick": {"by": f"array({n}, range({places}))"},
            "adversary": {"rr": self.one(f"range({n})", "[0]", "[1, 0]", "[2, 0]")},
            "next": {"row": f"[{added} for j in range({n})]"},
        }
        self.sprinkle(self.rules, {"goal": "row[0] == 1", "fail": "min(row) == 2"}, 0.1)
        return [("fewest_moves", {}), self._bounded(8)]

    def _counters(self, start):
        self.declare("row", "L", "array(3, range(3))", str(start))
        goals = "max(row) == 0", "min(row) == 2", "sum(row) == 4", "len(set(row)) == 1"
        self.rules[self.one("goal", "stop")] = self.one(*goals)
        self.sprinkle(self.rules, {"fail": "sum(row) == 3", "stop": "row[0] == row[1] + 2"}, 0.1)

    def toggles(self):
        """Each move changes each counter by a rule of its own, and often they commute."""
        self._counters([self.one(0, 1, 2) for _ in range(3)])
        amount = self.lookup((0, 1, 1, 2), ("pp", 4), ("j", 3))
        changes = [f"(row[j] + {amount}) % 3", f"min(row[j] + {amount}, 2)"] * 2
        change = self.one(*changes, f"(row[j] * {amount} + pp) % 3", f"max(row[j], {amount})")
        self.moves["go"] = {"pick": {"pp": "range(4)"}}
        self.moves["go"]["next"] = {"row": f"[{change} for j in range(3)]"}
        self.sprinkle(self.moves["go"], {"cost": "pp / 2"}, 0.5)
        return [*self._optima(), ("solvable", {})]

    def exchanges(self):
        """Counters that the moves treat alike, or nearly."""
        self._counters([self.one(0, 1, 2) for _ in range(3)])
        new = self.lookup(range(3), ("row[pp]", 3), ("row[qq]", 3))
        self.moves["go"] = {
            "pick": {"pp": "range(3)", "qq": "range(3)"},
            "when": self.one("pp != qq", "row[pp] <= row[qq]", "qq == (pp + 1) % 3", "pp + qq > 1"),
            "next": {"row": f"put(row, pp, {new})"},
        }
        return [("fewest_moves", {}), self._bounded(3), ("solvable", {})]

    def unheeded(self):
        """Moves fixed beforehand, so that what they show is of no use."""
        inputs = self._walk()
        self.moves["go"]["observe"] = self.lookup((0, 1), *inputs)
        self.rules["adaptive"] = "False"
        return self._optima()

    def fixed(self):
        """Moves fixed beforehand, whose observations are pieced together at the end."""
        size = self.one(3, 4)
        self.declare("secret", "I", f"range({size})")
        self.rules |= {"know": self.one("secret", "secret % 2", "secret // 2"), "adaptive": "False"}
        any_table = self.lookup((0, 1, 2), ("secret", size), ("pp", size))
        seen = self.one("secret < pp", "secret == pp", any_table, any_table)
        self.moves["go"] = {"pick": {"pp": f"range({size})"}, "observe": seen}
        return [("fewest_moves", {}), ("least_cost", {}), ("shortest_plans", {})]

    def secrets(self):
        size = self.one(3, 4, 5)
        self.declare("secret", "I", f"range({size})")
        self.rules["know"] = self.one("secret", "secret", "secret % 3")
        self.sprinkle(self.tables["state"], {"flag": "bool"}, 0.5)  # which nothing tells apart
        any_table = self.lookup((0, 1, self.one(1, 2)), ("secret", size), ("pp", 3))
        self.moves["go"] = {"pick": {"pp": "range(3)"}, "observe": any_table}
        return [self._bounded(1), ("solvable", {"within": 2}), ("best_first_moves", {})]

    def planned(self):
        """Plans that tend to work, against an adversary whose draws depend on one another."""
        self.declare("aa", "I", "range(4)")
        self.rules |= {"stop": "aa == 0", "given": f"aa <= {self.one(1, 2, 3)}"}
        step = self.lookup((0, 1, 1, 1, 1, 1, 2, 2), ("pp", 2), ("rr", 2), ("ss", 2))
        self.moves["go"] = {
            "pick": {"pp": "range(2)"},
            "adversary": {"rr": "range(2)", "ss": self.one("range(rr + 1)", "range(rr, 2)")},
            "next": {"aa": f"max(aa - {step}, 0)"},
        }
        self.sprinkle(self.moves["go"], {"provided": "ss != rr or aa % 2 == rr or rr == 0"}, 0.2)
        plans = [tuple(("go", (self.one(0, 1),)) for _ in range(length)) for length in (2, 3, 4)]
        chances = [("finish_chances", {"plan": plan}) for plan in plans[:2]]
        return [*(("works", {"plan": p}) for p in plans), *chances]

    def contested(self):
        """The adversary has many draws, of which the first may be enough to beat the player."""
        inputs = self._walk()
        self.moves["go"]["adversary"] = {"rr": "range(3)"}
        self.moves["go"]["next"]["aa"] = self.lookup(range(inputs[0][1]), *inputs, ("rr", 3))
        self.sprinkle(self.rules, {"fail": "aa == 2"}, 0.3)
        return [("solvable", {}), self._bounded(2)]

    def visible(self):
        """The player knows the state, unless the adversary hides it."""
        self.one(self._walk, self._walk, self.contested)()
        self.tables["start"]["aa"] = "2"
        self.sprinkle(self.moves["go"], {"cost": "pp / 2", "when": "aa != pp"}, 0.2)
        self.sprinkle(self.rules, {"see": "aa", "fail": "aa == 3"}, 0.5)
        return [*self._optima(), self.one(*self.about_states({}))]

    def ruled(self):
        if self.maybe(0.5):
            self._any_shape()
        else:
            inputs = self._walk()
            self.sprinkle(self.moves["go"], {"observe": self.lookup((0, 1, 2), *inputs)}, 0.7)
            self.sprinkle(self.moves["go"], {"when": "aa != 2 or pp != 1", "cost": "pp / 2"}, 0.3)
            extras = {"see": "aa % 2", "fail": "aa == 3", "adaptive": "False", "know": "aa % 2"}
            self.sprinkle(self.rules, extras, 0.2)
        self.rule("mine", hidden=True, mixing=0.03)
        following = {"following": ["mine"]}
        names = self.rng.sample(["solvable", "fewest_moves", "least_cost"], 2)
        asked = [(name, following) for name in names]
        asked += [("solvable", self._bounded()[1] | following), ("works", {"strategy": "mine"})]
        return [*asked, *self.about_states(following), *self.about_states({})]

    def argued(self):
        self.one(self._any_strategy, self._walk, self.contested)()
        for name in self.tables["state"]:
            domain = self.tables["state"][name]
            self.sprinkle(self.tables["start"], {name: f"list({domain})[-1]"}, 0.8)
        self.sprinkle(self.rules, {"fail": self.rarely(), "goal": self.rarely()}, 0.15)
        return [*self.arguments(), self.one(*self._questions()[:-1])]
