"""Prints the tables of docs/benchmarks.md and docs/trust.md. Run it on an idle machine."""

import argparse
import compileall
import sys

from tabulate import tabulate

from benchmarks import (
    auto,
    growth,
    measure,
    millions,
    race,
    reach,
    reuse,
    strategy_races,
    trusted,
    wordings,
)

TABLES = {
    "race": race,
    "strategies": strategy_races,
    "wordings": wordings,
    "growth": growth,
    "millions": millions,
    "reuse": reuse,
    "reach": reach,
    "trusted": trusted,
    "auto": auto,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TABLES)}; all by default")
    names = parser.parse_args().tables or list(TABLES)
    if unknown := set(names) - set(TABLES):
        parser.error(f"there is no table `{min(unknown)}`")
    compileall.compile_dir(measure.HERE.parent / "verifier", quiet=1)  # as an installer does
    for table in map(TABLES.__getitem__, names):
        rows = []
        for row in table.rows():
            rows.append([f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row])
            print(*rows[-1], sep="  ", file=sys.stderr)
        print(f"\n{table.__doc__}\n")
        print(tabulate(rows, table.HEADERS, "github", disable_numparse=True), flush=True)


if __name__ == "__main__":
    main()
