"""Single plays, read off a graph and the table that the kernel accepted for it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from verifier.kernel.proofs.bounds import Promise, Valuation
from verifier.language.instance import Instance, State
from verifier.language.questions import Question
from verifier.language.values import Value
from verifier.model.graph import NO_CHOICE, Chance, Edge, End, Graph, Vertex
from verifier.model.reach import Walk
from verifier.model.trail import Trail, moves_among
from verifier.model.world import FORFEIT
from verifier.report.blocks import Block, Text
from verifier.report.explain import scenes
from verifier.report.explain.abridging import numbered
from verifier.report.wording import state_in_words

Promises = Mapping[Vertex, Promise]


class ShownPlay(NamedTuple):
    """Each label with the node that it led to, from the first node. Without an end, it repeats."""

    steps: list[tuple[Value, Vertex]]
    end: Edge | None


def promises(valuation: Valuation, upper: bool = False) -> Promises:
    bound = valuation.upper if upper and valuation.upper is not None else valuation.lower
    return {promise.node: promise for promise in bound}


def every_child(onward: Vertex | End | Chance) -> Sequence[Vertex | End]:
    return onward.children if isinstance(onward, Chance) else (onward,)


def chosen(graph: Graph, table: Promises, node: Vertex) -> Sequence[Edge]:
    """The table's edge; none past a table that covers only a part of the graph."""
    if node not in table:
        return graph.edges(node)[:1]
    label = table[node].choice
    edge = graph.edge(node, label)
    return [edge] if edge else []


def best_play(graph: Graph, table: Promises) -> ShownPlay:
    """In a graph without chance."""
    (node,) = every_child(graph.root)
    steps, met = [(NO_CHOICE, node)], {node}
    while edges := chosen(graph, table, node):
        label, _, onward = edges[0]
        (node,) = every_child(onward)
        if isinstance(node, End):
            return ShownPlay(steps, edges[0])
        steps.append((label, node))
        if node in met:
            break
        met.add(node)
    return ShownPlay(steps, None)


def shortest_play(
    graph: Graph,
    edges: Callable[[Vertex], Iterable[Edge]],
    is_sought: Callable[[Vertex | End], bool],
) -> ShownPlay | None:
    """To an end that is sought, or failing that to a node."""
    trail, fallback = Trail(), None
    queue = [node for node in every_child(graph.root) if trail.meets(node, None, NO_CHOICE)]
    for node in queue:
        if fallback is None and is_sought(node):
            fallback = ShownPlay(trail.to(node), None)
        for edge in edges(node):
            for child in every_child(edge[2]):
                if isinstance(child, End):
                    if is_sought(child):
                        return ShownPlay(trail.to(node), edge)
                elif trail.meets(child, node, edge[0]):
                    queue.append(child)
    return fallback


def boards_along(
    instance: Instance, steps: Sequence[tuple[Value, Vertex]], full: bool
) -> list[Block]:
    """For steps between the stages of a world. Its beliefs hold no one state to draw."""
    made = [(label, stage) for label, stage in steps if stage[1] != FORFEIT]
    if not all(stage[0] for _, stage in made):
        return []
    frames = scenes.of_a_play([stage[:2] for _, stage in made], [label for label, _ in made[1:]])
    return scenes.boards(instance, frames, full)


def breach(question: Question, full: bool) -> list[Block]:
    """For `always`: a shortest play to a state in which the condition is false."""
    walk = Walk(question)
    found = walk.breach()
    assert found
    state, node = found
    instance, way = question.instance, walk.trail.to(node)
    moves = moves_among([label for label, _ in way])
    where = state_in_words(instance, state)
    if question.kind == "strategy":
        layers = [frozenset[State]().union(*known) for _, (known, _) in way[1:]]
        boards = scenes.boards(instance, scenes.traced(instance, layers, moves, state), full)
    else:
        boards = boards_along(instance, way, full)
    if not moves:
        return [Text(f"It is false at the start {where}."), *boards]
    steps = numbered("A shortest play that breaks it", moves, full)
    return [steps, *boards, Text(f"That can leave {where}.")]
