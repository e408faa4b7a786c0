"""A puzzle as read from its file: every key known, every expression resolved."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from verifier.language import limits
from verifier.language.document import Document, Path
from verifier.language.errors import Place, PuzzleError
from verifier.language.keys import Keys
from verifier.language.kinds import KINDS
from verifier.language.layout import FILE, Sort, key_at
from verifier.language.resolver import Names, require_param
from verifier.language.solution_reader import read_solution
from verifier.language.solutions import Argument, Mention, Rule, Valuing, refuse_knowledge
from verifier.language.syntax import too_deep
from verifier.language.tree import PLAYER, Node
from verifier.language.values import Value

_TWO_READINGS = (
    ". If `{name}` is drawn after `{other}`, and depends on it, make the draws in order in a move "
    'of a process: `random.{other} = "..."` and then `random.{name} = "{text}"`. Only if all the '
    "allowed pairs are equally likely, give `{name}` every value that it can have, and relate the "
    "two in `rules.given`. The two give different chances"
)


class MoveRule(NamedTuple):
    name: str
    place: Place
    picks: dict[str, Node]
    draws: dict[str, Node]  # the adversary's choices, or those of chance
    updates: dict[str, Node]
    # Any of when, provided, weight, observe, cost, gain and again. Where chance makes the draws,
    # the file spells `provided` as `given`.
    keys: dict[str, Node]


class Claim(NamedTuple):
    that: Node
    text: str
    expect: str
    sweep: dict[str, Node]


@dataclass(frozen=True, eq=False, repr=False)
class Puzzle:
    """A puzzle's rules and claims."""

    file: str
    text: str
    kind: str
    title: str
    statement: str
    source: str
    id: str  # this, `tags` and `meta` are the author's own labels, and change no verdict
    tags: tuple[str, ...]
    meta: dict[str, Any]
    picture: Node | None  # rows of cells that draw a state; no part of the rules
    params: dict[str, Value]
    definitions: dict[str, Node]
    state: dict[str, Node]
    start: dict[str, Node]
    rules: dict[str, Node]
    stuck: str
    says_stuck: bool  # or leaves it to the default
    moves: dict[str, MoveRule]
    strategies: dict[str, Rule]
    arguments: dict[str, Argument]
    valuings: dict[str, Valuing]  # the arguments that have `answers`
    claims: tuple[Claim, ...]
    names: Names

    @property
    def name(self) -> str:
        """The file's name, without its folder or ending."""
        base = self.file.rpartition("/")[2]
        return base[:-5] if base.lower().endswith(".toml") else base

    @property
    def hides_state(self) -> bool:
        """Whether a player may have to move without knowing the state."""
        return _hides_state(self.kind, self.rules, self.moves)

    @property
    def recurrences(self) -> list[Valuing]:
        """The arguments that give the value of a recursive definition."""
        return [valuing for valuing in self.valuings.values() if valuing.answers.op == "call"]

    def rule_tables(self) -> list[dict[str, Node]]:
        """Every expression that a question's answer may rest on, less the definitions."""
        tables = [self.state, self.start, self.rules]
        for move in self.moves.values():
            tables += [move.picks, move.draws, move.updates, move.keys]
        tables += [{f"{rule.name} {rule.player}": rule.play} for rule in self.strategies.values()]
        for argument in self.arguments.values():
            heading = f"{argument.name} {argument.following and argument.following.name}"
            measure = {"decreasing": argument.decreasing} if argument.decreasing else {}
            tables.append({heading: argument.invariant} | measure)
        for name, valuing in self.valuings.items():
            tables.append({f"{name} {key}": node for key, node in valuing.written.items()})
        return tables

    def expression(self, source: str, origin: str = "expression") -> Node:
        """Read an expression that, like a claim, may ask questions about the puzzle."""
        return _stateless(self.names.resolve(Place(origin, source=source)))

    def __repr__(self) -> str:
        return f"<Puzzle {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return read_puzzle, (self.text, self.file)


def read_puzzle(text: str, file: str = "puzzle") -> Puzzle:
    try:
        return _PuzzleReader(Document(text, file)).puzzle(text)
    except RecursionError:
        raise too_deep(Place(file)) from None


