"""By how much some equations miss, as the solver moves a few cells."""

from collections.abc import Iterable
from typing import NamedTuple

from olsproof.evaluate.points.evaluator import Evaluator
from olsproof.evaluate.points.point import Cell
from olsproof.evaluate.points.scope import Bound
from olsproof.evaluate.values.arithmetic import Value, subtract
from olsproof.evaluate.values.comparison import scalars
from olsproof.terms import Relation

EQUATION_WORK = 10


class Equation(NamedTuple):
    """One instance of a premise, and the cells that it reads."""

    relation: Relation
    bound: Bound
    cells: dict[Cell, None]

    def sides(self, scope: Evaluator) -> tuple[Value, Value]:
        scope.spend(EQUATION_WORK)
        return scope.value(self.relation.left, self.bound), scope.value(self.relation.right, self.bound)

    def gaps(self, scope: Evaluator) -> list[Value]:
        return scalars(subtract(*self.sides(scope)))


class Residual:
    """What does not depend on the moving cells is worked out once. `scope` has the values before any move."""

    def __init__(self, scope: Evaluator, equations: list[Equation], moving: Iterable[Cell]) -> None:
        self._equations = equations
        self.start = self._gaps(scope)
        self._steady = scope.forgetting({symbol for symbol, _, _ in moving})

    def _gaps(self, scope: Evaluator) -> list[Value]:
        return [gap for equation in self._equations for gap in equation.gaps(scope)]

    def __call__(self) -> list[Value]:
        return self._gaps(self._steady.copy())
