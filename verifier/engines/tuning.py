"""Every threshold and price of the engines. They steer the search, and no verdict rests on them.

The values after a type in `Annotated` are those that the campaign tries in place of the default.
Read each as `tuning.NAME`, when it is needed, so that the campaign can.

A price is in units of effort, each roughly a microsecond on the machine of docs/benchmarks.md. A
name that ends in PER_UNIT says how many such things one unit buys. A limit beyond which an engine
declines is no tunable, and stands beside its message.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

from verifier.engines.engine import SECOND

TENTH = SECOND // 10


class Stake(NamedTuple):
    """An engine's part in a race: the effort of its first turn, and then its share of the rest."""

    trial: float
    share: float


# The race
TURN = 20_000  # effort that an engine has at a time, after its trial
# Effort that the entrants have, before a further one is worth making.
HEAD_START: Annotated[int, 0] = 30_000
GUESS_CREDIT = 4  # a guess is taken at its word up to this many times the work behind it
RESTART_GROWTH = 4  # of the allowances of a solver that must start again each time
CROSS_CHECK_TRIAL = 3 * SECOND  # for each second opinion

# Stakes in a counting race. "Modest" is a space of at most MODEST_SPACE, which a scan soon ends.
ENUMERATION_TRIAL = 2 * TENTH  # its share is that of all the others together
AGGREGATES = Stake(4 * TENTH, 8)  # where they apply at all, they are quick
ASCENDING_SAT = Stake(5 * TENTH, 36)  # its formula is far smaller than the plain one
ASCENDING_SCAN = Stake(4 * TENTH, 36)
CPSAT = Stake(2 * TENTH, 1)  # it proves nothing itself
MERGING = Stake(TENTH, 10)  # it pays STAGING first, so it needs a large share
# To find one state. CP-SAT is often quick to an optimum, which spares SAT the climb.
MODEST_SAT_FOR_ONE = Stake(3 * TENTH, 6)
SCAN_FOR_POSSIBLE = Stake(TENTH, 7)
SCAN_FOR_AN_EXTREME = Stake(4 * TENTH, 24)
SAT_FOR_POSSIBLE = Stake(SECOND, 24)
SAT_FOR_AN_EXTREME = Stake(TENTH, 24)
SWEEP_FOR_ONE = Stake(TENTH, 1)
CELLS_FOR_ONE = Stake(TENTH, 0.5)
MERGING_FOR_POSSIBLE = Stake(TENTH, 6)
MERGING_FOR_AN_EXTREME = Stake(TENTH, 20)
# To count. Most counts are of the few solutions of a puzzle.
SAT_FOR_A_COUNT = Stake(5 * TENTH, 12)
SCAN_FOR_A_COUNT = Stake(3 * TENTH, 12)
CELLS_FOR_A_COUNT = Stake(TENTH, 1)
SWEEP_FOR_A_COUNT = Stake(TENTH, 4)
# Chances and means are seldom about so few states that a solver could list them.
CELLS_FOR_A_CHANCE = Stake(TENTH, 2)
SWEEP_FOR_A_CHANCE = Stake(16 * TENTH, 8)
SCAN_FOR_A_CHANCE = Stake(2 * TENTH, 4)
SAT_FOR_A_CHANCE = Stake(2 * TENTH, 1)

