"""Checks answers about strategy puzzles: an upper bound by replay, a lower one by an invariant.

upper, lower          the two bounds
members               the states and moves that the evidence names
transitions           the moves on those states, and on `classes` of them
sets, steps           the same on sets of states, which is one of the `spaces`
pairs, hitting_sets   two special bounds: a fixed plan under `know`, and shots
trees, unlisted       bounds by SAT, on listed states and on the compiled rules
arrays                the same checks on large tables
guard, sampling       the compiled rules against the evaluator
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from verifier.kernel.evidence import Rejected, between, require
from verifier.kernel.proofs.strategy import Bracket, Defeat, Evidence, PlayedOut, Replayed, Unbeaten
from verifier.kernel.strategy import lower, upper
from verifier.kernel.strategy.members import require_starts
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Number, Value, exact, order
from verifier.model.knowledge import InfoSet, Knowledge, Play

# Whether some sets may yet be finished in so many moves: False only where that is ruled out.
Viable = Callable[[Collection[InfoSet], Number], bool]


def check(question: Question, proof: Evidence) -> Value:
    play, plan = question.instance.derived(Play), question.arguments.get("plan", ())
    match question.name, proof:
        case "finish_chances", PlayedOut():
            return play.finish_chances(plan)
        case "works", PlayedOut() | Replayed() | Unbeaten() as works:
            upper.require_works(play, plan, works)
            return True
        case "works", Defeat(starts):
            require_starts(play, starts)
            require(
                not play.works(plan, play.start_among(starts)), "the plan works from these starts"
            )
            return False
        case name, Bracket() as bracket if name not in ("finish_chances", "works"):
            return _from_bounds(question, play, bracket)
    raise Rejected("this evidence is for another sort of question")


def _from_bounds(question: Question, play: Play, proof: Bracket) -> Value:
    name = question.name
    priced = name == "least_cost"
    fixed = name == "shortest_plans" or not play.adaptive
    high = INF if proof.upper is None else upper.check(play, proof.upper, priced, fixed)
    low, at_least = lower.check(play, proof.lower, priced, fixed)
    optimum = between(exact(low), high)
    if name in ("fewest_moves", "least_cost"):
        return optimum
    if name == "solvable":
        return _solvable(low, high, question.arguments.get("within", INF))
    require(low == high, "the fewest moves are not settled")
    if high == INF:
        return frozenset()

    def viable(sets: Collection[InfoSet], moves: Number) -> bool:
        return at_least(sets) <= moves

    if name == "shortest_plans":
        return frozenset(shortest_plans(play, viable, high))
    return frozenset(_best_openings(play, viable, high, proof))


def _solvable(low: Number, high: Number, within: Number) -> bool:
    if high < INF and high <= within:
        return True
    require(low == INF or low > within, "this settles nothing")
    return False


def _best_openings(play: Play, viable: Viable, moves: Number, proof: Bracket) -> Iterator[Move]:
    """Every opening that the lower bound does not rule out must come with its strategy."""
    for (sets, move), strategy in zip(openings(play, viable, moves), proof.openings, strict=True):
        first, length = upper.check_opening(play, sets, strategy, proof.upper)
        shown = first == move and length <= moves
        require(shown, f"{move} is not shown to begin a shortest strategy")
        yield move


def openings(play: Play, viable: Viable, moves: Number) -> Iterator[tuple[list[InfoSet], Move]]:
    """In a fixed order. What is seen at the start may decide an adaptive player's first move."""
    start = list((play.start() or {}).values())
    if not start or not moves:
        return
    situations = [[possible] for possible in start] if play.adaptive else [start]
    for sets in situations:
        for move in sorted(play.candidates(sets), key=order):
            results = [play.advance(possible, move) for possible in sets]
            later = [possible for result in results for possible in (result or {}).values()]
            if None not in results and viable(later, moves - 1):
                yield sets, move


def shortest_plans(play: Play, viable: Viable, moves: Number) -> list[tuple[Move, ...]]:
    """Tries every list of this many moves, but for those that the lower bound rules out."""
    start = play.knowledge((play.start() or {}).values())
    prefixes: dict[Knowledge, list[tuple[Move, ...]]] = {start: [()]}
    for left in reversed(range(int(moves))):
        earlier, prefixes = prefixes, {}
        for knowledge, plans in earlier.items():
            for move in play.candidates(knowledge):
                later = play.follow(knowledge, move)
                if later is not None and viable(later, left):
                    prefixes.setdefault(later, []).extend((*plan, move) for plan in plans)
    finished = (knowledge for knowledge in prefixes if all(map(play.may_end, knowledge)))
    return [plan for knowledge in finished for plan in prefixes[knowledge]]
