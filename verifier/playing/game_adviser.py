"""Best play in a game or a process, from the position that a match has reached."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import gcd, lcm
from typing import TYPE_CHECKING

from verifier.engines import packed
from verifier.engines.engine import Effort
from verifier.engines.play.solved import Solved
from verifier.kernel.proofs.bounds import Promise
from verifier.kernel.proofs.packed import PackedValuations
from verifier.kernel.proofs.play import Equilibrium
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.questions import Formula, Question
from verifier.language.solutions import Rule
from verifier.language.values import INF, Between, Move, Value
from verifier.model.aims import Staged
from verifier.model.answers import game_aim, process_aim
from verifier.model.beliefs import Beliefs
from verifier.model.dynamics import SOLO, Dynamics, Situation
from verifier.model.following import Recaller
from verifier.model.graph import Graph, Vertex
from verifier.model.varieties import has_chance
from verifier.model.world import TrueWorld, World
from verifier.playing import moves
from verifier.playing.asking import aim_of, asked, begun_in, settled
from verifier.playing.match import Hint
from verifier.playing.timing import BRIEF, Thinker, in_time
from verifier.playing.transcript import Transcript
from verifier.report.explain.hidden import chances_in
from verifier.report.explain.policy.tables import promises
from verifier.report.numbers import counted, decimal, readable

if TYPE_CHECKING:
    from verifier.report.explain.policy.packed import OnArrays

_SUITABLE = {
    "game": ("winner", "wins", "game_length", "winning_moves", "nimber", "win_chance", "margin"),
    "process": ("P", "expected_cost", "expected_gain"),
}


class GameAdviser:
    """Only in a game of certainty, played to win, does it make use of the other player's rule."""

    def __init__(
        self, instance: Instance, rules: tuple[Rule, ...], thinker: Thinker, aim: str | None
    ) -> None:
        self.rules, self.thinker = rules, thinker
        self.length_thinker = Thinker(instance, thinker.seconds / 3)  # for the quickest win
        claimed = aim_of(instance, _SUITABLE[instance.puzzle.kind], aim)
        self.name = _question_to_ask(instance, claimed)
        self.event: Formula | None = claimed.arguments.get("event") if claimed else None
        if self.event:
            self.aim = f"{self.name}({self.event.node.place.text})"
        else:
            self.aim = "win_chance(player)" if self.name == "win_chance" else f"{self.name}()"

    def hint(self, transcript: Transcript, insist: bool) -> Hint | None:
        if self.name != "winner":
            return self.thinker.attempt(lambda copy: self._by_value(copy, transcript), insist)
        found = self.thinker.attempt(lambda copy: self._by_outcome(copy, transcript), insist)
        if found is None:
            return None
        winner, hint = found
        if not winner:
            return hint
        quickest = self.length_thinker.attempt(
            lambda copy: self._by_length(copy, transcript, winner), insist
        )
        return quickest or hint

    # Games of certainty

    def _ask(self, instance: Instance, name: str, after: tuple[Move, ...]) -> Value:
        return settled(asked(instance, name, after=after, following=self.rules)).finding.value

    def _keeping(self, instance: Instance, transcript: Transcript, winner: int) -> Iterator[Move]:
        """The moves after which the outcome is still this one."""
        state, mover = transcript.situation
        legal = moves.legal(instance, state, int(mover))
        if winner == 3 - int(mover):
            return legal
        if winner and not self.rules:
            winning = self._ask(instance, "winning_moves", transcript.moves)
            return (move for move in legal if move in winning)
        return (m for m in legal if self._ask(instance, "winner", (*transcript.moves, m)) == winner)

    def _by_outcome(self, instance: Instance, transcript: Transcript) -> tuple[int, Hint]:
        winner, mover = self._ask(instance, "winner", transcript.moves), transcript.situation[1]
        move = next(self._keeping(instance, transcript, winner))
        if not winner:
            return 0, Hint({move: 1}, "it keeps the draw")
        reason = "it keeps the win" if winner == mover else "every move loses to best play"
        return winner, Hint({move: 1}, reason, is_best=False)

    def _by_length(self, instance: Instance, transcript: Transcript, winner: int) -> Hint:
        """The winner hurries, and the loser stalls."""
        length = self._ask(instance, "game_length", transcript.moves)
        for move in self._keeping(instance, transcript, winner):
            if self._ask(instance, "game_length", (*transcript.moves, move)) == length - 1:
                return Hint({move: 1}, f"player {winner} wins in {counted(length, 'move')}")
        raise Unsupported("no move has the length of the game")

    # Chances and means

    def _by_value(self, instance: Instance, transcript: Transcript) -> Hint:
        mover, is_hidden = int(transcript.situation[1]), instance.puzzle.hides_state
        player = mover if self.name == "win_chance" else 0
        if is_hidden and mover != SOLO:
            return self._by_mixes(instance, transcript, player)
        if large := instance.derived(_on_arrays, self, transcript.start[0], player):
            return self._from_arrays(large, transcript.situation)
        node = _belief(instance, transcript) if is_hidden else (*transcript.situation, ())
        table: dict[Vertex, Promise] = instance.derived(_empty_table, player)
        if node not in table:
            # Where all is seen, the starts that were not dealt no longer matter.
            dealt = instance if is_hidden else begun_in(instance, [transcript.start[0]])
            graph = self._graph(dealt, player)
            graph.root = node
            table |= promises(Solved(graph, Effort()).valuation)
        promise = table[node]
        assert isinstance(promise.choice, Move)
        return Hint({promise.choice: 1}, self._worth(promise.bound, mover))

    def _from_arrays(self, policy: OnArrays, situation: Situation) -> Hint:
        node, mover = policy.graph.node_of(situation), int(situation[1])
        choice, (low, high) = policy.choice(node), (table.at(node) for table in policy.tables)
        assert choice
        if low == high:
            return Hint({choice.move: 1}, self._worth(low, mover))
        worth = self._worth(Fraction(low + high) / 2, mover, lambda x: f"about {decimal(x, 5)}")
        return Hint({choice.move: 1}, f"best or very nearly: {worth}", is_best=False)

    def question(self, instance: Instance, player: int) -> Question:
        event = {"event": self.event} if self.event else {}
        return asked(instance, self.name, p=player, **event)

    def _graph(self, instance: Instance, player: int) -> Graph:
        question = self.question(instance, player)
        world: World = TrueWorld(instance)
        if instance.puzzle.hides_state:
            world = Beliefs(instance, TrueWorld(instance), SOLO)
        aim = process_aim(question) if question.kind == "process" else game_aim(question)
        return Staged(question, world, aim)

    def _worth(self, value: Value, mover: int, told: Callable[[Value], str] = readable) -> str:
        match self.name:
            case "P":
                return f"the chance is {told(value)}"
            case "win_chance":
                return f"player {mover} wins with chance {told(value)}"
            case "expected_cost" | "expected_gain" if value == -INF:
                return "whatever is played, play may never end"
            case "expected_cost":
                return f"the expected cost from here is {told(-value)}"
            case "expected_gain" if value == INF:
                return "it leads to a loop that gains without bound"
            case "expected_gain":
                return f"the expected gain from here is {told(value)}"
        return f"player 1's margin from here is {told(value)}"

    def _by_mixes(self, instance: Instance, transcript: Transcript, player: int) -> Hint:
        mover = int(transcript.situation[1])
        evidence = instance.derived(_equilibrium, self.name, player)
        past, _ = transcript.memory(instance.derived(Dynamics), Recaller(mover))
        mix = dict(evidence.first if mover == 1 else evidence.second).get(past)
        if mix is None:
            return Hint({}, "the optimal strategy that was found never comes here")
        return Hint(chances_in(mix), "by an optimal strategy for the whole game", is_best=False)


