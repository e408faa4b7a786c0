"""A strategy given as a rule: what it may read, and the moves that it names."""

import re
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from tests.soundness.naive.rules import Unspecified, scaled
from tests.soundness.python import NoAnswer, Weighted

KNOWLEDGE = ("history", "last", "seen", "observed", "candidates")
A_SET, A_MIX, ILLEGAL = "names several moves", "mixes its moves", "names an illegal move"
_LONGEST = 6


@dataclass(frozen=True)
class Played:
    """A move as a value. It indexes as its picks, is always true, and equals no list."""

    name: str
    picks: tuple

    def __getitem__(self, index):
        return self.picks[index]


class Memory(NamedTuple):
    """As much of the past as a rule reads."""

    history: tuple = ()
    observed: tuple = ()


class Advice:
    def __init__(self, rules, name):
        self.rules, keys = rules, rules.tables["strategies"][name]
        self.player, self.play = keys.get("player", 1), keys["play"]
        self.reads, definitions, texts = set(), rules.tables.get("define", {}), [self.play]
        for text in texts:
            fresh = set(re.findall(r"\w+", text)) - self.reads
            self.reads |= fresh
            texts += [definitions[word] for word in fresh if word in definitions]
        self._note(*(f"reads `{word}`" for word in KNOWLEDGE if word in self.reads))

    def _note(self, *traits):
        self.rules.traits.update(f"a rule that {trait}" for trait in traits)

    def remember(self, memory, move, observed=0):
        if max(map(len, memory)) > _LONGEST:
            raise Unspecified("a memory that may grow for ever")
        history = (*memory.history, Played(*move))
        return Memory(
            history if "history" in self.reads else history[-1:] if "last" in self.reads else (),
            (*memory.observed, observed) if "observed" in self.reads else (),
        )

    def moves(self, states, memory, legal, mixing=True):
        """Each move that the rule names, with its chance in a mix, or None in a set."""
        rules = self.rules
        ordered = sorted(states, key=lambda s: list(map(tuple.index, rules.domains.values(), s)))
        names = rules.names(ordered[0], self.player) | {
            "history": memory.history,
            "last": memory.history[-1] if memory.history else (),
            "seen": rules.rule("see", ordered[0], self.player),
            "observed": memory.observed,
            "candidates": tuple(dict(zip(rules.domains, state)) for state in ordered),
            **{name: partial(lambda n, *picks: Played(n, picks), name) for name in rules.keys},
        }
        try:
            named = rules.evaluate(self.play, names)
        except NoAnswer:
            options = [frozenset(), *(Played(*move) for move in sorted(legal, key=str))]
            named = rules.substitute(options, (ordered, memory))
        if not isinstance(named, Weighted):
            found = dict.fromkeys(named if isinstance(named, frozenset) else [named])
        elif mixing or len(named.pairs) == 1:
            found = scaled(dict(named.pairs))
            rules.doubtful |= not mixing
        else:
            raise NoAnswer("a mix, where the question is no chance or mean")
        rules.doubtful |= not mixing and "weighted" in self.reads
        found = {(move.name, move.picks): chance for move, chance in found.items()}
        if len(found) > 1:
            self._note(A_MIX if is_mix(found) else A_SET)
        if not found or found.keys() - set(legal):
            self._note(ILLEGAL)
        return found


def is_mix(named):
    return any(named.values())


def advisers(rules, following):
    """The rule of each player who has one."""
    return {advice.player: advice for advice in (Advice(rules, name) for name in following)}
