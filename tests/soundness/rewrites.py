"""Other ways to write the same puzzle, and near misses that are another puzzle."""

import copy
import re


def _texts(change, data):
    """Change every expression and every key."""
    if isinstance(data, dict):
        return {change(key): _texts(change, value) for key, value in data.items()}
    return change(data) if isinstance(data, str) else data


def renamed(rng, tables):
    """Returns the tables, and the change to make to any text that speaks of them."""
    own = [name for key in ("params", "define", "state", "moves") for name in tables[key]]
    names = {name: f"{rng.choice(['a', 'Z', 'é', '名'])}_{name}" for name in [*own, "pp", "rr"]}

    def change(text):
        return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)

    return _texts(change, tables), change


def reordered(rng, tables):
    def shuffled(table):
        return dict(rng.sample(list(table.items()), len(table)))

    def backwards(domain):
        return domain if "weighted" in domain else f"reversed(list({domain}))"

    if "candidates" in str(tables):  # they come in the order of the domains
        return tables, str
    tables = copy.deepcopy(tables)
    for key in ("define", "state", "start", "rules", "moves"):
        tables[key] = shuffled(tables[key])
    for name, keys in tables["moves"].items():
        tables["moves"][name] = shuffled(keys)
        for choices in (keys[key] for key in ("pick", "adversary", "random") if key in keys):
            choices |= {own: backwards(domain) for own, domain in choices.items()}
    for name, domain in tables["state"].items():
        tables["state"][name] = rng.choice([domain, backwards(domain)])
    return shuffled(tables), str


def with_arrays(rng, tables):
    """A set of the numbers below n becomes an array of n flags, and a definition of the set."""
    if tables["state"].get("hand") != "subsets(range(n))" or "candidates" in str(tables):
        return tables, str
    tables = copy.deepcopy(tables)
    del tables["state"]["hand"]
    tables["state"]["flags"] = "array(n, bool)"
    tables["define"]["hand"] = "{j for j in range(n) if flags[j]}"
    tables["define"]["flagged"] = (
        "lambda z: [j in z for j in range(n)] if z <= set(range(n)) else 0"
    )
    for values in (tables["start"], *(keys.get("next", {}) for keys in tables["moves"].values())):
        if "hand" in values:
            values["flags"] = f"flagged({values.pop('hand')})"
    return tables, str


def unchanged(rng, tables):
    return tables, str


REWRITES = unchanged, unchanged, renamed, reordered, with_arrays
_SLIPS = {"0": "1", "1": "2", "2": "1", "3": "2", "==": "!=", "<": "<=", "<=": "<", ">": ">=",
          "+": "*", "and": "or", "any": "all", "all": "any", "min": "max", "^": "|"}  # fmt: skip


def near_miss(rng, tables, question, others):
    """The puzzle with one parameter, key or symbol changed, or another question about it."""
    tables, (name, arguments) = copy.deepcopy((tables, question))
    moves = list(tables["moves"].values())
    holders = [tables["state"], tables["start"], tables["rules"], tables["define"], arguments]
    holders += [
        *tables.get("strategies", {}).values(),
        *tables.get("arguments", {}).values(),
        *moves,
        *(table for keys in moves for table in keys.values() if type(table) is dict),
    ]
    spots = [(h, key) for h in holders for key, text in h.items() if isinstance(text, str)]
    holder, key = rng.choice(spots)
    words = re.split(r"(\w+|[<>=!]=|\S)", holder[key])
    places = [i for i, word in enumerate(words) if word in _SLIPS]
    match rng.randrange(8):
        case 0:
            return tables, rng.choice(others)
        case 1 if "within" in arguments:
            arguments["within"] += rng.choice([-1, 1])
        case 2 if tables["params"]["n"] > 2:
            tables["params"]["n"] -= 1
        case 3 if holder is tables["rules"] or key in ("when", "provided", "observe", "given"):
            del holder[key]
        case _ if places:
            place = rng.choice(places)
            holder[key] = "".join([*words[:place], _SLIPS[words[place]], *words[place + 1 :]])
        case _:
            return tables, rng.choice(others)
    return tables, (name, arguments)
