"""`valid`, by going through every state of the domains."""

from itertools import product

from tests.soundness.naive.advice import Memory, advisers
from tests.soundness.naive.rules import Rules, Unspecified
from tests.soundness.python import NoAnswer

_ASIDE = ("cost", "gain", "observe", "see", "goal", "know")


def valid(tables, name):
    """Any fault makes an argument invalid, so it has `Rules` of its own to note them."""
    rules = Rules(tables)
    try:
        rules.starts()
    except NoAnswer:
        if rules.faulty or not _is_valid(Rules(tables), name, (), has_starts=False):
            raise Unspecified("whether a flaw is met before the lack of a start") from None
        raise
    verdict = _is_valid(Rules(tables), name, aside=())
    if verdict != _is_valid(Rules(tables), name, _ASIDE):
        raise Unspecified("whether an expression counts that moves no state")
    return verdict


def _is_valid(rules, name, aside, has_starts=True):
    keys, in_a_game = rules.tables["arguments"][name], rules.tables["kind"] == "game"
    rules.keys = {
        m: {k: v for k, v in ks.items() if k not in aside} for m, ks in rules.keys.items()
    }
    advice = advisers(rules, [keys["following"]] if "following" in keys else [])

    def holds(state, player):
        try:
            return rules.evaluate(keys["invariant"], rules.names(state, player))
        except NoAnswer:
            raise Unspecified("an invariant that fails") from None

    def height(state, player):
        found = rules.value(keys["decreasing"], rules.names(state, player), (-1,))
        return found if isinstance(found, int) else -1

    def is_kept(state, player):
        for key in {"see", "goal", "know"} - set(aside):
            rules.rule(key, state, player)
        moves = rules.moves(state, player)
        if moves and player in advice:
            named = advice[player].moves([state], Memory(), moves)
            if not named or named.keys() - set(moves):
                return False
            moves = named
        if "decreasing" in keys and height(state, player) < 0:
            return False
        for draw in (d for move in moves for d in rules.outcomes(state, move, player)):
            if any(rules.rule(key, draw.state, player) for key in ("win", "lose", "draw")):
                continue
            onward = draw.state, 3 - player if in_a_game and not draw.again else player
            if not holds(*onward):
                return False
            counts = "decreasing" in keys and not rules.rule("stop", draw.state)
            if counts and height(*onward) >= height(state, player):
                return False
        return True

    starts = rules.starts() if has_starts else []
    if rules.faulty:
        raise Unspecified("a fault among the starts")
    every = product(set(product(*rules.domains.values())), (1, 2) if in_a_game else (1,))
    return (
        all(holds(state, 1) for state in starts)
        and all(is_kept(*at) for at in every if holds(*at) and not rules.rule("stop", at[0]))
        and not rules.faulty
    )
