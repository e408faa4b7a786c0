"""Lets calls nest far deeper than Python's own stack allows, and no deeper than the limit.

A call that finds the stack a third full goes on in a new thread, which is only a fresh stack: its
caller waits. So the interpreter's own limit stays as it is, and still prevents a crash.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from verifier.language import limits
from verifier.language.errors import OverLimit

A = TypeVar("A")
T = TypeVar("T")
_MOST_FRAMES = 1_600  # on one stack, however high the interpreter's limit is
_STACK_BYTES = 4 << 20


class _Calls(threading.local):
    under_way = 0


_calls = _Calls()


def nested(work: Callable[[A], T], argument: A) -> T:
    """`work(argument)`, as one more call inside those that are under way."""
    depth = _calls.under_way
    if depth >= limits.RECURSION:
        raise OverLimit(
            f"calls nest more than {limits.RECURSION:,} deep; see that the recursion ends, "
            "or write it as a `reduce`"
        )
    if _is_stack_full():
        return _on_a_fresh_stack(work, argument, depth + 1)
    _calls.under_way = depth + 1
    try:
        return work(argument)
    finally:
        _calls.under_way = depth


def _is_stack_full() -> bool:
    try:
        sys._getframe(min(sys.getrecursionlimit() // 3, _MOST_FRAMES))
    except ValueError:
        return False
    return True


def _on_a_fresh_stack(work: Callable[[A], T], argument: A, depth: int) -> T:
    from concurrent.futures import ThreadPoolExecutor

    def begin() -> T:
        _calls.under_way = depth
        return work(argument)

    threading.stack_size(_STACK_BYTES)
    with ThreadPoolExecutor(1) as thread:
        try:
            outcome = thread.submit(begin)
        except RuntimeError:  # there is no room for its stack
            raise MemoryError from None
        return outcome.result()
