"""Parts of a file that look like a common mistake. Each may also be meant, so they are pointed
out only where a value is asked for, or a claim has not come out as expected."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from verifier.clarity.inference import Sorts
from verifier.clarity.sorts import UNKNOWN
from verifier.language.domains import Listed, Permutations, combined
from verifier.language.errors import Failure, PlacedError
from verifier.language.instance import Instance, State
from verifier.language.puzzle import MoveRule
from verifier.language.questions import Question
from verifier.language.tree import Node, is_a_chain, opened, operator_of, parts_below
from verifier.language.values import INF, Value, brief

_LOOK = 3_000  # states times picks
_AFTER_THE_CHOICE = ("observe", "cost", "gain", "again")


def in_the_wording(instance: Instance, sorts: Sorts, goal: Node) -> Iterator[str]:
    puzzle = instance.puzzle
    rules = [node for table in puzzle.rule_tables() for node in table.values()]
    for node in parts_below([goal, *rules], puzzle.definitions):
        if slip := _slip(instance, sorts, node):
            yield f"`{node.place.text}` {slip}"
    for move in puzzle.moves.values():
        with suppress(PlacedError, Failure):
            yield from _stale_tests(instance, move)


def _slip(instance: Instance, sorts: Sorts, node: Node) -> str:
    name, parts = operator_of(node), node.parts
    if is_a_chain(node) and all(operator_of(link) == "!=" for link in parts):
        return "compares only neighbours; for all different, write `len({a, b, c}) == 3`"
    if name == "len" and _is_a_test_of_every_item(sorts, opened(parts[0])):
        return "counts the false items too; to count the true ones, write `sum` for `len`"
    if name == "set" and parts and operator_of(parts[0]) == "[,]":
        written = [part.data for part in parts[0].parts if part.op == "const"]
        if len(set(written)) < len(written):
            return "is a set, which holds each value once; to keep repeats, write a list"
    if name not in ("==", "!="):
        return ""
    if parts[0].op == parts[1].op == "local" and parts[0].data == parts[1].data:
        return "compares a loop's name with itself, and hides any outer one; rename it"
    if any(_is_one_off(instance, item, index) for item, index in (parts, parts[::-1])):
        return "compares items that run from 1 with places that run from 0; add 1 to the place"
    return ""


def _is_a_test_of_every_item(sorts: Sorts, node: Node) -> bool:
    is_unfiltered = node.op == "list" and node.parts[0].parts[1].op == "yield"
    return is_unfiltered and sorts.get(node, UNKNOWN).walked.is_only("condition")


def _is_one_off(instance: Instance, item: Node, index: Node) -> bool:
    """As `hat[i] != i` is, where the hats are 1 to n."""
    if operator_of(item) != "[i]" or item.parts[0].op != "state" or index.op != "local":
        return False
    domain = dict(zip(instance.variables, instance.domains)).get(item.parts[0].data)
    is_its_place = (item.parts[1].op, item.parts[1].data) == ("local", index.data)
    if not (is_its_place and isinstance(domain, Permutations)):
        return False
    return domain.pool == tuple(range(1, len(domain.pool) + 1))


def _stale_tests(instance: Instance, move: MoveRule) -> Iterator[str]:
    """Tests of a variable that the move changes, which have one value wherever it is legal."""
    keys = {key: move.keys[key] for key in _AFTER_THE_CHOICE if key in move.keys}
    for key, root in (keys | {f"next.{name}": x for name, x in move.updates.items()}).items():
        parts = parts_below([root], instance.puzzle.definitions)
        tests = [part.parts[0] for part in parts if part.op == "if"]
        for test in (root, *tests) if key in ("observe", "again") else tests:
            changed = (test.reads & move.updates.keys()) - {key.removeprefix("next.")}
            if changed and not test.free and len(met := _values(instance, move, test)) == 1:
                yield (
                    f"`{test.place.text}` in `{move.name}` is always {brief(met.pop())}, since it "
                    f"reads `{min(changed)}` as it was before the move; for the new value, "
                    f"repeat the expression of `next.{min(changed)}`"
                )
                break


def _values(instance: Instance, move: MoveRule, test: Node) -> set[Value]:
    """Where play goes on and the move is legal. None, if that would take long to find out."""
    guards = [instance.puzzle.rules.get("stop"), move.keys.get("when"), *move.picks.values()]
    read = test.reads.union(*(guard.reads for guard in guards if guard))
    domains = [
        domain if name in read else Listed((next(iter(domain)),))
        for name, domain in zip(instance.variables, instance.domains)
    ]
    picks = (instance.domain(node).size if node.constant else 1 for node in move.picks.values())
    if math.prod(domain.size for domain in domains) * math.prod(picks) > _LOOK:
        return set()
    players = (1, 2) if instance.puzzle.kind == "game" else (0,)
    return {
        instance.datum(test, instance.scope(state, player))
        for state in combined(domains)
        for player in players
        if not instance.holds("stop", state) and _is_open(instance, move, state, player)
    }


def _is_open(instance: Instance, move: MoveRule, state: State, player: int) -> bool:
    scope, when = instance.scope(state, player), move.keys.get("when")
    ways = instance.choices(move.picks, scope)
    return any(not when or instance.datum(when, scope) for _ in ways)


def in_a_count(question: Question) -> Iterator[str]:
    instance = question.instance
    for name, domain in zip(instance.variables, instance.start_domains):
        if question.name == "count" and domain.has_repeats:
            yield (
                f"`count` takes the equal items of `{name}` for different ones; for arrangements "
                "that look different, put `set(...)` around its domain"
            )


def behind_a_surprise(question: Question, answer: Value) -> Iterator[str]:
    """Defaults that a file relies on without a word, and that may be why a claim fails."""
    puzzle = question.instance.puzzle
    moves: Sequence[MoveRule] = list(puzzle.moves.values())
    is_lost = question.kind == "strategy" and (answer is False or answer == INF)
    is_unsure = question.instance.start_count > 1 or any(move.draws for move in moves)
    if is_lost and is_unsure and puzzle.rules.keys() & {"goal", "stop"} == {"goal"}:
        yield (
            "`goal` must hold in every state that the player thinks possible, all at once; "
            "if play ends the moment that it holds, write `stop` in its place"
        )
    if question.kind != "process":
        return
    free = [move.name for move in moves if "when" not in move.keys]
    if len(free) > 1 and not any(move.draws for move in moves):
        yield (
            f"the player chooses between `{free[0]}` and `{free[1]}`, and plays as well as can be; "
            "for chance to choose, write one move with a `random`"
        )
    stop = puzzle.rules.get("stop")
    if unset := sorted(stop.reads - puzzle.start.keys() if stop else ()):
        yield f"`{unset[0]}` has no value in [start], so it begins at random"
