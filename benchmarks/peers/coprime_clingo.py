"""coprime_clingo.py N: all winning first picks. The grounder builds the whole game graph."""

import sys

import clingo

PROGRAM = """
move(M) :- number(_,M).
position(0).
position(U?M) :- position(U), move(M), U&M = 0.
wins(U) :- position(U), move(M), U&M = 0, not wins(U?M).
pick(V) :- number(V,M), not wins(M).
#show pick/1.
"""

n = int(sys.argv[1])
primes = [p for p in range(2, n + 1) if all(p % q for q in range(2, p))]
if len(primes) > 31:
    sys.exit("the mask does not fit clingo's 32-bit integers")
facts = "".join(
    f"number({v},{sum(1 << i for i, p in enumerate(primes) if v % p == 0)})."
    for v in range(2, n + 1)
)
ctl = clingo.Control()
ctl.add(facts + PROGRAM)
ctl.ground([("base", [])])
with ctl.solve(yield_=True) as models:
    picks = sorted(a.arguments[0].number for a in next(iter(models)).symbols(shown=True))
print("first" if picks else "second", "player wins;", picks)
