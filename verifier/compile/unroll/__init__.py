"""The evaluator's symbolic counterpart: from an expression to terms.

`unroll` gives a symbolic value and the condition under which the expression fails. Under every
assignment to the variables, that condition holds exactly if the evaluator raises an error, and
otherwise the two values are equal. Scopes are the evaluator's, with symbolic values in them, and
whatever involves no variable is left to the evaluator itself.

    failures     the conditions under which it fails, each with the path that leads there
    loops        comprehensions, `any`, `all` and `first`
    recursion    what makes the unrolling of a recursive function end
    scopes       whether an expression involves a variable
    trace        what some subexpressions came to, for the guard
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from verifier.compile.graph import TermGraph
from verifier.compile.lifted import Lifted, tables
from verifier.compile.lifted.functions import by_key
from verifier.compile.lifted.total import Undefined
from verifier.compile.lifted.walks import FOLDS
from verifier.compile.lookalikes import Lookalikes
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
    never,
    require_member,
)
from verifier.compile.terms import Condition, Term
from verifier.compile.unroll.failures import Failures
from verifier.compile.unroll.loops import Loops
from verifier.compile.unroll.recursion import NO_CALLS, Descent, cases_to_try, likeness, tabulated
from verifier.compile.unroll.scopes import involves_variables
from verifier.compile.unroll.trace import Part, Trace
from verifier.language.closures import Builtin, Closure, Recursive, in_order
from verifier.language.depth import nested
from verifier.language.errors import Failure, OverLimit, PuzzleError, Unsupported
from verifier.language.instance import Instance
from verifier.language.operations import require_arguments
from verifier.language.setting import Scope
from verifier.language.tree import MEMO, STATE, Node, operator_of

UNROLL_LIMIT = 5_000_000  # items walked, in one expression
_CALL_STEPS, _CASE_STEPS = 250, 20  # what a recursive call counts as, unrolled or tabulated
_DEEPEST = 400  # recursive calls
# Not a comprehension, since the evaluator may leave out items that make no difference to its user.
_TRACED = frozenset(["apply", "and", "or", "if", "any", "all", "call"])


T = TypeVar("T", covariant=True)


class Unrolled(NamedTuple, Generic[T]):
    value: T | Literal[0]  # 0 if it always fails
    fails: Condition


class _Lambda(Compound):
    def __init__(self, node: Node, scope: Scope) -> None:
        self.node, self.scope = node, scope
        self.calls: dict[Any, Unrolled[Symbolic]] = {}  # by their arguments, where those are simple


class _RecursiveLambda(_Lambda):
    """A recursive function that reads variables."""


class Unroller:
    """A node that involves a variable goes to the method named by its op, such as `_if`."""

    def __init__(self, instance: Instance, graph: TermGraph, trace: Trace | None = None) -> None:
        self.instance, self.graph, self._trace = instance, graph, trace
        if instance.may_tally and not graph.lookalikes:
            graph.lookalikes = Lookalikes()
        self.algebra = Lifted(graph, self._fail)
        self.failures = Failures(graph)  # of the attempt that is under way
        self._steps = 0
        self._descent = NO_CALLS
        self._recursions = 0  # calls of recursive functions
        self._cuts = 0  # calls that were taken to fail because of those around them
        self._recursive_calls: dict[Any, Unrolled[Symbolic]] = {}
        loops = Loops(self)
        self._list, self._first = loops.listed, loops.first
        self._any = self._all = loops.quantified

    def unroll(self, node: Node, scope: Scope) -> Unrolled[Symbolic]:
        return self.afresh(self.value, node, scope)

    def condition(self, node: Node, scope: Scope) -> Unrolled[Condition]:
        """Like `unroll`, for the truth of a key or of a question's argument."""
        return self.afresh(lambda: self.algebra.truth(as_data(self.value(node, scope))))

    def afresh(self, work: Callable[..., T], *arguments: Any) -> Unrolled[T]:
        """An `attempt` at a whole expression, whose steps are counted from 0."""
        self._steps = 0
        return self.attempt(partial(work, *arguments))

    def attempt(self, work: Callable[[], T]) -> Unrolled[T]:
        """Run some work on `algebra`, gathering the ways in which it fails."""
        outer = self.failures, self._descent
        self.failures, self._descent = Failures(self.graph), NO_CALLS
        try:
            return Unrolled(work(), self.graph.any(self.failures.found))
        except Undefined:
            return Unrolled(0, True)
        except (Failure, OverLimit, RecursionError) as problem:
            raise Unsupported(f"an expression cannot be unrolled: {problem}") from None
        finally:
            self.failures, self._descent = outer

    def _fail(self, condition: Condition) -> None:
        self.failures.note(condition)

    def count_steps(self, steps: int) -> None:
        self._steps += steps
        if self._steps > UNROLL_LIMIT:
            raise Unsupported(f"an expression unrolls to more than {UNROLL_LIMIT:,} steps")

    def value(self, node: Node, scope: Scope) -> Symbolic:
        """Only within an `attempt`, which gathers its failures."""
        if involves_variables(node, scope):
            is_traced = self._trace and node.op in _TRACED and self._trace.wants(node)
            value = (self._traced if is_traced else getattr(self, "_" + node.op))(node, scope)
        else:
            try:
                value = self.instance.value(node, scope)
            except PuzzleError:
                raise self.algebra.undefined() from None
            except OverLimit as limit:
                self.graph.meet_limit(limit)
                raise self.algebra.undefined() from None
        if self.graph.lookalikes:
            self.graph.lookalikes.meet(value)
        return value

    def _traced(self, node: Node, scope: Scope) -> Symbolic:
        assert self._trace
        failures, unrolled = self.failures, self._trace.unrolled
        first, recursions = len(failures.found), self._recursions
        value = getattr(self, "_" + node.op)(node, scope)
        # Inside a recursive call, a value may rest on the calls around it.
        if self._descent is NO_CALLS and not node.asks:
            path, size = tuple(failures.path), 1 + self._trace.unrolled - unrolled
            found, recurses = failures.found[first:], self._recursions > recursions
            self._trace.parts.append(Part(node, scope.copy(), path, value, found, recurses, size))
        return value

    def truth(self, node: Node, scope: Scope) -> Condition:
        value = self.value(node, scope)
        return value if type(value) is bool else self.algebra.truth(value)

    # Names and operations

    def _local(self, node: Node, scope: Scope) -> Symbolic:
        return scope[node.data]

    def _state(self, node: Node, scope: Scope) -> Symbolic:
        return scope[STATE + node.data]

    def _define(self, node: Node, scope: Scope) -> Symbolic:
        return self._once(node.parts[0], scope, node.data)

    def _once(self, node: Node, scope: Scope, key: Any, memo: Any = None) -> Symbolic:
        """Kept in the memo, the scope's by default. Its failure is noted on each path to it."""
        memo = scope[MEMO] if memo is None else memo
        if key not in memo:
            memo[key] = self.attempt(lambda: self.value(node, scope))
        value, fails = memo[key]
        self.algebra.require(self.graph.negate(fails))
        return value

    def _apply(self, node: Node, scope: Scope) -> Symbolic:
        name, keywords = node.data
        if name == "[i]" and operator_of(node.parts[0]) == "{:}":
            found = self._table_item(node.parts[0].parts[0], node.parts[1], scope)
            if found is not NotImplemented:
                return found
        # An operand that reads the state alone is the same for every pick and loop variable.
        values = [
            self._once(part, scope, part)
            if node.free and part.op == "apply" and part.reads and not part.free
            else self.value(part, scope)
            for part in node.parts
        ]
        if self._may_repeat_a_weight(name, values):
            raise Unsupported("a table of weights depends on the state")
        split = len(values) - len(keywords)
        return self._operate(name, values[:split], dict(zip(keywords, values[split:])))

    def _may_repeat_a_weight(self, name: str, values: list[Symbolic]) -> bool:
        """A table of weights remembers a key that comes twice, which no term can."""
        if name == "{:}" and self.instance.puzzle.names.may_weigh_any_table:
            return tables.with_plain_keys(self.algebra, values[0]) is NotImplemented
        return name == "{+}"

    def _table_item(self, pairs: Node, key: Node, scope: Scope) -> Symbolic:
        """In `{1: red, 2: blue}[player]`, the keys can choose an item that stays symbolic."""
        algebra = self.algebra
        if not involves_variables(pairs, scope):
            return NotImplemented
        entries = algebra.entries(self.value(pairs, scope))
        rows = [[part for _, part in algebra.entries(pair)] for _, pair in entries]
        if not (is_dense(entries) and all(is_plain(row[0]) for row in rows)):
            return NotImplemented
        if len({row[0] for row in rows}) < len(rows):  # then it fails unless their items are equal
            return NotImplemented
        places = algebra.apply("{:}", tuple((row[0], i) for i, row in enumerate(rows)))
        place = algebra.apply("[i]", places, self.value(key, scope))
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
            with self.failures.assuming(guard):
                keyed.append((guard, self._invoke(function, [item], {}), item))
        return by_key(self.algebra, name, keyed, named)

    def _and(self, node: Node, scope: Scope) -> Symbolic:
        """The first operand that decides, or else the last."""
        options: list[Entry] = []
        going: Condition = True
        for place, part in enumerate(node.parts, 1):
            reached, going, last = going, False, place == len(node.parts)
            with self.failures.assuming(reached):
                value = self.value(part, scope)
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
        test = self.truth(node.parts[0], scope)
        options = []
        for guard, branch in zip((test, self.graph.negate(test)), node.parts[1:]):
            if not never(guard):
                with self.failures.assuming(guard):
                    options.append((guard, self.value(branch, scope)))
        if not options:
            raise self.algebra.undefined()
        return self.algebra.select(options)

    def _question(self, node: Node, scope: Scope) -> Symbolic:
        raise Unsupported("a question or `at` depends on the state")

    _at = _question

    # Functions

    def _recursive(self, node: Node, scope: Scope) -> Symbolic:
        written = self.instance.puzzle.definitions[node.data]
        return scope[MEMO].setdefault(node.data, _RecursiveLambda(written, scope.copy()))

    def _lambda(self, node: Node, scope: Scope) -> Symbolic:
        return _Lambda(node, scope.copy())

    def _call(self, node: Node, scope: Scope) -> Symbolic:
        function, positional, *named = (self.value(part, scope) for part in node.parts)
        entries = self.algebra.entries(positional)
        if not is_dense(entries):
            if not (isinstance(function, Builtin) and function.name in ("xor", "gcd")) or named:
                raise Unsupported("the number of a call's arguments depends on the state")
            entries = [(True, self.algebra.merge(guard, x, 0)) for guard, x in entries]
        return self._invoke(function, [item for _, item in entries], dict(zip(node.data, named)))

    def _invoke_if(
        self, guard: Condition, function: Symbolic, arguments: list[Symbolic]
    ) -> Symbolic:
        with self.failures.assuming(guard):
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
        if isinstance(function, Recursive | _RecursiveLambda):
            self._recursions += 1
        if isinstance(function, Recursive):
            cases = cases_to_try(self.graph, self.failures.path, arguments)
            if cases is not None:
                self.count_steps(_CASE_STEPS * len(cases))
                return tabulated(self.algebra, function, arguments, cases)
        if isinstance(function, Recursive | _RecursiveLambda):
            return self._descend(function, arguments, scope)
        if isinstance(function, _Lambda) and {int, str}.issuperset(map(type, arguments)):
            return self._once(function.node.parts[0], scope, tuple(arguments), function.calls)
        return self.value(function.node.parts[0], scope)

    def _descend(
        self, function: Recursive | _Lambda, arguments: list[Symbolic], scope: Scope
    ) -> Symbolic:
        """Unrolls a recursive call. It is remembered, unless it rests on the calls around it."""

        def body(descent: Descent) -> Symbolic:
            self._descent = descent
            return self.value(function.node.parts[0], scope)

        call, cuts = tuple(map(likeness, [function, *arguments])), self._cuts
        if not (result := self._recursive_calls.get(call)):
            deeper = self._descent.into(self.graph, self.failures.path, function, arguments)
            if deeper is None:
                self._cuts += 1
                raise self.algebra.undefined()
            if deeper.depth > _DEEPEST:
                raise Unsupported(f"a recursion is not seen to end within {_DEEPEST} calls")
            self.count_steps(_CALL_STEPS)
            result = self.attempt(lambda: nested(body, deeper))
            if self._cuts == cuts:
                self._recursive_calls[call] = result
        self.algebra.require(self.graph.negate(result.fails))
        return result.value
