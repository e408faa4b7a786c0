"""Processes."""

from tests.soundness.makers.solutions import SolutionMaker


class ProcessMaker(SolutionMaker):
    kind = "process"

    def general(self):
        self._any_process()
        return self._questions({})

    def _any_process(self):
        self.variables(8, fixed=0.7)
        self.rules["stop"] = self.rarely()
        self.sprinkle(self.rules, {"given": f"not {self.rarely()}"}, 0.1)
        choices = self.maybe(0.5)
        for name in ("go", "hop")[: 1 + choices]:
            keys, local = self.move(name, "random", picks=(0, 0, int(choices)))
            weight = f"{self.any('I', local)} % 3 + {self.one(0, 1, 0.5)}"
            extras = {"weight": weight, "cost": f"{self.any('I', local)} % 3"}
            self.sprinkle(keys, extras | {"gain": self.any("N", local)}, 0.5)
            self.sprinkle(keys, {"given": f"not {self.rarely()} or {self.any('B', local)}"}, 0.1)
        self.sprinkle(self.rules, {"stuck": self.one("fails", "fails", "ends")}, 0.3)
        for name in sorted(self.tables["state"].keys() - self.tables["start"].keys()):
            if self.maybe(0.3):
                self.weigh(name)
        if self.maybe(0.6):
            self.declare("over", "B", "bool", "False")
            self.rules["stop"] = f"over or ({self.rules['stop']})" if self.maybe(0.3) else "over"
            for keys in self.moves.values():
                keys.setdefault("random", {})["tt"] = "range(3)"
                keys.setdefault("next", {})["over"] = f"tt < 1 + {self.any('I')} % 2"

    def _questions(self, more):
        given = more | ({"given": f"not {self.rarely()}"} if self.maybe(0.3) else {})
        asked = [("P", {"event": self.any("B")} | given), ("expected_cost", given)]
        asked.append(("expected_gain", more))
        picks = [keys.get("pick", {}).get("pp", "range(1)") for keys in self.moves.values()]
        if more or picks == ["range(1)"] or self.maybe(0.1):  # or there may be a choice
            value = {"value": self.any("I")} | given
            asked += [(name, value) for name in ("E", "Var", "distribution")]
            asked.append(("cost_variance", given))
        return asked

    def _guessing(self, picks, loops):
        """A token that chance moves, and that each move gives a hint of."""
        self.declare("aa", "I", "range(3)")
        self.declare("over", "B", "bool", "False")
        self.rules["stop"] = "over"
        inputs = [("aa", 3), ("pp", 2), ("ss", 2)]
        keys = self.moves["go"] = {"pick": {"pp": f"range({picks})"}}
        keys["random"] = {"rr": "[0, 1]", "ss": self.one("range(rr + 1)", "[rr]", "[0]")}
        keys["next"] = {"over": self.lookup((False, False, True), *inputs)}
        self.sprinkle(keys["next"], {"aa": self.lookup(range(3), *inputs)}, 0.5)
        extras = {"cost": self.lookup(range(4), *inputs), "gain": self.lookup((-1, 0, 3), *inputs)}
        self.sprinkle(keys, extras, 0.7)
        self.sprinkle(keys, {"when": "aa != 1 or pp == 0"}, 0.07)
        if self.maybe(0.3):
            self.weigh("aa")
        if not loops:
            self.clock(2, 3)
        return inputs

    def _hide(self, inputs):
        self.sprinkle(self.moves["go"], {"observe": self.lookup((0, 1), *inputs)}, 0.6)
        if "observe" not in self.moves["go"] or self.maybe(0.3):
            self.rules["see"] = self.one("0", "aa == 0", "aa % 2")

    def hidden(self):
        self._hide(self._guessing(self.one(1, 2, 2), loops=self.maybe(0.3)))
        more = {"following": [self.rule("mine", hidden=True)]} if self.maybe(0.5) else {}
        return [*self._questions(more), self.one(*self.about_states(more))]

    def chains(self):
        """The player has no choice, so the final state has a distribution."""
        inputs = self._guessing(1, loops=self.maybe(0.5))
        if self.maybe(0.3):
            self._hide(inputs)
        given = {"given": f"aa != {self.one(0, 1, 2)}"} if self.maybe(0.4) else {}
        value = {"value": self.lookup(range(-1, 4), ("aa", 3))} | given
        return [("cost_variance", given), ("Var", value), ("expected_gain", {})]

    def visible(self):
        self.one(self._any_process, *[lambda: self._guessing(2, self.maybe(0.6))] * 2)()
        more = {"following": [self.rule("mine", remembers=False)]} if self.maybe(0.3) else {}
        asked = [("P", {"event": self.any("B")}), ("expected_cost", {}), ("expected_gain", {})]
        return [*((name, own | more) for name, own in asked), self.one(*self.about_states(more))]

    def interchangeable(self):
        """Objects that are all alike, or that stand in a ring; now and then one is special."""
        in_a_ring = self.maybe(0.5)
        size = self.tables["params"]["n"] = 4 if in_a_ring else 3
        self.declare("hand", "S", "subsets(range(n))", self.one("set()", "set()", "{0}"))
        drawn = self.one("{rr}", "{rr}", "{rr, ss}")
        if in_a_ring:
            drawn = self.one(*["{rr, (rr + 1) % n}"] * 5, "{rr, min(rr + 1, n - 1)}")
        keys = self.moves["go"] = {"random": {"rr": "range(n)"}}
        keys["random"] |= {"ss": "set(range(n)) - {rr}"} if drawn == "{rr, ss}" else {}
        keys["next"] = {"hand": f"hand {self.one(*'||||^')} ({drawn})"}
        extras = {"cost": "1 + (rr in hand)", "gain": self.lookup(range(4), ("len(hand)", 5))}
        self.sprinkle(keys, extras | {"weight": f"1 + (rr in hand) * {self.one(1, 2)}"}, 0.5)
        self.sprinkle(keys, {"cost": "1 + (rr == 1)"}, 0.15)
        self.rules["stop"] = f"len(hand) >= {self.one(size, size - 1)}"
        event = {"event": self.one("len(hand) == n", "len(hand) % 2 == 1", "0 in hand")}
        return [("P", event), ("expected_cost", {}), ("expected_gain", {})]

    def charted(self):
        """Objects that are a table's keys, its values or both; now and then one is special."""
        things = self.one("[0, 1, 2]", "[2, 0, 1]", "[3, 1, 2]", "['q', 'p', 'r']")
        places, marks, start, new, stop = self.one(
            (things, "range(3)", "0", "min(chart[j] + 1, 2)", "sum(held) >= 3"),
            ("[1, 0]", things, f"{things}[j]", "ss", "len(set(held)) == 1"),
            (things, things, "j", self.one("ss", "chart[ss]"), "len(set(held)) == 1"),
        )
        self.tables["define"]["held"] = "[chart[j] for j in chart]"
        self.declare("chart", "D", f"tables({places}, {marks})")
        self.tables["start"]["chart"] = f"{{j: {start} for j in {places}}}"
        self.rules["stop"], special = stop, f"{things}[1]"
        keys = self.moves["go"] = {"random": {"rr": places, "ss": things}}
        keys["next"] = {"chart": f"{{j: {new} if j == rr else chart[j] for j in chart}}"}
        alike = "sum(j == chart[rr] for j in held)"
        extras = {"cost": alike, "gain": self.lookup(range(4), (alike, 4)), "weight": alike}
        self.sprinkle(keys, {"cost": f"1 + ({self.one('rr', 'chart[rr]')} == {special})"}, 0.15)
        self.sprinkle(keys, extras, 0.5)
        event = self.one("len(set(held)) == 1", "len(set(held)) == 2", f"held[0] == {special}")
        return [("P", {"event": event}), ("expected_cost", {}), ("expected_gain", {})]

    def weighing(self):
        """Weights that read the state or an earlier draw. Some are 0, and a few are no weights."""
        inputs = self._guessing(self.one(1, 2), loops=self.maybe(0.5))
        weights = ("0", "1", "1", "2", "5", "1/2", "2/3", *["-1"] * self.maybe(self.risk))
        for name, known in (("rr", inputs[:2]), ("ss", [("aa", 3), ("rr", 2)])):
            first, second = (self.lookup(weights, *known[: self.one(1, 2)]) for _ in range(2))
            first, second = first.replace("'", ""), second.replace("'", "")
            table = self.one(
                f"{{0: {first}, 1: 1 + {second}}}",
                f"{{1: {first}, 0: {second}}}",
                f"{{1: {first}, 0: 1, 1: {second}}}",
                f"{{j: j + {first} for j in range(2) if j or aa != 1}}",
            )
            self.moves["go"]["random"][name] = f"weighted({table})"
        event = {"event": f"aa == {self.one(0, 1, 2)}"}
        return [("P", event), ("expected_cost", {}), ("expected_gain", {}), ("reachable", {})]

    def looping(self):
        self._guessing(2, loops=True)
        self.moves["go"]["random"]["ss"] = "range(rr + 1)"
        self.moves["go"]["next"]["aa"] = self.lookup(range(3), ("aa", 3), ("pp", 2), ("ss", 2))
        return [("P", {"event": "aa == 0"}), ("P", {"event": "aa == 1"}), ("expected_cost", {})]

    def gambling(self):
        """The player may go round for ever, in loops that gain, lose or break even."""
        inputs = self._guessing(2, loops=True)
        self.moves["go"]["next"]["aa"] = self.lookup(range(3), *inputs)
        self.moves["go"]["next"]["over"] = (
            f"pp == 1 and {self.lookup((False, True, True), *inputs)}"
        )
        self.moves["go"]["gain"] = self.lookup((-2, -1, -1, 0, 0, 0, 1), *inputs)
        self.moves["go"].pop("cost", None)
        return [("expected_gain", {})]

    def handfuls(self):
        """Picks and draws that have items, and moves that leave some of the state unread."""
        self.declare("aa", "I", "range(3)", self.one("1", "2"))
        self.declare("over", "B", "bool", "False")
        self.rules["stop"] = "over"
        domain, total = self.one(
            ("array(2, [0, 1, 1])", "sum(rr)"), ("array(2, range(2))", "rr[1] + rr[0] * aa"),
            ("array(aa, range(2))", "len(set(rr))"), ("array(2, range(aa + 1))", "max(rr)"),
            ("array(aa - 1, bool)", "sum(rr)"), ("subsets(range(aa))", "len(rr)"),
            ("array(2, weighted({0: aa, 1: 1/2}))", "sorted(rr)[0]"),
            ("product(range(aa + 1), [0, 2])", "rr[0] + rr[1]"), ("array(ss, [0, 2])", "sum(rr)"),
            ("array(2, range(ss + 1))", "sum(rr[:aa])"), ("product([0, 1], repeat=2)", "rr[0]"),
        )  # fmt: skip
        keys = self.moves["go"] = {"random": {"ss": "range(2)", "rr": domain}}
        picks, when, size = self.one(
            ("[0]", "True", "0"), ("subsets(range(2))", "sum(pp) <= aa and len(pp) < 2", "len(pp)"),
            ("product(range(aa + 1), [0, 1])", "sum(pp) == 1", "pp[0]"),
        )  # fmt: skip
        keys |= {"pick": {"pp": picks}, "when": when}
        keys["next"] = {
            "aa": f"({total} + {size}) % 3",
            "over": f"ss + {total} >= {self.one(1, 2)}",
        }
        extras = {"cost": f"1 + {total}", "gain": f"{total} - 1", "weight": f"1 + {total}"}
        self.sprinkle(keys, extras | {"given": f"{total} != 1"}, 0.3)
        asked = [("P", {"event": "aa == 1"}), ("expected_cost", {}), ("expected_gain", {})]
        return [*asked, self.one(*self.about_states({}))]

    def packets(self):
        """Interchangeable objects, of which several are drawn at once."""
        self.tables["params"]["n"] = 3
        self.declare("hand", "S", "subsets(range(n))", "set()")
        drawn = self.one("set(rr)", "set(rr)", "{rr[0]}", "{max(rr)}")
        keys = self.moves["go"] = {"random": {"rr": "array(2, range(n))"}}
        keys["next"], self.rules["stop"] = {"hand": f"hand | {drawn}"}, "len(hand) >= 2"
        self.sprinkle(keys, {"cost": "len(set(rr) - hand)", "gain": "rr[0] == rr[1]"}, 0.5)
        return [("P", {"event": "len(hand) == n"}), ("expected_cost", {}), ("expected_gain", {})]

    def blocked(self):
        """Some plays come to a dead end."""
        self._guessing(2, loops=self.maybe(0.5))
        self.moves["go"]["when"] = self.lookup((True, True, False), ("aa", 3), ("pp", 2))
        self.moves["go"]["next"]["aa"] = self.lookup(range(3), ("aa", 3), ("pp", 2), ("ss", 2))
        self.rules["stuck"] = "fails"
        return [("P", {"event": "aa != 0"}), ("expected_cost", {}), ("expected_gain", {})]

    def endless(self):
        """The beliefs may never run out."""
        self._hide(self._guessing(2, loops=True))
        return [("P", {"event": f"aa == {self.one(0, 1, 2)}"}), ("expected_cost", {})]

    def ruled(self):
        self.one(self._any_process, *[lambda: self._guessing(2, self.maybe(0.3))] * 2)()
        more = {"following": [self.rule("mine")]}
        return [*self._questions(more), *self.about_states(more)]

    def argued(self):
        self.one(self._any_process, lambda: self._guessing(2, self.maybe(0.5)))()
        rule = self.rule("mine", mixing=0, remembers=False)
        return self.arguments(self.one(rule, None))
