"""Reads `[strategies]` and `[arguments]`, and refuses a rule that could peek."""

from __future__ import annotations

from verifier.language.document import Path
from verifier.language.errors import PuzzleError, suggestion
from verifier.language.keys import Keys
from verifier.language.resolver import Names
from verifier.language.solutions import Argument, Rule, Valuing, knowledge_read, refuse_knowledge
from verifier.language.tree import Node, operator_of

_OF_A_VALUING = {"answers", "value", "best", "budget"}
ANSWERABLE = {
    "game": ("winner",),
    "strategy": ("fewest_moves", "least_cost"),
    "process": ("P", "E", "expected_cost", "expected_gain"),
    "counting": (),
}


def read_solution(
    keys: Keys, names: Names, hidden: bool
) -> tuple[dict[str, Rule], dict[str, Argument], dict[str, Valuing]]:
    if keys.kind == "counting" and keys.table("strategies"):
        raise keys.error(("strategies",), "a counting puzzle has no moves, and so no strategies")
    reader = _SolutionReader(keys, names, hidden)
    rules = {name: reader.rule(name) for name in keys.table("strategies")}
    arguments, valuings = {}, {}
    for name in keys.table("arguments"):
        if keys.kind == "counting" or keys.table("arguments", name).keys() & _OF_A_VALUING:
            valuings[name] = reader.valuing(name)
        else:
            arguments[name] = reader.argument(name, rules)
    return rules, arguments, valuings


def require_answerable(answers: Node, kind: str) -> None:
    """An argument can give the value of only some questions, and of a recursive definition."""
    if answers.op == "call" and answers.parts[0].op == "recursive":
        function, row = answers.parts[:2]
        named = {part.data for part in row.parts if part.op == "param"}
        is_plain = not (answers.data or function.reads or function.asks)
        if is_plain and operator_of(row) == "[,]" and len(named) == len(row.parts):
            return
        raise PuzzleError(
            "call it with different parameters, as in `f(n)`; it may not read the state",
            answers.place,
        )
    name, roles = answers.data if answers.op == "question" else ("", ())
    is_plain = {"event", "value"}.issuperset(roles) and not any(x.asks for x in answers.parts)
    if not (name in ANSWERABLE[kind] and is_plain):
        known = "".join(f"`{name}`, " for name in ANSWERABLE[kind])
        known = known and f"one of {known}with no `given=`, `following=` or `after=`, or "
        raise PuzzleError(
            f"an argument answers {known}a call of a recursive definition, as in `f(n)`",
            answers.place,
        )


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
        invariant = self._invariant(path)
        decreasing = self._optional((*path, "decreasing"))
        for node in filter(None, (invariant, decreasing)):
            refuse_knowledge(node)
        followed = keys.get((*path, "following")) is not None
        rule = self._followed((*path, "following"), rules) if followed else None
        return Argument(name, invariant, decreasing, rule)

    def valuing(self, name: str) -> Valuing:
        keys, path = self.keys, ("arguments", name)
        keys.require_keys(path)
        if keys.get((*path, "answers")) is None:
            raise keys.error(path, 'say which question `value` answers: `answers = "..."`')
        if keys.get((*path, "following")) is not None:
            message = "an argument with `answers` is about best play; name its moves in `best`"
            raise keys.error((*path, "following"), message)
        answers = self.names.resolve(keys.written((*path, "answers")))
        require_answerable(answers, keys.kind)
        optional = (self._optional((*path, key)) for key in ("decreasing", "budget", "best"))
        value = self._required((*path, "value"))
        valuing = Valuing(name, answers, value, self._invariant(path), *optional)
        for node in valuing.written.values():
            refuse_knowledge(node)
            if node.reads and answers.op == "call":
                message = f"an argument about a definition cannot read `{min(node.reads)}`"
                raise PuzzleError(message, node.place)
        return valuing

    def _invariant(self, path: Path) -> Node:
        always = self.keys.document.place(path, "True")
        return self._optional((*path, "invariant")) or self.names.resolve(always)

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
