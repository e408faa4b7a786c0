"""The thresholds that choose between routes, each with values that force one side or the other."""

from verifier.engines.counting.plans import plans

# Where nothing works, a SAT engine would otherwise try ever longer plans.
ALWAYS = {"engines.strategy.unlisted._LONGEST": 6}
# No puzzle of the campaign is hard enough for its symmetries to be looked for.
ALWAYS["engines.constraints.PLAIN_TRIAL"] = 0
# Wherever a process is offered for merging, however little that saves, it is merged.
ALWAYS |= {"engines.quotient.solving.FEW_DRAWS": 0, "engines.quotient.guessing.LEAST_ORDER": 2}
# A scan that merges would wait for longer than any engine is given here.
ALWAYS["engines.costs.STAGING"] = 0
_COMPILER = {
    "language.domains._SHORT": [1],
    "language.remembering._DEAR": [1],
    "language.remembering.WORTH_GROUPING": [1],
    "language.remembering.WALKS_BEFORE_GROUPING": [0],
    "compile.thresholds.TABLE_LIMIT": [4, 30],
    "compile.thresholds.NARROW": [2, 5],
    "compile.thresholds.SMALL_PRODUCT": [0],
    "compile.thresholds.SET_VALUES": [0],
    "compile.columns.LONG": [1],
    "compile.thresholds.LONG_PRODUCT": [2],
}
_CONSTRAINTS = {
    "compile.thresholds.REVISIONS": [0],
    "compile.thresholds.LOCAL_ROWS": [(1, 1024), (1,)],
    "compile.thresholds.DIRECT_LIMIT": [2],
    "compile.thresholds.PAIRWISE_LIMIT": [0],
    "compile.thresholds.UNARY_LIMIT": [-1],
}
_ARGUMENTS = _CONSTRAINTS | {
    "compile.arguments.cancelling._LONG": [2],
    "compile.thresholds.ARGUMENT_VALUES": [0],
    "compile.arguments.successors._LARGE": [0],
    "compile.arguments.transitions._FEW_CHANGES": [0],
    "compile.arguments.ways._FEW": [0],
    "compile.arguments.ways._PLACES": [0],
}
PACKED_THRESHOLDS = {
    "engines.costs.SMALL": [0],
    "engines.costs.SMALL_STRATEGY": [0],
    "engines.packed.exact.DENSE": [0],
    "engines.packed.loops.CHEAP_LOOPS": [0],
    "engines.packed.refinement._LEAST_BLOCK": [1],
    "engines.packed.solving.EXACT_BITS": [-1],
    "compile.packed.arcs._STRETCH": [20],
    "compile.packed.arcs.SMALL_LAYER": [0],
    "compile.packed.blocks._FEW_MOVES": [0],
    "compile.packed.listing._KEYS_PER_LAYER": [1, 4],
    "compile.packed.listing._PATIENCE": [2],
    "compile.packed.listing._SCOUTED": [1, 3],
    "compile.packed.listing._TABLE_ARCS": [-1],
    "compile.packed.numbering._DIRECT": [0],
    "compile.packed.rules._BATCH": [200],
}
THRESHOLDS = {
    "strategy": _COMPILER
    | _ARGUMENTS
    | PACKED_THRESHOLDS
    | {
        "engines.strategy._MANY_STARTS": [0],
        "engines.strategy.contest.SYMMETRY_AFTER": [0],
        "engines.strategy.search._FIRST_LISTING": [2],
        "engines.strategy.symmetry._ORDER_LIMIT": [3],
        "engines.strategy.prices.LAP": [1],
        "engines.strategy.beam._WIDTHS": [(1, 2, 99)],
        "engines.strategy.deepening._MANY_STEPS": [0],
        "engines.strategy.unlisted.REPLAY_LIMIT": [0],
        "engines.strategy.unlisted._ALL_AT_ONCE": [0],
        "engines.strategy.survey._AFFORDABLE": [0, 30],
        "engines.strategy.survey._ROUNDS": [0],
        "engines.strategy.ranks._WHOLE_ROUNDS": [0],
        "compile.strategy.tabulator._BATCH": [16],
        "compile.strategy.plays._DRAWS_TO_TRY": [1],
    },
    "game": _COMPILER
    | _ARGUMENTS
    | PACKED_THRESHOLDS
    | {
        "engines.game.routes._SMALL": [0],
        "engines.game.strategies._AFFORDABLE": [0],
        "engines.game.search._SHORT": [0, 2],
        "engines.game.pieces._FEWEST": [1, 2, 99],
        "compile.thresholds.ONE_HOT_LIMIT": [0, 2],
        "compile.game.code._WORTH_REMEMBERING": [0],
    },
    "counting": _COMPILER
    | _CONSTRAINTS
    | {
        "compile.counting.builder.TABULATED_RANGE": [0, 2],
        "compile.counting.substitution._WIDE": [1],
        "compile.counting.sweep._MANY_BRANCHES": [1],
        "compile.thresholds.TABLE_ROWS": [0],
        "compile.constraints.scan._BLOCK": [5],
        "compile.constraints.merging._BLOCK": [5],
        "compile.thresholds.BREAKING_LENGTH": [3],
        "engines.constraints._MANY_CASES": [2],
        "compile.counting.summands.PRODUCT_LIMIT": [0],
        "engines.counting._SHORT": [0],
        "engines.costs.HEAD_START": [0],
    },
    "process": _COMPILER
    | _ARGUMENTS
    | PACKED_THRESHOLDS
    | {"engines.play.equations.DENSE_FILL": [0], "engines.quotient.FEW_STATES": [0]},
}


