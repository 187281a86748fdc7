"""The value of a term at a point: one function for each kind of node."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import reduce
from typing import Any

from flint import arb, fmpq

from olsproof.evaluate.planning.structures import Cholesky
from olsproof.evaluate.planning.survey import has_feature, limits_of
from olsproof.evaluate.values.arithmetic import (
    MINUS,
    NIL,
    SCALARS,
    UNIT,
    Map,
    Value,
    add,
    bounded,
    is_nil,
    multiply,
    rational,
    whole,
)
from olsproof.evaluate.values.duals import derivative
from olsproof.evaluate.values.failures import Undefined, Unsupported
from olsproof.evaluate.values.functions import SCALAR_FUNCTIONS, power, repeated
from olsproof.evaluate.values.laws import Draw
from olsproof.evaluate.values.matrices import (
    LINEAR_FUNCTIONS,
    MATRIX_FUNCTIONS,
    assemble,
    cells_of,
    cholesky,
    entry,
    identity,
    matrix_power,
    size_of,
    squared_norm,
    transpose,
    unit_matrix,
)
from olsproof.evaluate.values.random_values import pointwise
from olsproof.terms import (
    FUNCTIONS,
    INFINITY,
    MINUS_ONE,
    Add,
    Apply,
    Binder,
    Call,
    Const,
    Covariance,
    Derivative,
    Entry,
    Expect,
    Identity,
    Integral,
    Limit,
    Matrix,
    Mul,
    Num,
    Pow,
    Product,
    Sum,
    Table,
    Term,
    Var,
    block_sizes,
    free_variables,
    is_scalar,
    per_node,
    product_runs,
    shape_of,
)

from .expectations import covary, draw, expect
from .recall import Method, recalled
from .scope import NOTHING, Bound, Scope, blaming

LIFTED_WORK = 2  # for a product of matrices, dual numbers or other values with parts
_CALL_WORK = dict.fromkeys(("gamma", "factorial", "digamma", "beta", "binomial", "erf"), 8)


class Evaluator(Scope):
    def value(self, term: Any, bound: Bound = NOTHING) -> Value:
        """A term that depends on no bound variable is worked out once."""
        if bound:
            if (value := bound.get(term)) is not None and not term.indices:
                return value
            if not free_variables(term).isdisjoint(bound) or (
                not self.dependence.capturable.isdisjoint(bound)
                and not self.dependence.mentioned_in(term).isdisjoint(bound)
            ):
                self.spend(1)
                return _METHODS[type(term)](self, term, bound)
        if (value := self.closed.get(term)) is None:
            self.budget.left -= 1  # there are few of these, so the check can wait
            value = self.closed[term] = _METHODS[type(term)](self, term, NOTHING)
        return value


def _number(scope: Scope, term: Num, _: Bound) -> Value:
    exact = _exact(term)
    if scope.decimals is None or not term.slack:
        return exact
    return scope.decimals.get(term, arb(exact, rational(term.slack)))


@per_node
def _exact(number: Num) -> Value:
    return rational(number.value)


def _constant(scope: Scope, term: Const, _: Bound) -> Value:
    if term == INFINITY:
        raise Unsupported("∞ is used as a number")
    return arb.pi() if term.name == "pi" else scope.sign


def _add(scope: Scope, term: Add, bound: Bound) -> Value:
    result = NIL
    for summand in term.terms:
        value = scope.value(summand, bound)
        result = value if result is NIL else add(result, value)
    return result


def _multiply(scope: Scope, term: Mul, bound: Bound) -> Value:
    """Plain scalars commute with everything, so they are multiplied first."""
    scale, others = UNIT, {}
    for factor in term.factors:
        value = scope.value(factor, bound)
        if type(value) in SCALARS:
            scale = value if scale is UNIT else scale * value
        else:
            others[factor] = value
    if not others:
        return bounded(scale)
    scope.spend(LIFTED_WORK * len(others))
    runs = [[others[factor] for factor in run if factor in others] for run in _runs(term)]
    product = reduce(multiply, [reduce(multiply, run) for run in runs if run])
    return bounded(product if scale is UNIT else multiply(product, scale))


@per_node
def _runs(term: Mul) -> Sequence[Sequence[Term]]:
    runs = product_runs(term) if has_feature(term, "matrices") else []
    return runs or [list(term.factors)]


def _power(scope: Scope, term: Pow, bound: Bound) -> Value:
    if term.exponent is MINUS_ONE:
        exponent, times = MINUS, -1
    else:
        exponent = scope.value(term.exponent, bound)
        times = int(exponent) if type(exponent) is fmpq and exponent.q == 1 else 0
    if times > 0 and times % 2 == 0 and isinstance(term.base, Call) and term.base.function == "norm":
        return repeated(squared_norm(scope.value(term.base.args[0], bound)), times // 2)  # no root, so it stays exact
    base = scope.value(term.base, bound)
    if times > 0:
        return repeated(base, times)
    if type(base) not in SCALARS:
        return blaming(term.base if times else term, pointwise, matrix_power, base, exponent)
    if times == -1 and base != 0:
        return 1 / base
    return blaming(term.base if times else term, pointwise, power, base, exponent)


def _cholesky(scope: Scope, term: Cholesky, bound: Bound) -> Value:
    return blaming(term, pointwise, cholesky, scope.value(term.base, bound))


def _call(scope: Scope, term: Call, bound: Bound) -> Value:
    if term.function not in FUNCTIONS:
        raise Unsupported(f"`{term.function}` is no built-in function")
    values = [scope.value(argument, bound) for argument in term.args]
    if term.function in LINEAR_FUNCTIONS:
        return LINEAR_FUNCTIONS[term.function](*values)
    scope.spend(_CALL_WORK.get(term.function, 1))
    return blaming(term, pointwise, SCALAR_FUNCTIONS.get(term.function) or MATRIX_FUNCTIONS[term.function], *values)


def _matrix(scope: Scope, term: Matrix, bound: Bound) -> Value:
    heights, widths = ([scope.size(size, bound) for size in sizes] for sizes in block_sizes(term))
    scope.spend(sum(heights) * sum(widths))
    cells: list[Value] = []
    for row, height in zip(term.rows, heights, strict=True):
        values = [scope.value(cell, bound) for cell in row]
        blocks = [[NIL] * (height * w) if is_nil(v) else cells_of(v) for v, w in zip(values, widths, strict=True)]
        for line in range(height):
            for block, width in zip(blocks, widths, strict=True):
                cells += block[line * width : (line + 1) * width]
    return assemble(sum(heights), sum(widths), cells)


def _table(scope: Scope, term: Table, bound: Bound) -> Value:
    rows, columns = scope.shape(term.shape, bound)
    scope.spend(rows * columns)
    places = itertools.product(range(1, rows + 1), range(1, columns + 1))
    cells = [scope.value(term.body, {**bound, term.row: fmpq(r), term.column: fmpq(c)}) for r, c in places]
    return assemble(rows, columns, cells)


def _identity(scope: Scope, term: Identity, bound: Bound) -> Value:
    return identity(scope.shape((term.size, term.size), bound)[0])


def _entry(scope: Scope, term: Entry, bound: Bound) -> Value:
    row, column = (scope.size(place, bound) - 1 for place in (term.row, term.column))
    return blaming(term, entry, scope.value(term.matrix, bound), row, column)


def _body_of(scope: Scope, term: Binder, bound: Bound) -> Map:
    """A binder's body as a function of its variable. In a set of matrices, each number names one generic member."""
    variable = term.variable
    if variable.indices or (variable.shape and (term.lower or scope.analyst.tolerance)):
        raise Unsupported("it integrates over a vector or an indexed variable")
    if not variable.shape:
        return lambda value: scope.value(term.body, {**bound, variable: value})
    rows, columns = scope.shape(variable.shape, bound)

    def at(value: Value) -> Value:
        cells = [(value + place) / (1 + place * place % 7) for place in range(rows * columns)]
        return scope.value(term.body, {**bound, variable: assemble(rows, columns, cells)})

    return at


