"""Drawing random variables at a point, and taking conditional expectations."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Sequence
from functools import lru_cache

from flint import fmpq

from olsproof.evaluate.planning.hidden import hidden
from olsproof.evaluate.values.arithmetic import NIL, Lifted, Value, add, entries, middle, multiply, whole
from olsproof.evaluate.values.failures import Unsupported
from olsproof.evaluate.values.functions import reciprocal
from olsproof.evaluate.values.matrices import assemble, size_of
from olsproof.evaluate.values.random_values import Random, Source, joint_outcomes, ordered, probabilities
from olsproof.terms import Var

from .point import Cells, Indices, Lookup, Point, cells_of_matrix

LEVELS = 3  # of a variable that is conditioned on: with two, every conditional mean would be linear
OUTCOMES = hidden(Var("outcomes", sort="size"), "number of")


class Chance:
    """The sources behind the random variables of one point. Their outcomes are equally likely."""

    def __init__(self, point: Point) -> None:
        self._point = point
        self._sources: dict[Hashable, Source] = {}
        self._block_counts: dict[Source, int] = {}

    def variable(self, symbol: Var, indices: Indices, shape: tuple[int, int], lookup: Lookup) -> Value:
        space = self._point.problem.space
        member = indices[: space.depth.get(symbol)] if symbol in space.sampled else ()
        sources = []
        for number, clique in enumerate(space.cliques):
            if symbol in clique:
                sources.append(self._source(number, member, lookup))
                if not member and any(other in space.sampled for other in clique):
                    sources.append(self._source(number, (1,), lookup))
        if not sources:  # a member that the rules for its family leave out
            sources.append(self._source(-1, (symbol, indices), lookup))
        axes = ordered(sources)
        alike = indices[len(member) :] if space.sampled.get(symbol) else indices
        self._point.budget.spend(math.prod(shape) * math.prod(len(source.weights) for source in axes))
        levels = [self._levels(symbol, source) for source in axes]
        cells = _cells(symbol, alike, shape, tuple(map(axes.index, sources)), *levels)
        values, size = self._point.read_all(cells, lookup), math.prod(shape)
        if size > 1:
            values = [assemble(*shape, values[start : start + size]) for start in range(0, len(values), size)]
        return Random({(axes, ()): values}, self._point.budget.spend)

    def _blocks(self, clique: Sequence[Var]) -> int:
        coarse = [variable for variable in clique if variable in self._point.problem.space.coarse]
        return LEVELS * min(len(coarse), 2) or 1

    def _source(self, number: int, member: Indices, lookup: Lookup) -> Source:
        if (number, member) not in self._sources:
            space = self._point.problem.space
            clique = space.cliques[number] if number >= 0 else []
            heights = [whole(lookup(one.shape[0])) for one in clique if one.shape and one not in space.coarse]
            plenty = max([4 if member or space.coarse or len(space.cliques) > 1 else 6, *(h + 2 for h in heights)])
            cell = (OUTCOMES, (number,), ())
            self._point.cells.setdefault(cell, fmpq(plenty))
            count = self._blocks(clique) * whole(self._point.read(cell, lookup))
            self._sources[number, member] = Source([fmpq(1, count)] * count)
            self._block_counts[self._sources[number, member]] = self._blocks(clique)
        return self._sources[number, member]

    def _levels(self, symbol: Var, source: Source) -> tuple[int, ...]:
        """A coarse variable is constant on each block of outcomes, and two of them split the blocks differently."""
        coarse, outcomes = self._point.problem.space.coarse, range(len(source.weights))
        if symbol not in coarse:
            return tuple(outcomes)
        blocks = (outcome * self._block_counts[source] // len(outcomes) for outcome in outcomes)
        return tuple((block + coarse.index(symbol) * (block // LEVELS)) % LEVELS for block in blocks)


@lru_cache(maxsize=512)
def _cells(
    symbol: Var, indices: Indices, shape: tuple[int, int], order: tuple[int, ...], *levels: Sequence[int]
) -> Cells:
    """A matrix for each joint outcome. A cell names its levels in an order that is the same for every scope."""
    named = ([outcome[axis] for axis in order] for outcome in itertools.product(*levels))
    return tuple(cell for outcome in named for cell in cells_of_matrix(symbol, indices, shape, *outcome))


def conditional_mean(value: Value, given: Sequence[Value]) -> Value:
    if not isinstance(value, Random):
        return value
    randoms = [one for one in given if isinstance(one, Random)]
    revealed = [one for one in randoms if one.laws()]
    laws = ordered({source for one in revealed for source in one.laws()})
    linear = all(not axes and len(monomial) <= 1 for one in revealed for axes, monomial in one.parts)
    if not linear or len(laws) != sum(size_of(one)[0] for one in revealed):
        raise Unsupported("it conditions on a function of several variables with named laws")
    finite = [one for one in randoms if not one.laws()]
    axes, outcomes = joint_outcomes(finite) if finite else ((), [])
    reduced = value.averaged(axes + laws)
    if not isinstance(reduced, Random) or not axes:
        return reduced
    events, chances = [_event(outcome) for outcome in outcomes], probabilities(axes)
    parts = {}
    for monomial, table in reduced.coefficients(axes).items():
        sums: dict[Hashable, tuple[Value, Value]] = {}
        for event, chance, cell in zip(events, chances, table, strict=True):
            mass, weighted = sums.get(event, (NIL, NIL))
            sums[event] = add(mass, chance), add(weighted, multiply(chance, cell))
        means = {event: multiply(reciprocal(mass), weighted) for event, (mass, weighted) in sums.items()}
        parts[axes, monomial] = [means[event] for event in events]
    return Random(parts, value.spend)


def _event(outcome: tuple[Value, ...]) -> Hashable:
    if any(isinstance(value, Lifted) for value in outcome):
        raise Unsupported("it differentiates by what it conditions on")
    return tuple((scalar.p, scalar.q) for value in outcome for scalar in map(middle, entries(value)))
