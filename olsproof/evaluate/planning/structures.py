"""Matrices that are symmetric, definite, orthogonal or idempotent by construction, and otherwise generic."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Literal

from olsproof.terms import (
    HALF,
    MINUS_ONE,
    ONE,
    Call,
    Entry,
    Fact,
    Identity,
    Mul,
    Num,
    Pow,
    Property,
    Relation,
    Table,
    Term,
    Var,
    call,
    is_scalar,
    per_node,
)

from .hidden import COLUMN, ROW, hidden

Structure = Literal["symmetric", "positive definite", "positive semidefinite", "columns", "rows", "idempotent"]


class Cholesky(Pow):
    """The triangular root of a definite matrix, built with the exponent ½."""


@per_node
def structure_in(fact: Fact) -> tuple[Var, Structure] | None:
    """The matrix and the structure that a fact states. `columns` and `rows` are orthonormal ones."""
    if isinstance(fact, Property) and isinstance(fact.subject, Var) and fact.subject.shape:
        if fact.name == "positive definite" or fact.name == "positive semidefinite":
            return fact.subject, fact.name
    elif isinstance(fact, Relation) and fact.operator == "=":
        return _equation_structure(fact.left, fact.right) or _equation_structure(fact.right, fact.left)
    return None


def _equation_structure(left: Term, right: Term) -> tuple[Var, Structure] | None:
    match left, right:
        case Call("transpose", (Var(shape=(_, _)) as matrix,)), other if other == matrix:
            return matrix, "symmetric"
        case Call("transpose", (Var(shape=(_, _)) as matrix,)), other if other == Pow(matrix, MINUS_ONE):
            return matrix, "columns"
        case Mul((Call("transpose", (other,)), Var(shape=(_, _)) as matrix)), Identity() if other == matrix:
            return matrix, "columns"
        case Mul((Var(shape=(_, _)) as matrix, Call("transpose", (other,)))), Identity() if other == matrix:
            return matrix, "rows"
        case Pow(other, Num(2)), Var(shape=(_, _)) as matrix if other == matrix:
            return matrix, "idempotent"
        case Mul(factors), Var(shape=(_, _)) as matrix if factors == (matrix, matrix):
            return matrix, "idempotent"
    return None


@lru_cache(maxsize=256)
def construction(matrix: Var, *wanted: Structure) -> Term:
    """A formula in hidden free matrices. It aims at every wanted structure, but its caller still checks each."""
    assert matrix.shape
    rows, columns = matrix.shape
    structures = set(wanted)
    free = hidden(matrix, "free")
    thin = replace(free, shape=(rows, hidden(Var(matrix.name, sort="size"), "rank of")))
    if "idempotent" in structures:
        other = hidden(thin, "other") if structures == {"idempotent"} else thin
        return thin * (_transposed(other) * thin) ** -1 * _transposed(other)
    if "columns" in structures:
        return _orthonormal_columns(replace(free, shape=(rows, rows)), rows, columns)
    if "rows" in structures:
        return _transposed(_orthonormal_columns(replace(free, shape=(columns, columns)), columns, rows))
    if "positive definite" in structures:
        return free * _transposed(free)
    if "positive semidefinite" in structures:
        return thin * _transposed(thin)
    return Table(ROW, COLUMN, matrix.shape, Entry(free, call("min", ROW, COLUMN), call("max", ROW, COLUMN)))


@per_node
def gram_root(fact: Relation) -> tuple[Var, Term, Term] | None:
    """From XᵀX = M or X Xᵀ = M: the matrix X, a generic solution for it, and M."""
    for side, gram in ((fact.left, fact.right), (fact.right, fact.left)):
        match side:
            case Mul((Call("transpose", (other,)), Var(shape=(_, _)) as matrix)) if other == matrix:
                if not is_scalar(gram):
                    return matrix, construction(matrix, "columns") * _transposed(Cholesky(gram, HALF)), gram
            case Mul((Var(shape=(_, _)) as matrix, Call("transpose", (other,)))) if other == matrix:
                if matrix.shape and matrix.shape[1] != ONE:
                    return matrix, Cholesky(gram, HALF) * construction(matrix, "rows"), gram
    return None


def _transposed(matrix: Term) -> Term:
    return call("transpose", matrix)


def _orthonormal_columns(square: Var, rows: Term, columns: Term) -> Term:
    """Cayley's rational rotation, with a sign on each column so that reflections occur too."""
    skew = square - _transposed(square)
    sign = call("sign", Entry(square, COLUMN, COLUMN) + ONE / 1000)
    selection = Table(ROW, COLUMN, (rows, columns), call("delta", ROW, COLUMN) * sign)
    return (Identity(rows) - skew) * (Identity(rows) + skew) ** -1 * selection
