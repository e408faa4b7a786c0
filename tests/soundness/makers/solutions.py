"""An author's rules and arguments, for a puzzle that has already been made."""

import re
from contextlib import suppress

from tests.soundness import markov, naive
from tests.soundness.expressions import expression
from tests.soundness.makers.maker import Maker
from tests.soundness.naive.advice import Memory, advisers
from tests.soundness.naive.rules import closure

_PLAIN = {"aa", "bb", "flag", "secret", "sign", "card", "mark", "lives", "left"}  # numbers


class SolutionMaker(Maker):
    def about_states(self, more):
        condition = {"condition": self._of_the_state()}
        return [("always", condition | more), ("reachable", self.one({}, condition) | more)]

    def _of_the_state(self):
        """A condition that tends to be true, and does not read `player`."""
        names, self.names = (
            self.names,
            {
                sort: [name for name in known if not re.search("player|known|fun", name)]
                for sort, known in self.names.items()
            },
        )
        condition, self.names = f"not {self.rarely()}", names
        return condition

    def _listing(self, hidden):
        """An expression for the legal moves; or for all moves, where the state is hidden."""
        lists, state = [], "|".join([*self.tables["state"], *self.tables["define"]])
        for name, keys in self.moves.items():
            picks = keys.get("pick", {})
            loops = "".join(
                f" for {pick} in {'range(2)' if hidden and re.search(state, domain) else domain}"
                for pick, domain in picks.items()
            )
            guard = f" if ({keys['when']})" if "when" in keys and not hidden else ""
            lists.append(f"[{name}({', '.join(picks)}){loops or ' for _ in [0]'}{guard}]")
        return " + ".join(lists)

    def _knowledge(self, hidden):
        """Whole numbers that a rule may read, in groups of one sort."""
        groups = [
            ["len(history)", "history[:1] == [listed[0]]"],
            ["last == listed[-1]", "not last"],
        ]
        if all(list(keys.get("pick", {}))[:1] == ["pp"] for keys in self.moves.values()):
            groups[0].append("sum(made[0] for made in history)")
            groups[1] += ["last[0] if last else 1", "last == [0]"]
        if "see" in self.rules:
            groups += [["seen == 0", "seen == 1"]] * 2
        if self.kind != "game":
            groups += [["observed[-1:] == [0]", "len(set(observed))", "1 in observed"]] * (
                1 + hidden
            )
        if plain := sorted(_PLAIN & self.tables["state"].keys()):
            name = self.one(*plain)
            reads = [f"candidates[0]['{name}']", f"max(one['{name}'] for one in candidates)"]
            in_order = self.tables["state"].keys() <= _PLAIN | {"over", "lit"}
            groups += [["len(candidates)", *reads[not in_order :]]]
        return groups

    def rule(self, name, player=None, hidden=False, mixing=0.3, remembers=True):
        listed = f"moves_of_{name}"
        visible = [] if hidden else self.names.get("I") or [self.any("I")]
        numbers = visible
        if remembers and (hidden or self.maybe(0.6)):
            groups = self.rng.sample(self._knowledge(hidden), self.one(1, 1, 2))
            numbers = [f"({self.one(*group)})".replace("listed", listed) for group in groups]
            numbers += self.rng.sample(visible, min(1, len(visible)))
        index = " + ".join(self.rng.sample(numbers, min(2, len(numbers)))) + f" + {self.one(0, 1)}"
        single, each = f"{listed}[({index}) % len({listed})]", f"for j, m in enumerate({listed})"
        if self.maybe(mixing):
            play = f"weighted({{m: (j + {index}) % 3 + {self.one(0.5, 1, '(j == 0)')} {each}}})"
        else:
            several = f"{{m {each} if (j + {index}) % 3}} or {single}", f"set({listed})"
            rarely = 0.1 if hidden and self.kind == "game" else 0.45
            play = self.one(*several) if self.maybe(rarely) else single
        if self.maybe(0.3):
            move, keys = self.one(*self.moves.items())
            picks = ", ".join(self.one("0", "1", "7") for _ in keys.get("pick", {}))
            wild = self.one(*[f"{move}({picks})"] * 3, "set()")
            test = expression(self.rng, "B", {"I": numbers}, 0).replace("==", self.one("==", "!="))
            play = f"{wild} if {test} else ({play})"
        self.tables["define"][listed] = self._listing(hidden)
        keys = {"play": play} | ({"player": player} if player else {})
        self.tables.setdefault("strategies", {})[name] = keys
        return name

    def arguments(self, rule=None):
        """An argument that tends to be valid, with questions that it may settle."""
        names = ", ".join([*self.tables["state"], *["player"] * (self.kind == "game")]) + ","
        keys, condition = {"invariant": self.any("B")}, self._of_the_state()
        slip = {"invariant": self.any("B")}
        with suppress(naive.NoAnswer, naive.Unspecified):
            if self.maybe(0.9):
                positions, is_finite = self._positions(rule)
                keys = self._listing_argument(names, positions, is_finite)
                del positions[self.rng.randrange(len(positions))]
                slip = self._listing_argument(names, positions, is_finite)
                # So the condition is often implied, but says nothing of a game's last states.
                unplayed = keys["invariant"].replace("player", "mover")
                implied = f"any({unplayed} for mover in (1, 2))"
                condition = self.one(condition, implied, f"{condition} or {implied}")
        if "left" in self.tables["state"] and self.maybe(0.5):
            keys["decreasing"] = self.one("left", "left", "left - 1", "left / 2", "left // 2")
        if self.maybe(0.15):
            keys["invariant"] += f" {self.one('and', 'or')} {self.any('B')}"
        both = self.rng.sample([("reason", keys), ("slip", slip)], 2)
        self.tables["arguments"] = {n: k | ({"following": rule} if rule else {}) for n, k in both}
        more = {"following": [rule]} if rule and self.maybe(0.85) else {}
        asked = [("valid", {"argument": name}) for name, _ in both]
        asked += [("reachable", {"condition": f"not ({condition})"} | more)] * self.maybe(0.3)
        return [*asked, ("always", {"condition": condition} | more)]

    def _positions(self, rule):
        """Those that play can reach, each after all that it leads to; and whether that can be."""
        rules, in_a_game = naive.Rules(self.tables), self.kind == "game"
        advice = advisers(rules, [rule] if rule else [])

        def onward(position):
            state, player = position
            moves = [] if rules.rule("stop", state) else rules.moves(state, player)
            if moves and player in advice:
                named = advice[player].moves([state], Memory(), moves)
                moves = [move for move in moves if move in named]
            for draw in (d for move in moves for d in rules.outcomes(state, move, player)):
                if not any(rules.rule(key, draw.state, player) for key in ("win", "lose", "draw")):
                    yield draw.state, 3 - player if in_a_game and not draw.again else player

        graph = closure([(state, 1) for state in rules.starts()], onward, 25)
        order = markov.backwards({at: {0: [(1, to) for to in tos]} for at, tos in graph.items()})
        written = [_source((*state, *[player] * in_a_game)) for state, player in order or graph]
        return written, order is not None

    def _listing_argument(self, names, written, is_finite):
        keys = {"invariant": f"({names}) in [{', '.join(written)}]"}
        if self.maybe(0.8 if is_finite else 0.1):
            halved = self.one(1, 1, 1, 1, 2)
            heights = f"sum(j for j, at in enumerate([{', '.join(written)}]) if at == ({names}))"
            keys["decreasing"] = f"{heights} // {halved}"
        return keys


def _source(value):
    if isinstance(value, frozenset):
        return f"set({sorted(value)})"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_source, value))}]"
    return repr(value)
