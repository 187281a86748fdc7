"""The values of integrals, series, limits and expectations, remembered from one claim to the next.

The links of a chain, their other readings and the premises made of them repeat these terms, and a symbol is drawn
alike for all of them. A value is filed under all that it depends on, and its work is charged each time.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from olsproof.evaluate.planning.arbitrary import Arbitrary
from olsproof.evaluate.planning.dependence import Inputs
from olsproof.evaluate.planning.noise import spelling
from olsproof.evaluate.values.arithmetic import Value
from olsproof.evaluate.values.budget import Budget
from olsproof.evaluate.values.failures import Undefined, Unsupported, afresh
from olsproof.terms import Covariance, Expect, Term, Var

from .scope import NOTHING, Bound, Scope

Method = Callable[[Scope, Any, Bound], Value]


class _Result(NamedTuple):
    value: Value
    failure: Undefined | Unsupported | None
    work: int
    used: bool
    guessed: bool


@lru_cache(maxsize=2048)
def _filed(_: Hashable) -> list[_Result]:
    return []


def recalled(method: Method) -> Method:
    def recalling(scope: Scope, term: Term, bound: Bound) -> Value:
        key = None if bound else _key(scope, term)
        if key is None:
            return method(scope, term, bound)
        if not (filed := _filed(key)):
            filed.append(_worked_out(method, scope, term))
        result = filed[0]
        scope.analyst.used |= result.used
        scope.analyst.guessed |= result.guessed
        scope.spend(result.work)
        if result.failure:
            raise afresh(result.failure)
        return result.value

    return recalling


def _worked_out(method: Method, scope: Scope, term: Term) -> _Result:
    budget = Budget(scope.budget.piece)
    apart = type(scope)(scope.point, tolerance=scope.analyst.tolerance, budget=budget)
    apart.sign = scope.sign
    value = failure = None
    try:
        value = method(apart, term, NOTHING)
    except (Undefined, Unsupported) as raised:
        failure = afresh(raised)
    return _Result(value, failure, budget.piece - budget.left, apart.analyst.used, apart.analyst.guessed)


def _key(scope: Scope, term: Term) -> Hashable | None:
    """None if the term is quick to work out, or depends on more than a few exact values."""
    inputs = scope.dependence.reach(term)
    if "analysis" not in inputs or scope.shifts or scope.realised or scope.decimals is not None:
        return None
    functions = [one for one in inputs if isinstance(one, Arbitrary) and not scope.dependence.is_defined(one)]
    variables = _sure_variables(scope, term, inputs - {function.family for function in functions})
    if variables is None or any(function.head.random for function in functions):
        return None
    values = [scope.value(variable) for variable in sorted(variables, key=spelling)]
    for function in sorted(functions, key=lambda function: spelling(function.head)):
        values += scope.coefficients(function)
    if not {*map(type, values)} <= {fmpq, fmpq_mat}:
        return None
    setting = scope.analyst.tolerance, scope.budget.piece, scope.sign == 1, scope.problem.decaying
    return term, scope.dependence.meaning(inputs), setting, *map(str, values)


def _sure_variables(scope: Scope, term: Term, inputs: Inputs) -> list[Var] | None:
    """Those that are drawn or solved for. None if they cannot be listed, or if the term's value may be random."""
    premises, found = scope.premises, []
    for one in inputs:
        if isinstance(one, Var):
            definitions = premises.definitions.get(one, ())
            if one.indices or (one in scope.problem.survey.bound and one in scope.dependence.capturable):
                return None  # the second may never be free, and then must not be drawn
            if one.random and premises.moments:
                if not definitions or not isinstance(term, Expect | Covariance) or term.given:
                    return None
            elif not definitions or definitions[0] in premises.rules:
                found.append(one)
    return found
