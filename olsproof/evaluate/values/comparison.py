"""Whether two values stand in a relation. Each answer is True, False only if that is certain, or None."""

from __future__ import annotations

from collections.abc import Iterable

from flint import arb, fmpq

from olsproof.terms import Operator

from .arithmetic import MATRICES, Value, dimensions, entries, magnitude, plain_parts, sign_of, subtract
from .failures import Unsupported
from .random_values import Random, joint_outcomes

TIGHT = 1e-30  # a ball around zero that is this small beside the sides counts as zero
LOOSE = 2e-4  # the same, where an integral, a series or a limit is involved

_ALLOWED_SIGNS: dict[Operator, tuple[int, ...]] = {"<": (-1,), "≤": (-1, 0), ">": (1,), "≥": (0, 1)}


def scalars(value: Value) -> list[Value]:
    """Plain scalars that are all zero just if the value is."""
    if type(value) is fmpq:
        return [value]
    if isinstance(value, Random):
        tables = value.coefficients(value.axes()).values()
        return [scalar for table in tables for cell in table for scalar in scalars(cell)]
    return [scalar for part in plain_parts(value) for scalar in entries(part)]


def all_of(answers: Iterable[bool | None]) -> bool | None:
    result: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        result = result and answer
    return result


def is_zero(value: Value) -> bool | None:
    return all_of(True if scalar == 0 else False if scalar != 0 else None for scalar in scalars(value))


def is_small(gap: Value, scale: float, tolerance: float) -> bool:
    return all(arb(scalar).abs_upper() <= tolerance * scale for scalar in scalars(gap))


def compare(operator: Operator, left: Value, right: Value, tolerance: float | None) -> bool | None:
    """With no tolerance, True is certain too."""
    gap = subtract(left, right)
    if operator in ("=", "≠"):
        equal = is_zero(gap)
        if equal is None and tolerance and _is_within(gap, left, right, tolerance):
            return True if operator == "=" else None
        return equal if operator == "=" or equal is None else not equal
    gaps = [outcome for (outcome,) in joint_outcomes([gap])[1]] if isinstance(gap, Random) else [gap]
    if isinstance(gaps[0], MATRICES):
        if min(dimensions(gaps[0])) > 1:
            raise Unsupported("it orders matrices")
        gaps = [scalar for vector in gaps for scalar in entries(vector)]
    allowed = _ALLOWED_SIGNS[operator]

    def holds(one: Value) -> bool | None:
        if (sign := sign_of(one)) is not None:
            return sign in allowed
        return True if 0 in allowed and tolerance and _is_within(one, left, right, tolerance) else None

    return all_of(map(holds, gaps))


def _is_within(gap: Value, left: Value, right: Value, tolerance: float) -> bool:
    scale = max(magnitude(left), magnitude(right))
    # Sides that cancel to nothing have no scale of their own.
    cancelled = is_zero(left) is not False or is_zero(right) is not False
    if type(left) is type(right) is arb and not cancelled:  # these may lie beyond the range of a float
        return bool(abs(gap) <= tolerance * abs(left).lower())
    return scale < float("inf") and is_small(gap, max(scale, 0.1) if cancelled else scale, tolerance)
