"""asking.py {coins N | bulls DIGITS | lie N | stones N | scale N | hot N}

The fewest questions in the worst case, by memoised search on bit sets, with the counting bound and
the evenest split first. Where all objects are alike, the first question is one of each shape.
"""

import sys
from functools import cache
from itertools import combinations, permutations

kind, n = sys.argv[1], int(sys.argv[2])


def split(answers, but=None):
    parts = {}
    for i, answer in enumerate(answers):
        if answer != but:
            parts[answer] = parts.get(answer, 0) | 1 << i
    return tuple(parts.values())


def fewest(size, shaped_moves, must_say=False):
    moves, firsts = [m for _, m in shaped_moves], list(dict(shaped_moves).values())
    most, everything = [0 if must_say else 1], (1 << size) - 1
    for _ in range(30):
        most.append(most[-1] * max(map(len, moves)) + must_say)

    @cache
    def enough(possible, left):
        count = possible.bit_count()
        if count <= most[0] or (must_say and count <= left):
            return True
        if count > most[left]:
            return False
        options, limit = {}, min(most[left - 1], count - 1)
        for move in firsts if possible == everything else moves:
            parts = []
            for part in move:
                if (part := part & possible).bit_count() > limit:
                    break
                parts.append(part)
            else:
                parts.sort(key=int.bit_count, reverse=True)
                options[tuple(parts)] = parts[0].bit_count()
        ranked = sorted(options, key=options.get)
        return any(all(enough(part, left - 1) for part in parts) for parts in ranked)

    return next(k for k in range(30) if enough(everything, k))


def coins():
    pairs, moves = list(combinations(range(n), 2)), []
    for k in range(1, n // 2 + 1):
        for both in combinations(range(n), 2 * k):
            for right in combinations(both[1:], k):
                side = [(c in both) - 2 * (c in right) for c in range(n)]
                moves.append((k, split(max(-1, min(1, side[a] + side[b])) for a, b in pairs)))
    return fewest(len(pairs), moves)


def bulls():
    codes = list(permutations(range(n), 3))

    def score(row, code):
        return sum(map(int.__eq__, row, code)), len(set(row) & set(code))

    moves = [(0, split((score(row, code) for code in codes), but=(3, 3))) for row in codes]
    return fewest(len(codes), moves, must_say=True)


def stones():
    orders = list(permutations(range(n)))
    moves = [(0, split(w[a] < w[b] for w in orders)) for a, b in combinations(range(n), 2)]
    return fewest(len(orders), moves)


def scale():
    loads = range(1, 1 << n)
    moves = [(m.bit_count(), split((m & c).bit_count() for c in range(1 << n))) for m in loads]
    return fewest(1 << n, moves)


def lie():
    @cache
    def enough(clean, marked, left):
        if (clean | marked).bit_count() <= 1:
            return True
        if clean.bit_count() * (left + 1) + marked.bit_count() > 2**left:
            return False
        return any(
            all(enough(clean & s, marked & s | clean & ~s, left - 1) for s in (among, ~among))
            for among in range(1 << n)
        )

    return next(k for k in range(n) if enough((1 << n) - 1, 0, k))


def hot():
    every = range(n)
    nearer = [[sum(1 << s for s in every if abs(a - s) < abs(b - s)) for a in every] for b in every]

    @cache
    def enough(possible, last, left):
        if possible.bit_count() > 2**left:
            return False
        return possible.bit_count() <= 1 or any(
            enough(possible & hot, at, left - 1) and enough(possible & ~hot, at, left - 1)
            for at, hot in enumerate(nearer[last])
        )

    return next(k for k in every if enough((1 << n) - 1, 0, k))


print(globals()[kind]())
