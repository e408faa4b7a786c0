"""Each walk against its definition, on small random graphs."""

import random

import pytest

from verifier.engines.graphs import Loop, attractor, children_first, components, reach

NODES = range(8)


def graphs():
    for seed in range(100):
        rng = random.Random(seed)
        yield rng, {node: rng.sample(NODES, rng.choice([0, 0, 1, 1, 2, 3])) for node in NODES}


def beyond(edges, node):
    """What one or more edges lead to."""
    found = set(edges[node])
    for _ in NODES:
        found |= {child for parent in found for child in edges[parent]}
    return found


def test_reach_finds_each_node_once():
    for _, edges in graphs():
        assert sorted(reach([0, 0], edges.get)) == sorted({0} | beyond(edges, 0))


def test_children_come_first_unless_there_is_a_loop():
    loops = 0
    for _, edges in graphs():
        reached = {0} | beyond(edges, 0)
        if any(node in beyond(edges, node) for node in reached):
            loops += 1
            with pytest.raises(Loop):
                list(children_first([0], edges.get))
            continue
        order = list(children_first([0], edges.get))
        assert sorted(order) == sorted(reached)
        assert all(set(edges[node]) <= set(order[:i]) for i, node in enumerate(order))
    assert 10 < loops < 90


def test_a_component_is_the_nodes_that_lead_to_each_other():
    for _, edges in graphs():
        done = set()
        for component in components(NODES, edges.get):
            first = component[0]
            mutual = {node for node in beyond(edges, first) if first in beyond(edges, node)}
            assert set(component) == mutual | {first}
            done |= set(component)
            assert beyond(edges, first) <= done
        assert done == set(NODES)


def test_an_attractor_is_a_least_fixed_point():
    for rng, edges in graphs():
        options = {n: [[child, rng.choice(NODES)] for child in edges[n]] for n in NODES}
        every, expected = set(rng.sample(NODES, 4)), {0}
        for node in [*NODES] * len(NODES):
            counts = [bool(expected & set(option)) for option in options[node]]
            if any(counts) and (all(counts) or node not in every):
                expected.add(node)
        earlier = {0}
        for node, number in attractor(options, lambda n: n == 0, every.__contains__).items():
            assert earlier & set(options[node][number])
            earlier.add(node)
        assert earlier == expected
