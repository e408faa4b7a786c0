"""Plays of a strategy puzzle as CNF, for spaces of states or moves too large to list.

Two formulas are built from the same runs. `Refuter` fixes a plan and is satisfied by a play
that defeats it. `Planner` fixes some plays of the adversary and is satisfied by a plan that
survives them. A failing rule counts against the plan in the first and for it in the second, so
neither formula is unsatisfiable because of one.

Stored proofs rest on the order in which variables and gates are made.
"""

from __future__ import annotations

import itertools
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from verifier.compile.circuit import Cases, Circuit
from verifier.compile.cnf import FALSE, TRUE, Cnf
from verifier.compile.rules import CompiledMove, CompiledRules
from verifier.compile.shapes import Shape
from verifier.compile.symbolic import never
from verifier.compile.terms import Term, values_of
from verifier.compile.unroll import Unrolled
from verifier.language.domains import combined
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.values import Move, Value

Inputs = dict[Term, Cases]
_DRAWS_TO_TRY = 256  # stored proofs need at least this many


class Scenario(NamedTuple):
    """A start, and the adversary's draws at each step. A rule left out gets its first draws."""

    start: State
    draws: Sequence[dict[str, State]]


class _Rules:
    """The compiled rules of a strategy puzzle. They are kept, and never leave this file."""

    def __init__(self, instance: Instance) -> None:
        rules, keys = CompiledRules(instance, instance.domains), instance.puzzle.rules
        self.instance, self.shapes, self.slots = instance, rules.shapes, rules.slots
        self._algebra = rules.algebra
        self.moves = {name: rules.move(rule) for name, rule in instance.puzzle.moves.items()}
        self.given, self.fail = rules.condition("given", default=True), rules.condition("fail")
        self.stop = rules.condition("stop")
        self.goal = rules.condition("goal", default="know" in keys)
        self.see, self.know = (self._packed(rules.value(key)) for key in ("see", "know"))
        self.observed = {name: rules.algebra.pack(m.observed) for name, m in self.moves.items()}

    def _packed(self, unrolled: Unrolled) -> Unrolled:
        return unrolled._replace(value=self._algebra.pack(unrolled.value))


def _fixed(shapes: Sequence[Shape], values: Sequence[Value]) -> Inputs:
    pairs = (
        pair for s, v in zip(shapes, values, strict=True) for pair in zip(s.slots, s.encode(v))
    )
    return {slot: {held: TRUE} for slot, held in pairs if isinstance(slot, Term)}


def _free(cnf: Cnf, shapes: Sequence[Shape], label: str) -> Inputs:
    circuit = Circuit(cnf, label=label)
    return {variable: circuit.cases(variable) for shape in shapes for variable in shape.variables}


def _read(shapes: Sequence[Shape], inputs: Inputs, model: Container[int]) -> State:
    held = (
        next(v for v, x in inputs[slot].items() if x in model) if isinstance(slot, Term) else slot
        for shape in shapes
        for slot in shape.slots
    )
    return tuple(shape.decode(held) for shape in shapes)


def _same(cnf: Cnf, a: Cases, b: Cases) -> int:
    return cnf.any(cnf.all([literal, b[value]]) for value, literal in a.items() if value in b)


