"""What a strategy puzzle means, by the reference evaluator; and replay, which gives upper bounds.

A *cell* is a set of states that the player thinks possible, given all that has been seen and that
play has not stopped. Under a fixed plan the player's *knowledge* is all the cells at once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache

from verifier.kernel.evidence import Evidence, index, read_move, read_value, require
from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.values import Move, Number, Value, exact

Cell = frozenset[int]  # states, by their numbers in a Play
Cells = dict[Value, Cell]  # by what the player sees
Knowledge = frozenset[Cell]
LOST, STOPPED, PLAYING = "lost", "stopped", "playing"


class Play:
    def __init__(self, instance: Instance) -> None:
        self.instance, self.rules = instance, instance.puzzle.rules
        self.adaptive = instance.holds("adaptive", (), default=True)
        self.blind = "see" not in self.rules and not any(
            "observe" in rule.keys for rule in instance.puzzle.moves.values()
        )
        self.states: list[State] = []
        self.status: list[str] = []
        self.sight: list[Value] = []
        self._numbers: dict[State, int] = {}
        self.edges, self.ending = cache(self._edges), cache(self._ending)
        self.start = cache(self._start)

    def number(self, state: State) -> int:
        if state not in self._numbers:
            holds = self.instance.holds
            status = LOST if holds("fail", state) else STOPPED if holds("stop", state) else PLAYING
            self.sight.append(
                self.instance.rule("see", state, default=0) if status is PLAYING else 0
            )
            self.status.append(status)
            self.states.append(state)
            self._numbers[state] = len(self.states) - 1
        return self._numbers[state]

    def is_start(self, state: State) -> bool:
        inside = all(value in domain for value, domain in zip(state, self.instance.start_domains))
        return inside and self.instance.holds("given", state, default=True)

    def _edges(self, number: int, move: Move) -> list[tuple[Value, int]] | None:
        """What is observed and the next state, for each draw; None if the move is illegal."""
        state = self.states[number]
        if not self.instance.is_legal(state, move):
            return None
        return [(o.observed, self.number(o.state)) for o in self.instance.outcomes(state, move)]

    def _ending(self, number: int) -> Value:
        """Play may end on states that all have the same ending, unless that is None."""
        state = self.states[number]
        reached = self.instance.holds("goal", state, default="know" in self.rules)
        return self.instance.rule("know", state, default=0) if reached else None

    def may_end(self, cell: Cell) -> bool:
        endings = set(map(self.ending, cell))
        return len(endings) <= 1 and None not in endings

    def cost(self, move: Move) -> Number:
        rule = self.instance.puzzle.moves[move.name]
        scope = self.instance.scope() | dict(zip(rule.picks, move.picks))
        cost: Number = self.instance.amount(rule, "cost", scope)
        return cost

    def split(self, edges: Iterable[tuple[Value, int]]) -> Cells | None:
        """None, here and below, means that the player may have lost."""
        cells: dict[Value, set[int]] = {}
        for observed, number in dict.fromkeys(edges):
            if self.status[number] is LOST:
                return None
            if self.status[number] is PLAYING:
                cells.setdefault((observed, self.sight[number]), set()).add(number)
        return {seen: frozenset(cell) for seen, cell in cells.items()}

    def _start(self) -> Cells | None:
        return self.split([(0, self.number(state)) for state in self.instance.starts()])

    def advance(self, cell: Cell, move: Move) -> Cells | None:
        edges = [self.edges(number, move) for number in cell]
        return None if None in edges else self.split(e for some in edges for e in some or ())

    def candidates(self, cells: Iterable[Cell]) -> list[Move]:
        """The moves that are legal in one of these states, which include all that are in each."""
        return self.instance.moves(self.states[min(map(min, cells))])

    def knowledge(self, cells: Iterable[Cell]) -> Knowledge:
        """Observations serve only `know`, so without it one cell will do."""
        merged = cells if "know" in self.rules else [frozenset().union(*cells)]
        return frozenset(filter(None, merged))

    def follow(self, knowledge: Knowledge, move: Move) -> Knowledge | None:
        results = [self.advance(cell, move) for cell in knowledge]
        if None in results:
            return None
        return self.knowledge([cell for cells in results for cell in (cells or {}).values()])

    def works(self, plan: Sequence[Move], start: Cells | None) -> bool:
        knowledge = None if start is None else self.knowledge(start.values())
        for move in plan:
            knowledge = knowledge and self.follow(knowledge, move)
        return knowledge is not None and all(map(self.may_end, knowledge))

    def worst_case(self, nodes: Evidence, roots: dict[Cell, Evidence], priced: bool) -> Number:
        """The most that a strategy can cost. A node is null, to end play, or a move with the
        node for each thing seen. That is always an earlier node, so play cannot go on for ever."""
        worst: Number = 0
        waiting: dict[int, dict[Cell, Number]] = {}
        for cell, root in roots.items():
            waiting.setdefault(index(root, len(nodes)), {})[cell] = 0
        for number in filter(waiting.__contains__, reversed(range(len(nodes)))):
            for here, spent in waiting.pop(number).items():
                if nodes[number] is None:
                    require(self.may_end(here), "the strategy ends play too early")
                    continue
                move, branches = read_move(self.instance, nodes[number][0]), nodes[number][1]
                cells = self.advance(here, move)
                require(cells is not None, f"the strategy's move {move} is illegal, or can lose")
                total = spent + (self.cost(move) if priced else 1)
                worst = max(worst, total)
                following = {read_value(seen): index(node, number) for seen, node in branches}
                for seen, later in (cells or {}).items():
                    reached = waiting.setdefault(following[seen], {})
                    reached[later] = max(total, reached.get(later, 0))
        return exact(worst)

    def finish_chances(self, plan: Sequence[Move]) -> tuple[Number, ...]:
        counts = Counter(map(self.number, self.instance.starts()))
        chance = {number: Fraction(count, counts.total()) for number, count in counts.items()}
        history = [chance]
        for move in plan:
            chance = {}
            for number, p in history[-1].items():
                edges = self.edges(number, move) if self.status[number] is PLAYING else []
                if edges is None:
                    place = self.instance.puzzle.moves[move.name].place
                    situation = self.instance.situation(self.states[number], move)
                    raise PuzzleError(
                        "the plan makes this move where it is illegal", place, situation
                    )
                for _, after in edges:
                    chance[after] = chance.get(after, Fraction()) + p / len(edges)
            history.append(chance)
        return tuple(exact(sum(h[s] for s in h if self.status[s] is STOPPED)) for h in history)
