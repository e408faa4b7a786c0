"""Arrangements by plain CP-SAT on one worker.

Usage: arrangements_cpsat.py {queens N | schur N COLOURS}
"""

import sys

from ortools.sat.python import cp_model

model, solver = cp_model.CpModel(), cp_model.CpSolver()
solver.parameters.num_workers = 1


def queens(n):
    class Tally(cp_model.CpSolverSolutionCallback):
        count = 0

        def on_solution_callback(self):
            self.count += 1

    column = [model.new_int_var(0, n - 1, "") for _ in range(n)]
    for slope in (-1, 0, 1):
        model.add_all_different(c + slope * row for row, c in enumerate(column))
    solver.parameters.enumerate_all_solutions = True
    solver.solve(model, tally := Tally())
    return tally.count


def schur(n, colours):
    has = {x: [model.new_bool_var("") for _ in range(colours)] for x in range(1, n + 1)}
    for a in has:
        model.add_exactly_one(has[a])
        for b in range(a, n - a + 1):
            for c in range(colours):
                model.add_bool_or(~has[a][c], ~has[b][c], ~has[a + b][c])
    return solver.solve(model) != cp_model.INFEASIBLE


print(globals()[sys.argv[1]](*map(int, sys.argv[2:])))
