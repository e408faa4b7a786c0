"""Machine code, for work that goes one state at a time.

A search is written once, as *routines*: methods in a small subset of Python, on integers and arrays
of them. They run in CPython, which is their slow twin, until they have done enough to repay
compiling. Then the same routines go on from where they were, as WebAssembly under wasmtime.

    parts         what a routine may say, and the objects that hold routines and their data
    source        terms, as routines
    translation   routines, as WebAssembly
    running       runs routines a lap at a time, either way
    native        the adapter to wasmtime, which nothing else loads
    table         a growing table of positions
    primes        a test for them
"""
