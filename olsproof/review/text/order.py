"""The order in which formulas are read: "..., where a = b" explains the formula before it, so it comes first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from olsproof.findings import Finding
from olsproof.interpret import head_name
from olsproof.read.document import Heading, Maths
from olsproof.review.text.passages import LOOKAHEAD, Stop


def reading_order(stops: Sequence[Stop]) -> Iterator[Stop]:
    early: set[int] = set()
    for place, stop in enumerate(stops):
        if place in early:
            continue
        if isinstance(stop.block, Maths) and stop.block.display:
            for later in _explanations(stops, place):
                if later not in early:
                    early.add(later)
                    yield stops[later]
        yield stop


def _explanations(stops: Sequence[Stop], place: int) -> Iterator[int]:
    for later in range(place + 1, min(place + LOOKAHEAD, len(stops))):
        block, note = stops[later].block, stops[later].note
        if isinstance(block, Heading) or note.turns:
            return
        if isinstance(block, Maths) and any(statement.signs for statement in block.statements):
            if "explanation" not in note.cues:
                return
            if all(head_name(statement.sides[0]) for statement in block.statements):
                yield later


def in_document_order(findings: Sequence[Finding]) -> list[Finding]:
    """Undo the reading order. An included file stays where it was included."""
    runs = groupby(findings, lambda finding: finding.span.path)
    return [finding for _, run in runs for finding in sorted(run, key=lambda one: (one.span.cell or 0, one.span[1:3]))]
