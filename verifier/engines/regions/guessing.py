"""Guesses an argument: a formula for the values of small cases, and a reason why play ends."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product
from math import gcd

from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.regions.cases import Cases
from verifier.engines.regions.fitting import (
    Fitter,
    Quantity,
    Samples,
    chosen_by,
    grouped,
    quantities,
    remainders,
    signed,
)
from verifier.engines.regions.samples import Position, sample
from verifier.kernel.proofs.regions import Guess
from verifier.kernel.regions.evaluation import OpenRecursive
from verifier.kernel.regions.reasoning import IMPLIED_BY
from verifier.language.arithmetic import finite
from verifier.language.errors import Failure, Place, PlacedError
from verifier.language.questions import Question
from verifier.language.solution_reader import ANSWERABLE, require_answerable
from verifier.language.tree import PLAYER, Node, operator_of, parts_below
from verifier.language.values import INF, Value, show

_FEW_VALUES = 6  # of a variable that is taken case by case
_MOST_TESTED = 600  # positions, on which a hint or a rank is tried
_NEAR_ZERO = 3  # a least value that is likely to be the true one
_LOWEST = (0, 1, 2)  # arguments, from which on a formula for a function may hold
_SCALES = (30, 10_000)  # of a budget


def _guess(**keys: str) -> Guess:
    return Guess(tuple((key, text) for key, text in keys.items() if text))


def for_a_function(function: OpenRecursive, effort: Effort) -> Iterator[Guess]:
    """An argument must call it with parameters. Those that it does not read itself go first."""
    base, count = function.instance.base, len(function.node.data)
    puzzle = base.puzzle
    name = next(name for name, node in puzzle.definitions.items() if node is function.node)
    read = {x.data for x in parts_below([function.node], puzzle.definitions) if x.op == "param"}
    names = sorted((x for x in base.params if type(base.params[x]) is int), key=read.__contains__)
    if (
        len(names := names[:count]) < count
        or count > 2
        or function.node.reads
        or function.node.asks
    ):
        return
    call, samples = base.value(puzzle.expression(name)), []
    for values in product(range(40 if count == 1 else 9), repeat=count):
        with suppress(PlacedError, Failure):
            samples.append((dict(zip(names, values)), finite(call(*values))))
    is_a_condition = all(isinstance(value, bool) for _, value in samples)
    for lowest in _LOWEST:
        some = [(at, +value) for at, value in samples if min(at.values()) >= lowest]
        if some and (value := Fitter(names, effort).formula(some)):
            yield _induction(name, names, f"({value}) == 1" if is_a_condition else value, lowest)


def from_the_claim(function: OpenRecursive, that: Node) -> Iterator[Guess]:
    """Where it says `f(n) == formula`, that is the thing to prove by induction."""
    definitions = function.instance.puzzle.definitions
    equations = (x for x in parts_below([that], definitions) if not x.free)
    for sides in (x.parts for x in equations if operator_of(x) == "==" and not (x.asks or x.reads)):
        for call, formula in (sides, sides[::-1]):
            try:
                require_answerable(call, "counting")
            except PlacedError:
                continue
            callee, row = call.parts
            is_closed = all(x.op != "recursive" for x in parts_below([formula], definitions))
            if definitions[callee.data] is function.node and is_closed and row.parts:
                names = [part.data for part in row.parts]
                yield from (_induction(callee.data, names, _source(formula), x) for x in _LOWEST)


def _induction(function: str, names: Sequence[str], value: str, lowest: int) -> Guess:
    invariant = " and ".join(f"{x} >= {lowest}" for x in names)
    answers, rank = f"{function}({', '.join(names)})", " + ".join(names)
    return _guess(answers=answers, value=value, invariant=invariant, decreasing=rank)


def for_a_question(question: Question, cases: Cases | None, effort: Effort) -> Iterator[Guess]:
    name = IMPLIED_BY.get(question.name, question.name)
    formulas = {role: x for role, x in question.arguments.items() if role != "p"}
    if name not in ANSWERABLE[question.kind] or formulas.keys() - {"event", "value"}:
        return
    if any(x.bound or x.node.asks for x in formulas.values()):
        return
    final = "".join(_source(x.node) for x in formulas.values())
    if not (positions := list(sample(question, cases, effort))):
        return
    guesser = _Guesser(question, positions, effort)
    if value := guesser.value(final):
        best = guesser.best()
        for invariant, measure in product(guesser.invariants(), guesser.measures(value)):
            keys = {"answers": f"{name}({final})", "value": value, "invariant": invariant}
            yield _guess(**keys, **measure, best=best)


def _source(node: Node) -> str:
    text = node.place.source[node.place.start : node.place.end]
    return f"({text}\n)" if "\n" in text or "#" in text else text


class _Guesser:
    def __init__(self, question: Question, positions: Sequence[Position], effort: Effort) -> None:
        self._kind, self._puzzle = question.kind, question.instance.puzzle
        self._positions, self._going = positions, [x for x in positions if x.moves]
        self._ends = [x.at for x in positions if not x.moves]
        values: dict[str, set[Value]]
        values = {name: {x.at.get(name) for x in positions} for name in positions[0].at}
        self._whole = [
            x for x in values if x != PLAYER and {int, bool} >= set(map(type, values[x]))
        ]
        numbers = [x for x in values if all(isinstance(y, int | Fraction) for y in values[x])]
        wide = [x for x in numbers if len(values[x]) > _FEW_VALUES]
        self._narrow = [x for x in values if x not in wide and None not in values[x]]
        self._highest = {x: max(values[x]) for x in self._whole if x not in wide}
        self._wide = [x for x in wide if x in self._whole]
        self._axes = quantities(self._wide)
        self._fitter = Fitter(wide, effort)

    def _node(self, text: str) -> Node:
        return self._puzzle.names.resolve(Place("a guess", source=text))

    def value(self, final: str) -> str | None:
        """The ends get a case of their own, unless the formula for the other states suits them."""
        fitted = [x for x in self._positions if x.moves or self._kind == "game" or x.value == INF]
        formula = self._by_cases([(x.at, x.value) for x in fitted]) if fitted else None
        ends = [
            _source(node) for key, node in self._puzzle.rules.items() if key in ("stop", "goal")
        ]
        if not (formula and ends):
            return formula
        node = self._node(formula)
        with suppress(PlacedError):
            if all(x.read(node) == x.value for x in self._positions if not x.moves):
                return formula
        test = " or ".join(f"({end})" for end in ends)
        return f"{f'({final})' if final else 0} if {test} else {formula}"

    def _by_cases(self, samples: Samples) -> str | None:
        groups = grouped(samples, lambda at: tuple(at[x] for x in self._narrow))
        if (formula := self._fitter.formula(samples, is_thorough=len(groups) == 1)) or len(
            groups
        ) == 1:
            return formula
        formulas = {}
        for key, group in groups.items() if len(groups) <= tuning.MOST_GUESSED_CASES else ():
            if not (formula := self._fitter.formula(group)):
                return None
            formulas[key if len(key) > 1 else key[0]] = formula
        quantity = ", ".join(self._narrow)
        quantity = f"[{quantity}]" if len(self._narrow) > 1 else quantity
        return chosen_by(quantity, formulas) if formulas else None

    def invariants(self) -> list[str]:
        """None; and then, in case other states break the formula, what is true of all the
        positions, or of those where play goes on."""
        axes, stop = [*self._axes, *self._finishing_lines()], self._puzzle.rules.get("stop")
        found = ["", self._true_of(self._positions, axes)]
        if stop and self._going and (going := self._true_of(self._going, axes)):
            found.append(f"({_source(stop)}) or {going}")
        return list(dict.fromkeys(found))

    def _true_of(self, positions: Sequence[Position], axes: Sequence[Quantity]) -> str:
        kept = []
        for axis in axes:
            values = {axis.of(position.at) for position in positions}
            least, most, at_ends = min(values), max(values), set(map(axis.of, self._ends))
            is_telling = least != 0 or "+" not in axis.text
            if least == most:
                kept.append(f"{axis.text} == {least}")
            elif (abs(least) <= _NEAR_ZERO and is_telling) or at_ends == {least}:
                kept.append(f"{axis.text} >= {least}")
            elif at_ends == {most}:
                kept.append(f"{axis.text} <= {most}")
            if (step := gcd(*(value - least for value in values))) > 1:
                kept.append(f"{axis.text} % {step} == {least % step}")
        return " and ".join(kept)

    def _finishing_lines(self) -> Iterator[Quantity]:
        """Quantities such as `red + blue - n`, if they have one value wherever play ends."""
        for pair, other in product(combinations(self._wide, 2), self._wide):
            line = signed(pair, [other])
            if other not in pair and len(set(map(line.of, self._ends))) == 1:
                yield line

    def best(self) -> str:
        """Where there are many moves: a few formulas for the last pick, which between them give a
        best move wherever not every move is one."""
        needy = [x for x in self._going if 0 < len(x.best) < len(x.moves)][-_MOST_TESTED:]
        if self._kind == "process" or len({len(x.moves) for x in self._going}) <= _FEW_VALUES:
            return ""
        picks = [*self._axes, *remainders(self._wide, [(x.at, x.value) for x in needy])]
        served = defaultdict(set)
        for (number, position), pick in product(enumerate(needy), picks):
            for move in position.best:
                if move.picks[-1:] == (pick.of(position.at),):
                    written = [*map(show, move.picks[:-1]), pick.text]
                    served[f"{move.name}({', '.join(written)})"].add(number)
        chosen: list[str] = []
        unserved = set(range(len(needy)))
        while served and unserved and len(chosen) < _FEW_VALUES:
            chosen.append(max(served, key=lambda text: len(served[text] & unserved)))
            unserved -= served[chosen[-1]]
        return "" if unserved or not chosen else f"[{', '.join(chosen)}]"

    def measures(self, value: str) -> list[dict[str, str]]:
        if self._kind == "process" and self._positions[0].instance.is_boundless:
            return [{"budget": text} for text in self._budgets(value)]
        ranks = [{"decreasing": text} for text in islice(filter(self._falls, self._ranks()), 2)]
        return [{}, *ranks] if self._kind == "strategy" else ranks

    def _ranks(self) -> Iterator[str]:
        small = [text for x, top in self._highest.items() for text in (x, f"{+top} - {x}")]
        wide = [axis.text for axis in self._axes]
        yield from (*wide, *small, *(f"abs({text})" for text in wide))
        yield from (f"{a} + {b}" for a, b in product(wide, small))
        yield from (f"{_FEW_VALUES} * {a} + {b}" for a, b in product(wide, small))

    def _falls(self, rank: str) -> bool:
        """As it must, in the positions that were met."""
        node, enough = self._node(rank), any if self._kind == "process" else all
        return all(
            enough(x.ends(after) or 0 <= x.read(node, after) < x.read(node) for after in move)
            for x in self._going[:: 1 + len(self._going) // _MOST_TESTED]
            for move in x.moves
            if x.value != INF
        )

    def _budgets(self, value: str) -> Iterator[str]:
        """A walk that drifts makes about as many moves as it is far from where it ends."""
        levels = [(axis.text, set(map(axis.of, self._ends))) for axis in self._axes]
        distances = [f"{x} - {min(at)}".removesuffix(" - 0") for x, at in levels if len(at) == 1]
        stop = self._puzzle.rules.get("stop")
        at_an_end = f"abs({value}) if ({_source(stop)}) else " if stop else ""
        for scale, distance in product(_SCALES, distances[:2] or [*self._wide[:1], "0"]):
            yield f"{scale} * abs({distance}) * abs({value})"
            yield f"{at_an_end}{scale} * (abs({distance}) + {scale}) * (abs({value}) + {scale})"
