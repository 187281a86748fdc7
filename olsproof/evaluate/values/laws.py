"""The named distributions: their supports, moments and densities."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

from flint import arb, fmpq, fmpz

from olsproof.terms import HALF, INFINITY, ONE, ZERO, Distributed, Term
from olsproof.terms.tree import node

from .arithmetic import MINUS, NIL, UNIT, Map, Value, add, multiply, sign_of, subtract, total, whole
from .failures import TooLarge, Undefined
from .functions import SCALAR_FUNCTIONS, exp, factorial, gamma, power, reciprocal
from .random_values import Source

MAX_TRIALS = 200


@node
class Draw(Term):
    """A variable with a named law, independent of each draw with another name or index. A normal one is standard."""

    law: str
    parameters: tuple[Term, ...]
    name: str
    indices: tuple[Term, ...]


class Law(NamedTuple):
    """Each function takes the law's parameters last."""

    support: Callable[..., tuple[Term, Term]]
    valid: Callable[..., bool]
    moment: Callable[..., Value]
    density: Callable[..., Map]
    discrete: bool = False


def _product(*factors: Value) -> Value:
    return reduce(multiply, factors) if factors else UNIT


def _rising(start: Value, count: int) -> Value:
    return _product(*(add(start, fmpq(step)) for step in range(count)))


def _positive(*values: Value) -> bool:
    return all(sign_of(value) == 1 for value in values)


def _binomial_mass(trials: Value, chance: Value, count: Value) -> Value:
    failures = power(subtract(UNIT, chance), subtract(trials, count))
    return _product(SCALAR_FUNCTIONS["binomial"](trials, count), power(chance, count), failures)


def _gamma_density(shape: Value, rate: Value) -> Map:
    scale, exponent, fall = (
        multiply(power(rate, shape), reciprocal(gamma(shape))),
        subtract(shape, UNIT),
        multiply(MINUS, rate),
    )
    return lambda x: _product(scale, power(x, exponent), exp(multiply(fall, x)))


def _beta_density(alpha: Value, beta: Value) -> Map:
    scale, left, right = reciprocal(SCALAR_FUNCTIONS["beta"](alpha, beta)), subtract(alpha, UNIT), subtract(beta, UNIT)
    return lambda x: _product(scale, power(x, left), power(subtract(UNIT, x), right))


def _normal_density() -> Map:
    scale = (2 * arb.pi()).rsqrt()
    return lambda x: multiply(scale, exp(_product(x, x, fmpq(-1, 2))))


def _poisson_mass(rate: Value) -> Map:
    scale = exp(multiply(MINUS, rate))
    return lambda count: _product(scale, power(rate, count), reciprocal(factorial(count)))


def _uniform_moment(order: int, lower: Value, upper: Value) -> Value:
    rise = subtract(power(upper, fmpq(order + 1)), power(lower, fmpq(order + 1)))
    return _product(rise, fmpq(1, order + 1), reciprocal(subtract(upper, lower)))


def _poisson_moment(order: int, rate: Value) -> Value:
    return total(multiply(fmpq(fmpz.stirling_s2(order, k)), power(rate, fmpq(k))) for k in range(order + 1))


def _binomial_moment(order: int, trials: Value, chance: Value) -> Value:
    counts = map(fmpq, range(whole(trials) + 1))
    return total(multiply(count**order, _binomial_mass(trials, chance, count)) for count in counts)


LAWS = {
    "normal": Law(
        lambda: (-INFINITY, INFINITY),
        lambda: True,
        lambda order: NIL if order % 2 else fmpq(math.prod(range(1, order, 2))),
        _normal_density,
    ),
    "binomial": Law(
        lambda trials, _: (ZERO, trials),
        lambda trials, chance: whole(trials) > 0 and _positive(chance, subtract(UNIT, chance)),
        _binomial_moment,
        lambda *parameters: partial(_binomial_mass, *parameters),
        discrete=True,
    ),
    "poisson": Law(
        lambda _: (ZERO, INFINITY),
        _positive,
        _poisson_moment,
        _poisson_mass,
        discrete=True,
    ),
    "gamma": Law(
        lambda *_: (ZERO, INFINITY),
        _positive,
        lambda order, shape, rate: multiply(_rising(shape, order), power(rate, fmpq(-order))),
        _gamma_density,
    ),
    "beta": Law(
        lambda *_: (ZERO, ONE),
        _positive,
        lambda order, alpha, beta: multiply(_rising(alpha, order), reciprocal(_rising(add(alpha, beta), order))),
        _beta_density,
    ),
    "uniform": Law(
        lambda lower, upper: (lower, upper),
        lambda lower, upper: _positive(subtract(upper, lower)),
        _uniform_moment,
        lambda lower, upper: lambda _: reciprocal(subtract(upper, lower)),
    ),
}

# The laws that are special cases of another.
_SPECIAL_CASES: dict[str, Callable[[Term], tuple[str, tuple[Term, ...]]]] = {
    "bernoulli": lambda chance: ("binomial", (ONE, chance)),
    "exponential": lambda rate: ("gamma", (ONE, rate)),
    "chi-squared": lambda freedom: ("gamma", (freedom * HALF, HALF)),
}


def general_form(fact: Distributed) -> tuple[str, tuple[Term, ...]]:
    """The entry of `LAWS` that covers a fact, and its parameters."""
    return _SPECIAL_CASES[fact.law](*fact.parameters) if fact.law in _SPECIAL_CASES else (fact.law, fact.parameters)


def source_of(name: str, parameters: list[Value]) -> Source:
    """A binomial's source lists its outcomes, so that any function of it is exact; the others give their moments."""
    law = LAWS[name]
    if not law.valid(*parameters):
        raise Undefined
    if name != "binomial":
        return Source(moment=lambda order: law.moment(order, *parameters))
    if parameters[0] > MAX_TRIALS:
        raise TooLarge
    return Source(list(map(law.density(*parameters), map(fmpq, range(whole(parameters[0]) + 1)))))
