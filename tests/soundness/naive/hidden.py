"""Games with `see`: every pure strategy against every other, and then the value of that matrix."""

from collections import defaultdict
from fractions import Fraction
from itertools import product
from math import prod

from tests.soundness.naive.advice import Memory, Played, advisers, is_mix
from tests.soundness.naive.rules import Unspecified
from tests.soundness.python import NoAnswer

HIDDEN, MIXED = "a game with hidden state", "a game that no pure strategy solves"
_MOST_NODES, _MOST_MOVES, _MOST_PAIRS = 1500, 12, 5000


class Tree:
    """Every play. A player's past holds, for each showing, their own move before it or None."""

    def __init__(self, game, following=(), forfeits=True, mixing=True):
        self.game, self.rules, self.advisers = game, game.rules, advisers(game.rules, following)
        self.forfeits, self.mixing = forfeits, mixing
        self.legal, self.possible, self.states = {}, defaultdict(set), set()
        self.ends = []  # (chance, winner, margin, each player's choices on the way)
        self.next_turns = defaultdict(dict)  # after a player's choice, their turns that may follow
        self.nodes, self.unfollowed = 0, None
        if any("candidates" in advice.reads for advice in self.advisers.values()):
            self.unfollowed = Tree(game)
        for position, chance in game.start().items():
            self._walk(position, chance, 0, self._shown({1: (), 2: ()}, position), {1: (), 2: ()})

    def _shown(self, pasts, position, mover=None, move=None):
        return {
            p: (*past, (move if p == mover else None, self.rules.rule("see", position.state, p)))
            for p, past in pasts.items()
        }

    def _walk(self, position, chance, margin, pasts, choices):
        state, player, winner, _ = position
        self.nodes += 1
        if self.nodes > _MOST_NODES or len(pasts[1]) > _MOST_MOVES:
            raise Unspecified("too large")
        self.states.add(state)
        if winner is not None:
            self.ends.append((chance, winner, margin, choices))
            return
        turn, legal = (player, pasts[player]), self.rules.moves(state, player)
        self.possible[turn].add(state)
        if set(self.legal.setdefault(turn, legal)) != set(legal):
            raise NoAnswer("a player cannot tell which moves are legal")
        named = self._named(turn, state, legal) if player in self.advisers else None
        if named is None:
            self.next_turns[player, choices[player][-1:]][turn] = True
        for move, p in (named or dict.fromkeys(legal, 1)).items():
            if move not in legal:
                if not self.forfeits:
                    raise NoAnswer("the rule names an illegal move")
                self.ends.append((chance * p, 3 - player, margin, choices))
                continue
            made = choices if named else choices | {player: (*choices[player], (turn, move))}
            for q, onward, _, gain in self.game.draws(position, move):
                shown = self._shown(pasts, onward, player, move)
                self._walk(onward, chance * p * q, margin + gain, shown, made)

    def _named(self, turn, state, legal):
        player, past = turn
        memory = Memory(tuple(Played(*move) for move, _ in past if move))
        states = self.unfollowed.possible[turn] if self.unfollowed else [state]
        named = self.advisers[player].moves(states, memory, legal, self.mixing)
        if len(named) > 1 and not is_mix(named):
            raise NoAnswer("several moves")
        return {move: p or 1 for move, p in named.items()} or {None: 1}

    def pure_strategies(self, player, last=()):
        """Each is the set of the choices that it makes, at the turns that it lets play reach."""
        ways = [
            [
                later | {(turn, move)}
                for move in self.legal[turn]
                for later in self.pure_strategies(player, ((turn, move),))
            ]
            for turn in self.next_turns[player, last]
        ]
        if prod(map(len, ways)) > _MOST_PAIRS:
            raise Unspecified("too many strategies")
        return [frozenset().union(*parts) for parts in product(*ways)]


def followed(game, following, forfeits, mixing=True):
    if following:
        try:
            Tree(game)
        except (NoAnswer, Unspecified):
            game.rules.doubtful = True  # the fault may lie off the rule's path
    return Tree(game, following, forfeits, mixing)


def value(game, name, p, following):
    game.rules.traits.add(HIDDEN)
    tree, p = followed(game, following, forfeits=name == "win_chance"), p or 1
    ours, theirs = tree.pure_strategies(p), tree.pure_strategies(3 - p)
    if len(ours) * len(theirs) > _MOST_PAIRS:
        raise Unspecified("too many strategies")
    payoffs = defaultdict(int)
    for chance, winner, margin, choices in tree.ends:
        worth = margin if name == "margin" else winner == p
        payoffs[frozenset(choices[p]), frozenset(choices[3 - p])] += chance * worth
    matrix = set()
    for our in ours:
        allowed = [(needed, x) for (own, needed), x in payoffs.items() if x and own <= our]
        matrix.add(tuple(sum(x for needed, x in allowed if needed <= their) for their in theirs))
    found = matrix_value(list(zip(*set(zip(*matrix)))))
    game.rules.traits.update([MIXED] * (found != max(map(min, matrix))))
    return found


def matrix_value(matrix):
    """What the chooser of rows can secure. With all entries made positive it is 1 over the greatest
    sum of y, where matrix * y <= 1, which the simplex method finds by Bland's rule."""
    if max(map(min, matrix)) == (least_peak := min(map(max, zip(*matrix)))):
        return least_peak
    shift, columns = 1 - min(map(min, matrix)), len(matrix[0])
    rows = [[Fraction(x + shift) for x in row] + [Fraction(1)] for row in matrix]
    rows.append([Fraction(-1)] * columns + [Fraction(0)])
    free, basic = list(range(columns)), list(range(columns, columns + len(matrix)))
    while rising := [j for j in range(columns) if rows[-1][j] < 0]:
        j = min(rising, key=free.__getitem__)
        limits = ((row[-1] / row[j], basic[i], i) for i, row in enumerate(rows[:-1]) if row[j] > 0)
        i = min(limits)[2]
        pivot = [(1 if k == j else x) / rows[i][j] for k, x in enumerate(rows[i])]
        rows = [
            [(0 if k == j else x) - row[j] * pivot[k] for k, x in enumerate(row)] for row in rows
        ]
        rows[i], free[j], basic[i] = pivot, basic[i], free[j]
    return 1 / rows[-1][-1] - shift
