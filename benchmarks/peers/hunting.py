"""hunting.py {mole ROWS COLUMNS TRAPS | sonar N REACH}: the fewest turns, on bit sets of cells."""

import sys
from functools import cache
from itertools import combinations, count, product


def spreading(near):
    @cache
    def spread(where):
        return where and near[where.bit_length() - 1] | spread(where ^ 1 << where.bit_length() - 1)

    return spread


def mole(rows, columns, traps):
    ways = (0, 1), (0, -1), (1, 0), (-1, 0)
    cells = product(range(rows), range(columns))
    dig = spreading(
        [
            sum({1 << (r + a) % rows * columns + (c + b) % columns for a, b in ways})
            for r, c in cells
        ]
    )
    layer = {(1 << rows * columns) - 1}
    seen, days = set(layer), 0
    while layer and 0 not in layer:
        later = set()
        for where in layer:
            bits = [1 << i for i in range(rows * columns) if where >> i & 1]
            later.update(dig(where - sum(s)) for s in combinations(bits, min(traps, len(bits))))
        layer, days = later - seen, days + 1
        seen |= layer
    return days if layer else "inf"


def sonar(n, reach):
    cells = list(product(range(n), range(n)))

    def ring(centre, low, high):
        far = (abs(r - centre[0]) + abs(c - centre[1]) for r, c in cells)
        return sum(1 << i for i, distance in enumerate(far) if low <= distance <= high)

    sail = spreading([ring(cell, 0, 1) for cell in cells])
    rings = [[ring(c, d, d) for d in range(reach)] + [ring(c, reach, 2 * n)] for c in cells]
    moves = [[a & b for a, b in product(*two) if a & b] for two in combinations(rings, 2)]

    @cache
    def enough(where, left):
        if where.bit_count() <= 1 or not left:
            return where.bit_count() <= 1
        where = sail(where)
        options = {tuple(sorted((p & where for p in m), key=int.bit_count))[::-1] for m in moves}
        ranked = sorted(options, key=lambda parts: parts[0].bit_count())
        return any(all(enough(part, left - 1) for part in parts) for parts in ranked)

    return next(k for k in count() if enough((1 << n * n) - 1, k))


print(globals()[sys.argv[1]](*map(int, sys.argv[2:])))
