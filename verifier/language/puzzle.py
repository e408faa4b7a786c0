"""A puzzle as read from its file: every key known, every expression resolved."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from verifier.language import limits
from verifier.language.conditions import require_condition
from verifier.language.document import Document, Path
from verifier.language.errors import Place, PuzzleError, suggestion
from verifier.language.resolver import Names, require_param
from verifier.language.schema import CONDITIONS, KINDS, STUCK
from verifier.language.syntax import KEYWORDS, TYPOGRAPHY, too_deep
from verifier.language.tree import PLAYER, Node
from verifier.language.values import Value, show

_PROSE = ("title", "statement", "source")
_TABLES = ("params", "define", "state", "start", "rules", "moves", "claims")


class MoveRule(NamedTuple):
    name: str
    place: Place
    picks: dict[str, Node]
    draws: dict[str, Node]  # the adversary's choices, or those of chance
    updates: dict[str, Node]
    keys: dict[str, Node]  # when, provided, weight, observe, cost and gain, where given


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
    params: dict[str, Value]
    definitions: dict[str, Node]
    state: dict[str, Node]
    start: dict[str, Node]
    rules: dict[str, Node]
    stuck: str
    moves: dict[str, MoveRule]
    claims: tuple[Claim, ...]
    names: Names

    @property
    def name(self) -> str:
        """The file's name, without its folder or ending."""
        base = self.file.rpartition("/")[2]
        return base[:-5] if base.lower().endswith(".toml") else base

    def expression(self, source: str, origin: str = "expression") -> Node:
        """Read an expression that, like a claim, may ask questions about the puzzle."""
        return _stateless(self.names.resolve(Place(origin, source=source)))

    def __repr__(self) -> str:
        return f"<Puzzle {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return read_puzzle, (self.text, self.file)


