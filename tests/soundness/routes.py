"""The routes by which a verdict can come. Each must give enough of the campaign's verdicts.

Records, their optional fields and the questions are read from the product, so a new one appears
here at once, with a count of 0.
"""

import dataclasses
import pkgutil
from contextlib import ExitStack, contextmanager
from importlib import import_module
from itertools import compress
from unittest import mock

from tests.soundness.naive import advice, games, hidden, processes
from tests.soundness.naive.rules import DEPENDENT_DRAWS, GUARDED_NEXT
from verifier.compile.decimals import Decimals
from verifier.compile.game.forms import FORMS
from verifier.compile.lifted.quotients import is_quotient
from verifier.kernel import proofs
from verifier.kernel.proofs.game import InForm, Margins, Nimbers, Replies
from verifier.kernel.proofs.quotient import Quotient
from verifier.kernel.proofs.strategy import ADAPTIVE, BLIND, PAIRS, Grouping
from verifier.language.kinds import SIGNATURES
from verifier.language.values import Between

ENOUGH = 500
PREFIX = "route: "  # in a tally
_MERGED, _BOUNDS, _WEIGHTED = "states merged into classes", "bounds", "a weighted domain"
_IN_THE_TEXT = {"recursion": "fun_down(", "a variable over `tables`": "'chart': 'tables("}
_CARRIED = "a puzzle that carries an argument"
_TABLE_ROLES = ("objects that are a table's keys", "objects that are a table's values")
# Reductions that leave no mark on the evidence: a function of the kernel, and a test of its result.
_UNMARKED = {
    "an aligned sweep": ("verifier.kernel.counting.sweeps._swept", lambda sweep: sweep.aligned),
    "a number dealt digit by digit": (
        "verifier.compile.counting.dealt.dealt_domains",
        lambda domains: Decimals in map(type, domains),
    ),
    "a fraction too wide for a table": ("verifier.compile.lifted.ratios.fraction", is_quotient),
    "a circuit for a root or a divisor": (
        "verifier.compile.lifted.integer_functions._suit_a_loop",
        bool,
    ),
    "a variable with a period": (
        "verifier.compile.constraints.merging._choices",
        lambda choices: choices[2].max(initial=0) > 1,
    ),
    "sights numbered move by move": (
        "verifier.kernel.strategy.arrays.space.numbered_by_move",
        lambda table: any(type(outcome.sight) is int for outcome in table.outcomes),
    ),
    "a walk in machine code": (
        "verifier.kernel.game.walk.CheckedWalk",
        lambda walk: walk.machine.is_native,
    ),
    "the bound from untouchable moves": ("verifier.kernel.game.walk.Untouchable", bool),
    "a scan in machine code": (
        "verifier.compile.counting.scanned.Backtracking",
        lambda search: search.machine.is_due,
    ),
    "gathered flags": ("verifier.kernel.counting.scans.Gathered", lambda problem: problem._groups),
    "resources": ("verifier.compile.backtracking.search.Resources", lambda found: found.takes),
    "masks": ("verifier.compile.backtracking.search.Masks", lambda masks: masks.rows),
    "late terms": ("verifier.compile.backtracking.search.Rest", lambda rest: not rest.is_needless),
    "weights that read the state": ("verifier.compile.offers._weighted", bool),
    "a draw made item by item": ("verifier.compile.packed.effects.bind_items", bool),
    "a pick made item by item": ("verifier.compile.packed.blocks.reading", bool),
    "a chance node": ("verifier.compile.packed.layout.Layout.chance_keys", len),
    "compiled draws on merged states": ("verifier.kernel.quotient.guard.some_outcomes", bool),
    "a sorted slice": ("verifier.compile.counting.aggregated.by_ranked_total", bool),
    "a sieve of primes": ("verifier.compile.arrays.steps._sieve", len),
}
_MARKS_OF_A_RULE = (advice.A_SET, advice.A_MIX, advice.ILLEGAL)
_TRAITS = [
    *(f"{DEPENDENT_DRAWS} in a {kind}" for kind in ("strategy", "game", "process")),
    *(f"{GUARDED_NEXT} in the form {form}" for form in ("literal", *FORMS)),
    *(f"a rule in a {kind}" for kind in ("strategy", "game", "process")),
    *(f"a rule that {mark}" for mark in _MARKS_OF_A_RULE),
    *(f"a rule that reads `{word}`" for word in advice.KNOWLEDGE),
    *(games.CHANCE, games.AGAIN, games.DEALT, hidden.HIDDEN, hidden.MIXED, processes.HIDDEN),
    *(processes.DEAD_END, _BOUNDS, _WEIGHTED, _CARRIED, "a valid argument", "an invalid argument"),
    *_IN_THE_TEXT,
    *_TABLE_ROLES,
]


