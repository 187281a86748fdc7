"""Edits of numbers: likely misprints, and the value that would make the step true, in the author's format."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count, islice

from olsproof.repair.drafts import Draft, draft
from olsproof.repair.habits import Habits
from olsproof.repair.layout import Layout, Splice, Stretch

MAX_DIGITS = 18
MAX_SOLVED_NUMBERS = 20
MAX_DENOMINATOR = 10_000
_LEAST_DIGITS = 2  # significant ones, in a number that is rounded
_EXPECTED = 2.0  # what it is worth that a new number is the value of a part of the other side
_RULES = {"main": "wrong-number", "sup": "wrong-power"}  # by the level of the number

Residual = Callable[[Sequence[Splice]], list[Fraction] | None]  # left minus right, entry by entry, after an edit

_GROUPED = r"[1-9]\d{0,2}(?:(\{,\}|,|\\,|\\ )\d{3})+(?:\.\d+)?"
_DECIMAL = r"(\d*)(?:(\.|\{,\}|,)(\d+))?"


class Numeral:
    """How a number is written: its decimal mark and places, and what separates its thousands."""

    def __init__(self, text: str) -> None:
        grouped = re.fullmatch(_GROUPED, text)
        self._separator = grouped[1] if grouped else ""
        parts = re.fullmatch(_DECIMAL, text.replace(self._separator, "") if grouped else text)
        if parts is None or len(text) > MAX_DIGITS:
            raise ValueError(f"{text} is no plain number")
        self._bare_point = not parts[1]
        self._mark, self.places = parts[2] or ".", len(parts[3] or "")
        self.value = Fraction(int(f"0{parts[1]}{parts[3] or ''}"), 10**self.places)

    def write(self, value: Fraction, places: int) -> str:
        whole, decimals = divmod(round(value * 10**places), 10**places)
        text = f"{whole:,}".replace(",", self._separator) if whole or not (self._bare_point and places) else ""
        return text + (f"{self._mark}{decimals:0{places}}" if places else "")


_numeral = lru_cache(maxsize=256)(Numeral)


def _numbers_in(side: Layout) -> Iterator[tuple[Stretch, str, Numeral]]:
    for place, level, kind in side.leaves:
        if kind == "number" and level != "sub" and (snippet := side.snippet(place)):
            try:
                yield place, level, _numeral(snippet.text)
            except ValueError:
                continue


def number_drafts(habits: Habits) -> Iterator[Draft]:
    side = habits.side
    own = list(_numbers_in(side))
    nearby = habits.spellings(_main_numbers, 8) if any(level == "main" for _, level, _ in own) else []
    for place, level, numeral in own:
        choices = _near_numbers(numeral)
        if level == "main" and not _is_result(side, place):  # within rounding, a wrong number could pass for a result
            choices += [(3.4 + 0.05 * rank, other.text) for rank, other in enumerate(nearby)]
        for cost, text in choices:
            if not _is_idle(side, place, text):
                yield from draft(_RULES[level], cost, side.replace(place, text), strong=True)


def _main_numbers(layout: Layout) -> Iterator[Stretch]:
    return (place for place, level, _ in _numbers_in(layout) if level == "main")


def _is_idle(side: Layout, place: Stretch, number: str) -> bool:
    """Whether nobody would write the number there, as in x¹, 1x or x + 0. Taking something out serves better."""
    if number not in ("0", "1") or all(kind == "number" for _, _, kind in side.leaves):
        return False
    for factor, summand, whole in side.factors:
        if factor.core == place:
            is_alone = len(whole.summands) == 1
            is_exponent = whole.role == "sup" and is_alone and summand.sign is None
            return len(summand.factors) > 1 or is_exponent or (number == "0" and not is_alone)
    return False


def _near_numbers(numeral: Numeral) -> list[tuple[float, str]]:
    if numeral.places or numeral.value >= 100:
        return []
    value = int(numeral.value)
    near = [(3.0, value - 1), (3.2, value + 1), (3.6, value * 2), *[(3.6, value // 2)] * (value % 2 == 0)]
    return [(cost, str(other)) for cost, other in near if other >= 0]


def digit_drafts(side: Layout) -> Iterator[Draft]:
    """Two neighbouring digits exchanged."""
    for place, level, _ in _numbers_in(side):
        text = "".join(side.texts[slice(*place)])
        for pair in re.finditer(r"(?=(\d)(\d))", text):
            exchanged = text[: pair.start()] + pair[2] + pair[1] + text[pair.start() + 2 :]
            if not re.match(r"0\d", exchanged):
                yield from draft(_RULES[level], 2.6, side.replace(place, exchanged), strong=True)


def solved_drafts(side: Layout, residual: Residual, expected: Container[Fraction]) -> Iterator[Draft]:
    """For each number, the value at which the residual vanishes, if that can be written as simply."""
    now = residual(())
    for place, level, numeral in islice(_numbers_in(side), MAX_SOLVED_NUMBERS if now else 0):
        value = _root(side, place, numeral.value, now, residual) if level == "main" else None
        if value is None or abs(value) >= 10**MAX_DIGITS:
            continue
        if abs(value - (near := value.limit_denominator(100))) < abs(value) / 10**8:
            value = near  # roots and integrals come as close estimates
        is_result = _is_result(side, place)
        start = place.start - (is_result and side.texts[place.start - 1 : place.start] == ["-"])
        if value < 0 and not is_result:
            continue
        minus = "-" * ((value < 0) != (start < place.start))
        for cost, text in _spellings(numeral, abs(value), is_result):
            cost += any(bottom == place and top.end - top.start == 1 for top, bottom in side.fractions) * 0.9
            if not _is_idle(side, place, text):
                yield from draft(
                    "wrong-number",
                    cost - _EXPECTED * (value in expected and not is_result),
                    side.replace(Stretch(start, place.end), minus + text),
                    strong=True,
                )


def summand_drafts(side: Layout, values: Sequence[Fraction]) -> Iterator[Draft]:
    """For a sum of data that is written out in plain numbers, those that differ from the data."""
    numbers = list(_numbers_in(side))
    if len(numbers) == len(values) == side.texts.count("+") + 1 and min(values) >= 0:
        splices = [
            side.replace(place, next((text for _, text in _spellings(numeral, value, is_result=True)), None))
            for (place, _, numeral), value in zip(numbers, values, strict=True)
            if numeral.value != value
        ]
        if splices:
            yield from draft("wrong-number", -2.0 + len(splices), *splices, strong=True)


def fraction_drafts(side: Layout, entries: Sequence[Fraction] | None) -> Iterator[Draft]:
    """The right value, for a side that is one fraction of two whole numbers."""
    if not entries or len(entries) > 1:
        return
    (value,) = entries
    texts = [text for text in side.texts if text not in ("{", "}", "-")]
    if (
        len(texts) == 3
        and texts[0] == r"\frac"
        and "".join(texts[1:]).isdigit()
        and value.denominator < MAX_DENOMINATOR
    ):
        command = side.snippet(Stretch(side.texts.index(r"\frac"), side.texts.index(r"\frac") + 1))
        parts = (
            (command, f"{{{abs(value.numerator)}}}{{{value.denominator}}}")
            if value.denominator > 1
            else (str(abs(value)),)
        )
        splice = side.replace(Stretch(0, len(side.tokens)), "-" * (value < 0), *parts)
        yield from draft("wrong-number", 5.6, splice, strong=True)


def _is_result(side: Layout, place: Stretch) -> bool:
    """Whether the number is all of the side or of a cell, but for its sign and a per cent sign."""
    return any(
        len(whole.summands) == 1 and [factor.core for factor in whole.summands[0].factors] == [place]
        for whole in side.expressions
        if whole.role in ("side", "cell")
    )


def _spellings(numeral: Numeral, value: Fraction, is_result: bool) -> Iterator[tuple[float, str]]:
    cost = 3.0 if is_result else 4.4
    most = numeral.places + (3 if is_result else 2 * bool(numeral.places))
    exact = next((places for places in range(most + 1) if (value * 10**places).denominator == 1), None)
    if numeral.places and not is_result and (exact is None or exact > numeral.places):
        cost += 2
    if exact is not None:
        yield cost, numeral.write(value, exact)
    elif numeral.places:
        enough = next(places for places in count(numeral.places) if value * 10**places >= 10 ** (_LEAST_DIGITS - 1))
        yield cost, numeral.write(value, enough)
    elif value.denominator < (MAX_DENOMINATOR if is_result else 5):
        yield cost + 1, rf"\frac{{{value.numerator}}}{{{value.denominator}}}"


def _root(
    side: Layout, place: Stretch, written: Fraction, now: list[Fraction] | None, residual: Residual
) -> Fraction | None:
    """Where a residual of the form (at + b)/(ct + d) is zero, from three of its values."""
    points = [written, Fraction(int(written) + 2), Fraction(int(written) + 5)]
    splices = [side.replace(place, str(point)) for point in points[1:]]
    values = [now, *(residual([splice]) if splice else None for splice in splices)]
    if not (values[0] and values[1] and values[2]) or len({len(entries or ()) for entries in values}) > 1:
        return None
    for first, second, third in zip(values[0], values[1], values[2], strict=True):
        if len({first, second, third}) == 3:
            # A map of that form keeps the cross-ratio of four points.
            ratio = first * (second - third) / (second * (first - third)) if second else None
            if ratio is None:
                return points[1]
            scale = ratio * (points[0] - points[2]) / (points[1] - points[2])
            return (points[0] - scale * points[1]) / (1 - scale) if scale != 1 else None
    return None
