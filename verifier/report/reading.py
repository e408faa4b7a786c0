"""The rules as they were read: each key of the file, with what it was taken to mean."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from verifier.language.puzzle import MoveRule, Puzzle
from verifier.language.solutions import knowledge_read
from verifier.language.tree import Node
from verifier.language.values import Value, show
from verifier.report.page import Fields, Heading, InlineCode, Line, Paragraph, Part, Span
from verifier.results import ANSWER

_SETTING = {
    "strategy": "One player faces an adversary, who knows the player's whole strategy and chooses "
    "whatever is left open. The player sees only what is said below.",
    "game": "Two players, who see everything, move in turn. Player 1 begins. "
    "Endless play is a draw.",
    "counting": "There are no moves. Every state is equally likely, unless a domain is weighted.",
    "process": "One player, who sees the state, plays against chance.",
}
_UNSEEN = {
    "game": "Two players move in turn, and player 1 begins. Each knows their own moves, whose turn "
    "it is, and what is said below.",
    "process": "One player plays against chance, and knows only the moves made, that play has not "
    "ended, and what is said below.",
}
_FREE_START = {
    "game": ", dealt at random",
    "strategy": ", starting as the adversary likes",
    "process": ", starting at random",
}
_RULES = {
    "given": "A start is allowed only if",
    "see": "The player always sees",
    "stop": "Play ends as soon as",
    "goal": "The player may end play when sure that",
    "know": "The player may end play when sure of",
    "fail": "It must never happen that",
    "adaptive": "Moves may depend on observations if",
    "win": "The player who has just moved wins if",
    "lose": "The player who has just moved loses if",
    "draw": "The game is drawn if",
}
_COUNTED = {
    "strategy": " Moves are counted, and their costs added, in the worst case.",
    "game": " A game's length counts the moves of both players.",
}


def reading(puzzle: Puzzle, params: Mapping[str, Value], has_sheet: bool) -> Iterator[Part]:
    yield Heading(2, "The rules as they were read")
    setting = (_SETTING | _UNSEEN if puzzle.hides_state else _SETTING)[puzzle.kind]
    if puzzle.kind == "process" and not puzzle.says_stuck:
        setting += " Play also ends when no move is legal."
    yield Paragraph(setting)
    yield Fields([*_parameters(puzzle, params, has_sheet), *_state(puzzle), *_rules(puzzle)], " ")
    if puzzle.moves:
        yield Heading(3, "What counts as one move")
        names: list[Span] = [span for name in puzzle.moves for span in (" or ", InlineCode(name))]
        counted = _COUNTED.get(puzzle.kind, "")
        yield Paragraph(["Each use of ", *names[1:], " is one move.", counted])
    for move in puzzle.moves.values():
        yield Heading(4, InlineCode(f"{move.name}({', '.join(move.picks)})"))
        yield Fields(list(_move(puzzle, move)), " ")
    yield from _solution(puzzle)
    if puzzle.definitions:
        yield Heading(3, "Definitions")
        yield Fields(
            [(InlineCode(name), written(node)) for name, node in puzzle.definitions.items()], " is "
        )


def _solution(puzzle: Puzzle) -> Iterator[Part]:
    for rule in puzzle.strategies.values():
        yield Heading(3, ["The strategy ", InlineCode(rule.name)])
        reads = [
            *(name for name in puzzle.state if name in rule.play.reads),
            *knowledge_read(rule.play),
        ]
        names: list[Span] = [span for name in reads for span in (", ", InlineCode(name))]
        who = f"Player {rule.player}" if rule.player else "The player"
        yield Fields(
            [(f"{who} plays", written(rule.play)), ("This reads", names[1:] or "nothing")], " "
        )
    if puzzle.strategies:
        yield Paragraph(
            "Where a rule names several moves, each must do. An illegal move is never passed over.",
            "aside",
        )
    for argument in puzzle.arguments.values():
        yield Heading(3, ["The argument ", InlineCode(argument.name)])
        followed, measure = argument.following, argument.decreasing
        entries: list[tuple[Line, Line]] = [
            (
                "It covers",
                ["play that follows ", InlineCode(followed.name)] if followed else "all play",
            ),
            ("It holds at the start, and every move keeps it, that", written(argument.invariant)),
        ]
        entries += [("Every move lowers the whole number", written(measure))] if measure else []
        yield Fields(entries, " ")


def written(node: Node) -> InlineCode:
    return InlineCode(node.place.source.strip())


def _parameters(
    puzzle: Puzzle, params: Mapping[str, Value], has_sheet: bool
) -> Iterator[tuple[Line, Line]]:
    for name, usual in puzzle.params.items():
        value = params.get(name, usual)
        changed = f" (the file has {show(usual)})" if value != usual else ""
        shown: Line = [InlineCode(show(value)), changed]
        if has_sheet and name == ANSWER:  # the file's own value is a placeholder
            shown = "the published answer, from the bank's sheet"
        yield ["The parameter ", InlineCode(name), " is"], shown


def _state(puzzle: Puzzle) -> Iterator[tuple[Line, Line]]:
    for name, domain in puzzle.state.items():
        start = puzzle.start.get(name)
        tail = [", starting as ", written(start)] if start else [_FREE_START.get(puzzle.kind, "")]
        yield ["The variable ", InlineCode(name), " is one of"], [written(domain), *tail]


def _rules(puzzle: Puzzle) -> Iterator[tuple[Line, Line]]:
    labels = dict(_RULES)
    if puzzle.kind == "strategy":
        labels["stop"] = "Play ends in success as soon as"
    if puzzle.kind == "counting":
        labels["given"] = "A state counts only if"
    if "goal" in puzzle.rules:
        labels["know"] = "and is also sure of"
    yield from ((labels[key], written(puzzle.rules[key])) for key in labels if key in puzzle.rules)
    if puzzle.kind == "game":
        yield "A player with no legal move", puzzle.stuck
    elif puzzle.says_stuck:
        yield "Where no move is legal, play", puzzle.stuck


def _move(puzzle: Puzzle, move: MoveRule) -> Iterator[tuple[Line, Line]]:
    kind = puzzle.kind
    for_points = kind == "game" or any("gain" in other.keys for other in puzzle.moves.values())

    def key(name: str, label: str, usual: str = "") -> Iterator[tuple[Line, Line]]:
        if name in move.keys or usual:
            yield label, written(move.keys[name]) if name in move.keys else usual

    for name, domain in move.picks.items():
        yield ["The player picks ", InlineCode(name), " from"], written(domain)
    legal = "It is legal when the player is sure that" if kind == "strategy" else "It is legal when"
    yield from key("when", legal)
    for name, domain in move.draws.items():
        chooser = "The adversary picks " if kind == "strategy" else "Chance draws "
        yield [chooser, InlineCode(name), " from"], written(domain)
    yield from key("provided", "provided that" if kind == "strategy" else "given that")
    yield from key("weight", "with the relative weight")
    for name, update in move.updates.items():
        yield [InlineCode(name), " becomes"], written(update)
    if not move.updates:
        yield "It changes", "nothing"
    yield from key("observe", "The move itself shows", "nothing" if kind == "strategy" else "")
    yield from key("cost", "It costs", "" if for_points else "1")
    yield from key("gain", "It pays the player")
    yield from key("again", "The player moves again if")
