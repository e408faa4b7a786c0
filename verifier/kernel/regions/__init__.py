"""Checks what is said of infinitely many cases, by running the reference evaluator on unknowns.

polynomials, refutations   facts about signs, and why some cannot all hold
region                     cuts the cases into regions, in each of which a run meets no doubt
numbers, functions, sums   unknown numbers, and the arithmetic on them
domains, operations        the rest of the language, where a value may hold one
evaluation, play           the evaluator and the rules, on those
arguments                  when an argument is valid
reasoning                  a claim, and the questions that it asks
reals, volumes             questions about numbers that are drawn from intervals
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.kernel.evidence import Rejected, require
from verifier.kernel.judge import truth, values_of
from verifier.kernel.proofs.regions import Cover, Evidence, FailingCase, FlawedCase, Guess
from verifier.kernel.regions import reals
from verifier.kernel.regions.domains import is_open
from verifier.kernel.regions.reasoning import (
    VALIDITY,
    Offer,
    Reasoner,
    check_argument,
    require_starts,
)
from verifier.kernel.regions.region import Excused, Flaw, Point, Prover, Region, explore
from verifier.language.errors import Failure, OverLimit, Place, PuzzleError
from verifier.language.instance import Instance, State
from verifier.language.puzzle import Puzzle
from verifier.language.questions import ForEvery, Formula, Question
from verifier.language.setting import Oracle
from verifier.language.solution_reader import require_answerable
from verifier.language.solutions import Argument, Valuing
from verifier.language.values import Table, Value, require_exact
from verifier.model.arguments.conclusions import Conclusion

GUESSED = "a guess"  # which no argument of a file can be called


def check(question: Question, proof: Evidence) -> Value:
    if isinstance(proof, FailingCase):
        if not isinstance(question, ForEvery):
            raise Rejected("this evidence is for a claim")
        require(not holds_at(question, proof.values, question.oracle), "the claim holds there")
        return Table(zip(dict(question.lists), proof.values))
    if isinstance(proof, FlawedCase):
        require(question.name == "valid", "this evidence is for `valid`")
        argument = question.arguments["argument"]
        require(flaw_at(question.instance, argument, dict(proof.chosen)), "there is no flaw there")
        return False
    replies = list(reversed(proof.refutations))
    offered = offers_of(question.instance.puzzle, proof)
    return answer(question, offered, lambda *_: replies.pop(), proof.witness)


def holds_at(claim: ForEvery, values: Sequence[Value], oracle: Oracle) -> bool:
    """By the plain evaluator."""
    case = claim.instance
    for (name, node), value in zip(claim.lists, values, strict=True):
        require(value in (domain := values_of(case, node, oracle)), "a value is not in its list")
        case = case.at({name: domain.own_copy(value)}, node.place)
    return truth(claim.that, require_exact(case.datum(claim.that, case.scope(oracle=oracle))))


def flaw_at(
    instance: Instance,
    argument: Argument | Valuing,
    chosen: dict[str, Value],
    wanted: Conclusion = VALIDITY,
) -> str:
    """What is wrong with the argument in one concrete case, if anything is."""
    point = Point(chosen)
    try:
        check_argument(Reasoner(point, (), None).opened(instance), argument, wanted)
    except Flaw as flaw:
        return str(flaw)
    except PuzzleError as error:  # the puzzle's own, unless a sum has brought in an unknown
        return "" if point.atoms else f"an expression fails: {error.message}"
    except (Excused, OverLimit, Failure):
        pass
    return ""


def offers_of(puzzle: Puzzle, proof: Cover) -> list[Offer]:
    own: dict[str, Argument | Valuing] = {**puzzle.arguments, **puzzle.valuings}
    named = [Offer(own[name], conclusion) for name, conclusion in proof.arguments]
    return named + [Offer(guessed(puzzle, guess)) for guess in proof.guesses]


def guessed(puzzle: Puzzle, guess: Guess) -> Valuing:
    """It is checked like the file's own, so all that matters here is that it has their form."""
    written = {"invariant": "True"} | dict(guess.written)
    try:
        nodes = {k: puzzle.names.resolve(Place("a guess", source=x)) for k, x in written.items()}
        require_answerable(nodes["answers"], puzzle.kind)
    except PuzzleError as error:
        raise Rejected(f"a guess cannot be read: {error.message}") from None
    return Valuing(GUESSED, **nodes)


def answer(
    question: Question,
    offered: Sequence[Offer],
    prover: Prover,
    witness: State | None = None,
) -> Value:
    """The engine comes this way too, with a prover that searches. Raises Stuck."""
    formulas = [x for x in question.arguments.values() if isinstance(x, Formula)]
    outer = question.oracle if isinstance(question, ForEvery) else None
    outer = formulas[0].oracle if formulas else outer

    def reasoner(region: Region) -> Reasoner:
        return Reasoner(region, offered, outer)

    def run(region: Region) -> Value:
        if isinstance(question, ForEvery):
            reasoner(region).check_claim(question)
            return True
        own = reasoner(region)
        return own.answer(own.adopted(question))

    if not isinstance(question, ForEvery):
        require_starts(question.instance)
        if question.kind == "counting":
            return reals.answer(question, reasoner, prover, witness)
    first, *others = (value for _, value in explore(run, prover))
    require(not is_open(first) and all(x == first for x in others), "there is no one answer")
    return first
