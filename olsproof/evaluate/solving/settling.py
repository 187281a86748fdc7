"""Making a point meet all the premises.

The steps of a document rest on much the same equations, in the same order. So the progress after each equation is
remembered, under all that it depends on: a remembered result is the one that solving would give.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache

from olsproof.evaluate.points.evaluator import Evaluator
from olsproof.evaluate.points.instances import claim_instances, is_open, window_of
from olsproof.evaluate.points.point import Cell, Point
from olsproof.evaluate.points.scope import NOTHING
from olsproof.evaluate.values.budget import Budget
from olsproof.evaluate.values.failures import Undefined, Unsupported, afresh
from olsproof.terms import Relation, Term

from .conditions import check_conditions
from .solver import Solver


def settle(point: Point, subject: Relation | Term | None, frozen: frozenset[Cell] = frozenset()) -> None:
    """Move cells that are not frozen until the premises hold at all the indices that the subject reads.

    Raises `Undefined` if they do not.
    """
    premises, is_new = point.problem.premises, not point.cells
    if not premises.equations and not premises.conditions:
        return
    window = _window(point, subject)
    if is_new and premises.equations:
        _resume(point, window)
    else:
        solver = Solver(point, frozen)
        for equation in point.problem.equations:
            solver.solve(equation, window)
    check_conditions(point, window)


def _window(point: Point, subject: Relation | Term | None) -> range:
    premises, scope = point.problem.premises, Evaluator(point)
    facts = (*premises.equations, *premises.conditions)
    if subject and any(isinstance(fact, Relation) and is_open(fact) for fact in facts):
        for bound in claim_instances(scope, subject) if isinstance(subject, Relation) else [NOTHING]:
            for side in (subject.left, subject.right) if isinstance(subject, Relation) else (subject,):
                scope.value(side, bound)
    return window_of(scope)


@lru_cache(maxsize=256)
def _filed(_: Hashable) -> list[tuple[Solver, Undefined | Unsupported | None]]:
    return []


def _resume(point: Point, window: range) -> None:
    allowance = point.budget.piece
    solver, failure = Solver(point.variant({}, Budget(allowance)), frozenset()), None
    earlier: Hashable = point.kind(), allowance
    for equation in point.problem.equations:
        if not (filed := _filed((earlier, equation, equation.each and window, point.recipe(equation)))):
            filed.append(_advanced(solver, point, equation, window))
        solver, failure = filed[0]
        earlier = solver
        if failure:
            break
    point.adopt(solver.point)
    point.budget.spend(allowance - solver.point.budget.left)
    if failure:
        raise afresh(failure)


def _advanced(
    earlier: Solver, like: Point, equation: Relation, window: range
) -> tuple[Solver, Undefined | Unsupported | None]:
    point = like.variant({}, Budget(like.budget.piece, earlier.point.budget.left))
    point.adopt(earlier.point)
    solver = earlier.continued_at(point)
    try:
        solver.solve(equation, window)
    except (Undefined, Unsupported) as failure:
        return solver, afresh(failure)
    return solver, None
