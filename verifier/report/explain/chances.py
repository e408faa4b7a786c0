"""How a process or a game with chance is best played, and how play can go wrong."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice

from verifier.kernel.proofs import Proof
from verifier.kernel.proofs.bounds import Valuations
from verifier.kernel.proofs.play import Unbounded
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import INF, Value, brief
from verifier.model.aims import Aim, Staged
from verifier.model.beliefs import Beliefs
from verifier.model.dynamics import SOLO, Dynamics
from verifier.model.world import MIX, Stage, World
from verifier.model.worlds import world_of_choice
from verifier.report.blocks import Block, Text, Tree
from verifier.report.explain import hidden, telling
from verifier.report.explain.abridging import cut, most_rows, numbered
from verifier.report.explain.policy import Choice, Line
from verifier.report.explain.policy.tables import OnWorld, promises
from verifier.report.explain.thresholds import WORTH, thresholds
from verifier.report.numbers import short
from verifier.report.wording import state_in_words


def explain(question: Question, evidence: Valuations, value: Value, full: bool) -> list[Block]:
    how = f"Under `{question.rules[0].name}`" if question.rules else "However it is played"
    if question.name == "expected_cost" and value == INF:
        risk = Text(f"{how}, there is a chance that {telling.no_end(question.instance)}.")
        return [risk, *_trap(question, evidence)]
    if question.name == "P" and value == 0:
        if question.rules and _leaves_choices(question, evidence):
            how += ", if what it leaves open is chosen badly"
        return [Text(f"{how}, it never ends in this event.")]
    if question.kind == "process" and question.name not in WORTH:
        return []
    world, hopeless = world_of_choice(question), 0 if question.name == "P" else None
    policy = OnWorld(world, promises(evidence.graphs[-1]), hopeless)
    played = dict(policy.reached())
    blocks = _best_play(question, policy, played, full)
    if full and played and question.kind == "process" and not isinstance(world, Beliefs):
        blocks += _values(question, policy, played)
    return blocks


def without_bound(question: Question, evidence: Unbounded, full: bool) -> list[Block]:
    reason = Text(
        "There is no greatest gain: play can reach a loop that gains on average, go round it as "
        "often as one likes, and still end."
    )
    moves: dict[State, Value] = {promise.node[0]: promise.choice for promise in evidence.loop}
    if () in moves:  # a belief has no state to tell
        return [reason]
    return [reason, *thresholds(question.instance.variables, moves, "The loop", most_rows(full))]


def _leaves_choices(question: Question, evidence: Valuations) -> bool:
    world = world_of_choice(question)
    tabled = (promise for promise in evidence.graphs[-1].lower if promise.choice is not None)
    return any(len(world.options(promise.node)) > 1 for promise in tabled)


def _best_play(
    question: Question, policy: OnWorld, played: Mapping[Stage, Choice[Stage]], full: bool
) -> list[Block]:
    chosen = {stage: choice.move for stage, choice in played.items() if policy.has_a_choice(stage)}
    if not chosen:
        return []
    if isinstance(policy.world, Beliefs) and question.kind == "game":
        return hidden.best_reply(question, played, full)
    if isinstance(policy.world, Beliefs):
        branches = hidden.tree(question, policy.starts, played, full)
        return [Tree(_title(policy.world, SOLO), branches)]
    if policy.branches():
        return list(_by_state(question, policy.world, chosen, full))
    line = policy.line()
    caption = "A best line of play against the rule" if question.rules else "A best line of play"
    steps = numbered(caption, telling.moves_in_words(line), full=True)
    return [steps, *telling.boards(question.instance, line, full)]


def _by_state(
    question: Question, world: World, chosen: Mapping[Stage, Value], full: bool
) -> Iterator[Block]:
    for player in sorted({turn for _, turn, _ in chosen}):
        pairs = [(state, move) for (state, turn, _), move in chosen.items() if turn == player]
        moves = dict(pairs)
        # Otherwise the move depends on what a rule remembers, and no table could show it.
        if all(moves[state] == move for state, move in pairs):
            names = question.instance.variables
            yield from thresholds(names, moves, _title(world, player), most_rows(full))
        if question.kind == "process" and not question.rules:
            yield from _reads_of_the_deal(question, moves)


def _title(world: World, player: Value) -> str:
    way = "A worst way to follow the rule" if world.follower(player) else "A best way to play"
    return f"{way} for player {player}" if player else way


def _reads_of_the_deal(question: Question, moves: Mapping[State, Value]) -> Iterator[Block]:
    """A variable that was dealt and never changes is often one that was meant to be hidden."""
    puzzle = question.instance.puzzle
    changed = {name for move in puzzle.moves.values() for name in move.updates}
    for place, name in enumerate(puzzle.state):
        if name not in puzzle.start and name not in changed:
            blind: dict[State, Value] = {}
            rests = ((state[:place] + state[place + 1 :], move) for state, move in moves.items())
            if any(blind.setdefault(rest, move) != move for rest, move in rests):
                yield Text(
                    f"This play reads `{name}`, which was dealt at random: the player sees it. "
                    "If it is meant to be hidden, say what the player does see with `rules.see`."
                )


def _values(
    question: Question, policy: OnWorld, played: Mapping[Stage, Choice[Stage]]
) -> list[Block]:
    sign = -1 if question.name == "expected_cost" else 1
    rows = [
        [*map(brief, stage[0]), short(sign * policy.table[stage].bound)]
        for stage in islice(played, most_rows(full=True))
    ]
    caption = "From each state on"
    if "given" in question.arguments:
        caption += ", under the condition"
    return cut(caption, [*question.instance.variables, WORTH[question.name]], rows, len(played))


# A claim that something is sure, or impossible


def counterexample(question: Question, evidence: Proof, happens: bool) -> list[Block]:
    """For `P`: a play in which the event happens, or does not, under the best way to play."""
    if not isinstance(evidence, Valuations):
        return []
    world, table = world_of_choice(question), promises(evidence.graphs[0])
    event, given = question.arguments["event"], question.arguments.get("given")

    def worth(stage: Stage) -> int:
        """-1 for an end that the condition leaves out."""
        return -1 if given and not given.holds(stage[0]) else int(event.holds(stage[0]))

    policy, graph = OnWorld(world, table), Staged(question, world, Aim(worth, None, 0))

    def ends_so(stage: Stage) -> bool:
        return not world.options(stage) and graph.worth_at_the_end(stage) == int(happens)

    if line := policy.line_to(ends_so):
        has_failed = question.instance.derived(Dynamics).has_failed(line.positions[-1][0])
        ending = "No move is legal there, so play fails." if has_failed else "Play ends there."
        return _told(question, line, "happens" if happens else "does not happen", ending)
    if happens or given:
        return []
    line = policy.line_to(lambda stage: stage in table and table[stage].bound == 0)
    return _told(question, line, "does not happen", _from_there(question)) if line else []


def _trap(question: Question, evidence: Valuations) -> list[Block]:
    """The lowest rank among the infinite costs that play reaches is one that it never leaves."""
    table = promises(evidence.graphs[-1], upper=True)
    policy = OnWorld(world_of_choice(question), table)
    hopeless = [stage for stage, _ in policy.reached() if table[stage].bound == -INF]
    trap = min(hopeless, key=lambda stage: table[stage].rank, default=None)
    line = policy.line_to(lambda stage: stage == trap)
    return _told(question, line, "does not end", _from_there(question)) if line else []


def _from_there(question: Question) -> str:
    if question.instance.puzzle.stuck == "fails":
        return "From there, play can come to a dead end, or go on for ever."
    return "From there, play can go on for ever."


def _told(question: Question, line: Line[Stage], verb: str, ending: str) -> list[Block]:
    """A stage that is a belief has no state to tell."""
    instance, (first, *later) = question.instance, [state for state, _, _ in line.positions]
    steps = []
    for move, state in zip(line.moves, later):
        made = "a move of the mix" if move == MIX else str(move)
        steps.append(
            f"{made}, which can leave {state_in_words(instance, state)}" if state else made
        )
    start = f", from {state_in_words(instance, first)}" if first else ""
    boards = telling.boards(instance, line, full=False)
    if not steps:
        return [Text(f"It {verb}{start}. {ending}"), *boards]
    told = numbered(f"A play in which it {verb}{start}", steps, full=False)
    return [told, *boards, Text(ending)]
