"""The whole campaign: `python -m tests.soundness.campaign`. It fails if it finds anything."""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.soundness import agreement, certificates, forgery, sabotage
from tests.soundness.puzzles import KINDS

# Each part, with its number of seeds for each kind of puzzle.
PARTS = {
    "agreement": (agreement, 5000),
    "forgery": (forgery, 400),
    "certificates": (certificates, 200),
    "sabotage": (sabotage, 600),
}
_BATCH = 50


def run(part, kind, seeds):
    tally, began = Counter(), time.process_time()
    trial = PARTS[part][0].trial
    finds = [(seed, find) for seed in seeds for find in trial(kind, seed, tally)]
    tally["CPU seconds"] += time.process_time() - began
    return finds, tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, help="how many, for each part and kind")
    parser.add_argument("--jobs", type=int, default=1)
    options, found = parser.parse_args(), Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for part in options.parts:
            seeds = range(options.first, options.first + (options.seeds or PARTS[part][1]))
            batches = [
                (part, k, seeds[i : i + _BATCH])
                for i in range(0, len(seeds), _BATCH)
                for k in options.kinds
            ]
            total = Counter()
            for (_, kind, _), (finds, tally) in zip(batches, pool.map(run, *zip(*batches))):
                total += tally
                for seed, find in finds:
                    found[sort := f"{kind}: {find.problem}, {find.symptom}"] += 1
                    if found[sort] == 1:
                        small = agreement.shrink(find) if part == "agreement" else find
                        print(f"# {part}, {kind}, seed {seed}: {small}", flush=True)
            print(
                f"\n{part}",
                *(f"{round(total[key]):>9,}  {key}" for key in sorted(total)),
                sep="\n",
                flush=True,
            )
    print(f"\n{found.total()} finds", *(f"{n:>9,}  {sort}" for sort, n in found.items()), sep="\n")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
