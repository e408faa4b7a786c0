"""Counts of independent draws, by algebra."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

Series = Mapping[int, int]  # from an exponent to its coefficient, which is not zero


def product_of_powers(factors: Sequence[tuple[Series, int]]) -> Iterator[tuple[int, int]]:
    """The terms of Q, the product of each P ** n, ascending. Only the last few are ever held.

    Let each P begin at x ** 0. Then Q'/Q is the sum of n P'/P, so D x Q' = M Q, where D is the
    product of the Ps, and M the sum of n x P' D / P. The terms in x ** m on the two sides give each
    coefficient of Q from those before it.
    """
    if not all(p for p, _ in factors):
        return
    lowest = sum(n * min(p) for p, n in factors)
    degree = sum(n * max(p) for p, n in factors) - lowest
    d, m, first = Counter({0: 1}), Counter[int](), 1
    for given, n in factors:
        least = min(given)
        p = {j - least: c for j, c in given.items()}
        m = _times(m, p)
        m.update(_times(d, {j: n * j * c for j, c in p.items()}))
        d, first = _times(d, p), first * p[0] ** n
    steps, window, q = [(j, m[j], d[j]) for j in d if j], max(d), {0: first}
    yield lowest, first
    for k in range(1, degree + 1):
        total = sum((mj - (k - j) * dj) * q[k - j] for j, mj, dj in steps if k - j in q)
        if total:
            q[k] = total // (k * d[0])
            yield lowest + k, q[k]
        q.pop(k - window, None)


def _times(a: Series, b: Series) -> Counter[int]:
    product: Counter[int] = Counter()
    for i, x in a.items():
        for j, y in b.items():
            product[i + j] += x * y
    return product


def by_distinct_values(weights: Iterable[int], idle: int, draws: int) -> dict[int, int]:
    """For each k, the ways for the draws to show just k values. Each value has its weight of ways,
    and a draw has `idle` ways to show none.

    `within[j]` adds up, over all sets of j values, the ways to stay within the set. That counts
    a draw of just k values once for each set that holds them, which is undone from k = 0 upwards.
    """
    alike, sets = Counter(weights), Counter({(0, idle): 1})  # by their size and their weight
    values = alike.total()
    most = min(values, draws)
    for weight, available in alike.items():
        larger: Counter[tuple[int, int]] = Counter()
        for (size, total), ways in sets.items():
            for more in range(min(available, most - size) + 1):
                larger[size + more, total + more * weight] += ways * math.comb(available, more)
        sets = larger
    within = [0] * (most + 1)
    for (size, total), ways in sets.items():
        within[size] += ways * total**draws
    just: dict[int, int] = {}
    for j in range(most + 1):
        just[j] = within[j] - sum(n * math.comb(values - k, j - k) for k, n in just.items())
    return {k: n for k, n in just.items() if n}


@lru_cache(maxsize=8)
def by_ranked_total(
    ways: tuple[tuple[int, int], ...], draws: int, ranks: range
) -> tuple[tuple[int, int], ...]:
    """The ways to reach each total of the draws that have these ranks, the greatest being rank 0.
    `ways` has each value with its weight, descending.

    The values are dealt out in turn. `dealt[c]` is a polynomial for the ways in which just c draws
    are above the value in hand, by how far the ranked ones among them are above it in all. Once all
    of the ranks are filled, the total is known, and the other draws may be anything lower.

    A polynomial is one long integer, with room for each coefficient in so many bytes.
    """
    lower, (value, _) = sum(weight for _, weight in ways), ways[0]
    room, least = (lower**draws).bit_length() // 8 + 1, ways[-1][0]
    dealt, closed = [1, *[0] * (ranks.stop - 1)], 0
    for next_value, weight in ways:
        gap, value, lower = value - next_value, next_value, lower - weight
        dealt = [p << 8 * room * gap * max(c - ranks.start, 0) for c, p in enumerate(dealt)]
        powers = [lower ** (draws - c) for c in range(ranks.stop)]
        filled = 0
        for c, p in enumerate(dealt):
            short = (
                math.comb(draws - c, m) * weight**m * powers[c + m] for m in range(ranks.stop - c)
            )
            filled += p * (math.comb(draws, c) * ((weight + lower) ** (draws - c) - sum(short)))
        closed += filled << 8 * room * (value - least) * len(ranks)
        for first in range(1, ranks.stop):  # as in Pascal's triangle, for each number of new draws
            for c in reversed(range(first, ranks.stop)):
                dealt[c] += dealt[c - 1] if weight == 1 else weight * dealt[c - 1]
    digits = closed.to_bytes(closed.bit_length() // 8 + 1, "little")
    counts = (int.from_bytes(digits[i : i + room], "little") for i in range(0, len(digits), room))
    return tuple((total, n) for total, n in enumerate(counts, least * len(ranks)) if n)
