"""The OR-Tools adapter: CP-SAT on integer models. It proves nothing, so its answers need checking.

The model is written as text and solved through `cp_model_helper`. The usual `cp_model` takes half
a second to import, and its expressions silently round fractions and wrap products.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from verifier.engines import tuning
from verifier.engines.engine import SECOND, Description, Effort
from verifier.language.errors import Unsupported

SOLVER = "CP-SAT"
LARGEST = 2**53  # beyond this, CP-SAT's objective is inexact

ClosedRange = tuple[int, int]
CpValues = tuple[int, ...]


def _text(numbers: Iterable[int]) -> str:
    listed = list(numbers)
    for number in listed:
        if not isinstance(number, int) or abs(number) > LARGEST:
            raise Unsupported("CP-SAT takes only integers of at most 53 bits")
    return str([+number for number in listed])


def _domain(intervals: Iterable[ClosedRange]) -> str:
    return _text(end for interval in intervals for end in interval)


def _expression(variable: int, coefficient: int = 1) -> str:
    return f"{{ vars: {variable} coeffs: {coefficient} }}"


class Model:
    """Variables are numbers from 0. The negation of a 0/1 variable v is written ~v."""

    def __init__(self) -> None:
        self.variables: list[str] = []
        self.constraints: list[str] = []
        self.objective = ""

    def variable(self, intervals: Iterable[ClosedRange], name: str = "") -> int:
        label = f"name: {json.dumps(name.encode('ascii', 'replace').decode())} " if name else ""
        self.variables.append(f"variables {{ {label}domain: {_domain(intervals)} }}")
        return len(self.variables) - 1

    def _add(self, constraint: str) -> None:
        self.constraints.append(f"constraints {{ {constraint} }}")

    def linear(
        self,
        parts: Sequence[tuple[int, int]],
        within: Iterable[ClosedRange],
        when: int | None = None,
    ) -> None:
        """The sum of coefficient * variable lies in one of the ascending intervals."""
        guard = "" if when is None else f"enforcement_literal: {when} "
        coefficients, variables = _text(c for c, _ in parts), _text(v for _, v in parts)
        fields = f"vars: {variables} coeffs: {coefficients} domain: {_domain(within)}"
        self._add(f"{guard}linear {{ {fields} }}")

    def clause(self, literals: Iterable[int]) -> None:
        self._add(f"bool_or {{ literals: {_text(literals)} }}")

    def all_different(self, variables: Iterable[int]) -> None:
        self._add(f"all_diff {{ exprs: [{', '.join(map(_expression, variables))}] }}")

    def table(self, variables: Iterable[int], rows: Iterable[Sequence[int]]) -> None:
        columns = ", ".join(map(_expression, variables))
        self._add(f"table {{ exprs: [{columns}] values: {_text(x for r in rows for x in r)} }}")

    def equate(self, target: int, operation: str, variables: Iterable[int]) -> None:
        """The target is the "min" or the "max" of the variables, or their "*", "//" or "%"."""
        sign = -1 if operation == "min" else 1
        parts = ", ".join(_expression(variable, sign) for variable in variables)
        kind = {"*": "int_prod", "//": "int_div", "%": "int_mod"}.get(operation, "lin_max")
        self._add(f"{kind} {{ target {_expression(target, sign)} exprs: [{parts}] }}")

    def minimise(self, coefficient: int, variable: int) -> None:
        self.objective = f"objective {{ vars: {variable} coeffs: {_text([coefficient])} }}"

    def text(self) -> str:
        return "\n".join([*self.variables, *self.constraints, self.objective]).rstrip() + "\n"

    def describe(self) -> Description:
        sizes = {"variables": len(self.variables), "constraints": len(self.constraints)}
        return {"solver": SOLVER, **sizes}


def solve(model: Model, effort: Effort) -> CpValues | None:
    """The value of each variable in a solution, optimal if there is an objective; or None."""
    attempts = _attempts(model, effort, "")
    response = next(attempts)
    while not _finished(response, effort):
        response = next(attempts)
    return tuple(response.solution) if response.status.name == "OPTIMAL" else None


def improvements(model: Model, effort: Effort) -> Iterator[CpValues]:
    """The best solution of each attempt that finds one. The last is optimal."""
    for response in _attempts(model, effort, ""):
        if response.status.name in ("FEASIBLE", "OPTIMAL"):
            yield tuple(response.solution)
        if _finished(response, effort):
            return


def solutions(model: Model, shown: Sequence[int], limit: int, effort: Effort) -> list[CpValues]:
    """The values of the shown variables in every solution, each once and in ascending order."""
    from ortools.sat.python.cp_model_helper import SolutionCallback

    if model.objective:
        raise ValueError("with an objective, CP-SAT would list only the improving solutions")
    found: set[CpValues] = set()

    class Collector(SolutionCallback):
        def OnSolutionCallback(self: Any) -> None:
            values = list(self.Response().solution)
            found.add(tuple([values[variable] for variable in shown]))
            if len(found) > limit:
                self.StopSearch()

    options = "enumerate_all_solutions: true cp_model_presolve: false linearization_level: 0"
    for response in _attempts(model, effort, options, Collector()):
        if len(found) > limit:
            raise Unsupported(f"there are more than {limit:,} solutions to list")
        if _finished(response, effort):
            break
    return sorted(found)


def _attempts(model: Model, effort: Effort, options: str, callback: Any = None) -> Iterator[Any]:
    """CP-SAT cannot be paused, so it starts again with each allowance. Raises after the last."""
    from ortools.sat.python import cp_model_helper

    text = model.text()
    effort.spend(len(text) // tuning.PARSED_CHARACTERS_PER_UNIT)
    if effort.exhibits is not None:
        effort.exhibits.append({"pbtxt": text})
    proto, parameters = cp_model_helper.CpModelProto(), cp_model_helper.SatParameters()
    # Several workers lose and repeat solutions, and make runs differ. CP-SAT's own handler would
    # turn Ctrl-C into "unknown", and remove Python's.
    options += " num_workers: 1 catch_sigint_signal: false"
    if not (proto.parse_text_format(text) and parameters.parse_text_format(options)):
        raise Unsupported("CP-SAT cannot read the model")
    if problem := cp_model_helper.CpSatHelper.validate_model(proto):
        raise Unsupported(f"CP-SAT refuses the model: {problem.partition(':')[0]}")
    for allowance in effort.allowances():
        parameters.max_deterministic_time = allowance / (2 * SECOND)
        solver: Any = cp_model_helper.SolveWrapper()
        solver.set_parameters(parameters)
        if callback:
            solver.add_solution_callback(callback)
        yield (response := solver.solve(proto))
    raise Unsupported(f"CP-SAT stopped early, with the status {response.status.name}")


def _finished(response: Any, effort: Effort) -> bool:
    """FEASIBLE means cut short: a partial list, or no optimum."""
    finished = response.status.name in ("OPTIMAL", "INFEASIBLE")
    if finished:
        effort.spend(int(response.deterministic_time * SECOND))
    return finished
