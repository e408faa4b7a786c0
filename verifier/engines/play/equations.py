"""The equations of a chain that play leaves with chance 1: elimination, while they stay sparse."""

from __future__ import annotations

from fractions import Fraction
from heapq import heapify, heappop, heappush
from math import gcd, lcm

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.language.values import Value

CONSTANT = -1  # the column whose unknown is 1
LinearRow = dict[int, Value]  # says that the sum of coefficient * unknown is 0


def solve(equations: dict[int, LinearRow], effort: Effort) -> dict[int, Value]:
    """Each unknown's own row is its pivot, which for such a chain never becomes zero.

    The pivot that fills in least goes first (Markowitz, 1957). Rows are kept in whole numbers,
    which costs one common divisor a row where fractions would cost one an entry.
    """
    rows = {x: _whole(row) for x, row in equations.items()}
    users: dict[int, set[int]] = {x: set() for x in (*rows, CONSTANT)}
    for x, row in rows.items():
        for y in row:
            users[y].add(x)

    def fill(x: int) -> int:
        return (len(rows[x]) - 1) * (len(users[x]) - 1)

    queue = [(fill(x), x) for x in rows]
    heapify(queue)
    pivots = []
    while queue:
        queued, x = heappop(queue)
        if x not in rows or queued != fill(x):
            continue
        if queued > max(tuning.DENSE_FILL, len(rows) ** 2 // tuning.DENSE_SPEEDUP):
            break
        pivot = rows.pop(x)
        pivots.append((x, pivot))
        for y in pivot:
            users[y].discard(x)
        price = 1 + pivot[x].bit_length() // tuning.ELIMINATED_BITS_PER_UNIT
        for user in users[x]:
            rows[user] = _without(x, rows[user], pivot)
            effort.spend(len(rows[user]) * price)
        for y in pivot.keys() - {x}:
            users[y] |= users[x]
        for touched in (users[x] | pivot.keys()) - {x, CONSTANT}:
            heappush(queue, (fill(touched), touched))

    solution: dict[int, Value] = {CONSTANT: 1} | (_dense(rows, effort) if rows else {})
    for x, pivot in reversed(pivots):
        solution[x] = Fraction(-sum(c * solution[y] for y, c in pivot.items() if y != x), pivot[x])
    del solution[CONSTANT]
    return solution


def _dense(rows: dict[int, LinearRow], effort: Effort) -> dict[int, Value]:
    from verifier.engines.play import lifting  # loads numpy

    column = {x: j for j, x in enumerate(rows)}
    matrix = [{column[y]: c for y, c in row.items() if y != CONSTANT} for row in rows.values()]
    constants = [-row.get(CONSTANT, 0) for row in rows.values()]
    return dict(zip(rows, lifting.solve(matrix, constants, effort)))


def _whole(row: LinearRow) -> LinearRow:
    scale = lcm(*(c.denominator for c in row.values()))
    return {y: c.numerator * (scale // c.denominator) for y, c in row.items()}


def _without(x: int, row: LinearRow, pivot: LinearRow) -> LinearRow:
    shared = gcd(pivot[x], row[x])
    keep, remove = pivot[x] // shared, row[x] // shared
    result = {y: keep * c for y, c in row.items()}
    for y, c in pivot.items():
        result[y] = result.get(y, 0) - remove * c
    del result[x]
    common = gcd(*result.values())
    return {y: c // common for y, c in result.items()} if common > 1 else result
