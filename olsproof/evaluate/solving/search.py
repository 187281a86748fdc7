"""Finding points of a given kind at which the premises hold and the terms are defined."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from olsproof.evaluate.planning.noise import noise
from olsproof.evaluate.planning.problem import Problem
from olsproof.evaluate.points.point import STYLES, Order, Point, Regime, Style
from olsproof.evaluate.values.budget import CLOSED_WORK, Budget
from olsproof.evaluate.values.failures import TooLarge, Undefined, Unsupported
from olsproof.terms import Node, Relation, Term, Var

from .settling import settle

T = TypeVar("T")

POINT_WORK = 30
ATTEMPTS = 16  # for each kind of point
MAX_SURRENDERS = 3
EQUAL_SIZES_FROM = 12  # attempts after which the premises seem to force sizes to be equal

# What a symbol is tried as after its first failures; most logs, roots and series want one of these.
_LADDER: tuple[Style, ...] = ("positive", "unit", "small")


class Search:
    def __init__(self, problem: Problem, subject: Relation | Term | None, budget: Budget) -> None:
        self.problem, self._subject = problem, subject
        self.budget = budget
        self.rejected = 0
        self._searches = 0
        self._extended = False

    def find(self, regime: Regime, attempts: int, examine: Callable[[Point], T]) -> tuple[Point, T] | None:
        """After each failure, the symbols of the term or premise that failed are drawn in another style."""
        styles: dict[Var, Style] = {}
        failures = Counter[Var]()
        self._searches += 1
        surrenders = 0
        for attempt in range(attempts):
            seed = self._searches - 1 + 1001 * attempt
            point = Point(self.problem, self.budget, regime, seed, dict(styles), self._order(attempt))
            self.budget.spend(POINT_WORK)
            try:
                settle(point, self._subject)
                return point, examine(point)
            except TooLarge:
                if point.cells or self._extended:
                    raise
                self._extended = True
                self.budget.renew(CLOSED_WORK)
            except Undefined as failure:
                if not point.cells:
                    return None
                self.rejected += 1
                surrenders += point.gave_up
                if surrenders == MAX_SURRENDERS:
                    raise Unsupported("no way was found to solve one of its premises") from None
                self._restyle(point, failure.culprit, styles, failures)
        return None

    def _order(self, attempt: int) -> Order:
        if attempt >= EQUAL_SIZES_FROM and attempt % 2:
            return "equal"
        if attempt % 4 == 2:
            return "spread"
        return "shuffled" if attempt % 2 or attempt > 3 or (attempt == 0 and self._searches % 3 == 0) else "usual"

    def _restyle(self, point: Point, culprit: Node | None, styles: dict[Var, Style], failures: Counter[Var]) -> None:
        blamed = self.problem.reach(culprit) if culprit else None
        drawn = dict.fromkeys(symbol for symbol, _, _ in point.cells)
        suspects = [symbol for symbol in drawn if blamed is None or symbol in blamed] or list(drawn)
        ladder = [style for style in _LADDER if style != point.regime.style]
        for symbol in suspects:
            count = failures[symbol]
            failures[symbol] += 1
            if count < len(ladder):
                styles[symbol] = ladder[count]
            elif (bits := noise(symbol, point.seed, count)) % 10 < 7:
                styles[symbol] = STYLES[bits // 10 % len(STYLES)]
