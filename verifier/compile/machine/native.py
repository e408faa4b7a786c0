"""The adapter to wasmtime. It moves the arrays of some routines into its own memories."""

from __future__ import annotations

import ctypes
import resource
import weakref
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import wasmtime

from verifier.compile.machine.parts import Routine, words
from verifier.compile.machine.translation import (
    ARGUMENTS,
    GROWN,
    PAGE_WORDS,
    RESULT,
    Member,
    Module,
)


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.parallel_compilation = False  # a forked child would wait for threads that it lacks
    config.native_unwind_info = False
    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        # Each memory would take gigabytes of addresses, which spare it the test of an index.
        config.memory_reservation = config.memory_guard_size = 0
        config.memory_reservation_for_growth = 2**20
    return wasmtime.Engine(config)


@lru_cache(maxsize=4)
def _compiled(text: str) -> wasmtime.Module:
    return wasmtime.Module(_engine(), text)


class Native:
    """While it lasts, each array of the module is a view of a memory. Then they are all empty."""

    def __init__(self, module: Module, entries: Sequence[Routine]) -> None:
        self._store = store = wasmtime.Store(_engine())
        exports = wasmtime.Instance(store, _compiled(module.text), []).exports(store)
        self._functions: dict[Routine, wasmtime.Func] = {}
        self._memories: dict[Member, wasmtime.Memory] = {}
        for number, entry in enumerate(entries):
            function = exports[str(number)]
            assert isinstance(function, wasmtime.Func)
            self._functions[entry] = function
        weakref.finalize(self, _release, store, list(module.arrays))
        for member, number in module.arrays.items():
            memory = exports[f"m{number}"]
            assert isinstance(memory, wasmtime.Memory)
            self._memories[member], held = memory, getattr(*member)
            try:
                memory.grow(store, len(held) // PAGE_WORDS)
            except wasmtime.WasmtimeError:
                raise MemoryError from None
            self._view(memory)[: len(held)] = memoryview(held)
        memory = exports["m0"]
        assert isinstance(memory, wasmtime.Memory)
        self._registers, self._register_words = module.registers, self._view(memory)
        self._renew_views()

    def call(self, entry: Routine, *arguments: int) -> int:
        for register, place in self._registers.items():
            self._register_words[place] = getattr(*register)
        for place, argument in zip(ARGUMENTS, arguments):
            self._register_words[place] = argument
        try:
            self._functions[entry](self._store)
        except wasmtime.Trap as trap:
            if trap.trap_code is wasmtime.TrapCode.UNREACHABLE:
                raise MemoryError from None
            raise IndexError(trap.message) from None
        finally:
            if self._register_words[GROWN]:
                self._renew_views()
                self._register_words[GROWN] = 0
        for register, place in self._registers.items():
            setattr(*register, self._register_words[place])
        return self._register_words[RESULT]

    def _view(self, memory: wasmtime.Memory) -> memoryview:
        start = ctypes.addressof(memory.data_ptr(self._store).contents)
        held = (ctypes.c_char * memory.data_len(self._store)).from_address(start)
        return memoryview(held).cast("B").cast("q")

    def _renew_views(self) -> None:
        """A memory that has grown may have moved."""
        for member, memory in self._memories.items():
            held = getattr(*member)
            if not isinstance(held, memoryview):
                setattr(*member, self._view(memory))
            elif held.nbytes != memory.data_len(self._store):
                held.release()
                setattr(*member, self._view(memory))


def _release(store: wasmtime.Store, arrays: Iterable[Member]) -> None:
    """A view that someone still holds then raises an error, and reads no freed memory."""
    for member in arrays:
        if isinstance(held := getattr(*member), memoryview):
            held.release()
        setattr(*member, words())
    store.close()
