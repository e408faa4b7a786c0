"""A game's ground moves as routines, on states that are packed into a few words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from verifier.bits import union
from verifier.compile import thresholds
from verifier.compile.game.board import ENDING_NAMES, GOES_ON, Board
from verifier.compile.game.conditions import open_conjuncts
from verifier.compile.game.ground import Ground, PlayerRules
from verifier.compile.machine.parts import Routine, lowest, routine, split, words
from verifier.compile.machine.source import Code, Generated, Source, decoded
from verifier.compile.machine.table import Holder
from verifier.compile.terms import Scalar, Term, base_of, by_base
from verifier.language.values import Value


class BitFields:
    """Each variable has a field of bits in one word, which holds the place of its value. Bit 0 of
    the first word is left for the turn."""

    def __init__(self, variables: Iterable[Term]) -> None:
        self.places = {x: {value: i for i, value in enumerate(x.values or ())} for x in variables}
        sizes = {x: (len(places) - 1).bit_length() for x, places in self.places.items()}
        self.bits = max([thresholds.POSITION_BITS, *sizes.values()])
        self.word: dict[Term, int] = {}
        self.shift: dict[Term, int] = {}
        self.mask: dict[Term, int] = {}  # within its word
        word, shift = 0, 1
        for x, size in sizes.items():
            if shift + size > self.bits:
                word, shift = word + 1, 0
            self.word[x], self.shift[x], self.mask[x] = word, shift, (1 << size) - 1 << shift
            shift += size
        self.width = word + 1
        self.formulas = {
            x: f"(w{self.word[x]} >> {self.shift[x]} & {(1 << size) - 1})"
            for x, size in sizes.items()
        }

    def offset(self, variable: Term) -> int:
        """Of its field, in a position that is one integer."""
        return self.word[variable] * self.bits + self.shift[variable]

    def field(self, variable: Term) -> int:
        return self.mask[variable] << self.word[variable] * self.bits

    def pack(self, assignment: Mapping[Term, Value]) -> int:
        return sum(self.places[x][value] << self.offset(x) for x, value in assignment.items())

    def unpack(self, packed: int, slot: Scalar) -> Value:
        if not isinstance(slot, Term):
            return slot
        return (slot.values or ())[(packed & self.field(slot)) >> self.offset(slot)]


class StateSource(Source):
    """Code about the state in the cells from `at`. One comparison does for all the conjuncts of an
    `and` that each leave a variable of one word a single value."""

    def __init__(self, code: Code, fields: BitFields) -> None:
        super().__init__(code, fields.formulas)
        self._fields = fields
        self.lines += [f"w{w} = self.cells[at + {w}]" for w in range(fields.width)]

    def inputs(self, term: Term) -> Sequence[Term]:
        return [x for x in term.args if term.op != "and" or _only_place(x) is None]

    def worked_out(self, term: Term) -> str:
        if term.op != "and":
            return super().worked_out(term)
        fields, tests = self._fields, list(map(self.of, self.inputs(term)))
        masks: dict[int, int] = defaultdict(int)
        wanted: dict[int, int] = defaultdict(int)
        for part in term.args:
            if (place := _only_place(part)) is not None:
                x = base_of(part)  # which no other conjunct tests
                masks[fields.word[x]] |= fields.mask[x]
                wanted[fields.word[x]] |= place << fields.shift[x]
        tests += [f"(w{w} & {mask} == {wanted[w]})" for w, mask in masks.items()]
        return self.named(self.chain("&", tests))


def _only_place(condition: Term) -> int | None:
    """Of the one value that it leaves a variable, if it is that simple."""
    if base_of(condition).op != "var" or (truths := by_base(condition)).count(True) != 1:
        return None
    return truths.index(True)


class _Reader(Holder, Generated):
    pass


class GameCode:
    """The generated functions of a game, from which any number of boards can be made."""

    def __init__(self, game: Ground) -> None:
        self.game, self.code = game, Code()
        self.fields = BitFields(x for x in game.rules.slots if isinstance(x, Term))
        self.lines_to_list = self.lines_to_end = 0
        self.choices = max(len(side.moves) for side in game.sides)
        self.turn = len(game.sides) - 1
        self.legality = [self._legality(side) for side in game.sides]
        self.endings = [self._ending(side) for side in game.sides]
        bodies = [self._update(move.changes) for side in game.sides for move in side.moves]
        self.updates, calls = self.code.shared("at, to", bodies)
        self.calls = self.code.row(number for call in calls for number in call)
        self.second_calls = 2 * len(game.sides[0].moves)
        self.lines_to_play = sum(map(len, bodies)) // max(len(bodies), 1)

    def _source(self) -> StateSource:
        return StateSource(self.code, self.fields)

    def reader(self, term: Term) -> Callable[[int], Value]:
        """The value of a term in any position. Its code is no part of a board's."""
        source, holder = StateSource(code := Code(), self.fields), _Reader(self.fields.width)
        source.add(f"return {source.of(term)}")
        ((work_out,),) = holder.adopt(code, [code.function("at", source.lines)])

        def read(position: int) -> Value:
            holder.cells = words(split(position, holder.width, self.fields.bits))
            return decoded(term, work_out(0))

        return read

    def _legality(self, side: PlayerRules) -> Routine:
        """One look-up finds all the moves in a word that some test of one term rules out."""
        needs: dict[Term, int] = defaultdict(int)
        for choice, move in enumerate(side.moves):
            for conjunct in open_conjuncts(move.legal):
                needs[conjunct] |= 1 << choice
        barred: dict[Term, list[int]] = {}
        for conjunct, needing in needs.items():
            truths, base = by_base(conjunct), base_of(conjunct)
            earlier = barred.get(base, [0] * len(truths))
            barred[base] = [old if ok else old | needing for old, ok in zip(earlier, truths)]
        source, bits = self._source(), self.fields.bits
        every = split((1 << len(side.moves)) - 1, max(-(-self.choices // bits), 1), bits)
        out: list[list[str]] = [["0"] for _ in every]
        for base, sets in barred.items():
            for w in _words_of(union(sets), bits):
                column = [moves >> w * bits & every[w] for moves in sets]
                out[w].append(source.named(source.look_up(base, column)))
        for w, parts in enumerate(out):
            source.add(f"self.legal[{w}] = {every[w]} ^ ({source.chain('|', parts)})")
        source.add(f"return {source.of(side.fails)}")
        self.lines_to_list = len(source.lines)
        return self.code.function("at", source.lines)

    def _ending(self, side: PlayerRules) -> Routine:
        source = self._source()
        for name, holds in side.endings.items():
            source.add(f"if {source.of(holds)}: return {ENDING_NAMES.index(name)}")
        self.lines_to_end = len(source.lines)
        return self.code.function("at", [*source.lines, f"return {GOES_ON}"])

    def _update(self, changes: Mapping[Term, Scalar]) -> list[str]:
        """A value outside its domain gets any place, since the move then fails."""
        source, fields = self._source(), self.fields
        kept, flipped = [2**fields.bits - 1] * fields.width, [self.turn] + [0] * (fields.width - 1)
        computed: list[list[str]] = [[] for _ in kept]
        for slot, new in changes.items():
            w, places, shift = fields.word[slot], fields.places[slot], fields.shift[slot]
            kept[w] ^= fields.mask[slot]
            if isinstance(new, Term):
                computed[w].append(f"{source.place_among(new, places)} << {shift}")
            else:
                flipped[w] |= places.get(new, 0) << shift
        for w, parts in enumerate(computed):
            word = source.chain("|", [f"w{w} & {kept[w]} ^ {flipped[w]}", *parts])
            source.add(f"self.cells[to + {w}] = {word}")
        return source.lines


def _words_of(moves: int, bits: int) -> range:
    return range(lowest(moves) // bits, (moves.bit_length() - 1) // bits + 1) if moves else range(0)


class PackedBoard(Board, Generated):
    def __init__(self, code: GameCode) -> None:
        super().__init__(code.fields.width, code.fields.bits, code.choices, code.game.stuck)
        self.turn, self._calls, self._second_calls = code.turn, code.calls, code.second_calls
        self._legality, self._endings, self._updates = self.adopt(
            code.code, code.legality, code.endings, code.updates
        )
        self.has_endings = any(side.endings for side in code.game.sides)
        self.lines_to_list = code.lines_to_list
        self.lines_to_play = code.lines_to_play + code.lines_to_end

    @routine
    def find_legal(self, at: int) -> int:
        return self._legality[self.cells[at] & self.turn](at)

    @routine
    def play(self, at: int, choice: int, to: int) -> int:
        side = self.cells[at] & self.turn
        call = self._calls + side * self._second_calls + 2 * choice
        self._updates[self.table[call]](at, to, self.table[call + 1])
        if self.has_endings:
            return self._endings[side](to)
        return GOES_ON
