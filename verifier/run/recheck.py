"""Checks a saved certificate. It loads the kernel, and no engine."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from verifier.kernel import certificate
from verifier.kernel.evidence import require
from verifier.kernel.proofs import RULES
from verifier.language.comments import expression_without_comments
from verifier.language.puzzle import Puzzle
from verifier.language.values import show, show_bindings
from verifier.report.recital import runs
from verifier.results import PROVED, REFUTED, Answer, Verdict, labels, listed
from verifier.run import store
from verifier.run.tasks import Done, Progress, Recheck


def recheck(task: Recheck, tell: Callable[[Progress], None]) -> Done:
    theorem = certificate.verify(certificate.read(store.contents(task.stored)))
    puzzle, claim = theorem.instance.puzzle, theorem.claim
    if task.against:
        require(same_rules(puzzle, task.against), f"its rules are not those of {task.against.file}")
    if theorem.trust not in (RULES, task.options.require):
        reason = f'its evidence is sound only at the level "{theorem.trust}", not "{RULES}"'
        return Done(task.result(reason=reason))
    fields: dict[str, Any] = {
        "puzzle": theorem.name,
        "params": theorem.instance.params,
        **labels(puzzle),
        "trust": theorem.trust,
        "recomputed": theorem.recomputed,
        "notes": (*_parameters(theorem, task.against), *_sweep(theorem)),
    }
    if claim is None:
        return Done(Answer(expression=theorem.expression, found=listed(theorem.value), **fields))
    cases = tuple({k: listed(v) for k, v in case.items()} for case in theorem.cases if case)
    return Done(
        Verdict(
            number=puzzle.claims.index(claim) + 1,
            text=claim.text,
            that=theorem.expression.strip(),
            expected=claim.expect,
            verdict=PROVED if theorem.value else REFUTED,
            cases=cases,
            counterexample=cases[-1] if cases and not theorem.value else {},
            **fields,
        )
    )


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


def _sweep(theorem: certificate.Theorem) -> Iterator[str]:
    """The `for` lists as they are written, and then every value that they came to."""
    if not (theorem.claim and theorem.claim.sweep):
        return
    for name, node in theorem.claim.sweep.items():
        yield f"for {name} in {node.place.text}"
    *outer, inner = theorem.claim.sweep
    holding: dict[str, list[object]] = {}
    for case in theorem.cases if theorem.value else theorem.cases[:-1]:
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
