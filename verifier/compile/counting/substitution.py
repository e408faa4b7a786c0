"""Replaces the leaves of residuals, and builds again whatever stands on them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from verifier.bits import bit_set
from verifier.compile import thresholds
from verifier.compile.counting.builder import ResidualBuilder
from verifier.compile.counting.residuals import Profile, Residual


class Substitution(dict[Residual, Residual]):
    """Maps each residual to what becomes of it, working that out on first use."""

    def __init__(
        self,
        residuals: ResidualBuilder,
        variables: Iterable[int],
        replace: Callable[[int, Profile], Residual],
    ) -> None:
        self._residuals, self._replace, self._touched = residuals, replace, bit_set(variables)

    def __missing__(self, root: Residual) -> Residual:
        touched = self._touched
        if not root.variables & touched:
            return root
        # Most nodes of a sweep are a shift or a step of something that has been done already.
        if len(root.args) == 1 and (argument := self.get(root.args[0])):
            new = self[root] = self._residuals.build(root.op, root.data, [argument])
            return new
        pending = [root]
        while pending:
            x = pending.pop()
            if x in self:
                continue
            if x.op == "leaf":
                self[x] = self._replace(*x.data)
                continue
            args = self._touched_in(x) if len(x.args) >= thresholds.WIDE_RESIDUAL else x.args
            if waiting := [a for a in args if a.variables & touched and a not in self]:
                pending += [x, *waiting]
            elif args is x.args:
                self[x] = self._residuals.build(x.op, x.data, list(map(self.get, args, args)))
            else:
                self[x] = self._rebuilt(x, tuple(map(self.__getitem__, args)))
        return self[root]

    # Fillings of one variable touch the same few arguments, and often leave the same in them.

    def _touched_in(self, x: Residual) -> list[Residual]:
        known, key = self._residuals.touched, (x, self._touched)
        if key not in known:
            known[key] = [a for a in x.args if a.variables & self._touched]
        return known[key]

    def _rebuilt(self, x: Residual, new: tuple[Residual, ...]) -> Residual:
        known, key = self._residuals.rebuilt, (x, self._touched, new)
        self._residuals.events.recalls += 1
        if key not in known:
            known[key] = self._residuals.build(x.op, x.data, list(map(self.get, x.args, x.args)))
        return known[key]


def filling(build: ResidualBuilder, items: Mapping[int, int]) -> Substitution:
    """Each of these variables holds the item with that number."""
    return Substitution(build, items, lambda v, profile: build.const(profile.values[items[v]]))


def renaming(build: ResidualBuilder, names: Mapping[int, int]) -> Substitution:
    """Each of these slots gives way to another of its deal."""
    return Substitution(build, names, lambda v, profile: build.leaf(names[v], profile))
