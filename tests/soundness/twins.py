"""A direct checker for each theorem that `kernel.bound` proves on a graph, as its slow twin.

Each returns the value that honest evidence shows, and fails an assertion on any other.
"""

from fractions import Fraction
from math import inf

from verifier.kernel.game.forms import game_of
from verifier.kernel.proofs.bounds import Valuations
from verifier.kernel.proofs.game import InForm, Margins, Replies
from verifier.model.arena import OUTCOME


def value(question, evidence):
    """None where there is no twin for this evidence."""
    proof = evidence.proof if isinstance(evidence, InForm) else evidence
    if isinstance(proof, Replies):
        return _by_replies(game_of(question, evidence), proof)
    if isinstance(proof, Margins):
        return _margin(game_of(question, evidence), proof)
    plain = question.arguments.keys() <= {"event"} and question.name in _AIMS
    plain = plain and question.instance.puzzle.stuck != "fails"
    if isinstance(proof, Valuations) and plain and question.kind == "process":
        return _process(question, proof.graphs[0].lower)
    return None


def _secure(arena, table, start, to_move, promise):
    """A promise is (1, -d), a win within d moves; (0, 0), no loss; or (-1, d), none before d."""
    pending, seen = [(start, to_move, *promise)], set()
    while pending:
        position, ours, sign, rank = duty = pending.pop()
        if (sign, rank) <= (-1, 0) or duty in seen:
            continue
        seen.add(duty)
        assert (sign, rank) <= (1, 0)
        over = type(position) is str
        if ours and not over and position in table:
            choice, *offered = table[position]
            assert offered >= [sign, rank]
            (sign, rank), child = offered, arena.play(position, choice)
            assert child is not None
            pending.append((child, False, sign, rank + sign))
        elif not over and (options := arena.options(position)):
            assert not ours
            pending += [(child, True, sign, rank + sign) for _, child in options]
        else:
            outcome = OUTCOME[position if over else arena.stuck]
            assert (outcome if ours else -outcome, 0) >= (sign, rank)


def _by_replies(game, proof):
    table = {at: (choice, sign, -sign * moves) for at, choice, sign, moves in proof.replies}

    def settle(position, to_move, wins, within=inf):
        held = (0, 0) if within == inf else (-1, within + 1)
        _secure(game.arena, table, position, to_move == wins, (1, -within) if wins else held)
        return wins

    name, arguments, answer = game.question.name, game.question.arguments, proof.answer
    if name == "wins":
        return settle(game.root, arguments["p"] == game.mover, answer, arguments.get("within", inf))
    if name == "winning_moves":
        return frozenset(m for m, child in game.openings() if settle(child, False, m in answer))
    winner = answer if name == "winner" else answer[0]
    length = answer[1] if winner and name == "game_length" else inf
    for player in (winner,) if winner else (1, 2):
        settle(game.root, player == game.mover, winner > 0, length)
    if length != inf:
        settle(game.root, winner == game.mover, False, length - 1)
    return winner if name == "winner" else length


def _margin(game, proof):
    arena, known = game.arena, dict.fromkeys(OUTCOME, 0)
    for position, margin in proof.margins:
        nets = [arena.gain(position, c) - known[child] for c, child in arena.options(position)]
        assert margin == max(nets, default=0)
        known[position] = margin
    return known[game.root] if game.mover == 1 else -known[game.root]


_AIMS = {
    "P": lambda outcome: 0,
    "expected_cost": lambda outcome: -outcome.cost,
    "expected_gain": lambda outcome: outcome.gain,
}


def _process(question, promises):
    """No move beats the values, and the given one attains them and may lower the rank."""
    instance, name, event = question.instance, question.name, question.arguments.get("event")
    rows = {promise.node[0]: promise for promise in promises}

    def worth(state):
        return rows[state].bound if state in rows else int(bool(event and event.holds(state)))

    def rank(state):
        return rows[state].rank if state in rows else -inf

    for state, row in rows.items():
        if row.bound == inf:  # a loop that gains, to which no play that surely ends can come
            continue
        attained = row.bound == (0 if name == "P" else -inf)
        for move in instance.moves(state):
            draws = instance.chances(state, move)
            ranks = [rank(o.state) for _, o in draws]
            if row.bound == -inf:
                trap = [r if worth(o.state) == -inf else inf for r, (_, o) in zip(ranks, draws)]
                assert min(trap) < row.rank or max(trap) == row.rank
                continue
            if any(worth(o.state) == -inf for _, o in draws):
                continue
            result = sum(p * (_AIMS[name](o) + worth(o.state)) for p, o in draws)
            assert result <= row.bound
            attained |= result == row.bound and min(ranks) < row.rank and move == row.choice
        assert attained
    starts = list(instance.starts())
    mean = sum(Fraction(1, len(starts)) * worth(state) for state in starts)
    return -mean if name == "expected_cost" else mean
