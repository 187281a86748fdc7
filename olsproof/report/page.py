"""What the templates receive: a page and its parts, the same for a derivation and a document, HTML and LaTeX."""

from __future__ import annotations

import hashlib
import re
from typing import NamedTuple

from olsproof.api.record import Plot, WorkedExample
from olsproof.findings import Finding, Formula, Remark, Result, Span, Verdict
from olsproof.project.run import share_decided, tally

from .maths import SafeMaths, safe_maths

# Each verdict and its meaning, in the order that the reader sees them.
VERDICTS: dict[Verdict, str] = {
    "proved": "holds for every size and all data, from the premises and under the conditions listed",
    "tested": "held on exact or interval samples, but is not proved",
    "refuted": "is false",
    "assumed": "is a definition, a premise or a given value",
    "unchecked": "could not be decided, for the reason given",
}
DIRECTIONS = {"equivalence": "An equivalence.", "one way": "Holds one way only."}


class Mark(NamedTuple):
    """A verdict in a paragraph, after a formula that needs no row of its own."""

    verdict: Verdict


Text = tuple[str | SafeMaths | Mark, ...]


class Heading(NamedTuple):
    text: Text
    level: int  # 1 is a section; 3 is the lead of a theorem, a proof or the like


class Paragraph(NamedTuple):
    text: Text
    anchor: str = ""


class Display(NamedTuple):
    """A displayed formula that claims no step."""

    maths: SafeMaths
    anchor: str
    label: str


class Citation(NamedTuple):
    """A premise. `anchor` is where the page states it, if it does."""

    formula: Formula
    label: str
    anchor: str = ""
    spelt_out: bool = True  # else the link is enough


class Change(NamedTuple):
    """One edit of a fix, with the source text on each side of it."""

    before: str
    old: str
    new: str
    after: str


class Step(NamedTuple):
    finding: Finding
    anchor: str
    label: str
    maths: SafeMaths
    premises: tuple[Citation, ...]
    changes: tuple[Change, ...]
    action: Text = ()
    indent: SafeMaths | None = None  # the left side of the chain that this step continues
    quiet: bool = False  # the paragraph above shows it already, and there is nothing to add

    @property
    def message(self) -> str:
        """Of a sound step, only the caveats after the first clause: its verdict and premises say the rest."""
        message = self.finding.message
        return message.partition("; ")[2] if self.finding.verdict in ("proved", "assumed") else message

    @property
    def remarks(self) -> list[Remark]:
        """Those that say something, other than where a premise stands."""
        cited = {premise.span for premise in self.finding.premises}
        return [remark for remark in self.finding.remarks if remark.message and remark.span not in cited]


class Figure(NamedTuple):
    plot: Plot
    number: int
    keys: tuple[tuple[str, Text], ...]  # each line's style and label

    @property
    def digest(self) -> str:
        """Tells figures apart by their data, to six places: the drawing differs between versions of matplotlib."""
        numbers = re.sub(r"-?\d+\.?\d*(e-?\d+)?", lambda match: str(round(float(match[0]), 6) + 0), repr(self.plot))
        return hashlib.sha256(numbers.encode()).hexdigest()[:12]


Part = Heading | Paragraph | Display | Step | WorkedExample | Figure


class Tally(NamedTuple):
    counts: dict[Verdict, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def coverage(self) -> int | None:
        """The percentage of claims that were decided, rounded down, so that 100 means all of them."""
        share = share_decided(self.counts)
        return None if share is None else int(share)


class Page(NamedTuple):
    title: Text
    path: str
    summary: Text
    parts: tuple[Part, ...]
    result: Result

    @property
    def tally(self) -> Tally:
        return Tally(tally(self.result.steps))


def with_maths(words: str) -> Text:
    """Words that may hold `$maths$`."""
    parts = re.split(r"\$+([^$]+)\$+", words)
    return tuple(safe_maths(part) if place % 2 else part for place, part in enumerate(parts) if part)


def sentence(message: str) -> str:
    """With a capital, unless it opens with a symbol, and a full stop, unless it ends in code."""
    opening = message[0].upper() if re.match("[a-z]{2,} |a [a-z]{2}", message) else message[:1]
    return opening + message[1:] + ("" if message.endswith((".", "`", ">")) else ".")


def place_of(span: Span) -> str:
    return f"line {span.line}" if span.cell is None else f"cell {span.cell}, line {span.line}"


def line_style(place: int) -> str:
    """The style of a line of a fit: the fitted line, its first rival, and any others."""
    return ("solid", "dashed", "dotted")[min(place, 2)]
