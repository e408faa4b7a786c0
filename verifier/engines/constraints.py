"""SAT on a problem: one solution after another, and at last a proof that there is no other."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress

from verifier.compile.constraints.problem import Problem
from verifier.compile.constraints.structure import Structure
from verifier.compile.terms import Assignment, Condition, Term, cone, count_of
from verifier.engines import sat, tuning
from verifier.engines.colouring import ColouredGraph, find_group
from verifier.engines.engine import Description, Effort
from verifier.kernel.constraints.breaking import Symmetries, VariableValues
from verifier.kernel.proofs.constraints import Symmetry
from verifier.language.errors import Unsupported
from verifier.language.values import INF

LIST_LIMIT = 20_000


class SatSearch(ExitStack):
    """Its formula is the one that `kernel.constraints` writes. Use it in a `with` block.

    If the problem proves hard, it starts again with the `symmetries` broken. `watch` is called now
    and then during a long search, and may end it by raising.
    """

    def __init__(
        self,
        problem: Problem,
        effort: Effort,
        watch: Callable[[], None] = lambda: None,
        symmetric: bool = True,
    ) -> None:
        super().__init__()
        self.problem, self._effort, self._watch = problem, effort, watch
        self.symmetries: tuple[Symmetry, ...] = ()
        self.is_rigid = False  # whether symmetries have been looked for in vain
        self._checked: Symmetries | None = None
        self._excluded: dict[VariableValues, None] = {}
        self._cases: list[int] = []  # literals, to be assumed one at a time
        self._trial: float = tuning.PLAIN_TRIAL if symmetric else INF
        self._start()

    def one(self) -> Assignment | None:
        """A solution that has not been excluded, if there is one."""
        if self._trial < INF:
            before = self._effort.spent
            with suppress(sat.OutOfPatience):
                model = self._solver.solve(patience=self._trial)
                self._trial -= self._effort.spent - before
                return self._read(model)
            self._trial = INF
            self._break_symmetries()
            self._cases = self._cases_of_an_index()
        while self._cases:
            if (model := self._solve([self._cases[0]])) is not None:
                return self._read(model)
            self._cases.pop(0)
        return self._read(self._solve([]))

    def one_with(self, condition: Condition, patience: float) -> Assignment | None:
        """A solution that also meets a condition, or OutOfPatience. No proof can follow."""
        # A comparison with too many cases for a table is not known to be 0 or 1.
        literal = self.encoder.literal(self.problem.graph.truth(self.problem.rewritten(condition)))
        return self._read(self._solver.solve([literal], patience))

    def every(self) -> list[Assignment]:
        """Each solution once. Those that a symmetry gives need no solver."""
        unread = set(self.problem.variables).difference(cone(self.problem.constraints))
        found, before = 0, self._effort.spent
        while (solution := self.one()) is not None:
            require_few(math.prod(map(count_of, unread)))
            found += 1
            self._effort.spend((self._effort.spent - before) * found // tuning.LONG_LIST)
            before = self._effort.spent
            self.exclude(solution)
            self._effort.reached = f"{len(self._excluded):,} solutions so far"
        rows = (dict(zip(self.problem.variables, row)) for row in self._excluded)
        return [self.problem.solution(row.__getitem__) for row in rows]

    def exclude(self, solution: Assignment) -> None:
        self._exclude_orbit(tuple(self.problem.translated(solution).values()))

    def refutation(self) -> str:
        """Once `one` has found nothing, or `every` has returned."""
        return self._solver.refutation()

    def exhibit(self) -> None:
        self._solver.exhibit()

    def describe(self) -> Description:
        broken = {"symmetries": len(self.symmetries)} if self.symmetries else {}
        return sat.describe(self.encoder.cnf) | broken

    def _start(self) -> None:
        self.close()
        self.encoder = self.problem.encoded()
        self._effort.spend(tuning.WRITTEN_CLAUSE * len(self.encoder.cnf.clauses))
        self._solver = self.enter_context(sat.Sat(self.encoder.cnf, self._effort))

    def _solve(self, assumed: list[int]) -> frozenset[int] | None:
        while True:
            self._watch()
            with suppress(sat.OutOfPatience):
                return self._solver.solve(assumed, tuning.SAT_WATCH)

    def _cases_of_an_index(self) -> list[int]:
        """Where one computed number picks an item, a solver does far better value by value."""
        terms = cone(self.problem.constraints)
        tests: dict[Term, list[Term]] = defaultdict(list)
        for term in terms:
            if term.op == "map" and term.boolean and term.data.count(True) == 1:
                tests[term.args[0]].append(term)
        indexes = [x for x in tests if x.op != "var" and len(tests[x]) >= tuning.MANY_CASES]
        return self.encoder.views.known(tests[indexes[0]]) if len(indexes) == 1 else []

    def _read(self, model: frozenset[int] | None) -> Assignment | None:
        return None if model is None else self.problem.read(self.encoder, model)

    def _break_symmetries(self) -> None:
        structure = Structure(self.problem.variables, self.problem.constraints)
        self.symmetries = symmetries_of(structure, self._effort)
        self.is_rigid = not self.symmetries
        if self.symmetries:
            self._checked = Symmetries(self.problem, self.symmetries, structure)
            self._start()
            self._checked.add_breaking_clauses(self.encoder)
            found, self._excluded = self._excluded, {}
            for row in found:
                self._exclude_orbit(row)

    def _exclude_orbit(self, first: VariableValues) -> None:
        pending = [first]
        while pending:
            if (row := pending.pop()) not in self._excluded:
                self._excluded[row] = None
                require_few(len(self._excluded))
                self.encoder.cnf.add(
                    *self.encoder.exclusion(dict(zip(self.problem.variables, row)))
                )
                pending += self._checked.images(row) if self._checked else ()
                price = tuning.LISTED_VALUE + tuning.IMAGED_VALUE * len(self.symmetries)
                self._effort.spend(int(price * len(row)))


def require_few(solutions: float) -> None:
    if solutions > LIST_LIMIT:
        raise Unsupported(f"there are more than {LIST_LIMIT:,} solutions to list")


def symmetries_of(structure: Structure, effort: Effort) -> tuple[Symmetry, ...]:
    """Generators of the symmetries that a short search finds."""
    graph = ColouredGraph.of_relations(len(structure.atoms), structure.relations)
    search = Effort(tuning.SAT_SYMMETRY_SEARCH)
    group = find_group(graph, search)
    effort.spend(tuning.RELATION * len(graph.colours) + search.spent)
    return tuple(
        tuple((atom, image) for atom, image in enumerate(generator) if atom != image)
        for generator in group.generators
    )
