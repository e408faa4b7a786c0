"""What a proof about infinitely many cases rests on, and a picture of an event in the plane."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations
from math import atan2

from verifier.engines.regions.trouble import case_in_words
from verifier.kernel import regions
from verifier.kernel.proofs.regions import Cover, Evidence, FailingCase, FlawedCase
from verifier.kernel.regions import reals
from verifier.kernel.regions.reasoning import Reasoner
from verifier.kernel.regions.region import Region
from verifier.language.questions import ForEvery, Question
from verifier.language.solutions import Valuing
from verifier.language.values import INF, Value
from verifier.report.blocks import Block, Corner, Shapes, Text
from verifier.report.wording import state_in_words

_MOST_SHAPES = 400


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    if isinstance(evidence, FailingCase):
        return []
    if isinstance(evidence, FlawedCase):
        chosen = dict(evidence.chosen)
        flaw = regions.flaw_at(question.instance, question.arguments["argument"], chosen)
        return [Text(f"The argument is broken: {flaw}, as at {case_in_words(chosen)}.")]
    if evidence.witness is not None:
        return [Text(f"It holds at {state_in_words(question.instance, evidence.witness)}.")]
    if question.kind == "counting" and not isinstance(question, ForEvery):
        return _of_reals(question, evidence, full)
    offers = regions.offers_of(question.instance.puzzle, evidence)
    may_fail = "fail" in question.instance.puzzle.rules
    lines = list(dict.fromkeys(_relied_on(offer.argument, may_fail) for offer in offers))
    how = "The rules were run on unknown numbers, so no case is left out."
    return [*map(Text, lines), Text(how)]


def _relied_on(argument: Value, may_fail: bool) -> str:
    if not isinstance(argument, Valuing):
        kept = argument.invariant.place.text
        return f"This rests on the argument `{argument.name}`: every move keeps `{kept}`."
    text = {key: f"`{node.place.text}`" for key, node in argument.written.items()}
    whose = "A formula was guessed from small cases, and then proved"
    whose = (
        whose if argument.name == regions.GUESSED else f"The argument `{argument.name}` is valid"
    )
    where = "" if text["invariant"] == "`True`" else f" wherever {text['invariant']}"
    where = where or ("" if argument.answers.op == "call" else " from each state")
    if may_fail and argument.answers.op != "call":
        where += ", unless `rules.fail` holds"
    ends = f", as {text['decreasing']} falls" if "decreasing" in text else ""
    ends = f", with the budget {text['budget']}" if "budget" in text else ends
    return f"{whose}: {text['answers']} is {text['value']}{where}{ends}."


def _of_reals(question: Question, cover: Cover, full: bool) -> list[Block]:
    if question.name == "possible":
        return [Text("The event is false in each of the regions that make up the space.")]
    ascending = sorted(reals.unordered(question))
    order = "".join(f", with `{name}` in ascending order" for name in ascending)
    blocks: list[Block] = [Text(f"It is an exact integral, polytope by polytope{order}.")]
    domains = question.instance.start_domains
    is_plane = sum(x.places if x.is_endless else INF for x in domains) == 2
    if not (full and is_plane and question.name == "P"):
        return blocks
    event, replies = question.arguments["event"], iter(cover.refutations)
    cells = reals.cells(question, lambda x: Reasoner(x, (), event.oracle), lambda *_: next(replies))
    shapes = []
    for region, _, holds in cells:
        corners = _corners(region)
        shapes.append((corners, bool(holds)))
        if ascending:
            shapes.append(([(y, x) for x, y in reversed(corners)], bool(holds)))
    across, up = (atom.name for atom in region.atoms)
    picture = Shapes(f"Where {event.node.place.text} holds", across, up, shapes)
    return [*blocks, picture] if len(shapes) <= _MOST_SHAPES else blocks


def _corners(region: Region) -> list[Corner]:
    """Of a polygon, in order."""
    lines = [
        [fact.polynomial.get(m, 0) for m in ((0,), (1,), ())] for fact in region.facts.values()
    ]
    crossings = {
        (Fraction(b * f - c * e, a * e - b * d), Fraction(c * d - a * f, a * e - b * d))
        for (a, b, c), (d, e, f) in combinations(lines, 2)
        if a * e != b * d
    }
    corners = [(x, y) for x, y in crossings if all(a * x + b * y + c >= 0 for a, b, c in lines)]
    middle_x, middle_y = (sum(values) / len(corners) for values in zip(*corners))
    return sorted(corners, key=lambda corner: atan2(corner[1] - middle_y, corner[0] - middle_x))
