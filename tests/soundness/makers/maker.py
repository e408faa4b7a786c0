"""What the puzzles of all kinds are made of: variables, moves and expressions over them."""

from contextlib import suppress
from functools import cache

from tests.soundness import naive
from tests.soundness.expressions import expression
from tests.soundness.python import NoAnswer, evaluate, weights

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
    "chart": ("D", "tables([1, 0], range(2))", 4, [
        "{{j: {I} % 2 if j == {i} % 2 else chart[j] for j in chart}}",
        "{{0: chart[1], 1: chart[0]}}",
    ]),
}  # fmt: skip
# Functions that use themselves, and end for any small whole number; and one that may never end.
_RECURSIONS = [
    {"fun_down": "lambda z: {I} if z <= 0 else (fun_down(z - 1) + {I}) % 7"},
    {"fun_down": "lambda z: z if z < 2 else fun_down(z - 1) + fun_down(z - 2) * {B}"},
    {"fun_down": "lambda z: z if z == 0 or {B} else 1 + fun_down(z // 2)"},
    {"fun_down": "lambda z: max((fun_down(j) + 1 for j in range(z) if j != {I}), default=0)"},
    {"fun_down": "lambda z: z and fun_up(z - 1)", "fun_up": "lambda z: {I} - fun_down(z)"},
]
_ROUND_AND_ROUND = {"fun_down": "lambda z: z if {B} else fun_down((z + 1) % 3)"}
_CHOICES = ["range(2)", "range(n)", "[1, 2]", "[0, 1, 1]", "{{2, 0}}", "range(1 + {I} % 2)"]
_DEPENDENT = ["range(rr + 1)", "{{0, 1, 2}} - {{rr}}", "[0] + [1] * rr", "range(rr % 2, 2)"]
_WEIGHTED = ["weighted({{0: 1, 1: 2, 2: {i} % 2}})", "weighted({{1: 0.5, 2: 1 + {I} % 2}})"]


@cache
def _listed(domain, n):
    return [value for value, _ in weights(evaluate(domain, {"n": n}))]


class Maker:
    """Each kind has its own, whose public methods fill `tables` and return the questions."""

    kind = ""

    def __init__(self, rng, risks=(0, 0, 0, 0.1, 0.3)):
        self.rng, self.risk, kind = rng, rng.choice(risks), self.kind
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
        parts["D"] = [f"{name}[0]", f"{name}[{name}[1]]"]
        self.names.setdefault("I", []).extend(parts.get(sort, [f"{name}[0]"] * (sort == "T")))
        if start:
            self.tables["start"][name] = start

    def variables(self, most, fixed):
        size = 1
        for name in self.rng.sample(list(_VARIABLES), self.rng.randint(1, 4)):
            sort, domain, count, _ = _VARIABLES[name]
            if size * count <= most or size == 1:
                size *= count
                start = f"list({domain})[{self.one(0, 0, 1, -1)}]" if self.maybe(fixed) else None
                self.declare(name, sort, domain, start)
        if self.maybe(0.3):
            self.tables["define"] |= {
                "known": self.any("I"),
                "fun": f"lambda z: {self.any('I', 'z')}",
            }
            self.names.setdefault("I", []).extend(["known", "fun(1)", "fun(z=known)"])
        if self.maybe(0.2):
            self._recursion()

    def _recursion(self):
        forms = _ROUND_AND_ROUND if self.maybe(self.risk) else self.one(*_RECURSIONS)
        written = {name: self.fill(form, ["z"]) for name, form in forms.items()}
        calls = [f"fun_down({self.any('I')} % 4)", f"fun_down({self.one(1, 2, 3)})"]
        self.tables["define"] |= written
        self.names.setdefault("I", []).extend(calls)

    def move(self, name, draws=None, picks=(0, 1, 1, 2)):
        keys, local = self.moves.setdefault(name, {}), []
        for key, names in (("pick", ["pp", "qq"][: self.one(*picks)]), (draws, ["rr", "ss"])):
            if key == draws and self.maybe(0.5):
                keys["when"] = self.one(self.any("B", local), f"not {self.rarely(local)}")
            for own in names if key == "pick" else names[: self.one(0, 1, 1, 2)] if key else ():
                forms = _DEPENDENT if own == "ss" and self.maybe(0.6) else _CHOICES
                forms = _WEIGHTED if key == "random" and self.maybe(0.15) else forms
                keys.setdefault(key, {})[own] = self.fill(self.one(*forms), local)
                local.append(own)
        for variable in self.tables["state"]:
            if variable in _VARIABLES and self.maybe(0.7):
                sort, _, _, forms = _VARIABLES[variable]
                careless = self.maybe(self.risk / 2) and sort != "B"
                value = self.any(sort, local) if careless else self.fill(self.one(*forms), local)
                keys.setdefault("next", {})[variable] = value
        return keys, local

    def sprinkle(self, table, extras, chance):
        for key, text in extras.items():
            if self.maybe(chance):
                table.setdefault(key, text)

    def lookup(self, values, *indices):
        """A random function of some whole numbers, each given with a number above it."""

        def table(sizes):
            return [table(sizes[1:]) for _ in range(sizes[0])] if sizes else self.one(*values)

        return str(table([size for _, size in indices])) + "".join(f"[{i}]" for i, _ in indices)

    def clock(self, *lengths):
        """Ends play after a few moves."""
        self.declare("left", "I", f"range({max(lengths) + 1})", str(self.one(*lengths)))
        for keys in self.moves.values():
            keys["when"] = "left > 0" + (f" and ({keys['when']})" if "when" in keys else "")
            keys.setdefault("next", {})["left"] = "left - 1"

    def weigh(self, name):
        """Makes a variable's values unequally likely."""
        domain, first = self.tables["state"][name], self.one(0, 1, 2)
        weights = f"{{c: 1 + (j + {first}) % 3 / 2 for j, c in enumerate({domain})}}"
        self.tables["state"][name] = f"weighted({weights})"

    def line(self):
        """Some moves, legal along one path of play."""
        line = []
        with suppress(NoAnswer):
            rules = naive.Rules(self.tables)
            state = self.rng.choice(list(rules.starts()))
            for turn in range(self.rng.randint(0, 5)):
                if (moves := rules.moves(state, 1 + turn % 2)) and not rules.faulty:
                    line.append(self.rng.choice(moves))
                    state = self.rng.choice(rules.outcomes(state, line[-1], 1 + turn % 2)).state
                else:
                    break
        return tuple(line)
