"""Running claims in worker processes, under limits, and keeping what they write.

planning, tasks, parameters    from puzzles and parameters to the work for a worker
pool, kept, machine            the workers, and how many there is room for
worker, session, confinement   inside one: its loop, its tasks and its limits
advice, diagnosis, drawing     what is said beside a verdict; `tracebacks` are for bug reports
packing, archive, store        writing and keeping certificates
recheck, migration             checking them, with `reproving` and `updating` for old ones
files, outputs                 reading and writing whole files, and knowing our own
"""

import sys

if sys.platform == "win32":  # it has neither the signals nor the limits that stop a worker
    raise OSError("puzzle-verifier does not run on Windows itself; install it under WSL")
