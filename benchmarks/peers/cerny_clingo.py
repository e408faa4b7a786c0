"""cerny_clingo.py N [CONFIG]: shortest reset word of the N-state Cerny automaton.

Tracks the set of states still possible and grows the word until one is left.
"""

import itertools
import sys

import clingo

PROGRAM = """
#program base.
state(0..n-1).
next(S,a,(S+1)\\n) :- state(S).
next(S,b,S) :- state(S), S > 0.
next(0,b,1).
maybe(S,0) :- state(S).
#program step(t).
{ letter(a,t); letter(b,t) } = 1.
maybe(T,t) :- maybe(S,t-1), letter(L,t), next(S,L,T).
#external last(t).
:- last(t), 2 { maybe(S,t) }.
#show letter/2.
"""


def main(n, config="auto"):
    ctl = clingo.Control(["-c", f"n={n}", f"--configuration={config}"])
    ctl.add(PROGRAM)
    ctl.ground([("base", [])])
    for t in itertools.count(1):
        last = clingo.Function("last", [clingo.Number(t)])
        ctl.ground([("step", last.arguments)])
        ctl.assign_external(last, True)
        with ctl.solve(yield_=True) as models:
            for model in models:
                word = sorted(
                    (a.arguments[1].number, a.arguments[0].name) for a in model.symbols(shown=True)
                )
                print(f"shortest: {t}", "".join(c for _, c in word))
                return
        ctl.release_external(last)
        print(f"no word within {t} letters", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
