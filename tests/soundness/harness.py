"""Puts a generated question to the product, and compares what comes back with the truth."""

import re
import signal
from contextlib import ExitStack, contextmanager
from typing import NamedTuple
from unittest import mock

from tests import support
from tests.soundness.settings import ALWAYS, THRESHOLDS
from verifier import solving
from verifier.engines.engine import SECOND, Effort
from verifier.kernel import judge
from verifier.language.values import Between, Move, show
from verifier.sources import as_toml


class Find(NamedTuple):
    """Something that must never happen, with all that it takes to see it again."""

    problem: str
    tables: dict
    question: tuple
    detail: str = ""
    thresholds: tuple = ()

    @property
    def symptom(self):
        """Tends to be the same for finds with one cause."""
        frames = re.findall(r", in (\S+)", self.detail)
        return f"in {frames[-1]}" if frames else f"{self.question[0]}, {self.detail[:8]}"

    def __str__(self):
        head = f"{self.problem}: {written(self.question)}\n{self.detail} {self.thresholds or ''}"
        return f"{head}\n{text(self.tables)}"


def text(tables):
    def lines(path, data):
        if not isinstance(data, dict):
            return [f"{'.'.join(path)} = {as_toml({'': data}).partition(' = ')[2]}"]
        quoted = {key: key if key.isascii() else f'"{key}"' for key in data}
        inner = [line for key, value in data.items() for line in lines([*path, quoted[key]], value)]
        return inner or [f"{'.'.join(path)} = {{}}\n"] * (len(path) > 1)

    return "".join(lines([], tables))


def written(question):
    def argument(value):
        if isinstance(value, tuple):
            return f"[{', '.join(str(Move(*move)) for move in value)}]"
        return value if isinstance(value, str) else show(value)

    name, arguments = question
    return f"{name}({', '.join(f'{role}={argument(value)}' for role, value in arguments.items())})"


def pose(tables, question, change=str):
    return support.question(text(tables), change(written(question)))


def offered(asked):
    return solving.offered_for(asked)


def solve(engine, asked):
    """All the evidence that the engine gives, bounds first, as it would be read from a file."""
    given = []

    class Eager(Effort):
        def progress_is_due(self):
            return len(given) < 3

    def keep(evidence):
        given.append(support.written(evidence))

    keep(engine.solve(asked, Eager(SECOND // 10, keep)).evidence)
    return given


def plain(value):
    """As the naive solver writes it."""
    if isinstance(value, Move):
        return value.name.rpartition("_")[2], value.picks
    return type(value)(map(plain, value)) if type(value) in (tuple, frozenset) else value


def contradiction(asked, evidence, truth):
    """The kernel's finding, if it is false."""
    finding = judge.check(asked, support.read(asked, evidence))
    if isinstance(finding.value, Between):
        true = all(finding.value.low <= answer <= finding.value.high for answer in truth.answers)
    else:
        true = truth.answers and all(plain(finding.value) == answer for answer in truth.answers)
    return None if true else finding


def draw_thresholds(rng, kind):
    """Tiny puzzles take the simplest routes, unless thresholds are moved to meet them."""
    if rng.random() < 0.3:
        return ()
    chosen = (t for t in THRESHOLDS[kind].items() if rng.random() < 0.35)
    return tuple((name, rng.choice(values)) for name, values in chosen)


@contextmanager
def patched(thresholds):
    with ExitStack() as stack:
        for name, value in (*ALWAYS.items(), *thresholds):
            stack.enter_context(mock.patch(f"verifier.{name}", value))
        yield


class Hang(BaseException):
    pass


@contextmanager
def deadline(seconds=30):
    """Turns an endless loop into a find. Ordinary cases take milliseconds."""

    def expire(*_):
        raise Hang

    before = signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
