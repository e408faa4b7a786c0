"""From conditions on terms to clauses.

    narrowing   the bounds that the conditions leave to each term
    problem     the conditions rewritten inside those bounds, as a list of constraints
    local       a constraint on a few small variables, as the cases that decide it
    distinct    terms that differ in pairs, as a count for each value
    encoder     constraints as clauses, by way of `views`, `totals`, `words` and `gates`
    merging     constraints on arrays, by `stages`, in which pasts with the same future become one
    structure   constraints as a graph, in which a symmetry can be found and checked

Each step keeps the solutions exactly: a model of the clauses gives a solution, and each solution
has a model. The same terms always give the same clauses.
"""
