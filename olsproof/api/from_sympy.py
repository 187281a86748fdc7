"""SymPy expressions to terms. Nothing is simplified, and no bound index is captured."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from olsproof import terms
from olsproof.terms import INFINITY, ONE, PI, SCALAR, ZERO, Apply, Binder, Num, Shape, Sort, Term, Var, call

from .errors import DerivationError
from .functions import FUNCTION_NAMES, RECIPROCALS
from .laws import law_of
from .objects import Placeholder, RandomFamily, RandomMatrix, RandomScalar, is_matrix
from .ordering import ordered_product, ordered_sum
from .vocabulary import Vocabulary, key_of, latex_name, name_clash

_FLOAT_DIGITS = 15  # a float that fills them all was rounded, as 1/3 is
_BINDERS: dict[type, type[Binder]] = {sympy.Sum: terms.Sum, sympy.Product: terms.Product}
_CONSTANTS = {sympy.pi: PI, sympy.oo: INFINITY, -sympy.oo: -INFINITY, sympy.E: call("exp", ONE)}


def as_sympy(value: object) -> sympy.Basic:
    """A number or a SymPy object as an immutable SymPy object. Unlike `sympify`, this never runs a string."""
    if isinstance(value, sympy.MatrixBase):
        return value.as_immutable()
    if isinstance(value, sympy.Basic):
        return value
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return sympy.Rational(int(value.numerator), int(value.denominator))
    if isinstance(value, float):
        return sympy.Float(value)
    hint = "; use its `lhs` or `rhs`" if hasattr(value, "rhs") else ""
    raise DerivationError(f"expected a SymPy expression or a number, not a {type(value).__name__}{hint}")


def term_of(value: object, vocabulary: Vocabulary) -> Term:
    return vocabulary.settled(_Converter(vocabulary, {}).term(as_sympy(value)))


class _Converter:
    def __init__(self, vocabulary: Vocabulary, bound: Mapping[sympy.Basic, Var]) -> None:
        self.vocabulary, self.bound = vocabulary, bound

    def term(self, expression: sympy.Basic) -> Term:
        kind = type(expression)
        if kind is sympy.log and len(expression.args) == 2:
            return call("log", self.term(expression.args[0])) / call("log", self.term(expression.args[1]))
        if kind in FUNCTION_NAMES and terms.FUNCTIONS[FUNCTION_NAMES[kind]] in (len(expression.args), None):
            return call(FUNCTION_NAMES[kind], *map(self.term, expression.args))
        if kind in RECIPROCALS:
            return 1 / call(RECIPROCALS[kind], self.term(expression.args[0]))
        # By class name, so that `sympy.stats` is understood without the cost of importing it.
        for base in kind.__mro__:
            if base.__name__ in _READERS:
                return _READERS[base.__name__](self, expression)
        if expression in _CONSTANTS:
            return _CONSTANTS[expression]
        raise DerivationError(f"`{expression}` cannot be checked: SymPy's {kind.__name__} is not supported")

    def rational(self, number: sympy.Rational) -> Term:
        return Num(Fraction(int(number.p), int(number.q)))

    def decimal(self, number: sympy.Float) -> Term:
        places = max(_FLOAT_DIGITS, int(number._prec * math.log10(2)))
        digits = f"{Decimal(str(sympy.Float(number, places))):.{places - 1}e}"
        if not digits.partition("e")[0].endswith("0"):
            raise DerivationError(f"{number} is a rounded float; write it exactly, such as Rational(1, 3)")
        return Num(Fraction(digits))

    def symbol(self, symbol: sympy.Symbol) -> Term:
        if symbol in self.bound:
            return self.bound[symbol]
        name = self.vocabulary.name_of(symbol)
        if any(name == variable.name for variable in self.bound.values()):
            raise name_clash(name)
        sort: Sort = "real" if not symbol.is_integer else "size" if symbol.is_positive else "integer"
        variable = Var(name, sort=sort, random=isinstance(symbol, RandomScalar))
        if isinstance(symbol, Placeholder):
            return self.vocabulary.heads.setdefault(key_of(variable), variable)
        return self.vocabulary.enter(symbol, symbol, variable)

    def random_symbol(self, symbol: Any) -> Term:
        shape = self.shape(symbol) if is_matrix(symbol) else None
        variable = Var(latex_name(symbol.symbol.name), shape=shape, random=True)
        if key_of(variable) not in self.vocabulary.objects and (law := law_of(symbol)):
            self.vocabulary.stated.append(terms.Distributed(variable, law[0], tuple(map(self.term, law[1]))))
        return self.vocabulary.enter(symbol, None, variable)

    def matrix_symbol(self, symbol: sympy.MatrixSymbol) -> Term:
        head = Var(latex_name(symbol.name), shape=self.shape(symbol), random=isinstance(symbol, RandomMatrix))
        return self.vocabulary.enter(symbol, symbol, head)

    def indexed(self, member: sympy.Indexed) -> Term:
        indices = tuple(self.whole(index, "integer") for index in member.indices)
        head = Var(
            latex_name(member.base.name),
            indices,
            sort="integer" if member.is_integer else "real",
            random=isinstance(member.base, RandomFamily),
        )
        return replace(head, random=self.vocabulary.enter(member.base, member, head).random)

    def application(self, application: AppliedUndef) -> Term:
        head = Apply(latex_name(application.name), tuple(map(self.term, application.args)))
        return replace(head, random=self.vocabulary.enter(application.func, application, head).random)

    def whole(self, expression: sympy.Basic, sort: Sort) -> Term:
        """An index, a limit or a size. Its symbols are whole numbers, though their author may not have said so."""
        term = self.term(expression)
        for variable in _summands(term):
            if variable not in self.bound.values():
                self.vocabulary.promote(variable, sort)
        return term

    def size(self, expression: sympy.Basic) -> Term:
        return self.whole(expression, "size")

    def shape(self, matrix: sympy.MatrixExpr) -> Shape | None:
        shape = self.size(matrix.rows), self.size(matrix.cols)
        return None if shape == SCALAR else shape

    def sum(self, addition: sympy.Add) -> Term:
        parts = addition.args
        if not is_matrix(addition) and not addition.is_number:
            parts = addition.as_ordered_terms()
        return ordered_sum([self.term(part) for part in parts], self.vocabulary)

    def product(self, product: sympy.Mul) -> Term:
        scalars = [part for factor in product.args if not is_matrix(factor) for part in sympy.Mul.make_args(factor)]
        matrices = [self.term(factor) for factor in product.args if is_matrix(factor)]
        if not all(factor.is_commutative is not False or factor.has(sympy.MatrixExpr) for factor in scalars):
            raise DerivationError(f"`{product}` has symbols that do not commute; use MatrixSymbol")
        converted = [self.term(factor) for factor in scalars]
        if not all(map(terms.is_scalar, converted)):
            raise DerivationError(
                f"SymPy has lost the order of the matrices in `{product}`; use `d.sum` or `d.gradient`"
            )
        return ordered_product(converted, matrices, self.vocabulary)

    def power(self, power: sympy.Pow) -> Term:
        return self.term(power.base) ** self.term(power.exp)

    def binding(self, symbol: sympy.Basic, sort: Sort, body: sympy.Basic) -> tuple[Var, _Converter]:
        symbol = symbol.label if isinstance(symbol, sympy.Idx) else symbol
        name = latex_name(symbol.name)
        if isinstance(symbol, sympy.Dummy):
            others = body.atoms(sympy.Symbol) - {symbol} - (body.atoms(sympy.Dummy) - body.free_symbols)
            name = "j" if name.startswith(("_", "i_")) else name
            while name in {self.vocabulary.name_of(other) for other in others} | {v.name for v in self.bound.values()}:
                name += "'"
        variable = Var(name, sort=sort)
        if any(name == outer.name and symbol != key and body.has(key) for key, outer in self.bound.items()):
            raise name_clash(name)
        return variable, _Converter(self.vocabulary, {**self.bound, symbol: variable})

    def repeated(self, operator: Any) -> Term:
        """A sum, product or integral. SymPy lists the innermost limits first."""
        kind = next((each for each in _BINDERS if isinstance(operator, each)), sympy.Integral)
        return self._nested(kind, operator.function, list(operator.limits))

    def _nested(self, kind: type, body: sympy.Basic, limits: list[sympy.Tuple]) -> Term:
        if not limits:
            return self.term(body)
        if len(limits[-1]) != 3:
            raise DerivationError("an integral needs both its limits; check an antiderivative by differentiating it")
        symbol, lower, upper = limits[-1]
        if kind in _BINDERS:
            counts = lower.is_number and all(part.is_positive is not False for part in upper.free_symbols)
            counts = counts and not any(part.is_nonnegative and not part.is_positive for part in upper.free_symbols)
            ends = self.whole(lower, "integer"), self.whole(upper, "size" if counts else "integer")
        else:
            ends = self.term(lower), self.term(upper)
        variable, inner = self.binding(symbol, "integer" if kind in _BINDERS else "real", sympy.Tuple(body, *limits))
        return _BINDERS.get(kind, terms.Integral)(variable, *ends, inner._nested(kind, body, limits[:-1]))

    def limit(self, limit: sympy.Limit) -> Term:
        body, symbol, point, direction = limit.args
        variable, inner = self.binding(symbol, "integer" if symbol.is_integer else "real", body)
        offset = {"+": 1, "-": -1}.get(direction.name)
        side = None if offset is None or point.is_infinite else self.term(point + offset)
        return terms.Limit(variable, side, self.term(point), inner.term(body))

    def derivative(self, derivative: sympy.Derivative) -> Term:
        if not all(variable.is_symbol or is_matrix(variable) for variable, _ in derivative.variable_count):
            return self.function_derivative(derivative, {})
        result = self.term(derivative.expr)
        for symbol, count in derivative.variable_count:
            variable = self.term(symbol)
            if not isinstance(variable, Var) or not count.is_Integer:
                raise DerivationError(
                    f"cannot check `{derivative}`: differentiate by a symbol, a known number of times"
                )
            result = reduce(terms.Derivative, [variable] * int(count), result)
        return result

    def evaluated_at(self, subs: sympy.Subs) -> Term:
        return self.function_derivative(subs.expr, dict(zip(subs.variables, subs.point, strict=True)))

    def function_derivative(self, inner: sympy.Expr, values: Mapping[sympy.Expr, sympy.Expr]) -> Term:
        """f′(g(x)), which SymPy's chain rule writes as a derivative by g(x), or by a dummy that then takes a value."""
        function = inner.expr if isinstance(inner, sympy.Derivative) else None
        if not isinstance(function, AppliedUndef) or not all(_is_one_argument(by, function) for by in inner.variables):
            raise DerivationError(f"`{inner}` cannot be checked: it is not the derivative of a function by an argument")
        application = self.application(function.func(*[argument.xreplace(values) for argument in function.args]))
        assert isinstance(application, Apply)
        return replace(application, derivatives=tuple(sorted(map(function.args.index, inner.variables))))

    def polygamma(self, function: sympy.polygamma) -> Term:
        if function.args[0] != 0:
            raise DerivationError(f"`{function}` cannot be checked: of the polygamma functions only ψ is supported")
        return call("digamma", self.term(function.args[1]))

    def grid(self, matrix: sympy.MatrixBase) -> Term:
        return terms.Matrix(tuple(tuple(map(self.term, row)) for row in matrix.tolist()))

    def entry(self, entry: Any) -> Term:
        """SymPy counts rows and columns from 0, or back from the end, and a reader from 1."""
        matrix = self.term(entry.parent)
        row, column = (
            self.whole(place + 1 + (size if place.is_Integer and place < 0 else 0), "integer")
            for place, size in zip((entry.i, entry.j), entry.parent.shape, strict=True)
        )
        return terms.Entry(matrix, row, column)

    def table(self, matrix: sympy.MatrixExpr) -> Term:
        row, column = sympy.Dummy("i", integer=True), sympy.Dummy("j", integer=True)
        body = matrix._entry(row - 1, column - 1)
        row_variable, inner = self.binding(row, "integer", body)
        column_variable, inner = inner.binding(column, "integer", body)
        return terms.Table(row_variable, column_variable, self.shape(matrix) or SCALAR, inner.term(body))

    def moment(self, moment: Any, count: int) -> Term:
        if len(moment.args) > count:
            raise DerivationError(f"`{moment}` is conditional on an event; use `given=` of `d.E`, `d.Var` or `d.Cov`")
        parts = [self.term(part) for part in moment.args]
        if type(moment).__name__.startswith("Expectation"):
            return terms.Expect(parts[0])
        return terms.Covariance(parts[0], parts[-1])

    def held(self, held: Any) -> Term:
        template, _, *values = held.args
        changed = {old: self.term(new) for old, new in zip(template.variables, values, strict=True)}
        term: Term = template.term
        try:
            return terms.substitute(term, {old: new for old, new in changed.items() if old != new})
        except terms.SubstitutionError as error:
            raise DerivationError(f"{error}; differentiate first") from None


