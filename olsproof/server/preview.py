"""A first answer to an edit of a long document, from a check of the lines around the edit alone.

Any line of a document can make a step true, so only a whole check refutes one. A preview withdraws the diagnostics
that the edit touches, and what it finds in their place is a notice, and no error.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy, deepcopy
from itertools import takewhile
from typing import NamedTuple

from lsprotocol import types as lsp

from olsproof.server.revision import Revision

_LONG = 150  # lines; a whole check of fewer is about as quick
_MOST_CHANGED = 40
_UNCONFIRMED = "not confirmed yet: "


class Shown(NamedTuple):
    """What the editor was last told."""

    lines: list[str]
    diagnostics: list[lsp.Diagnostic]


def preview(shown: Shown, revision: Revision, pause: Callable[[], None]) -> list[lsp.Diagnostic] | None:
    """None if a preview would save no time."""
    old, new = shown.lines, revision.lines
    above = _count_alike(old, new)
    below = _count_alike(reversed(old[above:]), reversed(new[above:]))
    if len(new) < _LONG or old == new or max(len(old), len(new)) - above - below > _MOST_CHANGED:
        return None
    # The line below an edit may hold the next link of its chain.
    was, now = (range(above, len(lines) - below + 1) for lines in (old, new))
    moved = [_moved(each, len(old) - below, len(new) - len(old)) for each in shown.diagnostics]
    kept = [each for each, before in zip(moved, shown.diagnostics, strict=True) if not _is_on(was, before)]
    found = [each for each in revision.checked(pause, now).diagnostics() if _is_on(now, each)]
    renewed = [each if each in moved else _as_notice(each) for each in found]
    return sorted([*kept, *renewed], key=lambda diagnostic: diagnostic.range.start)


def _count_alike(one: Iterable[str], other: Iterable[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _is_on(lines: range, diagnostic: lsp.Diagnostic) -> bool:
    return diagnostic.range.start.line < lines.stop and diagnostic.range.end.line >= lines.start


def _as_notice(diagnostic: lsp.Diagnostic) -> lsp.Diagnostic:
    notice = copy(diagnostic)
    notice.severity, notice.message = lsp.DiagnosticSeverity.Information, _UNCONFIRMED + diagnostic.message
    return notice


def _moved(diagnostic: lsp.Diagnostic, first: int, lines: int) -> lsp.Diagnostic:
    """With each of its places from line `first` on moved down by some lines."""
    moved = deepcopy(diagnostic) if lines else diagnostic
    for place in (moved.range, *(related.location.range for related in moved.related_information or ())):
        if place.start.line >= first:
            place.start.line += lines
            place.end.line += lines
    return moved
