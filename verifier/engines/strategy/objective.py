"""What a question asks of an engine, and how a way of playing is written down as evidence."""

from __future__ import annotations

from collections.abc import Callable, Collection

from verifier.engines import tuning
from verifier.engines.engine import Effort, Solution
from verifier.engines.graphs import children_first
from verifier.engines.strategy.best import BestBounds
from verifier.kernel.proofs.strategy import (
    ADAPTIVE,
    BLIND,
    PAIRS,
    Bracket,
    DecisionGraph,
    FirstNode,
    Plan,
    PlayedOut,
    StartsAlone,
    Upper,
)
from verifier.kernel.strategy import Viable, openings, shortest_plans
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Number, Value, brief, order
from verifier.model.decisions import Continuations, Decision
from verifier.model.knowledge import InfoSet, Play, Sightings

Chooser = Callable[[Collection[InfoSet]], Move]  # the move to make where play may not yet end
END = 0  # the node that ends play
START_LIMIT = 3_000_000  # that the evaluator lists


def require_listable_starts(instance: Instance, effort: Effort) -> None:
    if (count := instance.start_count) > START_LIMIT:
        raise Unsupported(f"{brief(count)} starts are too many to list")
    effort.spend(tuning.LISTED_START * count)


class Objective:
    """Bounds on the fewest moves, or the least cost, that are tight enough for a question."""

    def __init__(self, question: Question) -> None:
        self.name, self.instance = question.name, question.instance
        self.play = play = question.instance.derived(Play)
        self.priced = question.name == "least_cost"
        self.fixed = question.name == "shortest_plans" or not play.adaptive
        self.as_plan = self.fixed or play.blind  # no strategy does better than a list of moves
        self.view = ADAPTIVE
        if self.fixed and not play.blind:
            self.view = PAIRS if "know" in play.rules else BLIND
        self.optimum = question.name != "solvable"
        self.has_bounds = question.name in ("fewest_moves", "least_cost")  # to show on the way
        self.within: Number = question.arguments.get("within", INF)
        self.best = BestBounds()  # which search and SAT share

    @property
    def start(self) -> Sightings:
        return self.play.start() or {}

    def is_replayable(self, moves: int) -> bool:
        """By the evaluator. A very long plan repeats its moves, whose outcomes are remembered."""
        steps = self.instance.start_count * min(max(moves, 1), tuning.REMEMBERED_AFTER)
        return steps <= tuning.AFFORDABLE_REPLAY

    def settled(self, low: Number, high: Number) -> bool:
        if self.optimum or low == INF:
            return low == high
        return low > self.within or (high <= self.within and high < INF)

    def at_once(self) -> Solution | None:
        """If play is lost or won before it starts."""
        if self.play.start() is None or self.within < 0:
            evidence = Bracket(lower=StartsAlone())
        elif self.play.works([], self.start):
            evidence = Bracket(Plan((), PlayedOut()))
        else:
            return None
        return Solution(evidence, {"method": "a look at the starts"})

    def optimal(self, chooser: Chooser, viable: Viable, moves: Number) -> Bracket:
        """The strategy, and where the question is about all the best ones, each of those too."""
        writer = Writer(self, chooser)
        firsts: tuple[Plan | FirstNode, ...] = ()
        if self.name == "best_first_moves":
            found = openings(self.play, viable, moves)
            firsts = tuple(writer.opening(sets, move) for sets, move in found)
        elif self.name == "shortest_plans":
            shortest_plans(self.play, viable, moves)  # `viable` learns what the kernel will ask
        return Bracket(writer.upper(), openings=firsts)


class Writer:
    """Plays a chooser out by the rules, as a plan where one will do and as a graph otherwise."""

    def __init__(self, objective: Objective, chooser: Chooser) -> None:
        self.objective, self.play, self.chooser = objective, objective.play, chooser
        self._nodes: list[Decision | None] = [None]
        self._written: dict[InfoSet, int] = {}

    def upper(self) -> Upper:
        if self.objective.as_plan:
            return Plan(self._plan(self.objective.start.values()), PlayedOut())
        roots = self._continuations(self.objective.start)
        return DecisionGraph(roots, tuple(self._nodes))

    def opening(self, sets: list[InfoSet], move: Move) -> Plan | FirstNode:
        """A node is in the graph of any later call of `upper`."""
        if self.objective.as_plan:
            later = self.play.follow(self.play.knowledge(sets), move)
            return Plan((move, *self._plan(later or ())), PlayedOut())
        then = self._continuations(self.play.advance(sets[0], move) or {})
        self._nodes.append(Decision(move, then))
        return FirstNode(len(self._nodes) - 1)

    def _chosen(self, sets: Collection[InfoSet]) -> Move:
        """A search takes a cost that varies for seen. If it is not, that is the file's fault."""
        move = self.chooser(sets)
        if self.objective.priced and self.play.fixed_cost(move) is None:
            for possible in sets:
                self.play.charges(possible, move)
        return move

    def _plan(self, sets: Collection[InfoSet]) -> tuple[Move, ...]:
        knowledge, moves = self.play.knowledge(sets), []
        while not all(map(self.play.may_end, knowledge)):
            moves.append(self._chosen(knowledge))
            knowledge = self.play.follow(knowledge, moves[-1]) or frozenset()
        return tuple(moves)

    def _continuations(self, sightings: Sightings) -> Continuations:
        """Writes a node for each of these sets, and for all that play reaches from them."""
        written = self._written
        made: dict[InfoSet, tuple[Move, list[tuple[Value, InfoSet]]]] = {}

        def children(possible: InfoSet) -> list[InfoSet]:
            if possible in written or self.play.may_end(possible):
                return []
            move = self._chosen([possible])
            made[possible] = move, _sorted(self.play.advance(possible, move) or {})
            return [later for _, later in made[possible][1]]

        roots = _sorted(sightings)
        for possible in children_first((root for _, root in roots), children):
            if possible in made:
                move, following = made.pop(possible)
                then = tuple((seen, written.get(later, END)) for seen, later in following)
                written[possible] = len(self._nodes)
                self._nodes.append(Decision(move, then))
        return tuple((seen, written.get(root, END)) for seen, root in roots)


def _sorted(sightings: Sightings) -> list[tuple[Value, InfoSet]]:
    return sorted(sightings.items(), key=lambda item: order(item[0]))
