"""Whether each fact that an `assume` comment or a setting grants could be read, and was of use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from olsproof.findings import Finding, Problem
from olsproof.read.document import Block, Comment, Maths
from olsproof.review.directives import unused
from olsproof.review.facts.ledger import Entry
from olsproof.review.text.passages import Stop


class Grant:
    def __init__(self, source: Block) -> None:
        self.source = source
        self.entries: list[Entry] = []
        self.says_something = False
        self.trouble = ""

    def note(self, stop: Stop, entries: Sequence[Entry], findings: Sequence[Finding]) -> None:
        """Take in what one block of the fact gave."""
        statements = stop.block.statements if isinstance(stop.block, Maths) else ()
        relations = [statement for statement in statements if statement.signs]
        self.says_something |= bool(relations or stop.note.declarations)
        if not all(side for relation in relations for side in relation.sides):
            self.trouble = "a side of its relation is missing"
        self.entries += entries
        self.trouble = next((finding.message for finding in findings if finding.verdict == "unchecked"), self.trouble)

    def problems(self) -> Iterator[Problem]:
        if self.trouble or not self.says_something:
            reason = self.trouble or "it is neither a relation nor a sentence such as `$A$ is symmetric`"
            yield Problem(self.source.span, "unreadable-fact", f"this fact cannot be assumed: {reason}")
        elif isinstance(self.source, Comment) and self.entries and not any(entry.used for entry in self.entries):
            yield unused(self.source, "no step needs the fact")
