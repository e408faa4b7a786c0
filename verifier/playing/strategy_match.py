"""A strategy puzzle by hand.

The adversary never commits to a state. It keeps all that fit what has been seen, and chooses each
answer to leave the most to do. Only where those are too many does it draw one state at random.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from verifier.language.errors import Failure
from verifier.language.instance import Instance, State
from verifier.language.solutions import Rule
from verifier.language.values import Move, Value, brief, order, show
from verifier.model.following import BLANK, Advice, RuleFollower
from verifier.model.free_strategy import FreePlay
from verifier.model.graph import Edge
from verifier.model.knowledge import STOPPED, Play
from verifier.model.ruled_strategy import BEGINNING, CostOfRule, Known
from verifier.playing import chance, moves
from verifier.playing.asking import aim_of, asked
from verifier.playing.match import Hint, Match, View
from verifier.playing.reached import Reached, replies
from verifier.playing.strategy_adviser import StrategyAdviser
from verifier.playing.timing import in_time
from verifier.report.explain.telling import sources_of_sight
from verifier.report.numbers import counted

_MOST_STARTS = 200_000
_LEAST_FOLLOWING = 2  # seconds in which to follow every state through a move
_AT_RANDOM = (
    "The possible states are too many to follow, so the adversary draws one and plays at random. "
    "Whether you can be sure of `goal` or `know` is not checked."
)


class StrategyMatch(Match[Reached]):
    def __init__(
        self, instance: Instance, rules: tuple[Rule, ...], seconds: float, aim: str | None
    ) -> None:
        super().__init__(instance, rules, seconds)
        claimed = aim_of(instance, ("fewest_moves", "least_cost"), aim)
        self.has_costs = any("cost" in move.keys for move in instance.puzzle.moves.values())
        usual = "least_cost" if self.has_costs else "fewest_moves"
        self.measure = claimed.name if claimed else usual
        self.aim = f"{self.measure}()"
        self.adviser = StrategyAdviser(self.measure, rules)
        self.graph = self._fresh_graph()

    def _fresh_graph(self) -> FreePlay:
        copy = Instance(self.instance.puzzle, self.instance.params)
        # A fixed plan's cost is no sum over its moves, so `_charged` works it out.
        is_adaptive = copy.derived(Play).adaptive
        return FreePlay(asked(copy, self.measure if is_adaptive else "fewest_moves"))

    # How play goes

    def start(self, random: Random) -> tuple[Reached, list[str]]:
        starts = self.instance.start_count
        if starts <= _MOST_STARTS and (edges := self._edges(BEGINNING)):
            return self._worst(replies(Reached(), None, edges))
        state = chance.deal(self.instance, random)
        return self._drawn(Reached(), None, 0, state), [_AT_RANDOM]

    def after(self, position: Reached, move: Move, random: Random) -> tuple[Reached, list[str]]:
        if not position.is_drawn and (edges := self._edges((position.known, BLANK, move))):
            options = replies(position, move, edges)
            later, notes = self._worst(self._charged(position, move, options))
            if later.fate:
                later = later._replace(known=self._halted(position, move))
            return later, notes
        state = random.choice(sorted(position.states, key=order))
        outcome = chance.outcome(self.instance, state, move, 0, random)
        notes = [] if position.is_drawn else [_AT_RANDOM]
        later = position._replace(cost=position.cost + outcome.cost)
        return self._drawn(later, move, outcome.observed, outcome.state), notes

    def _charged(self, position: Reached, move: Move, options: list[Reached]) -> list[Reached]:
        """Where nothing is shown, the adversary has chosen the dearest outcome."""
        play = self.graph.play
        if not play.adaptive:
            plan = [made for made, _ in position.steps if made]
            return [option._replace(cost=play.spending([*plan, move])[-1]) for option in options]
        if (fixed := play.fixed_cost(move)) is not None:
            return [option._replace(cost=position.cost + fixed) for option in options]
        charges = play.charges(frozenset(map(play.number, position.states)), move)
        sights = (STOPPED if option.fate else option.steps[-1][1] for option in options)
        costs = (position.cost + charges[sight] for sight in sights)
        return [option._replace(cost=cost) for option, cost in zip(options, costs)]

    def _halted(self, position: Reached, move: Move) -> Known:
        """The state in which a move has ended play, if there is only one that it can be."""
        play = self.graph.play
        by_state = (play.arrivals(play.number(state), move) for state in position.states)
        numbers = {number for arrivals in by_state for _, number in arrivals or ()}
        return frozenset([frozenset(map(play.state, numbers))] if len(numbers) == 1 else [])

    def _edges(self, node: Value) -> Sequence[Edge] | None:
        edges = in_time(max(self.seconds, _LEAST_FOLLOWING), lambda: self.graph.edges(node))
        if edges is None:
            self.graph = self._fresh_graph()
        return edges

    def _drawn(self, before: Reached, move: Move | None, observed: Value, state: State) -> Reached:
        holds = self.instance.holds
        fate = ""
        if holds("fail", state):
            fate = "fails"
        elif holds("stop", state):
            fate = "stops"
        is_shown = self.graph.play.adaptive and not fate
        sight = (observed, self.instance.rule("see", state, default=0)) if is_shown else ()
        known = frozenset([frozenset([state])])
        return Reached(known, (*before.steps, (move, sight)), before.cost, fate, is_drawn=True)

    def _worst(self, options: list[Reached]) -> tuple[Reached, list[str]]:
        if len(options) == 1:
            return options[0], []
        choice = f"Of {len(options):,} answers, the adversary gives"
        worst = self.thinker.attempt(lambda copy: self.adviser.worst(copy, options))
        if worst:
            return worst, [f"{choice} a worst one."]
        return options[0], [f"{choice} one that leaves the most states."]

    def mover(self, position: Reached) -> int:
        return 0

    def ending(self, position: Reached) -> str:
        made = counted(len(position.steps) - 1, "move")
        if self.has_costs:
            made += f", at a cost of {show(position.cost)}"
        if position.fate == "fails":
            surely = "holds" if position.known else "can hold"
            return f"Lost after {made}: `rules.fail` {surely}."
        if position.fate == "stops":
            return f"Solved in {made}: `rules.stop` holds."
        play = self.graph.play
        if not position.is_drawn and self.graph.may_end(position.known):
            know = play.rules.get("know")
            if know and play.adaptive:
                value = play.ending(play.number(next(iter(position.states))))
                return f"Solved in {made}: `{know.place.text}` is {brief(value)}."
            return f"Solved in {made}: " + (
                f"what you observe will tell `{know.place.text}`." if know else "the goal holds."
            )
        return f"Lost after {made}: no move is legal." if self.is_stuck(position) else ""

    # What the player knows

    def view(self, position: Reached, player: int) -> View:
        if not position.known:
            return View([], None)
        move, sight = position.steps[-1]
        sources = sources_of_sight(self.instance.puzzle, move)
        lines = [
            f"You {verb} {brief(value, 2000)}."
            for verb, source, value in zip(("observe", "see"), sources, sight)
            if source
        ]
        if position.is_drawn:
            return View(lines, None)
        states = position.states
        if len(states) == 1:
            return View([*lines, self.in_words(min(states))], states)
        return View([*lines, f"{len(states):,} states are possible."], states)

    def legal(self, position: Reached) -> Iterator[Move]:
        first, *others = position.states
        for move in moves.legal(self.instance, first, 0):
            if self._forbidding(others, move) is None:
                yield move

    def _forbidding(self, states: list[State], move: Move) -> State | None:
        """Given that the move is legal in some other state, one of these in which it is not."""
        if not self._may_differ(move):
            return None
        return next((state for state in states if not self.instance.is_legal(state, move)), None)

    def _may_differ(self, move: Move) -> bool:
        rule = self.instance.puzzle.moves[move.name]
        return any(node and node.reads for node in (rule.keys.get("when"), *rule.picks.values()))

    def objection(self, position: Reached, move: Move) -> str:
        first, *others = position.states
        state = self._forbidding(others, move) if self.instance.is_legal(first, move) else first
        if state is None:
            return ""
        objection = moves.objection(self.instance, state, move, 0)
        if others and self._may_differ(move):
            return f"{objection}, in every state that is still possible"
        return objection

    # Advice

    def hint(self, position: Reached, insist: bool) -> Hint | None:
        if position.is_drawn:
            raise Failure("no hint: the possible states are too many to follow.")
        return self.thinker.attempt(lambda copy: self.adviser.hint(copy, position), insist)

    def advice(self, position: Reached, rule: Rule) -> Advice:
        follower = self.instance.derived(RuleFollower, rule)
        CostOfRule(asked(self.instance, self.measure, following=(rule,)))  # it may refuse the rule
        if position.is_drawn and "candidates" in follower.reads:
            raise follower.error("the candidates are too many to list")
        return follower.advice(position.memory(follower), position.states, ())
