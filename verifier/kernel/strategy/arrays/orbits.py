"""Breadth-first search for a player who knows the state, taking symmetric states for one.

Gossip needs this: its callers are alike, and so are its secrets. A state is a row with a flag for
each *atom*, which says that a slot has one of its values. A symmetry renames the atoms so that the
compiled moves and endings are taken to themselves (see `Structure`), and so a state's image is
just as far from success. Each state is replaced by an image. Any would be right; one that weighs
less than its neighbours is chosen, since few of an orbit do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from verifier.compile import thresholds
from verifier.compile.arrays.coding import reader_of
from verifier.compile.arrays.program import Program, holds
from verifier.compile.constraints.structure import Structure
from verifier.compile.packed.arcs import slices
from verifier.compile.strategy.ground import GroundMoves
from verifier.compile.terms import Condition, Term
from verifier.compile.vectors import Array
from verifier.kernel.evidence import require
from verifier.kernel.proofs.strategy import Orbits, Renaming
from verifier.kernel.strategy.guard import hold_ground_moves
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.values import INF, Number
from verifier.model.frozen import Frozen
from verifier.model.knowledge import Play

_ATOM_LIMIT = 1_000


def check_orbits(play: Play, proof: Orbits) -> Number:
    """A player who knows the first start needs so many moves."""
    search = play.instance.derived(OrbitSearch, proof.symmetries)
    hold_ground_moves(play, search.system.ground, search.system.start)
    for depth in range(proof.moves):
        if not len(layer := search.layer(depth)):
            return INF
        require(not search.system.won(layer).any(), "play may succeed sooner")
    return proof.moves


class AtomSystem(Frozen):
    """The ground moves, as conditions under which each atom holds next."""

    def __init__(self, instance: Instance) -> None:
        self.ground = ground = instance.derived(GroundMoves)
        graph, self.start = ground.rules.graph, next(instance.starts())
        self._slots = [slot for slot in ground.rules.slots if isinstance(slot, Term)]
        if sum(len(slot.values or range(_ATOM_LIMIT + 1)) for slot in self._slots) > _ATOM_LIMIT:
            raise Unsupported("a state has too many values to rename")
        atoms = [(slot, value) for slot in self._slots for value in slot.values or ()]
        self.moves = tuple(ground)
        self._effects = [
            {
                i: graph.equal(each.changes[x], v)
                for i, (x, v) in enumerate(atoms)
                if x in each.changes
            }
            for each in self.moves
        ]
        of_states = {"won": ground.won, "lost": ground.lost, "broken": ground.broken}
        of_moves: list[Condition] = [x for each in self.moves for x in (each.legal, each.fails)]
        of_moves += [x for effect in self._effects for x in effect.values()]
        self.structure = structure = Structure(self._slots, (), [*of_states.values(), *of_moves])
        role, vertex = structure.role, structure.vertex_of
        for label, condition in of_states.items():
            role(label, [vertex(condition)])
        for each, effect in zip(self.moves, self._effects):
            parts = [role("if", [role("then", [i]), vertex(x)]) for i, x in effect.items()]
            parts += [role("legal", [vertex(each.legal)]), role("fails", [vertex(each.fails)])]
            role("move", parts)
        self._looking = Program(list(of_states.values()))
        self._moving = Program([ground.lost, *of_moves])
        held = ground.rules.assignment(self.start)
        self._first = [held[slot] == value for slot, value in atoms]

    def first(self) -> Array:
        return np.array([self._first])

    def _run(self, program: Program, states: Array) -> Callable[[Condition], Array]:
        inputs, atom = {}, 0
        for slot in self._slots:
            count = len(slot.values or ())
            flags, atom = states[:, atom : atom + count], atom + count
            places = flags[:, 1].view(np.int8) if count == 2 else flags.argmax(axis=1)
            inputs[slot] = reader_of(slot)(np.ascontiguousarray(places))
        worked = program.run(inputs)
        return lambda condition: np.broadcast_to(holds(worked, condition), len(states))

    def won(self, states: Array) -> Array:
        where = self._run(self._looking, states)
        if where(self.ground.broken).any():
            raise Unsupported("a rule fails in a state that play can reach")
        return where(self.ground.won)

    def successors(self, states: Array) -> Iterator[tuple[Array, Array]]:
        """For each move: the rows in which it can be made, and what they become."""
        where = self._run(self._moving, states)
        alive = ~where(self.ground.lost)
        for each, effect in zip(self.moves, self._effects):
            if (alive & where(each.fails)).any():
                raise Unsupported(f"{each.move} fails in a state that play can reach")
            after = states.copy()
            for atom, condition in effect.items():
                after[:, atom] = where(condition)
            rows = np.flatnonzero(alive & where(each.legal))
            yield rows, after[rows]


class OrbitSearch(Frozen):
    def __init__(self, instance: Instance, symmetries: Sequence[Renaming]) -> None:
        self.system = system = instance.derived(AtomSystem)
        require(symmetries and all(map(system.structure.is_symmetry, symmetries)), "no symmetry")
        images = np.array(symmetries)
        self._sources = images.argsort(axis=1)
        # Whole numbers, whose sums floats hold exactly. So a state has one image on any machine.
        places = np.arange(images.shape[1])
        weights = places**3 * 16 + places**3 * 2654435761 % 65521 % 16
        self._gains = (weights - weights[images]).T.astype(np.float64)
        self._layers = [self.lightest(system.first())]
        self._met = set(_names(self._layers[0]))

    def lightest(self, states: Array, along: Array | None = None) -> Array:
        """Each state's chosen image. The rows of `along` are renamed in the same way, in place."""
        states, rows = states.copy(), np.arange(len(states))
        while len(rows):
            gains = states[rows] @ self._gains
            best = gains.argmax(axis=1)
            is_lighter = gains[np.arange(len(rows)), best] > 0
            rows, sources = rows[is_lighter], self._sources[best[is_lighter]]
            for array in (states,) if along is None else (states, along):
                array[rows] = np.take_along_axis(array[rows], sources, 1)
        return states

    def layer(self, depth: int, meter: Callable[[int], None] = lambda states: None) -> Array:
        """An image of every state that needs just so many moves, and perhaps of nearer ones."""
        while len(self._layers) <= depth:
            last, found = self._layers[-1], dict[bytes, None]()
            step = max(1, thresholds.ORBIT_BATCH // max(1, len(self.system.moves)))
            for part in slices(len(last), step):
                later = [after for _, after in self.system.successors(last[part])]
                distinct = dict.fromkeys(_names(np.concatenate([last[:0], *later])))
                new = self._rows([name for name in distinct if name not in self._met])
                found |= dict.fromkeys(_names(self.lightest(new)))
                meter(len(distinct))
            if last is self._layers[-1]:  # another caller may have had a turn
                self._layers.append(self._rows([x for x in found if x not in self._met]))
                self._met.update(found)
        return self._layers[depth].copy()

    def _rows(self, names: list[bytes]) -> Array:
        atoms = self._sources.shape[1]
        octets = np.frombuffer(b"".join(names), np.uint8).reshape(-1, (atoms + 7) // 8)
        return np.unpackbits(octets, axis=1, count=atoms).view(bool)


def _names(states: Array) -> list[bytes]:
    octets = np.packbits(states, axis=1)
    return list(octets.view(f"V{octets.shape[1]}")[:, 0].tolist())
