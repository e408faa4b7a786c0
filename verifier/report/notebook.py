"""An answer or a verdict as a notebook shows it."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.report import claims, html, wording
from verifier.report.numbers import readable
from verifier.report.page import Badge, Card, Fields, Heading, InlineCode, Line, Paragraph, Part
from verifier.results import Answer, Result, Verdict


def shown(result: Result) -> str:
    if isinstance(result, Verdict):
        title: Line = result.text
        tone = wording.tone([result])
    else:
        assert isinstance(result, Answer)
        title, tone = InlineCode(result.expression), "good" if result.known else "open"
    parts: list[Part] = [
        Heading(3, title),
        Fields([("Puzzle", wording.subject(result)), *_findings(result)]),
        *(Paragraph(warning, "warning") for warning in result.warnings),
    ]
    for fact in (fact for fact in result.facts if fact.explanation):
        parts += [Heading(4, claims.asked(fact))] if len(result.facts) > 1 else []
        parts += fact.explanation
    return html.fragment([Card("", tone, parts)])


def _findings(result: Answer | Verdict) -> Iterator[tuple[Line, Line]]:
    if isinstance(result, Verdict):
        yield "Claim", InlineCode(result.that)
        yield from claims.outcome(result)
    elif result.known:
        yield "Value", readable(result.value)
        yield "Trust", wording.basis(result)
    else:
        yield "Value", Badge("UNKNOWN", "open")
        yield "Why", wording.why_unknown(result)
