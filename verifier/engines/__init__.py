"""Engines find answers and the evidence for them. Nothing here is trusted.

Each family of evidence has a package of its name with `engines(question) -> list[Engine]`, in the
order of their trials. The other modules serve them all:

    engine                 what an engine is given, and what it gives back
    offers                 which engines there are for a question
    race, contender        the scheduler, and how it pauses an engine
    tuning                 every threshold and price
    sizes, size_probe      how large a puzzle is: by its domains, and by a short walk
    sat, cpsat, lp         the adapters of the solvers
    constraints, linear    a problem of `compile.constraints` for SAT, and for CP-SAT
    optimising             quick ways to a good solution of one
    hints                  what a check rebuilds, and does not believe
    graphs, colouring      walks of graphs, and their symmetries
    groups                 some elements of a group of permutations
    laps                   the price of running routines
"""
