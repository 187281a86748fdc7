"""Values as terms, for a reader."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction

from flint import arb, fmpq

from olsproof.evaluate.planning.survey import limits_of
from olsproof.evaluate.points.scope import Bound, Scope
from olsproof.evaluate.values.arithmetic import MATRICES, Value, dimensions, entries, whole
from olsproof.evaluate.values.failures import Unsupported
from olsproof.evaluate.values.random_values import Random, joint_outcomes
from olsproof.terms import (
    ZERO,
    Add,
    Call,
    Const,
    Matrix,
    Mul,
    Num,
    Pow,
    Product,
    Sum,
    Term,
    map_children,
)

DIGITS = 4
MAX_UNROLLED = 4
MAX_DECIMAL_EXPONENT = 300


def term_for(value: Value, digits: int = DIGITS) -> Term:
    """A random value is listed by outcome, side by side. An irrational one is rounded, and has a slack."""
    if isinstance(value, Random):
        return row_of([outcome for (outcome,) in joint_outcomes([value])[1]], digits)
    if isinstance(value, MATRICES):
        columns, cells = dimensions(value)[1], [term_for(cell, digits) for cell in entries(value)]
        return Matrix(tuple(tuple(cells[start : start + columns]) for start in range(0, len(cells), columns)))
    if type(value) is fmpq:
        return Num(Fraction(int(value.p), int(value.q)))
    if not value != 0:  # noqa: SIM202 - a ball may be neither
        return ZERO
    if not abs(abs(value).log()) < MAX_DECIMAL_EXPONENT * math.log(10):
        raise Unsupported("its value is too large or too small to write out")
    trusted = max(1, min(digits, int(value.rel_accuracy_bits() * math.log10(2))))
    decimal = Decimal(arb(value.mid()).str(trusted, radius=False))
    return Num(Fraction(decimal), Fraction(10) ** (decimal.adjusted() - trusted + 1))


def row_of(values: list[Value], digits: int = DIGITS) -> Term:
    return Matrix((tuple(term_for(value, digits) for value in values),))


def with_values(scope: Scope, term: Term, bound: Bound) -> Term:
    """The term's arithmetic with numbers in place of its symbols, and short sums written out."""
    if isinstance(term, Num | Const):
        return term
    if isinstance(term, Add | Mul | Pow | Call | Matrix):
        return map_children(term, lambda part: with_values(scope, part, bound))
    if isinstance(term, Sum | Product):
        ends = [scope.end(limit, bound) for limit in limits_of(term)]
        if not any(isinstance(end, float) for end in ends) and 0 <= ends[1] - ends[0] < MAX_UNROLLED:
            indices = range(whole(ends[0]), whole(ends[1]) + 1)
            parts = tuple(with_values(scope, term.body, {**bound, term.variable: fmpq(index)}) for index in indices)
            return parts[0] if len(parts) == 1 else Add(parts) if isinstance(term, Sum) else Mul(parts)
    value = scope.value(term, bound)
    if isinstance(value, Random):
        raise Unsupported("a random value is no number")
    return term_for(value)
