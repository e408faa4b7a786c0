"""The expression language as FORMAT describes it: Python's own `eval`, with the stated differences.

It shares no code with the product. It is meant for well-typed expressions, such as those of
`expressions.py`, on which it raises one of FAILURES exactly where the format has an error.
"""

import ast
import itertools
import math
import operator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce


class NoAnswer(Exception):
    """The format calls this an error."""


FAILURES = (NoAnswer, ArithmeticError, LookupError, TypeError, ValueError, RecursionError)


def canonical(x):
    if isinstance(x, float) and not math.isinf(x):
        if x != 0:
            raise NoAnswer("no value")
        return 0
    return x.numerator if isinstance(x, Fraction) and x.denominator == 1 else x


def rank(x):
    if isinstance(x, dict):
        return rank(frozenset(x.items()))
    if isinstance(x, tuple | frozenset):
        return tuple(map(rank, walk(x)))
    return x


@dataclass(frozen=True)
class Weighted:
    """It has no items to walk, and no index."""

    pairs: tuple


def weighted(table):
    return added_up(table.items())


def added_up(pairs):
    pairs = list(pairs)
    if any(weight < 0 for _, weight in pairs) or not any(weight for _, weight in pairs):
        raise NoAnswer("these are no weights")
    totals = {value: sum(w for x, w in pairs if x == value) for value, _ in pairs}
    return Weighted(tuple((value, weight) for value, weight in totals.items() if weight))


def table_of(pairs):
    table = Table(pairs := list(pairs))
    if any(table[key] != value for key, value in pairs):
        raise NoAnswer("a key has two values")
    return table


def weights(domain):
    return domain.pairs if isinstance(domain, Weighted) else tuple((x, 1) for x in walk(domain))


def array(length, domain):
    if not isinstance(domain, Weighted):
        return tuple(itertools.product(walk(domain), repeat=length))
    rows = itertools.product(domain.pairs, repeat=length)
    return weighted({tuple(x for x, _ in row): math.prod(w for _, w in row) for row in rows})


def walk(collection):
    unordered = isinstance(collection, frozenset | dict)
    return tuple(sorted(collection, key=rank) if unordered else collection)


def arithmetic(symbol, a, b):
    if symbol in ("FloorDiv", "Mod") and math.inf in (abs(a), abs(b)):
        raise NoAnswer("infinite")
    if symbol == "BitXor" and isinstance(a, int):
        raise NoAnswer("^ between integers")
    if symbol == "Pow" and not isinstance(b, int):
        raise NoAnswer("fractional exponent")
    if symbol in ("Div", "Pow") and isinstance(a, int):
        a = Fraction(a)
    names = {"Div": "truediv", "Mult": "mul", "BitOr": "or_", "BitAnd": "and_", "BitXor": "xor"}
    return canonical(getattr(operator, names.get(symbol, symbol.lower()))(a, b))


def position(index):
    if index < 0:
        raise NoAnswer("a computed index below zero")
    return index


def item(collection, index):
    return collection[index if isinstance(collection, dict) else position(index)]


def ranked(choose):
    def function(*arguments, key=lambda x: x, **more):
        values = walk(arguments[0]) if len(arguments) == 1 else arguments
        found = choose(values, key=lambda x: rank(key(x)), **more)
        return tuple(found) if choose is sorted else found

    return function


def folded(symbol, unit):
    return lambda c, start=unit: reduce(lambda a, b: arithmetic(symbol, a, b), walk(c), start)


def subsets(collection, size=None):
    pool = walk(collection)
    if len(set(pool)) < len(pool):
        raise NoAnswer("repeated items")
    sizes = range(len(pool) + 1) if size is None else [size]
    return tuple(frozenset(c) for k in sizes for c in itertools.combinations(pool, k))


def put(values, index, value):
    changed = list(values)
    changed[position(index)] = value
    return tuple(changed)


def rounded(x, digits=0):
    if x in (math.inf, -math.inf):
        return x
    unit = Fraction(10) ** -digits
    nearest = [unit * math.floor(x / unit), unit * math.ceil(x / unit)]
    return canonical(min(nearest, key=lambda near: (abs(near - x), -abs(near))))


