"""Work that the evaluator need not do twice. Take all of it away, and no value or error changes.

It rests on one fact: values never change, so an expression that asks no question has the same
value whenever its inputs are the very same objects. A failure is never remembered, and
is met just where it would have been.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from verifier.language.errors import Failure, OverLimit, PuzzleError
from verifier.language.intervals import Undecided
from verifier.language.operations import FUNCTIONS
from verifier.language.setting import Code, Scope
from verifier.language.tree import STATE, Node, pattern_names
from verifier.language.values import Domain, Move, RepeatingTable, Table, Value

Groups = dict[Value, list[Value]]

WORTH_GROUPING = 32  # items in a loop
WALKS_BEFORE_GROUPING = 2  # whole ones, so that grouping costs less than has been spent
_ITEMS_KEPT = 500_000  # by one loop, over all the collections that it has met
_RESULT_ITEMS_KEPT = 2_000_000  # by one function
_INPUTS_KEPT = 20_000  # by one part of an expression
_FEW_CALLS = 10**7  # that could be made of the arguments met so far
_SMALL = 16  # items in a list that is quick to hash
_DEAR = 12  # operations in a function's body
_TRIAL_CALLS = 100_000  # new ones, after which remembering must be seen to pay
_UNMISTAKABLE = frozenset([int, str, Fraction, float])  # equal only if alike in every way
_ATOMS = frozenset([int, bool, str, Fraction])


def inputs(node: Node) -> frozenset[str]:
    """The keys of the scope that its value depends on."""
    return node.free.union(STATE + name for name in node.reads)


def steady_parts(node: Node, varying: frozenset[str]) -> Iterator[Node]:
    """The largest parts that use none of these inputs, and cost more than remembering does."""
    if node.op == "define" or node.constant:  # these are remembered anyway
        return
    if node.asks or node.op in ("for", "when", "yield") or inputs(node) & varying:
        if node.op in ("for", "lambda"):
            varying |= pattern_names(node.data)
        for part in node.parts:
            yield from steady_parts(part, varying)
    elif any(part.parts for part in node.parts) or (
        node.op == "apply" and node.data[0] in FUNCTIONS
    ):
        yield node


def recurring_parts(node: Node) -> Iterator[Node]:
    """Operands that loop, and have fewer inputs than the whole, so that they meet theirs again.
    In `{i + turn for i in on} ^ buttons`, the set is the same for all buttons."""
    for part in node.parts if node.op in ("apply", "and", "or") and not node.asks else ():
        if not part.constant and _is_loop(part) and inputs(part) < inputs(node):
            yield part


def _is_loop(node: Node) -> bool:
    """As `any(... for ...)` and `sum(... for ...)` are."""
    if node.op == "apply" and len(node.parts) == 1:
        return _is_loop(node.parts[0])
    return node.op in ("list", "any", "all")


def once(code: Code) -> Code:
    """A constant is worked out where it is first used, and never again."""
    found: list[Value] = []

    def run(scope: Scope) -> Value:
        if not found:
            found.append(code(scope))
        return found[0]

    return run


def until_changed(code: Code, names: frozenset[str]) -> Code:
    """The last value stands for as long as these inputs do."""
    met: list[tuple[str, Value]] = [("", object())]  # matches no scope
    value = None

    def run(scope: Scope) -> Value:
        nonlocal met, value
        for name, known in met:
            if scope.get(name) is not known:
                value = code(scope)
                met = [(name, scope.get(name)) for name in names]
                break
        return value

    return run


def by_inputs(code: Code, names: frozenset[str]) -> Code:
    """Small values stand for any recent inputs. It gives up if those seldom come again."""
    # The inputs are kept alive beside each value, so that no other object takes the `id` of one.
    found: dict[tuple[int, ...], tuple[Value, tuple[Value, ...]]] = {}
    recalled, new, pays = 0, 0, True
    are_few, first, last = len(names) <= 2, min(names, default=""), max(names, default="")

    def run(scope: Scope) -> Value:
        nonlocal recalled, new, pays
        if not pays:
            return code(scope)
        if are_few:  # as is usual, and this is several times quicker
            identity: tuple[int, ...] = id(scope.get(first)), id(scope.get(last))
        else:
            identity = tuple(map(id, map(scope.get, names)))
        if entry := found.get(identity):
            recalled += 1
            return entry[0]
        if _is_light(value := code(scope)):
            found[identity] = value, tuple(map(scope.get, names))
        new += 1
        if new % _INPUTS_KEPT == 0:
            pays = recalled > new
            found.clear()
        return value

    return run


def exactly(value: Value) -> Any:
    """A key that keeps apart whatever anything can tell apart, as a claim tells `True` from 1."""
    sort = type(value)
    if sort in _UNMISTAKABLE or (sort is tuple and _UNMISTAKABLE.issuperset(map(type, value))):
        return value
    if sort is bool:
        return sort, value
    if sort is tuple or sort is frozenset:
        return sort, sort(map(exactly, value))
    if isinstance(value, RepeatingTable):
        return sort, exactly(value.pairs)
    if isinstance(value, Table):
        return sort, frozenset(map(exactly, value.items()))
    if sort is Move:
        return sort, value.name, exactly(value.picks)
    return _Itself(value)


class _Itself:
    """A function, a domain or a number known by bounds, for which `==` is slow or may fail."""

    def __init__(self, value: Value) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


def is_dear_function(node: Node) -> bool:
    """Whether it is a lambda that loops or is long, so that a look-up costs less than a call."""
    return node.op == "lambda" and _steps(node.parts[0]) >= _DEAR


def _steps(node: Node) -> int:
    if not (node.free and node.parts):
        return 0
    return _DEAR if node.op == "for" else 1 + sum(map(_steps, node.parts))


def is_small(value: Value) -> bool:
    """Whether it is quick to hash, and is its own key."""
    if type(value) is tuple:
        return len(value) <= _SMALL and _UNMISTAKABLE.issuperset(map(type, value))
    return type(value) in _UNMISTAKABLE


def _parts(value: Value) -> Collection[Value]:
    return value if type(value) in (tuple, frozenset) else (value,)


def _is_light(value: Value) -> bool:
    """Whether it takes little memory, as a cell's neighbours do."""
    parts = _parts(value)
    if len(parts) > _SMALL:
        return False
    return _ATOMS.issuperset(map(type, parts)) or all(map(is_small, parts))


