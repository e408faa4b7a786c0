"""Guesses at interchangeable objects, by trying renamings on a few states with the evaluator."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.kernel.quotient.guard import differs
from verifier.kernel.quotient.moves import dynamics_of, usual_start
from verifier.kernel.sampling import any_state
from verifier.language.domains import Listed, Subsets
from verifier.language.errors import PuzzleError
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.interchange import Interchange, Role, holds_alike, levels

RoleFlag = tuple[int, int]  # a variable, and a flag of its role


class Guesser:
    """A state in `known` is tried on every guess, so that none is made again once it is refuted."""

    def __init__(self, question: Question, effort: Effort) -> None:
        self._question, self._effort, self._rng = question, effort, Random(0)
        self._domains = question.instance.domains
        self._depths = [len(list(levels(domain))) for domain in self._domains]
        self._levels = {
            (variable, depth): level
            for variable, domain in enumerate(self._domains)
            for depth, level in enumerate(levels(domain))
            if 2 < level.unweighted_size <= tuning.MOST_OBJECTS
        }
        self.known: list[State] = []

    @cached_property
    def _price(self) -> int:
        """Of trying one state, which is taken to have as many draws as a start has."""
        dynamics = self._question.instance.derived(dynamics_of)
        draws = 0
        with suppress(PuzzleError):  # another engine will say where
            start = usual_start(dynamics)
            draws = sum(len(dynamics.results(start, move)) for move in dynamics.moves(start))
        return tuning.TRIED_RENAMING + 3 * tuning.UNFOLDED_DRAW * draws

    def best(self, refused: Sequence[Interchange]) -> Interchange | None:
        """The largest group that passes, with the most variables about it. Of two such, the one
        whose representatives tell alike states better."""
        guesses = (guess for chosen in self._choices() for guess in self._guesses(chosen))
        best = max((x for x in guesses if x not in refused), key=self._merit, default=None)
        return best if best and _order(best) >= tuning.LEAST_ORDER else None

    def _merit(self, guess: Interchange) -> tuple[int, int]:
        instance, rng, merged = self._question.instance, Random(0), 0
        for state in (any_state(self._domains, rng) for _ in range(tuning.STATES_PER_GUESS)):
            image = guess.image(instance, state, guess.generators()[0])
            merged += guess.representative(instance, state) == guess.representative(instance, image)
        return _order(guess), merged

    def _choices(self) -> Iterator[tuple[RoleFlag, ...]]:
        """Levels with the same values go together first, since all choices may be too many."""
        alike: dict[frozenset[Value], list[RoleFlag]] = {}
        for level in self._levels:
            alike.setdefault(frozenset(self._values(level)), []).append(level)
        choices = itertools.chain(
            (sum(map(tuple, groups), ()) for groups in _subsets(list(alike.values()))),
            _subsets(list(self._levels)),
        )
        some = itertools.islice(choices, tuning.LEVEL_CHOICES)
        return iter(dict.fromkeys(tuple(sorted(choice)) for choice in some))

    def _values(self, level: RoleFlag) -> list[Value]:
        domain = self._levels[level]
        return list(domain.copies if isinstance(domain, Listed) else domain)

    def _guesses(self, chosen: Sequence[RoleFlag]) -> Iterator[Interchange]:
        shared = [x for x in self._values(chosen[0]) if all(x in self._levels[y] for y in chosen)]
        if len(shared) < 3:
            return
        roles = tuple(
            tuple((variable, flag) in chosen for flag in range(depth))
            for variable, depth in enumerate(self._depths)
        )
        middle = len(shared) // 2
        # Objects that stand out are mostly the first or the last.
        core = shared[middle : middle + 2]
        if self._passes(core, roles, chosen):
            others = [x for x in shared if x not in core]
            alike = {*core, *self._joining(core, others, roles, chosen)}
            yield Interchange(tuple(x for x in shared if x in alike), False, roles)
            if len(alike) == len(shared):
                return
        if self._passes(shared, roles, chosen):
            yield Interchange(tuple(shared), True, roles)

    def _joining(
        self,
        core: list[Value],
        others: list[Value],
        roles: tuple[Role, ...],
        chosen: Sequence[RoleFlag],
    ) -> list[Value]:
        """Those of the others that are like the core, found by halving."""
        if not others or self._passes(core + others, roles, chosen):
            return others
        if len(others) == 1:
            return []
        halves = others[: len(others) // 2], others[len(others) // 2 :]
        return [x for half in halves for x in self._joining(core, half, roles, chosen)]

    def _passes(
        self, objects: list[Value], roles: tuple[Role, ...], chosen: Sequence[RoleFlag]
    ) -> bool:
        """Whether turning these objects round makes no difference in the states that are tried."""
        if not all(holds_alike(self._levels[level], objects) for level in chosen):
            return False
        ring = Interchange(tuple(objects), True, roles)
        fresh = (self._about(objects, roles) for _ in range(tuning.STATES_PER_GUESS))
        for state in itertools.chain(self.known, fresh):
            self._effort.spend(self._price)
            if differs(self._question, ring, state, *ring.generators()):
                return False
        return True

    def _about(self, objects: Sequence[Value], roles: Sequence[Role]) -> State:
        """A random state. A variable that names one object mostly names one of these, and
        often the first or the last, where a line that is no ring shows."""
        state = list(any_state(self._domains, self._rng))
        for variable, (role, domain) in enumerate(zip(roles, self._domains)):
            if role == (True,) and not isinstance(domain, Subsets) and self._rng.random() < 0.7:
                state[variable] = self._rng.choice(
                    [objects[0], objects[-1], *self._rng.choices(objects, k=2)]
                )
        return tuple(state)


def _subsets(things: Sequence[Value]) -> Iterator[tuple[Value, ...]]:
    """The largest first."""
    for size in range(len(things), 0, -1):
        yield from itertools.combinations(things, size)


def _order(interchange: Interchange) -> int:
    count = len(interchange.objects)
    return count if interchange.ring else math.factorial(count)
