"""What can be made of a region in which a proof is stuck: a concrete case, or words."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from verifier.engines import tuning
from verifier.engines.regions.refuting import Values, value_at
from verifier.kernel.regions import GUESSED, flaw_at
from verifier.kernel.regions.numbers import Unknown
from verifier.kernel.regions.polynomials import atoms_of, scaled
from verifier.kernel.regions.region import OutOfReach, Region, Stuck
from verifier.language.errors import PlacedError
from verifier.language.instance import Instance
from verifier.language.values import Rational, Table, Value, brief, exact

_STEPS: tuple[Rational, ...] = (0, 1, 2, -1, 3, 5, Fraction(1, 2), Fraction(-1, 2), Fraction(1, 3))
_MOST_FACTS = 8  # that are shown


def points(region: Region, suspect: Values) -> Iterator[Values]:
    """The suspect, and points near it. They meet the facts, as far as those are about variables."""
    free = [x for x in range(len(region.atoms)) if x not in region.pins]
    known = {x for x in free if not region.atoms[x].function and x not in region.xors}
    known |= {x for x in free if region.atoms[x].name.startswith("floor(")}
    facts = [fact for fact in region.facts.values() if atoms_of(fact.polynomial) <= known]
    steps = [[s for s in _STEPS if type(s) is int or not region.is_whole(x)] for x in sorted(known)]
    shifts = islice(product(*steps), tuning.NEARBY_POINTS)
    for shift in sorted(shifts, key=lambda shift: sum(map(_STEPS.index, shift))):
        values = {x: suspect.get(x, 0) + step for x, step in zip(sorted(known), shift)}
        signs = [(value_at(fact.polynomial, values), fact.strict) for fact in facts]
        if all(sign > 0 if strict else sign >= 0 for sign, strict in signs):
            yield values | {x: value_at(pin, values) for x, pin in region.pins.items()}


def concrete(value: Value, values: Values) -> Value:
    if isinstance(value, Unknown):
        bottom = math.prod(value_at(dict(factor), values) for factor in value.bottom.elements())
        return exact(Fraction(value_at(value.top, values)) / (bottom or 1))
    if isinstance(value, Table):
        return Table({key: concrete(item, values) for key, item in value.items()})
    return tuple(concrete(item, values) for item in value) if isinstance(value, tuple) else value


def choices(region: Region, suspect: Values) -> Iterator[dict[str, Value]]:
    for values in islice(points(region, suspect), tuning.TRIED_POINTS):
        yield {name: concrete(value, values) for name, value in region.chosen.items()}


def concrete_flaw(stuck: Stuck, suspect: Values) -> tuple[Instance, dict[str, Value], str] | None:
    """Of the argument that was being checked: the parameters, the choices and the flaw."""
    if not stuck.region.subject:
        return None
    instance, argument, wanted = stuck.region.subject
    if wanted.condition:  # which belongs to the run that is over
        return None
    for values in islice(points(stuck.region, suspect), tuning.TRIED_POINTS):
        chosen = {name: concrete(x, values) for name, x in stuck.region.chosen.items()}
        with suppress(PlacedError, KeyError):  # a plain number may take a turn that had no name
            case = instance.base.at({k: concrete(x, values) for k, x in instance.params.items()})
            if flaw := flaw_at(case, argument, chosen, wanted):
                return case, chosen, flaw
    return None


def in_words(stuck: Stuck, suspect: Values) -> str:
    region, trouble = stuck.region, stuck.trouble
    what = str(trouble)
    if isinstance(trouble, PlacedError):
        what = f"in `{trouble.place.text}`, {trouble.message}" if trouble.place else trouble.message
    is_local = (region.facts or region.pins) and not isinstance(trouble, OutOfReach)
    where = f", where {_conditions(region)}" if is_local else ""
    if not region.subject:
        return what + where
    argument = region.subject[1]
    name = f"the argument `{argument.name}`"
    if argument.name == GUESSED:
        name = f"the guess that `{argument.answers.place.text}` is `{argument.value.place.text}`"
    if found := concrete_flaw(stuck, suspect):
        return f"{name} is broken{where}: {found[2]}, as at {case_in_words(found[1])}"
    return f"{name} could not be checked{where}: {what}"


def case_in_words(chosen: dict[str, Value]) -> str:
    """The names with a space in them are the checker's own."""
    told = [f"{name} = {brief(value)}" for name, value in chosen.items() if " " not in name]
    told += [f"player {chosen['the mover']} to move"] if chosen.get("the mover") else []
    picks = [brief(value) for name, value in chosen.items() if name.startswith("the move's")]
    told += [f"the move {chosen['the move']}({', '.join(picks)})"] if "the move" in chosen else []
    return ", ".join(told)


def _conditions(region: Region) -> str:
    told = [f"{region.atoms[x].name} == {region.written(pin)}" for x, pin in region.pins.items()]
    for fact in region.facts.values():
        left = {m: c for m, c in fact.polynomial.items() if c > 0}
        right = scaled({m: c for m, c in fact.polynomial.items() if c < 0}, -1)
        told.append(
            f"{region.written(left)} {'>' if fact.strict else '>='} {region.written(right)}"
        )
    return ", ".join(told if len(told) <= _MOST_FACTS else ["...", *told[-_MOST_FACTS:]])


def held_in_words(names: Sequence[str], held: Sequence[tuple[Value, ...]]) -> str:
    if not held:
        return "no case could be settled"
    first, last = (", ".join(f"{n} = {brief(x)}" for n, x in zip(names, held[i])) for i in (0, -1))
    return f"it holds in the {len(held):,} cases that were tried, from {first} to {last}"
