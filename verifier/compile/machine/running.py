"""Runs routines a lap at a time: in CPython at first, and as machine code once that pays.

A routine keeps its stack in an array, and returns after each lap. So a race can pause it, a signal
is heard within milliseconds, and the change to machine code loses nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from verifier.compile import thresholds
from verifier.compile.machine.parts import NotPortable, Routine

if TYPE_CHECKING:
    from verifier.compile.machine.native import Native


class Machine:
    """Python calls only the `entries`. `lines` were generated for them. No part may refer to its
    machine, so that the memory is given back as soon as the machine's owner lets go of it."""

    def __init__(self, *entries: Routine, lines: int = 0) -> None:
        self._entries = entries
        self._native: Native | None = None
        self._may_compile = True
        self.patience = thresholds.INTERPRETED_LINES + thresholds.RUNS_OF_A_LINE * lines

    @property
    def is_native(self) -> bool:
        return self._native is not None

    @property
    def is_due(self) -> bool:
        """Whether the next lap will begin by compiling."""
        return self._may_compile and self.patience <= 0

    def stay_in_python(self) -> None:
        self._may_compile = False

    def compile(self) -> None:
        """Unless some routine calls on Python."""
        if self._may_compile:
            from verifier.compile.machine.translation import Module

            self._may_compile = False
            with suppress(NotPortable):
                module = Module(self._entries)
                from verifier.compile.machine.native import Native

                self._native = Native(module, self._entries)

    def foresee(self, lines: float) -> None:
        """The next lap is to begin by compiling, if so many lines are likely to come."""
        if lines >= self.patience:
            self.patience = min(self.patience, 0)

    def expect(self, lines: float) -> None:
        """Compiles at once, if so many lines are about to be run that it would anyway."""
        if lines >= self.patience:
            self.compile()

    def call(self, entry: Routine, *arguments: int) -> int:
        return self._native.call(entry, *arguments) if self._native else entry(*arguments)

    def laps(self, entry: Routine) -> Iterator[int]:
        """The entry is allowed about so many lines, and returns how many are left. It is called
        until some are. Yields the lines that each lap took."""
        left = 0
        while left <= 0:
            self.expect(0)
            allowed = thresholds.NATIVE_LAP if self._native else thresholds.INTERPRETED_LAP
            left = self.call(entry, allowed)
            self.patience -= allowed - left
            yield allowed - left
