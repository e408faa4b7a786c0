"""Every engine must agree with the naive solver, however the puzzle is written."""

import copy
import random
import traceback
from collections import Counter

from tests import support
from tests.soundness import harness, intervals, naive, puzzles, rewrites, routes, twins
from tests.soundness.harness import Find
from verifier.engines.engine import OutOfEffort, Unchecked
from verifier.kernel import judge
from verifier.language.errors import PuzzleError, Unsupported
from verifier.language.values import Between


def trial(name, seed, tally):
    rng, aim = random.Random(seed), puzzles.AIMS[name]
    tables, questions = puzzles.puzzle(name, seed)
    rewrite = rng.choice(rewrites.REWRITES)(rng, tables)
    thresholds = harness.draw_thresholds(rng, aim)
    tally[f"{aim.kind} puzzles"] += 1
    for question in rng.sample(questions, min(aim.questions, len(questions))):
        yield from compare(tables, question, thresholds, tally, rewrite, name)


def compare(tables, question, thresholds=(), tally=None, rewrite=None, aim=None):
    tally, (shown, change) = Counter() if tally is None else tally, rewrite or (tables, str)
    try:
        truth = naive.Truth(tables, *question)
    except naive.Unspecified:
        tally["questions left open by the naive solver"] += 1
        return
    tally["questions"] += 1
    tally["questions that meet a fault or have no answer"] += truth.faulty or not truth.answers
    aim = aim or tables["kind"]
    comparison = _Comparison(shown, question, truth, puzzles.AIMS[aim], tally)
    with harness.patched(thresholds):
        for problem, detail in comparison.problems(change):
            detail = f"{detail}; naive: {truth.answers}"
            yield Find(problem, shown, question, detail, thresholds, aim)
    tally.update(routes.PREFIX + route for route in comparison.routes)


class _Comparison:
    """One question, put to each engine. A route counts once, however many engines take it."""

    def __init__(self, tables, question, truth, aim, tally):
        self.tables, self.question, self.truth, self.aim = tables, question, truth, aim
        self.tally, self.routes = tally, set()

    def problems(self, change):
        who = "the reader"
        try:
            afresh = harness.poser(self.tables, self.question, change)
            engines = harness.offered(asked := afresh(), self.aim.engine)
        except PuzzleError as error:
            if not self.truth.may_be_an_error:
                yield "false error", f"{who}: {error}"
            return
        for number, engine in enumerate(engines):
            who = f"engine {number} ({engine.name})"
            try:
                with harness.deadline():
                    for problem, detail in self._answered(engine, asked, afresh):
                        yield problem, f"{who}: {detail}"
            except (Unsupported, OutOfEffort, Unchecked):
                self.tally["times that an engine declined"] += 1
            except PuzzleError as error:
                if not self.truth.may_be_an_error:
                    yield "false error", f"{who}: {error}"
            except (Exception, harness.Hang) as crash:
                yield f"crash ({type(crash).__name__})", f"{who}: {traceback.format_exc(-3)}"

    def _answered(self, engine, asked, afresh):
        to_beat = self.aim.to_beat
        for data in harness.solve(engine, asked, to_beat):
            # On a puzzle that no engine has touched, as `verifier check` has it.
            with routes.watched() as unmarked:
                evidence = support.read(fresh := afresh(), data)
                value = (finding := judge.check(fresh, evidence)).value
            if not harness.is_true(value, self.truth):
                yield "wrong verdict", value
            if self.aim.shape == "general":
                yield from self._checked_again(asked, evidence, value)
        self.tally[f"{asked.kind} answers by {engine.name}"] += 1
        if not isinstance(value, Between) or value.narrows(to_beat):
            self.routes |= routes.taken(self.tables, self.question, self.truth, evidence, value)
            self.routes |= unmarked
            if isinstance(value, Between):
                yield from intervals.problems(fresh, str(fresh), finding, self.tally)

    def _checked_again(self, asked, evidence, value):
        if (again := judge.check(asked, evidence).value) != value:
            yield "the checks differ", f"{value}, but {again} beside the engine"
        if (theirs := twins.value(asked, evidence)) is not None:
            self.tally[f"{asked.kind} evidence checked by a twin too"] += 1
            if value != theirs:
                yield "the checkers differ", f"{value}, but the twin has {theirs}"


def shrink(find):
    """Drop keys and simplify bracketed parts for as long as the same problem shows."""
    while True:
        for tables, question in _smaller(find.tables, find.question):
            try:
                again = compare(tables, question, find.thresholds, aim=find.aim)
                same = [f for f in again if f.problem == find.problem]
            except Exception:  # no longer a puzzle that the naive solver can read
                continue
            if same and not _unreadable(tables, question):
                find = same[0]
                break
        else:
            return find


def _unreadable(tables, question):
    try:
        harness.pose(tables, question)
    except PuzzleError:
        return True
    return False


def _smaller(tables, question):
    def variants(table):
        for key, value in table.items():
            yield {k: v for k, v in table.items() if k != key}
            simpler = variants(value) if isinstance(value, dict) else _simpler(value)
            yield from (table | {key: other} for other in simpler)

    yield from ((copy.deepcopy(other), question) for other in variants(tables))
    yield from ((tables, (question[0], other)) for other in variants(question[1]))


def _simpler(source):
    opened = []
    for end, character in enumerate(source if isinstance(source, str) else ""):
        if character == "(":
            opened.append(end)
        elif character == ")" and not source[: (start := opened.pop())][-1:].isalpha():
            yield source[start + 1 : end]
            if end - start > 2:
                yield from (source[:start] + digit + source[end + 1 :] for digit in "01")
