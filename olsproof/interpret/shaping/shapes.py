"""The shape of every symbol at every moment of a document.

A symbol keeps its shape until a statement cannot be read with it. Then it takes a shape that it had before, or a new
one. A declared shape gives way only to a new declaration, a written-out value or a new section.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from olsproof.interpret.drafts import COPY, has_array_form, has_layout
from olsproof.interpret.names import is_bold, is_capital, letter_of
from olsproof.interpret.usage import Timeline, Usage
from olsproof.terms import ONE, SCALAR, Apply, Num, Shape, Term, Var

from . import alternatives
from .kinds import Inference, Kind, kind_from
from .shaper import Misfit, Shaped, Shaper
from .sizes import Sizes
from .slots import Groups, Link, Slot, Slots

_LOOKAHEAD = 24  # moments: as far back as a "where" clause reaches
_MOST_KEPT = 20_000
_SMALL_LETTERS: tuple[Kind, ...] = ("column", "scalar", "matrix")
_OPAQUE_ARRAYS: dict[str, Kind] = {r"\otimes": "matrix", r"\mathrm{vec}": "column"}


class Fit(NamedTuple):
    groups: list[tuple[Term, ...]]
    as_rows: bool = False
    has_layout: bool = False
    supported: bool = True
    is_usual: bool = True  # whether each symbol has the shape that the text gives it here


class _UnseenError(Exception):
    """A symbol is in no statement, so its shape must be inferred."""


class Shapes:
    def __init__(self, usage: Usage, sections: list[int], serial: Iterator[int]) -> None:
        self._usage, self._sections, self._serial = usage, sections, serial
        self.sizes = Sizes(usage.stems | usage.sizes)
        self.slots = Timeline[Slot]()
        self.is_random: Callable[[Var | Apply], bool] = lambda _: False
        self.definitions = Timeline[Link]()
        self._array_letters = set(map(letter_of, _OPAQUE_ARRAYS))  # of the symbols that are somewhere no scalar
        self._turns: list[int] = []  # the moments at which some symbol takes a new shape
        self._shaped: tuple[int, dict[Term, Shaped]] = (0, {})  # since the last of those that was read
        self._misfits = Counter[Hashable]()
        self._learnt: list[Slot] = []  # the slots whose kinds were inferred, so that this can be undone

    def key(self, symbol: Var | Apply) -> Hashable:
        if isinstance(symbol, Var):
            return symbol.name.partition(COPY)[0], len(symbol.indices)
        return symbol.name if self._usage.is_function(symbol.name) else symbol

    def unknown(self) -> Var:
        return Var(f"?{next(self._serial)}", sort="size")

    def new_slot(self, symbol: Var | Apply, heeds_font: bool = True) -> Slot:
        kind: Kind | None = None
        if isinstance(symbol, Var) and heeds_font and is_bold(symbol.name):
            is_entry = len(symbol.indices) > 1 or (bool(symbol.indices) and symbol.name in self._usage.transposed)
            kind = None if is_entry else "matrix" if is_capital(symbol.name) else "column"
        elif isinstance(symbol, Apply):
            kind = "scalar" if symbol.name in self._usage.densities else _OPAQUE_ARRAYS.get(symbol.name)
        slot = Slot(symbol, kind, self.unknown(), self.unknown())
        self.sizes.allow_one(slot.columns)
        return slot

    def declare(self, symbol: Var | Apply, moment: int, kind: Kind, rows: Term | None, columns: Term | None) -> None:
        """A declaration adds to the last one if they agree, and otherwise replaces it."""
        slot = Slot(symbol, kind, rows or self.unknown(), columns or self.unknown(), moment)
        for earlier in self.slots.recent(self.key(symbol), moment, 1):
            mark = self._mark()
            is_vaguer = rows is None and kind != "scalar" and earlier.kind != "scalar"
            if is_vaguer or (earlier.kind == kind and all(map(self.sizes.unify, earlier.shape, slot.shape))):
                earlier.declared_at = moment
                earlier.is_vague &= slot.is_vague
                return
            self._undo(mark)
        for start in (moment,) if self.key(symbol) in self.slots else (0, moment):
            self.slots.add(self.key(symbol), start, slot)

    def shape(self, symbol: Var | Apply, moment: int) -> Shape:
        slot = self.slots.at(self.key(symbol), moment)
        return SCALAR if slot is None else slot.shape

    def _mark(self) -> tuple[int, int]:
        return self.sizes.mark, len(self._learnt)

    def _undo(self, mark: tuple[int, int]) -> None:
        self.sizes.undo(mark[0])
        while len(self._learnt) > mark[1]:
            self._learnt.pop().kind = None

    def _current(self, link: Link) -> Slots:
        slots = {}
        for key, symbol in link.symbols.items():
            slot = self.slots.at(key, link.moment)
            if slot is None:
                slot = self.new_slot(symbol)
                if not self.sizes.is_final:
                    self.slots.add(key, 0, slot)
            slots[key] = slot
        return slots

    def _infer(self, link: Link, slots: Slots, as_rows: bool, small: Kind) -> None:
        def known(symbol: Var | Apply) -> Kind | None:
            slot = slots.get(self.key(symbol))
            if slot is None or slot.kind != "matrix":
                return "scalar" if slot is None else slot.kind
            return kind_from(not self.sizes.is_one(slot.rows), not self.sizes.is_one(slot.columns))

        def learn(symbol: Var | Apply, kind: Kind) -> None:
            self._learnt.append(slots[self.key(symbol)])
            self._learnt[-1].kind = kind

        if any(slot.kind is None for slot in slots.values()):
            Inference(known, learn, small, as_rows).run(link.groups)

    def _shape(self, groups: Groups, slots: Slots, as_rows: bool, lenient: bool = False) -> Fit:
        def shape(symbol: Var | Apply) -> Shape:
            slot = slots.get(self.key(symbol)) if isinstance(symbol, Apply) or symbol.sort == "real" else None
            return SCALAR if slot is None else slot.shape

        shaper = Shaper(self.sizes, shape, self.is_random, as_rows, lenient)
        while True:  # sizes that are learnt late change the terms that were built early
            before = self.sizes.mark
            shaper.known.clear()
            shaped = [shaper.alike(group)[0] for group in groups]
            if self.sizes.mark == before or not self.sizes.is_final:
                return Fit(shaped, as_rows, shaper.has_layout, is_usual=not shaper.is_guessed)

    def _any_way(self, link: Link, slots: Slots) -> Fit:
        """The first of the layouts and conventions that fits. A misfit leaves no trace."""
        mark, clashes = self._mark(), []
        tried: list[tuple[bool, list[Kind | None]]] = []
        is_settled = all(slot.kind for slot in slots.values())
        for as_rows, small in product((False, True), _SMALL_LETTERS[: 1 if is_settled else None]):
            if as_rows and not any(map(has_layout, link.groups[0])):
                break
            self._infer(link, slots, as_rows, small)
            if (way := (as_rows, [slot.kind for slot in slots.values()])) not in tried:
                tried.append(way)
                try:
                    return self._shape(link.groups, slots, as_rows)
                except Misfit as misfit:
                    clashes.append(misfit.sizes)
            self._undo(mark)
        raise Misfit(*clashes[0])

    def is_binding(self, slot: Slot, moment: int) -> bool:
        if slot.declared_at is None or slot.declared_at > moment + _LOOKAHEAD:
            return False
        return bisect_right(self._sections, slot.declared_at) >= bisect_right(self._sections, moment)

    def learn_arguments(self, link: Link, keeps_sizes: bool) -> None:
        """What a function of a vector or a matrix is applied to has that shape, if it can."""
        for parameter, argument in link.arguments:
            if isinstance(parameter, Var) and self.shape(parameter, link.moment) is not SCALAR:
                pair, mark = Link([(parameter, argument)], link.moment, self.key), self._mark()
                with suppress(Misfit):
                    self._any_way(pair, self._current(pair))
                if not keeps_sizes:
                    self.sizes.undo(mark[0])

    def learn_kinds(self, link: Link) -> None:
        """Keep what a statement shows of the kinds of its symbols, if it fits."""
        slots = self._current(link)
        if [slot.kind for slot in slots.values()] == link.inferred_from:
            return
        mark = self._mark()
        self._infer(link, slots, False, "column")
        link.is_stuck = False
        if len(self._learnt) > mark[1] and any(slot.shape is not SCALAR for slot in slots.values()):
            try:
                self._shape(link.groups, slots, False)
            except Misfit:
                self._undo(mark)
                link.is_stuck = True
                with suppress(Misfit):
                    self._any_way(link, slots)
            self.sizes.undo(mark[0])
        link.inferred_from = [slot.kind for slot in slots.values()]

    def learn_sizes(self, link: Link) -> None:
        """Keep the sizes that a statement equates. If it does not fit, give some of its symbols new meanings."""
        slots = self._current(link)
        head = link.groups[0][0]
        if isinstance(head, Var | Apply) and len(link.groups[0]) > 1:
            self.definitions.add(self.key(head), link.moment, link)
        mark = self._mark()
        if reused := alternatives.reused_as_vectors(self, link, slots):
            with suppress(Misfit):
                self._adopt(link, slots, reused)
                return
        if [slot.kind for slot in slots.values()] == link.inferred_from and not link.is_stuck:
            if all(slot.shape is SCALAR for slot in slots.values()) and not any(map(has_array_form, link.groups[0])):
                return
            with suppress(Misfit):
                self._shape(link.groups, slots, False)
                return
            self._undo(mark)
        try:
            self._any_way(link, slots)
        except Misfit as misfit:
            self._change(link, slots, misfit.sizes)

    def _change(self, link: Link, slots: Slots, clash: Sequence[Term]) -> None:
        for changes in alternatives.others(self, link, slots, clash):
            with suppress(Misfit):
                self._adopt(link, slots, changes)
                return
        self._blame(link, slots)
        self._infer(link, slots, False, "column")  # else its matrices would pass for scalars, which commute

    def _adopt(self, link: Link, slots: Slots, changes: Slots) -> None:
        """Give symbols new meanings from here on, or raise `Misfit`."""
        self._any_way(link, slots | changes)
        head, *values = link.groups[0]
        for key, slot in changes.items():
            if link.symbols[key] == head and any(map(alternatives.is_written_out, values)):
                slot.written_at = link.moment
            self.slots.add(key, link.moment, slot)

    def _blame(self, link: Link, slots: Slots) -> None:
        """Count a statement that does not fit against each declaration without which it would."""
        declared = [key for key, slot in slots.items() if self.is_binding(slot, link.moment)]
        for key in declared[: alternatives.MOST_SUSPECTS * 2]:
            mark = self._mark()
            with suppress(Misfit):
                self._any_way(link, slots | {key: self.new_slot(link.symbols[key])})
                self._misfits[key] += 1
            self._undo(mark)

    def misdeclared(self, links: Sequence[Link]) -> list[Hashable]:
        """The symbol, if any, whose declared shape most of its formulas contradict. A slip spoils two at most."""
        counts = self._misfits.most_common(1)
        return [key for key, count in counts if count > 2 and 2 * count >= sum(key in link.symbols for link in links)]

    def settle(self) -> None:
        """What nothing has shown to be an array is a scalar. From here on, nothing is learnt."""
        for slot in self.slots.values():
            slot.kind = slot.kind or "scalar"
        self._array_letters.update([slot.letter for slot in self.slots.values() if slot.kind != "scalar"])
        self._turns = self.slots.turns()
        self.sizes.finish([size for slot in self.slots.values() for size in slot.shape])

    def fits(self, groups: Groups, moment: int, is_written: bool = True) -> list[Fit]:
        """The ways to shape some drafts, the best first. Only a written step may give a symbol a new shape."""
        era = bisect_right(self._turns, moment)
        if era != self._shaped[0] or len(self._shaped[1]) > _MOST_KEPT:
            self._shaped = era, {}
        with suppress(Misfit):
            if fit := self._usual_fit(groups, moment, self._shaped[1], is_sketch=False):
                return [fit]
        mark = self._mark()
        try:
            return self._fits(Link(groups, moment, self.key), is_written)
        finally:
            self._undo(mark)
            self.sizes.forget_passing_names()

    def plainly(self, sides: Sequence[Term], moment: int, known: dict[Term, Shaped]) -> tuple[Term, ...] | None:
        """The best fit if it needs nothing but the symbols' shapes, and else None. Raises `Misfit`."""
        fit = self._usual_fit([sides], moment, known, is_sketch=True)
        return fit.groups[0] if fit else None

    def is_rigid(self, sides: Sequence[Term], moment: int) -> bool:
        """Whether there is no other layout to try, and no symbol has just changed its shape, perhaps by a slip."""
        keys, before = Link([sides], moment, self.key).symbols, moment - _LOOKAHEAD
        has_changed = any(self.slots.at(key, moment) is not self.slots.at(key, before) for key in keys)
        return not has_changed and not any(map(has_layout, sides))

    def _usual_fit(self, groups: Groups, moment: int, known: dict[Term, Shaped], is_sketch: bool) -> Fit | None:
        """The common case, with each subterm shaped once. `known` keeps those that hold whatever stands beside them."""

        def shape(symbol: Var | Apply) -> Shape:
            if not self._usage.has_arrays or (isinstance(symbol, Var) and symbol.sort != "real"):
                return SCALAR
            if (slot := self.slots.at(self.key(symbol), moment)) is None:
                if is_sketch and letter_of(symbol.name) not in self._array_letters:
                    return SCALAR
                raise _UnseenError
            return slot.shape

        shaper, before, count = Shaper(self.sizes, shape, self.is_random), self.sizes.mark, len(known)
        shaper.known, shaped = known, None
        try:
            with suppress(_UnseenError):
                shaped = [shaper.alike(group)[0] for group in groups]
        finally:
            is_lasting = self.sizes.mark == before and not (shaper.is_guessed or self.sizes.has_passing_names)
            is_lasting &= is_sketch or not shaper.has_layout
            while not is_lasting and len(known) > count:
                known.popitem()
            self.sizes.undo(before)
            self.sizes.forget_passing_names()
        return Fit(shaped) if shaped and is_lasting else None

    def _fits(self, link: Link, is_written: bool) -> list[Fit]:
        slots = self._current(link)
        try:
            return self._layouts(link, slots)
        except Misfit as misfit:
            clash = misfit.sizes
        others = alternatives.others(self, link, slots, clash)
        for changes in others if is_written else alternatives.earlier(self, link, slots, list(slots)):
            with suppress(Misfit):
                return [fit._replace(is_usual=False) for fit in self._layouts(link, slots | changes)]
        if not (is_written or clash):
            return []
        with suppress(Misfit):
            if self._are_different(clash):
                self._infer(link, slots, False, "column")
                fit = self._shape(link.groups, slots, False, lenient=True)
                return [fit._replace(is_usual=False) if fit.has_layout else fit]
            fresh = {key: self.new_slot(symbol, heeds_font=False) for key, symbol in link.symbols.items()}
            return [fit._replace(supported=False, is_usual=False) for fit in self._layouts(link, fresh)]
        return []

    def _layouts(self, link: Link, slots: Slots) -> list[Fit]:
        mark = self._mark()
        fits = [self._any_way(link, slots)]
        if fits[0].has_layout and not fits[0].as_rows:
            self._undo(mark)
            self._infer(link, slots, True, "column")
            with suppress(Misfit):
                fits.append(self._shape(link.groups, slots, True))
        return fits

    def _are_different(self, sizes: Sequence[Term]) -> bool:
        """Whether two sizes that do not fit are certainly meant to differ."""
        are_numbers = all(isinstance(size, Num) for size in sizes)
        free = [size == ONE or (isinstance(size, Var) and size.name not in self._usage.heads) for size in sizes]
        return bool(sizes) and (are_numbers or all(free))
