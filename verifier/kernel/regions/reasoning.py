"""Answers the questions that a run meets, where the parameters may be unknown.

To rely on an argument, the run forks. One branch checks the argument, for just the parameters that
are left in the region, and ends. The other goes on with its answer. A claim is proved only if no
branch is stuck, so none relies on an argument that is not valid.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from verifier.kernel.regions.arguments import Invariance, is_rank, valued
from verifier.kernel.regions.domains import Span, any_of, is_open, opened, size_of
from verifier.kernel.regions.evaluation import OpenInstance, OpenRecursive
from verifier.kernel.regions.numbers import Unknown, current, floor
from verifier.kernel.regions.operations import settled
from verifier.kernel.regions.play import OpenPlay
from verifier.kernel.regions.region import Excused, OutOfReach, Region, assume, demand
from verifier.kernel.regions.sums import Row
from verifier.language.arithmetic import add, divide, finite, multiply
from verifier.language.domains import Rows
from verifier.language.endless import Reals
from verifier.language.errors import Failure, Place, PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.questions import ForEvery, Formula, Question, oracle_of
from verifier.language.remembering import exactly
from verifier.language.setting import Deferred, Oracle, Query
from verifier.language.solutions import Argument, Mention, Valuing
from verifier.language.tree import Node
from verifier.language.values import INF, Value, kind, require_data, require_exact
from verifier.model.arguments.conclusions import Conclusion, routes
from verifier.model.varieties import require_askable

_MOST_UNFOLDED = 12  # calls of a recursive function on unknown numbers, one inside another
IMPLIED_BY = {"wins": "winner", "solvable": "fewest_moves"}
VALIDITY = Conclusion("valid")  # which bars nothing


class Offer(NamedTuple):
    """An argument that a run may rely on. One with no `answers` is for the named conclusion."""

    argument: Argument | Valuing
    conclusion: str = ""


class Unargued(OutOfReach):
    """None of the arguments on offer answers a question, or gives a recursive function's value."""

    def __init__(self, wanted: Question | OpenRecursive, place: Place) -> None:
        super().__init__("no valid argument gives this for every case", place)
        self.wanted = wanted


def is_alike(a: Node, b: Node) -> bool:
    if a.op != b.op or exactly(a.data) != exactly(b.data) or len(a.parts) != len(b.parts):
        return False
    return all(map(is_alike, a.parts, b.parts))


def is_answered(question: Question, argument: Argument | Valuing) -> bool:
    """By an argument with `answers`."""
    if not isinstance(argument, Valuing) or argument.answers.op != "question":
        return False
    name, roles = argument.answers.data
    if name != IMPLIED_BY.get(question.name, question.name):
        return False
    if question.arguments.keys() - {"p"} != set(roles):
        return False
    formulas = [question.arguments[role] for role in roles]
    return all(
        not x.bound and is_alike(x.node, y) for x, y in zip(formulas, argument.answers.parts)
    )


def is_given(function: OpenRecursive, argument: Argument | Valuing) -> bool:
    """Whether it is the function whose value the argument gives."""
    if not isinstance(argument, Valuing) or argument.answers.op != "call":
        return False
    callee, names = argument.answers.parts
    is_its_own = function.instance.puzzle.definitions[callee.data] is function.node
    return is_its_own and len(names.parts) == len(function.node.data)


def is_plain_data(value: Value) -> bool:
    """Such a value means the same to a plain evaluator and to an open one."""
    try:
        return not is_open(require_data(require_exact(value)))
    except Failure:
        return isinstance(value, Mention)


def require_starts(instance: Instance) -> None:
    for name, domain in zip(instance.variables, instance.start_domains):
        while isinstance(domain, Rows):
            domain = domain.element
        is_bounded = isinstance(domain, Reals) and float not in map(type, (domain.low, domain.high))
        if domain.is_endless and not (is_bounded and instance.puzzle.kind == "counting"):
            raise PuzzleError(
                f"chance cannot draw `{name}` from `{domain}`: give it a value in [start], or in a "
                "counting puzzle draw it from `reals(a, b)` with finite ends",
                instance.puzzle.state[name].place,
            )


