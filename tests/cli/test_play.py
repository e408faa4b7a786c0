import os
import pty
import select
import signal

import psutil
import pytest

from tests.shell import PATIENCE, heed_ctrl_c, started, verifier, wait_until


def test_piped_input_is_echoed_and_a_seed_repeats_its_draws():
    def played(seed):
        done = verifier(
            "play", "pig-one-turn", "--seed", seed, input="\ufeffroll\r\n" + "roll\n" * 3
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    assert "> roll\nChance draws die = " in (first := played(1))
    assert first == played(1) != played(2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("queens", "a counting puzzle has no moves"),
        ("coprime -p n=2..4", "one value for `n`"),
        ("monty-hall --follow swatch", "did you mean `switch`?"),
        ("monty-hall --as 2", "--as is for a game"),
        ("monty-hall --aim E(car)", "name one of `P`"),
    ],
)
def test_what_cannot_be_played(arguments, message):
    done = verifier("play", *arguments.split(), input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize("status", [0, 130])
def test_at_a_terminal_it_ends_cleanly_on_ctrl_d_and_ctrl_c(status):
    ours, theirs = pty.openpty()

    def until(wanted):
        text = b""
        while wanted not in text or not text.endswith(b"> "):
            assert select.select([ours], [], [], PATIENCE)[0]
            text += os.read(ours, 4096)

    streams = {"stdin": theirs, "stdout": theirs, "preexec_fn": heed_ctrl_c}
    with started("play", "coprime", "-p", "n=6", env={"TERM": "dumb"}, **streams) as process:
        until(b"take(6)")
        os.write(ours, b"take(2)\n")
        until(b"Player 2 plays")
        # Python's line editor misses a signal that comes before it has begun to wait.
        wait_until(lambda: process.status() == psutil.STATUS_SLEEPING)
        process.send_signal(signal.SIGINT) if status else os.write(ours, b"\x04")
        assert process.wait(PATIENCE) == status
        assert "Traceback" not in process.stderr.read()
    os.close(ours)
    os.close(theirs)
