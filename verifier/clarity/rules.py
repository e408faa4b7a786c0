"""Refuses rules that the manual reads one way, and their author most likely meant another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING

from verifier.language.errors import Failure, OverLimit, PlacedError, PuzzleError, Unsupported
from verifier.language.instance import Instance, State
from verifier.language.kinds import SIGNATURES, Trait
from verifier.language.puzzle import MoveRule, Puzzle
from verifier.language.questions import Question
from verifier.language.tree import Node, operator_of, parts_below
from verifier.language.values import Move, Rational

if TYPE_CHECKING:
    from verifier.clarity.plays import Plays, Step
    from verifier.clarity.reached import Reached
    from verifier.kernel.proofs import Proof
    from verifier.model.dynamics import Situation
    from verifier.model.graph import Vertex

_ENDINGS = frozenset(["win", "lose", "draw"])
_SMALL = 2_000  # states in the domains of a process, which is then solved before it is sampled
_FIRST_LOOK, _LATER_LOOK = 200, 1_000  # tries, before solving, and after each second of it
_TRAP = 300  # draws, within which a sample must see that play never ends
_MOST_DRAWS = 20_000  # of one move, that are gone through
_OTHER_PLAYS = 6
_LEAST_SETS = 2_000  # of possible states, that are looked at however early `always` has failed


def require_clear_moves(puzzle: Puzzle) -> None:
    for move in puzzle.moves.values():
        if "weight" in move.keys and not move.draws:
            raise PuzzleError(
                "this move has no draw, so its weight does nothing, and the player chooses whether "
                'to make it. For chance, write one move with `random.x = "weighted({...})"`; '
                "for a choice, drop the `weight`",
                move.keys["weight"].place,
            )
        if puzzle.kind != "strategy" and (late := _pick_after_a_draw(puzzle, move)):
            raise PuzzleError(
                f"`{late}` is picked before any draw of its move, and blind, wherever it is "
                "written. To choose after seeing the draw, keep it in the state and make two "
                "moves; to choose blind, write the `pick` before the `random`",
                move.picks[late].place,
            )


def _pick_after_a_draw(puzzle: Puzzle, move: MoveRule) -> str:
    def position(table: str, name: str, node: Node) -> tuple[int, int]:
        """The keys of an inline table all have its line."""
        rest = "\n".join(puzzle.text.splitlines()[node.place.line - 1 :])
        opening = re.match(rf"[^\n]*?\b{move.name}\b\W*=\s*\{{", rest)
        key = re.compile(rf"\b{table}['\"\s]*(=[^=]|\.['\"\s]*{name}\b)")
        found = opening and key.search(rest, opening.end())
        return node.place.line, found.start() if found else 0

    if not (move.picks and move.draws):
        return ""
    first_draw = min(position("random", *draw) for draw in move.draws.items())
    return next((n for n, node in move.picks.items() if position("pick", n, node) > first_draw), "")


class Watch:
    """Over one question, from before it is solved until it has evidence. `asked` names the
    questions that the file's claims ask, and the expression in hand."""

    def __init__(self, question: Question, asked: Iterable[str]) -> None:
        self._question, self._instance = question, question.instance
        _require_a_winner(question)
        _require_no_idle_cost(question, asked)
        self._minds_dead_ends = _minds_dead_ends(question)
        self._event = question.arguments["event"] if _is_a_final_chance(question) else None
        self._minds_knowledge = _minds_knowledge(question)
        self._weighed = [] if question.name == "valid" else _moves_with_a_weighing_test(question)
        self._seen: set[Hashable] = set()
        self._others: list[State] = []  # further states that the player thinks possible

    @property
    def _has_doubts(self) -> bool:
        return bool(self._minds_dead_ends or self._event or self._minds_knowledge or self._weighed)

    def before_solving(self) -> None:
        is_finite_process = self._question.kind == "process" and not self._instance.is_boundless
        is_quick = is_finite_process and self._instance.state_count <= _SMALL
        if self._has_doubts and not is_quick:
            self._sample(_LATER_LOOK if self._minds_knowledge else _FIRST_LOOK)

    def while_unsolved(self) -> None:
        if self._has_doubts:
            self._sample(_LATER_LOOK)

    def once_solved(self, evidence: Proof, answer: object) -> None:
        if not self._has_doubts:
            return
        if self._minds_knowledge:
            self._look_at_sets(evidence, answer)
            return
        from verifier.clarity.evidence import reached
        from verifier.clarity.reached import Reached

        play = Reached()
        with suppress(Unsupported, Failure, OverLimit):
            play = reached(self._question, evidence)
            self._look_in(play)
        if not play.is_whole:
            self._sample(_FIRST_LOOK)

    def _look_in(self, play: Reached) -> None:
        for situation in play.dead_ends() if self._minds_dead_ends else ():
            raise self._dead_end(situation)
        for state in play.endless(self._event) if self._event else ():
            if self._is_given(state):
                raise self._endless(state)
        for rule in self._weighed:
            for situation, move in play.moves(rule.name, _read_by_the_draws(rule)):
                self._require_fair_draws(situation, move)

    # A sample of plays

    @cached_property
    def _plays(self) -> Plays:
        from verifier.clarity.plays import Plays

        return Plays(self._question)

    @cached_property
    def _steps(self) -> Iterator[Step | None]:
        return self._plays.steps()

    def _sample(self, tries: int) -> None:
        enough, met = self._plays.tries + tries, set[State]()
        for step in self._steps:
            if step is None:
                met.clear()
            elif step.move is None:
                if self._minds_dead_ends:
                    raise self._dead_end(step.situation)
            else:
                self._look_at(step, step.move, is_again=step.situation[0] in met)
                met.add(step.situation[0])
            if self._plays.tries >= enough:
                return

    def _look_at(self, step: Step, move: Move, is_again: bool) -> None:
        state = step.situation[0]
        if any(rule.name == move.name for rule in self._weighed):
            self._require_fair_draws(step.situation, move)
        if self._event and is_again and state not in self._seen:
            self._seen.add(state)
            if self._is_trapped(state):
                raise self._endless(state)
        if self._minds_knowledge and (other := self._state_without(step, move)):
            raise self._passed_over(move, state, other)

    def _is_trapped(self, state: State) -> bool:
        assert self._event
        with suppress(PlacedError, Failure, Unsupported):
            counts = self._event.holds(state) and self._is_given(state)
            return counts and self._plays.never_ends(state, _TRAP)
        return False

    def _is_given(self, state: State) -> bool:
        given = self._question.arguments.get("given")
        with suppress(PlacedError, Failure):
            return given is None or given.holds(state)
        return False

    def _state_without(self, step: Step, move: Move) -> State | None:
        """Makes the same moves in a few other plays, until one is illegal there."""
        plays, others, self._others = self._plays, self._others, []
        with suppress(PlacedError, Failure, Unsupported):
            if step.is_first:
                others = [start for _ in range(_OTHER_PLAYS) if (start := plays.any_start())]
            going = [state for state in others if not plays.has_stopped(state)]
            for state in going or [step.situation[0]]:  # from there the adversary may differ
                if not self._instance.is_legal(state, move):
                    return state
                if outcome := plays.any_outcome(state, move, 0):
                    self._others.append(outcome.state)
        return None

    # The sets of states that the player of a strategy thinks possible

    def _look_at_sets(self, evidence: Proof, answer: object) -> None:
        from verifier.kernel.proofs.play import Exploration
        from verifier.model.ruled_strategy import Wanderings

        if not isinstance(evidence, Exploration):  # the state is known, or an argument covers all
            return
        graph, legal = Wanderings(self._question), cache(self._instance.moves)
        nodes: list[Vertex] = [graph.root]
        seen = set(nodes)
        for node in nodes:
            if answer is False and len(nodes) > _LEAST_SETS:
                return
            try:
                states = list(graph.states(node))
                moves = [set(legal(state)) for state in states] if len(states) > 1 else []
                onward = {point: None for _, _, point in graph.edges(node)}
            except PlacedError:  # the walk had ended before it came here
                continue
            if disputed := moves and set.union(*moves) - set.intersection(*moves):
                move = min(disputed, key=str)
                sides = {move in some: state for state, some in zip(states, moves)}
                raise self._passed_over(move, sides[True], sides[False])
            nodes += [point for point in onward if point not in seen]
            seen.update(onward)

    # The refusals

    def _require_fair_draws(self, situation: Situation, move: Move) -> None:
        (state, player), rule = situation, self._instance.puzzle.moves[move.name]
        named, read = zip(self._instance.variables, state), _read_by_the_draws(rule)
        key = move, player, tuple(value for name, value in named if name in read)
        if key in self._seen:
            return
        self._seen.add(key)
        if bent := _bent_draw(self._instance, state, move, int(player)):
            last = _last_draw_read(rule)
            raise PuzzleError(
                f"this condition throws whole draws away, and so changes the chances of `{bent}`. "
                f"If `{last}` is drawn afterwards, from what is allowed, narrow its domain: "
                f'`random.{last} = "[x for x in ... if ...]"`. If all the draws are made again '
                "until it holds, write it as `given`, in place of `weight`",
                rule.keys["weight"].place,
                self._instance.situation(state, move),
            )

    def _dead_end(self, situation: Situation) -> PuzzleError:
        if self._question.kind == "game":
            message = (
                f"player {situation[1]} can be left with no legal move, and that counts as a loss. "
                'Under [rules], write `stuck = "draws"` if a full board is a draw, or '
                '`stuck = "loses"` if it is a loss'
            )
        else:
            message = (
                "play can come to a dead end, where no move is legal and `stop` does not hold, and "
                'that counts as finishing. Under [rules], write `stuck = "fails"` if only `stop` '
                'finishes play, or `stuck = "ends"` if a dead end does too'
            )
        return self._question.error(message, self._instance.situation(situation[0]))

    def _endless(self, state: State) -> PuzzleError:
        return self._question.error(
            "this event holds in a state from which play never ends, and `P` counts only plays "
            "that end. To count that state, put it in `rules.stop`; to leave it out, ask about "
            "an event that does not hold there",
            self._instance.situation(state),
        )

    def _passed_over(self, move: Move, legal: State, illegal: State) -> PuzzleError:
        situation = self._instance.situation
        return self._question.error(
            f"the player cannot see the state, so never makes {move}, which is legal in only some "
            "of the states thought possible. If the player sees the state, give its variables in "
            "`rules.see`; if not, write `adaptive = false` under [rules]",
            f"it is legal {situation(legal)}, but not {situation(illegal)}",
        )


