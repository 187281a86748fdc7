"""Sums, products and signs of values.

A plain value is a rational, a ball that contains the true value, or a matrix of either; a 1 × 1 matrix is always
held as a scalar. Derivatives, random variables and behaviour at infinity are `Lifted` values built from plain ones.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat

from .failures import Undefined, Unsupported

Value: TypeAlias = Any  # fmpq, arb, fmpq_mat, arb_mat or Lifted
Map = Callable[[Value], Value]
Spend = Callable[[int], None]  # charges work to a budget

PRECISION = 192  # bits in a ball's midpoint
MAX_BITS = 40_000  # a longer rational becomes a ball
NIL, UNIT, MINUS = fmpq(0), fmpq(1), fmpq(-1)
SCALARS = frozenset((fmpq, arb))
MATRICES = (fmpq_mat, arb_mat)

next_rank = itertools.count(1).__next__


class Function:
    """A function of one scalar: its value at a plain scalar, and its derivative at any value."""

    __slots__ = ("exponent", "name", "plain", "slope")

    def __init__(self, name: str, plain: Map, slope: Map, exponent: Value = None) -> None:
        self.name, self.plain, self.slope = name, plain, slope
        self.exponent = exponent  # of a power

    def __call__(self, value: Value) -> Value:
        if isinstance(value, Lifted):
            return value.through(self)
        if isinstance(value, MATRICES):
            raise Unsupported(f"{self.name} is applied to a matrix")
        return finite(self.plain(value))


class Lifted:
    """A value with parts. Its parts, and the other operand of its methods, never have a higher rank.

    It is no `ABC`, which would double the cost of the commonest test in the evaluator.
    """

    __slots__ = ()
    rank: float
    counts = False  # as an exponent of a negative number, it takes whole values only

    def plus(self, other: Value) -> Value:
        raise NotImplementedError

    def times(self, other: Value) -> Value:
        """self × other."""
        raise NotImplementedError

    def linear(self, change: Map) -> Value:
        """The image under a linear map."""
        raise NotImplementedError

    def through(self, function: Function) -> Value:
        raise NotImplementedError

    def sign(self) -> int | None:
        raise NotImplementedError


def are_scalars(values: Iterable[Value]) -> bool:
    return SCALARS.issuperset(map(type, values))


def rank_of(value: Value) -> float:
    return value.rank if isinstance(value, Lifted) else 0


def add(first: Value, second: Value) -> Value:
    if type(first) in SCALARS and type(second) in SCALARS:
        return first + second
    if isinstance(second, Lifted) and rank_of(first) < second.rank:
        return second.plus(first)
    if isinstance(first, Lifted):
        return first.plus(second)
    if type(first) not in SCALARS and type(second) not in SCALARS:
        try:
            return first + second
        except ValueError:
            raise Unsupported("the shapes do not fit") from None
    if is_nil(first) or is_nil(second):  # zero stands for a matrix of any shape
        return second if is_nil(first) else first
    raise Unsupported("the shapes do not fit")


def multiply(first: Value, second: Value) -> Value:
    if type(first) in SCALARS and type(second) in SCALARS:
        return first * second
    if isinstance(second, Lifted) and rank_of(first) < second.rank:
        return second.linear(partial(multiply, first))
    if isinstance(first, Lifted):
        return first.times(second)
    if isinstance(first, MATRICES) and isinstance(second, MATRICES):
        if first.ncols() != second.nrows():
            raise Unsupported("the shapes do not fit")
        product: Value = first * second
        return product[0, 0] if product.nrows() == 1 == product.ncols() else product
    if type(first) is arb and type(second) is fmpq_mat:
        return first * arb_mat(second)
    if type(second) is arb and type(first) is fmpq_mat:
        return arb_mat(first) * second
    return first * second


def subtract(first: Value, second: Value) -> Value:
    if type(first) in SCALARS and type(second) in SCALARS:
        return first - second
    return add(first, multiply(MINUS, second))


def total(values: Iterable[Value]) -> Value:
    return reduce(add, values, NIL)


def linear(change: Map, value: Value) -> Value:
    """Apply a linear map of plain values to any value."""
    return value.linear(lambda part: linear(change, part)) if isinstance(value, Lifted) else change(value)


def dimensions(value: Value) -> tuple[int, int]:
    return (value.nrows(), value.ncols()) if isinstance(value, MATRICES) else (1, 1)


def entries(value: Value) -> list[Value]:
    """The scalars of a plain value, row by row."""
    return list(value.entries()) if isinstance(value, MATRICES) else [value]


def is_nil(value: Value) -> bool:
    return type(value) is fmpq and not value


def finite(value: Value) -> Value:
    if type(value) is arb and not value.is_finite():
        raise Undefined
    return value


def bounded(value: Value) -> Value:
    """The same value, as a ball if its digits have grown past the limit."""
    if type(value) is fmpq and value.height_bits() > MAX_BITS:
        return arb(value)
    if type(value) is fmpq_mat and max(map(fmpq.height_bits, value.entries())) > MAX_BITS:
        return arb_mat(value)
    return value


def sign_of(value: Value) -> int | None:
    """-1, 0 or 1 if the sign of a scalar is certain."""
    if isinstance(value, Lifted):
        return value.sign()
    if isinstance(value, MATRICES):
        raise Unsupported("a matrix has no sign")
    return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None


def whole(value: Value) -> int:
    """A scalar that must be a whole number, such as a size or the limit of a sum."""
    if isinstance(value, Lifted):
        raise Unsupported("a size or a limit of a sum is random or varies continuously")
    if type(value) is not fmpq or value.q != 1:
        raise Undefined
    return int(value)


def rational(number: Fraction) -> Value:
    return fmpq(number.numerator, number.denominator)


def plain_parts(value: Value) -> list[Value]:
    """The plain values that make up any value."""
    found = []

    def note(part: Value) -> Value:
        found.append(part)
        return part

    linear(note, value)
    return found


def magnitude(value: Value) -> float:
    """Roughly the largest scalar in a value."""
    if type(value) in SCALARS:
        return abs(float(value if type(value) is arb else arb(value)))
    return max((abs(float(arb(scalar))) for part in plain_parts(value) for scalar in entries(part)), default=0.0)


def middle(value: Value) -> Value:
    """A rational at the centre of a plain scalar."""
    if type(value) is fmpq:
        return value
    if not 2.0**-1000 < abs(float(value)) < 2.0**1000:
        if abs(value) < 1:
            return NIL
        raise Undefined
    return value.mid().fmpq()
