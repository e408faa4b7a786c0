"""The PySAT adapter: CaDiCaL, with an LRAT proof for every refutation."""

from __future__ import annotations

import itertools
import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from types import TracebackType
from typing import IO

from verifier.compile.cnf import Cnf
from verifier.engines import tuning
from verifier.engines.engine import Description, Effort
from verifier.language.values import INF

SOLVER = "CaDiCaL 1.9.5"
_CUT_SHORT = "the solver's proof was cut short; make room in the temporary folder, or set TMPDIR"


class OutOfPatience(Exception):
    """The solver has run out of patience. It may be asked again."""


class Sat:
    """Solves a CNF that may grow between calls. Use it in a `with` block."""

    def __init__(self, cnf: Cnf, effort: Effort, with_proof: bool = True) -> None:
        import pysolvers
        from pysat.solvers import Cadical195

        self.cnf, self.effort = cnf, effort
        self._loaded = 0
        self._refuted: list[tuple[Sequence[int], int]] = []  # assumptions, and the clauses by then
        self._solver = Cadical195()
        self._cleanup = ExitStack()
        self._file = self._cleanup.enter_context(_nameless_file())
        self._cleanup.callback(self._solver.delete)
        self._trace = None
        if with_proof:
            # PySAT's own `with_proof` opens the trace too early for the option to take effect.
            self._solver.configure({"lrat": 1, "binary": 0})
            self._trace = pysolvers.cadical195_tracepr(self._solver.cadical, self._file)
            # Unflushed, the trace would land at exit in whatever file reuses its descriptor.
            self._cleanup.callback(pysolvers.flushpr, self._trace)

    def __enter__(self) -> Sat:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._cleanup.close()

    def solve(self, assumed: Sequence[int] = (), patience: float = INF) -> frozenset[int] | None:
        """The true literals of a model, or None if there is no model. Raises OutOfPatience if
        that takes more effort than `patience`."""
        loading = tuning.LOADED_CLAUSE * (len(self.cnf.clauses) - self._loaded)
        self.effort.spend(loading + self.cnf.variables // tuning.MODEL_VARIABLES_PER_UNIT)
        self._solver.append_formula(self.cnf.clauses[self._loaded :])
        self._loaded = len(self.cnf.clauses)
        end = self._work() + patience
        while (satisfiable := self._slice(assumed, end)) is None:
            conflicts = self._solver.accum_stats()["conflicts"]
            self.effort.solving = f"{conflicts:,} conflicts on {self._loaded:,} clauses"
            self.effort.spend(0)  # `_slice` has counted the work, but does not stop for it
        if not satisfiable:
            self._refuted.append((assumed, self._loaded))
            return None
        true = {literal for literal in self._solver.get_model() if literal > 0}
        return frozenset(v if v in true else -v for v in range(1, self.cnf.variables + 1))

    def _slice(self, assumed: Sequence[int], end: float) -> bool | None:
        if (before := self._work()) >= end:
            raise OutOfPatience
        self._solver.conf_budget(
            int(min(tuning.SAT_SLICE, 1 + (end - before) / tuning.USUAL_CONFLICT))
        )
        # Not `solve`, which reports an exhausted budget as "unsatisfiable".
        satisfiable: bool | None = self._solver.solve_limited(assumed)
        self.effort.spent += self._work() - before  # an answer is kept, whatever it has cost
        return satisfiable

    def _work(self) -> int:
        counts = self._solver.accum_stats()
        propagating = counts["propagations"] // tuning.PROPAGATIONS_PER_UNIT
        return int(tuning.CONFLICT * counts["conflicts"] + propagating)

    def refutation(self) -> str:
        """After `solve` has returned None: the proof, with the CNF's clauses numbered from 1."""
        import pysolvers

        if any(loaded < self._loaded for _, loaded in self._refuted):
            # Refuted assumptions use up numbers that the trace does not show, so those of later
            # clauses cannot be told. A solver that has all the clauses from the start goes again.
            with Sat(self.cnf, self.effort) as again:
                for assumed, _ in self._refuted:
                    again.solve(assumed)
                return again.refutation()
        pysolvers.flushpr(self._trace)
        # Few conflicts can leave a vast proof. A rival may end before it could be checked.
        replaying = self._file.seek(0, os.SEEK_END) // tuning.PROOF_BYTES_PER_UNIT
        if replaying > self._work():
            self.effort.spend(replaying - self._work())
        self._file.seek(0)
        proof = _renumbered(self._file, len(self.cnf.clauses))
        self.exhibit(proof)
        return proof

    def exhibit(self, proof: str = "") -> None:
        """Hand the formula to `verifier export`, if that is who is asking."""
        if self.effort.exhibits is not None:
            files = {"cnf": dimacs(self.cnf)}
            self.effort.exhibits.append(files | {"lrat": proof} if proof else files)


def dimacs(cnf: Cnf) -> str:
    # One line for each name, whatever characters a user's strings hold.
    lines = [f"c {v} {' '.join(name.split())}" for v, name in cnf.names.items()]
    lines.append(f"p cnf {cnf.variables} {len(cnf.clauses)}")
    lines += [" ".join(map(str, [*clause, 0])) for clause in cnf.clauses]
    return "\n".join(lines) + "\n"


def _nameless_file() -> IO[bytes]:
    """Left to choose a folder, `tempfile` tests it with a named file that a kill would leave."""
    folders = (os.environ.get("TMPDIR", ""), "/tmp")
    return tempfile.TemporaryFile(dir=next((f for f in folders if os.access(f, os.W_OK)), None))


def decide(cnf: Cnf, effort: Effort) -> frozenset[int] | str:
    """A model, or an LRAT refutation."""
    with Sat(cnf, effort) as sat:
        model = sat.solve()
        if model is None:
            return sat.refutation()
        sat.exhibit()
        return model


def describe(cnf: Cnf) -> Description:
    return {"solver": SOLVER, "variables": cnf.variables, "clauses": len(cnf.clauses)}


def _renumbered(trace: Iterable[bytes], inputs: int) -> str:
    """Keep the steps that the empty clause needs, and number them after the input clauses.

    CaDiCaL numbers clauses as they arise, so derived ones may fall among the inputs: the k-th input
    has the k-th number that no step uses. It does not notice a write that fails, so we must.
    """
    steps = _steps(trace)
    unused = (name for n in itertools.count(1) if (name := b"%d" % n) not in steps)
    names = list(itertools.islice(unused, inputs))
    in_order = int(names[-1]) == inputs
    new = {} if in_order else {old: b"%d" % n for n, old in enumerate([*names, *steps], 1)}
    needed, lines = {next(reversed(steps))}, [b""]
    while steps:
        name, (literals, hints) = steps.popitem()
        if name in needed:
            needed.update(cited := hints.split())
            needed.remove(name)
            if not in_order:
                name, hints = new[name], b" ".join(map(new.get, cited, cited))
            lines.append(b"%b%b 0 %b 0" % (name, literals, hints))
    if not needed.issubset(names):  # room was found again, after some steps had been lost
        raise OSError(_CUT_SHORT)
    return b"\n".join(reversed(lines)).decode()


def _steps(trace: Iterable[bytes]) -> dict[bytes, tuple[bytes, bytes]]:
    """The literals and the hints of each step, up to the empty clause."""
    steps = {}
    for line in trace:
        name, _, rest = line.partition(b" ")
        if not rest.startswith(b"d"):
            literals, _, hints = (b" " + rest).partition(b" 0 ")
            steps[name] = literals, hints[: -len(b" 0\n")]
            if not literals and line.endswith(b"\n"):
                return steps
    raise OSError(_CUT_SHORT)
