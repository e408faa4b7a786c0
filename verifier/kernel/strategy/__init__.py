"""Checks answers about strategy puzzles: an upper bound by replay, a lower one by an invariant."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from verifier.kernel.evidence import (
    COMPILED,
    RULES,
    Evidence,
    Finding,
    between,
    read_move,
    read_value,
    require,
)
from verifier.kernel.strategy import unlisted
from verifier.kernel.strategy.lower import Bound, check_lower
from verifier.kernel.strategy.play import Cell, Knowledge, Play
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Number, exact, order

# Whether some cells may yet be finished in so many moves: False only where that is ruled out.
Viable = Callable[[Collection[Cell], Number], bool]


def check(question: Question, evidence: Evidence) -> Finding:
    play, name = question.instance.derived(Play), question.name
    if name == "finish_chances":
        return Finding(play.finish_chances(question.arguments["plan"]), RULES)
    if name == "works":
        return _works(play, question.arguments["plan"], evidence)
    priced, fixed = name == "least_cost", name == "shortest_plans" or not play.adaptive
    upper, lower = evidence.get("upper"), evidence.get("lower")
    high = INF if upper is None else _upper(play, upper, priced, fixed)
    low: Number = 0
    bound: Bound = lambda cells: 0  # noqa: E731
    if lower and "starts" in lower:
        require(not priced, "this bound counts moves, not costs")
        low = unlisted.fewest_moves(play, lower, fixed)
    elif lower is not None:
        start = play.start()
        bound = check_lower(play, lower, priced, fixed) if lower else bound
        low = INF if start is None else max(0, bound(start.values()))
    compiled = (upper and "lrat" in upper) or (
        lower and ("starts" in lower or lower["level"] != RULES)
    )
    value = between(exact(low), high)
    if name == "solvable":
        within = question.arguments.get("within")
        value = high < INF if within is None else high <= within
        require(value or (low == INF if within is None else low > within), "this settles nothing")
    elif name in ("best_first_moves", "shortest_plans"):
        require(low == high, "the fewest moves are not settled")
        viable: Viable = lambda cells, moves: bound(cells) <= moves  # noqa: E731
        if high == INF:
            value = frozenset()
        elif name == "shortest_plans":
            value = frozenset(shortest_plans(play, viable, high))
        else:
            value = frozenset(_best_openings(play, viable, high, evidence))
    return Finding(value, COMPILED if compiled else RULES)


def _works(play: Play, plan: tuple[Move, ...], evidence: Evidence) -> Finding:
    if "lrat" in evidence:
        unlisted.check_plan(play, plan, evidence)
        return Finding(True, COMPILED)
    if "starts" in evidence:
        some = unlisted.cells_of(play, unlisted.read_starts(play, evidence["starts"]))
        require(not play.works(plan, some), "the plan works from these starts")
        return Finding(False, RULES)
    require(play.works(plan, play.start()), "the plan does not work")
    return Finding(True, RULES)


def _upper(play: Play, data: Evidence, priced: bool, fixed: bool) -> Number:
    if "plan" in data:
        plan = tuple(read_move(play.instance, move) for move in data["plan"])
        require(_works(play, plan, data).value, "the plan does not work")
        return exact(sum(map(play.cost, plan))) if priced else len(plan)
    start = play.start()
    require(start is not None and not fixed, "no adaptive strategy can serve")
    roots = {read_value(seen): root for seen, root in data["roots"]}
    return play.worst_case(data["nodes"], {c: roots[s] for s, c in (start or {}).items()}, priced)


def _best_openings(play: Play, viable: Viable, moves: Number, evidence: Evidence) -> Iterator[Move]:
    """Every opening that the lower bound does not rule out must come with its strategy."""
    found = zip(openings(play, viable, moves), evidence["openings"], strict=True)
    for (cells, move), data in found:
        if isinstance(data, dict):
            good = _upper(play, {"plan": data["plan"]}, False, True) <= moves
            good = good and read_value(data["plan"][0]) == move
        else:
            nodes = evidence["upper"]["nodes"]
            good = play.adaptive and play.worst_case(nodes, {cells[0]: data}, False) <= moves
            good = good and read_value(nodes[data][0]) == move
        require(good, f"{move} is not shown to begin a shortest strategy")
        yield move


def openings(play: Play, viable: Viable, moves: Number) -> Iterator[tuple[list[Cell], Move]]:
    """In a fixed order. What is seen at the start may decide an adaptive player's first move."""
    start = list((play.start() or {}).values()) if moves else []
    for cells in [[cell] for cell in start] if play.adaptive or not start else [start]:
        for move in sorted(play.candidates(cells), key=order):
            results = [play.advance(cell, move) for cell in cells]
            later = [cell for result in results for cell in (result or {}).values()]
            if None not in results and viable(later, moves - 1):
                yield cells, move


def shortest_plans(play: Play, viable: Viable, moves: Number) -> list[tuple[Move, ...]]:
    """Tries every list of this many moves, but for those that the lower bound rules out."""
    prefixes: dict[Knowledge, list[tuple[Move, ...]]]
    prefixes = {play.knowledge((play.start() or {}).values()): [()]}
    for left in reversed(range(int(moves))):
        earlier, prefixes = prefixes, {}
        for knowledge, plans in earlier.items():
            for move in play.candidates(knowledge):
                later = play.follow(knowledge, move)
                if later is not None and viable(later, left):
                    prefixes.setdefault(later, []).extend((*plan, move) for plan in plans)
    return [plan for k, plans in prefixes.items() if all(map(play.may_end, k)) for plan in plans]
