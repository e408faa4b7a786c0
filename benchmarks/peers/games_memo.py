"""games_memo.py domineering|hex|chomp ROWS COLS: plain memoised win/loss search on bitmasks."""

import sys
from functools import cache

kind, rows, cols = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
cells = [(r, c) for r in range(rows) for c in range(cols)]
bit = {(r, c): 1 << r * (cols + 1) + c for r, c in cells}  # one spare column stops wrapping


def domineering():
    dominoes = [
        [bit[r, c] | bit[r + dr, c + dc] for r, c in cells if (r + dr, c + dc) in bit]
        for dr, dc in ((1, 0), (0, 1))
    ]

    @cache
    def wins(used, side):
        for d in dominoes[side]:
            if not used & d and not wins(used | d, 1 - side):
                return True
        return False

    return f"vertical, moving first, {'wins' if wins(0, 0) else 'loses'}", wins


def chomp():
    bites = [
        (bit[r, c], sum(bit[p] for p in cells if p[0] >= r and p[1] >= c)) for r, c in cells[1:]
    ]

    @cache
    def wins(left):
        for corner, bite in bites:
            if left & corner and not wins(left & ~bite):
                return True
        return False

    full = sum(bit.values())
    good = [p for p, (_, bite) in zip(cells[1:], bites) if not wins(full & ~bite)]
    return f"winning bites {good}", wins


def hexagon():
    sides = [
        [sum(b for p, b in bit.items() if p[axis] == k) for k in (0, size - 1)]
        for axis, size in enumerate((rows, cols))
    ]
    order = [
        bit[p]
        for p in sorted(cells, key=lambda p: abs(2 * p[0] - rows + 1) + abs(2 * p[1] - cols + 1))
    ]

    def joined(stones, side):
        reach, before = stones & sides[side][0], 0
        while reach != before:
            before = reach
            for step in (1, cols, cols + 1):
                reach |= (reach << step | reach >> step) & stones
        return reach & sides[side][1]

    @cache
    def wins(mine, theirs, side):
        free = [mine | b for b in order if not (mine | theirs) & b]
        return any(joined(m, side) for m in free) or any(
            not wins(theirs, m, 1 - side) for m in free
        )

    return f"top-bottom, moving first, {'wins' if wins(0, 0, 0) else 'loses'}", wins


answer, table = {"domineering": domineering, "chomp": chomp, "hex": hexagon}[kind]()
print(answer + ";", table.cache_info().currsize, "states")
