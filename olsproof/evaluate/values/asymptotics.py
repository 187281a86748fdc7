"""Rigorous expansions of a function of t for all t beyond a threshold: the bounds on tails, and limits.

An expansion is a short sum of terms c · Γ(t)^a · e^(bt) · t^p · (log t)^q. A ball among these numbers may stand for
a different value at each t, which is how the remainder of a truncated series is carried.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from flint import arb, fmpq

from .arithmetic import (
    MINUS,
    NIL,
    UNIT,
    Function,
    Lifted,
    Map,
    Spend,
    Value,
    add,
    finite,
    is_nil,
    multiply,
    next_rank,
    rank_of,
    sign_of,
    subtract,
    total,
)
from .duals import derivative
from .failures import Undefined
from .functions import exp, log, power, repeated

MAX_TERMS = 6
TAYLOR_ORDER = 4
TERM_WORK = 6
_SATURATING = ("tanh", "arctan", "erf")  # increasing and bounded


class Scale(NamedTuple):
    """The exponents a, b, p and q."""

    gamma: Value = NIL
    rate: Value = NIL
    power: Value = NIL
    logs: Value = NIL

    def combined(self, other: Scale, times: Value = UNIT) -> Scale:
        """self · other^times."""
        return Scale(*(mine if is_nil(its) else mine + its * times for mine, its in zip(self, other, strict=True)))

    def at(self, t: Value) -> Value:
        t = arb(t)
        return (self.gamma * t.lgamma() + self.rate * t + self.power * t.log() + self.logs * t.log().log()).exp()

    def decay(self, start: Value) -> tuple[Value, Value]:
        """Bounds b and p with (log scale)′ ≤ b + p/t, for all t from `start` on."""
        if not self.gamma <= 0:
            raise Undefined
        rate = self.rate if is_nil(self.gamma) else self.rate + self.gamma * arb(start).digamma()
        return rate, self.power if self.logs <= 0 else self.power + abs(self.logs) / arb(start).log()

    def range(self, start: Value) -> Value:
        """A ball that holds the scale from `start` on. Undefined unless it never rises there."""
        if self == CONSTANT:
            return UNIT
        rate, exponent = self.decay(start)
        if not (rate <= 0 and (exponent <= 0 or rate + exponent / start <= 0)):
            raise Undefined
        return arb(0).union(self.at(start))

    def trend(self) -> int | None:
        """Whether it tends to 0 (-1), is 1 (0) or tends to ∞ (1)."""
        return next((sign_of(exponent) for exponent in self if not is_nil(exponent)), 0)


CONSTANT, LINEAR, LOGARITHM = Scale(), Scale(power=UNIT), Scale(logs=UNIT)
Summand = tuple[Scale, Value]


class Expansion(Lifted):
    __slots__ = ("rank", "spend", "start", "terms")
    counts = True

    def __init__(self, rank: float, start: Value, terms: list[Summand], spend: Spend) -> None:
        self.rank, self.start, self.terms, self.spend = rank, start, terms, spend

    def _like(self, terms: Iterable[Summand]) -> Expansion:
        merged: list[Summand] = []
        for scale, coefficient in sorted(terms, key=lambda term: [-float(exponent) for exponent in term[0]]):
            if type(coefficient) not in (fmpq, arb):
                raise Undefined
            self.spend(TERM_WORK)
            if merged and all(mine == its for mine, its in zip(merged[-1][0], scale, strict=True)):
                coefficient += merged.pop()[1]
            if not is_nil(coefficient):
                merged.append((scale, coefficient))
        if len(merged) > MAX_TERMS:
            merged[MAX_TERMS - 1 :] = [self._folded(merged[MAX_TERMS - 1 :])]
        return Expansion(self.rank, self.start, merged, self.spend)

    def _folded(self, terms: list[Summand]) -> Summand:
        """Several terms as one, on the scale of the first."""
        scale, first = terms[0]
        return scale, first + total(c * other.combined(scale, MINUS).range(self.start) for other, c in terms[1:])

    def _terms_of(self, other: Value) -> list[Summand]:
        return list(other.terms) if rank_of(other) == self.rank else [(CONSTANT, other)]

    def plus(self, other: Value) -> Value:
        return self._like(self.terms + self._terms_of(other))

    def times(self, other: Value) -> Value:
        theirs = self._terms_of(other)
        return self._like((one.combined(two), multiply(a, b)) for one, a in self.terms for two, b in theirs)

    def linear(self, change: Map) -> Value:
        return self._like((scale, change(coefficient)) for scale, coefficient in self.terms)

    def sign(self) -> int | None:
        return sign_of(self._folded(self.terms)[1]) if self.terms else 0

    def through(self, function: Function) -> Value:
        if not self.terms:
            return function(NIL)
        special = {"exp": self._exp, "log": self._log, "power": self._power, "abs": self._absolute}.get(function.name)
        if special:
            return special(function)
        if self.terms[0][0].trend() in (-1, 0):
            return self._taylor(function)
        if function.name in ("sin", "cos"):
            return arb(0, 1)
        if function.name in _SATURATING:
            scale, coefficient = self._folded(self.terms)
            least = abs(arb(coefficient)).lower() / CONSTANT.combined(scale, MINUS).range(self.start).upper()
            top = arb.pi() / 2 if function.name == "arctan" else arb(1)
            return multiply(function(least).union(top), fmpq(_certain(sign_of(coefficient))))
        return self._gamma(function)

    def _taylor(self, function: Function) -> Value:
        """Around the constant term, with Lagrange's remainder."""
        centre = total(coefficient for scale, coefficient in self.terms if scale == CONSTANT)
        small = self._like(term for term in self.terms if term[0] != CONSTANT)
        if not small.terms:
            return function(centre)
        everywhere = centre + total(coefficient * scale.range(self.start) for scale, coefficient in small.terms)
        result, slope = function(centre), function.slope
        for order in range(1, TAYLOR_ORDER + 1):
            factor = multiply(slope(centre if order < TAYLOR_ORDER else everywhere), fmpq(1, math.factorial(order)))
            result, slope = add(result, multiply(factor, repeated(small, order))), _derived(slope)
        return result

    def _factored(self) -> tuple[Scale, Value, Expansion]:
        """The leading term's scale and coefficient, and the quotient by that term."""
        scale, coefficient = self.terms[0]
        _certain(sign_of(coefficient))
        rest = [(other.combined(scale, MINUS), c / coefficient) for other, c in self.terms[1:]]
        return scale, coefficient, self._like([(CONSTANT, UNIT), *rest])

    def _power(self, function: Function) -> Value:
        scale, coefficient, quotient = self._factored()
        leading = self._like([(CONSTANT.combined(scale, function.exponent), power(coefficient, function.exponent))])
        return multiply(leading, quotient._taylor(function))

    def _log(self, function: Function) -> Value:
        scale, coefficient, quotient = self._factored()
        if not (is_nil(scale.gamma) and is_nil(scale.logs)):
            raise Undefined
        leading = self._like([(LINEAR, scale.rate), (LOGARITHM, scale.power), (CONSTANT, log(coefficient))])
        return add(leading, quotient._taylor(function))

    def _absolute(self, _: Function) -> Value:
        scale, coefficient = self._folded(self.terms)
        sign = sign_of(coefficient)
        return multiply(fmpq(sign), self) if sign else self._like([(scale, abs(coefficient))])

    def _exp(self, function: Function) -> Value:
        growing = [term for term in self.terms if term[0].trend() not in (-1, 0)]
        steady = self._like(self.terms[len(growing) :])._taylor(function)
        if all(scale in (LINEAR, LOGARITHM) for scale, _ in growing):
            rate, exponent = (total(c for scale, c in growing if scale == one) for one in (LINEAR, LOGARITHM))
            return multiply(self._like([(Scale(rate=rate, power=exponent), UNIT)]), steady)
        scale, coefficient = self._folded(growing)
        if not coefficient < 0:
            raise Undefined
        # The exponent falls at least as fast as some multiple of t, or else of log t.
        gauge = LINEAR if scale.combined(LINEAR, MINUS).trend() in (0, 1) else LOGARITHM
        multiple = arb(coefficient).upper() / arb(gauge.combined(scale, MINUS).range(self.start)).upper()
        bound = Scale(rate=multiple) if gauge is LINEAR else Scale(power=multiple)
        return multiply(self._like([(bound, arb(0).union(1))]), steady)

    def _gamma(self, function: Function) -> Value:
        """Γ(t + c) is Γ(t) t^c, up to a factor that |ψ(t + u) − log t| ≤ 2(|u| + 1)/t bounds."""
        rest = subtract(self, self._like([(LINEAR, UNIT)]))
        if function.name != "gamma" or any(scale != CONSTANT for scale, _ in rest.terms):
            raise Undefined
        shift = total(coefficient for _, coefficient in rest.terms)
        if not 2 * abs(shift) + 2 < self.start:
            raise Undefined
        error = arb(0, arb(2 * abs(shift) * (abs(shift) + 1) / self.start).upper())
        return self._like([(Scale(gamma=UNIT, power=shift), exp(error))])

    def integral(self) -> Value:
        """From the threshold to ∞."""
        return finite(arb(total(coefficient * _tail(scale, self.start) for scale, coefficient in self.terms)))

    def series(self) -> Value:
        """The sum from the threshold on, which exceeds the integral of a falling term by at most its first value."""
        return self.integral() + total(coefficient * scale.range(self.start) for scale, coefficient in self.terms)

    def limit(self) -> Value:
        if any(scale.trend() not in (-1, 0) for scale, _ in self.terms):
            raise Undefined
        return total(coefficient for scale, coefficient in self.terms if scale == CONSTANT)


def _tail(scale: Scale, start: Value) -> Value:
    rate, exponent = scale.decay(start)
    if scale == Scale(power=scale.power) and exponent < -1:
        return scale.at(start) * start / (-1 - exponent)
    fall = rate if exponent <= 0 else rate + abs(exponent) / start
    if fall < 0:
        return arb(0).union(scale.at(start) / -fall)
    if rate <= 0 and exponent < -1:
        return arb(0).union(scale.at(start) * start / (-1 - exponent))
    raise Undefined


def _derived(function: Map) -> Map:
    return lambda x: derivative(function, x, UNIT)


def _certain(sign: int | None) -> int:
    if not sign:
        raise Undefined
    return sign


def expand(function: Map, start: int, spend: Spend) -> Expansion:
    """The expansion of a function of t. Raises `Undefined` if these scales cannot bound it from `start` on."""
    t = Expansion(next_rank(), fmpq(start), [(LINEAR, UNIT)], spend)
    value = function(t)
    if rank_of(value) > t.rank:
        raise Undefined
    return t._like(t._terms_of(value))
