"""How a process or a game with chance is best played, and how play can go wrong."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from verifier.kernel.proofs import Proof
from verifier.kernel.proofs.bounds import Valuations
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import INF, Move, Value, brief, exact, order
from verifier.model.aims import Aim, Staged
from verifier.model.beliefs import Beliefs
from verifier.model.dynamics import Dynamics
from verifier.model.graph import Chance, End, Vertex
from verifier.model.world import MIX, Option, Stage, World
from verifier.model.worlds import world_of_choice
from verifier.report.blocks import Block, Branch, Text, Tree
from verifier.report.explain import plays
from verifier.report.explain.abridging import cut, most_rows, numbered
from verifier.report.explain.policies import WORTH, thresholds
from verifier.report.numbers import counted, short
from verifier.report.wording import state_in_words

OptionAt = dict[Stage, Option]


def explain(question: Question, evidence: Valuations, value: Value, full: bool) -> list[Block]:
    how = f"Under `{question.rules[0].name}`" if question.rules else "However it is played"
    if question.name == "expected_cost" and value == INF:
        return [Text(f"{how}, there is a chance that play never ends."), *_trap(question, evidence)]
    if question.name == "P" and value == 0:
        if question.rules and _leaves_choices(question, evidence):
            how += ", if what it leaves open is chosen badly"
        return [Text(f"{how}, it never ends in this event.")]
    if question.kind == "process" and question.name not in WORTH:
        return []
    world, limit = world_of_choice(question), most_rows(full)
    table = plays.promises(evidence.graphs[-1])
    played = dict(_played(world, table, hopeless=0 if question.name == "P" else None))
    if isinstance(world, Beliefs):
        return _unseen(question, world, played, limit)
    blocks = _seen(question, world, played, full)
    if full and played and question.kind == "process":
        sign = -1 if question.name == "expected_cost" else 1
        rows = [[*map(brief, s[0]), short(sign * table[s].bound)] for s in islice(played, limit)]
        caption = "From each state on" + ", under the condition" * ("given" in question.arguments)
        headers = [*question.instance.variables, WORTH[question.name]]
        blocks += cut(caption, headers, rows, len(played))
    return blocks


def _leaves_choices(question: Question, evidence: Valuations) -> bool:
    world = world_of_choice(question)
    tabled = (promise for promise in evidence.graphs[-1].lower if promise.choice is not None)
    return any(len(world.options(promise.node)) > 1 for promise in tabled)


def _played(world: World, table: plays.Promises, hopeless: Value) -> Iterator[tuple[Stage, Option]]:
    """The stages that best play reaches while it still matters, each with its move."""
    reached = list(world.start.children)
    seen = set(reached)
    for stage in reached:
        if stage not in table or table[stage].choice is None or table[stage].bound == hopeless:
            continue
        for option in world.options(stage):
            if option.label == table[stage].choice:
                yield stage, option
                reached += [s for s in dict.fromkeys(option.chance.children) if s not in seen]
                seen.update(option.chance.children)


# Where the players see the state


def _seen(question: Question, world: World, played: OptionAt, full: bool) -> list[Block]:
    limit = most_rows(full)
    choices = {stage: o.label for stage, o in played.items() if len(world.options(stage)) > 1}
    if not choices:
        return []
    draws = [world.start, *(option.chance for option in played.values())]
    if all(len(set(chance.children)) == 1 for chance in draws):
        line = [f"player {s[1]}: " * bool(s[1]) + str(option.label) for s, option in played.items()]
        caption = "A best line of play" + " against the rule" * bool(question.rules)
        steps = [(o.label, o.chance.children[0]) for o in played.values()]
        boards = plays.boards_along(question.instance, [(None, next(iter(played))), *steps], full)
        return [numbered(caption, line, full=True), *boards]
    blocks: list[Block] = []
    for player in sorted({stage[1] for stage in choices}):
        own: dict[State, Value] = {s[0]: move for s, move in choices.items() if s[1] == player}
        by_state = all(own[s[0]] == move for s, move in choices.items() if s[1] == player)
        if by_state:  # otherwise it depends on what a rule remembers, and no table could show it
            blocks += thresholds(question.instance.variables, own, _title(world, player), limit)
        if question.kind == "process" and not question.rules:
            blocks += _peeks(question, own)
    return blocks


def _title(world: World, player: Value) -> str:
    whose = f" for player {player}" if player else ""
    return (
        f"A worst way to follow the rule{whose}"
        if world.follower(player)
        else f"A best way to play{whose}"
    )


def _peeks(question: Question, choices: dict[State, Value]) -> Iterator[Block]:
    """A variable that was dealt and never changes is often one that was meant to be hidden."""
    puzzle = question.instance.puzzle
    changed = {name for move in puzzle.moves.values() for name in move.updates}
    for place, name in enumerate(puzzle.state):
        if name not in puzzle.start and name not in changed:
            blind: dict[State, Value] = {}
            rests = ((state[:place] + state[place + 1 :], move) for state, move in choices.items())
            if any(blind.setdefault(rest, move) != move for rest, move in rests):
                yield Text(
                    f"This play reads `{name}`, which was dealt at random: the player sees it. "
                    "If it is meant to be hidden, say what the player does see with `rules.see`."
                )


# Where one player chooses, and cannot see the state


def _unseen(question: Question, world: Beliefs, played: OptionAt, limit: int) -> list[Block]:
    if not any(len(world.options(stage)) > 1 for stage in played):
        return []
    if question.kind == "game":
        return _reply(question, world, played, limit)
    top: list[Branch] = []
    queue: list[tuple[list[Branch], Stage | None, Chance]] = [(top, None, world.start)]
    room = 2 * limit
    for siblings, parent, chance in queue:
        stages = sorted((stage for stage in chance.children if stage in played), key=order)
        if len(stages) > room and siblings is not top:
            siblings.append(Branch("...", []))
            continue
        for stage in stages[: max(room, 1)]:
            sight = _sight(question, parent and (parent, played[parent]), stage)
            siblings.append(
                Branch(f"if {sight}: " * (len(stages) > 1) + str(played[stage].label), [])
            )
            queue.append((siblings[-1].children, stage, played[stage].chance))
        if len(siblings) < len(stages):
            siblings.append(
                Branch(f"... and {counted(len(stages) - len(siblings), 'more case')}", [])
            )
        room -= len(stages)
    return [Tree(_title(world, 0), top)]


def _sight(question: Question, before: tuple[Stage, Option] | None, stage: Stage) -> str:
    """What the player has just been shown, on coming to a belief."""
    dynamics, puzzle = question.instance.derived(Dynamics), question.instance.puzzle
    believed = {true[:2] for true, _ in stage[2]}
    shown = [brief(dynamics.shown(min(believed, key=order), 0)[0])] * ("see" in puzzle.rules)
    move = before and before[1].label
    if before and isinstance(move, Move) and "observe" in puzzle.moves[move.name].keys:
        leaves: dict[Value, set[Value]] = {}
        for true, _ in before[0][2]:
            for result in dynamics.remembered_results(true[:2], move):
                leaves.setdefault(result.observed, set()).add(result.situation)
        fitting = [seen for seen in sorted(leaves, key=order) if believed <= leaves[seen]]
        shown[:0] = [brief(fitting[0])] if len(fitting) == 1 else []
    return f"you see {' and '.join(shown)}" if shown else _odds(question, stage)


def _odds(question: Question, stage: Stage) -> str:
    true, weight = max(sorted(stage[2], key=order), key=lambda entry: entry[1])
    chance = exact(Fraction(weight, sum(weight for _, weight in stage[2])))
    return f"{state_in_words(question.instance, true[0])} has the chance {short(chance)}"


def _reply(question: Question, world: Beliefs, played: OptionAt, limit: int) -> list[Block]:
    """The other player's best reply to a rule, by what that player sees."""
    (rule,), dynamics = question.rules, question.instance.derived(Dynamics)
    replies: dict[Value, list[str]] = {}
    for stage, option in played.items():
        if stage[1] != rule.player:
            true, _ = next(iter(stage[2]))
            moves = replies.setdefault(dynamics.shown(true[:2], 3 - rule.player)[0], [])
            moves += [str(option.label)] * (str(option.label) not in moves)
    rows = [[brief(sight), " or ".join(replies[sight])] for sight in sorted(replies, key=order)]
    caption = f"Player {3 - rule.player}'s best reply to `{rule.name}`"
    return cut(caption, ["Sees", "Plays"], rows[:limit], len(rows))


