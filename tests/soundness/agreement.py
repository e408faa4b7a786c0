"""Every engine must agree with the naive solver, however the puzzle is written."""

import copy
import random
import traceback
from collections import Counter

from tests import support
from tests.soundness import harness, naive, puzzles, rewrites, twins
from tests.soundness.harness import Find
from verifier.compile.terms import Unsupported
from verifier.engines.engine import OutOfEffort, Unchecked
from verifier.kernel import judge
from verifier.language.errors import PuzzleError


def trial(kind, seed, tally):
    rng = random.Random(seed)
    tables, questions = puzzles.puzzle(kind, seed)
    rewrite = rng.choice(rewrites.REWRITES)(rng, tables)
    thresholds = harness.draw_thresholds(rng, kind)
    tally[f"{kind} puzzles"] += 1
    for question in rng.sample(questions, 3):
        yield from compare(tables, question, thresholds, tally, rewrite)


def compare(tables, question, thresholds=(), tally=None, rewrite=None):
    tally, (shown, change) = Counter() if tally is None else tally, rewrite or (tables, str)
    try:
        truth = naive.Truth(tables, *question)
    except naive.Unspecified:
        tally["questions left open by the naive solver"] += 1
        return
    tally["questions"] += 1
    tally["questions that meet a fault or have no answer"] += truth.may_be_an_error
    with harness.patched(thresholds):
        for problem, detail in _problems(shown, question, change, truth, tally):
            yield Find(problem, shown, question, f"{detail}; naive: {truth.answers}", thresholds)


def _problems(tables, question, change, truth, tally):
    try:
        asked = harness.pose(tables, question, change)
        engines = harness.offered(asked)
    except PuzzleError as error:
        if not truth.may_be_an_error:
            yield "false error", error
        return
    for number, engine in enumerate(engines):
        who = f"engine {number} ({engine.name})"
        try:
            with harness.deadline():
                for evidence in harness.solve(engine, asked):
                    # Also on a puzzle that no engine has touched, as `verifier check` has it.
                    for posed in (asked, harness.pose(tables, question, change)):
                        if wrong := harness.contradiction(posed, evidence, truth):
                            yield "wrong verdict", f"{who}: {wrong}"
                    yield from _beside_the_twin(asked, evidence, who, tally)
            tally[f"{asked.kind} answers by {engine.name}"] += 1
        except (Unsupported, OutOfEffort, Unchecked):
            tally["times that an engine declined"] += 1
        except PuzzleError as error:
            if not truth.may_be_an_error:
                yield "false error", f"{who}: {error}"
        except (Exception, harness.Hang) as crash:
            yield f"crash ({type(crash).__name__})", f"{who}: {traceback.format_exc(-3)}"


def _beside_the_twin(asked, data, who, tally):
    evidence = support.read(asked, data)
    if (theirs := twins.value(asked, evidence)) is not None:
        tally[f"{asked.kind} evidence checked by a twin too"] += 1
        if (ours := judge.check(asked, evidence).value) != theirs:
            yield "the checkers differ", f"{who}: {ours}, but the twin has {theirs}"


def shrink(find):
    """Drop keys and simplify bracketed parts for as long as the same problem shows."""
    while True:
        for tables, question in _smaller(find.tables, find.question):
            try:
                again = compare(tables, question, find.thresholds)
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
