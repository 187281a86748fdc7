"""Read off from the values of the two sides where a slip probably is, so that few edits need to be tried.

If one summand would be right when multiplied by −1, by a small number or by a symbol, or with a fraction turned over,
the slip is in that summand. Between written-out matrices, it is in a cell that differs.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from olsproof.interpret.names import letter_of
from olsproof.repair.bench import Bench
from olsproof.repair.drafts import Draft
from olsproof.repair.layout import Layout, Stretch
from olsproof.terms import MINUS_ONE, Add, Matrix, Mul, Pow, Term, Var, free_variables

MAX_SYMBOLS = 10
_TOLERANCE = 1e-9
_MOST_BITS = 200  # so that the square of a ratio is still a float
_ELSEWHERE = 2.5
_ON_TARGET = -1.5
_PLAIN_NUMBERS = {top / bottom for top in (-2, -1, 1, 2, 3, 4) for bottom in (1, 2, 3, 4)}


class Aim:
    """For edits of one side of an equation, which is read as `own`."""

    def __init__(self, bench: Bench, side: Layout, own: Term, other: Term) -> None:
        self._side = side
        self._places: list[Stretch] = []  # where the slip is thought to be; anywhere, if empty
        self._letters: set[str] = set()  # of the symbols that a summand is off by
        self._by_number = False
        self._is_upside_down = False  # whether turning a fraction over would mend a summand
        self.multiples: list[int] = []  # whole numbers that a summand is too small by
        self._right_signs: set[int] = set()  # the starts of summands that no change of their own sign would mend
        residual = bench.samples.entries(other - own) if bench.claim.operator == "=" and side.expressions else None
        if residual and isinstance(own, Matrix) and len(side.matrices) == 1:
            cells = [cell for row in side.matrices[0] for cell in row]
            if len(cells) == len(residual):
                self._places = [cell for cell, error in zip(cells, residual, strict=True) if abs(error) > _TOLERANCE]
        elif residual:
            self._compare_summands(bench, own, residual)
        self._aimed = {place for at in self._places for place in range(*at)}

    @property
    def has_target(self) -> bool:
        return bool(self._places)

    @property
    def is_ambiguous(self) -> bool:
        """Whether either of two summands could be the one that is off by a number, as with like terms."""
        return self._by_number and len(self._places) > 1

    def cost(self, draft: Draft) -> float:
        splices = draft.splices
        if draft.rule == "wrong-sign" and len(splices) == 1 and splices[0].start in self._right_signs:
            return _ELSEWHERE
        if not self._places:
            return 0.0
        if not self._aimed.issuperset([splice.start for splice in splices]):
            return _ELSEWHERE
        if self._is_upside_down and draft.rule == "wrong-order" and draft.strong:
            return 2 * _ON_TARGET  # the values name the edit, and not only its place
        if self._by_number:
            return _ON_TARGET * (draft.strong and draft.rule not in ("wrong-symbol", "wrong-transpose"))
        return _ON_TARGET * (not self._letters.isdisjoint(self._letters_near(draft)))

    def _letters_near(self, draft: Draft) -> Iterator[str]:
        """The letters that an edit takes out or puts in, or whose power it changes."""
        for start, _, old, parts in draft.splices:
            if draft.rule == "wrong-power":
                around = (one.whole for one, _, _ in self._side.factors if one.whole.start <= start < one.whole.end)
                yield from (text for whole in sorted(around)[-2:] for text in self._side.texts[slice(*whole)])
            yield from set(old.key) ^ {text for part in parts for text in part.key}

    def _compare_summands(self, bench: Bench, own: Term, residual: list[Fraction]) -> None:
        terms = own.terms if isinstance(own, Add) else (own,)
        summands = self._side.expressions[0].summands
        if len(terms) != len(summands):
            return
        symbols = _monomials(bench)
        for term, summand in zip(terms, summands, strict=True):
            factor = _missing_factor(bench.samples.entries(term), residual)
            if factor is None or not _is_close(factor, -1):
                self._right_signs.add(summand.whole.start)
            if factor is None:
                continue
            letters = [letter for value, names in symbols if _is_close(factor, value) for letter in names]
            by_number = any(_is_close(factor, number) for number in _PLAIN_NUMBERS)
            self.multiples += [multiple for multiple in (3, 4) if _is_close(factor, multiple)]
            is_upside_down = any(_is_close(factor * value**2, 1) for value in _fractions(bench, term))
            self._is_upside_down |= is_upside_down
            if letters or by_number or is_upside_down:
                self._places.append(summand.whole)
                self._letters.update(letters)
                self._by_number |= by_number and not letters


def _missing_factor(values: list[Fraction] | None, residual: list[Fraction]) -> float | None:
    """The one number by which all the entries of a summand would have to be multiplied."""
    if not values or len(values) != len(residual):
        return None
    first, *others = [_rough(1 + error / value) for value, error in zip(values, residual, strict=True) if value] or [0]
    return first if first and all(_is_close(other, first) for other in others) else None


def _monomials(bench: Bench) -> list[tuple[float, tuple[str, ...]]]:
    """The value of each scalar symbol, of its reciprocal and square, and of one symbol over another."""
    scalars = sorted(filter(_is_plain, free_variables(bench.claim)), key=lambda one: one.name)[:MAX_SYMBOLS]
    values = [
        (value, letter_of(one.name))
        for one in scalars
        for value in map(_rough, bench.samples.entries(one) or ())
        if value
    ]
    powers: list[tuple[float, tuple[str, ...]]]
    powers = [(value**power, (letter,)) for value, letter in values for power in (1, -1, 2, -2)]
    ratios = permutations(values, 2)
    return powers + [
        ((top / bottom) ** power, (over, under)) for (top, over), (bottom, under) in ratios for power in (1, 2)
    ]


def _fractions(bench: Bench, summand: Term) -> Iterator[float]:
    """The value of the summand and of each of its factors, as far as they are written as fractions."""
    match summand:
        case Mul((_, Pow(_, exponent))) if exponent == MINUS_ONE:
            yield from map(_rough, bench.samples.entries(summand) or ())
        case Mul(factors):
            yield from (value for factor in factors for value in _fractions(bench, factor))


def _is_plain(variable: Var) -> bool:
    return not (variable.shape or variable.indices or variable.random)


def _rough(value: Fraction) -> float:
    """Zero for a value that is too large or too small to compare."""
    is_moderate = abs(value.numerator.bit_length() - value.denominator.bit_length()) < _MOST_BITS
    return float(value) if is_moderate else 0.0


def _is_close(value: float, other: float) -> bool:
    return abs(value - other) <= _TOLERANCE * abs(other)
