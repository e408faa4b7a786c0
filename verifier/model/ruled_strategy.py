"""A strategy puzzle as graphs, where the player follows a rule or may do anything.

A node is what the player knows, and what the rule remembers. The knowledge is one information set,
or with `adaptive = false` all of them at once. Every node is Min's: the adversary chooses what is
seen, and also chooses among the moves that the rule leaves open.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Number, Value, order
from verifier.language.weights import Weighted
from verifier.model.following import BLANK, Follower, Memory, RuleFollower, moves_of
from verifier.model.graph import NO_CHOICE, Edge, End, Graph
from verifier.model.knowledge import LOST, PLAYING, STOPPED, Arrival, Play

Known: TypeAlias = frozenset[frozenset[State]]
Point: TypeAlias = tuple[Known, Memory]
BEGINNING: Point = frozenset(), BLANK  # before the start is chosen
_SUCCESS, _FAILURE = End(0), End(-INF)


class _Knowing(Graph):
    root = BEGINNING

    def __init__(self, question: Question) -> None:
        self.question, self.instance = question, question.instance
        self.play = question.instance.derived(Play)
        rules = question.rules  # one at most
        self.rule = self.instance.derived(RuleFollower, rules[0]) if rules else None
        self.follower = self.rule or Follower(0)
        self.may_be_infinite = self.follower.remembers_all
        learnt = self.rule.reads - {"history", "last"} if self.rule else frozenset()
        if self.rule and learnt and not self.play.adaptive:
            raise self.rule.error(
                f"with `adaptive = false` the moves are fixed beforehand, so a rule cannot read "
                f"`{min(learnt)}`"
            )

    def is_max(self, node: Point) -> bool:
        return False

    def _starts(self) -> list[list[Arrival]]:
        return [[(0, self.play.number(state)) for state in self.instance.starts()]]

    def _arrivals(self, known: Known, move: Move) -> list[list[Arrival]] | None:
        """For each information set. None if the move is illegal in some state."""
        found = []
        for states in known:
            by_state = [self.play.arrivals(self.play.number(state), move) for state in states]
            if None in by_state:
                return None
            found.append([arrival for some in by_state for arrival in some or ()])
        return found

    def _onward(
        self, arrivals: list[list[Arrival]], memory: Memory, move: Move | None
    ) -> Iterator[tuple[Value, Point]]:
        """Each thing that a player who is still playing may see, with where that leaves them."""
        play = self.play
        sets: dict[Value, set[State]] = defaultdict(set)
        for origin, some in enumerate(arrivals):
            for observed, number in some:
                if play.status(number) is PLAYING:
                    sets[observed, play.sight(number), origin].add(play.state(number))
        if play.adaptive:
            for sight in sorted(sets, key=order):
                later = self.follower.remember(memory, move, sight[0], sight[1])
                yield sight[:2], (frozenset([frozenset(sets[sight])]), later)
        elif sets:
            groups = sets.values() if "know" in play.rules else [set().union(*sets.values())]
            later = self.follower.remember(memory, move, 0, 0)
            yield (), (frozenset(map(frozenset, groups)), later)

    def _legal(self, known: Known) -> tuple[Move, ...]:
        """Those that are legal in every state still thought possible."""
        first, *others = frozenset[State]().union(*known)
        moves = self.instance.moves(first)
        legal = (m for m in moves if all(self.instance.is_legal(state, m) for state in others))
        return tuple(sorted(legal, key=order))

    def may_end(self, known: Known) -> bool:
        return all(self.play.may_end(frozenset(map(self.play.number, states))) for states in known)

    def _named(self, rule: RuleFollower, node: Point) -> tuple[Move, ...] | None:
        """The rule's moves, or None where no move is legal and so it is not read."""
        known, memory = node
        first, *others = states = frozenset[State]().union(*known)
        is_legal = self.instance.is_legal
        if not any(all(is_legal(s, move) for s in others) for move in self.instance.moves(first)):
            return None
        advice = rule.advice(memory, states, ())
        if isinstance(advice, Weighted) and len(advice.values) > 1:
            raise rule.mixed(self.question.name)
        return moves_of(advice)


