r"""Maths in running text that is not LaTeX: `$`, `$$`, `\(`, `\[` and environments, told from prices and strays."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from typing import ClassVar

from olsproof.read.blocks import PASSAGES, Scanner
from olsproof.read.definitions import DEFINERS
from olsproof.read.vocabulary import LAYOUTS

# What `TextScanner.tex` answers to.
TEX_OPENER = r"\$\$?|\\\\?[(\[]|\\(?:begin|end)\{[A-Za-z]+\*?\}|\\[A-Za-z]+|\\[\\$`]"

_WORDS = r"\\(?:text\w*|[mh]box|operatorname|math\w+|label|tag|(?:eq)?ref|begin|end)\*? ?\{(?:[^{}]|\{[^{}]*+\})*+\}"
_INLINE = re.compile(r"(?:\\(?:text\w*|[mh]box)\{[^{}]*+\}|\\[^\n]|[^$\\\n`]++|\n(?![ \t>]*+\n))++(?=\$)")
_EMPTY_LINE = r"\n[ \t>]*+\n"
_LINE_ENDS = re.compile(r"[ .,。，]*+$", re.MULTILINE)
_SENTENCE = r"^ {0,3}(?:```|~~~|#+ )|(?<![\\\w])(?:[A-Za-z]{2,}+,? ){4}|[^\x00-\u2e7f]{6}"


def without_words(latex: str) -> str:
    """A formula without its commands and the text that it marks as text."""
    return re.sub(rf"{_WORDS}|\\[A-Za-z]+", "\0", latex)


class TextScanner(Scanner, ABC):
    """Scans a format in which some things open only at the start of a line, and others anywhere."""

    inline: ClassVar[re.Pattern[str]]  # finds line ends, or whatever `span` reads

    def scan(self) -> None:
        text, at = self.text, self.header()
        while at < len(text):
            if at == 0 or text[at - 1] == "\n":
                at = self.line(at)
            match = self.inline.search(text, at)
            if match is None:
                break
            at = match.end() if match[0][0] == "\n" else self.span(match)
        self.flush(len(text))

    def header(self) -> int:
        """Read the front matter, if the format has any. Like all that read, returns where to go on."""
        return 0

    @abstractmethod
    def line(self, start: int) -> int:
        """Read what only the start of a line can open."""

    @abstractmethod
    def span(self, match: re.Match[str]) -> int:
        """Read what a match of `inline` opens."""

    def include(self, name: str, start: int, end: int) -> int:
        """Read a file of the same format in place of a stretch of this one."""
        self.add(None, start, end)
        at = self.source.span(start, end)
        self.reading.includes.read([name], at, lambda source: type(self)(source, self.reading).scan())
        return end

    def paragraph_end(self, start: int) -> int:
        gap = self.find(_EMPTY_LINE, start)
        return gap.start() if gap else len(self.text)

    def closing_in_paragraph(self, closer: str, start: int) -> re.Match[str] | None:
        end = self.find(closer, start)
        return end if end and end.start() <= self.paragraph_end(start) else None

    def equations(self, outer: tuple[int, int], inner: tuple[int, int], labels: tuple[str, ...]) -> int:
        """Empty lines part the equations of a `math` directive, except inside an environment."""
        start, first, seen, depth = outer[0], inner[0], inner[0], 0
        for gap in re.compile(_EMPTY_LINE).finditer(self.text, *inner):
            part, seen = self.text[seen : gap.start()], gap.start()
            depth += part.count(r"\begin") - part.count(r"\end")
            if depth <= 0 and part.strip() and not part.rstrip().endswith(r"\\"):
                start = first = self.maths((start, gap.start()), (first, gap.start()), display=True, labels=labels)
        return self.maths((start, outer[1]), (first, inner[1]), display=True, labels=labels)

    def tex(self, opener: str, start: int) -> int:
        """Read what a match of `TEX_OPENER` opens, and return where to go on."""
        after = start + len(opener)
        if opener == "$":
            return self._inline(start)
        if opener == "$$":
            return self._delimited(start, after, r"(?<!\\)\$\$", None, display=True)
        if opener[-1] in "([":
            slashes = re.escape(opener[:-1])
            closer = slashes + (r"\)" if opener[-1] == "(" else r"\]")
            return self._delimited(start, after, closer, rf"(?<!\\){re.escape(opener)}(?![\d.]+\w\w\])", "[" in opener)
        if opener.endswith("}"):
            return self._environment(opener.partition("{")[2][:-1], opener.startswith(r"\end"), start, after)
        if opener in DEFINERS:
            return self.hide(start, self.reading.macros.define(opener, self.text, after))
        return after

    def _environment(self, name: str, closes: bool, start: int, after: int) -> int:
        if kind := PASSAGES.get(name.rstrip("*")):
            return self.heading(start, after, kind, closes=closes)
        if not closes and name.rstrip("*") in LAYOUTS and (end := self.find(re.escape(rf"\end{{{name}}}"), after)):
            return self.display((start, end.end()), (start, end.end()))
        return after

    def display(self, outer: tuple[int, int], inner: tuple[int, int]) -> int:
        return self.maths(outer, inner, display=True)

    def _inline(self, start: int) -> int:
        text = self.text
        if text.startswith("`", start + 1) and (end := self.find(r"`\$", start + 2)):
            if end.start() < self.line_end(start):
                return self.maths((start, end.end()), (start + 2, end.start()), display=False)
        elif (match := _INLINE.match(text, start + 1)) and _is_inline_maths(
            match[0], text[match.end() + 1 : match.end() + 2]
        ):
            return self.maths((start, match.end() + 1), match.span(), self._stands_alone(start, match.end() + 1))
        return start + 1

    def _stands_alone(self, start: int, end: int) -> bool:
        """Many authors show a formula by giving it a paragraph, or each row of it a line, with single dollars."""
        above = self.text[max(start - 12, 0) : start].replace(" ", "")
        return above.endswith(("\n\n", "$\n")) and bool(_LINE_ENDS.match(self.text, end))

    def _delimited(self, start: int, after: int, closer: str, opener: str | None, display: bool) -> int:
        """A delimiter is a stray if it is opened again first, or if paragraphs of prose come before its end."""
        end = self.find(closer, after)
        again = opener and self.find(opener, after)
        if end is None or (again and again.start() < end.start()):
            return after
        content = self.text[after : end.start()]
        if re.search(_EMPTY_LINE, content) and re.search(_SENTENCE, without_words(content), re.MULTILINE):
            return after
        outer, inner = (start, end.end()), (after, end.start())
        return self.display(outer, inner) if display else self.maths(outer, inner, display=False)


def _is_inline_maths(content: str, following: str) -> bool:
    """Pandoc's rule keeps prices out. Since MathJax allows blanks inside the dollars, plain maths may have them."""
    has_tex = re.search(r"\\[A-Za-z]|[_^]", content) is not None
    if not (content[0].isspace() or content[-1].isspace() or following.isdigit()):
        return has_tex or not (
            content[0].isdigit() and re.search(r"[A-Za-z]{3} [A-Za-z]{2}|[^\x00-\u2e7f]{2}", content)
        )
    if has_tex:
        return not re.search(r"[A-Za-z]{2} [A-Za-z]{2,}+ [A-Za-z]{2}|[^\x00-\u2e7f]{6}", without_words(content))
    is_price = content[0].isdigit() or (following.isdigit() and not content.isalpha())
    return not is_price and not content.isspace() and not re.search(r"[A-Za-z]{3}|[^\x00-\u2e7f]{2}", content)
