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