def _require_a_winner(question: Question) -> None:
    puzzle = question.instance.puzzle
    has_points = any("gain" in move.keys for move in puzzle.moves.values())
    says_who_wins = puzzle.says_stuck or puzzle.rules.keys() & {"win", "lose"}
    asks_who_wins = question.has(Trait.WHO_WINS) and question.name != "game_length"
    if asks_who_wins and has_points and not says_who_wins:
        raise question.error(
            "this game has points, but they do not decide who wins: the last to move does. Ask for "
            '`margin()` if the points decide, or write `stuck = "loses"` under [rules] if not'
        )


def _require_no_idle_cost(question: Question, asked: Iterable[str]) -> None:
    rows = SIGNATURES[question.kind]
    if question.name != "expected_gain" or any(Trait.COSTS in rows[name].traits for name in asked):
        return
    for move in question.instance.puzzle.moves.values():
        cost, gain = move.keys.get("cost"), move.keys.get("gain")
        if cost and not _may_be_free(question.instance, cost):
            paid = f"({gain.place.text}) - " if gain else "-"
            raise PuzzleError(
                "`expected_gain()` leaves this cost out. To have it paid, write "
                f'`gain = "{paid}({cost.place.text})"` in its place; if not, just drop the `cost`',
                cost.place,
            )