def digits(n, base=10):
    return (position(n) + 0,) if n < base else (*digits(n // base, base), n % base)


def divisors(n):
    return tuple(d for d in range(1, position(n - 1) + 2) if n % d == 0)


class Table(dict):
    def __hash__(self):
        return hash(frozenset(pair for pair in self.items() if pair[1] != 0))


class Tally(Table):
    __hash__ = Table.__hash__

    def __missing__(self, key):
        return 0

    def __eq__(self, other):
        return isinstance(other, dict) and all(self[k] == other.get(k, 0) for k in {*self, *other})

    def __ne__(self, other):
        return not self == other


def tables(keys, c):
    rows = itertools.product(walk(c), repeat=len(keys))
    return tuple(Table(zip(walk(keys), row)) for row in rows)


def lazily(quantifier):
    return lambda c: quantifier(walk(c) if isinstance(c, frozenset) else c)


NAMES = {
    "__builtins__": {},
    **{f.__name__: f for f in (abs, int, len, math.comb, math.factorial, math.gcd, math.lcm)},
    **{f.__name__: f for f in (math.isqrt, arithmetic, position, item, walk, subsets, put)},
    **{f.__name__: f for f in (array, weighted, added_up, table_of)},
    **{f.__name__: ranked(f) for f in (min, max, sorted)},
    **{f.__name__: lazily(f) for f in (any, all)},
    **{f.__name__: f for f in (math.ceil, math.floor, math.perm, digits, divisors, tables)},
    "accumulate": lambda c, *f, **start: tuple(itertools.accumulate(walk(c), *f, **start)),
    "divmod": lambda a, b: (arithmetic("FloorDiv", a, b), arithmetic("Mod", a, b)),
    "index": lambda c, value: walk(c).index(value),
    "is_prime": lambda n: n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1)),
    "next": lambda items, *default: (*itertools.islice(items, 1), *default)[0],
    "pairwise": lambda c: tuple(itertools.pairwise(walk(c))),
    "reduce": lambda f, c, *start: reduce(f, walk(c), *start),
    "str": lambda x: x if isinstance(x, str) else str(int(x)),
    "tally": lambda c: Tally((x, walk(c).count(x)) for x in c),
    "inf": math.inf,
    "bool": (False, True),
    "decimal": lambda text: canonical(Fraction(text)),
    "combinations": lambda c, r: tuple(itertools.combinations(walk(c), r)),
    "enumerate": lambda c, start=0: tuple(enumerate(walk(c), start)),
    "keys": walk,
    "values": lambda table: tuple(table[key] for key in walk(table)),
    "numerator": lambda x: Fraction(x).numerator,
    "denominator": lambda x: Fraction(x).denominator,
    "list": walk,
    "tuple": walk,
    "mean": lambda c: arithmetic("Div", folded("Add", 0)(c), len(c)),
    "permutations": lambda c, size=None: tuple(itertools.permutations(walk(c), size)),
    "prod": folded("Mult", 1),
    "product": lambda *cs, repeat=1: tuple(itertools.product(*map(walk, cs), repeat=repeat)),
    "range": lambda *bounds: tuple(range(*bounds)),
    "reversed": lambda c: walk(c)[::-1],
    "round": rounded,
    "set": lambda c=(): frozenset(c),
    "sum": folded("Add", 0),
    "xor": lambda *integers: reduce(operator.xor, integers, 0),
    "zip": lambda *cs: tuple(zip(*map(walk, cs))),
}


def _call(name, *arguments):
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _literal(tree):
    return isinstance(tree, ast.UnaryOp) and isinstance(tree.operand, ast.Constant)


class _Differences(ast.NodeTransformer):
    def __init__(self, definitions):
        self.definitions = definitions

    def visit(self, tree):
        self.generic_visit(tree)
        match tree:
            case ast.Name() if tree.id in self.definitions:
                return _call(tree.id)  # worked out only where it is used
            case ast.Constant(value=float()):
                return _call("decimal", ast.Constant(repr(tree.value)))
            case ast.BinOp():
                symbol = ast.Constant(type(tree.op).__name__)
                return _call("arithmetic", symbol, tree.left, tree.right)
            case ast.List(ctx=ast.Load()):
                return ast.Tuple(tree.elts, ast.Load())
            case ast.Set():
                return _call("set", ast.Tuple(tree.elts, ast.Load()))
            case ast.Dict():
                pairs = [ast.Tuple(list(pair), ast.Load()) for pair in zip(tree.keys, tree.values)]
                return _call("table_of", ast.Tuple(pairs, ast.Load()))
            case ast.DictComp():
                pair = ast.Tuple([tree.key, tree.value], ast.Load())
                return _call("table_of", ast.ListComp(pair, tree.generators))
            case ast.Call(func=ast.Name("weighted"), args=[ast.Call(func=ast.Name("table_of"))]):
                return _call("added_up", *tree.args[0].args)
            case ast.ListComp():
                return _call("walk", tree)
            case ast.SetComp():
                return _call("set", tree)
            case ast.comprehension():
                tree.iter = _call("walk", tree.iter)
            case ast.Starred():
                tree.value = _call("walk", tree.value)
            case ast.Slice():
                tree.lower, tree.upper = (
                    _call("position", b) if b and not _literal(b) else b
                    for b in (tree.lower, tree.upper)
                )
            case ast.Subscript() if not isinstance(tree.slice, ast.Slice):
                return tree if _literal(tree.slice) else _call("item", tree.value, tree.slice)
        return tree


@lru_cache(maxsize=5000)
def _compiled(source, definitions):
    tree = _Differences(definitions).visit(ast.parse(f"({source})", mode="eval"))
    return compile(ast.fix_missing_locations(tree), "expression", "eval")


def evaluate(source, values, definitions=None):
    """Raises NoAnswer if the expression fails."""
    definitions = definitions or {}
    names = NAMES | values
    for name, text in definitions.items():
        names[name] = lambda text=text: eval(_compiled(text, tuple(definitions)), names)
    try:
        return eval(_compiled(source, tuple(definitions)), names)
    except FAILURES as failure:
        raise NoAnswer(str(failure)) from None
