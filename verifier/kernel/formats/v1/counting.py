"""Counting evidence in version 1: an object whose `method` says which keys it has."""

from __future__ import annotations

from typing import Any

from verifier.kernel.evidence import Rejected, integer
from verifier.kernel.formats.values import read_value
from verifier.kernel.proofs.counting import (
    AllSolutions,
    BestState,
    Classes,
    CountTables,
    Enumeration,
    Evidence,
    Linearity,
    ProposedPlan,
    SweptTally,
    Witness,
)
from verifier.language.instance import State
from verifier.language.questions import Question


def read(question: Question, data: Any) -> Evidence:
    example = _state(data["example"]) if "example" in data else None
    match data["method"]:
        case "enumeration":
            return Enumeration(example)
        case "witness" if "lrat" in data:
            return BestState(_state(data["state"]), str(data["lrat"]))
        case "witness":
            return Witness(_state(data["state"]))
        case "list":
            return AllSolutions(tuple(map(_state, data["states"])), str(data["lrat"]))
        case "cells":
            tables = tuple(map(_rows, data["tables"]))
            return CountTables(_rows(data["zones"]), _classes(data["classes"]), tables)
        case "sweep":
            tally = tuple((value, integer(n)) for value, n in read_value(data["tally"]))
            return SweptTally(_plan(data), tally, example)
        case "linearity":
            return Linearity(tuple(map(_plan, data["plans"])))
    raise Rejected("the evidence names no known method")


def _state(data: Any) -> State:
    return tuple(map(read_value, data))


def _rows(data: Any) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(map(integer, row)) for row in data)


def _classes(data: Any) -> Classes:
    return tuple((integer(deal), tuple(map(integer, items))) for deal, items in data)


def _plan(data: Any) -> ProposedPlan:
    rows, zones, columns = _rows(data["rows"]), _rows(data["zones"]), _classes(data["columns"])
    return ProposedPlan(rows, zones, columns, data["sieve"] is True, data["relabel"] is True)
