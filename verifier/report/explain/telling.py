"""Any policy in words: a line of play with its boards, or a tree of what is seen and played."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verifier.language.instance import Instance, State
from verifier.language.puzzle import Puzzle
from verifier.language.tree import Node
from verifier.language.values import Move, Value
from verifier.model.world import FORFEIT, Stage
from verifier.report.blocks import Block, Branch, Text
from verifier.report.explain import scenes
from verifier.report.explain.abridging import Mapped, more_cases, numbered
from verifier.report.explain.policy import Line, P, Policy
from verifier.report.wording import state_in_words

# Lines of play


def with_mover(stage: Stage, move: Value) -> str:
    _, turn, _ = stage
    return f"player {turn}: {move}" if turn else str(move)


def moves_in_words(line: Line[Stage]) -> Sequence[str]:
    def written(place: int) -> str:
        return with_mover(line.positions[place], line.moves[place])

    return Mapped(written, range(len(line.moves)))


def without_forfeit(line: Line[Stage]) -> Line[Stage]:
    """The illegal move by which a rule loses is never made."""
    _, turn, _ = line.positions[-1]
    return Line(line.positions[:-1], line.moves[:-1]) if turn == FORFEIT else line


def boards(instance: Instance, line: Line[Stage], full: bool) -> list[Block]:
    state, _, _ = line.positions[0]
    if not state:  # a belief holds no one state to draw
        return []
    stages, moves, _ = without_forfeit(line)
    return scenes.boards(instance, scenes.of_a_play((stage[:2] for stage in stages), moves), full)


def breach(
    instance: Instance,
    moves: Sequence[object],
    last: State,
    pictures: list[Block],
    full: bool,
    is_shortest: bool = True,
) -> list[Block]:
    """For `always`: a play to a state in which the condition is false."""
    where = state_in_words(instance, last)
    if not moves:
        return [Text(f"It is false at the start {where}."), *pictures]
    steps = numbered(f"A {'shortest ' if is_shortest else ''}play that breaks it", moves, full)
    return [steps, *pictures, Text(f"That can leave {where}.")]


# What is seen


def sources_of_sight(puzzle: Puzzle, move: Move | None) -> tuple[Node | None, Node | None]:
    """The expressions for the two parts of a sight: what the move observes, and `rules.see`."""
    observe = puzzle.moves[move.name].keys.get("observe") if move else None
    return observe, puzzle.rules.get("see")


def tree(
    policy: Policy[P],
    room: int,
    sight: Callable[[Line[P]], str],
    conclusion: Callable[[Line[P]], str] = lambda line: "play is over",
) -> list[Branch]:
    """Level by level, so that where the tree is cut short its top is whole. Given the play up to
    a position, `sight` says what tells it from its siblings, and `conclusion` how it has ended."""
    top: list[Branch] = []
    queue = [(top, Line[P]([], []), policy.starts)]
    for siblings, before, cases in queue:
        if len(cases) > room and siblings is not top:
            siblings.append(Branch("...", []))
            continue
        for position in cases[: max(room, 1)]:
            line = Line([*before.positions, position], before.moves)
            condition = f"if {sight(line)}: " if len(cases) > 1 else ""
            choice = policy.choice(position)
            branch = Branch(condition + (str(choice.move) if choice else conclusion(line)), [])
            siblings.append(branch)
            if choice:
                onward = Line(line.positions, [*line.moves, choice.move])
                queue.append((branch.children, onward, choice.outcomes))
        if len(siblings) < len(cases):
            siblings.append(more_cases(len(cases) - len(siblings)))
        room -= len(cases)
    return top


def no_end(instance: Instance) -> str:
    return "play never reaches `stop`" if instance.puzzle.stuck == "fails" else "play never ends"
