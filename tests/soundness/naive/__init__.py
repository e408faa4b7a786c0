"""Every question of every kind, answered by brute force, straight from the words of the format.

It shares no code with the product. A puzzle is its TOML tables, a state a tuple, a move a
(name, picks) pair, and a question a name with its arguments.
"""

from contextlib import suppress

from tests.soundness.naive import arguments, counting, games, processes, strategies
from tests.soundness.naive.processes import Within
from tests.soundness.naive.rules import Rules, Unspecified
from tests.soundness.python import NoAnswer

__all__ = ["NoAnswer", "Rules", "Truth", "Unspecified", "Within"]

_SOLVERS = {"counting": counting, "process": processes, "game": games, "strategy": strategies}


def _answer(rules, name, asked):
    kind = rules.tables["kind"]
    if name == "valid":
        return arguments.valid(rules.tables, asked["argument"])
    if name == "works" and "strategy" in asked:
        rule = asked["strategy"]
        player = {"p": rules.tables["strategies"][rule]["player"]} if kind == "game" else {}
        return _answer(rules, "wins" if player else "solvable", player | {"following": [rule]})
    if name in ("always", "reachable"):
        try:
            states = _SOLVERS[kind].reached(rules, asked.get("following", ()))
        except NoAnswer:
            if name == "reachable":
                raise
            rules.doubtful = True  # a breach may be met before the fault; nothing else can be
            return False
        meet = [bool(rules.value(asked.get("condition", "True"), rules.names(s))) for s in states]
        return all(meet) if name == "always" else sum(meet)
    return _SOLVERS[kind].answer(rules, name, **asked)


class Truth:
    """`answers` are the values that a verdict must equal, all of them; none, if it is an error.

    `traits` are what brute force met on the way, such as dependent draws.
    """

    def __init__(self, tables, name, asked):
        self.answers, self.faulty, self.doubtful, self.traits = [], False, False, set()
        for repair in range(5):
            rules = Rules(tables, repair)
            with suppress(NoAnswer):
                self.answers.append(_answer(rules, name, asked))
            self.doubtful |= rules.doubtful
            self.traits |= rules.traits
            if not rules.faulty:
                break
            self.faulty = True
        if self.faulty and not self.answers:
            raise Unspecified("no repair has an answer")

    @property
    def may_be_an_error(self):
        return self.faulty or self.doubtful or not self.answers
