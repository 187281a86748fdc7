"""The immutable term tree.

Every value is real. A term is a scalar or a matrix; a column vector is an n × 1 matrix, and a 1 × 1 matrix is a
scalar. Building a term never simplifies it, so it keeps the author's divisors, logs and roots.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, ClassVar, Literal, Self, TypeVar, dataclass_transform
from weakref import ref

Sort = Literal["real", "integer", "size"]  # a size is an integer that is at least 1
Shape = tuple["Term", "Term"]

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[T]) -> type[T]:
    # The docstring spares `dataclass` from inspecting a signature to write one, which would slow every start.
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(init=False, eq=False, repr=False)(cls)
    made._defaults = tuple([getattr(cls, name) for name in made.__match_args__ if hasattr(cls, name)])
    return cls


class Node:
    """Interned, so that equal trees are one object: they are dictionary keys all over the engine."""

    __match_args__: ClassVar[tuple[str, ...]] = ()
    _defaults: ClassVar[tuple[Any, ...]] = ()  # of the last fields
    # A `WeakValueDictionary` would do, at three times the cost of what is the commonest call in the program.
    _living: ClassVar[dict[tuple[Any, ...], ref[Any]]]

    def __init_subclass__(cls) -> None:
        cls._living = {}

    def __new__(cls, *values: Any, **named: Any) -> Self:
        names, living = cls.__match_args__, cls._living
        if named:
            values += tuple([named.pop(name) if name in named else getattr(cls, name) for name in names[len(values) :]])
        elif len(values) < len(names):
            values += cls._defaults[len(values) - len(names) :]
        if named or len(values) != len(names):
            raise TypeError(f"{cls.__name__} takes {', '.join(names)}")
        known = living.get(values)
        found: Self | None = None if known is None else known()
        if found is None:
            found = object.__new__(cls)
            living[values] = ref(found, partial(living.pop, values))
            found.__dict__.update(zip(names, values, strict=False), field_values=values)
        return found

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("terms are immutable")

    def fields(self) -> tuple[Any, ...]:
        return self.__dict__["field_values"]  # type: ignore[no-any-return]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.fields()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.fields()))})"


class Term(Node):
    """A scalar or matrix expression. The operators build trees: `a - b` is `Add((a, Mul((-1, b))))`."""

    def __add__(self, other: Term | int) -> Term:
        return Add((*(self.terms if isinstance(self, Add) else (self,)), as_term(other)))

    def __radd__(self, other: int) -> Term:
        return Add((as_term(other), self))

    def __neg__(self) -> Term:
        return Num(-self.value, self.slack) if isinstance(self, Num) else Mul((MINUS_ONE, self))

    def __sub__(self, other: Term | int) -> Term:
        return self + -as_term(other)

    def __rsub__(self, other: int) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Term | int) -> Term:
        return Mul((*(self.factors if isinstance(self, Mul) else (self,)), as_term(other)))

    def __rmul__(self, other: int) -> Term:
        return Mul((as_term(other), self))

    def __truediv__(self, other: Term | int) -> Term:
        return Mul((self, Pow(as_term(other), MINUS_ONE)))

    def __rtruediv__(self, other: int) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Term | int) -> Term:
        return Pow(self, as_term(other))


@node
class Num(Term):
    """An exact rational. A decimal that may be rounded has a `slack`, which only the evaluator reads.

    Zero also stands for a zero matrix of any shape, as a side of a relation, a summand or a block.
    """

    value: Fraction
    slack: Fraction = Fraction(0)


@node
class Const(Term):
    """π, ∞ (in limits only), or the sign that `±` stands for. Euler's number is `exp(1)`."""

    name: Literal["pi", "infinity", "plus-minus"]


@node
class Var(Term):
    """A symbol, or one member of an indexed family. `name` is LaTeX, without the indices.

    Two variables are the same only if all their fields agree. A variable with no definition depends on no other.
    """

    name: str
    indices: tuple[Term, ...] = ()
    shape: Shape | None = None
    sort: Sort = "real"
    random: bool = False


