"""From expressions to one graph of terms, and from there to solvers.

    terms, graph        what a term is, and the builders; `columns` holds their lists of values,
                        and `partial` the functions that they apply
    symbolic            lists and sets that are kept in parts
    lifted, unroll      each operation, and each expression, on symbolic values
    shapes, decimals    a domain as variables
    rules, moves        a puzzle's rules and moves as terms, with `offers` for picks and draws
    rewriting           terms with some parts replaced
    lookalikes          the tallies and tables that must not be confused
    thresholds          the sizes at which a method changes

The lowerings are `constraints` (to the clauses of `cnf`), `arrays` (by way of `vectors`), `machine`
and `counting`. On them stand `strategy`, `game`, `backtracking`, `packed`, `arguments` and
`interchange`.
"""
