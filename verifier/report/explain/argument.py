"""Where an argument breaks, or what a valid one shows."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.kernel.argument import flaw_in
from verifier.kernel.proofs.argument import (
    Deduction,
    EveryState,
    Evidence,
    FlawedStart,
    FlawedState,
    Inference,
)
from verifier.language.errors import PuzzleError
from verifier.language.evaluator import bind
from verifier.language.instance import Instance, State
from verifier.language.questions import Question
from verifier.language.setting import Scope
from verifier.language.solutions import Argument
from verifier.language.tree import Node, pattern_names
from verifier.language.values import Value, brief, items, show_bindings
from verifier.model.arguments.conclusions import NO_SUCCESS, NO_WIN, SURE_WIN
from verifier.model.arguments.induction import Fault, Flaw, Obligations
from verifier.model.arguments.nearby import Nearby
from verifier.model.arguments.probe import Spot
from verifier.report.blocks import Block, Text
from verifier.report.explain.abridging import numbered
from verifier.report.numbers import counted
from verifier.report.pictures import Frame, strip
from verifier.report.wording import state_in_words

_WALK = 10_000  # tries, in looking for a way to a flaw
_CONCLUDED = {
    NO_SUCCESS.name: "its invariant excludes both `goal` and `stop`, so play never succeeds",
    "always": "the condition holds wherever its invariant does",
    "never": "the condition is false wherever its invariant holds",
    **{NO_WIN[p].name: f"no ending that it allows is a win for player {p}" for p in (1, 2)},
    **{
        SURE_WIN[p].name: f"play ends, and every ending that it allows is a win for player {p}"
        for p in (1, 2)
    },
}


def explain(question: Question, evidence: Evidence, value: Value, full: bool) -> list[Block]:
    instance = question.instance
    if isinstance(evidence, Deduction):
        return [Text(_inferred(instance, inference)) for inference in evidence.inferences]
    induction = instance.derived(Obligations, question.arguments["argument"])
    if not isinstance(evidence, FlawedStart | FlawedState):
        return [Text(_validity(induction, isinstance(evidence, EveryState)))]
    flaw = flaw_in(induction, evidence)
    blocks: list[Block] = [Text(line) for line in _flaw(induction, flaw)]
    blocks += strip(instance, "Where it breaks", _frames(flaw), full)
    if isinstance(evidence, FlawedState):
        blocks.append(_reachability(instance, induction.argument, flaw.spot, full))
    return blocks


def _frames(flaw: Flaw) -> Iterator[Frame]:
    spot, after = flaw.spot, flaw.after
    yield Frame("before" if after else "", spot.state, spot.player)
    if after:
        yield Frame(f"after {spot.move}", after[0], int(after[1]))


def _inferred(instance: Instance, inference: Inference) -> str:
    rule = instance.puzzle.arguments[inference.argument].following
    under = f" for play that follows `{rule.name}`" if rule else ""
    shown = _CONCLUDED[inference.conclusion]
    if instance.puzzle.kind == "game" and inference.conclusion in ("always", "never"):
        shown += ", and where the game ends"
    return f"This rests on the argument `{inference.argument}`. It is valid{under}, and {shown}."


def _validity(induction: Obligations, listed: bool) -> str:
    argument = induction.argument
    moves = f"every move that `{argument.following.name}` allows" if argument.following else ""
    falls = f" and lowers `{argument.decreasing.place.text}`" if argument.decreasing else ""
    how = "No state was listed: a SAT proof shows that none breaks it."
    if listed:
        states = induction.probe.space // len(induction.probe.players)
        how = f"The evaluator tried {counted(states, 'state')}, reachable or not."
    return f"The invariant holds at every start, and {moves or 'every move'} keeps it{falls}. {how}"


def _flaw(induction: Obligations, flaw: Flaw) -> Iterator[str]:
    probe, (fault, spot, after, error), argument = induction.probe, flaw, induction.argument
    here, move = _state(probe, spot.state, spot.player), _step(probe, spot)
    rule = argument.following and argument.following.name
    rank = argument.decreasing and f"`{argument.decreasing.place.text}`"
    if fault is Fault.START:
        yield f"The invariant does not hold at the start {here}."
        yield _failing_part(probe, argument.invariant, probe.scope(spot.state, spot.player))
        return
    if error:
        where = f"`{error.place.key}`" if error.place and error.place.key else "an expression"
        making = f", on the move {move}" if move and move not in error.context else ""
        yield f"The argument allows the state {here}, where {where} fails{making}: {error.message}."
        if ", on the move " in error.context and not making:
            yield f"The move is {error.context.partition(', on the move ')[2]}."
        return
    yield f"The invariant holds in the state {here}."
    if fault is Fault.NO_MOVE:
        yield f"There is a legal move, but the rule `{rule}` names none."
    elif fault is Fault.ILLEGAL:
        yield f"The rule `{rule}` names {move}, which is illegal there."
    elif fault is Fault.NO_RANK:
        found = brief(induction.rank(spot.state, spot.player))
        yield f"But {rank} is {found} there, and must be a whole number, zero or more."
    elif after:
        state, player = after[0], int(after[1])
        yield f"The move {move} leads to {_state(probe, state, player)}."
        if fault is Fault.BROKEN:
            yield _failing_part(probe, argument.invariant, probe.scope(state, player))
        else:
            old, new = induction.rank(spot.state, spot.player), induction.rank(state, player)
            yield (
                f"That takes {rank} from {brief(old)} to {brief(new)}; it must fall, and stay a "
                "whole number, zero or more."
            )


def _state(instance: Instance, state: State, player: int) -> str:
    shown = state_in_words(instance, state, 200)
    return f"{shown}, with player {player} to move" if player else shown


def _step(instance: Instance, spot: Spot) -> str:
    if not (spot.move and spot.draws):
        return str(spot.move or "")
    names = instance.puzzle.moves[spot.move.name].draws
    return f"{spot.move} with {show_bindings(names, spot.draws)}"


def _failing_part(instance: Instance, invariant: Node, scope: Scope) -> str:
    try:
        node, scope, bound = _narrowed(instance, invariant, scope, [])
    except PuzzleError as error:
        return f"There the invariant fails: {error.message}."
    values = f", for {show_bindings(bound, map(scope.get, bound))}" if bound else ""
    sides = ""
    if node.op == "apply" and node.data[0] in ("==", "!=", "<", "<=", ">", ">="):
        varying = (part for part in node.parts if not part.constant)
        found = (f"`{part.place.text}` is {brief(instance.value(part, scope))}" for part in varying)
        sides = " and ".join(found)
    sentence = f"There `{node.place.text}` is false{values}"
    return f"{sentence}: {sides}." if sides else f"{sentence}."


def _narrowed(
    instance: Instance, node: Node, scope: Scope, bound: list[str]
) -> tuple[Node, Scope, list[str]]:
    """The least part of a false condition that makes it false, with the names bound on the way."""
    if node.op == "define":
        return _narrowed(instance, node.parts[0], scope, bound)
    if node.op == "and":
        false = next(part for part in node.parts if not instance.value(part, scope))
        return _narrowed(instance, false, scope, bound)
    if node.op == "if":
        branch = node.parts[1 if instance.value(node.parts[0], scope) else 2]
        return (
            (node, scope, bound) if branch.constant else _narrowed(instance, branch, scope, bound)
        )
    if node.op == "all":
        yielded = _yielded(instance, node.parts[0], scope, bound)
        return _narrowed(instance, *next(y for y in yielded if not instance.value(y[0], y[1])))
    instance.value(node, scope)  # it may fail
    return node, scope, bound


def _yielded(
    instance: Instance, loop: Node, scope: Scope, bound: list[str]
) -> Iterator[tuple[Node, Scope, list[str]]]:
    if loop.op == "yield":
        yield loop.parts[0], scope, bound
    elif loop.op == "when":
        if instance.value(loop.parts[0], scope):
            yield from _yielded(instance, loop.parts[1], scope, bound)
    else:
        for item in items(instance.value(loop.parts[0], scope)):
            bind(loop.data, item, inner := scope.copy())
            names = [*bound, *sorted(pattern_names(loop.data))]
            yield from _yielded(instance, loop.parts[1], inner, names)


def _reachability(instance: Instance, argument: Argument, spot: Spot, full: bool) -> Block:
    walk = instance.derived(Nearby, argument)
    if walk.way_to(spot) is None and not walk.is_whole:
        walk = Nearby(instance, argument, _WALK)
    way = walk.way_to(spot)
    if way is None and walk.is_whole:
        return Text("Play never reaches that state, so the invariant needs to rule it out.")
    if way is None:
        return Text(
            "That state is not known to be reachable. If it is not, the invariant needs to rule "
            "it out."
        )
    if not way:
        return Text("That state is a start.")
    steps = [_step(instance, step) for step in way]
    origin = _state(instance, way[0].state, 0)
    if instance.puzzle.kind == "strategy":
        return numbered(
            f"These moves, each legal where it is made, reach it from {origin}", steps, full
        )
    return numbered(f"That state is reachable, from {origin}", steps, full)