def _fold(scope: Scope, term: Sum | Product, bound: Bound) -> Value:
    limits = limits_of(term)
    lower, upper = (scope.end(limit, bound) for limit in limits)
    body = _body_of(scope, term, bound)
    if isinstance(lower, float) or isinstance(upper, float):
        infinite = scope.analyst.series if isinstance(term, Sum) else scope.analyst.product
        return blaming(term, infinite, body, lower, upper)
    first, last = blaming(limits[0], whole, lower), blaming(limits[1], whole, upper)
    if last < first - 1:
        raise Undefined(Add(limits))
    scope.spend(last - first + 1)
    if last < first and not is_scalar(term):
        empty = scope.zeros(shape_of(term), bound)
        return empty if isinstance(term, Sum) else identity(size_of(empty)[0])
    combine, result = (add, NIL) if isinstance(term, Sum) else (multiply, UNIT)
    for index in range(first, last + 1):
        result = bounded(combine(result, body(fmpq(index))))
    return result


def _integral(scope: Scope, term: Integral, bound: Bound) -> Value:
    lower, upper = (scope.end(limit, bound) for limit in limits_of(term))
    integral = scope.analyst.integral if term.lower else scope.analyst.integral_over_set
    return blaming(term, integral, _body_of(scope, term, bound), lower, upper)


def _limit(scope: Scope, term: Limit, bound: Bound) -> Value:
    origin = term.lower and scope.end(term.lower, bound)
    return blaming(term, scope.analyst.limit, _body_of(scope, term, bound), scope.end(term.upper, bound), origin)


def _derivative(scope: Scope, term: Derivative, bound: Bound) -> Value:
    variable, member = term.variable, scope.member(term.variable, bound)

    def body(value: Value) -> Value:
        scope.spend(LIFTED_WORK)
        if variable in bound:
            return scope.value(term.body, {**bound, variable: value})
        return scope.shifted({**scope.shifts, member: value}).value(term.body, bound)

    at = scope.value(variable, bound)
    rows, columns = size_of(at)
    slopes = [derivative(body, at, unit_matrix(rows, columns, place)) for place in range(rows * columns)]
    if is_scalar(variable):
        return slopes[0]
    if is_scalar(term.body):
        return assemble(rows, columns, slopes)
    cells = [cell for slope in slopes for cell in cells_of(slope)]
    return transpose(assemble(rows, len(cells) // rows, cells))


_METHODS: dict[type, Method] = {
    Num: _number,
    Const: _constant,
    Var: Scope.variable,
    Apply: recalled(Scope.application),
    Add: _add,
    Mul: _multiply,
    Pow: _power,
    Cholesky: _cholesky,
    Call: _call,
    Matrix: _matrix,
    Identity: _identity,
    Entry: _entry,
    Draw: draw,
    Table: _table,
    Sum: recalled(_fold),
    Product: _fold,
    Integral: recalled(_integral),
    Limit: recalled(_limit),
    Derivative: recalled(_derivative),
    Expect: recalled(expect),
    Covariance: recalled(covary),
}
