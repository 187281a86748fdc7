"""The points at which the edited forms of a failing claim are tried."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from olsproof.evaluate import Probe
from olsproof.terms import Fact, Matrix, Num, Operator, Relation, Term

MAX_WIDER = 5

_DENIED: dict[Operator, Operator] = {"=": "≠", "<": "≥", ">": "≤", "≤": ">", "≥": "<"}


class Samples:
    """Each is drawn when it is first needed."""

    def __init__(self, claim: Relation, given: Sequence[Fact], has_clash: bool) -> None:
        self._claim, self._given, self._has_clash = claim, given, has_clash
        self._wider: dict[frozenset[Fact], Probe] = {}

    @cached_property
    def first(self) -> Probe | None:
        """The sample of the failing claim. One whose shapes clash has none."""
        claim = self._claim
        sample = None if self._has_clash else Probe(claim, self._given)
        if sample is None or claim.each or claim.operator not in _DENIED or not sample.holds(claim):
            return sample
        # Where the false claim happens to hold, so would most edits.
        failing = Probe(claim, (*self._given, replace(claim, operator=_DENIED[claim.operator])))
        return failing if failing.holds(claim) is False else sample

    @cached_property
    def are_blind(self) -> bool:
        """Whether no point tells anything of the claim."""
        return self.first is not None and self.first.holds(self._claim) is None

    def meeting(self, facts: Sequence[Fact]) -> Probe | None:
        """One that has been drawn and meets these facts."""
        if self.first and set(facts).issubset(self._given):
            return self.first
        return next((sample for met, sample in self._wider.items() if met.issuperset(facts)), None)

    @property
    def are_used_up(self) -> bool:
        return len(self._wider) == MAX_WIDER

    def draw(self, claim: Relation, facts: Sequence[Fact]) -> Probe:
        sample = self._wider[frozenset(facts)] = Probe(claim, facts)
        return sample

    def entries(self, term: Term) -> list[Fraction] | None:
        """The value of a term at the first sample, row by row."""
        value = self.first and self.first.value(term)
        cells = [cell for row in value.rows for cell in row] if isinstance(value, Matrix) else [value]
        numbers = [cell.value for cell in cells if isinstance(cell, Num)]
        return numbers if len(numbers) == len(cells) else None
