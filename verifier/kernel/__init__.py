"""The kernel: the only code that says "proved". It imports no engine and no solver."""
