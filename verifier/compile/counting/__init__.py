"""The lowerings of a counting question. The kernel trusts them at the level "compiled".

slot      one finite variable of the state: a position in a list, or a member of a set
deal      slots that are filled from one stock of items, with or without replacement
root      the value of a state, or why it has none: it fails, or the conditions exclude it
residual  what is left of the root once some slots are filled
zone      slots of one deal that the root cannot tell apart
class     items of one deal that the root cannot tell apart
pool      the items and the slots that are left, which a `Remainder` holds
cell      how many slots of a zone hold items of a class

    question      a question as three terms
    problems      the same as constraint problems, which clauses, `scanned` or `merged` solve
    ascending     for those, a set of a few integers as its members in order
    dealt         the same as one residual, by way of `deals`, `translation` and `builder`
    residuals     their normal form; `events` counts the work done on them
    sweep         counts its values, by way of `substitution`, `cells` and `relabelling`
    summands      a mean as a sum of products of smaller ones
    aggregated    counts without unrolling, by way of `inlining`, `aggregates` and `powers`
"""