class Reasoner:
    """For one run. `outer` answers what is asked with no unknown number in it."""

    def __init__(self, region: Region, offered: Sequence[Offer], outer: Oracle | None) -> None:
        self.region, self._offered, self._outer = region, offered, outer
        self._shown: set[Hashable] = set()
        self._below: dict[Hashable, Value] = {}  # the rank under which an induction may be used
        self._unfolded = 0

    def opened(self, instance: Instance) -> OpenInstance:
        return OpenInstance(instance, instance.params, self.region, self._recall)

    def adopted(self, question: Question) -> Question:
        """The same question, about an open instance."""
        instance, arguments = self.opened(question.instance), dict(question.arguments)
        for role, formula in arguments.items():
            if isinstance(formula, Formula):
                if not all(map(is_plain_data, formula.bound.values())):
                    raise OutOfReach("a function cannot be passed into this", formula.node.place)
                arguments[role] = replace(formula, instance=instance, oracle=self.oracle)
        return question.moved(instance, arguments)

    def check_claim(self, claim: ForEvery) -> None:
        instance = self.opened(claim.instance)
        for name, node in claim.lists:
            values = opened(instance.value(node, instance.scope(oracle=self.oracle)))
            demand(values, f"the list for `{name}` is empty")
            instance = instance.at({name: any_of(self.region, name, values)}, node.place)
        holds = instance.datum(claim.that, instance.scope(oracle=self.oracle))
        demand(holds is True, "the claim could not be shown")

    # Questions

    def oracle(self, query: Query) -> Value:
        instance = query.setting
        assert isinstance(instance, OpenInstance)
        if "p" in query.arguments:  # each player in a run of their own
            query = query._replace(arguments=query.arguments | {"p": settled(query.arguments["p"])})
        params = {name: current(value) for name, value in instance.params.items()}
        given = [*params.values()]
        for value in query.arguments.values():
            given += value.bound.values() if isinstance(value, Deferred) else [value]
        if self._outer and all(map(is_plain_data, given)):
            return require_exact(self._outer(query._replace(setting=instance.base.at(params))))
        return oracle_of(self.answer, self.oracle)(query)

    def answer(self, question: Question) -> Value:
        instance = question.instance
        assert isinstance(instance, OpenInstance)
        require_starts(instance)
        if question.kind == "counting":
            return _counted(question, OpenPlay(instance))
        if question.name == "valid":
            self._rely_on(instance, question.arguments["argument"])
            return True
        require_askable(question)
        for argument, _ in self._offered:
            if isinstance(argument, Valuing) and is_answered(question, argument):
                self._rely_on(instance, argument)
                value = valued(instance, argument).answer()
                if question.name == "wins":
                    return value == question.arguments["p"]
                return value != INF if question.name == "solvable" else value
        for route in routes(question):
            usable = [
                [x for x in arguments if Offer(x, conclusion.name) in self._offered]
                for conclusion, arguments in route.needs
            ]
            if all(usable):
                for (conclusion, _), (argument, *_) in zip(route.needs, usable):
                    self._rely_on(instance, argument, conclusion)
                return route.value
        raise Unargued(question, question.place)

    def _rely_on(
        self, instance: OpenInstance, argument: Argument | Valuing, wanted: Conclusion = VALIDITY
    ) -> None:
        subject = instance, argument, wanted
        self._fork(subject, lambda: check_argument(*subject))

    def _fork(self, subject: Hashable, check: Callable[[], None]) -> None:
        if self.region.pieces:
            raise OutOfReach("an argument cannot be checked inside a sum over an unknown range")
        if subject not in self._shown and self.region.choose(2) == 0:
            self.region.subject = subject
            check()
            raise Excused
        self._shown.add(subject)

    # Recursive functions

    def _recall(self, function: OpenRecursive, arguments: tuple[Value, ...]) -> Value:
        argument = next((x for x, _ in self._offered if is_given(function, x)), None)
        if isinstance(argument, Valuing) and (case := _covered(function, argument, arguments)):
            rank, value = case
            key = function.instance, argument
            if key not in self._below:
                self._fork((*key, VALIDITY), lambda: self._induct(function, argument))
                return value
            if rank < self._below[key]:
                return value
        if not is_open(arguments):
            return function.unfold(arguments)
        if self._unfolded == _MOST_UNFOLDED:
            raise Unargued(function, function.node.place)
        self._unfolded += 1
        try:
            return function.unfold(arguments)
        finally:
            self._unfolded -= 1

    def _induct(self, function: OpenRecursive, argument: Valuing) -> None:
        """Strong induction on `decreasing`: a call of lower rank is taken to end, with `value`."""
        if len(self._below) == _MOST_UNFOLDED:  # as where it calls itself through `at`
            raise OutOfReach("each induction needs another", function.node.place)
        integers = Span(-INF, INF)
        arguments = tuple(any_of(self.region, name, integers) for name in function.node.data)
        assume(case := _covered(function, argument, arguments))
        self._below[function.instance, argument], value = case
        if not _is_simple((result := function.unfold(arguments), value)):
            message = "`value` and the definition must give numbers, strings, or lists of them"
            raise OutOfReach(message, argument.value.place)
        demand(result == value, "the definition does not equal `value`")


