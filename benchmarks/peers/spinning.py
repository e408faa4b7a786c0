"""spinning.py {glasses N HANDS | dials N Q}: the fewest turns of a table, on sets of states."""

import sys
from functools import cache
from itertools import combinations, count, product


def turns(row):
    return [row[i:] + row[:i] for i in range(len(row))]


def glasses(n, hands):
    @cache
    def set_down(row, places, ways):
        row = tuple(ways[places.index(i)] if i in places else x for i, x in enumerate(row))
        return frozenset(turns(row) if len(set(row)) > 1 else ())

    def may_follow(possible, places, left):
        felt = {}
        for row in possible:
            felt.setdefault(tuple(row[i] for i in places), []).append(row)
        return all(
            any(
                enough(frozenset().union(*(set_down(row, places, ways) for row in rows)), left - 1)
                for ways in product([0, 1], repeat=hands)
            )
            for rows in felt.values()
        )

    @cache
    def enough(possible, left):
        choices = combinations(range(n), hands) if left else ()
        return not possible or any(may_follow(possible, places, left) for places in choices)

    start = frozenset(row for row in product([0, 1], repeat=n) if len(set(row)) > 1)
    return next(k for k in count() if enough(start, k))


def dials(n, q):
    """Breadth first, and a set is dropped if it holds one that was reached before."""
    rows = list(product(range(q), repeat=n))
    spun = {row: sum({1 << rows.index(turn) for turn in turns(row)}) & ~1 for row in rows}
    moves = [[spun[tuple((a + b) % q for a, b in zip(row, by))] for row in rows] for by in rows]
    layer = [(1 << len(rows)) - 2]
    kept = list(layer)
    made = 0
    while layer and layer[0]:
        later, made = set(), made + 1
        for possible in layer:
            held = [i for i in range(len(rows)) if possible >> i & 1]
            later.update(sum({move[i] for i in held}) for move in moves)
        layer = []
        for possible in sorted(later, key=int.bit_count):
            if not any(old & possible == old for old in kept):
                kept.append(possible)
                layer.append(possible)
    return made if layer else "inf"


print(globals()[sys.argv[1]](*map(int, sys.argv[2:])))
