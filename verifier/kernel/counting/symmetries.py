"""Tests the zones and classes that evidence names, by reading them off the residual."""

from __future__ import annotations

from verifier.compile.counting.cells import ItemClass
from verifier.compile.counting.dealt import DealtQuestion
from verifier.compile.counting.residuals import Residual
from verifier.kernel.evidence import index, require
from verifier.kernel.proofs.counting import Classes, Zones


def require_zones(dealt: DealtQuestion, root: Residual, zones: Zones) -> None:
    slots = [index(slot, len(dealt.deal_of)) for zone in zones for slot in zone]
    require(len(set(slots)) == len(slots), "a slot is named twice")
    require(all(dealt.is_zone(zone, root) for zone in zones), "the slots of a zone differ")


def checked_columns(dealt: DealtQuestion, root: Residual, classes: Classes) -> list[ItemClass]:
    """A deal that has any class must have all its items in them."""
    columns = [ItemClass(index(deal, len(dealt.deals)), items) for deal, items in classes]
    for deal in {column.deal for column in columns}:
        own = [column.items for column in columns if column.deal == deal]
        require(dealt.are_classes(deal, own, root), "the items of a class differ")
    return columns
