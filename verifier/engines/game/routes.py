"""Which form of the game to solve, and how."""

from __future__ import annotations

import math
from contextlib import suppress

from verifier.compile.game.live import Live
from verifier.engines import tuning
from verifier.engines.engine import Effort, OutOfEffort, Solution
from verifier.engines.game import tables
from verifier.engines.game.costs import before_compiling, compiling_pays, prices_in
from verifier.engines.game.scores import Scores
from verifier.engines.game.searched import Searched
from verifier.engines.game.strategies import size_of, strategy_evidence
from verifier.engines.game.sums import Sums
from verifier.engines.game.symmetry import find_pieces, find_symmetries
from verifier.kernel.evidence import Rejected
from verifier.kernel.game import asks_only_who_wins
from verifier.kernel.game.forms import Game, build
from verifier.kernel.proofs import RULES
from verifier.kernel.proofs.game import Evidence, InForm, Margins, Nimbers, Replies, Walk
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.model.arena import ENDINGS, OUTCOME, tells_players_apart
from verifier.model.literal import origin


def search_literal(question: Question, effort: Effort) -> Solution:
    game = build(question, "literal")
    if game.root not in OUTCOME:  # a search pays afterwards, and one position may be too dear
        effort.spend(prices_in(game.arena).of(len(question.instance.moves(*game.root))))
    return search(game, effort)


def search_compiled(question: Question, effort: Effort) -> Solution:
    game = _compiled(question)
    arena = game.arena
    if effort.require == RULES:  # only a strategy can be rewritten in literal states
        if question.name in ("margin", "nimber"):
            raise Unsupported("its values would be checked in the compiled rules")
    elif asks_only_who_wins(question) and ((arena.normal and arena.finite) or _is_sum(game)):
        with suppress(OutOfEffort):
            return search(game, Effort(tuning.SHORT_GAME_SEARCH))
        with suppress(Unsupported):  # a part may loop
            return _as_a_strategy_if_small(game, add_parts(game, effort))
    return search(game, effort)


def _as_a_strategy_if_small(game: Game, by_nimbers: Solution) -> Solution:
    """The evaluator can then check it. A sum's positions are the product of its parts'."""
    arena = game.arena
    positions = math.prod(1 + len(arena.options(part)) for part in arena.parts(game.root))
    if max(positions, int(by_nimbers.model["nimbers"])) <= tuning.SMALL_SUM:
        with suppress(OutOfEffort):
            return search(game, Effort(tuning.SMALL_SUM_PATIENCE * tuning.SHORT_GAME_SEARCH))
    return by_nimbers


def encode(question: Question, effort: Effort) -> Solution:
    """Over merged positions if the game compiles, and over literal states if not."""
    effort.spend(1)  # with no trial at all, do not even compile
    if before_compiling(question.instance) > effort.budget:
        raise OutOfEffort
    from verifier.engines.game.encoding import Encoding

    try:
        game = _compiled(question)
    except Unsupported:
        game = build(question, "literal")
    return _strategy(game, Encoding(game.arena, effort))


def _compiled(question: Question) -> Game:
    start, mover = origin(question)
    if start in OUTCOME:
        raise Unsupported("the game is over")
    if not question.instance.derived(compiling_pays, start[0], mover):
        raise Unsupported("the compiled rules would be slower than the evaluator")
    if question.name == "nimber" and tells_players_apart(question.instance.puzzle):
        raise Unsupported("only the evaluator compares the players' moves")
    has_endings = not ENDINGS.keys().isdisjoint(question.instance.puzzle.rules)
    if question.name != "margin" and (asks_only_who_wins(question) or not has_endings):
        with suppress(Unsupported):
            return build(question, "live")
        with suppress(Unsupported):
            if has_endings and _is_sum(game := build(question, "split")):
                return game
    return build(question, "packed")


def _is_sum(game: Game) -> bool:
    return game.arena.normal and len(game.arena.parts(game.root)) > 1


def search(game: Game, effort: Effort) -> Solution:
    if game.question.name == "margin":
        margins = tables.margins(game, effort)
        return Solution(_in_form(game, margins), {"margins": len(margins.margins)})
    if game.question.name == "nimber":
        return add_parts(game, effort)
    return _strategy(game, Searched(game.arena, effort))


def add_parts(game: Game, effort: Effort) -> Solution:
    """Settles normal play by the nimbers of its parts."""
    question, arena = game.question, game.arena
    if not (isinstance(arena, Live) and arena.normal):
        nimbers = tables.nimbers(game, effort)
        return Solution(_in_form(game, nimbers), {"nimbers": len(nimbers.entries)})
    if pieces := find_pieces(arena):
        try:
            game = build(question, game.form, pieces)
        except (Rejected, Unsupported):
            pieces = None
    symmetries = () if pieces else tuple(map(tuple, find_symmetries(arena)))
    positions = [game.root]
    if question.name == "winning_moves":
        positions = [child for _, child in game.openings() if child not in OUTCOME]
    assert isinstance(game.arena, Live)
    entries = Sums(game.arena, symmetries, effort).entries(positions, question.name == "nimber")
    proof = InForm(game.form, Nimbers(entries, symmetries), pieces)
    return Solution(proof, {"nimbers": len(entries)})


def _strategy(game: Game, scores: Scores) -> Solution:
    evidence = strategy_evidence(game, scores)
    (proof,) = (part for part in evidence.parts() if isinstance(part, Replies | Walk))
    return Solution(evidence, scores.describe() | {"strategy entries": size_of(proof)})


def _in_form(game: Game, proof: Margins | Nimbers) -> Evidence:
    return proof if game.form == "literal" else InForm(game.form, proof)
