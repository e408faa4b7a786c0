"""Strategy puzzles compiled.

choices    every way to fill some shapes, as columns
keys       a state as one integer
tabulator  what moves do to many states at once
plays      plays as clauses
ground     each move on its own, for a player who knows the state and has no adversary
multisets  ground moves that commute, as clauses
"""
