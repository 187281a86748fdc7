"""Collect a document's blocks in order. The scanner of each format says what it finds, and where."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import count
from typing import ClassVar

from olsproof.findings import Problem
from olsproof.read.asides import Asides
from olsproof.read.characters import with_plain_spaces
from olsproof.read.document import Block, Comment, Heading, Maths, Prose
from olsproof.read.formula import continued, maths_at, take_definitions
from olsproof.read.includes import Includes
from olsproof.read.limits import DOCUMENT_BLOCKS, DOCUMENT_TOKENS, LimitError
from olsproof.read.macros import Macros
from olsproof.read.source import Loader, Source
from olsproof.read.vocabulary import by_member

# The words that open a theorem or the like: as a bold lead, an environment, a directive or a class.
PASSAGES = by_member({
    "theorem": "theorem thm lemma lem proposition prop prp corollary cor claim conjecture 定理 引理 命题 推论",
    "proof": "proof pf 证明 证",
    "definition": "definition defn def defi 定义",
    "example": "example exm exmp 例 例子 示例 例题",
    "exercise": "exercise exr problem question 练习 习题",
    "solution": "solution sol answer 解 解答",
    "remark": "remark rem 注",
})  # fmt: skip

_DIRECTIVE = r"(?is)\bolsproof\s*(?:[:：]\s*|(?<=\s)(?=(?:ignore|assume|prove)\b))([\w-]*)\s*(.*)"
_MAY_CITE = re.compile("[`@#]|ref")
_REFERENCE = (
    r"\\(?:eq|c|C|auto)?ref\{([^{}]+)\}|@(eq-[\w-]*\w)|\\@ref\((?:eq:)?([^()\s]+)\)"
    r"|(?::(?:math:)?(?:eq|eqref|numref):|\{eq\})`([^`]+)`|\]\(#([^()\s]+)\)"
)


def blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])


class Reading:
    """What the scanners of a document's files and cells share."""

    def __init__(self, path: str, macros: Mapping[str, str] | None, load: Loader, lines: range | None) -> None:
        self._lines = lines
        self.blocks: list[Block] = []
        self.problems: list[Problem] = []
        self.macros = Macros(macros)
        self.includes = Includes(path, load, self.problems)
        self.title = ""
        self.aside_numbers = count(1)
        self._size = 0

    def passes_over(self, source: Source, stretch: tuple[int, int]) -> bool:
        if self._lines is None:
            return False
        span = source.span(*stretch)
        return span.end_line < self._lines.start or span.line >= self._lines.stop

    def keep(self, block: Block) -> None:
        """Raises `LimitError` once the document is too large to hold in memory and check."""
        self.blocks.append(block)
        self._size += len(block.tokens) if isinstance(block, Maths) else 0
        if self._size > DOCUMENT_TOKENS or len(self.blocks) > DOCUMENT_BLOCKS:
            raise LimitError(
                f"more than {DOCUMENT_BLOCKS:,} formulas, headings and texts between them, "
                f"or {DOCUMENT_TOKENS:,} tokens of maths"
            )


