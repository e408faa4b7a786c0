"""How an author's rule fares where nothing is left to chance: the play that tries it hardest, or
the shortest that beats it. A game with extra turns and no rule gets its line of best play."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verifier.kernel.proofs.bounds import Valuations
from verifier.language.instance import Instance, State
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Value, brief, order
from verifier.model.aims import winner_at
from verifier.model.graph import NO_CHOICE, End, Vertex
from verifier.model.ruled_strategy import CostOfRule, Point
from verifier.model.world import FORFEIT, Stage
from verifier.model.worlds import true_world
from verifier.report.blocks import Block, Text
from verifier.report.explain import blunders, scenes, telling
from verifier.report.explain.abridging import numbered
from verifier.report.explain.policy import Line
from verifier.report.explain.policy.tables import OnGraph, OnWorld, promises
from verifier.report.numbers import counted
from verifier.report.pictures import Frame, easel
from verifier.report.wording import state_in_words


def _beating(
    question: Question,
    steps: Iterable[str],
    blunder: blunders.Blunder | None,
    is_shortest: bool,
    full: bool,
) -> list[Block]:
    marked = list(steps)
    if blunder:
        marked[blunder.place] += f"  (this throws {blunder.what} away; {blunder.better} keeps it)"
    caption = f"{'A shortest' if is_shortest else 'A'} play that beats `{question.rules[0].name}`"
    return [numbered(caption, marked, full)] if marked else []


# Games


def in_a_game(question: Question, evidence: Valuations, value: Value, full: bool) -> list[Block]:
    instance, world = question.instance, true_world(question)
    (start,) = world.start.children
    if not evidence.graphs:
        return [Text(f"There is nothing to choose: {_ending(instance, start)}.")]
    ruled = question.rules[0].player if len(question.rules) == 1 else 0
    player = _would_be_winner(question, evidence, value, start, ruled)
    valuation = evidence.graphs[player - 1 if len(evidence.graphs) == 2 else 0]
    if question.name == "wins":
        wins = value is True
    else:
        wins = any(promise.node == start and promise.bound > -INF for promise in valuation.lower)
    policy = OnWorld(world, promises(valuation, upper=not wins))

    def ends_so(stage: Stage) -> bool:
        return policy.is_over(stage) and (winner_at(instance, stage) == player) == wins

    is_beaten = ruled != 0 and wins != (player == ruled)
    shortest = policy.any_line_to(ends_so) if is_beaten else None
    line = shortest or policy.line()
    made = telling.without_forfeit(line)
    steps = telling.moves_in_words(made)
    if is_beaten:
        blunder = blunders.in_a_game(question, ruled, made)
        blocks = _beating(question, steps, blunder, shortest is not None, full)
    else:
        caption = "A line of best play under the rule" if ruled else "A line of best play"
        blocks = [numbered(caption, steps, full)] if steps else []
    if line.repeats:
        ending = "play repeats for ever"
    elif world.options(line.positions[-1]):  # the table covers only a part of the game
        ending = "play goes on"
    else:
        ending = _ending(instance, line.positions[-1])
    blocks += telling.boards(instance, line, full)
    return [*blocks, Text(f"{'Then' if steps else 'At once'} {ending}.")]


def _would_be_winner(
    question: Question, evidence: Valuations, value: Value, start: Stage, ruled: int
) -> int:
    """The player whose attempt to win is shown. `winner` has a table for each in turn, up to the
    first who wins. In a draw it is the rule's player."""
    if question.name == "wins":
        return int(question.arguments["p"])
    if question.name == "winning_moves":
        return int(start[1])
    is_drawn = value in (0, INF) and len(evidence.graphs) == 2
    return ruled if ruled and is_drawn else len(evidence.graphs)


def _ending(instance: Instance, stage: Stage) -> str:
    _, turn, memory = stage
    if turn == FORFEIT:
        player, move = memory
        fault = f"{move}, which is illegal" if move else "no move"
        return f"the rule names {fault}, so player {player} loses"
    winner = winner_at(instance, stage)
    stuck = f"player {turn} has no move, and " if isinstance(turn, int) else ""
    return stuck + (f"player {winner} has won" if winner else "it is a draw")


# Strategies

_FAULTS = {
    "illegal": "is not legal in every state that is still possible",
    "fails": "can lead to `rules.fail`",
}


