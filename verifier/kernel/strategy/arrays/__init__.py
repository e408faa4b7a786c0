"""The checks of strategies that work on arrays, at the level "compiled".

table     the compiled moves on listed states
guard     which is held against the evaluator
classes   the same on classes of states, and as shifts
space     steps on sets, from a table
symmetry  renamings that keep a table, and the moves that they make needless
ranks     a bound from single states
replay    a plan or a decision graph, played from every start at once
stops     a bound by counting, where no table could hold the moves
orbits    breadth-first search, up to symmetry
"""