class _Run:
    """One play. It is `playing` until it stops, is lost, breaks a rule or takes a barred draw."""

    def __init__(self, rules: _Rules, cnf: Cnf, start: Inputs) -> None:
        self.rules, self.cnf, self.state = rules, cnf, start
        self.playing, self.lost, self.broken = TRUE, FALSE, FALSE
        self.sights: list[Cases] = []
        self._arrive()

    def _test(self, circuit: Circuit, rule: Unrolled) -> Cases:
        fails = self.cnf.all([self.playing, circuit.literal(rule.fails)])
        self.broken = self.cnf.any([self.broken, fails])
        self.playing = self.cnf.all([self.playing, -fails])
        return circuit.cases(rule.value)

    def _arrive(self) -> None:
        cnf, circuit = self.cnf, Circuit(self.cnf, self.state)
        failed = self._test(circuit, self.rules.fail).get(True, FALSE)
        self.lost = cnf.any([self.lost, cnf.all([self.playing, failed])])
        self.playing = cnf.all([self.playing, -failed])
        stopped = self._test(circuit, self.rules.stop).get(True, FALSE)
        self.playing = cnf.all([self.playing, -stopped])
        self.sights.append(self._test(circuit, self.rules.see))

    def step(self, options: Iterable[tuple[int, CompiledMove, Inputs]]) -> None:
        """Make the move whose literal is true, with its picks and draws; at most one is."""
        cnf, rules = self.cnf, self.rules
        tried, made = [], []
        for chosen, move, inputs in options:
            circuit = Circuit(cnf, self.state | inputs)
            active, legal = cnf.all([self.playing, chosen]), circuit.literal(move.legal)
            faults = [circuit.literal(move.legality_fails), circuit.literal(move.fails)]
            broken = cnf.any([*faults, cnf.all([legal, -self._has_choice(move, inputs)])])
            self.broken = cnf.any([self.broken, cnf.all([active, broken])])
            self.lost = cnf.any([self.lost, cnf.all([active, -broken, -legal])])
            goes = cnf.all([active, -broken, legal, circuit.literal(move.allowed)])
            tried.append(chosen)
            made.append((goes, move, circuit))
        idle = cnf.all([self.playing, -cnf.any(tried)])
        self.playing = cnf.any([idle, *(goes for goes, _, _ in made)])
        observed = [(goes, c.cases(rules.observed[move.rule.name])) for goes, move, c in made]
        self.sights.append(self._either({0: TRUE}, observed))
        self.state = dict(self.state)
        for i, slot in enumerate(rules.slots):
            new = [(g, c.cases(m.after[i])) for g, m, c in made if m.after[i] is not slot]
            if isinstance(slot, Term) and new:
                cases = self._either(self.state[slot], new)
                self.state[slot] = {v: cases[v] for v in slot.values or () if v in cases}
                self.state[slot] = self.state[slot] or {(slot.values or ())[0]: TRUE}
        self._arrive()

    def _either(self, otherwise: Cases, options: list[tuple[int, Cases]]) -> Cases:
        """The cases of the option whose literal is true, if one is."""
        cnf = self.cnf
        ways: dict[Value, list[int]] = {}
        for guard, cases in [*options, (-cnf.any(guard for guard, _ in options), otherwise)]:
            for value, literal in cases.items():
                ways.setdefault(value, []).append(cnf.all([guard, literal]))
        return {value: x for value, literals in ways.items() if (x := cnf.any(literals)) != FALSE}

    def _has_choice(self, move: CompiledMove, inputs: Inputs) -> int:
        """Whether some draw is allowed."""
        if "provided" not in move.rule.keys and all(n.constant for n in move.rule.draws.values()):
            return FALSE if never(move.allowed) else TRUE
        draws = list(itertools.islice(combined([s.domain for s in move.draws]), _DRAWS_TO_TRY + 1))
        if len(draws) > _DRAWS_TO_TRY:
            raise Unsupported("the adversary has too many choices to show that one is always left")
        circuits = (Circuit(self.cnf, self.state | inputs | _fixed(move.draws, d)) for d in draws)
        return self.cnf.any(circuit.literal(move.allowed) for circuit in circuits)

    def finish(self) -> _Run:
        circuit = Circuit(self.cnf, self.state)
        reached = self._test(circuit, self.rules.goal).get(True, FALSE)
        self.lost = self.cnf.any([self.lost, self.cnf.all([self.playing, -reached])])
        self.playing = self.cnf.all([self.playing, reached])
        self.known = self._test(circuit, self.rules.know)
        return self

    def confusion(self, other: _Run) -> list[int]:
        """Literals that all hold if the player cannot tell two finished runs apart, but must."""
        differ = -_same(self.cnf, self.known, other.known)
        if differ == FALSE:
            return [FALSE]
        alike = [_same(self.cnf, a, b) for a, b in zip(self.sights, other.sights)]
        return [self.playing, other.playing, differ, *alike]


class Refuter:
    def __init__(self, instance: Instance, plan: Sequence[Move]) -> None:
        self._rules = rules = instance.derived(_Rules)
        self.cnf, self.plan = Cnf(), plan
        self._choices: list[tuple[Inputs, list[Inputs]]] = []
        run, confused = self._run("play 1: "), FALSE
        if isinstance(rules.know.value, Term):
            confused = self.cnf.all(run.confusion(self._run("play 2: ")))
        self.cnf.add(run.lost, run.broken, confused)

    def _run(self, label: str) -> _Run:
        rules, cnf, instance = self._rules, self.cnf, self._rules.instance
        start: Inputs = {}
        for shape, domain in zip(rules.shapes, instance.start_domains):
            fixed = shape.name in instance.puzzle.start
            start |= _fixed([shape], domain.listed) if fixed else _free(cnf, [shape], label)
        circuit = Circuit(cnf, start)
        for shape in rules.shapes:
            cnf.add(circuit.literal(shape.valid()))
        unsure = circuit.literal(rules.given.fails)
        cnf.add(unsure, circuit.literal(rules.given.value))
        run, draws = _Run(rules, cnf, start), []
        run.broken = cnf.any([run.broken, unsure])
        for number, move in enumerate(self.plan, 1):
            compiled = rules.moves[move.name]
            draws.append(_free(cnf, compiled.draws, f"{label}move {number}: "))
            if any(pick not in s.domain for pick, s in zip(move.picks, compiled.picks)):
                raise Unsupported(f"{move} is legal in no state")
            run.step([(TRUE, compiled, draws[-1] | _fixed(compiled.picks, move.picks))])
        self._choices.append((start, draws))
        return run.finish()

    def scenarios(self, model: Container[int]) -> list[Scenario]:
        """The one or two plays that defeat the plan."""
        moves = self._rules.moves
        return [
            Scenario(
                _read(self._rules.shapes, start, model),
                [{m.name: _read(moves[m.name].draws, d, model)} for m, d in zip(self.plan, draws)],
            )
            for start, draws in self._choices
        ]


