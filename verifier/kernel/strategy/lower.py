"""Lower bounds. Each checker returns a function that bounds the cost of finishing some cells.

All rest on one fact: what finishes a set of states finishes its subsets, at no greater cost.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

from verifier.bits import bit_set, members
from verifier.kernel.evidence import (
    Evidence,
    index,
    integer,
    pick,
    read_number,
    read_state,
    require,
)
from verifier.kernel.lrat import check_refutation
from verifier.kernel.strategy.arena import ADAPTIVE, BLIND, PAIRS, Arena
from verifier.kernel.strategy.formula import Formula
from verifier.kernel.strategy.play import Cell, Play
from verifier.kernel.strategy.steps import Branch, Step, image
from verifier.kernel.strategy.table import Table
from verifier.language.instance import Instance, State
from verifier.language.values import INF, Number

Bound = Callable[[Collection[Cell]], Number]
SetBound = Callable[[int], Number]


def arena(
    instance: Instance, states: tuple[State, ...], draws: int | None, level: str, *rest: Any
) -> Arena:
    return Arena(Table(instance, states, draws, level), *rest)


def check_lower(play: Play, data: Evidence, priced: bool, fixed: bool) -> Bound:
    instance = play.instance
    states = tuple(read_state(instance, state) for state in data["states"])
    table = states, data["draws"] and integer(data["draws"]), data["level"]
    if "ranks" in data:
        return _ranks(Table(instance, *table), list(map(read_number, data["ranks"])), priced)
    views = [ADAPTIVE, PAIRS, *([] if "know" in play.rules else [BLIND])] if fixed else [ADAPTIVE]
    require(data["view"] in views, "the player is not held to a fixed plan")
    classes = tuple(index(k, len(states)) for k in data["classes"])
    field = instance.derived(arena, *table, classes, data["view"], priced)
    bound = (
        _refuted(field, data)
        if "lrat" in data
        else (_easy if "easy" in data else _hard)(field, data)
    )
    return lambda cells: max(map(bound, field.positions(cells)), default=0)


def _ranks(table: Table, ranks: list[Number], priced: bool) -> Bound:
    """Even a player who sees the state pays its rank: play cannot end where that is positive, and
    after any move the adversary can keep it from falling by more than the cost."""
    play = table.play
    for number, rank in zip(table.live, ranks, strict=True):
        require(rank <= 0 or play.ending(number) is None, "play may end in a ranked state")
    rank_of = [*ranks, 0, INF].__getitem__
    for row in table.rows():
        cost = play.cost(table.move(row.move)) if priced else 1
        best = map(max, *(map(rank_of, after) for after in (*row.after, row.after[0])))
        require(all(r <= cost + b for r, b in zip(ranks, best)), "a move beats the ranks")
    return lambda cells: max(
        (rank_of(table.place.get(s, table.gone)) for c in cells for s in c), default=0
    )


def _mask(field: Arena, text: str) -> int:
    return int(text, 16) & field.full


def _hard(field: Arena, data: Evidence) -> SetBound:
    """Each hard set costs at least its bound. Play cannot end on it, and each move that is safe
    there has an observation that leaves a set hard enough: one that counting shows to be, or that
    holds a hard set. By induction on a strategy's depth, none does better than the bounds."""
    hard = [(_mask(field, mask), read_number(bound)) for mask, bound, _ in data["hard"]]
    symmetries = [_symmetry(field, permutation) for permutation in data["symmetries"]]
    for original, word in data["images"]:
        mask, bound = pick(hard, original)
        states = list(members(mask))
        for letter in word:
            states = list(map(pick(symmetries, letter).__getitem__, states))
        hard.append((bit_set(states), bound))
    exactly = dict(sorted(hard))

    def at_least(need: Number, mask: int, hints: Sequence[tuple[int, Number]]) -> bool:
        if exactly.get(mask, 0) >= need or field.floor(mask) >= need:
            return True
        return any(bound >= need and inner & mask == inner for inner, bound in hints)

    for (mask, bound), (_, _, uses) in zip(hard, data["hard"]):
        require(not field.may_end(mask), "play may end on a hard set")
        hints = [(mask, bound), *(pick(hard, use) for use in uses)]
        for cost, losing, branches in field.openings(mask) if field.floor(mask) < bound else ():
            if cost < bound and not mask & losing:
                held = any(at_least(bound - cost, image(mask, b), hints) for b in branches)
                require(held, "a move escapes from a hard set")
    return lambda mask: max([field.floor(mask), *(b for inner, b in hard if inner & mask == inner)])


def _symmetry(field: Arena, data: Evidence) -> list[int]:
    """A renaming of the states that takes moves to moves and endings to endings keeps all costs."""
    renaming = list(map(integer, data))
    require(sorted(renaming) == list(range(field.size)), "a symmetry must be a permutation")

    def picture(name: Sequence[int]) -> object:
        def states(mask: int) -> frozenset[int]:
            return frozenset(name[s] for s in members(mask))

        def edges(branch: Branch) -> frozenset[tuple[int, int]]:
            return frozenset((name[s], name[s + d]) for d, mask in branch for s in members(mask))

        steps = {(s.cost, states(s.losing), frozenset(map(edges, s.branches))) for s in field.steps}
        return steps, set(map(states, field.ends))

    require(picture(renaming) == picture(range(field.size)), "this is no symmetry of the rules")
    return renaming


def preimage(field: Arena, mask: int, step: Step) -> int:
    """The states from which the step is safe, and leads into the set or stops."""
    outside, escaping = field.full & ~mask, step.losing
    for shift, sources in (pair for branch in step.branches for pair in branch):
        escaping |= sources & (outside >> shift if shift >= 0 else outside << -shift)
    return field.full & ~escaping


def _easy(field: Arena, data: Evidence) -> SetBound:
    """With nothing to observe, every set that can be finished for less than the limit lies in an
    easy set that costs no more: the endings do, and so does all that one move takes into one."""
    require(all(len(step.branches) <= 1 for step in field.steps), "there is something to observe")
    limit = read_number(data["limit"])
    easy = [(_mask(field, mask), read_number(cost)) for mask, cost, _ in data["easy"]]

    def least(mask: int, among: Sequence[tuple[int, Number]]) -> Number:
        return min([limit, *(cost for outer, cost in among if outer & mask == mask)])

    require(all(least(end, easy) <= 0 for end in (0, *field.ends)), "an ending is not easy")
    for (mask, cost), (_, _, uses) in zip(easy, data["easy"]):
        hints = [pick(easy, use) for use in uses]
        for step in field.steps:
            covered = least(preimage(field, mask, step), hints) <= cost + step.cost
            require(covered, "a move leads into an easy set from outside them all")
    return lambda mask: least(mask, easy)


def _refuted(field: Arena, data: Evidence) -> SetBound:
    """The formula is satisfiable if the set can be finished in so many moves, and it is not."""
    root, moves = _mask(field, data["set"]), integer(data["moves"])
    check_refutation(Formula(field, root, moves).cnf.clauses, data["lrat"])
    return lambda mask: (moves + 1) * field.cheapest if root & mask == root else 0
