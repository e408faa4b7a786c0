"""The command itself keeps to the limits that it sets for its workers."""

import json
import signal
import time

import pytest

from tests.shell import DIE, TRUE, after, started, verifier, write
from tests.support import ROOT, question
from verifier.compile.game.scores import ANY_WIN
from verifier.engines.engine import Effort
from verifier.engines.game.searched import Searched
from verifier.kernel.game.forms import build

LIMITS = ["--time-limit", 0.5, "--memory-limit", "100M"]
# The system ends a process that goes far past them.
WATCHED = after(
    "import resource; resource.setrlimit(resource.RLIMIT_CPU, (4, 4));"
    "resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))"
)
IMPATIENT = "from verifier.run import confinement; confinement.by_the_clock = lambda limit: limit"
LONG = "[2 ** 999000 + i for i in range(20)]"
SLOW = "sum(3 ** 500000 % (i + j + 2) for i in range(9999) for j in range(9999))"
CONNECT_FOUR = ROOT / "benchmarks/puzzles/connect-four-5x5.toml"
SIDES = ["ask", "die.toml", "1", "-p"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["ask", "die.toml", LONG], 3, "the time limit"),
        ([*SIDES, f"sides={SLOW}"], 2, "the time limit"),
        ([*SIDES, "sides=len([[j] * 3000000 for j in range(60)])"], 2, "the memory limit"),
        ([*SIDES, "sides=" + ",".join(f"{n}00000..{n}99999" for n in range(999))], 2, "at most"),
        (["prove", "die.toml", "-p", "sides=1..100000"], 2, "try fewer at once"),
        (["prove", "die.toml", "--claim", 1, "-j", 10**7], 0, "1 proved"),
        (["check", "big.json"], 3, "the memory limit"),
    ],
    ids=["value", "slow -p", "greedy -p", "ranges", "claims", "jobs", "certificate"],
)
def test_what_is_too_large_is_stopped(tmp_path, arguments, status, message):
    write(tmp_path / "die.toml", *["sides > 0"] * 11)
    with open(tmp_path / "big.json", "wb") as sparse:
        sparse.truncate(400_000_000)
    done = verifier(*arguments, *LIMITS, cwd=tmp_path, command=WATCHED)
    assert done.returncode == status
    assert message in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("limit", "message"),
    [(["--time-limit", 0.8], "the time limit"), (["--memory-limit", "150M"], "the memory limit")],
)
def test_limits_hold_in_machine_code(limit, message):
    done = verifier("prove", CONNECT_FOUR, "-p", "columns=7", "-p", "rows=6", *limit)
    assert done.returncode == 3 and message in done.stdout + done.stderr


def test_an_interrupt_is_heard_in_machine_code():
    asked = question(CONNECT_FOUR.read_text(encoding="utf-8"), "winner()", columns=7, rows=6)
    scores = Searched((game := build(asked, "packed")).arena, Effort())
    scores._machine.compile()
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            scores.settle(game.root, ANY_WIN)
    finally:
        signal.signal(signal.SIGVTALRM, before)
    assert scores._machine.is_native


def test_long_values_are_told_briefly(tmp_path):
    claim = {"that": "expected_cost() / k == 1 / 3 ** 600000", "for.k": "[2 ** 999000]"}
    file = write(tmp_path / "die.toml", claim, rules=DIE.replace("sides = 6", "sides = 6\nk = 1"))
    done = verifier("prove", file, command=WATCHED)
    assert done.returncode == 1
    assert "a number of 999,001 bits" in done.stdout


def test_results_that_fill_the_memory_end_the_run_with_an_error(tmp_path):
    ask = ["ask", write(tmp_path / "die.toml"), "'a' * 2000000", "-p", "sides=1..200", "--json"]
    done = verifier(*ask, "--memory-limit", "100M")
    assert done.returncode == 2
    assert "ask for fewer at once" in json.loads(done.stdout)["errors"][0]["message"]


def test_time_without_the_processor_is_not_counted(tmp_path):
    stalled = "import time, verifier.run.session as s\n"
    stalled += "s.signs_of_vacuity = lambda _: time.sleep(0.7) or ()"
    prove = "prove", write(tmp_path / "die.toml", "1 == 1"), "--time-limit", 0.5
    assert verifier(*prove, command=after(stalled)).returncode == 0
    done = verifier(*prove, command=after(f"{stalled}\n{IMPATIENT}"))
    assert done.returncode == 3
    assert "the machine is too busy" in done.stdout


@pytest.mark.parametrize(
    "failure", ["raise SystemError('f returned NULL without setting an exception')", "fill()"]
)
def test_any_failure_for_want_of_memory_is_unknown(tmp_path, failure):
    starved = f"""
import verifier.run.session as session
def fill(held=[]):
    try:
        while True:
            held.append(bytes(2**20))
    except MemoryError:
        pass
    raise ImportError("initialization failed")
def signs_of_vacuity(instance):
    {failure}
session.signs_of_vacuity = signs_of_vacuity"""
    done = verifier(
        "prove", write(tmp_path / "die.toml", TRUE), *LIMITS[2:], command=after(starved)
    )
    assert done.returncode == 3
    assert "the memory limit of 100 MB was reached" in done.stdout


def test_the_clock_stands_still_behind_a_pager(tmp_path):
    """The first verdict fills the pipe to the pager, and the second that to the command."""
    long = "x" * 100_000
    claims = {"that": "1 == 1", "text": long}, f"at(expected_cost(), k='{long}') == 6"
    file = write(tmp_path / "die.toml", *claims, rules=DIE.replace("= 6", "= 6\nk = ''"))
    with started("prove", file, "--time-limit", 2, command=after(IMPATIENT)) as process:
        process.stdout.read(1)
        time.sleep(2.5)
        assert process.stdout.read().endswith("2 claims: 2 proved\n")


def test_a_saved_certificate_that_meets_a_limit_costs_only_time(tmp_path):
    prove = ["prove", write(tmp_path / "die.toml", TRUE), "--certificates", tmp_path]
    verifier(*prove)
    saved = tmp_path / "die-1.json"
    whole = saved.read_bytes()
    with saved.open("ab") as sparse:
        sparse.truncate(400_000_000)
    assert verifier(*prove, "--memory-limit", "150M").returncode == 0
    assert saved.read_bytes() == whole


def test_a_file_that_is_slow_to_read_costs_only_itself(tmp_path):
    """Reading is made endless, since how long a real file takes depends on the machine."""
    endless = after(
        "from verifier import sources; read = sources.read_named\n"
        "sources.read_named = lambda name: any(0 for _ in iter(int, 1)) if name == 'slow' "
        "else read(name)"
    )
    die = write(tmp_path / "die.toml", "sides == 6")
    done = verifier("prove", "slow", die, "--time-limit", 1, command=endless)
    assert "slow: this takes over 1 s to read" in done.stderr
    assert "1 proved, 1 error" in done.stdout
