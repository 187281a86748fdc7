"""What each symbol stands for at a point: a bound value, a definition, a rule or a drawn value."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Set
from typing import Any, Self

from flint import fmpq

from olsproof.evaluate.planning.arbitrary import Arbitrary, combination, form_of
from olsproof.evaluate.values.analysis import Analyst
from olsproof.evaluate.values.arithmetic import NIL, UNIT, Lifted, Value, is_nil, multiply, sign_of, subtract
from olsproof.evaluate.values.budget import Budget
from olsproof.evaluate.values.comparison import is_zero
from olsproof.evaluate.values.duals import derivative, without_slopes
from olsproof.evaluate.values.failures import Undefined, Unsupported
from olsproof.evaluate.values.laws import Draw
from olsproof.evaluate.values.matrices import assemble
from olsproof.evaluate.values.random_values import Source
from olsproof.terms import Apply, Const, Definition, Mul, Num, Range, Shape, Symbol, Term, Var, arguments, family

from .chance import Chance
from .point import Indices, Point, cells_of_matrix

Bound = dict[Var, Value]  # the values of bound variables and parameters
Decimals = dict[Num, Value]
Member = tuple[Var, Indices]
NOTHING: Bound = {}
EXPANSION_WORK = 2


class Scope(ABC):
    """Values are remembered, so a changed point needs a new scope.

    Inside a derivative, a nested scope `shifts` the variable, and `fixed` evaluates what a derivative does not see
    through. With `decimals`, a decimal is the ball listed there, or else all that it may stand for.
    """

    def __init__(
        self,
        point: Point,
        decimals: Decimals | None = None,
        tolerance: float | None = None,
        budget: Budget | None = None,
    ) -> None:
        self.point, self.problem, self.decimals = point, point.problem, decimals
        self.premises, self.dependence = point.problem.premises, point.problem.dependence
        self.budget = budget or point.budget
        self.spend = self.budget.spend
        self.sign = point.sign
        self.analyst = Analyst(self.budget, tolerance)
        self._unshifted: Scope | None = None
        self.known: dict[Member, Value] = {}
        self.closed: dict[Term, Value] = {}  # the terms that depend on no bound variable
        self.shifts: dict[Member, Value] = {}
        self.applied: dict[Arbitrary, list[Value]] = {}  # the coefficients of the functions that were used
        self.draws: dict[tuple[str, Indices], tuple[Source, Draw, list[Value]]] = {}
        self.realised: dict[Source, Value] = {}  # the draws that an integral over their law has given a value
        self._chance = Chance(point)

    @abstractmethod
    def value(self, term: Term, bound: Bound = NOTHING) -> Value: ...

    @property
    def fixed(self) -> Scope:
        return self._unshifted or self

    def _changed(self, **changes: object) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), **changes)
        return other

    def shifted(self, shifts: dict[Member, Value]) -> Self:
        return self._changed(known={}, closed={}, shifts=shifts, _unshifted=self.fixed)

    def copy(self) -> Self:
        return self._changed(
            known=self.known.copy(), closed=self.closed.copy(), applied=self.applied.copy(), draws=self.draws.copy()
        )

    def forgetting(self, moving: Set[Var]) -> Self:
        """A scope for the same point after these symbols have moved."""
        reach, is_steady = self.dependence.reach, moving.isdisjoint
        return self._changed(
            known={member: value for member, value in self.known.items() if is_steady(reach(member[0]))},
            closed={term: value for term, value in self.closed.items() if is_steady(reach(term))},
            applied={form: values for form, values in self.applied.items() if is_steady(reach(form.family))},
            draws={member: draw for member, draw in self.draws.items() if is_steady(reach(draw[1]))},
        )

    def realising(self, realised: dict[Source, Value]) -> Self:
        fixed = self._changed(known={}, closed={}, shifts={}, realised=realised, _unshifted=None)
        return fixed.shifted(self.shifts) if self.shifts else fixed

    def size(self, term: Term, bound: Bound) -> int:
        size = self.value(term, bound)
        if type(size) is not fmpq or size.q != 1 or (count := int(size)) < 1:
            raise Undefined(term)
        return count

    def shape(self, shape: Shape | None, bound: Bound) -> tuple[int, int]:
        if shape is None:
            return 1, 1
        rows, columns = self.size(shape[0], bound), self.size(shape[1], bound)
        self.spend(rows * columns)
        return rows, columns

    def zeros(self, shape: Shape | None, bound: Bound) -> Value:
        rows, columns = self.shape(shape, bound)
        return assemble(rows, columns, [NIL] * (rows * columns))

    def end(self, term: Term, bound: Bound) -> Value:
        """One end of a range. An infinite one is a float."""
        return _infinite(term) or self.value(term, bound)

    def keys(self, indices: tuple[Term, ...], bound: Bound) -> Indices:
        if len(indices) == 1:
            return (_key(self.value(indices[0], bound)),)
        return tuple([_key(self.value(index, bound)) for index in indices])

    def member(self, term: Var, bound: Bound) -> Member:
        return (family(term), self.keys(term.indices, bound)) if term.indices else (term, ())

    def variable(self, term: Var, bound: Bound) -> Value:
        return self._value_of(self.member(term, bound), bound)

    def _value_of(self, member: Member, bound: Bound) -> Value:
        if self.shifts and member in self.shifts:
            return self.shifts[member]
        if bound and member[0] in self.premises.definitions and self._captured(member[0], bound):
            return self._look_up(member, bound)
        if (value := self.known.get(member)) is None:
            value = self.known[member] = self._look_up(member, bound)
        return value

    def _captured(self, symbol: Symbol, bound: Bound) -> Bound:
        """A definition reads as if its body stood in the symbol's place, so it sees the variables bound there."""
        if self.dependence.capturable.isdisjoint(bound):
            return NOTHING
        mentioned = self.dependence.captured_by(symbol)
        return {variable: value for variable, value in bound.items() if variable in mentioned}

    def _look_up(self, member: Member, bound: Bound) -> Value:
        symbol, indices = member
        if symbol in self.premises.definitions and (value := self._defined(member, bound)) is not None:
            return value
        if self._unshifted:
            return self._unshifted._value_of(member, bound)
        if symbol.random and self.premises.moments:
            return self._chance.variable(symbol, indices, self.shape(symbol.shape, bound), self.value)
        if symbol.shape is None:
            return self.point.read((symbol, indices, ()), self.value)
        shape = self.shape(symbol.shape, bound)
        return assemble(*shape, self.point.read_all(cells_of_matrix(symbol, indices, shape), self.value))

    def _defined(self, member: Member, bound: Bound) -> Value | None:
        symbol, indices = member
        values, captured = list(map(fmpq, indices)), self._captured(symbol, bound)
        for definition in self.dependence.candidates(symbol, indices):
            if (value := self._expand(definition, values, captured)) is not None:
                if symbol.sort != "real" and type(value) is fmpq and not _is_of_sort(symbol, value):
                    raise Undefined(definition.body)
                return self.zeros(symbol.shape, bound) if is_nil(value) else value
        return None

    def _expand(self, definition: Definition, values: list[Value], bound: Bound) -> Value | None:
        """The body's value at these indices or arguments, if the definition covers them."""
        ranges = self.premises.rules.get(definition)
        scope = self if ranges is None else self.fixed
        if values:
            pairs: list[tuple[Any, Value]] = list(zip(arguments(definition.head), values, strict=True))
            bound = bound | {place: value for place, value in pairs if place in definition.parameters}
            self.spend(EXPANSION_WORK + len(pairs))
            for place, value in pairs:
                if bound.get(place) is not value and not _is_same(scope.value(place, bound), value):
                    return None
        if ranges and not all(scope._is_within(span, bound) for span in ranges):
            return None
        return scope.value(definition.body, bound)

    def _is_within(self, span: Range, bound: Bound) -> bool:
        for limit, outside in ((span.lower, -1), (span.upper, 1)):
            if limit and not _infinite(limit):
                side = sign_of(subtract(without_slopes(bound[span.variable]), self.value(limit, bound)))
                if side is None:
                    raise Undefined(limit)
                if side == outside:
                    return False
        return True

    def application(self, term: Apply, bound: Bound) -> Value:
        values = [self.value(argument, bound) for argument in term.args]
        return blaming(term, self._apply, term, values, term.derivatives, bound)

    def _apply(self, term: Apply, values: list[Value], places: tuple[int, ...], bound: Bound) -> Value:
        if places:
            place = places[0]

            def varied(argument: Value) -> Value:
                return self._apply(term, [*values[:place], argument, *values[place + 1 :]], places[1:], bound)

            return derivative(varied, values[place], UNIT)
        symbol = term.name, len(values)
        for definition in self.premises.definitions.get(symbol, ()):
            if (value := self._expand(definition, values, self._captured(symbol, bound))) is not None:
                return value
        form = form_of(term)
        inputs = dict(zip(form.parameters, values, strict=True))
        scalars = [self.value(scalar, inputs) for scalar in form.scalars] if form.weights else values
        coefficients = self.coefficients(form)
        self.spend(len(coefficients))
        value = combination(scalars, coefficients)
        for factor in form.envelope if self.problem.decaying else ():
            value = multiply(value, self.value(factor, inputs))
        return value

    def coefficients(self, form: Arbitrary) -> list[Value]:
        if form not in self.applied:
            if form.head.shape or form.head.random:
                self.applied[form] = list(map(self.fixed.value, form.coefficients))
            else:
                self.applied[form] = self.point.read_all(form.cells, self.fixed.value)
        return self.applied[form]


def blaming(culprit: Term, function: Callable[..., Any], *values: Any) -> Any:
    try:
        return function(*values)
    except Undefined:
        raise Undefined(culprit) from None


def _is_of_sort(symbol: Var, value: Value) -> bool:
    return bool(value.q == 1 and (symbol.sort != "size" or value >= 1))


def _key(index: Value) -> Hashable:
    if type(index) is not fmpq:
        raise Unsupported("an index varies continuously" if isinstance(index, Lifted) else "an index is irrational")
    return int(index) if index.q == 1 else index


def _infinite(term: Term) -> float:
    """+∞ or −∞ if the term is one of them, and otherwise zero."""
    match term:
        case Const("infinity"):
            return float("inf")
        case Mul((Num(sign), inner)):
            return _infinite(inner) if sign > 0 else -_infinite(inner)
    return 0.0


def _is_same(first: Value, second: Value) -> bool:
    """Whether an argument is the one at which a function's value is stated."""
    if type(first) is fmpq and type(second) is fmpq:
        return first == second
    gap = subtract(first, second)
    if is_zero(gap) is not False:
        return True
    if is_zero(without_slopes(gap)) is not False:
        raise Unsupported("it differentiates a function that is defined at one point only")
    return False
