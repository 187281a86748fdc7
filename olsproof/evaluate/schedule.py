"""Which kinds of point a claim is tried at, and in what order."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from olsproof.terms import INEQUALITIES, Relation, subterms

from .planning.problem import Problem
from .planning.survey import thresholds_in
from .points.point import Regime
from .values.arithmetic import rational

SPECIAL_SAMPLES, WIDE_SAMPLES = 12, 80  # for inequalities, and for limits at the end of a range
EXTREME_SCALES = [fmpq(10) ** power for power in (-6, -3, 2, 3, 6)]
KINK_ROUNDS = 8

FIRST = Regime("unit", quick=True)
USUAL = (
    Regime("signed", quick=True),
    Regime("positive"),
    Regime("unit", large=True, indices="last"),
    Regime("negative", indices="first"),
)
_SIGNED = (Regime("signed", large=True), Regime("signed"))
# Kinks, inequalities and a choice of roots can go wrong in a small part of the space only.
_THOROUGH = tuple(Regime(style) for style in ("wide", "signed", "small signed", "above one", "wide", "small", "whole"))


def further_regimes(claim: Relation, problem: Problem, costly: bool, enough: bool, branched: bool) -> Iterator[Regime]:
    """Those after the usual ones, which may have been slow, have held often enough, or have had a choice of roots."""
    survey, equations = problem.survey, problem.premises.equations
    has_kinks = "kinks" in survey.features
    if not (costly and enough):
        yield from _SIGNED
    if thresholds := thresholds_in([claim, *problem.premises.facts]):
        for scale in (3 * max(thresholds), min(thresholds) / 4):
            yield from (Regime(style, scale=rational(scale)) for style in ("positive", "negative", "signed"))
    if has_kinks or branched or not enough:
        yield from _THOROUGH[:2] if costly else _THOROUGH
    bounds = (bound for listed in problem.premises.bounds.values() for bound in listed)
    may_jump_at_bound = "infinity" in survey.features and any(bound.operator in ("≤", "≥") for bound in bounds)
    if claim.operator in ("<", ">") or (may_jump_at_bound and not costly):
        yield from [Regime("special")] * SPECIAL_SAMPLES
    if claim.operator == "=" and any(getattr(part, "function", "") in ("floor", "ceiling") for part in subterms(claim)):
        yield from [Regime("special", scale=fmpq(1, 2))] * SPECIAL_SAMPLES
    if claim.operator in INEQUALITIES and not costly:
        yield from _far_and_wide(max(thresholds, default=Fraction(2)), WIDE_SAMPLES // (1 + 4 * len(equations)))
    elif has_kinks and not costly and not equations:
        yield from _THOROUGH[:3] * KINK_ROUNDS
    # A failure here refutes nothing, so it comes after all the points that can.
    if survey.starts and problem.sizes and not equations:
        yield Regime("signed", least=True, quick=True)


def _far_and_wide(constant: Fraction, rounds: int) -> Iterator[Regime]:
    for extreme in EXTREME_SCALES:
        yield from (Regime(style, scale=extreme, huge=True, quick=True) for style in ("positive", "signed"))
    yield from [Regime("wide", quick=True), Regime("signed", scale=rational(constant / 2), quick=True)] * rounds
