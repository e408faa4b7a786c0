"""Answers questions about a small process by trying every policy, with dense linear algebra.

A process is {state: {move: [(probability, next state, cost, gain), ...]}}, and a start is
{state: probability}. A finite process has a best policy that looks at the state alone.
"""

from fractions import Fraction
from itertools import product
from math import inf

from tests.soundness.python import NoAnswer


def reachable(process, sources):
    seen = list(dict.fromkeys(sources))
    for state in seen:
        for draws in process[state].values():
            seen += [s for s in dict.fromkeys(draw[1] for draw in draws) if s not in seen]
    return seen


def chains(process):
    choices = [[{move: moves[move]} for move in moves] or [{}] for moves in process.values()]
    return (dict(zip(process, choice)) for choice in product(*choices))


def totals(chain, wanted, step):
    """Solves x(s) = sum of p * (step(draw) + x(next)), where x is 0 if no wanted end can follow."""
    live = [
        s
        for s in chain
        if chain[s] and any(not chain[t] and wanted(t) for t in reachable(chain, [s]))
    ]
    matrix = []
    for state in live:
        (draws,) = chain[state].values()
        row = [Fraction(state == t) - sum(d[0] for d in draws if d[1] == t) for t in live]
        matrix.append([*row, sum(d[0] * step(d) for d in draws)])
    for i in range(len(live)):
        pivot = next(r for r in range(i, len(live)) if matrix[r][i])
        matrix[i], matrix[pivot] = matrix[pivot], matrix[i]
        matrix[i] = [x / matrix[i][i] for x in matrix[i]]
        for r, row in enumerate(matrix):
            if r != i and row[i]:
                matrix[r] = [x - row[i] * y for x, y in zip(row, matrix[i])]
    return dict.fromkeys(chain, Fraction(0)) | {s: row[-1] for s, row in zip(live, matrix)}


def chances(chain, event):
    ends = {s: Fraction(bool(event(s))) for s in chain if not chain[s]}
    return totals(chain, ends.get, lambda draw: ends.get(draw[1], 0)) | ends


def answer(process, start, name, event=None, given=None):
    process = {s: process[s] for s in reachable(process, start)}

    def from_start(values):
        return sum(p * values[s] for s, p in start.items())

    def always(state):
        return True

    if given:
        if any(len(moves) > 1 for moves in process.values()):
            raise NoAnswer("a choice")
        condition = chances(process, given)
        if not from_start(condition):
            raise NoAnswer("probability zero")
        if name == "P":
            joint = chances(process, lambda s: given(s) and event(s))
        else:
            joint = totals(process, given, lambda draw: draw[2] * condition[draw[1]])
        return from_start(joint) / from_start(condition)
    if name == "P":
        return max(from_start(chances(chain, event)) for chain in chains(process))
    every = list(chains(process))
    ending = [chain for chain in every if from_start(chances(chain, always)) == 1]
    if name == "expected_cost":
        return min((from_start(totals(c, always, lambda d: d[2])) for c in ending), default=inf)
    if len(ending) < len(every):
        raise NoAnswer("endless play")
    return max(from_start(totals(chain, always, lambda d: d[3])) for chain in every)
