"""From terms to normal forms: a polynomial for a scalar, and a grid of them for a matrix."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import matmul

from olsproof.terms import (
    ZERO,
    Add,
    Apply,
    Binder,
    Call,
    Const,
    Covariance,
    Derivative,
    Entry,
    Expect,
    Fact,
    Identity,
    Limit,
    Matrix,
    Mul,
    Num,
    Operator,
    Pow,
    Property,
    Range,
    Shape,
    Table,
    Term,
    Var,
    arguments,
    family,
    is_scalar,
    product_runs,
    shape_of,
)

from .binders import binder_grid, limit_grid, mean_grid
from .chains import delta
from .conditions import Conditions
from .derivatives import REWRITES, derivative, exposed, transpose, unfold
from .elementary import Pi, absolute_power, alternating, exp, gamma, log, power, sign, special
from .grids import blocks_grid, matrix_grid, table_grid, written_if_small
from .matrices import (
    Grid,
    Inverse,
    Size,
    determinant,
    identity,
)
from .poly import NONNEGATIVE, Poly, Ring, Sources, UndecidedError
from .quotients import lowest_terms, whole_power
from .signs import factored_level, level, store_bound
from .transform import Domain, Dummy, Symbol, fresh
from .unfolding import Definitions

PLUS_MINUS = Var("±", sort="integer")


class Problem:
    """What all the scopes of one problem share."""

    def __init__(self, given: Sequence[Fact], budget: int) -> None:
        self.ring = Ring(budget)
        self.conditions = Conditions(self.ring)
        self.top = Scope(self, {}, ())
        self.definitions = Definitions(given, self.ring.rely, self._same)
        self.semidefinite: dict[Term, Fact] = {}
        self.stated_invertible = {
            fact.subject: fact
            for fact in given
            if isinstance(fact, Property) and fact.name in ("invertible", "positive definite")
        }
        self.lemmas: list[tuple[Grid, Sources]] = []  # matrices that are zero by the meaning of their letters
        self.inverses: dict[Inverse, Sources] = {}
        self.notes_signs = False  # worth the time for inequalities only

    def _same(self, first: Term, second: Term) -> bool:
        return first == second or (
            is_scalar(first) and is_scalar(second) and self.top.scalar(first) == self.top.scalar(second)
        )

    def adopt_inverses(self, sources: Sources) -> None:
        """Record that each inverse which is new exists because of these facts."""
        for atom in self.ring.atoms.values():
            if isinstance(atom, Inverse):
                self.inverses.setdefault(atom, sources)

    def release(self) -> None:
        """Break the cycles between atoms and polynomials. Leaving them to the collector costs a sixth of the time."""
        for owner in (*self.ring.atoms.values(), self.ring, self):
            vars(owner).clear()

    def forget(self) -> None:
        """Drop remembered results, which hide the facts that they relied on, and may predate what is now known."""
        self.top.scalars.clear()
        self.top.grids.clear()
        if self.ring.memo_relies:
            self.ring.memo.clear()
            self.ring.levels.clear()
            self.ring.memo_relies = False


class Scope:
    """Normal forms under some binders."""

    def __init__(self, problem: Problem, values: dict[Term, Poly], ranges: tuple[Range, ...]) -> None:
        self.problem, self.ring, self.values, self.ranges = problem, problem.ring, values, ranges
        self.scalars: dict[Term, Poly] = {}
        self.grids: dict[Term, Grid] = {}

    def bind(self, over: Range, domain: Domain) -> tuple[Dummy, Scope]:
        dummy = fresh(self.ring, domain, [atom for value in self.values.values() for atom in value.free])
        return dummy, Scope(self.problem, {**self.values, over.variable: dummy.poly}, (*self.ranges, over))

    def fixing(self, variable: Var, value: Poly) -> Scope:
        return Scope(self.problem, {**self.values, variable: value}, self.ranges)

    def require(self, operator: Operator, term: Term, value: Poly, bound: Term = ZERO) -> Poly:
        definitions = self.problem.definitions
        if hidden := definitions.fixed.intersection([over.variable for over in self.ranges]):
            # After b := xᵢ, a condition on b is one for each i.
            term, bound = exposed(term, hidden, definitions), exposed(bound, hidden, definitions)
        self.problem.conditions.require(operator, term, value, self.ranges, bound)
        return value

    def scalar(self, term: Term) -> Poly:
        found = self.scalars.get(term)
        if found is None:
            self.ring.spend(1)
            found = self.scalars[term] = self.values[term] if term in self.values else self._scalar(term)
        return found

    def _scalar(self, term: Term) -> Poly:
        ring = self.ring
        match term:
            case Num(value):
                return ring.one if value == 1 else ring.number(value)
            case Var() | Apply():
                body = unfold(term, self.problem.definitions)
                return ring.atom(Symbol, *self.name_and_arguments(term)).poly if body is None else self.scalar(body)
            case Add(terms):
                return ring.sum(map(self.scalar, terms))
            case Mul(factors) if not self.problem.notes_signs and all(map(is_scalar, factors)):
                return ring.product(map(self.scalar, factors))
            case Mul():
                runs = [self.run(run) for run in product_runs(term)]
                return self.noting(ring.product(runs), lambda: all(map(factored_level, runs)))
            case Pow(base, exponent):
                return self._power(base, exponent)
            case Call(function, args):
                return self._call(function, args)
            case Const("pi"):
                return ring.atom(Pi).poly
            case Const("plus-minus"):
                return alternating(self.scalar(PLUS_MINUS))
            case Const():
                raise UndecidedError("it computes with infinity")
            case Entry(matrix, row, column):
                return self.grid(matrix).entry(self.scalar(row), self.scalar(column))
        return self.operator(term).cells[0][0]

    def name_and_arguments(self, term: Var | Apply) -> tuple[Term | Poly, ...]:
        name = (
            family(term)
            if isinstance(term, Var)
            else replace(term, args=tuple(Var("·", shape=shape_of(a)) for a in term.args))
        )
        parts = [[lowest_terms(self.scalar(a))] if is_scalar(a) else self.grid(a).arrays() for a in arguments(term)]
        return name, *[part for group in parts for part in group]

    def noting(self, value: Poly, never_negative: Callable[[], object]) -> Poly:
        """Remember a sign that the form of a term shows, and that expanding it hides."""
        if self.problem.notes_signs and len(value.terms) and never_negative():
            store_bound(value, NONNEGATIVE, frozenset(self.ring.used))
        return value

    def run(self, run: Sequence[Term]) -> Poly:
        if len(run) == 1:
            return self.scalar(run[0])
        return self.noting(reduce(matmul, map(self.grid, run)).cells[0][0], lambda: self._is_square(run))

    def _is_square(self, run: Sequence[Term]) -> bool:
        """Whether a product is uᵀu, or uᵀAu with A semidefinite."""
        half = len(run) // 2
        if len(run) % 2:
            if run[half] not in self.problem.semidefinite:
                return False
            self.ring.rely([self.problem.semidefinite[run[half]]])
        return self.grid(Mul(tuple(run[:half]))).transposed() == self.grid(Mul(tuple(run[-half:])))

    def _power(self, base: Term, exponent: Term) -> Poly:
        count = self.scalar(exponent)
        whole = count.whole_number
        value = self.scalar(base)
        if whole is not None:
            result = whole_power(self.require("≠", base, value) if whole < 0 else value, whole)
            return self.noting(result, lambda: whole % 2 == 0)
        if not count.is_integer:
            self.require("≥" if count.constant is not None and count.offset > 0 else ">", base, value)
        elif not factored_level(count):
            self.require("≠", base, value)
        return power(value, count)

    def _call(self, function: str, args: tuple[Term, ...]) -> Poly:
        if function == "binomial":
            self.require("≥", args[1], self.scalar(args[1]))
            self.require("≥", args[0], self.scalar(args[0] - args[1]), args[1])
        if function in REWRITES:
            return self.scalar(REWRITES[function](*args))
        if function in ("trace", "det", "norm"):
            return self._of_matrix(function, args[0])
        value = self.scalar(args[0])
        match function:
            case "exp":
                return exp(value)
            case "log":
                return log(self.require(">", args[0], value))
            case "abs":
                return self.noting(value * sign(value), lambda: True)
            case "gamma":
                return gamma(value if value.offset.q > 1 and not value.atoms else self.require(">", args[0], value))
            case "delta":
                return delta(value - self.scalar(args[1]))
            case "transpose" | "diag":
                return value
            case "hadamard":
                return value * self.scalar(args[1])
        return special(function, value)

    def _of_matrix(self, function: str, matrix: Term) -> Poly:
        grid = self.grid(matrix)
        if function != "norm":
            return grid.trace() if function == "trace" else determinant(grid)
        square = (grid.transposed() @ grid).trace()
        store_bound(square, NONNEGATIVE, frozenset())
        return absolute_power(square, Fraction(1, 2))

    def sizes(self, shape: Shape) -> tuple[Size, Size]:
        if any(level(-self.scalar(size)) for size in shape):
            raise UndecidedError("a matrix has no rows or no columns")
        rows, columns = (None if size == self.ring.one else size for size in map(self.scalar, shape))
        return rows, columns

    def grid(self, term: Term) -> Grid:
        if is_scalar(term):
            return Grid.of(self.scalar(term))
        if term not in self.grids:
            grid = matrix_grid(self, term)
            self.grids[term] = grid.cut(written_if_small(grid.heights), written_if_small(grid.widths))
        return self.grids[term]

    def grid_like(self, term: Term, other: Grid) -> Grid:
        """As `grid`, but a zero or an identity is cut into the same blocks as another matrix."""
        if term == ZERO:
            return other.map(lambda cell: self.ring.zero)
        return identity(self.ring.one, other.square().heights) if isinstance(term, Identity) else self.grid(term)

    def operator(self, term: Term) -> Grid:
        """The operators that treat scalars and matrices alike."""
        match term:
            case Limit():
                return limit_grid(self, term)
            case Binder():
                return binder_grid(self, term)
            case Derivative(body):
                self.grid(body)  # a derivative is defined only where its body is
                return self.grid(derivative(term, self.problem.definitions))
            case Expect(body, given):
                return mean_grid(self, term, self.grid(body), given)
            case Covariance(left, right, given):
                first, second = self.grid(left), self.grid(transpose(right))
                means = mean_grid(self, term, first, given) @ mean_grid(self, term, second, given)
                spread = mean_grid(self, term, first @ second, given) + means.map(Poly.__neg__)
                return spread.map(lambda cell: self.noting(cell, lambda: left == right and is_scalar(left)))
            case Matrix():
                return blocks_grid(self, term)
            case Table():
                return table_grid(self, term)
        raise UndecidedError(f"it has a {type(term).__name__.lower()} that is no number")
