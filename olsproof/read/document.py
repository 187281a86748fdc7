"""A document as the rest of olsproof sees it: prose, headings, formulas and comments, in reading order."""

from typing import Literal, NamedTuple

from olsproof.findings import Problem, Span
from olsproof.read.source import Source
from olsproof.read.tokens import Token, Tokens, span_of

# How a statement is joined to the one before it. "" starts a formula, and "comma" also stands for a wide space.
Connective = Literal["", "row", "comma", "and", "or", "where", "implies", "implied by", "iff", "therefore", "because"]


class Sign(NamedTuple):
    r"""A relation sign between two sides.

    `operator` is one of `= := =: ≡ ≈ ∝ ≠ < ≤ > ≥ ≪ ≫ ≺ ⪯ ≻ ⪰ ∼ ∈ ∉ ⊂ ⊥ ← → ↦`, or `?=` for a sign that is in
    question, `!=` for `\overset{!}{=}` (a demand), and `other` for any other relation.
    """

    operator: str
    token: Token  # its stretch is the whole of `\overset{..}{=}`
    references: tuple[str, ...] = ()  # labels and tags, cited on the sign or in a remark at the end of its row
    remark: str = ""  # whatever else is written there: words as they are, maths as LaTeX between dollars
    labels: tuple[str, ...] = ()  # the labels and tags of the row on which its right side ends


class Statement(NamedTuple):
    r"""A chain `sides[0] signs[0] sides[1] ...`; a lone expression has one side and no sign.

    The first side is empty if the formula starts with a sign, and the last one if it ends with one.
    """

    sides: tuple[Tokens, ...]
    signs: tuple[Sign, ...] = ()
    connective: Connective = ""
    lead: str = ""  # the words before it inside the formula: "where", "subject to", "for all" (also for `\forall`)
    prefix: Tokens = ()  # the `H_0` of `H_0: \mu = 0`
    qualifiers: tuple["Statement", ...] = ()  # what limits it: `\forall i`, `i = 1, \dots, n`, `\text{if } x > 0`
    remark: str = ""  # the words after it
    labels: tuple[str, ...] = ()  # of `\label` and `\tag`, on its rows or on the whole formula
    system: int = 0  # statements behind one brace share a number above 0
    elided: bool = False  # a row of dots stands between the statement before and this one

    def step_span(self, link: int) -> Span:
        """The sign and right side of a link, counted from 0. The first link starts at its left side."""
        left = self.sides[0] if link == 0 else ()
        return span_of((*left, self.signs[link].token, *self.sides[link + 1]))

    @property
    def span(self) -> Span:
        return span_of([token for side in self.sides for token in side] + [sign.token for sign in self.signs])


class Maths(NamedTuple):
    """One formula. `start` and `end` enclose its text, without the delimiters."""

    source: Source
    start: int
    end: int
    display: bool
    statements: tuple[Statement, ...]
    tokens: Tokens  # all of it, before it was split
    refusal: str = ""  # why it was not read, if it is past a limit; it then has no statements
    aside: int = 0  # the formulas of one callout, footnote, caption or table row share a number above 0

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)


class Prose(NamedTuple):
    r"""The words between two other blocks. An empty line in `text` is a paragraph break.

    Code, comments and markup are blanked out, so `text[k]` stands at offset `start + k` of the source.
    References stay as they were typed (`\eqref{a}`, `@eq-a`), and `references` holds their labels.
    """

    source: Source
    start: int
    text: str
    references: tuple[str, ...] = ()

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.start + len(self.text))


class Heading(NamedTuple):
    """A section's title, or the start or end of a theorem, proof, example or the like.

    `kind` is "section" (with a `level` from 1), "frame" (a slide), "theorem" (also a lemma, proposition, corollary
    or claim), "proof", "definition", "example", "assumption", "exercise", "solution" or "remark". A bold lead such
    as `**Proof:**` has no end.
    """

    source: Source
    start: int
    end: int
    kind: str
    title: str = ""
    level: int = 0
    closes: bool = False

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)


class Comment(NamedTuple):
    """An `olsproof: WORD ARGUMENT` comment. `start` and `end` enclose that text, without the comment marks."""

    source: Source
    start: int
    end: int
    word: str
    argument: str
    blocks: tuple[Prose | Maths, ...]  # the argument: prose and formulas if it has dollars, else one formula

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)


Block = Prose | Maths | Heading | Comment


class Document(NamedTuple):
    """The blocks of included files stand where they are included; `block.source.path` tells them apart."""

    path: str
    blocks: tuple[Block, ...]
    problems: tuple[Problem, ...] = ()
    dependencies: tuple[str, ...] = ()  # every other file that was read or looked for
    title: str = ""
