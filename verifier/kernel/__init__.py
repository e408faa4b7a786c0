"""The kernel: the only code that says "proved". It imports no engine and no solver.

    judge                  from evidence to answers, and from answers to a verdict
    proofs, evidence       the records of evidence, and what a check gives back
    families               which checkers may answer a question
    certificate, formats   a statement with its evidence, and each version of its file
    bound, unbounded       bounds on any graph of play, and gains that have none
    lrat, clauses          refutations
    guard                  holds the compiler against the evaluator, by `sampling` and `valuation`

The checkers are `strategy`, `game`, `counting`, `play`, `packed`, `quotient`, `argument` and
`regions`. Those that go by clauses share `constraints`.
"""