class _PuzzleReader(Keys):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        if "kind" not in document.tables:
            self.require_among((), FILE.keys, "key")
            raise self.error((), f'start with `kind = "..."`, one of {", ".join(KINDS)}')
        self.kind = self.keyword(("kind",))
        self.require_among((), FILE.keys, "key")
        self._require_distinct_names()
        self.params = {n: self.literal(("params", n), v) for n, v in self.table("params").items()}
        self.names = Names(
            self.kind,
            self.params,
            self.table("state"),
            {name: list(self.table("moves", name, "pick")) for name in self.table("moves")},
            {name: self.written(("define", name)) for name in self.table("define")},
            [
                *(Mention(name, "strategy") for name in self.table("strategies")),
                *(Mention(name, "argument") for name in self.table("arguments")),
            ],
        )

    def puzzle(self, text: str) -> Puzzle:
        names = self.names
        definitions = names.definitions()
        if self.is_missing(("state",)):
            raise self.error(
                ("state",), 'give each variable a domain under [state]: x = "range(6)"'
            )
        if self.kind != "strategy" and (self.kind == "counting") == bool(self.table("moves")):
            wanted = "has no moves" if self.kind == "counting" else "needs a [moves.NAME] table"
            raise self.error(("moves",), f"a {self.kind} puzzle {wanted}")
        self.require_among(("start",), self.table("state"), "state variable")
        self.require_keys(("rules",))
        claims = self.get(("claims",), [])
        if not isinstance(claims, list):
            raise self.error(("claims",), "start each claim with `[[claims]]`, in double brackets")
        state = {name: self._fixed(("state", name)) for name in self.table("state")}
        start = {name: self._fixed(("start", name)) for name in self.table("start")}
        rules = {key: self._rule(key) for key in self.table("rules") if key != "stuck"}
        moves = {name: self._move(name) for name in self.table("moves")}
        hidden = _hides_state(self.kind, rules, moves)
        strategies, arguments, valuings = read_solution(self, names, hidden)
        return Puzzle(
            file=self.document.file,
            text=text,
            kind=self.kind,
            title=self.text(("title",)),
            statement=self.text(("statement",)),
            source=self.text(("source",)),
            id=self.label(("id",)),
            tags=self.texts(("tags",)),
            meta=self.table("meta"),
            picture=self._picture(),
            params=self.params,
            definitions=definitions,
            state=state,
            start=start,
            rules=rules,
            stuck=self.keyword(("rules", "stuck")),
            says_stuck="stuck" in self.table("rules"),
            moves=moves,
            strategies=strategies,
            arguments=arguments,
            valuings=valuings,
            claims=tuple(self._claim(index) for index in range(len(claims))),
            names=names,
        )

    def _picture(self) -> Node | None:
        if self.get(("picture",)) is None:
            return None
        node = self.names.resolve(self.written(("picture",)))
        if node.asks:
            raise PuzzleError("a picture cannot ask a question; only claims can", node.place)
        refuse_knowledge(node)
        return node

    def _rule(self, key: str) -> Node:
        return (self._fixed if key == "adaptive" else self._playable)(("rules", key))

    def _move(self, name: str) -> MoveRule:
        path = ("moves", name)
        self.require_keys(path)
        self.require_among((*path, "next"), self.table("state"), "state variable")
        local: list[str] = []

        def domains(key: str) -> dict[str, Node]:
            found = {}
            for own in self.table(*path, key):
                self.require_name((*path, key, own), local)
                found[own] = self._playable((*path, key, own), local)
                local.append(own)
                if len(local) > limits.NESTING:
                    raise self.error(
                        path, f"a move makes at most {limits.NESTING} choices; use an `array`"
                    )
            return found

        picks = domains("pick")
        draws = domains("adversary") | domains("random")
        keys = {}
        for key in self.table(*path):
            if key_at((*path, key)).sort is not Sort.NAMED:
                node = self._playable((*path, key), local)
                keys["provided" if key == "given" else key] = node
                if key == "when" and (late := node.free & set(draws)):
                    message = f"`{key}` is settled before `{min(late)}` is chosen, so cannot use it"
                    raise PuzzleError(message, node.place)
        updates = {v: self._playable((*path, "next", v), local) for v in self.table(*path, "next")}
        return MoveRule(name, self.document.place(path), picks, draws, updates, keys)

    def _claim(self, index: int) -> Claim:
        path = ("claims", index)
        self.require_keys(path)
        if self.is_missing((*path, "that")):
            raise self.error(path, 'a claim needs a condition: `that = "..."`')
        sweep = {}
        for name in self.table(*path, "for"):
            require_param(name, self.params, self.document.place((*path, "for", name)))
            sweep[name] = _stateless(self.names.resolve(self.written((*path, "for", name))))
        that = _stateless(self.names.resolve(self.written((*path, "that"))))
        text = self.text((*path, "text")) or that.place.span(0, len(that.place.source)).text
        return Claim(that, text, self.keyword((*path, "expect")), sweep)

    def _playable(self, path: Path, local: Collection[str] = ()) -> Node:
        node = self.names.resolve(self.written(path), local)
        if node.asks:
            raise PuzzleError("the rules cannot ask a question; only claims can", node.place)
        refuse_knowledge(node)
        return node

    def _fixed(self, path: Path) -> Node:
        node = self._playable(path)
        if node.reads:
            other, name = min(node.reads), path[-1]
            message = f"this depends on parameters alone, so it cannot use `{other}`"
            if path[0] != "rules":
                message += _TWO_READINGS.format(name=name, other=other, text=node.place.text)
            raise PuzzleError(message, node.place)
        return node

    def _require_distinct_names(self) -> None:
        taken = {PLAYER} if self.kind == "game" else set()
        for table in ("params", "define", "state", "moves", "strategies", "arguments"):
            for name in self.table(table):
                self.require_name((table, name), taken)
                taken.add(name)


def _hides_state(kind: str, rules: Collection[str], moves: dict[str, MoveRule]) -> bool:
    observes = any("observe" in move.keys for move in moves.values())
    return kind == "strategy" or "see" in rules or observes


def _stateless(node: Node) -> Node:
    refuse_knowledge(node)
    if node.reads:
        raise PuzzleError(
            f"`{min(node.reads)}` has no single value here; a claim speaks of the state "
            "only through a question",
            node.place,
        )
    return node
