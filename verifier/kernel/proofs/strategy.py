"""Evidence about strategy puzzles. The checkers in `kernel.strategy` say why each is sound."""

from __future__ import annotations

from typing import NamedTuple

from verifier.kernel.proofs import Compiled, Proof, Recomputed
from verifier.language.instance import State
from verifier.language.values import Move, Number
from verifier.model.decisions import Continuations, Decision

ADAPTIVE, BLIND, PAIRS = "adaptive", "blind", "pairs"  # the views of a Grouping
Renaming = tuple[int, ...]  # a permutation
Word = tuple[int, ...]  # the places of some symmetries, to be applied from the left

# The tables that evidence speaks of


class EvaluatedStates(Proof):
    """The evaluator is to tabulate the moves on these states. With `draws`, the adversary is
    allowed only the first so many."""

    states: tuple[State, ...]
    draws: int | None = None


class CompiledStates(Compiled):
    """The same, by the compiled rules. The states' keys ascend, in eight bytes each."""

    keys: bytes
    draws: int | None = None


ListedStates = EvaluatedStates | CompiledStates


class Grouping(Proof):
    """A class for each listed state in which play goes on. A set has a bit for each class, or in
    the view PAIRS for each pair of them."""

    listed: ListedStates
    classes: tuple[int, ...]
    view: str


# One given plan


class PlayedOut(Proof):
    """The kernel is to play the plan from every start."""


class Replayed(Compiled):
    """The same, by the compiled rules on arrays. A long plan is played on a table of its moves."""

    listed: CompiledStates | None = None


class Defeat(Proof):
    """The plan fails, even if these are the only starts."""

    starts: tuple[State, ...]


class Unbeaten(Compiled):
    """There is a start, and the formula "some play defeats the plan" has no model."""

    start: State
    lrat: str


Works = PlayedOut | Replayed | Unbeaten

# Upper bounds


class Plan(Proof):
    moves: tuple[Move, ...]
    works: Works


class DecisionGraph(Proof):
    roots: Continuations
    nodes: tuple[Decision | None, ...]  # None ends play
    replayed: Replayed | None = None


class FirstNode(Proof):
    """The strategy that begins at this node of the upper bound's graph."""

    node: int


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
    word: Word


class HardSets(Proof):
    """Sets that cost at least so much. With none, the bound is by counting alone."""

    grouping: Grouping
    sets: tuple[PricedSet, ...] = ()
    images: tuple[SetImage, ...] = ()  # numbered on from the sets
    symmetries: tuple[Renaming, ...] = ()
    products: tuple[Word, ...] = ()  # more symmetries, numbered on, each made of earlier ones
    on_arrays: bool = False  # whether the steps are rows of the compiled table, and not shifts
    closed: bool = False  # whether the player is given whatever makes the symmetries hold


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


class FewStops(Compiled):
    """The formula "some move takes two states to one" has no model. So with nothing to see, a move
    removes no more states than there are states in which play stops."""

    lrat: str


class NoMultiset(Compiled):
    """The moves commute, and the formula "some of them, made so many times each, succeed for less
    than this cost" has no model."""

    cost: Number
    lrat: str


class Orbits(Recomputed):
    """A breadth-first search, which takes a state's image under these symmetries for the state,
    meets no success in fewer than so many moves."""

    symmetries: tuple[Renaming, ...]
    moves: int


Upper = Plan | DecisionGraph
OnSets = HardSets | EasySets | NoTree
Unlisted = NoPlan | TooFewSights | FewStops | NoMultiset | Orbits
Lower = StartsAlone | Ranked | OnSets | Unlisted


class Bracket(Proof):
    """Bounds on the fewest moves or the least cost. For `best_first_moves`, also a strategy for
    each opening that the lower bound leaves, in the order of `kernel.strategy.openings`."""

    upper: Upper | None = None
    lower: Lower | None = None
    openings: tuple[Plan | FirstNode, ...] = ()


Evidence = Works | Defeat | Bracket
