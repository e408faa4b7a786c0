"""Breaks the engines and the compiler on purpose. No verdict at the level "rules" may go wrong.

A trial notes which functions an honest run uses, and puts one fault into one of them: a loop skips
its first item (a clause, a cell, an adversary's choice), a statement is dropped, a test always
passes (which merges unlike states), or a number or an operator is changed. The kernel runs with
the same fault in place. Each faulty run has a process of its own.
"""

import ast
import gc
import json
import os
import random
import resource
import select
import signal
import sys
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType

from tests.soundness import harness, naive, puzzles
from tests.soundness.harness import Find
from tests.support import ROOT
from verifier.kernel.evidence import Rejected
from verifier.kernel.proofs import RULES
from verifier.language.errors import PuzzleError

_UNTRUSTED = tuple(str(ROOT / "verifier" / part) for part in ("engines", "compile"))
_CPU_SECONDS, _SECONDS = 2, 20  # for a faulty run; a thread that is stuck uses only the second
_SWAPS = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is,
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr, ast.And: ast.Or, ast.Or: ast.And,
}  # fmt: skip


def _break(rng, node):
    """Put a fault into the node, and say which; None if none fits."""
    match node:
        case ast.For() | ast.comprehension():
            node.iter = ast.parse(f"[*({ast.unparse(node.iter)})][1:]", mode="eval").body
            return "a loop skips an item"
        case ast.Expr(value=ast.Call()) | ast.AugAssign():
            node.__class__ = ast.Pass
            return "a statement is dropped"
        case ast.If() | ast.IfExp():
            node.test = ast.Constant(rng.random() < 0.5)
            return "a test is ignored"
        case ast.Constant(value=int()):
            node.value = not node.value if type(node.value) is bool else node.value + 1
            return "a constant is changed"
        case ast.Compare() if type(node.ops[0]) in _SWAPS:
            node.ops[0] = _SWAPS[type(node.ops[0])]()
            return "an operator is changed"
        case ast.BinOp() | ast.BoolOp() if type(node.op) in _SWAPS:
            node.op = _SWAPS[type(node.op)]()
            return "an operator is changed"
    return None


def _inject(rng, code):
    """Returns the fault and its line, or None if the function has no place for one."""
    module = ast.parse(Path(code.co_filename).read_text(encoding="utf-8"))
    definitions = (n for n in ast.walk(module) if getattr(n, "name", "") == code.co_name)
    definition = min(
        (n for n in definitions if isinstance(n, ast.FunctionDef)),
        key=lambda n: abs(n.lineno - code.co_firstlineno),
    )
    nodes = [node for statement in definition.body for node in ast.walk(statement)]
    for node in rng.sample(nodes, len(nodes)):
        line = getattr(node, "lineno", definition.lineno)
        if fault := _break(rng, node):
            codes = [compile(ast.fix_missing_locations(module), code.co_filename, "exec")]
            for outer in codes:
                codes += [inner for inner in outer.co_consts if isinstance(inner, CodeType)]
            for function in gc.get_referrers(code):
                if isinstance(function, FunctionType):
                    function.__code__ = next(c for c in codes if c.co_qualname == code.co_qualname)
            return fault, line
    return None


def _outcome(tables, question, aim, number, truth):
    try:
        asked = harness.pose(tables, question)
        engine = harness.offered(asked, aim.engine)[number]
        for evidence in harness.solve(engine, asked, aim.to_beat):
            if wrong := harness.contradiction(asked, evidence, truth):
                return f'a wrong answer at "{wrong.trust}"'
    except Rejected:
        return "rejected by the kernel"
    except Exception:
        return "no answer"
    return "the right answer"


def _in_a_child(work):
    """What the work returns, or None if it dies, loops for ever or waits for ever."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
            resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))
            os.write(writing, json.dumps(work()).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        has_ended, _, _ = select.select([pipe], [], [], _SECONDS)
        message = os.read(reading, select.PIPE_BUF) if has_ended else b""
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return json.loads(message or "null")


def _functions_used(work):
    used = set()
    sys.setprofile(lambda frame, event, _: used.add(frame.f_code))
    try:
        result = work()
    finally:
        sys.setprofile(None)
    named = (c for c in used if c.co_filename.startswith(_UNTRUSTED) and "<" not in c.co_qualname)
    return result, sorted(named, key=lambda code: (code.co_filename, code.co_firstlineno))


def trial(name, seed, tally):
    rng, aim = random.Random(seed), puzzles.AIMS[name]
    tables, questions = puzzles.puzzle(name, seed)
    question, thresholds = rng.choice(questions), harness.draw_thresholds(rng, aim)
    with suppress(naive.Unspecified, PuzzleError), harness.patched(thresholds):
        truth = naive.Truth(tables, *question)
        engines = harness.offered(harness.pose(tables, question), aim.engine)
        number = rng.randrange(len(engines) or 1)

        def run():
            return _outcome(tables, question, aim, number, truth)

        with harness.deadline():
            run()  # so that the next run imports nothing
            honest, used = _functions_used(run)
        for code in rng.sample(used, min(4, len(used))) if honest == "the right answer" else ():
            report = _in_a_child(lambda code=code: (_inject(rng, code), run()))
            (fault, line), outcome = (
                (report[0] or ("", 0), report[1]) if report else (("?", 0), "no answer")
            )
            if not fault:
                continue
            where = Path(code.co_filename).relative_to(ROOT / "verifier")
            tally["faults"] += 1
            tally[f"faults in {where.parts[0]}/: {outcome}"] += 1
            if "wrong" in outcome:
                tally[f"{outcome} when {fault}"] += 1
                tally[f"{outcome} from {where}"] += 1
                if RULES in outcome or where.parts[0] == "engines":
                    detail = f"engine {number}; {where}:{line}, {code.co_qualname}: {fault}"
                    yield Find(outcome, tables, question, detail, thresholds)
