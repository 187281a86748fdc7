"""What dots leave out. A pattern is found from the items next to the dots, and an item that breaks it stays apart."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from olsproof.interpret.drafts import COLUMN, ROW, product, total
from olsproof.interpret.records import Unreadable
from olsproof.interpret.syntax import Syntax
from olsproof.terms import (
    INFINITY,
    ONE,
    Add,
    Binder,
    Mul,
    Num,
    Pow,
    Product,
    Sum,
    Table,
    Term,
    Var,
    as_term,
    children,
    fresh_variable,
    map_children,
    substitute,
)

from .rows import Row

if TYPE_CHECKING:
    from .drafter import Drafter

_Linear = dict[Term, Fraction]  # the coefficient of each whole-number variable, and of ONE


class Run(NamedTuple):
    """`body` for `index` from `lower` to `upper`, between the items that are no part of it. No `upper` is unknown."""

    before: Sequence[Term]
    lower: Term
    upper: Term | None
    body: Term
    after: Sequence[Term]


def _linear(term: Term) -> _Linear | None:
    match term:
        case Num(value) if value.denominator == 1:
            return {ONE: value} if value else {}
        case Var() if term.sort != "real" and not term.indices:
            return {term: Fraction(1)}
        case Mul((Num(value), other)) if value.denominator == 1 and (inner := _linear(other)) is not None:
            return _combined({}, inner, value)
        case Add(terms):
            result: _Linear = {}
            for part in map(_linear, terms):
                if part is None:
                    return None
                result = _combined(result, part, Fraction(1))
            return result
    return None


def _combined(first: _Linear, second: _Linear, weight: Fraction | int) -> _Linear:
    sums = {key: first.get(key, 0) + weight * second.get(key, Fraction(0)) for key in (*first, *second)}
    return {key: value for key, value in sums.items() if value}


def _written(linear: _Linear) -> Term:
    keys = sorted(linear, key=lambda key: (key == ONE, linear[key] < 0, repr(key)))
    parts = [
        as_term(linear[key]) if key == ONE else key if linear[key] == 1 else Num(linear[key]) * key for key in keys
    ]
    return total(parts) if parts else as_term(0)


def _tidy(term: Term) -> Term:
    """The term with all its index arithmetic worked out."""
    if isinstance(term, Pow) and _tidy(term.exponent) == ONE:
        return _tidy(term.base)
    linear = _linear(term)
    return map_children(term, _tidy) if linear is None else _written(linear)


def _template(first: Term, last: Term, index: Var, ends: list[_Linear]) -> Term | None:
    """What two items have in common, with `index` where they differ. `ends` receives its value in each."""
    if first == last:
        return first
    start, end = _linear(first), _linear(last)
    if start is not None and end is not None:
        ends[:] = ends or (start, end)
        step, span = _combined(end, start, -1), _combined(ends[1], ends[0], -1)
        slope = next((step.get(key, 0) / value for key, value in span.items()), Fraction(0))
        if slope.denominator != 1 or _combined(step, span, -slope):
            return None
        return _written(_combined(start, _combined({index: Fraction(1)}, ends[0], -1), slope))
    if isinstance(last, Pow) and last.base == first:
        first = Pow(first, ONE)
    pairs = children(first), children(last)
    if len(pairs[0]) != len(pairs[1]) or map_children(first, lambda _: ONE) != map_children(last, lambda _: ONE):
        return None
    parts = [_template(*pair, index, ends) for pair in zip(*pairs, strict=True)]
    found = iter([part for part in parts if part is not None])
    return None if None in parts else map_children(first, lambda _: next(found))


def find_run(before: Sequence[Term], after: Sequence[Term], index: Var) -> Run | None:
    """The pattern that joins the items before some dots to those after them. With none after, it has no end."""
    heads, tails = [_tidy(term) for term in before], [_tidy(term) for term in after]
    if not tails and len(heads) < 2:
        return None
    last = tails[0] if tails else heads[-1]
    for anchor in reversed(range(max(len(heads) - 3, 0), len(heads) - (not tails))):
        ends: list[_Linear] = []
        body = _template(heads[anchor], last, index, ends)
        if body is None:
            continue
        if not ends:
            return _constant_run(before, after, before[anchor]) if tails and anchor == len(heads) - 1 else None
        lower, upper = ends
        span = _combined(upper, lower, -1)
        if not tails and span != {ONE: 1}:
            return None
        if not any(value > 0 for key, value in span.items() if key != ONE or len(span) == 1):  # it counts down
            body = _tidy(
                substitute(body, {index: _written(_combined(_combined(lower, upper, 1), {index: Fraction(1)}, -1))})
            )
            lower, upper = upper, lower
        return _extended(Run(heads, _written(lower), _written(upper), body, tails), anchor, index)
    return None


def _constant_run(before: Sequence[Term], after: Sequence[Term], body: Term) -> Run:
    start, end = len(before), 0
    while start and before[start - 1] == body:
        start -= 1
    while end < len(after) and after[end] == body:
        end += 1
    return Run(before[:start], ONE, None, body, after[end:])


def _extended(run: Run, anchor: int, index: Var) -> Run | None:
    """Take in the written items that fit. `run.lower` is the index of the item at `anchor`."""
    heads, tails = run.before, run.after
    assert run.upper is not None

    def item(at: Term, offset: int) -> Term:
        return _tidy(substitute(run.body, {index: at + offset}))

    start = len(heads)
    while start and heads[start - 1] == item(run.lower, start - 1 - anchor):
        start -= 1
    if start and any(heads[start - 1] == item(run.lower, start - 1 - anchor - gap) for gap in (1, 2, 3)):
        return None  # it goes in longer steps
    end = 0
    while end < len(tails) and tails[end] == item(run.upper, end):
        end += 1
    upper = _tidy(run.upper + (end - 1)) if tails else INFINITY
    return Run(heads[:start], _tidy(run.lower + (start - anchor)), upper, run.body, tails[end:])


def _around_dots(nodes: Sequence[Syntax], is_dots: Sequence[bool]) -> tuple[list[Syntax], list[Syntax], Unreadable]:
    place = is_dots.index(True)
    failure = Unreadable(nodes[place].tokens[-1], "cannot tell what the dots leave out")
    if sum(is_dots) > 1 or not place:
        raise failure
    return list(nodes[:place]), list(nodes[place + 1 :]), failure


def _bound_run(drafter: Drafter, kind: type[Binder], before: list[Term], after: list[Term]) -> list[Term] | None:
    index = fresh_variable(Var("i", sort="integer"), *before, *after, *drafter.bound.values())
    run = find_run(before, after, index)
    if run is None or run.upper is None:
        return None
    drafter.refutable &= bool(after)
    return [*run.before, kind(index, run.lower, run.upper, run.body), *run.after]


def dotted_sum(drafter: Drafter, signed: list[Syntax]) -> list[Term]:
    places = [place for place, term in enumerate(signed) if term.parts[0].kind == "dots"]
    end = places[1] - 1 if len(places) > 1 and places[1] - places[0] > 2 else len(signed)
    own, later = signed[:end], signed[end:]
    before, after, failure = _around_dots(own, [term.parts[0].kind == "dots" for term in own])
    if not after and before[-1].text != own[-1].text:
        raise failure
    terms = _bound_run(drafter, Sum, drafter.summands(before), drafter.summands(after))
    if terms is None:
        raise failure
    return terms + drafter.summands(later)


def dotted_product(drafter: Drafter, items: Sequence[Syntax]) -> Term:
    items = [item for item in items if item.text not in (r"\cdot", r"\times")]
    before, after, failure = _around_dots(items, [item.kind == "dots" for item in items])
    factors = after and _bound_run(drafter, Product, drafter.factors(Row(before)), drafter.factors(Row(after)))
    if not factors:
        raise failure
    return product(factors)


def along(drafter: Drafter, cells: list[Syntax], vertical: bool) -> list[Term]:
    """The cells of a row or a column, with a `Table` for those that dots stand for."""
    is_dots = [cell.kind == "dots" for cell in cells]
    if not any(is_dots):
        return [drafter.term(cell) for cell in cells]
    before, after, failure = _around_dots(cells, is_dots)
    index = ROW if vertical else COLUMN
    run = find_run([*map(drafter.term, before)], [*map(drafter.term, after)], index) if after else None
    if run is None:
        raise failure
    size, body = counted_from_one(drafter, run, index)
    return [*run.before, Table(ROW, COLUMN, (size, ONE) if vertical else (ONE, size), body), *run.after]


def counted_from_one(drafter: Drafter, run: Run, index: Var) -> tuple[Term, Term]:
    """The length of a run, and its body for an index that starts at 1."""
    if run.upper is None:
        return drafter.unknown_size(), run.body
    return _tidy(run.upper - run.lower + 1), _tidy(substitute(run.body, {index: index + run.lower - 1}))
