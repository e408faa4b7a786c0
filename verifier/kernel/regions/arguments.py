"""When an argument is valid. Each `check` is one run: it takes any start or any state, and raises
Flaw unless the argument holds up there. If no run does, it holds up everywhere.

By induction on the moves, the invariant then holds in every state that the argument speaks of.
"""

from __future__ import annotations

from fractions import Fraction

from verifier.kernel.regions.evaluation import OpenInstance
from verifier.kernel.regions.numbers import Unknown, floor
from verifier.kernel.regions.play import OpenPlay
from verifier.kernel.regions.region import Flaw, OutOfReach, assume, demand
from verifier.kernel.regions.sums import Row
from verifier.language.arithmetic import add, finite, number
from verifier.language.errors import PuzzleError
from verifier.language.instance import Outcome, State
from verifier.language.solutions import Argument, Valuing
from verifier.language.tree import Node, opened, operator_of
from verifier.language.values import INF, Move, Value
from verifier.model.arguments.conclusions import Conclusion
from verifier.model.dynamics import SOLO, Dynamics, winner_if_stuck
from verifier.model.varieties import moves_by_chance

_UNATTAINED = "no move that was tried attains `value`"


def is_rank(value: Value) -> bool:
    return isinstance(value, int | Fraction | Unknown) and value >= 0 and floor(value) == value


class _Induction(OpenPlay):
    def __init__(self, instance: OpenInstance, argument: Argument | Valuing) -> None:
        super().__init__(instance)
        self.invariant, self.decreasing = argument.invariant, argument.decreasing
        self.dynamics = Dynamics(instance)

    def check(self) -> None:
        part = self.any_of("the part", ("start", "state", "move"))
        if part == "start":
            if "given" in self.puzzle.rules:
                self.mean_of_starts(lambda state: (), 0)  # there is one
            holds = self.read(self.invariant, self.any_start(), self.players[0])
            demand(holds, "the invariant does not hold at the start")
            return
        state, player = self.any_state()
        try:
            assume(self.read(self.invariant, state, player))
        except PuzzleError as error:  # no flaw, and yet too uncertain a ground for an excuse
            raise OutOfReach(error.message, error.place) from None
        (self.check_state if part == "state" else self.check_moves)(state, player)

    def check_state(self, state: State, player: int) -> None:
        """What must hold of the state itself, or of some move from it."""
        raise NotImplementedError

    def check_moves(self, state: State, player: int) -> None:
        """What must hold of every move from it."""
        raise NotImplementedError

    def keep(self, state: State, player: int = SOLO) -> None:
        demand(self.read(self.invariant, state, player), "a move breaks the invariant")

    def rank(self, state: State, player: int = SOLO) -> Value:
        if not self.decreasing:
            raise Flaw("it has no `decreasing`, so nothing shows that play ends")
        rank = self.read(self.decreasing, state, player)
        demand(is_rank(rank), "`decreasing` is not a whole number, zero or more")
        return rank

    def be_stuck(self, state: State, player: int, otherwise: str) -> None:
        """It returns in one run, and in others shows that no move is legal."""
        if self.any_of("with a move", (True, False)):
            self.any_move(state, player)
            raise Flaw(otherwise)


class Invariance(_Induction):
    """An argument with no `answers`, and that it meets no obstacle to a conclusion. The meaning of
    both is that of `model.arguments`."""

    def __init__(self, instance: OpenInstance, argument: Argument, wanted: Conclusion) -> None:
        super().__init__(instance, argument)
        self.rule, self.wanted = argument.following, wanted

    def _hint(self, player: int) -> Node | None:
        return self.rule.play if self.rule and self.rule.player == player else None

    def _clear(self, state: State) -> None:
        condition = self.wanted.condition
        is_barred = any(self.instance.holds(key, state) for key in self.wanted.rules)
        if condition and not is_barred:
            is_barred = condition.holds(state) == self.wanted.barred
        demand(not is_barred, "the invariant allows a state that the answer needs it to rule out")

    def check_state(self, state: State, player: int) -> None:
        self._clear(state)
        if self.instance.holds("stop", state):
            return
        for key in ("goal", "know", "see"):
            for viewer in self.players:
                self.instance.rule(key, state, viewer)
        if self.decreasing:
            self.rank(state, player)
        if player and winner_if_stuck(self.puzzle.stuck, player) in self.wanted.winners:
            has_a_move = any(self.some_moves(state, player, self._hint(player)))
            demand(has_a_move, "no move was found, and to be stuck is the wrong ending")

    def check_moves(self, state: State, player: int) -> None:
        assume(not self.instance.holds("stop", state))
        move = self.any_move(state, player)
        if rule := self._hint(player):
            moves = self.named(rule, state, player)
            legal = [
                isinstance(x, Move) and self.instance.is_legal(state, x, player) for x in moves
            ]
            demand(legal and all(legal), "the rule names an illegal move, or none")
            move = moves[self.any_of("the rule's move", range(len(moves)))]

        def step(outcome: Outcome) -> Row:
            after, turn = self.dynamics.after(outcome.state, player, outcome.again)
            if isinstance(turn, str):
                self._clear(after)
                demand(self.dynamics.winner(turn) not in self.wanted.winners, "the wrong side wins")
                return ()
            self.keep(after, turn)
            if self.decreasing and not self.instance.holds("stop", after):
                is_lower = self.rank(after, turn) < self.rank(state, player)
                demand(is_lower, "a move does not lower `decreasing`")
            return ()

        self.mean_of_draws(state, move, player, step, 0)