@node
class Add(Term):
    terms: tuple[Term, ...]


@node
class Mul(Term):
    """An ordered product. Scalars scale, and a run of factors that is 1 × 1 is a scalar."""

    factors: tuple[Term, ...]


@node
class Pow(Term):
    """A power. The exponent -1 gives a quotient or a matrix inverse, and 1/2 the non-negative root."""

    base: Term
    exponent: Term


@node
class Call(Term):
    """A built-in function; `FUNCTIONS` lists them."""

    function: str
    args: tuple[Term, ...]


@node
class Apply(Term):
    """The author's own function, defined by a `Definition` or else arbitrary and smooth.

    `derivatives` lists the positions of the scalar arguments that it is differentiated by: f″(x) has (0, 0).
    """

    name: str
    args: tuple[Term, ...]
    shape: Shape | None = None
    random: bool = False
    derivatives: tuple[int, ...] = ()


@node
class Binder(Term):
    """An operator that binds `variable` in `body`. With no `lower`, the range is the fixed set that `upper` names."""

    variable: Var
    lower: Term | None
    upper: Term
    body: Term


class Sum(Binder):
    """A sum over whole numbers, or a series if `upper` is ∞."""


class Product(Binder):
    pass


class Integral(Binder):
    pass


class Limit(Binder):
    """The limit as `variable` tends to `upper`: from the side of `lower`, or from both sides if there is none."""


@node
class Derivative(Term):
    """A partial derivative, through definitions, with every other undefined variable held fixed.

    A scalar by a matrix or vector has that variable's shape, whose entries count as free. A vector of m entries by
    a vector of n is the m × n Jacobian. Anything by a scalar keeps its shape.
    """

    body: Term
    variable: Var


@node
class Expect(Term):
    body: Term
    given: tuple[Term, ...] = ()


@node
class Covariance(Term):
    """E[left rightᵀ] − E[left] E[right]ᵀ. A variance has equal arguments."""

    left: Term
    right: Term
    given: tuple[Term, ...] = ()


@node
class Matrix(Term):
    """A written-out matrix. Its cells are scalars or blocks."""

    rows: tuple[tuple[Term, ...], ...]


@node
class Table(Term):
    """The matrix whose entry at (`row`, `column`), counted from 1, is the scalar `body`."""

    row: Var
    column: Var
    shape: Shape
    body: Term


@node
class Identity(Term):
    size: Term


@node
class Entry(Term):
    matrix: Term
    row: Term
    column: Term


# Each built-in function and its number of arguments; None is any number.
FUNCTIONS: dict[str, int | None] = {
    **dict.fromkeys(("exp", "log", "abs", "sign", "floor", "ceiling", "erf"), 1),
    **dict.fromkeys(("sin", "cos", "tan", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan"), 1),
    **dict.fromkeys(("factorial", "gamma", "digamma"), 1),
    **dict.fromkeys(("binomial", "beta", "delta"), 2),  # delta is Kronecker's
    **dict.fromkeys(("min", "max"), None),
    **dict.fromkeys(("transpose", "trace", "det"), 1),
    "norm": 1,  # Euclidean or Frobenius
    "diag": 1,  # the diagonal matrix of a column vector
    "hadamard": 2,
}


@lru_cache(maxsize=256)  # a fraction is slow to make, and slower to hash
def _number(value: int | Fraction) -> Num:
    return Num(Fraction(value))


def as_term(value: Term | int | Fraction) -> Term:
    return value if isinstance(value, Term) else _number(value)


def call(function: str, *args: Term) -> Term:
    return Call(function, args)


ZERO, ONE, MINUS_ONE, HALF = (Num(Fraction(value)) for value in (0, 1, -1, 0.5))
PI, INFINITY, PLUS_MINUS = Const("pi"), Const("infinity"), Const("plus-minus")
