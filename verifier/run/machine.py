"""How many jobs this machine has room for. A container may have less than its host."""

from __future__ import annotations

import math
import os

_GROUP = "/sys/fs/cgroup"


def room_for_jobs(memory_limit: int) -> int:
    """Each job must have a core, and be able to reach its memory limit."""
    return max(1, int(min(cores(), _memory() / memory_limit)))


def cores() -> float:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    quota = _numbers("cpu.max") or _numbers("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    share = quota[0] / quota[1] if len(quota) == 2 else math.inf
    return min(len(allowed) or os.cpu_count() or 1, share)


def _memory() -> int:
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([installed, *_numbers("memory.max"), *_numbers("memory/memory.limit_in_bytes")])


def _numbers(*names: str) -> list[int]:
    """Those in the control group's files. No limit is written `max` or `-1`."""
    words = []
    for name in names:
        try:
            with open(f"{_GROUP}/{name}", "rb") as file:
                words += file.read().split()
        except OSError:
            return []
    return [int(word) for word in words if word.isdigit()]