class Results:
    """Of one function, by small arguments. It gives up if they seldom come again, unless they are
    all made of a few objects: a rule for Mastermind meets every pair of codes before any twice."""

    def __init__(self) -> None:
        self.pays = True
        self._found: dict[Hashable, Value] = {}
        self._recalled = self._new = self._items_kept = 0
        self._usual: dict[int, Value] = {}  # by `id`: the first small arguments that it met
        self._usual_ids: set[int] = set()
        self._shared: dict[Value, Value] = {}  # one copy of each small result

    def suits(self, arguments: tuple[Value, ...]) -> bool:
        if self._usual_ids.issuperset(map(id, arguments)):
            return True
        if not all(map(is_small, arguments)):
            short = (
                type(x) is tuple and len(x) <= _SMALL and all(map(is_small, x)) for x in arguments
            )
            return all(short)
        if len(self._usual) < _INPUTS_KEPT:
            self._usual.update(zip(map(id, arguments), arguments))
            self._usual_ids.update(map(id, arguments))
        return True

    def recall(self, arguments: Hashable) -> Value | None:
        result = self._found.get(arguments)
        self._recalled += result is not None
        return result

    def keep(self, arguments: tuple[Value, ...], result: Value) -> None:
        if is_small(result) and (result in self._shared or len(self._shared) < _INPUTS_KEPT):
            self._found[arguments] = self._shared.setdefault(result, result)
            self._items_kept += 1
        elif _is_light(result):
            self._found[arguments] = result
            self._items_kept += 2 * (len(_parts(result)) + 1)
        self._new += 1
        if self._new % _TRIAL_CALLS == 0:
            objects = len(self._usual)
            must_repeat = 0 < objects < _INPUTS_KEPT and objects ** len(arguments) < _FEW_CALLS
            self.pays = (
                must_repeat and self._new < _RESULT_ITEMS_KEPT
            ) or 4 * self._recalled > self._new
        if not self.pays or self._items_kept > _RESULT_ITEMS_KEPT:
            self._found, self._items_kept = {}, 0


