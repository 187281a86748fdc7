"""Integrals, series and limits.

An estimate is good enough to support "held". A counterexample needs a rigorous analyst: one with a `tolerance`, which
gives only balls that are known to hold the true value, and aims at that relative width.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator

from flint import arb, fmpq

from .arithmetic import (
    MINUS,
    NIL,
    UNIT,
    Map,
    Value,
    add,
    dimensions,
    entries,
    finite,
    linear,
    magnitude,
    multiply,
    sign_of,
    subtract,
    total,
    whole,
)
from .asymptotics import expand
from .budget import Budget
from .failures import TooLarge, Undefined, Unsupported
from .functions import exp, log, reciprocal
from .matrices import assemble
from .quadrature import enclose, estimate

SERIES_LENGTHS = (32, 128, 512)
SERIES_TOLERANCE = 1e-7
AVERAGING_ROUNDS = 8
FAR = 2**64
NODE_WORK = 4
USUAL_NODES = 50  # of an estimate
_THREE_POINTS = ((fmpq(1, 9), fmpq(27, 98)), (fmpq(1, 2), fmpq(44, 98)), (fmpq(8, 9), fmpq(27, 98)))


class Analyst:
    def __init__(self, budget: Budget, tolerance: float | None) -> None:
        self._budget, self._spend, self.tolerance = budget, budget.spend, tolerance
        self._rigorous = tolerance is not None
        self._depth = 0  # of integrals
        self.used = False  # values are accurate to a few digits only
        self.guessed = False  # some ball's radius is a guess

    def _guess(self, value: Value, error: float) -> Value:
        if self._rigorous:
            raise Unsupported("a series or a limit in it has no bound on its remainder")
        self.used = self.guessed = True
        blur = arb(0, error)
        return linear(lambda part: assemble(*dimensions(part), [scalar + blur for scalar in entries(part)]), value)

    def integral(self, function: Map, lower: Value, upper: Value) -> Value:
        if isinstance(lower, float):
            return subtract(self.integral(function, NIL, upper), self.integral(function, NIL, lower))
        half_line = isinstance(upper, float)
        width = fmpq(1 if upper > 0 else -1) if half_line else subtract(upper, lower)

        calls = itertools.count()

        def standard(x: Value) -> Value:
            before = self._budget.left
            self._spend(NODE_WORK)
            value = function(add(lower, multiply(width, x)))
            if next(calls) == 1:  # the first also paid for the constant parts
                self._budget.foresee((before - self._budget.left) * USUAL_NODES**self._depth)
            return value

        if self._rigorous and self._depth:
            raise Unsupported("a repeated integral is only estimated")
        self._depth += 1
        try:
            if self.tolerance is None:
                return multiply(width, self._guess(*estimate(standard, half_line)))
            self.used = True
            return multiply(width, finite(enclose(standard, half_line, self.tolerance, self._spend)))
        finally:
            self._depth -= 1

    def integral_over_set(self, function: Map, lower: Value, upper: Value) -> Value:
        """What holds over any set holds for any measure, so three weighted points stand in for the estimate."""
        if self._rigorous:
            return self.integral(function, lower, upper)
        self.guessed = True
        width = subtract(upper, lower)
        return total(multiply(weight * width, function(lower + place * width)) for place, weight in _THREE_POINTS)

    def series(self, function: Map, lower: Value, upper: Value) -> Value:
        if isinstance(lower, float):
            last = NIL if isinstance(upper, float) else upper
            downwards = self.series(lambda k: function(subtract(last, k)), NIL, math.inf)
            return add(downwards, self.series(function, UNIT, upper)) if isinstance(upper, float) else downwards
        first, sums = whole(lower), [NIL]
        enclosure = guess = None
        for length in SERIES_LENGTHS:
            for index in range(first + len(sums) - 1, first + length):
                sums.append(add(sums[-1], multiply(arb(1), function(fmpq(index)))))
            if (rest := self._rest(function, first + length)) is not None:
                self.used, enclosure = True, add(sums[-1], rest)
                if rest.rad() <= SERIES_TOLERANCE * magnitude(enclosure):
                    return enclosure
            elif (guess := _extrapolated(sums)) is not None and not self._rigorous:
                break
        if enclosure is not None and (self._rigorous or (guess := _extrapolated(sums)) is None):
            return enclosure
        if guess is None:
            raise Undefined
        return self._guess(*guess)

    def _rest(self, function: Map, start: int) -> Value | None:
        with _if_expandable():
            return expand(function, start, self._spend).series() if start > 2 else None
        return None

    def product(self, function: Map, lower: Value, upper: Value) -> Value:
        return exp(self.series(lambda k: log(function(k)), lower, upper))

    def limit(self, function: Map, target: Value, origin: Value | None) -> Value:
        if isinstance(target, float):
            return self._limit_at_infinity(function if target > 0 else lambda t: function(multiply(MINUS, t)))
        if origin is None:
            sides = [UNIT, MINUS]
        else:
            sides = [
                UNIT if (origin > 0 if isinstance(origin, float) else sign_of(subtract(origin, target)) == 1) else MINUS
            ]
        limits = [self._limit_from(function, target, side) for side in sides]
        if magnitude(subtract(limits[0], limits[-1])) > 1e-6 * magnitude(limits[0]) + 1e-12:
            raise Undefined
        return limits[0]

    def _limit_from(self, function: Map, target: Value, side: Value) -> Value:
        return self._limit_at_infinity(lambda t: function(add(target, multiply(side, reciprocal(t)))))

    def _limit_at_infinity(self, function: Map) -> Value:
        with _if_expandable():
            value = expand(function, FAR, self._spend).limit()
            if arb(value).rad() < 1e-12:
                self.used |= type(value) is arb
                return value
        near, far = function(fmpq(2**36 + 1)), function(fmpq(2**48))
        change = magnitude(subtract(near, far))
        if not change <= 1e-5 * max(magnitude(far), 1):
            raise Undefined
        return self._guess(far, change)


@contextlib.contextmanager
def _if_expandable() -> Iterator[None]:
    """Pass over a function that has no expansion, such as one that reads indexed data."""
    try:
        yield
    except TooLarge:
        raise
    except (Undefined, Unsupported):
        return


def _extrapolated(sums: list[Value]) -> tuple[Value, float] | None:
    """The limit of partial sums that have settled, or that alternate about it, with a guess at the error."""
    ends = len(sums) // 2, len(sums)
    earlier, later = (
        max(magnitude(subtract(*pair)) for pair in itertools.pairwise(sums[end - 4 : end])) for end in ends
    )
    if not later <= 0.8 * earlier:
        return None
    first, second = (_averaged(sums[end - AVERAGING_ROUNDS - 1 : end]) for end in ends)
    change, scale = magnitude(subtract(first, second)), max(map(magnitude, sums[::8]))
    return (second, change + 1e-12 * scale) if change <= 1e-6 * scale else None


def _averaged(sums: list[Value]) -> Value:
    weights = (fmpq(math.comb(AVERAGING_ROUNDS, place), 2**AVERAGING_ROUNDS) for place in range(len(sums)))
    return total(map(multiply, weights, sums))
