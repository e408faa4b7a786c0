"""Running claims in worker processes, under limits, and keeping what they write."""

import sys

if sys.platform == "win32":  # it has neither the signals nor the limits that stop a worker
    raise OSError("puzzle-verifier does not run on Windows itself; install it under WSL")
