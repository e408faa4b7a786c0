"""Every form of a game, and every way of solving it, against the slow twin."""

import itertools
import os
import random
from collections import Counter
from contextlib import suppress
from functools import cache
from unittest.mock import patch

import pytest

from tests.engines.game.games import Twin, graph_game, guarded_game, heap_game, placement_game
from tests.soundness.settings import changed
from tests.support import instance, read, written
from verifier.compile.game.scores import WIN, earlier
from verifier.engines import tuning
from verifier.engines.engine import Effort
from verifier.engines.game import routes, strategies
from verifier.engines.game.encoding import Encoding
from verifier.engines.game.searched import Searched
from verifier.engines.graphs import reach
from verifier.kernel import judge
from verifier.kernel.game import asks_only_who_wins
from verifier.kernel.game.forms import build
from verifier.kernel.game.walk import board_of
from verifier.language.errors import Place, PuzzleError, Unsupported
from verifier.language.questions import Question
from verifier.report.explain.game import explain
from verifier.solving import Solver

SEEDS = int(os.environ.get("GAME_SEEDS", "40"))


def cases(generate, seed):
    """Questions about one game, each with the twin's answer: None where there is none."""
    model, rng = generate(seed), random.Random(seed)
    going_on = [move for move, (_, _, end) in model.moves(model.start, 1).items() if end is None]
    after = (rng.choice(going_on),) if going_on and rng.random() < 0.3 else ()
    twin, game = Twin(model, after), instance(model.text)
    p, k = rng.choice([1, 2]), rng.randint(0, 5)
    for name, arguments in [
        *((name, {}) for name in ("winner", "winning_moves", "game_length", "nimber", "margin")),
        ("wins", {"p": p}),
        ("wins", {"p": p, "within": k}),
    ]:
        question = Question(game, name, arguments | {"after": after}, Place("test"))
        yield question, getattr(twin, name)(**arguments)


def ways(game):
    """Each way of solving one form, with each reduction on and off."""

    def unlifted(scores):
        with patch.object(tuning, "AFFORDABLE_GAME_CHECK", 0):
            return strategies.strategy_evidence(game, scores)

    def backwards():
        scores = Searched(game.arena, Effort())
        if type(game.root) is not str:
            scores.solve_backwards(game.root)
        return unlifted(scores)

    def by_parts(**off):
        with patch.dict(vars(routes), off):
            return routes.add_parts(game, Effort()).evidence

    yield lambda: routes.search(game, Effort()).evidence
    if game.question.name not in ("margin", "nimber"):
        yield lambda: unlifted(Searched(game.arena, Effort()))
        yield lambda: unlifted(Encoding(game.arena, Effort()))
        yield backwards
    if game.arena.normal and (asks_only_who_wins(game.question) or game.question.name == "nimber"):
        yield by_parts
        yield lambda: by_parts(find_pieces=lambda arena: None)
        yield lambda: by_parts(find_pieces=lambda arena: None, find_symmetries=lambda arena: [])


def every_evidence(question):
    for form in ("literal", "packed") + ("split", "live") * (question.name != "margin"):
        try:
            game = build(question, form)
        except Unsupported:
            continue
        for solve in ways(game) if game.arena.exact or asks_only_who_wins(question) else ():
            with suppress(Unsupported):
                yield read(question, written(solve()))


def features(evidence):
    yield getattr(evidence, "form", "literal")
    for part in evidence.parts():
        yield type(part).__name__
        yield from (name for name in ("pieces", "symmetries") if getattr(part, name, None))


@pytest.mark.parametrize(
    ("generate", "exercised"),
    [
        (graph_game, {"literal", "packed", "Margins", "Replies", "Walk"}),
        (placement_game, {"live", "Nimbers", "pieces", "symmetries"}),
        (heap_game, {"split", "Nimbers"}),
    ],
)
def test_every_route_agrees_with_the_twin(generate, exercised):
    met = Counter()
    for seed in range(SEEDS):
        for question, expected in cases(generate, seed):
            if expected is None:
                with pytest.raises(PuzzleError):
                    Solver().settle(question)
                continue
            assert Solver().settle(question).finding.value == expected, (seed, str(question))
            for evidence in every_evidence(question):
                assert judge.check(question, evidence).value == expected, (seed, str(question))
                explain(question, evidence, expected, full=seed % 2 == 0)  # must never fail
                met.update(features(evidence))
    assert exercised <= set(met)


@pytest.mark.parametrize(("generate", "form"), [(graph_game, "packed"), (placement_game, "live")])
def test_machine_code_finds_the_strategy_that_python_does(generate, form):
    """With positions of several words, and a change to machine code in the middle of the search."""

    def found(game, patience):
        with changed([("INTERPRETED_LINES", patience), ("RUNS_OF_A_LINE", 0)]):
            scores = Searched(game.arena, Effort())
            evidence = strategies.strategy_evidence(game, scores)
            return evidence, scores._machine.is_native, judge.check(game.question, evidence).value

    compiled = 0
    with changed([("POSITION_BITS", 3), ("INTERPRETED_LAP", 50), ("AFFORDABLE_GAME_CHECK", 0)]):
        for seed in range(8):
            for question, expected in itertools.islice(cases(generate, seed), seed % 3, 3, 2):
                with suppress(Unsupported):
                    game = build(question, form)
                    if game.arena.exact or asks_only_who_wins(question):
                        (slow, _, _), (fast, is_native, value) = found(game, 2**60), found(game, 40)
                        assert fast == slow and value == expected, (seed, str(question))
                        compiled += is_native
    assert compiled >= 5


def test_the_bound_from_untouchable_moves_holds_in_every_position():
    decided = Counter()
    for seed in range(6 * SEEDS):
        model = placement_game(seed)
        if "player" not in model.text:
            continue
        try:
            game = build(Question(instance(model.text), "winner", {}, Place("test")), "live")
        except Unsupported:
            continue
        with changed([("POSITION_BITS", 3 if seed % 2 else 62)]):
            board, bound = board_of(game.arena)

        @cache
        def score(position, arena=game.arena):
            return max(
                (earlier(score(child)) for _, child in arena.options(position)), default=-WIN
            )

        for position in reach([game.root], lambda x, a=game.arena: dict(a.options(x)).values()):
            board.put(0, position)
            if claimed := bound and bound.score(0):
                assert score(position) >= claimed if claimed > 0 else score(position) <= claimed
                decided[claimed > 0, abs(claimed) < WIN - 1] += 1
    assert decided[True, True] and decided[False, True]


def test_simplified_guards_allow_the_same_moves_in_every_state():
    for seed in range(3 * SEEDS):
        model = guarded_game(seed)
        arena = build(Question(instance(model.text), "winner", {}, Place("test")), "packed").arena
        for heaps in itertools.product(range(4), repeat=3):
            options = arena.options(arena.position((heaps,), 1))
            assert {arena.move(choice, 1): child for choice, child in options} == {
                move: arena.position((after,), 1)
                for move, (after, _, _) in model.moves(heaps, 1).items()
            }, (seed, heaps)
