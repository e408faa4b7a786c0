"""A plan against an adversary who shuffles the state unseen, as by turning a table.

Suppose that a plan stops play from every state of a block, and that its moves keep some other block
of that size to itself, whatever the adversary does. Then the plan, one move from that block into
the first, and the plan again, will do for both. So the blocks grow, until one is left. Where moves
add to the state they are cosets, but nothing here assumes it: the kernel replays the plan.
"""

from __future__ import annotations

import numpy as np

from verifier.compile.strategy.plays import Merger
from verifier.compile.strategy.tabulator import Tabulator
from verifier.compile.vectors import Array
from verifier.engines import sat, tuning
from verifier.engines.engine import Effort, Solution, require_level
from verifier.engines.strategy.objective import Objective, require_listable_starts
from verifier.engines.strategy.writing import works_for
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import COMPILED
from verifier.kernel.proofs.strategy import Bracket, FewStops, Plan
from verifier.kernel.strategy.arrays.stops import moves_needed
from verifier.kernel.strategy.upper import require_works
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Number

_STATE_LIMIT = 1 << 18
_PROBES = 8  # states, that a move must suit before it is tried on all
_NO_CHAIN = "no chain of blocks leads to a plan"


def solve(question: Question, effort: Effort) -> Solution:
    require_level(COMPILED, effort.require)
    objective = Objective(question)
    play, tabulator = objective.play, question.instance.derived(Tabulator)
    if not tabulator.keys.count == question.instance.state_count <= _STATE_LIMIT:
        raise Unsupported("the states are too many to try a move on them all")
    try:
        moves = _plan(tabulator, effort)
        plan = Plan(moves, works_for(objective, moves, effort))
        require_works(play, moves, plan.works)
    except (PuzzleError, Rejected):  # a rule may fail in a state that play never reaches
        raise Unsupported(_NO_CHAIN) from None
    low: Number = 0
    lower = None
    if not objective.settled(low, len(moves)) and "know" not in play.rules:
        require_listable_starts(question.instance, effort)
        if isinstance(proof := sat.decide(Merger(question.instance).cnf, effort), str):
            low, lower = moves_needed(play), FewStops(proof)
    model = {"method": "a chain of cosets"}
    if objective.settled(low, INF):
        return Solution(Bracket(lower=lower), {**model})
    if objective.settled(low, len(moves)):
        return Solution(Bracket(plan, lower), {**model})
    if objective.has_bounds:
        effort.progress(Bracket(plan, lower))
    raise Unsupported("its plan may not be the shortest")


def _plan(tabulator: Tabulator, effort: Effort) -> tuple[Move, ...]:
    keys = np.arange(tabulator.keys.count)
    looks = tabulator.looks(keys)
    stopped = inside = ~(looks.live | looks.lost)
    idle = _move_into(tabulator, keys[inside], inside, effort)
    edges, plan = list(_targets(tabulator, idle, None, effort)), tuple[Move, ...]()
    blocks = _joined(keys, edges)
    while not inside.all():
        sizes = np.bincount(blocks[~inside], minlength=len(keys))
        size, fitting = int(inside.sum()), np.flatnonzero(sizes)
        smallest = fitting[sizes[fitting].argmin()]
        if sizes[smallest] > size:
            raise Unsupported(_NO_CHAIN)
        number = _move_into(tabulator, keys[blocks == smallest], inside, effort)
        edges += list(_targets(tabulator, number, 1, effort))
        blocks = _joined(blocks, edges)
        inside = np.isin(blocks, blocks[stopped])
        times, left = divmod(int(inside.sum()), size)
        if left or times == 1:
            raise Unsupported(_NO_CHAIN)
        plan += (tabulator.move(number), *plan) * (times - 1)
    return plan


def _move_into(tabulator: Tabulator, block: Array, inside: Array, effort: Effort) -> int:
    """One that seems to take all of the block inside, whatever the adversary does."""
    moves = np.arange(tabulator.move_count)
    probes = block[:: max(1, len(block) // _PROBES)].tolist()
    for key, draws in [*((key, 1) for key in probes[:1]), *((key, None) for key in probes)]:
        suits = np.zeros(len(moves), bool)
        for batch in tabulator.batches(np.array([key]), moves, draws):
            suits[batch.moves] = (batch.legal & inside[batch.after]).all(axis=(0, 1))
        effort.spend(len(moves) * (draws or tabulator.draw_count) // tuning.TABLE_ENTRIES_PER_UNIT)
        moves = moves[suits]
    if not len(moves) or not len(block):
        raise Unsupported(_NO_CHAIN)
    return int(moves[0])


def _targets(tabulator: Tabulator, move: int, draws: int | None, effort: Effort) -> Array:
    """By draw, and then by state."""
    keys = np.arange(tabulator.keys.count)
    targets = np.tile(keys, (draws or tabulator.draw_count, 1))
    for batch in tabulator.batches(keys, np.array([move]), draws):
        if not batch.legal.all():
            raise Unsupported(_NO_CHAIN)
        targets[: batch.after.shape[1], batch.states] = batch.after[:, :, 0].T
    effort.spend(targets.size // tuning.TABLE_ENTRIES_PER_UNIT)
    return targets


def _joined(blocks: Array, edges: list[Array]) -> Array:
    """Each state's block is the least state that it can reach."""
    while True:
        before = blocks
        for targets in edges:
            blocks = np.minimum(blocks, blocks[targets])
        if np.array_equal(blocks := blocks[blocks], before):
            return blocks
