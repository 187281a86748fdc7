"""Whether a term is affine in some unknowns, judged from its form."""

from __future__ import annotations

from olsproof.evaluate.planning.arbitrary import form_of
from olsproof.evaluate.planning.problem import Problem
from olsproof.terms import (
    Add,
    Apply,
    Call,
    Covariance,
    Derivative,
    Entry,
    Expect,
    Integral,
    Matrix,
    Mul,
    Num,
    Pow,
    Relation,
    Sum,
    Table,
    Term,
    Var,
    arguments,
    children,
    family,
    free_variables,
    symbol_of,
)

NONLINEAR = 1000
Degrees = dict[Var, int]  # of the bound variables


def is_affine(problem: Problem, relation: Relation, unknowns: frozenset[Var]) -> bool:
    known, key = problem.premises.affine, (relation, unknowns & problem.reach(relation))
    if key not in known:
        measure = _Measure(problem, unknowns)
        known[key] = all(measure.degree(side, {}) <= 1 for side in (relation.left, relation.right))
    return known[key]


class _Measure:
    """An upper bound on the total degree in the unknowns."""

    def __init__(self, problem: Problem, unknowns: frozenset[Var]) -> None:
        self._problem, self._unknowns = problem, unknowns
        self._definitions = problem.premises.definitions
        self._known: dict[tuple[object, ...], int] = {}

    def degree(self, term: Term, bound: Degrees) -> int:
        if isinstance(term, Var) and term in bound:
            return bound[term]
        if self._unknowns.isdisjoint(self._problem.reach(term)) and not any(bound.values()):
            return 0
        if (key := (term, *bound.items())) not in self._known:
            self._known[key] = min(self._degree(term, bound), NONLINEAR)
        return self._known[key]

    def _each(self, parts: tuple[Term | None, ...], bound: Degrees) -> list[int]:
        return [self.degree(part, bound) for part in parts if part]

    def _rigid(self, parts: tuple[Term | None, ...], bound: Degrees) -> int:
        return NONLINEAR * any(self._each(parts, bound))

    def _degree(self, term: Term, bound: Degrees) -> int:
        match term:
            case Var() | Apply():
                return self._of_symbol(term, bound)
            case Mul() | Call("hadamard"):
                return sum(self._each(children(term), bound))
            case Add() | Matrix() | Call("transpose" | "trace" | "diag"):
                return max(self._each(children(term), bound))
            case Pow(Call("norm", (base,)), Num(2 as times)) | Pow(base, Num(times)) if times >= 0 == times % 1:
                return self.degree(base, bound) * int(times)
            case Sum(variable, lower, upper, body) | Integral(variable, lower, upper, body):
                return self._rigid((lower, upper), bound) + self.degree(body, {**bound, variable: 0})
            case Table(_, _, others, body) | Expect(body, others):
                return self._rigid(others, bound) + self.degree(body, bound)
            case Entry(matrix, row, column):
                return self._rigid((row, column), bound) + self.degree(matrix, bound)
            case Covariance(left, right, given):
                return self._rigid(given, bound) + self.degree(left, bound) + self.degree(right, bound)
            case Derivative():
                return self._of_derivative(term, bound)
        return self._rigid(children(term), bound)

    def _of_derivative(self, term: Derivative, bound: Degrees) -> int:
        """It lowers by one the degree in the unknowns and its own variable together."""
        plain, variable = self.degree(term.body, bound), term.variable
        if plain in (0, NONLINEAR) or self._rigid(variable.indices, bound):
            return plain and NONLINEAR
        if variable in bound:
            return plain - (bound[variable] == 1)
        symbol = family(variable)
        wider = self if symbol in self._unknowns else _Measure(self._problem, self._unknowns | {symbol})
        return plain - (wider.degree(term.body, bound) == plain)

    def _of_symbol(self, term: Var | Apply, bound: Degrees) -> int:
        symbol = symbol_of(term)
        degrees = self._each(arguments(term), bound)
        found = [self._rigid(term.shape or (), bound)]
        definitions = self._definitions.get(symbol, ())
        if (
            isinstance(term, Apply)
            and any(one.head == term and not one.parameters for one in definitions)
            and free_variables(term).isdisjoint(bound)
        ):
            degrees = [0] * len(degrees)  # its arguments move with those of the definition
        elif isinstance(term, Var):
            found += symbol in self._unknowns, NONLINEAR * any(degrees)
        elif not self._problem.dependence.is_defined(form := form_of(term)):
            found += form.family in self._unknowns, NONLINEAR * (any(degrees) or bool(self._unknowns & form.weights))
        for definition in definitions:
            places = zip(arguments(definition.head), degrees, strict=True)
            inner = {
                place: degree for place, degree in places if isinstance(place, Var) and place in definition.parameters
            }
            found.append(self.degree(definition.body, bound | inner))
            found.append(NONLINEAR * (any(degrees) and len(inner) < len(degrees)))
        return max(found)