class Scanner:
    """The part of a scanner that no format changes. Text that is not claimed as anything else is prose."""

    markup: ClassVar[re.Pattern[str]]  # what is blanked out of prose

    def __init__(self, source: Source, reading: Reading) -> None:
        self.source = source
        self.text = with_plain_spaces(source.text)
        self.reading = reading
        self.asides = Asides(reading.aside_numbers)
        self._prose_start = self._claimed = 0
        self._prose: list[str] = []
        self._found: dict[str, tuple[int, re.Match[str] | None]] = {}

    def find(self, pattern: str, start: int) -> re.Match[str] | None:
        """The next match. The answer is kept, so that many openers with no closer cost one search."""
        searched_from, match = self._found.get(pattern, (len(self.text) + 1, None))
        if start < searched_from or (match and match.start() < start):
            match = (match.re if match else re.compile(pattern, re.MULTILINE)).search(self.text, start)
            self._found[pattern] = start, match
        return match

    def line_end(self, start: int) -> int:
        match = self.find("\n", start)
        return match.start() if match else len(self.text)

    def hide(self, start: int, end: int, parts_paragraphs: bool = False) -> int:
        """Leave a stretch out of the prose. Like the methods that add a block, returns where it ends."""
        if end > self._claimed:
            start = max(start, self._claimed)
            blanks = "\n\n"[: end - start] if parts_paragraphs else ""
            self._prose += [self.text[self._claimed : start], blanks.ljust(end - start)]
            self._claimed = end
        return end

    def add(self, block: Block | None, start: int, end: int) -> int:
        self.flush(start)
        if block:
            self.reading.keep(block)
        self._prose_start = self._claimed = max(end, self._claimed)
        return end

    def flush(self, end: int) -> None:
        if end <= self._claimed and not self._prose:
            return
        text = "".join([*self._prose, self.text[self._claimed : end]])
        if text.strip() or text.count("\n") > 1:
            cited = re.findall(_REFERENCE, text) if _MAY_CITE.search(text) else []
            references = tuple([name.strip() for groups in cited for name in "".join(groups).split(",")])
            text = self.markup.sub(lambda match: match[0] if match.lastgroup else blanked(match), text)
            self.reading.blocks.append(Prose(self.source, self._prose_start, text, references))
        self._prose = []
        self._prose_start = self._claimed = max(end, self._claimed)

    def heading(self, start: int, end: int, kind: str, title: str = "", level: int = 0, closes: bool = False) -> int:
        return self.add(Heading(self.source, start, end, kind, title.strip(), level, closes), start, end)

    def maths(self, outer: tuple[int, int], inner: tuple[int, int], display: bool, labels: tuple[str, ...] = ()) -> int:
        """A formula, by its stretch with and without its delimiters."""
        self.flush(outer[0])
        text = self.maths_text(*inner)
        if self.reading.passes_over(self.source, outer):
            take_definitions(text, self.reading.macros)
            return self.add(None, *outer)
        maths = maths_at(self.source, inner[0], text, self.reading.macros, display, labels)
        if aside := self.asides.number_at(outer[0]):
            maths = maths._replace(aside=aside)
        return self.add(self._joined(maths) if maths.tokens or maths.refusal else None, *outer)

    def _joined(self, maths: Maths) -> Maths:
        """The formula, or one that also replaces the formula just before, if this one carries on its last side."""
        blocks = self.reading.blocks
        back = 2 if blocks and isinstance(blocks[-1], Prose) and blocks[-1].text.isspace() else 1
        before = blocks[-back] if len(blocks) >= back else None
        if isinstance(before, Maths) and (whole := continued(before, maths)):
            del blocks[-back:]
            return whole
        return maths

    def maths_text(self, start: int, end: int) -> str:
        """A formula's text without its comments. Outside LaTeX, a `%` after a digit is a percent sign."""
        text = self.text[start:end]
        if "%" not in text:
            return text

        def without_comment(match: re.Match[str]) -> str:
            if not match[1]:
                return match[0]
            if comment := self.directive(start + match.start(), start + match.end()):
                self.reading.blocks.append(comment)
            return blanked(match)

        return re.sub(r"\\text\w*\{[^{}\n]*\}|\\.|\d ?%(?! *olsproof)|(%.*)", without_comment, text)

    def comment(self, outer: tuple[int, int], inner: tuple[int, int]) -> int:
        """A comment, by its stretch with and without its marks. Only an `olsproof:` one leaves a block."""
        directive = self.directive(*inner)
        return self.add(directive, *outer) if directive else self.hide(*outer)

    def directive(self, start: int, end: int) -> Comment | None:
        text = with_plain_spaces(self.source.text[start:end]).rstrip()
        match = re.compile(_DIRECTIVE).match(text, len(text) - len(text.lstrip("%-! \t\n")))
        if match is None:
            return None
        blocks = fact_blocks(self.source, start + match.start(2), match[2], self.reading.macros)
        return Comment(self.source, start + match.start(), start + len(text), match[1], match[2], blocks)


def fact_blocks(source: Source, start: int, text: str, macros: Macros) -> tuple[Prose | Maths, ...]:
    """A stated fact: words with formulas between dollars, or one formula with no delimiters."""
    if "$" not in text:
        formula = text.lstrip()
        return (maths_at(source, start + len(text) - len(formula), formula, macros, display=False),) if formula else ()
    return tuple(
        maths_at(source, start + match.start(1), match[1], macros, display=False)
        if match[1]
        else Prose(source, start + match.start(), match[0])
        for match in re.finditer(r"\$+([^$]+)\$+|[^$]+", text)
    )
