"""Plays of a strategy puzzle as clauses, for spaces of states or moves too large to list.

Formulas are built from the same runs. `Refuter` fixes a plan and is satisfied by a play
that defeats it. `Planner` fixes some plays of the adversary and is satisfied by a plan that
survives them. A failing rule counts against the plan in the first and for it in the second, so
neither formula is unsatisfiable because of one.
"""

from __future__ import annotations

import itertools
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from verifier.compile import thresholds
from verifier.compile.constraints.encoder import Encoder
from verifier.compile.graph import TermGraph
from verifier.compile.moves import CompiledMove, compiled_move
from verifier.compile.rewriting import confined, substituted
from verifier.compile.rules import CompiledRules
from verifier.compile.shapes import Shape
from verifier.compile.symbolic import Symbolic, never
from verifier.compile.terms import Condition, Scalar, Term, values_of
from verifier.compile.unroll import Unrolled
from verifier.language.domains import combined
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance, State
from verifier.language.values import Move, Value

Inputs = dict[Term, Scalar]  # what stands for each variable of the rules, in a formula's own graph
_NO_MOVE = 0


class Scenario(NamedTuple):
    """A start, and the adversary's draws at each step. A rule left out gets its first draws."""

    start: State
    draws: Sequence[dict[str, State]]


class _Rules:
    """The compiled rules of a strategy puzzle. They are kept, and never leave this file."""

    def __init__(self, instance: Instance) -> None:
        rules, keys = CompiledRules(instance, instance.domains), instance.puzzle.rules
        self.instance, self.shapes, self.slots = instance, rules.shapes, rules.slots
        self._algebra, self.changes = rules.algebra, rules.changes
        self.moves = {
            name: compiled_move(rules, rule) for name, rule in instance.puzzle.moves.items()
        }
        self.given, self.fail = rules.condition("given", default=True), rules.condition("fail")
        self.stop = rules.condition("stop")
        self.goal = rules.condition("goal", default="know" in keys)
        self.see, self.know = (self._packed(rules.value(key)) for key in ("see", "know"))
        self.observed = {
            name: rules.algebra.pack(m.effect.observed) for name, m in self.moves.items()
        }

    def _packed(self, unrolled: Unrolled[Symbolic]) -> Unrolled[Symbolic]:
        return unrolled._replace(value=self._algebra.pack(unrolled.value))


class _Option(NamedTuple):
    """A move that is made if `chosen` holds, with its picks and draws."""

    chosen: Condition
    move: CompiledMove
    inputs: Inputs


def _fixed(shapes: Sequence[Shape], values: Sequence[Value]) -> Inputs:
    pairs = (
        pair for s, v in zip(shapes, values, strict=True) for pair in zip(s.slots, s.encode(v))
    )
    return {slot: held for slot, held in pairs if isinstance(slot, Term)}


def _free(graph: TermGraph, shapes: Sequence[Shape], label: str) -> Inputs:
    variables = (variable for shape in shapes for variable in shape.variables)
    return {x: graph.variable_like(label + x.data, x) for x in variables}


def _are_valid(graph: TermGraph, shapes: Sequence[Shape], inputs: Inputs) -> Condition:
    return graph.all(substituted(graph, [shape.valid() for shape in shapes], inputs))


def _decoded(shapes: Sequence[Shape], held: Mapping[Term, Value]) -> State:
    slots = (slot for shape in shapes for slot in shape.slots)
    values = (held[slot] if isinstance(slot, Term) else slot for slot in slots)
    return tuple(shape.decode(values) for shape in shapes)


