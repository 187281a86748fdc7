"""Edits of exponents, roots, transposes and inverses."""

from __future__ import annotations

from collections.abc import Iterator

from olsproof.interpret.vocabulary import TRANSPOSES
from olsproof.repair.drafts import Draft, draft
from olsproof.repair.habits import Habits, is_transpose
from olsproof.repair.layout import Expression, Factor, Layout, Stretch, Summand
from olsproof.repair.snippets import Snippet

_TAKE_POWERS = frozenset(("letter", "word", "number", "accent", "group", "matrix"))
_SQUARING = {"number": 5.0, "word": 2.4, "matrix": 6.0}  # tanh²(x) is more usual than tanh(x)²
_SQUARED_NAMES = ("sin", "cos", "tan", "sinh", "cosh", "tanh", "sec", "sech")
_INVERSE = ("^", "-", "1")


def power_drafts(habits: Habits, has_matrices: bool) -> Iterator[Draft]:
    side = habits.side
    marks = [habits.transpose, _inverse(habits)] if has_matrices else []
    for factor, summand, expression in side.factors:
        if expression.level == "sub" or (
            factor.kind == "word" and not factor.power and factor.node.core.text not in _SQUARED_NAMES
        ):
            continue
        # The square in `f(x)^2` is better written on the name, or outside more brackets.
        is_argument = factor.kind == "group" and any(
            one.kind == "word" and one.whole.end == factor.whole.start for one in summand.factors
        )
        if factor.kind == "root":
            yield from _without_root(side, factor, summand)
        elif factor.kind in _TAKE_POWERS and not factor.power:
            yield from draft(
                "wrong-power",
                _SQUARING.get(factor.kind, 3.0) + 0.8 * has_matrices + 1.4 * is_argument,
                side.append(factor.whole, "^2"),
                strong=True,
            )
            for mark in marks if factor.kind not in ("number", "word") and expression.level == "main" else ():
                yield from draft("wrong-transpose", 3.0, side.append(factor.whole, mark), strong=True)
        elif factor.kind in _TAKE_POWERS and factor.power and (power := side.snippet(factor.power)):
            of_matrix = has_matrices and (is_transpose(power) or power.key == _INVERSE)
            rule = "wrong-transpose" if of_matrix else "wrong-power"
            yield from draft(rule, 3.0, side.remove(factor.power), strong=True)
            for mark in marks if of_matrix else ():
                yield from draft(rule, 3.8, side.replace(factor.power, mark), strong=True)
            if has_matrices and power.key[:2] == ("^", "-") and power.key[-1] in TRANSPOSES:  # the inverse transpose
                for mark in marks:
                    yield from draft("wrong-transpose", 3.2, side.replace(factor.power, mark), strong=True)
            if power.key == ("'",):
                yield from draft("wrong-symbol", 4.5, side.append(factor.power, "'"))
            yield from _power_moved_in(side, factor, expression)
        if factor.kind == "group" and not factor.power:
            yield from _power_moved_out(side, factor)
    for part in (part for fraction in side.fractions for part in fraction):
        if side.is_compound(part):
            yield from draft("wrong-power", 3.6, side.replace(part, "(", side.snippet(part), ")^2"))
        yield from draft("wrong-power", 5.0, side.replace(part, r"\sqrt{", side.snippet(part), "}"))
    whole = Stretch(0, len(side.tokens))
    yield from draft("wrong-power", 5.5, side.replace(whole, r"\sqrt{", side.snippet(whole), "}"))


def _inverse(habits: Habits) -> Snippet | str:
    marks = habits.spellings(lambda layout: layout.powers(lambda power: power.key == _INVERSE), 1, {"-"})
    return marks[0] if marks else "^{-1}"


def _without_root(side: Layout, root: Factor, summand: Summand) -> Iterator[Draft]:
    inner = root.node.core.parts[0]
    if inner.kind != "blank":
        content = side.snippet(side.stretch(inner.tokens))
        bracketed = inner.kind == "sum" or (root.power and inner.kind != "letter")
        parts = ("(", content, ")") if bracketed else (content,)
        yield from draft("wrong-power", 4.0 + 0.5 * (len(summand.factors) > 1), side.replace(root.core, *parts))


def _last_factor_inside(side: Layout, group: Factor) -> Factor | None:
    expression = side.inside(group)
    return expression.summands[-1].factors[-1] if expression else None


def _power_moved_out(side: Layout, group: Factor) -> Iterator[Draft]:
    """A sum of squares, for the square of a sum."""
    last = _last_factor_inside(side, group)
    if last and last.power:
        yield from draft(
            "wrong-brackets", 4.0, side.remove(last.power), side.append(group.whole, side.snippet(last.power))
        )


def _power_moved_in(side: Layout, group: Factor, expression: Expression) -> Iterator[Draft]:
    last = _last_factor_inside(side, group) if group.kind == "group" else None
    if not last or last.power or not group.power:
        return
    power = side.snippet(group.power)
    if expression.whole == group.whole and group.node.core.parts[0].kind != "sum":  # the brackets are left idle
        inside = side.snippet(Stretch(group.core.start + 1, group.core.end - 1))
        yield from draft("wrong-brackets", 4.0, side.replace(group.whole, inside, power))
    else:
        yield from draft("wrong-brackets", 4.0, side.append(last.whole, power), side.remove(group.power))
