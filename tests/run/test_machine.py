import json
import os

import pytest

from tests.shell import ENDLESS, TRUE, after, verifier, write
from verifier.run import machine

GB = 2**30


@pytest.mark.parametrize(
    ("group", "jobs"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000", "memory.max": "max"}, 8),
        ({"cpu.max": "350000 100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ({"memory.max": str(9 * GB)}, 2),
        ({"memory/memory.limit_in_bytes": str(GB)}, 1),
    ],
)
def test_each_job_has_a_core_and_its_memory(tmp_path, monkeypatch, group, jobs):
    for name, text in group.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "_GROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PHYS_PAGES": 64, "SC_PAGE_SIZE": GB}.get)
    assert machine.room_for_jobs(4 * GB) == jobs
    assert machine.room_for_jobs(100 * GB) == 1


def test_output_and_evidence_are_the_same_on_any_machine(tmp_path):
    write(tmp_path / "a.toml", ENDLESS, "1 / 0 == 1", TRUE)
    (tmp_path / "b.toml").write_text("kind = ")
    write(tmp_path / "c.toml", TRUE, "expected_cost() > 1")

    def outcome(cores):
        command = after(f"from verifier.run import machine; machine.cores = lambda: {cores}")
        flags = "--json", "--time-limit=0.8", "--memory-limit=200M", f"--certificates=p{cores}"
        document = json.loads(verifier("prove", ".", *flags, command=command, cwd=tmp_path).stdout)
        return (
            [(claim["puzzle"], claim["number"]) for claim in document["claims"]],
            [error["file"] for error in document["errors"]],
            {path.name: path.read_bytes() for path in (tmp_path / f"p{cores}").iterdir()},
        )

    alone = outcome(1)
    assert alone[:2] == ([("a", 1), ("a", 3), ("c", 1), ("c", 2)], ["a.toml", "b.toml"])
    assert outcome(3) == alone
