"""Evidence about strategy puzzles. The checkers in `kernel.strategy` say why each is sound."""

from __future__ import annotations

from typing import NamedTuple

from verifier.kernel.proofs import Compiled, Proof
from verifier.language.instance import State
from verifier.language.values import Move, Number
from verifier.model.decisions import Continuations, Decision

ADAPTIVE, BLIND, PAIRS = "adaptive", "blind", "pairs"  # the views of a Grouping

# One given plan


class PlayedOut(Proof):
    """The kernel is to play the plan from every start."""


class Defeat(Proof):
    """The plan fails, even if these are the only starts."""

    starts: tuple[State, ...]


class Unbeaten(Compiled):
    """There is a start, and the formula "some play defeats the plan" has no model."""

    start: State
    lrat: str


# Upper bounds


class Plan(Proof):
    moves: tuple[Move, ...]
    works: PlayedOut | Unbeaten


class DecisionGraph(Proof):
    roots: Continuations
    nodes: tuple[Decision | None, ...]  # None ends play


class FirstNode(Proof):
    """The strategy that begins at this node of the upper bound's graph."""

    node: int


# The tables that lower bounds speak of


class EvaluatedStates(Proof):
    """The evaluator is to tabulate the moves on these states. With `draws`, the adversary is
    allowed only the first so many."""

    states: tuple[State, ...]
    draws: int | None = None


class CompiledStates(Compiled):
    """The same, by the compiled rules."""

    states: tuple[State, ...]
    draws: int | None = None


ListedStates = EvaluatedStates | CompiledStates


class Grouping(Proof):
    """A class for each listed state in which play goes on. A set has a bit for each class, or in
    the view PAIRS for each pair of them."""

    listed: ListedStates
    classes: tuple[int, ...]
    view: str


# Lower bounds


class StartsAlone(Proof):
    """Infinite if play is lost at a start, and otherwise 0."""


class Ranked(Proof):
    """For each listed state in which play goes on, a cost that no move beats."""

    listed: ListedStates
    ranks: tuple[Number, ...]


class PricedSet(NamedTuple):
    mask: int
    cost: Number
    hints: tuple[int, ...]  # the sets that its moves lead to, by their places in the evidence


class SetImage(NamedTuple):
    original: int  # the place of an earlier set
    word: tuple[int, ...]  # the symmetries to apply to it, from the left


class HardSets(Proof):
    """Sets that cost at least so much. With none, the bound is by counting alone."""

    grouping: Grouping
    sets: tuple[PricedSet, ...] = ()
    images: tuple[SetImage, ...] = ()  # numbered on from the sets
    symmetries: tuple[tuple[int, ...], ...] = ()


class EasySets(Proof):
    """Whatever can be finished for less than the limit lies in one of these, at no lower cost."""

    grouping: Grouping
    sets: tuple[PricedSet, ...]
    limit: Number


class NoTree(Proof):
    """The formula "some decision tree finishes this set in so many moves" has no model."""

    grouping: Grouping
    mask: int
    moves: int
    lrat: str


class Script(NamedTuple):
    """A start, and at each step the adversary's draws for some moves, by name."""

    start: State
    draws: tuple[tuple[tuple[str, State], ...], ...]


class NoPlan(Compiled):
    """The formula "some plan of so many moves survives these scripts" has no model."""

    scripts: tuple[Script, ...]
    moves: int
    lrat: str


class TooFewSights(Compiled):
    """Fewer moves cannot show enough to tell apart the values of `know` among these starts."""

    starts: tuple[State, ...]


Upper = Plan | DecisionGraph
OnSets = HardSets | EasySets | NoTree
Lower = StartsAlone | Ranked | OnSets | NoPlan | TooFewSights


class Bracket(Proof):
    """Bounds on the fewest moves or the least cost. For `best_first_moves`, also a strategy for
    each opening that the lower bound leaves, in the order of `kernel.strategy.openings`."""

    upper: Upper | None = None
    lower: Lower | None = None
    openings: tuple[Plan | FirstNode, ...] = ()


Evidence = PlayedOut | Defeat | Unbeaten | Bracket
