import inspect
import os
import re
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import numpy
import psutil
import pytest

import verifier
from tests.shell import (
    DIE,
    ENDLESS,
    FALSE,
    PATIENCE,
    TRUE,
    heed_ctrl_c,
    started,
    wait_until,
    with_claims,
    write,
)
from tests.support import ROOT
from verifier.api import Settings
from verifier.run import kept

AWKWARD = 'a "title" with \\, a \x7f, a \u2028 and\ntwo lines'
DIE_AS_DICT = {
    "title": AWKWARD,
    "kind": "process",
    "params": {"sides": 6},
    "state": {"done": "bool"},
    "start": {"done": False},
    "rules": {"stop": "done"},
    "moves": {"roll": {"random": {"face": "range(sides)"}, "next": {"done": "face == 0"}}},
    "claims": [{"that": TRUE, "for": {"sides": range(1, 4)}}],
}


def test_the_manual_lists_exactly_the_public_names():
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    listed = re.findall(r"(?m)^\| `(\w+)", manual.split("## The public names")[1].split("\n## ")[0])
    assert sorted(listed) == sorted(verifier.__all__)
    assert all(getattr(verifier, name).__doc__ for name in listed)


def test_the_manual_lists_every_keyword_and_no_attribute_that_is_missing():
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    names, rest = manual.split("## The public names")[1].split("## Values")
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", names + rest))))
    for function in (verifier.load, verifier.ask, verifier.sweep, verifier.prove, verifier.check):
        assert {*inspect.signature(function).parameters, *Settings.__annotations__} <= words
    answer, (verdict,) = verifier.ask(DIE, "1"), verifier.prove(with_claims(TRUE))
    for thing in (answer, verdict, verifier.load(DIE), verifier.Move("roll")):
        (row,) = re.findall(rf"(?m)^\| `{type(thing).__name__}` \|(.*)", names)
        row += names.split("also have")[1].split("Neither")[0] * (
            thing is answer or thing is verdict
        )
        assert set(re.findall(r"`(\w+)`", row)) - {"check", "for"} <= set(dir(thing))


def test_a_puzzle_loads_from_a_path_a_name_a_text_or_a_dict(tmp_path):
    path = write(tmp_path / "die.toml", TRUE)
    for source in (path, str(path), with_claims(TRUE), DIE_AS_DICT, verifier.load(path)):
        assert [verdict.verdict for verdict in verifier.prove(source)] == ["proved"]
    assert verifier.load("coprime").params == {"n": 30}
    assert verifier.load(DIE_AS_DICT).title == AWKWARD


def test_values_are_plain_and_exact():
    value = verifier.ask(
        DIE, "[expected_cost(), 1 / sides, {roll()}, range(2)]", {"sides": 4}
    ).value
    assert value == (4, Fraction(1, 4), {verifier.Move("roll")}, (0, 1))
    assert list(map(type, value)) == [int, Fraction, frozenset, tuple]


def test_a_refutation_names_its_counterexample():
    (verdict,) = verifier.prove(with_claims({"that": "expected_cost() < 4", "for.sides": "[3, 7]"}))
    assert (verdict.verdict, verdict.ok, verdict.counterexample) == ("refuted", False, {"sides": 7})
    assert (verdict.facts[-1].value, verdict.engines, verdict.trust) == (7, ["search"], "rules")