def _may_be_free(instance: Instance, cost: Node) -> bool:
    """One that always fails is either never paid, or an error that an engine reports."""
    with suppress(PlacedError):
        return cost.constant and instance.value(cost) == 0
    return True


def _minds_dead_ends(question: Question) -> bool:
    puzzle = question.instance.puzzle
    if question.kind == "game":
        is_asked = question.has(Trait.WHO_WINS) and not _ENDINGS.isdisjoint(puzzle.rules)
    else:
        is_asked = (
            question.kind == "process" and question.has(Trait.COSTS) and "stop" in puzzle.rules
        )
    if puzzle.says_stuck or not is_asked:
        return False
    return not any(_is_always_legal(question.instance, move) for move in puzzle.moves.values())


def _is_always_legal(instance: Instance, move: MoveRule) -> bool:
    with suppress(PlacedError):
        picks = move.picks.values()
        return "when" not in move.keys and all(x.constant and instance.domain(x) for x in picks)
    return False


def _is_a_final_chance(question: Question) -> bool:
    return (question.kind, question.name) == ("process", "P")


def _minds_knowledge(question: Question) -> bool:
    puzzle, moves = question.instance.puzzle, question.instance.puzzle.moves.values()
    if question.kind != "strategy" or not question.has(Trait.REACH):
        return False
    if question.rules:  # a rule that names such a move is in error, and one that does not is clear
        return False
    is_said = puzzle.rules.keys() & {"see", "adaptive"} or any("observe" in m.keys for m in moves)
    is_unsure = question.instance.start_count > 1 or any(move.draws for move in moves)
    return not is_said and is_unsure and any(node.reads for m in moves for node in _guards(m))


