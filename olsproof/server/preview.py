"""A first answer to an edit of a long document, from a check of the lines around the edit alone.

An edit can change what a symbol means anywhere, so only a whole check is sure. Until that is done, the editor would
show the diagnostics of the text before the edit, and a preview is nearer the truth than those.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import deepcopy
from itertools import takewhile
from typing import NamedTuple

from lsprotocol import types as lsp

from olsproof.server.revision import Revision

_LONG = 150  # lines; a whole check of fewer is about as quick
_MOST_CHANGED = 40
_BEFORE, _AFTER = 2, 8  # lines beside an edit whose verdicts it is likely to change


class Shown(NamedTuple):
    """What the editor was last told."""

    revision: Revision
    diagnostics: list[lsp.Diagnostic]


def preview(shown: Shown, revision: Revision, pause: Callable[[], None]) -> list[lsp.Diagnostic] | None:
    """None if a preview would save no time, or if the lines around the edit do not explain their old diagnostics."""
    old, new = shown.revision.lines, revision.lines
    above = _count_alike(old, new)
    below = _count_alike(reversed(old[above:]), reversed(new[above:]))
    if len(new) < _LONG or old == new or max(len(old), len(new)) - above - below > _MOST_CHANGED:
        return None
    was, now = (range(above - _BEFORE, len(lines) - below + _AFTER) for lines in (old, new))
    found = _on(now, revision.checked(pause, now).diagnostics())
    replaced = _on(was, shown.diagnostics)
    if (found or replaced) and _gist(_on(was, shown.revision.checked(pause, was).diagnostics())) != _gist(replaced):
        return None
    kept = [_moved(each, was.stop, len(new) - len(old)) for each in shown.diagnostics if each not in replaced]
    return sorted([*kept, *found], key=lambda diagnostic: diagnostic.range.start)


def _count_alike(one: Iterable[str], other: Iterable[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _on(lines: range, diagnostics: list[lsp.Diagnostic]) -> list[lsp.Diagnostic]:
    return [each for each in diagnostics if each.range.start.line < lines.stop and each.range.end.line >= lines.start]


def _gist(diagnostics: list[lsp.Diagnostic]) -> list[tuple[lsp.Range, object]]:
    return [(diagnostic.range, diagnostic.code) for diagnostic in diagnostics]


def _moved(diagnostic: lsp.Diagnostic, first: int, lines: int) -> lsp.Diagnostic:
    """With each of its places from line `first` on moved down by some lines."""
    moved = deepcopy(diagnostic) if lines else diagnostic
    for place in (moved.range, *(related.location.range for related in moved.related_information or ())):
        if place.start.line >= first:
            place.start.line += lines
            place.end.line += lines
    return moved