class _Run:
    """One play. It is `playing` until it stops, is lost, breaks a rule or takes a barred draw."""

    def __init__(self, rules: _Rules, graph: TermGraph, start: Inputs) -> None:
        self.rules, self.graph, self.state = rules, graph, start
        self.playing: Condition = True
        self.lost: Condition = False
        self.broken: Condition = False
        self.sights: list[Scalar] = []
        self._arrive()

    def _break_if(self, condition: Condition) -> None:
        self.broken = self.graph.any([self.broken, self._end_if(condition)])

    def _lose_if(self, condition: Condition) -> None:
        self.lost = self.graph.any([self.lost, self._end_if(condition)])

    def _end_if(self, condition: Condition) -> Condition:
        """Gives the condition under which play ends just here."""
        graph, playing = self.graph, self.playing
        self.playing = graph.all([playing, graph.negate(condition)])
        return graph.all([playing, condition])

    def _read(self, rule: Unrolled[Symbolic]) -> Scalar:
        value, fails = substituted(self.graph, rule, self.state)
        self._break_if(fails)
        return value

    def _arrive(self) -> None:
        self._lose_if(self._read(self.rules.fail))
        self._end_if(self._read(self.rules.stop))
        self.sights.append(self._read(self.rules.see))

    def step(self, options: Iterable[_Option]) -> None:
        """At most one option is chosen. If none is, the state stays as it is."""
        graph, rules = self.graph, self.rules
        state = dict(self.state)
        sight: Scalar = 0
        for chosen, move, inputs in options:
            changes = rules.changes(move.effect.after)
            tests = [move.legal, move.legality_fails, move.fails, move.allowed]
            legal, legality_fails, fails, allowed, observed, *after = substituted(
                graph,
                [*tests, rules.observed[move.rule.name], *changes.values()],
                self.state | inputs,
            )
            has_no_choice = graph.all([legal, graph.negate(self._has_choice(move, inputs))])
            self._break_if(graph.all([chosen, graph.any([legality_fails, fails, has_no_choice])]))
            self._lose_if(graph.all([chosen, graph.negate(legal)]))
            self._end_if(graph.all([chosen, graph.negate(allowed)]))
            # Once play has ended, neither the state nor the sights matter.
            sight = graph.choose(chosen, observed, sight)
            for slot, new in zip(changes, after):
                state[slot] = graph.choose(chosen, confined(graph, slot, new), state[slot])
        self.state = state
        self.sights.append(sight)
        self._arrive()

    def _has_choice(self, move: CompiledMove, inputs: Inputs) -> Condition:
        """Whether some draw is allowed."""
        if "provided" not in move.rule.keys and all(n.constant for n in move.rule.draws.values()):
            return not never(move.allowed)
        draws = list(
            itertools.islice(combined([s.domain for s in move.draws]), thresholds.DRAWS_TO_TRY + 1)
        )
        if len(draws) > thresholds.DRAWS_TO_TRY:
            raise Unsupported("the adversary has too many choices to show that one is always left")
        each = (self.state | inputs | _fixed(move.draws, drawn) for drawn in draws)
        return self.graph.any(substituted(self.graph, [move.allowed], x)[0] for x in each)

    def finish(self) -> _Run:
        self._lose_if(self.graph.negate(self._read(self.rules.goal)))
        self.known = self._read(self.rules.know)
        return self

    def confusion(self, other: _Run) -> Condition:
        """Whether the player cannot tell two finished runs apart, but must."""
        graph = self.graph
        differ = graph.negate(graph.equal(self.known, other.known))
        if never(differ):
            return False
        alike = map(graph.equal, self.sights, other.sights)
        return graph.all([self.playing, other.playing, differ, *alike])


class _Formula:
    """It has a graph of its own, so that its clauses depend on nothing made before it."""

    def __init__(self, instance: Instance) -> None:
        self._rules, self._graph, self.encoder = instance.derived(_Rules), TermGraph(), Encoder()
        self.cnf = self.encoder.cnf

    def _values(self, shapes: Sequence[Shape], inputs: Inputs, model: Container[int]) -> State:
        return _decoded(shapes, {x: self.encoder.value(new, model) for x, new in inputs.items()})


class Refuter(_Formula):
    def __init__(self, instance: Instance, plan: Sequence[Move]) -> None:
        super().__init__(instance)
        self.plan = plan
        self._choices: list[tuple[Inputs, list[Inputs]]] = []
        run = self._run("play 1: ")
        confused: Condition = False
        if isinstance(self._rules.know.value, Term):
            confused = run.confusion(self._run("play 2: "))
        self.encoder.require(self._graph.any([run.lost, run.broken, confused]))

    def _run(self, label: str) -> _Run:
        rules, graph, instance = self._rules, self._graph, self._rules.instance
        start: Inputs = {}
        for shape, domain in zip(rules.shapes, instance.start_domains):
            fixed = shape.name in instance.puzzle.start
            start |= _fixed([shape], domain.listed) if fixed else _free(graph, [shape], label)
        self.encoder.require(_are_valid(graph, rules.shapes, start))
        given, unsure = substituted(graph, rules.given, start)
        self.encoder.require(graph.any([unsure, given]))
        run, draws = _Run(rules, graph, start), []
        run.broken = graph.any([run.broken, unsure])
        for number, move in enumerate(self.plan, 1):
            compiled = rules.moves[move.name]
            draws.append(_free(graph, compiled.draws, f"{label}move {number}: "))
            if any(pick not in s.domain for pick, s in zip(move.picks, compiled.picks)):
                raise Unsupported(f"{move} is legal in no state")
            run.step([_Option(True, compiled, draws[-1] | _fixed(compiled.picks, move.picks))])
        self._choices.append((start, draws))
        return run.finish()

    def scenarios(self, model: Container[int]) -> list[Scenario]:
        """The one or two plays that defeat the plan."""
        moves = self._rules.moves
        return [
            Scenario(
                self._values(self._rules.shapes, start, model),
                [
                    {move.name: self._values(moves[move.name].draws, drawn, model)}
                    for move, drawn in zip(self.plan, draws)
                ],
            )
            for start, draws in self._choices
        ]


