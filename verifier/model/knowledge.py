"""What a strategy puzzle means, by the reference evaluator.

An *information set* holds the states that the player thinks possible, given all that has been seen
and that play has not stopped. Under a fixed plan the player's *knowledge* is all such sets.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, repeat
from types import MappingProxyType

from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule
from verifier.language.values import Move, Number, Value, exact, show
from verifier.model.frozen import Frozen

InfoSet = frozenset[int]  # states, by their numbers in a Play
Sightings = Mapping[Value, InfoSet]  # for each thing that the player may see, what is then possible
Knowledge = frozenset[InfoSet]
Arrival = tuple[Value, int]  # what is observed, and the state that is reached
LOST, STOPPED, PLAYING = "lost", "stopped", "playing"


def cost_varies(rule: MoveRule) -> bool:
    """Whether a move's cost may depend on more than its picks."""
    cost = rule.keys.get("cost")
    return bool(cost and (cost.reads or not cost.free.isdisjoint(rule.draws)))


class Play(Frozen):
    """States are numbered as they are met. A number never changes its meaning."""

    def __init__(self, instance: Instance) -> None:
        self.instance, self.rules = instance, MappingProxyType(instance.puzzle.rules)
        self.adaptive = instance.holds("adaptive", (), default=True)
        self.blind = "see" not in self.rules and not any(
            "observe" in rule.keys for rule in instance.puzzle.moves.values()
        )
        self.has_an_adversary = any(  # who chooses more than the start
            rule.draws or "provided" in rule.keys for rule in instance.puzzle.moves.values()
        )
        self._numbers: dict[State, int] = {}
        self._states: list[State] = []
        self._statuses: list[str] = []
        self._sights: list[Value] = []
        self.arrivals, self.ending = cache(self._arrivals), cache(self._ending)
        self.start, self._costs = cache(self._start), cache(self._costs_by_draw)

    # Single states

    def number(self, state: State) -> int:
        number = self._numbers.get(state)
        if number is None:
            holds = self.instance.holds
            status = LOST if holds("fail", state) else STOPPED if holds("stop", state) else PLAYING
            sight = self.instance.rule("see", state, default=0) if status is PLAYING else 0
            number = self._numbers[state] = len(self._states)
            self._states.append(state)
            self._statuses.append(status)
            self._sights.append(sight)
        return number

    def number_if_met(self, state: State) -> int:
        """Or else -1, which is no state's number."""
        return self._numbers.get(state, -1)

    def state(self, number: int) -> State:
        return self._states[number]

    def status(self, number: int) -> str:
        return self._statuses[number]

    def sight(self, number: int) -> Value:
        return self._sights[number]

    def _arrivals(self, number: int, move: Move) -> tuple[Arrival, ...] | None:
        """One for each draw; None if the move is illegal."""
        state = self._states[number]
        if not self.instance.is_legal(state, move):
            return None
        outcomes = self.instance.outcomes(state, move)
        return tuple([(outcome.observed, self.number(outcome.state)) for outcome in outcomes])

    def _ending(self, number: int) -> Value:
        """Play may end on states that all have the same ending, unless that is None."""
        state = self._states[number]
        reached = self.instance.holds("goal", state, default="know" in self.rules)
        return self.instance.rule("know", state, default=0) if reached else None

    def fixed_cost(self, move: Move) -> Number | None:
        """None if it may vary."""
        rule = self.instance.puzzle.moves[move.name]
        if cost_varies(rule):
            return None
        scope = self.instance.scope() | dict(zip(rule.picks, move.picks))
        cost: Number = self.instance.amount(rule, "cost", scope)
        return cost

    def _costs_by_draw(self, number: int, move: Move) -> tuple[Number, ...]:
        return tuple(outcome.cost for outcome in self.instance.outcomes(self._states[number], move))

    # Sets of states. A result of None means that the player may have lost.

    def may_end(self, possible: InfoSet) -> bool:
        endings = set(map(self.ending, possible))
        return len(endings) <= 1 and None not in endings

    def _sorted_by_sight(self, arrivals: Iterable[Arrival]) -> Sightings | None:
        by_sight: dict[Value, set[int]] = {}
        for observed, number in dict.fromkeys(arrivals):
            if self._statuses[number] is LOST:
                return None
            if self._statuses[number] is PLAYING:
                by_sight.setdefault((observed, self._sights[number]), set()).add(number)
        return MappingProxyType({seen: frozenset(states) for seen, states in by_sight.items()})

    def start_among(self, starts: Iterable[State]) -> Sightings | None:
        return self._sorted_by_sight([(0, self.number(state)) for state in starts])

    def _start(self) -> Sightings | None:
        return self.start_among(self.instance.starts())

    def advance(self, possible: InfoSet, move: Move) -> Sightings | None:
        by_state = [self.arrivals(number, move) for number in possible]
        if None in by_state:
            return None
        return self._sorted_by_sight(arrival for some in by_state for arrival in some or ())

    def charges(self, possible: InfoSet, move: Move) -> dict[Value, Number]:
        """What a legal move costs, for each thing that may be seen. Where play may also come to a
        halt, STOPPED has the most that it costs then."""
        fixed, charges = self.fixed_cost(move), dict[Value, Number]()
        for number in sorted(possible):
            costs = self._costs(number, move) if fixed is None else repeat(fixed)
            for (observed, after), cost in zip(self.arrivals(number, move) or (), costs):
                if self._statuses[after] is not PLAYING:
                    charges[STOPPED] = max(cost, charges.get(STOPPED, 0))
                elif (other := charges.setdefault((observed, self._sights[after]), cost)) != cost:
                    raise PuzzleError(
                        f"this cost may be {show(other)} or {show(cost)}, and the player sees no "
                        "difference; add what decides it to `observe`",
                        self.instance.puzzle.moves[move.name].keys["cost"].place,
                        self.instance.situation(self._states[number], move),
                    )
        return charges

    def candidates(self, sets: Iterable[InfoSet]) -> list[Move]:
        """The moves that are legal in one of these states, which include all that are in each."""
        return self.instance.moves(self._states[min(map(min, sets))])

    # Fixed plans

    def knowledge(self, sets: Iterable[InfoSet]) -> Knowledge:
        """Observations serve only `know`, so without it one set will do."""
        merged = sets if "know" in self.rules else [frozenset().union(*sets)]
        return frozenset(filter(None, merged))

    def follow(self, knowledge: Knowledge, move: Move) -> Knowledge | None:
        later: list[InfoSet] = []
        for possible in knowledge:
            sightings = self.advance(possible, move)
            if sightings is None:
                return None
            later += sightings.values()
        return self.knowledge(later)

    def works(self, plan: Sequence[Move], start: Sightings | None) -> bool:
        knowledge = None if start is None else self.knowledge(start.values())
        for move in plan:
            if knowledge:
                knowledge = self.follow(knowledge, move)
        return knowledge is not None and all(map(self.may_end, knowledge))

    def spending(self, plan: Sequence[Move]) -> list[Number]:
        """The most that a plan which works can have cost, at the start and after each move."""
        fixed = [cost for cost in map(self.fixed_cost, plan) if cost is not None]
        if len(fixed) == len(plan):
            return list(map(exact, accumulate(fixed, initial=0)))
        totals: list[Number] = [0]
        spent: dict[InfoSet, Number] = dict.fromkeys((self.start() or {}).values(), 0)
        for move in plan:
            earlier, spent, most = spent, {}, totals[-1]
            for possible, total in earlier.items():
                charges = self.charges(possible, move)
                most = max(most, total + max(charges.values()))
                for seen, later in (self.advance(possible, move) or {}).items():
                    spent[later] = max(spent.get(later, 0), total + charges[seen])
            totals.append(exact(most))
        return totals

    def finish_chances(self, plan: Sequence[Move]) -> tuple[Number, ...]:
        """The chance that play first stops after 0, 1, ... moves, if the adversary is chance."""
        counts = Counter({self.number(s): w for s, w in self.instance.start_weights().items()})
        starts = counts.total()
        chances = {number: Fraction(count, starts) for number, count in counts.items()}
        finishes = [self._chance_of_stop(chances)]
        draws = cache(lambda number, move: list(self._by_chance(number, move)))
        for move in plan:
            earlier, chances = chances, defaultdict(Fraction)
            for number, chance in earlier.items():
                if self._statuses[number] is PLAYING:
                    for share, after in draws(number, move):
                        chances[after] += chance * share
            finishes.append(self._chance_of_stop(chances))
        return tuple(finishes)

    def _chance_of_stop(self, chances: Mapping[int, Fraction]) -> Number:
        return exact(sum(p for number, p in chances.items() if self._statuses[number] is STOPPED))

    def _by_chance(self, number: int, move: Move) -> Iterator[tuple[int | Fraction, int]]:
        instance, state = self.instance, self._states[number]
        if not instance.is_legal(state, move):
            place = instance.puzzle.moves[move.name].place
            message = "the plan makes this move where it is illegal"
            raise PuzzleError(message, place, instance.situation(state, move))
        for chance, outcome in instance.chances(state, move):
            yield chance, self.number(outcome.state)
