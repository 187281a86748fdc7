"""Edits of letters, names, indices and accents: the commonest slips."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import combinations, pairwise

from olsproof.interpret.vocabulary import ACCENTS, COUNT_LETTERS
from olsproof.repair.drafts import Draft, draft
from olsproof.repair.habits import Habits
from olsproof.repair.layout import Layout, Stretch
from olsproof.repair.snippets import Snippet, written

MAX_SWAPPED_SYMBOLS = 10
MAX_LETTERS = 10
_NEAR = 6  # tokens between two letters that were copied in one glance, as in `x_i - \bar{x}`
_KINDS_OF_PLACE = (("main", ("letter",)), ("main", ("word",)), ("sup", ("letter",)), ("sub", ("letter", "number")))
# What is easily written for what, though it may not stand in such a place nearby.
_RELATED = {
    **dict.fromkeys(COUNT_LETTERS, " ".join(sorted(COUNT_LETTERS))),
    **dict.fromkeys((r"\sin", r"\cos"), r"\sin \cos"),
    **dict.fromkeys((r"\sinh", r"\cosh"), r"\sinh \cosh"),
    **dict.fromkeys((r"\min", r"\max"), r"\min \max"),
}


def symbol_drafts(habits: Habits, is_wanted: Callable[[Stretch], bool] = lambda _: True) -> Iterator[Draft]:
    yield from _other_symbols(habits, list(filter(is_wanted, habits.side.symbols)))
    yield from _other_letters(habits, is_wanted)
    yield from _indices(habits.side)


def rare_symbol_drafts(habits: Habits) -> Iterator[Draft]:
    yield from _accents(habits)
    yield from _swapped_symbols(habits.side)


def suspect_drafts(habits: Habits, excess: Container[str]) -> Iterator[Draft]:
    """The edits that put another symbol in the place of one that is unbound, new, or a letter in `excess`."""
    side = habits.side
    unmatched = [place for place in habits.strangers if any(text in excess for text in side.texts[slice(*place)])]
    if places := [place for place in side.symbols if habits.is_suspect(place) or place in unmatched]:
        yield from _other_symbols(habits, places)
    if habits.is_suspect(Stretch(0, len(side.tokens))):
        yield from _other_letters(habits, habits.is_suspect)


def _alike(side: Layout, places: list[Stretch]) -> list[list[Stretch]]:
    """The places, grouped by what is written there."""
    groups: dict[tuple[str, ...], list[Stretch]] = defaultdict(list)
    for place in places:
        if snippet := side.snippet(place):
            groups[snippet.key].append(place)
    return list(groups.values())


def _renamings(
    side: Layout, rule: str, cost: float, places: list[Stretch], new: Snippet, strong: bool
) -> Iterator[Draft]:
    """One occurrence, two neighbouring ones, or all of them. A substitution leaves none of the old symbol behind."""
    splices = [side.replace(place, new) for place in places]
    for splice in splices:
        yield from draft(rule, cost, splice, strong=strong)
    if len(places) > 1:
        yield from draft(rule, cost + 1, *splices)
    if len(places) > 2:
        for (first, second), pair in zip(pairwise(places), pairwise(splices), strict=True):
            between = side.texts[first.end : second.start]
            yield from draft(rule, cost + (0.5 if len(between) < _NEAR and ")" not in between else 3), *pair)


def _other_symbols(habits: Habits, symbols: list[Stretch]) -> Iterator[Draft]:
    side = habits.side
    for places in _alike(side, symbols):
        old = side.snippet(places[0])
        for rank, new in enumerate(habits.symbols):
            if old and new.key != old.key:
                differing = len(set(old.key) ^ set(new.key))
                cost = 2.8 + 0.05 * rank + min(0.25 * differing, 1.0)
                yield from _renamings(side, "wrong-symbol", cost, places, new, new.key in side.symbol_keys)


def _other_letters(habits: Habits, is_wanted: Callable[[Stretch], bool]) -> Iterator[Draft]:
    """A letter gives way to another that the author uses in such a place; its accents and scripts stay."""
    side = habits.side
    for level, kinds in _KINDS_OF_PLACE:
        places_in = partial(_leaves, level, kinds)
        own = list(filter(is_wanted, places_in(side)))
        usual = habits.spellings(places_in, MAX_LETTERS) if own else []
        for places in _alike(side, own):
            old = side.texts[places[0].start]
            related = _RELATED.get(old, "").split() if level == "main" or old in COUNT_LETTERS else []
            choices = [*usual, *(written(text) for text in related if text[0] == "\\" or text in habits.known_letters)]
            for rank, new in enumerate(choices):
                if new.key != tuple(side.texts[slice(*places[0])]):
                    rule = "wrong-index" if level == "sub" else "wrong-symbol"
                    cost = 3.2 + 0.08 * rank - (new.text.lower() == old.lower())
                    cost += 0.8 * (kinds == ("word",) or new.text.isdigit() != old.isdigit())
                    is_free = level == "sub" or new.text in COUNT_LETTERS
                    fitting = [place for place in places if is_free or habits.could_stand(new, place)]
                    yield from _renamings(side, rule, cost, fitting, new, level == "sub" or new.text in side.texts)


def _leaves(level: str, kinds: tuple[str, ...], layout: Layout) -> list[Stretch]:
    return [place for place, at, kind in layout.leaves if at == level and kind in kinds]


def _accents(habits: Habits) -> Iterator[Draft]:
    side = habits.side
    in_use = dict.fromkeys(
        token.source.text[token.start : token.end]
        for tokens in habits.sources
        for token in tokens
        if token.text in ACCENTS and token.literal
    )
    for factor, summand, expression in side.factors:
        core = factor.node.core
        if core.kind == "accent" and core.parts[0].kind != "blank":
            inner = side.snippet(side.stretch(core.parts[0].tokens))
            yield from draft("wrong-symbol", 3.8, side.replace(factor.core, inner))
            yield from _merged_bars(side, factor.core, [other.whole for other in summand.factors])
        elif factor.kind == "letter" and expression.level != "sub":
            for accent in filter(str.isascii, in_use):
                yield from draft(
                    "wrong-symbol", 4.2, side.replace(factor.core, accent, "{", side.snippet(factor.core), "}")
                )


def _merged_bars(side: Layout, first: Stretch, factors: list[Stretch]) -> Iterator[Draft]:
    """The product of two means, for the mean of a product."""
    second = next((factor for factor in factors if factor.start == first.end), None)
    if second and side.texts[first.start] == side.texts[second.start] == r"\overline":
        inner = [
            Stretch(start + 2, end - 1) if end - start > 2 else Stretch(start + 1, end)
            for start, end in (first, second)
        ]
        merged = side.replace(Stretch(first.start, second.end), r"\overline{", *map(side.snippet, inner), "}")
        yield from draft("wrong-symbol", 4.0, merged)


def _indices(side: Layout) -> Iterator[Draft]:
    """An index or a limit that is off by one, and two indices in the wrong order."""
    for expression in side.expressions:
        if expression.role not in ("sub", "sup") or len(expression.summands) > 1:
            continue
        factors = expression.summands[0].factors
        if len(factors) == 1 and factors[0].kind == "letter" and side.texts[expression.whole.start] != "T":
            for shift in ("+1", "-1"):
                yield from draft("wrong-index", 4.2, side.append(expression.whole, shift), strong=True)
        if expression.role == "sub" and len(factors) == 2:
            first, second = (factor.whole for factor in factors)
            swapped = side.replace(expression.whole, side.snippet(second), side.snippet(first))
            yield from draft("wrong-index", 3.2, swapped, strong=True)
    for place in _leaves("sub", ("number",), side):
        if (digits := side.texts[place.start]).isdecimal() and len(digits) <= 2:
            others = [digits[::-1], *(str(int(digits) + step) for step in (1, -1) if int(digits) + step >= 0)]
            for other in others:
                yield from draft("wrong-index", 3.6, side.replace(place, other), strong=True)


def _swapped_symbols(side: Layout) -> Iterator[Draft]:
    groups = _alike(side, side.symbols)
    if len(side.symbols) <= MAX_SWAPPED_SYMBOLS:
        for firsts, seconds in combinations(groups, 2):
            for first, second in ((first, second) for first in firsts for second in seconds):
                if first.end <= second.start or second.end <= first.start:
                    splices = side.replace(first, side.snippet(second)), side.replace(second, side.snippet(first))
                    yield from draft("wrong-order", 5.0, *splices)
