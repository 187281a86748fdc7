"""The values of a relation's quantified variables at which it is checked."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from olsproof.evaluate.planning.survey import is_counted
from olsproof.evaluate.values.arithmetic import Value, middle, whole
from olsproof.terms import Range, Relation, Term, as_term

from .point import LARGE
from .scope import NOTHING, Bound, Scope

MARGIN = 2
_FRACTIONS = (fmpq(3, 17), fmpq(10, 19), fmpq(19, 23))
_OFFSETS = (fmpq(5, 17), fmpq(27, 19), fmpq(83, 23))


def window_of(scope: Scope) -> range:
    """The indices that stand for all whole numbers: those read so far, and a margin for lags."""
    read = [index for _, indices in scope.known for index in indices if isinstance(index, int)]
    read += [index for _, indices, _ in scope.point.cells for index in indices if isinstance(index, int)]
    return range(min(read, default=1) - MARGIN, max(read, default=1) + MARGIN + 1)


def claim_instances(scope: Scope, claim: Relation) -> list[Bound]:
    """A claim about all indices means those within its sums and matrices."""
    if not claim.each:
        return [NOTHING]
    lowest, highest = scope.point.index_range(scope.value)
    ends = as_term(lowest), as_term(min(highest, lowest + LARGE))
    spans = tuple(
        Range(span.variable, span.lower or ends[0], span.upper or ends[1])
        if scope.problem.survey.roles.get(span.variable) == "index"
        else span
        for span in claim.each
    )
    return list(instances(scope, spans, range(1, scope.point.large() + 1)))


def is_open(relation: Relation) -> bool:
    """Whether it ranges over more values than can be listed."""
    return any(not is_counted(span) or span.lower is None or span.upper is None for span in relation.each)


def instances(scope: Scope, spans: tuple[Range, ...], window: range, bound: Bound = NOTHING) -> Iterator[Bound]:
    if not spans:
        yield bound
        return
    for value in _values(scope, spans[0], window, bound):
        scope.spend(10)
        yield from instances(scope, spans[1:], window, {**bound, spans[0].variable: value})


def _finite_end(scope: Scope, limit: Term | None, bound: Bound) -> Value:
    end = scope.end(limit, bound) if limit else None
    return None if isinstance(end, float) else end


def _values(scope: Scope, span: Range, window: range, bound: Bound) -> list[Value] | Iterator[Value]:
    lower, upper = (_finite_end(scope, limit, bound) for limit in (span.lower, span.upper))
    if span.within:
        lower, upper = fmpq(1), fmpq(2)  # a set that is only named may be any set
    if span.variable.shape:
        return [scope.value(span.variable)]
    if is_counted(span):
        start = max(window.start, 1) if span.variable.sort == "size" else window.start
        first = start if lower is None else whole(lower)
        last = max(window.stop - 1, first + MARGIN) if upper is None else whole(upper)
        return map(fmpq, range(first, last + 1))
    if lower is not None and upper is not None:
        return [middle(lower + (upper - lower) * share) for share in _FRACTIONS]
    offsets = [offset + scope.point.seed % 5 * _FRACTIONS[0] for offset in _OFFSETS]
    if lower is None and upper is None:
        return [offsets[0], -offsets[1], offsets[2]]
    return [middle(upper - offset if lower is None else lower + offset) for offset in offsets]