# Stakes in the other races. An engine with no share is a reserve.
PACKED_AS_FAVOURITE = Stake(10 * SECOND, 20)  # its rivals do the same work more slowly
PACKED_BEFORE_THE_EVALUATOR = Stake(40 * SECOND, 20)  # whose trial would only delay it
PACKED_FOR_ONE_PLAN = Stake(SECOND // 2, 1 / 4)  # a rival may stumble on one
PACKED_FOR_AN_OPTIMUM = Stake(SECOND, 2)  # play may be too large to list
QUOTIENT_TRIAL = 3 * SECOND  # to guess a symmetry and prove it
SAT_REPLAY_TRIAL = 20 * SECOND  # to show that a plan works from too many starts to play
STRATEGY_TRIAL = 3 * SECOND  # for search, or for SAT over plans where it goes alone
PLANS_TRIAL = SECOND // 2  # for SAT, where search has had the first turn
PLANS_SHARE = 1 / 8  # of SAT beside search, where a strategy is a fixed plan
PLANS_FIRST_TRIAL = 2 * SECOND  # where there are MANY_PICKS
SEARCH_IN_RESERVE = Stake(12 * SECOND, 0)  # behind SAT, for pairs of states
GREEDY = Stake(10 * SECOND, 4)  # for one strategy among many worlds
COSETS = Stake(20 * SECOND, 4)  # it soon declines, or else succeeds
MULTISETS = Stake(3 * SECOND, 4)  # likewise
ORBITS = Stake(3 * SECOND, 8)  # it declines if there is little symmetry
BLIND_DEEPENING_SHARE = 1 / 8  # beside cheapest-first searches, which it seldom beats
CLOSURE_SHARE = 20  # among the searches over sets, where it applies
SEARCH_BEFORE_A_BEAM = SECOND // 10  # its plan would be a shortest one
BEAM_TRIAL = SECOND  # enough for the narrow beams
TREES_TRIAL = SECOND // 5  # for SAT on a bounded question with FEW_STARTS
GAME_SAT_TRIAL = SECOND // 2  # on a bounded question
LITERAL_MARGIN_TRIAL = SECOND // 2  # more for the evaluator, as compiled margins trust more

# Solvers and constraints
SAT_SLICE = 3_000  # conflicts between looks at the budget
PLAIN_TRIAL = SECOND // 20  # of SAT, before symmetries are worth looking for
SAT_SYMMETRY_SEARCH = 4 * SECOND  # the most that is spent on looking for them
SAT_WATCH = SECOND // 2  # between looks at whether a rival has found a better state
MANY_CASES: Annotated[int, 2] = 16  # tests of one term, from which it is worth splitting on
BOUND_PROBE = SECOND // 10  # for a look at whether a bold bound can be met
WORTH_NARROWING = 4  # a bound must divide the number of assignments by this much
UNDECIDED_PROBES = 3  # after so many, a new formula is the better way
SMALL_DISTANCE = 64  # bounds loosen by a half up to here, and fourfold beyond
SECOND_PROBE_PART = 4  # a second look at a bound may take one part in this many of the effort

# Counting
FEW_ARRANGEMENTS = 10_000  # beyond these, the length of the question is worth pricing
MODEST_SPACE = 10**8  # arrangements, through which a scan is sure to get soon
# Items times their values; so few are explained case by case, not aggregated.
SHORT_ARRAYS: Annotated[int, 0] = 150
ASCENDING_MEMBERS = 12  # the most in a set that is taken in order
ASCENDING_SPARSITY = 3  # and the fewest candidates for each
SMALL_DECK = 16  # cards; a longer shuffle is not for a solver to list
SECOND_ORDER = 3 * SECOND  # of work done and foreseen, before a scan tries another order too
NATIVE_TRIAL = 3 * TENTH  # until which a scan that has paid for compiling is given credit
FAIR_OUTLOOK = 16  # a scan pays its price if so many times its work seems still to come,
LEAST_SURCHARGE = 1 / 4  # and no less than this part of it,
MOST_SURCHARGE = 24  # nor more than so many times,
COMPILING_SURCHARGE = 3.0  # or so many for compiling
REORDERING_PART: Annotated[int, 0] = 4  # a swap may add one part in so many to a check
FEW_SLOTS = 3  # with no more, merging is always tried
SWEEP_CREDIT = 2  # near its end, a sweep runs unpaused for so many times what it has spent
SWEEP_LAP = 400  # builds and branches, after which a sweep lets the others run
ENTRIES_PER_BUILD = 10  # of a profile, that count as one build in a lap
FEW_SOLUTIONS = 1_000  # so few states solve a puzzle, and a reader wants to see one
ZONES_TRIED = 64  # the latest, that a slot is tried against
ZONE_SEARCH = 500_000  # effort, after which a proposal that fails is not taken apart
ORDERING_WORK = 2_000_000  # steps, beyond which slots keep their written order
REWRITING_WORK = 4_000_000  # effort, for putting a question in terms of counts
HOPELESS_AGGREGATION = 1_000 * SECOND  # a dearer one is not begun

# Strategies
FEW_STARTS = 300  # with so few, SAT is quick on a bounded question
MANY_STARTS: Annotated[int, 0] = 100_000  # with more, SAT goes first if a plan will do
MANY_PICKS = 5_000_000  # search must list them, while SAT just chooses
AFFORDABLE_TABLE: Annotated[int, 0, 30] = 40_000  # evaluations, for a check at the level "rules"
# Entries of a table of classes, up to which its steps are shifts. A larger one stays in arrays,
SMALL_TABLE: Annotated[int, -1] = 20_000
FEW_SHIFTS: Annotated[int, -1] = 200  # unless all its moves together have so few shifts,
SHIFTED_STATES = 50_000  # or only stop play, and it has no more classes than this
GREEDY_STARTS: Annotated[int, 0] = 200  # from which `solvable` is tried on all of them in step
GREEDY_MOVES = 5_000  # if there are no more moves than this
ROWS_REPLAYED: Annotated[int, 0] = 30_000_000  # beyond which a plan is replayed on a table
PROGRESS_STATES = 50_000  # a larger table takes too long to check, for a bound on the way
USUAL_PICKS = 4  # from a domain that depends on the state
TELLING_MOVES: Annotated[int, 1] = 64  # that may tell all states apart, and so spare the others
REFINEMENT_ROUNDS: Annotated[int, 0] = 60  # after which classes of states are given up
FIRST_LISTING: Annotated[int, 2] = 20_000  # states, before a first search of them
LISTING_GROWTH = 4  # of each listing over the last
PAIR_TABLE = 3_000_000  # pairs of states times moves, up to which pairs give a lower bound
# Of ranking; later ones look only at the parents of lowered states.
WHOLE_ROUNDS: Annotated[int, 0] = 20
REVERSED_EDGES = 50_000_000  # the most that are turned round to find those parents
ELEMENTS_PER_WAITING_SET: Annotated[int, 2] = 40  # in an index of subsets
RANK_LEVELS: Annotated[int, 0] = 200  # up to which they also cut off the search over sets
SEARCH_LAP: Annotated[int, 1] = 5_000  # effort, after which a search over sets lets the others run
# Effort that the other searches over sets have, before this one begins.
FORWARDS_AFTER = BACKWARDS_AFTER = DEEPENING_AFTER = 0
CLOSURE_AFTER: Annotated[int, 0] = SECOND // 10
ANY_STRATEGY_AFTER: Annotated[int, 0] = SECOND // 2
ANY_WILL_DO_AFTER: Annotated[int, 0] = SECOND // 50  # the same search, where no bound is asked for
# Effort on sets that turn out too hard, after which symmetries are looked for.
SYMMETRY_AFTER: Annotated[int, 0] = SECOND // 30
FIRST_EDGES: Annotated[int, 1] = 40  # for each state, in the first graph in which they are sought
SYMMETRY_EDGES = 300_000  # and in all, in the last
SYMMETRY_DEPTH = 30  # a graph that leaves more states free is too small a sample
WASTE_PER_EDGE = 2  # so much more effort must have been wasted before a graph is tried
EFFORT_PER_EDGE = 25  # the most that is spent on a graph,
SYMMETRY_SEARCH = SECOND // 10  # besides this
GROUP_ORDER: Annotated[int, 3] = 400  # the most elements of a group that are listed
GROUP_ENTRIES = 2_000_000  # and the most elements times states
CLOSURE_BITS = 3 * 10**9  # in a table of every image of every state, as a set
CLOSURE_GROWTH = 3  # a player who gets more times as many moves is helped too much
FEW_POSITIONS: Annotated[int, 2] = 5  # of an array; to exchange fewer does not pay
FEW_RENAMINGS: Annotated[int, 1] = 100  # nor does a smaller group, for a known state
# That are tried in turn.
BEAM_WIDTHS: Annotated[tuple[int, ...], (1, 2, 99)] = (16, 128, 1024, 4096, 16_384)
BEAM_DEPTH = 1_000  # moves, after which a beam is given up
# Starts times moves, up to which a plan is checked by replay.
AFFORDABLE_REPLAY: Annotated[int, 0] = 200_000
REMEMBERED_AFTER = 100  # moves; later ones cost a replay little, as states come again
# So few go into the first formula; more are added as they defeat plans.
STARTS_AT_ONCE: Annotated[int, 0] = 100
LONGEST_PLAN = 300  # moves, beyond which SAT tries no plan
LEAST_LEVEL_CLAUSES = 100  # so that a tiny puzzle is not tried to any depth

# Games
# It may give a strategy that the evaluator can check.
SHORT_GAME_SEARCH: Annotated[int, 0] = SECOND // 100
SMALL_SUM: Annotated[int, 0] = 2_000  # positions, about; if the nimbers show no more,
SMALL_SUM_PATIENCE = 6  # that search is made again, for so many times as long
AFFORDABLE_GAME_CHECK: Annotated[int, 0] = SECOND  # what a check with the evaluator may cost
UNBOUNDED_STRATEGY = 4  # times longer than one that stops at the bound from untouchable moves
SMALL_GAME = 3_000_000  # moves in all, up to which a game is solved backwards
# Moves, within which a repeated position is simply searched again.
NEAR_HORIZON: Annotated[int, 0, 2] = 40
FEWEST_PIECES: Annotated[int, 1, 2, 99] = 4  # fewer do not repay the sorting
GAME_SYMMETRIES = 8  # the most that are used: as many as a square has
GAME_SYMMETRY_DEPTH = 3  # a game with more freedom has so many that a few would not help
GAME_SYMMETRY_SEARCH = SECOND // 4  # the most that is spent on looking for them
GAME_SYMMETRY_PASSES = 4  # over the edges, that even the shortest search makes
USUAL_LENGTH = 5  # of a collection that depends on the state
DEAREST_EXPRESSION = 10_000  # nodes; a greater estimate says more about sharing than about work

# Play, by the evaluator
FIRST_PART = 3_000  # nodes of an endless graph that are unfolded for the first bounds
PART_GROWTH = 8  # of each part over the last
FIRST_DEPTH = 24  # moves in the first part; a belief's numbers grow with each
DEPTH_GROWTH = 2  # of each depth over the last
# Entries that one pivot may touch before the rest counts as dense.
DENSE_FILL: Annotated[int, 0] = 150
DENSE_SPEEDUP = 500  # of an entry in an array of machine words over one in a sparse row

# Interchangeable objects
UNMERGED_STATES: Annotated[int, 0] = 2_000  # in the domains; so few are listed as they are
UNMERGED_DRAWS = 10_000  # and so are so few in all that play can reach
UNMERGED_ARCS: Annotated[int, 0] = 10_000_000  # and so many of packed states, with compiled draws
INTERCHANGE_GUESSES = 6  # that the kernel may refuse, before merging is given up
CASTINGS_TRIED = 16  # for the picks and draws of one rule
LEAST_ORDER = 12  # a smaller group does not pay for the evaluator's slowness
MOST_OBJECTS = 2_000  # a larger domain is not taken for one of objects
LEVEL_CHOICES = 64  # that are tried, of the levels that are about objects
STATES_PER_GUESS = 6  # on which a guess is tried

# Packed states
# Draws, which the evaluator makes and checks in about a second.
SMALL_PLAY: Annotated[int, 0] = 30_000
SMALL_STRATEGY: Annotated[int, 0] = 100_000  # moves tried; the strategy engines' check is cheap
VAST_CHOICES: Annotated[int, 0] = 1_000  # picks and draws in one state, which are counted first
SEEMS_LARGE = 4  # times SMALL_PLAY in the domains, from which the size probe is short
SHORT_PROBE_PART = 24  # it then walks one part in this many
LISTABLE_STATES = 1 << 24  # in the domains, which is few enough to be sure of listing them
PACKED_STARTS = 1_500_000  # the most that are listed
PACKED_CHOICES = 20_000  # the most in a state of a strategy puzzle; SAT need not list them
USUAL_DOMAIN = 30  # the size of one that depends on the state
PRECISIONS = (30, 50)  # binary places of the bounds that are tried before the exact value
# Arcs times a fraction's length, up to which exact is cheap.
EXACT_BITS: Annotated[int, -1] = 400_000_000
EXACT_AFTER_BOUNDS = 10  # times that, once bounds have not been enough
SHORT_NUMBER_BITS = 48  # a longer one may be no machine word,
LONG_NUMBER_BITS = 3_000  # and then costs as much as this many bits more
CHEAP_LOOPS: Annotated[int, 0] = 600  # nodes, up to which exact costs little more than bounds
ITERATION_PASSES = 2_000  # before value iteration gives way to policies
PATIENT_PASSES = 60_000  # or so many, for coarse bounds on a large and wide graph
COARSE_BITS = 32  # binary places of such bounds
LARGE_GRAPH = 4_000  # nodes of such a graph
WIDE_GRAPH = 16  # and its nodes to a layer
SAMPLED_ARCS = 5_000  # by which the order of a pass is chosen
DEPTH_CREDIT: Annotated[float, 0] = 1.25  # another order must suit this many times more of them
LEAST_BAND = 8_000  # arcs, below which NumPy's overhead shows
DENSE_NODES: Annotated[int, 0] = 2_500  # up to which the equations are one matrix, however full
BAND_ROOM = 4  # times the square of that is the room for a band, where moves lead to nearby nodes
THIN_BAND = 16  # nodes across; a thinner band is not solved as one
MENDING_ROUNDS = 8  # of a policy that chose wrongly between nearly equal moves
LEAST_BLOCK: Annotated[int, 1] = 64  # unknowns, below which NumPy's overhead shows

# Arguments
SMALL_ARGUMENT = SECOND // 2  # the evaluator takes whatever it can go through for this effort
NEAREST_MOVES = 200  # that are tried for a flaw before anything dear
SAMPLED_SPOTS = 30  # and so many at random
FEW_UNKNOWNS = 12  # states, all of whose sets a search can go through
ARGUMENT_HEAD_START = 20 * SECOND  # over a search that may never end
STARTS_TRIED = 1_000  # before SAT looks for a flawed one

# Prices: racing and solvers
QUESTION = 5_000  # setting up for one, and checking its answer
LOADED_CLAUSE = 3  # into CaDiCaL
MODEL_VARIABLES_PER_UNIT = 4  # read back from it
CONFLICT = 20  # besides its propagations
PROPAGATIONS_PER_UNIT = 3  # in CaDiCaL
USUAL_CONFLICT = 100  # with the propagations that lead to it
PROOF_BYTES_PER_UNIT = 8  # trimmed and replayed
PARSED_CHARACTERS_PER_UNIT = 4  # of a model for CP-SAT
SIMPLEX_STEP = 30  # of GLOP

# Prices: routines
PYTHON_LINES_PER_UNIT = 15  # in CPython
NATIVE_LINES_PER_UNIT = 600  # as machine code
BACKTRACKED_LINES_PER_UNIT = 3_000  # and so many where all its data stay in the cache
MACHINE_CODE = 80_000  # loading wasmtime, and compiling
GENERATED_LINE = 40  # planned and written
TRANSLATED_LINE = 60  # and made into machine code

# Prices: symmetries of a graph
SPLITTER = 4  # a cell by which others are split, besides its edges
SPLIT_PART = 2  # of a cell
EDGES_PER_UNIT = 10  # followed
TOUCHED_PER_UNIT = 3  # vertices at their ends
COPIED_PER_UNIT = 4  # vertices of a colouring

# Prices: constraints
COMPILED_TERM = 60  # unrolled, narrowed and rewritten
WRITTEN_CLAUSE = 3  # by the encoder
MODELLED_CONSTRAINT = 30  # for CP-SAT
RELATION = 10  # of the graph in which symmetries are sought
LISTED_VALUE = 3  # of one variable in one solution
IMAGED_VALUE = 0.5  # and in each of its images
LONG_LIST = 500  # solutions; each so many more add the price of a search again, as hope fades

# Prices: counting
ENUMERATED_STATE = 20  # besides its terms
TERMS_PER_UNIT = 4  # of an enumerated state: the evaluator stops at the first that fails
DEALT_VALUE = 40  # of one slot, tabulated for a sweep
DEALT_TERM = 200  # translated into residuals
DEALT_PAIR = 20  # of values, where they are sorted, or a solver is the likelier winner
PLANNED_PAIR = 3  # of slots, before a scan begins
PLANNED_VALUE = 60  # of a slot, likewise
SCANNED_KEY = 2  # of a solution, read by Python
MERGING_CALL = 3  # of NumPy, besides its bytes
MERGED_BYTES_PER_UNIT = 1_500  # of a layer's columns
SORTED_ROWS_PER_UNIT = 6  # to find those that are equal
TABULATED_CASE = 2  # of a step of a merging scan
STAGING = 600_000  # loading NumPy, and the wait for a solver that may be about to answer
EXTREME_STAGING = 1 / 2  # of that; for an extreme, a scan has as many turns as the solver
TABLE_OF_COUNTS = 150  # listed by CP-SAT and weighed by the kernel, besides its slots
TABLE_SLOT = 1  # of such a table
AGGREGATED_VALUE = 10  # asking the evaluator what one value of an item adds
BITS_PER_UNIT = 8_000  # of a long number, in multiplying it by a short one
ADDED_BITS_PER_UNIT = 60_000  # of a polynomial that is one long number, at its longest
UNROLLED_SLOT = 100  # the least that unrolling an array costs
UNROLLED_PAIR = 0.1  # and more for each pair of slots
SUMMAND = 100  # finding a plan for one part of an expectation
RELABELLED_LEAF = 10  # in guessing what a plan will cost
# Of each of the `Events` in a sweep.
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

# Prices: strategies
LISTED_START = 8  # numbered and kept
START_TRIED = 10  # against `given`, one at a time
PICK_EVALUATED = 3  # against `when`
MOVE_EVALUATED = 10  # with its outcome
RECALLS_PER_EVALUATION = 50  # an outcome that is remembered costs far less
PICKS_PER_EVALUATION = 4  # a pick that `when` refuses is cheaper than an outcome
TABLE_BATCH = 200  # of the compiled table, besides its entries
LAYER_TERM = 12  # each term is worked out for each layer of states, however thin that is
TABLE_ENTRIES_PER_UNIT = 40  # of that table
NEW_STATE = 1  # numbered and looked at
HASHED_ENTRIES_PER_UNIT = 60  # in a round of the search for classes
STEP_ENTRIES_PER_UNIT = 2  # read into shifts
RANKING_ROUND = 100  # besides its entries
RANKED_ENTRIES_PER_UNIT = 60  # in such a round
BUDGET_RAISED = 100  # in iterative deepening
SET_EXPANDED = 20  # besides its steps
STEP_TRIED = 2  # in shifts, besides its own
SHIFTS_PER_UNIT = 2  # of a set of states
SET_ON_ARRAYS = 120  # expanded, besides its entries
SPLIT_ENTRIES_PER_UNIT = 500  # of a table, in doing so
TALLIED_ENTRIES_PER_UNIT = 300  # to find the rarest kinds of branch
MOVES_PER_LEADER = 8  # where there are symmetries, roughly
OPTION_TRIED = 4  # besides the sets that it leaves
SET_DEQUEUED = 3  # in a breadth-first search
SUBSET_PROBES = 60  # the most elements that a query for a subset looks at
SUBSET_PROBE_BITS = 2_400  # what each costs, besides a bit for every set
SUBSET_BITS_PER_UNIT = 24_000  # of those
MOVE_COMPILED = 1_500  # for a beam
BEAM_TERM = 20  # at each depth
BEAM_STATE = 3  # besides its terms
BEAM_TERMS_PER_UNIT = 200  # of one state
GROUP_ENTRIES_PER_UNIT = 20  # in listing a group, or checking a symmetry
CANONICAL_SET = 60  # besides weighing each state of each of its images
WEIGHED_STATES_PER_UNIT = 300  # in those images
ORBIT_QUERY = 100  # for a kept set with an image inside another
ORBIT_STATE = 4  # of a search up to symmetry
GREEDY_ROUND = 800  # besides its rows and terms
GREEDY_ENTRIES_PER_UNIT = 10  # of rows times moves
TREE_CLAUSE = 2  # written for a decision tree
PLAY_CLAUSE = 10  # compiled and written for a plan

# Prices: games
GAME_CLAUSE = 4  # written for SAT
TESTED_PART = 10  # of a sum of live moves
TESTED_OPTION = 2  # in such a part
NODES_PER_UNIT = 4  # of an expression, in the evaluator
ARGUMENTS_PER_UNIT = 10  # of terms, in generated code

# Prices: play and its equations
UNFOLDED_DRAW = 15  # worked out by the evaluator
TRIED_RENAMING = 100  # on one state, besides its draws
VALUED_DRAW = 5  # in exact arithmetic
RECALLED_STAGE = 100  # with both players' pasts
FRACTION_STEP = 3  # in sparse elimination
ELIMINATED_BITS_PER_UNIT = 256  # of each entry, besides one unit
LIFTED_ENTRIES_PER_UNIT = 4  # of the matrix, for one digit of the solution
INVERTED_ENTRIES_PER_UNIT = 300  # for one pivot

# Prices: packed states
ARRAY_CALL = 1  # of NumPy, besides its items
LISTED_ARCS_PER_UNIT = 10  # in listing play
LEVEL = 30  # of nodes that are valued together, besides their arcs
ITERATED_ARCS_PER_UNIT = 100  # in a pass of value iteration
FLOATS_PER_UNIT = 1_500  # in a product of a matrix and a vector
FACTORED_FLOATS_PER_UNIT = 3_000  # of the cube of a block's side
REFUSALS_PER_DRAW = 4  # a move that `when` refuses is cheaper than an outcome
LOOP_PRICE = 6  # a draw in a loop of chance and choices costs the evaluator this many others

# Regions
STATES_WORTH_A_FORMULA = (
    100_000  # in the domains; with fewer, an argument with `answers` is not used
)
FIRST_CASES = 4  # of a claim for every n, that are tried before a proof is
WATCHED_CASES = 8  # in which play is searched for rules that can be read two ways
SEARCH_FOR_A_CASE = 3_000_000  # effort, where there is no proof
SMALL_CASE_TRIAL = 4_000_000  # for one question in such a case
CONFIRMED_SUSPECTS = 4  # cases that fail by a formula, and are then solved
NEARBY_POINTS, TRIED_POINTS = 3_000, 60  # of a region, in looking for a concrete case
DEEPEST_CUT, MOST_PRODUCTS, REFUTATION_TRIAL = 24, 500, 1_500_000  # in refuting one region
SAMPLED_CASES = 14  # for a guess, where one parameter varies
SAMPLING, ONE_SAMPLE = 500_000, 200_000  # effort on them all, and on one
FITTING = 3_000_000  # effort, in seeking a formula for them
STATES_OF_A_WALK = 600  # at which one with no bound is cut off
LONGEST_PERIOD, LONGEST_PERIOD_OF_FORMULAS, MOST_GUESSED_CASES = 128, 6, 40

# Prices: regions
REGION_DOUBT = 150  # a comparison that the facts leave open, with its share of the runs
PIVOTED_ENTRIES_PER_UNIT = 6
FITTED_TERM = 2  # in one sample
CARRY_WALK = 50_000
SMALL_CASE, CASE_SIZE = 600, 10  # besides its questions; and for each unit of its whole numbers

# Prices: arguments
TRIED_STEP = 25  # a move and a draw, with the invariant after them
ARGUED_CLAUSE = 10  # compiled and written
