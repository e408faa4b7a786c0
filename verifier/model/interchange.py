"""Interchangeable *objects* of a process, and the world in which alike states are one.

An object is a plain value, such as a prisoner's number. A *renaming* permutes the objects. What it
does to a variable is given by the variable's *role*, which has a flag for each level of its domain:

    an array or an ordering   whether its positions are objects; then the flags of its items
    a table of `tables`       whether its keys are; then the flags of its values
    a set                     whether its members are
    anything else             whether its value is

So the prisoners who have been counted may be a set with the role (True,), or an array of flags with
the role (True, False). A value that is no object is never changed.
Flags that are left off the end of a role are False.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple, TypeAlias

from verifier.language.domains import Arrays, Listed, Permutations, Subsets, Tables
from verifier.language.instance import Instance, State
from verifier.language.values import Domain, Number, Value, items, order
from verifier.model.dynamics import SOLO, Dynamics
from verifier.model.graph import Chance
from verifier.model.world import Option, Stage, World

Role: TypeAlias = tuple[bool, ...]
Renaming: TypeAlias = Mapping[Value, Value]


def levels(domain: Domain) -> Iterator[Domain]:
    """For each flag of a role, the values that it is about."""
    if isinstance(domain, Arrays | Permutations):
        yield Listed(tuple(range(domain.length)))
        yield from levels(domain.element if isinstance(domain, Arrays) else Listed(domain.pool))
    elif isinstance(domain, Tables):
        yield Listed(domain.keys)
        yield from levels(domain.element)
    else:
        yield Listed(domain.pool) if isinstance(domain, Subsets) else domain


def holds_alike(level: Domain, objects: Sequence[Value]) -> bool:
    """Whether it has every object, and each as often. Then a renaming maps it onto itself."""
    copies = (
        level.copies if isinstance(level, Listed) else Counter(x for x in objects if x in level)
    )
    return len({copies[x] for x in objects}) == 1 and copies[objects[0]] > 0


def suits(role: Role, domain: Domain, objects: Sequence[Value]) -> bool:
    every = list(levels(domain))
    named = (level for level, flag in zip(every, role) if flag)
    return len(role) <= len(every) and all(holds_alike(level, objects) for level in named)


def renamed(value: Value, role: Role, domain: Domain, renaming: Renaming) -> Value:
    if not any(role):
        return value
    if isinstance(domain, Subsets):
        return frozenset([renaming.get(member, member) for member in value])
    if isinstance(domain, Tables):
        entries = {
            renaming.get(key, key) if role[0] else key: renamed(
                x, role[1:], domain.element, renaming
            )
            for key, x in value.items()
        }
        return domain.member(map(entries.__getitem__, domain.keys))
    if not isinstance(domain, Arrays | Permutations):
        return renaming.get(value, value)
    row = items(value)
    if any(role[1:]):
        row = tuple([renamed(item, role[1:], _element(domain), renaming) for item in row])
    moved = list(row)
    for place, target in renaming.items() if role[0] else ():
        moved[target] = row[place]
    return tuple(moved)


def _element(domain: Arrays | Permutations) -> Domain:
    """Only its sort matters, and an ordering's items are single values."""
    return domain.element if isinstance(domain, Arrays) else _SINGLE_VALUES


_SINGLE_VALUES = Listed(())


class Interchange(NamedTuple):
    """Every permutation of the objects or, if they form a `ring`, every rotation of them."""

    objects: tuple[Value, ...]
    ring: bool
    roles: tuple[Role, ...]  # of the state variables

    def generators(self) -> list[Renaming]:
        """A rotation and a swap give every permutation."""
        first, second, *rest = self.objects
        rotation = dict(zip(self.objects, (second, *rest, first)))
        return [rotation] if self.ring or not rest else [rotation, {first: second, second: first}]

    def image(self, instance: Instance, state: State, renaming: Renaming) -> State:
        parts = zip(state, self.roles, instance.domains)
        return tuple([renamed(value, role, domain, renaming) for value, role, domain in parts])

    def representative(self, instance: Instance, state: State) -> State:
        """The objects are sorted, or the ring is turned, by what the state says of each.

        It matters only that this is an image of the state under a renaming of the group. Alike
        states that get two representatives cost time and nothing else.
        """
        parts = zip(state, self.roles, instance.domains)
        columns = [self._traits(value, role, domain) for value, role, domain in parts if any(role)]
        traits, places = list(zip(*columns)), range(len(self.objects))
        if self.ring:
            greatest = max(traits)
            firsts = (place for place in places if traits[place] == greatest)
            first = max(firsts, key=lambda place: traits[place:] + traits[:place])
            ranked = self.objects[first:] + self.objects[:first]
        else:
            ranking = sorted(places, key=traits.__getitem__, reverse=True)
            ranked = tuple([self.objects[place] for place in ranking])
        return self.image(instance, state, dict(zip(ranked, self.objects)))

    def _traits(self, value: Value, role: Role, domain: Domain) -> list[Value]:
        """What one variable says of each object, in terms that no renaming changes."""
        if isinstance(domain, Subsets):
            return [x in value for x in self.objects]
        places: Sequence[Value] = self.objects  # of the objects in the row
        if isinstance(domain, Tables):
            places = list(map(dict(zip(domain.keys, count())).get, self.objects))
            value, domain = domain.row(value), Arrays(domain.length, domain.element)
        if not isinstance(domain, Arrays | Permutations):
            return [x == value for x in self.objects]
        row = items(value)
        if not any(role[1:]):
            key = int if {int, bool}.issuperset(map(type, row)) else order
            return [key(row[x]) for x in places]
        by_object = zip(*(self._traits(item, role[1:], _element(domain)) for item in row))
        if not role[0]:
            return list(by_object) or [()] * len(self.objects)
        return [(said[x], sorted(said)) for x, said in zip(places, by_object)]


class Casting(NamedTuple):
    """The role of a pick or a draw. It may call the object x by the number x + `shift`, as a draw
    from 1 to n does with the positions of an array."""

    role: Role
    shift: int = 0

    def spelling(self, objects: Iterable[Value]) -> list[Value]:
        return [x + self.shift if self.shift else x for x in objects]


class Merged(World):
    """A process in which every state is at once replaced by its representative."""

    def __init__(self, instance: Instance, interchange: Interchange, dynamics: Dynamics) -> None:
        self.instance, self.followers, self.may_be_infinite = instance, (), False
        self._dynamics, self._interchange = dynamics, interchange
        self.options = cache(self._options)
        starts: Counter[Stage] = Counter()
        for weight, (state, _) in self._dynamics.starts:
            starts[self._stage(state)] += weight
        self.start = Chance(tuple(starts.values()), tuple(starts))

    def _stage(self, state: State) -> Stage:
        return self._interchange.representative(self.instance, state), SOLO, ()

    def _options(self, stage: Stage) -> tuple[Option, ...]:
        options, stage_of = [], cache(self._stage)
        for move in self._dynamics.moves(stage[:2]):
            draws: dict[tuple[Stage, Number, Number], Number] = {}
            for result in self._dynamics.results(stage[:2], move):
                draw = stage_of(result.situation[0]), result.cost, result.gain
                draws[draw] = draws.get(draw, 0) + result.weight
            stages, costs, gains = zip(*draws)
            options.append(Option(move, Chance(tuple(draws.values()), stages), costs, gains))
        return tuple(options)
