"""Habits of writing a number that make sound arithmetic look wrong."""

from __future__ import annotations

from dataclasses import replace

from olsproof.review.case import Case
from olsproof.review.engine import glance
from olsproof.review.gaps import Gap, first_gap
from olsproof.terms import Mul, Num, Term

_SCALES = (100, 1000, 10**4, 10**5, 10**6, 10**9)


def allowance(case: Case) -> Gap | None:
    if not (case.is_false and case.is_closed) or case.claim.operator not in ("=", "≈"):
        return None
    return first_gap(case, _other_scale, _number_in_brackets)


def _holds(case: Case, left: Term, right: Term) -> bool:
    main = case.trial.main
    return bool(glance(replace(main.claim, left=left, right=right), main.given))


def _other_scale(case: Case) -> Gap | None:
    left, right = case.claim.left, case.claim.right
    for scale in _SCALES if "scaled" in case.cues and isinstance(right, Num) else ():
        if _holds(case, left * scale, right) or _holds(case, left, right * scale):
            return Gap("ambiguous", f"the sides differ by a factor of {scale}, and the text speaks of a scale")
    return None


def _number_in_brackets(case: Case) -> Gap | None:
    """A result is not left as a product, so the second number of `= 4.0 (0.3)` is its standard error."""
    step, right = case.step, case.claim.right
    shape = [token.text if token.kind != "number" else "0" for token in step.right]
    if not (step.is_last and shape == ["0", "(", "0", ")"] and isinstance(right, Mul)):
        return None
    holds = _holds(case, case.claim.left, right.factors[0])
    return Gap("ambiguous", "holds if the number in brackets is no factor") if holds else None
