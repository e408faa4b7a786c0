"""Sizes past which input is refused. All lie far above real puzzles."""

FILE_BYTES = 1_000_000
NESTING = 150
RECURSION = 5_000
INTEGER_BITS = 1_000_000
ITEMS = 3_000_000
