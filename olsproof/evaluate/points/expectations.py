"""The values of draws from a named law, of expectations and of covariances."""

from __future__ import annotations

import contextlib

from flint import fmpq

from olsproof.evaluate.values.arithmetic import UNIT, Lifted, Value, multiply, subtract
from olsproof.evaluate.values.failures import Unsupported
from olsproof.evaluate.values.laws import LAWS, Draw, source_of
from olsproof.evaluate.values.matrices import transpose
from olsproof.evaluate.values.random_values import NeedsDensity, Random, Source, covariance, mean
from olsproof.terms import Covariance, Expect, Term, Var, call

from .chance import conditional_mean
from .scope import Bound, Scope, blaming

DENSITY_WORK = 8


def draw(scope: Scope, term: Draw, bound: Bound) -> Value:
    member = term.name, scope.keys(term.indices, bound)
    if member not in scope.draws:
        parameters = [scope.value(parameter, bound) for parameter in term.parameters]
        if any(isinstance(parameter, Lifted) for parameter in parameters):
            raise Unsupported("a named law has a random parameter")
        scope.draws[member] = blaming(term, source_of, term.law, parameters), term, parameters
    source = scope.draws[member][0]
    if source in scope.realised:
        return scope.realised[source]
    if source.weights:
        return Random({((source,), ()): [fmpq(count) for count in range(len(source.weights))]}, scope.spend)
    return Random({((), (source,)): [UNIT]}, scope.spend)


def expect(scope: Scope, term: Expect, bound: Bound) -> Value:
    scope = _for_expectation(scope)
    if term.given:
        return conditional_mean(scope.value(term.body, bound), [scope.value(one, bound) for one in term.given])
    return _mean(scope, term.body, bound)


def covary(scope: Scope, term: Covariance, bound: Bound) -> Value:
    scope = _for_expectation(scope)
    if not term.given:
        with contextlib.suppress(NeedsDensity):
            return covariance(scope.value(term.left, bound), transpose(scope.value(term.right, bound)))
    right = call("transpose", term.right)
    joint, first, second = (
        expect(scope, Expect(one, term.given), bound) for one in (term.left * right, term.left, right)
    )
    return subtract(joint, multiply(first, second))


def _for_expectation(scope: Scope) -> Scope:
    """An inner expectation averages afresh over what an outer one holds fixed."""
    if any(symbol in scope.premises.law_parameters for symbol, _ in scope.shifts):
        raise Unsupported("it differentiates an expectation by a parameter of its law")
    return scope.realising({}) if scope.realised else scope


def _mean(scope: Scope, body: Term, bound: Bound) -> Value:
    try:
        return mean(scope.value(body, bound))
    except NeedsDensity as need:
        if need.source in scope.realised:
            raise
        return blaming(Expect(body), _against_density, scope, body, bound, need.source)


def _against_density(scope: Scope, body: Term, bound: Bound, source: Source) -> Value:
    _, term, parameters = next(known for known in scope.draws.values() if known[0] is source)
    law, names = LAWS[term.law], [Var(str(place)) for place in range(len(parameters))]
    lower, upper = (scope.end(end, dict(zip(names, parameters, strict=True))) for end in law.support(*names))
    density = law.density(*parameters)

    def weighted(outcome: Value) -> Value:
        scope.spend(DENSITY_WORK)
        value = _mean(scope.realising({**scope.realised, source: outcome}), body, bound)
        return multiply(density(outcome), value)

    return (scope.analyst.series if law.discrete else scope.analyst.integral)(weighted, lower, upper)
