"""Strategy puzzles compiled: moves tabulated on listed states, and plays as clauses."""
