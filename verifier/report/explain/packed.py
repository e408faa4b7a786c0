"""A line of play, or the head of a policy, from packed tables. Only what is shown is decoded."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import islice

from verifier.compile.packed import answers
from verifier.compile.packed.graph import PackedGraph
from verifier.kernel.proofs.packed import Distances, Evidence, PackedExploration
from verifier.language.kinds import Trait
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Value, brief
from verifier.model.world import Stage
from verifier.report.blocks import Block, Rows, Steps, Text
from verifier.report.explain import telling
from verifier.report.explain.abridging import Mapped, most_rows, most_steps, numbered
from verifier.report.explain.policy import Line
from verifier.report.explain.policy.packed import LONGEST_WALK, OnArrays
from verifier.report.explain.thresholds import WORTH
from verifier.report.numbers import counted, decimal, short


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    if isinstance(evidence, PackedExploration):
        return _breach(question, full) if value is False else []
    if question.has(Trait.THE_END):
        return []
    policy = OnArrays(question, evidence)
    graph, lower = policy.graph, policy.tables.lower
    if value is False or lower.at_the_root(graph) == -INF:
        return [Text(_hopeless(question, graph))]
    if question.name == "P" and value == 0:
        return [
            Text(f"In none of the {_states(graph)} that play reaches can it be made to happen.")
        ]
    if isinstance(evidence.graphs[-1], Distances):  # only the nodes of one plan have a bound
        line = _line_through(graph, (~lower.lost).nonzero()[0].tolist())
        plan = numbered("A plan that always succeeds", line.moves, full)
        blocks = [plan, *telling.boards(question.instance, line, full)]
    elif graph.arcs.first_arc is None and len(policy.starts) == 1:
        blocks = _best_line(question, policy, full)
    else:
        blocks = _first_choices(question, policy, most_rows(full))
    if question.kind == "strategy" and question.name != "solvable":
        reason = f"each of {_states(graph)} has a distance that no move beats"
        blocks.append(Text(f"Nothing better exists: {reason}."))
    return blocks


def _states(graph: PackedGraph) -> str:
    noun = "position" if graph.space.rules.layout.turns[0] else "state"
    return counted(int(graph.is_state.sum()), noun)


def _hopeless(question: Question, graph: PackedGraph) -> str:
    soon = " so soon" if "within" in question.arguments else ""
    if question.kind == "process":
        return f"There is a chance that {telling.no_end(question.instance)}, however it is played."
    if question.kind == "strategy":
        return f"There is no such strategy: a table of {_states(graph)} shows that none ends{soon}."
    who = f"Player {question.arguments['p']}" if "p" in question.arguments else "The first player"
    if question.name in ("winner", "game_length"):
        return f"Neither player can force a win: a table of {_states(graph)} shows it."
    return f"{who} cannot force a win{soon}: a table of {_states(graph)} shows it."


def _stages(graph: PackedGraph, nodes: Sequence[int]) -> Sequence[Stage]:
    return Mapped(partial(graph.space.stage, graph.listing), nodes)


def _line_through(graph: PackedGraph, nodes: list[int]) -> Line[Stage]:
    """Chance nodes are passed over."""
    places = graph.is_state[nodes].nonzero()[0].tolist()

    def move_to(place: int) -> Move:
        return graph.listing.move_between(graph.space.rules, nodes[place - 1], nodes[place])

    return Line(_stages(graph, [nodes[place] for place in places]), Mapped(move_to, places[1:]))


def _breach(question: Question, full: bool) -> list[Block]:
    instance, graph = question.instance, answers.all_play(question)
    nearest = int(answers.meeting(question, graph).argmin())
    line = _line_through(graph, graph.listing.way_to(nearest))
    state, _, _ = line.positions[-1]
    boards = telling.boards(instance, line, full)
    moves, is_shortest = telling.moves_in_words(line), bool(graph.is_state.all())
    return telling.breach(instance, moves, state, boards, full, is_shortest)


def _best_line(question: Question, policy: OnArrays, full: bool) -> list[Block]:
    nodes, moves, _ = policy.line(LONGEST_WALK)
    line = Line(_stages(policy.graph, nodes), moves)
    caption, told = "A best line of play", telling.moves_in_words(line)
    if len(moves) < LONGEST_WALK:
        steps = numbered(caption, told, full)
    else:  # its end is not known
        steps = Steps(caption, [*told[: most_steps(full)], "..."])
    return [steps, *telling.boards(question.instance, line, full)]


def _first_choices(question: Question, policy: OnArrays, limit: int) -> list[Block]:
    graph = policy.graph
    if len(graph.arcs.move) == (graph.arcs.degrees() > 0).sum():
        return []  # there is nothing to choose
    walk = islice(policy.reached(), LONGEST_WALK)
    free = ((node, choice.move) for node, choice in walk if policy.has_a_choice(node))
    rows = [_row(policy, node, move) for node, move in islice(free, limit)]
    if not rows:
        return []
    how = "best" if policy.tables.lower is policy.tables.upper else "nearly best"
    against = " against the rule" if question.rules else ""
    headers = [*question.instance.variables, "Play", WORTH.get(question.name, "Moves to come")]
    blocks: list[Block] = [
        Rows(f"The first choices of a {how} way to play{against}", headers, rows)
    ]
    if next(free, None):
        blocks.append(Text(f"... and so on, through {_states(graph)}."))
    return blocks


def _row(policy: OnArrays, node: int, move: Move) -> list[str]:
    graph = policy.graph
    stage = graph.space.stage(graph.listing, node)
    sign = -1 if graph.reference.ceiling == 0 else 1  # a cost is minus a value
    one, other = (sign * table.at(node) for table in policy.tables)
    worth = short(one) if one == other else f"≈ {decimal(Fraction(one + other) / 2, 5)}"
    return [*map(brief, stage[0]), telling.with_mover(stage, move), worth]
