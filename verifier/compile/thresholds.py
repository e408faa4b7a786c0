"""The sizes at which the compiler changes its method. They never change what a term means.

The values after a type in `Annotated` are those that the campaign tries in place of the default.
Read each as `thresholds.NAME`, when it is needed, so that the campaign can.
"""

from __future__ import annotations

from typing import Annotated

# Terms
TABLE_LIMIT: Annotated[int, 4, 30] = 20_000  # the most values, or combinations, that are tabulated
INTEGER_BITS = 1000  # integers of fewer bits are added and compared as sums
LONG_PRODUCT: Annotated[int, 2] = 3  # factors, from which a remainder is taken one by one,
MODULUS_LIMIT = 2**64  # if the modulus is below this
REPEAT_LIMIT = 20  # `product` is unrolled for a smaller `repeat`
CHOICE_LIMIT = 1000  # and `combinations` for a smaller size
NARROW: Annotated[int, 2, 5] = 1024  # an integer with more values is known by its bounds
ARGUMENT_VALUES: Annotated[int, 0] = 40  # and so, in an argument, is one with more than this
SMALL_PRODUCT: Annotated[int, 0] = 4096  # cases, up to which `*`, `//` and `%` are tables
SET_VALUES: Annotated[int, 0] = 64  # a set with more is measured by comparing its items
HIGHEST_POWER = 64  # a greater exponent is not multiplied out
TRIAL_DIVISORS = 2000  # `is_prime` and `divisors` of a wide number divide by no more than this
COMMON_DENOMINATOR = 2**64  # fractions are put over one denominator that is no greater
SHORT_SUM = 2**32  # with a greater numerator or denominator, a sum of few cases is just a table
POWER_CASES = 200_000  # a power of a wide number with no more cases is just a table
DIGIT_BY_DIGIT = 20_000  # a longer range whose digits are asked about has a variable for each
LONG_NUMBER = 2**60  # `gcd`, `lcm` and `isqrt` of a number this large have no circuit,
FEW_STATES = 10**7  # unless its variables have more combinations of values than this
LONG_COLUMN: Annotated[int, 1] = 8  # a longer table is worth remembering
LONG_LIST_OF_GUARDS: Annotated[int, 1] = 12  # in a longer one, positions are not sums
FEW_PARTS = 8  # so few are quicker to go through again than to remember

# Arrays
SPARSE_TABLE = 8  # a table by value may be this many times longer than the values
LONGEST_SIEVE = 2 * 10**8  # greater numbers are tested for primality one by one
SIEVED_PER_TEST = 1000  # so many numbers are sieved in the time that testing one takes

# Constraints
REVISIONS: Annotated[int, 0] = 40  # of each term, on average, before narrowing gives up
CHAIN_LIMIT = 60  # differences are added up along chains of at most this many variables
# A condition on 0, 1, 2, ... variables with no more cases is written as the cases that decide it.
LOCAL_ROWS: Annotated[tuple[int, ...], (1, 1024), (1,)] = (1, 1024, 1024, 256, 256)
LEAST_CLIQUE = 4  # fewer terms that all differ stay as pairs, unless they have no value to spare
# In checking a symmetry, a term of two variables with no more cases is a table.
TABLE_ROWS: Annotated[int, 0] = 256
MERGING_BLOCK: Annotated[int, 5] = 1 << 17  # rows of a merging scan that are worked out at once
MERGING_BLOCK_ENTRIES = 1 << 24  # the most such rows, times the steps

# Backtracking
WORD_OF_A_SET: Annotated[int, 2, 5] = 62  # bits, of values or of resources
MASKED_VALUES = 248  # a variable with more tries them all
MASK_CASES: Annotated[int, 0, 12] = 20_000  # the most for which a condition is a table of masks
ALL_MASKS = 4_000_000  # and the most in all such tables
LINES_TO_JUDGE = 60_000  # that are run before a first guess at how many are to come
KEYS_AT_ONCE: Annotated[int, 1] = 1 << 16  # that are tallied before Python reads them

# Clauses
DIRECT_LIMIT: Annotated[int, 2] = 16  # a variable with more values has the order encoding
PAIRWISE_LIMIT: Annotated[int, 0] = 40  # "at most one" of more literals is a count
UNARY_LIMIT: Annotated[int, -1] = 12_000  # pairs of values, beyond which a sum is in binary
CASE_LIMIT = 200_000  # the most cases of an operation that has no circuit
BREAKING_LENGTH: Annotated[int, 3] = 400  # places in which a state is compared with its image

# Sweeps
TABULATED_RANGE: Annotated[int, 0, 2] = 64  # a function of one integer with no more is a step
STEP_VALUES = 64  # a step with more would merge too little to pay for itself
WIDE_RESIDUAL: Annotated[int, 1] = 24  # arguments, which are worth a look-up first
# Of a node, past which each may tabulate as many values again.
MANY_BRANCHES: Annotated[int, 1] = 100
SUMMAND_PAIRS: Annotated[int, 0] = 50_000  # the most in a product that is multiplied out
EXPANSION_DEPTH = 200  # a deeper term is one summand

