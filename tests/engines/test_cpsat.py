"""The ways in which OR-Tools answers wrongly without a word, and the adapter's guard for each."""

import itertools
import signal
import subprocess
import sys
from fractions import Fraction

import pytest

from verifier.engines import cpsat
from verifier.engines.engine import Effort, OutOfEffort
from verifier.language.errors import Unsupported


def choosing(k, n):
    model = cpsat.Model()
    bits = [model.variable([(0, 1)]) for _ in range(n)]
    model.linear([(1, bit) for bit in bits], [(k, k)])
    return model, bits


def test_every_solution_is_listed_once():
    model, bits = choosing(6, 12)  # several workers lose half of these
    expected = [row for row in itertools.product((0, 1), repeat=12) if sum(row) == 6]
    assert cpsat.solutions(model, bits, 1000, Effort()) == expected


def test_a_free_variable_does_not_multiply_the_solutions():
    model, bits = choosing(1, 3)
    model.variable([(0, 9)])
    assert cpsat.solutions(model, bits, 1000, Effort()) == [(0, 0, 1), (0, 1, 0), (1, 0, 0)]


def test_a_model_with_an_objective_is_not_listed():
    model, bits = choosing(1, 3)
    model.minimise(1, bits[0])
    with pytest.raises(ValueError, match="objective"):
        cpsat.solutions(model, bits, 1000, Effort())


def test_a_list_cut_short_is_no_answer():
    model, bits = choosing(12, 24)
    with pytest.raises(Unsupported, match="more than 100 solutions"):
        cpsat.solutions(model, bits, 100, Effort())
    with pytest.raises(OutOfEffort):
        cpsat.solutions(model, bits, 10**7, Effort(budget=1000))


@pytest.mark.parametrize("number", [Fraction(1, 3), 0.5, 2**64, -(2**53) - 1])
def test_numbers_that_would_be_rounded_or_wrapped_are_refused(number):
    model = cpsat.Model()
    x = model.variable([(0, 9)])
    for attempt in (
        lambda: model.linear([(number, x)], [(0, 0)]),
        lambda: model.linear([(1, x)], [(number, 9)]),
        lambda: model.variable([(0, number)]),
        lambda: model.table([x], [[number]]),
        lambda: model.minimise(number, x),
    ):
        with pytest.raises(Unsupported, match="53 bits"):
            attempt()


def test_an_overflowing_model_is_refused_rather_than_called_infeasible():
    model = cpsat.Model()
    model.linear([(2**50, model.variable([(0, 2**50)]))], [(0, 1)])
    with pytest.raises(Unsupported, match="refuses the model"):
        cpsat.solve(model, Effort())


def test_an_optimum_is_read_from_the_variables_and_is_exact():
    model = cpsat.Model()
    model.minimise(-3, model.variable([(0, 2**53 - 1)]))
    assert cpsat.solve(model, Effort()) == (2**53 - 1,)


def test_an_infeasible_model_has_no_solution():
    model, bits = choosing(4, 3)
    assert cpsat.solve(model, Effort()) is None
    assert cpsat.solutions(model, bits, 10, Effort()) == []


def test_the_same_model_gives_the_same_solution():
    assert len({cpsat.solve(choosing(10, 30)[0], Effort()) for _ in range(5)}) == 1


def test_a_solve_keeps_the_handler_for_ctrl_c_and_imports_no_pandas():
    program = f"""
import signal, sys
from verifier.engines import cpsat
from verifier.engines.engine import Effort
assert "ortools" not in sys.modules
signal.signal(signal.SIGINT, lambda *_: print("handled"))
model = cpsat.Model()
model.variable([(0, 1)])
cpsat.solve(model, Effort())
signal.raise_signal({int(signal.SIGINT)})
print("pandas" in sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout.split() == ["handled", "False"], run.stderr