def read_puzzle(text: str, file: str = "puzzle") -> Puzzle:
    try:
        return _Reader(Document(text, file)).puzzle(text)
    except RecursionError:
        raise too_deep(Place(file)) from None


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        if "kind" not in document.tables:
            self._require_keys((), ("kind", *_PROSE, *_TABLES))
            raise self._error((), f'start with `kind = "..."`, one of {", ".join(KINDS)}')
        self.kind = self._keyword(("kind",), list(KINDS))
        self._require_keys((), ("kind", *_PROSE, *_TABLES))
        self._require_distinct_names()
        self.params = {n: self._literal(("params", n), v) for n, v in self._table("params").items()}
        self.names = Names(
            self.kind,
            self.params,
            self._table("state"),
            {name: list(self._table("moves", name, "pick")) for name in self._table("moves")},
            {name: self._written(("define", name)) for name in self._table("define")},
        )

    def puzzle(self, text: str) -> Puzzle:
        names = self.names
        definitions = {name: names.definition(name, at) for name, at in names.written.items()}
        if not self._table("state"):
            raise self._error(
                ("state",), 'give each variable a domain under [state]: x = "range(6)"'
            )
        if (self.kind == "counting") == bool(self._table("moves")):
            wanted = "has no moves" if self.kind == "counting" else "needs a [moves.NAME] table"
            raise self._error(("moves",), f"a {self.kind} puzzle {wanted}")
        self._require_keys(("start",), self._table("state"), "state variable")
        self._require_keys(("rules",), KINDS[self.kind].rules, slot="rules")
        claims = self._get(("claims",), [])
        if not isinstance(claims, list):
            raise self._error(("claims",), "start each claim with `[[claims]]`, in double brackets")
        title, statement, source = (self._text((key,)) for key in _PROSE)
        return Puzzle(
            file=self.document.file,
            text=text,
            kind=self.kind,
            title=title,
            statement=statement,
            source=source,
            params=self.params,
            definitions=definitions,
            state={name: self._fixed(("state", name)) for name in self._table("state")},
            start={name: self._fixed(("start", name)) for name in self._table("start")},
            rules={key: self._rule(key) for key in self._table("rules") if key != "stuck"},
            stuck=self._keyword(("rules", "stuck"), STUCK),
            moves={name: self._move(name) for name in self._table("moves")},
            claims=tuple(self._claim(index) for index in range(len(claims))),
            names=names,
        )

    def _rule(self, key: str) -> Node:
        return (self._fixed if key == "adaptive" else self._playable)(("rules", key))

    def _move(self, name: str) -> MoveRule:
        path = ("moves", name)
        self._require_keys(path, KINDS[self.kind].move_keys, slot="move_keys")
        self._require_keys((*path, "next"), self._table("state"), "state variable")
        local: list[str] = []

        def domains(key: str) -> dict[str, Node]:
            found = {}
            for own in self._table(*path, key):
                self._require_name((*path, key, own), local)
                found[own] = self._playable((*path, key, own), local)
                local.append(own)
                if len(local) > limits.NESTING:
                    raise self._error(
                        path, f"a move makes at most {limits.NESTING} choices; use an `array`"
                    )
            return found

        picks = domains("pick")
        draws = domains("adversary") | domains("random")
        keys = {}
        for key in self._table(*path):
            if key not in ("pick", "adversary", "random", "next"):
                node = keys[key] = self._playable((*path, key), local)
                fixed_cost = key == "cost" and self.kind == "strategy"
                if (key == "when" or fixed_cost) and (late := node.free & set(draws)):
                    message = f"`{key}` is settled before `{min(late)}` is chosen, so cannot use it"
                    raise PuzzleError(message, node.place)
                if fixed_cost and node.reads:
                    message = f"a cost depends on the picks alone, not on `{min(node.reads)}`"
                    raise PuzzleError(message, node.place)
        updates = {v: self._playable((*path, "next", v), local) for v in self._table(*path, "next")}
        return MoveRule(name, self.document.place(path), picks, draws, updates, keys)

    def _claim(self, index: int) -> Claim:
        path = ("claims", index)
        self._require_keys(path, ("that", "text", "expect", "for"))
        if "that" not in self._table(*path):
            raise self._error(path, 'a claim needs a condition: `that = "..."`')
        sweep = {}
        for name in self._table(*path, "for"):
            require_param(name, self.params, self.document.place((*path, "for", name)))
            sweep[name] = _stateless(self.names.resolve(self._written((*path, "for", name))))
        that = require_condition(_stateless(self.names.resolve(self._written((*path, "that")))))
        text = self._text((*path, "text")) or that.place.span(0, len(that.place.source)).text
        return Claim(that, text, self._keyword((*path, "expect"), ("proved", "refuted")), sweep)

    def _playable(self, path: Path, local: Collection[str] = ()) -> Node:
        node = self.names.resolve(self._written(path), local)
        if node.asks:
            raise PuzzleError("the rules cannot ask a question; only claims can", node.place)
        in_rules = path[:-1] == ("rules",) or (path[0] == "moves" and len(path) == 3)
        return require_condition(node) if in_rules and path[-1] in CONDITIONS else node

    def _fixed(self, path: Path) -> Node:
        node = self._playable(path)
        if node.reads:
            raise PuzzleError(
                f"this depends on parameters alone, so it cannot use `{min(node.reads)}`; "
                "relate variables to each other in `rules.given`",
                node.place,
            )
        return node

    def _written(self, path: Path) -> Place:
        value = self._get(path)
        source = value if isinstance(value, str) else show(self._literal(path, value))
        return self.document.place(path, source)

    def _literal(self, path: Path, value: Any) -> Value:
        if isinstance(value, list):
            return tuple(self._literal(path, item) for item in value)
        if isinstance(value, dict) or hasattr(value, "isoformat"):
            raise self._error(path, "expected a number, a list, or text in quotes")
        return value

    def _get(self, path: Path, default: Any = None) -> Any:
        value: Any = self.document.tables
        for key in path:
            if isinstance(key, str) and key not in value:
                return default
            value = value[key]
        return value

    def _table(self, *path: str | int) -> dict[str, Any]:
        if path and isinstance(path[-1], str):
            self._table(*path[:-1])
        table = self._get(path, {})
        if not isinstance(table, dict):
            key = path[-1]
            form = f"[{key}]" if len(path) == 1 else f"{key}.NAME = ..."
            raise self._error(path, f"expected a table of names, written `{form}`")
        return table

    def _text(self, path: Path) -> str:
        text = self._get(path, "")
        if not isinstance(text, str):
            raise self._error(path, "expected text in quotes")
        return text.strip()

    def _keyword(self, path: Path, options: Collection[str]) -> str:
        """One of the options, in any case; the first if the key is left out."""
        word = next(iter(options)) if self._get(path) is None else _plain(self._text(path))
        if word not in options:
            listed = ", ".join(f'"{option}"' for option in options)
            raise self._error(path, f"expected one of {listed}{suggestion(word, options)}")
        return word

    def _require_keys(
        self, path: Path, known: Collection[str], noun: str = "key", slot: str = ""
    ) -> None:
        for key in self._table(*path):
            if key in known:
                continue
            listed = f"; here you can use {', '.join(known)}"
            message = f"unknown {noun} `{key}`{suggestion(key, known) or listed}"
            if owners := [kind for kind in KINDS if slot and key in getattr(KINDS[kind], slot)]:
                message = f"`{key}` is a key of a {' or '.join(owners)}, not a {self.kind}{listed}"
            raise self._error((*path, key), message)

    def _require_distinct_names(self) -> None:
        taken = {PLAYER} if self.kind == "game" else set()
        for table in ("params", "define", "state", "moves"):
            for name in self._table(table):
                self._require_name((table, name), taken)
                taken.add(name)

    def _require_name(self, path: Path, taken: Collection[str]) -> None:
        name = str(path[-1])
        if not name.isidentifier() or name in KEYWORDS:
            raise self._error(path, f"`{name}` cannot be a name; use letters, digits and `_`")
        if (read := unicodedata.normalize("NFC", name).translate(TYPOGRAPHY)) != name:
            message = f"an expression would read this name as `{read}`; type it that way here too"
            raise self._error(path, message)
        if name in taken:
            raise self._error(path, f"the name `{name}` is already in use; choose another")

    def _error(self, path: Path, message: str) -> PuzzleError:
        return PuzzleError(message, self.document.place(path))


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().rstrip(".")


def _stateless(node: Node) -> Node:
    if node.reads:
        raise PuzzleError(
            f"`{min(node.reads)}` has no single value here; a claim speaks of the state "
            "only through a question",
            node.place,
        )
    return node
