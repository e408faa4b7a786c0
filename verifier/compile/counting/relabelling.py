"""Renames the items that are left, so that pasts which differ only in names reach one node.

Renaming the items of a pool changes no count if every leaf is rewritten to match. A comparison of
two items needs no rewriting, so long as the new names keep equal items equal and, where `<` is
asked, in order. So a question about rises and records forgets which numbers are gone, and one
about neighbours of one rank remembers only how many ranks have one, two, ... cards left.

The chance that a shuffle of 20 cards has 10 rises needs it.
"""

from __future__ import annotations

import operator
from typing import NamedTuple

from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.residuals import Profile, Residual
from verifier.compile.counting.substitution import Substitution
from verifier.language.values import Value

Stock = tuple[tuple[int, int], ...]  # for each class that is left: its first item, and its copies


class ItemUses(NamedTuple):
    """What a residual does with the items of one deal."""

    comparisons: list[Residual]
    leaves: list[Residual]  # those outside the comparisons


def uses_of(root: Residual, deal: int) -> ItemUses:
    uses, seen, pending = ItemUses([], []), {root}, [root]
    for x in pending:
        if x.op == "leaf":
            if x.data[1].deal == deal:
                uses.leaves.append(x)
        elif (key := _compared(x)) and key.deal == deal:
            uses.comparisons.append(x)
        else:
            pending += [a for a in dict.fromkeys(x.args) if a not in seen]
            seen.update(x.args)
    return uses


def _compared(x: Residual) -> Profile | None:
    """The profile by which x compares two items, if that is what it does."""
    if x.op != "apply" or x.data not in ((operator.eq, (0, 1)), (operator.lt, (0, 1))):
        return None
    a, b = x.args
    return a.data[1] if a.op == b.op == "leaf" and a.data[1] is b.data[1] else None


class Relabelling:
    """For one residual and one deal. The k-th class that is left moves to the k-th *place*: all
    the items with the k-th value that is compared or, if nothing is compared, the k-th item."""

    def __init__(self, dealt: DealtQuestion, residual: Residual, deal: int) -> None:
        self._build, self._residual = dealt.residuals, residual
        self._events = dealt.residuals.events
        self._uses = comparisons, leaves = uses_of(residual, deal)
        leaders = dealt.leaders(deal, residual)
        keys = {x.args[0].data[1].values for x in comparisons}
        key = next(iter(keys), range(len(leaders)))
        # Classes must move whole, so where items are compared, nothing else may tell them apart.
        self._applies = not keys or (len(keys) == 1 and len(set(key)) == len(set(leaders)))
        self._ordered = any(x.data[0] is operator.lt for x in comparisons)
        values = sorted(set(key)) if self._applies and self._ordered else dict.fromkeys(key)
        place = {value: k for k, value in enumerate(values)}
        self._place = [place[value] for value in key]
        self._first = {k: item for item, k in reversed(list(enumerate(self._place)))}
        self._profiles = list(dict.fromkeys(x.data[1] for x in leaves))
        self._looks: dict[int, list[tuple[int, int]]] = {}
        self._rewritten: dict[tuple[Profile, ...], Residual] = {}
        self._events.surveys += 1
        self._events.entries += len(leaders)
        self._events.uses += len(comparisons) + len(leaves)

    def of(self, stock: Stock) -> tuple[Residual, Stock]:
        """The stock's classes must be those of the residual."""
        if not (self._applies and stock):
            return self._residual, stock
        classes = sorted(stock, key=self._rank)
        source = [classes[min(k, len(classes) - 1)][0] for k in self._place]
        moved = tuple(
            self._build.profile(old.deal, map(old.values.__getitem__, source))
            for old in self._profiles
        )
        self._events.relabellings += 1
        self._events.classes += len(source)
        self._events.labels += len(source) * (1 + len(moved))
        if moved not in self._rewritten:
            self._rewritten[moved] = self._rewrite(dict(zip(self._profiles, moved)))
        return self._rewritten[moved], tuple(
            sorted((self._first[k], copies) for k, (_, copies) in enumerate(classes))
        )

    def _rank(self, entry: tuple[int, int]) -> Value:
        """Where order is not compared any ranking would be right; this one ignores names."""
        item, copies = entry
        if self._ordered:
            return self._place[item]
        if item not in self._looks:
            leaves = (x.data for x in self._uses.leaves if x.whole)
            self._looks[item] = sorted((slot, profile.values[item]) for slot, profile in leaves)
            self._events.classes += len(self._uses.leaves)
        return self._looks[item], copies

    def _rewrite(self, moved: dict[Profile, Profile]) -> Residual:
        slots = (x.data[0] for x in self._uses.leaves)
        change = Substitution(self._build, slots, lambda v, old: self._build.leaf(v, moved[old]))
        change.update((x, x) for x in self._uses.comparisons)
        return change[self._residual]
