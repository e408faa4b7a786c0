"""A counting question as one residual, and the symmetries that it has."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import Enum
from functools import cache, lru_cache, reduce

from verifier.compile.counting.deals import deals_of
from verifier.compile.counting.question import CompiledQuestion
from verifier.compile.counting.residuals import Residual, Residuals, Substitution
from verifier.compile.terms import Scalar, Term, Unsupported, cone
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.language.values import Value

_STEP_VALUES = 64  # a step with more values than this would merge too little to pay for itself


class Valueless(Enum):
    FAILS = "fails"
    EXCLUDED = "excluded"


class Outcome:
    """`root` is the value of a state, or else why it has none. Variable i is slot i."""

    def __init__(self, question: Question) -> None:
        compiled = CompiledQuestion(question)
        self.rules, self.residuals = compiled.rules, Residuals()
        self.deals = deals_of(self.rules.shapes)
        self.deal_of = {slot: d for d, deal in enumerate(self.deals) for slot in deal.slots}
        self.repeats = math.prod(deal.repeats for deal in self.deals)
        self._renamings: dict[Hashable, Substitution] = {}
        self._fillings: dict[Hashable, Substitution] = {}
        terms = [compiled.fails, compiled.given, compiled.value]
        self.fails, self.given, self.value = _Translation(self).of(terms)
        self.root = self.guarded(self.value, self.fails)

    def guarded(self, value: Residual, fails: Residual) -> Residual:
        choose, const = self.residuals.choose, self.residuals.const
        met = choose(self.given, value, const(Valueless.EXCLUDED))
        return choose(fails, const(Valueless.FAILS), met)

    def renaming(self, *pairs: tuple[int, int]) -> Substitution:
        if pairs not in self._renamings:
            self._renamings[pairs] = self.residuals.renaming(dict(pairs))
        return self._renamings[pairs]

    def filling(self, *pairs: tuple[int, int]) -> Substitution:
        if pairs not in self._fillings:
            self._fillings[pairs] = self.residuals.filling(dict(pairs))
        return self._fillings[pairs]

    def shuffles(self, zone: Sequence[int]) -> list[Substitution]:
        """A swap and a rotation, which together generate every reordering of the slots."""
        cycles = [zone[:2], zone] if len(zone) > 2 else [zone] if len(zone) == 2 else []
        return [self.renaming(*zip(cycle, [*cycle[1:], cycle[0]])) for cycle in cycles]

    def is_zone(self, slots: Sequence[int], x: Residual) -> bool:
        """Whether they are distinct slots of one deal, and reordering them leaves x as it is."""
        if len(set(slots)) < len(slots) or len({self.deal_of[slot] for slot in slots}) != 1:
            return False
        return all(shuffle[x] is x for shuffle in self.shuffles(slots))

    def leaders(self, deal: int, x: Residual) -> Sequence[int]:
        """For each item of the deal, the first that x cannot tell from it."""
        return self.residuals.leaders(deal, len(self.deals[deal].items), x.splits)

    def are_classes(self, deal: int, classes: Sequence[Sequence[int]], x: Residual) -> bool:
        """Whether they split up the deal's items, and x cannot tell the items of any one apart."""
        leaders = self.leaders(deal, x)
        listed = sorted(item for items in classes for item in items)
        return listed == list(range(len(leaders))) and all(
            len({leaders[item] for item in items}) == 1 for items in classes
        )

    def state(self, held: Mapping[int, int]) -> State:
        """From the number of the item in each slot."""
        slots = range(len(self.rules.slots))
        return self.rules.decode([self.deals[self.deal_of[s]].items[held[s]] for s in slots])


def outcome_of(question: Question) -> Outcome:
    """Compiled once for each question. Its residuals can be added to, but never changed."""
    if isinstance(found := _latest(question), str):
        raise Unsupported(found)
    return found


@lru_cache(maxsize=1)
def _latest(question: Question) -> Outcome | str:
    try:
        return Outcome(question)
    except Unsupported as reason:
        return str(reason)


class _Translation:
    """From terms to residuals."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome, self.residuals = outcome, outcome.residuals
        self.slots = {x: i for i, x in enumerate(outcome.rules.slots) if isinstance(x, Term)}
        self.done: dict[Term, Residual] = {}
        self.function = cache(_function)

    def of(self, roots: Sequence[Scalar]) -> list[Residual]:
        for term in cone(roots):
            self.done[term] = self._term(term, [self.done[argument] for argument in term.args])
        return [self.done[x] if isinstance(x, Term) else self.residuals.const(x) for x in roots]

    def _term(self, term: Term, args: list[Residual]) -> Residual:
        build = self.residuals
        match term.op:
            case "var":
                deal = self.outcome.deal_of[self.slots[term]]
                items = self.outcome.deals[deal].items
                return build.leaf(self.slots[term], build.profile(deal, items))
            case "const":
                return build.const(term.data)
            case "not":
                return build.step([1], [1, 0], args[0])
            case "and":
                return build.extreme("min", args)
            case "sum":
                return build.shift(term.data[0], build.sum(zip(term.data[1], args)))
            case "between":
                return build.step([term.data[0], term.data[1] + 1], [0, 1, 0], args[0])
            case "ite":
                return build.choose(*args)
            case "map":
                return self._map(term, args[0])
            case "min" | "max" if all(x.whole for x in args):
                return build.extreme(term.op, args)
            case "min" | "max":
                best = min if term.op == "min" else max
                rest = reduce(lambda a, b: build.apply(best, None, [a, b]), args[:-1])
                return build.apply(best, term.bounds, [rest, args[-1]])
        return build.apply(term.data, term.bounds, args)

    def _map(self, term: Term, root: Residual) -> Residual:
        """Look up each branch of a choice apart, so that items stay alike where they can."""
        build, function = self.residuals, self.function(term.args[0].values, term.data)
        done: dict[Residual, Residual] = {}
        pending = [root]
        while pending:
            x = pending.pop()
            if x.op == "leaf":
                done[x] = build.pointwise(function, function, [x])
            elif x.op != "ite" and x.whole and len(term.values or ()) <= _STEP_VALUES:
                points = sorted((+k, v) for k, v in term.table.items() if isinstance(k, int))
                done[x] = build.steps(points, x)
            elif x.op != "ite":
                done[x] = build.apply(function, term.bounds, [x])
            elif waiting := [branch for branch in x.args[1:] if branch not in done]:
                pending += [x, *waiting]
            else:
                done[x] = build.choose(x.args[0], done[x.args[1]], done[x.args[2]])
        return done[root]


def _function(keys: tuple[Value, ...], values: tuple[Value, ...]) -> Callable[[Value], Value]:
    table = dict(zip(keys, values))
    return lambda key: table.get(key, values[0])
