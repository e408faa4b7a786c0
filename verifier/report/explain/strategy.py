"""Strategies in the puzzle's own terms: plans, decision trees, and how the adversary wins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial

from verifier.kernel.proofs.strategy import (
    Bracket,
    Defeat,
    EasySets,
    Evidence,
    FewStops,
    HardSets,
    Lower,
    NoMultiset,
    NoPlan,
    NoTree,
    Orbits,
    Plan,
    Ranked,
    StartsAlone,
    TooFewSights,
    Upper,
)
from verifier.language.puzzle import Puzzle
from verifier.language.questions import Question
from verifier.language.values import Move, Number, Value, brief, items, show
from verifier.model.knowledge import InfoSet, Play
from verifier.report.blocks import Block, Branch, Chart, Grid, Text, Tree
from verifier.report.explain import telling, worst_case
from verifier.report.explain.abridging import numbered
from verifier.report.explain.policy import Line
from verifier.report.explain.policy.decisions import Case, Decisions, of_a_strategy
from verifier.report.explain.strategy_defeats import defeat, holding_out, show_states
from verifier.report.numbers import counted

_BRANCHES, _FULL_BRANCHES = 45, 600
_LONGEST_NAME = 24  # characters of an expression that is quoted in a tree
_GRID_STATES, _GRID_ROWS, _GRID_COLUMNS = 5_000, 40, 64


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    play, name = question.instance.derived(Play), question.name
    if name == "finish_chances":
        bars = [(str(moves), chance) for moves, chance in enumerate(value)]
        return [Chart("When play first stops", "moves made", "chance", bars)] if full else []
    if isinstance(evidence, Defeat):
        return defeat(play, question.arguments["plan"], evidence.starts, full)
    if not isinstance(evidence, Bracket):
        return _pictures(play, question.arguments["plan"], full)
    blocks: list[Block] = []
    upper, lower = evidence.upper, evidence.lower
    if name == "shortest_plans" and value:
        lines = [", ".join(map(str, plan)) or "no move at all" for plan in items(value)]
        blocks.append(
            numbered(f"The {counted(len(value), 'shortest plan')}", lines, full, noun="plan")
        )
        blocks += worst_case.of_a_plan(play.instance, items(value)[0], full)
    elif upper:
        blocks += _strategy(play, upper, name == "least_cost", full)
    if lower is not None:
        bounded = "within" in question.arguments or bool(upper)
        blocks += _no_better(play, lower, bool(upper)) if bounded else holding_out(play, lower)
    return blocks


def _strategy(play: Play, upper: Upper, priced: bool, full: bool) -> list[Block]:
    if isinstance(upper, Plan):
        return _plan(play, upper.moves, priced, full)
    policy = of_a_strategy(upper)
    if not policy.branches():  # it reads better as a plan
        return _plan(play, [choice.move for _, choice in policy.reached()], priced, full)
    return [
        Tree("A strategy that always succeeds", _tree(play, policy, full)),
        *worst_case.of_decisions(play.instance, policy, full),
    ]


def _plan(play: Play, plan: Sequence[Move], priced: bool, full: bool) -> list[Block]:
    if not plan:
        return [Text("No move is needed.")]
    steps = list(map(str, plan))
    if priced:
        steps = [_priced(play, *step) for step in zip(plan, play.spending(plan)[1:])]
    return [numbered("A plan that always succeeds", steps, full), *_pictures(play, plan, full)]


def _priced(play: Play, move: Move, total: Number) -> str:
    if (cost := play.fixed_cost(move)) is None:
        return f"{move}, for at most {show(total)} so far"
    return f"{move}, at a cost of {show(cost)}"


def _pictures(play: Play, plan: Sequence[Move], full: bool) -> list[Block]:
    boards = worst_case.of_a_plan(play.instance, plan, full)
    return [*boards, *_grid(play, plan)] if full else boards


def _tree(play: Play, policy: Decisions, full: bool) -> list[Branch]:
    start, advance = cache(play.start), cache(play.advance)

    def conclusion(line: Line[Case]) -> str:
        if (know := play.rules.get("know")) is None:
            return "the goal holds"
        first, *later = (sight for sight, _ in line.positions)
        possible = (start() or {})[first]
        for move, sight in zip(line.moves, later):
            possible = (advance(possible, move) or {})[sight]
        return f"{know.place.text} is {brief(play.ending(min(possible)))}"

    room = _FULL_BRANCHES if full else _BRANCHES
    return telling.tree(policy, room, partial(_sight, play.instance.puzzle), conclusion)


def _sight(puzzle: Puzzle, line: Line[Case]) -> str:
    sight, _ = line.positions[-1]
    sources = telling.sources_of_sight(puzzle, line.moves[-1] if line.moves else None)
    parts = []
    for source, value in zip(sources, sight):
        if source and len(source.place.text) <= _LONGEST_NAME:
            parts.append(f"{source.place.text} is {brief(value)}")
        elif source:
            parts.append(f"you see {brief(value)}")
    return " and ".join(parts)


def _grid(play: Play, plan: Sequence[Move]) -> list[Block]:
    """States that are possible at just the same times share a row."""
    if len(plan) >= _GRID_COLUMNS or play.instance.start_count > _GRID_STATES:
        return []
    history = list(_possible(play, plan))
    if max(map(len, history)) <= 1:  # the player is never in doubt
        return []
    rows: dict[tuple[bool, ...], list[int]] = {}
    for number in frozenset().union(*history):
        rows.setdefault(tuple(number in possible for possible in history), []).append(number)
    if not 1 < len(rows) <= _GRID_ROWS:
        return []
    patterns = sorted(rows, key=lambda pattern: (pattern[::-1], pattern))
    return [
        Grid(
            "The states that are still possible after each move",
            [show_states(play, rows[pattern], 1) for pattern in patterns],
            ["start", *(str(i) for i in range(1, len(plan) + 1))],
            [list(pattern) for pattern in patterns],
        )
    ]


def _possible(play: Play, plan: Sequence[Move]) -> Iterator[InfoSet]:
    possible = frozenset[int]().union(*(play.start() or {}).values())
    yield possible
    for move in plan:
        possible = frozenset[int]().union(*(play.advance(possible, move) or {}).values())
        yield possible


def _no_better(play: Play, lower: Lower, optimum: bool) -> list[Block]:
    opening = "Nothing better exists" if optimum else "There is no such strategy"
    match lower:
        case StartsAlone():
            return holding_out(play, lower) if play.start() is None else []
        case NoTree() | NoPlan():
            moves, steps = counted(lower.moves, "move"), counted(lower.lrat.count("\n"), "step")
            how = f"the formula for {moves} is refuted by an LRAT proof of {steps}"
        case TooFewSights():
            how = "fewer moves have too few outcomes to tell all the cases apart"
        case FewStops():
            how = "no move merges states, so each removes only the few that stop, of too many"
        case NoMultiset():
            how = "the order of the moves makes no difference, and no cheaper choice of them works"
        case Orbits():
            how = "a search of every state, up to symmetry, meets no success sooner"
        case Ranked():
            how = f"each of {counted(len(lower.ranks), 'state')} has a distance that no move beats"
        case EasySets():
            sets = counted(len(lower.sets), "set")
            how = (
                f"whatever can be finished sooner lies within {sets} of states, "
                "and the start does not"
            )
        case HardSets() if lower.sets:
            sets = counted(len(lower.sets), "set")
            how = (
                f"the evidence lists {sets} of states on which the adversary can answer every move"
            )
        case HardSets():
            how = "each move can remove or separate only so many states, and there are too many"
    return [Text(f"{opening}: {how}.")]
