"""The true states along a play, for pictures. Each function is lazy, and works on the easel."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from verifier.language.instance import Instance, State
from verifier.language.values import Move, Value, order
from verifier.model.dynamics import Dynamics, Situation
from verifier.report.blocks import START, Block
from verifier.report.pictures import Frame, easel, strip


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
