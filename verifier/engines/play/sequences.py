"""Games with hidden state, by the sequence form (Koller, Megiddo and von Stengel, 1994).

A *past* is all that a player has done and been shown. A *sequence* is a past with a move, or the
empty one. A plan gives each sequence the chance that the player makes all of its moves, and the
mean payoff is linear in each player's plan. So the best plan is a linear program's.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import TypeAlias

from verifier.engines import lp, tuning
from verifier.engines.engine import Effort, Solution
from verifier.engines.graphs import Loop, children_first
from verifier.engines.play.solved import Solved
from verifier.kernel.proofs.play import Equilibrium, Mixes
from verifier.language.arithmetic import divide
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import Move, Rational, Table, Value, exact
from verifier.model.aims import Aim, Staged
from verifier.model.answers import game_aim
from verifier.model.following import Recaller
from verifier.model.graph import children
from verifier.model.varieties import require_askable
from verifier.model.world import Stage, TrueWorld
from verifier.model.worlds import true_world

SequenceNumber: TypeAlias = int  # numbered for each player; 0 is the empty one
Played: TypeAlias = tuple[SequenceNumber, SequenceNumber]  # by each player so far
# For each past: the sequence that leads there, and the one for each move.
Pasts: TypeAlias = dict[Value, tuple[SequenceNumber, dict[Move, SequenceNumber]]]
_EMPTY = 0


def solve(question: Question, effort: Effort) -> Solution:
    require_askable(question)
    aim = game_aim(question)
    _require_no_loop(question, aim, effort)
    form = _SequenceForm(question, aim, effort)
    first, second = (form.best_mixes(player, effort) for player in (1, 2))
    sizes = {"pasts": sum(len(plays) for plays in form.pasts.values()), "states": form.stages}
    return Solution(Equilibrium(first, second), {"solver": f"sequence form, {lp.SOLVER}", **sizes})


def _require_no_loop(question: Question, aim: Aim, effort: Effort) -> None:
    world = true_world(question)

    def following(stage: Stage) -> list[Stage]:
        found = [child for option in world.options(stage) for child in children(option.chance)]
        effort.spend(tuning.UNFOLDED_DRAW * len(found))
        return found

    try:
        for _ in children_first(children(world.start), following):
            pass
    except Loop as loop:
        if aim.forever is None:  # if play need not end, that is the puzzle's error
            Solved(Staged(question, world, aim), effort)
        raise Unsupported(
            "play can come back to where it was, so the players' memories never run out "
            f"({question.instance.situation(loop.node[0])}); bound the number of moves"
        ) from None


class _SequenceForm:
    def __init__(self, question: Question, aim: Aim, effort: Effort) -> None:
        self.aim, self.stages = aim, 0
        self.world = TrueWorld(question.instance, (Recaller(1), Recaller(2)))
        self.pasts: dict[int, Pasts] = {1: {}, 2: {}}
        self.counts = {1: 1, 2: 1}
        self.payoffs: dict[Played, Value] = defaultdict(int)
        # Each stage with both players' sequences, and the chance that it comes if they play those.
        # That is times the starts' total weight, so that it is mostly a whole number.
        layer: dict[tuple[Stage, Played], Value] = defaultdict(int)
        for weight, stage in zip(self.world.start.weights, children(self.world.start)):
            layer[stage, (_EMPTY, _EMPTY)] += weight
        while layer:
            self.stages += len(layer)
            effort.spend(tuning.RECALLED_STAGE * len(layer))
            layer, earlier = defaultdict(int), layer
            for (stage, played), chance in earlier.items():
                for onward, share in self._onward(stage, played, chance):
                    layer[onward] += share

    def _onward(
        self, stage: Stage, played: Played, chance: Value
    ) -> Iterator[tuple[tuple[Stage, Played], Value]]:
        """What follows, with its chance. Notes the stage's past and its payoffs on the way."""
        options = self.world.options(stage)
        if not options:
            self.payoffs[played] += chance * self.aim.end(stage)
            return
        player = int(stage[1])
        (past, _), _ = stage[2][player - 1]
        if past not in self.pasts[player]:
            numbers = range(self.counts[player], self.counts[player] + len(options))
            self.counts[player] = numbers.stop
            moves: list[Value] = [option.label for option in options]
            self.pasts[player][past] = played[player - 1], dict(zip(moves, numbers))
        sequences: Value = self.pasts[player][past][1]
        for option in options:
            own = sequences[option.label]
            later = (own, played[1]) if player == 1 else (played[0], own)
            unit = divide(chance, sum(option.chance.weights))
            gains = self.aim.gains(option) if self.aim.gains else ()
            if any(gains):
                self.payoffs[later] += unit * sum(
                    w * g for w, g in zip(option.chance.weights, gains)
                )
            for weight, child in zip(option.chance.weights, option.chance.children):
                yield (child, later), unit * weight

    def best_mixes(self, player: int, effort: Effort) -> Mixes:
        plan = self._best_plan(player, effort)
        mixes = []
        played = {_EMPTY}
        for past, (leading, sequences) in self.pasts[player].items():
            if leading in played:
                weights = {move: max(plan[number], 0) for move, number in sequences.items()}
                total = sum(weights.values())
                mix = {move: exact(Fraction(w) / total) for move, w in weights.items() if w}
                mix = mix or {next(iter(sequences)): 1}  # the floats' fault
                played.update(sequences[move] for move in mix)
                mixes.append((past, Table(mix)))
        return tuple(mixes)

    def _best_plan(self, player: int, effort: Effort) -> dict[Hashable, Rational]:
        """The variables are the player's sequences, and what is secured from each past of the
        other's: at most what any move there leaves."""
        constraints = [lp.Constraint({_EMPTY: 1}, 1, tight=True)]
        for leading, sequences in self.pasts[player].values():
            flow: dict[Hashable, Rational] = {leading: -1, **dict.fromkeys(sequences.values(), 1)}
            constraints.append(lp.Constraint(flow, 0, tight=True))
        replies: list[dict[Hashable, Rational]] = [{} for _ in range(self.counts[3 - player])]
        replies[_EMPTY]["secured"] = 1
        secured: set[Hashable] = {"secured"}
        for number, (leading, sequences) in enumerate(self.pasts[3 - player].values()):
            secured.add(from_here := ("secured", number))
            replies[leading][from_here] = -1
            for sequence in sequences.values():
                replies[sequence][from_here] = 1
        sign = 1 if player == self.aim.player else -1
        total: Value = sum(self.world.start.weights)
        for played, payoff in self.payoffs.items():
            if payoff:
                replies[played[2 - player]][played[player - 1]] = Fraction(-sign * payoff, total)
        constraints += [lp.Constraint(terms, 0, tight=False) for terms in replies]
        return lp.maximise("secured", constraints, secured, effort)
