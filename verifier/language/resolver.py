"""From Python's syntax tree to ours: admit only the language, and resolve every name."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any
from unicodedata import normalize

from verifier.language import limits
from verifier.language.cycles import Uses
from verifier.language.errors import Failure, Place, PuzzleError, suggestion
from verifier.language.kinds import KINDS, OVER_THE_STATE, SIGNATURES
from verifier.language.numerals import SPELLING, may_spell
from verifier.language.operations import FUNCTIONS, require_arguments
from verifier.language.solutions import KNOWLEDGE, KNOWN, Mention, refuse_knowledge
from verifier.language.syntax import Syntax, read_decimal, too_deep
from verifier.language.tree import PLAYER, Node, opened, pattern_names
from verifier.language.values import INF

_CONSTANTS = {"inf": INF, "bool": (False, True), "true": True, "false": False}
_SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitOr: "|", ast.BitAnd: "&",
    ast.BitXor: "^", ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">",
    ast.GtE: ">=", ast.In: "in", ast.NotIn: "in", ast.Not: "not", ast.USub: "-x",
}  # fmt: skip
_REFUSALS: dict[type, str] = {
    ast.Attribute: "there are no attributes or methods; use a function, as in `len(x)` or "
    "`sum(item == 1 for item in x)`",
    ast.NamedExpr: "there are no assignments; name the value in [define]",
    ast.Starred: "`*` unpacks only inside a call, a list or a set",
    ast.Slice: "a slice takes one pair of brackets of its own, as in `grid[1:][0]`",
}
# What newcomers try, where the nearest name would mislead.
_FOREIGN = {
    "if": "; write `a if condition else b`",
    "bernoulli": "; write `weighted({1: p, 0: 1 - p})`",
    "uniform": "; did you mean `reals`? `reals(a, b)` is an interval that chance draws from evenly",
    "multisets": "; for dice, write `array(n, faces)`, and read them by `sorted` or `tally`",
}

Locals = frozenset[str]


class Names:
    """Everything that a file declares. Definitions are resolved as they are first met."""

    def __init__(
        self,
        kind: str,
        params: Collection[str],
        state: Collection[str],
        moves: Mapping[str, Sequence[str]],
        definitions: Mapping[str, Place],
        mentions: Iterable[Mention],
    ) -> None:
        self.kind, self.params, self.moves, self.written = kind, params, moves, definitions
        self.state = [*state, PLAYER] if kind == "game" else list(state)
        self.mentions = {mention.name: mention for mention in mentions}
        self.declared = {*params, *self.state, *moves, *definitions, *self.mentions}
        self._definitions: dict[str, Node] = {}
        self._open: list[str] = []
        self._uses = Uses()
        self._recursive: dict[str, tuple[frozenset[str], bool]] = {}
        self.may_spell_numbers = False  # whether any string met so far could
        self.mentions_tally = False  # or a distribution, which gives 0 for a missing key too
        self.may_weigh_any_table = False  # whether `weighted` takes one that is written elsewhere

    def note_function(self, name: str) -> None:
        self.may_spell_numbers |= name in SPELLING
        self.mentions_tally |= name in ("tally", "distribution")

    def resolve(self, place: Place, local: Collection[str] = ()) -> Node:
        syntax = Syntax(place)
        try:
            return _Resolver(self, syntax).expression(syntax.root, frozenset(local))
        except RecursionError:
            raise too_deep(place) from None

    def definitions(self) -> dict[str, Node]:
        """What a recursive function reads is known only once it is resolved, and its own mentions
        must say so too. So all are resolved again, until a round shows nothing new."""
        while True:
            self._definitions = {}
            found = {name: self._definition(name) for name in self.written}
            recursive = {n: _needs(found[n]) for n in self._uses.recursive(found)}
            if recursive == self._recursive:
                return found
            self._recursive = recursive

    def defined(self, name: str, use: Place) -> Node:
        if self._open:
            self._uses.add(self._open[-1], name, use, closes_a_cycle=name in self._open)
        if name not in self._recursive and name not in self._open:
            return Node("define", name, (self._definition(name),), use)
        node = Node("recursive", name, (), use)
        node.reads, node.asks = self._recursive.get(name, _needs(node))
        return node

    def _definition(self, name: str) -> Node:
        if name not in self._definitions:
            self._open.append(name)
            self._definitions[name] = self.resolve(self.written[name])
            self._open.pop()
        return self._definitions[name]


def _needs(node: Node) -> tuple[frozenset[str], bool]:
    return node.reads, node.asks


class _Resolver:
    def __init__(self, names: Names, syntax: Syntax) -> None:
        self.names, self.syntax, self.depth = names, syntax, 0
        self.questions = {name: row.parameters for name, row in SIGNATURES[names.kind].items()}

    def expression(self, tree: ast.expr, local: Locals) -> Node:
        place = self.syntax.place_of(tree)
        self.depth += 1
        if self.depth > limits.NESTING:
            raise too_deep(place)
        try:
            return self._translate(tree, local, place)
        except Failure as failure:
            raise PuzzleError(str(failure), place) from None
        finally:
            self.depth -= 1

    def _each(self, trees: Sequence[ast.expr], local: Locals) -> tuple[Node, ...]:
        return tuple(self.expression(tree, local) for tree in trees)

    def _translate(self, tree: ast.expr, local: Locals, place: Place) -> Node:
        match tree:
            case ast.Constant(value=int() | str()):
                self.names.may_spell_numbers |= may_spell(tree.value)
                return Node("const", tree.value, (), place)
            case ast.Constant(value=float()):
                return Node("const", read_decimal(place.text), (), place)
            case ast.Name():
                return self._name(self._meant(tree, local), local, place)
            case ast.UnaryOp(op=ast.UAdd()):
                return _apply(
                    "-x", place, _apply("-x", place, self.expression(tree.operand, local))
                )
            case ast.UnaryOp() if type(tree.op) in _SYMBOLS:
                return _apply(_SYMBOLS[type(tree.op)], place, self.expression(tree.operand, local))
            case ast.BinOp() if type(tree.op) in _SYMBOLS:
                operands = self._each([tree.left, tree.right], local)
                return _apply(_SYMBOLS[type(tree.op)], place, *operands)
            case ast.BoolOp():
                op = "and" if isinstance(tree.op, ast.And) else "or"
                return Node(op, None, self._each(tree.values, local), place)
            case ast.Compare():
                return self._chain(tree, local, place)
            case ast.IfExp():
                return Node(
                    "if", None, self._each([tree.test, tree.body, tree.orelse], local), place
                )
            case ast.List() | ast.Tuple():
                return self._list(tree.elts, local, place)
            case ast.Set():
                return _apply("set", place, self._list(tree.elts, local, place))
            case ast.Dict(keys=[]):
                raise Failure("write `set()` for the empty set")
            case ast.Dict() if all(tree.keys):
                pairs = [
                    self._list([k, v], local, place) for k, v in zip(tree.keys, tree.values) if k
                ]
                return _apply("{:}", place, _apply("[,]", place, *pairs))
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(tree.generators, [tree.elt], local, place)
            case ast.SetComp():
                listed = self._comprehension(tree.generators, [tree.elt], local, place)
                return _apply("set", place, listed)
            case ast.DictComp():
                listed = self._comprehension(tree.generators, [tree.key, tree.value], local, place)
                return _apply("{:}", place, listed)
            case ast.Subscript():
                return self._subscript(tree, local, place)
            case ast.Lambda():
                return self._lambda(tree, local, place)
            case ast.Call():
                return self._call(tree, local, place)
        raise Failure(_REFUSALS.get(type(tree), "this is not part of the puzzle language"))

    def _meant(self, tree: ast.Name, local: Locals) -> str:
        """The name as it is written. One that nothing declares may be a typographic variant of a
        plain one, as the full-width `ｘ` is of `x`."""
        written = self.syntax.name(tree)
        declared = written in local or written in self.names.declared
        return written if declared else normalize("NFKC", written)

    def _name(self, name: str, local: Locals, place: Place) -> Node:
        names = self.names
        scopes = {"local": local, "param": names.params, "state": names.state, "move": names.moves}
        for op, scope in scopes.items():
            if name in scope:
                return Node(op, name, (), place)
        if name in names.written:
            return names.defined(name, place)
        if name in names.mentions:
            return Node("const", names.mentions[name], (), place)
        if name in KNOWLEDGE and names.moves:
            return Node("state", KNOWN + name, (), place)
        if name in _CONSTANTS:
            return Node("const", _CONSTANTS[name], (), place)
        if name in FUNCTIONS:
            names.note_function(name)
            names.may_weigh_any_table |= name == "weighted"
            return Node("builtin", name, (), place)
        if name in self.questions or name == "at":
            raise Failure(f"`{name}` needs brackets: `{name}(...)`")
        if owners := [kind for kind in KINDS if name in SIGNATURES[kind]]:
            raise Failure(
                f"`{name}` is a question about a {' or '.join(owners)} puzzle; the questions "
                f"about a {names.kind} puzzle are {', '.join(self.questions)}"
            )
        known = [*local, *names.declared, *FUNCTIONS, *self.questions, *_CONSTANTS]
        remedy = (
            _FOREIGN.get(name.lower())
            or suggestion(name, sorted(known))
            or (f"; declare it in [params] or [define], or write '{name}' for a string")
        )
        raise Failure(f"unknown name `{name}`{remedy}")

    def _chain(self, tree: ast.Compare, local: Locals, place: Place) -> Node:
        operands = self._each([tree.left, *tree.comparators], local)
        links = []
        for op, left, right in zip(tree.ops, operands, operands[1:]):
            if type(op) not in _SYMBOLS:
                raise Failure("write `==` for `is`, and `!=` for `is not`")
            link = _apply(_SYMBOLS[type(op)], place, left, right)
            links.append(_apply("not", place, link) if isinstance(op, ast.NotIn) else link)
        return links[0] if len(links) == 1 else Node("and", None, tuple(links), place)

    def _list(self, trees: Sequence[ast.expr], local: Locals, place: Place) -> Node:
        if not any(isinstance(tree, ast.Starred) for tree in trees):
            return _apply("[,]", place, *self._each(trees, local))
        parts = (
            self.expression(tree.value, local)
            if isinstance(tree, ast.Starred)
            else self._list([tree], local, place)
            for tree in trees
        )
        return _apply("[*]", place, *parts)

    def _comprehension(
        self, loops: list[ast.comprehension], item: list[ast.expr], local: Locals, place: Place
    ) -> Node:
        clauses: list[tuple[str, Any, Node, Place]] = []
        for loop in loops:
            pattern = self._pattern(loop.target)
            source = self.expression(loop.iter, local)
            clauses.append(("for", pattern, source, self.syntax.place_of(loop.target)))
            local |= pattern_names(pattern)
            clauses += [("when", None, test, test.place) for test in self._each(loop.ifs, local)]
        if len(clauses) > limits.NESTING:
            raise too_deep(place)
        value = (
            self.expression(item[0], local) if len(item) == 1 else self._list(item, local, place)
        )
        body = Node("yield", None, (value,), place)
        for op, data, part, where in reversed(clauses):
            body = Node(op, data, (part, body), where)
        return Node("list", None, (body,), place)

    def _pattern(self, tree: ast.expr) -> Any:
        if isinstance(tree, ast.Name):
            return self.syntax.name(tree)
        if isinstance(tree, ast.Tuple | ast.List):
            return tuple(map(self._pattern, tree.elts))
        raise PuzzleError(
            "`for` takes a name, or several: `for a, b in`", self.syntax.place_of(tree)
        )

    def _subscript(self, tree: ast.Subscript, local: Locals, place: Place) -> Node:
        collection, index = self.expression(tree.value, local), tree.slice
        if not isinstance(index, ast.Slice):
            name = "[-i]" if _from_end(index) else "[i]"
            return _apply(name, place, collection, self.expression(index, local))
        parts = {}
        for role, bound in (("start", index.lower), ("stop", index.upper), ("step", index.step)):
            if bound:
                node = self.expression(bound, local)
                free = role == "step" or _from_end(bound)
                parts[role] = node if free else _apply("bound", node.place, node)
        return Node("apply", ("[:]", tuple(parts)), (collection, *parts.values()), place)

    def _lambda(self, tree: ast.Lambda, local: Locals, place: Place) -> Node:
        a = tree.args
        names = tuple(self.syntax.name(arg) for arg in a.args)
        if a.defaults or a.vararg or a.kwarg or a.kwonlyargs or a.posonlyargs:
            raise Failure("a lambda takes plain names, with no defaults and no `*`")
        if len(set(names)) < len(names):
            raise Failure("the parameters of a lambda need different names")
        return Node("lambda", names, (self.expression(tree.body, local | set(names)),), place)

    def _call(self, tree: ast.Call, local: Locals, place: Place) -> Node:
        keywords = tuple(self.syntax.name(k) for k in tree.keywords if k.arg)
        if len(set(keywords)) < len(tree.keywords):
            raise Failure("give each keyword argument once, by its name")
        name = self._meant(tree.func, local) if isinstance(tree.func, ast.Name) else ""
        if name in local or name in self.names.declared:
            name = ""
        starred = any(isinstance(arg, ast.Starred) for arg in tree.args)
        if name not in ("at", *self.questions) and (name not in FUNCTIONS or starred):
            function = self.expression(tree.func, local)
            positional = self._list(tree.args, local, place)
            values = self._each([k.value for k in tree.keywords], local)
            return Node("call", keywords, (function, positional, *values), place)
        parts = self._each([*tree.args, *(k.value for k in tree.keywords)], local)
        if name == "at":
            return self._at(keywords, parts, place)
        if name in self.questions:
            return self._question(name, keywords, parts, place)
        require_arguments(name, len(tree.args), keywords)
        self.names.note_function(name)
        if name == "next" and isinstance(tree.args[0], ast.GeneratorExp):
            parts = (Node("first", None, parts[0].parts, parts[0].place), *parts[1:])
        if name == "weighted":
            parts = (self._weights(parts[0]),)
        if name == "put" and _from_end(tree.args[1]):
            index = _apply("+", parts[1].place, _apply("len", place, parts[0]), parts[1])
            parts = (parts[0], index, parts[2])
        if name in ("any", "all") and isinstance(tree.args[0], ast.GeneratorExp):
            return Node(name, None, parts[0].parts, place)
        return Node("apply", (name, keywords), parts, place)

    def _weights(self, table: Node) -> Node:
        """The weights of a key that comes twice add up, so its table must remember them."""
        written = opened(table)
        if written.op == "apply" and written.data[0] == "{:}":
            return _apply("{+}", written.place, *written.parts)
        self.names.may_weigh_any_table = True
        return table

    def _at(self, keywords: tuple[str, ...], parts: tuple[Node, ...], place: Place) -> Node:
        if len(parts) != len(keywords) + 1:
            raise Failure("`at` takes one expression and then parameters, as in `at(expr, n=8)`")
        for name in keywords:
            require_param(name, self.names.params, place)
        return Node("at", keywords, parts, place)

    def _question(
        self, name: str, keywords: tuple[str, ...], parts: tuple[Node, ...], place: Place
    ) -> Node:
        self.names.note_function(name)
        signature = self.questions[name]
        known = [parameter.rstrip("?") for parameter in signature]
        given = (*known[: len(parts) - len(keywords)], *keywords)
        required = {parameter for parameter in signature if not parameter.endswith("?")}
        if len(set(given)) != len(parts) or not required <= set(given) <= set(known):
            usage = ", ".join(parameter.replace("?", "=...") for parameter in signature)
            slip = "; write `==` to compare" if self.names.declared & set(keywords) else ""
            raise Failure(f"this question is asked as `{name}({usage})`{slip}")
        if "given" in given and "given" not in keywords:
            raise Failure("name the condition, `given=...`, or join the two with `and`")
        for role, part in zip(given, parts):
            refuse_knowledge(part)
            if role in OVER_THE_STATE and PLAYER in part.reads and self.names.kind == "game":
                raise Failure("this speaks of the variables' values alone, so cannot read `player`")
        node = Node("question", (name, given), parts, place)
        eager = [part.reads for role, part in zip(given, parts) if role not in OVER_THE_STATE]
        node.reads = frozenset().union(*eager)
        return node


def require_param(name: str, params: Collection[str], place: Place) -> None:
    if name not in params:
        listed = f"; the parameters are {', '.join(params)}" if params else ""
        remedy = suggestion(name, params) or f"; declare it in [params]{listed}"
        raise PuzzleError(f"`{name}` is not a parameter{remedy}", place)


def _apply(name: str, place: Place, *arguments: Node) -> Node:
    return Node("apply", (name, ()), arguments, place)


def _from_end(tree: ast.expr) -> bool:
    match tree:
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int())):
            return True
    return False
