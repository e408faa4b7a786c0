"""AND-OR search over sets of states: can this set be finished within this budget?

Each failure teaches a lower bound, which also holds for supersets and symmetric images. A set that
is met again, through moves that cost nothing, with the budget that it is being tried with, is
assumed to be hopeless. If it then succeeds, whatever was learnt since that assumption is forgotten.
If it fails, no such lesson may claim more than it does.
"""

from __future__ import annotations

import itertools
from collections.abc import Generator, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeVar

from verifier.bits import union
from verifier.engines import tuning
from verifier.engines.strategy.spaces import Chosen
from verifier.engines.strategy.subsets import SubsetIndex
from verifier.engines.strategy.symmetry import Symmetries
from verifier.kernel.proofs.strategy import HardSets, PricedSet, SetImage, Word
from verifier.kernel.strategy.spaces import Option, Part
from verifier.language.values import INF, Number, exact

Request = tuple[int, Number]  # a set, and a budget
Activation = Generator[Request, Number, Number]  # a result above the budget is a lower bound
_GOLDEN = 0x9E3779B9  # its multiples spread evenly
T = TypeVar("T")


class _Lesson(NamedTuple):
    """Why a set costs at least `bound`: it is like another, or every move leads to one of these."""

    bound: Number
    like: int | None = None
    word: Word = ()  # the symmetry from that set; none if it is a subset
    replies: tuple[int, ...] = ()


