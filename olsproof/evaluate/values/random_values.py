"""Random variables as values, with exact expectations.

A random value is a function of independent sources of chance. It is a table over the finite sources and a
polynomial in those that follow a named law. It is kept as a sum of small parts, so a sum of n independent variables
costs n tables and not one table with n axes.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce

from .arithmetic import (
    NIL,
    UNIT,
    Function,
    Lifted,
    Map,
    Spend,
    Value,
    add,
    are_scalars,
    is_nil,
    multiply,
    next_rank,
    total,
)
from .failures import TooLarge, Unsupported

MAX_OUTCOMES = 20_000
PART_WORK = 3


class Source:
    """An independent source of chance: finite if it has `weights`, and otherwise known by its `moment`s."""

    __slots__ = ("moment", "order", "weights")

    def __init__(self, weights: Sequence[Value] = (), moment: Callable[[int], Value] | None = None) -> None:
        self.weights, self.moment, self.order = weights, moment, next_rank()


Sources = tuple[Source, ...]
Part = tuple[Sources, Sources]  # the axes of a table, and the factors of a monomial


_ORDER = operator.attrgetter("order")


class NeedsDensity(Unsupported):
    """A variable with a named law is used in a way that its moments do not settle."""

    def __init__(self, source: Source) -> None:
        super().__init__("it needs an integral over the joint law of several random variables")
        self.source = source


class Random(Lifted):
    __slots__ = ("parts", "spend")
    rank = math.inf

    def __init__(self, parts: dict[Part, list[Value]], spend: Spend) -> None:
        self.parts, self.spend = parts, spend

    def plus(self, other: Value) -> Value:
        return self if is_nil(other) else self._collect([*self.parts.items(), *_parts(other)])

    def times(self, other: Value) -> Value:
        if not isinstance(other, Random):
            return self.linear(lambda part: multiply(part, other))
        products = []
        for (axes, monomial), table in self.parts.items():
            for (other_axes, other_monomial), other_table in other.parts.items():
                both = axes if axes == other_axes else ordered({*axes, *other_axes})
                self.spend(PART_WORK + _count(both) // 2)
                cells = _products(_spread(table, axes, both), _spread(other_table, other_axes, both))
                products.append(((both, ordered(monomial + other_monomial)), cells))
        return self._collect(products)

    def linear(self, change: Map) -> Value:
        self.spend(sum(map(len, self.parts.values())))
        return Random({part: list(map(change, table)) for part, table in self.parts.items()}, self.spend)

    def through(self, function: Function) -> Value:
        return pointwise(function, self)

    def sign(self) -> int | None:
        return None

    def axes(self) -> Sources:
        return ordered({source for axes, _ in self.parts for source in axes})

    def laws(self) -> Sources:
        return ordered({source for _, monomial in self.parts for source in monomial})

    def coefficients(self, axes: Sources) -> dict[Sources, list[Value]]:
        """For each monomial, its coefficient at each joint outcome of `axes`, which include its own."""
        self.spend(_count(axes) * len(self.parts))
        spread = [((axes, monomial), _spread(table, own, axes)) for (own, monomial), table in self.parts.items()]
        return {monomial: table for (_, monomial), table in _merged(spread).items()}

    def averaged(self, keep: Sources = ()) -> Value:
        """The expectation over every source but those kept."""
        averages = []
        for (axes, monomial), table in self.parts.items():
            self.spend(PART_WORK + len(table) // 2)
            kept = tuple([source for source in axes if source in keep])
            weighted = _products(probabilities(axes, skip=kept), table)
            if kept:
                sums = [NIL] * _count(kept)
                for place, cell in zip(_places(kept, axes), weighted, strict=True):
                    sums[place] = add(sums[place], cell)
            else:
                sums = [reduce(add, weighted)]
            for source in dict.fromkeys(monomial):
                if source not in keep and source.moment:
                    sums = _products([source.moment(monomial.count(source))] * len(sums), sums)
            averages.append(((kept, tuple(source for source in monomial if source in keep)), sums))
        return self._collect(averages)

    def _collect(self, parts: Iterable[tuple[Part, list[Value]]]) -> Value:
        merged = _merged(parts)
        return merged[(), ()][0] if list(merged) == [((), ())] else Random(merged, self.spend)


def ordered(sources: Iterable[Source]) -> Sources:
    return tuple(sorted(sources, key=_ORDER))


def probabilities(axes: Sources, skip: Sources = ()) -> list[Value]:
    """The chance of each joint outcome, given the outcome of the sources in `skip`."""
    chances = [UNIT]
    for source in axes:
        weights = [UNIT] * len(source.weights) if source in skip else source.weights
        chances = [multiply(one, other) for one in chances for other in weights] if len(chances) > 1 else list(weights)
    return chances


def _products(first: list[Value], second: list[Value]) -> list[Value]:
    return list(map(operator.mul if are_scalars(first) and are_scalars(second) else multiply, first, second))


def _count(axes: Sources) -> int:
    count = math.prod([len(source.weights) for source in axes])
    if count > MAX_OUTCOMES:
        raise TooLarge
    return count


def _parts(value: Value) -> list[tuple[Part, list[Value]]]:
    return list(value.parts.items()) if isinstance(value, Random) else [(((), ()), [value])]


def _merged(parts: Iterable[tuple[Part, list[Value]]]) -> dict[Part, list[Value]]:
    merged: dict[Part, list[Value]] = {}
    for part, table in parts:
        merged[part] = list(map(add, merged[part], table)) if part in merged else table
    return merged


def _places(axes: Sources, wider: Sources) -> list[int]:
    """For each joint outcome of `wider`, its place in a table over `axes`."""
    return _strided_places(tuple((len(source.weights), source in axes) for source in wider))


@lru_cache(maxsize=256)
def _strided_places(layout: tuple[tuple[int, bool], ...]) -> list[int]:
    places = [0]
    for size, kept in layout:
        places = [place * size + outcome if kept else place for place in places for outcome in range(size)]
    return places


def _spread(table: list[Value], axes: Sources, wider: Sources) -> list[Value]:
    return table if axes == wider else [table[place] for place in _places(axes, wider)]


def joint_outcomes(values: Sequence[Value]) -> tuple[Sources, list[tuple[Value, ...]]]:
    """The sources behind some values, and those values at each joint outcome."""
    randoms = [value for value in values if isinstance(value, Random)]
    for value in randoms:
        if value.laws():
            raise NeedsDensity(value.laws()[0])
    axes = ordered({source for value in randoms for source in value.axes()})
    columns = [v.coefficients(axes)[()] if isinstance(v, Random) else [v] * _count(axes) for v in values]
    return axes, list(zip(*columns, strict=True))


def pointwise(function: Callable[..., Value], *values: Value) -> Value:
    """Apply any function of sure values, outcome by outcome."""
    for value in values:
        if type(value) is Random:
            axes, outcomes = joint_outcomes(values)
            value.spend(4 * len(outcomes))
            return Random({(axes, ()): list(itertools.starmap(function, outcomes))}, value.spend)
    return function(*values)


def covariance(first: Value, second: Value) -> Value:
    """E[first second] − E[first] E[second]. Parts with no source in common contribute nothing."""
    terms = [multiply(NIL, multiply(_any_outcome(first), _any_outcome(second)))]  # it has the right shape
    if not isinstance(first, Random) or not isinstance(second, Random):
        return terms[0]
    for part, table in first.parts.items():
        first.spend(len(second.parts))
        for other_part, other_table in second.parts.items():
            shared = ordered({*part[0], *part[1]} & {*other_part[0], *other_part[1]})
            if shared:
                one = Random({part: table}, first.spend).averaged(shared)
                other = Random({other_part: other_table}, first.spend).averaged(shared)
                terms += mean(multiply(one, other)), multiply(multiply(-UNIT, mean(one)), mean(other))
    return total(terms)


def _any_outcome(value: Value) -> Value:
    return total([table[0] for table in value.parts.values()]) if isinstance(value, Random) else value


def mean(value: Value) -> Value:
    return value.averaged() if isinstance(value, Random) else value
