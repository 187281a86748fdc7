"""Collects a document's formulas and declarations. What its symbols mean is worked out once all are in."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from olsproof.read.tokens import Token, Tokens

from .context import Context
from .meanings import Declaration, Meanings, Observation, Role

Convention = Literal[
    "bar is not a mean", "log base 2", "log base 10", "upper indices", "primes transpose", "column gradients"
]


class Scope:
    """First tell it the whole document, in order, keeping a `Context` for each place. Then read through those.

    No method raises for a formula that cannot be read: it is left out.
    """

    def __init__(self) -> None:
        self._events: list[Observation | Declaration] = []
        self._sections: list[int] = []
        self._conventions: set[str] = set()
        self._meanings: Meanings | None = None

    def here(self) -> Context:
        return Context(self.meanings, len(self._events))

    def meanings(self) -> Meanings:
        if self._meanings is None:
            self._meanings = Meanings(self._events, self._sections, self._conventions)
        return self._meanings

    def _add(self, event: Observation | Declaration) -> None:
        self._events.append(event)
        self._meanings = None

    def begin_section(self) -> None:
        self._sections.append(len(self._events) + 1)

    def observe(self, sides: Sequence[Sequence[Token]], signs: Sequence[str] = ()) -> None:
        """A statement or a lone formula. `signs` are the operators between its sides, as `Sign.operator` has them."""
        self._add(Observation(tuple([tuple(side) for side in sides]), tuple(signs)))

    def declare(self, symbols: Tokens, role: Role) -> None:
        self._add(Declaration(tuple(symbols), role))

    def declare_shape(self, symbols: Tokens, rows: Tokens, columns: Tokens | None = None) -> None:
        r"""`rows` may be all of `n \times p` or of `\mathbb{R}^{n \times p}`. One size alone is a vector's."""
        self._add(Declaration(tuple(symbols), "shape", (tuple(rows), tuple(columns or ()))))

    def declare_rows(self, matrix: Tokens, row: Tokens) -> None:
        """`row` is the matrix's row in terms of its index, transposed or not."""
        self._add(Declaration(tuple(matrix), "rows", (tuple(row),)))

    def declare_range(self, index: Tokens, lower: Tokens, upper: Tokens) -> None:
        self._add(Declaration(tuple(index), "range", (tuple(lower), tuple(upper))))

    def declare_convention(self, convention: Convention) -> None:
        self._conventions.add(convention)
        self._meanings = None
