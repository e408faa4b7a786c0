"""A player who does as a rule says, and remembers only what that rule reads."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache
from typing import TypeAlias

from verifier.language.errors import PlacedError, PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.solutions import KNOWN, Rule, knowledge_read
from verifier.language.tree import STATE
from verifier.language.values import Move, Table, Value, describe, items, kind
from verifier.language.weights import Weighted
from verifier.model.frozen import Frozen

Memory: TypeAlias = tuple[tuple[Value, ...], tuple[Value, ...]]  # of moves, and of observations
Advice: TypeAlias = tuple[Move, ...] | Weighted  # any of these moves, or one drawn by chance
BLANK: Memory = ((), ())


def moves_of(advice: Advice) -> tuple[Move, ...]:
    """A mix names each move to which it gives a chance."""
    return advice.values if isinstance(advice, Weighted) else advice


class Follower(Frozen):
    """This one remembers nothing, and may make any legal move."""

    @property
    def remembers_all(self) -> bool:
        """Whether its memory grows for as long as play goes on."""
        return False

    def __init__(self, player: int) -> None:
        self.player = player

    def first_memory(self, shown: Value) -> Memory:
        return BLANK

    def remember(self, memory: Memory, move: Move | None, observed: Value, shown: Value) -> Memory:
        """After a move, which is None if it was another's and is hidden."""
        return memory

    def advice(
        self, memory: Memory, possible: Collection[State], legal: tuple[Move, ...]
    ) -> Advice:
        """There is a legal move, and the player must make one. The advice may be illegal."""
        return legal


class AnyMove(Instance):
    """In a rule, a move that no state could allow is illegal like any other."""

    checks_moves = False


class RuleFollower(Follower):
    def __init__(self, instance: Instance, rule: Rule) -> None:
        super().__init__(rule.player)
        self.instance, self.rule = AnyMove(instance.puzzle, instance.params), rule
        self.reads = frozenset(knowledge_read(rule.play))
        # Where much is hidden a rule may think long, and an engine and the kernel both ask it.
        self._advised = cache(self._advice) if instance.puzzle.hides_state else self._advice

    @property
    def remembers_all(self) -> bool:
        return not self.reads.isdisjoint(["history", "observed"])

    def remember(self, memory: Memory, move: Move | None, observed: Value, shown: Value) -> Memory:
        history, observations = memory
        if move is None:
            return memory
        if "history" in self.reads:
            history = (*history, move)
        elif "last" in self.reads:
            history = (move,)
        return history, (*observations, observed) if "observed" in self.reads else ()

    def advice(
        self, memory: Memory, possible: Collection[State], legal: tuple[Move, ...]
    ) -> Advice:
        return self._advised(memory, frozenset(possible))

    def _advice(self, memory: Memory, possible: frozenset[State]) -> Advice:
        # Any of the states will do: a rule that reads one was refused, unless it is the only one.
        instance, state, (history, observations) = self.instance, next(iter(possible)), memory
        known = {
            "history": history,
            "last": history[-1] if history else (),
            "observed": observations,
        }
        if "seen" in self.reads:
            known["seen"] = instance.rule("see", state, self.player)
        if "candidates" in self.reads:
            known["candidates"] = self._candidates(possible)
        scope = instance.scope(state, self.player)
        scope.update((STATE + KNOWN + name, value) for name, value in known.items())
        try:
            return self._as_advice(instance.datum(self.rule.play, scope))
        except PlacedError as error:
            raise error.during(instance.situation(state)) from None

    def _candidates(self, possible: Collection[State]) -> tuple[Table, ...]:
        domains, names = self.instance.domains, self.instance.variables
        in_order = sorted(
            possible, key=lambda state: [d.sort_key(x) for d, x in zip(domains, state)]
        )
        return tuple(Table(zip(names, state)) for state in in_order)

    def _as_advice(self, value: Value) -> Advice:
        if isinstance(value, Weighted):
            named: tuple[Value, ...] = value.values
        else:
            named = items(value) if kind(value) == "set" else (value,)
        for move in named:
            if not isinstance(move, Move):
                raise self.error(
                    f"a rule gives a move, a set of moves or `weighted({{move: weight}})`, "
                    f"not {describe(move)}"
                )
        return value if isinstance(value, Weighted) else named

    def error(self, message: str, context: str = "") -> PuzzleError:
        return PuzzleError(message, self.rule.play.place, context)

    def illegal(self, move: Move | None, state: State) -> PuzzleError:
        """For a question in which that is no mere loss."""
        fault = f"names {move}, which is illegal here" if move else "names no move here"
        return self.error(f"the rule `{self.rule.name}` {fault}", self.instance.situation(state))

    def several(self, state: State) -> PuzzleError:
        return self.error(
            f"in a game with `see` a rule names one move or a mix, but `{self.rule.name}` names "
            "several; give them chances with `weighted({move: weight})`",
            self.instance.situation(state),
        )

    def mixed(self, question: str) -> PuzzleError:
        return self.error(
            f"`{self.rule.name}` leaves its move to chance, so `{question}` has no answer; "
            "ask for a chance or a mean"
        )


class Recaller(Follower):
    """Remembers its *past*: all that it did and was shown."""

    @property
    def remembers_all(self) -> bool:
        return True

    def first_memory(self, shown: Value) -> Memory:
        return (shown,), ()

    def remember(self, memory: Memory, move: Move | None, observed: Value, shown: Value) -> Memory:
        return (*memory[0], *([move] if move else []), shown), ()


class MixFollower(Recaller):
    """Has a mix of moves for each past."""

    def __init__(self, player: int, mixes: Value) -> None:
        super().__init__(player)
        self._mixes = {past: Weighted(weights) for past, weights in mixes}

    def advice(
        self, memory: Memory, possible: Collection[State], legal: tuple[Move, ...]
    ) -> Advice:
        mix = self._mixes[memory[0]]
        if not set(mix.values) <= set(legal):
            raise ValueError("a mix holds an illegal move")
        return mix
