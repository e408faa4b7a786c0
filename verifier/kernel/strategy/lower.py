"""Lower bounds. Each checker returns a function that bounds the cost of finishing some sets.

All rest on one fact: what finishes a set of states finishes its subsets, at no greater cost.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from verifier.bits import bit_set, members
from verifier.kernel.evidence import pick, require
from verifier.kernel.lrat import check_refutation
from verifier.kernel.proofs.strategy import (
    ADAPTIVE,
    BLIND,
    PAIRS,
    EasySets,
    HardSets,
    Lower,
    NoPlan,
    NoTree,
    OnSets,
    Ranked,
    StartsAlone,
    TooFewSights,
)
from verifier.kernel.strategy.listed import tabulate
from verifier.kernel.strategy.members import require_states
from verifier.kernel.strategy.sets import SetSpace
from verifier.kernel.strategy.steps import Shifts, image, preimage
from verifier.kernel.strategy.trees import TreeClauses
from verifier.language.values import INF, Number
from verifier.model.knowledge import InfoSet, Play

AtLeast = Callable[[Collection[InfoSet]], Number]
MaskAtLeast = Callable[[int], Number]
Costed = tuple[int, Number]  # a set as bits, and a cost


def check(play: Play, proof: Lower | None, priced: bool, fixed: bool) -> tuple[Number, AtLeast]:
    """The bound for the whole puzzle, and one for any sets of states."""
    if proof is None:
        return 0, _nothing
    if isinstance(proof, NoPlan | TooFewSights):
        from verifier.kernel.strategy import unlisted  # the level "rules" loads no compiler

        require(not priced, "this bound counts moves, not costs")
        return unlisted.fewest_moves(play, proof, fixed), _nothing
    start = play.start()
    at_least: AtLeast = _nothing
    if isinstance(proof, Ranked):
        at_least = _ranks(play, proof, priced)
    elif not isinstance(proof, StartsAlone):
        at_least = _on_sets(play, proof, priced, fixed)
    return INF if start is None else max(0, at_least(start.values())), at_least


def _nothing(sets: Collection[InfoSet]) -> Number:
    return 0


def _ranks(play: Play, proof: Ranked, priced: bool) -> AtLeast:
    """Even a player who sees the state pays its rank: play cannot end where that is positive, and
    after any move the adversary can keep it from falling by more than the cost."""
    require_states(play.instance, proof.listed.states)
    transitions, ranks = tabulate(play.instance, proof.listed), proof.ranks
    for number, rank in zip(transitions.live, ranks, strict=True):
        require(rank <= 0 or play.ending(number) is None, "play may end in a ranked state")
    rank_at = [*ranks, 0, INF]  # the last two places are `gone` and `lost`
    for effect in transitions.effects():
        cost = transitions.cost(effect.move, priced)
        by_draw = [map(rank_at.__getitem__, places) for places in effect.after]
        highest = map(max, zip(*by_draw))
        held = all(rank <= cost + later for rank, later in zip(ranks, highest, strict=True))
        require(held, "a move beats the ranks")

    def at_least(sets: Collection[InfoSet]) -> Number:
        places = (transitions.place.get(s, transitions.gone) for states in sets for s in states)
        return max((rank_at[place] for place in places), default=0)

    return at_least


def _on_sets(play: Play, proof: OnSets, priced: bool, fixed: bool) -> AtLeast:
    view = proof.grouping.view
    suits_fixed_plans = view == PAIRS or (view == BLIND and "know" not in play.rules)
    allowed = view == ADAPTIVE or (fixed and suits_fixed_plans)
    require(allowed, "the player is not held to a fixed plan")
    require_states(play.instance, proof.grouping.listed.states)
    space = play.instance.derived(SetSpace, proof.grouping, priced)
    match proof:
        case HardSets():
            at_least = _hard(space, proof)
        case EasySets():
            at_least = _easy(space, proof)
        case NoTree():
            at_least = _no_tree(space, proof)
    return lambda sets: max(map(at_least, space.masks(sets)), default=0)


def _hard(space: SetSpace, proof: HardSets) -> MaskAtLeast:
    """Each hard set costs at least its bound. Play cannot end on it, and each move that is safe
    there has an observation that leaves a set hard enough: one that counting shows to be, or that
    holds a hard set. By induction on a strategy's depth, none does better than the bounds."""
    hard = _with_images(space, proof)
    highest = dict(sorted(hard))

    def costs(mask: int, need: Number, hints: Sequence[Costed]) -> bool:
        if highest.get(mask, 0) >= need or space.floor(mask) >= need:
            return True
        return any(bound >= need and inner & mask == inner for inner, bound in hints)

    for (mask, bound), given in zip(hard, proof.sets):
        require(not space.may_end(mask), "play may end on a hard set")
        hints = [(mask, bound), *(pick(hard, hint) for hint in given.hints)]
        if space.floor(mask) >= bound:
            continue
        for cost, losing, branches in space.openings(mask):
            if cost < bound and not mask & losing:
                held = any(costs(image(mask, branch), bound - cost, hints) for branch in branches)
                require(held, "a move escapes from a hard set")

    def at_least(mask: int) -> Number:
        inside = (bound for inner, bound in hard if inner & mask == inner)
        return max([space.floor(mask), *inside])

    return at_least


