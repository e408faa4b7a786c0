"""Strategies in the puzzle's own terms: plans, decision trees, and how the adversary wins."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from verifier.kernel.evidence import Evidence, read_state, read_value
from verifier.kernel.strategy.play import Cell, Play
from verifier.language.questions import Question
from verifier.language.values import Move, Value, brief, items, show
from verifier.report.blocks import Block, Branch, Chart, Grid, Steps, Text, Tree
from verifier.report.explain.strategy_defeats import defeat, holding_out, show_states
from verifier.report.numbers import counted

_STEPS, _FULL_STEPS = 40, 300
_BRANCHES, _FULL_BRANCHES = 45, 600
_GRID_STATES, _GRID_ROWS, _GRID_COLUMNS = 5_000, 40, 64


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    play, name = question.instance.derived(Play), question.name
    if name == "finish_chances":
        bars = [(str(moves), chance) for moves, chance in enumerate(value)]
        return [Chart("When play first stops", "moves made", "chance", bars)] if full else []
    if name == "works" and not value:
        starts = [read_state(play.instance, state) for state in evidence["starts"]]
        return defeat(play, question.arguments["plan"], starts)
    if name == "works":
        return _grid(play, question.arguments["plan"]) if full else []
    blocks: list[Block] = []
    upper, lower = evidence.get("upper"), evidence.get("lower")
    if name == "shortest_plans" and value:
        lines = [", ".join(map(str, plan)) or "no move at all" for plan in items(value)]
        blocks.append(_steps(f"The {counted(len(value), 'shortest plan')}", lines, full))
    elif upper:
        blocks += _strategy(play, upper, name == "least_cost", full)
    if lower is not None:
        bounded = "within" in question.arguments or bool(upper)
        blocks += _no_better(play, lower, bool(upper)) if bounded else holding_out(play, lower)
    return blocks


def _steps(caption: str, steps: list[str], full: bool) -> Steps:
    most = _FULL_STEPS if full else _STEPS
    rest = f"... and {len(steps) - most + 1:,} more; the certificate has them all"
    return Steps(caption, steps if len(steps) <= most else [*steps[: most - 1], rest])


def _strategy(play: Play, upper: Evidence, priced: bool, full: bool) -> list[Block]:
    plan = read_value(upper["plan"]) if "plan" in upper else _only_line(upper)
    if plan is None:
        tree = _TreeWriter(play, upper["nodes"], _FULL_BRANCHES if full else _BRANCHES)
        return [Tree("A strategy that always succeeds", tree.write(upper["roots"]))]
    if not plan:
        return [Text("No move is needed.")]
    steps = [
        f"{move}, at a cost of {show(play.cost(move))}" if priced else str(move) for move in plan
    ]
    return [
        _steps("A plan that always succeeds", steps, full),
        *(_grid(play, plan) if full else []),
    ]


def _only_line(upper: Evidence) -> tuple[Move, ...] | None:
    """A strategy that never branches reads better as a plan."""
    moves, branches = [], upper["roots"]
    while len(branches) == 1 and upper["nodes"][branches[0][1]]:
        move, branches = upper["nodes"][branches[0][1]]
        moves.append(read_value(move))
    return None if len(branches) > 1 else tuple(moves)


class _TreeWriter:
    """Level by level, so that where the tree is cut short its top is whole."""

    def __init__(self, play: Play, nodes: Evidence, room: int) -> None:
        self.play, self.nodes, self.room = play, nodes, room

    def write(self, roots: Evidence) -> list[Branch]:
        top: list[Branch] = []
        queue = [(top, roots, self.play.start() or {}, "")]
        for siblings, branches, cells, name in queue:
            if len(branches) > self.room and siblings is not top:
                siblings.append(Branch("...", []))
                continue
            for seen, number in branches[: max(self.room, 1)]:
                cell = cells[read_value(seen)]
                condition = self._condition(read_value(seen), name) if len(branches) > 1 else ""
                if self.nodes[number] is None:
                    siblings.append(Branch(condition + self._conclusion(cell), []))
                    continue
                move = read_value(self.nodes[number][0])
                siblings.append(Branch(f"{condition}{move}", []))
                later = self.play.advance(cell, move) or {}
                queue.append((siblings[-1].children, self.nodes[number][1], later, move.name))
            if len(siblings) < len(branches):
                siblings.append(Branch(f"... and {len(branches) - len(siblings):,} more", []))
            self.room -= len(branches)
        return top

    def _condition(self, seen: Value, move: str) -> str:
        rules, moves = self.play.rules, self.play.instance.puzzle.moves
        sources = moves[move].keys.get("observe") if move else None, rules.get("see")
        parts = [
            f"{node.place.text} is {brief(value)}"
            if len(node.place.text) <= 24
            else f"you see {brief(value)}"
            for node, value in zip(sources, seen)
            if node
        ]
        return f"if {' and '.join(parts)}: "

    def _conclusion(self, cell: Cell) -> str:
        if know := self.play.rules.get("know"):
            return f"{know.place.text} is {brief(self.play.ending(min(cell)))}"
        return "the goal holds"


def _grid(play: Play, plan: Sequence[Move]) -> list[Block]:
    """States that are possible at just the same times share a row."""
    if (
        len(plan) >= _GRID_COLUMNS
        or math.prod(d.size for d in play.instance.start_domains) > _GRID_STATES
    ):
        return []
    history = list(_possible(play, plan))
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


def _possible(play: Play, plan: Sequence[Move]) -> Iterator[Cell]:
    possible = frozenset[int]().union(*(play.start() or {}).values())
    yield possible
    for move in plan:
        possible = frozenset[int]().union(*(play.advance(possible, move) or {}).values())
        yield possible


def _no_better(play: Play, lower: Evidence, optimum: bool) -> list[Block]:
    opening = "Nothing better exists" if optimum else "There is no such strategy"
    if not lower:
        return holding_out(play, lower) if play.start() is None else []
    if "lrat" in lower:
        moves, steps = counted(lower["moves"], "move"), counted(lower["lrat"].count("\n"), "step")
        how = f"the formula for {moves} is refuted by an LRAT proof of {steps}"
    elif "starts" in lower:
        how = "fewer moves have too few outcomes to tell all the cases apart"
    elif "ranks" in lower:
        how = f"each of {counted(len(lower['ranks']), 'state')} has a distance that no move beats"
    elif "easy" in lower:
        sets = counted(len(lower["easy"]), "set")
        how = (
            f"whatever can be finished sooner lies within {sets} of states, and the start does not"
        )
    elif lower["hard"]:
        sets = counted(len(lower["hard"]), "set")
        how = f"the evidence lists {sets} of states on which the adversary can answer every move"
    else:
        how = "each move can remove or separate only so many states, and there are too many"
    return [Text(f"{opening}: {how}.")]
