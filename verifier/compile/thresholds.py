"""The sizes at which the compiler changes its method. They never change what a term means."""

# Terms
TABLE_LIMIT = 20_000  # the most values, or combinations of values, that are ever tabulated
INTEGER_BITS = 1000  # integers of fewer bits are added and compared as sums
LONG_PRODUCT = 3  # the remainder of a product of this many factors is taken factor by factor,
MODULUS_LIMIT = 2**64  # if the modulus is below this
REPEAT_LIMIT = 20  # `product` is unrolled for a smaller `repeat`
CHOICE_LIMIT = 1000  # and `combinations` for a smaller size
NARROW = 1024  # an integer with more values than this is known only by its bounds
ARGUMENT_VALUES = 40  # and so, in an argument, is one with more than this
SMALL_PRODUCT = 4096  # `*`, `//` and `%` are tables up to this many cases, and circuits beyond
SET_VALUES = 64  # a set of a few items with more values is measured by comparing the items
HIGHEST_POWER = 64  # a greater exponent is not multiplied out
TRIAL_DIVISORS = 2000  # `is_prime` and `divisors` of a wide number divide by no more than this
COMMON_DENOMINATOR = 2**64  # fractions are put over one denominator that is no greater
SHORT_SUM = 2**32  # with a greater numerator or denominator, a sum of few cases is just a table
POWER_CASES = 200_000  # a power of a wide number with no more cases is just a table
DIGIT_BY_DIGIT = 20_000  # a longer range whose digits are asked about has a variable for each
LONG_NUMBER = 2**60  # `gcd`, `lcm` and `isqrt` of a number this large have no circuit,
FEW_STATES = 10**7  # unless its variables have more combinations of values than this

# Constraints
REVISIONS = 40  # narrowing looks at each term this many times, on average, before it gives up
CHAIN_LIMIT = 60  # differences are added up along chains of at most this many variables
# A condition on 0, 1, 2, ... variables with no more cases is written as the cases that decide it.
LOCAL_ROWS = (1, 1024, 1024, 256, 256)
LEAST_CLIQUE = 4  # fewer terms that all differ stay as pairs, unless they have no value to spare
TABLE_ROWS = 256  # in checking a symmetry, a term of two variables with no more cases is a table

# Clauses
DIRECT_LIMIT = 16  # a variable with more values has the order encoding
PAIRWISE_LIMIT = 40  # "at most one" of more literals is a count, not a clause for each pair
UNARY_LIMIT = 12_000  # a sum that would take more pairs of values to count is added in binary
CASE_LIMIT = 200_000  # the most cases of an operation that has no circuit
BREAKING_LENGTH = 400  # a state is compared with its image in at most this many places

# A game's positions
ONE_HOT_LIMIT = 16  # up to so many values get a bit each, which makes any test on them one mask
