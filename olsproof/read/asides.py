"""Number the asides of a document: callouts, footnotes, captions and table rows. What is said in one ends with it."""

from __future__ import annotations

from collections.abc import Iterator

ADMONITIONS = frozenset((
    "note", "tip", "hint", "info", "important", "warning", "caution", "attention", "danger", "error", "seealso",
    "admonition", "callout", "dropdown", "details", "toggle", "aside", "margin", "sidebar", "topic",
))  # fmt: skip


class Asides:
    """Those of one source, in order. An aside inside another is part of that one."""

    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self._number = self._end = 0

    def at(self, offset: int) -> int:
        """The number of the aside that is open at an offset, or 0."""
        return self._number if offset < self._end else 0

    def open(self, start: int, end: int) -> None:
        if not self.at(start):
            self._number, self._end = next(self._numbers), end

    def close(self) -> None:
        self._end = 0
