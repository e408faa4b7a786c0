"""arrangements_plain.py PUZZLE N: a count or a least length, by plain backtracking."""

import sys
from itertools import count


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
    """With 1 in a corner. Line by line, and the last cell of each is forced."""
    total, square = n * (n * n + 1) // 2, [1] + [0] * (n * n - 1)
    lines = [range(0, n * n, n + 1), range(n - 1, n * n - 1, n - 1)]
    lines += [line for i in range(n) for line in (range(i * n, i * n + n), range(i, n * n, n))]
    order = list(dict.fromkeys(cell for line in lines[2:4] + lines for cell in line))
    ends = [[x for x in lines if max(x, key=order.index) == cell] for cell in order]

    def ways(depth, free):
        if depth == n * n:
            return 1
        forced = {total - sum(square[i] for i in line) for line in ends[depth]}
        found = 0
        for x in () if len(forced) > 1 else forced & free if forced else free:
            square[order[depth]] = x
            found += ways(depth + 1, free - {x})
        square[order[depth]] = 0
        return found

    return ways(1, set(range(2, n * n + 1)))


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
