"""What play reaches, as far as the evidence for an answer went into it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from verifier.clarity.reached import Reached
from verifier.kernel.families import family_of
from verifier.kernel.proofs import Proof
from verifier.language.errors import PlacedError
from verifier.language.instance import State
from verifier.language.kinds import Trait
from verifier.language.questions import Formula, Question
from verifier.language.values import Move
from verifier.model.dynamics import Situation
from verifier.model.graph import children
from verifier.model.world import Stage, World
from verifier.model.worlds import true_world, watched_world


def reached(question: Question, evidence: Proof) -> Reached:
    match family_of(question, evidence):
        case "packed":
            from verifier.clarity.packed import InArrays

            return InArrays(question, evidence)
        case "game":
            from verifier.clarity.games import InAnArena

            return InAnArena(question, evidence)
        case "quotient":
            from verifier.kernel.proofs.quotient import Quotient
            from verifier.kernel.quotient import merged
            from verifier.model.interchange import Interchange

            assert isinstance(evidence, Quotient)
            interchange = Interchange(evidence.objects, evidence.ring, evidence.roles)
            return InAWorld(merged(question.instance, interchange))
        case "play":
            worlds = [true_world(question)]
            if question.kind == "process" or question.has(Trait.REACH):
                worlds.append(watched_world(question))
            return InAWorld(max(worlds, key=_stages_listed))
    return Reached()


def holds(event: Formula, state: State) -> bool:
    """An event need have a value only where play ends."""
    try:
        return event.holds(state)
    except PlacedError:
        return False


def _stages_listed(world: World) -> int:
    options: Any = world.options
    return int(options.cache_info().currsize)


class InAWorld(Reached):
    """A world may have no end, so this takes in as many stages as the proof did."""

    def __init__(self, world: World) -> None:
        self._world, most = world, _stages_listed(world)
        self._parents: dict[Stage, list[Stage]] = {stage: [] for stage in children(world.start)}
        stages = list(self._parents)
        self._expanded: list[Stage] = []
        for stage in stages:
            if len(self._expanded) >= most:
                break
            try:
                options = world.options(stage)
            except PlacedError:  # the proof had no need of this stage
                continue
            self._expanded.append(stage)
            for child in {child: None for option in options for child in option.chance.children}:
                if child not in self._parents:
                    self._parents[child] = []
                    stages.append(child)
                self._parents[child].append(stage)
        self.is_whole = len(self._expanded) == len(stages)

    @cached_property
    def _ends(self) -> list[Stage]:
        return [stage for stage in self._expanded if not self._world.options(stage)]

    def dead_ends(self) -> Iterator[Situation]:
        for state, turn, _ in self._ends:
            if isinstance(turn, int) and not self._world.instance.holds("stop", state):
                yield state, turn

    def endless(self, event: Formula) -> Iterator[State]:
        may_end = [*self._ends, *self._parents.keys() - set(self._expanded)]
        seen = set(may_end)
        for stage in may_end:
            fresh = set(self._parents[stage]) - seen
            seen |= fresh
            may_end += fresh
        trapped = (stage[0] for stage in self._expanded if stage not in seen)
        return (state for state in trapped if holds(event, state))

    def moves(self, name: str, read: Collection[str]) -> Iterator[tuple[Situation, Move]]:
        for stage in self._expanded:
            options = self._world.options(stage)
            made = [option.label for option in options]
            if not all(isinstance(move, Move) for move in made):  # a rule's mix
                made = list(self._world.instance.moves(stage[0], int(stage[1])))
            yield from ((stage[:2], m) for m in made if isinstance(m, Move) and m.name == name)
