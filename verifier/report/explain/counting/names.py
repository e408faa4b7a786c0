"""Zones and classes in the file's own words."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from verifier.compile.counting.deals import Deal
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.decimals import Decimals
from verifier.compile.shapes import RowShape, Shape
from verifier.language.domains import Subsets, Tables
from verifier.language.values import Value, brief


class CellNames:
    def __init__(self, dealt: DealtQuestion) -> None:
        self._dealt = dealt
        self._slots = [slot for shape in dealt.rules.shapes for slot in _slots(shape)]

    def zone(self, slots: Sequence[int]) -> str:
        pieces = []
        for (shape, role), group in itertools.groupby(slots, lambda slot: self._slots[slot][:2]):
            keys, name = [self._slots[slot][2] for slot in group], shape.name
            if isinstance(shape.domain, Subsets):
                pieces.append(_part(name, keys, shape.domain.pool))
            elif role and len(keys) > 1 and _is_progression(keys):
                span, step = f"{keys[0]}:{keys[-1] + 1}", keys[1] - keys[0]
                pieces.append(f"{name}[{span}:{step}]" if step > 1 else f"{name}[{span}]")
            else:
                pieces += [f"{name}[{key}]" if role else name for key in keys]
        return ", ".join(pieces if len(pieces) <= 4 else [*pieces[:2], "...", pieces[-1]])

    def holding(
        self, zone: Sequence[int], classes: Sequence[Sequence[int]], row: Sequence[int]
    ) -> str:
        """What a zone holds, given how many it has of each class."""
        deal = self._dealt.deals[self._dealt.deal_of[zone[0]]]
        if isinstance(self._slots[zone[0]][0].domain, Subsets):
            return str(row[1]) if len(row) == 2 else "any"
        return ", ".join(
            (f"{n} × " if len(zone) > 1 else "") + _class(deal, members, len(classes))
            for members, n in zip(classes, row)
            if n
        )


def _slots(shape: Shape) -> list[tuple[Shape, bool, Value]]:
    """For each slot: what holds it, whether that is a collection, and its position or member."""
    if isinstance(shape.domain, Subsets):
        return [(shape, True, member) for member in shape.domain.pool]
    if isinstance(shape.domain, Tables | Decimals):
        return [slot for part in shape.parts for slot in _slots(part)]
    if not isinstance(shape, RowShape):
        return [(shape, False, None)]
    inner = ((i, slot) for i, part in enumerate(shape.parts) for slot in _slots(part))
    return [slot if slot[1] else (shape, True, i) for i, slot in inner]


def _part(name: str, members: Sequence[Value], pool: Sequence[Value]) -> str:
    if len(members) == 1:
        return f"{brief(members[0], 20)} in {name}"
    if len(members) > 3 and len(pool) > len(members) > len(pool) / 2:
        return f"the rest of {name}"
    return name if len(members) == len(pool) else f"{_set(members, pool)} in {name}"


def _is_progression(numbers: Sequence[Value]) -> bool:
    if not all(type(number) is int for number in numbers):
        return False
    steps = {b - a for a, b in itertools.pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0


def _class(deal: Deal, members: Sequence[int], classes: int) -> str:
    if len(members) == 1:
        return brief(deal.items[members[0]], 20)
    if len(members) > 3 and 2 * len(members) > len(deal.items):
        return "other" if classes > 1 else "any"
    return _set([deal.items[member] for member in members], deal.items)


def _set(values: Sequence[Value], among: Sequence[Value]) -> str:
    if pattern := _pattern(values, among):
        return pattern
    if len(values) > 3 and _is_progression(values):
        return f"{{{values[0]}, {values[1]}, ..., {values[-1]}}}"
    shown = [brief(value, 20) for value in values[:3]]
    if len(values) > 3:
        shown[2] = f"+{len(values) - 2} more"
    return "{" + ", ".join(shown) + "}"


def _pattern(values: Sequence[Value], among: Sequence[Value]) -> str:
    """Such as ['A', *] or 'A*' for the aces, if it matches these values and no others."""
    sort = type(values[0])
    if len(values) < 2 or sort not in (tuple, str):
        return ""
    if any(type(x) is not sort or len(x) != len(values[0]) for x in among):
        return ""
    fixed = {i: column[0] for i, column in enumerate(zip(*values)) if len(set(column)) == 1}
    if sum(all(x[i] == part for i, part in fixed.items()) for x in among) != len(values):
        return ""
    places = range(len(values[0]))
    if sort is str:
        return repr("".join(fixed.get(i, "*") for i in places))
    return "[" + ", ".join(brief(fixed[i], 20) if i in fixed else "*" for i in places) + "]"