def _plans_with(field):
    """In place of `plans`, so that no other sort of plan can win the race."""

    def only(dealt, root):
        offered = list(plans(dealt, root))
        return [plan for plan in offered if getattr(plan, field)] or offered

    return {"engines.counting.sweeping.plans": only}


def _no_search(*terms):
    return iter(())


# What the aims of `puzzles` force.
SYMMETRIC_SETS = {"engines.strategy.contest.SYMMETRY_AFTER": 0}
BACKWARDS = {
    "engines.strategy.blind.forwards": _no_search,
    "engines.strategy.contest.Contest._deepen": _no_search,
}
NO_REPLAY = {"engines.strategy.unlisted.REPLAY_LIMIT": 0}
COMPILED_TABLES = {"engines.strategy.survey._AFFORDABLE": 0}
IN_FORM = {"engines.game.strategies._AFFORDABLE": 0}
PIECES = {"engines.game.routes._SMALL": 0, "engines.game.pieces._FEWEST": 2}
MIRRORS = {"engines.game.routes._SMALL": 0, "engines.game.pieces._FEWEST": 99}
SIEVES, RELABELLING, COLUMNS = map(_plans_with, ("sieve", "relabel", "columns"))
LINEARITY = {"engines.costs.SUMMAND": 0, "engines.costs.HEAD_START": 10**9}
BREAKING = {"engines.constraints.PLAIN_TRIAL": 0}
DIGIT_BY_DIGIT = {"language.domains._SHORT": 1, "compile.thresholds.DIGIT_BY_DIGIT": 0}
NO_TABLES = {
    "compile.thresholds.NARROW": 2,
    "compile.thresholds.TABLE_LIMIT": 2,
    "compile.thresholds.POWER_CASES": 0,
}
PRIME_SIEVE = NO_TABLES | {"compile.thresholds.TRIAL_DIVISORS": 0}
ASCENDING = {"engines.counting._FEW": 0, "engines.counting._SPARSE": 1}
AGGREGATES = {"engines.counting._SHORT": 0}
NO_LOOK = {"engines.argument._NEAREST": 0, "engines.argument._SAMPLE": 0}
PACKED = {"engines.costs.SMALL": 0, "engines.costs.SMALL_STRATEGY": 0}
QUOTIENTS = {"engines.quotient.FEW_STATES": 0}
ROUNDED = PACKED | {"engines.packed.solving.EXACT_BITS": -1, "engines.packed.loops.CHEAP_LOOPS": 0}
FEW_NODES = {"engines.play._FIRST_PART": 6, "engines.play._GROWTH": 2}
