"""Lower bounds. Each checker returns a function that bounds the cost of finishing some sets.

All rest on one fact: what finishes a set of states finishes its subsets, at no greater cost.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import chain

from verifier.bits import bit_set, members
from verifier.kernel.evidence import Rejected, pick, require
from verifier.kernel.lrat import check_refutation
from verifier.kernel.proofs.strategy import (
    ADAPTIVE,
    BLIND,
    PAIRS,
    CompiledStates,
    EasySets,
    HardSets,
    Lower,
    NoTree,
    OnSets,
    Ranked,
    StartsAlone,
    Unlisted,
)
from verifier.kernel.strategy.members import require_states
from verifier.kernel.strategy.sets import ClosedSpace, SetSpace
from verifier.kernel.strategy.spaces import Space, applied, with_products
from verifier.kernel.strategy.steps import preimage
from verifier.kernel.strategy.transitions import Transitions
from verifier.kernel.strategy.trees import TreeClauses
from verifier.language.instance import Instance
from verifier.language.values import INF, Number
from verifier.model.knowledge import InfoSet, Play

AtLeast = Callable[[Collection[InfoSet]], Number]
MaskAtLeast = Callable[[int], Number]
Costed = tuple[int, Number]  # a set as bits, and a cost


def check(play: Play, proof: Lower | None, priced: bool, fixed: bool) -> tuple[Number, AtLeast]:
    """The bound for the whole puzzle, and one for any sets of states."""
    if proof is None:
        return 0, _nothing
    if isinstance(proof, Unlisted):
        from verifier.kernel.strategy import unlisted  # the level "rules" loads no compiler

        return unlisted.lower_bound(play, proof, priced, fixed), _nothing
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
    listed, ranks = proof.listed, proof.ranks
    if isinstance(listed, CompiledStates):
        from verifier.kernel.strategy.arrays.ranks import check_ranks

        return check_ranks(play.instance, listed, ranks, priced)
    require_states(play.instance, listed.states)
    transitions = Transitions(play.instance, listed.states, listed.draws)
    for number, rank in zip(transitions.live, ranks, strict=True):
        require(rank <= 0 or play.ending(number) is None, "play may end in a ranked state")
    rank_at = [*ranks, 0, INF]  # the last two places are `gone` and `lost`
    for effect in transitions.effects():
        by_draw = [
            [rank_at[place] + (cost if priced else 1) for place, cost in zip(places, costs)]
            for places, costs in zip(effect.after, effect.costs)
        ]
        highest = map(max, zip(*by_draw))
        held = all(rank <= total for rank, total in zip(ranks, highest, strict=True))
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
    if isinstance(proof, HardSets):
        space = _space_of(play.instance, proof, priced)
        at_least = _hard(space, proof)
    else:
        space = shifts = play.instance.derived(SetSpace, proof.grouping, priced)
        at_least = _easy(shifts, proof) if isinstance(proof, EasySets) else _no_tree(shifts, proof)
    return lambda sets: max(map(at_least, space.masks(sets)), default=0)


def _space_of(instance: Instance, proof: HardSets, priced: bool) -> Space:
    if proof.on_arrays:
        from verifier.kernel.strategy.arrays.space import ArraySpace

        return instance.derived(ArraySpace, proof.grouping, priced)
    if proof.closed:
        return instance.derived(ClosedSpace, proof.grouping, priced, proof.symmetries)
    return instance.derived(SetSpace, proof.grouping, priced)


def _hard(space: Space, proof: HardSets) -> MaskAtLeast:
    """Each hard set costs at least its bound. Play cannot end on it, and each move that is safe
    there has an observation that leaves a set hard enough: one that counting shows to be, or that
    holds a hard set. By induction on a strategy's depth, none does better than the bounds."""
    options = space.options_under(proof.symmetries, proof.products)
    hard = _with_images(space, proof)
    highest = dict(sorted(hard))

    def costs(mask: int, need: Number, hints: Sequence[Costed]) -> bool:
        if highest.get(mask, 0) >= need:
            return True
        for inner, bound in hints:
            if inner & mask == inner and bound >= need:
                return True
        return space.floor(mask) >= need

    for (mask, bound), given in zip(hard, proof.sets):
        require(not space.may_end(mask), "play may end on a hard set")
        hints = [(mask, bound), *(pick(hard, hint) for hint in given.hints)]
        if space.floor(mask) >= bound:
            continue
        for _, parts in chain.from_iterable(options(mask, bound).batches):
            for cost, part in parts:
                if costs(part, bound - cost, hints):
                    break
            else:
                raise Rejected("a move escapes from a hard set")

    def at_least(mask: int) -> Number:
        inside = (bound for inner, bound in hard if inner & mask == inner)
        return max([space.floor(mask), *inside])

    return at_least


def _with_images(space: Space, proof: HardSets) -> list[Costed]:
    """A set's image under a symmetry costs what the set does, and so needs no check of its own."""
    renamings = with_products(proof.symmetries, proof.products)
    hard = [(mask & space.full, bound) for mask, bound, _ in proof.sets]
    for original, word in proof.images:
        mask, bound = pick(hard, original)
        hard.append((bit_set(applied(word, renamings, members(mask))), bound))
    return hard


def _easy(space: SetSpace, proof: EasySets) -> MaskAtLeast:
    """With nothing to observe, every set that can be finished for less than the limit lies in an
    easy set that costs no more: the endings do, and so does all that one move takes into one."""
    require(space.shows_nothing, "there is something to observe")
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
