"""Answers questions about a small process by trying every policy, with dense linear algebra.

A process is {state: {move: [(probability, next state, cost, gain), ...]}}, and a start is
{state: probability}. The player chooses in the states that are `ours`, and an opponent in the rest.
In a finite process each has a best policy that looks at the state alone. One without loops is
worked backwards instead, which reaches larger ones.
"""

from collections import Counter
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import inf, prod

from tests.soundness.python import NoAnswer

_MOST_WORK = 6000  # policies, times the square of the states


class TooManyPolicies(Exception):
    pass


def reachable(process, sources):
    seen = list(dict.fromkeys(sources))
    for state in seen:
        for draws in process[state].values():
            seen += [s for s in dict.fromkeys(draw[1] for draw in draws) if s not in seen]
    return seen


def backwards(process):
    """Each state after all that it leads to; None if there is a loop."""
    later = {s: [d[1] for draws in moves.values() for d in draws] for s, moves in process.items()}
    try:
        return list(TopologicalSorter(later).static_order())
    except CycleError:
        return None


def policies(process, states):
    """The process, for each way to leave those states one move."""
    if prod(len(moves) or 1 for moves in process.values()) * len(process) ** 2 > _MOST_WORK:
        raise TooManyPolicies
    states = [state for state in process if state in states and process[state]]
    choices = ([{move: draws} for move, draws in process[state].items()] for state in states)
    return (process | dict(zip(states, choice)) for choice in product(*choices))


def totals(chain, step):
    """Solves x(s) = sum of p * (step(draw) + x(next)), where x is 0 if play cannot end."""
    if order := backwards(chain):
        return _backwards_values(chain, order, (), step)
    if len(chain) ** 2 > _MOST_WORK / 4:
        raise TooManyPolicies
    live = [s for s in chain if chain[s] and any(not chain[t] for t in reachable(chain, [s]))]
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


def _backwards_values(process, order, ours, step):
    values = {}
    for state in order:
        means = (sum(d[0] * (step(d) + values[d[1]]) for d in ds) for ds in process[state].values())
        values[state] = (max if state in ours else min)(means, default=Fraction(0))
    return values


def _mean(start, values):
    return sum(p * values[state] for state, p in start.items())


def _secured(process, start, ours, step, if_endless=None):
    """The greatest mean total that the player can secure."""
    if order := backwards(process):
        return _mean(start, _backwards_values(process, order, ours, step))

    def worth(chain):
        if if_endless is not None and not _surely_ends(chain, start):
            return if_endless
        return _mean(start, totals(chain, step))

    return max(min(map(worth, policies(half, process))) for half in policies(process, ours))


def _ends(process):
    """Whether every way of playing surely ends: no states have moves that keep play among them."""
    trap, before = set(process), None
    while trap != before:
        before = trap
        trap = {s for s in trap if any(all(d[1] in trap for d in ds) for ds in process[s].values())}
    return not trap


def _require_an_end(process):
    if not _ends(process):
        raise NoAnswer("endless play")


def _endings(process, event):
    return {state: Fraction(bool(event(state))) for state in process if not process[state]}


def chance(process, start, ours, event):
    ends = _endings(process, event)
    at_once = sum(p * ends.get(state, 0) for state, p in start.items())
    return at_once + _secured(process, start, ours, lambda draw: ends.get(draw[1], 0))


def gain(process, start, ours):
    _require_an_end(process)
    return _secured(process, start, ours, lambda draw: draw[3])


def _surely_ends(chain, start):
    return _ends({s: chain[s] for s in reachable(chain, start)})


def free_gain(process, start):
    """The greatest among ways that surely end. There is none if some loop gains, and play that
    could still be ended can reach it."""
    if _ends(process):
        return gain(process, start, process)
    chains = list(policies(process, process))
    safe = {s for s in process if any(_surely_ends(chain, [s]) for chain in chains)}
    if not safe >= start.keys():
        raise NoAnswer("no way ends")
    careful = {
        s: {m: draws for m, draws in process[s].items() if safe >= {d[1] for d in draws}}
        for s in safe
    }
    careful = {s: careful[s] for s in reachable(careful, start)}
    if any(_gains_a_round(chain, s) for chain in policies(careful, careful) for s in chain):
        return inf
    return _secured(careful, start, careful, lambda draw: draw[3], if_endless=-inf)


def _gains_a_round(chain, state):
    """Whether play surely comes back to the state, and has then gained on average."""
    if not chain[state] or any(
        state not in reachable(chain, [s]) for s in reachable(chain, [state])
    ):
        return False
    until_back = chain | {state: {}, "first": chain[state]}
    return totals(until_back, lambda draw: draw[3])["first"] > 0


def _cost_moments(chain, start, given):
    """The mean cost and the mean of its square, over the plays that end as given."""
    ends = _endings(chain, given)
    meets = totals(chain, lambda draw: ends.get(draw[1], 0)) | ends
    if not (total := _mean(start, meets)):
        raise NoAnswer("probability zero")
    first = totals(chain, lambda d: d[2] * meets[d[1]])
    yield _mean(start, first) / total
    second = totals(chain, lambda d: d[2] ** 2 * meets[d[1]] + 2 * d[2] * first[d[1]])
    yield _mean(start, second) / total


def cost_variance(chain, start, given=lambda state: True):
    _require_an_end(chain)
    mean, square = _cost_moments(chain, start, given)
    return square - mean**2


def distribution(chain, start, value, given=lambda state: True):
    _require_an_end(chain)
    values = {state: value(state) for state in chain if not chain[state] and given(state)}
    if not values:
        raise NoAnswer("probability zero")
    found = Counter()
    for wanted in set(values.values()):
        ends = {state for state in values if values[state] == wanted}
        found[wanted] = chance(chain, start, (), ends.__contains__)
    return {wanted: p / found.total() for wanted, p in found.items()}


def answer(process, start, name, event=None, given=None, against=False):
    """`P`, `expected_cost` or `expected_gain`, where all choices may go `against` the player."""
    process = {s: process[s] for s in reachable(process, start)}
    ours = () if against else process
    if given:
        if any(len(moves) > 1 for moves in process.values()):
            raise NoAnswer("a choice")
        if name == "expected_cost":
            return next(_cost_moments(process, start, given))
        if not (total := chance(process, start, ours, given)):
            raise NoAnswer("probability zero")
        return chance(process, start, ours, lambda s: given(s) and event(s)) / total
    if name == "P":
        return chance(process, start, ours, event)
    if name == "expected_cost":
        return -_secured(process, start, ours, lambda draw: -draw[2], if_endless=-inf)
    return gain(process, start, ours) if against else free_gain(process, start)