def _with_images(space: SetSpace, proof: HardSets) -> list[Costed]:
    """A set's image under a symmetry costs what the set does, and so needs no check of its own."""
    for renaming in proof.symmetries:
        _require_symmetry(space, renaming)
    hard = [(mask & space.full, bound) for mask, bound, _ in proof.sets]
    for original, word in proof.images:
        mask, bound = pick(hard, original)
        states = list(members(mask))
        for letter in word:
            renaming = pick(proof.symmetries, letter)
            states = [renaming[state] for state in states]
        hard.append((bit_set(states), bound))
    return hard


def _require_symmetry(space: SetSpace, renaming: Sequence[int]) -> None:
    """A renaming of the states that takes moves to moves and endings to endings keeps all costs."""
    require(sorted(renaming) == list(range(space.size)), "a symmetry must be a permutation")

    def rules_under(name: Sequence[int]) -> object:
        def states(mask: int) -> frozenset[int]:
            return frozenset(name[s] for s in members(mask))

        def edges(branch: Shifts) -> frozenset[tuple[int, int]]:
            return frozenset(
                (name[s], name[s + shift]) for shift, sources in branch for s in members(sources)
            )

        steps = {
            (cost, states(losing), frozenset(map(edges, branches)))
            for cost, losing, branches in space.steps
        }
        return steps, set(map(states, space.ends))

    kept = rules_under(renaming) == rules_under(range(space.size))
    require(kept, "this is no symmetry of the rules")


def _easy(space: SetSpace, proof: EasySets) -> MaskAtLeast:
    """With nothing to observe, every set that can be finished for less than the limit lies in an
    easy set that costs no more: the endings do, and so does all that one move takes into one."""
    require(all(len(step.branches) <= 1 for step in space.steps), "there is something to observe")
    easy = [(mask & space.full, cost) for mask, cost, _ in proof.sets]

    def least(mask: int, among: Sequence[Costed]) -> Number:
        return min([proof.limit, *(cost for outer, cost in among if outer & mask == mask)])

    require(all(least(end, easy) <= 0 for end in (0, *space.ends)), "an ending is not easy")
    for (mask, cost), given in zip(easy, proof.sets):
        hints = [pick(easy, hint) for hint in given.hints]
        for step in space.steps:
            covered = least(preimage(mask, step, space.full), hints) <= cost + step.cost
            require(covered, "a move leads into an easy set from outside them all")
    return lambda mask: least(mask, easy)


def _no_tree(space: SetSpace, proof: NoTree) -> MaskAtLeast:
    """The formula is satisfiable if the set can be finished in so many moves, and it is not."""
    root = proof.mask & space.full
    check_refutation(TreeClauses(space, root, proof.moves).clauses.listed, proof.lrat)
    bound = (proof.moves + 1) * space.cheapest
    return lambda mask: bound if root & mask == root else 0
