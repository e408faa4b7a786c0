"""Counting questions about numbers that are drawn from intervals.

Each finite variable takes each of its values in turn, and each real one is an atom. A run's region
is then a polytope, on which the question's value is one polynomial. Those are then integrated.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple, TypeAlias

from verifier.kernel.evidence import require
from verifier.kernel.regions.domains import Span, any_of
from verifier.kernel.regions.numbers import Unknown, current, learn
from verifier.kernel.regions.polynomials import Polynomial, product
from verifier.kernel.regions.reasoning import Reasoner
from verifier.kernel.regions.region import OutOfReach, Prover, Region, assume, demand, explore
from verifier.kernel.regions.volumes import integral
from verifier.language.arithmetic import divide
from verifier.language.domains import Arrays, Rows
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.instance import State
from verifier.language.intervals import Undecided
from verifier.language.questions import Question
from verifier.language.tree import operator_of, parts_below
from verifier.language.values import Domain, Rational, Value, describe, exact, kind
from verifier.model import tallies
from verifier.model.tallies import Valueless

Reasoners: TypeAlias = Callable[[Region], Reasoner]
_BLIND_TO_ORDER = ("sorted", "min", "max", "sum", "mean", "prod", "len")


class Cell(NamedTuple):
    """A polytope with a volume, the weight of its finite variables' values, and its value."""

    region: Region
    weight: int
    value: Value

    def integral(self, polynomial: Polynomial) -> Rational:
        return self.weight * integral(
            polynomial, self.region.facts.values(), len(self.region.atoms)
        )


def unordered(question: Question) -> set[str]:
    """The arrays of reals whose order nothing reads. Each order of their items has the same share
    of every integral, so the ascending one serves for all."""
    puzzle, formulas = question.instance.puzzle, question.arguments.values()
    roots = [*(formula.node for formula in formulas), *puzzle.rules.values()]
    names = {
        name
        for name, domain in zip(question.instance.variables, question.instance.start_domains)
        if isinstance(domain, Arrays) and domain.is_endless and not isinstance(domain.element, Rows)
    }
    names -= {node.data for node in [*roots, *puzzle.definitions.values()] if node.op == "state"}
    for node in parts_below(roots, puzzle.definitions):
        if not (operator_of(node) in _BLIND_TO_ORDER and len(node.parts) == 1):
            names -= {part.data for part in node.parts if part.op == "state"}
    return names


def _any_state(question: Question, region: Region, ascending: set[str]) -> tuple[State, int]:
    """With the weight of the finite variables' values."""
    rules, formulas = question.instance.puzzle.rules.values(), question.arguments.values()
    read = {name for node in (*rules, *(x.node for x in formulas)) for name in node.reads}
    state, weight = [], 1
    for name, domain in zip(question.instance.variables, question.instance.start_domains):
        if domain.is_endless:
            value = any_of(region, name, domain)
            for lower, higher in pairwise(value) if name in ascending else ():
                learn(higher - lower)
        else:
            value, share = _any_weighed(region, domain, name in read)
            region.chosen[name], weight = value, weight * share
        state.append(value)
    return tuple(state), weight


def _any_weighed(region: Region, domain: Domain, is_read: bool) -> tuple[Value, int]:
    """Where nothing reads it, one value serves for all."""
    if isinstance(domain, Rows):
        row = [_any_weighed(region, domain.element, is_read) for _ in range(domain.length)]
        return domain.member(value for value, _ in row), math.prod(weight for _, weight in row)
    place = region.choose(domain.unweighted_size) if is_read else 0
    if isinstance(domain, Span):
        return domain.member(domain.low + place), 1
    return next(islice(domain.weighed(), place, None))


def _meets_the_conditions(question: Question, state: State) -> bool:
    given = question.arguments.get("given")
    return question.instance.holds("given", state, default=True) and (
        not given or given.holds(state)
    )


def cells(question: Question, reasoners: Reasoners, prover: Prover) -> Iterator[Cell]:
    """Those that meet the conditions. For `possible`, the event is left unread."""
    ascending = unordered(question)

    def run(region: Region) -> tuple[int, Value]:
        region.is_measured = True
        asked = reasoners(region).adopted(question)
        state, weight = _any_state(asked, region, ascending)
        dimensions = len(region.atoms)
        assume(_meets_the_conditions(asked, state))
        if "value" in asked.arguments:
            value = current(asked.arguments["value"].value(state))
        else:
            value = question.name == "possible" or asked.arguments["event"].holds(state)
        if len(region.atoms) > dimensions:
            raise OutOfReach("this is no polynomial in the real numbers", question.place)
        return weight, value

    for region, (weight, value) in explore(run, prover):
        if question.name in ("E", "Var") and kind(value) != "number":  # on a flat one too
            place = question.arguments["value"].node.place
            raise PuzzleError(f"expected a number, not {describe(value)}", place)
        cell = Cell(region, weight, value)
        if not region.pins and cell.integral({(): 1}):  # with a pin, it is flat
            yield cell


def answer(
    question: Question, reasoners: Reasoners, prover: Prover, witness: State | None
) -> Value:
    if question.name in ("minimum", "maximum"):
        raise Unsupported(
            "the extremes of real numbers are out of reach; ask `possible` of a bound"
        )
    found = list(cells(question, reasoners, prover))
    volumes: list[Value] = [cell.integral({(): 1}) for cell in found]
    if not found:
        given = question.arguments.get("given")
        node = given.node if given else question.instance.puzzle.rules["given"]
        raise PuzzleError("this condition has probability zero", node.place)
    if question.name == "possible":
        return _is_possible(question, reasoners, prover, witness)
    if question.name in ("P", "distribution"):
        try:
            tally = tallies.tally_of(zip((cell.value for cell in found), volumes))
        except OutOfReach:
            raise Unsupported("this has a continuous distribution; ask for `P` or `E`") from None
        return tallies.answer(question, tally)
    values = [_polynomial(question, cell.value) for cell in found]
    mean = divide(sum(map(Cell.integral, found, values)), sum(volumes))
    if question.name == "E":
        return mean
    squares = sum(cell.integral(product([value, value])) for cell, value in zip(found, values))
    return exact(divide(squares, sum(volumes)) - mean**2)


def _polynomial(question: Question, value: Value) -> Polynomial:
    if type(value) is float or (isinstance(value, Unknown) and value.bottom):
        text = question.arguments["value"].node.place.text
        fault = "may be infinite" if type(value) is float else "is curved"
        raise Undecided(f"`{text}` {fault}; a value over real numbers must be a polynomial")
    return value.top if isinstance(value, Unknown) else {(): +value}


def _is_possible(
    question: Question, reasoners: Reasoners, prover: Prover, witness: State | None
) -> bool:
    if witness is not None:
        require(tallies.in_space(question, witness), "the witness is no state")
        value = tallies.value_at(question, witness)
        require(value is not Valueless.EXCLUDED and value, "the event does not hold at the witness")
        return True
    ascending = unordered(question)

    def run(region: Region) -> None:
        asked = reasoners(region).adopted(question)
        state, _ = _any_state(asked, region, ascending)
        assume(_meets_the_conditions(asked, state))
        demand(
            "event" in asked.arguments and not asked.arguments["event"].holds(state), "it may hold"
        )

    list(explore(run, prover))
    return False
