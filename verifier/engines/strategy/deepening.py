"""AND-OR search over sets of states: can this set be finished within this budget?

Each failure teaches a lower bound, which also holds for supersets and symmetric images. A set that
is met again, through moves that cost nothing, with the budget that it is being tried with, is
assumed to fail. If it then succeeds, whatever was learnt since that assumption is forgotten.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Generator, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from verifier.engines import tuning
from verifier.engines.strategy.subsets import SubsetIndex
from verifier.engines.strategy.symmetry import SymmetryGroup
from verifier.kernel.proofs.strategy import Grouping, HardSets, PricedSet, SetImage
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.steps import SetStep, image
from verifier.language.values import INF, Number, exact

Request = tuple[int, Number, Sequence[SetStep]]  # a set, a budget, and the steps worth trying on it
Activation = Generator[Request, Number, Number]  # a result above the budget is a lower bound
_GOLDEN = 0x9E3779B9  # its multiples spread evenly
T = TypeVar("T")


class _Lesson(NamedTuple):
    """Why a set costs at least `bound`: it is like another, or every move leads to one of these."""

    bound: Number
    like: int | None = None
    word: tuple[int, ...] = ()  # the symmetry from that set; none if it is a subset
    replies: tuple[int, ...] = ()


class Deepening:
    """With `free`, moves cost nothing, so a budget of 0 asks whether anything works at all."""

    def __init__(
        self, space: SetSpace, symmetries: SymmetryGroup | None = None, free: bool = False
    ) -> None:
        self.space, self.symmetries, self.free = space, symmetries, free
        self._tick = exact(
            Fraction(1, math.lcm(*{Fraction(s.cost).denominator for s in space.steps}))
        )
        self._won: dict[int, Number] = {}
        self._how: dict[int, tuple[SetStep, list[int]]] = {}
        self._lessons: dict[int, _Lesson] = {}
        self._trail: list[tuple[int, _Lesson | None]] = []
        # For each set and budget being tried, where on the trail it was first assumed to fail.
        self._open: dict[tuple[int, Number], float] = {}
        self._hard = SubsetIndex(space.size)
        self._by_bound: dict[Number, int] = {}
        self._work = 0
        shifts = sum(
            len(branch) for step in space.steps[: tuning.SAMPLED_STEPS] for branch in step.branches
        )
        self._width = 1 + shifts // tuning.SAMPLED_STEPS  # the shifts of a step, roughly

    def solve(self, mask: int, budget: Number) -> Generator[int, None, Number]:
        """The cost of a strategy within the budget, or else a lower bound. Yields its work."""
        if (result := self._known(mask, budget)) is not None:
            return result
        stack = [self._frame(mask, budget, self.space.steps)]
        while True:
            try:
                request = next(stack[-1]) if result is None else stack[-1].send(result)
            except StopIteration as finished:
                stack.pop()
                result = finished.value
                if not stack:
                    self._trail.clear()
                    return finished.value  # type: ignore[no-any-return]
            else:
                if (result := self._known(*request[:2])) is None:
                    stack.append(self._frame(*request))
            if self._work > tuning.SEARCH_LAP:
                work, self._work = self._work, 0
                yield work

    def _floor(self, mask: int) -> Number:
        floor = self.space.floor(mask)
        return floor if not self.free or floor == INF else 0

    def _known(self, mask: int, budget: Number) -> Number | None:
        if lesson := self._lessons.get(mask):
            if lesson.bound > budget:
                return lesson.bound
        elif (floor := self._floor(mask)) > budget:
            return floor
        elif self.space.may_end(mask):
            return 0
        if self._won.get(mask, INF) <= budget:
            return self._won[mask]
        if (mask, budget) in self._open:
            self._open[mask, budget] = min(self._open[mask, budget], len(self._trail))
            return budget + self._tick
        return None

    def _learn(self, mask: int, lesson: _Lesson) -> Number:
        earlier = self._lessons.get(mask)
        if earlier is None or earlier.bound < lesson.bound:
            self._trail.append((mask, earlier))
            self._lessons[mask] = lesson
        return lesson.bound

    def _frame(self, mask: int, budget: Number, steps: Sequence[SetStep]) -> Activation:
        if self.symmetries:
            self._work += self.symmetries.cost(mask)
            canonical, word = self.symmetries.canonical(mask)
            if canonical != mask:
                result = yield canonical, budget, self.space.steps
                if result > budget:
                    if self._floor(canonical) > budget:  # counting may see more in that image
                        self._learn(canonical, _Lesson(result))
                    return self._learn(mask, _Lesson(result, canonical, word))
                self._won[mask] = result
                return result
        if (inner := self._hard_subset(mask, budget)) is not None:
            return self._learn(mask, _Lesson(self._lessons[inner].bound, inner))
        self._open[mask, budget] = INF
        result = yield from self._expand(mask, budget, steps)
        assumed = self._open.pop((mask, budget))
        if result > budget:
            self._by_bound[result] = self._by_bound.get(result, 0) | self._hard.add(mask)
        while result <= budget and len(self._trail) > assumed:
            doubtful, earlier = self._trail.pop()
            del self._lessons[doubtful]
            self._lessons |= {doubtful: earlier} if earlier else {}
        return result

    def _hard_subset(self, mask: int, budget: Number) -> int | None:
        self._work += self._hard.cost
        among = sum(bits for bound, bits in self._by_bound.items() if bound > budget)
        if (number := self._hard.inside(mask, among)) is None:
            return None
        lesson = self._lessons.get(self._hard.sets[number])  # it may have been forgotten
        return self._hard.sets[number] if lesson and lesson.bound > budget else None

    def _expand(self, mask: int, budget: Number, steps: Sequence[SetStep]) -> Activation:
        if len(steps) > tuning.MANY_STEPS:
            self._work += tuning.STEP_COMPARED * len(steps)
            steps = _distinct_on(mask, steps)
        openings = min(steps, self.space.openings(mask), key=len)
        shifts = len(openings) * (tuning.STEP_TRIED + self._width)
        self._work += tuning.SET_EXPANDED + shifts // tuning.SHIFTS_PER_UNIT
        least: Number = INF
        replies: set[int] = set()
        options: dict[tuple[Number, ...], SetStep] = {}
        for step in openings:
            cost = 0 if self.free else step.cost
            if mask & step.losing:
                continue
            if cost > budget:
                least = min(least, cost)
                continue
            parts = [part for branch in step.branches if (part := image(mask, branch))]
            parts.sort(key=int.bit_count, reverse=True)
            if parts and cost + (floor := self._floor(parts[0])) > budget:
                least = min(least, cost + floor)
            elif all(map(self.space.may_end, parts)):
                return self._win(mask, cost, step, parts)
            elif not any(part & mask == mask for part in parts):
                options.setdefault((cost, *parts), step)
        for cost, *rest in _scattered(sorted(options, key=_promise)):
            parts, left = [int(part) for part in rest], budget - cost
            worst: Number = 0
            for part in sorted(parts, key=partial(self._is_known_to_fail, left), reverse=True):
                inherited = steps if part & mask == part else self.space.steps
                worst = max(worst, (yield part, left, inherited))
                if worst > left:
                    least = min(least, cost + worst)
                    replies.add(part)
                    break
            else:
                return self._win(mask, cost + worst, options[cost, *rest], parts)
        self._work += tuning.OPTION_REFUTED * len(options)
        return self._learn(mask, _Lesson(least, replies=tuple(replies)))

    def _is_known_to_fail(self, budget: Number, mask: int) -> bool:
        known = self._known(mask, budget)
        return self._hard_subset(mask, budget) is not None if known is None else known > budget

    def _win(self, mask: int, cost: Number, step: SetStep, parts: list[int]) -> Number:
        if cost < self._won.get(mask, INF):
            self._won[mask], self._how[mask] = cost, (step, parts)
        return self._won[mask]

    def step(self, mask: int) -> SetStep:
        """The step to take on a set that has been won."""
        canonical, word = self.symmetries.canonical(mask) if self.symmetries else (mask, ())
        step, parts = self._how[canonical]
        if canonical == mask or not self.symmetries:
            return step
        wanted = {self.symmetries.apply(word, part) for part in parts}
        return next(
            other
            for other in self.space.steps
            if other.cost == step.cost
            and not mask & other.losing
            and {image(mask, branch) for branch in other.branches} - {0} == wanted
        )

    def evidence(self, grouping: Grouping, roots: Iterable[int]) -> HardSets:
        """The hard sets that the lessons about these sets rest on."""
        hard: dict[int, int] = {}
        images: dict[int, SetImage] = {}
        queue: list[int] = []

        def witness(mask: int) -> int:
            """The listed set inside this one that shows it to be hard."""
            word: tuple[int, ...] = ()
            while (lesson := self._lessons[mask]).like is not None:
                mask, word = lesson.like, lesson.word + word
            if mask not in hard:
                hard[mask] = len(queue)
                queue.append(mask)
            moved = self.symmetries.apply(word, mask) if self.symmetries else mask
            rival = images.get(moved)
            better = not rival or self._lessons[queue[rival.original]].bound < lesson.bound
            if moved != mask and better:
                images[moved] = SetImage(hard[mask], word)
            return moved

        for root in roots:
            if root in self._lessons:
                witness(root)
        hints = []
        for mask in queue:
            replies = [reply for reply in self._lessons[mask].replies if reply in self._lessons]
            hints.append({inner for reply in replies if (inner := witness(reply)) != reply})
        number = hard | {mask: len(hard) + i for i, mask in enumerate(images)}
        bounds = (INF if self.free else exact(self._lessons[mask].bound) for mask in queue)
        sets = (
            PricedSet(mask, bound, tuple(sorted(number[inner] for inner in uses)))
            for mask, bound, uses in zip(queue, bounds, hints)
        )
        generators = self.symmetries.generators if images and self.symmetries else []
        return HardSets(
            grouping, tuple(sets), tuple(images.values()), tuple(map(tuple, generators))
        )


def _promise(option: tuple[Number, ...]) -> list[Number]:
    """Moves that leave the smallest sets come first."""
    return [*(int(part).bit_count() for part in option[1:]), 0, option[0]]


def _scattered(options: list[T]) -> list[T]:
    """In order, but every second one from further down. Where neighbours differ by little, as the
    floors of a tower do, one failure then rules out a long run of them."""
    numbers = range(len(options))
    jumps = sorted(numbers, key=lambda n: n * _GOLDEN % 2**32)
    return [options[n] for n in dict.fromkeys(itertools.chain(*zip(numbers, jumps)))]


def _distinct_on(mask: int, steps: Sequence[SetStep]) -> list[SetStep]:
    """One step of each effect on this set. The rest add nothing on its subsets either."""
    found: dict[object, SetStep] = {}
    for step in steps:
        branches = [[(d, s & mask) for d, s in branch if s & mask] for branch in step.branches]
        found.setdefault((step.cost, step.losing & mask, frozenset(map(tuple, branches))), step)
    return list(found.values())
