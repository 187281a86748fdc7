r"""Recognises `dx`, `\partial x` and the fractions that are derivatives, in the syntax tree."""

from collections.abc import Sequence
from typing import NamedTuple

from .syntax import PLAIN_BRACKETS, Syntax, joined, row_of


class Leibniz(NamedTuple):
    """A derivative written as a fraction. With no `body` it is an operator on what follows."""

    body: Syntax | None
    variables: tuple[Syntax, ...]  # as written, with any power or transpose
    order: int
    is_total: bool  # whether it is written with a straight d


def is_d(item: Syntax) -> bool:
    return item.text in ("d", r"\partial") and item.kind in ("letter", "word", "operator")


def differential_at(items: Sequence[Syntax], place: int) -> Syntax | None:
    """The x of a `dx` that starts at this place."""
    if not is_d(items[place]) or place + 1 == len(items):
        return None
    after = items[place + 1]
    return after if after.core.kind in ("letter", "word", "accent") or after.is_bracket(*PLAIN_BRACKETS) else None


def leibniz(node: Syntax) -> Leibniz | None:
    if node.kind != "fraction":
        return None
    above, below = node.parts[0].items(), node.parts[1].items()
    is_lax = above[0].text == r"\partial" and len(below) == 1 and below[0].name  # the second ∂ is left out
    if not is_d(above[0].core) or not (is_lax or (is_d(below[0].core) and len(below) > 1)) or above[0].script_of("sub"):
        return None
    order = joined(above[0].script_of("sup")) or "1"
    variables = tuple([item for item in below if not is_d(item.core)])
    if not order.isdecimal() or len(order) > 1 or not 0 < len(variables) <= int(order):
        return None
    return Leibniz(row_of(above[1:]) if len(above) > 1 else None, variables, int(order), below[0].core.text == "d")


def with_fractions(items: tuple[Syntax, ...]) -> tuple[Syntax, ...]:
    r"""The row, with each `\partial f / \partial x` made a fraction."""
    for place, item in enumerate(items):
        if item.text == "/" and place + 2 < len(items) and differential_at(items, place + 1):
            starts = [start for start in range(place) if is_d(items[start].core)]
            if not starts:
                continue
            end = place + 3
            while end < len(items) and differential_at(items, end):
                end += 2
            parts = row_of(items[starts[-1] : place]), row_of(items[place + 1 : end])
            fraction = Syntax("fraction", "", parts, row_of(items[starts[-1] : end]).tokens)
            return (*items[: starts[-1]], fraction, *with_fractions(items[end:]))
    return items
