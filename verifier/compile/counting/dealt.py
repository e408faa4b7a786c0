"""A counting question as one residual, and the symmetries that it has."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence

from verifier.compile.counting.builder import ResidualBuilder
from verifier.compile.counting.deals import deals_of
from verifier.compile.counting.question import CompiledQuestion
from verifier.compile.counting.residuals import Residual
from verifier.compile.counting.substitution import Substitution, filling, renaming
from verifier.compile.counting.translation import Translation
from verifier.compile.decimals import dealt_domains
from verifier.compile.graph import TermGraph
from verifier.language.errors import Unsupported
from verifier.language.instance import State
from verifier.language.questions import Question
from verifier.model.tallies import Valueless


class DealtQuestion:
    """`root` is the value of a state, or else why it has none. Variable i is slot i."""

    def __init__(self, question: Question) -> None:
        if not all(question.instance.start_domains):
            raise Unsupported("a variable has no values")
        domains = dealt_domains(question)
        self.compiled = compiled = CompiledQuestion(
            question, TermGraph(list_variables=True), domains
        )
        # How many ways there are to fill the slots. Those that make no state meet no condition.
        self.space = math.prod(shape.fillings for shape in compiled.rules.shapes)
        self.rules, self.residuals = compiled.rules, ResidualBuilder()
        self.deals = deals_of(self.rules.shapes)
        self.deal_of = {slot: d for d, deal in enumerate(self.deals) for slot in deal.slots}
        self.repeats = math.prod(deal.repeats for deal in self.deals)
        self._numbers = [{item: n for n, item in enumerate(deal.items)} for deal in self.deals]
        self._renamings: dict[Hashable, Substitution] = {}
        self._fillings: dict[Hashable, Substitution] = {}
        self.translation = Translation(self.residuals, self.rules.slots, self.deals)
        is_a_state = compiled.graph.all(shape.is_member() for shape in self.rules.shapes)
        conditions = (compiled.graph.all([is_a_state, x]) for x in (compiled.fails, compiled.given))
        self.fails, self.given = map(self.translation.of, conditions)
        self.root = self.guarded(self.translation.of(compiled.value), self.fails)

    def guarded(self, value: Residual, fails: Residual) -> Residual:
        choose, const = self.residuals.choose, self.residuals.const
        met = choose(self.given, value, const(Valueless.EXCLUDED))
        return choose(fails, const(Valueless.FAILS), met)

    def renaming(self, *pairs: tuple[int, int]) -> Substitution:
        if pairs not in self._renamings:
            self._renamings[pairs] = renaming(self.residuals, dict(pairs))
        return self._renamings[pairs]

    def filling(self, *pairs: tuple[int, int]) -> Substitution:
        if pairs not in self._fillings:
            self._fillings[pairs] = filling(self.residuals, dict(pairs))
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

    def states_among(self, dealings: int) -> int:
        """The number of states that so many ways of dealing make, each `repeats` times."""
        states, remainder = divmod(dealings, self.repeats)
        if remainder or states < 0:
            raise Unsupported("the ways of dealing do not make a whole number of states")
        return states

    def held(self, state: State) -> dict[int, int]:
        """The number of the item in each slot."""
        contents = enumerate(self.rules.encode(state))
        return {slot: self._numbers[self.deal_of[slot]][item] for slot, item in contents}

    def state(self, held: Mapping[int, int]) -> State:
        """The inverse of `held`."""
        slots = range(len(self.rules.slots))
        return self.rules.decode([self.deals[self.deal_of[s]].items[held[s]] for s in slots])
