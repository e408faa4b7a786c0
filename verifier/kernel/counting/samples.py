"""Random states of a question's space, drawn from the domains with no help from the compiler."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from random import Random

from verifier.language.domains import Arrays, Listed, Permutations, Range, Subsets, Tables
from verifier.language.instance import State
from verifier.language.values import Domain, Value, items

_WALK_LIMIT = 10_000  # into a domain that can only be gone through


def any_state(domains: Sequence[Domain], rng: Random) -> State:
    return tuple(_member(domain, rng) for domain in domains)


def state_near(state: State, domains: Sequence[Domain], rng: Random) -> State:
    """Under tight conditions, the states beside a solution are the ones that test them."""
    if not state:
        return state
    changed, place = list(state), rng.randrange(len(state))
    changed[place] = _near(state[place], domains[place], rng)
    return tuple(changed)


def _member(domain: Domain, rng: Random) -> Value:
    match domain:
        case Listed():
            return rng.choice(domain.values)
        case Range():  # numbers of every length, since the small ones often matter most
            return domain.span[
                rng.randrange(domain.size) >> rng.randrange(domain.size.bit_length())
            ]
        case Arrays():
            return any_state([domain.element] * domain.length, rng)
        case Tables():
            return domain.table(_member(domain.rows, rng))
        case Permutations():
            return tuple(rng.sample(domain.pool, domain.length))
        case Subsets():
            length = rng.randint(0, len(domain.pool)) if domain.length is None else domain.length
            return frozenset(rng.sample(domain.pool, length))
    return next(itertools.islice(domain, rng.randrange(min(domain.size, _WALK_LIMIT)), None))


def _near(value: Value, domain: Domain, rng: Random) -> Value:
    match domain:
        case Arrays():
            return state_near(items(value), [domain.element] * domain.length, rng)
        case Tables():
            return domain.table(_near(domain.row(value), domain.rows, rng))
        case Permutations() if domain.length > 1:
            order, (i, j) = list(value), rng.sample(range(domain.length), 2)
            order[i], order[j] = order[j], order[i]
            return tuple(order)
    return _member(domain, rng)
