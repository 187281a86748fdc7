"""Solving residuals that are affine in some cells, by Gaussian elimination on their finite differences."""

from __future__ import annotations

from typing import NamedTuple

from olsproof.evaluate.points.point import Cell, Point
from olsproof.evaluate.values.arithmetic import NIL, UNIT, Value, magnitude, middle
from olsproof.evaluate.values.comparison import TIGHT, is_small

from .residuals import Residual

SPARE_CELLS = 8  # that may turn out not to help, beyond one for each residual


def eliminate(point: Point, cells: list[Cell], residual: Residual, base: list[Value] | None = None) -> bool | None:
    """Take in one unknown at a time, so that no more cells move than need to.

    `base` is the residual before any move, if that is known. None means that the point moved, but that a redundant
    residual is only a tight ball around zero.
    """
    values = point.cells
    values.update({cell: middle(values[cell]) for cell in cells})
    base = base or residual()
    scale = max([1.0, *map(magnitude, base)])
    pivots: list[tuple[int, _Combination]] = []
    goal = _Combination(base, {})
    for tried, cell in enumerate(cells):
        if goal.is_met(scale) or tried - len(pivots) > len(base) + SPARE_CELLS:
            break
        values[cell] += 1
        moved = residual()
        values[cell] -= 1
        if len(moved) != len(base):
            return False
        column = _Combination([after - before for after, before in zip(moved, base, strict=True)], {cell: UNIT})
        point.budget.spend(len(base) * (len(pivots) + 1) // 2)
        for row, pivot in pivots:
            column = column.cleared(row, pivot)
        if (lead := next((row for row, gap in enumerate(column.gaps) if gap != 0), None)) is not None:
            pivots.append((lead, column))
            goal = goal.cleared(lead, column)
    if not goal.is_met(scale):
        return False
    values.update({cell: values[cell] + step for cell, step in goal.steps.items()})
    return all(gap == 0 for gap in goal.gaps) or None


class _Combination(NamedTuple):
    """A change of some cells, and its effect on each residual."""

    gaps: list[Value]
    steps: dict[Cell, Value]

    def cleared(self, row: int, pivot: _Combination) -> _Combination:
        if self.gaps[row] == 0:
            return self
        times = self.gaps[row] / pivot.gaps[row]
        gaps = [gap if other == 0 else gap - times * other for gap, other in zip(self.gaps, pivot.gaps, strict=True)]
        gaps[row] = NIL
        return _Combination(gaps, self.steps | {c: self.steps.get(c, NIL) - times * s for c, s in pivot.steps.items()})

    def is_met(self, scale: float) -> bool:
        return all(gap == 0 or (not gap != 0 and is_small(gap, scale, TIGHT)) for gap in self.gaps)  # noqa: SIM202
