"""Test edited forms of one failing step: quickly on one sample, and then in full."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from olsproof.checking import Outcome, check_claim, prove_claim
from olsproof.evaluate import Probe, probe
from olsproof.interpret import Reading, Unreadable
from olsproof.read.tokens import Tokens, spell
from olsproof.repair.layout import Splice
from olsproof.repair.records import Failure
from olsproof.terms import (
    MINUS_ONE,
    Add,
    Apply,
    Expect,
    Fact,
    Matrix,
    Mul,
    Num,
    Operator,
    Pow,
    Relation,
    ShapeError,
    Symbol,
    Term,
    Var,
    common_shape,
    subterms,
    symbol_of,
    symbols_in,
)

MAX_SAMPLES = 5

# What other work is worth in the same units.
PER_READING, PER_SAMPLE, PER_CHECK = 10, 250, 500
_FLIPPED: dict[Operator, Operator] = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}
_DENIED: dict[Operator, Operator] = {"=": "≠", "<": "≥", ">": "≤", "≤": ">", "≥": "<"}

Sides = tuple[Tokens, Tokens]


class Bench:
    """`work` is what is left to spend, counted in tokens read and terms evaluated.

    `blind_checks` is how many edits may go to the kernel though no sample could tell anything about them.
    """

    def __init__(self, failure: Failure, work: int, blind_checks: int) -> None:
        self.failure, self.work, self._blind_checks = failure, work, blind_checks
        self.sides: Sides = failure.left, failure.right
        reading = next(failure.context.readings(self.sides))
        self.claim, self.given = failure.setting.claim(reading), tuple(failure.setting.support(reading))
        self.is_equation = self.claim.operator not in _FLIPPED
        parts = subterms(self.claim)
        self.has_matrices = any(isinstance(part, Matrix) or (isinstance(part, Var) and part.shape) for part in parts)
        self._per_sketch = PER_READING + len(parts) + sum(len(subterms(fact)) for fact in self.given) // 2
        self._sketcher = failure.context.sketcher(self.sides)
        self._sampled = symbols_in(self.claim).union(*map(symbols_in, self.given))
        self._samples: dict[frozenset[Symbol], Probe | None] = {}  # by the symbols that the first sample lacks
        self._probes: dict[frozenset[Fact], Probe] = {}

    @property
    def can_test(self) -> bool:
        return self.work > 0 and (self._blind_checks > 0 or not self._is_blind)

    def allow(self, work: int) -> None:
        self.work = max(self.work, 0) + work

    def test(self, sides: Sides) -> Outcome | None:
        """The outcome of a full check, if the edited step passes the quick test and then holds."""
        sketch = self._sketched(sides)
        if sketch is None:
            return None
        claim = self.failure.setting.claim(sketch)
        sample = self._sample_for(claim, sides)
        held = sample.holds(claim) if sample else False
        if held is None and self._blind_checks and (self._is_blind or sample is not self._sample):
            self._blind_checks -= 1
        elif not held:
            return None
        # Terms may cancel on the way, but no chain ends in `a - a`.
        if not self.failure.following and _cancellations(claim) > _cancellations(self.claim):
            return None
        self.work -= PER_CHECK
        posed = self._posed(sides)
        if posed is None or (not self.is_equation and probe(*posed) is False):  # one sample says little of a bound
            return None
        outcome = (check_claim if held else prove_claim)(*posed)
        return outcome if outcome.holds else None

    def check_flipped(self) -> Outcome | None:
        """The same for an inequality that is turned round."""
        if self.is_equation:
            return None
        flipped = replace(self.claim, operator=_FLIPPED[self.claim.operator])
        outcome = check_claim(flipped, self.given) if self._sample and self._sample.holds(flipped) else None
        return outcome if outcome and outcome.holds else None

    def keeps_following(self, right: Tokens, splices: Sequence[Splice]) -> bool:
        """Whether the next link is no worse off. If it copies the slip, it will be mended in the same way."""
        following = self.failure.following
        if not following or all(f" {spell(splice.old.tokens)} " in f" {spell(following)} " for splice in splices):
            return True
        return not self._equal((self.failure.right, following)) or self._equal((right, following))

    def residual(self, sides: Sides) -> list[Fraction] | None:
        """Left minus right, entry by entry."""
        sketch = self._sketched(sides)
        claim = sketch and self.failure.setting.claim(sketch)
        return self.entries(claim.left - claim.right) if claim else None

    def entries(self, term: Term) -> list[Fraction] | None:
        value = self._sample and self._sample.value(term)
        cells = [cell for row in value.rows for cell in row] if isinstance(value, Matrix) else [value]
        numbers = [cell.value for cell in cells if isinstance(cell, Num)]
        return numbers if len(numbers) == len(cells) else None

    def _sketched(self, sides: Sides) -> Reading | None:
        self.work -= self._per_sketch + len(sides[1] if sides[0] is self.failure.left else sides[0])
        return self._sketcher.reading(sides)

    def _posed(self, sides: Sides) -> tuple[Relation, tuple[Fact, ...]] | None:
        """The claim that two sides make when they are read in full, and its facts."""
        try:
            reading = next(self.failure.context.readings(sides))
        except Unreadable:
            return None
        return self.failure.setting.claim(reading), tuple(self.failure.setting.support(reading))

    def _equal(self, sides: Sides) -> bool:
        posed = self._posed(sides)
        return posed is not None and probe(replace(posed[0], operator="="), posed[1]) is True

    def _sample_for(self, claim: Relation, sides: Sides) -> Probe | None:
        """A new symbol can mend a step only through facts of its own, and then it needs a sample of its own."""
        new = symbols_in(claim) - self._sampled
        if self._sample and not new:
            return self._sample
        if new not in self._samples:
            heads = [part for part in subterms(claim) if isinstance(part, Var | Apply) and symbol_of(part) in new]
            is_related = not self._sample or any(
                self._sketcher.defines(head) or self.failure.setting.relates(head) for head in heads
            )
            posed = self._posed(sides) if is_related else None
            self._samples[new] = self._sample_with(*posed) if posed else self._sample
        return self._samples[new]

    def _sample_with(self, claim: Relation, given: tuple[Fact, ...]) -> Probe | None:
        facts = frozenset(given)
        if self._sample and facts.issubset(self.given):
            return self._sample
        wider = next((sample for others, sample in self._probes.items() if facts <= others), None)
        if wider is None and len(self._probes) < MAX_SAMPLES:
            self.work -= PER_SAMPLE
            wider = self._probes[facts] = Probe(claim, given)
        return wider

    @cached_property
    def _is_blind(self) -> bool:
        return self._sample is not None and self._sample.holds(self.claim) is None

    @cached_property
    def _sample(self) -> Probe | None:
        """The sample of the failing claim. One whose shapes clash has none."""
        try:
            common_shape(self.claim.left, (self.claim.left, self.claim.right))
        except ShapeError:
            return None
        sample = Probe(self.claim, self.given)
        if self.claim.each or self.claim.operator not in _DENIED or not sample.holds(self.claim):
            return sample
        # Where the false claim happens to hold, so would most edits.
        denial = replace(self.claim, operator=_DENIED[self.claim.operator])
        failing = Probe(self.claim, (*self.given, denial))
        return failing if failing.holds(self.claim) is False else sample


def _cancellations(claim: Relation) -> int:
    """How often `a - a`, `a / a` or `E[a | a]` is written. An edit that makes one only strikes out the slip."""
    count = 0
    for part in subterms(claim):
        if isinstance(part, Add) and len(part.terms) == 2:
            count += part.terms[1] == -part.terms[0] and not isinstance(part.terms[0], Num)
        elif isinstance(part, Mul) and len(part.factors) == 2:
            count += part.factors[1] == Pow(part.factors[0], MINUS_ONE) and not isinstance(part.factors[0], Num)
        elif isinstance(part, Expect):
            count += part.body in part.given
    return count