class _Trial(NamedTuple):
    """One play under a rule. If its last move ends it, the ending is "illegal", "fails" or
    "stops", and otherwise "succeeds", "stuck", "repeats" or "goes on"."""

    points: list[Point]  # before each move, and after the last unless that ends play
    moves: list[Move]
    sights: list[Value]  # after each move
    ending: str

    def possible(self) -> list[frozenset[State]]:
        return [frozenset[State]().union(*known) for known, _ in self.points]


def _trial(line: Line[Vertex | End]) -> _Trial:
    """Its first edge chooses the start, and an edge's label is a move with its sight."""
    points = [point for point in line.positions[1:] if not isinstance(point, End)]
    made = [label for label in line.moves[1:] if label is not NO_CHOICE]
    last = line.positions[-1]
    if not isinstance(last, End):
        ending = "repeats" if line.repeats else "goes on"
    elif line.moves[-1] is NO_CHOICE:
        ending = "stuck" if last.value == -INF else "succeeds"
    else:
        _, ending = line.moves[-1]
    return _Trial(points, [move for move, _ in made], [sight for _, sight in made], ending)


def in_a_strategy(
    question: Question, evidence: Valuations, value: Value, full: bool
) -> list[Block]:
    instance, (rule,) = question.instance, question.rules
    succeeds = value is not False and value != INF
    policy = OnGraph(CostOfRule(question), promises(evidence.graphs[0], upper=not succeeds))
    shortest = None if succeeds else policy.any_line_to(lambda node: node == End(-INF))
    trial = _trial(shortest or policy.line())
    steps = [_step(instance, move, sight) for move, sight in zip(trial.moves, trial.sights)]
    boards = scenes.boards(instance, _frames(instance, trial), full)
    if succeeds:
        checked = Text(f"`{rule.name}` was played out in {counted(len(policy.table), 'position')}.")
        return [checked, numbered("A worst case", steps, full), *boards] if steps else [checked]
    blunder = blunders.in_a_strategy(question, trial.points, trial.moves)
    blocks = _beating(question, steps, blunder, shortest is not None, full)
    return [*blocks, *boards, Text(_failure(instance, trial))]


def _step(instance: Instance, move: Move, sight: Value) -> str:
    if isinstance(sight, str):  # it says how the move has ended play
        return str(move)
    sources = telling.sources_of_sight(instance.puzzle, move)
    shown = [brief(value) for source, value in zip(sources, sight) if source]
    return f"{move}, and you see {' and '.join(shown)}" if shown else str(move)


def _frames(instance: Instance, trial: _Trial) -> Iterator[Frame]:
    """One true play among those that the trial stands for, as far as its moves are legal."""
    if not trial.points:
        return
    copy = easel(instance)
    moves, last = trial.moves, _culprit(copy, trial)
    if trial.ending in ("fails", "stops"):
        afters = (outcome.state for outcome in copy.outcomes(last, moves[-1]))
        last = max(afters, key=lambda state: copy.holds("fail", state))
    elif trial.ending == "illegal":
        moves = moves[:-1]
    yield from scenes.traced(instance, trial.possible(), moves, last)


def _culprit(instance: Instance, trial: _Trial) -> State:
    """A state at the last point: if a move goes wrong there, one in which it does."""

    def goes_wrong(state: State) -> bool:
        move = trial.moves[-1]
        if trial.ending == "illegal":
            return not instance.is_legal(state, move)
        return any(instance.holds("fail", each.state) for each in instance.outcomes(state, move))

    states = sorted(trial.possible()[-1], key=order)
    return next(filter(goes_wrong, states)) if trial.ending in _FAULTS else states[0]


def _failure(instance: Instance, trial: _Trial) -> str:
    if trial.ending == "repeats":
        return "Then play can repeat for ever."
    if trial.ending == "goes on":
        return "Then play goes on, and takes too many moves."
    if trial.ending in ("succeeds", "stops"):
        return "That succeeds, but takes too many moves."
    if not trial.points:
        return "`rules.fail` can hold at the start."
    where = state_in_words(instance, _culprit(instance, trial))
    if (count := len(trial.possible()[-1])) > 1:
        where += f" (one of {count:,} still possible)"
    if trial.ending in _FAULTS:
        return f"{trial.moves[-1]} {_FAULTS[trial.ending]}. Before it, the state may be {where}."
    return (
        f"Then the rule has no legal move to name, and play cannot end. The state may be {where}."
    )
