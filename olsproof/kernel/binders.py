"""Normal forms of sums, products, integrals, limits and expectations, with the conditions that they need."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from olsproof.terms import (
    INFINITY,
    ZERO,
    Add,
    Apply,
    Binder,
    Covariance,
    Integral,
    Limit,
    Mul,
    Product,
    Property,
    Range,
    Relation,
    Term,
    Var,
    as_term,
    family,
    free_variables,
    is_scalar,
    map_children,
    shape_of,
    substitute,
    subterms,
)

from .chains import Letter
from .closed_forms import is_polynomial, leading_coefficient, limit, needs_to_converge
from .conditions import fails, is_evident
from .derivatives import exposed, renamed, unfold
from .expectations import expectation
from .matrices import Grid
from .poly import POSITIVE, Poly, UndecidedError
from .signs import factored_level, plain_sides
from .sums import MAX_WRITTEN_OUT, multiply, runs_forward, total
from .transform import Domain

if TYPE_CHECKING:
    from .normalise import Scope

ENDS = {INFINITY: 1, -INFINITY: -1}
NEIGHBOURHOOD = r"\operatorname{near}"


def binder_grid(scope: Scope, term: Binder) -> Grid:
    variable, body = renamed(term.variable, term.body, scope.problem.definitions)
    if isinstance(term, Integral) and term.lower and (term.lower == INFINITY or term.upper == -INFINITY):
        return scope.grid(-Integral(variable, term.upper, term.lower, body))
    if variable.indices and _has_twin(
        variable, exposed(body, frozenset([family(variable)]), scope.problem.definitions)
    ):
        raise UndecidedError("it binds one member of a family that may be another")
    domain, over = _domain(scope, replace(term, variable=variable))
    length = None if domain.lower is None or domain.upper is None else domain.upper - domain.lower
    if domain.integer and any(end.offset.q > 1 for end in domain.polys if not end.atoms):
        raise UndecidedError("a limit of a sum is no whole number")
    if domain.finite and length is not None:
        count = (length + 1).whole_number
        if count is not None and count <= MAX_WRITTEN_OUT and not _is_random(domain.polys[0]):
            return _written_out(scope, term, variable, body, count)
    if not runs_forward(domain):
        raise UndecidedError("the upper limit of a sum may lie below its lower limit")
    dummy, inside = scope.bind(over, domain)
    grid = inside.grid(body)
    if isinstance(term, Product):
        if not domain.finite or not is_scalar(body):
            raise UndecidedError("it has a product of matrices, or one with no limits")
        return grid.map(lambda cell: multiply(dummy, cell))
    if not domain.finite:
        if length is None or not all(is_polynomial(cell, dummy) for cell, _, _ in grid.blocks()):
            _require_convergence(scope, term)
        for needed in needs_to_converge(dummy, grid.cells[0][0]) if is_scalar(body) else ():
            if (sides := plain_sides(needed)) is not None:
                scope.require(">", sides[0], needed, sides[1])
    forward = length is None or domain.finite or factored_level(length)
    return grid.map(lambda cell: scope.noting(total(dummy, cell), lambda: forward and factored_level(cell)))


def _domain(scope: Scope, term: Binder) -> tuple[Domain, Range]:
    variable, discrete = term.variable, not isinstance(term, Integral)
    if term.lower is None or variable.shape is not None:
        # All that matters of a set, or of a region of vectors, is that it is the same each time it is named.
        name = Apply(f"{type(term).__name__} over", (term.lower or ZERO, term.upper, *(variable.shape or ())))
        within = scope.scalar(_finite(name))
        return Domain(discrete and variable.sort != "real", within=within), Range(variable, within=term.upper)
    lower, upper = _end(scope, term.lower, -1), _end(scope, term.upper, 1)
    return Domain(discrete, lower, upper), Range(
        variable, None if lower is None else term.lower, None if upper is None else term.upper
    )


def _end(scope: Scope, term: Term, side: int) -> Poly | None:
    """A limit of a range: None if it is infinite on its own side."""
    if INFINITY not in subterms(term):
        return scope.scalar(term)
    value, infinity = scope.scalar(_finite(term)), scope.scalar(_finite(INFINITY))
    parts = value.separate(lambda atom: infinity.atom in atom.contents)
    slopes = [slope for monomial, slope in parts.items() if scope.ring.monomial(monomial) == infinity]
    if len(slopes) != len(parts) - (() in parts) or not slopes or factored_level(slopes[0] * side) != POSITIVE:
        raise UndecidedError("it computes with infinity")
    return None


def _written_out(scope: Scope, term: Binder, variable: Var, body: Term, count: int) -> Grid:
    assert term.lower is not None
    if count < 0:
        raise UndecidedError("the upper limit of a sum lies below its lower limit")
    body = exposed(body, frozenset([variable]), scope.problem.definitions)
    scope.ring.spend(count * len(subterms(body)))
    start = scope.scalar(term.lower).whole_number
    values = [term.lower + step if start is None else as_term(start + step) for step in range(count)]
    parts = tuple(substitute(body, {variable: value}) for value in values)
    if not parts:
        if isinstance(term, Product) and not is_scalar(body):
            raise UndecidedError("it has a product of no matrices")
        return Grid.of(scope.ring.number(isinstance(term, Product)), *scope.sizes(shape_of(body)))
    return scope.grid(Mul(parts) if isinstance(term, Product) else Add(parts))


def limit_grid(scope: Scope, term: Limit) -> Grid:
    variable, body = renamed(term.variable, term.body, scope.problem.definitions)
    point, side = None if term.upper in ENDS else scope.scalar(term.upper), _side(scope, term)
    # What the body needs, it needs only near the point, so it is learnt of a variable that has no other use.
    near = Range(variable, within=Apply(NEIGHBOURHOOD, (term.upper,)))
    dummy, inside = scope.bind(near, Domain(variable.sort != "real", within=scope.scalar(Var(repr(term)))))
    used, earlier = scope.ring.used, set(scope.ring.used)
    grid = inside.grid(body).map(lambda cell: limit(dummy, cell, point, side))
    for needed in [
        fact for fact in used if isinstance(fact, Relation) and fact.each == (near,) and fact not in earlier
    ]:
        value = inside.scalar(needed.left - needed.right)
        del used[needed]
        leading = [leading_coefficient(dummy, value, point, way) for way in ((side,) if side else (1, -1))]
        if all(found is not None and fails(needed.operator, found) for found in leading):
            raise UndecidedError("it is undefined near the point of a limit")
        if not all(found is not None and is_evident(needed.operator, found) for found in leading):
            scope.ring.rely([needed])
    return grid


def _side(scope: Scope, term: Limit) -> int:
    """Whether a limit is taken from below (1), from above (−1), or from what may be either side (0)."""
    if term.upper in ENDS:
        return ENDS[term.upper]
    if term.lower is None:
        return 0
    if term.lower in ENDS:
        return -ENDS[term.lower]
    gap = scope.scalar(term.upper - term.lower)
    return bool(factored_level(gap)) - bool(factored_level(-gap))


def mean_grid(scope: Scope, written: Term, body: Grid, given: tuple[Term, ...]) -> Grid:
    ends = [end for over in scope.ranges for end in (over.lower, over.upper) if end]
    if any(variable.random for end in ends for variable in free_variables(end) & free_variables(written)):
        raise UndecidedError("it has an expectation of a random limit of its own sum")
    known: list[Poly] = []
    for part in given:
        if is_scalar(part):
            known.append(scope.scalar(part))
        elif isinstance(part, Var) and unfold(part, scope.problem.definitions) is None:
            known.append(max(atom for atom in scope.grid(part).cells[0][0].contents if isinstance(atom, Letter)).poly)
        else:
            known += scope.grid(part).arrays()
    if any(_is_random(cell) for cell, _, _ in body.blocks()):
        _require_convergence(scope, written)
    elif scope.problem.conditions.premise and isinstance(written, Covariance):
        raise UndecidedError("it states a variance of what is not known to be random")
    return body.map(lambda cell: scope.noting(expectation(cell, tuple(known)), lambda: factored_level(cell)))


def _require_convergence(scope: Scope, term: Term) -> None:
    if not scope.problem.conditions.premise:  # a premise that gives its value says so itself
        scope.ring.rely([Property("converges", term)])


def _is_random(poly: Poly) -> bool:
    return any(atom.random for atom in poly.atoms)


def _finite(term: Term) -> Term:
    return Var("∞") if term == INFINITY else map_children(term, _finite)


def _has_twin(variable: Var, body: Term) -> bool:
    """Whether the body has another member of a variable's family, whose indices may equal its own."""
    others = [term for term in subterms(body) if isinstance(term, Var) and family(term) == family(variable)]
    return any(other != variable and any(map(free_variables, other.indices + variable.indices)) for other in others)
