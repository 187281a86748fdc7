"""Cuts a window out of a long source line, and says in which terminal cells a stretch of it lands."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from olsproof.output.escaping import printable

_CELLS = 96
_LEAST_CONTEXT = 12
_CUT = "..."


class Window(NamedTuple):
    """A line as shown, in three parts: the marked stretch, and what is kept on each side of it."""

    before: str
    marked: str
    after: str

    def underline(self, sign: str) -> str:
        return " " * width(self.before) + sign * max(1, width(self.marked))


def window(line: str, start: int, end: int, *, marked: str | None = None) -> Window:
    """Show `line[start:end]` in its context. `marked` replaces the stretch and leaves the context the same."""
    stretch = _shortened(line[start:end])
    room = max(_CELLS - width(stretch), 2 * _LEAST_CONTEXT)
    before, after = _shown(line[max(0, start - _CELLS) : start]), _shown(line[end : end + _CELLS + 1]).rstrip()
    if start <= _CELLS:
        before = before.lstrip()
    room_before = max(room * 2 // 3, room - width(after))
    if start > _CELLS or width(before) > room_before:
        before = f"{_CUT} {before[len(before) - _fitting(reversed(before), room_before - len(_CUT) - 1) :]}"
    room_after = max(room - width(before), _LEAST_CONTEXT)
    if width(after) > room_after:
        after = f"{after[: _fitting(after, room_after - len(_CUT) - 1)]} {_CUT}"
    return Window(before, stretch if marked is None else _shortened(marked), after)


def width(text: str) -> int:
    """Terminal cells: two for a Chinese character or an emoji, none for a combining accent."""
    return len(text) if text.isascii() else sum(map(_cells, text))


def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _shown(text: str) -> str:
    return printable(text.replace("\t", " "))


def _shortened(stretch: str) -> str:
    shown = _shown(stretch)
    if width(shown) <= _CELLS:
        return shown
    half = (_CELLS - 2 * _LEAST_CONTEXT) // 2
    return f"{shown[: _fitting(shown, half)]} {_CUT} {shown[-_fitting(reversed(shown), half) :]}"


def _fitting(characters: Iterable[str], room: int) -> int:
    """How many of the characters fit in so many cells."""
    count = 0
    for character in characters:
        room -= _cells(character)
        if room < 0:
            break
        count += 1
    return count
