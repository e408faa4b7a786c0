"""A growing table of positions, each of a few words."""

from __future__ import annotations

from verifier.compile.machine.parts import Part, Register, reserve, routine, zeros

_FIRST_SLOTS = 64
_MULTIPLIER, _HASH = 0x5851F42D4C957F2D, 2**63 - 1
_ENTRY_BITS = 31
_ENTRY = (1 << _ENTRY_BITS) - 1


class Holder(Part):
    """Has positions among its `cells`, where each takes `width` words."""

    def __init__(self, width: int) -> None:
        self.width, self.cells = width, zeros(4 * width)


class Table(Part):
    """`entries` has a row for each position, in the order in which they came: some fields for the
    table's user, and then the position. An *entry* is the place of a row.

    A slot of the hash table has 1 more than an entry, below the top 32 bits of its hash. Those
    choose the slot, so the slots can grow with no look at the rows.
    """

    end: Register  # of the rows
    _slot_count: Register

    def __init__(self, holder: Holder, fields: int) -> None:
        self._holder, self._fields, self._width = holder, fields, holder.width
        self.stride = fields + holder.width
        self.entries, self.end = zeros(self.stride), 0
        self._slots, self._slot_count = zeros(_FIRST_SLOTS), _FIRST_SLOTS

    @property
    def size(self) -> int:
        return self.end // self.stride

    @routine
    def find(self, at: int) -> int:
        """The latest entry for the position in these cells, or `NONE`."""
        held = self._slots[self._slot(at, self._tag(at))]
        return (held & _ENTRY) - 1

    @routine
    def add(self, at: int) -> int:
        """A new entry, whose fields are 0."""
        entry = self.end
        self.end += self.stride
        reserve(self.entries, self.end)
        for w in range(self._width):
            self.entries[entry + self._fields + w] = self._holder.cells[at + w]
        tag = self._tag(at)
        self._slots[self._slot(at, tag)] = tag << _ENTRY_BITS | entry + 1
        if 8 * self.end > 5 * self.stride * self._slot_count:
            self._grow()
        return entry

    @routine
    def clear(self) -> int:
        for word in range(self.end):
            self.entries[word] = 0
        for slot in range(self._slot_count):
            self._slots[slot] = 0
        self.end = 0
        self._slot_count = _FIRST_SLOTS
        return 0

    @routine
    def load(self, entry: int, to: int) -> None:
        """Copies its position into the cells."""
        for w in range(self._width):
            self._holder.cells[to + w] = self.entries[entry + self._fields + w]

    @routine
    def _tag(self, at: int) -> int:
        mixed = 0
        for w in range(self._width):
            mixed ^= self._holder.cells[at + w]
            mixed = (mixed ^ mixed >> 32) * _MULTIPLIER & _HASH
        return (mixed ^ mixed >> 29) * _MULTIPLIER >> _ENTRY_BITS & 0xFFFF_FFFF

    @routine
    def _slot(self, at: int, tag: int) -> int:
        """The one that has this position, or else the free one where it belongs."""
        slot = tag * self._slot_count >> 32
        held = self._slots[slot]
        while held:
            if held >> _ENTRY_BITS == tag:
                key = (held & _ENTRY) - 1 + self._fields
                difference = 0
                for w in range(self._width):
                    difference |= self.entries[key + w] ^ self._holder.cells[at + w]
                if not difference:
                    break
            slot = slot + 1 & self._slot_count - 1
            held = self._slots[slot]
        return slot

    @routine
    def _grow(self) -> None:
        """To twice the slots. The old ones wait beyond those, where the next growth reuses them."""
        slots = self._slots
        old = self._slot_count
        self._slot_count = 2 * old
        reserve(slots, 3 * old)
        for slot in range(old):
            slots[2 * old + slot] = slots[slot]
            slots[slot] = 0
            slots[old + slot] = 0
        for waiting in range(2 * old, 3 * old):
            held = slots[waiting]
            if held:
                slot = (held >> _ENTRY_BITS) * self._slot_count >> 32
                while slots[slot]:
                    slot = slot + 1 & self._slot_count - 1
                slots[slot] = held
