"""coprime_tuned.py N: the same answer as coprime_memo.py, using the structure of this one game.

A pick holds at most one prime above sqrt(N). Such a prime p matters only through the
number of still-playable cofactors up to N/p, so it is stored as the largest of them.
Primes left with no cofactor but 1 are tempo moves: only their parity is kept.
"""

import sys
from functools import cache
from math import isqrt

sys.setrecursionlimit(100000)
n = int(sys.argv[1])
primes = [p for p in range(2, n + 1) if all(p % q for q in range(2, isqrt(p) + 1))]
small = [p for p in primes if p * p <= n]
large = primes[len(small) :]
mask = {v: sum(1 << i for i, p in enumerate(small) if v % p == 0) for v in range(1, n + 1)}
big_factor = {v: p for p in large for v in range(p, n + 1, p)}
least = {}  # mask of small primes -> least number having exactly those primes
for v in range(1, n + 1):
    if v not in big_factor:
        least.setdefault(mask[v], v)


@cache
def playable(used):
    free = [(v, m) for m, v in least.items() if not m & used]
    floor = [max(v for v, _ in free if v <= max(c, 1)) for c in range(isqrt(n) + 1)]
    return free, floor


def position(used, caps, tempo):
    floor = playable(used)[1]
    caps = [floor[c] for c in caps]
    return used, tuple(c for c in caps if c > 1), (tempo + caps.count(1)) % 2


@cache
def wins(used, caps, tempo):
    free = playable(used)[0]
    for _, m in free[1:]:
        if not wins(*position(used | m, caps, tempo)):
            return True
    for cap in dict.fromkeys(caps):
        i = caps.index(cap)
        rest = caps[:i] + caps[i + 1 :]
        for v, m in free:
            if v > cap:
                break
            if not wins(*position(used | m, rest, tempo)):
                return True
    return bool(tempo) and not wins(used, caps, 0)


picks = [
    v for v in range(2, n + 1) if not wins(*position(mask[v], [n // p for p in large if v % p], 0))
]
print("first" if picks else "second", "player wins;", wins.cache_info().currsize, "states;", picks)