class Deepening:
    """With `free`, moves cost nothing, so a budget of 0 asks whether anything works at all.

    `levels` has what single states would cost a player who saw them, the dearest first. A set is
    at least as dear as any of its states."""

    def __init__(
        self,
        chosen: Chosen,
        levels: Sequence[tuple[Number, int]] = (),
        symmetries: Symmetries | None = None,
        free: bool = False,
    ) -> None:
        self._levels = [level for level in levels if level[0] == INF or not free]
        self._above = cache(lambda budget: union(x for rank, x in self._levels if rank > budget))
        self.chosen, self.space, self.symmetries, self.free = chosen, chosen.space, symmetries, free
        self._options = symmetries.options if symmetries else self.space.options
        self._tick = exact(Fraction(1, chosen.listing.table.unit))
        self._won: dict[int, Number] = {}
        self._how: dict[int, Option] = {}  # for each set that is won but by symmetry
        self._lessons: dict[int, _Lesson] = {}
        self._trail: list[tuple[int, _Lesson | None]] = []
        self._open: set[Request] = set()  # being tried
        self._assumed: dict[Request, int] = {}  # where on the trail lessons begin to rest on each
        self._hard = SubsetIndex(self.space.size)
        self._by_bound: dict[Number, int] = {}
        self._work = 0
        self.wasted = 0  # the effort spent on sets that turned out too hard

    def under(self, symmetries: Symmetries) -> Deepening:
        """A new search that keeps the wins of this one, which may be left unfinished."""
        search = Deepening(self.chosen, self._levels, symmetries, self.free)
        search._won, search._how = self._won, self._how
        return search

    def solve(self, mask: int, budget: Number) -> Generator[int, None, Number]:
        """The cost of a strategy within the budget, or else a lower bound. Yields its work."""
        if (result := self._known(mask, budget)) is not None:
            return result
        return (yield from self._run(self._frame(mask, budget)))

    def _run(self, first: Activation) -> Generator[int, None, Number]:
        stack, result = [first], None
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
                if (result := self._known(*request)) is None:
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
        if self._levels and mask & self._above(budget):
            return self._dearest(mask)[0]
        if self._won.get(mask, INF) <= budget:
            return self._won[mask]
        if (request := (mask, budget)) in self._open:
            here = len(self._trail)
            self._assumed[request] = min(self._assumed.get(request, here), here)
            return INF
        return None

    def _dearest(self, mask: int) -> tuple[Number, int]:
        """The highest rank in the set, and the set of one state that has it."""
        rank, states = next(((rank, mask & x) for rank, x in self._levels if mask & x), (0, 0))
        return rank, states & -states

    def _lesson(self, mask: int) -> _Lesson | None:
        """The ranks teach lessons too, which are worked out only for the evidence."""
        lesson, (rank, state) = self._lessons.get(mask), self._dearest(mask)
        if rank <= (lesson.bound if lesson else self._floor(mask)):
            return lesson
        if state != mask:
            return _Lesson(rank, state)
        options = itertools.chain.from_iterable(self._options(mask, rank).batches)
        worst = (max(parts, key=lambda x: x[0] + self._dearest(x[1])[0]) for _, parts in options)
        return _Lesson(rank, replies=tuple({part for _, part in worst}))

    def _learn(self, mask: int, lesson: _Lesson) -> Number:
        earlier = self._lessons.get(mask)
        if earlier is None or earlier.bound < lesson.bound:
            self._trail.append((mask, earlier))
            self._lessons[mask] = lesson
        return lesson.bound

    def _frame(self, mask: int, budget: Number) -> Activation:
        if self.symmetries:
            self._work += self.symmetries.cost(mask)
            canonical, word = self.symmetries.canonical(mask)
            if canonical != mask:
                result = yield canonical, budget
                if result > budget:
                    if (floor := self._floor(canonical)) > budget:  # it may see more in that image
                        self._learn(canonical, _Lesson(floor))
                    return self._learn(mask, _Lesson(result, canonical, word))
                # Its own moves can wait until they are wanted, unless they might then go round.
                if self.space.cheapest and not self.free:
                    self._won[mask] = result
                    self._how.pop(mask, None)
                    return result
        if (inner := self._hard_subset(mask, budget)) is not None:
            return self._learn(mask, _Lesson(self._lessons[inner].bound, inner))
        self._open.add((mask, budget))
        result = yield from self._expand(mask, budget)
        self._open.remove((mask, budget))
        since = self._assumed.pop((mask, budget), len(self._trail))
        if result <= budget:
            self._forget(since)
        else:
            self._by_bound[result] = self._by_bound.get(result, 0) | self._hard.add(mask)
            self._confirm(since, result)
        return result

    def _forget(self, since: int) -> None:
        while len(self._trail) > since:
            doubtful, earlier = self._trail.pop()
            del self._lessons[doubtful]
            self._lessons |= {doubtful: earlier} if earlier else {}

    def _confirm(self, since: int, most: Number) -> None:
        """The set has failed, but perhaps on other assumptions, on which these lessons now rest."""
        if since >= len(self._trail):
            return
        self._assumed = {each: min(place, since) for each, place in self._assumed.items()}
        for mask, _ in self._trail[since:] if most < INF else ():
            if (lesson := self._lessons[mask]).bound > most:
                self._lessons[mask] = lesson._replace(bound=most)

    def _hard_subset(self, mask: int, budget: Number) -> int | None:
        self._work += self._hard.cost
        among = sum(bits for bound, bits in self._by_bound.items() if bound > budget)
        if (number := self._hard.inside(mask, among)) is None:
            return None
        lesson = self._lessons.get(self._hard.sets[number])  # it may have been forgotten
        return self._hard.sets[number] if lesson and lesson.bound > budget else None

    def _expand(self, mask: int, budget: Number) -> Activation:
        batches, least = self._options(mask, INF if self.free else budget + self._tick)
        price, may_end = self.chosen.price(mask, bool(self.symmetries)), self.space.may_end
        self._work += price
        replies: set[int] = set()
        for batch in batches:
            self._work += tuning.OPTION_TRIED * len(batch)
            price += tuning.OPTION_TRIED * len(batch)
            hopeful = []
            for option in batch:
                if may_end(option[1][0][1]):  # a quick win is worth looking for
                    parts = self._charged(option)
                    cost = max(cost for cost, _ in parts)
                    if cost <= budget and all(may_end(part) for _, part in parts):
                        return self._win(mask, cost, option)
                if not any(part & mask == mask for _, part in option[1]):
                    hopeful.append(option)
            for option in _scattered(hopeful):
                worst: Number = 0
                for cost, part in self._hardest_first(self._charged(option), budget):
                    worst = max(worst, cost + (yield part, budget - cost))
                    if worst > budget:
                        least = min(least, worst)
                        replies.add(part)
                        break
                else:
                    return self._win(mask, worst, option)
        self.wasted += price
        return self._learn(mask, _Lesson(least, replies=tuple(replies)))

    def _charged(self, option: Option) -> Sequence[Part]:
        return [(0, part) for _, part in option[1]] if self.free else option[1]

    def _hardest_first(self, parts: Sequence[Part], budget: Number) -> Sequence[Part]:
        """One that is known to fail is enough."""
        for cost, part in parts if len(parts) > 1 else ():
            known = self._known(part, budget - cost)
            if known is None and self._hard_subset(part, budget - cost) is not None:
                return [(cost, part), *parts]
            if known is not None and cost + known > budget:
                return [(cost, part)]
        return parts

    def _win(self, mask: int, cost: Number, option: Option) -> Number:
        if cost < self._won.get(mask, INF) or mask not in self._how:
            self._won[mask], self._how[mask] = cost, option
        return self._won[mask]

    def option(self, mask: int) -> Option:
        """What to do on a set that has been won."""
        if mask not in self._how:
            for _ in self._run(self._expand(mask, self._won[mask])):
                pass
        return self._how[mask]

    def step(self, mask: int) -> int:
        return self.option(mask)[0]

    def evidence(self, roots: Iterable[int]) -> HardSets:
        """The hard sets that the lessons about these sets rest on."""
        hard: dict[int, int] = {}
        images: dict[int, SetImage] = {}
        queue: list[int] = []
        lesson_of = cache(self._lesson)

        def bound_of(mask: int) -> Number:
            return lesson.bound if (lesson := lesson_of(mask)) else self._floor(mask)

        def witness(mask: int) -> int:
            """The listed set inside this one that shows it to be hard."""
            word: Word = ()
            while (lesson := lesson_of(mask)) and lesson.like is not None:
                mask, word = lesson.like, lesson.word + word
            if mask not in hard:
                hard[mask] = len(queue)
                queue.append(mask)
            moved = self.symmetries.apply(word, mask) if self.symmetries and word else mask
            rival = images.get(moved)
            if moved != mask and (not rival or bound_of(queue[rival.original]) < bound_of(mask)):
                images[moved] = SetImage(hard[mask], word)
            return moved

        for root in filter(lesson_of, roots):
            witness(root)
        hints = []
        for mask in queue:
            replies = filter(lesson_of, lesson.replies if (lesson := lesson_of(mask)) else ())
            hints.append({inner for reply in replies if (inner := witness(reply)) != reply})
        number = hard | {mask: len(hard) + i for i, mask in enumerate(images)}
        bounds = (INF if self.free else exact(bound_of(mask)) for mask in queue)
        sets = (
            PricedSet(mask, bound, tuple(sorted(number[inner] for inner in uses)))
            for mask, bound, uses in zip(queue, bounds, hints)
        )
        on_arrays, group = self.chosen.on_arrays, self.symmetries
        renamings = (
            (group.generators, group.products) if group and (images or on_arrays) else ((), ())
        )
        return HardSets(
            self.chosen.grouping, tuple(sets), tuple(images.values()), *renamings, on_arrays
        )


def _scattered(options: list[T]) -> list[T]:
    """In order, but every second one from further down. Where neighbours differ by little, as the
    floors of a tower do, one failure then rules out a long run of them."""
    if len(options) < 3:
        return options
    numbers = range(len(options))
    jumps = sorted(numbers, key=lambda n: n * _GOLDEN % 2**32)
    return [options[n] for n in dict.fromkeys(itertools.chain(*zip(numbers, jumps)))]
