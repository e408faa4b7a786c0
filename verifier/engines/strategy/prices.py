"""The prices of the strategy engines' work, in units of effort. No verdict rests on them.

A name that ends in PER_UNIT says how many such things one unit buys.
"""

# Listing states
START = 8
START_TRIED = 10  # against `given`, one at a time
PICK_EVALUATED, MOVE_EVALUATED = 3, 10
PICKS_PER_EVALUATION = 4  # a pick that `when` refuses is cheaper than an outcome
BATCH = 200  # of the compiled table, besides its entries
LAYER_TERM = 12  # each term is worked out for each layer of states, however thin that is
ENTRIES_PER_UNIT = 20
NEW_STATE = 30
HASHED_ENTRIES_PER_UNIT = 15  # in a round of the search for classes
STEP_ENTRIES_PER_UNIT = 2  # read into steps on sets

# Ranks
RANKING_ROUND = 100
RANKED_ENTRIES_PER_UNIT = 60

# Searching over sets
LAP = 5_000  # after which a search lets the others run
BUDGET_RAISED = 100
SET_EXPANDED = 20  # besides its steps
STEP_TRIED = 2  # in shifts, besides its own
SHIFTS_PER_UNIT, BLIND_SHIFTS_PER_UNIT = 2, 3
STEP_COMPARED = 3  # with the others, on one set
OPTION_REFUTED = 4
SET_DEQUEUED = 3

# A beam
MOVE_COMPILED = 1_500
BEAM_TERM = 20  # at each depth
BEAM_STATE, BEAM_TERMS_PER_UNIT = 3, 200

# Symmetries
GROUP_ENTRIES_PER_UNIT = 20
CANONICAL_SET = 25  # besides weighing each state of each of its images
WEIGHED_STATES_PER_UNIT = 3_000

# Writing formulas
TREE_CLAUSE = 2
PLAY_CLAUSE = 10

_PROBES, _PROBE_IN_BITS, _BITS_PER_UNIT = 60, 2_400, 24_000


def of_subset_query(elements: int, sets: int) -> int:
    """It probes at most so many elements, each of which has a bit for every set."""
    return 1 + min(elements, _PROBES) * (_PROBE_IN_BITS + sets) // _BITS_PER_UNIT
