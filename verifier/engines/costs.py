"""The prices of work, in units of effort. They steer the engines, and no verdict rests on them.

A unit is roughly a microsecond on the machine of docs/benchmarks.md. A name that ends in PER_UNIT
says how many such things one unit buys.
"""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verifier.compile.counting.events import Events

# Racing

TURN = 20_000  # that an engine has at a time, after its trial
HEAD_START = 30_000  # that the entrants have, before a further one is worth making
QUESTION = 5_000  # setting up for one, and checking its answer

# Solvers
LOADED_CLAUSE = 3  # into CaDiCaL
MODEL_VARIABLES_PER_UNIT = 4  # read back from it
CONFLICT, PROPAGATIONS_PER_UNIT = 20, 3
USUAL_CONFLICT = 100  # with the propagations that lead to it
PROOF_BYTES_PER_UNIT = 8  # trimmed and replayed
PARSED_CHARACTERS_PER_UNIT = 4  # of a model for CP-SAT
SIMPLEX_STEP = 30

# Graphs of play

UNFOLDED_DRAW = 15  # worked out by the evaluator
TRIED_RENAMING = 100  # on one state, besides its draws
VALUED_DRAW = 5
RECALLED_STAGE = 100  # with both players' pasts

# Exact equations
FRACTION_STEP = 3
ROWS_PER_UNIT = 10  # in looking for the shortest
ELIMINATED_BITS_PER_UNIT = 256  # of each entry, besides one unit
LIFTED_ENTRIES_PER_UNIT = 4  # of the matrix, for one digit of the solution
INVERTED_ENTRIES_PER_UNIT = 300  # for one pivot

# Constraints

COMPILED_TERM = 60  # unrolled, narrowed and rewritten
WRITTEN_CLAUSE = 3
MODELLED_CONSTRAINT = 30
RELATION = 10  # of the graph in which symmetries are sought
LISTED_VALUE, IMAGED_VALUE = 3, 0.5  # of one variable in one solution, and in each of its images
LONG_LIST = 500  # solutions; each so many more add the price of a search again, as hope fades

# Arguments

TRIED_STEP = 25  # a move and a draw, with the invariant after them
ARGUED_CLAUSE = 10  # compiled and written

# Packed states

SMALL = 30_000  # draws in all, which the evaluator makes and checks in about a second
LOOP_PRICE = 6  # a draw in a loop of chance and choices costs the evaluator this many others
SMALL_STRATEGY = 100_000  # moves tried in all, since the strategy engines' check is cheap
ARRAY_CALL = 1  # of NumPy, besides its items
LISTED_ARCS_PER_UNIT = 10
LEVEL = 30  # of nodes that are valued together, besides their arcs
ITERATED_ARCS_PER_UNIT = 100
FLOATS_PER_UNIT = 1_500  # in a product of a matrix and a vector
FACTORED_FLOATS_PER_UNIT = 3_000  # of the cube of a block's side
REFUSALS_PER_DRAW = 4  # a move that `when` refuses is cheaper for the evaluator than an outcome

# Counting

ENUMERATED_STATE = 20
TERMS_PER_UNIT = 4  # of an enumerated state: the evaluator stops at the first that fails
DEALT_VALUE = 40  # of one slot, tabulated for a sweep
DEALT_TERM = 200
DEALT_PAIR = 20  # of such values, where they are sorted, or a solver is the likelier winner
SCANNED_TERM = 10  # besides its entries
SCANNED_CALL = 1  # of Python, for an entry that NumPy cannot work out
ENTRIES_PER_UNIT = 300
MERGING_CALL = 3  # of NumPy, besides its bytes
MERGED_BYTES_PER_UNIT = 1_500
SORTED_ROWS_PER_UNIT = 6
TABULATED_CASE = 2
STAGING = 600_000  # loading NumPy, and the wait for a solver that may be about to answer
TABLE_OF_COUNTS = 150  # listed by CP-SAT and weighed by the kernel, besides its slots
TABLE_SLOT = 1
AGGREGATED_VALUE = 10  # asking the evaluator what one value of an item adds
BITS_PER_UNIT = 8_000  # of a long number, in multiplying it by a short one
UNROLLED_SLOT, UNROLLED_PAIR = 100, 0.1  # the least that unrolling arrays costs; pairs of slots
SUMMAND = 100  # finding a plan for one part of an expectation
EVENT_PRICES = {
    "builds": 4,
    "arguments": 0.45,
    "recalls": 2,
    "profiles": 5,
    "entries": 1,
    "other_entries": 10,
    "breaks": 0.2,
    "points": 2,
    "labels": 0.07,
    "leaf_cells": 1,
    "inner_cells": 10,
    "surveys": 20,
    "uses": 2,
    "relabellings": 10,
    "nodes": 2,
    "branches": 2,
    "splits": 9,
    "columns": 10,
    "column_fills": 3,
    "merges": 3,
    "classes": 0.25,
}
RELABELLED_LEAF = 10  # in guessing what a plan will cost
_counts_of = operator.attrgetter(*EVENT_PRICES)


def of_events(events: Events) -> int:
    """All the work that has gone into the residuals and the sweeps of one question."""
    return int(sum(map(operator.mul, EVENT_PRICES.values(), _counts_of(events))))
