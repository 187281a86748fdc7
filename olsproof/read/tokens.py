r"""The tokens of a formula, in one canonical spelling, each with its place in the source.

`Token.text` is always LaTeX, so equal texts mean equal notation and `spell` gives a formula back.

| kind | text |
| --- | --- |
| letter | `x`, `\alpha`, `\ell`; also what was typed as `α` or `𝑥` |
| number | `12`, `0.5`, `.5`; a single digit where TeX takes one, as in `\frac12` and `x^23` |
| name | `\mathrm{RSS}`, `\mathrm{d}`, `\operatorname{Var}`: upright letters and digits, without their spacing |
| text | `\text{for all}`, from every command that sets words |
| command | `\frac`, `\sum`, `\hat`, `\mathbf`, `\cdot`, `\dots`, `\le`, and any command that is not known |
| symbol | `+ - * / ^ _ ' , ; : ! . = < > &`, `\\`, `:=`, `=:`, `\%`, and any other character |
| open, close | `( [ \{ \langle \lfloor \lceil`, the braces of a group, a bar whose side is known, `.` for `\left.` |
| bar | a single or double bar whose side is not known |
| begin, end | `\begin{bmatrix}`, without a star or a column layout |
| reference, label, tag | `\eqref{name}`, `\label{name}`, `\tag{3}` |
| caption | `\caption{= 0}`, from `\underbrace{..}_{= 0}`; like a label or a tag, it is never part of a side |
"""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from olsproof.findings import Span
from olsproof.read.source import Source

Kind = Literal[
    "letter", "number", "name", "text", "command", "symbol", "open", "close", "bar",
    "begin", "end", "reference", "label", "tag", "caption",
]  # fmt: skip

# What stands before a token: nothing, a blank that TeX ignores, a small space such as `\,`, or `\quad` and wider.
TIGHT, BLANK, THIN, WIDE = range(4)


class Token(NamedTuple):
    r"""`start` and `end` are offsets into `source.text`. A bracket's stretch includes its `\left` or `\big`.

    A token is `literal` if that stretch spells it and nothing else, so that it can be edited there. A token from
    the body of a macro is not: its stretch is the whole call.
    """

    kind: Kind
    text: str
    start: int
    end: int
    source: Source
    space: int = TIGHT
    literal: bool = True

    @property
    def content(self) -> str:
        """What stands between the braces of a name, text, begin, end, reference, label or tag."""
        return self.text[self.text.find("{") + 1 : -1]

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)


Tokens = tuple[Token, ...]
text_of: Callable[[Token], str] = attrgetter("text")


def extent(tokens: Sequence[Token]) -> tuple[int, int]:
    """The offsets that enclose some tokens. A macro can reorder its arguments, so the ends alone do not tell."""
    return min(token.start for token in tokens), max(token.end for token in tokens)


def span_of(tokens: Sequence[Token]) -> Span:
    return tokens[0].source.span(*extent(tokens))


def spell(tokens: Iterable[Token]) -> str:
    """The tokens as canonical LaTeX, a blank between each two."""
    return " ".join(map(text_of, tokens))
