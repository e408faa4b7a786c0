"""Refuses an expression that Python reads one way, and its author most likely meant another."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from verifier.clarity.inference import Sorts
from verifier.clarity.rules import require_clear_moves
from verifier.clarity.sorts import STRING, UNKNOWN, Sort, mismatch, near
from verifier.language.errors import PuzzleError
from verifier.language.kinds import OVER_THE_STATE
from verifier.language.layout import Sort as KeySort
from verifier.language.layout import key_at
from verifier.language.puzzle import Puzzle
from verifier.language.syntax import KEYWORDS, blanked
from verifier.language.tree import Node, is_a_chain, opened, operator_of, parts_below

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")
_INFIX = (*_COMPARISONS, "+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "not", "-x")
_SHOWN_STRINGS = 8
_CONVERSIONS = {
    frozenset(["list", "set"]): "write a set as `{1, 2}` or `set()`, and a list as `[1, 2]`, "
    "or convert one with `set(...)` or `sorted(...)`",
    frozenset(["list", "string"]): "`list('HT')` is the list of a string's letters, "
    "and `x[0]` is one item of a list",
    frozenset(["number", "string"]): "drop the quotes around a number, or use `int` or `str`",
    frozenset(["list", "number"]): "test for an item with `in`, or take one with `x[0]`",
    frozenset(["number", "set"]): "test for a member with `in`, or measure the set with `len`",
    frozenset(["move", "set"]): "put the move in a set, as in `{take(1)}`, or test it with `in`",
}


class Wording:
    """Of a puzzle's rules and claims, and of an expression that is asked about it. Making one
    refuses the rules if they are unclear."""

    def __init__(self, puzzle: Puzzle, *asked: Node) -> None:
        self._puzzle, self.asked, self.sorts = puzzle, asked, Sorts(puzzle, asked)
        claims = (node for claim in puzzle.claims for node in (claim.that, *claim.sweep.values()))
        parts = parts_below([*claims, *asked], puzzle.definitions)
        self.questions = {node.data[0] for node in parts if node.op == "question"}
        self._require_clear_rules()
        require_clear_moves(puzzle)

    def _require_clear_rules(self) -> None:
        puzzle = self._puzzle
        conditions = [argument.invariant for argument in puzzle.arguments.values()]
        conditions += [node for key, node in puzzle.rules.items() if _is_a_condition("rules", key)]
        for move in puzzle.moves.values():
            keys = move.keys.items()
            conditions += [node for key, node in keys if _is_a_condition("moves", move.name, key)]
        rules = [node for table in puzzle.rule_tables() for node in table.values()]
        self.require_clear(rules, conditions)

    def require_clear(self, roots: Iterable[Node], conditions: Iterable[Node] = ()) -> None:
        """`conditions` are those of the roots that are read as true or false."""
        checks: dict[str, Callable[[Node], None]] = {
            "and": self._junction,
            "or": self._junction,
            "apply": self._operation,
            "question": self._question,
            **dict.fromkeys(["if", "when"], lambda node: self._test(node.parts[0])),
            **dict.fromkeys(["any", "all"], lambda node: self._test(_item_of(node))),
        }
        for node in parts_below(roots, self._puzzle.definitions):
            if node.op in checks:
                checks[node.op](node)
        for condition in conditions:
            self._condition(condition)

    def _sort(self, node: Node) -> Sort:
        return self.sorts.get(node, UNKNOWN)

    # `and` and `or`

    def _junction(self, node: Node) -> None:
        if is_a_chain(node):
            return self._chain(node)
        tests = [part for part in node.parts if self._sort(part).is_only("condition")]
        for place, part in enumerate(node.parts):
            sort = self._sort(part)
            if not sort.kinds or "condition" in sort.kinds:
                continue
            is_idle = _is_literal(part) and place < len(node.parts) - 1
            follows_a_test = bool(tests) and node.parts.index(tests[0]) < place
            is_fixed = _is_literal(part) or opened(part).op == "param"
            is_an_amount = sort.is_fixed or _is_a_fixed_amount(part)
            is_a_value = sort.is_true or (follows_a_test and is_an_amount)
            if is_idle or (tests and (is_fixed or (node.op == "or" and is_a_value))):
                raise _joined_value(part, sort, node.op)
            if part.op == "state" and sort.is_true and any(map(_compares_a_variable, tests)):
                raise _joined_value(part, sort, node.op)  # as in `a and b == 6`
        return None

    def _require_no_choice_of_values(self, side: Node) -> None:
        """As in `a == (m or n)` and `(a or b) == 6`, where only the first is ever compared."""
        if side.op == "or":
            first, *others = map(self._sort, side.parts)
            are_fixed = first.is_fixed and all(sort.is_fixed for sort in others)
            is_a_variable = side.parts[0].op == "state" and first.is_true
            if first.is_only("number", "string") and (are_fixed or is_a_variable):
                raise PuzzleError(
                    "this `or` gives its first value, unless that is 0 or empty, and only that is "
                    "compared; for either value, write `x in (1, 2)`. For a default, write "
                    "`a if a != 0 else b`",
                    side.place,
                )

    def _condition(self, node: Node) -> None:
        for part in _deciding_parts(node):
            sort = self._sort(part)
            if opened(part).op == "or":
                for value in filter(_is_literal, opened(part).parts):
                    if opened(value).data not in (0, 1):
                        raise _joined_value(value, self._sort(value), "or")
            elif sort.is_only("string") and sort.is_true and _is_literal(part):
                message = "a string is always true; write a condition, unquoted"
                raise PuzzleError(message, part.place)
            elif operator_of(opened(part)) == "[,]" and sort.is_true:
                raise PuzzleError(
                    "a list is always true; join conditions with `and`, `any` or `all`, and write "
                    "a number without commas. To ask if a list has items, write `len(...) > 0`",
                    part.place,
                )
            elif sort.origin == "generator" or _holds_conditions(sort):
                raise _collection_as_a_condition(part)

    def _test(self, node: Node) -> None:
        """One inside an expression, where a list may well be tested for having items."""
        for part in _deciding_parts(node):
            sort = self._sort(part)
            if _holds_conditions(sort) and (sort.origin == "generator" or _is_unfiltered(part)):
                raise _collection_as_a_condition(part)

    # `&` and `|`

    def _question(self, node: Node) -> None:
        name, roles = node.data
        for role, argument in zip(roles, node.parts):
            if role not in OVER_THE_STATE:
                continue
            for part in _between_operators(argument):
                is_the_event = part is argument and name == "P"
                if operator_of(part) == "|" and self._is_bare(part, unless_known=is_the_event):
                    raise PuzzleError(
                        f"this bar is a bitwise or; write `{name}(a, given=b)` for a given b, "
                        "`a or b` for either, or `(a | b)` for the bits",
                        part.place,
                    )
            if role != "value":
                self._condition(argument)

    def _chain(self, node: Node) -> None:
        for link in node.parts[1:]:
            comparison = link.parts[0] if operator_of(link) == "not" else link
            if operator_of(middle := comparison.parts[0]) in ("&", "|") and self._is_bare(middle):
                raise _bits_between_comparisons(middle)

    def _is_bare(self, bits: Node, unless_known: bool = False) -> bool:
        """Whether it has no brackets of its own, and its operands are not sets."""
        sides = [self._sort(part) for part in bits.parts]
        on_sets = all("set" in side.kinds for side in sides)
        if unless_known:
            on_sets = any(side.is_only("set") for side in sides)
        return not on_sets and not _is_in_brackets(bits)

    # Operations

    def _operation(self, node: Node) -> None:
        name, keywords = node.data
        sorts = [self._sort(part) for part in node.parts]
        if name in _COMPARISONS:
            for side in node.parts:
                if operator_of(side) in ("&", "|") and self._mixes(side) and self._is_bare(side):
                    raise _bits_between_comparisons(side)
        if name in ("==", "!="):
            self._equality(node, *sorts)
        elif name == "in":
            _membership(node, *sorts)
        elif name == "[i]" and sorts[0].origin in ("tally", "distribution"):
            _require_alike(node, sorts[1], sorts[0].walked)
        elif sorts and len(sorts) - len(keywords) == 1 and "key" not in keywords:
            _require_no_walk_of_keys(node, name, self.sorts.origins.get(node.parts[0], ""))

    def _mixes(self, bits: Node) -> bool:
        """As `(a == b) & c` does, in `(a == b) & c == d`."""
        return {self._sort(part).kinds for part in bits.parts} == {
            frozenset(["condition"]),
            frozenset(["number"]),
        }

    def _equality(self, node: Node, left: Sort, right: Sort) -> None:
        for side, facing in zip(node.parts, (right, left)):
            given = self._puzzle.params[side.data] if side.op == "param" else None
            if isinstance(given, str) and given.isdigit() and facing.is_numeric:
                remedy = f"in [params], a number takes no quotes: {side.data} = {given}"
                raise PuzzleError(f"this compares a string with a number; {remedy}", node.place)
        _require_alike(node, left, right)
        for side in node.parts:
            self._require_no_choice_of_values(side)
        for sort, other in zip((left, right), reversed(node.parts)):
            if sort.is_only("condition") and other.op == "const" and other.data not in (0, 1):
                raise PuzzleError(
                    f"a condition is True or False, so it never equals {other.place.text}; compare "
                    "inside it, as in `any(x == 6 for x in dice)`, or count with `sum`",
                    node.place,
                )


def _is_a_condition(*path: str) -> bool:
    return key_at(path).sort is KeySort.CONDITION


def _item_of(loop: Node) -> Node:
    while loop.op != "yield":
        loop = loop.parts[-1]
    return loop.parts[0]


def _is_unfiltered(node: Node) -> bool:
    """Whether it is a comprehension with no `if`."""
    loop = opened(node)
    while loop.op in ("list", "for"):
        loop = loop.parts[-1]
    return loop.op == "yield"


def _deciding_parts(condition: Node) -> Iterator[Node]:
    """Itself, and each part whose truth is taken for its own."""
    parts, seen = [condition], {opened(condition)}
    for part in parts:
        yield part
        node = opened(part)
        if node.op in ("and", "or", "if") or operator_of(node) == "not":
            inner = node.parts[1:] if node.op == "if" else node.parts
            parts += [x for x in inner if opened(x) not in seen]
            seen.update(map(opened, inner))


def _between_operators(node: Node) -> Iterator[Node]:
    """Itself, and its parts that lie outside every call, list and loop."""
    yield node
    if node.op in ("and", "or", "if") or operator_of(node) in _INFIX:
        for part in node.parts:
            yield from _between_operators(part)


def _is_in_brackets(node: Node) -> bool:
    code = blanked(node.place.source)
    before = re.search(r"([\w\])]*)\s*\(\s*$", code[: node.place.start])
    is_a_call = before and before[1] and before[1] not in KEYWORDS
    return bool(before and not is_a_call and code[node.place.end :].lstrip().startswith(")"))


def _is_literal(node: Node) -> bool:
    node = opened(node)
    if operator_of(node) in ("-x", "/"):
        return all(map(_is_literal, node.parts))
    return node.op == "const"


def _is_a_fixed_amount(node: Node) -> bool:
    """As `n + 1` is, but not `n % 2`, which may well be meant as a test."""
    if operator_of(opened(node)) in ("[i]", "[-i]"):
        return node.constant and opened(node).parts[0].op == "param"
    return node.constant and operator_of(opened(node)) in ("+", "-", "*", "/", "//", "**", "[,]")


def _compares_a_variable(test: Node) -> bool:
    return operator_of(test) == "==" and test.parts[0].op == "state" and test.parts[1].constant


def _holds_conditions(sort: Sort) -> bool:
    return sort.is_only("list", "set") and sort.walked.is_only("condition")


def _joined_value(value: Node, sort: Sort, word: str) -> PuzzleError:
    text = value.place.text
    meant = "x in (1, 2)" if word == "or" else "x == 1 and y == 2"
    written = "x == 1 or 2" if word == "or" else "x == 1 and 2"
    zero, test = ("0", f"{text} != 0") if "number" in sort.kinds else ("empty", f"len({text}) > 0")
    return PuzzleError(
        f"`{text}` is no condition, and counts as true unless it is {zero}; for `{written}`, "
        f"write `{meant}`. To test the value itself, write `{test}`",
        value.place,
    )


def _collection_as_a_condition(node: Node) -> PuzzleError:
    return PuzzleError(
        "this is a list, which is true whenever it has items, whatever they are; write `any(...)` "
        "or `all(...)` around it, or `len(...) > 0` to ask if it has items",
        node.place,
    )


def _bits_between_comparisons(bits: Node) -> PuzzleError:
    symbol = operator_of(bits)
    word = "and" if symbol == "&" else "or"
    return PuzzleError(
        f"`{symbol}` binds tighter than a comparison; write `{word}` to join two conditions, "
        f"or put the bit operation in brackets: `({bits.place.text})`",
        bits.place,
    )


def _membership(node: Node, item: Sort, whole: Sort) -> None:
    if not whole.is_only("list", "set", "table"):
        return
    _require_alike(node, item, whole.walked)
    # Of several strings, some may rightly be out of the domain, as vowels are out of a word,
    # and so may any that were named for some other use.
    listed = whole.walked.strings or frozenset()
    if (
        item.is_drawn
        and item.strings
        and not whole.walked.is_drawn
        and node.parts[1].op != "define"
    ):
        for text in sorted(listed - item.strings):
            if len(text) > 2 and near(text, item.strings - listed):
                raise _no_such_string(node, STRING._replace(strings=frozenset([text])), item)


def _require_alike(node: Node, a: Sort, b: Sort) -> None:
    if not (pair := mismatch(a, b)):
        return
    one, other = sorted(pair, key=lambda sort: sort.is_drawn)
    if "string" in one.kinds & other.kinds:
        raise _no_such_string(node, one, other)
    kinds = frozenset("number" if k == "condition" else k for k in one.kinds | other.kinds)
    remedy = _CONVERSIONS.get(kinds, "make both of one sort")
    raise PuzzleError(
        f"this compares {pair[0].noun} with {pair[1].noun}, and they are never equal; {remedy}. "
        f"If that is meant, write `{_outcome(node)}`",
        node.place,
    )


def _outcome(comparison: Node) -> str:
    """What it always comes to."""
    left, right = comparison.parts
    symbol = comparison.place.source[left.place.end : right.place.start]
    if operator_of(comparison) == "[i]":
        return "0"
    return str("!=" in symbol or "not" in symbol)


def _no_such_string(node: Node, written: Sort, variable: Sort) -> PuzzleError:
    text, known = min(written.strings or [""]), sorted(variable.strings or ())
    nearest = near(text, known, likeness=0.6)
    listed = ", ".join(map(repr, known[:_SHOWN_STRINGS]))
    listed += ", ..." if len(known) > _SHOWN_STRINGS else ""
    if len(text) > 1 and set(text) <= set(known):
        run = f"xs[i:i + {len(text)}] == list({text!r})"
        remedy = f"for these in a row, write `any({run} for i in range(len(xs)))`"
    else:
        remedy = f"did you mean {nearest!r}?" if nearest else "write one of those"
    return PuzzleError(
        f"{text!r} never comes here, since the values are {listed}, so this is always "
        f"`{_outcome(node)}`; {remedy}",
        node.place,
    )


def _require_no_walk_of_keys(node: Node, name: str, origin: str) -> None:
    if origin == "tally" and name in ("max", "min", "sum", "sorted"):
        meant = f"`{name}(values(table))` for the counts"
    elif origin == "distribution" and name in ("mean", "sum"):
        meant = f"`E(...)` for the mean, `{name}(values(table))` for the chances"
    else:
        return
    message = f"`{name}` walks the keys of a {origin}; write {meant}, or `{name}(keys(table))`"
    raise PuzzleError(message, node.place)
