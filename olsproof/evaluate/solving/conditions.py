"""Checking the premises that are no equations: inequalities and properties."""

from __future__ import annotations

from flint import fmpq

from olsproof.evaluate.planning.survey import is_counted
from olsproof.evaluate.points.evaluator import Evaluator
from olsproof.evaluate.points.instances import instances, is_open
from olsproof.evaluate.points.point import Point
from olsproof.evaluate.points.scope import Bound
from olsproof.evaluate.values.arithmetic import sign_of
from olsproof.evaluate.values.comparison import all_of, compare, scalars
from olsproof.evaluate.values.failures import Undefined
from olsproof.evaluate.values.matrices import determinant, is_definite
from olsproof.evaluate.values.random_values import pointwise
from olsproof.terms import Integral, Property, Relation, Sum, call, is_scalar


def check_conditions(point: Point, window: range) -> None:
    """Raises `Undefined` unless each certainly holds."""
    scope = Evaluator(point)
    for condition in point.problem.premises.conditions:
        holds: bool | None
        scope.analyst.guessed = False
        if isinstance(condition, Property):
            holds = _has_property(scope, condition)
        else:
            holds = all_of(_holds_at(scope, condition, bound) for bound in instances(scope, condition.each, window))
            point.unmet |= not all(map(is_counted, condition.each))
        if not holds:
            raise Undefined(condition)
        if scope.analyst.guessed:
            point.unconfirmed[condition] = None


def _holds_at(scope: Evaluator, condition: Relation, bound: Bound) -> bool | None:
    try:
        sides = scope.value(condition.left, bound), scope.value(condition.right, bound)
    except Undefined:
        if is_open(condition):
            return True  # "for all" means wherever it is defined
        raise
    return compare(condition.operator, *sides, None)


def _has_property(scope: Evaluator, fact: Property) -> bool:
    subject = fact.subject
    if fact.name == "converges" and isinstance(subject, Sum | Integral):
        if subject.lower is None:
            return True  # over a set that is small enough
        size = call("abs" if is_scalar(subject) else "norm", subject.body)
        subject = type(subject)(subject.variable, subject.lower, subject.upper, size)
    value = scope.value(subject)
    if fact.name == "invertible":
        return all(sign_of(scalar) for scalar in scalars(pointwise(determinant, value)))
    if fact.name.startswith("positive"):
        return all(scalars(pointwise(lambda one: fmpq(is_definite(one, fact.name == "positive definite")), value)))
    return True
