"""Digits, primes and divisors. Every answer is exact, however large the number."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from decimal import Decimal

from verifier.language.arithmetic import count_argument, integer
from verifier.language.errors import Failure
from verifier.language.values import Value, brief, describe, require_listable

_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
# The least composite number that passes the strong test to all of those bases.
_FIRST_IMPOSTOR = 3_317_044_064_679_887_385_961_981
_TRIAL_DIVISORS = 1_000
_SHORT_BITS = 256  # a longer number is halved before its digits are taken one by one


def spelt(value: Value, /) -> str:
    """A boolean is 0 or 1 here, as it is everywhere else."""
    if isinstance(value, str):
        return value
    if not isinstance(value, int):
        raise Failure(f"`str` takes an integer or a string, not {describe(value)}")
    return str(Decimal(value))  # str(int) refuses long numbers


def digits(n: Value, base: Value = 10) -> tuple[int, ...]:
    n = count_argument(n, "the argument of `digits`")
    if integer(base, "a base") < 2:
        raise Failure(f"a base is 2 or more, not {brief(base)}")
    return tuple(_digits(n, base)) or (0,)


def _digits(n: int, base: int) -> list[int]:
    """0 has none."""
    places = n.bit_length() // base.bit_length() // 2
    if places and n.bit_length() > _SHORT_BITS:
        high, low = (_digits(half, base) for half in divmod(n, base**places))
        return high + [0] * (places - len(low)) + low
    found = []
    while n:
        n, digit = divmod(n, base)
        found.append(digit)
    return found[::-1]


def is_prime(n: Value, /) -> bool:
    n = integer(n, "the argument of `is_prime`")
    if n < 2 or any(n % base == 0 for base in _BASES):
        return n in _BASES
    if not all(_passes_strong_test(n, base) for base in _BASES):
        return False
    return n < _FIRST_IMPOSTOR or _is_proved_prime(n)


def _passes_strong_test(n: int, base: int) -> bool:
    """Miller's test, which an odd prime passes to every base that it does not divide."""
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    power = pow(base, (n - 1) >> twos, n)
    if power == 1:
        return True
    for _ in range(twos):
        if power == n - 1:
            return True
        power = power * power % n
    return False


def _is_proved_prime(n: int) -> bool:
    """By Lucas: n is prime if, for each prime q in n - 1, some base has an order that divides
    n - 1 but not (n - 1) / q. A composite n fails the strong test to some base."""
    unproved, base = set(prime_factors(n - 1)), 1
    while unproved:
        base += 1
        if not _passes_strong_test(n, base):
            return False
        unproved = {q for q in unproved if pow(base, (n - 1) // q, n) == 1}
    return True


def divisors(n: Value, /) -> tuple[int, ...]:
    if integer(n, "the argument of `divisors`") < 1:
        raise Failure(f"the argument of `divisors` must be 1 or more, not {brief(n)}")
    factors, found = prime_factors(int(n)), [1]
    require_listable(math.prod(times + 1 for times in factors.values()))
    for prime, times in factors.items():
        found = [divisor * prime**k for k in range(times + 1) for divisor in found]
    return tuple(sorted(found))


def prime_factors(n: int) -> Counter[int]:
    found: Counter[int] = Counter()
    for trial in range(2, _TRIAL_DIVISORS):
        if trial * trial > n:
            break
        while n % trial == 0:
            found[trial] += 1
            n //= trial
    pending = [n] if n > 1 else []
    while pending:
        n = pending.pop()
        if n < _TRIAL_DIVISORS**2 or is_prime(n):
            found[n] += 1
        else:
            factor = _proper_factor(n)
            pending += [factor, n // factor]
    return found


def _proper_factor(n: int) -> int:
    """Of a composite number, by Pollard's rho."""
    if (root := math.isqrt(n)) ** 2 == n:
        return root
    shifts, factor = itertools.count(1), n
    while factor == n:
        shift, slow, fast, factor = next(shifts), 2, 2, 1
        while factor == 1:
            slow = (slow * slow + shift) % n
            fast = ((fast * fast + shift) ** 2 + shift) % n
            factor = math.gcd(slow - fast, n)
    return factor
