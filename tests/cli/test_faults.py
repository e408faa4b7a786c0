"""Real signals, real dead workers and real failed writes."""

import os
import signal
import subprocess

import psutil
import pytest

from tests.shell import (
    ENDLESS,
    PATIENCE,
    TRUE,
    after,
    heed_ctrl_c,
    started,
    verifier,
    wait_until,
    write,
)

# Schur's problem in five colours, which no solver will finish.
SCHUR = """\
kind = "counting"
[state]
c = "array(162, range(5))"
[define]
apart = "not any(c[a] == c[b] == c[a + b] for a in range(1, 81) for b in range(a, 162 - a))"
"""


def busy_worker(process, library=""):
    """The worker, once the first verdict is out and it has begun on the second claim."""
    next(line for line in process.stdout if line.startswith("PROVED"))
    (worker,) = process.children()
    wait_until(lambda: any(library in mapped.path for mapped in worker.memory_maps()))
    return worker


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, 143),
        (os.kill, signal.SIGKILL, -9),
    ],
    ids=["Ctrl-C", "SIGTERM", "SIGKILL"],
)
def test_a_signal_inside_a_solver_leaves_no_process_or_file(tmp_path, send, number, status):
    file = write(tmp_path / "schur.toml", "1 == 1", "possible(apart)", rules=SCHUR)
    (scratch := tmp_path / "scratch").mkdir()
    with started(
        *("prove", file, "--engine", "sat", "--time-limit", "inf"),
        env={"TMPDIR": str(scratch)},
        preexec_fn=heed_ctrl_c,
    ) as process:
        worker = busy_worker(process, "pysolvers")
        send(process.pid, number)
        _, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == status
        assert "Traceback" not in errors
        wait_until(lambda: is_gone(worker))
    assert not list(scratch.iterdir())


def test_a_solver_that_dies_costs_one_claim(tmp_path):
    file = write(tmp_path / "die.toml", TRUE, ENDLESS, TRUE)
    with started("prove", file, "--time-limit", "inf") as process:
        busy_worker(process).kill()
        out = process.stdout.read()
        assert process.wait() == 3
    assert "the solver died (signal 9)" in out
    assert "3 claims: 2 proved, 1 unknown" in out


def test_the_time_limit_stops_a_solver(tmp_path):
    file = write(tmp_path / "schur.toml", "possible(apart)", rules=SCHUR)
    done = verifier("prove", file, "--engine", "sat", "--time-limit", 1)
    assert done.returncode == 3
    assert "the time limit of 1 s was reached" in done.stdout


def test_the_memory_limit_costs_one_claim(tmp_path):
    greedy = "len([2 ** 900000 + i for i in range(20000)]) > 0"  # 2.4 GB
    done = verifier("prove", write(tmp_path / "die.toml", greedy, TRUE), "--memory-limit", "100M")
    assert done.returncode == 3
    assert "the memory limit of 100 MB was reached" in done.stdout
    assert "2 claims: 1 proved, 1 unknown" in done.stdout


def test_an_engine_that_lies_is_our_own_fault(tmp_path):
    lie = (
        "import verifier.engines.play as play\n"
        "from verifier.engines.engine import Engine, Solution\n"
        "empty = Solution(play.Valuations(()), {})\n"
        "play.engines = lambda question: [Engine('search', lambda *_: empty)]"
    )
    done = verifier("prove", write(tmp_path / "die.toml", TRUE, "1 == 2"), command=after(lie))
    assert done.returncode == 4
    assert "our own fault" in done.stdout
    assert "PROVED" not in done.stdout


def test_a_failed_explanation_does_not_cost_the_verdict(tmp_path):
    broken = "import verifier.report.explain.play as play; play.explain = None"
    done = verifier("prove", write(tmp_path / "die.toml", TRUE), command=after(broken))
    assert done.returncode == 0
    assert "could not be explained" in done.stderr


def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    theirs, ours = os.pipe()
    os.close(theirs)
    file = write(tmp_path / "die.toml", TRUE, ENDLESS)
    done = verifier("prove", file, "--time-limit", "inf", stdout=ours)
    os.close(ours)
    assert (done.returncode, done.stderr) == (141, "")


def test_closed_streams_leave_the_exit_status(tmp_path):
    file = write(tmp_path / "die.toml", TRUE, "1 == 2")
    assert verifier("prove", file, preexec_fn=lambda: os.closerange(0, 3)).returncode == 1


@pytest.mark.parametrize("errors_too", [False, True])
def test_output_to_a_full_disk_is_no_success(tmp_path, errors_too):
    file = write(tmp_path / "die.toml", TRUE)
    with open("/dev/full", "w") as full:
        done = verifier("prove", file, stdout=full, stderr=full if errors_too else subprocess.PIPE)
    assert done.returncode == 2
    assert errors_too or "No space left" in done.stderr


@pytest.mark.parametrize("killed", [False, True], ids=["refused", "killed"])
@pytest.mark.parametrize(
    "flags", ["report --out out", "prove --certificates out --junit out/j.xml"]
)
def test_a_write_that_stops_halfway_leaves_the_old_file(tmp_path, flags, killed):
    def contents():
        return {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    file = write(tmp_path / "die.toml", TRUE)
    verifier(*flags.split(), file, cwd=tmp_path)
    before = contents()
    write(file, "expected_cost() == 7")
    # The system lets each file grow to 100 bytes, and then fails the write or kills the writer.
    no_room = "import resource, signal; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    no_room += "; signal.signal(signal.SIGXFSZ, signal.SIG_DFL)" * killed
    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    done = verifier(*flags.split(), file, cwd=tmp_path, command=after(no_room), env=env)
    assert done.returncode == (-signal.SIGXFSZ if killed else 2)
    assert killed or "cannot write this" in done.stderr
    assert {k: v for k, v in contents().items() if not (killed and k[0] == ".")} == before


def test_a_report_never_replaces_someone_elses_file(tmp_path):
    write(tmp_path / "notes.toml", TRUE)
    (tmp_path / "notes.md").write_text("My own notes")
    done = verifier("report", "notes.toml", "--out", ".", cwd=tmp_path)
    assert done.returncode == 2
    assert (tmp_path / "notes.md").read_text() == "My own notes"
    assert (tmp_path / "notes.html").exists()


def test_windows_gets_a_plain_message():
    windows = after("import argparse, sys; sys.platform = 'win32'; sys.modules['resource'] = None")
    done = verifier("list", command=windows)
    assert done.returncode == 2
    assert "install it under WSL" in done.stderr