class Equation(NamedTuple):
    """A loop passes over each item x for which `key(x) == wanted` is false. No x is in `wanted`."""

    key: Node
    wanted: Node
    compared: frozenset[str]  # the outer names in tests such as `x != y` that come before it


def equation(loop: Node, counts_truths: bool) -> Equation | None:
    """In the loop's `if`; or in its item, if it `counts_truths` as `any` and `sum` do."""
    body, names = loop.parts[1], pattern_names(loop.data)
    if loop.asks or not (body.op == "when" or (body.op == "yield" and counts_truths)):
        return None
    compared: frozenset[str] = frozenset()
    for test in _conjuncts(body.parts[0]):
        operator = test.data[0] if test.op == "apply" else ""
        if operator == "==":
            for key, wanted in (test.parts, reversed(test.parts)):
                if key.free & names and not wanted.free & names:
                    return Equation(key, wanted, compared)
        if operator != "!=" or any(part.op != "local" for part in test.parts):
            break
        compared |= test.free - names
    return None


def loops_counting_truths(node: Node) -> tuple[Node, ...]:
    """The loop in `any(... for ...)` or `sum(... for ...)`, to which False adds nothing."""
    if node.op == "apply" and node.data == ("sum", ()) and len(node.parts) == 1:
        return node.parts[0].parts if node.parts[0].op == "list" else ()
    return node.parts if node.op == "any" else ()


def _conjuncts(test: Node) -> list[Node]:
    return [c for part in test.parts for c in _conjuncts(part)] if test.op == "and" else [test]


class Lookup:
    """For a loop with an `Equation` that walks the same items again and again: groups them by their
    keys, so as to pass over those whose key is not the one wanted. The rest still take the test.

    It does so only if nothing that is passed over could fail: every key and what is wanted have
    values, and all that is compared is plain. Otherwise the loop meets the failure in its turn.
    """

    def __init__(
        self, loop: Node, equation: Equation, key_of: Callable[[Value, Scope], Value], wanted: Code
    ) -> None:
        self._key_of, self._wanted, self._compared = key_of, wanted, equation.compared
        # What fixes the items and their keys.
        self._inputs = inputs(loop.parts[0]) | (inputs(equation.key) - pattern_names(loop.data))
        self._met: dict[tuple[int, ...], _Walked] = {}
        self._items_kept = 0

    def candidates(self, items: Domain | tuple[Value, ...], scope: Scope) -> Iterable[Value]:
        size = len(items) if isinstance(items, tuple) else items.size
        if not WORTH_GROUPING <= size <= _ITEMS_KEPT:
            return items
        walked = self._walked([scope.get(name) for name in self._inputs], size)
        if walked.times < WALKS_BEFORE_GROUPING:
            return walked.counting(items)
        with suppress(Failure, PuzzleError, OverLimit, Undecided):
            if walked.groups is None:
                walked.groups = {}  # and so it stays, if a key fails
                walked.groups = self._grouped(items, scope.copy())
            if walked.groups and all(_is_plain(scope[name]) for name in self._compared):
                wanted = self._wanted(scope)
                return walked.groups.get(wanted, ()) if _is_plain(wanted) else items
        return items

    def _walked(self, values: list[Value], size: int) -> _Walked:
        identity = tuple(map(id, values))
        if identity not in self._met:
            if self._items_kept + size > _ITEMS_KEPT:
                self._met, self._items_kept = {}, 0
            self._met[identity] = _Walked(values)
            self._items_kept += size
        return self._met[identity]

    def _grouped(self, items: Iterable[Value], scope: Scope) -> Groups:
        """Empty if some item or key is not plain."""
        groups: Groups = {}
        for item in items:
            key = self._key_of(item, scope)
            if not _is_plain((item, key)):
                return {}
            groups.setdefault(key, []).append(item)
        return groups


class _Walked:
    def __init__(self, inputs: list[Value]) -> None:
        self.inputs = inputs  # kept alive, so that no other object takes the `id` of one
        self.times = 0
        self.groups: Groups | None = None

    def counting(self, items: Iterable[Value]) -> Iterator[Value]:
        yield from items
        self.times += 1


def _is_plain(value: Value) -> bool:
    """Whether `==` on it cannot fail, as it can on a function or a number known by bounds."""
    sort = type(value)
    return sort in _ATOMS or (sort in (tuple, frozenset) and all(map(_is_plain, value)))
