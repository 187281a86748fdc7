"""Building matrices, and the built-in functions of matrices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from flint import acb_mat, arb, arb_mat, fmpq, fmpq_mat

from .arithmetic import (
    MATRICES,
    MINUS,
    NIL,
    SCALARS,
    UNIT,
    Lifted,
    Value,
    add,
    dimensions,
    entries,
    finite,
    linear,
    multiply,
    plain_parts,
    sign_of,
    subtract,
    total,
)
from .duals import Dual
from .failures import Undefined, Unsupported
from .functions import power, reciprocal, repeated, sqrt


def assemble(rows: int, columns: int, cells: Sequence[Value]) -> Value:
    """The matrix with these scalars, row by row."""
    if rows == columns == 1:
        return cells[0]
    if (kinds := set(map(type, cells))) <= SCALARS:
        return (arb_mat if arb in kinds else fmpq_mat)(rows, columns, list(cells))
    if any(isinstance(cell, MATRICES) for cell in cells):
        raise Unsupported("the shapes do not fit")
    matrix = assemble(rows, columns, [NIL if isinstance(cell, Lifted) else cell for cell in cells])
    for place, cell in enumerate(cells):
        if isinstance(cell, Lifted):
            matrix = add(matrix, multiply(cell, unit_matrix(rows, columns, place)))
    return matrix


def unit_matrix(rows: int, columns: int, place: int) -> Value:
    return assemble(rows, columns, [UNIT if other == place else NIL for other in range(rows * columns)])


def identity(size: int) -> Value:
    return assemble(size, size, [NIL if place % (size + 1) else UNIT for place in range(size * size)])


def size_of(value: Value) -> tuple[int, int]:
    """The rows and columns of any value."""
    return max(map(dimensions, plain_parts(value)), default=(1, 1)) if isinstance(value, Lifted) else dimensions(value)


def entry(matrix: Value, row: int, column: int) -> Value:
    """Counted from 0."""

    def pick(plain: Value) -> Value:
        rows, columns = dimensions(plain)
        if not (0 <= row < rows and 0 <= column < columns):
            raise Undefined
        return plain[row, column] if isinstance(plain, MATRICES) else plain

    return linear(pick, matrix)


def cells_of(matrix: Value) -> list[Value]:
    """The scalars of any value, row by row."""
    if not isinstance(matrix, Lifted):
        return entries(matrix)
    rows, columns = size_of(matrix)
    return [entry(matrix, row, column) for row in range(rows) for column in range(columns)]


def transpose(matrix: Value) -> Value:
    return linear(lambda plain: plain.transpose() if isinstance(plain, MATRICES) else plain, matrix)


def trace(matrix: Value) -> Value:
    return linear(lambda plain: total(entries(plain)[:: dimensions(plain)[1] + 1]), matrix)


def diagonal(column: Value) -> Value:
    cells = cells_of(column)
    size = len(cells)
    return assemble(size, size, [NIL if place % (size + 1) else cells[place // size] for place in range(size * size)])


def hadamard(first: Value, second: Value) -> Value:
    return assemble(*size_of(first), list(map(multiply, cells_of(first), cells_of(second))))


def _square(matrix: Value) -> Value:
    """A function's definition may be applied to an argument of another shape than it was written for."""
    if matrix.nrows() != matrix.ncols():
        raise Unsupported("the shapes do not fit")
    return matrix


def inverse(matrix: Value) -> Value:
    if isinstance(matrix, Dual):
        inverted = inverse(matrix.value)
        return Dual(matrix.rank, inverted, reduce(multiply, (MINUS, inverted, matrix.slope, inverted)))
    if not isinstance(matrix, MATRICES):
        return reciprocal(matrix)
    try:
        return _square(matrix).inv()
    except ZeroDivisionError:
        raise Undefined from None


def determinant(matrix: Value) -> Value:
    if isinstance(matrix, Dual):
        value = determinant(matrix.value)
        return Dual(matrix.rank, value, multiply(value, trace(multiply(inverse(matrix.value), matrix.slope))))
    if isinstance(matrix, Lifted) and size_of(matrix) != (1, 1):
        raise Unsupported("it takes the limit of a determinant")
    return finite(_square(matrix).det()) if isinstance(matrix, MATRICES) else matrix


def norm(matrix: Value) -> Value:
    return sqrt(squared_norm(matrix))


def squared_norm(matrix: Value) -> Value:
    return trace(multiply(transpose(matrix), matrix))


def cholesky(matrix: Value) -> Value:
    """The lower triangular L with L Lᵀ = matrix, whose upper triangle is not read."""
    size, cells = size_of(matrix)[0], cells_of(matrix)
    lower = [NIL] * (size * size)
    for row in range(size):
        for column in range(row + 1):
            known = total(multiply(lower[row * size + k], lower[column * size + k]) for k in range(column))
            rest = subtract(cells[row * size + column], known)
            pivot = lower[column * size + column]
            lower[row * size + column] = sqrt(rest) if row == column else multiply(rest, reciprocal(pivot))
    return assemble(size, size, lower)


def is_definite(matrix: Value, strictly: bool) -> bool:
    """Whether a symmetric matrix is certainly positive (semi)definite: its eigenvalues' polynomial alternates."""
    if isinstance(matrix, Lifted):
        raise Unsupported("a random matrix is said to be definite")
    coefficients = (-_square(matrix)).charpoly().coeffs() if isinstance(matrix, MATRICES) else [matrix]
    signs = [sign_of(getattr(coefficient, "real", coefficient)) for coefficient in coefficients]
    return all(sign == 1 or (sign == 0 and not strictly) for sign in signs)


def _symmetric_power(matrix: Value, exponent: Value) -> Value:
    """The positive definite root, or other real power, of a positive definite matrix."""
    if isinstance(matrix, Lifted) or isinstance(exponent, Lifted):
        raise Unsupported("it differentiates a root of a matrix")
    scalars = entries(_square(matrix))[:: matrix.nrows() + 1]
    if matrix == diagonal(assemble(len(scalars), 1, scalars)):
        return diagonal(assemble(len(scalars), 1, [power(scalar, exponent) for scalar in scalars]))
    if any(gap != 0 for gap in entries(matrix - matrix.transpose())):
        raise Unsupported("it takes a root of a matrix that is not known to be symmetric")
    try:
        eigenvalues, left, right = acb_mat(arb_mat(matrix)).eig(left=True, right=True)
    except ValueError:
        raise Undefined from None
    powers = [power(eigenvalue.real, exponent) for eigenvalue in eigenvalues]
    return (right * acb_mat(diagonal(assemble(len(powers), 1, powers))) * left).real


def matrix_power(base: Value, exponent: Value) -> Value:
    """A power of a scalar or of a square matrix."""
    size = size_of(base)[0]
    if size == 1:
        return power(base, exponent)
    if type(exponent) is not fmpq or exponent.q != 1:
        return _symmetric_power(base, exponent)
    times = int(exponent)
    return repeated(base if times > 0 else inverse(base), abs(times)) if times else identity(size)


# The first table's functions are multilinear, so they apply to random matrices as they are.
LINEAR_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "transpose": transpose,
    "trace": trace,
    "diag": diagonal,
    "hadamard": hadamard,
}
MATRIX_FUNCTIONS: dict[str, Callable[..., Value]] = {"det": determinant, "norm": norm}
