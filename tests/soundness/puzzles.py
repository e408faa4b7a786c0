"""The aims of the campaign: which puzzles to make, and which engines to put them to.

The first four range over all that a kind can say, and go to every engine. Each of the others has
a shape, thresholds and engines that lead to routes which those seldom reach.
"""

import random
from typing import NamedTuple

from tests.soundness import settings
from tests.soundness.makers.counting import CountingMaker
from tests.soundness.makers.games import GameMaker
from tests.soundness.makers.processes import ProcessMaker
from tests.soundness.makers.strategies import StrategyMaker
from verifier.language.kinds import SIGNATURES
from verifier.language.values import Between

_MAKERS = {maker.kind: maker for maker in (StrategyMaker, GameMaker, CountingMaker, ProcessMaker)}
KINDS = tuple(_MAKERS)
_ARGUMENT, _PACKED, _QUOTIENT = "an argument", "packed states", "interchangeable objects"


class Aim(NamedTuple):
    kind: str
    shape: str  # a method of the kind's maker
    questions: int = 3  # to ask of each, at most
    forced: dict = {}  # noqa: RUF012, thresholds
    engine: str = ""  # only those whose name, method or function is this
    to_beat: Between | None = None  # with it, an engine may stop at its first bounds


AIMS = {kind: Aim(kind, "general") for kind in KINDS} | {
    "hard sets": Aim("strategy", "symmetric", 2, settings.SYMMETRIC_SETS, "search"),
    "easy sets": Aim("strategy", "blind", 3, settings.BACKWARDS, "search"),
    "no plan": Aim("strategy", "blind", 2, {}, "plans"),
    "pairs": Aim("strategy", "fixed", 3, {}, "search"),
    "no tree": Aim("strategy", "unheeded", 3, {}, "decision trees"),
    "sights": Aim("strategy", "secrets", 3, {}, "plans"),
    "plans": Aim("strategy", "planned", 5, settings.NO_REPLAY),
    "few draws": Aim("strategy", "contested", 2, {}, "search"),
    "compiled draws": Aim("strategy", "contested", 2, settings.COMPILED_TABLES, "search"),
    "sets on arrays": Aim("strategy", "general", 3, settings.ON_ARRAYS, "search"),
    "leaders": Aim("strategy", "symmetric", 2, settings.LEADERS, "search"),
    "tolls": Aim("strategy", "tolled", 2, {}, "search"),
    "closure": Aim("strategy", "networks", 2, settings.CLOSURE, "search"),
    "hidden maps": Aim("strategy", "mazes", 1, settings.GREEDY, "one strategy"),
    "cosets": Aim("strategy", "turntables", 2, settings.COMPILED_TABLES, "a chain of cosets"),
    "long plans": Aim("strategy", "blind", 2, settings.LONG_PLANS, "search"),
    "multisets": Aim("strategy", "toggles", 3, settings.KNOWN_STATE, "moves that commute"),
    "orbits": Aim("strategy", "exchanges", 2, settings.KNOWN_STATE, "up to symmetry"),
    "first moves": Aim("strategy", "secrets", 3, {}, "search"),
    "ruled strategies": Aim("strategy", "ruled", 4),
    "argued strategies": Aim("strategy", "argued", 5, {}, _ARGUMENT),
    "packed strategies": Aim("strategy", "visible", 3, settings.PACKED, _PACKED),
    "split": Aim("game", "guarded_sums", 2, settings.IN_FORM, "search_compiled"),
    "live": Aim("game", "guarded_pins", 2, settings.IN_FORM, "search_compiled"),
    "machine walks": Aim("game", "general", 2, settings.WALKS | settings.NATIVE, "search_compiled"),
    "untouchable moves": Aim("game", "partisan", 4, settings.WALKS, "search_compiled"),
    "pieces": Aim("game", "pieces", 3, settings.PIECES, "search_compiled"),
    "mirrors": Aim("game", "mirrored", 3, settings.MIRRORS, "search_compiled"),
    "packed games": Aim("game", "visible", 4, settings.PACKED, _PACKED),
    "rounded games": Aim("game", "visible", 3, settings.ROUNDED, _PACKED, Between()),
    "margins": Aim("game", "scoring", 1, {}, "search_compiled"),
    "chance": Aim("game", "chancy", 4),
    "ruled games": Aim("game", "ruled", 5),
    "bluffing": Aim("game", "bluffing", 4),
    "mixes": Aim("game", "simultaneous"),
    "argued games": Aim("game", "argued", 7, {}, _ARGUMENT),
    "flaws in games": Aim("game", "argued", 7, settings.NO_LOOK, _ARGUMENT),
    "flaws at hand": Aim("game", "flawed", 2, {}, "search"),
    "solvers": Aim("counting", "extremes", 3, {}, "sat"),
    "colourings": Aim("counting", "colourings", 3, settings.BREAKING, "sat"),
    "scans": Aim("counting", "extremes", 4, {}, "scan"),
    "arrangements": Aim("counting", "arrangements", 4, {}, "scan"),
    "placements": Aim("counting", "placements", 4, {}, "scan"),
    "sizes of sets": Aim("counting", "arrangements", 2, {}, "sat"),
    "machine scans": Aim("counting", "arrangements", 2, settings.NATIVE, "scan"),
    "edges of a word": Aim("counting", "edges", 2, settings.NATIVE | settings.NO_TABLES, "scan"),
    "merged scans": Aim("counting", "knapsacks", 4, settings.NO_TABLES, "merging"),
    "periods": Aim("counting", "remainders", 3, settings.NO_TABLES, "merging"),
    "ascending solvers": Aim("counting", "choices", 4, settings.ASCENDING, "ascending solutions"),
    "ascending scans": Aim("counting", "choices", 3, settings.ASCENDING, "ascending scan"),
    "enumeration": Aim("counting", "extremes", 4, {}, "enumeration"),
    "aggregates": Aim("counting", "totals", 2, settings.AGGREGATES, "aggregates"),
    "cells": Aim("counting", "birthdays", 2, {}, "cells"),
    "linearity": Aim("counting", "means", 2, settings.LINEARITY, "sweep"),
    "sieves": Aim("counting", "shuffles", 2, settings.SIEVES, "sweep"),
    "relabelling": Aim("counting", "shuffles", 2, settings.RELABELLING, "sweep"),
    "columns": Aim("counting", "birthdays", 2, settings.COLUMNS, "sweep"),
    "numerals": Aim("counting", "numerals", 2, settings.DIGIT_BY_DIGIT),
    "fractions in clauses": Aim("counting", "fractions", 2, settings.NO_TABLES, "sat"),
    "fractions in a scan": Aim("counting", "fractions", 2, settings.NO_TABLES, "scan"),
    "lists of fractions": Aim("counting", "roundings", 2, settings.NO_TABLES, "solutions"),
    "primes": Aim("counting", "primes", 2, settings.PRIME_SIEVE, "scan"),
    "sieved primes": Aim("counting", "prime_sums", 2, settings.PRIME_SIEVE, "merging"),
    "hidden processes": Aim("process", "hidden", 4, to_beat=Between()),
    "bounds": Aim("process", "endless", 2, settings.FEW_NODES, to_beat=Between()),
    "ruled processes": Aim("process", "ruled", 4),
    "argued processes": Aim("process", "argued", 4, settings.NO_LOOK, _ARGUMENT),
    "packed processes": Aim("process", "visible", 4, settings.PACKED, _PACKED),
    "packed loops": Aim("process", "looping", 3, settings.PACKED, _PACKED),
    "dead ends": Aim("process", "blocked"),
    "packed dead ends": Aim("process", "blocked", 3, settings.PACKED, _PACKED),
    "rounded processes": Aim("process", "visible", 3, settings.ROUNDED, _PACKED, Between()),
    "quotients": Aim("process", "interchangeable", 3, settings.QUOTIENTS, _QUOTIENT),
    "charts": Aim("process", "charted", 3, settings.QUOTIENTS, _QUOTIENT),
    "packed weights": Aim("process", "weighing", 3, settings.PACKED, _PACKED),
    "gambles": Aim("process", "gambling", 1, settings.PACKED),
    "items": Aim("process", "handfuls", 3, settings.BY_ITEMS, _PACKED),
    "packets": Aim("process", "packets", 3, settings.QUOTIENTS_BY_ITEMS, _QUOTIENT),
    "chains": Aim("process", "chains"),
}


def puzzle(aim, seed):
    """The tables of a puzzle, and its questions as (name, arguments)."""
    kind, shape = AIMS[aim][:2]
    maker = _MAKERS[kind](random.Random(f"{aim} {seed}"))
    questions = getattr(maker, shape)()
    return maker.tables, [q for q in questions if q[0] in SIGNATURES[kind]]
