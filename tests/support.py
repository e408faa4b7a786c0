"""Helpers that run the engines and the kernel in the test's own process."""

import json
from pathlib import Path

from verifier.kernel import certificate, formats, judge
from verifier.kernel.evidence import Rejected
from verifier.language.instance import Instance
from verifier.language.puzzle import read_puzzle
from verifier.language.questions import oracle_of
from verifier.solving import Solver

ROOT = Path(__file__).parent.parent


def instance(puzzle, /, **params):
    """From the text of a puzzle, the name of a bundled one, or the name of one in tests/puzzles."""
    if "\n" not in puzzle:
        paths = (ROOT / folder / f"{puzzle}.toml" for folder in ("encodings", "tests/puzzles"))
        puzzle = next(path for path in paths if path.exists()).read_text(encoding="utf-8")
    return Instance(read_puzzle(puzzle)).at(params)


class _Asked(Exception):
    pass


def question(puzzle, expression, /, **params):
    """The first question that the expression asks."""

    def stop(asked):
        raise _Asked(asked)

    found = instance(puzzle, **params)
    try:
        found.value(found.puzzle.expression(expression), found.scope(oracle=oracle_of(stop)))
    except _Asked as asked:
        return asked.args[0]
    raise AssertionError(f"{expression} asks nothing")


def settle(puzzle, expression, /, engine="auto", **params):
    """The finding, evidence and engines for one question. The evidence has been through JSON."""
    asked = question(puzzle, expression, **params)
    settled = Solver(engine).settle(asked)
    settled.evidence = read(asked, written(settled.evidence))
    return settled


def written(proof):
    """As a certificate holds it."""
    return json.loads(json.dumps(formats.write(proof)))


def read(asked, data):
    try:
        return formats.read(certificate.VERSION, asked, data)
    except judge.MALFORMED as problem:
        raise Rejected(repr(problem)) from problem


def _judge(engine):
    known = {}

    def find(asked):
        if asked.identity not in known:
            known[asked.identity] = Solver(engine).settle(asked).finding
        return known[asked.identity]

    return judge.Judge(find)


def ask(puzzle, expression, /, engine="auto", **params):
    found = instance(puzzle, **params)
    return _judge(engine).value(found, found.puzzle.expression(expression))
