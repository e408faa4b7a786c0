"""The clever pieces of the strategy engines, each against an obvious twin."""

import itertools
import math
import random

import pytest
from verifier.kernel.strategy.tabulated import CompiledTransitions

from tests.support import ask, instance, question
from verifier.engines.engine import Effort
from verifier.engines.strategy.explorer import Explorer
from verifier.engines.strategy.subsets import SubsetIndex
from verifier.engines.strategy.symmetry import SymmetryGroup
from verifier.kernel.proofs.strategy import ADAPTIVE
from verifier.kernel.strategy.transitions import Transitions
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


def explorer(name, **params):
    found = Explorer(instance(name, **params))
    assert found.explore(10_000, Effort())
    return found


def outcomes(table):
    """For each move, what may come of each state. Observations are named by where they occur."""
    found = {}
    for row in table.effects():
        seen = {}
        for after, observed in zip(row.after, row.observed):
            for source, (target, sight) in enumerate(zip(after, observed)):
                seen.setdefault(target < table.gone and (sight,), set()).add((source, target))
        found[table.move(row.move)] = set(map(frozenset, seen.values()))
    return found


@pytest.mark.parametrize(("name", "params"), SMALL)
def test_compiled_tables_agree_with_the_evaluator(name, params):
    found = explorer(name, **params)
    states = found.listing(None, Effort()).states
    fast, slow = (kind(found.instance, states, None) for kind in (CompiledTransitions, Transitions))
    assert outcomes(fast) == outcomes(slow)


def test_the_subset_index_agrees_with_a_scan():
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
    space, _ = explorer("switches").space(ADAPTIVE, False, Effort())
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
    space, _ = explorer(name, **params).space(ADAPTIVE, False, Effort())
    symmetries, rng = SymmetryGroup(space), random.Random(0)
    assert symmetries.order == order
    for _ in range(30):
        mask, letters = rng.randrange(1, space.full), range(len(symmetries.generators))
        canonical, word = symmetries.canonical(mask)
        assert symmetries.apply(word, canonical) == mask
        moved = symmetries.apply(rng.choices(letters, k=5) if letters else (), mask)
        assert symmetries.canonical(moved)[0] == canonical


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
