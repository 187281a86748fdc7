"""Edits of factors: missing, stray or out of order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from olsproof.repair.drafts import Draft, draft
from olsproof.repair.habits import Habits
from olsproof.repair.layout import Expression, Factor, Layout, Stretch
from olsproof.repair.snippets import Snippet
from olsproof.repair.sums import swapped

MAX_MISSING_FACTORS = 12
MAX_SWAPPED_FACTORS = 6
_APPLIED = ("operator", "word")
_COEFFICIENTS = ("number", "fraction")
_STRAY = {"number": 3.0, "fraction": 3.5, "group": 5.0, "operator": 5.0}
_IN_FRONT_OF_FRACTION = 1.6  # a fraction takes a factor into its numerator or denominator


def coefficient_drafts(side: Layout, multiples: Sequence[int]) -> Iterator[Draft]:
    for factors, expression in _products(side):
        first = factors[0]
        if first.kind != "number":
            cost = 3.2 + _nesting_cost(expression) + _IN_FRONT_OF_FRACTION * (first.kind == "fraction")
            for multiple in multiples:
                yield from draft("wrong-factor", cost, side.prepend(first.whole, str(multiple)), strong=True)
            yield from draft("wrong-factor", cost + 1.2, side.prepend(first.whole, r"\frac{1}{2}"), strong=True)
        yield from _without(side, factors, _COEFFICIENTS, strong=True)
    for top, bottom in side.fractions:
        yield from draft("wrong-order", 3.2, *swapped(side, top, bottom), strong=True)


def product_drafts(habits: Habits, has_matrices: bool) -> Iterator[Draft]:
    side = habits.side
    for factors, _ in _products(side):
        yield from _without(side, factors, ("letter", "accent", "group", "root", *_APPLIED), strong=False)
        yield from _without_denominators(side, factors)
        if has_matrices:
            yield from _with_own_transposes(side, factors, habits.transpose)
        yield from _reordered(side, factors, has_matrices)
        yield from _operator_moved_out(side, factors)


def plain_factors(habits: Habits) -> list[Snippet]:
    return habits.spellings(_plain_factors, MAX_MISSING_FACTORS)


def missing_factor_drafts(side: Layout, missing: Sequence[Snippet], has_matrices: bool) -> Iterator[Draft]:
    for factors, expression in _products(side):
        present = {snippet.key for factor in factors if (snippet := side.snippet(factor.whole))}
        for rank, new in enumerate(missing):
            if new.key not in present:  # that would be a power
                yield from _with(side, factors, new, 4.2 + 0.05 * rank + _nesting_cost(expression), has_matrices)
    for whole in (one.whole for one in side.expressions if one.level == "main" and len(one.summands) > 1):
        for new in missing[: MAX_MISSING_FACTORS // 2]:
            yield from draft("wrong-factor", 6.0, side.replace(whole, new, "(", side.snippet(whole), ")"))


def _products(side: Layout) -> Iterator[tuple[list[Factor], Expression]]:
    return ((summand.factors, one) for one in side.expressions if one.level != "sub" for summand in one.summands)


def _nesting_cost(expression: Expression) -> float:
    return 0.0 if expression.role in ("side", "cell") else 0.6


def _plain_factors(layout: Layout) -> Iterator[Stretch]:
    """The factors that are one symbol, with or without its power."""
    yield from layout.counts
    for factors, _ in _products(layout):
        yield from (factor.whole for factor in factors if factor.node.core.name and factor.kind != "word")
    yield from layout.symbols


def _without(side: Layout, factors: list[Factor], kinds: Sequence[str], strong: bool) -> Iterator[Draft]:
    """A factor goes, and with it one multiplication sign that stands beside it."""
    for place, factor in enumerate(factors):
        signs = [other.whole for other in factors[max(place - 1, 0) : place + 2] if other.kind == "times"]
        gone = sorted([factor.whole, *signs[:1]])
        if factor.kind in kinds and len(factors) > len(gone):
            splice = side.remove(Stretch(gone[0].start, gone[-1].end))
            yield from draft("wrong-factor", _STRAY.get(factor.kind, 4.0), splice, strong=strong)


def _without_denominators(side: Layout, factors: list[Factor]) -> Iterator[Draft]:
    for factor in factors:
        if factor.kind == "fraction" and factor.whole == factor.core:
            top = factor.node.parts[0]
            if top.kind not in ("sum", "blank") and top.text != "1":
                numerator = side.snippet(side.stretch(top.tokens))
                yield from draft("wrong-factor", 4.5, side.replace(factor.whole, numerator))


def _with(side: Layout, factors: list[Factor], new: Snippet, cost: float, anywhere: bool) -> Iterator[Draft]:
    """A scalar goes after the coefficient. A matrix, or what a sum runs over, has a place of its own."""
    first, last = factors[0], factors[-1]
    if first is last and side.texts[slice(*first.whole)] == ["1"]:
        yield from draft("wrong-factor", cost - 0.9, side.replace(first.whole, new))
        return
    if first.kind == "fraction" and (first is last or first.node.core.parts[0].text == "1"):
        cost += _IN_FRONT_OF_FRACTION
    usual = int(first.kind == "number" or (first.kind == "fraction" and first is not last))
    for gap in range(usual, len(factors) + 1):
        before = factors[gap - 1].kind if gap else ""
        if not (anywhere or gap <= usual + 1 or before == "operator") or before == "word":
            continue
        here = cost + 0.9 * (gap > usual and not anywhere)
        if gap == len(factors):
            yield from draft("wrong-factor", here, side.append(last.whole, " ", new))
        elif factors[gap].kind not in ("times", "number"):
            spacing = _spacing(new, side.texts[factors[gap].whole.start])
            yield from draft("wrong-factor", here, side.prepend(factors[gap].whole, new, spacing))
    if first.kind not in _COEFFICIENTS and len(new.key) <= 3:
        divided = side.replace(first.whole, r"\frac{", side.snippet(first.whole), "}{", new, "}")
        scaled = side.prepend(first.whole, r"\frac{1}{", new, "} ")
        yield from draft("wrong-factor", cost + 0.8, divided if first is last else scaled)


def _spacing(factor: Snippet, following: str) -> str:
    """A thin space, if the author set one between these two where the factor is copied from."""
    last = factor.tokens[-1]
    after = last.source.text[last.end : last.end + len(following) + 4].replace(" ", "")
    return r"\," if after.startswith(r"\," + following) else " "


def _with_own_transposes(side: Layout, factors: list[Factor], transpose: Snippet | None) -> Iterator[Draft]:
    """Dβ, for DᵀDβ."""
    for factor in factors:
        if factor.kind == "letter" and not factor.power:
            yield from draft(
                "wrong-factor", 4.2, side.prepend(factor.whole, side.snippet(factor.whole), transpose, " ")
            )


def _reordered(side: Layout, factors: list[Factor], has_matrices: bool) -> Iterator[Draft]:
    for (place, first), (later, second) in combinations(enumerate(factors[:MAX_SWAPPED_FACTORS]), 2):
        operators = first.kind in _APPLIED and second.kind in _APPLIED and later == place + 1
        if operators or (has_matrices and not {first.kind, second.kind} & {"number", "times", *_APPLIED}):
            cost = 3.4 + 0.4 * (later - place - 1)
            yield from draft("wrong-order", cost, *swapped(side, first.whole, second.whole))


def _operator_moved_out(side: Layout, factors: list[Factor]) -> Iterator[Draft]:
    """The function of a sum, for the sum of its values."""
    for function, group in pairwise(factors):
        inside = side.inside(group) if function.kind == "word" else None
        if inside and (operator := inside.summands[0].factors[0]).kind == "operator":
            moved = side.prepend(function.whole, side.snippet(operator.whole), " ")
            yield from draft("wrong-order", 4.0, moved, side.remove(operator.whole))
