"""How an author's rule fares where nothing is left to chance: the play that tries it hardest, or
the shortest that beats it. A game with extra turns and no rule gets its line of best play."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.kernel.proofs.bounds import Valuations
from verifier.language.instance import Instance, State
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Value, brief, order
from verifier.model.aims import Staged, winner_at
from verifier.model.answers import race_to_win
from verifier.model.graph import Edge, End, Graph, Vertex
from verifier.model.ruled_strategy import CostOfRule
from verifier.model.world import FORFEIT, Stage
from verifier.model.worlds import true_world
from verifier.report.blocks import Block, Text
from verifier.report.explain import blunders, scenes
from verifier.report.explain.abridging import numbered
from verifier.report.explain.plays import (
    Promises,
    ShownPlay,
    best_play,
    boards_along,
    promises,
    shortest_play,
)
from verifier.report.numbers import counted
from verifier.report.pictures import Frame, easel
from verifier.report.wording import state_in_words


def _explored(graph: Graph, table: Promises, node: Vertex) -> list[Edge]:
    """All its edges, unless it lies past a table that covers only a part of the graph."""
    beyond = node in table and table[node].choice is None
    return [] if beyond else list(graph.edges(node))


def _to_an_end(graph: Graph, table: Promises, value: Value) -> ShownPlay | None:
    def is_sought(child: Vertex | End) -> bool:
        return isinstance(child, End) and child.value == value

    return shortest_play(graph, lambda node: _explored(graph, table, node), is_sought)


def _marked(lines: list[str], blunder: blunders.Blunder | None) -> list[str]:
    if blunder and blunder.place < len(lines):
        lines[blunder.place] += f"  (this throws {blunder.what} away; {blunder.better} keeps it)"
    return lines


# Games


def in_a_game(question: Question, evidence: Valuations, value: Value, full: bool) -> list[Block]:
    world, rules = true_world(question), question.rules
    (start,) = world.start.children
    if not evidence.graphs:
        return [Text(f"There is nothing to choose: {_ending(question, start)}.")]
    racer = _racer(question, evidence, start)
    ruled = rules[0].player if len(rules) == 1 else 0
    if value in (0, INF) and ruled and question.name != "wins" and len(evidence.graphs) == 2:
        racer = ruled  # a draw, which the rule's player would have liked to win
    graph = Staged(question, world, race_to_win(question, racer))
    valuation = evidence.graphs[racer - 1 if len(evidence.graphs) == 2 else 0]
    table = promises(valuation)
    wins = (
        value is True if question.name == "wins" else start in table and table[start].bound > -INF
    )
    beaten = bool(ruled) and wins != (racer == ruled)
    table = promises(valuation, upper=not wins)
    shortest = _to_an_end(graph, table, 0 if wins else -INF) if beaten else None
    path = shortest or best_play(graph, table)
    movers = [stage[1] for _, stage in path.steps]
    moves = [label for label, stage in path.steps[1:] if stage[1] != FORFEIT]
    lines = [f"player {mover}: {move}" for mover, move in zip(movers, moves)]
    if beaten:
        lines = _marked(lines, blunders.in_a_game(question, ruled, movers, moves))
        caption = f"{'A shortest' if shortest else 'A'} play that beats `{rules[0].name}`"
    else:
        caption = "A line of best play" + " under the rule" * bool(ruled)
    ending = _ending(question, path.steps[-1][1]) if path.end else "play repeats for ever"
    steps: list[Block] = [numbered(caption, lines, full)] if lines else []
    steps += boards_along(question.instance, path.steps, full)
    return [*steps, Text(f"{'Then' if lines else 'At once'} {ending}.")]


def _racer(question: Question, evidence: Valuations, start: Stage) -> int:
    """The player whose race to win the last table is about."""
    if question.name == "wins":
        return int(question.arguments["p"])
    return int(start[1]) if question.name == "winning_moves" else len(evidence.graphs)


def _ending(question: Question, stage: Stage) -> str:
    _, turn, memory = stage
    if turn == FORFEIT:
        player, move = memory
        fault = f"{move}, which is illegal" if move else "no move"
        return f"the rule names {fault}, so player {player} loses"
    winner = winner_at(question.instance, stage)
    stuck = f"player {turn} has no move, and " if isinstance(turn, int) else ""
    return stuck + (f"player {winner} has won" if winner else "it is a draw")


# Strategies

_FAULTS = {
    "illegal": "is not legal in every state that is still possible",
    "fails": "can lead to `rules.fail`",
}


def in_a_strategy(
    question: Question, evidence: Valuations, value: Value, full: bool
) -> list[Block]:
    graph, (rule,) = CostOfRule(question), question.rules
    succeeds = value is not False and value != INF
    table = promises(evidence.graphs[0], upper=not succeeds)
    shortest = None if succeeds else _to_an_end(graph, table, -INF)
    path = shortest or best_play(graph, table)
    labels = [label for label, _ in path.steps[1:]] + ([path.end[0]] if path.end else [])
    made = [label for label in labels if label and isinstance(label[0], Move)]
    lines = [f"{move}{_sight(question, move, sight)}" for move, sight in made]
    boards = scenes.boards(question.instance, _frames(question.instance, path, made), full)
    if succeeds:
        checked = f"`{rule.name}` was played out in {counted(len(table), 'position')}."
        return [Text(checked), *([numbered("A worst case", lines, full), *boards] if lines else [])]
    points = [point for _, point in path.steps[1:]]
    lines = _marked(lines, blunders.in_a_strategy(question, points, [move for move, _ in made]))
    caption = f"{'A shortest' if shortest else 'A'} play that beats `{rule.name}`"
    steps = [numbered(caption, lines, full)] if lines else []
    return [*steps, *boards, Text(_failure(question, path))]


def _frames(instance: Instance, path: ShownPlay, made: list[Value]) -> Iterator[Frame]:
    """One true play among those that the path stands for, as far as its moves are legal."""
    layers = [frozenset[State]().union(*known) for _, (known, _) in path.steps[1:]]
    if not layers:
        return
    moves, last = [move for move, _ in made], _culprit(easel(instance), path)
    if made and made[-1][1] in ("fails", "stops"):
        afters = (outcome.state for outcome in easel(instance).outcomes(last, moves[-1]))
        last = max(afters, key=lambda state: easel(instance).holds("fail", state))
    elif made and made[-1][1] == "illegal":
        moves.pop()
    yield from scenes.traced(instance, layers, moves, last)


def _culprit(instance: Instance, path: ShownPlay) -> State:
    """A state at the path's last node: if a move goes wrong there, one in which it does."""
    states = sorted(frozenset[State]().union(*path.steps[-1][1][0]), key=order)
    label: Value = path.end[0] if path.end and path.end[0] else ((), "")
    move, fault = label
    for state in states if move and fault in _FAULTS else ():
        if not instance.is_legal(state, move):
            return state
        if fault == "fails" and any(
            instance.holds("fail", outcome.state) for outcome in instance.outcomes(state, move)
        ):
            return state
    return states[0]


def _sight(question: Question, move: Move, sight: Value) -> str:
    if isinstance(sight, str) or not sight:
        return ""
    puzzle = question.instance.puzzle
    sources = puzzle.moves[move.name].keys.get("observe"), puzzle.rules.get("see")
    shown = [brief(value) for source, value in zip(sources, sight) if source]
    return f", and you see {' and '.join(shown)}" if shown else ""


def _failure(question: Question, path: ShownPlay) -> str:
    if not path.end:
        return "Then play can repeat for ever."
    label, _, end = path.end
    if end == End(0):
        return "That succeeds, but takes too many moves."
    if label and not label[0]:
        return "`rules.fail` can hold at the start."
    states = frozenset().union(*path.steps[-1][1][0])
    among = f" (one of {len(states):,} still possible)" if len(states) > 1 else ""
    where = state_in_words(question.instance, _culprit(question.instance, path)) + among
    if label:
        return f"{label[0]} {_FAULTS[label[1]]}. Before it, the state may be {where}."
    return (
        f"Then the rule has no legal move to name, and play cannot end. The state may be {where}."
    )
