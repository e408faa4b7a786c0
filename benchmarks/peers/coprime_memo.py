"""coprime_memo.py N: all winning first picks on {2..N}; memoised on the mask of used primes."""

import sys
from functools import cache

n = int(sys.argv[1])
primes = [p for p in range(2, n + 1) if all(p % q for q in range(2, p))]
mask = {v: sum(1 << i for i, p in enumerate(primes) if v % p == 0) for v in range(2, n + 1)}
moves = sorted(set(mask.values()))


@cache
def wins(used):
    for m in moves:
        if not m & used and not wins(used | m):
            return True
    return False


picks = [v for v in mask if not wins(mask[v])]
print("first" if picks else "second", "player wins;", wins.cache_info().currsize, "states;", picks)
