"""Shortest blind plan for N switches on a spinning table (light on when all are equal).

The horizon grows by one move at a time, so the first plan found is a shortest one.
By default, patterns are merged up to rotation and complement; --raw keeps all 2^N.
With k dark patterns there are under 2^k non-empty beliefs, so failing at every
horizon below 2^k shows that no plan exists. No certificate is produced.
"""

import argparse

import clingo

PROGRAM = """
#program base.
maybe(S,0) :- dark(S).
#program step(t).
{ press(M,t) : move(M) } = 1.
maybe(T,t) :- maybe(S,t-1), press(M,t), next(S,M,T).
#program check(t).
#external last(t).
:- last(t), maybe(S,t).
#show press/2.
"""


def facts(n, raw):
    full = (1 << n) - 1

    def turns(x):
        return {(x << r | x >> (n - r)) & full for r in range(n)}

    name = [x if raw else min(turns(x) | turns(x ^ full)) for x in range(full + 1)]
    dark = sorted(set(name) - {0, full})
    lines = [f"dark({s}). move({s})." for s in dark]
    for s in dark:
        for m in dark:
            after = {name[r ^ m] for r in turns(s)} - {0, full}
            lines += [f"next({s},{m},{t})." for t in after]
    return "\n".join(lines), len(dark)


def main():
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("n", type=int)
    cli.add_argument("--raw", action="store_true")
    cli.add_argument("--horizon", type=int)
    cli.add_argument("--config", default="auto")
    args = cli.parse_args()
    table, k = facts(args.n, args.raw)
    enough = 2**k - 1
    ctl = clingo.Control([f"--configuration={args.config}"])
    ctl.add(table + PROGRAM)
    ctl.ground([("base", [])])
    for t in range(1, (args.horizon or enough) + 1):
        now = [clingo.Number(t)]
        ctl.ground([("step", now), ("check", now)])
        ctl.assign_external(clingo.Function("last", now), True)
        with ctl.solve(yield_=True) as models:
            for model in models:
                plan = sorted(
                    (a.arguments[1].number, a.arguments[0].number)
                    for a in model.symbols(shown=True)
                )
                print(
                    f"shortest: {t} moves, {t + 1} openings:", *(f"{m:0{args.n}b}" for _, m in plan)
                )
                return
        ctl.release_external(clingo.Function("last", now))
        print(f"no plan within {t} moves", flush=True)
    if t >= enough:
        print(f"no plan of any length (complete bound {enough})")


if __name__ == "__main__":
    main()
