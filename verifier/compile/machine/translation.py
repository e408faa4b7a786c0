"""Routines as the text of one WebAssembly module, in which every value is an `i64`.

Each array is a memory of its own, so it can grow, and an index far outside it is a trap. The
registers share one more, after a word that is set when any memory grows, and those for an entry's
result and arguments. Whatever else a routine reaches through `self` is looked up now, once.
"""

from __future__ import annotations

import ast
import inspect
import sys
from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import count, pairwise
from types import FunctionType
from typing import Any, NamedTuple

from verifier.compile.machine.parts import NotPortable, Part, Routine, lowest, reserve

PAGE_WORDS = 8192
GROWN, RESULT, ARGUMENTS = 0, 1, range(2, 8)  # the places of those words
_MOST_LOCALS = 50_000  # that WebAssembly allows
_UNROLLED = 4  # turns of a loop, if their number is a constant
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "div_s", ast.Mod: "rem_s",
    ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.LShift: "shl", ast.RShift: "shr_s",
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt_s", ast.LtE: "le_s", ast.Gt: "gt_s", ast.GtE: "ge_s",
}  # fmt: skip
_DYNAMIC = object()  # known only when the routine runs


class Member(NamedTuple):
    """An array or a register."""

    part: Part
    name: str


class Module:
    """The entries are exported as "0", "1" and so on, and the memories as "m0" for the
    `registers`, and from "m1" for the `arrays`. Raises NotPortable."""

    def __init__(self, entries: Sequence[Routine]) -> None:
        self.arrays: dict[Member, int] = {}
        self.registers: dict[Member, int] = {}
        self._functions: dict[Routine, int] = {}
        self._tables: dict[tuple[Routine, ...], int] = {}
        self._pending: list[Routine] = []
        lines = [f'(func (export "{i}") {self._entry(x)})' for i, x in enumerate(entries)]
        for called in self._pending:
            lines.append(_Function(self, called).text())
        for number in range(len(self.arrays) + 1):
            lines.append(f'(memory $m{number} (export "m{number}") 1)')
        for table, number in self._tables.items():
            lines.append(f"(table $t{number} funcref (elem {' '.join(map(self.function, table))}))")
        self.text = "\n".join(["(module", *lines, ")"])

    def _entry(self, called: Routine) -> str:
        """Words pass through memory, since wasmtime's Python side is slow to convert them."""
        count = called.__code__.co_argcount - hasattr(called, "__self__")
        loads = " ".join(f"(i64.load $m0 (i32.const {8 * place}))" for place in ARGUMENTS[:count])
        return f"(i64.store $m0 (i32.const {8 * RESULT}) (call {self.function(called)} {loads}))"

    def function(self, called: Routine) -> str:
        if called not in self._functions:
            self._functions[called] = len(self._functions)
            self._pending.append(called)
        return f"$f{self._functions[called]}"

    def table(self, routines: tuple[Routine, ...]) -> str:
        for called in routines:
            self.function(called)
        return f"$t{self._tables.setdefault(routines, len(self._tables))}"

    def memory(self, held: Member) -> str:
        return f"$m{self.arrays.setdefault(held, len(self.arrays) + 1)}"

    def address(self, register: Member) -> str:
        place = self.registers.setdefault(register, ARGUMENTS.stop + len(self.registers))
        return f"$m0 (i32.const {8 * place})"


@lru_cache(maxsize=256)
def _definition(function: FunctionType) -> ast.FunctionDef:
    if "routine_source" not in vars(function):
        raise NotPortable(function.__qualname__)
    if source := vars(function)["routine_source"]:
        return _definitions(source)[function.__name__]
    return _definitions_in(function.__module__)[function.__qualname__]


@cache
def _definitions_in(module: str) -> dict[str, ast.FunctionDef]:
    """Parsing a whole file is quicker than having `inspect` find where each function ends."""
    return _definitions(inspect.getsource(sys.modules[module]))


