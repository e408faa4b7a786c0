"""The clever pieces of the strategy engines, each against an obvious twin."""

import itertools
import math
import random

import numpy as np
import pytest

from tests.support import ask, instance, question
from verifier.engines import groups, tuning
from verifier.engines.engine import Effort
from verifier.engines.strategy.explorer import CompiledExplorer, Explorer
from verifier.engines.strategy.objective import Objective
from verifier.engines.strategy.spaces import space_for
from verifier.engines.strategy.subsets import SubsetIndex
from verifier.engines.strategy.symmetry import symmetry_search
from verifier.kernel.proofs.strategy import ADAPTIVE
from verifier.kernel.strategy.spaces import with_products
from verifier.solving import Solver

SMALL = [
    ("switches", {}),
    ("fox", {}),
    ("egg-drop", {"floors": 7}),
    ("mastermind", {"pegs": 2, "colours": 3}),
    ("bridge-and-torch", {}),
    ("glasses-by-turns", {"n": 3}),
    ("coins-two-pans", {"n": 4}),
    ("hanoi", {"discs": 3}),
    ("jealous-couples", {"couples": 2}),
]


def chosen(name, **params):
    return space_for(Objective(question(name, "fewest_moves()", **params)), ADAPTIVE, Effort())


def outcomes(explorer):
    """For each state and move, what may come of it."""
    assert explorer.explore(10_000, Effort())
    listing, play = explorer.listing(None, True, Effort()), explorer.play
    table = listing.table
    numbers = map(play.number, listing.evaluated().states)
    states = {int(p): n for n in numbers for p in listing.places(frozenset([n]))}
    states |= {table.gone: "gone", table.lost: "lost"}
    return {
        (states[source], listing.move(move), states[to], table.outcomes[seen], cost)
        for (source, _, move), to in np.ndenumerate(table.after)
        for seen, cost in [(table.seen[source, _, move], table.amount(table.costs[move]))]
    }


@pytest.mark.parametrize(("name", "params"), SMALL)
def test_compiled_tables_agree_with_the_evaluator(name, params):
    puzzle = instance(name, **params)
    assert outcomes(CompiledExplorer(puzzle)) == outcomes(Explorer(puzzle))


@pytest.mark.parametrize("waiting", [1, 40])
def test_the_subset_index_agrees_with_a_scan(waiting, monkeypatch):
    monkeypatch.setattr(tuning, "ELEMENTS_PER_WAITING_SET", waiting)
    rng, index = random.Random(0), SubsetIndex(12)
    for _ in range(300):
        index.add(rng.getrandbits(12) | rng.getrandbits(12))
        mask, among = rng.getrandbits(12) | rng.getrandbits(12), rng.getrandbits(300)
        inside = [n for n, s in enumerate(index.sets) if s & mask == s and among >> n & 1]
        assert index.inside(mask, among) == max(inside, default=None)


def test_commuting_moves_agree_with_trying_every_set_of_them():
    for seed in range(40):
        rng = random.Random(seed)
        hits = [set(rng.sample(range(9), 3)) for _ in range(7)]
        prices = [rng.randrange(4) for _ in hits]
        text = f"""
            kind = "strategy"
            state = {{x = "range(9)", over = "bool"}}
            start.over = false
            rules = {{stop = "over", goal = "x == 8"}}
            moves.shoot.pick.n = "range(7)"
            moves.shoot.next.over = "x in {hits}[n]"
            moves.shoot.cost = "{prices}[n]"
        """
        covers = (
            sum(itertools.compress(prices, chosen))
            for chosen in itertools.product([0, 1], repeat=7)
            if set(range(8)) <= set().union(*itertools.compress(hits, chosen))
        )
        assert ask(text, "least_cost()") == min(covers, default=math.inf)


def test_classes_are_the_orbits_that_a_person_would_name():
    """Of four switches, one differs, or two side by side, or two across the diagonal."""
    space = chosen("switches").space
    assert (space.size, len(space.steps)) == (3, 4)


@pytest.mark.parametrize(
    ("name", "params", "order"),
    [
        ("batteries", {"n": 5, "charged": 3}, 120),
        ("mastermind", {"pegs": 2, "colours": 3}, 2 * 6),
        ("fox", {}, 2),
        ("cerny", {}, 1),
    ],
)
def test_symmetries_are_found_and_give_one_name_to_each_orbit(name, params, order):
    found, rng = chosen(name, **params), random.Random(0)
    search = symmetry_search(found, lambda: 10**9)
    with pytest.raises(StopIteration) as end:
        while True:
            next(search)
    symmetries = end.value.value
    assert (symmetries.order if symmetries else 1) == order
    for _ in range(30 if symmetries else 0):
        mask, letters = rng.randrange(1, found.space.full), range(len(symmetries.generators))
        canonical, word = symmetries.canonical(mask)
        assert symmetries.apply(word, canonical) == mask
        assert (
            symmetries.canonical(symmetries.apply(rng.choices(letters, k=5), mask))[0] == canonical
        )


def test_one_exchange_and_one_cycle_give_every_exchange():
    def exchange(a, b):
        return tuple({a: b, b: a}.get(point, point) for point in range(8))

    elements = groups.listed([exchange(i, i + 1) for i in range(7)], math.factorial(8), 400)
    every = with_products(elements.generators, elements.products)
    assert len(elements.generators) == 2
    assert every == list(map(tuple, elements.stacked().tolist()))
    assert set(every) >= set(itertools.starmap(exchange, itertools.combinations(range(8), 2)))


@pytest.mark.parametrize("engine", ["sat", "search"])
def test_a_sorting_network_works_just_when_it_sorts(engine):
    rng, verdicts = random.Random(0), set()
    for _ in range(15):
        network = rng.choices(list(itertools.combinations(range(4), 2)), k=9)
        rows = list(map(list, itertools.permutations(range(4))))
        for row, (i, j) in itertools.product(rows, network):
            row[i], row[j] = sorted((row[i], row[j]))
        asked = question("sorting-network", f"works([compare(i, j) for i, j in {network}])", n=4)
        verdicts.add(sorts := all(row == sorted(row) for row in rows))
        assert Solver(engine).settle(asked).finding.value == sorts
    assert verdicts == {True, False}
