"""Turns a draft into a term: gives each symbol its shape, makes the sizes fit, and resolves the draft's marks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from olsproof.interpret.drafts import BARS, BY_TRANSPOSE, CROSS, DOT, EQUALS, NORMAL, OVER, TUPLE, ones
from olsproof.terms import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    SCALAR,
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
    Identity,
    Matrix,
    Mul,
    Num,
    Pow,
    Shape,
    Table,
    Term,
    Var,
    arguments,
    call,
    is_scalar,
    map_children,
    shape_of,
)

from .sizes import Sizes


class Misfit(Exception):
    """The shapes cannot fit. `sizes` are the two that differ; with none, the notation is not one of matrices."""

    def __init__(self, *sizes: Term) -> None:
        self.sizes = sizes


class Shaped(NamedTuple):
    term: Term
    shape: Shape


class Shaper:
    """`as_rows` makes gradients and tuples rows. A `lenient` shaper lets sizes clash, for the engine to report."""

    def __init__(
        self,
        sizes: Sizes,
        shape_of: Callable[[Var | Apply], Shape],
        is_random: Callable[[Var | Apply], bool],
        as_rows: bool = False,
        lenient: bool = False,
    ) -> None:
        self._sizes, self._shape_of, self._is_random = sizes, shape_of, is_random
        self._as_rows, self._lenient = as_rows, lenient
        self._vectors: list[Sequence[Term]] = []  # the sums that have been seen transposed
        self.known: dict[Term, Shaped] = {}
        self.is_guessed = False  # whether it took a scalar for a vector, or left a cross product opaque
        self.has_layout = False  # whether `as_rows` mattered

    def alike(self, terms: Sequence[Term]) -> tuple[tuple[Term, ...], Shape]:
        parts = [self.shaped(term) for term in terms]
        shapes = [part.shape for part in parts if part.term is not ZERO] or [SCALAR]
        for other in shapes[1:]:
            if other is not shapes[0]:
                self._same(shapes[0][0], other[0])
                self._same(shapes[0][1], other[1])
        return tuple([part.term for part in parts]), shapes[0]

    def _same(self, first: Term, second: Term) -> None:
        if not self._sizes.unify(first, second) and not self._lenient:
            raise Misfit(self._sizes.find(first), self._sizes.find(second))

    def _is_scalar(self, shape: Shape) -> bool:
        return shape is SCALAR or (self._sizes.is_one(shape[0]) and self._sizes.is_one(shape[1]))

    def _scalar(self, term: Term) -> Term:
        result, shape = self.shaped(term)
        if shape is not SCALAR and not (self._sizes.unify(shape[0], ONE) and self._sizes.unify(shape[1], ONE)):
            raise Misfit
        return result

    def _named(self, shape: Shape) -> Shape:
        return self._sizes.named(shape[0]), self._sizes.named(shape[1])

    def shaped(self, term: Term) -> Shaped:
        result = self.known.get(term)
        if result is None:
            result = self.known[term] = self._shaped(term)
        return result

    def _shaped(self, term: Term) -> Shaped:
        match term:
            case Mul():
                return self._product(term.factors)
            case Var() | Apply():
                return self._symbol(term)
            case Add():
                return self._sum(term.terms)
            case Num() | Const():
                return Shaped(term, SCALAR)
            case Call():
                return self._call(term.function, term.args)
            case Pow(base, exponent):
                inner, shape = self.shaped(base)
                if self._sizes.is_one(shape[0]) != self._sizes.is_one(shape[1]):
                    raise Misfit
                self._same(*shape)
                return Shaped(Pow(inner, self._scalar(exponent)), shape)
            case Binder(bound, lower, upper, body):
                inner, shape = self.shaped(body)
                limits = lower and self._scalar(lower), self.shaped(upper).term
                return Shaped(type(term)(self._variable(bound), *limits, inner), shape)
            case Expect(body, given):
                inner, shape = self.shaped(body)
                return Shaped(_at_values(Expect(inner, self._each(given))), shape)
            case Covariance(left, right, given):
                first, second = self._column(left), self._column(right)
                moment = Covariance(first.term, second.term, self._each(given))
                return Shaped(_at_values(moment), (first.shape[0], second.shape[0]))
            case Derivative():
                return self._derivative(term, self._as_rows, laid_out=True)
            case Identity(size):
                return Shaped(Identity(self._sizes.named(size)), (size, size))
            case Matrix(rows):
                return self._matrix(rows)
            case Table():
                return self._table(term)
            case Entry(Var() as array, row) if not isinstance(row, Num):
                self.is_guessed |= self._is_scalar(self.shaped(array).shape)
        return Shaped(map_children(term, lambda child: self.shaped(child).term), SCALAR)

    def _sum(self, terms: Sequence[Term]) -> Shaped:
        if not self._lenient and terms not in self._vectors:
            parts, shape = self.alike(terms)
            return Shaped(Add(parts), shape)
        # Some authors add one number to each entry of a vector, or one vector to each row of a matrix.
        shaped = [self.shaped(term) for term in terms]
        sides = [sum(not self._sizes.is_one(size) for size in part.shape) for part in shaped]
        shape = shaped[sides.index(max(sides))].shape
        for place, term in enumerate(terms):
            if sides[place] == max(sides) - 1 and _is_lone(term):
                if sides[place] or not self._sizes.is_one(shape[1]):
                    if self._lenient:
                        raise Misfit
                    continue
                self.is_guessed = True
                shaped[place] = Shaped(shaped[place].term * ones(self._sizes.named(shape[0])), shape)
        for part in shaped:
            if part.term is not ZERO:
                self._same(shape[0], part.shape[0])
                self._same(shape[1], part.shape[1])
        return Shaped(Add(tuple([part.term for part in shaped])), shape)

    def _each(self, terms: Sequence[Term]) -> tuple[Term, ...]:
        return tuple([self.shaped(term).term for term in terms])

    def _column(self, term: Term) -> Shaped:
        result = self.shaped(term)
        if not self._sizes.unify(result.shape[1], ONE):
            raise Misfit
        return result

    def _variable(self, symbol: Var) -> Var:
        result = self._symbol(symbol).term
        assert isinstance(result, Var)
        return result

    def _symbol(self, symbol: Var | Apply) -> Shaped:
        shape, random = self._shape_of(symbol), self._is_random(symbol)
        if self._is_scalar(shape):
            shape = SCALAR
        final = None if shape is SCALAR else self._named(shape)
        if isinstance(symbol, Apply):
            return Shaped(Apply(symbol.name, self._each(symbol.args), final, random, symbol.derivatives), shape)
        if final is None and not random:
            return Shaped(symbol, SCALAR)
        return Shaped(Var(symbol.name, symbol.indices, final, symbol.sort, random), shape)

    def _product(self, factors: Sequence[Term]) -> Shaped:
        """Follows `product_runs`: a row and the column that closes it are a scalar."""
        is_one = self._sizes.is_one
        terms: list[Term] = []
        run: list[Shape] = []
        for place, factor in enumerate(factors):
            if factor is DOT or factor is CROSS:
                continue
            term, shape = self.shaped(factor)
            terms.append(term)
            if shape is SCALAR or self._is_scalar(shape):
                continue
            if run and factors[place - 1] is DOT and is_one(shape[1]) and is_one(run[-1][1]):
                terms = [call("transpose", Mul(tuple(terms[:-1])) if len(terms) > 2 else terms[0]), term]
                run = [(ONE, self._chain(run)[0])]
            elif run and factors[place - 1] is CROSS and is_one(shape[1]) and is_one(run[-1][1]):
                terms = [
                    Apply(r"\times", (Mul(tuple(terms[:-1])) if len(terms) > 2 else terms[0], term), self._named(shape))
                ]
                run, self.is_guessed = [], True
            run.append(shape)
            starts = [at for at, earlier in enumerate(run) if is_one(earlier[0])] if is_one(shape[1]) else []
            if starts:
                self._chain(run[starts[-1] :])
                del run[starts[-1] :]
        return Shaped(Mul(tuple(terms)) if len(terms) > 1 else terms[0], self._chain(run) if run else SCALAR)

    def _chain(self, run: list[Shape]) -> Shape:
        for left, right in pairwise(run):
            self._same(left[1], right[0])
        return run[0][0], run[-1][1]

    def _call(self, function: str, args: tuple[Term, ...]) -> Shaped:
        if function == OVER:
            return Shaped(Pow(self._scalar(args[0]), MINUS_ONE), SCALAR)
        if function == NORMAL:
            return Shaped(self._normal(*args), SCALAR)
        if function == BY_TRANSPOSE:
            assert isinstance(args[0], Derivative)
            return self._derivative(args[0], as_rows=True, laid_out=False)
        if function == EQUALS:
            return Shaped(Call(function, self._each(args)), SCALAR)
        if function == "hadamard":
            parts, shape = self.alike(args)
            return Shaped(Mul(parts) if self._is_scalar(shape) else Call(function, parts), shape)
        if function in ("transpose", TUPLE, BARS, "trace", "det", "norm", "diag"):
            if function in ("transpose", "norm") and isinstance(args[0], Add) and any(map(_is_lone, args[0].terms[1:])):
                self._vectors.append(args[0].terms)
            is_tuple = isinstance(args[0], Call) and args[0].function == TUPLE and function == "transpose"
            return self._of_matrix(function, *self.shaped(args[0].fields()[1][0] if is_tuple else args[0]))
        return Shaped(Call(function, tuple([self._scalar(arg) for arg in args])), SCALAR)

    def _of_matrix(self, function: str, inner: Term, shape: Shape) -> Shaped:
        is_row, is_column = map(self._sizes.is_one, shape)
        if function == TUPLE:
            self.has_layout = True
            return _transposed(inner, shape) if is_row and not self._as_rows else Shaped(inner, shape)
        if function == "transpose":
            return Shaped(call(function, inner), (shape[1], shape[0]))
        if function == "diag":
            if not is_column:
                raise Misfit
            return Shaped(call(function, inner), (shape[0], shape[0]))
        if function == BARS:
            function = "abs" if is_row and is_column else "norm" if is_row or is_column else "det"
        if function in ("trace", "det"):
            self._same(*shape)
        return Shaped(call(function, inner), SCALAR)

    def _normal(self, point: Term, mean: Term, spread: Term) -> Term:
        (x, centre), shape = self.alike((point, mean))
        variance, spread_shape = self.shaped(spread)
        for size, due in zip((shape[1], *spread_shape), (ONE, shape[0], shape[0]), strict=True):
            if not self._sizes.unify(size, due):
                raise Misfit
        error = x if centre is ZERO else Add((x, -centre))
        if self._is_scalar(shape):
            return Pow(2 * PI * variance, -HALF) * call("exp", -(error**2 / (2 * variance)))
        volume = (2 * PI) ** self._sizes.named(shape[0]) * call("det", variance)
        return Pow(volume, -HALF) * call("exp", -HALF * call("transpose", error) * variance**-1 * error)

    def _derivative(self, derivative: Derivative, as_rows: bool, laid_out: bool) -> Shaped:
        """The engine's gradient is a column and its Jacobian has a row for each output; each layout turns one."""
        is_second = isinstance(derivative.body, Derivative)
        if isinstance(derivative.body, Derivative):
            body, of = self._derivative(derivative.body, as_rows=False, laid_out=False)
        else:
            body, of = self.shaped(derivative.body)
        along, by = self._variable(derivative.variable), self._shape_of(derivative.variable)
        term = Derivative(body, along)
        if self._is_scalar(by):
            return Shaped(term, of)
        self.has_layout |= laid_out and not is_second
        if self._is_scalar(of):
            return Shaped(call("transpose", term), (by[1], by[0])) if as_rows else Shaped(term, by)
        if self._sizes.is_one(of[0]):
            term, of = Derivative(call("transpose", body), along), (of[1], of[0])
        if not (self._sizes.unify(of[1], ONE) and self._sizes.unify(by[1], ONE)):
            raise Misfit
        if as_rows or is_second:
            return Shaped(term, (of[0], by[0]))
        return Shaped(call("transpose", term), (by[0], of[0]))

    def _matrix(self, rows: Sequence[Sequence[Term]]) -> Shaped:
        if len({len(row) for row in rows}) > 1:
            raise Misfit
        cells = [[self.shaped(cell) for cell in row] for row in rows]

        def common(line: Sequence[Shaped], axis: int) -> Term:
            sizes = [cell.shape[axis] for cell in line if cell.term is not ZERO] or [ONE]
            if not all(self._sizes.unify(sizes[0], other) for other in sizes[1:]):
                raise Misfit
            return sizes[0]

        lines = [common(row, 0) for row in cells], [common(column, 1) for column in zip(*cells, strict=True)]
        height, width = (self._sizes.find(Add(tuple(sizes))) if len(sizes) > 1 else sizes[0] for sizes in lines)
        return Shaped(Matrix(tuple([tuple([cell.term for cell in row]) for row in cells])), (height, width))

    def _table(self, table: Table) -> Shaped:
        """Rows stacked with dots, or columns side by side, become a table of their entries."""
        body, (height, width) = self.shaped(table.body)
        rows, columns = table.shape
        is_one = self._sizes.is_one
        if not self._is_scalar((height, width)):
            if columns == ONE and is_one(height):
                body, columns = Entry(body, ONE, table.column), width
            elif rows == ONE and is_one(width):
                body, rows = Entry(body, table.row, ONE), height
            else:
                raise Misfit
        return Shaped(replace(table, shape=self._named((rows, columns)), body=body), (rows, columns))


