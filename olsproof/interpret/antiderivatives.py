"""Antiderivatives are equal up to a constant, so a step between them is read as one between their derivatives."""

from __future__ import annotations

from olsproof.terms import Add, Derivative, Integral, Mul, Term, Var, subterms

from .drafts import WHOLE_DOMAIN, mentions
from .records import Reading


def differentiated(reading: Reading) -> Reading | None:
    """None unless the sides have integrals with no limits, and the variable stands outside them too."""
    integrals = [[part for part in subterms(side) if _is_indefinite(part)] for side in reading.sides]
    variables = {integral.variable for found in integrals for integral in found if isinstance(integral, Integral)}
    if len(variables) != 1 or len(reading.sides) != 2:
        return None
    (variable,) = variables
    if variable.shape or not any(mentions(side, variable) for side in reading.sides):
        return None
    left, right = (_derivative(side, variable) for side in reading.sides)
    if (
        left is None
        or right is None
        or not all(found or mentions(side, variable) for side, found in zip(reading.sides, integrals, strict=True))
    ):
        return None
    return reading._replace(sides=(left, right), note="both sides are differentiated")


def _is_indefinite(term: Term) -> bool:
    return isinstance(term, Integral) and isinstance(term.upper, Var) and term.upper.name.startswith(WHOLE_DOMAIN)


def _has_integral(term: Term) -> bool:
    return any(map(_is_indefinite, subterms(term)))


def _derivative(term: Term, variable: Var) -> Term | None:
    if not _has_integral(term):
        return Derivative(term, variable)
    if isinstance(term, Integral):
        return None if _has_integral(term.body) else term.body
    if isinstance(term, Add):
        parts = [derived for part in term.terms if (derived := _derivative(part, variable))]
        return Add(tuple(parts)) if len(parts) == len(term.terms) else None
    if isinstance(term, Mul):
        varying = [factor for factor in term.factors if _has_integral(factor) or mentions(factor, variable)]
        if len(varying) == 1 and (derived := _derivative(varying[0], variable)):
            return Mul(tuple([derived if factor is varying[0] else factor for factor in term.factors]))
    return None
