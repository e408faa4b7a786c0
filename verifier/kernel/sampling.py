"""Seeded samples, on which a compiled form is held against the reference evaluator.

`guard.py` does so for the terms, and each checker for what it lowers them to. That proves nothing
about the other states. But a fault in the compiler is seldom confined to a few, and where it shows,
the check gives no verdict. Samples are drawn from the domains, with no help from the compiler.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from verifier.kernel.evidence import Rejected
from verifier.language.domains import Arrays, Listed, Permutations, Range, Subsets, Tables
from verifier.language.errors import OverLimit, PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.setting import Scope
from verifier.language.tree import Node
from verifier.language.values import Domain, Move, Value, items

MOST_STATES, _FEWEST_STATES = 36, 6


def disagreement(form: str, instance: Instance, state: State, move: Move | None = None) -> Rejected:
    where = instance.situation(state, move)
    return Rejected(f"the compiled {form} and the evaluator differ {where}")


def sample_size(budget: int, cost_of_each: int) -> int:
    """The larger the compiled form, the fewer the states."""
    return max(_FEWEST_STATES, min(MOST_STATES, budget // (cost_of_each + 1)))


def any_state(domains: Sequence[Domain], rng: Random) -> State:
    return tuple(any_value(domain, rng) for domain in domains)


def state_near(state: State, domains: Sequence[Domain], rng: Random) -> State:
    """Under tight conditions, the states beside a solution are the ones that test them."""
    if not state:
        return state
    changed, place = list(state), rng.randrange(len(state))
    changed[place] = _near(state[place], domains[place], rng)
    return tuple(changed)


def any_choices(instance: Instance, domains: dict[str, Node], scope: Scope, rng: Random) -> State:
    """A move's picks or draws, which it binds. Where a domain is empty or fails, any will do."""
    for name, node in domains.items():
        value = 0
        with suppress(PuzzleError, OverLimit):
            domain = instance.domain(node, scope)
            value = any_value(domain, rng) if domain else 0
        scope[name] = value
    return tuple(scope[name] for name in domains)


def any_value(domain: Domain, rng: Random) -> Value:
    """Of a domain that is not empty. Small numbers and sets, and light values of a weighted domain,
    come far more often than chance would give them, since faults tend to lie there."""
    match domain:
        case Listed():
            return rng.choice(domain.values)
        case Range():
            place = rng.randrange(domain.size) >> rng.randrange(domain.size.bit_length())
            return domain.span[place]
        case Arrays():
            return any_state([domain.element] * domain.length, rng)
        case Tables():
            return domain.table(any_value(domain.rows, rng))
        case Permutations():
            return tuple(rng.sample(domain.pool, domain.length))
        case Subsets():
            length = rng.randint(0, len(domain.pool)) if domain.length is None else domain.length
            return frozenset(rng.sample(domain.pool, length))
    return rng.choice(domain.listed)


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
    return any_value(domain, rng)
