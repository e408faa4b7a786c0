"""Arrays that are read only through their totals, extremes and distinct values need no sweep."""

from __future__ import annotations

import math
from collections import Counter

from verifier.compile.counting.aggregated import AggregatedQuestion, Case
from verifier.engines import tuning
from verifier.engines.engine import Effort, Solution
from verifier.kernel.proofs.counting import Aggregation
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.model.tallies import Valueless, space


def solve(question: Question, effort: Effort) -> Solution:
    aggregated = AggregatedQuestion(question)
    slots = sum(array.length for array in aggregated.arrays.values())
    reading = sum(
        tuning.AGGREGATED_VALUE * len(array.values) for array in aggregated.arrays.values()
    )
    # Any other engine would unroll the arrays before it could be paused, and that may cost more.
    credit = int(tuning.UNROLLED_SLOT * slots + tuning.UNROLLED_PAIR * slots**2)
    for case, _ in aggregated.cases():
        work = reading + _work(case, space(question).bit_length())
        if work * aggregated.case_count > tuning.HOPELESS_AGGREGATION:
            raise Unsupported("the aggregates have too many values together")
        effort.spend(max(work - credit // aggregated.case_count, 0))
        if Valueless.FAILS in case.tally():
            raise Unsupported("an expression fails, and aggregates show no state")
    return Solution(Aggregation(), {"solver": "aggregates", "aggregates": len(case.aggregates)})


def _work(case: Case, bits: int) -> int:
    step = 1 + bits // tuning.BITS_PER_UNIT  # one product of a long number and a short one
    points = math.prod(span.stop - span.start for span in map(case.span, case.totals))
    if points > tuning.HOPELESS_AGGREGATION:
        return points
    rounds = math.prod(2 * len(case.span(best)) for best in case.bests)
    terms = math.prod(len(polynomial) for polynomial, _ in case.factors([]))
    readings, preparation = 1, 0
    for aggregate in case.distincts:
        ((name, scores),) = aggregate.scores
        array, ways = case.arrays[name], Counter[int]()
        for score, n in zip(scores, array.ways):
            ways[score] += n
        most = min(len(ways), array.length) + 1
        sets = math.prod(min(alike + 1, most) for alike in Counter(ways.values()).values())
        sets = min(sets, most * sum(array.ways))
        readings *= most
        preparation += (sets * (len(ways) + step) + most**2) * step
    for aggregate in case.rankeds:
        ((_, scores),) = aggregate.scores
        totals = (max(scores) - min(scores)) * len(aggregate.ranks) + 1
        readings *= totals
        additions = len(set(scores)) * aggregate.ranks.stop**2 // 2
        preparation += additions * (step + totals * bits // tuning.ADDED_BITS_PER_UNIT)
    values = sum(len(array.values) for array in case.arrays.values())
    each = terms * step + readings * (tuning.ENUMERATED_STATE + step)
    return preparation + rounds * (values + step**2 + points * each)
