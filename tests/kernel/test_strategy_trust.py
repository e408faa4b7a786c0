"""What each level rests on: "rules" on no compiler, and neither on what an engine may change."""

import json
import subprocess
import sys
from dataclasses import is_dataclass
from fractions import Fraction
from types import MappingProxyType

import numpy as np
import pytest

from tests.engines.strategy.test_known_answers import BOTTLES, LAMPS
from tests.support import ROOT, instance, question, settle
from verifier.compile.cnf import Cnf
from verifier.compile.moves import compiled_move
from verifier.compile.rules import CompiledRules
from verifier.compile.strategy import plays, tabulator
from verifier.compile.strategy.tabulator import Tabulator
from verifier.compile.unroll.trace import Traces
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.strategy import unlisted
from verifier.engines.strategy.objective import Objective
from verifier.engines.strategy.search import StrategySearch
from verifier.kernel import judge
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import COMPILED, RULES
from verifier.kernel.proofs.strategy import Bracket, CompiledStates, Ranked
from verifier.kernel.strategy import guard
from verifier.kernel.strategy.arrays import guard as table_guard
from verifier.language.errors import Unsupported
from verifier.language.instance import Instance
from verifier.language.tree import Node
from verifier.model.frozen import Frozen
from verifier.model.knowledge import Play
from verifier.solving import EngineFault, Solver, Unsettled

WITHOUT_THE_COMPILER = """
import sys
from pathlib import Path
sys.modules["verifier.compile"] = sys.modules["numpy"] = None
from verifier.kernel import certificate
for path in sys.argv[1:]:
    print(certificate.verify(certificate.read(Path(path).read_bytes())).trust)
"""


def test_the_level_rules_needs_no_compiler():
    stored = ROOT / "tests/stored"
    permanent = [stored / name for name in (stored / "level-rules.txt").read_text().split()]
    samples = (path for path in permanent if path.parent.parent == stored)
    paths = [x for x in samples if 'kind = "strategy"' in json.loads(x.read_bytes())["puzzle"]]
    command = [sys.executable, "-c", WITHOUT_THE_COMPILER, *paths]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert done.stdout.split() == [RULES] * len(paths), done.stderr
    assert len(paths) > 20


def test_a_broken_cnf_cannot_refute_the_switches(monkeypatch):
    add = Cnf.add
    monkeypatch.setattr(Cnf, "add", lambda cnf, *literals: add(cnf, *literals[:2]))
    assert settle("switches", "solvable(within=7)").finding[:2] == (True, RULES)


# The compiled rules against the evaluator

WALK = """
kind = "strategy"
state.x = "range(7)"
start.x = 0
rules.goal = "x == 6"
moves.step = {pick.by = [1, 2], when = "x + by < 7", next.x = "x + by"}
"""
GUESS = """
kind = "strategy"
state.x = "range(4)"
rules.know = "x"
moves.ask = {pick.k = [1, 2], observe = "x // k"}
"""
DIMMER = LAMPS.replace("first + 10", "first + 9")
# The puzzle, the one that is compiled in its place, and a question whose answer that falsifies.
SABOTAGE = {
    "a move is missed": (WALK, WALK.replace("[1, 2]", "[1]"), "solvable(within=4)", "search"),
    "a guard is stricter": (WALK, WALK.replace("< 7", "< 6"), "solvable()", "search"),
    "a later state differs": (
        WALK,
        WALK.replace('"x + by"}', '"x + by if x < 3 else x"}'),
        "solvable()",
        "search",
    ),
    "observations are merged": (GUESS, GUESS.replace("x // k", "x // 2"), "solvable()", "search"),
    "a plan is too weak": (LAMPS, DIMMER, "solvable(within=4)", "sat"),
    "a plan is too strong": (DIMMER, LAMPS, "works([darken(i) for i in (0, 10, 20, 30)])", "sat"),
    "starts are missed": (
        LAMPS,
        LAMPS.replace("[moves", 'rules.given = "not lit[39]"\n[moves'),
        "works([darken(i) for i in (0, 10, 20, 29)])",
        "sat",
    ),
    "too little is seen": (
        BOTTLES.replace("in mix", "in mix or poisoned"),
        BOTTLES,
        "solvable(within=2)",
        "sat",
    ),
}


def compile_instead(monkeypatch, text):
    other, build = instance(text), CompiledRules.__init__
    monkeypatch.setattr(CompiledRules, "__init__", lambda rules, _, *a: build(rules, other, *a))

    def move(rules, rule):
        return compiled_move(rules, other.puzzle.moves[rule.name])

    for module in (plays, tabulator):
        monkeypatch.setattr(module, "compiled_move", move)
    monkeypatch.setattr(tuning, "AFFORDABLE_TABLE", -1)


def switch_the_guard_off(monkeypatch):
    monkeypatch.setattr(table_guard, "hold", lambda *arguments, **named: None)
    for name in ("follow", "explore", "count_sights"):
        monkeypatch.setattr(guard.PlaysGuard, name, lambda *arguments: None)


@pytest.mark.parametrize("fault", SABOTAGE)
def test_a_sabotaged_compiler_gives_no_verdict(fault, monkeypatch):
    puzzle, compiled, expression, engine = SABOTAGE[fault]
    compile_instead(monkeypatch, compiled)
    with monkeypatch.context() as unguarded:
        switch_the_guard_off(unguarded)
        fooled = settle(puzzle, expression, engine)
    # Each `solvable` above is true, and each plan fails.
    assert fooled.finding[:2] == (expression.startswith("works"), COMPILED)
    with pytest.raises(Rejected, match="the compiled rules and the evaluator differ"):
        judge.check(question(puzzle, expression), fooled.evidence)