def _is_one_argument(value: sympy.Basic, function: AppliedUndef) -> bool:
    """In f(t, t²) the derivative by t is no partial one."""
    return [argument for argument in function.args if argument.has(value)] == [value]


def _summands(term: Term) -> list[Var]:
    """The plain symbols that are added or subtracted in a term, with whole coefficients."""
    match term:
        case Var(_, ()):
            return [term]
        case terms.Add(parts):
            return [variable for part in parts for variable in _summands(part)]
        case terms.Mul((Num(value), part)) if value.denominator == 1:
            return _summands(part)
    return []


_READERS: dict[str, Callable[[_Converter, Any], Term]] = {
    "Rational": _Converter.rational,
    "Float": _Converter.decimal,
    "Symbol": _Converter.symbol,
    "Idx": lambda converter, index: converter.term(index.label),
    "RandomSymbol": _Converter.random_symbol,
    "MatrixSymbol": _Converter.matrix_symbol,
    "Indexed": _Converter.indexed,
    "AppliedUndef": _Converter.application,
    "Add": _Converter.sum,
    "Mul": _Converter.product,
    "Pow": _Converter.power,
    "MatPow": _Converter.power,
    **dict.fromkeys(("Sum", "Product", "Integral"), _Converter.repeated),
    "Limit": _Converter.limit,
    "Derivative": _Converter.derivative,
    "Subs": _Converter.evaluated_at,
    "polygamma": _Converter.polygamma,
    "loggamma": lambda converter, value: call("log", call("gamma", converter.term(value.args[0]))),
    **dict.fromkeys(("conjugate", "re", "UnevaluatedExpr"), lambda converter, value: converter.term(value.args[0])),
    "MatrixBase": _Converter.grid,
    "BlockMatrix": lambda converter, matrix: converter.grid(matrix.blocks),
    "Identity": lambda converter, matrix: terms.Identity(converter.size(matrix.rows)),
    "ZeroMatrix": lambda converter, matrix: ZERO,
    **dict.fromkeys(("OneMatrix", "FunctionMatrix"), _Converter.table),
    "MatrixElement": _Converter.entry,
    "HadamardProduct": lambda converter, product: reduce(
        lambda left, right: call("hadamard", left, right), map(converter.term, product.args)
    ),
    **dict.fromkeys(("Expectation", "Variance"), lambda converter, moment: converter.moment(moment, 1)),
    "Covariance": lambda converter, moment: converter.moment(moment, 2),
    "Held": _Converter.held,
}
