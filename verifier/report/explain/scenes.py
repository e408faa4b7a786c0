"""The true states along a play, for pictures. Each function is lazy, and works on the easel."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice

from verifier.language.instance import Instance, State
from verifier.language.values import Move, Value, order
from verifier.model.decisions import Decision
from verifier.model.dynamics import Dynamics, Situation
from verifier.report.blocks import START, Block
from verifier.report.pictures import Frame, easel, strip

_FOLLOWED, _DRAWS = 200, 30  # how many plays are kept after each move, and tried of each
_MOVES_PLAYED = 300  # in all, for a plan: a long one keeps fewer plays


def boards(instance: Instance, frames: Iterable[Frame], full: bool) -> list[Block]:
    """For a play that has just been told in words."""
    return strip(instance, "The state after each move", frames, full)


def of_a_play(situations: Iterable[Situation], moves: Sequence[Value]) -> Iterator[Frame]:
    """There is a situation before the first move, and one after each."""
    player = 0
    labels = [START, *(f"{number}: {move}" for number, move in enumerate(moves, 1))]
    for label, (state, turn) in zip(labels, situations):
        player = turn if isinstance(turn, int) else 3 - player
        yield Frame(label, state, player)


def of_states(states: Iterable[State], moves: Sequence[Value]) -> Iterator[Frame]:
    return of_a_play(((state, 0) for state in states), moves)


def of_a_line(instance: Instance, opening: Sequence[Move], line: Sequence[Move]) -> Iterator[Frame]:
    """In a game without chance, from the position after the opening."""
    dynamics = easel(instance).derived(Dynamics)
    situations: list[Situation] = [dynamics.starts[0][1]]
    for move in (*opening, *line):
        situations.append(dynamics.results(situations[-1], move)[0].situation)
    yield from of_a_play(situations[len(opening) :], line)


def traced(
    instance: Instance, layers: Sequence[Collection[State]], moves: Sequence[Move], last: State
) -> Iterator[Frame]:
    """One play to the last state. Each move was made in some state of its layer."""
    instance, states = easel(instance), [last]
    for layer, move in reversed(list(zip(layers, moves))):
        for state in sorted(layer, key=order):
            if any(outcome.state == states[-1] for outcome in instance.outcomes(state, move)):
                states.append(state)
                break
    yield from of_states(states[::-1], moves)


def of_a_plan(instance: Instance, plan: Sequence[Move], full: bool) -> list[Block]:
    def move_at(place: int) -> Move | None:
        return plan[place] if place < len(plan) else None

    followed = max(2, _MOVES_PLAYED // (len(plan) + 1))
    return _a_long_play(instance, move_at, lambda place, sight: place + 1, followed, full)


def of_decisions(
    instance: Instance, roots: Value, nodes: Sequence[Decision | None], full: bool
) -> list[Block]:
    def move_at(place: int) -> Move | None:
        return decision.move if (decision := nodes[place]) else None

    def after(place: int, sight: Value) -> int:
        decision = nodes[place] if place >= 0 else None
        return int(dict(decision.then if decision else roots)[sight])

    return _a_long_play(instance, move_at, after, _FOLLOWED, full)


def _a_long_play(
    instance: Instance,
    move_at: Callable[[int], Move | None],
    after: Callable[[int, Value], int],
    followed: int,
    full: bool,
) -> list[Block]:
    """A strategy has no one state to show, so the adversary is made to hold out against it. Its
    places are numbered, and -1 comes before the start."""
    if not instance.puzzle.picture:
        return []
    has_draws = any(move.draws for move in instance.puzzle.moves.values())
    is_certain = not has_draws and all(domain.size == 1 for domain in instance.start_domains)
    frames = _holding_out(easel(instance), move_at, after, followed)
    if is_certain:
        return boards(instance, frames, full)
    return strip(instance, "One way that it can go, as the adversary sees it", frames, full)


def _holding_out(
    instance: Instance,
    move_at: Callable[[int], Move | None],
    after: Callable[[int, Value], int],
    followed: int,
) -> Iterator[Frame]:
    """A play is a list linked backwards: its last state, the move to it, and the play before."""

    def going_on(arrivals: Iterable[tuple[int, Value, Value]]) -> Iterator[tuple[Value, Value]]:
        for place, observed, play in arrivals:
            if not instance.holds("stop", play[0]):
                sight = observed, instance.rule("see", play[0], default=0)
                yield (after(place, sight), play[0]), play

    starts = islice(instance.starts(), 5 * _FOLLOWED)
    arrivals: list[tuple[int, Value, Value]] = [(-1, 0, (state, None, None)) for state in starts]
    while arrivals:
        longest, plays = arrivals[0][2], list(dict(going_on(arrivals)).items())
        arrivals = [
            (place, outcome.observed, (outcome.state, move, play))
            for (place, state), play in plays[:: len(plays) // followed + 1]
            if (move := move_at(place))
            for outcome in instance.outcomes(state, move, most=_DRAWS)
        ]
    states, moves = [], []
    while longest:
        state, move, longest = longest
        states.append(state)
        moves.append(move)
    yield from of_states(states[::-1], moves[-2::-1])
