"""Games in which both players see everything."""

from functools import cache
from math import inf
from typing import NamedTuple

from tests.soundness import markov
from tests.soundness.naive import hidden
from tests.soundness.naive.advice import Memory, advisers, is_mix
from tests.soundness.naive.rules import Unspecified, closure
from tests.soundness.python import NoAnswer

FORFEIT = "forfeit"  # stands for any illegal move that a rule names
CHANCE, AGAIN, DEALT = "a game with draws", "a game with extra turns", "a dealt start"
_WITHOUT_CHANCE = ("winner", "wins", "game_length", "winning_moves", "nimber")


class Position(NamedTuple):
    state: tuple
    player: int  # to move
    winner: int | None  # 0 for a draw, and None while play goes on
    memories: tuple = ()  # one for each rule that is followed


class Game:
    def __init__(self, rules, following=(), mixing=True):
        self.rules, self.advisers, self.mixing = rules, advisers(rules, following), mixing
        self.options = cache(self._options)

    def position(self, state, player, memories):
        outcomes = {"loses": 3 - player, "wins": player, "draws": 0}
        stuck = outcomes[self.rules.rules.get("stuck", "loses")]
        return Position(state, player, None if self.rules.moves(state, player) else stuck, memories)

    def start(self):
        blank = (Memory(),) * len(self.advisers)
        return {self.position(state, 1, blank): p for state, p in self.rules.deal().items()}

    def draws(self, position, move):
        """(chance, position, moves made, points for player 1), as `markov` has them."""
        rules, (state, player, _, memories) = self.rules, position
        memories = tuple(a.remember(m, move) for a, m in zip(self.advisers.values(), memories))
        found = []
        for draw in rules.outcomes(state, move, player):
            endings = ("win", player), ("lose", 3 - player), ("draw", 0)
            winner = next((w for key, w in endings if rules.rule(key, draw.state, player)), None)
            mover = player if draw.again else 3 - player
            if winner is None:
                onward = self.position(draw.state, mover, memories)
            else:
                onward = Position(draw.state, mover, winner)
            found.append((draw.chance, onward, 1, draw.gain if player == 1 else -draw.gain))
            rules.traits.update([AGAIN] * draw.again, [CHANCE] * (draw.chance < 1))
        return found

    def _options(self, position):
        state, player, winner, memories = position
        legal = self.rules.moves(state, player) if winner is None else []
        if not legal or player not in self.advisers:
            return {move: self.draws(position, move) for move in legal}
        memory = memories[list(self.advisers).index(player)]
        named = self.advisers[player].moves([state], memory, legal, self.mixing) or {FORFEIT: None}
        lost = [(1, Position(FORFEIT, player, 3 - player), 0, 0)]
        found = {move: self.draws(position, move) if move in legal else lost for move in named}
        if not is_mix(named):
            return found
        return {"mix": [(named[m] * p, *rest) for m, draws in found.items() for p, *rest in draws]}

    def chooser(self, position):
        """The choice within a set goes against the rule's player."""
        return 3 - position.player if position.player in self.advisers else position.player

    def process(self, sources):
        graph = closure(sources, lambda p: (d[1] for ds in self.options(p).values() for d in ds))
        return {position: self.options(position) for position in graph}

    def after(self, moves):
        """The position, and whether points were won on the way."""
        (position,), scored = self.start(), False
        for move in moves:
            if position.winner is not None or move not in self.rules.moves(*position[:2]):
                raise NoAnswer("an illegal move")
            _, position, _, gain = self.draws(position, move)[0]
            scored |= bool(gain)
        return position, scored


def _refuse_forfeits(process):
    if any(position.state == FORFEIT for position in process):
        raise NoAnswer("the rule names an illegal move")


def reached(rules, following):
    if "see" in rules.rules:
        return hidden.followed(Game(rules), following, forfeits=False, mixing=False).states
    game = Game(rules, following, mixing=False)
    _refuse_forfeits(process := game.process(game.start()))
    return {position.state for position in process}


def answer(rules, name, p=None, within=inf, after=(), following=()):
    free = Game(rules)
    free.process(free.start())  # to note every fault that play can reach, and every draw
    rules.traits.update([DEALT] * (len(free.start()) > 1))
    if after or name in _WITHOUT_CHANCE:
        if rules.traits & {CHANCE, DEALT} or "see" in rules.rules:
            raise NoAnswer("chance, or hidden state")
        rules.doubtful |= rules.has("random")
    if "see" in rules.rules:
        return hidden.value(free, name, p, following)
    game = Game(rules, following, name not in _WITHOUT_CHANCE) if following else free
    start = game.start()
    if after:
        root, scored = game.after(after)
        if scored and name == "margin":
            raise Unspecified("whether points already won count")
        start = {root: 1}
    process = game.process(start)
    if name in _WITHOUT_CHANCE:
        (root,) = start
        return _surely(game, process, root, name, p, within)
    try:
        if name == "win_chance":
            ours = {position for position in process if game.chooser(position) == p}
            return markov.chance(process, start, ours, lambda position: position.winner == p)
        _refuse_forfeits(process)
        return markov.gain(process, start, {at for at in process if game.chooser(at) == 1})
    except markov.TooManyPolicies:
        raise Unspecified("too many policies") from None


def _surely(game, process, root, name, p, within):
    # Each move has one outcome: a position, and 1 if the move counts.
    graph = {at: {m: draws[0][1:3] for m, draws in moves.items()} for at, moves in process.items()}
    if name == "nimber":
        return _nimber(game.rules, process)[root]
    length = {player: _moves_to_win(game, graph, player) for player in (1, 2)}
    winner = next((player for player in (1, 2) if length[player][root] < inf), 0)
    if name == "winning_moves":
        return {move for move, (to, _) in graph[root].items() if length[root.player][to] < inf}
    if name == "wins":
        return winner == p and length[p][root] <= within
    return winner if name == "winner" else length[winner][root] if winner else inf


def _moves_to_win(game, graph, player):
    length, before = {at: 0 if at.winner == player else inf for at in graph}, None
    while length != before:
        before = dict(length)
        for at, moves in reversed(graph.items()):
            if moves:
                choose = min if game.chooser(at) == player else max
                length[at] = choose(length[to] + counted for to, counted in moves.values())
    return length


def _nimber(rules, process):
    if AGAIN in rules.traits or (order := markov.backwards(process)) is None:
        raise NoAnswer("extra turns, or endless play")
    if "player" in str(rules.tables) or rules.rules.keys() - {"given"} or rules.has("again"):
        raise Unspecified("whether rules that never matter make it an error")
    values = {}
    for position in order:
        taken = {values[draws[0][1]] for draws in process[position].values()}
        values[position] = min(set(range(len(taken) + 1)) - taken)
    return values
