"""A function that the text never defines, as a combination of fixed smooth shapes with free coefficients.

The shapes are never negative, so positive coefficients give a positive function; and a premise about the function's
values or slopes is linear in the coefficients.
"""

import itertools
import operator
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple

from flint import fmpq

from olsproof.evaluate.values.arithmetic import Value, add, are_scalars, bounded, finite, multiply, total
from olsproof.evaluate.values.functions import power
from olsproof.evaluate.values.random_values import Random, pointwise
from olsproof.terms import Apply, Term, Var, as_term, call, family, is_scalar, per_node, shape_of

from .hidden import hidden


class _Algebra(NamedTuple):
    number: Callable[[int], Any]
    plus: Callable[[Any, Any], Any]
    times: Callable[[Any, Any], Any]
    power: Callable[[Any, int], Any]


def _scalar_power(base: Value, exponent: int) -> Value:
    """Arb's own power is not finite on a ball around zero."""
    return base * base if exponent == 2 else 1 / base if exponent == -1 else _scalar_power(base * base, exponent // 2)


_TERMS = _Algebra(as_term, operator.add, operator.mul, operator.pow)
_SCALARS = _Algebra(fmpq, operator.add, operator.mul, _scalar_power)
_VALUES = _Algebra(fmpq, add, multiply, lambda base, exponent: power(base, fmpq(exponent)))


class Arbitrary:
    """The form of one function. `scalars` and `envelope` are terms in its `parameters`."""

    def __init__(self, head: Apply, parameters: tuple[Var, ...]) -> None:
        self.head, self.parameters = head, parameters
        self.family = family(self._coefficient(0))
        self.weights = {self._weight(place) for place, one in enumerate(parameters) if one.shape}
        self.symbols = {self.family, *self.weights}  # all that is drawn for it

    def _weight(self, place: int) -> Var:
        return Var(f"W_{{{place + 1}}}", shape=self.parameters[place].shape)

    def _coefficient(self, place: int) -> Var:
        name = f"{self.head.name}/{len(self.parameters)}"
        return hidden(Var(name, (as_term(place),), self.head.shape, random=self.head.random), "coefficient")

    @cached_property
    def coefficients(self) -> list[Var]:
        return list(map(self._coefficient, range(len(_shapes([fmpq(0)] * len(self.scalars), _SCALARS)))))

    @cached_property
    def cells(self) -> tuple[tuple[Var, tuple[int], tuple[()]], ...]:
        """Those of scalar coefficients."""
        return tuple((self.family, (place,), ()) for place in range(len(self.coefficients)))

    @cached_property
    def scalars(self) -> list[Term]:
        """The scalar arguments, and two scalars that depend on every entry of each matrix argument."""
        found: list[Term] = []
        for place, one in enumerate(self.parameters):
            others = (one, self._weight(place)) if one.shape else ()
            found += [call("trace", call("transpose", other) * one) for other in others] or [one]
        return found

    @cached_property
    def envelope(self) -> list[Term]:
        """The factors that make the function's integrals and series converge."""
        return [call("exp", -(one**2) / 2) for one in self.parameters if not one.shape]

    def shapes(self) -> list[Term]:
        return _shapes(self.scalars, _TERMS)


@per_node
def form_of(use: Apply) -> Arbitrary:
    """The same for all uses of a function with arguments of the same shapes."""
    names = "uvw" if len(use.args) <= 3 else [f"u_{{{place + 1}}}" for place in range(len(use.args))]
    pairs = zip(names, use.args, strict=False)
    parameters = tuple(Var(name, shape=None if is_scalar(argument) else shape_of(argument)) for name, argument in pairs)
    head = Apply(use.name, parameters, use.shape, use.random)
    return Arbitrary(head, parameters) if head is use else form_of(head)


def combination(scalars: Sequence[Value], coefficients: Sequence[Value]) -> Value:
    if are_scalars(scalars):
        shapes = _shapes(scalars, _SCALARS)
        if are_scalars(coefficients):
            return bounded(finite(reduce(operator.add, map(operator.mul, shapes, coefficients))))
        return total(map(multiply, coefficients, map(finite, shapes)))
    if Random in map(type, scalars) and Random not in map(type, coefficients):
        return pointwise(lambda *outcome: combination(outcome, coefficients), *scalars)
    return total(map(multiply, _shapes(scalars, _VALUES), coefficients))


def _shapes(scalars: Sequence[Any], algebra: _Algebra) -> list[Any]:
    number, plus, times, raised = algebra
    blend = one = number(1)
    if not scalars:
        return [one]
    for place, scalar in enumerate(scalars):
        blend = plus(blend, times(scalar, number(place + 1)) if place else scalar)
    shifted = [plus(scalar, one) for scalar in scalars]
    bases = [*scalars, *shifted, *itertools.starmap(plus, itertools.pairwise(scalars))]
    return [one, *[raised(base, 2) for base in bases], raised(blend, 4), raised(plus(one, raised(blend, 2)), -1)]
