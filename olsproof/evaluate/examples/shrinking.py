"""Simplifying a counterexample: the smallest sizes, then the fewest non-zero values, then the smallest values."""

from __future__ import annotations

from collections.abc import Iterator

from flint import arb, fmpq

from olsproof.evaluate.judge import Verdict, judge
from olsproof.evaluate.points.evaluator import Evaluator
from olsproof.evaluate.points.instances import instances, is_open
from olsproof.evaluate.points.point import Cell, Point
from olsproof.evaluate.solving.settling import settle
from olsproof.evaluate.values.arithmetic import Value, middle
from olsproof.evaluate.values.budget import Budget
from olsproof.evaluate.values.failures import TooLarge, Undefined, Unsupported
from olsproof.terms import Relation

SHRINKING_WORK = 250_000
MAX_ROUNDS = 3
_SIMPLEST = [fmpq(*pair) for pair in ((0, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (-2, 1), (3, 1), (4, 1), (1, 4), (1, 3))]
_IRRATIONAL = 100


def _complexity(value: Value) -> int:
    if type(value) is arb:
        return _IRRATIONAL
    return _SIMPLEST.index(value) if value in _SIMPLEST else len(_SIMPLEST) + int(value.height_bits())


class Shrinker:
    """Each pass proposes a simpler point, which is kept if it can be made to meet the premises and still fails."""

    def __init__(self, claim: Relation, point: Point, verdict: Verdict) -> None:
        self._claim, self.point, self.verdict = claim, point, verdict
        self._start = {cell: middle(value) for cell, value in point.cells.items()}
        self._budget = Budget(SHRINKING_WORK)

    def shrink(self) -> None:
        try:
            self._offer({}, frozenset(), force=True)
            for _ in range(MAX_ROUNDS):
                before = self._cost(self.point)
                for changes in self._proposals():
                    if any(self.point.cells.get(cell, new) != new for cell, new in changes.items()):
                        self._try(changes)
                if self._cost(self.point) == before:
                    return
        except TooLarge:
            return

    def _cost(self, point: Point) -> tuple[int, ...]:
        sizes = sum(int(value) for cell, value in point.cells.items() if self._is_size(cell))
        return sizes, sum(_complexity(value) + 2 * (value != 0) for value in point.cells.values())

    def _is_size(self, cell: Cell) -> bool:
        symbol = cell[0]
        return symbol.sort == "size" or self.point.problem.survey.roles.get(symbol) in ("dimension", "length")

    def _proposals(self) -> Iterator[dict[Cell, Value]]:
        wholes = [cell for cell in self.point.cells if self.point.is_whole(cell[0])]
        indices = [cell for cell in wholes if self.point.problem.survey.roles.get(cell[0]) == "index"]
        generic = {cell: value for cell, value in self._start.items() if not self.point.is_whole(cell[0])}
        yield dict.fromkeys(wholes, fmpq(1))
        yield dict.fromkeys(indices, fmpq(1))
        for cell in sorted(wholes, key=self._is_size):
            size = 0
            while size < min(self.point.cells.get(cell, 0), 12):
                yield {cell: fmpq(size)}
                if self._is_size(cell) and self.point.cells.get(cell, 0) > size:
                    # The values that were simplified for the old size may be too special for this one.
                    yield {**generic, cell: fmpq(size)}
                size += 1
        reals = [cell for cell in self.point.cells if not self.point.is_whole(cell[0])]
        yield {cell: fmpq(middle(self.point.cells[cell]).ceil()) for cell in reals}
        for symbol in dict.fromkeys(cell[0] for cell in reals):
            yield {cell: fmpq(0) for cell in reals if cell[0] == symbol}
        for cell in reals:
            yield from self._simpler(cell)

    def _simpler(self, cell: Cell) -> Iterator[dict[Cell, Value]]:
        if cell not in self.point.cells:
            return
        value = middle(self.point.cells[cell])
        rounded = [fmpq((value * parts).round(), parts) for parts in (1, 10)]
        for candidate in (*_SIMPLEST, *rounded):
            if cell in self.point.cells and _complexity(candidate) < _complexity(self.point.cells[cell]):
                yield {cell: candidate}

    def _try(self, changes: dict[Cell, Value]) -> None:
        """Solving the premises again should not spoil the values that are simple already."""
        before, held = self.point, frozenset(changes if len(changes) == 1 else ())
        if self.point.problem.premises.equations:
            self._offer(changes, held.union(cell for cell, value in before.cells.items() if value in _SIMPLEST))
        if self.point is before:
            self._offer(changes, held)

    def _offer(self, changes: dict[Cell, Value], frozen: frozenset[Cell], force: bool = False) -> None:
        cells = {cell: middle(value) for cell, value in self.point.cells.items()} | changes
        point = self.point.variant(cells, self._budget)
        self._budget.spend(100 + len(cells))
        try:
            lookup = Evaluator(point).value
            if not all(point.admits(cell, value, lookup) for cell, value in changes.items()):
                return
            settle(point, self._claim, frozen)
            point.reads = {}
            verdict = judge(point, self._claim)
            if verdict.holds is not False or not self._indices_in_range(point):
                return
            if point.unmet or not point.unconfirmed.keys() <= self.point.unconfirmed.keys():
                return
            if verdict.scope.analyst.guessed and not self.verdict.scope.analyst.guessed and not force:
                return
            read_premises(verdict.scope)
        except TooLarge:
            raise
        except (Undefined, Unsupported):
            return
        point.cells = {cell: value for cell, value in point.cells.items() if cell in point.reads}
        if force or self._cost(point) < self._cost(self.point):
            self.point, self.verdict = point, verdict

    def _indices_in_range(self, point: Point) -> bool:
        indices = [value for cell, value in point.cells.items() if point.problem.survey.roles.get(cell[0]) == "index"]
        if not indices:
            return True
        lowest, highest = point.index_range(Evaluator(point).value)
        return all(lowest <= index <= highest for index in indices)


def read_premises(scope: Evaluator) -> None:
    """Look up the symbols of the premises, so that a reader is shown enough to check those too."""
    premises = scope.premises
    for fact in (*premises.equations, *premises.conditions):
        if isinstance(fact, Relation) and not is_open(fact):
            for bound in instances(scope, fact.each, range(0)):
                scope.value(fact.left, bound), scope.value(fact.right, bound)
