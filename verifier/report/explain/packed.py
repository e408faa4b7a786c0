"""A line of play, or the head of a policy, from packed tables. Only what is shown is decoded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, pairwise

from verifier.compile.packed import answers
from verifier.compile.packed.answers import BoundTables
from verifier.compile.packed.graph import BoundTable, PackedGraph
from verifier.kernel.packed.columns import tables_from
from verifier.kernel.proofs.packed import Distances, Evidence, PackedExploration
from verifier.language.questions import Question
from verifier.language.values import INF, Number, Value, brief
from verifier.model.graph import mean
from verifier.report.blocks import Block, Rows, Steps, Text
from verifier.report.explain import scenes
from verifier.report.explain.abridging import most_rows, most_steps, numbered
from verifier.report.explain.policies import WORTH
from verifier.report.numbers import counted, decimal, short
from verifier.report.pictures import Frame
from verifier.report.wording import state_in_words

_LONGEST_WALK = 5_000  # nodes that are gone through to find what to show


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    if isinstance(evidence, PackedExploration):
        return _breach(question, full) if value is False else []
    if question.name in ("E", "Var", "distribution"):
        return []
    solved: list[tuple[PackedGraph, BoundTables]] = []

    def recalled(graph: PackedGraph) -> BoundTables:
        place = len(solved)
        solved.append((graph, tables_from(question, graph, place, evidence.graphs[place])))
        return solved[-1][1]

    answers.answer(question, recalled)
    graph, tables = solved[-1]
    if value is False or tables.lower.at_the_root(graph) == -INF:
        return [Text(_hopeless(question, graph))]
    if question.name == "P" and value == 0:
        return [
            Text(f"In none of the {_states(graph)} that play reaches can it be made to happen.")
        ]
    if isinstance(evidence.graphs[-1], Distances):
        way = (~tables.lower.lost).nonzero()[0].tolist()
        blocks = _line(graph, "A plan that always succeeds", way, full)
    else:
        blocks = _best_play(question, graph, tables, full)
    if question.kind == "strategy" and question.name != "solvable":
        reason = f"each of {_states(graph)} has a distance that no move beats"
        blocks.append(Text(f"Nothing better exists: {reason}."))
    return blocks


def _states(graph: PackedGraph) -> str:
    return counted(len(graph.end), "position" if graph.space.rules.layout.turns[0] else "state")


def _hopeless(question: Question, graph: PackedGraph) -> str:
    soon = " so soon" * ("within" in question.arguments)
    if question.kind == "process":
        return "There is a chance that play never ends, which no way of playing avoids."
    if question.kind == "strategy":
        return f"There is no such strategy: a table of {_states(graph)} shows that none ends{soon}."
    who = f"Player {question.arguments['p']}" if "p" in question.arguments else "The first player"
    if question.name in ("winner", "game_length"):
        return f"Neither player can force a win: a table of {_states(graph)} shows it."
    return f"{who} cannot force a win{soon}: a table of {_states(graph)} shows it."


def _breach(question: Question, full: bool) -> list[Block]:
    graph = answers.all_play(question)
    node = int(answers.meeting(question, graph).argmin())
    where, way = _in_words(graph, node), graph.listing.way_to(node)
    if len(way) == 1:
        return [Text(f"It is false at the start {where}."), *_boards(graph, way, full)]
    steps = _line(graph, "A shortest play that breaks it", way, full)
    return [*steps, Text(f"That can leave {where}.")]


def _in_words(graph: PackedGraph, node: int) -> str:
    return state_in_words(graph.space.rules.instance, graph.space.stage(graph.listing, node)[0])


def _line(graph: PackedGraph, caption: str, way: Sequence[int], full: bool) -> list[Block]:
    def step(place: int) -> str:
        move = graph.listing.move_between(graph.space.rules, way[place], way[place + 1])
        return _by_whom(graph, way[place]) + str(move)

    return [numbered(caption, range(len(way) - 1), full, step), *_boards(graph, way, full)]


def _boards(graph: PackedGraph, way: Sequence[int], full: bool) -> list[Block]:
    rules, listing = graph.space.rules, graph.listing

    def frames() -> Iterator[Frame]:
        moves = [listing.move_between(rules, here, there) for here, there in pairwise(way)]
        yield from scenes.of_a_play((graph.space.stage(listing, node)[:2] for node in way), moves)

    return scenes.boards(rules.instance, frames(), full)


def _by_whom(graph: PackedGraph, node: int) -> str:
    turn = graph.space.stage(graph.listing, node)[1]
    return f"player {turn}: " if turn else ""


def _best_play(
    question: Question, graph: PackedGraph, tables: BoundTables, full: bool
) -> list[Block]:
    arcs, limit = graph.arcs, most_rows(full)
    has_one_line = arcs.first_arc is None and len(graph.listing.starts) == 1
    walk = islice(_played(graph, tables), _LONGEST_WALK)
    if has_one_line:
        line = list(walk)
        lines = [_by_whom(graph, node) + _move(graph, edge) for node, edge in line]
        most = most_steps(full)
        steps = Steps("A best line of play", lines[:most] + ["..."] * (len(lines) > most))
        nodes = [graph.listing.starts.item(0), *(arcs.target.item(edge) for _, edge in line)]
        situations = (graph.space.stage(graph.listing, node)[:2] for node in nodes)
        frames = scenes.of_a_play(situations, [_move(graph, edge) for _, edge in line])
        return [steps, *scenes.boards(question.instance, frames, full)]
    if len(arcs.move) == (arcs.degrees() > 0).sum():
        return []  # there is nothing to choose
    choices = list(islice(((n, e) for n, e in walk if len(arcs.edges_of(n)) > 1), limit + 1))
    sign = -1 if graph.forever == -INF else 1
    rows = [
        [
            *map(brief, graph.space.stage(graph.listing, node)[0]),
            _by_whom(graph, node) + _move(graph, edge),
            _between(*(sign * table.at(node) for table in tables)),
        ]
        for node, edge in choices[:limit]
    ]
    headers = [*question.instance.variables, "Play", WORTH.get(question.name, "Moves to come")]
    how = "best" if tables.lower is tables.upper else "nearly best"
    caption = f"The first choices of a {how} way to play" + " against the rule" * bool(
        question.rules
    )
    rest = [Text(f"... and so on, through {_states(graph)}.")] * (len(choices) > limit)
    return [Rows(caption, headers, rows), *rest] if rows else []


def _move(graph: PackedGraph, edge: int) -> str:
    return str(graph.space.rules.moves[graph.arcs.move.item(edge)])


def _between(one: Number, other: Number) -> str:
    return short(one) if one == other else f"≈ {decimal(Fraction(one + other) / 2, 5)}"


def _played(graph: PackedGraph, tables: BoundTables) -> Iterator[tuple[int, int]]:
    """The nodes that best play reaches, the nearest first, each with its edge."""
    arcs, queue = graph.arcs, graph.listing.starts[:_LONGEST_WALK].tolist()
    seen = set(queue)
    for node in queue:
        table, sign = (tables.lower, 1) if graph.is_max[node] else (tables.upper, -1)
        if edges := arcs.edges_of(node):
            _, _, edge = max(
                (sign * _offer(graph, table, e), -_rank(graph, table, e), -e) for e in edges
            )
            yield node, -edge
            children = dict.fromkeys(arcs.targets_of(-edge))
            queue += [child for child in children if child not in seen]
            seen.update(children)


def _offer(graph: PackedGraph, table: BoundTable, edge: int) -> Number:
    later = list(map(table.at, graph.arcs.targets_of(edge)))
    total = 1 if graph.total is None else graph.total.item(edge)
    gain = 0 if graph.gain is None else Fraction(graph.gain.item(edge), total * graph.unit)
    if graph.total is None or -INF in later:
        return min(later) + gain
    return mean(graph.arcs.weights_of(edge), later) + gain


def _rank(graph: PackedGraph, table: BoundTable, edge: int) -> int:
    """Of two edges that are worth the same, the one of lower rank is sure to make progress."""
    ranks = table.ranks[graph.arcs.targets_of(edge)]
    return int(ranks.max() if graph.by_adversary else ranks.min())
