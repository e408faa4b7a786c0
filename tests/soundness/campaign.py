"""The whole campaign: `python -m tests.soundness.campaign`. It fails if it finds anything, or if
some route gave too few of the verdicts."""

import argparse
import math
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.soundness import agreement, certificates, forgery, routes, sabotage
from tests.soundness.puzzles import AIMS

# Each part, with the share of each aim's puzzles that it takes.
PARTS = {
    "agreement": (agreement, 1),
    "forgery": (forgery, 0.2),
    "certificates": (certificates, 0.1),
    "sabotage": (sabotage, 0.1),
}
_BATCH = 50


def run(part, aim, seeds):
    tally, began = Counter(), time.process_time()
    trial = PARTS[part][0].trial
    finds = [(seed, find) for seed in seeds for find in trial(aim, seed, tally)]
    tally["CPU seconds"] += time.process_time() - began
    return finds, tally


def short_routes(tally, enough=routes.ENOUGH):
    return [route for route in routes.every() if tally[routes.PREFIX + route] < enough]


def _options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--aims", nargs="+", choices=AIMS, default=list(AIMS))
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of puzzles")
    parser.add_argument("--jobs", type=int, default=1)
    return parser.parse_args()


def _batches(part, options):
    for aim in options.aims:
        count = math.ceil(AIMS[aim].puzzles * PARTS[part][1] * options.scale)
        seeds = range(options.first, options.first + count)
        yield from ((part, aim, seeds[i : i + _BATCH]) for i in range(0, count, _BATCH))


def _show(title, counts):
    print(f"\n{title}", *(f"{round(n):>9,}  {key}" for key, n in counts), sep="\n", flush=True)


def main():
    options, found, short = _options(), Counter(), []
    with ProcessPoolExecutor(options.jobs) as pool:
        for part in options.parts:
            batches, total = list(_batches(part, options)), Counter()
            for (_, aim, _), (finds, tally) in zip(batches, pool.map(run, *zip(*batches))):
                total += tally
                for seed, find in finds:
                    found[sort := f"{aim}: {find.problem}, {find.symptom}"] += 1
                    if found[sort] == 1:
                        small = agreement.shrink(find) if part == "agreement" else find
                        print(f"# {part}, {aim}, seed {seed}: {small}", flush=True)
            _show(part, sorted(i for i in total.items() if not i[0].startswith(routes.PREFIX)))
            if part == "agreement":
                _show("verdicts by route", ((r, total[routes.PREFIX + r]) for r in routes.every()))
                is_whole = options.scale >= 1 and set(options.aims) == AIMS.keys()
                short = short_routes(total) if is_whole else []
    _show(f"{found.total()} finds", found.items())
    for route in short:
        print(f"fewer than {routes.ENOUGH} verdicts: {route}")
    return bool(found or short)


if __name__ == "__main__":
    sys.exit(main())
