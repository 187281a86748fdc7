"""Powers and the built-in functions of scalars: exact where the result is rational, and balls elsewhere."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq

from .arithmetic import (
    MAX_BITS,
    MINUS,
    NIL,
    UNIT,
    Function,
    Lifted,
    Map,
    Value,
    add,
    bounded,
    is_nil,
    multiply,
    sign_of,
    subtract,
)
from .failures import TooLarge, Undefined

HALF = fmpq(1, 2)
MAX_FACTORIAL = 2000
MAX_EXPONENT_BITS = 64


def _is_whole(value: Value) -> bool:
    return type(value) is fmpq and value.q == 1


def _reciprocal(value: Value) -> Value:
    if not sign_of(value):
        raise Undefined
    return 1 / value


reciprocal: Function = Function("power", _reciprocal, lambda x: multiply(MINUS, repeated(reciprocal(x), 2)), MINUS)


def repeated(base: Value, times: int) -> Value:
    """A scalar or a square matrix to a power of at least 1."""
    if times.bit_length() > MAX_EXPONENT_BITS:
        raise TooLarge
    if type(base) is fmpq and base.height_bits() * times <= MAX_BITS:
        return base**times
    if times == 1:
        return base
    if type(base) is arb and base != 0:
        return base**times
    root = repeated(base, times // 2)
    square = bounded(multiply(root, root))
    return multiply(square, base) if times % 2 else square


def power(base: Value, exponent: Value) -> Value:
    if _is_whole(exponent):
        times = int(exponent)
        return repeated(base if times > 0 else reciprocal(base), abs(times)) if times else UNIT
    if isinstance(exponent, Lifted):
        if exponent.counts and sign_of(base) == -1:
            return multiply(arb(0, 1), power(multiply(MINUS, base), exponent))
        return exp(multiply(exponent, log(base)))

    def slope(x: Value) -> Value:
        return multiply(exponent, power(x, subtract(exponent, UNIT)))

    return Function("power", lambda x: _root_power(x, exponent), slope, exponent)(base)


def _root_power(base: Value, exponent: Value) -> Value:
    if is_nil(base) and exponent > 0:
        return NIL
    if not base > 0:
        raise Undefined
    if type(base) is fmpq and base == 1:
        return UNIT
    if type(base) is fmpq and type(exponent) is fmpq and exponent.q < 16:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return power(root, fmpq(exponent.p))
    return arb(base) ** exponent


def sqrt(value: Value) -> Value:
    return power(value, HALF)


def _analytic(name: str, ball: Map, slope: Map, rational_at: tuple[Value, Value]) -> Function:
    """A function that is rational at one rational argument only."""
    argument, result = rational_at
    return Function(name, lambda x: ball(x) if type(x) is arb else result if x == argument else ball(arb(x)), slope)


def _one_minus_square(x: Value) -> Value:
    return subtract(UNIT, repeated(x, 2))


exp: Function = _analytic("exp", arb.exp, lambda x: exp(x), (NIL, UNIT))
log: Function = _analytic("log", arb.log, reciprocal, (UNIT, NIL))
sin: Function = _analytic("sin", arb.sin, lambda x: cos(x), (NIL, NIL))
cos: Function = _analytic("cos", arb.cos, lambda x: multiply(MINUS, sin(x)), (NIL, UNIT))
tan = _analytic("tan", arb.tan, lambda x: power(cos(x), fmpq(-2)), (NIL, NIL))
sinh: Function = _analytic("sinh", arb.sinh, lambda x: cosh(x), (NIL, NIL))
cosh: Function = _analytic("cosh", arb.cosh, sinh, (NIL, UNIT))
tanh: Function = _analytic("tanh", arb.tanh, lambda x: _one_minus_square(tanh(x)), (NIL, NIL))
arcsin = _analytic("arcsin", arb.asin, lambda x: power(_one_minus_square(x), -HALF), (NIL, NIL))
arccos = _analytic("arccos", arb.acos, lambda x: multiply(MINUS, arcsin.slope(x)), (UNIT, NIL))
arctan = _analytic("arctan", arb.atan, lambda x: reciprocal(add(UNIT, repeated(x, 2))), (NIL, NIL))
erf = _analytic(
    "erf", arb.erf, lambda x: multiply(2 / arb.pi().sqrt(), exp(multiply(MINUS, repeated(x, 2)))), (NIL, NIL)
)


def _polygamma(order: int) -> Function:
    def plain(x: Value) -> Value:
        return (-1) ** (order + 1) * math.factorial(order) * arb(order + 1).zeta(x) if order else arb(x).digamma()

    return Function("digamma", plain, lambda x: _polygamma(order + 1)(x))


def _gamma(x: Value) -> Value:
    return fmpq(math.factorial(int(x) - 1)) if _is_whole(x) and 0 < x <= MAX_FACTORIAL else arb(x).gamma()


digamma = _polygamma(0)
gamma: Function = Function("gamma", _gamma, lambda x: multiply(gamma(x), digamma(x)))


def factorial(value: Value) -> Value:
    return gamma(add(value, UNIT))


def _binomial(top: Value, bottom: Value) -> Value:
    if not _is_whole(bottom):
        return multiply(factorial(top), reciprocal(multiply(factorial(bottom), factorial(subtract(top, bottom)))))
    if bottom > MAX_FACTORIAL:
        raise TooLarge
    if bottom < 0:
        return NIL
    if _is_whole(top) and 0 <= top <= MAX_BITS:
        return fmpq(math.comb(int(top), int(bottom)))
    falling = (multiply(subtract(top, fmpq(step)), fmpq(1, step + 1)) for step in range(int(bottom)))
    return reduce(lambda product, factor: bounded(multiply(product, factor)), falling, UNIT)


def _beta(first: Value, second: Value) -> Value:
    if sign_of(first) != 1 or sign_of(second) != 1:
        raise Undefined
    return multiply(multiply(gamma(first), gamma(second)), reciprocal(gamma(add(first, second))))


def _sign(value: Value) -> Value:
    sign = sign_of(value)
    if sign is None:
        raise Undefined
    return fmpq(sign)


absolute = Function("abs", abs, lambda x: reciprocal(_sign(x)))


def _floor(x: Value) -> Value:
    below = x.floor() if type(x) is fmpq else x.floor().unique_fmpz() if abs(x) < 2**MAX_EXPONENT_BITS else None
    if below is None:
        raise Undefined
    return fmpq(below)


def _slope_of_floor(x: Value) -> Value:
    return multiply(NIL, reciprocal(subtract(x, floor(x))))  # undefined at the jumps


floor: Function = Function("floor", _floor, _slope_of_floor)


def _maximum(first: Value, second: Value) -> Value:
    gap = subtract(first, second)
    sign = sign_of(gap)
    if sign is None:
        return multiply(HALF, add(add(first, second), absolute(gap)))
    return first if sign > 0 else second


def _minimum(*values: Value) -> Value:
    return multiply(MINUS, reduce(_maximum, [multiply(MINUS, value) for value in values]))


SCALAR_FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{one.name: one for one in (exp, log, sin, cos, tan, sinh, cosh, tanh, arcsin, arccos, arctan, erf)},
    **{one.name: one for one in (gamma, digamma, absolute, floor)},
    "ceiling": lambda x: multiply(MINUS, floor(multiply(MINUS, x))),
    "sign": _sign,
    "factorial": factorial,
    "binomial": _binomial,
    "beta": _beta,
    "delta": lambda first, second: NIL if _sign(subtract(first, second)) else UNIT,
    "max": lambda *values: reduce(_maximum, values),
    "min": _minimum,
}
