"""Works out the sort of each part of a file, by running its expressions on sorts for values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from verifier.clarity.sorts import (
    CONDITION,
    FUNCTION,
    MOVE,
    NUMBER,
    STRING,
    UNKNOWN,
    Lambda,
    Sort,
    collection,
    drawn,
    join,
    list_of,
    row_of,
    sort_of,
    sort_of_parameter,
    table_of,
)
from verifier.language.kinds import SIGNATURES
from verifier.language.puzzle import Puzzle
from verifier.language.solutions import KNOWN
from verifier.language.tree import PLAYER, Node

Locals: TypeAlias = Mapping[str, Sort]
_MOST_CALLS, _DEEPEST_CALL = 2_000, 20  # past these, a function is taken to be given anything
_EMPTY = row_of([])


class Sorts(dict[Node, Sort]):
    """For each part of the rules, the claims and the further expressions, all that it may be,
    wherever it is used. A definition that nothing uses has no sorts."""

    def __init__(self, puzzle: Puzzle, further: Iterable[Node] = ()) -> None:
        self._puzzle, self._depth = puzzle, 0
        self._results: dict[tuple[Lambda, tuple[Sort, ...]], Sort] = {}
        self._lambdas: dict[Node, Lambda] = {}
        self.origins: dict[Node, str] = {}  # of each part that has one in any of its uses
        self._state = {PLAYER: NUMBER} if puzzle.kind == "game" else {}
        try:
            self._go_through(puzzle, further)
        except RecursionError:  # then nothing is known, and so nothing is refused by its sort
            self.clear()

    def _go_through(self, puzzle: Puzzle, further: Iterable[Node]) -> None:
        self._state |= {name: self._member(node, {}) for name, node in puzzle.state.items()}
        if "see" in puzzle.rules:
            self._state[KNOWN + "seen"] = self._sort(puzzle.rules["see"], {})
        for move in puzzle.moves.values():
            local: dict[str, Sort] = {}
            for name, node in (move.picks | move.draws).items():
                local[name] = self._member(node, local)
            for node in (*move.keys.values(), *move.updates.values()):
                self._sort(node, local)
        rules = (node for table in puzzle.rule_tables() for node in table.values())
        claims = (node for claim in puzzle.claims for node in (claim.that, *claim.sweep.values()))
        for node in (*rules, *claims, *further):
            if node not in self:
                self._sort(node, {})
        while self._lambdas:
            _, function = self._lambdas.popitem()
            if function.node.parts[0] not in self:
                self._called_with_anything(function)

    def _member(self, domain: Node, local: Locals) -> Sort:
        return drawn(self._sort(domain, local).walked)._replace(is_fixed=False)

    def _sort(self, node: Node, local: Locals) -> Sort:
        sort = self._work_out(node, local)
        if node.op not in ("local", "define"):
            sort = sort._replace(is_fixed=node.op in ("const", "param"))
        if sort.origin:
            self.origins[node] = sort.origin
        self[node] = join([self[node], sort]) if node in self else sort
        return sort

    def _work_out(self, node: Node, local: Locals) -> Sort:
        match node.op:
            case "const":
                return sort_of(node.data)
            case "local":
                return local[node.data]
            case "param":
                return sort_of_parameter(self._puzzle.params[node.data])
            case "state":
                return self._state.get(node.data, UNKNOWN)
            case "define":
                return self.get(node.parts[0]) or self._sort(node.parts[0], {})
            case "recursive":
                return self._function(self._puzzle.definitions[node.data], {})
            case "lambda":
                return self._function(node, local)
            case "for":
                source = self._sort(node.parts[0], local)
                return self._sort(node.parts[1], {**local, **_bound(node.data, source.walked)})
        parts = [self._sort(part, local) for part in node.parts]
        match node.op:
            case "apply":
                return self._apply(node, parts)
            case "call":
                return self._call(node, *parts)
            case "question":
                return _answer(self._puzzle.kind, node, parts)
            case "and" | "or":
                return join(parts)
            case "if":
                return join(parts[1:])
            case "when" | "yield":  # a loop has the sort of its items
                return parts[-1]
            case "list" | "first":
                is_a_generator = not node.place.text.startswith(("[", "{"))
                return list_of(parts[0])._replace(origin="generator" if is_a_generator else "")
            case "any" | "all":
                return CONDITION
            case "at":
                return parts[0]
        return UNKNOWN

    def _function(self, node: Node, local: Locals) -> Sort:
        function = Lambda(node, tuple((name, local[name]) for name in sorted(node.free)))
        self._lambdas[node] = function
        return FUNCTION._replace(lambdas=frozenset([function]))

    def _call(self, node: Node, function: Sort, positional: Sort, *named: Sort) -> Sort:
        callee = node.parts[0]
        if callee.op == "move":
            return MOVE
        if positional.parts is None or named or callee.op == "recursive":
            self._give_up_on(function, positional.walked, *named)
            return UNKNOWN
        results = [self._called(each, positional.parts) for each in function.lambdas]
        if results and function.is_only("function"):
            return join(results)
        self._give_up_on(positional.walked)
        return UNKNOWN

    def _give_up_on(self, *sorts: Sort) -> None:
        """Any function among these is called in ways that are not followed."""
        for function in (function for sort in sorts for function in sort.lambdas):
            self._called_with_anything(function)

    def _called_with_anything(self, function: Lambda) -> Sort:
        anything = Lambda(function.node, tuple((name, UNKNOWN) for name, _ in function.scope))
        key = anything, (UNKNOWN,) * len(function.node.data)
        return self._results.get(key) or self._body(*key)

    def _called(self, function: Lambda, arguments: tuple[Sort, ...]) -> Sort:
        is_too_much = len(self._results) > _MOST_CALLS or self._depth > _DEEPEST_CALL
        if is_too_much or len(arguments) != len(function.node.data):
            return self._called_with_anything(function)
        return self._results.get((function, arguments)) or self._body(function, arguments)

    def _body(self, function: Lambda, arguments: tuple[Sort, ...]) -> Sort:
        self._results[function, arguments] = UNKNOWN  # for a call from inside itself
        local = dict(function.scope) | dict(zip(function.node.data, arguments))
        self._depth += 1
        result = self._results[function, arguments] = self._sort(function.node.parts[0], local)
        self._depth -= 1
        return result

    def _apply(self, node: Node, parts: list[Sort]) -> Sort:
        name, keywords = node.data
        positional = parts[: len(parts) - len(keywords)]
        named = dict(zip(keywords, parts[len(positional) :]))
        if name in ("min", "max", "sorted"):
            item = positional[0].walked if len(positional) == 1 else join(positional)
            for function in named.get("key", UNKNOWN).lambdas:
                self._called(function, (item._replace(is_fixed=False),))
            if name == "sorted":
                return list_of(item)
            return join([item, named["default"]]) if "default" in named else item
        if name in ("[i]", "[-i]"):
            return _item(parts[0], node.parts[1])
        if name == "range":
            first = node.parts[0].data if node.parts[0].op == "const" else 0
            return list_of(
                NUMBER._replace(is_true=len(parts) == 2 and type(first) is int and first > 0)
            )
        if name in ("reduce", "accumulate"):
            self._give_up_on(*parts)
        if name in _FIXED:
            return _FIXED[name]
        if name in _RULES and _SAY_NOTHING.issuperset(named) and (positional or not named):
            return _RULES[name](positional)
        return _slice(parts[0]) if name == "[:]" else UNKNOWN


def _bound(pattern: Any, sort: Sort) -> dict[str, Sort]:
    if isinstance(pattern, str):
        return {pattern: sort._replace(is_fixed=False)}
    inner = (_bound(part, sort.part(place)) for place, part in enumerate(pattern))
    return {name: sort for names in inner for name, sort in names.items()}


def _item(whole: Sort, index: Node) -> Sort:
    if whole.is_only("table"):
        return whole.entry or UNKNOWN
    if "table" in whole.kinds:
        return UNKNOWN
    return whole.part(index.data) if type(index.data) is int else whole.walked


def _answer(kind: str, question: Node, arguments: Sequence[Sort]) -> Sort:
    name, roles = question.data
    value = dict(zip(roles, arguments)).get("value", UNKNOWN)
    sorts = {
        "number": NUMBER,
        "condition": CONDITION,
        "moves": collection("set", MOVE),
        "plans": collection("set", list_of(MOVE)),
        "numbers": list_of(NUMBER),
        "value": value,
        "distribution": table_of(value, NUMBER, "distribution"),
    }
    return sorts[SIGNATURES[kind][name].answer]


def _plus(a: Sort, b: Sort) -> Sort:
    if a.is_numeric or b.is_numeric:
        return NUMBER
    if a.is_only("string") or b.is_only("string"):
        return STRING
    return list_of(join([a.walked, b.walked])) if a.is_only("list") else UNKNOWN


def _times(a: Sort, b: Sort) -> Sort:
    for side in (a, b):
        if side.is_only("list", "string"):
            return _slice(side)
    return NUMBER if a.is_numeric and b.is_numeric else UNKNOWN


def _on_sets_or_numbers(a: Sort, b: Sort) -> Sort:
    if a.is_only("set") or b.is_only("set"):
        return collection("set", join([a.walked, b.walked]))
    return join([CONDITION, NUMBER]) if a.is_numeric or b.is_numeric else UNKNOWN


def _bitwise(a: Sort, b: Sort) -> Sort:
    if a.is_only("condition") and b.is_only("condition"):
        return CONDITION
    return NUMBER if a.is_only("number") or b.is_only("number") else _on_sets_or_numbers(a, b)


def _slice(whole: Sort) -> Sort:
    if whole.is_only("string"):
        return STRING
    return list_of(whole.walked) if whole.is_only("list") else UNKNOWN


def _set(whole: Sort = _EMPTY) -> Sort:
    return collection("set", whole.walked)._replace(parts=whole.parts, is_true=whole.is_true)


def _listed(whole: Sort = _EMPTY) -> Sort:
    """`list('HHT')` keeps its letters apart, so that each is held against a domain."""
    if whole.is_only("string") and whole.strings and len(whole.strings) == 1:
        (text,) = whole.strings
        return row_of([sort_of(letter)._replace(is_drawn=whole.is_drawn) for letter in text])
    return list_of(whole.walked)._replace(is_true=whole.is_true)


def _rows(item: Sort) -> Sort:
    return list_of(list_of(item))


_NUMBERS = (
    "/ // % ** << >> -x abs bound ceil comb denominator factorial floor gcd harmonic index int "
    "isqrt lcm len mean numerator perm prod round sqrt xor"
)
_FIXED = {
    **dict.fromkeys(_NUMBERS.split(), NUMBER),
    **dict.fromkeys(["==", "!=", "<", "<=", ">", ">=", "in", "not"], CONDITION),
    **dict.fromkeys(["all", "any", "is_prime"], CONDITION),
    **dict.fromkeys(["digits", "divisors", "divmod"], list_of(NUMBER)),
    "accumulate": list_of(UNKNOWN),
    "str": STRING,
}
_SAY_NOTHING = frozenset(["r", "size", "strict"])  # keywords that leave the sort as it is
# From the sorts of the arguments. An operation that is in neither table has a value of any sort.
_RULES: dict[str, Callable[[Sequence[Sort]], Sort]] = {
    "+": lambda x: _plus(*x),
    "-": lambda x: NUMBER if x[0].is_numeric or x[1].is_numeric else _on_sets_or_numbers(*x),
    "*": lambda x: _times(*x),
    **dict.fromkeys("&|^", lambda x: _bitwise(*x)),
    "[,]": row_of,
    "[*]": lambda x: list_of(join(part.walked for part in x)),
    **dict.fromkeys(["{:}", "{+}"], lambda x: table_of(x[0].walked.part(0), x[0].walked.part(1))),
    **dict.fromkeys(["keys", "list", "tuple"], lambda x: _listed(*x)),
    **dict.fromkeys(["reversed", "weighted"], lambda x: list_of(x[0].walked)),
    **dict.fromkeys(["combinations", "pairwise", "permutations"], lambda x: _rows(x[0].walked)),
    **dict.fromkeys(["product", "zip"], lambda x: list_of(row_of([part.walked for part in x]))),
    "array": lambda x: list_of(list_of(x[1].walked)._replace(is_true=True)),
    "enumerate": lambda x: list_of(row_of([NUMBER, x[0].walked])),
    "next": lambda x: join([x[0].walked, *x[1:]]),
    "put": lambda x: list_of(join([x[0].walked, x[2]])),
    "set": lambda x: _set(*x),
    "subsets": lambda x: list_of(collection("set", x[0].walked)),
    "sum": lambda x: NUMBER if len(x) == 1 or x[1].is_numeric else UNKNOWN,
    "tables": lambda x: list_of(table_of(x[0].walked, x[1].walked)),
    "tally": lambda x: table_of(x[0].walked, NUMBER, "tally"),
    "values": lambda x: list_of(x[0].entry or UNKNOWN),
}
