"""Puts a generated question to the product, and compares what comes back with the truth."""

import re
import signal
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from tests import support
from tests.soundness.naive import Within
from tests.soundness.settings import ALWAYS, TRIED, changed
from verifier import solving
from verifier.engines.engine import SECOND, Effort
from verifier.kernel import judge
from verifier.language.instance import Instance
from verifier.language.puzzle import read_puzzle
from verifier.language.questions import oracle_of
from verifier.language.values import Between, Move, show
from verifier.sources import as_toml


class Find(NamedTuple):
    """Something that must never happen, with all that it takes to see it again."""

    problem: str
    tables: dict
    question: tuple
    detail: str = ""
    thresholds: tuple = ()
    aim: str | None = None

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
        if isinstance(value, list):  # of rules
            return value[0] if len(value) == 1 else f"[{', '.join(value)}]"
        return value if isinstance(value, str) else show(value)

    name, arguments = question
    if "strategy" in arguments:
        return f"{name}({arguments['strategy']})"
    return f"{name}({', '.join(f'{role}={argument(value)}' for role, value in arguments.items())})"


class _Asked(Exception):
    pass


def _stop_at(asked):
    raise _Asked(asked)


_read = lru_cache(maxsize=2)(read_puzzle)


def poser(tables, question, change=str):
    """A function that gives the question, each time on an instance that nothing has touched."""
    puzzle = _read(text(tables))
    node = puzzle.expression(change(written(question)))

    def afresh():
        instance = Instance(puzzle)
        try:
            instance.value(node, instance.scope(oracle=oracle_of(_stop_at)))
        except _Asked as asked:
            return asked.args[0]

    return afresh


def pose(tables, question, change=str):
    return poser(tables, question, change)()


def offered(asked, only=""):
    """`only` is the name, the method or the function of the engines that are wanted."""
    return [
        engine
        for engine in solving.offered_for(asked)
        if not only or only in (engine.name, engine.method, getattr(engine.solve, "__name__", ""))
    ]


def solve(engine, asked, to_beat=None):
    """All the evidence that the engine gives, bounds first, as it would be read from a file."""
    given = []

    class Eager(Effort):
        def progress_is_due(self):
            return len(given) < 3

    def keep(evidence):
        given.append(support.written(evidence))

    keep(engine.solve(asked, Eager(SECOND // 10, keep, to_beat=to_beat)).evidence)
    return given


def plain(value):
    """As the naive solver writes it."""
    if isinstance(value, Move):
        return value.name.rpartition("_")[2], value.picks
    return type(value)(map(plain, value)) if type(value) in (tuple, frozenset) else value


def is_true(value, truth):
    """Where either side has only bounds, they must overlap."""

    def fits(answer):
        if not (isinstance(value, Between) or isinstance(answer, Within)):
            return plain(value) == answer
        low, high = value if isinstance(value, Between) else (value, value)
        least, most = answer if isinstance(answer, Within) else (answer, answer)
        return low <= most and least <= high

    return bool(truth.answers) and all(map(fits, truth.answers))


def contradiction(asked, evidence, truth):
    """The kernel's finding, if it is false."""
    finding = judge.check(asked, support.read(asked, evidence))
    return None if is_true(finding.value, truth) else finding


def draw_thresholds(rng, aim):
    """Tiny puzzles take the simplest routes, unless thresholds are moved to meet them."""
    chosen = [t for t in TRIED.items() if rng.random() < 0.35]
    drawn = {name: rng.choice(values) for name, values in chosen} if rng.random() < 0.7 else {}
    return tuple((drawn | aim.forced).items())


def patched(thresholds):
    return changed([*ALWAYS.items(), *thresholds])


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
