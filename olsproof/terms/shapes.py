"""The shape of a term. Sizes are compared as sums, so `p + q` equals `q + p`."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from .memo import per_node
from .tree import (
    ONE,
    ZERO,
    Add,
    Apply,
    Binder,
    Call,
    Covariance,
    Derivative,
    Entry,
    Expect,
    Identity,
    Matrix,
    Mul,
    Num,
    Pow,
    Shape,
    Table,
    Term,
    Var,
)

SCALAR: Shape = (ONE, ONE)


class ShapeError(ValueError):
    """Two shapes that must fit do not."""

    def __init__(self, term: Term, first: Shape, second: Shape) -> None:
        super().__init__("the shapes do not fit")
        self.term, self.first, self.second = term, first, second


@per_node
def shape_of(term: Term) -> Shape:
    """The rows and columns of a term; `SCALAR` for a scalar. Raises `ShapeError` for a term that has no shape."""
    shape = _shape(term)
    return SCALAR if shape == SCALAR else (total_size(shape[:1]), total_size(shape[1:]))


@per_node
def is_scalar(term: Term) -> bool:
    return shape_of(term) == SCALAR


def total_size(sizes: Sequence[Term]) -> Term:
    """The sum of some sizes, in one canonical form."""
    if len(sizes) == 1 and not isinstance(sizes[0], Add):
        return sizes[0]
    constant, counts, pending = Fraction(0), Counter[Term](), list(sizes)
    while pending:
        match pending.pop():
            case Add(terms):
                pending += terms
            case Num(value):
                constant += value
            case other:
                counts[other] += 1
    parts = sorted(counts.elements(), key=repr) + ([Num(constant)] if constant else [])
    return parts[0] if len(parts) == 1 else Add(tuple(parts))


@per_node
def product_runs(product: Mul) -> Sequence[Sequence[Term]]:
    """The factors in runs that multiply as matrices. Each run but at most one is a scalar."""
    scalars: list[list[Term]] = []
    run: list[Term] = []
    for factor in product.factors:
        if is_scalar(factor):
            scalars.append([factor])
            continue
        run.append(factor)
        if shape_of(factor)[1] == ONE:
            starts = [place for place, earlier in enumerate(run) if shape_of(earlier)[0] == ONE]
            if starts:
                scalars.append(run[starts[-1] :])
                del run[starts[-1] :]
    for chain in (*scalars, run):
        for left, right in itertools.pairwise(chain):
            if shape_of(left)[1] != shape_of(right)[0]:
                raise ShapeError(product, shape_of(left), shape_of(right))
    return [*scalars, run] if run else scalars


def block_sizes(matrix: Matrix) -> tuple[list[Term], list[Term]]:
    """The height of each row of cells and the width of each column. A zero cell takes any shape."""

    def common(cells: Sequence[Term], axis: int) -> Term:
        shapes = [shape_of(cell) for cell in cells if cell != ZERO] or [SCALAR]
        for other in shapes:
            if other[axis] != shapes[0][axis]:
                raise ShapeError(matrix, shapes[0], other)
        return shapes[0][axis]

    for row in matrix.rows:
        if len(row) != len(matrix.rows[0]):
            raise ShapeError(matrix, (ONE, Num(Fraction(len(matrix.rows[0])))), (ONE, Num(Fraction(len(row)))))
    return [common(row, 0) for row in matrix.rows], [common(column, 1) for column in zip(*matrix.rows, strict=True)]


def common_shape(whole: Term, parts: Sequence[Term]) -> Shape:
    """The one shape of some terms that are added or compared."""
    shapes = [shape_of(part) for part in parts if part != ZERO] or [SCALAR]
    for other in shapes:
        if other != shapes[0]:
            raise ShapeError(whole, shapes[0], other)
    return shapes[0]


def _require(whole: Term, part: Term, wanted: Shape) -> Shape:
    if shape_of(part) != wanted:
        raise ShapeError(whole, shape_of(part), wanted)
    return wanted


def _square(whole: Term, part: Term) -> Shape:
    return _require(whole, part, (shape_of(part)[0],) * 2)


def _shape(term: Term) -> Shape:
    match term:
        case Var() | Apply():
            return term.shape or SCALAR
        case Add(terms):
            return common_shape(term, terms)
        case Mul():
            run = product_runs(term)[-1]
            return shape_of(run[0])[0], shape_of(run[-1])[1]
        case Pow(base, exponent):
            _require(term, exponent, SCALAR)
            return _square(term, base)
        case Call():
            return _call_shape(term)
        case Binder() | Expect():
            return shape_of(term.body)
        case Derivative(body, variable):
            if is_scalar(body) or is_scalar(variable):
                return shape_of(variable if is_scalar(body) else body)
            return _column_height(term, body), _column_height(term, variable)
        case Covariance(left, right):
            return _column_height(term, left), _column_height(term, right)
        case Matrix():
            heights, widths = block_sizes(term)
            return total_size(heights), total_size(widths)
        case Table():
            _require(term, term.body, SCALAR)
            return term.shape
        case Identity(size):
            return size, size
        case Entry(matrix):
            shape_of(matrix)
    return SCALAR


def _column_height(whole: Term, part: Term) -> Term:
    return _require(whole, part, (shape_of(part)[0], ONE))[0]


def _call_shape(term: Call) -> Shape:
    argument = term.args[0]
    match term.function:
        case "transpose":
            rows, columns = shape_of(argument)
            return columns, rows
        case "diag":
            return (_column_height(term, argument),) * 2
        case "hadamard":
            return common_shape(term, term.args)
        case "trace" | "det":
            _square(term, argument)
        case "norm":
            shape_of(argument)
        case _:
            for argument in term.args:
                _require(term, argument, SCALAR)
    return SCALAR