def test_unknown_cannot_be_taken_for_false():
    answer = verifier.ask(DIE, ENDLESS, time_limit=0.3)
    assert not answer.known
    with pytest.raises(verifier.Unknown, match="time limit"):
        _ = answer.value
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(answer)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: verifier.ask(DIE, "1 / (sides - 6)"), verifier.PuzzleError, "zero"),
        (lambda: verifier.ask(DIE, "1", {"sides": 0.5}), verifier.PuzzleError, "not 0.5"),
        (lambda: verifier.ask(DIE, "1", engine="z3"), verifier.PuzzleError, "the engines are"),
        (lambda: verifier.ask(DIE, "1", require="all"), verifier.PuzzleError, "the levels are"),
        (lambda: verifier.ask(DIE, "1", memory_limit="lots"), verifier.PuzzleError, "such as"),
        (lambda: verifier.sweep(DIE, "1", {"sides": range(10**12)}), verifier.PuzzleError, "most"),
        (lambda: verifier.ask(DIE, "1", sides=4), TypeError, "parameters go in a dict"),
        (lambda: verifier.sweep(DIE, "1", {"sides": 4}), TypeError, "a list of values"),
        (lambda: verifier.prove(DIE), verifier.PuzzleError, "nothing to prove"),
        (lambda: verifier.prove([]), verifier.PuzzleError, "nothing to prove"),
        (lambda: verifier.load("missing.toml"), verifier.PuzzleError, "no such file"),
    ],
)
def test_mistakes_raise(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_certificates_are_saved_and_checked(tmp_path):
    (verdict,) = verifier.prove(with_claims(FALSE), certificates=tmp_path)
    assert verifier.check(verdict.certificate, against=DIE).verdict == "refuted"
    with pytest.raises(verifier.Rejected, match="rules"):
        verifier.check(verdict.certificate, against="gamblers-ruin")
    answer = verifier.ask(DIE, "1 / expected_cost()", certificates=tmp_path)
    assert verifier.check(answer.certificate).value == Fraction(1, 6)


def test_limits_may_be_sizes_or_none():
    greedy = "len([2 ** 900000 + i for i in range(20000)])"
    answer = verifier.ask(DIE, greedy, memory_limit="100M", time_limit=None)
    assert answer.reason == "the memory limit of 100 MB was reached"
    assert verifier.ask(DIE, "sides", memory_limit=None).value == 6


def test_two_dicts_keep_their_own_certificates(tmp_path):
    other = DIE_AS_DICT | {"claims": [{"that": FALSE}]}
    paths = [
        verifier.prove(puzzle, certificates=tmp_path)[0].certificate
        for puzzle in (DIE_AS_DICT, other, DIE_AS_DICT)
    ]
    assert paths[0] == paths[2] == str(tmp_path / "puzzle-1.json")
    first, second = map(verifier.check, paths[:2])
    assert (first.params, first.cases) == ({"sides": 6}, tuple({"sides": n} for n in (1, 2, 3)))
    assert (first.verdict, second.verdict) == ("proved", "refuted")


@pytest.mark.parametrize(("pool", "processes"), [("Thread", 2), ("Process", 4)])
def test_ctrl_c_stops_the_workers_of_an_executor(pool, processes):
    program = f"""
import verifier
from concurrent.futures import {pool}PoolExecutor
with {pool}PoolExecutor(2) as pool:
    sides = {{"sides": [2, 3, 4]}}
    verifier.sweep({DIE!r}, {ENDLESS!r}, sides, executor=pool, time_limit=None)
"""
    with started("-c", program, command=[sys.executable], preexec_fn=heed_ctrl_c) as process:
        wait_until(lambda: len(process.children(recursive=True)) == processes)
        workers = process.children(recursive=True)
        time.sleep(0.2)  # for the last of them to be put to work
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
        assert not any(worker.is_running() for worker in workers)


def test_a_worker_ignores_python_files_in_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "fractions.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    assert verifier.ask(DIE, "expected_cost()").value == 6


def kept_worker():
    """The process that the next call will be given."""
    return psutil.Process(kept._idle[-1][1]._workers[0]._pid)


def test_a_worker_is_kept_between_calls_but_its_answers_are_not(tmp_path):
    def prove():
        (verdict,) = verifier.prove(with_claims(TRUE), certificates=tmp_path)
        return verdict.ok, verdict.facts[0].reused, kept_worker()

    *first, worker = prove()
    assert first == [True, False]
    assert prove() == (True, True, worker)
    worker.kill()
    wait_until(lambda: worker.status() == psutil.STATUS_ZOMBIE)
    assert prove()[:2] == (True, True)


def test_a_kept_worker_does_not_answer_from_another_folder(tmp_path, monkeypatch):
    for claim, verdict in ((TRUE, "proved"), (FALSE, "refuted")):
        (tmp_path / verdict).mkdir()
        monkeypatch.chdir(tmp_path / verdict)
        verifier.prove(with_claims(claim), certificates=".")
        assert verifier.check("puzzle-1.json").verdict == verdict


def test_a_kept_worker_outlasts_a_fork_and_ctrl_c_but_not_its_caller():
    program = f"""
import os, psutil, signal, verifier
def ask(expression):
    return verifier.ask({DIE!r}, expression).value
ask("1")
workers = psutil.Process().children()
if os.fork() == 0:
    assert ask("2") == 2 and psutil.Process().children()
    raise SystemExit
assert os.wait()[1] == 0
assert ask("3") == 3 and psutil.Process().children() == workers
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.1)
try:
    ask({ENDLESS!r})
except KeyboardInterrupt:
    assert not psutil.Process().children() and ask("4") == 4
print(psutil.Process().children()[0].pid)
"""
    with started("-Werror", "-c", program, command=[sys.executable]) as process:
        printed, errors = process.communicate(timeout=PATIENCE)
        assert not errors
        assert not psutil.pid_exists(int(printed))


def spread_over(executor, folder):
    answers = verifier.sweep(
        DIE, "expected_cost()", {"sides": numpy.arange(2, 5)}, executor=executor
    )
    assert [(a.params["sides"], a.value) for a in answers] == [(2, 2), (3, 3), (4, 4)]
    write(folder / "a.toml", TRUE)
    write(folder / "b.toml", FALSE)
    verdicts = verifier.prove(folder, executor=executor, certificates=folder / "proofs")
    assert [(v.puzzle, v.verdict) for v in verdicts] == [("a", "proved"), ("b", "refuted")]
    assert len(list((folder / "proofs").iterdir())) == 2
    with pytest.raises(verifier.PuzzleError, match="zero"):
        verifier.prove(with_claims("1 / 0 == 1"), executor=executor)


def test_threads(tmp_path):
    with ThreadPoolExecutor(3) as executor:
        spread_over(executor, tmp_path)


def test_processes(tmp_path):
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        spread_over(executor, tmp_path)


def test_a_dask_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / ".dask"}
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        executor = client.get_executor(pure=False)
        spread_over(executor, tmp_path)
        (host,) = (psutil.Process(pid) for pid in client.run(os.getpid).values())
        failing = with_claims("sum(1 for _ in range(10**6)) / 0 == 1", ENDLESS)
        with pytest.raises(verifier.PuzzleError, match="zero"):
            verifier.prove(failing, executor=executor, time_limit=None)
        wait_until(
            lambda: (
                not any(client.run(lambda dask_worker: dask_worker.state.executing_count).values())
            )
        )
        wait_until(lambda: psutil.STATUS_RUNNING not in [c.status() for c in host.children()])
