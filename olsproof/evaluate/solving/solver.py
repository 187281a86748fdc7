"""Moving a point until it meets the equations among the premises.

Equations are met one at a time, by the first move that works: assign to, or solve for, cells that no earlier equation
reads; solve a linear system together with the earlier equations; find a root in one cell, with the earlier equations
solved again at each try. Which unknown moves varies from point to point, so that every branch gets sampled.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterable, Set

from flint import fmpq

from olsproof.evaluate.planning.noise import noise
from olsproof.evaluate.planning.survey import is_counted
from olsproof.evaluate.points.evaluator import Evaluator
from olsproof.evaluate.points.instances import instances, is_open
from olsproof.evaluate.points.point import Cell, Point
from olsproof.evaluate.points.scope import NOTHING, Bound
from olsproof.evaluate.values.arithmetic import Lifted, Value, entries, is_nil, middle, subtract
from olsproof.evaluate.values.comparison import LOOSE, TIGHT, compare, is_small, is_zero
from olsproof.evaluate.values.failures import Undefined
from olsproof.terms import Relation, Var

from .degree import is_affine
from .elimination import eliminate
from .residuals import Equation, Residual
from .roots import brackets, root_in

MAX_ROOT_CELLS = 3
ROOT_EVALUATIONS = 15  # about the fewest that find a root


class Solver:
    def __init__(self, point: Point, frozen: Set[Cell]) -> None:
        self.point, self._problem, self._frozen = point, point.problem, frozen
        self._solved: list[Equation] = []
        self._settled: set[Cell] = set()  # read by a solved equation
        self._roots: list[Value] = []  # the rational ones that a scan met
        self._scope = Evaluator(point)  # has the values from before the move that is being tried
        self._unaffordable = False  # a search for a root was passed over, since it could not have finished
        self._doubtful = False  # the last linear solve left balls around zero

    def continued_at(self, point: Point) -> Solver:
        other = Solver(point, self._frozen)
        other._solved, other._settled = self._solved.copy(), self._settled.copy()
        return other

    def solve(self, relation: Relation, window: range) -> None:
        """Raises `Undefined` if it is not met."""
        self.point.reads, self._roots = {}, []
        bounds = list(instances(Evaluator(self.point), relation.each, window)) if relation.each else [NOTHING]
        self._settled.update(self.point.reads)
        for bound in bounds:
            self._solve(relation, bound)

    def _solve(self, relation: Relation, bound: Bound) -> None:
        point = self.point
        point.reads, self._scope = {}, Evaluator(point)
        equation = Equation(relation, bound, point.reads)
        try:
            holds = self._holds(equation)
        except Undefined:
            if is_open(relation):
                return
            raise
        point.reads = {}
        # An equation for all reals is checked at a few of them, and no move can make it hold at all the others.
        if not all(map(is_counted, relation.each)):
            point.unconfirmed[relation] = None
            point.unmet |= not holds
        if holds:
            self._solved.append(equation)
        else:
            self._move(equation)
        self._settled.update(equation.cells)

    def _move(self, equation: Equation) -> None:
        before = self.point.cells.copy()
        if self._reuse_root(equation) or self._assign(equation):
            self._solved.append(equation)
        elif any(
            move(equation)
            for move in (self._move_to_branch, self._move_fresh_cells, self._move_jointly, self._move_to_root)
        ):
            self._solved.append(equation)
            moved = {cell for cell, value in before.items() if self.point.cells[cell] is not value}
            self.point.branched |= any(is_nil(self.point.cells[cell]) for cell in moved)  # a factor may have vanished
            self._check(moved)
        elif not self._holds_when_rounded(equation):
            self.point.gave_up = self._is_hard(equation)
            raise Undefined(equation.relation)

    def _check(self, moved: set[Cell]) -> None:
        """Elimination rests on a judgement of which terms are affine, and a new size brings new cells into play."""
        for place, equation in enumerate(self._solved):
            if not moved.isdisjoint(equation.cells):
                self.point.reads = equation.cells.copy()
                if any(gap != 0 for gap in equation.gaps(Evaluator(self.point))):
                    raise Undefined
                self._solved[place] = equation._replace(cells=self.point.reads)
                self._settled.update(self.point.reads)
        self.point.reads = {}

    def _is_hard(self, equation: Equation) -> bool:
        """Whether it may well have a solution that the moves cannot find."""
        reals = {one: cells for one, cells in self._unknowns([equation]).items() if not self.point.is_whole(one)}
        linked = [one for one in self._solved if any(cell[0] in reals for cell in one.cells)]
        is_wide = self._unaffordable or sum(map(len, reals.values())) > MAX_ROOT_CELLS
        return is_wide and not self._is_affine([equation, *linked], set(reals))

    def _holds(self, equation: Equation) -> bool:
        scope = self._scope
        left, right = equation.sides(scope)
        if (exactly := compare("=", left, right, None)) is not None:
            self._doubt([equation], not exactly and scope.analyst.guessed)
            return exactly
        holds = compare("=", left, right, LOOSE if scope.analyst.used else TIGHT)
        self._doubt([equation], bool(holds) or scope.analyst.guessed)
        return bool(holds)

    def _doubt(self, equations: list[Equation], doubtful: bool) -> None:
        if doubtful:
            self.point.unconfirmed.update(dict.fromkeys(equation.relation for equation in equations))

    def _reuse_root(self, equation: Equation) -> bool:
        """Each instance of a premise such as xᵢ² = xᵢ has the same roots, so one scan serves for all."""
        roots, cells = self._roots, list(equation.cells)
        if not roots or len(cells) != 1 or cells[0] in self._settled or cells[0] in self._frozen:
            return False
        before = self.point.cells[cells[0]]
        self.point.cells[cells[0]] = roots[noise(*cells[0], self.point.seed) % len(roots)]
        with contextlib.suppress(Undefined):
            if all(gap == 0 for gap in equation.gaps(Evaluator(self.point))) and self._admitted(cells):
                return True
        self.point.cells[cells[0]] = before
        return False

    def _assign(self, equation: Equation) -> bool:
        """A side that is one fresh symbol, as in a recurrence, takes the value of the other side."""
        point, (relation, bound, _) = self.point, equation
        for side, other in ((relation.left, relation.right), (relation.right, relation.left)):
            if isinstance(side, Var) and side not in bound:
                scope, point.reads = Evaluator(point), {}
                member, value = scope.member(side, bound), scope.value(other, bound)
                cells = [cell for cell in equation.cells if cell[:2] == member]
                taken = any(cell in point.reads or cell in self._settled or cell in self._frozen for cell in cells)
                if not taken and not isinstance(value, Lifted) and len(cells) == len(entries(value)):
                    before = {cell: point.cells[cell] for cell in cells}
                    point.cells.update(zip(cells, entries(value), strict=True))
                    if self._admitted(cells):
                        return True
                    point.cells.update(before)
        return False

    def _holds_when_rounded(self, equation: Equation) -> bool:
        if "rounding" not in self._problem.survey.features:
            return False
        return is_zero(subtract(*equation.sides(Evaluator(self.point, decimals={})))) is not False

    def _unknowns(self, equations: Iterable[Equation]) -> dict[Var, list[Cell]]:
        """The cells that may move, by symbol. The symbols take turns to come first, but whole numbers come last."""
        by_symbol: dict[Var, list[Cell]] = {}
        for cell in dict.fromkeys(itertools.chain.from_iterable(equation.cells for equation in equations)):
            if cell not in self._frozen and not (self.point.is_whole(cell[0]) and cell in self._settled):
                by_symbol.setdefault(cell[0], []).append(cell)
        symbols = list(by_symbol)
        turn = (self.point.seed + len(self._solved)) % max(len(symbols), 1)
        return {one: by_symbol[one] for one in sorted(symbols[turn:] + symbols[:turn], key=self.point.is_whole)}

    def _is_affine(self, equations: Iterable[Equation], symbols: Set[Var]) -> bool:
        relations = dict.fromkeys(equation.relation for equation in equations)
        return all(is_affine(self._problem, relation, frozenset(symbols)) for relation in relations)

    def _move_to_branch(self, equation: Equation) -> bool:
        """Solving t² = at for a, which is easiest, would never give t = 0. So each symbol gets its turn."""
        symbol, cells = next(iter(self._unknowns([equation]).items()), (None, []))
        if self.point.regime.quick or symbol is None or self.point.is_whole(symbol):
            return False
        if self._is_affine([equation], {symbol}):
            if not self._settled.issuperset(cells):
                return False  # the next move is this one
            if self._solve_linear(*self._affine_system([equation], symbol)):
                return True
        return len(cells) == 1 and self._find_root(equation, cells[0])

    def _move_fresh_cells(self, equation: Equation) -> bool:
        for symbol, cells in self._unknowns([equation]).items():
            fresh = [cell for cell in cells if cell not in self._settled]
            if fresh and self._is_affine([equation], {symbol}) and self._solve_linear([equation], fresh):
                return True
        return False

    def _move_jointly(self, equation: Equation) -> bool:
        tried: list[set[Cell]] = []
        for symbol in self._unknowns([equation]):
            system, cells = self._affine_system([equation], symbol)
            if cells and set(cells) not in tried:
                tried.append(set(cells))
                if self._solve_linear(system, cells):
                    return True
        return False

    def _affine_system(self, equations: list[Equation], first: Var | None) -> tuple[list[Equation], list[Cell]]:
        """As many unknowns as keep these equations affine, and the solved equations that read them too."""
        chosen: list[Var] = []
        queue = list(dict.fromkeys(filter(None, [first, *self._unknowns(equations)])))
        for symbol in queue:
            others = (one for one in self._solved if all(one is not known for known in equations))
            wider = equations + [one for one in others if any(cell[0] == symbol for cell in one.cells)]
            if not self.point.is_whole(symbol) and self._is_affine(wider, {*chosen, symbol}):
                chosen.append(symbol)
                equations = wider
                queue += [other for other in self._unknowns(wider) if other not in queue]
        unknowns = self._unknowns(equations)
        return equations, [cell for symbol in chosen for cell in unknowns.get(symbol, ())]

    def _solve_linear(self, equations: list[Equation], cells: list[Cell]) -> bool:
        before = {cell: self.point.cells[cell] for cell in cells}
        try:
            residual = Residual(self._scope, equations, cells)
            start = residual.start if all(type(value) is fmpq for value in before.values()) else None
            if self._eliminate(residual, cells, start) and self._admitted(cells):
                self._doubt(equations, self._doubtful)
                return True
        except Undefined:
            pass
        self.point.cells.update(before)
        return False

    def _admitted(self, cells: Iterable[Cell]) -> bool:
        lookup = Evaluator(self.point).value
        return all(self.point.admits(cell, self.point.cells[cell], lookup) for cell in cells)

    def _eliminate(self, residual: Residual, cells: list[Cell], start: list[Value] | None = None) -> bool:
        solved = eliminate(self.point, cells, residual, start)
        self._doubtful = solved is None
        return solved is not False

    def _move_to_root(self, equation: Equation) -> bool:
        """A plain scalar goes first: one cell of many often cannot move the equation far enough."""
        options = [cells for symbol, cells in self._unknowns([equation]).items() if not self.point.is_whole(symbol)]
        options.sort(key=lambda cells: (cells[-1] in self._settled, len(cells) > 1))
        return any(self._find_root(equation, cells[-1]) for cells in options[:MAX_ROOT_CELLS])

    def _find_root(self, equation: Equation, cell: Cell) -> bool:
        point, before = self.point, dict(self.point.cells)
        earlier = [one for one in self._solved if cell in one.cells]
        system, helpers = self._affine_system(earlier, None)
        helpers = [other for other in helpers if other != cell]
        own, linked = (Residual(self._scope, one, [cell, *helpers]) for one in ([equation], system))
        row = next((row for row, gap in enumerate(own.start) if gap != 0), 0)

        def gaps(value: Value) -> list[Value]:
            point.cells.update({other: before[other] for other in helpers} | {cell: value})
            self._doubtful = False
            if system and not self._eliminate(linked, helpers):
                raise Undefined
            return own()

        def gap(value: Value) -> Value:
            return gaps(value)[row]

        left = point.budget.left
        try:
            hopeless = not _are_parallel(own.start, gaps(middle(before[cell]) + 1), row) and point.regime.quick
        except Undefined:
            hopeless = False
        unaffordable = (left - point.budget.left) * ROOT_EVALUATIONS > point.budget.left
        if hopeless or unaffordable:
            self._unaffordable |= unaffordable
            point.cells.update(before)
            return False
        roots = brackets(gap, middle(before[cell]), every=not point.regime.quick or len(equation.cells) == 1)
        self._roots = [root.low for root in roots if root.low == root.high]
        point.branched |= len(roots) > 1
        rounds = point.seed // len(self._unknowns([equation]))
        turn = (noise(*cell, point.seed) if self._solved else rounds) % max(len(roots), 1)
        for root in filter(lambda root: root is not None, (root_in(gap, one) for one in roots[turn:] + roots[:turn])):
            others = [rest for place, rest in enumerate(gaps(root)) if place != row]
            if all(is_small(rest, 1, TIGHT) for rest in others) and self._admitted([cell, *helpers]):
                self._doubt([equation, *system], self._doubtful or not all(rest == 0 for rest in others))
                return True
        point.cells.update(before)
        return False


def _are_parallel(first: list[Value], second: list[Value], row: int) -> bool:
    """Gaps that keep their proportions as one cell moves may all vanish together. Others hardly will."""
    pairs = zip(first, second, strict=False)
    return len(first) == len(second) and not any(one * second[row] != other * first[row] for one, other in pairs)
