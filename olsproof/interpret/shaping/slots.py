"""One meaning of a symbol, and the drafts whose symbols are shaped together."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from olsproof.interpret.drafts import is_unknown_size
from olsproof.interpret.names import letter_of
from olsproof.terms import ONE, SCALAR, Apply, Shape, Term, Var, subterms

from .kinds import Kind

Groups = Sequence[Sequence[Term]]  # drafts; those in one group have one shape


class Slot:
    """One meaning of a symbol. Its sizes count only where its kind has them."""

    __slots__ = ("columns", "declared_at", "is_vague", "kind", "letter", "rows", "written_at")

    def __init__(
        self, symbol: Var | Apply, kind: Kind | None, rows: Term, columns: Term, declared_at: int | None = None
    ) -> None:
        self.letter = letter_of(symbol.name)
        self.kind, self.rows, self.columns, self.declared_at = kind, rows, columns, declared_at
        self.is_vague = kind != "scalar" and is_unknown_size(rows)  # whether it came with no sizes
        self.written_at = 0  # when a written-out value gave the symbol this meaning, if one did

    @property
    def shape(self) -> Shape:
        if self.kind is None or self.kind == "scalar":
            return SCALAR
        return ONE if self.kind == "row" else self.rows, ONE if self.kind == "column" else self.columns


Slots = dict[Hashable, Slot]


class Link:
    """Drafts to be shaped together at a moment, and their symbols."""

    def __init__(
        self,
        groups: Groups,
        moment: int,
        key: Callable[[Var | Apply], Hashable],
        arguments: Sequence[tuple[Term, Term]] = (),
    ) -> None:
        self.groups, self.moment, self.arguments = groups, moment, arguments
        self.symbols: dict[Hashable, Var | Apply] = {}
        for part in [part for group in groups for term in group for part in subterms(term)]:
            if isinstance(part, Apply) or (isinstance(part, Var) and part.sort == "real"):
                self.symbols.setdefault(key(part), part)
        self.inferred_from: list[Kind | None] = []  # the kinds of its symbols when it last had nothing to add
        self.is_stuck = False  # whether what it had to add did not fit
