"""Test edited forms of one failing step: quickly on one sample, and then in full."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from olsproof.checking import Outcome, check_claim, prove_claim
from olsproof.evaluate import Probe, probe
from olsproof.interpret import Reading, Unreadable
from olsproof.read.tokens import Tokens, spell
from olsproof.repair.layout import Splice
from olsproof.repair.records import Failure
from olsproof.repair.samples import Samples
from olsproof.terms import (
    MINUS_ONE,
    MIRRORED,
    Add,
    Apply,
    Expect,
    Fact,
    Matrix,
    Mul,
    Num,
    Pow,
    Relation,
    Symbol,
    Var,
    subterms,
    symbol_of,
    symbols_in,
)

# What other work is worth in tokens read.
PER_READING, PER_SAMPLE, PER_CHECK = 10, 250, 500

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
        self.is_equation = self.claim.operator not in MIRRORED
        parts = subterms(self.claim)
        self.has_matrices = any(isinstance(part, Matrix) or (isinstance(part, Var) and part.shape) for part in parts)
        self._per_sketch = PER_READING + len(parts) + sum(len(subterms(fact)) for fact in self.given) // 2
        self._sketcher = failure.context.sketcher(self.sides)
        self.samples = Samples(self.claim, self.given, self._sketcher.has_clash)
        self._sampled = symbols_in(self.claim).union(*map(symbols_in, self.given))
        self._sample_with: dict[frozenset[Symbol], Probe | None] = {}  # by the symbols that the first sample lacks

    @property
    def can_test(self) -> bool:
        return self.work > 0 and (self._blind_checks > 0 or not self.samples.are_blind)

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
        if held is None and self._blind_checks and (self.samples.are_blind or sample is not self.samples.first):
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
        flipped = replace(self.claim, operator=MIRRORED[self.claim.operator])
        sample = self.samples.first
        outcome = check_claim(flipped, self.given) if sample and sample.holds(flipped) else None
        return outcome if outcome and outcome.holds else None

    def keeps_following(self, right: Tokens, splices: Sequence[Splice]) -> bool:
        """Whether the next link is no worse off. If it copies the slip, it will be mended in the same way."""
        following = self.failure.following
        if not following or all(_is_copied(self.failure.right, splice, following) for splice in splices):
            return True
        return not self._equal((self.failure.right, following)) or self._equal((right, following))

    def residual(self, sides: Sides) -> list[Fraction] | None:
        """Left minus right, entry by entry."""
        sketch = self._sketched(sides)
        claim = sketch and self.failure.setting.claim(sketch)
        return self.samples.entries(claim.left - claim.right) if claim else None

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
        first, new = self.samples.first, symbols_in(claim) - self._sampled
        if first and not new:
            return first
        if new not in self._sample_with:
            heads = [part for part in subterms(claim) if isinstance(part, Var | Apply) and symbol_of(part) in new]
            is_related = any(self._sketcher.defines(head) or self.failure.setting.relates(head) for head in heads)
            posed = self._posed(sides) if is_related or not first else None
            sample = self.samples.meeting(posed[1]) if posed else first
            if posed and not (sample or self.samples.are_used_up):
                self.work -= PER_SAMPLE
                sample = self.samples.draw(*posed)
            self._sample_with[new] = sample
        return self._sample_with[new]


def _is_copied(side: Tokens, splice: Splice, following: Tokens) -> bool:
    """Whether the text that would change stands in the next side, with the token before it or the one after."""
    stretches = side[max(splice.start - 1, 0) : splice.end], side[splice.start : splice.end + 1]
    widened = [tokens for tokens in stretches if len(tokens) > len(splice.old.tokens)] or [side]
    return any(f" {spell(tokens)} " in f" {spell(following)} " for tokens in widened)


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
