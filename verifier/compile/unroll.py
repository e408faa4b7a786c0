"""The evaluator's symbolic counterpart: from an expression to terms.

`unroll` gives a symbolic value and the condition under which the expression fails. Under every
assignment to the variables, that condition holds exactly if the evaluator raises an error, and
otherwise the two values are equal. Scopes are the evaluator's, with symbolic values in them, and
whatever involves no variable is left to the evaluator itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from verifier.compile.lifted import Lifted
from verifier.compile.lifted.functions import by_key
from verifier.compile.lifted.total import Undefined
from verifier.compile.lifted.walks import FOLDS
from verifier.compile.lifted.wide import WideLifted
from verifier.compile.recursion import Descent, cases_to_try, likeness, tabulated
from verifier.compile.symbolic import (
    Compound,
    Entry,
    Symbolic,
    as_data,
    dense_list,
    is_dense,
    is_plain,
    is_walked,
    kind_of,
    make_list,
    never,
    require_member,
)
from verifier.compile.terms import Condition, Term, TermGraph
from verifier.compile.wide import WideGraph
from verifier.language import limits
from verifier.language.closures import Builtin, Closure, Recursive, in_order
from verifier.language.depth import nested
from verifier.language.domains import Range
from verifier.language.errors import Failure, PuzzleError, Unsupported
from verifier.language.instance import Instance
from verifier.language.operations import require_arguments
from verifier.language.setting import Scope
from verifier.language.tree import MEMO, STATE, Node

UNROLL_LIMIT = 5_000_000  # items walked, in one expression
_CALL_STEPS, _CASE_STEPS = 250, 20  # what a recursive call counts as, unrolled or tabulated
_DEEPEST = 400  # recursive calls
_HEAD = 2_000  # items of a range that is too long to list, within which a loop must stop


class Unrolled(NamedTuple):
    value: Symbolic  # 0 if it always fails
    fails: Condition


class _Lambda(Compound):
    def __init__(self, node: Node, scope: Scope) -> None:
        self.node, self.scope = node, scope
        self.calls: dict[Any, Unrolled] = {}  # by their arguments, where those are simple


class _RecursiveLambda(_Lambda):
    """A recursive function that reads variables."""


class Unroller:
    def __init__(self, instance: Instance, graph: TermGraph) -> None:
        self.instance, self.graph = instance, graph
        self.algebra = (WideLifted if isinstance(graph, WideGraph) else Lifted)(graph, self._fail)
        self._path: list[Condition] = []  # what must hold for evaluation to have come this way
        self._failures: list[Condition] = []
        self._walked = 0
        self._descent = Descent()
        self._cuts = 0  # calls that were taken to fail because of those around them
        self._recursive_calls: dict[Any, Unrolled] = {}

    def unroll(self, node: Node, scope: Scope) -> Unrolled:
        self._walked = 0
        return self.attempt(lambda: self._value(node, scope))

    def condition(self, node: Node, scope: Scope) -> Unrolled:
        """Like `unroll`, for the truth of a key or of a question's argument."""
        self._walked = 0
        return self.attempt(lambda: self.algebra.truth(as_data(self._value(node, scope))))

    def attempt(self, work: Callable[[], Symbolic]) -> Unrolled:
        """Run some work on `algebra`, gathering the ways in which it fails."""
        outer = self._path, self._failures, self._descent
        self._path, self._failures, self._descent = [], [], Descent()
        try:
            return Unrolled(work(), self.graph.any(self._failures))
        except Undefined:
            return Unrolled(0, True)
        except (Failure, RecursionError) as problem:
            raise Unsupported(f"an expression cannot be unrolled: {problem}") from None
        finally:
            self._path, self._failures, self._descent = outer

    def _fail(self, condition: Condition) -> None:
        if not never(condition):
            self._failures.append(self.graph.all([*self._path, condition]))

    @contextmanager
    def _assuming(self, condition: Condition) -> Iterator[None]:
        """Work that is reached only under a condition. If it always fails, it is abandoned."""
        depth = len(self._path)
        self._path.append(condition)
        try:
            yield
        except Undefined:
            if not isinstance(condition, Term):
                raise
        finally:
            del self._path[depth:]

    def _value(self, node: Node, scope: Scope) -> Symbolic:
        if _involves_variables(node, scope):
            return getattr(self, "_" + node.op)(node, scope)
        try:
            value = self.instance.value(node, scope)
        except PuzzleError:
            raise self.algebra.undefined() from None
        if self.graph.lookalikes:
            self.graph.lookalikes.meet(value)
        return value

    def _truth(self, node: Node, scope: Scope) -> Condition:
        value = self._value(node, scope)
        return value if type(value) is bool else self.algebra.truth(value)

    def _local(self, node: Node, scope: Scope) -> Symbolic:
        return scope[node.data]

    def _state(self, node: Node, scope: Scope) -> Symbolic:
        return scope[STATE + node.data]

    def _define(self, node: Node, scope: Scope) -> Symbolic:
        return self._once(node.parts[0], scope, node.data)

    def _once(self, node: Node, scope: Scope, key: Any, memo: Any = None) -> Symbolic:
        memo = scope[MEMO] if memo is None else memo
        if key not in memo:
            memo[key] = self.attempt(lambda: self._value(node, scope))
        value, fails = memo[key]
        self.algebra.require(self.graph.negate(fails))
        return value

    def _apply(self, node: Node, scope: Scope) -> Symbolic:
        name, keywords = node.data
        if name == "[i]" and node.parts[0].op == "apply" and node.parts[0].data[0] == "{:}":
            found = self._table_item(node.parts[0].parts[0], node.parts[1], scope)
            if found is not NotImplemented:
                return found
        # An operand that reads the state alone is the same for every pick and loop variable.
        values = [
            self._once(part, scope, part)
            if node.free and part.op == "apply" and part.reads and not part.free
            else self._value(part, scope)
            for part in node.parts
        ]
        split = len(values) - len(keywords)
        return self._operate(name, values[:split], dict(zip(keywords, values[split:])))

    def _table_item(self, pairs: Node, key: Node, scope: Scope) -> Symbolic:
        """In `{1: red, 2: blue}[player]`, the keys can choose an item that stays symbolic."""
        algebra = self.algebra
        if not _involves_variables(pairs, scope):
            return NotImplemented
        entries = algebra.entries(self._value(pairs, scope))
        rows = [[part for _, part in algebra.entries(pair)] for _, pair in entries]
        if not (is_dense(entries) and all(is_plain(row[0]) for row in rows)):
            return NotImplemented
        places = algebra.apply("{:}", tuple((row[0], i) for i, row in enumerate(rows)))
        place = algebra.apply("[i]", places, self._value(key, scope))
        return algebra.apply("[i]", dense_list(row[1] for row in rows), place)

    def _operate(self, name: str, arguments: list[Symbolic], named: Scope) -> Symbolic:
        if name in ("in", "set", "tally") and not all(map(is_plain, arguments)):
            require_member(arguments[0])
        if name in FOLDS:
            return FOLDS[name](self.algebra, self._invoke_if, *arguments, **named)
        if "key" not in named or all(map(is_plain, [*arguments, *named.values()])):
            return self.algebra.apply(name, *arguments, **named)
        collection = arguments[0] if len(arguments) == 1 else dense_list(arguments)
        collection = self.algebra.listed(collection) if is_walked(collection) else collection
        function = named.pop("key")
        if kind_of(collection) not in ("list", "set") or kind_of(function) != "function":
            raise Unsupported(f"`{name}` with this `key` cannot be unrolled")
        keyed = []
        for guard, item in self.algebra.entries(collection):
            with self._assuming(guard):
                keyed.append((guard, self._invoke(function, [item], {}), item))
        return by_key(self.algebra, name, keyed, named)

    def _and(self, node: Node, scope: Scope) -> Symbolic:
        """The first operand that decides, or else the last."""
        options: list[Entry] = []
        going: Condition = True
        for place, part in enumerate(node.parts, 1):
            reached, going, last = going, False, place == len(node.parts)
            with self._assuming(reached):
                value = self._value(part, scope)
                truth = last or self.algebra.truth(value)
                decides = truth if node.op == "or" else self.graph.negate(truth)
                if isinstance(value, Term) and value.boolean and not last:
                    value = node.op == "or"
                options.append((decides, value))
                going = self.graph.all([reached, self.graph.negate(decides)])
            if never(going):
                break
        return self.algebra.select(options)

    _or = _and

    def _if(self, node: Node, scope: Scope) -> Symbolic:
        test = self._truth(node.parts[0], scope)
        options = []
        for guard, branch in zip((test, self.graph.negate(test)), node.parts[1:]):
            if not never(guard):
                with self._assuming(guard):
                    options.append((guard, self._value(branch, scope)))
        if not options:
            raise self.algebra.undefined()
        return self.algebra.select(options)

    def _loop(
        self,
        node: Node,
        scope: Scope,
        guard: Condition,
        visit: Callable[[Condition, Node, Scope], bool],
    ) -> bool:
        """Visit each `yield` of a comprehension with its guard, until a visit returns True."""
        if node.op == "yield":
            return visit(guard, node.parts[0], scope)
        if node.op == "when":
            entries: Any = [(self._truth(node.parts[0], scope), None)]
        else:
            entries, scope = self._source(node.parts[0], scope, in_turn=True), scope.copy()
        for present, item in entries:
            if never(present):
                continue
            with self._assuming(present):
                if node.op == "for":
                    self._bind(node.data, item, scope)
                inner = present if guard is True else self.graph.all([guard, present])
                if self._loop(node.parts[1], scope, inner, visit):
                    return True
        return False

    def _source(self, node: Node, scope: Scope, in_turn: bool = False) -> Any:
        source = self._value(node, scope)
        if in_turn and isinstance(source, Range) and source.size > limits.ITEMS:
            return _head(source)
        if kind_of(source) in ("number", "function"):
            raise self.algebra.undefined()
        entries = self.algebra.entries(source)
        self._walk(len(entries))
        return entries

    def _walk(self, steps: int) -> None:
        self._walked += steps
        if self._walked > UNROLL_LIMIT:
            raise Unsupported(f"an expression unrolls to more than {UNROLL_LIMIT:,} steps")

    def _bind(self, pattern: Any, value: Symbolic, scope: Scope) -> None:
        if isinstance(pattern, str):
            scope[pattern] = value
            return
        if type(value) is tuple and len(value) == len(pattern) and tuple not in map(type, pattern):
            scope.update(zip(pattern, value))
            return
        parts = self.algebra.entries(self.algebra.apply("unpack", value, len(pattern)))
        for inner, (_, part) in zip(pattern, parts):
            self._bind(inner, part, scope)

    def _list(self, node: Node, scope: Scope) -> Symbolic:
        entries = []

        def visit(guard: Condition, item: Node, scope: Scope) -> bool:
            entries.append((guard, self._value(item, scope)))
            return False

        self._loop(node.parts[0], scope, True, visit)
        return make_list(entries)

    def _deciders(self, node: Node, scope: Scope) -> list[Condition] | None:
        """Where only the presence of each item is symbolic, as in `all(f(u) for u in taken)`, the
        evaluator tests the items: the guards of those that decide. None if it cannot."""
        loop, scope = node.parts[0], scope.copy()
        name, (source, body) = loop.data, loop.parts
        if type(name) is not str or _involves_variables(body, scope | {name: 0}):
            return None
        entries = self._source(source, scope)
        if not all(is_plain(item) for _, item in entries):
            return None
        tests, quantifier = self.instance.code(body), any if node.op == "any" else all
        deciders = []
        for guard, item in entries:
            scope[name] = item
            try:
                if quantifier(tests(scope)) is (quantifier is any):
                    deciders.append(guard)
            except (PuzzleError, Failure):
                return None
        return deciders

    def _any(self, node: Node, scope: Scope) -> Condition:
        graph = self.graph
        if (deciders := self._deciders(node, scope)) is not None:
            return (
                graph.any(deciders) if node.op == "any" else graph.all(map(graph.negate, deciders))
            )
        undecided: list[Condition] = []
        settled = len(self._failures)

        def excuse_later_failures() -> None:
            """A failure counts only if no earlier item has decided the matter."""
            nonlocal settled
            for i in range(settled, len(self._failures)):
                self._failures[i] = graph.all([self._failures[i], *undecided])
            settled = len(self._failures)

        def visit(guard: Condition, item: Node, scope: Scope) -> bool:
            truth = self._truth(item, scope)
            excuse_later_failures()
            deciding = truth if node.op == "any" else graph.negate(truth)
            if not never(deciding):
                undecided.append(graph.negate(graph.all([guard, deciding])))
            return bool(undecided) and never(undecided[-1])

        try:
            self._loop(node.parts[0], scope, True, visit)
        except Undefined:
            if not undecided:
                raise
        excuse_later_failures()
        return graph.all(undecided) if node.op == "all" else graph.negate(graph.all(undecided))

    _all = _any

    def _first(self, node: Node, scope: Scope) -> Symbolic:
        graph, options = self.graph, list[Entry]()
        none_yet: Condition = True
        settled = len(self._failures)

        def excuse_later_failures() -> None:
            nonlocal settled
            self._failures[settled:] = [graph.all([f, none_yet]) for f in self._failures[settled:]]
            settled = len(self._failures)

        def visit(guard: Condition, item: Node, scope: Scope) -> bool:
            nonlocal none_yet
            options.append((guard, self._value(item, scope)))
            excuse_later_failures()
            none_yet = graph.all([none_yet, graph.negate(guard)])
            return never(none_yet)

        try:
            self._loop(node.parts[0], scope, True, visit)
        except Undefined:
            if not options:
                raise
        excuse_later_failures()
        return make_list(
            [(graph.negate(none_yet), self.algebra.select(options))] if options else []
        )

    def _recursive(self, node: Node, scope: Scope) -> Symbolic:
        written = self.instance.puzzle.definitions[node.data]
        return scope[MEMO].setdefault(node.data, _RecursiveLambda(written, scope.copy()))

    def _lambda(self, node: Node, scope: Scope) -> Symbolic:
        return _Lambda(node, scope.copy())

    def _call(self, node: Node, scope: Scope) -> Symbolic:
        function, positional, *named = (self._value(part, scope) for part in node.parts)
        entries = self.algebra.entries(positional)
        if not is_dense(entries):
            if not (isinstance(function, Builtin) and function.name in ("xor", "gcd")) or named:
                raise Unsupported("the number of a call's arguments depends on the state")
            entries = [(True, self.algebra.merge(guard, x, 0)) for guard, x in entries]
        return self._invoke(function, [item for _, item in entries], dict(zip(node.data, named)))

    def _invoke_if(
        self, guard: Condition, function: Symbolic, arguments: list[Symbolic]
    ) -> Symbolic:
        with self._assuming(guard):
            if function is None:
                return self.algebra.apply("+", *arguments)
            return self._invoke(function, arguments, {})
        return None

    def _invoke(self, function: Symbolic, arguments: list[Symbolic], named: Scope) -> Symbolic:
        try:
            if isinstance(function, Builtin):
                require_arguments(function.name, len(arguments), tuple(named))
            elif isinstance(function, _Lambda | Closure):
                arguments = list(in_order(function.node.data, arguments, named))
        except Failure:
            raise self.algebra.undefined() from None
        if isinstance(function, Builtin):
            return self._operate(function.name, arguments, named)
        foreign = isinstance(function, Closure) and function.instance is not self.instance
        if foreign or not isinstance(function, _Lambda | Closure):
            raise Unsupported("this call cannot be unrolled")
        scope = function.scope | dict(zip(function.node.data, arguments))
        if isinstance(function, Recursive):
            cases = cases_to_try(self.graph, self._path, arguments)
            if cases is not None:
                self._walk(_CASE_STEPS * len(cases))
                return tabulated(self.algebra, function, arguments, cases)
        if isinstance(function, Recursive | _RecursiveLambda):
            return self._descend(function, arguments, scope)
        if isinstance(function, _Lambda) and {int, str}.issuperset(map(type, arguments)):
            return self._once(function.node.parts[0], scope, tuple(arguments), function.calls)
        return self._value(function.node.parts[0], scope)

    def _descend(
        self, function: Recursive | _Lambda, arguments: list[Symbolic], scope: Scope
    ) -> Symbolic:
        def body(descent: Descent) -> Symbolic:
            self._descent = descent
            return self._value(function.node.parts[0], scope)

        call, cuts = tuple(map(likeness, [function, *arguments])), self._cuts
        if not (result := self._recursive_calls.get(call)):
            if not (deeper := self._descent.into(self.graph, self._path, function, arguments)):
                self._cuts += 1
                raise self.algebra.undefined()
            if deeper.depth > _DEEPEST:
                raise Unsupported(f"a recursion is not seen to end within {_DEEPEST} calls")
            self._walk(_CALL_STEPS)
            result = self.attempt(lambda: nested(body, deeper))
            if self._cuts == cuts:
                self._recursive_calls[call] = result
        self.algebra.require(self.graph.negate(result.fails))
        return result.value

    def _question(self, node: Node, scope: Scope) -> Symbolic:
        raise Unsupported("a question or `at` depends on the state")

    _at = _question


def _head(numbers: Range) -> Iterator[Entry]:
    yield from ((True, number) for number in numbers.span[:_HEAD])
    raise Unsupported(f"a loop over a wide range is not seen to stop within {_HEAD:,} items")


def _involves_variables(node: Node, scope: Scope) -> bool:
    for name in node.free:
        if not is_plain(scope[name]):
            return True
    return bool(node.reads) and not all(is_plain(scope[STATE + name]) for name in node.reads)