def _question_to_ask(instance: Instance, claimed: Question | None) -> str:
    puzzle = instance.puzzle
    has_gains = any("gain" in move.keys for move in puzzle.moves.values())
    if puzzle.kind == "process":
        if claimed:
            return claimed.name
        return "expected_gain" if has_gains else "expected_cost"
    is_for_points = claimed.name == "margin" if claimed else has_gains
    if is_for_points:
        return "margin"
    is_certain = not puzzle.hides_state and in_time(BRIEF, lambda: has_chance(instance)) is False
    return "winner" if is_certain else "win_chance"


def _on_arrays(
    instance: Instance, adviser: GameAdviser, start: State, player: int
) -> OnArrays | None:
    """None where play is small, or packed states do not cover it."""
    question = adviser.question(begun_in(instance, [start]), player)
    for engine in packed.engines(question):
        with suppress(Unsupported):
            evidence = engine.solve(question, Effort(to_beat=Between())).evidence
            from verifier.report.explain.policy.packed import OnArrays  # loads NumPy

            assert isinstance(evidence, PackedValuations)
            return OnArrays(question, evidence)
    return None


def _empty_table(instance: Instance, player: int) -> dict[Vertex, Promise]:
    return {}


def _equilibrium(instance: Instance, name: str, player: int) -> Equilibrium:
    evidence = settled(asked(instance, name, p=player)).evidence
    assert isinstance(evidence, Equilibrium)
    return evidence


def _belief(instance: Instance, transcript: Transcript) -> Vertex:
    """The stage of `Beliefs` that the player of a process has come to, by Bayes' rule."""
    dynamics = instance.derived(Dynamics)

    def fits(situation: Situation, shown: Value) -> bool:
        return (
            bool(dynamics.remembered_moves(situation)) and dynamics.shown(situation, SOLO) == shown
        )

    first = dynamics.shown(transcript.start, SOLO)
    weights: dict[Situation, Value] = {s: Fraction(w) for w, s in dynamics.starts if fits(s, first)}
    for move, observed, shown in transcript.as_seen(dynamics, SOLO):
        assert move
        earlier, weights = weights, Counter()
        for situation, weight in earlier.items():
            results = dynamics.remembered_results(situation, move)
            total = sum(result.weight for result in results)
            for result in results:
                if result.observed == observed and fits(result.situation, shown):
                    weights[result.situation] += weight * result.weight / total
    scale = lcm(*(weight.denominator for weight in weights.values()))
    unit = gcd(*(int(weight * scale) for weight in weights.values()))
    return (), SOLO, frozenset(((*s, ()), int(w * scale) // unit) for s, w in weights.items())
