"""Results as JUnit XML, for CI systems: a suite for each puzzle, a case for each claim."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verifier.language.errors import PuzzleError
from verifier.report.data import label_fields
from verifier.report.paths import public, with_public_paths
from verifier.report.quoting import error_text, for_a_log, one_line
from verifier.report.terminal import Terminal
from verifier.report.wording import headline, subject, why_unknown
from verifier.results import UNKNOWN, Verdict


def junit(
    verdicts: Sequence[Verdict],
    errors: Sequence[PuzzleError],
    cut_short: str = "",
    typed_paths: Sequence[str] = (),
) -> str:
    """UNKNOWN is an error and not a skip: a claim that is no longer proved must not look green.
    Nor must a run that was `cut_short`."""
    root = Element("testsuites", name="puzzle-verifier")
    suites: dict[str, Element] = {}

    def case(suite: str, name: str, seconds: float = 0) -> Element:
        suite = one_line(suite)
        if suite not in suites:
            suites[suite] = SubElement(root, "testsuite", name=suite)
        names = {"classname": suite, "name": one_line(name), "time": f"{seconds:.3f}"}
        return SubElement(suites[suite], "testcase", names)

    for verdict in verdicts:
        verdict = replace(verdict, reason=with_public_paths(verdict.reason, typed_paths))
        seconds = sum(fact.solve_seconds + fact.check_seconds for fact in verdict.facts)
        entry = case(subject(verdict), f"claim {verdict.number}: {verdict.text}", seconds)
        _label(suites[entry.attrib["classname"]], verdict)
        if verdict.ok:
            detail = SubElement(entry, "system-out")
        elif verdict.verdict == UNKNOWN:
            detail = SubElement(
                entry, "error", message=one_line(f"UNKNOWN: {why_unknown(verdict)}")
            )
        else:
            detail = SubElement(entry, "failure", message=headline(verdict))
        detail.text = "\n".join(Terminal().verdict(verdict))
    for error in errors:
        place = error.place and error.place._replace(file=public(error.place.file))
        entry = case(place.file if place else "verifier", place.heading() if place else "input")
        message = one_line(with_public_paths(error.message, typed_paths))
        detail = SubElement(entry, "error", message=message)
        detail.text = with_public_paths(error_text(error), typed_paths)
    if cut_short:
        SubElement(case("verifier", "the run finishes"), "error", message=cut_short)
    for element in (root, *suites.values()):
        for total, name in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(total, str(len(element.findall(f".//{name}"))))
        element.set("time", f"{sum(float(c.attrib['time']) for c in element.iter('testcase')):.3f}")
    indent(root)
    text = for_a_log(tostring(root, encoding="unicode"), "&#{};")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _label(suite: Element, verdict: Verdict) -> None:
    if suite.find("properties") is None and (fields := label_fields(verdict)):
        suite.insert(0, properties := Element("properties"))
        for name, text in fields.items():
            SubElement(properties, "property", name=one_line(name), value=one_line(text))
