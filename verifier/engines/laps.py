"""Pays for the work of routines."""

from __future__ import annotations

from collections.abc import Iterable

from verifier.compile.machine.running import Machine
from verifier.engines import tuning
from verifier.engines.engine import Effort


def price_of(lines: int, machine: Machine, native_rate: int) -> int:
    return 1 + lines // (native_rate if machine.is_native else tuning.PYTHON_LINES_PER_UNIT)


def pay_for(laps: Iterable[int], machine: Machine, effort: Effort) -> None:
    """Compiling is paid for in advance, so a rival that is about to finish may spare it. A trial
    that cannot afford it goes on in CPython."""
    for lines in laps:
        effort.spend(price_of(lines, machine, tuning.NATIVE_LINES_PER_UNIT))
        if machine.is_due and effort.spent + tuning.MACHINE_CODE > effort.budget:
            machine.stay_in_python()
        elif machine.is_due:
            effort.spend(tuning.MACHINE_CODE)