# Strategies and games
TABLE_BATCH_ENTRIES: Annotated[int, 16] = 1 << 19  # of a table of moves, worked out at once
TABLE_BATCH_SIDE: Annotated[int, 2] = 64  # the fewest of its states, or of its moves
FEW_OUTCOMES: Annotated[int, 0] = 16  # of all moves; so few are counted one by one
FEW_WAYS: Annotated[int, 0] = 4  # and for so few, the sets that they leave are machine words,
WORD_STATES: Annotated[int, 0] = 63  # if there are no more states than such a word has bits
SPARSE_MOVES: Annotated[int, 0] = 16  # one move in so many is picked out, not copied with the rest
OPTIONS_AT_ONCE: Annotated[int, 2] = 256  # moves whose sets are read out of the arrays
ORBIT_BATCH: Annotated[int, 8] = 1 << 13  # successors whose images are chosen at once
DRAWS_TO_TRY: Annotated[int, 1] = 256  # so few draws of a move are tried one by one
POSITION_BITS: Annotated[int, 2, 5] = 62  # in each word of a game's position

# Machine code
INTERPRETED_LINES: Annotated[int, 3_000] = 200_000  # that CPython runs before routines are compiled
RUNS_OF_A_LINE: Annotated[int, 0] = 400  # and so many more for each line that was generated
INTERPRETED_LAP: Annotated[int, 1, 100] = 20_000  # lines, after which a routine returns
NATIVE_LAP: Annotated[int, 1, 100] = 4_000_000  # and so many of machine code
SIEVED_AT_ONCE: Annotated[int, 100] = 1 << 16  # numbers, for `is_prime`

# Packed states
BATCH_KEYS: Annotated[int, 200] = 1 << 15  # at a time, so that arrays stay in the cache
BATCH_CELLS = 1 << 23  # the most keys times rows
FEW_MOVES: Annotated[int, 0] = 1_000  # of a rule; so few have a block each
FEW_SETS: Annotated[int, 1] = 200  # or lists, to pick from; more are built item by item
BLOCK_ROWS = 4_096  # of a block of many moves
FEW_DRAWS: Annotated[int, 0] = 40  # of a move; more are made item by item, where they have items
EVALUATED_DRAWS: Annotated[int, 0] = 500  # of a state, where alike states are merged
ITEM_ROWS: Annotated[int, 8] = 1 << 17  # that such a scan extends at once
SCANNED_ROWS = 64  # what it is taken to give for each state
# A draw has a node of its own if it has so many ways, and so many states can share it.
WORTH_SHARING: Annotated[int, 1] = 4
STRETCH_ARCS: Annotated[int, 20] = 1 << 16  # that are valued at once
SMALL_LAYER: Annotated[int, 0] = 24  # nodes, up to which Python is faster than NumPy
DIRECT_KEYS: Annotated[int, 0] = 1 << 25  # up to which each has a place of its own
FIRST_HASH_BITS = 12  # of the first hash table for more
HASH_ROOM = 3  # a hash table has this many places to a key, or more
BOX_WIDENING = 3  # a digit's range grows by this many times its length, on each side
KEYS_PER_LAYER: Annotated[int, 1, 4] = 12_000  # tabulating so many costs as much as a layer
HEAVY_LAYER = 50_000  # arcs, from which a layer wastes nothing that a box could save
BOX_ARCS: Annotated[int, -1] = 40_000_000  # the most in a box's table
TRIAL_LAYERS: Annotated[int, 2] = 100  # after which their width is judged
THIN_LAYER = 100  # nodes, below which a box is worth trying
SLIM_LAYER = 20  # and below which a sparse search is
BARE_LAYER = 4  # and below which the evaluator is faster than arrays
WIDE_LAYER = 200  # nodes, at which a sparse search gives up
SPARSE_KEYS: Annotated[int, 1, 3] = 2_000  # that it expands at a time
MOST_SPARSE_KEYS = 5_000_000  # and in all
SPARSE_STEPS_PER_CALL = 80  # so many take as long as one call of NumPy

# Arguments
LONG_CANCELLATION: Annotated[int, 2] = 4  # parts, from which like ones are cancelled
LARGE_CONDITION: Annotated[int, 0] = 200_000  # its arguments, times the transitions
FEW_CHANGES: Annotated[int, 0] = 2  # a move that changes no more slots is not split
FEW_PICKS: Annotated[int, 0] = 16  # so few values are always taken one by one
PICKS_PER_SLOT: Annotated[int, 0] = 8  # and so many integers, since they may name places
OTHER_PICKS = 5_000  # and so many values that are not integers
PICKS_TRIED = 128  # of more values than this, only those near each end are tried
PICKS_AT_AN_END = 3  # so many at each