def _definitions(source: str) -> dict[str, ast.FunctionDef]:
    """The functions and the methods, by their qualified names."""
    top = ast.parse(source).body
    scopes = [("", top), *((f"{x.name}.", x.body) for x in top if isinstance(x, ast.ClassDef))]
    return {
        prefix + x.name: x
        for prefix, body in scopes
        for x in body
        if isinstance(x, ast.FunctionDef)
    }


def _constant(number: int) -> str:
    if not -(2**63) <= number < 2**63:
        raise NotPortable(f"{number} does not fit in a word")
    return f"(i64.const {int(number)})"


def _is_cheap(node: ast.expr) -> bool:
    """Whether it may be worked out though it is not needed."""
    if isinstance(node, ast.UnaryOp):
        return _is_cheap(node.operand)
    return isinstance(node, ast.Name | ast.Constant)


class _Function:
    def __init__(self, module: Module, called: Routine) -> None:
        function = getattr(called, "__func__", called)
        self._module, self._name = module, module.function(called)
        self._definition, self._globals = _definition(function), function.__globals__
        self._parameters = [argument.arg for argument in self._definition.args.args]
        # Names for parts, arrays and tuples, which are no locals here.
        self._aliases: dict[str, object] = {}
        if function is not called:
            self._aliases[self._parameters.pop(0)] = called.__self__  # type: ignore[attr-defined]
        self._locals = dict.fromkeys(self._parameters)
        self._temporaries = count()

    def text(self) -> str:
        body = self._block(self._definition.body)
        if len(self._locals) > _MOST_LOCALS:
            raise NotPortable("a routine is too long")
        head = [f"(param ${name} i64)" for name in self._parameters]
        rest = [f"(local ${name} i64)" for name in list(self._locals)[len(head) :]]
        return " ".join(["(func", self._name, *head, "(result i64)", *rest, body, "(i64.const 0))"])

    def _refusal(self, node: ast.AST) -> Exception:
        return SyntaxError(f"{self._definition.name}: a routine cannot say `{ast.unparse(node)}`")

    def _static(self, node: ast.expr) -> Any:
        """What a name or an attribute stands for. An array or a register is a Member."""
        if isinstance(node, ast.Name) and node.id not in self._locals:
            names = self._aliases, self._globals, self._globals["__builtins__"]
            return next(scope[node.id] for scope in names if node.id in scope)
        if isinstance(node, ast.Attribute) and isinstance(part := self._static(node.value), Part):
            found = getattr(part, node.attr)
            is_member = isinstance(found, array) or part.has_register(node.attr)
            return Member(part, node.attr) if is_member else found
        return node.value if isinstance(node, ast.Constant) else _DYNAMIC

    def _is_integer(self, found: object) -> bool:
        if isinstance(found, Member):
            return found.part.has_register(found.name)
        return found is _DYNAMIC or isinstance(found, int)

    def _memory(self, node: ast.expr) -> str:
        if not isinstance(held := self._static(node), Member) or self._is_integer(held):
            raise self._refusal(node)
        return self._module.memory(held)

    def _address(self, node: ast.expr) -> str:
        if isinstance(node, ast.Subscript):
            offset = f"(i32.shl (i32.wrap_i64 {self._value(node.slice)}) (i32.const 3))"
            return f"{self._memory(node.value)} {offset}"
        if not (isinstance(register := self._static(node), Member) and self._is_integer(register)):
            raise self._refusal(node)
        return self._module.address(register)

    def _set(self, name: str, value: str) -> str:
        self._locals[name] = None
        return f"(local.set ${name} {value})"

    def _kept(self, value: str) -> tuple[str, str]:
        """Code that works it out, and code that then reads it."""
        name = f".{next(self._temporaries)}"
        return self._set(name, value), f"(local.get ${name})"

    # Statements

    def _block(self, body: Sequence[ast.stmt]) -> str:
        return "\n".join(map(self._statement, body))

    def _statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Assign([ast.Name(name)], value):
                if self._is_integer(found := self._static(value)):
                    return self._set(name, self._value(value))
                self._aliases[name] = found
                return ""
            case ast.Assign([target], value):
                keep, kept = self._kept(self._value(value))  # first, as in Python
                return f"{keep} (i64.store {self._address(target)} {kept})"
            case ast.AugAssign(target, operator, value):
                return self._statement(ast.Assign([target], ast.BinOp(target, operator, value)))
            case ast.If(test, then, otherwise):
                if isinstance(known := self._static(test), int):
                    return self._block(then if known else otherwise)
                test_text, then_text = self._test(test), self._block(then)
                return f"(if {test_text} (then {then_text}) (else {self._block(otherwise)}))"
            case ast.While(test, body, []):
                return self._loop(self._test(test), self._block(body))
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), ends), body, []):
                return self._for(name, ends, body)
            case ast.Break():
                return "(br $break)"
            case ast.Continue():
                return "(br $continue)"
            case ast.Return(result):
                return f"(return {self._value(result) if result else _constant(0)})"
            case ast.Expr(ast.Constant()):
                return ""
            case ast.Expr(value):
                return f"(drop {self._value(value)})"
        raise self._refusal(node)

    def _loop(self, test: str, body: str, step: str = "") -> str:
        turn = f"(br_if $break (i32.eqz {test})) (block $continue {body}) {step}"
        return f"(block $break (loop $again {turn} (br $again)))"

    def _for(self, name: str, ends: list[ast.expr], body: list[ast.stmt]) -> str:
        """A step must be positive."""
        given = [ast.Constant(0), *ends] if len(ends) == 1 else ends
        start, stop, step = [*given, ast.Constant(1)][:3]
        known = list(map(self._static, (start, stop, step)))
        if all(isinstance(end, int) for end in known) and len(range(*known)) <= _UNROLLED:
            turns = (
                f"{self._set(name, _constant(i))} (block $continue {self._block(body)})"
                for i in range(*known)
            )
            return f"(block $break {' '.join(turns)})"
        counter = f".{next(self._temporaries)}"
        begin, here = self._set(counter, self._value(start)), f"(local.get ${counter})"
        (keep_stop, end), (keep_step, stride) = (self._kept(self._value(x)) for x in (stop, step))
        turn = f"{self._set(name, here)} {self._block(body)}"
        advance = self._set(counter, f"(i64.add {here} {stride})")
        loop = self._loop(f"(i64.lt_s {here} {end})", turn, advance)
        return f"{begin} {keep_stop} {keep_step} {loop}"

    # Expressions

    def _test(self, node: ast.expr) -> str:
        """As an `i32`."""
        match node:
            case ast.Compare(left, [operator], [right]):
                return self._operation(operator, left, right)
            case ast.Compare(left, operators, rest) if all(map(_is_cheap, rest[:-1])):
                pairs = zip(operators, pairwise([left, *rest]))
                links: list[ast.expr] = [ast.Compare(a, [op], [b]) for op, (a, b) in pairs]
                return self._test(ast.BoolOp(ast.And(), links))
            case ast.Compare():
                raise self._refusal(node)
            case ast.UnaryOp(ast.Not(), operand):
                return f"(i32.eqz {self._test(operand)})"
            case ast.BoolOp(operator, [first, *rest]):
                later = self._test(ast.BoolOp(operator, rest) if rest[1:] else rest[0])
                is_and = isinstance(operator, ast.And)
                then, otherwise = (later, "(i32.const 0)") if is_and else ("(i32.const 1)", later)
                return f"(if (result i32) {self._test(first)} (then {then}) (else {otherwise}))"
        return f"(i64.ne {self._value(node)} (i64.const 0))"

    def _operation(self, operator: ast.AST, left: ast.expr, right: ast.expr) -> str:
        if type(operator) not in _OPERATORS:
            raise self._refusal(ast.Tuple([left, right]))
        return f"(i64.{_OPERATORS[type(operator)]} {self._value(left)} {self._value(right)})"

    def _value(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name) if name in self._locals:
                return f"(local.get ${name})"
            case ast.BinOp(left, operator, right):
                return self._operation(operator, left, right)
            case ast.Name() | ast.Constant() | ast.Attribute():
                if isinstance(known := self._static(node), int):
                    return _constant(known)
                return f"(i64.load {self._address(node)})"
            case ast.Subscript():
                return f"(i64.load {self._address(node)})"
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return f"(i64.extend_i32_u {self._test(node)})"
            case ast.UnaryOp(ast.USub(), operand):
                return f"(i64.sub (i64.const 0) {self._value(operand)})"
            case ast.UnaryOp(ast.Invert(), operand):
                return f"(i64.xor (i64.const -1) {self._value(operand)})"
            case ast.IfExp(test, then, otherwise):
                a, b = self._value(then), self._value(otherwise)
                if _is_cheap(then) and _is_cheap(otherwise):
                    return f"(select {a} {b} {self._test(test)})"
                return f"(if (result i64) {self._test(test)} (then {a}) (else {b}))"
            case ast.Call(called, arguments, []):
                return self._call(called, arguments)
        raise self._refusal(node)

    def _call(self, called: ast.expr, arguments: list[ast.expr]) -> str:
        if isinstance(called, ast.Attribute) and called.attr == "bit_count":
            return f"(i64.popcnt {self._value(called.value)})"
        if (found := self._static(called)) in _BUILT_IN:
            return _BUILT_IN[found](self, *arguments)
        values = " ".join(map(self._value, arguments))
        if isinstance(called, ast.Subscript):
            table, index = self._module.table(self._static(called.value)), self._value(called.slice)
            signature = f"(param {'i64 ' * len(arguments)}) (result i64)"
            return f"(call_indirect {table} {signature} {values} (i32.wrap_i64 {index}))"
        if not callable(found):
            raise self._refusal(called)
        return f"(call {self._module.function(found)} {values})"

    def _extreme(self, comparison: str, first: ast.expr, second: ast.expr) -> str:
        (keep_a, a), (keep_b, b) = (self._kept(self._value(x)) for x in (first, second))
        chosen = f"(select {a} {b} (i64.{comparison} {a} {b}))"
        return f"(block (result i64) {keep_a} {keep_b} {chosen})"

    def _length(self, held: ast.expr) -> str:
        pages = f"(i64.extend_i32_u (memory.size {self._memory(held)}))"
        return f"(i64.mul {pages} {_constant(PAGE_WORDS)})"

    def _reserve(self, held: ast.expr, length: ast.expr) -> str:
        """`unreachable` is the trap that says that there is no more memory."""
        (keep, wanted), present = self._kept(self._value(length)), self._length(held)
        roomy = f"(i64.add {wanted} (i64.shr_u {wanted} (i64.const 3)))"
        pages = f"(i64.div_u (i64.sub {roomy} {present}) {_constant(PAGE_WORDS)})"
        grown = f"(memory.grow {self._memory(held)} (i32.add (i32.wrap_i64 {pages}) (i32.const 1)))"
        grow = f"(if (i32.lt_s {grown} (i32.const 0)) (then unreachable))"
        note = f"(i64.store $m0 (i32.const {8 * GROWN}) (i64.const 1))"
        if_short = f"(if (i64.lt_s {present} {wanted}) (then {note} {grow}))"
        return f"(block (result i64) {keep} {if_short} (i64.const 0))"


_BUILT_IN: dict[object, Callable[..., str]] = {
    min: lambda function, a, b: function._extreme("lt_s", a, b),
    max: lambda function, a, b: function._extreme("gt_s", a, b),
    len: _Function._length,
    reserve: _Function._reserve,
    lowest: lambda function, bits: f"(i64.ctz {function._value(bits)})",
}
