"""games_plain.py GAME SIZES...: the winner, or 0, by a plain memoised search on bit masks."""

import sys
from collections import defaultdict
from functools import cache
from itertools import combinations, product


def neighbours(rows, columns):
    cells = list(product(range(rows), range(columns)))
    return [[j for j, (s, d) in enumerate(cells) if abs(r - s) + abs(c - d) == 1] for r, c in cells]


def clobber(rows, columns):
    pairs = [(1 << i, 1 << j) for i, near in enumerate(neighbours(rows, columns)) for j in near]

    @cache
    def wins(mine, theirs):
        return any(not wins(theirs ^ b, mine ^ a ^ b) for a, b in pairs if mine & a and theirs & b)

    first = sum(1 << i for i in range(rows * columns) if sum(divmod(i, columns)) % 2 == 0)
    return 1 if wins(first, (1 << rows * columns) - 1 - first) else 2


def colouring(rows, columns, bars_own):
    """A position is the cells that each player may still colour."""
    cells = [
        (1 << i, sum(1 << j for j in near)) for i, near in enumerate(neighbours(rows, columns))
    ]

    @cache
    def wins(mine, theirs):
        for cell, near in cells:
            if mine & cell:
                own, other = (near, 0) if bars_own else (0, near)
                if not wins(theirs & ~(cell | other), mine & ~(cell | own)):
                    return True
        return False

    return 1 if wins(*[(1 << rows * columns) - 1] * 2) else 2


def cops(n):
    """Backwards from the captures. One cop moves at a time, and the robber must move."""
    near, cells = neighbours(n, n), range(n * n)
    caught = {(a, b, r) for a, b in product(cells, cells) for r in (a, b)}
    won, lost, ways_out = set(caught), set(caught), defaultdict(int)
    queue = [(state, turn) for state in caught for turn in (1, 2)]
    for (a, b, r), turn in queue:
        if turn == 2:
            for state in [(x, b, r) for x in near[a]] + [(a, x, r) for x in near[b]]:
                if state not in won:
                    won.add(state)
                    queue.append((state, 1))
        else:
            for x in near[r]:
                ways_out[state := (a, b, x)] += 1
                if ways_out[state] == len(near[x]) and state not in lost:
                    lost.add(state)
                    queue.append((state, 2))
    return 1 if (0, 1, n * n - 1) in won else 0


def sim(n):
    edge = {pair: 1 << i for i, pair in enumerate(combinations(range(n), 2))}
    triangles = [sum(map(edge.get, combinations(t, 2))) for t in combinations(range(n), 3)]
    through = {e: [t ^ e for t in triangles if t & e] for e in edge.values()}

    @cache
    def wins(mine, theirs):
        for e, pairs in through.items():
            safe = not e & (mine | theirs) and not any(mine & two == two for two in pairs)
            if safe and not wins(theirs, mine | e):
                return True
        return False

    return 1 if wins(0, 0) else 2


def pawns(rows, columns):
    row = (1 << columns) - 1
    homes = row, row << (rows - 1) * columns

    @cache
    def wins(mine, theirs, side):
        for i in range(rows * columns):
            if mine >> i & 1:
                ahead = i - columns if side else i + columns
                for step in (-1, 0, 1):
                    if 0 <= i % columns + step < columns:
                        to = 1 << ahead + step
                        legal = theirs & to if step else not (mine | theirs) & to
                        if legal and (
                            to & homes[1 - side]
                            or not wins(theirs & ~to, mine ^ 1 << i | to, 1 - side)
                        ):
                            return True
        return False

    return 1 if wins(*homes, 0) else 2


GAMES = {
    "clobber": clobber,
    "col": lambda rows, columns: colouring(rows, columns, True),
    "snort": lambda rows, columns: colouring(rows, columns, False),
    "cops": cops,
    "sim": sim,
    "pawns": pawns,
}
print(GAMES[sys.argv[1]](*map(int, sys.argv[2:])))
