"""Whether a claim holds at one point that meets the premises."""

import contextlib
from typing import NamedTuple

from olsproof.terms import PLUS_MINUS, Relation, subterms, symbol_of

from .points.evaluator import Evaluator
from .points.instances import claim_instances
from .points.point import Point
from .points.scope import NOTHING, Bound
from .rounding import holds_when_rounded
from .solving.settling import settle
from .values.arithmetic import Value, add, multiply
from .values.comparison import LOOSE, TIGHT, all_of, compare, is_zero
from .values.failures import Undefined, Unsupported
from .values.matrices import transpose

CONFIRMING_FACTOR = 3  # a bound may take this many times the work of an estimate
ROUGH, FINE = 0.1, 0.002  # relative widths of enclosures


class Verdict(NamedTuple):
    """`holds` is False only if it certainly fails, as far as the evaluator that decided is rigorous."""

    holds: bool | None
    scope: Evaluator
    bound: Bound = NOTHING  # the instance at which it fails
    other: Point | None = None  # for ∝ and ≐, the point at which the constant differs


def confirmed(point: Point, claim: Relation, tolerances: tuple[float, ...] = (ROUGH, FINE)) -> Verdict | None:
    """The failure by rigorous bounds of a claim that fails by estimates. Rough bounds are cheap and often do."""
    point.budget.renew(CONFIRMING_FACTOR * point.budget.piece)
    for tolerance in tolerances:
        with contextlib.suppress(Undefined):
            if (verdict := judge(point, claim, Evaluator(point, tolerance=tolerance))).holds is False:
                return verdict
    return None


def judge(point: Point, claim: Relation, scope: Evaluator | None = None) -> Verdict:
    scope = scope or Evaluator(point)
    if claim.operator in ("∝", "≐"):
        return _up_to_constant(scope, claim)
    if not claim.each:
        return _judge_instance(scope, claim, NOTHING)
    verdicts = []
    for bound in claim_instances(scope, claim):
        verdicts.append(_judge_instance(scope, claim, bound))
        if verdicts[-1].holds is False:
            return verdicts[-1]
    if not verdicts:
        raise Undefined(claim)
    return Verdict(all_of(verdict.holds for verdict in verdicts), scope)


def _judge_instance(scope: Evaluator, claim: Relation, bound: Bound) -> Verdict:
    holds = _holds(scope, claim, bound)
    if not holds and "plus-minus" in scope.problem.survey.features and _offers_both_signs(claim):
        flipped = Evaluator(scope.point, tolerance=scope.analyst.tolerance)
        left = flipped.value(claim.left, bound)
        flipped.sign, flipped.closed = -scope.sign, {}
        other = _holds(flipped, claim, bound, left)
        holds = other or (holds if other is False else None)
    return Verdict(holds, scope, bound)


def _offers_both_signs(claim: Relation) -> bool:
    return PLUS_MINUS in subterms(claim.right) and PLUS_MINUS not in subterms(claim.left)


def _holds(scope: Evaluator, claim: Relation, bound: Bound, left: Value = None) -> bool | None:
    left = scope.value(claim.left, bound) if left is None else left
    right = scope.value(claim.right, bound)
    operator = "=" if claim.operator == "≈" else claim.operator
    holds = compare(operator, left, right, LOOSE if scope.analyst.used else TIGHT)
    if holds or (claim.operator != "≈" and "rounding" not in scope.problem.survey.features):
        return holds
    return holds_when_rounded(scope, claim, bound, (left, right))


def _up_to_constant(scope: Evaluator, claim: Relation) -> Verdict:
    """Compare with a second point that differs in the varying symbols alone."""
    point = scope.point
    left, right = scope.value(claim.left), scope.value(claim.right)
    varying = {symbol_of(variable) for variable in claim.varying}
    kept = {cell: value for cell, value in point.cells.items() if cell[0] not in varying}
    if len(kept) == len(point.cells):
        raise Unsupported("it is not clear what varies")
    other = point.variant(dict(kept), point.budget)
    other.seed += 2
    settle(other, claim, frozenset(kept))
    point.unmet |= other.unmet
    point.unconfirmed |= other.unconfirmed
    there = Evaluator(other, tolerance=scope.analyst.tolerance)
    there.analyst = scope.analyst
    other_left, other_right = there.value(claim.left), there.value(claim.right)
    if claim.operator == "≐":
        first, second = add(left, other_right), add(other_left, right)
    elif all(is_zero(value) is False for value in (left, right)):
        first, second = multiply(left, transpose(other_right)), multiply(right, transpose(other_left))
    else:
        raise Undefined(claim)
    holds = compare("=", first, second, LOOSE if scope.analyst.used else TIGHT)
    if (holds and other.cells == point.cells) or (not holds and "rounding" in scope.problem.survey.features):
        holds = None
    return Verdict(holds, scope, NOTHING, other)
