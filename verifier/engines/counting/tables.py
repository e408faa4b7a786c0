"""Card-count constraints: one integer for each cell, and CP-SAT lists the tables that they make."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.compile.counting.cells import ItemClass
from verifier.compile.counting.deals import splits
from verifier.compile.counting.dealt import DealtQuestion
from verifier.engines import tuning
from verifier.engines.counting.shared import dealt_of
from verifier.engines.counting.symmetry import classes_of, zones_of
from verifier.engines.engine import Effort, Solution
from verifier.kernel.proofs.counting import CountTables
from verifier.language.errors import Unsupported
from verifier.language.questions import Question
from verifier.model.tallies import space

LIMIT = 200_000


def solve(question: Question, effort: Effort) -> Solution:
    dealt = dealt_of(question)
    if dealt.space != space(question):
        raise Unsupported("the digits spell more numbers than the range holds")
    unmentioned = (
        [slot for slot in deal.slots if not dealt.root.variables >> slot & 1]
        for deal in dealt.deals
    )
    zones = sorted([*zones_of(dealt, dealt.root), *filter(None, unmentioned)])
    classes = classes_of(dealt, dealt.root, range(len(dealt.deals)))
    _require_few_tables(dealt, zones, classes, effort)
    from verifier.engines import cpsat  # most questions have too many tables to come this far

    model = cpsat.Model()
    rows: list[dict[int, int]] = []
    for z, zone in enumerate(zones):
        own = [c for c, column in enumerate(classes) if column.deal == dealt.deal_of[zone[0]]]
        rows.append({c: model.variable([(0, len(zone))], f"zone {z}, class {c}") for c in own})
        model.linear([(1, cell) for cell in rows[z].values()], [(len(zone), len(zone))])
    for c, (d, items) in enumerate(classes):
        deal = dealt.deals[d]
        if not deal.replace:
            undealt, stock = sum(deal.copies) - len(deal.slots), deal.stock(items)
            model.linear([(1, row[c]) for row in rows if c in row], [(stock - undealt, stock)])
    found = cpsat.solutions(model, range(len(model.variables)), LIMIT, effort)
    tables = tuple(
        tuple(tuple(counts[cell] for cell in row.values()) for row in rows) for counts in found
    )
    evidence = CountTables(tuple(map(tuple, zones)), tuple(classes), tables)
    return Solution(evidence, model.describe() | {"tables": len(tables)})


def _require_few_tables(
    dealt: DealtQuestion,
    zones: Sequence[Sequence[int]],
    classes: Sequence[ItemClass],
    effort: Effort,
) -> None:
    """Counts the tables zone by zone, and stops at too many, since their number only grows."""
    stocks = tuple(dealt.deals[d].stock(items) for d, items in classes)
    price = tuning.TABLE_OF_COUNTS + tuning.TABLE_SLOT * len(dealt.deal_of)
    layer, most = {stocks: 1}, 0
    for zone in zones:
        d = dealt.deal_of[zone[0]]
        replace, tables = dealt.deals[d].replace, 0
        following: dict[tuple[int, ...], int] = {}
        for left, ways in layer.items():
            stock = [len(zone)] * len(left) if replace else left
            limits = [n if c.deal == d else 0 for c, n in zip(classes, stock)]
            for shares in splits(len(zone), limits):
                after = list(left)
                for c, share in () if replace else shares:
                    after[c] -= share
                following[tuple(after)] = following.get(tuple(after), 0) + ways
                tables += ways
                if tables > LIMIT:
                    raise Unsupported(f"there are more than {LIMIT:,} tables of counts")
                effort.spend(max(tables - most, 0) * price)
                most = max(most, tables)
        layer = following
