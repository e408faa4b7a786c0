"""Counting puzzles, state by state."""

from collections import Counter
from math import inf
from numbers import Rational

from tests.soundness.naive.rules import Unspecified, scaled
from tests.soundness.python import NoAnswer, evaluate


def answer(rules, name, event="True", value=None, given="True"):
    tally = Counter()
    for state, weight in rules.starts().items():
        if rules.value(given, rules.names(state)):
            tally[rules.value(value or event, rules.names(state), (0, 99))] += weight
    if not tally:
        raise NoAnswer("a condition of probability zero")
    hits = sum(weight for outcome, weight in tally.items() if outcome)
    if name == "count":
        weighted = {v for v, domain in rules.tables["state"].items() if "weighted" in domain}
        if weighted - rules.tables.get("start", {}).keys():
            raise NoAnswer("a count over a weighted domain")
        rules.doubtful |= bool(weighted)
        return hits
    if name == "possible":
        return hits > 0
    if name == "P":
        return sum(chance for outcome, chance in scaled(tally).items() if outcome)
    if name in ("minimum", "maximum"):
        return evaluate(f"{name[:3]}(values)", {"values": tuple(tally)})
    return summary(name, scaled(tally))


def summary(name, chances):
    """`distribution`, `E` or `Var`, from the chance of each value."""
    if name == "distribution":
        return chances
    if {inf, -inf} & chances.keys():
        raise Unspecified("an infinite mean")
    if not all(isinstance(value, Rational) for value in chances):
        raise Unspecified("the mean of what is no number")
    mean = sum(chance * value for value, chance in chances.items())
    return mean if name == "E" else sum(p * (value - mean) ** 2 for value, p in chances.items())