class Planner(_Formula):
    """A plan of at most `length` moves. A step with no move is allowed only after the last."""

    def __init__(self, instance: Instance, length: int) -> None:
        super().__init__(instance)
        self.length, graph = length, self._graph
        self._runs: list[_Run] = []
        self._steps: dict[Term, dict[Value, _Option]] = {}  # by the variable that names the move
        is_over: Condition = False
        for number in range(1, length + 1):
            which = graph.variable(f"move {number}", (_NO_MOVE, *self._rules.moves))
            is_idle = graph.equal(which, _NO_MOVE)
            self.encoder.require(graph.any([graph.negate(is_over), is_idle]))
            is_over, self._steps[which] = is_idle, {}
            for name, move in self._rules.moves.items():
                picks = _free(graph, move.picks, f"move {number}: ")
                self.encoder.require(_are_valid(graph, move.picks, picks))
                self._steps[which][name] = _Option(graph.equal(which, name), move, picks)

    def survive(self, scenario: Scenario) -> None:
        graph = self._graph
        run = _Run(self._rules, graph, _fixed(self._rules.shapes, scenario.start))
        every_draw = itertools.chain(scenario.draws, itertools.repeat({}))
        for options, draws in zip(self._steps.values(), every_draw):
            run.step(_Option(x, m, picks | _drawn(m, draws)) for x, m, picks in options.values())
        self.encoder.require(graph.negate(run.finish().lost))
        for other in self._runs:
            self.encoder.require(graph.negate(run.confusion(other)))
        self._runs.append(run)

    def plan(self, model: Container[int]) -> list[Move]:
        made = (options.get(self.encoder.value(x, model)) for x, options in self._steps.items())
        return [
            Move(move.rule.name, self._values(move.picks, picks, model))
            for _, move, picks in filter(None, made)
        ]


def _drawn(move: CompiledMove, draws: dict[str, State]) -> Inputs:
    """Draws outside their domains are replaced too: any real draws make a sound scenario."""
    values = draws.get(move.rule.name, ())
    if len(values) != len(move.draws) or any(v not in s.domain for v, s in zip(values, move.draws)):
        values = tuple(next(iter(shape.domain)) for shape in move.draws)
    return _fixed(move.draws, values)


class Merger(_Formula):
    """Satisfied by a move that is legal in two states where play goes on, and whose first draws
    take them to one. A failing rule satisfies it too, and so do first draws that are barred."""

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance)
        rules, graph = self._rules, self._graph
        one, other = states = [_free(graph, rules.shapes, f"state {i}: ") for i in (1, 2)]
        faults = []
        for state in states:
            self.encoder.require(_are_valid(graph, rules.shapes, state))
            run = _Run(rules, graph, state)
            self.encoder.require(graph.any([run.playing, run.broken]))
        differ = graph.negate(graph.all(map(graph.equal, one.values(), other.values())))
        for move in rules.moves.values():
            inputs = _free(graph, move.picks, "move: ") | _drawn(move, {})
            parts = [move.legal, move.legality_fails, move.fails, move.allowed, *move.effect.after]
            first, second = (substituted(graph, parts, state | inputs) for state in states)
            legal, legality_fails, fails, allowed, *after = first
            also_legal, _, _, _, *other_after = second
            merged = graph.all([also_legal, differ, *map(graph.equal, after, other_after)])
            barred = graph.negate(allowed)
            faults += [legality_fails, fails, graph.all([legal, graph.any([barred, merged])])]
        self.encoder.require(graph.any(faults))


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
    """A run in which every input is fixed, so that each term comes to a plain value."""

    def _has_choice(self, move: CompiledMove, inputs: Inputs) -> Condition:
        return True  # the draw that is given is one


def forecast(instance: Instance, state: State, move: Move, draws: State | None) -> Forecast | None:
    """What both formulas say of a move, with any draws if none are given. None if a rule fails."""
    rules, graph = instance.derived(_Rules), TermGraph()
    compiled, shapes = rules.moves[move.name], rules.shapes
    if any(pick not in shape.domain for pick, shape in zip(move.picks, compiled.picks)):
        return Forecast(lost=True)
    inputs = _fixed(compiled.picks, move.picks)
    if not _are_valid(graph, compiled.picks, inputs):
        return Forecast(lost=True)
    if draws and any(value not in shape.domain for value, shape in zip(draws, compiled.draws)):
        return None
    run = _KnownRun(rules, graph, _fixed(shapes, state))
    run.step([_Option(True, compiled, inputs | _drawn(compiled, {move.name: draws or ()}))])
    if not run.playing:
        return None if run.broken else Forecast(lost=bool(run.lost))
    after, seen = _decoded(shapes, run.state), tuple(run.sights[1:])
    run.finish()
    ending = run.known if run.playing else None
    return None if run.broken else Forecast(False, after, seen, ending)


def may_start(instance: Instance, state: State) -> bool:
    """Whether the Refuter's formula allows this start."""
    rules, graph = instance.derived(_Rules), TermGraph()
    inputs = _fixed(rules.shapes, state)
    (given,) = substituted(graph, [rules.given.value], inputs)
    return bool(given and _are_valid(graph, rules.shapes, inputs))
