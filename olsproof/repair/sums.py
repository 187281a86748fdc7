"""Edits of signs, summands, brackets and the cells of a matrix."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, pairwise

from olsproof.interpret.vocabulary import COUNT_LETTERS
from olsproof.repair.drafts import Draft, draft
from olsproof.repair.layout import Expression, Factor, Layout, Splice, Stretch, Summand

MAX_SWAPPED_CELLS = 9
_OPPOSITE = {"+": "-", "-": "+", r"\pm": r"\mp", r"\mp": r"\pm"}


def sign_drafts(side: Layout) -> Iterator[Draft]:
    for expression in side.expressions:
        yield from _signs(side, expression)


def sum_drafts(side: Layout) -> Iterator[Draft]:
    for expression in side.expressions:
        yield from fewer_summands(side, expression)
        yield from _more_brackets(side, expression)
        yield from _counts_off_by_one(side, expression)
    for factor, summand, expression in side.factors:
        if factor.kind == "group" and factor.node.core.text in ("()", "[]") and factor.whole == factor.core:
            yield from _moved_brackets(side, factor, summand, expression)
    for rows in side.matrices:
        cells = [cell for row in rows for cell in row]
        for first, second in combinations(cells if len(cells) <= MAX_SWAPPED_CELLS else (), 2):
            yield from draft("wrong-order", 3.5, *swapped(side, first, second))


def swapped(side: Layout, first: Stretch, second: Stretch) -> tuple[Splice | None, Splice | None]:
    return side.replace(first, side.snippet(second)), side.replace(second, side.snippet(first))


def _negated(side: Layout, summand: Summand, is_first: bool) -> Splice | None:
    if summand.sign is None:
        return side.prepend(summand.body, "-")
    sign = Stretch(summand.sign, summand.sign + 1)
    old = side.texts[summand.sign]
    return side.remove(sign) if is_first and old == "-" else side.replace(sign, _OPPOSITE[old])


def _signs(side: Layout, expression: Expression) -> Iterator[Draft]:
    summands = expression.summands
    if (expression.level == "sub" and len(summands) == 1) or side.texts[slice(*expression.whole)] == ["-", "1"] * (
        expression.role == "sup"
    ):
        return  # no index is negative, and x⁻¹ loses its whole exponent
    flips = [_negated(side, summand, summand is summands[0]) for summand in summands]
    for summand, flip in zip(summands, flips, strict=True):
        # A new minus looks best before a whole term, unless a fraction or a difference can be turned round instead.
        unwritten = {"side": 1.0, "cell": 1.0, "sup": 1.0, "group": 1.6}.get(expression.role, 2.6)
        unwritten += summand.factors[0].kind == "word"
        unwritten += 1.5 * any(
            _is_difference(side, side.inside(factor)) for factor in summand.factors if not factor.power
        )
        yield from draft("wrong-sign", 2.2 + unwritten * (summand.sign is None), flip, strong=True)
    if _is_difference(side, expression):
        yield from draft("wrong-sign", 2.4, *swapped(side, summands[0].body, summands[1].body), strong=True)
    # A minus before a bracket is often not carried through it.
    for start in range(len(flips) - 1):
        yield from draft("wrong-sign", 4.2, *flips[start:], strong=True)
    for first, second in pairwise(flips[:-1]):
        yield from draft("wrong-sign", 5.0, first, second)
    for summand in summands if expression.level == "main" else ():
        for before, factor in pairwise(summand.factors):
            if before.kind not in ("operator", "word", "times") and factor.kind != "times":
                cost = 4.5 if factor.kind == "operator" else 6.0
                yield from draft("wrong-sign", cost, side.prepend(factor.whole, "+ "), strong=True)


def _is_difference(side: Layout, expression: Expression | None) -> bool:
    summands = expression.summands if expression else []
    return [summand.sign is not None and side.texts[summand.sign] for summand in summands] == [False, "-"]


def fewer_summands(side: Layout, expression: Expression) -> Iterator[Draft]:
    first, *others = expression.summands
    rule, cost = ("wrong-term", 5.5) if expression.level == "main" else ("wrong-index", 4.0)
    for summand in others:
        is_one = side.texts[slice(*summand.body)] == ["1"] and rule == "wrong-term"
        # In `(n - 1)x` the brackets go with the summand; in `f(n - 1)` they stay.
        group = _idle_brackets(side, expression) if len(others) == 1 and first.sign is None else None
        splice = side.replace(group, side.snippet(first.whole)) if group else side.remove(summand.whole)
        yield from draft(
            "wrong-number" if is_one else rule, 3.8 if is_one else cost, splice, strong=is_one or rule != "wrong-term"
        )
    if others and (sign := others[0].sign) is not None:
        yield from draft(rule, cost + 0.5, side.remove(Stretch(first.whole.start, sign + (side.texts[sign] == "+"))))


def _idle_brackets(side: Layout, inner: Expression) -> Stretch | None:
    """The brackets round an expression, if nothing is applied to them and they carry no power."""
    brackets = Stretch(inner.whole.start - 1, inner.whole.end + 1)
    for factor, summand, _ in side.factors if inner.role == "group" else ():
        if factor.whole == brackets and factor.node.text in ("()", "[]"):
            return brackets if factor is summand.factors[0] else None
    return None


def _counts_off_by_one(side: Layout, expression: Expression) -> Iterator[Draft]:
    """`n` for `n - 1`, as in degrees of freedom."""
    for summand in expression.summands if expression.level == "main" else ():
        for count in (factor.whole for factor in summand.factors):
            if count.end - count.start == 1 and side.texts[count.start] in COUNT_LETTERS:
                for cost, shift in ((3.8, "-1"), (4.4, "+1")):
                    bracketed = side.replace(count, "(", side.snippet(count), shift, ")")
                    splice = bracketed if len(summand.factors) > 1 else side.append(count, shift)
                    yield from draft("wrong-number", cost, splice, strong=True)


def _more_brackets(side: Layout, expression: Expression) -> Iterator[Draft]:
    """A factor or a minus that was meant for the following summands too."""
    if expression.level != "main":
        return
    for summand, following in pairwise(expression.summands):
        starts = [factor.whole.start for factor in summand.factors[1:2]]
        if summand.sign is not None and side.texts[summand.sign] == "-":
            starts.append(summand.body.start)
        for start in starts:
            for end in dict.fromkeys((following.body.end, expression.whole.end)):
                inside = Stretch(start, end)
                yield from draft("wrong-brackets", 5.0, side.replace(inside, "(", side.snippet(inside), ")"))


def _moved_brackets(side: Layout, group: Factor, summand: Summand, outer: Expression) -> Iterator[Draft]:
    opening, closing = Stretch(group.core.start, group.core.start + 1), Stretch(group.core.end - 1, group.core.end)
    inner = side.inside(group)
    if inner is None:
        return
    if len(inner.summands) > 1:
        yield from draft("wrong-brackets", 5.5, side.remove(opening), side.remove(closing))
    later = [other.body for other in outer.summands if other.body.start > closing.start][:1]
    later += [other.whole for other in summand.factors if other.whole.start > closing.start][:1]
    for last in (*later, *(other.body for other in inner.summands[-2:-1])):
        yield from draft("wrong-brackets", 5.0, side.remove(closing), side.append(last, side.snippet(closing)))
    earlier = [other.whole for other in summand.factors if other.whole.end == opening.start]
    for first in (*earlier, *(other.whole for other in inner.summands[0].factors[1:2])):
        yield from draft("wrong-brackets", 5.0, side.prepend(first, side.snippet(opening)), side.remove(opening))
