"""Checks answers about processes, all of which are values of graphs of play."""

from verifier.kernel.play import check

__all__ = ["check"]