class Valued(_Induction):
    """An argument with `answers`."""

    def __init__(self, instance: OpenInstance, argument: Valuing) -> None:
        super().__init__(instance, argument)
        self.argument, self.asked = argument, argument.answers.data[0]

    def value(self, state: State, player: int = SOLO) -> Value:
        return +number(self.read(self.argument.value, state, player))

    def answer(self) -> Value:
        """If the argument is valid."""
        raise NotImplementedError


class _Winner(Valued):
    """By induction on `decreasing`, `value` is the winner: no move is better for the mover, and one
    is as good, or else there is none and that is how a stuck player fares."""

    def check(self) -> None:
        if moves_by_chance(self.puzzle) or "see" in self.puzzle.rules:
            raise OutOfReach("`winner()` needs a game with no chance and nothing hidden")
        super().check()

    def answer(self) -> Value:
        return self._winner(self.only_start(), 1)

    def _winner(self, state: State, player: int) -> int:
        value = self.value(state, player)
        demand(value in (0, 1, 2), "`value` is not 0, 1 or 2")
        return (0, 1, 2).index(value)

    def _after(self, state: State, move: Move, player: int) -> int:
        (outcome,) = self.instance.outcomes(state, move, player)
        after, turn = self.dynamics.after(outcome.state, player, outcome.again)
        if isinstance(turn, str):
            return self.dynamics.winner(turn)
        self.keep(after, turn)
        is_lower = self.rank(after, turn) < self.rank(state, player)
        demand(is_lower, "a move does not lower `decreasing`")
        return self._winner(after, turn)

    def check_moves(self, state: State, player: int) -> None:
        preference = [3 - player, 0, player].index
        after = self._after(state, self.any_move(state, player), player)
        is_no_better = preference(after) <= preference(self._winner(state, player))
        demand(is_no_better, "a move does better than `value`")

    def check_state(self, state: State, player: int) -> None:
        winner, if_stuck = self._winner(state, player), winner_if_stuck(self.puzzle.stuck, player)
        if winner == if_stuck == 3 - player:  # with a move or without, nothing is worse
            return
        moves = self.some_moves(state, player, self.argument.best)
        if not any(self._after(state, move, player) == winner for move in moves):
            demand(winner == if_stuck, _UNATTAINED)
            self.be_stuck(state, player, _UNATTAINED)


class _Distance(Valued):
    """No strategy pays less than `value`: against each move the adversary has an outcome after
    which the cost and the value add up to as much, and where play ends the value is 0. One pays no
    more, by the moves that attain it, and since those lower `decreasing`, it does end."""

    def check(self) -> None:
        rules, moves = self.puzzle.rules, self.puzzle.moves.values()
        is_told = "adaptive" not in rules and self._is_all_seen()
        if "know" in rules or (any(move.draws for move in moves) and not is_told):
            raise OutOfReach("the player must know the state: list its variables in `rules.see`")
        self.decreasing = self.decreasing or self.argument.value
        super().check()

    def _is_all_seen(self) -> bool:
        if "see" not in self.puzzle.rules:
            return False
        seen = opened(self.puzzle.rules["see"])
        parts = seen.parts if operator_of(seen) == "[,]" else [seen]
        return {part.data for part in parts if part.op == "state"} == self.puzzle.state.keys()

    def answer(self) -> Value:
        return self._left(self.only_start())

    def _left(self, state: State) -> Value:
        if self.instance.holds("fail", state):
            return INF
        self.keep(state)
        return self.value(state)

    def _may_end(self, state: State) -> bool:
        return self.instance.holds("stop", state) or self.instance.holds("goal", state)

    def _cost(self, outcome: Outcome) -> Value:
        return add(outcome.cost if self.asked == "least_cost" else 1, self._left(outcome.state))

    def check_moves(self, state: State, player: int) -> None:
        assume(not (self.instance.holds("fail", state) or self._may_end(state)))
        move, value = self.any_move(state, player), self.value(state)
        (chance,) = self.mean_of_draws(state, move, player, lambda x: (self._cost(x) >= value,), 1)
        demand(chance != 0, "a move does better than `value`")
        rule = self.puzzle.moves[move.name]
        cost = rule.keys.get("cost") if self.asked == "least_cost" else None
        if cost and not cost.free.isdisjoint(rule.draws):
            self._check_that_costs_show(state, move)

    def _check_that_costs_show(self, state: State, move: Move) -> None:
        """Or else the puzzle is in error, and has no least cost."""

        def against_the_others(one: Outcome) -> Row:
            def compared(other: Outcome) -> Row:
                looks_alike = (one.state, one.observed) == (other.state, other.observed)
                demand(not looks_alike or one.cost == other.cost, "the player cannot tell the cost")
                return ()

            has_halted = any(self.instance.holds(key, one.state) for key in ("fail", "stop"))
            return () if has_halted else self.mean_of_draws(state, move, SOLO, compared, 0)

        self.mean_of_draws(state, move, SOLO, against_the_others, 0)

    def check_state(self, state: State, player: int) -> None:
        assume(not self.instance.holds("fail", state))
        self.instance.rule("see", state)
        demand((value := self.value(state)) >= 0, "`value` is below zero")
        if self._may_end(state):
            demand(value == 0, "`value` is not 0 where play may end")
            return
        if value == INF:
            return
        rank = self.rank(state)  # in each such state, whichever moves are tried

        def falls_short(outcome: Outcome) -> Row:
            if self._cost(outcome) > value:
                return (1,)
            return (not self._may_end(outcome.state) and self.rank(outcome.state) >= rank,)

        moves = self.some_moves(state, player, self.argument.best)
        attains = (self.mean_of_draws(state, x, player, falls_short, 1) == (0,) for x in moves)
        demand(any(attains), _UNATTAINED + " and lowers `decreasing`")


