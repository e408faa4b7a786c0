"""Reads `[strategies]` and `[arguments]`, and refuses a rule that could peek."""

from __future__ import annotations

from verifier.language.document import Path
from verifier.language.errors import PuzzleError, suggestion
from verifier.language.keys import Keys
from verifier.language.resolver import Names
from verifier.language.solutions import Argument, Rule, knowledge_read, refuse_knowledge
from verifier.language.tree import Node


def read_solution(
    keys: Keys, names: Names, hidden: bool
) -> tuple[dict[str, Rule], dict[str, Argument]]:
    for table in ("strategies", "arguments"):
        if keys.kind == "counting" and keys.table(table):
            raise keys.error((table,), f"a counting puzzle has no moves, and so no {table}")
    reader = _SolutionReader(keys, names, hidden)
    rules = {name: reader.rule(name) for name in keys.table("strategies")}
    return rules, {name: reader.argument(name, rules) for name in keys.table("arguments")}


class _SolutionReader:
    def __init__(self, keys: Keys, names: Names, hidden: bool) -> None:
        self.keys, self.names, self.hidden = keys, names, hidden

    def rule(self, name: str) -> Rule:
        keys, path, in_a_game = self.keys, ("strategies", name), self.keys.kind == "game"
        keys.require_keys(path)
        player = keys.get((*path, "player"), 0)
        if in_a_game and (type(player) is not int or player not in (1, 2)):
            raise keys.error((*path, "player"), "say whose rule this is: `player = 1` or `2`")
        play = self._required((*path, "play"))
        if self.hidden and (peeked := [v for v in keys.table("state") if v in play.reads]):
            raise PuzzleError(
                f"the player cannot see the state, so a rule cannot read `{peeked[0]}`, not even "
                "through a definition; use `seen`, `observed`, `history` or `candidates`",
                play.place,
            )
        if "seen" in knowledge_read(play) and "see" not in keys.table("rules"):
            raise PuzzleError("`seen` is the value of `rules.see`, and there is none", play.place)
        return Rule(name, player, play)

    def argument(self, name: str, rules: dict[str, Rule]) -> Argument:
        keys, path = self.keys, ("arguments", name)
        keys.require_keys(path)
        invariant = self._required((*path, "invariant"))
        decreasing = self._optional((*path, "decreasing"))
        for node in filter(None, (invariant, decreasing)):
            refuse_knowledge(node)
        followed = keys.get((*path, "following")) is not None
        rule = self._followed((*path, "following"), rules) if followed else None
        return Argument(name, invariant, decreasing, rule)

    def _followed(self, path: Path, rules: dict[str, Rule]) -> Rule:
        keys, name = self.keys, self.keys.text(path)
        if name not in rules:
            remedy = suggestion(name, rules) or f"; write it under [strategies.{name}]"
            raise keys.error(path, f"there is no strategy `{name}`{remedy}")
        if self.hidden:
            raise keys.error(path, "an argument follows a rule only where nothing is hidden")
        if remembered := knowledge_read(rules[name].play):
            raise keys.error(
                path,
                f"an argument speaks of single states, so its rule cannot read `{remembered[0]}`; "
                "keep what the rule needs in the state",
            )
        return rules[name]

    def _required(self, path: Path) -> Node:
        if not (node := self._optional(path)):
            raise self.keys.error(path, f'this key is needed: `{path[-1]} = "..."`')
        return node

    def _optional(self, path: Path) -> Node | None:
        if self.keys.get(path) is None:
            return None
        node = self.names.resolve(self.keys.written(path))
        if node.asks:
            raise PuzzleError("this cannot ask a question; only claims can", node.place)
        return node
