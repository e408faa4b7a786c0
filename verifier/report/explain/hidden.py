"""How to play where the state is hidden, by what a player has seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial

from verifier.kernel.proofs.play import Equilibrium, Mixes
from verifier.language.questions import Question
from verifier.language.values import Move, Number, Value, brief, exact, order
from verifier.model.dynamics import Dynamics
from verifier.model.world import Stage
from verifier.report.blocks import Block, Branch
from verifier.report.explain import telling
from verifier.report.explain.abridging import cut, most_rows
from verifier.report.explain.policy import Choice, Line, Policy
from verifier.report.numbers import short
from verifier.report.wording import state_in_words

_MOST_COLUMNS = 6

# One player chooses. A stage holds a belief: the true stages that are possible, with weights.


class _WhileItMatters(Policy[Stage]):
    """Only the stages at which a move is made, in a fixed order."""

    def __init__(self, starts: Sequence[Stage], played: Mapping[Stage, Choice[Stage]]) -> None:
        self._played = played
        self.starts = self._among(starts)

    def choice(self, position: Stage) -> Choice[Stage]:
        move, outcomes = self._played[position]
        return Choice(move, self._among(outcomes))

    def _among(self, stages: Iterable[Stage]) -> list[Stage]:
        return sorted((stage for stage in stages if stage in self._played), key=order)


def tree(
    question: Question, starts: Sequence[Stage], played: Mapping[Stage, Choice[Stage]], full: bool
) -> list[Branch]:
    policy = _WhileItMatters(starts, played)
    return telling.tree(policy, 2 * most_rows(full), partial(_sight, question))


def _sight(question: Question, line: Line[Stage]) -> str:
    """What the player has just been shown, on coming to a belief."""
    dynamics, (_, _, belief) = question.instance.derived(Dynamics), line.positions[-1]
    move = line.moves[-1] if line.moves and isinstance(line.moves[-1], Move) else None
    observe, see = telling.sources_of_sight(question.instance.puzzle, move)
    believed = {true[:2] for true, _ in belief}
    shown = []
    if move and observe:
        _, _, earlier = line.positions[-2]
        leaves: dict[Value, set[Value]] = {}  # the situations that each observation may leave
        for true, _ in earlier:
            for result in dynamics.remembered_results(true[:2], move):
                leaves.setdefault(result.observed, set()).add(result.situation)
        fitting = [observed for observed in leaves if believed <= leaves[observed]]
        if len(fitting) == 1:
            shown.append(brief(fitting[0]))
    if see:
        seen, _ = dynamics.shown(min(believed, key=order), 0)
        shown.append(brief(seen))
    return f"you see {' and '.join(shown)}" if shown else _likeliest(question, belief)


def _likeliest(question: Question, belief: Value) -> str:
    (state, _, _), weight = max(sorted(belief, key=order), key=lambda entry: entry[1])
    chance = exact(Fraction(weight, sum(weight for _, weight in belief)))
    return f"{state_in_words(question.instance, state)} has the chance {short(chance)}"


def best_reply(
    question: Question, played: Mapping[Stage, Choice[Stage]], full: bool
) -> list[Block]:
    """The other player's, to a rule, by what that player sees."""
    (rule,), dynamics = question.rules, question.instance.derived(Dynamics)
    replies: dict[Value, list[str]] = {}
    for (_, turn, belief), choice in played.items():
        if turn != rule.player:
            true, _ = next(iter(belief))
            seen, _ = dynamics.shown(true[:2], 3 - rule.player)
            replies.setdefault(seen, []).append(str(choice.move))
    sights = sorted(replies, key=order)
    rows = [[brief(seen), " or ".join(dict.fromkeys(replies[seen]))] for seen in sights]
    caption = f"Player {3 - rule.player}'s best reply to `{rule.name}`"
    return cut(caption, ["Sees", "Plays"], rows[: most_rows(full)], len(rows))


# Both players choose, and mix their moves


def mixes_of_both(evidence: Equilibrium, full: bool) -> list[Block]:
    limit = most_rows(full)
    tables = enumerate((evidence.first, evidence.second), 1)
    return [block for player, mixes in tables if mixes for block in _table(player, mixes, limit)]


def chances_in(mix: Value) -> dict[Move, Number]:
    total = sum(mix.values())
    return {move: exact(Fraction(weight) / total) for move, weight in mix.items()}


def _table(player: int, mixes: Mixes, limit: int) -> list[Block]:
    mixes = tuple(sorted(mixes, key=lambda entry: (len(entry[0]), order(entry[0]))))
    sights = _sights([past for past, _ in mixes])
    chances = [chances_in(mix) for _, mix in mixes]
    moves = sorted({move for mix in chances for move in mix}, key=order)
    if len(moves) <= _MOST_COLUMNS:
        headers = list(map(str, moves))
        cells = [[short(mix.get(move, 0)) for move in moves] for mix in chances]
    else:
        headers = ["Chances"]
        cells = [[", ".join(f"{move}: {short(p)}" for move, p in mix.items())] for mix in chances]
    rows = [[sight, *row] for sight, row in zip(sights, cells)]
    return cut(f"How player {player} mixes", ["Sees", *headers], rows[:limit], len(rows))


def _sights(pasts: Sequence[Value]) -> list[str]:
    """The last showing alone, unless two pasts end in it."""
    uses = Counter(past[-1] for past in pasts)
    return [brief(past[-1][0]) if uses[past[-1]] == 1 else _whole(past) for past in pasts]


def _whole(past: Value) -> str:
    return ", then ".join(
        str(event) if isinstance(event, Move) else brief(event[0]) for event in past
    )
