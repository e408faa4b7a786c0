"""A region is the set of points that meet some facts. `explore` runs a function on regions that
between them hold every point, and no point twice.

The function computes with unknown numbers. When it compares two, and the region's facts leave the
answer open, the region is cut in two: this run goes on in one half, and a later run in the other.
So each run takes the very path that plain numbers would take at any point of its final region.

A run that meets trouble shows nothing, since the trouble may be ours and not the puzzle's. Its
region must then be refuted. Nothing that a run has worked out is handed to another.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypeVar

from verifier.kernel.evidence import require
from verifier.kernel.proofs.regions import Refutation
from verifier.kernel.regions.polynomials import (
    Fact,
    Polynomial,
    atoms_of,
    degree,
    fact,
    scaled,
    sides,
    substituted,
    written,
)
from verifier.kernel.regions.refutations import require_empty
from verifier.language.errors import Failure, OverLimit, PlacedError, Unsupported
from verifier.language.values import Value

T = TypeVar("T")
Turn: TypeAlias = tuple[Hashable, int]  # what was open, and which way the run went
# Given a region, some facts, and whether all depends on it, it may say why no point meets them.
Prover: TypeAlias = Callable[["Region", Sequence[Fact], bool], Refutation | None]
_MOST_TURNS = 2_000
_MOST_VALUES = 100_000  # of a domain, that are taken one by one


class OutOfReach(OverLimit):
    """An operation cannot be done on unknown numbers. Like any limit, it is no fact."""


class Flaw(Exception):
    """What was to be shown does not hold here."""


class Excused(Exception):
    """Nothing more is to be shown here: the region is empty, or fails a premise."""


class Stuck(Unsupported):
    """A run met trouble in a region that was not refuted."""

    def __init__(self, region: Region, trouble: Exception) -> None:
        super().__init__(str(trouble))
        self.region, self.trouble = region, trouble


class Atom(NamedTuple):
    """A number that polynomials are made of: a variable, or a function of other numbers."""

    name: str
    is_whole: bool
    function: Callable[..., Value] | None = None
    arguments: tuple[Value, ...] = ()


class Region:
    is_measured = False  # if so, it must stay a polytope

    def __init__(self, prover: Prover, trail: list[Turn], pending: list[list[Turn]]) -> None:
        """It first takes the turns of `trail`, and adds to `pending` each way that it passes by."""
        self._prover, self._trail, self._pending, self._turns = prover, trail, pending, 0
        self.atoms: list[Atom] = []
        self.applied: dict[Hashable, int] = {}  # the atom for a function and its arguments
        self.xors: dict[int, tuple[int, ...]] = {}  # the atoms of which each is the exclusive or
        self.pins: dict[int, Polynomial] = {}  # what each of these atoms equals; no fact has them
        self.facts: dict[Hashable, Fact] = {}  # the strongest for each body
        self.pieces: list[Any] = []  # of the sums under way, the innermost last
        self.chosen: dict[str, Value] = {}  # each value that stands for all of a domain's
        self.subject: Any = None  # the argument that is being checked, and its instance

    def new_atom(self, atom: Atom) -> int:
        self.atoms.append(atom)
        return len(self.atoms) - 1

    def is_whole(self, atom: int) -> bool:
        return self.atoms[atom].is_whole

    def written(self, polynomial: Polynomial) -> str:
        return written(polynomial, lambda atom: self.atoms[atom].name)

    def sides(self, polynomial: Polynomial, strict: bool) -> tuple[Fact, Fact]:
        return sides(substituted(polynomial, self.pins), strict, self.is_whole)

    def knows(self, wanted: Fact) -> bool:
        if not wanted.body:
            return not wanted.is_false
        return wanted.body in self.facts and self.facts[wanted.body].implies(wanted)

    # Cutting

    def holds(self, polynomial: Polynomial, strict: bool) -> bool:
        """Whether it is above zero, or zero or more, in all of the region that is left."""
        yes, no = self.sides(polynomial, strict)
        if self.knows(yes) or self.knows(no):
            return self.knows(yes)
        if self.is_measured and degree(yes.polynomial) > 1:
            raise OutOfReach("this is curved; a condition on real numbers must be linear")

        def open_ways() -> list[int]:
            return [1] if self.is_refuted(no) else [0] if self.is_refuted(yes) else [1, 0]

        answer = bool(self._turn(yes, open_ways))
        self.learn((yes if answer else no).polynomial, (yes if answer else no).strict)
        return answer

    def choose(self, count: int) -> int:
        """Each number below the count, in a run of its own."""
        if not count:
            raise Excused
        require_few(count)
        return self._turn(count, lambda: range(count))

    def _turn(self, doubt: Hashable, open_ways: Callable[[], Sequence[int]]) -> int:
        if self._turns == _MOST_TURNS:
            raise OutOfReach("this has too many cases")
        if self._turns == len(self._trail):
            first, *others = open_ways()
            self._pending += [[*self._trail, (doubt, way)] for way in reversed(others)]
            self._trail.append((doubt, first))
        earlier, way = self._trail[self._turns]
        require(earlier == doubt, "a run did not repeat itself")
        self._turns += 1
        return way

    def is_refuted(self, *further: Fact) -> bool:
        facts = [*self.facts.values(), *further]
        if refutation := self._prover(self, facts, not further):
            require_empty(facts, refutation, [atom.is_whole for atom in self.atoms], self.xors)
        return refutation is not None

    # Facts and pins

    def learn(self, polynomial: Polynomial, strict: bool = False) -> None:
        """Keep only the points at which it is above zero, or zero or more."""
        new, opposite = self.sides(polynomial, strict)
        if self.knows(opposite):
            raise Excused
        if not self.knows(new):
            self.facts[new.body] = new
            if self.knows(fact(scaled(new.polynomial, -1), False, self.is_whole)):
                self._solve(new.polynomial)

    def may_pin(self, atom: int) -> bool:
        """The carries of an `xor` need its atoms to stay in the facts."""
        in_a_xor = atom in self.xors or any(atom in parts for parts in self.xors.values())
        return not (self.atoms[atom].function or in_a_xor)

    def _solve(self, zero: Polynomial) -> None:
        """For its latest atom that can stand alone. A whole one must stay plainly whole."""
        atoms = atoms_of(zero)
        for atom in sorted(atoms, reverse=True) if all(map(self.may_pin, atoms)) else ():
            rest = {monomial: c for monomial, c in zero.items() if monomial != (atom,)}
            if atom in atoms_of(rest):
                continue
            if not self.is_whole(atom) or (
                abs(zero[atom,]) == 1 and all(map(self.is_whole, atoms))
            ):
                self.pin(atom, scaled(rest, Fraction(-1, zero[atom,])))
                return

    def pin(self, atom: int, value: Polynomial) -> None:
        """Keep only the points at which it has this value, and read it so from now on."""
        self.pins = {x: substituted(old, {atom: value}) for x, old in self.pins.items()}
        self.pins[atom] = value
        changed = [old for old in self.facts.values() if atom in atoms_of(old.polynomial)]
        for old in changed:
            del self.facts[old.body]
        for old in changed:
            self.learn(old.polynomial, old.strict)


def explore(run: Callable[[Region], T], prover: Prover) -> Iterator[tuple[Region, T]]:
    """Each region that is not excused or refuted, with what `run` gives there. Raises Stuck."""
    pending: list[list[Turn]] = [[]]
    while pending:
        region = Region(prover, pending.pop(), pending)
        try:
            result = run(region)
        except Excused:
            continue
        except (Flaw, PlacedError, Failure, Unsupported) as trouble:
            if not region.is_refuted():
                raise Stuck(region, trouble) from None
        else:
            yield region, result


class Point(Region):
    """One concrete case. It is told what to choose, so it has no unknowns and is never cut."""

    def __init__(self, chosen: dict[str, Value]) -> None:
        super().__init__(lambda *_: None, [], [])
        self.chosen = chosen

    def _turn(self, doubt: Hashable, open_ways: Callable[[], Sequence[int]]) -> int:
        raise OutOfReach("this is more than one case")


def require_few(count: int) -> None:
    if count > _MOST_VALUES:
        raise OutOfReach("a domain has too many values to be taken one by one")


def demand(condition: object, otherwise: str) -> None:
    if not condition:
        raise Flaw(otherwise)


def assume(premise: object) -> None:
    if not premise:
        raise Excused