class _Mean(Valued):
    """`value` solves the equations of best play. So after any number of moves, it is the mean of
    what has been paid and of the value then. What is left to show is that the share of the plays
    which are still going tends to 0.

    With `decreasing`, every state can reach an end however the player chooses, and the states are
    finitely many. So the chance of going on falls geometrically, and the values are bounded.

    With `budget`, which is never negative, the drops add up to no more than it is at the start. So
    the means of `abs(value)` on plays that are still going have a finite sum, and tend to 0. The
    further 1 shows that play ends, and the rest that the answer is a mean which converges
    absolutely.
    """

    def check(self) -> None:
        if self.puzzle.hides_state:
            raise OutOfReach("an argument with `answers` needs a process with nothing hidden")
        is_finite = not any(domain.is_endless for domain in self.instance.domains)
        demand(is_finite or self.argument.budget, "a walk with no bound needs a `budget`")
        super().check()

    def value(self, state: State, player: int = SOLO) -> Value:
        return finite(super().value(state))

    def answer(self) -> Value:
        return self.mean_of_starts(lambda state: (self.value(state),), 1)[1][0]

    def _paid(self, outcome: Outcome) -> Value:
        return {"expected_cost": outcome.cost, "expected_gain": outcome.gain}.get(self.asked, 0)

    def _worth(self, state: State, move: Move) -> Value:
        def step(outcome: Outcome) -> Row:
            self.keep(outcome.state)
            return (self._paid(outcome) + self.value(outcome.state),)

        return self.mean_of_draws(state, move, SOLO, step, 1)[0]

    def _budget(self, state: State) -> Value:
        assert self.argument.budget
        return finite(self.read(self.argument.budget, state))

    def check_moves(self, state: State, player: int) -> None:
        assume(not self.instance.holds("stop", state))
        move, value = self.any_move(state, player), self.value(state)
        if self.asked == "E" or self.argument.budget:
            demand(move == self.any_move(state, player, "another move"), "the player has a choice")
        worth = self._worth(state, move)
        is_no_better = worth >= value if self.asked == "expected_cost" else worth <= value
        demand(is_no_better, "a move does better than `value`")

        def spent(outcome: Outcome) -> Row:
            gain = abs(outcome.gain) if self.asked == "expected_gain" else 0
            return (self._budget(outcome.state) + gain,)

        def nears_an_end(outcome: Outcome) -> Row:
            after = outcome.state
            return (self.instance.holds("stop", after) or self.rank(after) < self.rank(state),)

        if self.argument.budget:
            (later,) = self.mean_of_draws(state, move, player, spent, 1)
            needed = abs(value) + (0 if self.asked == "P" else 1)
            demand(self._budget(state) - later >= needed, "a move lowers `budget` by too little")
        else:
            (chance,) = self.mean_of_draws(state, move, player, nears_an_end, 1)
            demand(chance != 0, "no draw of a move lowers `decreasing`")

    def check_state(self, state: State, player: int) -> None:
        value, has_stopped = self.value(state), self.instance.holds("stop", state)
        demand(not self.argument.budget or self._budget(state) >= 0, "`budget` is below zero")
        if not has_stopped:
            moves = self.some_moves(state, player, self.argument.best)
            if any(self._worth(state, move) == value for move in moves):
                return
            self.be_stuck(state, player, _UNATTAINED)
            if self.puzzle.stuck == "fails":
                demand(self.asked == "P" and value == 0, "`value` is wrong at a dead end")
                return
        final = self.read(self.argument.answers.parts[0], state) if self.asked in ("P", "E") else 0
        final = bool(final) if self.asked == "P" else finite(final)
        demand(value == final, "`value` is wrong where play ends")
        if self.argument.budget and self.asked == "E":
            demand(self._budget(state) >= abs(value), "`budget` is too small where play ends")


def valued(instance: OpenInstance, argument: Valuing) -> Valued:
    checker = {"game": _Winner, "strategy": _Distance, "process": _Mean}[instance.puzzle.kind]
    return checker(instance, argument)
