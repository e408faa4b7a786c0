"""cards_ganak.py QUESTION [SIZE]: the questions of cards_icepool.py, by exact model counting.

One variable per card; every other variable is a defined gate, so models match hands.
For `ace`, only the places of the four aces and of the king of hearts are modelled.
"""

import sys
from fractions import Fraction
from math import comb

from pyganak import Counter


class Circuit:
    def __init__(self):
        self.top, self.true, self.clauses = 1, 1, [[1]]

    def fresh(self):
        self.top += 1
        return self.top

    def all(self, literals):
        literals = [x for x in literals if x != self.true]
        if -self.true in literals:
            return -self.true
        if len(literals) <= 1:
            return literals[0] if literals else self.true
        out = self.fresh()
        self.clauses += [[-out, x] for x in literals] + [[out] + [-x for x in literals]]
        return out

    def any(self, literals):
        return -self.all([-x for x in literals])

    def tally(self, literals, cap, weights=None):
        """Item k of the result means: the weighted sum is at least k, for k up to cap + 1."""
        row = [self.true] + [-self.true] * (cap + 1)
        for x, w in zip(literals, weights or [1] * len(literals)):
            row = [self.true] + [
                self.any([row[k], self.all([x, row[max(k - w, 0)]])]) for k in range(1, cap + 2)
            ]
        return row

    def exactly(self, literals, k, weights=None):
        row = self.tally(literals, k, weights)
        return self.all([row[k], -row[k + 1]])

    def count(self, *required):
        counter = Counter()
        counter.add_clauses(self.clauses + [[x] for x in required])
        return counter.count()


def probability(question, size):
    c = Circuit()
    if question == "ace":
        ace, king = ([c.fresh() for _ in range(52)] for _ in range(2))
        c.clauses += [[-a, -k] for a, k in zip(ace, king)]
        given = [
            c.exactly(ace, 4),
            c.exactly(king, 1),
            ace[size - 1],
            *(-a for a in ace[: size - 1]),
        ]
        return Fraction(c.count(*given, king[size]), c.count(*given))
    ranks = [[c.fresh() for _ in range(4)] for _ in range(13)]  # two up to ace
    held = [c.tally(rank, 3) for rank in ranks]
    cards = [x for rank in ranks for x in rank]
    pairs, triples, quads = ([h[k] for h in held] for k in (2, 3, 4))
    if question == "fullhouse":
        event = c.all([c.any(triples), -c.any(quads), c.tally(pairs, 1)[2]])
    elif question == "twopair":
        event = c.all([-c.any(triples), c.tally(pairs, 1)[2]])
    elif question == "straight":
        event = c.any([c.all([held[r][1] for r in range(low, low + 5)]) for low in range(-1, 9)])
    else:
        event = c.exactly(cards[36:], 10, [w for w in (1, 2, 3, 4) for _ in range(4)])
    return Fraction(c.count(event, c.exactly(cards, size)), comb(52, size))


if __name__ == "__main__":
    default = {"ace": 14, "fullhouse": 5, "twopair": 5, "straight": 5, "hcp": 13}[sys.argv[1]]
    print(probability(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else default))
