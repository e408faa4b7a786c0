"""SAT against the evaluator, and what arguments conclude against a search that knows of none."""

from collections import Counter

from tests.engines.argument.puzzles import puzzle
from tests.support import instance, question, read, written
from verifier.compile import thresholds
from verifier.engines import argument as argument_engines
from verifier.engines.argument.listing import SpotSearch
from verifier.engines.argument.refuting import Refuting
from verifier.engines.engine import Effort
from verifier.kernel import judge
from verifier.kernel.proofs.argument import EveryState, NoFlaw
from verifier.language.errors import PuzzleError, Unsupported
from verifier.model.arguments.conclusions import routes
from verifier.solving import Solver

STATES = ["always(x > 0)", "always(sum(b) < 4)", "reachable(x == 1 and b[0]) == 0"]
QUESTIONS = {
    "strategy": ["solvable()", "fewest_moves()", "works([m0(1)])", "best_first_moves()", *STATES],
    "game": ["winner()", "wins(1)", "wins(2)", "wins(1, within=2)", "win_chance(2)", *STATES],
    "process": STATES,
}


def validity(seed):
    """How the evaluator judges the argument, once SAT is seen to agree."""
    asked = question(puzzle(seed), "valid(a)")
    found, argument = asked.instance, asked.arguments["argument"]
    listed = SpotSearch(found, Effort()).validity(argument)
    refuted = Refuting(found, Effort()).validity(argument)
    values = {judge.check(asked, read(asked, written(proof))).value for proof in (listed, refuted)}
    assert values == {isinstance(listed, EveryState)} == {isinstance(refuted, NoFlaw)}, seed
    return type(listed).__name__


def conclusions(seed):
    """The name of each question that an argument settles, with the value, which search shares."""
    text = puzzle(seed)
    kind = instance(text).puzzle.kind
    for expression in QUESTIONS[kind]:
        for rules in ("", "r", "other", "[r, other]") if kind != "strategy" else ("",):
            following = (
                expression.replace(") ==", "@ ==") if "==" in expression else expression[:-1] + "@"
            )
            following = following.replace("@", f", following={rules})" if rules else ")")
            yield from _concluded(seed, text, following.replace("(, ", "("))


def _concluded(seed, text, expression):
    try:
        asked = question(text, expression)
    except PuzzleError:  # two rules for one player, or a plan with no such move
        return
    values = []
    for engine in argument_engines.engines(asked) if routes(asked) else ():
        try:
            proof = engine.solve(asked, Effort()).evidence
            values.append(judge.check(asked, read(asked, written(proof))).value)
        except Unsupported:
            values.append(None)
    if any(value is not None for value in values):
        plain = question(puzzle(seed, with_argument=False), expression)
        assert values == [Solver("search").settle(plain).finding.value] * 2, (seed, expression)
        yield asked.name, values[0]


def test_sat_and_the_evaluator_agree_on_validity(monkeypatch):
    met = Counter(map(validity, range(25)))
    monkeypatch.setattr(thresholds, "LARGE_CONDITION", 0)
    met.update(map(validity, range(25, 40)))
    assert min(met[name] for name in ("EveryState", "FlawedStart", "FlawedState")) >= 2


def test_an_argument_never_changes_a_value():
    met = {found for seed in (6, 105, 115) for found in conclusions(seed)}
    assert met >= {("solvable", False), ("always", True), ("wins", False), ("win_chance", 0)}
