"""Sizes past which input is refused. All lie far above real puzzles."""

FILE_BYTES = 1_000_000
NESTING = 150
RECURSION = 5_000
INTEGER_BITS = 1_000_000
WRITTEN_DIGITS = 4_300  # the most that Python's `int` reads
ITEMS = 3_000_000