def _guards(move: MoveRule) -> list[Node]:
    return [*move.picks.values(), *([move.keys["when"]] if "when" in move.keys else [])]


# A weight that is a condition


def _moves_with_a_weighing_test(question: Question) -> list[MoveRule]:
    puzzle = question.instance.puzzle
    return [move for move in puzzle.moves.values() if _last_draw_read(move)]


def _last_draw_read(move: MoveRule) -> str:
    """By the weight, unless that is the first draw."""
    read = move.keys["weight"].free if "weight" in move.keys else ()
    return next((name for name in reversed(list(move.draws)[1:]) if name in read), "")


def _read_by_the_draws(move: MoveRule) -> frozenset[str]:
    return move.keys["weight"].reads.union(*(node.reads for node in move.draws.values()))


def _bent_draw(instance: Instance, state: State, move: Move, player: int) -> str:
    """An earlier draw whose chances the weight changes, if it is a condition. Two draws that must
    differ are not bent, but those that a later one makes more likely together are."""
    rule = instance.puzzle.moves[move.name]
    weight, scope = rule.keys["weight"], instance.scope_of_move(state, move, player)
    earlier = list(rule.draws)[: list(rule.draws).index(_last_draw_read(rule))]
    before, after, weights = Counter[State](), Counter[State](), set()
    every = iter(instance.draws(rule, scope, by_chance=True))
    try:
        for draws, share in islice(every, _MOST_DRAWS):
            if "provided" not in rule.keys or instance.value(rule.keys["provided"], scope):
                weights.add(factor := instance.value(weight, scope))
                before[draws[: len(earlier)]] += share
                after[draws[: len(earlier)]] += share if factor else 0
        unseen = next(every, None)
    except PlacedError:  # that is for an engine to report
        return ""
    if len(weights) != 2 or 0 not in weights or not _is_a_test(instance.puzzle, weight, weights):
        return ""
    if unseen:  # then only earlier draws whose every outcome was seen can be compared
        after.pop(unseen[0][: len(earlier)], None)
    for place, name in enumerate(() if unseen else earlier):
        if not _in_proportion(_by_one_draw(before, place), _by_one_draw(after, place)):
            return name
    kept = Counter({draws: share for draws, share in before.items() if after[draws]})
    return "" if _in_proportion(kept, after) else "` and `".join(earlier)


def _is_a_test(puzzle: Puzzle, weight: Node, values: Iterable[object]) -> bool:
    """As `a != b` and `1 if a != b else 0` are, and `a * b` is not."""
    parts = parts_below([weight], puzzle.definitions)
    tests = ("==", "!=", "<", "<=", ">", ">=", "in", "not")
    return bool in map(type, values) or any(operator_of(part) in tests for part in parts)


def _by_one_draw(shares: Counter[State], place: int) -> Counter[State]:
    totals = Counter[State]()
    for draws, share in shares.items():
        totals[draws[place : place + 1]] += share
    return totals


def _in_proportion(a: Counter[State], b: Counter[State]) -> bool:
    ratios: set[Rational] = {Fraction(b[draws], share) for draws, share in a.items()}
    return len(ratios) <= 1
