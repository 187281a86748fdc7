"""Whether the solver has met the premises in one special way only, where a false claim may hold by chance."""

from __future__ import annotations

from collections.abc import Sequence

from olsproof.evaluate.points.point import Point
from olsproof.evaluate.values.arithmetic import is_nil
from olsproof.terms import Var


def are_degenerate(points: Sequence[Point]) -> bool:
    """A symbol is zero at every point, or it is constant although others in its equation vary.

    Either is what solving for one factor of a product looks like, when the other factor could have vanished too.
    """
    problem = points[0].problem
    varying: set[Var] = set()
    nonzero: set[Var] = set()
    reals = {symbol for symbol, _, _ in points[0].cells if not points[0].is_whole(symbol)}
    for cell, value in points[0].cells.items():
        if cell[0] in reals and any(point.cells.get(cell, value) != value for point in points[1:]):
            varying.add(cell[0])
        if not is_nil(value):
            nonzero.add(cell[0])
    constant = reals - varying
    linked = (reals & problem.reach(equation) for equation in problem.premises.equations)
    return any(symbols & constant and (symbols & varying or (symbols & constant) - nonzero) for symbols in linked)