def _records():
    for module in pkgutil.iter_modules(proofs.__path__, f"{proofs.__name__}."):
        if module.name.endswith(".regions"):  # which have a part of the campaign to themselves
            continue
        for value in vars(import_module(module.name)).values():
            is_own = isinstance(value, type) and value.__module__ == module.name
            if is_own and issubclass(value, proofs.Proof) and not value.__subclasses__():
                yield value


def _optional(record):
    """Each field that a record may leave unused, with the value that it then has."""
    fields = dataclasses.fields(record)
    flags = {field.name: False for field in fields if field.type == "bool"}
    return flags | {f.name: f.default for f in fields if f.default is not dataclasses.MISSING}


def every():
    found = []
    for record in _records():
        name = f"record {record.__name__}"
        found += [name, *(f"{name} with {field}" for field in _optional(record))]
    found += [f"the form {form}" for form in ("literal", *FORMS)]
    found += [f"the view {view}" for view in (ADAPTIVE, BLIND, PAIRS)]
    found += dict.fromkeys(f"question {q}" for questions in SIGNATURES.values() for q in questions)
    return [*found, _MERGED, *_UNMARKED, *_TRAITS]


def taken(tables, question, truth, evidence, value):
    """The routes of one verdict, and some names that are none."""
    kind, (name, asked) = tables["kind"], question
    found = {f"question {name}", *truth.traits, *(f"{t} in a {kind}" for t in truth.traits)}
    for part in evidence.parts():
        record = f"record {type(part).__name__}"
        used = (f for f, unused in _optional(part).items() if getattr(part, f) != unused)
        found |= {record, *(f"{record} with {field}" for field in used)}
        if isinstance(part, Grouping):
            found.add(f"the view {part.view}")
            found.update([_MERGED] * (len(set(part.classes)) < len(part.classes)))
    if isinstance(evidence, InForm | Margins | Nimbers | Replies):
        form = f"the form {getattr(evidence, 'form', 'literal')}"
        found |= {form, *(f"{trait} in {form}" for trait in truth.traits)}
    if isinstance(evidence, Quotient):
        for domain, role in zip(tables["state"].values(), evidence.roles):
            found.update(compress(_TABLE_ROLES, role) if domain.startswith("tables(") else ())
    marks = {
        f"a rule in a {kind}": "following" in asked or "strategy" in asked,
        "a valid argument" if value is True else "an invalid argument": name == "valid",
        _CARRIED: "arguments" in tables and name != "valid",
        _BOUNDS: isinstance(value, Between),
        _WEIGHTED: "weighted" in f"{tables['state']} {tables.get('moves')}",
    }
    marks |= {trait: text in str(tables) for trait, text in _IN_THE_TEXT.items()}
    return found | {mark for mark, holds in marks.items() if holds}


@contextmanager
def watched():
    """Yields a set, to which each unmarked reduction is added when the kernel uses it."""
    seen = set()

    def spy(route, function, test):
        def spying(*arguments):
            result = function(*arguments)
            seen.update([route] * bool(test(result)))
            return result

        return spying

    with ExitStack() as stack:
        for route, (name, test) in _UNMARKED.items():
            stack.enter_context(mock.patch(name, spy(route, pkgutil.resolve_name(name), test)))
        yield seen
