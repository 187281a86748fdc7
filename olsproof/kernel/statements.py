"""From facts to polynomials: what a premise says, and what a claim asks for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import product

from olsproof.terms import (
    INEQUALITIES,
    MINUS_ONE,
    MIRRORED,
    ONE,
    PLUS_MINUS,
    ZERO,
    Apply,
    Call,
    Fact,
    Identity,
    Independent,
    Matrix,
    Pow,
    Property,
    Relation,
    Sample,
    ShapeError,
    SubstitutionError,
    Term,
    Var,
    common_shape,
    family,
    is_scalar,
    shape_of,
    subterms,
    with_sign,
)

from .conditions import LEVELS
from .derivatives import unfold
from .elementary import learn
from .grids import require_invertible
from .matrices import Grid, determinant, entrywise, inverse
from .normalise import Problem, Scope
from .poly import POSITIVE, Poly, UndecidedError
from .signs import learn_nonzero, require_nonnegative
from .transform import Domain

UNREADABLE = (UndecidedError, ShapeError, SubstitutionError)


def oriented(relation: Relation) -> Relation:
    """The relation with > or ≥ in place of < or ≤."""
    if relation.operator not in ("<", "≤"):
        return relation
    return Relation(MIRRORED[relation.operator], relation.right, relation.left, relation.each)


def quantified(problem: Problem, relation: Relation) -> Scope:
    """The scope in which a relation's own variables stand for every value."""
    scope = problem.top
    for over in relation.each:
        integer = over.variable.sort != "real"
        limits = [None if limit is None else scope.scalar(limit) for limit in (over.lower, over.upper)]
        if (
            over.within
            or over.variable.shape
            or over.variable.indices
            or (any(limit is not None for limit in limits) and not integer)
        ):
            raise UndecidedError("it ranges over matrices, or over an interval")
        lower, upper = limits
        if over.variable.sort == "size" and lower is None:
            lower = problem.ring.one
        if lower is not None and upper is not None and not require_nonnegative(upper - lower):
            raise UndecidedError("it ranges over what may be no values")
        _, scope = scope.bind(over, Domain(integer, lower, upper))
    return scope


def difference(scope: Scope, left: Term, right: Term) -> Grid:
    common_shape(left, (left, right))
    if left == ZERO or (isinstance(left, Identity) and right != ZERO):
        second = scope.grid(right)
        return entrywise(scope.grid_like(left, second), second, Poly.__sub__)
    first = scope.grid(left)
    return entrywise(first, scope.grid_like(right, first), Poly.__sub__)


def claimed(scope: Scope, claim: Relation) -> Grid:
    """A matrix that is zero only if the two sides are equal."""
    for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
        while isinstance(side, Var | Apply) and (body := unfold(side, scope.problem.definitions)):
            side = body
        if isinstance(side, Pow) and side.exponent == MINUS_ONE and not is_scalar(side):
            blocks = scope.grid(side.base)
            if len(blocks.heights) > 1 and any(blocks.heights):
                # A square matrix with a right inverse has no other, so a block inverse needs no formula.
                return difference(scope, side.base * other, Identity(shape_of(side)[0]))
    if PLUS_MINUS in subterms(claim.right) and PLUS_MINUS not in subterms(claim.left) and is_scalar(claim.left):
        gaps = (difference(scope, claim.left, with_sign(claim.right, sign)) for sign in (ONE, MINUS_ONE))
        return Grid.of(scope.ring.product(gap.cells[0][0] for gap in gaps))
    return difference(scope, claim.left, claim.right)


@contextmanager
def reading(problem: Problem, fact: Fact) -> Iterator[dict[Fact, None]]:
    """Collects what reading a fact relies on, apart from the rest: the proof may never use this fact."""
    ring = problem.ring
    outer, ring.used = ring.used, {fact: None}
    problem.conditions.premise = frozenset([fact])
    problem.forget()
    try:
        yield ring.used
    finally:
        problem.adopt_inverses(frozenset(ring.used))
        ring.used, problem.conditions.premise = outer, frozenset()
        problem.forget()


def prepare(problem: Problem, given: Sequence[Fact]) -> None:
    """Take in the facts that shape normal forms: symmetry, independence, signs and invertibility."""
    ring = problem.ring
    for fact in given:
        letter = _symmetric_letter(fact)
        if letter is not None:
            ring.symmetric[family(letter)] = fact
        if isinstance(fact, Independent | Sample):
            ring.independence.append(fact)
    for fact in given:
        if isinstance(fact, Property) or (isinstance(fact, Relation) and fact.operator in ("≠", *INEQUALITIES)):
            with suppress(*UNREADABLE), reading(problem, fact) as used:
                if isinstance(fact, Property):
                    _learn_property(problem, fact, used)
                else:
                    _learn_bound(problem, oriented(fact), used)


def _symmetric_letter(fact: Fact) -> Var | None:
    match fact:
        case Property("positive definite" | "positive semidefinite", Var() as letter) if not letter.indices:
            return letter
        case Relation("=", Call("transpose", (Var() as letter,)), other) | Relation(
            "=", other, Call("transpose", (Var() as letter,))
        ):
            return letter if other == letter and not letter.indices else None
    return None


def _listed(side: Term) -> list[Term]:
    """A bound on a written-out column, as in `a, b > 0`, is a bound on each entry."""
    return [cell for (cell,) in side.rows] if isinstance(side, Matrix) and len(side.rows[0]) == 1 else [side]


def _learn_bound(problem: Problem, fact: Relation, used: dict[Fact, None]) -> None:
    scalars = is_scalar(fact.left), is_scalar(fact.right)
    if fact.operator == "≠":
        if all(scalars):  # a vector that is not zero may have zero entries
            learn_nonzero(quantified(problem, fact).scalar(fact.left - fact.right), frozenset(used))
        return
    for left, right in product(_listed(fact.left), _listed(fact.right)):
        if not (any(scalars) and is_scalar(left) and is_scalar(right)):
            return
        learn(quantified(problem, fact).scalar(left - right), LEVELS[fact.operator], frozenset(used))


def _learn_property(problem: Problem, fact: Property, used: dict[Fact, None]) -> None:
    if fact.name in ("positive definite", "positive semidefinite"):
        problem.semidefinite[fact.subject] = fact
    if fact.name in ("positive definite", "invertible"):
        grid = problem.top.grid(fact.subject)
        require_invertible(problem.top, fact.subject)
        if fact.name == "positive definite":
            problem.semidefinite[fact.subject**-1] = fact
            learn(determinant(grid), POSITIVE, frozenset(used))
        inverse(grid)
