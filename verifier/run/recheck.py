"""Checks a saved certificate. It loads the kernel, and no engine unless it must prove again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from verifier.kernel import certificate
from verifier.kernel.evidence import require
from verifier.kernel.formats.envelope import Envelope, Json, StatedClaim
from verifier.kernel.proofs import RULES
from verifier.language.comments import expression_without_comments, without_comments
from verifier.language.puzzle import Claim, Puzzle, read_puzzle
from verifier.language.values import show, show_bindings
from verifier.report.recital import runs
from verifier.results import PROVED, REFUTED, Answer, Result, Verdict, labels, listed
from verifier.run import store
from verifier.run.migration import EARLIER, Migration, Unproved
from verifier.run.tasks import Done, Progress, Recheck


def recheck(task: Recheck, tell: Callable[[Progress], None]) -> Done:
    document = certificate.read(store.contents(task.stored))
    migration = Migration(document, task.options.require, tell)
    try:
        theorem = migration.verify()
    except Unproved as why:
        _require_rules(read_puzzle(document["puzzle"]), task.against)
        return Done(task.result(reason=str(why), fault=why.fault))
    _require_rules(theorem.instance.puzzle, task.against)
    if theorem.trust not in (RULES, task.options.require):
        reason = f'its evidence is sound only at the level "{theorem.trust}", not "{RULES}"'
        return Done(task.result(reason=reason))
    result = _result(theorem, document, task.against)
    if not migration.proved_again:
        return Done(result)
    notes = (*result.notes, f"proved again, since {EARLIER}")
    result = replace(result, notes=notes, proved_again=True)
    if not task.update:
        return Done(result)
    from verifier.run.updating import updated

    return Done(result, updated(result, document, migration.accepted, task.name.endswith(".gz")))


def _require_rules(puzzle: Puzzle, against: Puzzle | None) -> None:
    if against:
        require(same_rules(puzzle, against), f"its rules are not those of {against.file}")


def _result(theorem: certificate.Theorem, document: Json, against: Puzzle | None) -> Result:
    fields: dict[str, Any] = {
        "puzzle": theorem.name,
        "params": theorem.instance.params,
        **labels(theorem.instance.puzzle),
        "trust": theorem.trust,
        "recomputed": theorem.recomputed,
        "notes": tuple(_parameters(theorem, against)),
    }
    stated = Envelope(document).statement
    if not isinstance(stated, StatedClaim):
        return Answer(expression=theorem.expression, found=listed(theorem.value), **fields)
    claim = _without_comments(theorem.instance.puzzle, stated.position)
    fields["notes"] += tuple(_sweep(theorem, claim))
    cases = tuple({k: listed(v) for k, v in case.items()} for case in theorem.cases if case)
    return Verdict(
        number=stated.number,
        text=claim.text,
        that=claim.that.place.source.strip(),
        expected=claim.expect,
        verdict=PROVED if theorem.value else REFUTED,
        cases=cases,
        counterexample=cases[-1] if cases and not theorem.value else {},
        **fields,
    )


def _without_comments(puzzle: Puzzle, position: int) -> Claim:
    """A certificate of version 1 or 2 has those of its file."""
    claim = puzzle.claims[position]
    if any("#" in node.place.source for node in (claim.that, *claim.sweep.values())):
        return read_puzzle(without_comments(puzzle.text)).claims[position]
    return claim


def _parameters(theorem: certificate.Theorem, against: Puzzle | None) -> Iterator[str]:
    """Every one, a swept one too: the list that it is swept over may depend on it."""
    usual = (against or theorem.instance.puzzle).params
    whose = against.file if against else "the puzzle's own text"
    params = theorem.instance.params
    if params:
        yield f"with {show_bindings(params, params.values())}"
    for name, value in params.items():
        if show(value) != show(usual[name]):
            yield f"unlike {whose}, which sets {name} to {show(usual[name])}"


def _sweep(theorem: certificate.Theorem, claim: Claim) -> Iterator[str]:
    """The `for` lists as they are written, and then every value that they came to."""
    if not claim.sweep:
        return
    for name, node in claim.sweep.items():
        yield f"for {name} in {node.place.text}"
    *outer, inner = claim.sweep
    holding: dict[str, list[object]] = {}
    for case in theorem.cases if theorem.value else theorem.cases[:-1]:
        if inner in case:  # an endless list has no values to show
            fixed = "".join(f"{name} = {show(case[name])} and " for name in outer)
            holding.setdefault(fixed, []).append(case[inner])
    for fixed, values in holding.items():
        yield f"it holds at {fixed}{inner} = {', '.join(runs(values, show))}"
    if not theorem.value:
        yield f"it fails at {show_bindings(theorem.cases[-1], theorem.cases[-1].values())}"


def same_rules(one: Puzzle, other: Puzzle) -> bool:
    """Whether they differ only in prose, labels, comments, claims and the parameters' values."""
    return _rules(one) == _rules(other)


def _rules(puzzle: Puzzle) -> list[object]:
    tables = [puzzle.definitions, *puzzle.rule_tables()]
    written = [  # a certificate of an earlier release has the file's comments
        [(key, expression_without_comments(node.place.source)) for key, node in table.items()]
        for table in tables
    ]
    return [puzzle.kind, puzzle.stuck, set(puzzle.params), list(puzzle.moves), written]
