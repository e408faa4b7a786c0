"""A world as a graph of play, given what a question counts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from verifier.language.errors import PuzzleError
from verifier.language.instance import Instance
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import INF, Number
from verifier.model.dynamics import SOLO, Dynamics
from verifier.model.following import RuleFollower
from verifier.model.graph import NO_CHOICE, Edge, End, Graph, mean_amount
from verifier.model.world import FORFEIT, MIX, Option, Stage, World


class Aim(NamedTuple):
    """What a play is worth to `player`. `Graph` says what `forever` and the limits mean."""

    end: Callable[[Stage], Number]
    gains: Callable[[Option], Sequence[Number]] | None  # for each draw
    forever: Number | None
    floor: Number = -INF
    ceiling: Number = INF
    player: int = SOLO


def losses_of(option: Option) -> Sequence[Number]:
    return [-cost for cost in option.costs]


def gains_of(option: Option) -> Sequence[Number]:
    return option.gains


AIMLESS = Aim(lambda stage: 0, None, 0)  # where it matters only which stages play can reach


def winner_at(instance: Instance, stage: Stage) -> int:
    """Where a game has ended; 0 for a draw."""
    _, turn, memory = stage
    return int(3 - memory[0]) if turn == FORFEIT else instance.derived(Dynamics).winner(turn)


class Staged(Graph):
    """The aim's player is Max. What a rule leaves open is chosen against its player.

    `no_choice` names what needs there to be nothing to choose, if anything does.
    """

    def __init__(self, question: Question, world: World, aim: Aim, no_choice: str = "") -> None:
        self.question, self.world, self.aim, self.no_choice = question, world, aim, no_choice
        self.root, self.forever = world.start, aim.forever
        self.may_be_infinite = world.may_be_infinite
        self._ruled = [f.player for f in world.followers if isinstance(f, RuleFollower)]
        self._fixed = [follower.player for follower in world.followers]
        if not no_choice:  # otherwise every stage must be looked at
            self.floor, self.ceiling = aim.floor, aim.ceiling

    def is_max(self, node: Stage) -> bool:
        return (node[1] == self.aim.player) != (node[1] in self._fixed)

    def edges(self, node: Stage) -> Sequence[Edge]:
        if node[1] == FORFEIT and not self.question.has(Trait.TAKES_FORFEITS):
            player, move = node[2]
            raise self._rule_of(player).illegal(move or None, node[0])
        options = self.world.options(node)
        if not options:
            return [(NO_CHOICE, 0, End(self.worth_at_the_end(node)))]
        if self.no_choice and len(options) > 1:
            raise self._choice(node)
        if options[0].label is MIX and not self.question.has(Trait.TAKES_MIXES):
            raise self._rule_of(node[1]).mixed(self.question.name)
        return list(map(self.edge_of, options))

    def edge_of(self, option: Option) -> Edge:
        return option.label, self._gain(option), option.chance

    def worth_at_the_end(self, node: Stage) -> Number:
        """Under `stuck = "fails"`, a dead end is worth what endless play is."""
        if not self.question.instance.derived(Dynamics).has_failed(node[0]):
            return self.aim.end(node)
        if self.forever is None:
            raise self._error(
                f"`{self.question.name}` needs every way of playing to end, but here no move is "
                'legal, and `stuck = "fails"` makes that no end; avoid it with `when`',
                node,
            )
        return self.forever

    def _gain(self, option: Option) -> Number:
        if self.aim.gains is None:
            return 0
        return mean_amount(option.chance.weights, self.aim.gains(option))

    def _rule_of(self, player: int | str) -> RuleFollower:
        follower = self.world.follower(player)
        assert isinstance(follower, RuleFollower)
        return follower

    def _choice(self, node: Stage) -> PuzzleError:
        if node[1] in self._ruled:
            rule = self._rule_of(node[1]).rule
            fault = f"a rule that names one move, but `{rule.name}` names several"
        else:
            fault = "a process without choices, or `following=`, but here the player has one"
        return self._error(f"{self.no_choice} needs {fault}", node)

    def endless(self, node: Stage) -> PuzzleError:
        limit = "`when`" if self.question.kind == "game" else "`rules.stop` or `when`"
        return self._error(
            f"`{self.question.name}` needs every way of playing to end, but play can go on for "
            f"ever from here; limit it with {limit}",
            node,
        )

    def _error(self, message: str, node: Stage) -> PuzzleError:
        return self.question.error(
            message, self.question.instance.situation(self.world.state(node))
        )
