"""Miller and Rabin's test, as a routine. To sum the primes below 10**7 needs it."""

from __future__ import annotations

from verifier.compile.machine.parts import lowest, routine

LIMIT = 2**31  # below it, a product fits in a word, and no composite passes for all three bases
_SMALL = 62
_SMALL_PRIMES = sum(1 << n for n in range(2, _SMALL) if all(n % d for d in range(2, n)))


@routine
def is_prime(n: int) -> int:
    if n < _SMALL:
        return _SMALL_PRIMES >> max(n, 0) & 1
    if not (n & 1 and n % 3 and n % 5 and n % 7 and n % 11 and n % 13):
        return 0
    if _is_witness(2, n) or _is_witness(7, n) or _is_witness(61, n):
        return 0
    return 1


@routine
def _is_witness(base: int, n: int) -> int:
    """That an odd n is composite."""
    twos = lowest(n - 1)
    exponent = n - 1 >> twos
    power = 1
    while exponent:
        if exponent & 1:
            power = power * base % n
        base = base * base % n
        exponent >>= 1
    if power == 1:
        return 0
    for _ in range(twos):
        if power == n - 1:
            return 0
        power = power * power % n
    return 1
