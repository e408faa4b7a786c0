"""Numbers that belong to version 1 of the certificate format. None of them may be tuned.

An LRAT proof names clauses by their places in a formula, so a stored proof holds only of exactly
the clauses that it was written for. Those depend on the numbers below, and also on which rewriting
rule applies first, on the order in which terms and gates are made, and on the order of a gate's
clauses. `tests/stored/test_clauses.py` pins them all. A better encoding is a new one beside this.
"""

# Terms
TABLE_LIMIT = 20_000  # the most values, or combinations of values, that are ever tabulated
INTEGER_BITS = 1000  # integers of fewer bits are added and compared as sums
LONG_SUM = 100  # a sum that spans more than this many moduli is reduced part by part
LONG_PRODUCT = 3  # and so is a product of this many factors
MODULUS_LIMIT = 2**64  # if the modulus is below this
REPEAT_LIMIT = 20  # `product` is unrolled for a smaller `repeat`
CHOICE_LIMIT = 1000  # and `combinations` for a smaller size

# Clauses
PAIRWISE_LIMIT = 6  # "at most one" of more literals is a chain, not a clause for each pair
LADDER_LIMIT = 400  # a sum with more values is added in binary
FEW_VALUES = 5  # a test on a sum of two that has fewer values always uses the adder
RARE_RESULTS = 2  # and so does one that picks out more values than this

# A game's positions, which evidence gives as integers. They also depend on the order of the ground
# moves and of the variables, and on which moves are merged. The stored samples pin those.
ONE_HOT_LIMIT = 16  # up to so many values get a bit each, which makes any test on them one mask
LIST_BITS = 15  # the low bits, which say whose moves, or which part's, are to be played
