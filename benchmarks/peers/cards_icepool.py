"""cards_icepool.py QUESTION [SIZE]: exact card probabilities.

ace [14]        the king of hearts follows, given that the first ace is card SIZE
fullhouse [5], twopair [5]   the two largest rank groups in a hand of SIZE cards
straight [5]    five ranks in a row, ace high or low; straight flushes included
hcp [13]        exactly 10 high-card points in a hand of SIZE cards
"""

import sys

from icepool import Deck, Die, Reroll

RANKS = Deck(range(2, 15), times=4)


def first_ace(position):
    def draw(deck, seen):
        """One card further; runs that contradict the condition are dropped below."""
        left = dict(zip("AKx", deck))
        return Die({card: count for card, count in left.items() if count}).map(
            lambda card: (tuple(left[c] - (c == card) for c in "AKx"), card)
        )

    state = Die([((4, 1, 47), "x")])
    for i in range(1, position + 1):
        state = state.map(draw, star=True)
        state = state.map(lambda s: s if (s[1] == "A") == (i == position) else Reroll, star=False)
        state = state.simplify()
    return state.map(draw, star=True).marginals[1].probability("K")


def groups(size, test):
    counts = RANKS.deal(size).all_counts()
    return counts.map(lambda c: test((*c, 0)), star=False).probability(True)


def straight(size):
    from icepool import MultisetEvaluator, Order, UnsupportedOrder

    class Straight(MultisetEvaluator):
        def initial_state(self, order, outcomes, *sizes):
            if order != Order.Descending:
                raise UnsupportedOrder()
            return 0, False

        def next_state(self, state, order, rank, count):
            run, ace = state
            if run < 5:
                run = run + 1 if count else 0
            return run, ace or (rank == 14 and count > 0)

        def final_outcome(self, state, *_):
            return state[0] + state[1] >= 5

    return Straight().evaluate(RANKS.deal(size)).probability(True)


QUESTIONS = {
    "ace": (14, first_ace),
    "fullhouse": (5, lambda n: groups(n, lambda c: c[0] == 3 and c[1] >= 2)),
    "twopair": (5, lambda n: groups(n, lambda c: c[:2] == (2, 2))),
    "straight": (5, straight),
    "hcp": (13, lambda n: Deck({0: 36, 1: 4, 2: 4, 3: 4, 4: 4}).deal(n).sum().probability(10)),
}

if __name__ == "__main__":
    default, solve = QUESTIONS[sys.argv[1]]
    print(solve(int(sys.argv[2]) if sys.argv[2:] else default))
