"""A draft is a term whose symbols have no shapes yet. These are the marks that stand for what shapes will decide."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from olsproof.terms import (
    ONE,
    Add,
    Call,
    Definition,
    Derivative,
    Identity,
    Matrix,
    Mul,
    Table,
    Term,
    Var,
    free_variables,
    subterms,
)

from .records import Occurrence

OVER = "over"  # one over a scalar, unlike the power -1, which may be a matrix inverse
BARS = "bars"  # an absolute value, a length or a determinant
BY_TRANSPOSE = "by transpose"  # around a derivative by a transposed vector
NORMAL = "normal"  # the density at a scalar or a vector, given the mean and the variance
TUPLE = "tuple"  # around a row that was written with commas, and may mean a column
EQUALS = "equals"  # among the conditions of an expectation: a variable, and the value that it is given
DOT = Call("dot", ())  # a factor: an inner product between two vectors, and otherwise nothing
CROSS = Call("cross", ())  # after DOT: the sign was ×, which between two vectors is no inner product

WHOLE_DOMAIN = r"\mathcal{D}_"  # starts the name of the set of all values of a variable
COPY = r"^{\sim "  # in a name: the same variable under another law

ROW, COLUMN = Var("ι", sort="integer"), Var("ϰ", sort="integer")  # no document's symbol is named so


class Choice(NamedTuple):
    """A departure from the usual reading of an ambiguous notation."""

    note: str
    supported: bool = False
    is_local: bool = False  # whether one side of a step may take it and the other not


class Draft(NamedTuple):
    term: Term
    definitions: tuple[Definition, ...]  # those that the notation implies
    arguments: tuple[tuple[Term, Term], ...]  # the parameters of the functions that it applies, and their values
    choices: tuple[Choice, ...]  # those that would change it
    refutable: bool
    opaque: frozenset[Hashable]  # what it has that means more than its term says
    occurrences: tuple[Occurrence, ...]


def is_unknown_size(size: Term) -> bool:
    return isinstance(size, Var) and size.name.startswith("?")


def over(divisor: Term) -> Term:
    return Call(OVER, (divisor,))


def quotient(dividend: Term, divisor: Term) -> Term:
    return Mul((dividend, over(divisor)))


def product(factors: Sequence[Term]) -> Term:
    kept = [factor for place, factor in enumerate(factors) if factor is not DOT or 0 < place < len(factors) - 1]
    return kept[0] if len(kept) == 1 else Mul(tuple(kept)) if kept else ONE


def total(terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else Add(tuple(terms))


def ones(size: Term) -> Term:
    return Table(ROW, COLUMN, (size, ONE), ONE)


def mentions(term: Term, index: Var) -> bool:
    return index in free_variables(term)


def has_layout(term: Term) -> bool:
    """Whether a draft has a derivative or a tuple, which may be a row or a column."""
    return any(isinstance(part, Derivative) or getattr(part, "function", "") == TUPLE for part in subterms(term))


def has_array_form(term: Term) -> bool:
    """Whether a draft is more than a scalar even if all its symbols are scalars."""
    return any(isinstance(part, Identity | Matrix | Table) for part in subterms(term))