def test_an_engine_that_meets_the_difference_gives_no_answer(monkeypatch):
    puzzle, compiled, expression, engine = SABOTAGE["observations are merged"]
    compile_instead(monkeypatch, compiled)
    with pytest.raises((Unsettled, EngineFault), match="differ"):
        settle(puzzle, expression, engine)


PASS = """
kind = "strategy"
state = {heap = "range(4)", passes = [0, 1]}
start = {heap = 3, passes = 1}
rules.goal = "heap == 0 and passes == 0"
moves.take = {pick.k = [1, 2], when = "k <= heap", next.heap = "heap - k"}
moves.skip = {when = "passes > 0", next.passes = "passes - 1"}
[moves.trade]
adversary.loss = "range(3)"
when = "passes == 0 and heap > 0"
provided = "loss <= heap"
next = {passes = "passes + 1", heap = "heap - loss"}
"""


@pytest.mark.parametrize("engine", ["search", "sat"])
def test_a_next_value_may_be_in_range_only_behind_its_guard(engine, monkeypatch):
    monkeypatch.setattr(tuning, "AFFORDABLE_TABLE", -1)
    assert settle(PASS, "fewest_moves()", engine).finding[:2] == (3, COMPILED)


def test_a_table_that_lists_no_state_shows_nothing():
    proof = Bracket(lower=Ranked(CompiledStates(b""), ()))
    assert judge.check(question(WALK, "fewest_moves()"), proof).value.low == 0


# Requiring the level "rules"


@pytest.mark.parametrize(("puzzle", "moves"), [(WALK, 3), (GUESS, 1)], ids=["ranks", "sets"])
def test_a_dear_table_is_evaluated_when_that_is_required(puzzle, moves, monkeypatch):
    monkeypatch.setattr(tuning, "AFFORDABLE_TABLE", -1)
    for level in (COMPILED, RULES):
        asked = question(puzzle, "fewest_moves()")
        solution = StrategySearch(Objective(asked)).solve(Effort(require=level))
        assert judge.check(asked, solution.evidence)[:2] == (moves, level)


def test_a_plan_is_replayed_when_that_is_required(monkeypatch):
    monkeypatch.setattr(tuning, "AFFORDABLE_REPLAY", 0)
    for level in (COMPILED, RULES):
        asked = question("switches", "works(published)")
        solution = unlisted.works(asked, Effort(require=level))
        assert judge.check(asked, solution.evidence)[:2] == (True, level)


@pytest.mark.parametrize(
    "puzzle", [LAMPS, BOTTLES + "rules.adaptive = false"], ids=["states", "moves"]
)
def test_what_cannot_be_listed_has_no_lower_bound_at_the_level_rules(puzzle):
    asked = question(puzzle, "solvable(within=1)")
    with pytest.raises(Unsupported, match='level "compiled"'):
        unlisted.solve(Objective(asked), Effort(require=RULES))


# What is shared


def is_immutable(value):
    """A function is a method, or a memo of one. An instance and its nodes are the puzzle."""
    if isinstance(value, Frozen) or (is_dataclass(value) and value.__dataclass_params__.frozen):
        return all(is_immutable(part) for name, part in vars(value).items() if name[0] != "_")
    if isinstance(value, np.ndarray):
        return not value.flags.writeable
    if isinstance(value, MappingProxyType):
        return all(map(is_immutable, value.items()))
    if isinstance(value, tuple | frozenset):
        return all(map(is_immutable, value))
    simple = int | float | Fraction | str | bytes | Instance | Node | None
    return isinstance(value, simple) or callable(value)


@pytest.mark.parametrize(("puzzle", "engine"), [("fox", "search"), (LAMPS, "sat")], ids=["", "sat"])
def test_the_kernel_shares_nothing_that_can_be_changed(puzzle, engine, monkeypatch):
    monkeypatch.setattr(tuning, "AFFORDABLE_TABLE", -1)
    asked, shared, derived = question(puzzle, "fewest_moves()"), set(), Instance.derived
    evidence = Solver(engine).settle(asked).evidence

    def noting(*arguments):
        shared.add(found := derived(*arguments))
        return found

    monkeypatch.setattr(Instance, "derived", noting)
    judge.check(asked, evidence)
    public = [thing for thing in shared if not isinstance(thing, plays._Rules | Traces)]
    assert len(shared) > 1
    for thing in public:
        assert isinstance(thing, Frozen) and is_immutable(thing), thing
        for name in vars(thing):
            with pytest.raises(AttributeError):
                setattr(thing, name, None)


def test_what_a_shared_object_returns_is_immutable_or_the_callers_own():
    fox = instance("fox")
    play, tabulator = fox.derived(Play), fox.derived(Tabulator)
    (possible,) = play.start().values()
    move = play.candidates([possible])[0]
    assert is_immutable(play.start()) and is_immutable(play.arrivals(min(possible), move))
    keys = tabulator.keys.of(map(play.state, possible))
    first, again = (next(tabulator.batches(keys)) for _ in range(2))
    for array, other in zip(first[2:4], again[2:4]):
        assert not array.flags.writeable or not np.shares_memory(array, other)
