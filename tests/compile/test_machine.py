"""Routines as machine code, against the same routines in CPython."""

from __future__ import annotations

import gc
import random

import pytest

from verifier.compile import thresholds
from verifier.compile.machine import primes
from verifier.compile.machine.parts import NONE, Part, Register, lowest, reserve, routine, zeros
from verifier.compile.machine.running import Machine
from verifier.compile.machine.table import Holder, Table


def compiled(*entries):
    machine = Machine(*entries)
    machine.compile()
    assert machine.is_native
    return machine


class Sample(Part):
    calls: Register = 0

    def __init__(self):
        self.row = zeros(1)

    @routine
    def mixed(self, a, b):
        self.calls += 1
        total = min(a, b) ^ max(a, ~b) ^ a >> 3 ^ (a * b & (1 << 62) - 1)
        for i in range(1, b & 15, 2):
            if i == 3 or (not i % 5 and a < 0):
                continue
            if -9 <= a < i:
                break
            total ^= (a & 255).bit_count() << i
        return total ^ (lowest(b) if b else -1)

    @routine
    def fill(self, length):
        reserve(self.row, length)
        self.row[length - 1] = length
        return self.row[0]

    @routine
    def read(self, place):
        return self.row[place]

    @routine
    def outside_the_subset(self, a):
        return a**2


def test_the_subset_means_the_same_both_ways():
    slow, fast = Sample(), Sample()
    machine = compiled(fast.mixed)
    numbers = [0, 1, -1, 7, -9, 13, 2**31, -(2**32), 2**62 + 11, 2**63 - 1, -(2**63)]
    for a in numbers:
        for b in numbers:
            assert machine.call(fast.mixed, a, b) == slow.mixed(a, b), (a, b)
    assert fast.calls == slow.calls == len(numbers) ** 2


def test_what_is_outside_the_subset_is_refused():
    with pytest.raises(SyntaxError, match="outside_the_subset"):
        compiled(Sample().outside_the_subset)


def test_an_array_grows_and_keeps_its_items_until_the_machine_goes():
    sample = Sample()
    sample.row[0] = 5
    machine = compiled(sample.fill, sample.read)
    assert machine.call(sample.fill, 10**6) == 5 and sample.row[10**6 - 1] == 10**6
    with pytest.raises(IndexError):
        machine.call(sample.read, 10**8)
    with pytest.raises(MemoryError):
        machine.call(sample.fill, 2**30)
    view = sample.row
    del machine
    gc.collect()
    with pytest.raises(ValueError, match="released"):
        view[0]


def test_a_table_is_a_dict_across_growth_compiling_and_clearing():
    rng, holder, known = random.Random(0), Holder(2), {}
    table = Table(holder, 1)
    machine = Machine(table.find, table.add, table.clear)
    for step in range(1500):
        if step == 300:
            machine.compile()
        if step == 1000:
            machine.call(table.clear)
            known.clear()
        key = holder.cells[0], holder.cells[1] = rng.randrange(-20, 20) << 58, rng.randrange(30)
        assert machine.call(table.find, 0) == known.get(key, NONE)
        if key not in known:
            known[key] = machine.call(table.add, 0)
    assert table.size == len(known) > 300


@pytest.mark.parametrize("stretch", [100, 1024])
def test_the_sieve_agrees_with_trial_division(stretch, monkeypatch):
    monkeypatch.setattr(thresholds, "SIEVED_AT_ONCE", stretch)
    slow, fast = primes.Primes(), primes.Primes()
    machine, rng = compiled(fast.has), random.Random(0)
    for n in [*range(-3, 3000), *(rng.randrange(9000) for _ in range(1000)), primes.LIMIT - 1]:
        is_prime = n > 1 and all(n % d for d in range(2, int(n**0.5) + 1))
        assert slow.has(n) == machine.call(fast.has, n) == is_prime, n
    assert slow._sieved == fast._sieved > 3000


def test_primes_agree_with_trial_division():
    # Composites that pass for two of the three bases or for the least ones, and the greatest prime.
    hard = [2047, 314_821, 916_327, 1_373_653, 2_269_093, 25_326_001, primes.LIMIT - 1]
    machine = compiled(primes.is_prime)
    for n in [*range(-3, 1200), *hard]:
        is_prime = n > 1 and all(n % d for d in range(2, int(n**0.5) + 1))
        assert primes.is_prime(n) == machine.call(primes.is_prime, n) == is_prime, n