# A claim that something is sure, or impossible


def counterexample(question: Question, evidence: Proof, happens: bool) -> list[Block]:
    """For `P`: a play in which the event happens, or does not, under the best way to play."""
    if not isinstance(evidence, Valuations):
        return []
    world, arguments = world_of_choice(question), question.arguments
    table = plays.promises(evidence.graphs[0])

    def end(stage: Stage) -> int:
        if "given" in arguments and not arguments["given"].holds(stage[0]):
            return -1
        return int(arguments["event"].holds(stage[0]))

    def is_sought(node: Vertex | End) -> bool:
        if isinstance(node, End):
            return node.value == happens
        endless = node in table and table[node].bound == 0 and "given" not in arguments
        return endless and not happens

    graph = Staged(question, world, Aim(end, None, 0))
    path = plays.shortest_play(graph, lambda node: plays.chosen(graph, table, node), is_sought)
    return _told(question, path, "happens" if happens else "does not happen")


def _trap(question: Question, evidence: Valuations) -> list[Block]:
    """The lowest rank among the infinite costs that play reaches is one that it never leaves."""
    world = world_of_choice(question)
    table = plays.promises(evidence.graphs[-1], upper=True)
    graph = Staged(question, world, Aim(lambda stage: 0, None, 0))
    hopeless = [stage for stage, _ in _played(world, table, None) if table[stage].bound == -INF]
    trap = min(hopeless, key=lambda stage: table[stage].rank, default=None)
    path = plays.shortest_play(graph, lambda n: plays.chosen(graph, table, n), lambda n: n == trap)
    return _told(question, path, "does not end")


def _told(question: Question, path: plays.ShownPlay | None, verb: str) -> list[Block]:
    if path is None:
        return []
    (_, first), *steps = path.steps
    lines = [
        f"{'a move of the mix' if label == MIX else label}{_leaving(question, stage)}"
        for label, stage in steps
    ]
    start = f", from {state_in_words(question.instance, first[0])}" if first[0] else ""
    ending = "Play ends there." if path.end else "From there, play can go on for ever."
    boards = plays.boards_along(question.instance, path.steps, full=False)
    if not lines:
        return [Text(f"It {verb}{start}. {ending}"), *boards]
    told = numbered(f"A play in which it {verb}{start}", lines, full=False)
    return [told, *boards, Text(ending)]


def _leaving(question: Question, stage: Stage) -> str:
    return f", which can leave {state_in_words(question.instance, stage[0])}" if stage[0] else ""
