"""A shortest plan for a player who knows the state, by the kernel's search up to symmetry."""

from __future__ import annotations

import itertools

import numpy as np

from verifier.compile.vectors import Array
from verifier.engines import groups, tuning
from verifier.engines.colouring import ColouredGraph, find_group
from verifier.engines.engine import Effort, Solution, require_level
from verifier.engines.strategy.objective import Objective
from verifier.kernel.proofs import COMPILED
from verifier.kernel.proofs.strategy import Bracket, Orbits, Plan, PlayedOut, Renaming
from verifier.kernel.strategy.arrays.orbits import AtomSystem, OrbitSearch
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.language.values import Move


def solve(question: Question, effort: Effort) -> Solution:
    require_level(COMPILED, effort.require)
    objective = Objective(question)
    if solution := objective.at_once():
        return solution
    symmetries, order = _symmetries(question.instance.derived(AtomSystem), effort)
    search = question.instance.derived(OrbitSearch, symmetries)
    model = {"method": "breadth first, up to symmetry", "symmetries": str(order)}
    for depth in itertools.count():
        effort.reached = f"{depth} moves"
        if depth > objective.within:
            break
        layer = search.layer(depth, lambda states: effort.spend(tuning.ORBIT_STATE * states))
        if not len(layer):
            return Solution(Bracket(lower=Orbits(symmetries, depth + 1)), {**model})
        if (won := search.system.won(layer)).any():
            plan = Plan(_plan(search, depth, layer[won.argmax()]), PlayedOut())
            lower = Orbits(symmetries, depth) if objective.optimum else None
            return Solution(Bracket(plan, lower), {**model})
    return Solution(Bracket(lower=Orbits(symmetries, depth)), {**model})


def _symmetries(system: AtomSystem, effort: Effort) -> tuple[tuple[Renaming, ...], int]:
    structure, trial = system.structure, Effort(tuning.SAT_SYMMETRY_SEARCH)
    group = find_group(ColouredGraph.of_relations(len(structure.atoms), structure.relations), trial)
    effort.spend(tuning.RELATION * len(structure.relations) + trial.spent)
    if not group.generators or group.order < tuning.FEW_RENAMINGS:
        raise Unsupported("the moves have too little symmetry")
    most = tuning.GROUP_ORDER // 2
    elements = groups.Elements(group.generators)
    if group.order <= most:
        elements.with_all_products(most)
    else:
        elements.with_conjugates(most, range(len(group.generators)))
    return tuple(map(tuple, elements.stacked().tolist())), group.order


def _plan(search: OrbitSearch, depth: int, last: Array) -> tuple[Move, ...]:
    """Back through the layers, and then forwards in the names of the real start."""
    system, path = search.system, [last]
    for earlier in reversed(range(depth)):
        path.append(_parent(search, search.layer(earlier), path[-1]))
    state, moves = system.first(), []
    names = np.arange(state.shape[1])[None]  # the real atom that each of the image's stands for
    image = search.lightest(state, names)
    for wanted in reversed(path[:-1]):
        later = np.concatenate([after for _, after in system.successors(image)])
        step = later[(search.lightest(later) == wanted).all(axis=1).argmax(), None]
        real = np.zeros_like(state)
        real[0, names[0]] = step[0]
        by_move = zip(system.moves, system.successors(state))
        moves.append(next(each.move for each, (_, after) in by_move if np.array_equal(after, real)))
        state, image = real, search.lightest(step, names)
    return tuple(moves)


def _parent(search: OrbitSearch, layer: Array, child: Array) -> Array:
    for part in np.array_split(layer, 1 + len(layer) // 256):
        rows, later = map(np.concatenate, zip(*search.system.successors(part)))
        if (leads := (search.lightest(later) == child).all(axis=1)).any():
            return np.asarray(part[rows[leads.argmax()]])
    raise Unsupported("a state of the search has no parent")
