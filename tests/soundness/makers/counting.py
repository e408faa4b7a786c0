"""Counting puzzles."""

from tests.soundness.makers.maker import Maker

_OF_A_VALUE = "E", "Var", "minimum", "maximum"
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


class CountingMaker(Maker):
    kind = "counting"

    def general(self):
        self.one(self._cards, self._cards, self._dice, *[lambda: self.variables(200, 0.1)] * 2)()
        self.sprinkle(self.rules, {"given": f"not {self.rarely()}"}, 0.25)
        if "deck" not in self.tables["state"] and self.maybe(0.15):
            self.weigh(self.one(*self.tables["state"]))
        return self._questions()

    def _questions(self):
        given = {"given": f"not {self.rarely()}"} if self.maybe(0.4) else {}
        events = [
            (name, {"event": self.one(self.any("B"), self.rarely())} | given)
            for name in ("P", "count", "possible")
        ]
        values = [(name, {"value": self.any("N")} | given) for name in _OF_A_VALUE]
        return [
            *events,
            *values,
            ("distribution", {"value": self.any(self.one(*"IINLSWB"))} | given),
        ]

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

    def _about(self, *forms):
        """Questions about numbers of these forms."""
        a, b = (self.one(*forms).format(k=self.one(0, 1, 2), j=self.one(1, 2, 3)) for _ in "ab")
        event = f"{a} {self.one('==', '<=', '>', '% 2 ==')} {self.one(0, 1, 2)}"
        given = {"given": f"{b} != {self.one(0, 1, 2)}"} if self.maybe(0.3) else {}
        asked = (self.one("P", "count"), {"event": event} | given)
        return [asked, (self.one("distribution", "E"), {"value": a} | given)]

    def shuffles(self):
        items = self.one("range(4)", "range(4)", "range(3)", "[0, 1, 1, 2]")
        self.declare("dice", "L", f"permutations({items}{self.one('', '', ', size=3')})")
        return self._about(
            "sum(c == j for j, c in enumerate(dice))", "sum(c < d for c, d in zip(dice, dice[1:]))",
            "sum(c == (j + {k}) % 3 for j, c in enumerate(dice))", "dice[{k}]",
            "sum(c == max(dice[:j + 1]) for j, c in enumerate(dice))", "(dice[0] < dice[{k}]) + 0",
            "sum(c > dice[{k}] for c in dice[:{j}])",
            "sum(c >= j + {k} for j, c in enumerate(dice))",
        )  # fmt: skip

    def means(self):
        self.one(self.shuffles, self.birthdays)()
        terms = "(c == j)", "(c > dice[0])", "c * j", "(c == dice[-1])", "c % 2", "c * dice[1]"
        a, b = (f"sum({self.one(*terms)} for j, c in enumerate(dice))" for _ in "ab")
        given = {"given": f"dice[0] != {self.one(0, 1, 2)}"} if self.maybe(0.3) else {}
        return [("E", {"value": value} | given) for value in (f"{a} - {b} / 2", f"{a} * dice[1]")]

    def extremes(self):
        self.variables(12, fixed=0)
        given, event = {"given": f"not {self.rarely()}"}, {"event": self.rarely()}
        values = [(name, {"value": self.any("I")} | given) for name in ("minimum", "maximum")]
        return [*values, ("possible", event), ("count", event)]

    def colourings(self):
        """Symmetric in its colours. Its guarded division can be conceived to fail."""
        self.declare("dice", "L", f"array(3, range({self.one(2, 3, 3)}))")
        pairs = self.rng.sample([(0, 1), (1, 2), (0, 2)], self.one(1, 2, 3))
        given = " and ".join(f"dice[{i}] {self.one('!=', '!=', '==')} dice[{j}]" for i, j in pairs)
        equal_pairs = "sum(c == d for c, d in combinations(dice, 2))"
        if self.maybe(0.6):
            given += f" and (len(set(dice)) == 3 or 2 // {equal_pairs} >= 0)"
        numbers = "len(set(dice))", "sum(c == dice[0] for c in dice)", "(dice[0] == dice[2]) + 1"
        value = {"value": self.one(*numbers), "given": given}
        event = f"{given} and {self.one(*numbers)} > 1"
        return [("minimum", value), ("maximum", value), ("count", {"event": event})]

    def totals(self):
        self.declare("dice", "L", self.one("array(3, range(3))", "array(2, [0, 1, 1, 4])"))
        return self._about(
            "sum(dice)", "max(dice)", "min(dice) + sum(dice)", "len(set(dice))",
            "sum(c == {k} for c in dice)", "sum(c * c for c in dice) - max(dice)",
            "max(c % 2 for c in dice) + min(dice)", "sum(c > {k} for c in dice) * len(set(dice))",
            "sum(sorted(dice)[1:])", "sorted(dice)[-2]", "sum(sorted(dice, reverse=True)[:{j}])",
        )  # fmt: skip

    def numerals(self):
        least = self.one(0, 0, 7, 10, 95)
        self.declare("number", "I", f"range({least}, {least + self.rng.randint(10, 130)})")
        return self._about(
            "sum(digits(number))", "len(set(digits(number)))", "digits(number)[0]",
            "sum(c == '{k}' for c in str(number))", "(str(number) == str(number)[::-1]) + 0",
            "int(str(number)[::-1]) % 7", "max(digits(number)) - len(str(number))",
            "sum(c < d for c, d in pairwise(digits(number)))", "prod(digits(number)) % 5",
            "sum(digits(number, {j} + 1)) + number % 3", "('{j}{k}' in str(number)) + 0",
            "len(divisors(number + 1))", "is_prime(number) + digits(number)[-1]",
        )  # fmt: skip

    def fractions(self):
        least = self.one(-4, -1, 0, 1)
        self.declare("top", "I", f"range({least}, {least + self.rng.randint(6, 14)})")
        self.declare("bottom", "I", self.one("range(1, 7)", "range(-2, 5)", "range(8)"))
        return self._about(
            "(top / bottom < {k} / 2) + (top / 3 == bottom / 2)", "int(top / bottom - 1 / 2)",
            "(top / 4 + bottom / 6) // (1 / 3)", "int(6 * (top / 2 % (bottom / 3)))",
            "int(abs(top / 3 - bottom) ** 2)", "int(max(top / 2, -(bottom / 3)) * bottom)",
            "(min(top / 2, bottom / 3) >= {j} / 2) + (1 / bottom != top / 6)",
            "isqrt(top * bottom + {k})", "isqrt(top * top + bottom * bottom)",
            "gcd(top, bottom + {j})", "lcm(top, bottom) % 7", "comb(top + bottom, {j})",
            "is_prime(top * bottom + {k}) + is_prime(top - bottom)",
        )  # fmt: skip

    def roundings(self):
        self.fractions()
        return self._about(
            "round(top / bottom)", "round(top / 2) + round(top * 5, -1)", "10 * round(top / 4, 1)",
            "int(sum(top / c for c in (bottom, 2, {j}) if c))", "int(prod([top / 2, bottom / 3]))",
            "int(max(top / 2, bottom / 3, {k}))", "int(top / 2 if bottom > {j} else bottom / 3)",
            "(top / bottom in (1, 2)) + (top / 2 in range({j}))", "sum(range(top, bottom, {j}))",
            "len({{top / 2, bottom / 3}})", "top ** (bottom % 2)", "int(top) + int(top / 2 or 5)",
        )  # fmt: skip

    def choices(self):
        pool = self.one("range(6)", "range(-2, 4)", "[7, 1, 4, 2, 9]")
        self.tables["state"]["chosen"] = f"subsets({pool}, size={self.one(1, 2, 3, 3)})"
        a, b = self._about(
            "sum(chosen)", "max(chosen) - min(chosen)", "len(chosen & {{1, 2, 4}})", "len(chosen)",
            "len({{d - c for c, d in combinations(sorted(chosen), 2)}})", "sorted(chosen)[{k}]",
            "sum(c + {j} in chosen for c in chosen)", "len({{c % 3 for c in chosen}})",
            "(chosen == {{1, 2}}) + (chosen <= {{0, 1, 2, 4}})", "6 // sum(chosen)",
            "sum(j * c for j, c in enumerate(chosen))", "len(set(chosen) - {{{k}}})",
            "len({{sum(c) for c in subsets(chosen)}})",
            "sum(j * c[0] for j, c in enumerate(permutations(sorted(chosen))))",
        )  # fmt: skip
        return [("count", a[1]), ("possible", a[1]), ("minimum", b[1]), ("maximum", b[1])]

    def knapsacks(self):
        self.declare("dice", "L", self.one("array(4, range(3))", "permutations(range(-1, 3))"))

        def total():
            part = self.one("w * c", "w * c", "w * (c > 0)", "abs(c - w)", "w * c * dice[0]")
            weights = [self.rng.randint(-4, 9) for _ in range(4)]
            fold = self.one("sum", "sum", "sum", "max", "min")
            return f"{fold}({part} for w, c in zip({weights}, dice))"

        load, worth = total(), total()
        test = f"{load} {self.one('<=', '>=', '!=', '% 3 <')} {self.rng.randint(1, 9)}"
        value = {"value": self.one(worth, worth, load, f"{worth} / 2"), "given": test}
        event = {"event": f"{test} and {worth} {self.one('==', '<', '>')} {self.one(0, 4, 9)}"}
        values = [(name, value) for name in ("minimum", "maximum", "distribution")]
        return [*values, ("count", event), ("possible", event)]

    def remainders(self):
        least = self.one(0, 1, 7, -3)
        self.declare("number", "I", f"range({least}, {least + self.rng.randint(10, 70)})")
        return self._about(
            "number % 3", "(number * number + {k}) % 4", "number // 2 % 3", "number % 6 // {j}",
            "({j} * number + 5) % 5", "number % 2 + number % 3", "number // 20 + number % 2",
        )  # fmt: skip

    def primes(self):
        least = self.one(-3, 0, 2, 80)
        self.declare("number", "I", f"range({least}, {least + self.rng.randint(10, 60)})")
        return self._about(
            "is_prime(number) + is_prime(number + 2)", "is_prime(number * number + {k}) + 0",
            "is_prime(40 - number) + number % 2",
        )  # fmt: skip

    def prime_sums(self):
        self.declare("dice", "L", "array(3, range(4))")
        return self._about("is_prime(sum(dice) + {k}) + 0", "is_prime(9 * sum(dice) - {j}) + 0")

    def _arranged(self, tests, numbers):
        """Questions about the states that pass a few such tests."""
        tests = self.rng.sample(tests, self.one(1, 2, 2, 3))
        event = " and ".join(
            f"({x.format(k=self.one(0, 1, 2), j=self.one(2, 3, 4))})" for x in tests
        )
        valued = {"value": self.one(*numbers), "given": event}
        values = [(name, valued) for name in ("minimum", "maximum", "distribution")]
        return [*values, ("count", {"event": event}), ("possible", {"event": event})]

    def arrangements(self):
        domains = "array(4, range(3))", "permutations(range(4))", "array(3, [0, 1, 3, 7, 70])"
        self.declare("dice", "L", self.one(*domains, "permutations(range(-2, 3), size=3)"))
        self.tables["define"]["gaps"] = self.one(
            "[d - c for c, d in combinations(dice, 2)]", "[abs(d - c) for c, d in pairwise(dice)]",
            "[c + j for j, c in enumerate(dice)]", "dice + [c + 1 for c in dice[:2]]",
            "[c * 2 - j for j, c in enumerate(dice) if c]", "[(c % 2, c > dice[0]) for c in dice]",
        )  # fmt: skip
        tests = [
            "len(set(gaps)) == len(gaps)", "all(c != d for c, d in combinations(gaps, 2))",
            "len(set(gaps) - {{{k}}}) == {j}", "len(set(gaps)) >= {j}", "dice == sorted(dice)",
            "len(set(gaps) - {{0, 1}}) != len(gaps)", "sum(dice) - dice[1] * {j} <= {k}",
            "sum(c == {k} for c in gaps) <= 1", "sum(c != {k} for c in dice) == 1",
            "dice[0] + {k} < dice[2] <= dice[1] + {j}", "dice[1] < dice[0] <= dice[-1] + {k}",
            "dice[0] + dice[2] != 2 * dice[1]", "max(dice) - min(dice[1:]) > {k}",
            "sum(dice) in ({k}, 5, 6)", "any(c > d + {k} for c, d in pairwise(dice))",
            "not 2 <= sum(dice) + max(dice) <= {j} + 3",
            "sum(max(c, d) for c, d in pairwise(dice)) < 7",
        ]  # fmt: skip
        numbers = "dice[-1]", "max(dice) - dice[1]", "sum(dice) - 3 * dice[0]", "len(set(gaps))"
        return self._arranged(tests, [*numbers, "sum(dice) / 2", "-min(dice)"])

    def placements(self):
        size = self.one("", "", ", size=2", ", size=3")
        self.tables["state"]["men"] = (
            f"subsets(product(range({self.one(2, 2, 3)}), range(3)){size})"
        )
        tests = [
            "all(c[0] != d[0] for c, d in combinations(men, 2))", "(0, {k}) in men",
            "all(abs(c[0] - d[0]) != abs(c[1] - d[1]) for c, d in combinations(men, 2))",
            "len({{c[1] for c in men}}) == len(men)", "len({{c[0] + c[1] for c in men}}) == {j}",
            "all(sum(c[0] == j for c in men) == 1 for j in range(2))", "len(men) >= {k}",
            "all(sum(c[1] == j for c in men) <= 1 for j in range(3))",
            "len({{c[0] - c[1] for c in men}} - {{{k}}}) == len(men)",
        ]  # fmt: skip
        return self._arranged(tests, ["len(men)", "sum(c[0] - c[1] for c in men)"])

    def edges(self):
        """Sums, products and differences that just fit in a machine's word, or just fail to."""
        for name in ("top", "bottom"):
            least = self.one(1, 1, -1) * 2 ** self.one(30, 31, 31, 32, 60, 61, 61, 62) - self.one(
                2, 5
            )
            self.declare(name, "I", f"range({least}, {least + 4})")
        self.declare("number", "I", "range(-1, 3)")
        numbers = [
            "top + bottom + number", "top * bottom - number", "top - 2 * bottom + number",
            "top * number + bottom", "top // bottom + top % (number + 2)", "top * top - bottom",
            "max(top, -bottom) * 2 - number", "(top & bottom | number) + top",
            "xor(top, bottom) + number",
            "abs(top - bottom) * 4 // (number + 2)", "is_prime(top % 2 ** 31) + bottom",
        ]  # fmt: skip
        a, b, c = self.rng.sample(numbers, 3)
        tests = [f"({a}) % 3 != {{k}}", f"{a} > {b}", f"({b}) % 4 < {{j}}", f"{c} != {b}"]
        return self._arranged(tests, numbers)

    def birthdays(self):
        domains = "array(3, range(3))", "array(3, range(4))", "array(2, range(4))"
        self.declare("dice", "L", self.one(*domains, "array(3, [0, 0, 1, 1, 2, 2])"))
        return self._about(
            "len(set(dice))", "max(sum(c == d for c in dice) for d in range(4))",
            "sum(c == d for c, d in combinations(dice, 2))", "len(set(dice[:{j}] + dice[:2]))",
            "sum(sum(c == d for c in dice) == {j} for d in range(4))", "len(set(dice) - {{{k}}})",
        )  # fmt: skip
