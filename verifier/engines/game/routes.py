"""Which form of the game to solve, and how."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from verifier.compile.game_arena import OUTCOME, Arena, Position, tells_players_apart
from verifier.compile.game_live import Live
from verifier.compile.terms import Unsupported
from verifier.engines.engine import SECOND, Effort, OutOfEffort, Solution
from verifier.engines.game import tables
from verifier.engines.game.pieces import find_pieces
from verifier.engines.game.scores import Scores
from verifier.engines.game.search import Search
from verifier.engines.game.strategies import strategy_evidence
from verifier.engines.game.sums import Sums
from verifier.engines.game.symmetry import find_symmetries
from verifier.kernel.evidence import Evidence, Rejected
from verifier.kernel.game import asks_only_who_wins
from verifier.kernel.game.forms import Game, build
from verifier.language.questions import Question

_SMALL = SECOND // 50  # a search this short may give a strategy that the evaluator can check


def search_literally(question: Question, effort: Effort) -> Solution:
    return _search(build(question, "literal"), "literal", effort)


def search_compiled(question: Question, effort: Effort) -> Solution:
    game, form = _compiled(question)
    if asks_only_who_wins(question) and _is_sum(game):
        with suppress(OutOfEffort):
            return _search(game, form, Effort(_SMALL))
        with suppress(Unsupported):  # a part may loop
            return _by_nimbers(game, form, effort)
    return _search(game, form, effort)


def encode(question: Question, effort: Effort) -> Solution:
    effort.spend(1)  # with no trial at all, do not even compile
    from verifier.engines.game.encoding import Encoding

    try:
        game, form = _compiled(question)
    except Unsupported:
        game, form = build(question, "literal"), "literal"
    return _by_strategy(game, form, Encoding(game.arena, effort))


def _compiled(question: Question) -> tuple[Game, str]:
    if build(question, "literal").root in OUTCOME:
        raise Unsupported("the game is over")
    if question.name == "nimber" and tells_players_apart(question.instance.puzzle):
        raise Unsupported("only the evaluator compares the players' moves")
    for form in () if question.name == "margin" else ("live", "split"):
        with suppress(Unsupported):
            game = build(question, form)
            if game.arena.exact or asks_only_who_wins(question):
                return game, form
    return build(question, "packed"), "packed"


def _is_sum(game: Game) -> bool:
    arena = game.arena
    return arena.normal and (arena.finite or len(arena.parts(game.root)) > 1)


def _search(game: Game, form: str, effort: Effort) -> Solution:
    if game.question.name == "margin":
        return _table(form, "margins", tables.margins(game, effort))
    if game.question.name == "nimber":
        return _by_nimbers(game, form, effort)
    return _by_strategy(game, form, Search(game.arena, effort, _mobility(game.arena)))


def _mobility(arena: Arena) -> Callable[[Position], int] | None:
    """Leave the opponent few moves, and oneself many."""
    if not isinstance(arena, Live):
        return None
    if not arena.turn:
        return int.bit_count
    playable, turn, sign = arena.playable, arena.turn, -1 if arena.stuck == "wins" else 1
    return lambda child: sign * (playable(child).bit_count() - playable(child ^ turn).bit_count())


def _by_strategy(game: Game, form: str, scores: Scores) -> Solution:
    evidence = strategy_evidence(game, form, scores)
    return Solution(
        evidence, scores.model() | {"form": form, "strategy": len(evidence["strategy"])}
    )


def _by_nimbers(game: Game, form: str, effort: Effort) -> Solution:
    if not (isinstance(game.arena, Live) and game.arena.normal):
        return _table(form, "nimbers", tables.nimbers(game, effort))
    question, extra = game.question, {}
    if pieces := find_pieces(game.arena):
        with suppress(Rejected):
            game, extra = build(question, form, pieces), {"pieces": pieces}
    assert isinstance(game.arena, Live)
    positions = [game.root]
    if question.name == "winning_moves":
        positions = [child for _, child in game.openings() if child not in OUTCOME]
    symmetries = [] if extra else find_symmetries(game.arena)
    extra |= {"symmetries": symmetries} if symmetries else {}
    entries = Sums(game.arena, symmetries, effort).entries(
        positions, exactly=question.name == "nimber"
    )
    solution = _table(form, "nimbers", entries)
    return solution._replace(evidence=solution.evidence | extra)


def _table(form: str, key: str, entries: Evidence) -> Solution:
    return Solution({"form": form, key: entries}, {"form": form, key: len(entries)})
