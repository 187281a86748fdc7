"""Reads many edited forms of a step, reusing the syntax, drafts and shapes of all that an edit leaves alone."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cached_property

from olsproof.read.tokens import Token, Tokens
from olsproof.terms import Apply, ShapeError, Term, Var, common_shape

from .drafting.drafter import Drafter
from .drafting.rows import Row
from .drafts import Draft
from .meanings import Meanings
from .parser import Cursor
from .records import Reading, Unreadable
from .shaping.shaper import Misfit, Shaped
from .syntax import Syntax

Items = dict[Token, tuple[Tokens, Syntax]]  # by its first token: an item, after its tokens and one on each side
Factors = dict[Hashable, tuple[tuple[Syntax, ...], int, Term]]  # the items looked at, how many are taken, their term
Usual = Callable[[Sequence[Tokens], Sequence[Draft]], list[Reading]]


class Sketcher:
    """A sketch has the terms of the usual reading, and may lack its facts. It serves to pick the edits worth reading.

    `usual` shapes drafts in full, and is called only where that could differ from the plain way.
    """

    def __init__(
        self, meanings: Meanings, moment: int, sides: Sequence[Tokens], reading: Reading, usual: Usual
    ) -> None:
        self._meanings, self._moment, self._sides, self._usual = meanings, moment, sides, usual
        self._written, self.has_clash = reading.sides, not _fit(reading.sides)
        self._drafts = [meanings.draft(side, moment) for side in sides]
        self._recalled: dict[int, tuple[Items, Factors]] = {}  # for each side that has been edited
        self._edits = 0
        self._shaped: dict[Term, Shaped] = {}
        self._implied = {name for name, _ in meanings.conventions.ties}

    def reading(self, edited: Sequence[Tokens]) -> Reading | None:
        """None if the sides cannot be read, or their shapes clash."""
        with suppress(Unreadable):
            drafts = [self._draft(place, side) for place, side in enumerate(edited)]
            try:
                if self._is_plain and (terms := self._plainly(drafts)):
                    return Reading(terms)
            except Misfit:
                if self._is_rigid:
                    return None
            reading = self._usual(edited, drafts)[0]
            return reading if _fit(reading.sides) else None
        return None

    def defines(self, symbol: Var | Apply) -> bool:
        """Whether notation alone gives a meaning to a symbol of some sketch, as a bar does."""
        return symbol.name in self._implied

    def _plainly(self, drafts: Sequence[Draft]) -> tuple[Term, ...] | None:
        return self._meanings.shapes.plainly([draft.term for draft in drafts], self._moment, self._shaped)

    @cached_property
    def _is_plain(self) -> bool:
        """Whether the written sides need no more than their symbols' shapes, or else are read as a clash."""
        try:
            return self._plainly(self._drafts) == self._written
        except Misfit:
            return self.has_clash

    @cached_property
    def _is_rigid(self) -> bool:
        return self._meanings.shapes.is_rigid([draft.term for draft in self._drafts], self._moment)

    def _draft(self, place: int, tokens: Tokens) -> Draft:
        if tokens is self._sides[place]:
            return self._drafts[place]
        self._edits += 1
        if self._edits == 1:  # the first edit is often the right one, and will then be needed in full
            draft = self._meanings.draft(tokens, self._moment)
        else:
            if place not in self._recalled:
                self._recalled[place] = {}, {}
                self._recalling(self._sides[place], self._recalled[place], self._recalled[place])
            draft = self._recalling(tokens, self._recalled[place], ({}, {}))
        self._implied.update([made.head.name for made in draft.definitions])
        return draft

    def _recalling(self, tokens: Tokens, known: tuple[Items, Factors], found: tuple[Items, Factors]) -> Draft:
        node = _RecallingCursor(self._meanings.parser.prepare(tokens), known[0], found[0]).whole()
        return _RecallingDrafter(self._meanings, self._moment, known[1], found[1]).draft(node)


def _fit(sides: Sequence[Term]) -> bool:
    try:
        common_shape(sides[0], sides)
    except ShapeError:
        return False
    return True


class _RecallingCursor(Cursor):
    def __init__(self, tokens: Tokens, known: Items, found: Items) -> None:
        super().__init__(tokens)
        self._known, self._found = known, found

    def item(self) -> Syntax:
        start, tokens = self.place, self.tokens
        if self.font or start == len(tokens):
            return super().item()
        before = start and start - 1
        if known := self._known.get(tokens[start]):
            end = start + len(known[1].tokens)
            if tokens[before : end + 1] == known[0]:
                self.place = end
                return known[1]
        node = super().item()
        if len(node.tokens) == self.place - start:  # a node leaves out the braces round it
            self._found[tokens[start]] = tokens[before : self.place + 1], node
        return node


class _RecallingDrafter(Drafter):
    def __init__(self, meanings: Meanings, moment: int, known: Factors, found: Factors) -> None:
        super().__init__(meanings.usage, meanings.parser, moment, frozenset(), meanings.serial)
        self._known, self._found = known, found

    def factor(self, row: Row) -> Term:
        start, item, tail = row.place, row.next, len(row.tail)
        if item is None or (tail and self.is_operator(item)):  # an operator may reach into the terms after its row
            return super().factor(row)
        key = item, *self.bound.values()
        if (known := self._known.get(key)) and tuple(row.items[start : start + known[1] + 1]) == known[0]:
            row.place += known[1]
            return known[2]
        term = super().factor(row)
        if len(row.tail) == tail:
            self._found[key] = tuple(row.items[start : row.place + 1]), row.place - start, term
        return term
