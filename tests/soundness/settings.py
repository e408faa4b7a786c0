"""How the campaign moves the thresholds that choose between routes. The tables give the values."""

from contextlib import ExitStack, contextmanager
from typing import get_type_hints
from unittest import mock

from verifier.compile import thresholds
from verifier.engines import tuning
from verifier.engines.counting.plans import plans

# Where nothing works, a SAT engine would otherwise try ever longer plans.
ALWAYS = {"LONGEST_PLAN": 6}
# No puzzle of the campaign is hard enough for its symmetries to be looked for.
ALWAYS["PLAIN_TRIAL"] = 0
# Wherever a process is offered for merging, however little that saves, it is merged.
ALWAYS |= {"UNMERGED_DRAWS": 0, "LEAST_ORDER": 2}
# A scan that merges would wait for longer than any engine is given here.
ALWAYS["STAGING"] = 0
# And so would machine code.
ALWAYS |= {"MACHINE_CODE": 0, "TRANSLATED_LINE": 0}
TABLES = (thresholds, tuning)
# The evaluator imports neither table, so its few thresholds go by their paths.
_EVALUATOR = {
    "language.domains._SHORT": (1,),
    "language.remembering._DEAR": (1,),
    "language.remembering.WORTH_GROUPING": (1,),
    "language.remembering.WALKS_BEFORE_GROUPING": (0,),
}
TRIED = _EVALUATOR | {
    name: hint.__metadata__
    for table in TABLES
    for name, hint in get_type_hints(table, include_extras=True).items()
    if hasattr(hint, "__metadata__")
}


@contextmanager
def changed(settings):
    """Each is a name in one of the tables, or else the path of something in the package."""
    with ExitStack() as stack:
        for name, value in settings:
            if "." in name:
                stack.enter_context(mock.patch(f"verifier.{name}", value))
            else:
                (table,) = (table for table in TABLES if hasattr(table, name))
                stack.enter_context(mock.patch.object(table, name, value))
        yield


def _plans_with(field):
    """In place of `plans`, so that no other sort of plan can win the race."""

    def only(dealt, root):
        offered = list(plans(dealt, root))
        return [plan for plan in offered if getattr(plan, field)] or offered

    return {"engines.counting.sweeping.plans": only}


# What the aims of `puzzles` force.
SYMMETRIC_SETS = {"SYMMETRY_AFTER": 0, "SEARCH_LAP": 1}
_NEVER = 10**12
BACKWARDS = {"FORWARDS_AFTER": _NEVER, "DEEPENING_AFTER": _NEVER, "ANY_STRATEGY_AFTER": _NEVER}
CLOSURE = BACKWARDS | {"BACKWARDS_AFTER": _NEVER, "CLOSURE_AFTER": 0, "FEW_POSITIONS": 2}
ON_ARRAYS = {"AFFORDABLE_TABLE": -1, "SMALL_TABLE": -1, "SHIFTED_STATES": -1}
LEADERS = ON_ARRAYS | SYMMETRIC_SETS | {"FORWARDS_AFTER": _NEVER}
LONG_PLANS = ON_ARRAYS | {"ROWS_REPLAYED": -1}
GREEDY = {"GREEDY_STARTS": 0}
KNOWN_STATE = {"SMALL_STRATEGY": 0, "FEW_RENAMINGS": 1}
NO_REPLAY = {"AFFORDABLE_REPLAY": 0}
COMPILED_TABLES = {"AFFORDABLE_TABLE": 0}
IN_FORM = {"AFFORDABLE_GAME_CHECK": 0}
NATIVE = {"INTERPRETED_LINES": 0, "RUNS_OF_A_LINE": 0}
WALKS = IN_FORM | {"SHORT_GAME_SEARCH": 10**6}
PIECES = {"SHORT_GAME_SEARCH": 0, "FEWEST_PIECES": 2}
MIRRORS = {"SHORT_GAME_SEARCH": 0, "FEWEST_PIECES": 99}
SIEVES, RELABELLING, COLUMNS = map(_plans_with, ("sieve", "relabel", "columns"))
LINEARITY = {"SUMMAND": 0, "HEAD_START": 10**9}
BREAKING = {"PLAIN_TRIAL": 0}
DIGIT_BY_DIGIT = {"language.domains._SHORT": 1, "DIGIT_BY_DIGIT": 0}
NO_TABLES = {
    "NARROW": 2,
    "TABLE_LIMIT": 2,
    "POWER_CASES": 0,
}
PRIME_SIEVE = NO_TABLES | {"TRIAL_DIVISORS": 0, "SIEVED_AT_ONCE": 100}
ASCENDING = {"FEW_ARRANGEMENTS": 0, "ASCENDING_SPARSITY": 1}
AGGREGATES = {"SHORT_ARRAYS": 0}
NO_LOOK = {"NEAREST_MOVES": 0, "SAMPLED_SPOTS": 0}
PACKED = {"SMALL_PLAY": 0, "SMALL_STRATEGY": 0}
QUOTIENTS = {"UNMERGED_STATES": 0}
BY_ITEMS = PACKED | {"FEW_DRAWS": 0, "FEW_SETS": 1, "WORTH_SHARING": 1}
QUOTIENTS_BY_ITEMS = QUOTIENTS | {"FEW_DRAWS": 0, "EVALUATED_DRAWS": 0, "UNMERGED_ARCS": 0}
ROUNDED = PACKED | {"EXACT_BITS": -1, "CHEAP_LOOPS": 0}
FEW_NODES = {"FIRST_PART": 6, "PART_GROWTH": 2}
