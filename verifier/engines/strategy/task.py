"""What a question asks of an engine, and how a way of playing is written down as evidence."""

from __future__ import annotations

from collections.abc import Callable, Collection

from verifier.kernel.evidence import Evidence, write_value
from verifier.kernel.strategy import Viable, openings, shortest_plans
from verifier.kernel.strategy.arena import ADAPTIVE, BLIND, PAIRS
from verifier.kernel.strategy.play import Cell, Cells, Play
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Number, Value, order

Policy = Callable[[Collection[Cell]], Move]  # the move to make where play may not yet end


class Task:
    """Bounds on the fewest moves, or the least cost, that are tight enough for a question."""

    def __init__(self, question: Question) -> None:
        self.name, self.instance = question.name, question.instance
        self.play = play = question.instance.derived(Play)
        self.priced = question.name == "least_cost"
        self.fixed = question.name == "shortest_plans" or not play.adaptive
        self.view = ADAPTIVE
        if self.fixed and not play.blind:
            self.view = PAIRS if "know" in play.rules else BLIND
        self.optimum = question.name != "solvable"
        self.has_bounds = question.name in ("fewest_moves", "least_cost")  # to show on the way
        self.within: Number = question.arguments.get("within", INF)

    @property
    def start(self) -> Cells:
        return self.play.start() or {}

    def settled(self, low: Number, high: Number) -> bool:
        if self.optimum or low == INF:
            return low == high
        return low > self.within or (high <= self.within and high < INF)

    def at_once(self) -> Evidence | None:
        """The evidence, if play is lost or won before it starts."""
        if self.play.start() is None or self.within < 0:
            return {"lower": {}}
        return {"upper": {"plan": []}, "openings": []} if self.play.works([], self.start) else None

    def optimal(self, policy: Policy, viable: Viable, moves: Number) -> Evidence:
        """The strategy, and where the question is about all the best ones, each of those too."""
        writer = Writer(self, policy)
        evidence = {"upper": writer.upper()}
        if self.name == "best_first_moves":
            found = openings(self.play, viable, moves)
            evidence["openings"] = [writer.opening(cells, move) for cells, move in found]
        elif self.name == "shortest_plans":
            shortest_plans(self.play, viable, moves)  # `viable` learns what the kernel will ask
        return evidence


class Writer:
    """Plays a policy out by the rules, as a plan where one will do and as a graph otherwise."""

    def __init__(self, task: Task, policy: Policy) -> None:
        self.task, self.play, self.policy = task, task.play, policy
        self.as_plan = task.fixed or task.play.blind
        self.nodes: list[Evidence] = [None]
        self._written: dict[Cell, int] = {}

    def upper(self) -> Evidence:
        if self.as_plan:
            return self.plan(self.task.start.values())
        roots = [[write_value(seen), self.node(cell)] for seen, cell in _sorted(self.task.start)]
        return {"roots": roots, "nodes": self.nodes}

    def opening(self, cells: list[Cell], move: Move) -> Evidence:
        if self.as_plan:
            later = self.play.follow(self.play.knowledge(cells), move)
            return {"plan": [write_value(move), *self.plan(later or ())["plan"]]}
        following = self.play.advance(cells[0], move) or {}
        for cell in following.values():
            self.node(cell)
        return self._add(move, following)

    def plan(self, cells: Collection[Cell]) -> Evidence:
        knowledge, moves = self.play.knowledge(cells), []
        while not all(map(self.play.may_end, knowledge)):
            moves.append(self.policy(knowledge))
            knowledge = self.play.follow(knowledge, moves[-1]) or frozenset()
        return {"plan": [write_value(move) for move in moves]}

    def node(self, root: Cell) -> int:
        stack: list[tuple[Cell, tuple[Move, Cells] | None]] = [(root, None)]
        while stack:
            cell, made = stack.pop()
            if made:
                self._written[cell] = self._add(*made)
            elif cell not in self._written and self.play.may_end(cell):
                self._written[cell] = 0
            elif cell not in self._written:
                move = self.policy([cell])
                following = self.play.advance(cell, move) or {}
                stack += [(cell, (move, following)), *((c, None) for _, c in _sorted(following))]
        return self._written[root]

    def _add(self, move: Move, following: Cells) -> int:
        branches = [[write_value(seen), self._written[cell]] for seen, cell in _sorted(following)]
        self.nodes.append([write_value(move), branches])
        return len(self.nodes) - 1


def _sorted(cells: Cells) -> list[tuple[Value, Cell]]:
    return sorted(cells.items(), key=lambda item: order(item[0]))
