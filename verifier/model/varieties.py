"""Which questions suit which games, and which checker takes them."""

from __future__ import annotations

from verifier.language.instance import Instance
from verifier.language.kinds import Trait
from verifier.language.puzzle import Puzzle
from verifier.language.questions import Question


def only_alternates(puzzle: Puzzle) -> bool:
    """Whether each move has one outcome, which both players see, and hands over the turn."""
    repeats = any("again" in move.keys for move in puzzle.moves.values())
    return not (repeats or moves_by_chance(puzzle) or "see" in puzzle.rules)


def moves_by_chance(puzzle: Puzzle) -> bool:
    moves = puzzle.moves.values()
    return any(move.draws or move.keys.keys() & {"provided", "weight"} for move in moves)


def has_chance(instance: Instance) -> bool:
    if moves_by_chance(instance.puzzle):
        return True
    starts = instance.starts()
    first = next(starts)
    return any(start != first for start in starts)


def has_its_own_engines(question: Question) -> bool:
    """Whether it is one that its kind's engines and checkers were made for. They know nothing of
    rules, nor of a game that does more than alternate from one start."""
    if question.rules or not question.has(Trait.OWN_ENGINES):
        return False
    if question.kind != "game":
        return True
    instance = question.instance
    return only_alternates(instance.puzzle) and not instance.derived(has_chance)


def may_be_merged(question: Question) -> bool:
    """Whether alike states may be taken for one. No memory or rule may have to be renamed too."""
    is_open = not question.rules and not question.instance.puzzle.hides_state
    return question.kind == "process" and is_open and question.has(Trait.GRAPHS)


def needs_mixes(question: Question) -> bool:
    """Whether both players choose without seeing the state."""
    hidden = question.kind == "game" and "see" in question.instance.puzzle.rules
    return hidden and not question.rules and question.has(Trait.GRAPHS)


def require_askable(question: Question) -> None:
    if question.kind != "game":
        return
    name, puzzle = question.name, question.instance.puzzle
    uncertain = "`see`" if "see" in puzzle.rules else ""
    if not uncertain and question.instance.derived(has_chance):
        dealt = [variable for variable in puzzle.state if variable not in puzzle.start]
        draws = moves_by_chance(puzzle)
        uncertain = "chance" if draws else f"chance (`{dealt[0]}` is not fixed in [start])"
    if uncertain and question.has(Trait.NO_CHANCE):
        raise question.error(
            f"`{name}` has no answer in a game with {uncertain}; "
            "ask for `win_chance(p)` or `margin()`"
        )
    if uncertain and question.arguments.get("after"):
        raise question.error(f"`after=` names no single position in a game with {uncertain}")
    if name == "nimber" and not only_alternates(puzzle):
        raise question.error("a game with `again` has no nimber")
