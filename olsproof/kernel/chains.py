"""Entries of products of matrices of symbolic size.

A word is a product of letters, with transposes moved to the leaves. A `Chain` is one entry of a word, or its trace,
so matrices need no algebra of their own: a matrix is a polynomial in its row and column, and a product is a sum.
"""

from __future__ import annotations

from collections.abc import Hashable

from .elementary import Indicator
from .poly import NONNEGATIVE, UNKNOWN, Atom, Poly, memoised
from .signs import is_nonzero
from .transform import Symbol, Transform


class Delta(Indicator):
    """1 where a difference of indices is zero."""

    def rebuild(self, change: Transform) -> Poly:
        return delta(change(self.parts[0]))


@memoised
def delta(difference: Poly) -> Poly:
    ring = difference.ring
    if not difference or is_nonzero(difference):
        return ring.zero if difference else ring.one
    return ring.atom(Delta, difference if difference.terms[max(difference.terms)] > 0 else -difference).poly


class Letter(Symbol):
    """A matrix that is not written out. A size of None is 1, and has no index."""

    rows: Poly | None
    columns: Poly | None
    symmetric = False
    inverts: Word = ()  # the word that it is the inverse of

    def define(self, name: Hashable, rows: Poly | None, columns: Poly | None, *arguments: Poly) -> None:  # type: ignore[override]
        self.name, self.rows, self.columns, self.parts = name, rows, columns, arguments
        self.names = frozenset([name])
        self.random = getattr(name, "random", False)

    def changed(self, change: Transform) -> Letter | None:
        """This letter after a change, or None if it may be a letter no more."""
        return self.ring.atom(Letter, self.name, self.rows, self.columns, *change.arguments(self))

    def splice(self, change: Transform, around: Chain, place: int) -> Poly:
        """A chain after a change that makes this letter, at some place in it, more than a letter."""
        raise NotImplementedError


Word = tuple[tuple[Letter, bool], ...]  # each letter, and whether it is transposed


class Chain(Atom):
    """The entry of a word at a row and a column. A square word with neither is its trace."""

    word: Word
    row: Poly | None
    column: Poly | None

    def define(self, row: Poly | None, word: Word, column: Poly | None) -> None:
        self.row, self.word, self.column = row, word, column
        self.parts = (*[end for end in (row, column) if end is not None], *[letter.poly for letter, _ in word])

    @property
    def cyclic(self) -> bool:
        return self.row is None and height(self.word) is not None

    def readings(self) -> list[tuple[Poly | None, Word, Poly | None]]:
        """Each way to write this same number."""
        both = [(self.row, self.word, self.column), (self.column, transposed(self.word), self.row)]
        return [(None, turn, None) for _, word, _ in both for turn in _rotations(word)] if self.cyclic else both

    def rebuild(self, change: Transform) -> Poly:
        row, column = (None if end is None else change(end) for end in (self.row, self.column))
        word = []
        for place, (letter, flipped) in enumerate(self.word):
            changed = letter.changed(change) if letter.parts and change.touches(letter) else letter
            if changed is None:
                return letter.splice(change, self, place)
            word.append((changed, flipped))
        return chain(row, tuple(word), column)

    def level(self) -> int:
        middle = len(self.word) // 2
        square = self.row == self.column and self.word[:middle] == transposed(self.word[middle:])
        return NONNEGATIVE if square else UNKNOWN


def height(word: Word) -> Poly | None:
    letter, flipped = word[0]
    return letter.columns if flipped else letter.rows


def width(word: Word) -> Poly | None:
    letter, flipped = word[-1]
    return letter.rows if flipped else letter.columns


def _is_symmetric(letter: Letter) -> bool:
    fact = letter.ring.symmetric.get(letter.name)
    if fact is not None:
        letter.ring.consult([fact])
    return letter.symmetric or fact is not None


def transposed(word: Word) -> Word:
    return tuple([(letter, not flipped and not _is_symmetric(letter)) for letter, flipped in reversed(word)])


def _rotations(word: Word) -> list[Word]:
    return [word[start:] + word[:start] for start in range(len(word))]


def _cancelled(word: Word) -> Word:
    for place, (letter, flipped) in enumerate(word):
        if letter.inverts:
            base = transposed(letter.inverts) if flipped else letter.inverts
            after = place + 1 + len(base)
            if word[place + 1 : after] == base:
                return _cancelled(word[:place] + word[after:])
            if place >= len(base) and word[place - len(base) : place] == base:
                return _cancelled(word[: place - len(base)] + word[place + 1 :])
    return word


def chain(row: Poly | None, word: Word, column: Poly | None) -> Poly:
    ring, size = word[0][0].ring, height(word)
    ring.spend(len(word))
    if row is None and size is not None:
        for turn in _rotations(word):
            shorter = _cancelled(turn)
            if shorter != turn:
                return chain(None, shorter, None) if shorter else height(turn) or ring.one
        return ring.atom(Chain, None, min(_rotations(word) + _rotations(transposed(word))), None).poly
    word = _cancelled(word)
    if not word:
        assert row is not None and column is not None
        return delta(row - column)
    other = transposed(word)
    if other < word or (other == word and row is not None and column is not None and column.order < row.order):
        row, word, column = column, other, row
    return ring.atom(Chain, row, word, column).poly