class Planner:
    """A plan of at most `length` moves. A step with no move is allowed only after the last."""

    def __init__(self, instance: Instance, length: int) -> None:
        self._rules = rules = instance.derived(_Rules)
        self.cnf, self.length = Cnf(), length
        self._runs: list[_Run] = []
        self._steps: list[list[tuple[int, CompiledMove, Inputs]]] = []
        cnf, over = self.cnf, FALSE
        for number in range(1, length + 1):
            label = f"move {number}: "
            idle, *chosen = cnf.one_of([label + name for name in ("none", *rules.moves)])
            cnf.add(-over, idle)
            over = idle
            moves = rules.moves.values()
            self._steps.append([(x, m, _free(cnf, m.picks, label)) for x, m in zip(chosen, moves)])
            for literal, move, picks in self._steps[-1]:
                for shape in move.picks:
                    cnf.add(-literal, Circuit(cnf, picks).literal(shape.valid()))

    def survive(self, scenario: Scenario) -> None:
        run = _Run(self._rules, self.cnf, _fixed(self._rules.shapes, scenario.start))
        for options, draws in zip(
            self._steps, itertools.chain(scenario.draws, itertools.repeat({}))
        ):
            run.step((x, move, picks | _drawn(move, draws)) for x, move, picks in options)
        self.cnf.add(-run.finish().lost)
        for other in self._runs:
            self.cnf.add(*(-literal for literal in run.confusion(other)))
        self._runs.append(run)

    def plan(self, model: Container[int]) -> list[Move]:
        return [
            Move(move.rule.name, _read(move.picks, picks, model))
            for options in self._steps
            for chosen, move, picks in options
            if chosen in model
        ]


def _drawn(move: CompiledMove, draws: dict[str, State]) -> Inputs:
    """Draws outside their domains are replaced too: any real draws make a sound scenario."""
    values = draws.get(move.rule.name, ())
    if len(values) != len(move.draws) or any(v not in s.domain for v, s in zip(values, move.draws)):
        values = tuple(next(iter(shape.domain)) for shape in move.draws)
    return _fixed(move.draws, values)


class Sights(NamedTuple):
    """All the values, and perhaps more, of `see` and of each move's `observe`."""

    see: tuple[Value, ...]
    observe: Mapping[str, tuple[Value, ...]]


def possible_sights(instance: Instance) -> Sights | None:
    """None if they are too many to list, or if a move may fail."""
    rules = instance.derived(_Rules)
    faults = [fault for m in rules.moves.values() for fault in (m.legality_fails, m.fails)]
    if not all(map(never, faults)):
        return None
    see = values_of(rules.see.value)
    observe = {name: values_of(term) or () for name, term in rules.observed.items()}
    return Sights(see, observe) if see and all(observe.values()) else None


class Forecast(NamedTuple):
    """What comes of a move. Only `lost` is given unless play goes on."""

    lost: bool
    state: State | None = None
    seen: Value = None  # the move's `observe`, and then `see`
    ending: Value = None  # the value of `know`, or 0, if play may end there


class _KnownRun(_Run):
    """A run in which every input is fixed, so that each gate folds to TRUE or FALSE."""

    def _has_choice(self, move: CompiledMove, inputs: Inputs) -> int:
        return TRUE  # the draw that is given is one


def forecast(instance: Instance, state: State, move: Move, draws: State | None) -> Forecast | None:
    """What both formulas say of a move, with any draws if none are given. None if a rule fails."""
    rules = instance.derived(_Rules)
    compiled, shapes = rules.moves[move.name], rules.shapes
    if any(pick not in shape.domain for pick, shape in zip(move.picks, compiled.picks)):
        return Forecast(lost=True)
    inputs = _fixed(compiled.picks, move.picks)
    if not _are_valid(compiled.picks, inputs):
        return Forecast(lost=True)
    if draws and any(value not in shape.domain for value, shape in zip(draws, compiled.draws)):
        return None
    run = _KnownRun(rules, Cnf(), _fixed(shapes, state))
    run.step([(TRUE, compiled, inputs | _drawn(compiled, {move.name: draws or ()}))])
    if run.playing != TRUE:
        return Forecast(lost=run.lost == TRUE) if run.broken == FALSE else None
    after, seen = _read(shapes, run.state, {TRUE}), tuple(map(_certain, run.sights[1:]))
    run.finish()
    ending = _certain(run.known) if run.playing == TRUE else None
    return Forecast(False, after, seen, ending) if run.broken == FALSE else None


def may_start(instance: Instance, state: State) -> bool:
    """Whether the Refuter's formula allows this start."""
    rules = instance.derived(_Rules)
    inputs = _fixed(rules.shapes, state)
    given = Circuit(Cnf(), inputs).literal(rules.given.value)
    return given == TRUE and _are_valid(rules.shapes, inputs)


def _are_valid(shapes: Sequence[Shape], inputs: Inputs) -> bool:
    circuit = Circuit(Cnf(), inputs)
    return all(circuit.literal(shape.valid()) == TRUE for shape in shapes)


def _certain(cases: Cases) -> Value:
    return next((value for value, literal in cases.items() if literal == TRUE), None)