def _at_values(moment: Expect | Covariance) -> Term:
    """Given X = x, X is x, and each other random variable is a new one that depends on x."""
    settings = {
        part.args[0]: part.args[1] for part in moment.given if isinstance(part, Call) and part.function == EQUALS
    }
    label = ",".join([getattr(subject, "name", "") for subject in settings])
    values = (
        *[index for subject in settings if isinstance(subject, Var) for index in subject.indices],
        *settings.values(),
    )

    def given(term: Term) -> Term:
        if term in settings:
            return settings[term]
        if isinstance(term, Derivative) and given(term.variable) != term.variable:
            # Nothing can be put in for what it is taken by, so the whole of it becomes the new variable.
            return Apply(rf"{{D}}_{{\mid {label}}}", (term, *values), None if is_scalar(term) else shape_of(term), True)
        if isinstance(term, Var | Apply) and term.random:
            return Apply(
                rf"{{{term.name}}}_{{\mid {label}}}", (*map(given, arguments(term)), *values), term.shape, True
            )
        return map_children(term, given)

    rest = tuple([part for part in moment.given if not (isinstance(part, Call) and part.function == EQUALS)])
    return map_children(replace(moment, given=rest), given) if settings else moment


def _is_lone(term: Term) -> bool:
    """Whether a summand is a number or a symbol, whatever its sign."""
    if isinstance(term, Mul) and len(term.factors) == 2 and term.factors[0] == MINUS_ONE:
        term = term.factors[1]
    return isinstance(term, Var | Num) and term is not ZERO


def _transposed(row: Term, shape: Shape) -> Shaped:
    def turned(term: Term) -> Term:
        if isinstance(term, Table):
            return Table(term.column, term.row, (term.shape[1], term.shape[0]), term.body)
        return Matrix(tuple([(turned(cell),) for cell in term.rows[0]])) if isinstance(term, Matrix) else term

    return Shaped(turned(row), (shape[1], shape[0]))