def _is_simple(value: Value) -> bool:
    """It can stand in for an equal value. Equal tables may differ in `len`, or as weights."""
    if isinstance(value, tuple | frozenset):
        return all(map(_is_simple, value))
    return kind(value) in ("number", "string")


def _covered(function: OpenRecursive, argument: Valuing, arguments: Row) -> Row:
    """The rank and the value, if the argument speaks of this call."""
    if not all(isinstance(x, int | Unknown) and floor(x) == x for x in arguments):
        return ()
    if not argument.decreasing:
        raise OutOfReach(f"the argument `{argument.name}` needs `decreasing`", argument.value.place)
    names = (part.data for part in argument.answers.parts[1].parts)
    case = function.instance.at(dict(zip(names, arguments)))
    if not (case.value(argument.invariant) and is_rank(rank := case.value(argument.decreasing))):
        return ()
    return rank, case.datum(argument.value, case.scope())


def check_argument(
    instance: OpenInstance, argument: Argument | Valuing, wanted: Conclusion = VALIDITY
) -> None:
    if isinstance(argument, Argument):
        Invariance(instance, argument, wanted).check()
    elif argument.answers.op == "question":
        valued(instance, argument).check()
    else:
        raise OutOfReach("an argument about a definition is checked only where a claim uses it")


def _counted(question: Question, play: OpenPlay) -> Value:
    """As `model.tallies` defines it."""
    name, asked, domains = question.name, question.arguments, question.instance.start_domains
    is_finite = not any(domain.is_endless for domain in domains)
    if name not in ("P", "E", "Var", *(["count", "possible"] if is_finite else [])):
        raise OutOfReach(f"`{name}` cannot be had as a formula", question.place)

    def moments(state: State) -> Row:
        if "given" in asked and not asked["given"].holds(state):
            return 0, 0, 0
        if "value" not in asked:
            return 1, int("event" not in asked or asked["event"].holds(state)), 0
        value = finite(asked["value"].value(state))
        return 1, value, multiply(value, value) if name == "Var" else 0

    of_a_start, (given, first, second) = play.mean_of_starts(moments, 3)
    average = divide(first, given)
    if name == "count":
        return multiply(first, of_a_start * prod(size_of(opened(domain)) for domain in domains))
    if name == "possible":
        return average != 0
    return add(divide(second, given), -average * average) if name == "Var" else average
