"""arrangements_plain.py PUZZLE N: a count or a least length, by plain backtracking."""

import sys
from itertools import count, permutations


def costas(n):
    dots, seen = [], [set() for _ in range(n)]

    def ways():
        if len(dots) == n:
            return 1
        total = 0
        for x in range(n):
            shifts = list(enumerate(x - y for y in reversed(dots)))
            if x not in dots and not any(shift in seen[h] for h, shift in shifts):
                for h, shift in shifts:
                    seen[h].add(shift)
                dots.append(x)
                total += ways()
                dots.pop()
                for h, shift in shifts:
                    seen[h].remove(shift)
        return total

    return ways()


def latin(n):
    rows, columns = [0] * n, [0] * n

    def ways(cell):
        if cell == n * n:
            return 1
        (r, c), total = divmod(cell, n), 0
        free = (1 << n) - 1 & ~(rows[r] | columns[c])
        while free:
            free ^= (bit := free & -free)
            rows[r] ^= bit
            columns[c] ^= bit
            total += ways(cell + 1)
            rows[r] ^= bit
            columns[c] ^= bit
        return total

    return ways(0)


def magic(n):
    """Row by row, from the rows that add up. The last is forced."""
    numbers, total = range(1, n * n + 1), n * (n * n + 1) // 2
    rows = [(sum(1 << x for x in r), r) for r in permutations(numbers, n) if sum(r) == total]

    def ways(square, used, left):
        if len(square) < n - 1:
            return sum(
                ways([*square, row], used | bits, [x for x in left if not x[0] & bits])
                for bits, row in left
                if square or row[0] == 1
            )
        last = [total - sum(column) for column in zip(*square)]
        if min(last) < 1 or used | sum(1 << x for x in set(last)) != (2 << n * n) - 2:
            return 0
        full = list(enumerate([*square, last]))
        return sum(row[i] for i, row in full) == total == sum(row[~i] for i, row in full)

    return ways([], 0, rows)


def ring(n):
    primes = {p for p in range(2, 2 * n) if all(p % d for d in range(2, p))}
    after = [[y for y in range(2, n + 1) if x + y in primes] for x in range(n + 1)]

    def ways(last, used, left):
        if not left:
            return last + 1 in primes
        return sum(ways(y, used | 1 << y, left - 1) for y in after[last] if not used >> y & 1)

    return ways(1, 0, n - 1)


def graceful(n):
    def ways(last, used, gaps, left):
        if not left:
            return 1
        total = 0
        for x in range(n):
            if not used >> x & 1 and not gaps >> abs(x - last) & 1:
                total += ways(x, used | 1 << x, gaps | 1 << abs(x - last), left - 1)
        return total

    return sum(ways(x, 1 << x, 0, n - 1) for x in range(n))


def progressions(n):
    def fits(marks, barred, top):
        if len(marks) == n:
            return True
        for x in range(marks[-1] + 1, top - (n - len(marks)) + 2):
            if not barred >> x & 1:
                more = sum(1 << 2 * x - mark for mark in marks)
                if fits([*marks, x], barred | more, top):
                    return True
        return False

    return next(top for top in count(n - 1) if fits([0], 0, top))


PUZZLES = {f.__name__: f for f in (costas, latin, magic, ring, graceful, progressions)}
print(PUZZLES[sys.argv[1]](int(sys.argv[2])))
