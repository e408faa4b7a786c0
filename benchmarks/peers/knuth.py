"""knuth.py PEGS COLOURS: the most guesses that Knuth's rule for Mastermind takes."""

import sys
from collections import Counter
from functools import cache
from itertools import product

pegs, colours = map(int, sys.argv[1:])
codes = list(product(range(colours), repeat=pegs))


@cache
def reply(a, b):
    return sum(x == y for x, y in zip(a, b)), sum(
        min(a.count(c), b.count(c)) for c in range(colours)
    )


def guesses(left):
    guess = min(
        codes, key=lambda g: (max(Counter(reply(g, c) for c in left).values()), g not in left, g)
    )
    groups = {}
    for code in left:
        if code != guess:
            groups.setdefault(reply(guess, code), []).append(code)
    return 1 + max(map(guesses, groups.values()), default=0)


print(guesses(codes))
