"""How a message names an earlier formula."""

from __future__ import annotations

from collections.abc import Iterable

from olsproof.findings import Span
from olsproof.review.facts.ledger import Entry


def line_of(span: Span, here: Span) -> str:
    if span.path != here.path:
        return f"{span.path}:{span.line}"
    return f"line {span.line}" + (f" of cell {span.cell}" if span.cell != here.cell else "")


def cite(entry: Entry, here: Span) -> str:
    return f"({entry.labels[0]})" if entry.labels else line_of(entry.span, here)


def listed(items: Iterable[str]) -> str:
    *others, last = dict.fromkeys(items)
    return f"{', '.join(others)} and {last}" if others else last
