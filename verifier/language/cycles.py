"""Which definitions use themselves. Only functions may."""

from __future__ import annotations

from collections.abc import Mapping

from verifier.language.errors import Place, PuzzleError
from verifier.language.tree import Node


class Uses:
    """For each definition, those that it mentions, and where."""

    def __init__(self) -> None:
        self._used: dict[str, dict[str, Place]] = {}
        self._has_a_cycle = False

    def add(self, user: str, used: str, place: Place, closes_a_cycle: bool) -> None:
        self._used.setdefault(user, {}).setdefault(used, place)
        self._has_a_cycle |= closes_a_cycle

    def recursive(self, definitions: Mapping[str, Node]) -> list[str]:
        cycles = {name: self._cycle(name) for name in definitions if self._has_a_cycle}
        for name, cycle in cycles.items():
            if cycle and definitions[name].op != "lambda":
                raise PuzzleError(
                    f"these definitions form a cycle: {' -> '.join([*cycle, name])}; only a "
                    f"`lambda` may use itself, and `{name}` is none",
                    self._used[cycle[-1]][name],
                )
        return [name for name, cycle in cycles.items() if cycle]

    def _cycle(self, start: str) -> list[str]:
        """The shortest chain of uses that leads back to it, if there is one."""
        chains, met = [[start]], set()
        for chain in chains:
            for name in self._used.get(chain[-1], ()):
                if name == start:
                    return chain
                if name not in met:
                    met.add(name)
                    chains.append([*chain, name])
        return []
