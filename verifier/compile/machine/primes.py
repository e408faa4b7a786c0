"""Primality, as routines. To sum the primes below 10**7 needs it."""

from __future__ import annotations

from verifier.compile import thresholds
from verifier.compile.machine.parts import Part, Register, lowest, reserve, routine, zeros

LIMIT = 2**31  # below it, a product fits in a word, and no composite passes for all three bases
_SMALL, _SIEVED_PER_TEST = 62, 64
_SMALL_PRIMES = sum(1 << n for n in range(2, _SMALL) if all(n % d for d in range(2, n)))


class Primes(Part):
    """Tests numbers one by one, and sieves a further stretch whenever that has cost as much."""

    _sieved: Register = 0  # the numbers below this
    _tests: Register = 0  # since the last stretch

    def __init__(self) -> None:
        self._composites = zeros(0)  # a bit for each odd number, 32 to a word
        self._stretch, self._longest = thresholds.SIEVED_AT_ONCE, thresholds.LONGEST_SIEVE

    @routine
    def has(self, n: int) -> int:
        if n < 3 or not n & 1:
            return n == 2
        if n < self._sieved:
            return ~self._composites[n >> 6] >> (n >> 1 & 31) & 1
        self._tests += n < self._longest
        if self._tests * _SIEVED_PER_TEST >= self._stretch:
            self._sieve(self._sieved, self._sieved + self._stretch)
        return is_prime(n)

    @routine
    def _sieve(self, start: int, end: int) -> None:
        reserve(self._composites, (end >> 6) + 1)
        p = 3
        while p * p < end:
            if not self._composites[p >> 6] >> (p >> 1 & 31) & 1:
                for n in range(p * max(p, start // p | 1), end, 2 * p):
                    self._composites[n >> 6] |= 1 << (n >> 1 & 31)
            p += 2
        self._sieved = end
        self._tests = 0


@routine
def is_prime(n: int) -> int:
    """Miller and Rabin's test."""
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
