"""One assignment of values to the free symbols. Each scalar is drawn when it is first read."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Literal, NamedTuple

from flint import fmpq

from olsproof.evaluate.planning.noise import between, noise
from olsproof.evaluate.planning.premises import Bound
from olsproof.evaluate.planning.problem import Problem
from olsproof.evaluate.values.arithmetic import MATRICES, UNIT, Lifted, Map, Value, middle, sign_of
from olsproof.evaluate.values.budget import Budget
from olsproof.evaluate.values.failures import Undefined
from olsproof.terms import INFINITY, Fact, Num, Operator, Range, Relation, Term, Var, free_variables

Indices = tuple[Value, ...]  # Python's integers where they are whole, which hash more quickly
Cell = tuple[Var, Indices, tuple[int, ...]]  # a family, a member's indices, and a place in its matrix or table
Cells = tuple[Cell, ...]
Lookup = Callable[..., Value]  # a term's value, optionally with some bound variables

Style = Literal[
    "signed", "positive", "negative", "unit", "small", "small signed", "above one", "whole", "wide", "special"
]
Order = Literal["usual", "shuffled", "spread", "equal"]  # of the sizes
GRAIN = 101  # a prime denominator, so that no sample is special
LARGE = 7

# Each style's values: a range of numerators over a denominator.
_RANGES: dict[Style, tuple[int, int, int]] = {
    "signed": (-3 * GRAIN, 3 * GRAIN, GRAIN),
    "positive": (GRAIN // 4, 4 * GRAIN, GRAIN),
    "negative": (-3 * GRAIN, -GRAIN // 4, GRAIN),
    "unit": (GRAIN, 9 * GRAIN, 10 * GRAIN),
    "small": (GRAIN // 10, GRAIN, 10 * GRAIN),
    "small signed": (-GRAIN, GRAIN, 4 * GRAIN),
    "above one": (2 * GRAIN, 9 * GRAIN, GRAIN),
    "whole": (1, 7, 1),
    "wide": (-3 * GRAIN, 3 * GRAIN, GRAIN),  # times a power of ten
    "special": (-1, 1, 1),  # where terms vanish or coincide
}
STYLES = tuple(_RANGES)


class Regime(NamedTuple):
    """The kind of point to draw."""

    style: Style
    large: bool = False  # sizes are at least 7, and above every constant in a limit
    scale: Value = UNIT
    indices: Literal["any", "first", "last"] = "any"
    least: bool = False  # sizes are 1
    huge: bool = False  # whole numbers are scaled up too
    quick: bool = False  # any solution of the equations will do, so the easiest is taken


class Point:
    def __init__(
        self, problem: Problem, budget: Budget, regime: Regime, seed: int, styles: dict[Var, Style], order: Order
    ) -> None:
        self.problem, self.budget, self.regime, self.seed, self.styles = problem, budget, regime, seed, styles
        self.cells: dict[Cell, Value] = {}
        self.reads: dict[Cell, None] = {}
        self.sign = fmpq(-1 if seed % 2 else 1)  # what ± stands for
        self.unconfirmed: dict[Fact, None] = {}  # premises that hold here as far as balls or a few instances show
        self.unmet = False  # a premise for all reals was made to hold at a few of them only
        self.gave_up = False  # on an equation that may have a solution
        self.branched = False  # an equation may have solutions of another kind
        self._sizes = self._plan_sizes(order)

    def kind(self) -> Hashable:
        """With a `recipe`, all that decides how a new point is drawn and made to meet an equation."""
        survey, regime = self.problem.survey, self.regime
        counts = regime.large and self.large(), regime.huge and not survey.extents
        return regime, self.seed, counts, self.problem.decaying, "rounding" in survey.features

    def recipe(self, equation: Relation) -> Hashable:
        inputs, setting = self.problem.setting(equation)
        return setting, *[pair for pair in (*self._sizes.items(), *self.styles.items()) if pair[0] in inputs]

    def variant(self, cells: dict[Cell, Value], budget: Budget) -> Point:
        other = object.__new__(Point)
        vars(other).update(vars(self), cells=cells, budget=budget, reads={}, unconfirmed={}, unmet=False)
        return other

    def adopt(self, other: Point) -> None:
        """Take over what drawing and solving have changed in another."""
        self.cells, self.unconfirmed = other.cells.copy(), other.unconfirmed.copy()
        self.unmet, self.gave_up, self.branched = other.unmet, other.gave_up, other.branched

    def _plan_sizes(self, order: Order) -> dict[Var, int]:
        """Sizes above 1, and distinct unless they are to be equal."""
        sizes, roles = list(self.problem.sizes), self.problem.survey.roles
        if self.regime.least:
            return dict.fromkeys(sizes, 1)
        if order == "equal":
            return dict.fromkeys(sizes, self.large() if self.regime.large else 2 + self.seed % 2)
        if shuffle := order == "shuffled":
            sizes.sort(key=lambda size: noise(size, self.seed))
        first = 3 if len(sizes) == 1 else 2
        plan = {size: first + self.seed % 2 + place for place, size in enumerate(sizes)}
        if self.regime.large:
            lengths = [size for size in sizes if roles[size] == "length" or (shuffle and size == sizes[-1])]
            lengths = lengths or sizes[-1:]
            start = max(self.large(), first + len(sizes) + 1)
            plan |= {size: start + place for place, size in enumerate(lengths)}
        if order == "spread" and sizes:  # as when blocks side by side have full column rank
            plan[sizes[-1]] = max(plan[sizes[-1]], 1 + sum(plan[size] for size in sizes[:-1]))
        return plan

    def large(self) -> int:
        return max(LARGE, self.problem.survey.largest_limit + 3)

    def read(self, cell: Cell, lookup: Lookup) -> Value:
        """`lookup` evaluates the terms that bound a new value."""
        self.reads[cell] = None
        value = self.cells.get(cell)
        if value is None:
            value = self.cells[cell] = self._draw(cell, lookup)
        return value

    def read_all(self, cells: Cells, lookup: Lookup) -> list[Value]:
        """Many cells of one symbol."""
        symbol, known = cells[0][0], self.cells
        self.reads.update(dict.fromkeys(cells))
        if not all(map(known.__contains__, cells)):
            if self.is_whole(symbol) or symbol in self.problem.premises.bounds:
                return [self.read(cell, lookup) for cell in cells]
            return list(map(known.setdefault, cells, self._draw_reals(cells)))
        return list(map(known.__getitem__, cells))

    def is_whole(self, symbol: Var) -> bool:
        return symbol.sort != "real" or symbol in self.problem.survey.roles

    def admits(self, cell: Cell, value: Value, lookup: Lookup) -> bool:
        """Whether a value is of the cell's sort and within its bounds."""
        symbol = cell[0]
        if self.is_whole(symbol):
            role = self.problem.survey.roles.get(symbol, "dimension")
            if type(value) is not fmpq or value.q != 1 or (role != "integer" and value < int(role != "count")):
                return False
        lower, upper = self._bounds(cell, lookup)
        return bool((lower is None or value >= lower) and (upper is None or value <= upper))

    def _draw(self, cell: Cell, lookup: Lookup) -> Value:
        symbol = cell[0]
        if is_whole := self.is_whole(symbol):
            value = fmpq(self._draw_whole(symbol, noise(*cell, self.seed), lookup))
        else:
            (value,) = self._draw_reals((cell,))
        if symbol not in self.problem.premises.bounds:
            return value
        lower, upper = self._bounds(cell, lookup)
        if (lower is None or value >= lower) and (upper is None or value <= upper):
            return value
        bits = noise(*cell, self.seed) >> 40
        if lower is None or upper is None:
            step = fmpq(between(0, 2, bits)) if is_whole else abs(value)
            return upper - step if lower is None else lower + step
        if is_whole:
            return fmpq(between(int(lower), int(upper), bits))
        return lower + (upper - lower) * fmpq(between(GRAIN // 10, GRAIN - GRAIN // 10, bits), GRAIN)

    def _draw_reals(self, cells: Cells) -> list[Value]:
        symbol, regime = cells[0][0], self.regime
        values = _reals(cells, self.styles.get(symbol, regime.style), self.seed)
        if regime.style == "wide":  # a vector or a function is small or large as a whole
            scale = fmpq(10) ** between(-2, 1, noise(symbol, self.seed))
        elif regime.scale is UNIT or symbol in self.styles:
            return values
        else:
            scale = regime.scale
        return [value * scale for value in values]

    def _draw_whole(self, symbol: Var, bits: int, lookup: Lookup) -> int:
        survey, regime, restyled = self.problem.survey, self.regime, symbol in self.styles
        role = survey.roles.get(symbol, "dimension")
        if regime.huge and regime.scale > 1 and role != "index" and not survey.extents:
            return between(1, 3, bits) * int(regime.scale)
        if symbol in self._sizes:
            return self._sizes[symbol]
        if role == "index":
            lowest, highest = self.index_range(lookup)
            return max(lowest, {"first": lowest, "last": highest}.get(regime.indices) or between(lowest, highest, bits))
        if role in ("dimension", "length"):
            return between(2, 3 if regime.quick else 4, bits)
        if regime.large and not symbol.indices and not (restyled and bits >> 20 & 1):
            return self.large() + between(0, 3, bits)
        negative = role == "integer" and regime.style == "negative" and not restyled
        return between(-5, -1, bits) if negative else between(0 if symbol.indices else 1, 6, bits)

    def index_range(self, lookup: Lookup) -> tuple[int, int]:
        """Within the range of every sum and matrix, which is where an author means a free index to be."""
        survey = self.problem.survey
        lowest = max([1, *(int(start.value) for start in survey.starts if isinstance(start, Num))])
        extents = [lookup(extent) for extent in survey.closed_extents]
        return lowest, min((int(middle(extent)) for extent in extents), default=self.large())

    def _bounds(self, cell: Cell, lookup: Lookup) -> tuple[Value, Value]:
        """The tightest lower and upper bounds, or None. Those of a whole number are attained."""
        lowers: list[Value] = []
        uppers: list[Value] = []
        symbol, indices, _ = cell
        for bound in self.problem.premises.bounds.get(symbol, ()):
            value = _limit_for(bound, indices, lookup)
            if value is not None and not isinstance(value, (Lifted, *MATRICES)):
                value = _ROUNDED[bound.operator](middle(value)) if self.is_whole(symbol) else middle(value)
                (lowers if bound.operator in ">≥" else uppers).append(fmpq(value))
        lower, upper = max(lowers, default=None), min(uppers, default=None)
        if lower is not None and upper is not None and lower > upper:
            raise Undefined(self.problem.premises.bounds[symbol][-1].limit)
        return lower, upper


@lru_cache(maxsize=2048)
def _reals(cells: Cells, style: Style, seed: int) -> list[Value]:
    lowest, highest, denominator = _RANGES[style]
    values = []
    for cell in cells:
        bits = noise(*cell, seed)
        divisor = 10 if style == "wide" and (cell[1] or cell[2]) and bits >> 30 & 1 else 1
        values.append(fmpq(between(lowest, highest, bits) or int(style != "special"), denominator * divisor))
    return values


@lru_cache(maxsize=1024)
def cells_of_matrix(symbol: Var, indices: Indices, shape: tuple[int, int], *outcome: int) -> Cells:
    return tuple([(symbol, indices, (*place, *outcome)) for place in itertools.product(*map(range, shape))])


_ROUNDED: dict[Operator, Map] = {
    ">": lambda limit: limit.floor() + 1,
    "≥": lambda limit: limit.ceil(),
    "<": lambda limit: limit.ceil() - 1,
    "≤": lambda limit: limit.floor(),
}


def _limit_for(bound: Bound, indices: Indices, lookup: Lookup) -> Value | None:
    """The value of a bound for the member with these indices, if it speaks of that member."""
    spans: dict[Term, Range] = {span.variable: span for span in bound.each}
    places = list(zip(bound.variable.indices, map(fmpq, indices), strict=True))
    member = {place: index for place, index in places if place in spans}
    for place, index in places:
        ends = (spans[place].lower, spans[place].upper) if place in spans else (place, place)
        for end, outside in zip(ends, (-1, 1), strict=True):
            known = end and end != INFINITY and free_variables(end) & spans.keys() <= member.keys()
            if known and sign_of(index - lookup(end, member)) == outside:
                return None
    return lookup(bound.limit, member)