class CostOfRule(_Knowing):
    """A play is worth minus its moves, or their cost, if it succeeds, and -inf if it does not."""

    forever, ceiling = -INF, 0

    def edges(self, node: Point) -> Sequence[Edge]:
        known, memory = node
        if node == BEGINNING:
            return list(self._after(known, memory, None))
        if self.may_end(known):
            return [(NO_CHOICE, 0, _SUCCESS)]
        assert self.rule
        moves = self._named(self.rule, node)
        if not moves:
            return [(NO_CHOICE, 0, _FAILURE)]
        return [edge for move in moves for edge in self._after(known, memory, move)]

    def _after(self, known: Known, memory: Memory, move: Move | None) -> Iterable[Edge]:
        """An edge's label is the move, and what is then seen or else how play ends."""
        arrivals = self._arrivals(known, move) if move else self._starts()
        if arrivals is None:
            return [((move or (), "illegal"), 0, _FAILURE)]
        if any(self.play.status(number) is LOST for some in arrivals for _, number in some):
            return [((move or (), "fails"), 0, _FAILURE)]
        onward = list(self._onward(arrivals, memory, move))
        if move is None:
            starts: list[Edge] = [(((), sight), 0, point) for sight, point in onward]
            return starts or [(((), "stops"), 0, _SUCCESS)]
        fixed = self.play.fixed_cost(move) if self.question.has(Trait.COSTS) else 1
        charges = self._charges(known, move) if fixed is None else defaultdict(lambda: fixed)
        edges: list[Edge] = [((move, sight), -charges[sight], point) for sight, point in onward]
        if not edges or STOPPED in charges:
            edges.append(((move, "stops"), -charges[STOPPED], _SUCCESS))
        return edges

    def _charges(self, known: Known, move: Move) -> dict[Value, Number]:
        """By the sights of `_onward`."""
        play, charges = self.play, dict[Value, Number]()
        for states in known:
            for seen, cost in play.charges(frozenset(map(play.number, states)), move).items():
                if seen is STOPPED:
                    charges[seen] = max(cost, charges.get(seen, 0))
                elif charges.setdefault(seen if play.adaptive else (), cost) != cost:
                    raise Unsupported("a fixed move's cost depends on what is seen")
        return charges


class Wanderings(_Knowing):
    """All that play can come to. A state in which it halts is a node of its own, with no edges.

    A rule's player ends play as soon as `goal` or `know` allows, since the rule then says nothing.
    """

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        guards = [
            node
            for move in self.instance.puzzle.moves.values()
            for node in (move.keys.get("when"), *move.picks.values())
        ]
        # Then what the player knows limits nothing, and each state can be followed on its own.
        self._apart = not self.rule and not any(node and node.reads for node in guards)

    def states(self, node: Point) -> Iterable[State]:
        return frozenset[State]().union(*node[0])

    def edges(self, node: Point) -> Sequence[Edge]:
        known, memory = node
        if node == BEGINNING:
            return self._after(self._starts(), memory, None)
        play = self.play
        if any(play.status(play.number(state)) is not PLAYING for state in self.states(node)):
            return []
        edges: list[Edge] = []
        for move in self._open(node):
            if (arrivals := self._arrivals(known, move)) is None:
                assert self.rule
                culprits = (s for s in self.states(node) if not self.instance.is_legal(s, move))
                raise self.rule.illegal(move, min(culprits, key=order))
            edges += self._after(arrivals, memory, move)
        return edges

    def _open(self, node: Point) -> tuple[Move, ...]:
        if not self.rule:
            return self._legal(node[0])
        moves = None if self.may_end(node[0]) else self._named(self.rule, node)
        if moves == ():
            raise self.rule.illegal(None, min(self.states(node), key=order))
        return moves or ()

    def _after(
        self, arrivals: list[list[Arrival]], memory: Memory, move: Move | None
    ) -> list[Edge]:
        play = self.play
        numbers = dict.fromkeys(number for some in arrivals for _, number in some)
        alone = [n for n in numbers if self._apart or play.status(n) is not PLAYING]
        points = [(frozenset([frozenset([play.state(n)])]), BLANK) for n in alone]
        onward = [] if self._apart else [point for _, point in self._onward(arrivals, memory, move)]
        return [(move or NO_CHOICE, 0, point) for point in (*points, *onward)]
