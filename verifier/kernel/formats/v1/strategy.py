"""Version 1 evidence about strategies, whose form shows only in the keys that are present."""

from __future__ import annotations

from typing import Any

from verifier.kernel.evidence import integer, require
from verifier.kernel.formats.values import read_number, read_value
from verifier.kernel.proofs import RULES
from verifier.kernel.proofs import strategy as records
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Move
from verifier.model.decisions import Continuations, Decision


def read(question: Question, data: Any) -> records.Evidence:
    if question.name == "finish_chances":
        return records.PlayedOut()
    if question.name == "works":
        defeated = "starts" in data and "lrat" not in data
        return records.Defeat(_states(data["starts"])) if defeated else _works(data)
    upper, lower = data.get("upper"), data.get("lower")
    return records.Bracket(
        None if upper is None else _upper(upper),
        None if lower is None else _lower(lower),
        tuple(map(_opening, data.get("openings", ()))),
    )


def _states(data: Any) -> tuple[State, ...]:
    return tuple(tuple(map(read_value, state)) for state in data)


def _integers(data: Any) -> tuple[int, ...]:
    return tuple(map(integer, data))


def _move(data: Any) -> Move:
    move: Move = read_value(data)
    require(isinstance(move, Move), "expected a move")
    return move


def _works(data: Any) -> records.PlayedOut | records.Unbeaten:
    if "lrat" in data:
        return records.Unbeaten(_states(data["starts"])[0], data["lrat"])
    return records.PlayedOut()


def _plan(data: Any) -> records.Plan:
    return records.Plan(tuple(map(_move, data["plan"])), _works(data))


def _continuations(data: Any) -> Continuations:
    return tuple((read_value(seen), integer(node)) for seen, node in data)


def _upper(data: Any) -> records.Upper:
    if "plan" in data:
        return _plan(data)
    nodes = (
        None if node is None else Decision(_move(node[0]), _continuations(node[1]))
        for node in data["nodes"]
    )
    return records.DecisionGraph(_continuations(data["roots"]), tuple(nodes))


def _opening(data: Any) -> records.Plan | records.FirstNode:
    return _plan(data) if isinstance(data, dict) else records.FirstNode(integer(data))


def _lower(data: Any) -> records.Lower:
    if not data:
        return records.StartsAlone()
    if "starts" in data:
        return _unlisted(data)
    listed = _listed(data)
    if "ranks" in data:
        return records.Ranked(listed, tuple(map(read_number, data["ranks"])))
    grouping = records.Grouping(listed, _integers(data["classes"]), data["view"])
    if "lrat" in data:
        return records.NoTree(grouping, int(data["set"], 16), integer(data["moves"]), data["lrat"])
    if "easy" in data:
        return records.EasySets(grouping, _sets(data["easy"]), read_number(data["limit"]))
    images = tuple(records.SetImage(integer(n), _integers(word)) for n, word in data["images"])
    symmetries = tuple(map(_integers, data["symmetries"]))
    return records.HardSets(grouping, _sets(data["hard"]), images, symmetries)


def _listed(data: Any) -> records.EvaluatedStates:
    require(data["level"] == RULES, "this table is of another compiler")
    return records.EvaluatedStates(
        _states(data["states"]), data["draws"] and integer(data["draws"])
    )


def _sets(data: Any) -> tuple[records.PricedSet, ...]:
    return tuple(
        records.PricedSet(int(mask, 16), read_number(cost), _integers(hints))
        for mask, cost, hints in data
    )


def _unlisted(data: Any) -> records.NoPlan | records.TooFewSights:
    starts = _states(data["starts"])
    if "lrat" not in data:
        return records.TooFewSights(starts)
    scripts = (
        records.Script(start, tuple(map(_draws, steps)))
        for start, steps in zip(starts, data["scenarios"], strict=True)
    )
    return records.NoPlan(tuple(scripts), integer(data["moves"]), data["lrat"])


def _draws(data: Any) -> tuple[tuple[str, State], ...]:
    return tuple((name, read_value(values)) for name, values in data.items())
