"""The base of what an engine and the kernel share through `Instance.derived`."""

from __future__ import annotations


class Frozen:
    """Each attribute is set once. A public one holds an immutable value, and a private one may
    remember the results of a pure function. So no user's slip can change what another is told."""

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, name):
            raise AttributeError(f"{type(self).__name__}.{name} cannot be changed")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__}.{name} cannot be changed")
