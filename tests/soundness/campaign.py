"""The whole campaign: `python -m tests.soundness.campaign`. It fails if it finds anything, or if
some route gave too few of the verdicts."""

import argparse
import gc
import math
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor

from tests.soundness import agreement, certificates, forgery, regions, routes, sabotage
from tests.soundness.puzzles import AIMS, KINDS

# Each part, with its number of puzzles for each general aim, and for each other.
PARTS = {
    "agreement": (agreement, 200, 50),
    "forgery": (forgery, 400, 50),
    "certificates": (certificates, 200, 20),
    "sabotage": (sabotage, 600, 10),
    "regions": (regions, 150, 0),
}
_BATCH = 50
_MOST = 4000  # puzzles of one aim; a route that needs more needs a better aim


def run(part, aim, seeds):
    tally, began = Counter(puzzles=len(seeds)), time.process_time()
    trial = PARTS[part][0].trial
    finds = [(seed, find) for seed in seeds for find in trial(aim, seed, tally)]
    tally["CPU seconds"] += time.process_time() - began
    return finds, tally


def short_routes(tally, enough=routes.ENOUGH):
    return [route for route in routes.every() if tally[routes.PREFIX + route] < enough]


def aims_to_repeat(tallies, enough=routes.ENOUGH):
    """For each short route, the aim whose questions take it most often. General ones cost most."""
    chosen = {}
    for route in short_routes(sum(tallies.values(), Counter()), enough):
        rates = {
            aim: tally[routes.PREFIX + route] / tally["questions"] / (4 if aim in KINDS else 1)
            for aim, tally in tallies.items()
            if tally[routes.PREFIX + route] and tally["puzzles"] < _MOST
        }
        if rates:
            chosen[max(rates, key=rates.get)] = _BATCH
    return chosen


class _Part:
    def __init__(self, name, pool, first):
        self.name, self.pool, self.first = name, pool, first
        self.tallies, self.found = defaultdict(Counter), Counter()

    def extend(self, counts):
        """By so many further puzzles of each aim."""
        batches = []
        for aim, count in counts.items():
            start = self.first + self.tallies[aim]["puzzles"]
            seeds = range(start, start + count)
            batches += [(self.name, aim, seeds[i : i + _BATCH]) for i in range(0, count, _BATCH)]
        for (_, aim, _), (finds, tally) in zip(batches, self.pool.map(run, *zip(*batches))):
            self.tallies[aim] += tally
            for seed, find in finds:
                self.found[sort := f"{aim}: {find.problem}, {find.symptom}"] += 1
                if self.found[sort] == 1:
                    small = agreement.shrink(find) if self.name == "agreement" else find
                    print(f"# {self.name}, {aim}, seed {seed}: {small}", flush=True)


def _options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--aims", nargs="+", choices=AIMS, help="then no route need be taken")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--scale", type=float, default=1, help="of the puzzles, and the verdicts")
    parser.add_argument("--jobs", type=int, default=1)
    return parser.parse_args()


def _show(title, counts):
    print(f"\n{title}", *(f"{round(n):>9,}  {key}" for key, n in counts), sep="\n", flush=True)


def main():
    options, found, short = _options(), Counter(), []
    enough = 0 if options.aims else math.ceil(routes.ENOUGH * options.scale)
    # A trial leaves little garbage, and the collector would walk every loaded module to find it.
    with ProcessPoolExecutor(options.jobs, None, gc.set_threshold, (50_000,)) as pool:
        for name in options.parts:
            part, (_, general, aimed) = _Part(name, pool, options.first), PARTS[name]
            sizes = {aim: general if aim in KINDS else aimed for aim in options.aims or AIMS}
            part.extend({aim: math.ceil(size * options.scale) for aim, size in sizes.items()})
            while name == "agreement" and (more := aims_to_repeat(part.tallies, enough)):
                part.extend(more)
            total, found = sum(part.tallies.values(), Counter()), found + part.found
            _show(name, sorted(i for i in total.items() if not i[0].startswith(routes.PREFIX)))
            if name == "agreement":
                _show("puzzles by aim", ((aim, t["puzzles"]) for aim, t in part.tallies.items()))
                _show("verdicts by route", ((r, total[routes.PREFIX + r]) for r in routes.every()))
                short = short_routes(total, enough)
    _show(f"{found.total()} finds", found.items())
    for route in short:
        print(f"fewer than {enough} verdicts: {route}")
    return bool(found or short)


if __name__ == "__main__":
    sys.exit(main())
