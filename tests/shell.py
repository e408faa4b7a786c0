"""Runs the real `verifier` command, as a user does."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

COMMAND = [sys.executable, "-m", "verifier"]
PATIENCE = 120  # seconds; it only stops a test from hanging

# Waiting for a six: a geometric wait, whose mean is the number of sides.
DIE = """\
title = "Waiting for the top face"
kind = "process"
[params]
sides = 6
[state]
done = "bool"
[start]
done = "False"
[rules]
stop = "done"
[moves.roll]
random.face = "range(1, sides + 1)"
next.done = "face == sides"
"""
TRUE, FALSE = "expected_cost() == sides", "expected_cost() == 5"
ENDLESS = "any(a * a == 2 * b * b for a in range(1, 10 ** 6) for b in range(1, 10 ** 6))"


def with_claims(*claims, rules=DIE):
    """Each claim is its condition, or a dict of its keys."""
    tables = (claim if isinstance(claim, dict) else {"that": claim} for claim in claims)
    return rules + "".join(
        "[[claims]]\n" + "".join(f"{k} = {toml(v)}\n" for k, v in table.items()) for table in tables
    )


def toml(text):
    return json.dumps(text, ensure_ascii=False)


def write(path, *claims, rules=DIE):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(with_claims(*claims, rules=rules), encoding="utf-8")
    return path


def verifier(*arguments, env=None, command=COMMAND, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run(
        [*command, *map(str, arguments)],
        env=os.environ | (env or {}),
        encoding="utf-8",
        errors="surrogateescape",
        timeout=PATIENCE,
        **options,
    )
    assert "Traceback" not in (done.stderr or "")
    return done


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def heed_ctrl_c():
    """A test that runs in the background inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def after(setup):
    """A command that runs some Python first, such as setting a limit."""
    return [
        sys.executable,
        "-c",
        f"{setup}\nfrom verifier.cli import main\nraise SystemExit(main())",
    ]


@contextmanager
def started(*arguments, env=None, command=COMMAND, **options):
    """The command in a process group of its own, as a shell would start it."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    command, env = [*command, *map(str, arguments)], os.environ | (env or {})
    with psutil.Popen(command, env=env, text=True, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, 9)
