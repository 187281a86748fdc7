"""Number the asides of a document: callouts, footnotes, captions and table rows. What is said in one ends with it."""

from __future__ import annotations

import re
from collections.abc import Iterator

ADMONITIONS = frozenset((
    "note", "tip", "hint", "info", "important", "warning", "caution", "attention", "danger", "error", "seealso",
    "admonition", "callout", "dropdown", "details", "toggle", "aside", "margin", "sidebar", "topic",
))  # fmt: skip
# The title of a box that sets the scene: in the line that opens it, or as a heading or in bold in the next one.
_SETS_SCENE = (
    r"(?i)(?:.*?(?:title=|[]}]|::|<summary>|^[!?]{3}\+? +\w+) *|.*+\n[\s>]*+(?:#++ |\*\*|<summary>))[\"'*]*+"
    r"(?:(?:the|our|key|model|standing|problem) (?=\w))*"
    r"(?:assumptions?|set[- ]?up|setting|model|notation|annahmen|voraussetzungen|hypothèses|supuestos|假设|設定)"
    r"(?: \w?\d[\d.]*| and \w+)? *(?:[\"'*:：<}]|\n)"
)
_LONGEST_TITLE = 200  # characters, with the markup before it


class Asides:
    """Those of one source, in order. An aside inside another is part of that one."""

    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self._number = self._end = 0

    def at(self, offset: int) -> bool:
        return offset < self._end

    def number_at(self, offset: int) -> int:
        """The number of the aside that is open at an offset, or 0 if there is none or if what it says lasts."""
        return self._number if self.at(offset) else 0

    def open(self, start: int, end: int) -> None:
        if not self.at(start):
            self._number, self._end = next(self._numbers), end

    def open_box(self, text: str, start: int, end: int) -> None:
        """Open one that may have a title. What is said under "Assumptions" or the like is meant for all the text."""
        if not self.at(start):
            self.open(start, end)
            if re.match(_SETS_SCENE, text[start : start + _LONGEST_TITLE]):
                self._number = 0

    def close(self) -> None:
        self._end = 0
